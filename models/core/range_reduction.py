"""Sums, minima and maxima over many index ranges of one array, in logarithmic time per range."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

_BLOCK_SIZE = 128


@dataclass(frozen=True)
class RangeReducer:
    ufunc: np.ufunc
    identity: float
    values: np.ndarray
    """The last element must lie outside every range, because `reduceat` needs each range's stop as an index."""

    @cached_property
    def _block_reducer(self) -> "RangeReducer":
        blocks = self.ufunc.reduceat(self.values, np.arange(0, len(self.values), _BLOCK_SIZE))
        return RangeReducer(self.ufunc, self.identity, blocks)

    def reduce_ranges(self, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        """Return the aggregate of each range, or `identity` if it is empty. `starts` should be in ascending order."""
        is_long = stops - starts > 4 * _BLOCK_SIZE
        if not is_long.any():
            return self._reduce_directly(starts, stops)
        first_blocks, stop_blocks = -(-starts // _BLOCK_SIZE), stops // _BLOCK_SIZE
        results = self._reduce_directly(starts, np.where(is_long, first_blocks * _BLOCK_SIZE, stops))
        middles = self._block_reducer.reduce_ranges(first_blocks[is_long], stop_blocks[is_long])
        tails = self._reduce_directly(stop_blocks[is_long] * _BLOCK_SIZE, stops[is_long])
        results[is_long] = self.ufunc(results[is_long], self.ufunc(middles, tails))
        return results

    def _reduce_directly(self, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        """`reduceat` also reduces the gaps between the ranges. Sorted `starts` bound their total length."""
        results, nonempty = np.full(len(starts), self.identity, float), np.flatnonzero(starts < stops)
        if len(nonempty):
            bounds = np.column_stack([starts.take(nonempty), stops.take(nonempty)]).ravel()
            results[nonempty] = self.ufunc.reduceat(self.values[: bounds.max() + 1], bounds)[::2]
        return results
