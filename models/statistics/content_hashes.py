"""Hashes of row content, by which a job identifies the rows that its model has already counted.

Saved models store these hashes, so their definition must not change.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.errors import CatsparkError
from ..core.hashing import derive_salt, mix_bits
from ..core.levels import hash_texts, is_integral, to_microseconds
from ..data.batch import Batch, RequiredInputs
from ..data.schema import NUMERIC_KINDS, Kind
from .base import Statistic
from .converter import InputConverter
from .row_samples import TypedColumns, UniformSample

MAX_HASH_COUNT = 2**21
"""A model with more distinct rows keeps only the lowest hashes, which are a uniform sample."""
NO_LIMIT = 2**63 - 1
_MISSING_WORD = np.int64(0x7FF8_0000_0000_0001)


@dataclass(frozen=True)
class RowHasher:
    """Hashes each row as the sum of its cell hashes. `run` outputs that hash, like a transform plan."""

    columns: TypedColumns
    """The kinds are those at fit time, so that 7, 7.0 and "7" have equal hashes in later inputs."""
    converter: InputConverter = field(default_factory=InputConverter, compare=False)
    values_per_row: ClassVar[int] = 1

    @property
    def required_inputs(self) -> RequiredInputs:
        by_value = [name for name, kind in self.columns if kind in (*NUMERIC_KINDS, "timestamp")]
        by_key = [name for name, _ in self.columns if name not in by_value]
        return self.converter.convert_required_inputs(RequiredInputs.from_columns(values=by_value, keys=by_key))

    def hash_cells(self, batch: Batch, name: str, kind: Kind) -> np.ndarray:
        def mix_words(words: np.ndarray) -> np.ndarray:
            return mix_bits(words.view(np.uint64) ^ derive_salt(name.lower())).view(np.int64)

        batch = self.converter.convert_batch(batch)
        words = _convert_to_words(batch.values[name]) if kind in (*NUMERIC_KINDS, "timestamp") else None
        if words is not None:
            return mix_words(words)
        try:
            return batch.map_keys(name, mix_words)
        except CatsparkError:  # The column has invalid UTF-8, which is not an error unless an encoder reads it.
            return mix_words(hash_texts(batch.values[name].cast(pa.large_binary())))

    def hash_rows(self, batch: Batch) -> np.ndarray:
        def compute_hashes() -> np.ndarray:
            hashes = np.zeros(batch.size, np.int64)
            for name, kind in self.columns:
                hashes += self.hash_cells(batch, name, kind)
            return hashes

        return batch.get_or_compute(self, compute_hashes)

    def run(self, batch: Batch) -> list[pa.Array]:
        return [pa.array(self.hash_rows(batch))]


def _convert_to_words(values: pa.Array) -> np.ndarray | None:
    """Return one int64 for each number or timestamp without formatting it as text, or None for other types."""
    if pa.types.is_dictionary(values.type):
        values = values.dictionary_decode()
    if pa.types.is_timestamp(values.type):
        values = to_microseconds(values)
    if not pa.types.is_floating(values.type):
        with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
            return pc.fill_null(values.cast(pa.int64()), _MISSING_WORD).to_numpy()
    try:
        floats = values.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return None
    with np.errstate(over="ignore", invalid="ignore"):
        # Fractions are rounded to float32, which absorbs a round trip through text or a narrower type.
        fractions = floats.astype(np.float32).astype(np.float64).view(np.int64)
        words = np.where(is_integral(floats), floats.astype(np.int64), fractions)
    return np.where(np.isnan(floats), _MISSING_WORD, words)


@dataclass(frozen=True)
class RowMultiset:
    hashes: np.ndarray
    """The distinct row hashes, in ascending order."""
    counts: np.ndarray

    @classmethod
    def from_table(cls, table: pa.Table) -> "RowMultiset":
        """Build the multiset from `table` by summing `rows` for each distinct `key`."""
        hashes = table["key"].to_numpy()
        order = np.argsort(hashes, kind="stable")
        hashes = hashes[order]
        starts = np.flatnonzero(np.append(True, hashes[1:] != hashes[:-1])[: len(hashes)])
        return cls(hashes[starts], np.add.reduceat(table["rows"].to_numpy()[order], starts))

    def to_table(self) -> pa.Table:
        return pa.table({"key": self.hashes, "rows": self.counts})

    @property
    def row_count(self) -> int:
        return int(self.counts.sum())

    def get_counts(self, hashes: np.ndarray) -> np.ndarray:
        if not len(self.hashes):
            return np.zeros(len(hashes), np.int64)
        indices = self.hashes.searchsorted(hashes).clip(max=len(self.hashes) - 1)
        return np.where(self.hashes[indices] == hashes, self.counts[indices], 0)

    def contains(self, other: "RowMultiset") -> bool:
        return bool((self.get_counts(other.hashes) >= other.counts).all())

    def subtract(self, other: "RowMultiset") -> "RowMultiset":
        counts = self.counts - other.get_counts(self.hashes)
        return RowMultiset(self.hashes[counts > 0], counts[counts > 0])


@dataclass(frozen=True)
class _RowHashStatistic(Statistic):
    hasher: RowHasher

    @property
    def name(self) -> str:
        return type(self).__name__

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.hasher.required_inputs


class RowHashCounts(_RowHashStatistic):
    """The row count, `rows`, of each of the lowest `MAX_HASH_COUNT` + 1 row hashes, `key`."""

    def summarize(self, batch: Batch) -> pa.Table:
        return RowMultiset(*np.unique(self.hasher.hash_rows(batch), return_counts=True)).to_table()

    def merge(self, parts: pa.Table) -> pa.Table:
        return RowMultiset.from_table(parts).to_table().slice(0, MAX_HASH_COUNT + 1)


class RowDigest(_RowHashStatistic):
    """A single row with the count `rows` and the `sum` of the row hashes modulo 2**64, which is exact at any size."""

    def summarize(self, batch: Batch) -> pa.Table:
        # Mixing again keeps the sum from depending on each column's values alone.
        return pa.table({"rows": [batch.size], "sum": [mix_bits(self.hasher.hash_rows(batch)).view(np.int64).sum()]})

    def merge(self, parts: pa.Table) -> pa.Table:
        return pa.table({name: [parts[name].to_numpy().sum()] for name in parts.column_names})


class CellHashSample(_RowHashStatistic, UniformSample):
    """The hash of each cell in a sample of rows."""

    def extract_columns(self, batch: Batch, indices: np.ndarray) -> dict[str, np.ndarray]:
        hasher = self.hasher
        return {f"cell/{name}": hasher.hash_cells(batch, name, kind)[indices] for name, kind in hasher.columns}
