"""`AggregateEncoder`."""

import numpy as np
import pandas as pd
import pytest
from helpers import fit_locally
from local_models import compute_feature_list, compute_features, save_locally, update_locally
from numpy.testing import assert_allclose, assert_array_equal
from timed_data import generate_timed_case, select_visible_rows

from catspark import AggregateEncoder, CatsparkError, TableEncoder, TargetEncoder
from catspark.models import load

STATISTICS = ["mean", "std", "min", "max", "sum", "count", "distinct", "difference", "ratio"]
VALUE_COLUMNS = ["amount", "items"]
SALES = pd.DataFrame({"shop": list("aabc"), "price": [1, 3, 8, None], "t": [1, 2, 3, 4], "y": [0, 1, 0, 1]})


def create_stage(**params):
    return AggregateEncoder(**{"inputCol": "shop", "valueCols": ["price"]} | params)


def compute_statistics(rows, column, own_value):
    rows = rows.dropna(subset=column)
    values, weights = rows[column], rows["decay"]
    mean = np.average(values, weights=weights) if len(rows) else np.nan
    std = np.sqrt(np.cov(values, aweights=weights)) if len(rows) > 1 else np.nan
    sums = (values * weights).sum(), weights.sum(), values.nunique()
    return mean, std, values.min(), values.max(), *sums, own_value - mean, own_value / mean if mean else np.nan


@pytest.mark.parametrize("seed", range(24))
def test_statistics_match_brute_force(seed):
    train, test, params = generate_timed_case(seed)
    params, expected = params if seed < 20 else {}, []
    for row in test.to_dict("records"):
        rows = train[train["shop"] == row["shop"]]
        rows = select_visible_rows(rows, row["time"], params) if params else rows.assign(decay=1.0)
        expected.append([value for name in VALUE_COLUMNS for value in compute_statistics(rows, name, row[name])])
    stage = create_stage(valueCols=VALUE_COLUMNS, statistics=STATISTICS, fillValue="nan", **params)
    assert_allclose(compute_features(stage, train, test), expected, rtol=1e-6, atol=1e-9)
    updated = update_locally(fit_locally(stage, train[::2]), train[1::2])
    assert_allclose(updated.matrix(test), expected, rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize("params", [{}, {"timeCol": "time", "window": 9}])
def test_each_statistic_is_independent_of_the_others(params):
    train, test, _ = generate_timed_case(0)
    expected = compute_features(create_stage(valueCols=["amount"], statistics=STATISTICS, **params), train, test)
    for name, values in zip(STATISTICS, expected.T):
        stage = create_stage(valueCols=["amount"], statistics=[name], **params)
        assert_allclose(compute_features(stage, train, test)[:, 0], values, err_msg=name)


def test_undefined_statistics_are_filled():
    test = {"shop": ["z", "c"], "price": [6, None], "t": [9, 9]}
    overall = [4, np.sqrt(13), 1, 8, 0, 0, 0]
    assert_allclose(
        compute_features(create_stage(statistics=STATISTICS), SALES, test), [[*overall, 2, 1.5], [*overall, 0, 1]]
    )
    assert compute_feature_list(create_stage(statistics=STATISTICS, timeCol="t"), SALES, test) == [[0] * 8 + [1]] * 2
    stage = create_stage(statistics=["mean", "count", "difference"], fillValue=-1)
    assert compute_feature_list(stage, SALES, test) == [[-1, 0, -1]] * 2
    assert create_stage(fillValue=float("nan")).getFillValue() == "nan"


def test_rare_levels_are_aggregated_together():
    train = {"shop": list("aabc"), "price": [1, 3, 8, 8], "t": [1, 2, 3, 4]}
    for params in ({}, {"timeCol": "t"}):
        stage = create_stage(statistics=["sum", "distinct"], minCount=2, **params)
        assert compute_feature_list(stage, train, {"shop": list("abz"), "t": [9] * 3}) == [[4, 2], [16, 1], [16, 1]]


@pytest.mark.parametrize("params", [{}, {"timeCol": "t", "window": 2}])
def test_distinct_counts_text_and_ignores_nulls(params):
    train = {"shop": list("aaaab"), "device": ["web", "app", "web", None, None], "empty": [np.nan] * 5, "t": [1] * 5}
    stage = create_stage(valueCols=["device", "empty"], statistics=["distinct"], **params)
    assert compute_feature_list(stage, train, {"shop": list("ab"), "t": [2, 2]}) == [[2, 0], [0, 0]]


def test_offsets_and_values_outside_window_do_not_affect_precision():
    train = {"shop": list("aaaa"), "price": [1e20, 1e9 + 1, 1e9 + 2, 1e9 + 3], "t": [0, 9, 10, 11]}
    features = compute_feature_list(create_stage(timeCol="t", window=5), train, {"shop": ["a"], "t": [12]})
    assert features == [1e9 + 2, 1]


def test_mean_survives_decay_over_thousands_of_half_lives():
    stage = create_stage(statistics=["mean", "sum"], timeCol="t", halfLife=1)
    assert_allclose(compute_feature_list(stage, SALES, {"shop": ["a"], "t": [9999]}), [3.5 / 1.5, 0])


def test_saved_model_scores_rows_without_value_columns(tmp_path):
    save_locally(model := create_stage(statistics=["mean", "max"]).fit(SALES), tmp_path)
    assert load(tmp_path).transform({"shop": "a"})["shop_aggregate"] == [2, 3]
    assert model.levels("shop").iloc[0].tolist() == ["a", 2, False, 2, 3]


def test_overrides_inherit_time_column_of_table():
    overrides = {"shop": {"type": "aggregate", "valueCols": ["price"], "statistics": ["sum"]}}
    model = fit_locally(TableEncoder(inputCols=["shop"], overrides=overrides, timeCol="t"), SALES)
    assert_array_equal(model.matrix(SALES).ravel(), [0, 1, 0, 0])


@pytest.mark.parametrize(
    "stage",
    [
        create_stage(valueCols=["Y"], labelCol="y"),
        TableEncoder(encoders=[create_stage(valueCols=["y"])], labelCol="y"),
        TableEncoder(encoders=[create_stage(valueCols=["y"]), TargetEncoder(inputCol="shop", labelCol="y")]),
        create_stage(valueCols=["label"]),
    ],
)
def test_aggregating_label_is_rejected(stage):
    with pytest.raises(CatsparkError, match=r"valueCols has the label .+ use TargetEncoder"):
        fit_locally(stage, SALES.assign(label=1))


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"valueCols": None}, "set valueCols"),
        ({"valueCols": ["prize"]}, "there is no column 'prize'; did you mean 'price'"),
        ({"valueCols": ["shop"]}, "'shop' holds text values; cast it to a number"),
        ({"valueCols": ["infinite"]}, "'infinite' holds an infinite value"),
        ({"statistics": ["median"]}, "statistics got 'median'"),
        ({"statistics": ["sum", "sum"]}, "should not repeat an element"),
        ({"halfLife": 2}, "halfLife=2 requires a time column"),
    ],
)
def test_invalid_params_are_rejected(params, message):
    with pytest.raises(CatsparkError, match=message):
        fit_locally(create_stage(**params), SALES.assign(infinite=np.inf))
