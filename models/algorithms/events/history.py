"""The values of one event column, sorted by entity and time, so that a window is a range of indices."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa

from ...core.arrays import factorize, mark_run_starts
from ...core.hashing import MISSING_KEY
from ...core.range_reduction import RangeReducer
from ...core.timeline import Timeline
from ...data.batch import Batch, RequiredInputs
from ...data.datetimes import TimeColumn
from ...statistics.base import Statistic
from ...statistics.value_aggregates import read_finite_numbers


@dataclass(frozen=True)
class EventHistory:
    timeline: Timeline
    values: np.ndarray
    """The value of each entry of `timeline`, and one element of padding."""

    @classmethod
    def from_events(cls, groups: np.ndarray, times: np.ndarray, values: np.ndarray, group_count: int) -> Self:
        """Sort simultaneous events by value, so that the last one does not depend on the order of the rows."""
        timeline, order = Timeline.from_entries(groups, times, group_count)
        values, is_tied = np.append(values.take(order), 0), ~mark_run_starts(timeline.keys)
        tied = np.flatnonzero(is_tied | np.roll(is_tied, -1))
        values[tied] = values[tied][np.lexsort([values[tied], timeline.keys[tied]])]
        return cls(timeline, values)

    @cached_property
    def reducers(self) -> dict[str, RangeReducer]:
        operations = {"sum": (np.add, 0), "min": (np.minimum, np.inf), "max": (np.maximum, -np.inf)}
        return {name: RangeReducer(*operation, self.values) for name, operation in operations.items()}


@dataclass(frozen=True)
class EventTableIndex:
    """The history of a whole event table."""

    entity_keys: pd.Index
    history: EventHistory

    @classmethod
    def from_table(cls, table: pa.Table | None) -> Self:
        """Index the result of `EventValues`, which is None for an empty event table."""
        if table is None:
            table = pa.table({"key": np.zeros(0, np.int64), "time": np.zeros(0), "value": np.zeros(0)})
        codes, keys = factorize(table["key"].to_numpy())
        times, values = table["time"].to_numpy(), table["value"].to_numpy()
        return cls(pd.Index(keys), EventHistory.from_events(codes + 1, times, values, len(keys) + 1))

    def get_groups(self, keys: np.ndarray) -> np.ndarray:
        """Return the group of each entity in `history`. Group 0 has no events."""
        return self.entity_keys.get_indexer(keys) + 1


@dataclass(frozen=True)
class EventValues(Statistic):
    """The entity `key`, `time` and `value` of each event in which none of them is null."""

    entity_column: str
    time_column: TimeColumn
    column: str

    @property
    def name(self) -> str:
        return f"events/{self.time_column.name}/{self.column}"

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns([self.time_column.column, self.column], keys=[self.entity_column])

    def summarize(self, batch: Batch) -> pa.Table:
        keys, times = batch.get_keys(self.entity_column), self.time_column.read(batch)
        table = pa.table({"key": keys, "time": times, "value": (values := read_finite_numbers(batch, self.column))})
        is_valid = (keys != MISSING_KEY) & ~np.isnan(times) & ~np.isnan(values)
        return table if is_valid.all() else table.filter(is_valid)

    def merge(self, parts: pa.Table) -> pa.Table:
        return parts
