"""Network inputs from each row's latest events, sorted by time and padded to a common length."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ...base.vocabulary import LevelIndex
from ...core.arrays import Arrays
from ...data.batch import Batch, RequiredInputs
from ...statistics.base import StatisticWrapper
from ..events.encoding import EventWindow
from .examples import Standardizer

TIME_FEATURE_COUNT = 2
"""The time since the previous event, and the time until the row's date."""


@dataclass(frozen=True)
class EventStatistic(StatisticWrapper):
    """A statistic of the events that rows may read."""

    window: EventWindow

    @property
    def name(self) -> str:
        return f"events/{self.window.name}/{self.statistic.name}"

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.window.required_inputs

    def summarize(self, batch: Batch) -> pa.Table:
        return self.statistic.summarize(self.window.get_events(batch).values)


@dataclass(frozen=True)
class SequenceInputBuilder:
    window: EventWindow
    codes: list[LevelIndex]
    numbers: Standardizer | None
    context: list[LevelIndex]
    max_length: int
    pad_to_max_length: bool
    """Training examples must have equal lengths. At transform time, padding to the batch's longest row suffices."""

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.union([self.window.required_inputs, *(index.required_inputs for index in self.context)])

    def build_inputs(self, batch: Batch) -> Arrays:
        events = self.window.get_events(batch)
        codes = np.column_stack([index.get_indices(events.values) for index in self.codes])
        values = self.numbers.encode(events.values) if self.numbers else np.zeros((len(codes), 0))
        # Simultaneous events are sorted by value, because the table's row order is arbitrary.
        order = np.lexsort([*values.T, *codes.T, events.times, events.row_indices])
        sizes = np.bincount(events.row_indices, minlength=batch.size)
        lengths = sizes.clip(max=self.max_length)
        steps = np.arange(len(order)) - (sizes.cumsum() - lengths)[events.row_indices[order]]
        order, steps = order[steps >= 0], steps[steps >= 0]
        rows, times = events.row_indices[order], events.times[order] / events.unit
        intervals = np.diff(times, prepend=0) * (steps > 0)
        days = times if events.unit == 1 else np.floor(times)

        step_count = self.max_length if self.pad_to_max_length else lengths.max(initial=1)

        def pad_events(event_values: np.ndarray, dtype: type) -> np.ndarray:
            result: np.ndarray = np.zeros((batch.size, step_count, event_values.shape[1]), dtype)
            result[rows, steps] = event_values
            return result.reshape(batch.size, result.shape[1] * result.shape[2])

        is_visit_start = pad_events(((np.diff(days, prepend=0) != 0) & (steps > 0))[:, None], np.int32)
        time_features = np.log1p(np.column_stack([intervals, events.ages[order]]).clip(0, 1e30)) / 5
        inputs = {}
        if self.context:
            inputs["context"] = np.column_stack([index.get_indices(batch) for index in self.context]).astype(np.int32)
        return inputs | {
            "lengths": lengths.astype(np.int32),
            "codes": pad_events(codes[order], np.int32),
            "numbers": pad_events(np.hstack([time_features, values[order]]), np.float32),
            "visits": is_visit_start.cumsum(axis=1, dtype=np.int32),
        }
