"""Rows that map to several levels: the items of a set, or a level and its ancestors.

A row has one leaf per item of a set, and otherwise one leaf. Each leaf has one node per depth, from the root down.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..base.vocabulary import MISSING_NAME
from ..core.arrays import factorize, factorize_bounded
from ..core.errors import CatsparkError
from ..core.hashing import compute_digest, mix_bits
from ..core.levels import Levels, find_representative_indices
from ..data.batch import Batch, RequiredInputs
from ..data.tokenization import Tokenizer
from ..matching.cross_fit import CrossFit, CrossFitConfig
from ..statistics.base import LevelCounts, Statistic, concat_summaries

MAX_DEPTH = 32
_LayerItems = tuple[np.ndarray, Levels]
"""The indices of the leaves that have a node at one depth, and the item of each of them."""


@dataclass(frozen=True)
class Layer:
    """The nodes at one depth."""

    leaf_indices: np.ndarray
    """The leaves that have a node at this depth. The other fields have one element per such leaf."""
    items: Levels
    keys: np.ndarray
    parents: np.ndarray

    @cached_property
    def factorized_keys(self) -> tuple[np.ndarray, np.ndarray]:
        return pd.factorize(self.keys)


@dataclass(frozen=True)
class Leaves:
    row_indices: np.ndarray
    """The row index of each leaf."""
    weights: np.ndarray | None
    layers: list[Layer]

    @classmethod
    def from_layers(cls, row_indices: np.ndarray, weights: np.ndarray | None, by_depth: list[_LayerItems]) -> Self:
        """Build the layers from the leaf indices and the items at each depth, hashing each item with its parent."""
        leaf_keys, layers = np.zeros(len(row_indices), np.int64), []
        for leaf_indices, items in by_depth:
            parents = leaf_keys[leaf_indices]
            # mix_bits(0) is 0, so a root node has the key of its item.
            leaf_keys[leaf_indices] = keys = mix_bits(parents).view(np.int64) + items.keys[items.codes]
            layers.append(Layer(leaf_indices, items, keys, parents))
        return cls(row_indices, weights, layers)


@dataclass(frozen=True)
class LevelTree:
    column: str
    cell_type: Literal["level", "set", "path"]
    separator: str | None
    parents: tuple[str, ...]
    """The ancestor columns, root first."""

    @property
    def name(self) -> str:
        return f"{compute_digest(self.cell_type, self.separator, self.parents)}/{self.column}"

    @property
    def is_nested(self) -> bool:
        return self.cell_type == "path" or bool(self.parents)

    @property
    def is_flat(self) -> bool:
        """Whether each row has exactly one node."""
        return self.cell_type == "level" and not self.parents

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns(values=[*self.parents, self.column])

    def get_leaves(self, batch: Batch) -> Leaves:
        return batch.get_or_compute(self, lambda: self._build_leaves(batch))

    def get_keys(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        """Return the row index and the key of each occurrence of a node."""
        leaves = self.get_leaves(batch)
        row_indices = np.concatenate([leaves.row_indices[layer.leaf_indices] for layer in leaves.layers])
        return row_indices, np.concatenate([layer.keys for layer in leaves.layers])

    def _build_leaves(self, batch: Batch) -> Leaves:
        rows = np.arange(batch.size)
        if self.cell_type == "level":
            columns = *self.parents, self.column
            return Leaves.from_layers(rows, None, [(rows, batch.get_levels(column)) for column in columns])
        tokenizer = Tokenizer(self.column, self.separator, 1, unordered=self.cell_type == "set")
        cells = tokenizer.tokenize(batch).with_missing()
        sizes = np.bincount(cells.item_cells, minlength=cells.count)
        starts, sizes = (sizes.cumsum() - sizes)[cells.cell_indices], sizes[cells.cell_indices]
        if self.cell_type == "set":
            item_indices = np.repeat(starts - sizes.cumsum() + sizes, sizes) + np.arange(sizes.sum())
            weights = None if cells.weights is None else cells.weights[item_indices]
            layer = np.arange(len(item_indices)), cells.items.take(item_indices)
            return Leaves.from_layers(np.repeat(rows, sizes), weights, [layer])
        if sizes.max(initial=0) > MAX_DEPTH:
            raise CatsparkError(f"a path in {self.column!r} has over {MAX_DEPTH} parts; shorten it, or unset path")
        leaves_by_depth = [np.flatnonzero(sizes > depth) for depth in range(sizes.max(initial=1))]
        layers = [(leaves, cells.items.take(starts[leaves] + depth)) for depth, leaves in enumerate(leaves_by_depth)]
        return Leaves.from_layers(rows, None, layers)


@dataclass(frozen=True)
class NodeCounts(Statistic):
    """One row per node, with its `key`, `parent`, `depth`, row count (`rows`) and full path (`level`)."""

    tree: LevelTree
    group_keys: ClassVar = ("key", "parent", "depth")

    @property
    def name(self) -> str:
        return f"nodes/{self.tree.name}"

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.tree.required_inputs

    def summarize(self, batch: Batch) -> pa.Table:
        if not self.tree.is_flat:
            return concat_summaries(self._count_by_depth(self.tree.get_leaves(batch)))
        counts = LevelCounts(self.tree.column).summarize(batch)  # This avoids hashing each row's key.
        zeros = pa.array(np.zeros(len(counts), np.int64))
        return counts.add_column(1, "parent", zeros).add_column(2, "depth", zeros)

    def _count_by_depth(self, leaves: Leaves) -> Iterator[pa.Table]:
        parent_paths, positions = None, np.zeros(len(leaves.row_indices), np.intp)
        for depth, layer in enumerate(leaves.layers):
            codes, keys = layer.factorized_keys
            representatives = find_representative_indices(codes)
            text = layer.items.text.take(layer.items.codes[representatives])
            if parent_paths is not None:
                parts = parent_paths.take(positions[layer.leaf_indices[representatives]]), text
                text = pc.binary_join_element_wise(*(part.fill_null(MISSING_NAME) for part in parts), " > ")
            parent_paths, positions[layer.leaf_indices] = text, codes
            key_columns = {"key": keys, "parent": layer.parents[representatives], "depth": np.full(len(keys), depth)}
            yield pa.table(key_columns | {"rows": np.bincount(codes), "level": text.cast(pa.large_string())})


@dataclass(frozen=True)
class NodeSums(Statistic):
    """Label sums grouped by node `key` and `fold`."""

    tree: LevelTree
    cross_fit: CrossFit

    @property
    def name(self) -> str:
        return f"sums/{self.cross_fit.name}/{self.tree.name}"

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.cross_fit.sum_inputs | self.tree.required_inputs

    def summarize(self, batch: Batch) -> pa.Table:
        assert isinstance(self.cross_fit, CrossFitConfig)
        row_indices, node_keys = self.tree.get_keys(batch)
        split_name, split_codes, splits = self.cross_fit.assign_splits(batch)
        node_codes, keys = factorize(node_keys)
        groups, pairs = factorize_bounded(node_codes * len(splits) + split_codes[row_indices], len(keys) * len(splits))
        labeled_items = self.cross_fit.label.read(batch).expand_to_items(row_indices, batch.size)
        group_indices, sums = labeled_items.sum_by_group(groups, len(pairs))
        node, split = np.divmod(pairs[group_indices], len(splits))
        return pa.table({"key": keys[node], split_name: splits[split], **sums})
