"""The kernel that aggregates an event column over several windows before each row's date."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...base.aggregate_params import FillValue, fill_undefined
from ...base.kernels import Block, Kernel
from ...base.plan import TransformPlan
from ...core.timeline import Timeline
from ...data.batch import Batch, EventSource, RequiredInputs
from ...data.datetimes import MICROSECONDS_PER_DAY, TimeColumn
from ...matching.row_matcher import TrainingRows
from ...statistics.value_aggregates import read_finite_numbers
from .encoding import EventWindow, read_dates
from .history import EventHistory, EventTableIndex, EventValues

EventIndexer = Callable[[EventSource, list[EventValues]], dict[EventValues, EventTableIndex]]
"""Reads an event table and returns the index of each statistic, or nothing if the events must be joined."""


@dataclass(frozen=True)
class _Ranges:
    """The events of one window for each row: [starts, stops) without [hole_starts, hole_stops), which lies inside."""

    starts: np.ndarray
    hole_starts: np.ndarray
    hole_stops: np.ndarray
    stops: np.ndarray

    @property
    def counts(self) -> np.ndarray:
        return self.hole_starts - self.starts + self.stops - self.hole_stops

    @property
    def last_indices(self) -> np.ndarray:
        return np.where(self.hole_stops < self.stops, self.stops, self.hole_starts) - 1

    def reduce_values(self, history: EventHistory, name: str) -> np.ndarray:
        reducer = history.reducers[name]
        before_hole = reducer.reduce_ranges(self.starts, self.hole_starts)
        return reducer.ufunc(before_hole, reducer.reduce_ranges(self.hole_stops, self.stops))


@dataclass(frozen=True)
class WindowAggregateKernel:
    events: EventWindow
    date_column: TimeColumn
    column: str
    windows: list[float]
    names: list[str]
    """The statistics of each window. `recency` is not among them."""
    has_recency: bool
    fill_value: FillValue
    table_index: EventTableIndex | None = None
    """If None, each row arrives with the list of its entity's events."""

    @property
    def required_inputs(self) -> RequiredInputs:
        if not (self.table_index and self.events.source):
            return self.events.required_inputs
        return RequiredInputs.from_columns([self.date_column.column], keys=[self.events.source.entity_column])

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        history, groups = self._get_history(batch)
        dates = read_dates(self.date_column, batch)
        # In this order, the searches and the reductions read the events sequentially.
        _, order = Timeline.from_entries(groups, dates, history.timeline.group_count)
        inverse_order = np.empty_like(order)
        inverse_order[order] = np.arange(batch.size)
        features = self._compute_features(history, groups.take(order), dates.take(order))
        return np.stack([values.take(inverse_order) for values in features], dtype=float).T

    def _get_history(self, batch: Batch) -> tuple[EventHistory, np.ndarray]:
        """Return a history, and each row's group in it."""
        if self.table_index and self.events.source:
            return self.table_index.history, self.table_index.get_groups(
                batch.get_keys(self.events.source.entity_column)
            )
        events = self.events.get_events(batch)
        is_valid = ~np.isnan(values := read_finite_numbers(events.values, self.column))
        history = EventHistory.from_events(
            events.row_indices[is_valid], events.times[is_valid], values[is_valid], batch.size
        )
        return history, np.arange(batch.size)

    def _find_ranges(self, timeline: Timeline, groups: np.ndarray, dates: np.ndarray) -> Iterator[_Ranges]:
        stops = hole_starts = hole_stops = timeline.search(groups, dates, is_sorted=True)
        if not self.date_column.is_number:
            # An event that has only a date may have occurred at any time of that day, so the row's own day is omitted.
            midnights = np.floor(dates / MICROSECONDS_PER_DAY) * MICROSECONDS_PER_DAY
            hole_starts, hole_stops = (timeline.search(groups, midnights + step, is_sorted=True) for step in (0, 1))
            has_hole = (hole_starts < hole_stops) & (hole_stops <= stops)
            hole_starts, hole_stops = np.where(has_hole, hole_starts, stops), np.where(has_hole, hole_stops, stops)
        for window in self.windows:
            starts = timeline.search(groups, dates - self.date_column.convert_duration(window), is_sorted=True)
            yield _Ranges(starts, np.maximum(hole_starts, starts), np.maximum(hole_stops, starts), stops)

    def _compute_features(self, history: EventHistory, groups: np.ndarray, dates: np.ndarray) -> Iterator[np.ndarray]:
        for ranges in self._find_ranges(history.timeline, groups, dates):
            is_empty = (counts := ranges.counts) == 0
            statistics = {"count": counts}
            if "sum" in self.names or "mean" in self.names:
                statistics["sum"] = ranges.reduce_values(history, "sum")
                statistics["mean"] = statistics["sum"] / np.maximum(counts, 1)
            statistics |= {name: ranges.reduce_values(history, name) for name in ("min", "max") if name in self.names}
            statistics["last"] = history.values.take(ranges.last_indices)
            for name in self.names:
                yield statistics[name] if name in ("count", "sum") else self._fill(statistics[name], is_empty, 0)
        if self.has_recency:  # `ranges` is now the longest window.
            ages = np.zeros(len(dates))
            ages[~is_empty] = dates[~is_empty] - history.timeline.get_times(ranges.last_indices[~is_empty])
            yield self._fill(ages / self.date_column.unit, is_empty, self.windows[-1])

    def _fill(self, values: np.ndarray, is_empty: np.ndarray, default: float) -> np.ndarray:
        return np.where(is_empty, fill_undefined(np.array(np.nan), self.fill_value, default), values)


def attach_event_indexes(plan: TransformPlan, index_events: EventIndexer) -> TransformPlan:
    """Return `plan` with kernels that search an indexed event table, so that no row needs a copy of its events."""
    statistics: dict[EventSource, dict[int, EventValues]] = defaultdict(dict)
    for number, kernel in enumerate(plan.kernels):
        if isinstance(kernel, WindowAggregateKernel) and (source := kernel.events.source):
            time_column = replace(kernel.date_column, column=kernel.events.time_column)
            statistics[source][number] = EventValues(source.event_entity_column, time_column, kernel.column)
    kernels: list[Kernel] = list(plan.kernels)
    for source, by_number in statistics.items():
        indexes = index_events(source, list(dict.fromkeys(by_number.values())))
        for number, statistic in by_number.items():
            kernels[number] = replace(kernels[number], table_index=indexes.get(statistic))  # type: ignore[type-var]
    return replace(plan, kernels=kernels) if statistics else plan
