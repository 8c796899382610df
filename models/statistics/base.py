"""Mergeable statistics: each batch yields a small summary table, and summaries merge in any order and grouping."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.arrays import factorize, factorize_columns, refine_codes, sum_by_group
from ..core.hashing import compute_digest
from ..core.levels import find_representative_indices
from ..data.batch import Batch, RequiredInputs

KEY_RANGE_COUNT = 32


@dataclass(frozen=True)
class Sample:
    """The rows whose hash of `columns` falls in the lowest `fraction` of its range."""

    columns: tuple[str, ...]
    fraction: float
    seed: int

    @property
    def prefix(self) -> str:
        """The prefix of the names of the tables that are computed from this sample."""
        return f"sample/{compute_digest(self.columns, self.fraction, self.seed)}/"


class Statistic(ABC):
    """An aggregate that is computed for each batch by `summarize` and combined by `merge`."""

    group_keys: ClassVar[tuple[str, ...]] = ("key", "fold", "partition")

    @property
    def max_pending_summaries(self) -> int:
        """The number of unmerged summaries above which they are merged."""
        return 100

    @property
    def max_pending_rows(self) -> int:
        """The row count below which buffering summaries is cheaper than merging them early."""
        return 500_000

    @property
    @abstractmethod
    def name(self) -> str:
        """The table name in a saved model. Statistics with equal names must give equal tables, which are shared."""

    @property
    @abstractmethod
    def required_inputs(self) -> RequiredInputs:
        """The inputs that `summarize` reads."""

    @abstractmethod
    def summarize(self, batch: Batch) -> pa.Table:
        """Return the summary of one non-empty batch."""

    @property
    def is_function_of_counts(self) -> bool:
        """Whether it depends only on the distinct values of one column and their row counts."""
        return False

    def summarize_counts(self, batch: Batch, row_counts: np.ndarray) -> pa.Table:
        """Return the summary of a batch whose rows each stand for `row_counts` rows, if `is_function_of_counts`."""
        raise TypeError(f"the statistic {self.name} needs the individual rows")

    @property
    def is_keyed(self) -> bool:
        """Whether the column `key` is a uniform hash, and rows with different keys can be merged separately."""
        return False

    def merge_key_range(self, parts: pa.Table, range_index: int) -> pa.Table:
        """Merge the rows of one range of `split_by_key`, if `is_keyed`. The result is merged again with the others."""
        return self.merge(parts)

    def merge(self, parts: pa.Table) -> pa.Table:
        """Merge concatenated summaries. The default sums the rows that are equal in the `group_keys` columns."""
        keys = [name for name in self.group_keys if name in parts.column_names]
        indices = find_representative_indices(codes := _factorize_groups(parts, keys))
        columns = {}
        for name, values in zip(parts.column_names, parts.columns):
            is_key = name in (*keys, "level")
            columns[name] = values.take(indices) if is_key else sum_by_group(values.to_numpy(), codes, len(indices))
        return pa.table(columns)


def _factorize_groups(parts: pa.Table, names: list[str]) -> np.ndarray:
    """Return a code for each combination of the columns `names`, such as a key and a fold."""
    if len(names) == 1 or parts[names[0]].null_count or not len(parts):
        return factorize_columns(parts[name] for name in names)
    # A summary lists the folds of one key together, so only the first key of each run needs the hash table.
    runs = pc.run_end_encode(parts[names[0]].combine_chunks())
    codes, keys = factorize(pa.chunked_array([runs.values]))
    return refine_codes(np.repeat(codes, np.diff(runs.run_ends, prepend=0)), len(keys), (parts[n] for n in names[1:]))


Tables = dict[str, pa.Table]
NamedSummaries = Iterable[tuple[str, pa.Table]]
Scan = Callable[[Sequence[Statistic]], Tables]
"""One pass over a dataset that returns each statistic's merged table by name. An empty dataset gives no tables."""


@dataclass(frozen=True)
class LevelCounts(Statistic):
    """The row count of each level, in the columns `key`, `rows` and `level`."""

    column: str

    is_keyed = True

    @property
    def name(self) -> str:
        return f"levels/{self.column}"

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns(values=[self.column])

    def summarize(self, batch: Batch) -> pa.Table:
        return self.summarize_counts(batch, None)

    @property
    def is_function_of_counts(self) -> bool:
        return True

    def summarize_counts(self, batch: Batch, row_counts: np.ndarray | None) -> pa.Table:
        levels = batch.get_levels(self.column)
        counts = levels.count_rows() if row_counts is None else sum_by_group(row_counts, levels.codes, len(levels.text))
        table = pa.table({"key": levels.keys, "rows": counts, "level": levels.text.cast(pa.large_string())})
        return table if counts.all() else table.filter(counts > 0)


