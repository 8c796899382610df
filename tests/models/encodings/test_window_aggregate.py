"""`WindowAggregateEncoder`."""

import numpy as np
import pandas as pd
import pytest
from helpers import fit_locally
from local_models import compute_feature_list, compute_features, update_locally
from numpy.testing import assert_allclose
from timed_data import compute_window_aggregates, generate_event_case

from catspark import CatsparkError, TableEncoder, WindowAggregateEncoder

EVENTS = pd.DataFrame({"card": [1, 1, 1, 2], "time": [1, 5, 5, 9], "amount": [4, 7, 2, None], "shop": list("abcd")})
ROWS = pd.DataFrame({"card": [1, 2, 3], "date": 10})


def create_stage(**params):
    defaults = {"inputCol": "amount", "events": EVENTS, "entityCol": "card", "dateCol": "date", "windows": [5, 20]}
    return WindowAggregateEncoder(**defaults | params)


@pytest.mark.parametrize("seed", range(12))
def test_event_table_and_event_arrays_match_brute_force(seed):
    events, rows, windows = generate_event_case(seed)
    expected = compute_window_aggregates(events, rows, windows)
    model = fit_locally(create_stage(events=events, windows=windows, fillValue="nan"), rows, 3)
    assert_allclose(model.matrix(rows), expected, rtol=1e-9, atol=1e-9)
    lists = events.dropna(subset="card").groupby("card")[["time", "amount"]].agg(list)
    assert_allclose(model.withParams(events=None).matrix(rows.join(lists, "card")), expected, rtol=1e-9, atol=1e-9)


def test_windows_with_many_events_match_brute_force():
    random = np.random.default_rng(0)
    events = pd.DataFrame({"card": 1, "time": np.arange(90_000), "amount": random.normal(size=90_000)})
    rows, windows = pd.DataFrame({"card": 1, "date": [*random.integers(1, 90_000, 9), 90_000]}), [512, 513, 80_000]
    actual = compute_features(create_stage(events=events, windows=windows), rows)
    assert_allclose(actual, compute_window_aggregates(events, rows, windows), rtol=1e-9)


def test_empty_windows_are_filled_and_ties_go_to_greatest_value():
    expected = [[2, 9, 4.5, 2, 7, 7, 5], *[[0, 0, 0, 0, 0, 0, 5]] * 2]
    assert compute_feature_list(create_stage(windows=[5]), ROWS) == expected
    stage = create_stage(windows=[5], statistics=["sum", "last", "recency"], fillValue=-1, events=EVENTS[:0])
    assert compute_feature_list(stage, ROWS) == [[0, -1, -1]] * 3


def test_updated_model_scores_dicts_and_reads_replaced_events():
    model = update_locally(fit_locally(create_stage(statistics=["sum"]), ROWS), ROWS)
    assert model.featureNames() == ["amount_windows_sum_5", "amount_windows_sum_20"]
    assert [model.transform({"card": 1, "date": date})["amount_windows"] for date in (10, 5)] == [[9, 13], [4, 4]]
    assert model.withParams(events=EVENTS[:2]).matrix({"card": 1, "date": 10}).tolist() == [[7, 11]]


def test_override_applies_to_entity_column():
    spec = {"type": "window_aggregate", "inputCol": "amount", "events": EVENTS, "dateCol": "date", "windows": [20]}
    stage = TableEncoder(inputCols=["card"], overrides={"card": spec | {"statistics": ["sum"]}})
    assert compute_feature_list(stage, ROWS) == [13, 0, 0]


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"dateCol": None}, "set dateCol"),
        ({"dateCol": "missing"}, "a row has no date in 'missing'"),
        ({"windows": [9, 3]}, "windows must be strictly increasing"),
        ({"windows": [0]}, "windows got 0"),
        ({"inputCol": "amont"}, "in events, there is no column 'amont'; did you mean 'amount'"),
        ({"inputCol": "shop"}, "column 'shop' must hold numbers"),
        ({"events": EVENTS.assign(amount=np.inf)}, "'amount' holds an infinite value"),
    ],
)
def test_invalid_input_is_rejected(params, message):
    with pytest.raises(CatsparkError, match=message):
        compute_features(create_stage(**params), ROWS.assign(missing=np.nan))
