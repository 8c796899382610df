"""`BinaryEncoder`."""

import category_encoders as ce
import numpy as np
import pandas as pd
import pytest
from helpers import fit_locally
from local_models import compute_features, update_locally
from numpy.testing import assert_allclose, assert_array_equal
from synthetic_data import create_shops

from catspark import BinaryEncoder


@pytest.mark.parametrize("level_count", [2, 7, 8, 13])
@pytest.mark.parametrize(
    ("reference", "params"),
    [(ce.BinaryEncoder(), {}), (ce.BaseNEncoder(base=3), {"base": 3}), (ce.GrayEncoder(), {"gray": True})],
    ids=["binary", "base-3", "gray"],
)
def test_digits_match_category_encoders(reference, params, level_count):
    train = create_shops(level_count)
    test = pd.DataFrame({"shop": [*train["shop"], "unseen"]})
    actual = compute_features(BinaryEncoder(inputCol="shop", order="alphabetical", **params), train, test)
    assert_allclose(actual, reference.fit(train).transform(test), atol=1e-9)


def test_adjacent_gray_codes_differ_in_one_digit_in_base_5():
    digits = compute_features(BinaryEncoder(inputCol="n", base=5, gray=True, order="value"), {"n": range(200)})
    assert ((np.diff(digits, axis=0) != 0).sum(axis=1) == 1).all()
    assert len(np.unique(digits, axis=0)) == 200


def test_update_preserves_the_digits():
    model, new_rows = fit_locally(BinaryEncoder(inputCol="shop"), create_shops(7)), create_shops(13)
    assert_array_equal(update_locally(model, new_rows).matrix(new_rows), model.matrix(new_rows))
