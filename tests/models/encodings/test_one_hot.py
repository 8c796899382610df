"""`OneHotEncoder`."""

import pytest
from helpers import fit_locally, to_dense
from local_models import compute_feature_list
from numpy.testing import assert_allclose
from sklearn import preprocessing
from synthetic_data import LETTERS, ORDER_COLUMNS, TEST_ORDERS, TRAIN_ORDERS

from catspark import OneHotEncoder


@pytest.mark.parametrize("min_count", [1, 22])
def test_indicators_match_scikit_learn(min_count):
    reference = preprocessing.OneHotEncoder(
        min_frequency=min_count, handle_unknown="infrequent_if_exist", sparse_output=False
    ).set_output(transform="pandas")
    expected = reference.fit(TRAIN_ORDERS[ORDER_COLUMNS]).transform(TEST_ORDERS[ORDER_COLUMNS])
    model = fit_locally(OneHotEncoder(inputCols=ORDER_COLUMNS, minCount=min_count), TRAIN_ORDERS)
    names = [name.replace("=", "_").replace("<rare>", "infrequent_sklearn") for name in model.featureNames()]
    assert sorted(names) == sorted(expected.columns)
    assert_allclose(to_dense(model.matrix(TEST_ORDERS)), expected[names])


@pytest.mark.parametrize(("drop", "kept_levels"), [("first", "bcd"), ("last", "abc"), ({"c": "b"}, "acd")])
def test_drop_removes_one_level(drop, kept_levels):
    stage = OneHotEncoder(inputCol="c", drop=drop)
    assert fit_locally(stage, LETTERS).featureNames() == [f"c={level}" for level in kept_levels]
    assert compute_feature_list(stage, LETTERS) == [[value == level for level in kept_levels] for value in LETTERS["c"]]
