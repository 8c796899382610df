"""The statistics of a level over the training rows in each row's time window."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...base.vocabulary import LevelIndex
from ...base.window_index import RunningAggregates, WindowIndex
from ...core.arrays import factorize
from ...core.monoids import MAXIMA, MINIMA, MOMENTS, SUMS
from ...core.timeline import Timeline
from ...data.batch import Batch, RequiredInputs
from ...statistics.cells import Fields
from .formulas import compute_level_statistic

_MONOIDS = {
    ("count", "sum", "squares", "pairs"): MOMENTS,
    ("count", "sum"): SUMS,
    ("min",): MINIMA,
    ("max",): MAXIMA,
}
"""By the aggregates that are the fields of each monoid."""


@dataclass(frozen=True)
class DistinctCounter:
    """Counts the distinct values of a level in a window.

    A run is a maximal sequence of occurrences of one value in one level whose gaps are at most one window long. A
    window contains a value exactly if it overlaps one of its runs, and it cannot overlap two.
    """

    run_starts: Timeline
    run_ends: Timeline | None
    window: float | None

    @classmethod
    def from_occurrences(
        cls, level_indices: np.ndarray, values: np.ndarray, times: np.ndarray, level_count: int, window: float | None
    ) -> Self:
        pair_codes, pairs = factorize(factorize(values)[0] * level_count + level_indices)
        _, order = Timeline.from_entries(pair_codes, times, len(pairs))
        pair_codes, level_indices, times = pair_codes[order], level_indices[order], times[order]
        is_boundary = np.ones(len(times) + 1, bool)
        is_boundary[1:-1] = (pair_codes[1:] != pair_codes[:-1]) | (times[:-1] < times[1:] - (window or np.inf))

        def build_timeline(mask: np.ndarray) -> Timeline:
            return Timeline.from_entries(level_indices[mask], times[mask], level_count)[0]

        return cls(build_timeline(is_boundary[:-1]), build_timeline(is_boundary[1:]) if window else None, window)

    def count_values(self, level_indices: np.ndarray, cutoffs: np.ndarray) -> np.ndarray:
        counts = self.run_starts.count_earlier_entries(level_indices, cutoffs)
        if self.run_ends and self.window:
            counts -= self.run_ends.count_earlier_entries(level_indices, cutoffs - self.window)
        return counts


@dataclass(frozen=True)
class TemporalStatistics:
    """The `StatisticsSource` that reads only the rows in each row's time window."""

    level_index: LevelIndex
    index: WindowIndex
    names: list[str]
    running: list[dict[tuple[str, ...], RunningAggregates]]
    """For each value column, the running aggregates by the names of their fields."""
    distinct_counters: list[DistinctCounter]
    """One for each value column, or none."""

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.level_index.required_inputs | self.index.recency.time_column.required_inputs

    def get_statistics(self, batch: Batch) -> list[Fields]:
        level_indices, cutoffs = self.level_index.get_indices(batch), self.index.read_cutoffs(batch)
        ranges, results = self.index.find_ranges(level_indices, cutoffs), []
        for number, running in enumerate(self.running):
            aggregates: Fields = {}
            for names, running_aggregates in running.items():
                aggregates |= zip(names, running_aggregates.get_states(ranges))
            if self.distinct_counters:
                aggregates["distinct"] = self.distinct_counters[number].count_values(level_indices, cutoffs)
            results.append({name: compute_level_statistic(name, aggregates, ranges.weights) for name in self.names})
        return results


def accumulate_aggregates(index: WindowIndex, cells: Fields) -> dict[tuple[str, ...], RunningAggregates]:
    """Return the running values of `cells`, the aggregates of one value column in the order of `index`."""
    running, remaining = {}, set(cells)
    for names, monoid in _MONOIDS.items():
        if remaining.issuperset(names):
            running[names] = index.accumulate(monoid, np.stack([cells[name] for name in names], dtype=float))
            remaining.difference_update(names)
    return running
