"""Hash-based samples, which are independent of row order and cheap relative to a fit's other statistics."""

import json
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..core.hashing import derive_salt, mix_bits
from ..core.levels import find_representative_indices, to_canonical_text
from ..data.batch import Batch, RequiredInputs
from ..data.row_hash import Columns, hash_column_fast
from ..data.schema import Kind
from .base import Statistic

_MAX_TEXT_LENGTH = 400
_CATEGORICAL_KEY = b"categorical"
_LEVEL_SAMPLING_DIVISOR, _MAX_LEVEL_COUNT = 64, 256


def is_number(kind: Kind) -> bool:
    return kind in ("number", "decimal")


def _is_wide_integer(data_type: pa.DataType) -> bool:
    """Return whether `data_type` can hold 20-digit ids, which would collide as float64."""
    is_integer_decimal = pa.types.is_decimal(data_type) and data_type.scale == 0
    return data_type == pa.uint64() or (is_integer_decimal and data_type.precision > 18)


def to_preview_array(batch: Batch, column: str, kind: Kind, indices: np.ndarray) -> pa.Array:
    """Return the values at `indices` as float64 if they are numbers that fit, and otherwise as truncated text."""
    if is_number(kind) and not _is_wide_integer(batch.values[column].type):
        return batch.values[column].take(indices).cast(pa.float64(), safe=False)
    if kind == "text":
        text = (levels := batch.get_levels(column)).text.take(levels.codes[indices])
    else:
        values = batch.values[column].take(indices)
        text = to_canonical_text(values.dictionary_decode() if pa.types.is_dictionary(values.type) else values)
    return pc.utf8_slice_codeunits(text, 0, _MAX_TEXT_LENGTH)


def preview_rows(batch: Batch, columns: Columns) -> pa.Table:
    """Return the preview arrays of `columns`, in table columns that are named by their index."""
    indices = np.arange(batch.size)
    table = pa.table({str(index): to_preview_array(batch, *column, indices) for index, column in enumerate(columns)})
    categorical = [n for n, kind in columns if is_number(kind) and pa.types.is_dictionary(batch.values[n].type)]
    return table.replace_schema_metadata({_CATEGORICAL_KEY: json.dumps(categorical)})


def get_categorical_columns(preview: pa.Table) -> list[str]:
    """Return the numeric columns of a `preview_rows` table that were dictionary-encoded, like a pandas `category`."""
    return json.loads((preview.schema.metadata or {}).get(_CATEGORICAL_KEY, "[]"))


def _hash_numbers(batch: Batch, column: str, hashes: np.ndarray) -> np.ndarray:
    """Hash `column` into the buffer `hashes`. This is faster than a row hash, which must treat 7 and 7.0 as equal."""
    values = batch.values[column]
    bits = values.cast(pa.int64() if pa.types.is_integer(values.type) else pa.float64(), safe=False)
    bits = (bits.fill_null(-1) if values.null_count else bits).to_numpy().view(np.uint64)
    np.right_shift(bits, np.uint64(32), out=hashes)
    hashes ^= bits
    hashes *= derive_salt(column)
    return hashes


@dataclass(frozen=True)
class _HashSample(Statistic):
    columns: Columns

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns(values=[name for name, _ in self.columns])

    def compute_hashes(self, batch: Batch) -> tuple[np.ndarray, list[np.ndarray]]:
        """Return the hash of each row, and for each column the value hashes that are low enough to be sampled."""

        return batch.get_or_compute(("hashes", self.columns), lambda: self._hash_batch(batch))

    def _hash_batch(self, batch: Batch) -> tuple[np.ndarray, list[np.ndarray]]:
        row_hashes, buffer, sampled = np.zeros(batch.size, np.uint64), np.empty(batch.size, np.uint64), []
        for name, kind in self.columns:
            hashes = _hash_numbers(batch, name, buffer) if kind == "number" else hash_column_fast(batch, name, kind)
            row_hashes += hashes
            sampled.append(hashes.take(np.flatnonzero(hashes < np.uint64(2**64 // _LEVEL_SAMPLING_DIVISOR))))
        return mix_bits(row_hashes).view(np.int64), sampled


@dataclass(frozen=True)
class RowSample(_HashSample):
    """The `size` distinct rows with the lowest hashes: the hash `key`, the count `rows`, and the columns by index."""

    size: int

    name = "sample"
    max_pending_summaries = 1

    def summarize(self, batch: Batch) -> pa.Table:
        keys = self.compute_hashes(batch)[0]
        kept, counts = self._select_lowest_keys(keys, np.ones(batch.size))
        columns = {str(index): to_preview_array(batch, *column, kept) for index, column in enumerate(self.columns)}
        return pa.table({"key": keys[kept], "rows": counts, **columns})

    def merge(self, parts: pa.Table) -> pa.Table:
        kept, counts = self._select_lowest_keys(parts["key"].to_numpy(), parts["rows"].to_numpy())
        return parts.take(kept).set_column(1, "rows", [counts])

    def _select_lowest_keys(self, keys: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        sorted_keys = np.sort(keys)
        is_first = np.append(True, sorted_keys[1:] != sorted_keys[:-1])
        max_key = sorted_keys[is_first][: self.size][-1]
        indices = np.flatnonzero(keys <= max_key)
        codes = pd.factorize(keys[indices], sort=True)[0]
        return indices[find_representative_indices(codes)], np.bincount(codes, counts[indices]).astype(np.int64)


@dataclass(frozen=True)
class LevelCountSample(_HashSample):
    """The exact count, `rows`, of a sample of the levels of each `column` index.

    A sample of rows would miss repeated levels if repetition is rare.
    """

    name = "levels"
    group_keys: ClassVar = ("column", "key")

    def summarize(self, batch: Batch) -> pa.Table:
        histograms = [np.unique(hashes.view(np.int64), return_counts=True) for hashes in self.compute_hashes(batch)[1]]
        keys, counts = ([part[:_MAX_LEVEL_COUNT] for part in parts] for parts in zip(*histograms))
        column = np.repeat(np.arange(len(keys)), list(map(len, keys)))
        return pa.table({"column": column, "key": np.concatenate(keys), "rows": np.concatenate(counts)})

    def merge(self, parts: pa.Table) -> pa.Table:
        merged = super().merge(parts).sort_by([("column", "ascending"), ("key", "ascending")])
        column = merged["column"].to_numpy()
        return merged.filter(np.arange(len(column)) - column.searchsorted(column) < _MAX_LEVEL_COUNT)
