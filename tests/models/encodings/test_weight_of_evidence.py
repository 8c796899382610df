"""`WeightOfEvidenceEncoder`."""

import category_encoders as ce
import numpy as np
import pandas as pd
import pytest
from helpers import fit_locally
from local_models import compute_features
from numpy.testing import assert_allclose
from synthetic_data import TEST_SALES, TRAIN_SALES

from catspark import CatsparkError, WeightOfEvidenceEncoder


@pytest.mark.parametrize(
    ("reference", "params", "tolerance"),
    [
        (ce.WOEEncoder(regularization=2), {"regularization": 2}, 1e-9),
        (ce.CountTargetEncoder(), {"shrinkage": "sigmoid"}, 1e-9),
        # statsmodels approximates the logistic mixed model by variational Bayes.
        (ce.GLMMEncoder(), {"shrinkage": "mixed"}, 0.1),
    ],
    ids=["regularization", "sigmoid", "mixed"],
)
def test_new_rows_match_category_encoders(reference, params, tolerance):
    expected = reference.fit(TRAIN_SALES[["city"]], TRAIN_SALES["label"]).transform(TEST_SALES[["city"]])
    actual = compute_features(WeightOfEvidenceEncoder(inputCol="city", **params), TRAIN_SALES, TEST_SALES)
    assert_allclose(actual, expected, atol=tolerance)


@pytest.mark.parametrize("shrinkage", ["m-estimate", "james-stein", "mixed", "sigmoid"])
@pytest.mark.parametrize("labels", [[0, 0, 1, 1], [0, 1, 0, 1], ["a", "b", "c", "c"]])
@pytest.mark.parametrize("levels", ["kkkk", "kkmm", "klmn"])
def test_values_are_finite_for_four_rows(shrinkage, labels, levels):
    rows = pd.DataFrame({"id": range(4), "city": list(levels), "label": labels})
    model = fit_locally(WeightOfEvidenceEncoder(inputCol="city", shrinkage=shrinkage), rows)
    assert np.abs(model.withParams(rows="new").matrix(rows)).max() < 15
    assert_allclose(model.matrix({"city": "unseen"}), 0, atol=1e-9)


def test_continuous_label_is_rejected():
    with pytest.raises(CatsparkError, match="'y' has no two classes"):
        fit_locally(WeightOfEvidenceEncoder(inputCol="city", labelCol="y"), TRAIN_SALES)
