"""Statistics by cell. A cell holds the rows of one level or, if there is a time column, of one level and time."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ..core.arrays import factorize, sum_by_group
from ..core.monoids import divide_or_zero
from ..core.timeline import factorize_by_time
from ..data.batch import Batch, RequiredInputs
from ..data.datetimes import TimeColumn
from .base import Statistic

Fields = dict[str, np.ndarray]
"""Aggregates by name. `min:x`, `max:x` and `squares:x` describe the column x, and every other field is a sum."""


def reduce_fields(fields: Fields, codes: np.ndarray, group_count: int) -> Fields:
    """Return the aggregates of each group. The squared deviations `squares:x` must follow `count:x` and `sum:x`."""
    reduced: Fields = {}
    for name, values in fields.items():
        aggregate, _, column = name.partition(":")
        if aggregate in ("min", "max"):
            reduced[name] = np.full(group_count, np.nan)
            (np.fmin if aggregate == "min" else np.fmax).at(reduced[name], codes, values)
            continue
        if aggregate == "squares":
            count, total = f"count:{column}", f"sum:{column}"
            group_means = divide_or_zero(reduced[total], reduced[count]).take(codes)
            values = values + fields[count] * (divide_or_zero(fields[total], fields[count]) - group_means) ** 2
        reduced[name] = sum_by_group(values, codes, group_count)
    return reduced


def read_fields(table: pa.Table) -> Fields:
    return {name: table[name].to_numpy() for name in table.column_names if name not in ("key", "time")}


def merge_cells(parts: pa.Table) -> pa.Table:
    """Return one row per cell. Cells with times are sorted by key and time, which makes later sorts cheap."""
    keys, fields = parts["key"].to_numpy(), read_fields(parts)
    if "time" not in parts.column_names:
        codes, distinct_keys = factorize(keys)
        return pa.table({"key": distinct_keys} | reduce_fields(fields, codes, len(distinct_keys)))
    codes, indices = factorize_by_time(keys, times := parts["time"].to_numpy())
    if len(indices) == len(parts):  # Fine timestamps seldom repeat within a level.
        return pa.table(
            {name: values.take(indices) for name, values in ({"key": keys, "time": times} | fields).items()}
        )
    return pa.table({"key": keys[indices], "time": times[indices]} | reduce_fields(fields, codes, len(indices)))


@dataclass(frozen=True)
class CellStatistic(Statistic):
    """The base of the statistics by `key`, and by `time` if `time_column` is set. Rows without a time are omitted."""

    column: str
    time_column: TimeColumn | None

    is_keyed = True

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns([self.column, self.time_column.column if self.time_column else None])

    @property
    def max_pending_rows(self) -> int:
        """The merge threshold, which is high with times because pairs of level and time seldom repeat."""
        return 4_000_000 if self.time_column else super().max_pending_rows

    @abstractmethod
    def read_row_fields(self, batch: Batch) -> Fields:
        """Return the fields of each single row."""

    def summarize(self, batch: Batch) -> pa.Table:
        fields = self.read_row_fields(batch)
        if not self.time_column:
            levels = batch.get_levels(self.column)
            cells = pa.table({"key": levels.keys} | reduce_fields(fields, levels.codes, len(levels.text)))
            return cells.filter(np.bincount(levels.codes, minlength=len(cells)) > 0)
        rows = pa.table({"key": batch.get_keys(self.column), "time": (times := self.time_column.read(batch))} | fields)
        return self.merge(rows.filter(~is_null) if (is_null := np.isnan(times)).any() else rows)

    def merge(self, parts: pa.Table) -> pa.Table:
        return merge_cells(parts)


@dataclass(frozen=True)
class CellCounts(CellStatistic):
    """The number of `rows` of each level and time."""

    other_columns: tuple[str, ...] = ()
    """The columns whose levels are counted together with those of `column`."""

    @property
    def name(self) -> str:
        assert self.time_column
        return "/".join(["timed_counts", self.time_column.name, self.column, *self.other_columns])

    @property
    def required_inputs(self) -> RequiredInputs:
        return super().required_inputs | RequiredInputs.from_columns(values=self.other_columns)

    def read_row_fields(self, batch: Batch) -> Fields:
        return {"rows": np.ones(batch.size, np.int64)}

    def summarize(self, batch: Batch) -> pa.Table:
        others = (CellCounts(column, self.time_column).summarize(batch) for column in self.other_columns)
        return pa.concat_tables([super().summarize(batch), *others])
