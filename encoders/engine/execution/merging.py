"""Merging the summaries of all partitions in a shuffle. A large one is split by key, so that tasks share its merge."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ....models.core.threads import map_in_threads
from ....models.data.batch import Batch
from ....models.statistics import base
from ....models.statistics.base import KEY_RANGE_COUNT, NamedSummaries, Statistic, StatisticWrapper, Tables
from ..transport.broadcast import BroadcastPayload
from ..transport.checkpoints import retain_frame
from ..transport.chunks import IPC_SCHEMA, Records, collect_tables, read_ipc_tables, to_ipc_batches
from .spilling import SparkTable

SUMMARY_SCHEMA = f"{IPC_SCHEMA}, shuffle_key int"
_MIN_SPLIT_ROWS = 4096
"""Splitting a smaller summary would cost more than merging it."""
_OVERSIZED, _PLACEHOLDER = "oversized/", "placeholder/"
"""The name prefixes of a part that is too large to collect, and of the empty table that is collected for it."""


@dataclass(frozen=True)
class LimitedStatistic(StatisticWrapper):
    """A statistic of `column` whose table stays on the executors if any of that column's exceeds `limit` levels."""

    column: str
    limit: int

    @property
    def is_function_of_counts(self) -> bool:
        return self.statistic.is_function_of_counts

    def summarize_counts(self, batch: Batch, row_counts: np.ndarray) -> pa.Table:
        return self.statistic.summarize_counts(batch, row_counts)


@dataclass(frozen=True)
class _KeyRange(StatisticWrapper):
    """The rows of a statistic whose keys are in the range `index`."""

    index: int

    @property
    def name(self) -> str:
        return f"range {self.index}/{self.statistic.name}"

    @property
    def max_pending_rows(self) -> int:
        return self.statistic.max_pending_rows // KEY_RANGE_COUNT

    def merge(self, parts: pa.Table) -> pa.Table:
        return self.statistic.merge_key_range(parts, self.index)


def _list_parts(statistic: Statistic) -> list[Statistic]:
    """Return `statistic`, which stands for its unsplit summaries, followed by its key ranges."""
    return [statistic, *(_KeyRange(statistic, index) for index in range(KEY_RANGE_COUNT * statistic.is_keyed))]


def to_summary_batches(statistics: Sequence[Statistic], summaries: Tables, splits_by_key: bool) -> Records:
    """Yield the rows of `SUMMARY_SCHEMA` for one partition's `summaries`, and remove each from that dict."""
    for number, statistic in enumerate(statistics, KEY_RANGE_COUNT):
        if (table := summaries.pop(statistic.name, None)) is None:
            continue
        parts: Iterable[tuple[int, str, pa.Table]] = [(number, statistic.name, table)]
        if splits_by_key and statistic.is_keyed and len(table) >= _MIN_SPLIT_ROWS:
            parts = ((index, _KeyRange(statistic, index).name, rows) for index, rows in base.split_by_key(table))
        for shuffle_key, name, rows in parts:
            for batch in to_ipc_batches([(name, rows)]):
                yield batch.append_column("shuffle_key", pa.array([shuffle_key], pa.int32()))


def merge_on_driver(summaries: DataFrame, statistics: Sequence[Statistic]) -> Tables:
    """Collect and merge `summaries`, none of which is split."""
    tables = collect_tables(summaries)
    by_name = {statistic.name: statistic for statistic in statistics if statistic.name in tables}
    return dict(zip(by_name, map_in_threads(lambda name: by_name[name].merge(tables.pop(name)), by_name)))


def merge_in_shuffle(
    summaries: DataFrame, statistics: Sequence[Statistic], may_spill: bool, reads_files: bool
) -> Tables:
    """Merge `summaries` on the executors, and collect the tables that are within their limits."""
    merge = partial(_merge_partition, BroadcastPayload.from_value(statistics, summaries.sparkSession))
    merged = summaries.repartition(F.col("shuffle_key")).mapInArrow(merge, IPC_SCHEMA)
    if may_spill:  # Otherwise, finding a table too large would repeat the pass.
        merged = retain_frame(merged, reads_files)
    parts = collect_tables(merged.where(~F.col("name").startswith(_OVERSIZED)) if may_spill else merged)

    def combine_parts(statistic: Statistic) -> pa.Table | None:
        names = [_PLACEHOLDER + statistic.name, *(part.name for part in _list_parts(statistic))]
        if (names := [name for name in names if name in parts]) in ([], [statistic.name]):
            return parts.get(statistic.name)
        return statistic.merge(base.concat_summaries(parts[name] for name in names))

    combined = zip(statistics, map_in_threads(combine_parts, statistics))
    tables: Tables = {statistic.name: table for statistic, table in combined if table is not None}
    limited = [item for item in statistics if isinstance(item, LimitedStatistic) and item.name in tables]
    spilled_columns = {
        item.column for item in limited if _PLACEHOLDER + item.name in parts or _exceeds(tables[item.name], item.limit)
    }
    for statistic in (item for item in limited if item.column in spilled_columns):
        names = [part.name for part in _list_parts(statistic)]
        chunks = merged.where(F.col("name").isin([*names, *(_OVERSIZED + name for name in names)]))
        # Unsplit summaries are merged apart from the key ranges, so a key can occur in both.
        is_merged = statistic.name not in parts or not any(name in parts for name in names[1:])
        tables[statistic.name] = SparkTable.from_chunks(chunks, tables[statistic.name][:0], is_merged)
    return tables


def _exceeds(table: pa.Table, level_count: float) -> bool:
    return len(table) > level_count and pc.count_distinct(table["key"]).as_py() > level_count


def _merge_partition(payload: BroadcastPayload[Sequence[Statistic]], records: Records) -> Records:
    parts = {part.name: part for statistic in payload.load_value() for part in _list_parts(statistic)}
    merged = base.merge_summaries(list(parts.values()), read_ipc_tables(records))
    return to_ipc_batches(item for name, table in merged for item in _withhold_oversized(parts[name], table))


def _withhold_oversized(part: Statistic, table: pa.Table) -> NamedSummaries:
    """Return `table` under the name of `part`, or under a marked name if it proves that the limit is exceeded."""
    statistic = part.statistic if isinstance(part, _KeyRange) else part
    if not isinstance(statistic, LimitedStatistic):
        return [(part.name, table)]
    # Keys are uniform, and this margin is at least 20 standard deviations of the level count of one range.
    limit = statistic.limit if part is statistic else 1.1 * statistic.limit / KEY_RANGE_COUNT + 1000
    if not _exceeds(table, limit):
        return [(part.name, table)]
    return [(part.name, table[:0]), (_PLACEHOLDER + statistic.name, table[:0]), (_OVERSIZED + part.name, table)]
