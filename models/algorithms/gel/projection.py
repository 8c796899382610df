"""Kernels that compute the projection W V for the rows of a batch."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array

from ...base.kernels import Block, OutOfFoldKernel
from ...data.batch import Batch, RequiredInputs
from ...matching.row_matcher import TrainingRows
from .extra_axes import FrequentColumns
from .indicators import IndicatorMapper, Indicators


@dataclass(frozen=True)
class ExtraAxes:
    frequent: FrequentColumns
    axes: np.ndarray

    def get_input_axes(self, position: int) -> np.ndarray:
        """Return one row of `axes` per level index of the input at `position`; zeros for infrequent levels."""
        return np.pad(self.axes, ((0, 1), (0, 0)))[self.frequent.positions[position]]


@dataclass(frozen=True)
class _Projection:
    mappers: list[IndicatorMapper]
    extra_axes: ExtraAxes | None

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.union(mapper.required_inputs for mapper in self.mappers)

    def _append_extra_axes(self, projected: np.ndarray, indicators: list[Indicators]) -> np.ndarray:
        if not (extra := self.extra_axes):
            return projected
        return np.hstack([projected, extra.frequent.build_matrix(indicators, len(projected)) @ extra.axes])


def _sum_by_row(values: np.ndarray, row_indices: np.ndarray | None, row_count: int) -> np.ndarray:
    if row_indices is None:
        return values
    count = len(row_indices)
    return csc_array((np.ones(count), row_indices, np.arange(count + 1)), (row_count, count)) @ values


@dataclass(frozen=True)
class Projection(_Projection):
    axes: list[np.ndarray]
    """For each input, one row of V per level index."""

    def get_input_axes(self, index: int) -> np.ndarray:
        return np.hstack([self.axes[index], *([self.extra_axes.get_input_axes(index)] if self.extra_axes else [])])

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        indicators = [mapper.get_indicators(batch) for mapper in self.mappers]
        projected = np.zeros((batch.size, self.axes[0].shape[1]))
        for (row_indices, indices), axes in zip(indicators, self.axes):
            projected += _sum_by_row(axes.take(indices, axis=0), row_indices, batch.size)
        return self._append_extra_axes(projected, indicators)


@dataclass(frozen=True)
class OutOfFoldProjection(_Projection):
    axes: list[OutOfFoldKernel]
    fold_scales: np.ndarray
    """1 for new rows, followed by the factor that compensates for each fold's excluded weight."""

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        indicators = [mapper.get_indicators(batch) for mapper in self.mappers]
        folds = training_rows.fold_numbers if training_rows else np.zeros(batch.size, np.intp)
        projected = np.zeros((batch.size, self.axes[0].values.shape[1]))
        for (row_indices, indices), axes in zip(indicators, self.axes):
            values = axes.get_values(indices, folds if row_indices is None else folds[row_indices])
            projected += _sum_by_row(values, row_indices, batch.size)
        return self._append_extra_axes(projected * self.fold_scales[folds, None], indicators)
