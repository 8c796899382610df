"""Target encoding in time order (`timeCol`)."""

import category_encoders as ce
import numpy as np
import pandas as pd
import pytest
from helpers import fit_locally
from local_models import compute_features, update_locally
from numpy.testing import assert_allclose
from synthetic_data import TEST_SALES, TRAIN_SALES
from timed_data import generate_timed_case, select_visible_rows

from catspark import CatsparkError, TargetEncoder


def test_each_row_uses_only_earlier_labels():
    rows = pd.DataFrame({"city": "a", "t": [3, 1, 4, 2], "label": [1, 1, 0, 0]})
    model = fit_locally(TargetEncoder(inputCol="city", timeCol="t", smoothing=1), rows)
    assert model.matrix(rows).ravel().tolist() == [0.5, 0.5, 0.625, 0.75]
    assert model.matrix(pd.DataFrame({"city": "a", "t": [1.5, 99, None]})).ravel().tolist() == [0.75, 0.5, 0.5]
    assert model.matrix({"city": "a"}) == 0.5
    with pytest.raises(CatsparkError, match="lacks timeCol 't'"):
        model.matrix(rows.drop(columns="t"))


def test_time_order_matches_catboost_encoder():
    expected = ce.CatBoostEncoder(a=2).fit_transform(TRAIN_SALES[["city"]], TRAIN_SALES["y"])
    stage = TargetEncoder(inputCol="city", labelCol="y", timeCol="id", smoothing=2)
    assert_allclose(compute_features(stage, TRAIN_SALES), expected)


@pytest.mark.parametrize(
    "convert_times",
    [lambda times: times, lambda times: times.dt.date, lambda times: times.dt.strftime("%d.%m.%Y")],
    ids=["timestamp", "date", "text"],
)
def test_gap_and_parent_match_a_naive_loop(convert_times):
    days, states, cities, labels = (TRAIN_SALES[name].to_numpy() for name in ("day", "state", "city", "y"))
    expected = []
    for row in TEST_SALES.itertuples():
        mean, is_in_state = labels.mean(), (days < row.day - 7) & (states == row.state)
        for is_included in (is_in_state, is_in_state & (cities == row.city)):
            mean = (labels[is_included].sum() + 3 * mean) / (is_included.sum() + 3)
        expected.append(mean)
    train, test = (
        rows.assign(t=convert_times(pd.to_datetime(rows["day"], unit="D"))) for rows in (TRAIN_SALES, TEST_SALES)
    )
    stage = TargetEncoder(inputCol="city", labelCol="y", timeCol="t", gap=7, parentCols=["state"], smoothing=3)
    assert_allclose(compute_features(stage, train, test)[:, 0], expected)


@pytest.mark.parametrize("seed", range(24))
def test_recency_matches_brute_force(seed):
    train, test, params = generate_timed_case(seed)
    stage = TargetEncoder(inputCol="shop", labelCol="amount", weightCol="weight", smoothing=2, **params)
    labeled = train.dropna(subset="amount")
    prior, expected = np.average(labeled["amount"], weights=labeled["weight"]), []
    for row in test.itertuples():
        visible = select_visible_rows(labeled[labeled["shop"] == row.shop], row.time, params)
        weights = visible["decay"] * visible["weight"]
        expected.append(((weights * visible["amount"]).sum() + 2 * prior) / (weights.sum() + 2))
    assert_allclose(compute_features(stage, train, test)[:, 0], expected, rtol=1e-10)
    updated = update_locally(fit_locally(stage, train[::2]), train[1::2])
    assert_allclose(updated.matrix(test)[:, 0], expected, rtol=1e-10)


def test_window_applies_to_parents_and_new_rows():
    rows = pd.DataFrame({"state": "s", "city": list("aab"), "t": [1, 5, 6], "label": [1, 0, 1]})
    stage = TargetEncoder(inputCol="city", parentCols=["state"], timeCol="t", window=3, smoothing=0, rows="new")
    model = fit_locally(stage, rows)
    new_rows = pd.DataFrame({"state": "s", "city": list("aaz"), "t": [4, 7, 7]})
    assert model.matrix(new_rows).ravel().tolist() == [1, 0, 0.5]
    assert model.inputs == ["city", "state", "t"]
    with pytest.raises(CatsparkError, match="lacks timeCol 't', which window and halfLife require"):
        model.matrix(new_rows.drop(columns="t"))


@pytest.mark.parametrize("name", ["window", "halfLife"])
def test_recency_param_without_time_column_is_rejected(name):
    with pytest.raises(CatsparkError, match=f"{name}=3 requires a time column; set timeCol"):
        fit_locally(TargetEncoder(inputCol="city", **{name: 3}), TRAIN_SALES)
