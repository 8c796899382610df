"""Row ids and fold assignments. Both are hashes of a row's values, and do not depend on its position."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol, Self

import numpy as np

from ..core.errors import CatsparkError
from ..core.hashing import compute_digest, to_bucket
from ..data.batch import Batch, Rank, RequiredInputs
from ..data.row_hash import Columns, get_required_inputs, hash_bits, hash_columns, hash_longs
from ..data.schema import Field, Schema

TAG_BITS = 8
"""The low bits of a stored row id, which hold the row's fold and a hash of its label."""
INPUT_BITS = 16
"""The bits above those, which hold a hash of the stage's inputs. The remaining 40 hold a hash of the key."""

_ROW_ID_NAME = re.compile(r"_?id|row_?id|uuid|guid|index|__index_level_0__", re.IGNORECASE)
_ID_SUFFIX = re.compile(r"(?i:(^|[\W_])(id|key|uuid|guid|no|number))$|[a-z](Id|ID|Key)$")


def is_named_like_id(name: str) -> bool:
    return bool(_ROW_ID_NAME.fullmatch(name) or _ID_SUFFIX.search(name))


def rank_key_candidate(column: Field) -> tuple[bool, bool, bool, str]:
    """Return a sort key that puts first the columns which are most likely to be unique and never edited.

    A loaded model finds its row ids by the columns that this order selects, so changing it needs a new saved format.
    """
    is_measurement = column.dtype not in ("integer", "text")
    return is_measurement, not _ROW_ID_NAME.fullmatch(column.name), not is_named_like_id(column.name), column.name


@dataclass(frozen=True)
class RowStrategy:
    """How a fit identifies its rows. Each supervised encoding derives its `RowKey` from this."""

    key_column: str | None = None
    """A unique column that decides the folds. Without one, all columns do."""
    is_numbered: bool = False
    """Whether the columns could not tell rows apart, so that equal rows were numbered."""
    is_oversized: bool = False
    """Whether there were too many rows to store an id for each."""
    hashes_text_inputs_only: bool = False
    """Set by automatic selection, which determines only after its scan which numeric columns are categorical."""
    format_version: int = 2
    """The saved format whose hashes and rules the fit used."""

    @classmethod
    def from_schema(cls, schema: Schema) -> "RowStrategy":
        """Guess the key from names and types alone, so that the fit needs no sample. The scan verifies the guess."""
        candidates = sorted(schema.get_identifying_fields(), key=rank_key_candidate)[:1]
        is_id = candidates and candidates[0].dtype in ("integer", "text") and _ROW_ID_NAME.fullmatch(candidates[0].name)
        return cls(candidates[0].name if is_id else None)


class Key(Protocol):
    """Columns that identify rows, and the hash functions of one saved format."""

    @property
    def columns(self) -> Columns: ...

    @property
    def rank(self) -> Rank | None:
        """The row number that extends `columns` if they are not unique. The label is then one of `columns`."""

    @property
    def is_explicit(self) -> bool:
        """Whether the columns are `idCols`."""

    @property
    def name(self) -> str:
        """A digest of the key's settings. Keys with equal names assign equal folds."""

    @property
    def required_inputs(self) -> RequiredInputs: ...

    def with_constants(self, constants: Mapping[str, int]) -> Self:
        """Return a key that does not read the columns that were constant at the fit, such as a load time."""

    def compute_row_ids(self, batch: Batch) -> np.ndarray:
        """Return an int64 for each row, whose low `TAG_BITS` are zero."""

    def compute_seeds(self, batch: Batch) -> np.ndarray:
        """Return a uint64 for each row that does not depend on the values of constant columns."""

    def compute_folds(self, batch: Batch, folds: "Folds") -> np.ndarray:
        """Return each row's fold, drawn from the group columns of `folds` or else from the key."""


