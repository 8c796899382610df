"""`CodeCountEncoder`."""

import pandas as pd
import pytest
from helpers import fit_locally, to_dense
from numpy.testing import assert_allclose
from synthetic_data import count_codes_naively, create_code_counter, create_patient_events

from catspark import CatsparkError

ROWS, EVENTS = create_patient_events()


@pytest.fixture
def events_path(tmp_path):
    EVENTS.to_parquet(tmp_path / "events")
    return str(tmp_path / "events")


def test_counts_from_a_file_a_frame_and_inline_arrays_match_a_naive_loop(events_path):
    model = fit_locally(create_code_counter(events=events_path), ROWS)
    names = model.featureNames()
    expected = count_codes_naively(ROWS, EVENTS, names)
    assert expected[:, [name.startswith("code=<rare>") for name in names]].any()
    assert_allclose(to_dense(model.matrix(ROWS)), expected, atol=1e-9)

    filtered_events = EVENTS[EVENTS["code"] != 1]
    actual = to_dense(model.withParams(events=filtered_events).matrix(ROWS))
    assert_allclose(actual, count_codes_naively(ROWS, filtered_events, names), atol=1e-9)

    inline_row = EVENTS[EVENTS["patient"] == ROWS["patient"][0]].to_dict("list") | {"date": ROWS["date"][0]}
    assert_allclose(to_dense(model.withParams(events=None).matrix(inline_row)), expected[:1], atol=1e-9)


@pytest.mark.parametrize(
    ("date", "expected"), [("2024-03-01", 2), ("2024-03-01T10:00", 3), ("2024-03-02", 5), ("2024-02-29", 0)]
)
def test_events_on_or_after_the_date_are_excluded(date, expected):
    times = ["2024-02-29", "2024-02-29T23:59:59", "2024-03-01", "2024-03-01T09:59", "2024-03-01T10:00", "2024-03-02"]
    row = {"code": ["a"] * 7, "time": [*times, None], "date": date}
    model = fit_locally(create_code_counter(slices=[9], summaries=False), pd.DataFrame([row | {"date": "2024-03-05"}]))
    assert model.matrix(row).sum() == expected


def test_vocabulary_excludes_future_events():
    rows = {"code": [["old", "now", "new"]], "time": [[1, 5, 6]], "date": [5]}
    assert fit_locally(create_code_counter(slices=[9], minCount=1), rows).levels("code")["level"].tolist() == ["old"]


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"dateCol": None}, "set dateCol"),
        ({"entityCol": None}, "set entityCol"),
        ({"slices": [9, 3]}, "slices must be strictly increasing"),
        ({"timeCol": "tiem"}, "in events, there is no column 'tiem'; did you mean 'time'"),
        ({"eventEntityCol": "time"}, "no row has an event"),
        ({"dateCol": "id"}, "'time' must hold numbers"),
        ({"events": None}, "there is no column 'code'"),
    ],
)
def test_invalid_params_are_rejected(params, message, events_path):
    with pytest.raises(CatsparkError, match=message):
        fit_locally(create_code_counter(**{"events": events_path} | params), ROWS)
