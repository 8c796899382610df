"""`LeaveOneOutEncoder`."""

import category_encoders as ce
import numpy as np
from helpers import fit_locally
from numpy.testing import assert_allclose
from pytest import approx
from synthetic_data import ORDER_COLUMNS, TEST_ORDERS, TRAIN_ORDERS, create_weighted_rows

from catspark import LeaveOneOutEncoder


def test_training_and_new_rows_match_category_encoders():
    reference = ce.LeaveOneOutEncoder()
    expected = reference.fit_transform(TRAIN_ORDERS[ORDER_COLUMNS], TRAIN_ORDERS["continuous"])
    model = fit_locally(LeaveOneOutEncoder(inputCols=ORDER_COLUMNS, labelCol="continuous"), TRAIN_ORDERS)
    assert_allclose(model.matrix(TRAIN_ORDERS), expected)
    assert_allclose(model.matrix(TEST_ORDERS), reference.transform(TEST_ORDERS[ORDER_COLUMNS]))


def test_noise_is_seeded_and_applies_only_to_training_rows():
    data = create_weighted_rows(0, 4000).dropna().reset_index(drop=True)
    train, test = data[:3000], data[3000:]

    def encode_rows(rows, **params):
        return fit_locally(LeaveOneOutEncoder(inputCol="c", **params), train).matrix(rows)

    noisy = encode_rows(train, noise=0.1)
    factors = noisy / encode_rows(train)
    assert (factors.mean(), factors.std()) == approx((1, 0.1), abs=0.01)
    assert_allclose(encode_rows(train[::-1], noise=0.1)[::-1], noisy)
    assert not np.allclose(encode_rows(train, noise=0.1, seed=1), noisy)
    assert_allclose(encode_rows(test, noise=0.1), encode_rows(test))
