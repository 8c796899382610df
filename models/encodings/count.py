"""The encoding of `CountEncoder`, which replaces each level with its number of training rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pyarrow as pa

from ..base.feature import Feature
from ..base.fit_state import FitState
from ..base.kernels import Block, IndexedKernel
from ..base.level_encoding import LevelEncoding
from ..base.params import define_param
from ..base.recency import Recency
from ..base.recency_encoding import RecencyEncoding, index_cells
from ..base.registry import register_encoding
from ..base.vocabulary import Vocabulary
from ..base.window_index import RunningAggregates, WindowIndex
from ..core.monoids import SUMS
from ..data.batch import Batch, RequiredInputs
from ..data.schema import Schema
from ..matching.row_matcher import TrainingRows
from ..statistics.base import Statistic
from ..statistics.cells import CellCounts


@register_encoding
class Count(RecencyEncoding, LevelEncoding):
    name = "CountEncoder"
    kind = "count"

    scale: Literal["count", "frequency", "log"] = define_param(
        "count", "The output: the level's row count, its fraction of all rows, or ln(1 + row count)."
    )

    def values(self, rows: np.ndarray, total: int | np.ndarray) -> np.ndarray:
        if self.scale == "frequency":
            return rows / np.where(total, total, 1)
        return np.log1p(rows) if self.scale == "log" else rows

    def is_joinable(self, column: str, schema: Schema) -> bool:
        return not self.timeCol and super().is_joinable(column, schema)

    def _get_cell_counts(self, column: str, recency: Recency) -> CellCounts:
        first, *others = dict.fromkeys(self.inputs if self.sharedVocabulary else [column])
        return CellCounts(first, recency.time_column, tuple(others))

    def statistics(self, state: FitState) -> list[Statistic]:
        recency = self.get_recency(state)
        cell_counts = (self._get_cell_counts(columns[0], recency) for columns in self.vocabulary_groups if recency)
        return [*super().statistics(state), *cell_counts]

    def list_input_tables(self, column: str, schema: Schema) -> list[str]:
        names = [self._get_cell_counts(column, Recency.from_params(self, schema)).name] if self.timeCol else []
        return [*super().list_input_tables(column, schema), *names]

    def features(self, state: FitState) -> list[Feature]:
        features, recency = super().features(state), self.get_recency(state)
        if not recency:
            return features
        counts_by_name = {}
        for index, feature in enumerate(features):
            vocabulary, statistic = feature.level_values[0].vocabulary, self._get_cell_counts(feature.column, recency)
            if statistic.name not in counts_by_name:
                counts_by_name[statistic.name] = self._index_counts(state[statistic], vocabulary, recency)
            kernel = TemporalCountKernel(vocabulary.level_index, *counts_by_name[statistic.name], self.values)
            is_integer = feature.is_integer and not self.halfLife
            features[index] = replace(self.add_temporal_kernel(feature, kernel), is_integer=is_integer)
        return features

    def _index_counts(
        self, cells: pa.Table, vocabulary: Vocabulary, recency: Recency
    ) -> tuple["_WindowCounts", "_WindowCounts | None"]:
        """Return the counts by level, and the counts over all levels if `scale` needs them."""
        index, sorted_cells = index_cells(recency, vocabulary, cells)
        level_counts = _WindowCounts.from_rows(index, sorted_cells["rows"].to_numpy())
        if self.scale != "frequency":
            return level_counts, None
        index, order = WindowIndex.from_cells(recency, np.zeros(len(cells), np.intp), cells["time"].to_numpy(), 1)
        return level_counts, _WindowCounts.from_rows(index, cells["rows"].to_numpy()[order])


@dataclass(frozen=True)
class _WindowCounts:
    index: WindowIndex
    running_counts: RunningAggregates

    @classmethod
    def from_rows(cls, index: WindowIndex, row_counts: np.ndarray) -> "_WindowCounts":
        return cls(index, index.accumulate(SUMS, row_counts[None].astype(float)))

    def count_rows(self, level_indices: np.ndarray, batch: Batch) -> np.ndarray:
        (counts,) = self.running_counts.get_sums(self.index.find_ranges(level_indices, self.index.read_cutoffs(batch)))
        return counts if self.index.recency.half_life else counts.astype(np.int64)


@dataclass(frozen=True)
class TemporalCountKernel(IndexedKernel):
    """Counts the training rows of each row's level in that row's time window."""

    level_counts: _WindowCounts
    total_counts: _WindowCounts | None
    """The counts over all levels, if `formula` reads them."""
    formula: Callable[[np.ndarray, int | np.ndarray], np.ndarray]

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.level_index.required_inputs | self.level_counts.index.recency.time_column.required_inputs

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        counts = self.level_counts.count_rows(self.level_index.get_indices(batch), batch)
        totals = self.total_counts.count_rows(np.zeros(batch.size, np.intp), batch) if self.total_counts else 0
        return self.formula(counts, totals)[:, None]
