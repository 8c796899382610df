"""Vectorized splitting of multi-valued cells into items, and combination of items into n-grams."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.errors import CatsparkError
from ..core.hashing import MISSING_KEY, mix_bits
from ..core.levels import Levels
from .batch import Batch

MAX_NGRAMS_PER_CELL = 100_000
_NGRAMS_PER_CHUNK = 4_000_000


@dataclass(frozen=True)
class TokenizedCells:
    """The cells of a column and their items, in cell order. For a text column, the cells are its distinct values."""

    cell_indices: np.ndarray
    """The cell index of each row."""
    count: int
    null_cells: np.ndarray
    item_cells: np.ndarray
    """The cell index of each item."""
    items: Levels
    weights: np.ndarray | None

    def with_missing(self) -> "TokenizedCells":
        """Return a copy in which each null cell has the missing level as its only item."""
        if not len(self.null_cells):
            return self
        indices, text = np.searchsorted(self.item_cells, self.null_cells), self.items.text
        codes = np.insert(self.items.codes, indices, len(text))
        items = Levels(codes, pa.concat_arrays([text, pa.nulls(1, text.type)]))
        weights = None if self.weights is None else np.insert(self.weights, indices, 1)
        item_cells = np.insert(self.item_cells, indices, self.null_cells)
        return replace(self, null_cells=self.null_cells[:0], item_cells=item_cells, items=items, weights=weights)


@dataclass(frozen=True)
class Ngrams:
    """Occurrences of n-grams of one length."""

    cells: np.ndarray
    keys: np.ndarray
    weights: np.ndarray
    members: list[np.ndarray]
    """One array of indices into `names` for each position in the n-gram."""
    names: pa.Array
    separator: str

    def get_text(self, indices: np.ndarray) -> pa.Array:
        item_texts = [self.names.take(member[indices]) for member in self.members]
        return pc.binary_join_element_wise(*item_texts, self.separator).cast(pa.large_string())


@dataclass(frozen=True)
class Tokenizer:
    column: str
    separator: str | None
    """If None, text is split into lowercase words."""
    max_n: int
    unordered: bool

    def tokenize(self, batch: Batch) -> TokenizedCells:
        cells, cell_indices, weights = batch.values[self.column], np.arange(batch.size), None
        if pa.types.is_null(cells.type):
            cells = cells.cast(pa.list_(pa.string()))
        if pa.types.is_map(cells.type):
            cells = cells.cast(pa.list_(pa.struct([("key", cells.type.key_type), ("value", cells.type.item_type)])))
            items, values = cells.flatten().flatten()
            weights = values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
            if np.isinf(weights).any():
                raise CatsparkError(f"column {self.column!r} holds an infinite weight; replace it with null")
        elif pa.types.is_nested(cells.type):
            items = cells.flatten()
        else:
            levels = batch.get_levels(self.column)
            cells, cell_indices = self._split_text(levels.text), levels.codes
            items = pc.utf8_trim_whitespace(cells.flatten())
        item_levels = Levels.from_array(items)
        is_kept = pc.not_equal(item_levels.text, "").fill_null(False).to_numpy(zero_copy_only=False)[item_levels.codes]
        if weights is not None:
            is_kept &= ~np.isnan(weights)
        item_cells = np.repeat(np.arange(len(cells)), pc.list_value_length(cells).fill_null(0).to_numpy())
        null_cells = np.flatnonzero(cells.is_null().to_numpy(zero_copy_only=False))
        kept = np.flatnonzero(is_kept)
        if self.unordered:
            # Sort each cell's items by text and drop duplicates, so that equal sets give equal n-grams.
            ranks = pc.rank(item_levels.text, tiebreaker="dense").to_numpy().astype(np.intp)
            sort_keys = item_cells[kept] * (len(ranks) + 1) + ranks[item_levels.codes[kept]]
            kept = kept[np.unique(sort_keys, return_index=True)[1]]
        weights = None if weights is None else weights[kept]
        return TokenizedCells(cell_indices, len(cells), null_cells, item_cells[kept], item_levels.take(kept), weights)

    def _split_text(self, text: pa.Array) -> pa.Array:
        if self.separator:
            return pc.split_pattern(text, self.separator)
        return pc.split_pattern_regex(pc.utf8_lower(text), r"[^\pL\pM\pN]+")

    def iter_ngrams(self, cells: TokenizedCells) -> Iterator[Ngrams]:
        """Yield the n-grams of all cells in chunks of bounded size. A null cell yields the missing level."""
        ones = np.ones(len(cells.null_cells), np.int64)
        yield Ngrams(cells.null_cells, ones * MISSING_KEY, ones * 1.0, [ones * 0], pa.nulls(1, pa.string()), "")
        sizes = np.bincount(cells.item_cells, minlength=cells.count)
        ends = sizes.cumsum()
        chunk_indices = self._count_ngrams(sizes).cumsum() // _NGRAMS_PER_CHUNK
        boundaries = [0, *ends[np.flatnonzero(np.diff(chunk_indices))], len(cells.item_cells)]
        for start, stop in pairwise(boundaries):
            yield from self._extend_ngrams(cells, np.arange(start, stop), ends)

    def _count_ngrams(self, sizes: np.ndarray) -> np.ndarray:
        counts, length_counts = np.zeros(len(sizes)), np.ones(len(sizes))
        for length in range(1, self.max_n + 1):
            choices = (sizes - length + 1).clip(min=0)
            length_counts = length_counts * choices / length if self.unordered else choices
            counts += length_counts
        if counts.max(initial=0) > MAX_NGRAMS_PER_CELL:
            cause = f"has {sizes.max():,} items, which give over {MAX_NGRAMS_PER_CELL:,} n-grams"
            raise CatsparkError(f"a cell of {self.column!r} {cause}; lower maxN or shorten the cells")
        return counts

    def _extend_ngrams(self, cells: TokenizedCells, last: np.ndarray, ends: np.ndarray) -> Iterator[Ngrams]:
        """Yield the unigrams at the item indices `last`, then extend each n-gram by every item that may follow it."""
        codes, item_keys = cells.items.codes, cells.items.keys
        weights = np.ones(len(codes)) if cells.weights is None else cells.weights
        names, separator = cells.items.text, " & " if self.unordered else " > "
        ngrams = Ngrams(cells.item_cells[last], item_keys[codes[last]], weights[last], [codes[last]], names, separator)
        yield ngrams
        for _ in range(1, self.max_n):
            remaining = ends[ngrams.cells] - last - 1
            if self.unordered:
                prefixes = np.repeat(np.arange(len(last)), remaining)
                last = last[prefixes] + 1 + np.arange(len(prefixes)) - (remaining.cumsum() - remaining)[prefixes]
            else:
                prefixes = np.flatnonzero(remaining)
                last = last[prefixes] + 1
            keys = mix_bits(ngrams.keys[prefixes]).view(np.int64) + item_keys[codes[last]]
            members = [*(member[prefixes] for member in ngrams.members), codes[last]]
            ngram_weights = ngrams.weights[prefixes] * weights[last]
            ngrams = Ngrams(ngrams.cells[prefixes], keys, ngram_weights, members, names, separator)
            yield ngrams