@dataclass(frozen=True)
class RowKey:
    """The `Key` of the current saved format."""

    columns: Columns
    inputs: Columns = ()
    """The input columns, which are hashed with the key so that a row that only reuses an id counts as new."""
    rank: Rank | None = None
    is_explicit: bool = False
    constants: Mapping[str, int] = field(default_factory=dict, hash=False)
    """The bits of each column that was constant at fit time."""

    @cached_property
    def name(self) -> str:
        return compute_digest("xxhash64", self.columns, self.rank and [self.rank.columns, self.rank.order])

    @cached_property
    def _variable_columns(self) -> Columns:
        return tuple(column for column in self.columns if column[0] not in self.constants)

    @cached_property
    def required_inputs(self) -> RequiredInputs:
        rank_inputs = RequiredInputs.from_columns(ranks=[self.rank] if self.rank else [])
        return get_required_inputs(self._variable_columns + self.inputs) | rank_inputs

    def with_constants(self, constants: Mapping[str, int]) -> Self:
        return replace(self, constants={name: constants[name] for name, _ in self.columns if name in constants})

    def _hash_key(self, batch: Batch, columns: Columns, is_ranked: bool = True) -> np.ndarray:
        hashes = hash_columns(batch, tuple(column for column in columns if column[0] not in self.constants))
        for name in (name for name, _ in columns if name in self.constants):
            hashes = hashes ^ hash_bits(name, np.array([self.constants[name]]))
        if self.rank and is_ranked:
            # Without a second hash, the XOR would relate the ids of all rows that have the same number.
            return hash_longs(0, hashes ^ hash_longs(0, batch.get_ranks(self.rank)))
        return hashes

    def compute_row_ids(self, batch: Batch) -> np.ndarray:
        row_ids = self._hash_key(batch, self.columns) & ~np.uint64(2**TAG_BITS - 1)
        if self.inputs:
            input_mask = np.uint64((2**INPUT_BITS - 1) << TAG_BITS)
            row_ids &= ~input_mask
            row_ids |= hash_columns(batch, self.inputs) & input_mask
        return row_ids.view(np.int64)

    def compute_seeds(self, batch: Batch) -> np.ndarray:
        return self._hash_key(batch, self._variable_columns)

    def compute_folds(self, batch: Batch, folds: "Folds") -> np.ndarray:
        # Each timestamp adds a separate offset, so a load time permutes the folds but keeps the same rows together.
        timestamps = [column for column in self.columns if column[1] == "timestamp"]
        if folds.groups:
            parts = [hash_columns(batch, folds.groups)]
        else:
            parts = [self._hash_key(batch, tuple(column for column in self.columns if column not in timestamps))]
            parts += [self._hash_key(batch, (column,), is_ranked=False) for column in timestamps]
        offsets = [to_bucket(hash_longs(folds.seed, part) >> np.uint64(1), folds.count) for part in parts]
        return (to_bucket(sum(offsets[1:], offsets[0]), folds.count) if timestamps else offsets[0]).view(np.int64)


@dataclass(frozen=True)
class Folds:
    """The fold settings. Folds come from `column` if set, else from a hash of `groups`, else from the row key."""

    count: int
    seed: int
    groups: Columns = ()
    column: str | None = None

    @cached_property
    def name(self) -> str:
        return compute_digest(self.count, self.seed, self.groups, self.column)

    @property
    def required_inputs(self) -> RequiredInputs:
        return get_required_inputs(self.groups) | RequiredInputs.from_columns(values=[self.column])

    def assign(self, batch: Batch, key: Key, rows: np.ndarray | slice) -> np.ndarray:
        """Return each row's fold. Only the rows that `rows` selects must have a valid value in `column`."""
        if not self.column:
            return key.compute_folds(batch, self)
        numbers = batch.get_numbers(self.column)
        is_valid = np.isin(numbers, np.arange(self.count))
        if (invalid := numbers[rows][~is_valid[rows]]).size:
            remedy = f"it must hold whole numbers from 0 to numFolds - 1 = {self.count - 1}"
            raise CatsparkError(f"foldCol {self.column!r} holds {invalid[0]:g}; {remedy}")
        return np.where(is_valid, numbers, 0).astype(np.intp)
