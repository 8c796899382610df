"""`CountEncoder`."""

from dataclasses import replace

import category_encoders as ce
import numpy as np
import pandas as pd
import pytest
from helpers import fit_locally
from local_models import compute_feature_list, compute_features, update_locally
from numpy.testing import assert_allclose
from pytest import approx
from synthetic_data import LETTERS, ORDER_COLUMNS, TEST_ORDERS, TRAIN_ORDERS
from timed_data import generate_timed_case, select_visible_rows

from catspark import CatsparkError, CountEncoder, TableEncoder
from catspark.models.matching.row_keys import RowStrategy
from catspark.models.runtime.model import Model


@pytest.mark.parametrize("scale", ["count", "frequency"])
def test_counts_match_category_encoders(scale):
    reference = ce.CountEncoder(normalize=scale == "frequency").fit(TRAIN_ORDERS[ORDER_COLUMNS])
    actual = compute_features(CountEncoder(inputCols=ORDER_COLUMNS, scale=scale), TRAIN_ORDERS, TEST_ORDERS)
    assert_allclose(actual, reference.transform(TEST_ORDERS[ORDER_COLUMNS]))


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({"scale": "log"}, np.log([4, 2, 1])),
        ({"minCount": 2}, [3, 2, 2]),
        ({"maxLevels": 1, "scale": "frequency"}, [3 / 7, 4 / 7, 4 / 7]),
    ],
)
def test_frequent_rare_and_unseen_levels_get_scaled_counts(params, expected):
    assert compute_feature_list(CountEncoder(inputCol="c", **params), LETTERS, {"c": list("acz")}) == approx(expected)


@pytest.mark.parametrize("seed", range(20))
def test_recency_matches_brute_force(seed):
    train, test, params = generate_timed_case(seed)
    visible = [select_visible_rows(train, time, params) for time in test["time"]]
    counts = np.array([rows["decay"][rows["shop"] == shop].sum() for rows, shop in zip(visible, test["shop"])])
    model = update_locally(fit_locally(CountEncoder(inputCol="shop", **params), train[::2], 3), train[1::2])
    assert_allclose(model.matrix(test)[:, 0], counts, rtol=1e-10)
    assert model.transform(test)["shop_count"].dtype == (float if "halfLife" in params else np.int64)
    frequencies = [count / (rows["decay"].sum() or 1) for count, rows in zip(counts, visible)]
    assert_allclose(model.withParams(scale="frequency").matrix(test)[:, 0], frequencies, rtol=1e-10)


def test_rows_without_time_are_not_counted_and_follow_all_training_rows():
    train = {"c": list("aaaab"), "t": [1, 2, 9, None, 3]}
    test = {"c": list("aab"), "t": [None, 9, 9]}
    assert compute_feature_list(CountEncoder(inputCol="c", timeCol="t"), train, test) == [3, 2, 1]
    assert compute_feature_list(CountEncoder(inputCol="c", timeCol="t", window=6), train, test) == [1, 0, 1]


def test_shared_vocabulary_counts_earlier_rows_of_all_inputs():
    train = {"home": list("abb"), "away": list("bca"), "t": [1, 2, 3]}
    stage = CountEncoder(inputCols=["home", "away"], sharedVocabulary=True, timeCol="t")
    assert compute_feature_list(stage, train) == [[0, 0], [1, 0], [2, 1]]
    assert fit_locally(stage, train).withParams(inputCols=["team"]).matrix({"team": "b", "t": 9}) == 3


def test_rare_levels_share_earlier_counts():
    train = {"c": list("abcaa"), "t": [1, 2, 3, 4, 5]}
    assert compute_feature_list(CountEncoder(inputCol="c", timeCol="t", minCount=2), train) == [0, 0, 1, 1, 2]


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"window": 2}, "window=2 requires a time column"),
        ({"timeCol": "tme"}, "there is no column 'tme'"),
        ({"timeCol": "empty"}, "timeCol 'empty' is null in every row"),
        ({"timeCol": "infinite", "halfLife": 1}, "timeCol 'infinite' holds an infinite value"),
    ],
)
def test_invalid_time_params_are_rejected(params, message):
    with pytest.raises(CatsparkError, match=message):
        fit_locally(CountEncoder(inputCol="c", **params), {"c": ["a"], "empty": [np.nan], "infinite": [np.inf]})


def test_time_column_is_required_unless_it_comes_from_table():
    train = pd.DataFrame({"c": list("aaa"), "t": [3, 1, 2]})
    with pytest.raises(CatsparkError, match="there is no column 't'"):
        fit_locally(CountEncoder(inputCol="c", timeCol="t"), train).matrix({"c": "a"})
    model = fit_locally(TableEncoder(encoders=[CountEncoder(inputCol="c")], timeCol="t"), train)
    assert model.matrix(train).ravel().tolist() == [2, 0, 1]
    assert model.matrix({"c": "a"}) == 3


def test_table_of_format_1_keeps_counting_all_rows():
    train, stage = pd.DataFrame({"c": list("aab"), "t": [3, 1, 2]}), TableEncoder(encoders=[CountEncoder(inputCol="c")])
    state = replace(fit_locally(stage, train).state, strategy=RowStrategy(format_version=1))
    model = Model(stage.setTimeCol("t").encoding, state)
    assert model.matrix(train).ravel().tolist() == [2, 2, 1]
    assert update_locally(model, train).matrix(train).ravel().tolist() == [4, 4, 2]


def test_automatic_table_with_time_column_counts_no_later_rows():
    rows = pd.DataFrame({"shop": [f"shop {index % 50}" for index in range(500)], "t": np.arange(500)})
    model = fit_locally(TableEncoder(timeCol="t", overrides={"shop": "large"}), rows)
    assert model.transform(rows)["shop_count"].tolist() == (rows["t"] // 50).tolist()
