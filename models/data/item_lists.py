"""Reading an array column as lists of levels, in which every item keeps its position."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.errors import CatsparkError
from ..core.levels import Levels
from .batch import Batch, RequiredInputs
from .schema import Schema
from .tokenization import Tokenizer

Padding = Literal["left", "right"]


def is_list_column(column: str, schema: Schema) -> bool:
    return column in schema and schema[column].kind == "array"


@dataclass(frozen=True)
class ItemLists:
    """The items of all rows, concatenated."""

    items: Levels
    offsets: np.ndarray
    """The start of each row in `items`, followed by the end of the last."""

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def pad_values(self, values: np.ndarray, width: int, padding: Padding) -> np.ndarray:
        """Return `values`, which has one entry per item, as `width` entries per row with zeros at the `padding` end."""
        positions = np.arange(width)
        is_item = (positions if padding == "right" else positions[::-1]) < self.lengths[:, None]
        padded = np.zeros((*is_item.shape, *values.shape[1:]), values.dtype)
        padded[is_item] = values
        return padded


@dataclass(frozen=True)
class ListReader:
    """Reads the last `max_length` items of each row. A null array is empty, and a null item is the missing level."""

    column: str
    max_length: int | None = None
    separator: str | None = None
    """Splits text into items. Without it, an atomic value is a list of one item."""

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns(values=[self.column])

    def read_lists(self, batch: Batch) -> ItemLists:
        try:
            return batch.get_or_compute(self, lambda: self._compute_lists(batch))
        except pa.ArrowInvalid as error:
            raise CatsparkError(f"column {self.column!r} cannot be read as text ({error}); clean or cast it") from None

    def _compute_lists(self, batch: Batch) -> ItemLists:
        cells = batch.values[self.column]
        if pa.types.is_nested(cells.type):
            lengths = pc.list_value_length(cells).fill_null(0).to_numpy().astype(np.int64)
            indices, offsets = select_last_items(lengths.cumsum(), lengths, self.max_length)
            items = cells.flatten()
            return ItemLists(Levels.from_array(items.take(indices) if len(indices) < len(items) else items), offsets)
        if self.separator:
            tokens = Tokenizer(self.column, self.separator, 1, unordered=False).tokenize(batch)
            lengths = np.bincount(tokens.item_cells, minlength=tokens.count)
            rows = tokens.cell_indices
            indices, offsets = select_last_items(lengths.cumsum()[rows], lengths[rows], self.max_length)
            return ItemLists(tokens.items.take(indices), offsets)
        levels = batch.get_levels(self.column)
        is_present = levels.text.is_valid().to_numpy(zero_copy_only=False)[levels.codes]
        return ItemLists(levels.take(np.flatnonzero(is_present)), np.append(0, is_present.cumsum()))


def select_last_items(ends: np.ndarray, lengths: np.ndarray, max_length: int | None) -> tuple[np.ndarray, np.ndarray]:
    """Return the indices of the last `max_length` items of the lists that end at `ends`, and their new offsets."""
    lengths = np.minimum(lengths, max_length) if max_length else lengths
    offsets = np.append(0, lengths.cumsum())
    return np.repeat(ends - offsets[1:], lengths) + np.arange(offsets[-1]), offsets
