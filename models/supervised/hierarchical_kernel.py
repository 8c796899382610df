"""The kernel that estimates a row's mean label depth by depth, shrinking each node toward its parent's estimate."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from ..base.kernels import Block, OutOfFoldKernel
from ..base.vocabulary import LevelIndex
from ..data.batch import Batch, RequiredInputs
from ..matching.row_matcher import TrainingRows
from ..statistics.targets import Totals
from .level_sums import LevelLabelSums
from .level_tree import Layer, LevelTree
from .shrinkage import Shrinkage

Link = Callable[[np.ndarray], np.ndarray]
"""A function from estimated mean labels to features."""


class TotalsView(Protocol):
    """The label totals that training rows may use without leakage."""

    def get_totals(self, indices: np.ndarray, row_indices: np.ndarray, training_rows: TrainingRows) -> Totals:
        """Return, for each i, the totals of level `indices[i]` that are visible to batch row `row_indices[i]`."""


@dataclass(frozen=True)
class OutOfFoldView:
    table: OutOfFoldKernel

    @classmethod
    def from_sums(cls, level_sums: LevelLabelSums, fold_count: int) -> Self:
        return cls(level_sums.to_out_of_fold(lambda totals: np.column_stack([totals.weight, totals.sums]), fold_count))

    def get_totals(self, indices: np.ndarray, row_indices: np.ndarray, training_rows: TrainingRows) -> Totals:
        values = self.table.get_values(indices, training_rows.fold_numbers[row_indices])
        return Totals(values[:, 0], values[:, 1:])


@dataclass(frozen=True)
class HierarchicalKernel:
    """Encodes the nodes of `tree`. If `view` is set, training rows read their totals from it."""

    tree: LevelTree
    level_index: LevelIndex
    totals: Totals
    shrinkages: list[Shrinkage]
    """One shrinkage per depth of `tree`."""
    link: Link
    view: TotalsView | None = None

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.tree.required_inputs

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        leaves = self.tree.get_leaves(batch)
        prior = self.shrinkages[0](self.totals.take(np.zeros(1, np.intp)))
        means = prior.repeat(len(leaves.row_indices), axis=0)
        for layer, shrinkage in zip(leaves.layers, self.shrinkages):
            indices, row_indices = self._index_nodes(layer), leaves.row_indices[layer.leaf_indices]
            if self.view and training_rows:
                totals = self.view.get_totals(indices, row_indices, training_rows)
            else:
                totals = self.totals.take(indices)
            means[layer.leaf_indices] = shrinkage(totals, means[layer.leaf_indices])
        if self.tree.cell_type == "set":
            weights = np.ones(len(means)) if leaves.weights is None else leaves.weights
            leaf_totals = Totals(np.abs(weights), weights[:, None] * (means - prior))
            row_totals = leaf_totals.sum_by_group(leaves.row_indices, batch.size)
            means = prior + row_totals.sums / row_totals.weight.clip(min=1e-300)[:, None]
        return self.link(means)

    def _index_nodes(self, layer: Layer) -> np.ndarray:
        codes, keys = layer.factorized_keys
        indices = self.level_index.index_keys(keys)[codes]
        if self.level_index.strict_encoder_name and not indices.all():
            raise self.level_index.create_unseen_error(layer.items.text[layer.items.codes[indices.argmin()]].as_py())
        # A rare node gets the unseen index, because its parent predicts it better than the pool of rare nodes does.
        return indices * (indices <= self.level_index.kept_count) if self.tree.is_nested else indices
