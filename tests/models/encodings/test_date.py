"""`DateEncoder`."""

from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from catspark import CatsparkError, DateEncoder


def test_date_parts_match_pandas():
    times = pd.Series(pd.to_datetime(np.random.default_rng(0).integers(-2e9, 4e9, 500), unit="s"))
    years, *parts, is_missing = DateEncoder(inputCol="t").local.matrix(times.to_frame("t")).T
    hours = times.dt.hour + times.dt.minute / 60 + times.dt.second / 3600
    assert_allclose(parts, [times.dt.month, times.dt.day, times.dt.day_of_week + 1, hours], atol=1e-6)
    assert_allclose(years, times.dt.year + times.dt.day_of_year / 365.25, atol=0.01)
    assert not is_missing.any()


@pytest.mark.parametrize(
    "value",
    [
        date(2024, 2, 3),
        datetime(2024, 2, 3),
        " 2024-02-03",
        "2024-02-03T01:00+01:00",
        "2024/02/03",
        "3.2.2024",
        "Feb 3, 2024",
        "03-FEB-24",
    ],
)
def test_unambiguous_formats_are_parsed(value):
    model = DateEncoder(inputCol="t", dateParts=["month", "day", "hour"]).local
    assert model.matrix({"t": value}).tolist() == [[2, 3, 0]]


def test_ambiguous_dates_require_a_format_and_invalid_dates_are_missing():
    stage = DateEncoder(inputCol="t", dateParts=["month", "missing"])
    with pytest.raises(CatsparkError, match="'03/02/2024', which is not clearly a date.*timeFormat"):
        stage.local.matrix({"t": "03/02/2024"})
    days = pd.DataFrame({"t": ["03/02/2024", "unknown", "0000-00-00", None]})
    assert stage.setTimeFormat("%d/%m/%Y").local.matrix(days).tolist() == [[2, 0], [0, 1], [0, 1], [0, 1]]
    assert_allclose(stage.setCyclic(True).local.matrix(days)[:2], [[np.sqrt(3) / 2, 0.5, 0], [0, 0, 1]])


def test_invalid_time_zone_is_rejected():
    with pytest.raises(CatsparkError, match="timeZone got 'Paris', but it should be an IANA time zone"):
        DateEncoder(timeZone="Paris")
