"""Aggregating the cells of a level within each row's time window, with one binary search per window bound.

Time is divided into blocks of one window's length, so a window consists of a suffix of one block and a prefix of the
next (van Herk; Gil and Werman). Running aggregates in both directions then answer any query without a subtraction,
so a large value outside a window cannot affect its precision. Without a window, each level is one block.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..core.errors import CatsparkError
from ..core.monoids import Monoid, scan_segments
from ..core.timeline import Timeline
from ..data.batch import Batch
from .recency import Recency

_EMPTY_INDEX = -1
"""The index of the identity state, which follows the running aggregates."""


@dataclass(frozen=True)
class WindowRanges:
    """For each query, the indices of the running aggregates that cover its window."""

    prefix_indices: np.ndarray
    suffix_indices: np.ndarray | None = None
    suffix_weights: np.ndarray | None = None
    """The decay from the end of the suffix to the latest cell in the window."""
    weights: np.ndarray | float = 1.0
    """The decay from the latest cell in the window to the window's end."""


@dataclass(frozen=True)
class RunningAggregates:
    monoid: Monoid
    prefixes: np.ndarray
    suffixes: np.ndarray | None

    def get_states(self, ranges: WindowRanges) -> np.ndarray:
        """Return the aggregate of each window, as of its latest cell. Means cannot underflow in that form."""
        states = self.prefixes.take(ranges.prefix_indices, axis=1).astype(float, copy=False)
        if self.suffixes is None or ranges.suffix_indices is None:
            return states
        suffixes = self.suffixes.take(ranges.suffix_indices, axis=1).astype(float, copy=False)
        if self.monoid.scale and ranges.suffix_weights is not None:
            suffixes = self.monoid.scale(suffixes, ranges.suffix_weights)
        return self.monoid.combine(suffixes, states)

    def get_sums(self, ranges: WindowRanges) -> np.ndarray:
        """Return the sums over each window, as of the window's end."""
        return self.get_states(ranges) * ranges.weights


@dataclass(frozen=True)
class WindowIndex:
    recency: Recency
    timeline: Timeline
    latest_time: float
    times: np.ndarray | None
    """The time of each cell, if there is a half-life."""
    block_ends: np.ndarray | None
    """The index of the last cell in each cell's block, if there is a window."""

    @classmethod
    def from_cells(
        cls, recency: Recency, level_indices: np.ndarray, times: np.ndarray, level_count: int
    ) -> tuple[Self, np.ndarray]:
        """Return the index, and the permutation that sorts the cells by level and time."""
        column = recency.time_column.column
        if not len(times):
            raise CatsparkError(f"timeCol {column!r} is null in every row; fill it, or name another column")
        if recency.is_time_required and np.isinf(times).any():
            raise CatsparkError(f"timeCol {column!r} holds an infinite value; correct or drop that row")
        timeline, order = Timeline.from_entries(level_indices, times, level_count)
        latest_time, block_ends = times.max(), None
        if recency.is_time_required:
            times = times.take(order)
        if recency.window:
            is_end = np.diff(times // recency.window, append=np.inf) != 0
            is_end[timeline.group_starts - 1] = True
            ends = np.flatnonzero(is_end).astype(np.int32 if len(times) < 2**31 else np.int64)
            block_ends = ends.repeat(np.diff(ends, prepend=-1))
        return cls(recency, timeline, latest_time, times if recency.half_life else None, block_ends), order

    def accumulate(self, monoid: Monoid, states: np.ndarray) -> RunningAggregates:
        """Return the running aggregates of `states`, which has one column per sorted cell."""
        is_start = np.zeros(states.shape[1] + 1, bool)
        is_start[self.timeline.group_starts if self.block_ends is None else self.block_ends + 1] = True
        times, compute_weights = self.times if monoid.scale else None, self.recency.compute_weights
        factors = None if times is None else compute_weights(np.diff(times, prepend=times[0]))
        prefixes = _pack_states(monoid, scan_segments(monoid, states, is_start[:-1], factors))
        if self.block_ends is None:
            return RunningAggregates(monoid, prefixes, None)
        if monoid.scale and times is not None:
            states = monoid.scale(states, compute_weights(times.take(self.block_ends) - times))
        suffixes = scan_segments(monoid, states[:, ::-1], is_start[:0:-1])[:, ::-1]
        return RunningAggregates(monoid, prefixes, _pack_states(monoid, suffixes))

    def read_cutoffs(self, batch: Batch) -> np.ndarray:
        return self.recency.read_cutoffs(batch, self.latest_time)

    def find_ranges(self, level_indices: np.ndarray, cutoffs: np.ndarray) -> WindowRanges:
        """Return the cells of each level in the window that ends at the corresponding cutoff."""
        lasts, times = self.timeline.search(level_indices, cutoffs) - 1, self.times
        compute_weights = self.recency.compute_weights
        weights = 1.0 if times is None else compute_weights(cutoffs - times.take(lasts))
        if self.block_ends is None or not self.recency.window:
            is_empty = lasts < self.timeline.group_starts.take(level_indices)
            return WindowRanges(np.where(is_empty, _EMPTY_INDEX, lasts), weights=weights)
        firsts = self.timeline.search(level_indices, cutoffs - self.recency.window)
        ends = self.block_ends.take(firsts, mode="clip")
        # Rounding can extend a window of fractional times into a third block, whose cells then lie outside it.
        has_three_blocks = (next_ends := self.block_ends.take(ends + 1, mode="clip")) < lasts
        firsts, ends = np.where(has_three_blocks, ends + 1, firsts), np.where(has_three_blocks, next_ends, ends)
        is_empty = lasts < firsts
        prefix_indices = np.where(is_empty | (ends == lasts), _EMPTY_INDEX, lasts)
        suffix_indices = np.where(is_empty | (ends > lasts), _EMPTY_INDEX, firsts)
        suffix_weights = None if times is None else compute_weights(times.take(lasts) - times.take(ends))
        return WindowRanges(prefix_indices, suffix_indices, suffix_weights, weights)


def _pack_states(monoid: Monoid, states: np.ndarray) -> np.ndarray:
    """Append the identity state. Executors receive the result, so it is float32 where that is exact, as for counts."""
    packed = np.full((len(states), states.shape[1] + 1), monoid.identity, np.float32)
    with np.errstate(over="ignore"):
        packed[:, :-1] = states
    if not np.array_equal(packed[:, :-1], states, equal_nan=math.isnan(monoid.identity)):
        packed = np.full(packed.shape, monoid.identity, float)
        packed[:, :-1] = states
    return packed
