"""Kernels compute one block of values from a batch. Each is sent to every executor, so it holds minimal state."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from ..core.hashing import to_bucket
from ..data.batch import Batch, RequiredInputs
from ..matching.row_matcher import TrainingRows
from ..statistics.targets import Totals
from .vocabulary import Indexer, LevelIndex

type Block = np.ndarray | csr_array
"""One row for each row of the batch, and one column for each feature."""
Formula = Callable[[Totals], np.ndarray]


class Kernel(Protocol):
    @property
    def required_inputs(self) -> RequiredInputs: ...

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        """Return the block of `batch`. A supervised kernel encodes `training_rows` without their own labels."""


@dataclass(frozen=True)
class IndexedKernel:
    level_index: Indexer

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.level_index.required_inputs


@dataclass(frozen=True)
class LookupKernel(IndexedKernel):
    values: np.ndarray
    """One row for each level index."""

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        index = self.level_index
        if isinstance(index, LevelIndex) and not index.strict_encoder_name and self.values.shape[1:] == (1,):
            # A lookup for each level and then for each row avoids an array of each row's level index.
            return batch.map_keys(index.column, lambda keys: self.values.take(index.index_keys(keys), axis=0))
        return self.values.take(index.get_indices(batch), axis=0)


@dataclass(frozen=True)
class CodeKernel(IndexedKernel):
    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        return self.level_index.get_indices(batch)[:, None]


@dataclass(frozen=True)
class IndexFunctionKernel(IndexedKernel):
    function: Callable[[np.ndarray], np.ndarray]

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        return self.function(self.level_index.get_indices(batch))


@dataclass(frozen=True)
class OneHotKernel(IndexedKernel):
    width: int
    dropped_index: int | None
    """The level index that has no output column."""

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        indices = self.level_index.get_indices(batch).astype(np.int32)
        if self.dropped_index:
            indices = np.where(indices == self.dropped_index, np.int32(0), indices - (indices > self.dropped_index))
        is_present = indices > 0
        offsets = np.zeros(batch.size + 1, np.int32)
        np.cumsum(is_present, out=offsets[1:])
        column_indices = indices[is_present] - 1
        return csr_array((np.ones(len(column_indices)), column_indices, offsets), shape=(batch.size, self.width))


@dataclass(frozen=True)
class HashBucketKernel:
    column: str
    bucket_count: int

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns(keys=[self.column])

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        return to_bucket(batch.get_keys(self.column).view(np.uint64), self.bucket_count).view(np.int64)[:, None]


@dataclass(frozen=True)
class NumericKernel:
    column: str

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns(values=[self.column])

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        return batch.get_numbers(self.column)[:, None]


@dataclass(frozen=True)
class OutOfFoldKernel(IndexedKernel):
    """Stores, for each level index, its value from all rows and its value without each fold in which it occurs."""

    stored_mask: np.ndarray
    """A bit-packed matrix of shape (index count, 1 + fold count) that marks the stored values."""
    stride: int
    values: np.ndarray

    @classmethod
    def from_totals(
        cls,
        level_index: Indexer,
        totals: Totals,
        formula: Formula,
        cells: Totals,
        cell_indices: np.ndarray,
        cell_folds: np.ndarray,
        fold_count: int,
    ) -> "OutOfFoldKernel":
        """Return the kernel of `formula`. `cells` holds each (level index, fold) pair's contribution to `totals`."""
        stride = fold_count + 1
        mask, stored = _find_stored_cells(len(totals.weight), cell_indices, cell_folds, stride)
        positions = np.empty(len(mask), np.int32)
        positions[stored] = np.arange(len(stored), dtype=np.int32)
        remaining = totals.take(stored // stride).subtract(
            cells.sum_by_group(positions[cell_indices * stride + cell_folds + 1], len(stored))
        )
        return cls(level_index, np.packbits(mask), stride, formula(remaining))

    @classmethod
    def from_function(
        cls,
        level_index: Indexer,
        index_count: int,
        cell_indices: np.ndarray,
        cell_folds: np.ndarray,
        fold_count: int,
        compute_values: Callable[[np.ndarray, np.ndarray], np.ndarray],
    ) -> "OutOfFoldKernel":
        """Return a kernel for values that cannot be computed from totals.

        `compute_values` receives level indices and, for each, the fold to exclude or -1.
        """
        mask, stored = _find_stored_cells(index_count, cell_indices, cell_folds, stride := fold_count + 1)
        return cls(level_index, np.packbits(mask), stride, compute_values(stored // stride, stored % stride - 1))

    @cached_property
    def _positions(self) -> np.ndarray:
        stored = np.flatnonzero(np.unpackbits(self.stored_mask).view(bool))
        positions = np.repeat(np.flatnonzero(stored % self.stride == 0).astype(np.int32), self.stride)
        positions[stored] = np.arange(len(stored), dtype=np.int32)
        return positions

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        fold_numbers = training_rows.fold_numbers if training_rows else np.zeros(1, np.intp)
        return self.get_values(self.level_index.get_indices(batch), fold_numbers)

    def get_values(self, indices: np.ndarray, fold_numbers: np.ndarray) -> np.ndarray:
        cell_indices = indices * self.stride
        cell_indices += fold_numbers
        return self.values.take(self._positions.take(cell_indices), axis=0)


def _find_stored_cells(
    index_count: int, cell_indices: np.ndarray, cell_folds: np.ndarray, stride: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the flat mask of the stored values, and the indices of its true elements."""
    mask = np.zeros(index_count * stride, bool)
    mask[::stride] = mask[cell_indices * stride + cell_folds + 1] = True
    return mask, np.flatnonzero(mask)
