"""Which rows of an update count as new, decided from row hashes without Spark."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from helpers import PartitionedDataset

from catspark.jobs.monitoring.exit_status import DataCheckError
from catspark.jobs.storage.lineage import Lineage, Origin
from catspark.jobs.versioning.counted_rows import (
    EMPTY_HASH_TABLE,
    CountedRows,
    HashedInput,
    RowComparison,
    list_hash_statistics,
)
from catspark.models.data.batch import Batch
from catspark.models.statistics import content_hashes
from catspark.models.statistics.content_hashes import CellHashSample, RowHasher
from catspark.models.statistics.row_samples import get_column_kinds


def create_day(day, row_count=3000, columns=("id", "shop", "label"), first_id=None, shop_count=20):
    random = np.random.default_rng([day, row_count])
    shops = random.integers(0, shop_count, row_count)
    rows = {"id": np.arange(row_count) + (day * 10**6 if first_id is None else first_id), "day": day}
    rows |= {"shop": [f"s{shop}" for shop in shops], "label": (random.random(row_count) < 0.2 + shops % 3 / 5) * 1}
    return pd.DataFrame(rows)[list(columns)]


class UpdateSimulator:
    """The row hashes of a model that is fitted on `rows` and then updated."""

    def __init__(self, rows, **origin):
        columns = get_column_kinds(PartitionedDataset(rows).schema, list(rows))
        lineage = Lineage(hashedColumns=columns, hasIdentifier=bool({"id", "day"} & set(rows)))
        self.counted, self.hasher = CountedRows(lineage, EMPTY_HASH_TABLE), RowHasher(columns)
        assert self.update(rows, **origin) == len(rows)

    def update(self, rows, path=None, **origin):
        """Return the number of new rows in `rows`."""
        tables = PartitionedDataset(rows, 3).scan([*list_hash_statistics(self.hasher), CellHashSample(self.hasher)])
        origin = Origin(place=path or f"file {len(self.counted.lineage.inputs)}", **origin)
        hashed = HashedInput.from_observations(origin, self.counted.lineage, self.hasher, tables)
        if (excluded := RowComparison(self.counted, hashed).find_counted_rows()) is None:
            return 0
        self.counted = self.counted.add_input(hashed.origin, hashed.rows.subtract(excluded), hashed.hash_limit)
        return len(rows) - excluded.row_count


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"first_id": 0},
        {"columns": ["shop", "label"]},
        {"columns": ["shop"], "shop_count": 2},
        {"columns": ["shop", "label"], "shop_count": 100_000},
        {"columns": ["day", "shop", "label"]},
    ],
    ids=str,
)
def test_new_batches_are_counted_in_full_and_repeat_is_skipped(options):
    simulator = UpdateSimulator(create_day(0, **options))
    for day, row_count in enumerate([3000, 40, 9000, 700, 3000], 1):
        assert simulator.update(rows := create_day(day, row_count, **options)) == row_count
    assert simulator.update(rows.sample(frac=1, random_state=0)) == 0


@pytest.mark.parametrize("columns", [("shop", "label"), ("id", "shop", "label")])
def test_same_inputs_with_different_labels_are_new_rows(columns):
    first = create_day(0, columns=columns)
    assert UpdateSimulator(first, path="today").update(first.assign(label=create_day(1)["label"]), "today") == 3000


@pytest.mark.parametrize(
    ("columns", "path"), [(["shop", "label"], "log.csv"), (["id", "shop"], "log.csv"), (["id", "shop"], "a copy.csv")]
)
def test_appended_file_contributes_only_new_rows(columns, path):
    rows = create_day(0, 3300, columns)
    simulator = UpdateSimulator(rows[:3000], path="log.csv")
    assert simulator.update(rows[:3100], path) == 100
    assert simulator.update(rows[:3100], path) == 0
    assert simulator.update(rows[::-1], path) == 200


@pytest.mark.parametrize("columns", [("day", "shop", "label"), ("id", "day", "shop")])
def test_overlapping_filters_count_no_row_twice(columns):
    rows = pd.concat(create_day(day, columns=columns) for day in range(5))
    simulator = UpdateSimulator(rows.query("day <= 1"))
    assert simulator.update(rows.query("day == 1")) == 0
    with pytest.raises(DataCheckError, match=r"50.0% of the rows of file 1 equal rows that are counted"):
        simulator.update(rows.query("1 <= day <= 2"))
    assert simulator.update(rows.query("day <= 3")) == 6000


def test_single_counted_row_among_new_rows_raises():
    first = create_day(0)
    with pytest.raises(DataCheckError, match="equal rows that are counted"):
        UpdateSimulator(first).update(pd.concat([create_day(1), first[7:8]]))


def test_corrected_batch_requires_rollback():
    first = create_day(0)
    with pytest.raises(DataCheckError, match=r"95.0% of the rows.*catspark rollback"):
        UpdateSimulator(first).update(first.assign(label=first["label"] ^ (first["id"] % 20 == 0)))
    with pytest.raises(DataCheckError, match="the batch 'monday' is counted already, with other rows"):
        UpdateSimulator(first, batch="monday").update(first.assign(label=1 - first["label"]), batch="monday")


def test_statistically_ambiguous_append_raises_with_remedy():
    rows = create_day(0, 30_000, ["shop"])
    with pytest.raises(DataCheckError, match=r"log.csv may have grown.*update.rows: new"):
        UpdateSimulator(rows[:3000], path="log.csv").update(rows, "log.csv")
    with pytest.raises(DataCheckError, match="a copy.csv may have grown from the counted 'log.csv'"):
        UpdateSimulator(rows[:3000], path="log.csv").update(rows[:3100], "a copy.csv")


def test_hash_sample_detects_overlap_above_max_hash_count(monkeypatch):
    monkeypatch.setattr(content_hashes, "MAX_HASH_COUNT", 500)
    simulator = UpdateSimulator(first := create_day(0))
    assert simulator.update(create_day(1)) == 3000
    assert len(simulator.counted.table) == 500
    assert simulator.update(first) == 0
    for rows, message in [(first, "pass only the new rows"), (first[:300], "equal rows that are counted")]:
        with pytest.raises(DataCheckError, match=message):
            simulator.update(pd.concat([rows, create_day(2)]))


def test_row_hash_is_independent_of_column_type():
    timestamps = pa.array([0, None, 86_400_000], pa.timestamp("ms", "UTC"))
    rows = pa.table({"n": [7, None, 2**40], "x": [0.1, None, 3.0], "t": timestamps, "s": ["7", None, "8"]})
    representations = {
        "n": [[7.0, np.nan, 2.0**40], ["7", None, str(2**40)]],
        "x": [pa.array([0.1, None, 3], pa.float32()), ["0.1", None, "3"]],
        "t": [timestamps.cast(pa.timestamp("us", "Europe/Paris"))],
        "s": [[7, None, 8]],
    }
    hasher = RowHasher(get_column_kinds(PartitionedDataset(rows).schema, rows.column_names))
    expected = hasher.hash_rows(PartitionedDataset(rows).read_batch(hasher.required_inputs)).tolist()
    assert len(set(expected)) == 3
    for name, columns in representations.items():
        for column in columns:
            changed = rows.drop_columns(name).append_column(name, [column])
            assert hasher.hash_rows(PartitionedDataset(changed).read_batch(hasher.required_inputs)).tolist() == expected
    # Saved models contain these hashes, so they must not change.
    assert expected[0] == -7703353733923072683


def test_non_utf8_text_is_hashed_by_bytes():
    hasher, texts = RowHasher((("note", "text"),)), pa.array([b"a", None, b"\xff"]).view(pa.string())
    hashes = hasher.hash_rows(Batch(3, {"note": texts.dictionary_encode()})).tolist()
    assert hashes[:2] == hasher.hash_rows(Batch(2, {"note": pa.array(["a", None])})).tolist()
    assert len(set(hashes)) == 3
