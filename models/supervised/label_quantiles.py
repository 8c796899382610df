"""Per-level label quantiles, computed from label histograms that are collected in one pass."""

import math
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import pyarrow as pa

from ..core.arrays import factorize, factorize_bounded
from ..core.quantiles import count_bits_to_drop, drop_low_bits, merge_buckets, to_ordered_bits
from ..data.batch import Batch
from ..matching.cross_fit import LabelSums
from ..statistics.targets import Totals


@dataclass(frozen=True)
class LabelBuckets(LabelSums):
    """Label sums grouped by level `key`, `fold` and label `bucket`."""

    group_keys: ClassVar = ("key", "fold", "bucket")

    @property
    def name(self) -> str:
        return f"buckets/{self.cross_fit.name}/{self.column}"

    def summarize(self, batch: Batch) -> pa.Table:
        label, levels = self.cross_fit.label, batch.get_levels(self.column)
        _, fold_codes, folds = self.cross_fit.assign_splits(batch)
        labeled_rows, bits = label.read(batch), to_ordered_bits(batch.get_numbers(label.column))
        dropped_bits = batch.get_or_compute(("dropped", label), lambda: count_bits_to_drop(bits[labeled_rows.rows]))
        codes, buckets = batch.get_or_compute(("buckets", label), lambda: factorize(drop_low_bits(bits, dropped_bits)))
        shape = len(levels.text), len(folds), len(buckets)
        cell_codes = (levels.codes * len(folds) + fold_codes) * len(buckets) + codes
        groups, cells = factorize_bounded(cell_codes, math.prod(shape))
        group_indices, sums = labeled_rows.sum_by_group(groups, len(cells))
        level, fold, bucket = np.unravel_index(cells[group_indices], shape)
        key_columns = {"key": levels.keys[level], "fold": folds[fold], "bucket": buckets[bucket]}
        return pa.table(key_columns | sums | {"dropped": np.full(len(group_indices), dropped_bits)})

    def merge(self, parts: pa.Table) -> pa.Table:
        return merge_buckets(parts, "bucket", super().merge)


@dataclass(frozen=True)
class LabelPoints:
    """One weighted point per row of `LabelBuckets`, at its mean label, sorted by level index and then by label."""

    indices: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    row_counts: np.ndarray
    folds: np.ndarray

    @classmethod
    def from_sums(cls, indices: np.ndarray, sums: pa.Table, cell_totals: Totals) -> Self:
        labels = cell_totals.sums[:, 0] / cell_totals.weight
        order = np.lexsort([labels, indices])
        columns = indices, labels, cell_totals.weight, sums["rows"].to_numpy(), sums["fold"].to_numpy()
        return cls(*(column[order] for column in columns))

    def compute_quantiles(
        self, indices: np.ndarray, probabilities: list[float], excluded_fold: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the weight and the interpolated quantiles of each of the sorted `indices`, without `excluded_fold`."""
        included = np.flatnonzero(self.folds != excluded_fold)
        levels, labels, size = self.indices[included], self.labels[included], indices.max(initial=0) + 1
        weight, counts = (np.bincount(levels, column[included], size) for column in (self.weights, self.row_counts))
        # Each level's weights are scaled to sum to its row count, so that ranks match the unweighted definition.
        cumulative = np.cumsum(self.weights[included] * counts[levels] / weight[levels])
        rank = np.outer(counts[indices] - 1, probabilities).clip(min=0)
        start = (counts.cumsum() - counts)[indices, None] + 0.5 + 1e-6
        bounds = np.floor(rank), np.ceil(rank)
        low, high = (np.append(labels, 0)[cumulative.searchsorted(start + bound)] for bound in bounds)
        return weight[indices], (low + (high - low) * (rank % 1)) * (counts[indices, None] > 0)
