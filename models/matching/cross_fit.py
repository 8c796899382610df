"""The statistics of a supervised fit: label sums by level and fold, and the ids of the rows that they include."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
import pyarrow as pa

from ..core.hashing import compute_digest
from ..data.batch import Batch, RequiredInputs
from ..data.row_hash import Columns
from ..data.schema import ATOMIC_KINDS
from ..statistics.base import Statistic, Tables
from ..statistics.labels import Label, LabelSummary, check_class_sum_count, get_class_names
from .fingerprints import FingerprintSample
from .format1_key import Format1Key, TimestampHashRange
from .row_ids import ColumnRanges, RowIds, assign_folds
from .row_keys import TAG_BITS, Folds, Key


class CrossFit(Protocol):
    """A partition of the label sums, by fold or by time, that lets a training row's label be excluded."""

    @property
    def name(self) -> str:
        """The digest that is part of the names of the label sums."""

    @property
    def label(self) -> Label: ...

    @property
    def sum_inputs(self) -> RequiredInputs:
        """The inputs that label sums require in addition to the encoded column."""

    def get_statistics(self) -> list[Statistic]:
        """Return the statistics that the fit collects in addition to the label sums."""


@dataclass(frozen=True)
class CrossFitConfig:
    """How a training row's label is excluded from its encoding: by fold, or by row if `folds` is None."""

    label: Label
    key: Key
    folds: Folds | None
    inputs: Columns = ()
    candidates: Columns = ()
    """The candidate key columns. Those that prove unique also identify rows."""
    has_key_columns: bool = True
    """False if the key consists of all of the frame's columns."""
    float_columns: tuple[str, ...] = ()

    @cached_property
    def name(self) -> str:
        return compute_digest(self.label.name, self.key.name, self.folds and self.folds.name)

    @cached_property
    def row_ids(self) -> RowIds:
        return RowIds(self.label, self.key, self.folds, self.inputs, self.candidates)

    @cached_property
    def fingerprint_samples(self) -> list[FingerprintSample]:
        """One sample grouped by each half of the inputs, so that an edit to one input leaves one sample usable."""
        if self.has_key_columns or self.key.rank or isinstance(self.key, Format1Key):
            return []
        inputs = tuple(column for column in self.inputs if column[1] in ATOMIC_KINDS)
        halves = list(filter(None, [inputs[::2], inputs[1::2]])) or [self.inputs]
        others = (tuple(column for column in self.key.columns if column not in half) for half in halves)
        return [FingerprintSample(half, other, self.float_columns, self.label) for half, other in zip(halves, others)]

    @cached_property
    def _range_statistics(self) -> list[ColumnRanges] | list[TimestampHashRange]:
        if isinstance(self.key, Format1Key):
            return list(map(TimestampHashRange, self.key.timestamp_columns))
        columns = tuple(column for column in self.key.columns if column not in self.inputs)
        return [ColumnRanges(columns)] if columns and not self.key.rank else []

    def get_statistics(self) -> list[Statistic]:
        return [LabelSummary(self.label), self.row_ids, *self._range_statistics, *self.fingerprint_samples]

    @cached_property
    def sum_inputs(self) -> RequiredInputs:
        fold_inputs = self.key.required_inputs | self.folds.required_inputs if self.folds else RequiredInputs()
        return self.label.required_inputs | fold_inputs

    def assign_folds(self, batch: Batch) -> np.ndarray:
        """Return each row's fold during the fit."""
        assert self.folds
        return assign_folds(batch, self.label, self.key, self.folds)

    def assign_splits(self, batch: Batch) -> tuple[str, np.ndarray, np.ndarray]:
        """Return the column name that partitions label sums, each row's index into its values, and the values."""
        assert self.folds
        return "fold", self.assign_folds(batch), np.arange(self.folds.count, dtype=np.int8)

    def _get_ranges(self, tables: Tables) -> dict[str, tuple[int, int]]:
        ranges = (statistic.get_ranges(tables[statistic.name]) for statistic in self._range_statistics)
        return {name: bounds for by_column in ranges for name, bounds in by_column.items()}

    def get_constants(self, tables: Tables) -> dict[str, int]:
        """Return the bits of each column that was constant at fit time, if the key consists of all columns."""
        ranges = {} if self.has_key_columns else self._get_ranges(tables)
        return {name: low for name, (low, high) in ranges.items() if low == high}

    def get_key(self, tables: Tables) -> Key:
        return self.key.with_constants(self.get_constants(tables))

    def get_key_range(self, tables: Tables) -> tuple[int, int] | None:
        is_single = self.has_key_columns and len(self.key.columns) == 1
        return self._get_ranges(tables).get(self.key.columns[0][0]) if is_single else None

    def has_duplicate_row_ids(self, tables: Tables, inputs: list[str], level_counts: Iterable[int]) -> bool:
        """Return whether different rows have equal row ids, which would put them in the same fold."""
        table = tables[self.row_ids.name]
        if self.has_key_columns or self.key.rank or self.row_ids.get_alternate_keys(table):
            return False
        constants = self.get_constants(tables)
        columns = [name.lower() for name, _ in self.key.columns if name not in constants]
        if len(columns) <= 1 and set(columns) <= {name.lower() for name in inputs}:
            return True
        row_ids = table["key"].to_numpy()
        starts = np.flatnonzero(np.diff(row_ids >> TAG_BITS, prepend=np.iinfo(np.int64).min))
        if len(starts) >= 0.99 * len(row_ids):
            return False
        sizes = np.diff(starts, append=len(row_ids))
        conflict_count = sizes[row_ids[starts] != row_ids[starts + sizes - 1]].sum()
        # Duplicates with equal labels are presumably copies of one row, which must stay in one fold.
        return conflict_count > 0.01 * len(row_ids) or any(len(starts) <= count for count in level_counts)


@dataclass(frozen=True)
class LabelSums(Statistic):
    """Label sums for each `key` and `fold` that occur together."""

    column: str
    cross_fit: CrossFitConfig

    is_keyed = True

    @property
    def name(self) -> str:
        return f"sums/{self.cross_fit.name if self.cross_fit.folds else self.cross_fit.label.name}/{self.column}"

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.cross_fit.sum_inputs | RequiredInputs.from_columns(values=[self.column])

    def summarize(self, batch: Batch) -> pa.Table:
        levels, labeled_rows = batch.get_levels(self.column), self.cross_fit.label.read(batch)
        if (folds := self.cross_fit.folds) is None:
            present, sums = labeled_rows.sum_by_group(levels.codes, len(levels.text))
            return pa.table({"key": levels.keys[present], **sums})
        groups = levels.codes * folds.count + self.cross_fit.assign_folds(batch)
        present, sums = labeled_rows.sum_by_group(groups, len(levels.text) * folds.count)
        codes = present // folds.count
        return pa.table({"key": levels.keys[codes], "fold": (present - codes * folds.count).astype(np.int8), **sums})

    def merge(self, parts: pa.Table) -> pa.Table:
        merged = super().merge(parts)
        check_class_sum_count(len(merged), len(get_class_names(merged)))
        return merged
