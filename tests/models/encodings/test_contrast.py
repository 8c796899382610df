"""`ContrastEncoder`."""

import category_encoders as ce
import numpy as np
import pandas as pd
import pytest
from local_models import compute_features
from numpy.testing import assert_allclose
from scipy import stats
from synthetic_data import create_shops

from catspark import CatsparkError, ContrastEncoder


@pytest.mark.parametrize("level_count", [2, 7, 8, 13])
@pytest.mark.parametrize(
    ("reference_class", "params"),
    [
        (ce.SumEncoder, {}),
        (ce.HelmertEncoder, {"contrast": "helmert"}),
        (ce.BackwardDifferenceEncoder, {"contrast": "difference"}),
        (ce.PolynomialEncoder, {"contrast": "polynomial"}),
        (ce.RankHotEncoder, {"contrast": "thermometer"}),
    ],
)
def test_contrasts_match_category_encoders(reference_class, params, level_count):
    train = create_shops(level_count)
    test = pd.DataFrame({"shop": [*train["shop"], "unseen"]})
    actual = compute_features(ContrastEncoder(inputCol="shop", **params), train, test)
    assert_allclose(actual, reference_class().fit(train).transform(test), atol=1e-9)


def test_polynomials_are_orthonormal_for_300_levels():
    matrix = compute_features(ContrastEncoder(inputCol="n", contrast="polynomial"), {"n": range(300)})
    assert_allclose(matrix.T @ matrix, np.eye(299), atol=1e-9)
    assert_allclose(matrix[:, 0], stats.zscore(np.arange(300)) / np.sqrt(300))


def test_more_than_1000_levels_are_rejected():
    with pytest.raises(CatsparkError, match="1,001 levels.*set maxLevels"):
        compute_features(ContrastEncoder(inputCol="n"), {"n": range(1001)})
