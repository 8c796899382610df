"""The row hash and the fold assignment of saved format 1, which models of that format need to keep their outputs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa

from ..core.hashing import compute_digest, derive_salt, mix_bits
from ..data.batch import Batch, Rank, RequiredInputs
from ..data.row_hash import Columns, get_required_inputs, hash_column_fast
from ..statistics.base import Statistic
from .row_keys import TAG_BITS, Folds


@dataclass(frozen=True)
class Format1Key:
    columns: Columns
    rank: Rank | None
    is_explicit: bool
    constants: Mapping[str, int] = field(default_factory=dict, hash=False)
    """The hash of each timestamp column that was constant at fit time."""

    @cached_property
    def name(self) -> str:
        return compute_digest(self.columns, self.rank and [self.rank.columns, self.rank.order], self.is_explicit)

    @cached_property
    def required_inputs(self) -> RequiredInputs:
        columns = tuple(column for column in self.columns if column[0] not in self.constants)
        return get_required_inputs(columns) | RequiredInputs.from_columns(ranks=[self.rank] if self.rank else [])

    @cached_property
    def timestamp_columns(self) -> list[str]:
        """The columns that were checked for a constant value."""
        return [name for name, kind in self.columns if kind == "timestamp" and not (self.is_explicit or self.rank)]

    def with_constants(self, constants: Mapping[str, int]) -> Self:
        return replace(self, constants=constants)

    def _hash_parts(self, batch: Batch, constants: Mapping[str, int]) -> list[np.ndarray]:
        def hash_other_columns() -> np.ndarray:
            columns = (column for column in self.columns if column[0] not in self.timestamp_columns)
            hashes = _sum_hashes(batch, (hash_column_fast(batch, *column) for column in columns))
            return mix_bits(hashes) + batch.get_ranks(self.rank).astype(np.uint64) if self.rank else hashes

        def hash_timestamps(name: str) -> np.ndarray:
            if name in constants:
                return np.full(batch.size, constants[name]).view(np.uint64)
            return hash_column_fast(batch, name, "timestamp")

        return [batch.get_or_compute(self.name, hash_other_columns), *map(hash_timestamps, self.timestamp_columns)]

    def compute_row_ids(self, batch: Batch) -> np.ndarray:
        hashes = mix_bits(_sum_hashes(batch, self._hash_parts(batch, self.constants)))
        return hashes.view(np.int64) >> TAG_BITS << TAG_BITS

    def compute_seeds(self, batch: Batch) -> np.ndarray:
        return mix_bits(_sum_hashes(batch, self._hash_parts(batch, dict.fromkeys(self.constants, 0))))

    def compute_folds(self, batch: Batch, folds: Folds) -> np.ndarray:
        if folds.groups:
            parts = [_sum_hashes(batch, (hash_column_fast(batch, *column) for column in folds.groups))]
        else:
            parts = self._hash_parts(batch, self.constants)
        count, seed = np.uint64(folds.count), derive_salt(str(folds.seed))
        return (_sum_hashes(batch, (mix_bits(part + seed) % count for part in parts)) % count).view(np.int64)


def _sum_hashes(batch: Batch, hashes: Iterable[np.ndarray]) -> np.ndarray:
    return sum(hashes, np.zeros(batch.size, np.uint64))


@dataclass(frozen=True)
class TimestampHashRange(Statistic):
    """The minimum and maximum `hash` of a timestamp column, which are equal if the column is constant."""

    column: str

    @property
    def name(self) -> str:
        return f"clock/{self.column}"

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns(values=[self.column])

    def summarize(self, batch: Batch) -> pa.Table:
        return self.merge(pa.table({"hash": hash_column_fast(batch, self.column, "timestamp").view(np.int64)}))

    def merge(self, parts: pa.Table) -> pa.Table:
        hashes = parts["hash"].to_numpy()
        return pa.table({"hash": [hashes.min(), hashes.max()]})

    def get_ranges(self, table: pa.Table) -> dict[str, tuple[int, int]]:
        low, high = table["hash"].to_pylist()
        return {self.column: (low, high)}
