"""Local inputs that are large enough for threads and the level cache."""

import gc
import weakref

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from catspark import BinningEncoder, CountEncoder, DateEncoder, TableEncoder, TargetEncoder
from catspark.models.core.levels import Levels
from catspark.models.runtime.level_cache import find_level_cache

ROW_COUNT = 70_000
COLUMNS = ["shop", "zip"]


@pytest.fixture
def data():
    random = np.random.default_rng(0)
    shop = pd.Series(random.integers(0, 900, ROW_COUNT).astype(str)).mask(random.random(ROW_COUNT) < 0.1)
    price = np.where(random.random(ROW_COUNT) < 0.1, np.nan, random.normal(size=ROW_COUNT))
    columns = {"shop": shop, "zip": random.integers(0, 50, ROW_COUNT), "price": price}
    return pd.DataFrame({"id": range(ROW_COUNT), **columns, "label": random.integers(0, 2, ROW_COUNT)})


def count_with_pandas(data):
    return np.stack([data.groupby(name, dropna=False)["id"].transform("size") for name in COLUMNS], axis=1)


def test_counts_of_dictionary_chunks_match_pandas(data):
    parts = [pa.table(data[start : start + 9000]) for start in range(0, ROW_COUNT, 9000)]
    table = pa.concat_tables(part.set_column(1, "shop", part["shop"].dictionary_encode()) for part in parts)
    matrix = CountEncoder(inputCols=COLUMNS).fit(table).local.matrix(table)
    assert matrix.flags.writeable
    np.testing.assert_array_equal(matrix, count_with_pandas(data), strict=True)


def test_transform_of_the_fit_input_does_not_factorize_again(data, monkeypatch):
    model = CountEncoder(inputCols=COLUMNS).fit(data).local
    monkeypatch.delattr(Levels, "from_array")
    np.testing.assert_array_equal(model.matrix(data), count_with_pandas(data))


def test_transform_sees_changes_in_place(data):
    model, expected = CountEncoder(inputCols=COLUMNS).fit(data).local, count_with_pandas(data)
    data.loc[7, "shop"], data.loc[9, "zip"] = "unseen", -1
    expected[7, 0] = expected[9, 1] = 0
    np.testing.assert_array_equal(model.matrix(data), expected)


def test_level_cache_is_released_with_its_input(data):
    copied = data.copy()
    model = CountEncoder(inputCols=COLUMNS).fit(copied)
    cache = weakref.ref(find_level_cache(copied))
    del copied
    gc.collect()
    assert cache() is None
    assert model.local.matrix(data[:1]).shape == (1, 2)


def test_threads_give_the_values_of_one_thread(data, monkeypatch):
    stage = TableEncoder(encoders=[TargetEncoder(inputCols=COLUMNS), BinningEncoder(inputCol="price")])
    actual = stage.fit(data).local.matrix(data)
    monkeypatch.setattr("catspark.models.runtime.local_dataset.MIN_PARALLEL_ROWS", ROW_COUNT + 1)
    np.testing.assert_array_equal(actual, stage.fit(copied := data.copy()).local.matrix(copied))


def test_date_parts_of_many_rows_match_pandas():
    seconds = np.random.default_rng(0).integers(-(10**8), 10**8, ROW_COUNT)
    times = pd.Series(pd.to_datetime(seconds, unit="s")).mask(seconds % 7 == 0)
    stage = DateEncoder(inputCol="time", dateParts=["month", "day", "weekday", "hour", "missing"])
    hours = (times - times.dt.floor("D")) / pd.Timedelta(hours=1)
    expected = np.stack([times.dt.month, times.dt.day, times.dt.day_of_week + 1, hours, times.isna()], axis=1)
    np.testing.assert_allclose(stage.local.matrix(times.to_frame("time")), np.nan_to_num(expected))