@dataclass(frozen=True)
class StatisticWrapper(Statistic):
    """Delegates to `statistic`, so that a subclass overrides only the members that differ."""

    statistic: Statistic

    @property
    def name(self) -> str:
        return self.statistic.name

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.statistic.required_inputs

    @property
    def max_pending_summaries(self) -> int:
        return self.statistic.max_pending_summaries

    @property
    def max_pending_rows(self) -> int:
        return self.statistic.max_pending_rows

    def summarize(self, batch: Batch) -> pa.Table:
        return self.statistic.summarize(batch)

    @property
    def is_keyed(self) -> bool:
        return self.statistic.is_keyed

    def merge_key_range(self, parts: pa.Table, range_index: int) -> pa.Table:
        return self.statistic.merge_key_range(parts, range_index)

    def merge(self, parts: pa.Table) -> pa.Table:
        return self.statistic.merge(parts)


@dataclass(frozen=True)
class SampledStatistic(StatisticWrapper):
    """A statistic of a sample. The scan draws the sample, so that the other rows never reach Python."""

    sample: Sample

    @property
    def name(self) -> str:
        return self.sample.prefix + self.statistic.name


class RowCount(Statistic):
    """A single row whose `rows` column is the row count of the dataset."""

    name = "rows"
    required_inputs = RequiredInputs()

    def summarize(self, batch: Batch) -> pa.Table:
        return pa.table({"key": [0], "rows": [batch.size]})


def concat_summaries(tables: Iterable[pa.Table]) -> pa.Table:
    """Concatenate `tables`. A sum column that a table lacks, such as that of an absent class, is filled with 0."""
    stacked = pa.concat_tables(tables, promote_options="permissive")
    columns = [pc.fill_null(c, 0.0) if c.type == pa.float64() and c.null_count else c for c in stacked.columns]
    return pa.table(columns, stacked.column_names)


def split_by_key(table: pa.Table) -> Iterator[tuple[int, pa.Table]]:
    """Yield the index and the rows of each non-empty range of `key`, out of `KEY_RANGE_COUNT` in ascending order."""
    table = table.combine_chunks()
    range_indices = (table["key"].to_numpy() // (2**64 // KEY_RANGE_COUNT) + KEY_RANGE_COUNT // 2).astype(np.uint8)
    sizes = np.bincount(range_indices)
    row_indices = np.split(np.argsort(range_indices, kind="stable"), sizes.cumsum()[:-1])
    return ((index, table.take(rows)) for index, rows in enumerate(row_indices) if len(rows))


def group_by_sample(statistics: Sequence[Statistic]) -> dict[Sample | None, list[Statistic]]:
    """Return `statistics` by the sample that they read, with None for those that read every row."""
    groups: dict[Sample | None, list[Statistic]] = defaultdict(list)
    for statistic in statistics:
        groups[statistic.sample if isinstance(statistic, SampledStatistic) else None].append(statistic)
    return groups


def summarize_batches(statistics: Sequence[Statistic], batches: Iterable[Batch]) -> NamedSummaries:
    """Yield a (statistic name, summary) pair for each statistic and non-empty batch."""
    by_name = {statistic.name: statistic for statistic in statistics}
    non_empty = (batch for batch in batches if batch.size)
    return ((name, statistic.summarize(batch)) for batch in non_empty for name, statistic in by_name.items())


def accumulate_summaries(statistics: Sequence[Statistic], parts: NamedSummaries) -> Tables:
    """Concatenate summaries by name. Merging whenever the rows have doubled keeps memory proportional to the result."""
    by_name = {statistic.name: statistic for statistic in statistics}
    pending = defaultdict[str, list[pa.Table]](list)
    for name, part in parts:
        tables = pending[name]
        tables.append(part)
        has_doubled = sum(map(len, tables[1:])) > max(len(tables[0]), by_name[name].max_pending_rows)
        if has_doubled or len(tables) > by_name[name].max_pending_summaries:
            tables[:] = [by_name[name].merge(concat_summaries(tables))]
    return {name: concat_summaries(tables) for name, tables in pending.items()}


def merge_summaries(statistics: Sequence[Statistic], parts: NamedSummaries) -> NamedSummaries:
    pending = accumulate_summaries(statistics, parts)
    return ((name, item.merge(pending.pop(name))) for item in statistics if (name := item.name) in pending)


def scan_batches(statistics: Sequence[Statistic], batches: Iterable[Batch]) -> Tables:
    """Compute `statistics` over `batches` in this process."""
    return dict(merge_summaries(statistics, summarize_batches(statistics, batches)))
