"""One-pass quantiles that do not depend on how the rows are partitioned.

Numbers are truncated to as many leading bits as leave at most `MAX_BUCKETS` distinct buckets. A partition never drops
more bits than the whole dataset does, so merging partitions gives the same result as a single batch.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow as pa

from .arrays import mark_run_starts
from .levels import to_canonical_text

MAX_BUCKETS = 2**13
_LOW_BITS = np.int64(2**63 - 1)
MISSING_BUCKET = np.array(np.nan).view(np.int64).item()
_MAX_LINEAR_EDGES, _MIN_LINEAR_ROWS = 32, 4096
"""Within these limits, comparing with every edge is faster than a binary search, whose branches are unpredictable."""


def _flip_negatives(bits: np.ndarray) -> np.ndarray:
    """Map the bits of a float to an integer with the same sort order. The mapping is its own inverse."""
    return bits ^ (bits >> 63 & _LOW_BITS)


def to_ordered_bits(numbers: np.ndarray) -> np.ndarray:
    """Return int64 values that sort as `numbers` do, with `MISSING_BUCKET` for NaN."""
    return np.where(np.isnan(numbers), MISSING_BUCKET, _flip_negatives((numbers + 0.0).view(np.int64)))


def count_bits_to_drop(buckets: np.ndarray) -> int:
    """Return how many low bits must be cleared to leave at most `MAX_BUCKETS` distinct values."""
    return _count_excess_bits(np.sort(buckets))


def _count_excess_bits(sorted_bits: np.ndarray) -> int:
    if len(sorted_bits) <= MAX_BUCKETS:
        return 0
    # Adjacent values remain distinct as long as the highest bit in which they differ is kept.
    differences = (sorted_bits[1:] ^ sorted_bits[:-1]).view(np.uint64)
    differences.partition(-MAX_BUCKETS)
    return int(differences[-MAX_BUCKETS]).bit_length()


def drop_low_bits(buckets: np.ndarray, dropped_bits: int) -> np.ndarray:
    return buckets >> dropped_bits << dropped_bits


def count_buckets(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
    """Return the distinct buckets, their row counts and the number of dropped bits, all from one sort."""
    ordered = numbers + 0.0
    ordered.sort()
    # This equals `to_ordered_bits`, in place: the negative numbers are at the start, and NaN is at the end.
    negative_count, present_count = ordered.searchsorted([0.0, np.nan])
    buckets = ordered.view(np.int64)
    buckets[:negative_count] ^= _LOW_BITS
    buckets[present_count:] = MISSING_BUCKET
    buckets &= np.int64(-1) << (dropped_bits := _count_excess_bits(buckets))
    starts = np.flatnonzero(mark_run_starts(buckets))
    return buckets[starts], np.diff(starts, append=len(buckets)), dropped_bits


def merge_buckets(parts: pa.Table, column: str, merge: Callable[[pa.Table], pa.Table]) -> pa.Table:
    """Truncate the buckets in `column` to a common precision, then call `merge`.

    The `dropped` column of `parts` and of the result holds the number of low bits that were cleared.
    """
    dropped_bits = int(parts["dropped"].to_numpy().max(initial=0))
    buckets = drop_low_bits(parts[column].to_numpy(), dropped_bits)
    dropped_bits = max(dropped_bits, count_bits_to_drop(buckets))
    parts = parts.drop_columns("dropped")
    column_index = parts.column_names.index(column)
    merged = merge(parts.set_column(column_index, column, [drop_low_bits(buckets, dropped_bits)]))
    return merged.append_column("dropped", [np.full(len(merged), dropped_bits)])


def compute_quantile_edges(buckets: np.ndarray, weights: np.ndarray, bin_count: int) -> np.ndarray:
    """Return the inner edges of up to `bin_count` bins of nearly equal weight.

    If there are at most `bin_count` distinct buckets, each bucket becomes one bin.
    """
    is_present = buckets != MISSING_BUCKET
    starts, codes = np.unique(buckets[is_present], return_inverse=True)
    cumulative = np.bincount(codes, weights[is_present]).cumsum()
    indices = np.arange(1, len(starts))
    if len(starts) > bin_count:
        distances = np.abs(cumulative[:-1] / cumulative[-1] - np.arange(1, bin_count)[:, None] / bin_count).round(12)
        indices = np.unique(distances.argmin(axis=1)) + 1
    return _flip_negatives(starts[indices]).view(np.float64)


def assign_bins(numbers: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Return each number's 1-based bin index. NaN gets the index after the last bin."""
    if len(edges) > _MAX_LINEAR_EDGES or len(numbers) < _MIN_LINEAR_ROWS:
        return np.searchsorted(np.append(edges, np.nan), numbers, "right") + 1
    bins = np.isnan(numbers) + np.uint8(len(edges) + 1)
    for edge in edges:
        bins -= numbers < edge
    return bins


@dataclass(frozen=True)
class Bins:
    """Bin i is the interval [`edges[i - 1]`, `edges[i]`). An extra last bin holds the missing values."""

    edges: np.ndarray

    def get_indices(self, buckets: np.ndarray) -> np.ndarray:
        return np.searchsorted(np.append(to_ordered_bits(self.edges), MISSING_BUCKET), buckets, "right")

    @cached_property
    def names(self) -> pa.Array:
        bounds = ["-inf", *to_canonical_text(pa.array(self.edges)).to_pylist(), "inf"]
        return pa.array([*(f"[{low}, {high})" for low, high in pairwise(bounds)), None], pa.string())


@dataclass(frozen=True)
class EmpiricalCdf:
    """The empirical cumulative distribution function of a histogram."""

    starts: np.ndarray
    """The lower bounds of the buckets, in ascending order."""
    cumulative_counts: np.ndarray

    @classmethod
    def from_buckets(cls, buckets: np.ndarray, row_counts: np.ndarray) -> "EmpiricalCdf":
        return cls(np.nan_to_num(_flip_negatives(buckets).view(np.float64)), row_counts.cumsum())

    def get_quantiles(self, probabilities: list[float]) -> np.ndarray:
        ranks = np.multiply(probabilities, self.cumulative_counts[-1] - 1)
        low = self.starts[self.cumulative_counts.searchsorted(np.floor(ranks), "right")]
        high = self.starts[self.cumulative_counts.searchsorted(np.ceil(ranks), "right")]
        return low + (high - low) * (ranks % 1)

    def to_normal_scores(self, numbers: np.ndarray) -> np.ndarray:
        """Return the standard normal quantile of each number's rank. Tied values share their midrank."""
        from scipy.special import ndtri  # Slow to import, and seldom needed.

        midranks = self.cumulative_counts - np.diff(self.cumulative_counts, prepend=0) / 2
        return ndtri(np.interp(numbers, self.starts, midranks) / self.cumulative_counts[-1])
