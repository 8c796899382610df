"""Search in a sorted array of hashes. Hashes are uniform, so their leading bits give their approximate index."""

from functools import cached_property

import numpy as np

from .arrays import iterate_slices
from .threads import map_in_threads

_MIN_INDEXED_SEARCH_COUNT = 1000
"""For fewer hashes, a binary search is cheaper than building the bucket index."""
_MIN_PARALLEL_SEARCH_COUNT = 2**20
"""More than the rows that a Spark task transforms at a time, so that only local scoring uses threads."""
_CHUNK_SIZE = 2**16


class HashIndex:
    def __init__(self, sorted_hashes: np.ndarray, bit_count: int) -> None:
        """Index `sorted_hashes`, which are signed `bit_count`-bit hashes in ascending order."""
        prefix_bits = max(len(sorted_hashes).bit_length() - 1, 1)
        self._sorted_hashes, self._shift, self._bucket_count = sorted_hashes, bit_count - prefix_bits, 2**prefix_bits

    def _compute_buckets(self, hashes: np.ndarray) -> np.ndarray:
        buckets = hashes >> self._shift
        buckets += self._bucket_count // 2
        return buckets

    @cached_property
    def _bucket_starts(self) -> np.ndarray:
        starts = np.zeros(self._bucket_count + 1, np.int32)
        for start in range(0, len(self._sorted_hashes), _CHUNK_SIZE):
            buckets = self._compute_buckets(self._sorted_hashes[start : start + _CHUNK_SIZE])
            starts[buckets[0] + 1 : buckets[-1] + 2] += np.bincount(buckets - buckets[0])
        return starts.cumsum(out=starts)

    def search(self, hashes: np.ndarray) -> np.ndarray:
        """Return the index of the first stored hash that is not less than each of `hashes`, or else the last index."""
        if len(hashes) < _MIN_INDEXED_SEARCH_COUNT:
            return self._sorted_hashes.searchsorted(hashes).clip(max=len(self._sorted_hashes) - 1)
        starts = self._bucket_starts
        if len(hashes) < _MIN_PARALLEL_SEARCH_COUNT:
            return self._search_buckets(starts, hashes)
        parts = map_in_threads(lambda rows: self._search_buckets(starts, hashes[rows]), iterate_slices(len(hashes)))
        return np.concatenate(parts)

    def _search_buckets(self, bucket_starts: np.ndarray, hashes: np.ndarray) -> np.ndarray:
        sorted_hashes, last_index = self._sorted_hashes, len(self._sorted_hashes) - 1
        indices = bucket_starts.take(self._compute_buckets(hashes)).astype(np.intp)
        pending = np.flatnonzero(sorted_hashes.take(indices, mode="clip") < hashes)
        while len(pending):
            indices[pending] = next_indices = indices[pending] + 1
            is_less = sorted_hashes.take(next_indices, mode="clip") < hashes[pending]
            pending = pending[is_less & (next_indices < last_index)]
        return indices.clip(max=last_index)
