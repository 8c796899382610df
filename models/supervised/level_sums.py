"""The label sums of one column by level index, from a collected table or from the joined levels of one batch."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..base.distributed_table import JoinedLevelIndex
from ..base.kernels import Block, Formula, Kernel, OutOfFoldKernel
from ..base.vocabulary import Indexer
from ..data.batch import Batch, RequiredInputs
from ..matching.row_matcher import TrainingRows
from ..statistics.base import concat_summaries
from ..statistics.targets import Targets, Totals
from .shrinkage import Dispersion


@dataclass(frozen=True)
class LevelLabelSums:
    level_index: Indexer
    totals: Totals
    """The totals by level index."""
    sums: pa.Table
    """The stored label sums. `cell_totals` and `indices` hold the totals and the level index of each of its rows."""
    cell_totals: Totals
    indices: np.ndarray
    targets: Targets

    @classmethod
    def from_table(cls, level_index: Indexer, size: int, sums: pa.Table, indices: np.ndarray, targets: Targets) -> Self:
        cell_totals = targets.read_totals(sums)
        return cls(level_index, cell_totals.sum_by_group(indices, size), sums, cell_totals, indices, targets)

    def to_out_of_fold(self, formula: Formula, fold_count: int) -> OutOfFoldKernel:
        cells = self.cell_totals, self.indices, self.sums["fold"].to_numpy()
        return OutOfFoldKernel.from_totals(self.level_index, self.totals, formula, *cells, fold_count)


@dataclass(frozen=True)
class _PrecomputedIndexer:
    column: str
    indices: np.ndarray

    required_inputs = RequiredInputs()

    def get_indices(self, batch: Batch) -> np.ndarray:
        return self.indices


@dataclass(frozen=True)
class JoinedLabelSums:
    """The label sums of a joined column. Within a batch, index 0 is unseen, 1 is rare, and kept levels start at 2."""

    level_index: JoinedLevelIndex
    rare_sums: pa.Table
    targets: Targets

    def get_batch_sums(self, batch: Batch) -> LevelLabelSums:
        return self._build_sums(*self.level_index.get_batch_levels(batch))

    def _build_sums(self, indices: np.ndarray, levels: pa.StructArray) -> LevelLabelSums:
        cells = levels.field("cells")
        sums = concat_summaries([self.rare_sums, pa.table(cells.flatten().flatten(), schema=self.rare_sums.schema)])
        cell_indices = np.append(np.ones(len(self.rare_sums), np.intp), pc.list_parent_indices(cells).to_numpy() + 2)
        indexer = _PrecomputedIndexer(self.level_index.column, indices)
        return LevelLabelSums.from_table(indexer, len(levels) + 2, sums, cell_indices, self.targets)

    def compute_dispersion(self, levels: pa.StructArray) -> np.ndarray:
        """Return the `Dispersion` of a batch of kept `levels`, as an array that is additive across batches."""
        totals = self._build_sums(np.zeros(0), levels).totals
        return np.array(Dispersion.from_totals(totals.take(np.arange(2, len(totals.weight))), self.targets))

    def compute_rare_dispersion(self) -> np.ndarray:
        totals = self.targets.read_totals(self.rare_sums).sum_by_group(np.zeros(len(self.rare_sums), np.intp), 1)
        return np.array(Dispersion.from_totals(totals, self.targets))


@dataclass(frozen=True)
class JoinedLookup:
    """The kernel of a joined column, which applies `formula` to the label sums that arrive with each batch."""

    joined_sums: JoinedLabelSums
    formula: Formula
    create_training_kernel: Callable[[LevelLabelSums, Formula], Kernel]

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.joined_sums.level_index.required_inputs

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        level_sums = self.joined_sums.get_batch_sums(batch)
        if training_rows:
            return self.create_training_kernel(level_sums, self.formula).encode(batch, training_rows)
        return self.formula(level_sums.totals).take(level_sums.level_index.get_indices(batch), axis=0)
