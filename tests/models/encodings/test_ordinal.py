"""`OrdinalEncoder`."""

import pyarrow as pa
import pytest
from helpers import fit_locally
from local_models import compute_feature_list, compute_features
from numpy.testing import assert_allclose
from sklearn import preprocessing
from synthetic_data import LETTERS, ORDER_COLUMNS, TEST_ORDERS, TRAIN_ORDERS

from catspark import CatsparkError, OrdinalEncoder


def test_alphabetical_codes_match_scikit_learn():
    reference = preprocessing.OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
    expected = reference.fit(TRAIN_ORDERS[ORDER_COLUMNS]).transform(TEST_ORDERS[ORDER_COLUMNS]) + 1
    stage = OrdinalEncoder(inputCols=ORDER_COLUMNS, order="alphabetical")
    assert_allclose(compute_features(stage, TRAIN_ORDERS, TEST_ORDERS), expected)


def test_rare_level_is_not_rejected_as_unseen():
    stage = OrdinalEncoder(inputCol="c", minCount=2, handleUnseen="error")
    assert compute_feature_list(stage, LETTERS) == [1, 1, 1, 2, 2, 3, 3]


def test_explicit_order_defines_the_codes():
    train = {"t": ["hot", "cold", "hot", None], "n": [3, 1, 3, 2]}
    test = {"t": ["cold", "warm", "hot", None, "x"], "n": [1, 2, 3, 4, None]}
    stage = OrdinalEncoder(inputCols=["t", "n"], order={"t": ["cold", "warm", "hot"]})
    assert compute_feature_list(stage, train, test) == [[1, 2], [2, 3], [3, 1], [4, 0], [0, 0]]
    assert compute_feature_list(OrdinalEncoder(inputCol="n", order=[3.0, "2", 1]), train) == [1, 3, 1, 2]
    with pytest.raises(CatsparkError, match="'t' holds 'hot', which its order lacks"):
        compute_feature_list(OrdinalEncoder(inputCol="t", order=["cold"]), train)


def test_value_order_sorts_numbers_before_text():
    data = {"n": ["10", "9", "-1.5", "more", None]}
    assert compute_features(OrdinalEncoder(inputCol="n", order="value"), data).ravel().tolist() == [3, 2, 1, 4, 5]


def test_inverse_transform_returns_levels_or_null():
    data = pa.table({"c": [*"aabbc", None, None]})
    model = fit_locally(OrdinalEncoder(inputCol="c", minCount=2), data)
    assert model.inverseTransform(model.transform(data))["c_ordinal_level"].to_pylist() == [*"aabb", None, None, None]
    predictions = pa.table({"prediction": [2.0, 0.0, 1.5, 99.0, None]})
    assert model.inverseTransform(predictions, ["prediction"], ["c"])["c"].to_pylist() == ["b", *[None] * 4]
