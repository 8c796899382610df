"""Statistics of value columns within the levels of another column."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pyarrow as pa

from ..core.errors import CatsparkError
from ..core.hashing import MISSING_KEY, compute_digest
from ..data.batch import Batch, RequiredInputs
from ..data.datetimes import TimeColumn
from .base import Statistic
from .cells import CellStatistic, Fields


def read_finite_numbers(batch: Batch, column: str) -> np.ndarray:
    """Return `column` as float64, with NaN for a missing value."""
    if np.isinf(numbers := batch.get_numbers(column)).any():
        raise CatsparkError(
            f"column {column!r} holds an infinite value, which cannot be aggregated; replace it with null"
        )
    return numbers


@dataclass(frozen=True)
class ValueAggregates(CellStatistic):
    """For each cell, the fields `<aggregate>:<index>` of the non-null values of `value_columns[index]`."""

    value_columns: tuple[str, ...]
    aggregates: tuple[str, ...]
    """A subsequence of count, sum, squares, min and max."""

    @property
    def name(self) -> str:
        time_name = self.time_column and self.time_column.name
        return f"aggregates/{compute_digest(self.value_columns, self.aggregates, time_name)}/{self.column}"

    @property
    def required_inputs(self) -> RequiredInputs:
        return super().required_inputs | RequiredInputs.from_columns(values=self.value_columns)

    def read_row_fields(self, batch: Batch) -> Fields:
        return batch.get_or_compute((self.value_columns, self.aggregates), lambda: self._build_row_fields(batch))

    def _build_row_fields(self, batch: Batch) -> Fields:
        fields: Fields = {}
        for index, column in enumerate(self.value_columns):
            is_valid = ~np.isnan(numbers := read_finite_numbers(batch, column))
            sums = {"count": is_valid.astype(np.int64), "sum": np.where(is_valid, numbers, 0)}
            by_aggregate = sums | {"squares": np.zeros(batch.size), "min": numbers, "max": numbers}
            fields |= {f"{aggregate}:{index}": by_aggregate[aggregate] for aggregate in self.aggregates}
        return fields


@dataclass(frozen=True)
class DistinctValues(Statistic):
    """The distinct combinations of a level's `key`, the identifier of a non-null `value`, and optionally a `time`."""

    column: str
    time_column: TimeColumn | None
    value_column: str
    is_float: bool
    """Whether a value is identified by its bits, which saves formatting and hashing millions of numbers."""

    group_keys: ClassVar = ("key", "value", "time")
    is_keyed = True

    @property
    def name(self) -> str:
        time_name = self.time_column and self.time_column.name
        return f"distinct/{compute_digest(self.value_column, self.is_float, time_name)}/{self.column}"

    @property
    def required_inputs(self) -> RequiredInputs:
        columns = self.column, self.value_column, self.time_column.column if self.time_column else None
        return RequiredInputs.from_columns(values=columns)

    @property
    def max_pending_rows(self) -> int:
        return 4_000_000

    def summarize(self, batch: Batch) -> pa.Table:
        if self.is_float:
            numbers = batch.get_numbers(self.value_column) + 0.0  # The addition turns -0.0 into 0.0.
            values, is_valid = numbers.view(np.int64), ~np.isnan(numbers)
        else:
            is_valid = (values := batch.get_keys(self.value_column)) != MISSING_KEY
        columns = {"key": batch.get_keys(self.column), "value": values}
        if self.time_column:
            columns["time"] = self.time_column.read(batch)
            is_valid &= ~np.isnan(columns["time"])
        return self.merge(pa.table(columns).filter(is_valid))
