"""The statistics that record the ids of the training rows, and the uniqueness checks on candidate key columns."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from ..core.hashing import compute_digest, mix_bits, to_bucket
from ..core.levels import hash_texts
from ..data.batch import Batch, RequiredInputs
from ..data.row_hash import Columns, get_column_bits, get_required_inputs
from ..data.schema import Kind
from ..statistics.base import Statistic
from ..statistics.labels import Label
from .row_keys import INPUT_BITS, TAG_BITS, Folds, Key, RowKey

MAX_ROW_IDS = 2**25
MAX_ALTERNATE_KEYS = 2
ALTERNATE_PREFIX = "key/"
"""The name prefix of a table column that holds the row ids computed from an alternate key."""

_TAG_MASK = 2**TAG_BITS - 1
_KEY_SHIFT = TAG_BITS + INPUT_BITS
_PROBE_ROW_COUNT = 2048
_MIN_ROWS_FOR_KEY_SEARCH = 10
"""In fewer rows, any column may be unique by chance."""


def assign_folds(batch: Batch, label: Label, key: Key, folds: Folds) -> np.ndarray:
    """Return each row's fold during the fit."""
    return batch.get_or_compute((label, key.name, folds), lambda: folds.assign(batch, key, label.read(batch).rows))


@dataclass(frozen=True)
class RowIds(Statistic):
    """The id, `key`, of each labeled row, in ascending order.

    Only the lowest `MAX_ROW_IDS` ids are kept, which are a uniform sample. Each unique candidate column adds a column
    of ids. If `folds` is None, the table also holds each row's label sums.
    """

    label: Label
    key: Key
    folds: Folds | None
    inputs: Columns = ()
    candidates: Columns = ()
    """The candidate key columns, in order of preference."""

    max_pending_summaries = 100_000
    is_keyed = True

    @cached_property
    def name(self) -> str:
        settings = [self.label.name, self.key.name, self.folds is None]
        if isinstance(self.key, RowKey):
            settings += [self.folds and self.folds.name, self.inputs, sorted(self.candidates)]
        return f"identities/{compute_digest(*settings)}"

    @property
    def required_inputs(self) -> RequiredInputs:
        fold_inputs = self.folds.required_inputs if self.folds else RequiredInputs()
        column_inputs = get_required_inputs(self.candidates + self.inputs)
        return self.label.required_inputs | self.key.required_inputs | fold_inputs | column_inputs

    @property
    def max_pending_rows(self) -> int:
        """A large threshold, because a merge drops no rows below `MAX_ROW_IDS`."""
        return MAX_ROW_IDS // 2

    def get_alternate_keys(self, table: pa.Table) -> dict[str, RowKey]:
        """Return the keys whose ids `table` holds, by table column and in order of preference."""
        keys = {ALTERNATE_PREFIX + column[0]: RowKey((column,), self.inputs) for column in self.candidates}
        return {name: key for name, key in keys.items() if name in table.column_names}

    def summarize(self, batch: Batch) -> pa.Table:
        labeled, row_ids = self.label.read(batch), self.key.compute_row_ids(batch)
        row_ids = row_ids[labeled.rows]
        tags = self._compute_tags(batch, row_ids)
        row_ids |= tags
        columns = {"key": row_ids}
        # A small batch is weak evidence of uniqueness, so it keeps every candidate that larger batches may choose.
        max_count = MAX_ALTERNATE_KEYS + 1 if len(row_ids) > 4 * _PROBE_ROW_COUNT else len(self.candidates)
        for column in self.candidates:
            if len(columns) <= max_count and not self._has_early_duplicate(batch, column, row_ids):
                alternate_ids = RowKey((column,), self.inputs).compute_row_ids(batch)[labeled.rows] | tags
                if not has_duplicate_keys(np.sort(alternate_ids)):
                    columns[ALTERNATE_PREFIX + column[0]] = alternate_ids
        if self.folds is None:
            sums = labeled.sum_by_group(np.arange(batch.size), batch.size)[1]
            columns |= sums | {"rows": sums["rows"].astype(np.int8)}
        return pa.table(columns) if len(columns) == 1 else pa.table(columns).take(np.argsort(row_ids))

    def _has_early_duplicate(self, batch: Batch, column: tuple[str, Kind], row_ids: np.ndarray) -> bool:
        """Return whether `column` repeats in the first rows, which rejects most candidates without a full sort."""
        bits = get_column_bits(batch, *column)[self.label.read(batch).rows][:_PROBE_ROW_COUNT]
        return len(np.unique(bits)) < len(np.unique(row_ids[:_PROBE_ROW_COUNT]))

    def _compute_tags(self, batch: Batch, row_ids: np.ndarray) -> np.ndarray:
        """Return each labeled row's fold plus a multiple of the fold count that differs between different rows."""
        labeled = self.label.read(batch)
        if labeled.classes is None:
            label_hashes = mix_bits(labeled.values + 0.0)
        else:
            label_hashes = hash_texts(pa.array(labeled.classes, pa.string())).view(np.uint64)[labeled.values]
        if not isinstance(self.key, RowKey):
            return (label_hashes >> np.uint64(64 - TAG_BITS)).view(np.int64)
        fold_count = self.folds.count if self.folds else 1
        tags = to_bucket(mix_bits(label_hashes ^ row_ids.view(np.uint64)), 2**TAG_BITS // fold_count).view(np.int64)
        if self.folds:
            tags *= fold_count
            tags += assign_folds(batch, self.label, self.key, self.folds)[labeled.rows]
        return tags

    def merge(self, parts: pa.Table) -> pa.Table:
        # A part lacks a candidate that was not unique in it.
        parts = parts.drop_columns([name for name in self.get_alternate_keys(parts) if parts[name].null_count])
        row_ids = parts["key"].to_numpy()
        if parts.num_columns == 1:
            return pa.table({"key": np.sort(row_ids)[:MAX_ROW_IDS]})
        # The parts are sorted already, which only the stable sort exploits.
        return parts.take(np.argsort(row_ids, kind="stable")[:MAX_ROW_IDS])

    def merge_key_range(self, parts: pa.Table, range_index: int) -> pa.Table:
        """Also drop the ids that cannot be among the lowest `MAX_ROW_IDS`, so that the driver does not collect them."""
        merged = self.merge(parts)
        key_count = np.count_nonzero(np.diff(merged["key"].to_numpy() >> _KEY_SHIFT))
        # Distinct keys are uniform, so each lower range has at least nine tenths as many, unless they are few.
        lower_count = range_index * max(int(0.9 * key_count) - 1000, 0)
        return merged[: max(MAX_ROW_IDS - lower_count, 0)]

    def select_unique_keys(self, table: pa.Table) -> pa.Table:
        """Keep only the best alternate keys that are unique in the whole of `table`."""
        names = list(self.get_alternate_keys(table))
        kept: list[str] = []
        for name in names if len(table) >= _MIN_ROWS_FOR_KEY_SEARCH else []:
            if len(kept) < MAX_ALTERNATE_KEYS:
                row_ids = np.sort(table[name].to_numpy())
                kept += [] if has_duplicate_keys(row_ids) or self._has_fold_conflict(row_ids) else [name]
        return table.drop_columns([name for name in names if name not in kept])

    def drop_conflicting_keys(self, table: pa.Table) -> pa.Table:
        """Drop the alternate keys whose values an update has reused in a way that makes a row's fold ambiguous."""
        names = self.get_alternate_keys(table)
        return table.drop_columns([name for name in names if self._has_fold_conflict(np.sort(table[name].to_numpy()))])

    def _has_fold_conflict(self, sorted_ids: np.ndarray) -> bool:
        repeats = np.flatnonzero(np.diff(sorted_ids >> TAG_BITS) == 0)
        earlier, later = sorted_ids[repeats], sorted_ids[repeats + 1]
        return bool(self.folds and (get_folds(earlier, self.folds) != get_folds(later, self.folds)).any())


def get_folds(row_ids: np.ndarray, folds: Folds) -> np.ndarray:
    """Return the folds that are stored in `row_ids`."""
    return (np.arange(_TAG_MASK + 1) % folds.count).take(row_ids & _TAG_MASK)


def has_duplicate_keys(sorted_ids: np.ndarray) -> bool:
    """Return whether different rows share a key more often than hash collisions explain. Exact copies do not count."""
    differences = (sorted_ids[1:] ^ sorted_ids[:-1]).view(np.uint64)
    duplicate_count = int(np.count_nonzero(differences < 2**_KEY_SHIFT) - np.count_nonzero(differences == 0))
    key_count = 2.0 ** (64 - _KEY_SHIFT)
    if len(sorted_ids) >= MAX_ROW_IDS:  # The stored ids cover only a part of the hash range.
        key_count *= (int(sorted_ids[-1]) + 2**63 + 1) / 2**64
    collision_count = len(sorted_ids) ** 2 / 2 / key_count
    # The Poisson-distributed collision count exceeds this threshold in fewer than 1 in 100,000 fits.
    return duplicate_count > (0 if collision_count < 1e-5 else collision_count + 5 * math.sqrt(collision_count) + 2)


def count_repeated_rows(known_ids: np.ndarray, new_ids: np.ndarray) -> int:
    """Return how many of `new_ids` are rows that `known_ids` holds already, or 0 if they only reuse its keys."""

    def count_known(shift: int) -> int:
        known, new = known_ids >> shift, new_ids >> shift
        return int((known[known.searchsorted(new).clip(max=len(known) - 1)] == new).sum())

    repeated_count = count_known(0)
    # With few levels and classes, a row that reuses an id often equals the earlier row by chance.
    return repeated_count if repeated_count >= 0.99 * count_known(_KEY_SHIFT) else 0


@dataclass(frozen=True)
class ColumnRanges(Statistic):
    """The minimum, `low`, and maximum, `high`, of each column's bits, which are equal if the column is constant."""

    columns: Columns

    @cached_property
    def name(self) -> str:
        return f"ranges/{compute_digest(self.columns)}"

    @property
    def required_inputs(self) -> RequiredInputs:
        return get_required_inputs(self.columns)

    def summarize(self, batch: Batch) -> pa.Table:
        all_bits = (get_column_bits(batch, *column) for column in self.columns)
        low, high = zip(*((bits.min(), bits.max()) for bits in all_bits))
        return pa.table({"low": np.array(low), "high": np.array(high)})

    def merge(self, parts: pa.Table) -> pa.Table:
        low, high = (parts[name].to_numpy().reshape(-1, len(self.columns)) for name in ("low", "high"))
        return pa.table({"low": low.min(axis=0), "high": high.max(axis=0)})

    def get_ranges(self, table: pa.Table) -> dict[str, tuple[int, int]]:
        return dict(zip(dict(self.columns), zip(table["low"].to_pylist(), table["high"].to_pylist())))
