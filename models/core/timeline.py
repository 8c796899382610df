"""Sorting and searching by (group, time). Each pair is mapped to one integer, which NumPy sorts and searches fast."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from .arrays import factorize, mark_run_starts
from .levels import search_sorted


@dataclass(frozen=True)
class TimeScale:
    """An order-preserving map from a set of times to integer ticks in [0, `tick_count`)."""

    tick_count: int
    origin: int = 0
    step: int = 1
    distinct_times: np.ndarray | None = None
    """If set, a tick is an index into this sorted array. Otherwise it is (time - `origin`) / `step`."""

    @classmethod
    def from_times(cls, times: np.ndarray, group_count: int) -> tuple[Self, np.ndarray]:
        """Return a scale whose ticks fit into an int64 together with a group index, and the tick of each time."""
        if len(times) and times.min() > -(2**53) and times.max() < 2**53:
            integers = times.astype(np.int64)
            if np.array_equal(integers, times):  # A linear scale saves a sort, and a search for each query.
                integers -= (origin := int(integers.min()))
                integers //= (step := int(np.gcd.reduce(integers)) or 1)
                if ((tick_count := int(integers.max()) + 1) + 1) * group_count < 2**63:
                    return cls(tick_count, origin, step), integers
        distinct_times, ticks = np.unique(times, return_inverse=True)
        return cls(len(distinct_times), distinct_times=distinct_times), ticks

    def count_earlier_ticks(self, times: np.ndarray) -> np.ndarray:
        """Return the number of ticks strictly before each of `times`, which must not be NaN."""
        if self.distinct_times is not None:
            return search_sorted(self.distinct_times, times)
        end = self.origin + (self.tick_count - 1) * self.step + 1
        return -((self.origin - np.ceil(times).clip(self.origin, end).astype(np.int64)) // self.step)


@dataclass(frozen=True)
class Timeline:
    """A search index over entries that are sorted by group and then by time."""

    scale: TimeScale
    keys: np.ndarray
    group_count: int

    @cached_property
    def group_starts(self) -> np.ndarray:
        """The index of each group's first entry."""
        return self.keys.searchsorted(np.arange(self.group_count) * (self.scale.tick_count + 1))

    @classmethod
    def from_entries(cls, groups: np.ndarray, times: np.ndarray, group_count: int) -> tuple[Self, np.ndarray]:
        """Return the timeline, and the permutation that sorts the entries. `groups` are in [0, `group_count`)."""
        scale, keys = TimeScale.from_times(times, group_count)
        keys += groups * (scale.tick_count + 1)
        # The stable sort merges sorted runs in nearly linear time, but is slower on unordered keys.
        has_long_runs = np.count_nonzero(keys[1:] < keys[:-1]) < len(keys) / 8
        keys = keys.take(order := np.argsort(keys, kind="stable" if has_long_runs else "quicksort"))
        return cls(scale, keys, group_count), order

    def get_times(self, indices: np.ndarray) -> np.ndarray:
        scale, ticks = self.scale, self.keys.take(indices) % (self.scale.tick_count + 1)
        return ticks * scale.step + scale.origin if scale.distinct_times is None else scale.distinct_times.take(ticks)

    def search(self, groups: np.ndarray, times: np.ndarray, is_sorted: bool = False) -> np.ndarray:
        """Return the index after the last entry of each group that is strictly before the corresponding time.

        `is_sorted` states that the queries are nearly in order, so that sorting them would not save cache misses.
        """
        keys = groups * (self.scale.tick_count + 1) + self.scale.count_earlier_ticks(times)
        return self.keys.searchsorted(keys) if is_sorted else search_sorted(self.keys, keys)

    def count_earlier_entries(self, groups: np.ndarray, times: np.ndarray) -> np.ndarray:
        return self.search(groups, times) - self.group_starts.take(groups)


def factorize_by_time(keys: np.ndarray, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return a code for each pair of key and time, in ascending order of the pairs, and one index for each code."""
    key_codes, distinct_keys = factorize(keys)
    key_ranks = np.argsort(np.argsort(distinct_keys))
    timeline, order = Timeline.from_entries(key_ranks.take(key_codes), times, len(distinct_keys))
    is_first = mark_run_starts(timeline.keys)
    codes = np.empty(len(order), np.intp)
    codes[order] = is_first.cumsum() - 1
    return codes, order[is_first]
