"""Bags of level indices, for columns that hold one or many items per row."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ...base.vocabulary import LevelIndex
from ...core.levels import Levels
from ...data.batch import Batch, RequiredInputs
from ...data.item_lists import ListReader, select_last_items
from ...data.tokenization import Tokenizer
from ...matching.row_matcher import TrainingRows


@dataclass(frozen=True)
class Bags:
    indices: np.ndarray
    offsets: np.ndarray | None = None
    """The start of each bag in `indices`, followed by the end of the last. None if each bag has one item."""
    weights: np.ndarray | None = None
    bag_indices: np.ndarray | None = None
    """Each row's bag, if rows share them."""

    def to_row_lists(self) -> pa.ListArray:
        offsets = np.arange(len(self.indices) + 1) if self.offsets is None else self.offsets
        lists = pa.ListArray.from_arrays(offsets.astype(np.int32), self.indices)
        return lists if self.bag_indices is None else lists.take(self.bag_indices)


@dataclass(frozen=True)
class BagBuilder:
    level_index: LevelIndex
    separator: str | None = None
    max_length: int | None = None
    """Keeps only the last items of a value."""

    @property
    def required_inputs(self) -> RequiredInputs:
        index = self.level_index
        return RequiredInputs.from_columns(values=[index.column]) if self.separator else index.required_inputs

    def build_bags(self, batch: Batch) -> Bags:
        """Return the bags of `batch`. A null value gives a bag with the missing level."""
        if self.separator or is_nested_column(batch, self.level_index.column):
            return self.split_values(batch, self.level_index.index_levels)
        return Bags(self.level_index.get_indices(batch))

    def split_values(self, batch: Batch, compute_indices: Callable[[Levels], np.ndarray]) -> Bags:
        """Return the bags of a column of arrays, maps or delimited text."""
        column = self.level_index.column
        cells = Tokenizer(column, self.separator, 1, unordered=False).tokenize(batch).with_missing()
        lengths, items, weights = np.bincount(cells.item_cells, minlength=cells.count), cells.items, cells.weights
        offsets = np.append(0, lengths.cumsum())
        if self.max_length:
            kept, offsets = select_last_items(offsets[1:], lengths, self.max_length)
            items, weights = items.take(kept), None if weights is None else weights[kept]
        bag_indices = None if is_nested_column(batch, column) else cells.cell_indices
        return Bags(compute_indices(items), offsets, weights, bag_indices)


@dataclass(frozen=True)
class ListBagBuilder(BagBuilder):
    """Reads arrays as `ListReader` does, so that the bags hold the items that `ItemCounts` counted."""

    is_list: bool = False
    """Whether the fit read arrays, in which case a null without a type is an empty bag."""

    def build_bags(self, batch: Batch) -> Bags:
        if not (self.is_list or is_nested_column(batch, self.level_index.column)):
            return Bags(self.level_index.get_indices(batch))
        lists = ListReader(self.level_index.column, self.max_length).read_lists(batch)
        return Bags(self.level_index.index_levels(lists.items), lists.offsets)

    @property
    def required_inputs(self) -> RequiredInputs:
        index = self.level_index
        return RequiredInputs.from_columns(values=[index.column]) if self.is_list else index.required_inputs


@dataclass(frozen=True)
class PaddedBagKernel:
    """Returns the reader's `max_length` indices for each row, with -1 in the positions that have no item."""

    reader: ListReader
    compute_indices: Callable[[Levels], np.ndarray]

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.reader.required_inputs

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> np.ndarray:
        lists = self.reader.read_lists(batch)
        indices = self.compute_indices(lists.items).astype(np.int32)
        return lists.pad_values(indices + 1, self.reader.max_length or 1, "right") - 1


def is_nested_column(batch: Batch, column: str) -> bool:
    return column not in batch.precomputed_keys and pa.types.is_nested(batch.values[column].type)
