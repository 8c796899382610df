"""Detection of training rows whose identifying columns were edited, by column-wise comparison with a sample.

A reference row is a sampled training row, stored as one 32-bit fingerprint per column. Rows are sampled in whole groups
that are equal in some inputs. An edited training row therefore always has a match in its group: a reference row that
equals it in the unedited columns. A new row has a match only as often as a reference row has one among the other
reference rows.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from ..core.errors import CatsparkError
from ..core.hashing import compute_digest
from ..core.levels import find_representative_indices
from ..data.batch import Batch, RequiredInputs
from ..data.row_hash import Columns, get_column_bits, get_required_inputs, hash_columns
from ..statistics.base import Statistic
from ..statistics.labels import Label

_MAX_GROUP_SIZE = 400
"""In a larger group, one row's label has a negligible effect on the mean."""
_MAX_REFERENCE_COUNT, _MAX_FINGERPRINT_COUNT = 8192, 2**20
_MIN_ROW_COUNT, _MAX_ROW_COUNT = 16, 1024
_MAX_COMPARISON_COUNT = 2**22
_SIGNIFICANCE = 1e-10

_Tolerances = dict[int, float]


@dataclass(frozen=True)
class FingerprintSample(Statistic):
    """The `group`, the represented row count `rows`, and the `fingerprints` of each reference row.

    The label's fingerprint comes last. The groups with the lowest hashes are kept, and a group with more than
    `_MAX_GROUP_SIZE` rows keeps only a placeholder row.
    """

    group_columns: Columns
    other_columns: Columns
    float_columns: tuple[str, ...]
    """The columns whose fingerprint is the value as float32, so that a rounded value can be matched."""
    label: Label

    @cached_property
    def name(self) -> str:
        return f"identities/witnesses/{compute_digest(self.group_columns, self.other_columns, self.label.name)}"

    @property
    def columns(self) -> Columns:
        return (*self.other_columns, (self.label.column, "text" if self.label.by_class else "number"))

    @property
    def required_inputs(self) -> RequiredInputs:
        return get_required_inputs(self.group_columns + self.other_columns) | self.label.required_inputs

    def compute_groups(self, batch: Batch) -> np.ndarray:
        return hash_columns(batch, self.group_columns).view(np.int64)

    def compute_fingerprints(self, batch: Batch, columns: Columns, row_indices: np.ndarray) -> np.ndarray:
        fingerprints = np.zeros((len(row_indices), len(columns)), np.int32)
        for index, (name, kind) in enumerate(columns):
            if name not in self.float_columns:
                bits = get_column_bits(batch, name, kind)[row_indices]
                fingerprints[:, index] = (bits ^ (bits >> 32)).astype(np.int32)
                continue
            try:
                numbers = batch.get_numbers(name)[row_indices]
            except CatsparkError:  # The column is no longer numeric, so it differs from every reference row.
                continue
            with np.errstate(over="ignore"):
                fingerprints[:, index] = np.where(np.isnan(numbers), np.nan, numbers).astype(np.float32).view(np.int32)
        return fingerprints

    def summarize(self, batch: Batch) -> pa.Table:
        row_indices = np.arange(batch.size)[self.label.read(batch).rows]
        groups = self.compute_groups(batch)[row_indices]
        kept, counts = self._select_rows(groups, np.ones(len(groups), np.int64))
        fingerprints = self.compute_fingerprints(batch, self.columns, row_indices[kept])
        offsets = np.arange(len(kept) + 1, dtype=np.int32) * len(self.columns)
        lists = pa.ListArray.from_arrays(offsets, fingerprints.ravel())
        return pa.table({"group": groups[kept], "rows": counts, "fingerprints": lists})

    def merge(self, parts: pa.Table) -> pa.Table:
        kept, counts = self._select_rows(parts["group"].to_numpy(), parts["rows"].to_numpy())
        return parts.take(kept).set_column(1, "rows", [counts])

    def _select_rows(self, groups: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the indices of the rows to keep, and their new counts."""
        max_count = min(_MAX_REFERENCE_COUNT, _MAX_FINGERPRINT_COUNT // len(self.columns))
        codes, distinct = pd.factorize(groups)
        sizes = np.bincount(codes, counts).astype(np.int64)
        lowest = np.arange(len(distinct))
        if len(distinct) > max_count:
            lowest = np.argpartition(distinct, max_count)[:max_count]
        lowest = lowest[np.argsort(distinct[lowest])]
        # A large group counts toward the limit although its rows are dropped, so that merge order has no effect.
        costs = sizes[lowest].clip(max=_MAX_GROUP_SIZE)
        is_kept = np.zeros(len(distinct), bool)
        is_kept[lowest[costs.cumsum() - costs < max_count]] = True
        is_large = sizes > _MAX_GROUP_SIZE
        rows = np.flatnonzero((is_kept & ~is_large)[codes])
        representatives = find_representative_indices(codes)
        is_placeholder = is_kept & is_large
        return np.append(rows, representatives[is_placeholder]), np.append(counts[rows], sizes[is_placeholder])


@dataclass(frozen=True)
class FingerprintTest:
    """Compares the rows of a batch with the reference rows of one `FingerprintSample`."""

    statistic: FingerprintSample
    columns: Columns
    groups: np.ndarray
    """The group of each reference row, in ascending order."""
    fingerprints: np.ndarray

    @classmethod
    def from_table(cls, statistic: FingerprintSample, table: pa.Table) -> "FingerprintTest":
        table = table.filter(table["rows"].to_numpy() == 1)
        fingerprints = table["fingerprints"].combine_chunks().flatten().to_numpy().reshape(-1, len(statistic.columns))
        # Exact duplicates would match each other, and inflate the estimated match rate of new rows.
        rows = np.unique(np.column_stack([table["group"].to_numpy(), fingerprints]), axis=0)
        return cls(statistic, statistic.columns, rows[:, 0].copy(), rows[:, 1:].astype(np.int32))

    def select_columns(self, available: set[str]) -> "FingerprintTest | None":
        """Return the test for a frame that has only the `available` columns, or None if those are too few."""
        indices = [index for index, (name, _) in enumerate(self.columns) if name in available]
        if not (len(self.groups) and indices and available.issuperset(dict(self.statistic.group_columns))):
            return None
        columns = tuple(self.columns[index] for index in indices)
        return replace(self, columns=columns, fingerprints=self.fingerprints[:, indices])

    @property
    def required_inputs(self) -> RequiredInputs:
        return get_required_inputs(self.statistic.group_columns + self.columns)

    def find_edited_columns(self, batch: Batch, is_unmatched: np.ndarray) -> list[str] | None:
        """Return the columns that differ if the unmatched rows are training rows, and otherwise None."""
        all_groups = self.statistic.compute_groups(batch)
        row_indices = np.flatnonzero(is_unmatched & (all_groups <= self.groups[-1]))[: 64 * _MAX_ROW_COUNT]
        row_indices = row_indices[np.isin(all_groups[row_indices], self.groups)]
        if len(row_indices) < _MIN_ROW_COUNT:
            return None
        random = np.random.default_rng(0)
        row_indices = random.permutation(row_indices)[:_MAX_ROW_COUNT]
        fingerprints = self.statistic.compute_fingerprints(batch, self.columns, row_indices)
        # Repeats of one row are not independent evidence.
        rows = random.permutation(np.unique(np.column_stack([all_groups[row_indices], fingerprints]), axis=0))
        rows = rows[self._get_budget_mask(rows[:, 0])]
        groups, fingerprints = rows[:, 0], rows[:, 1:].astype(np.int32)
        tolerances = self._find_tolerances(fingerprints)
        pair_rows, pair_references, agreement = self._compare_pairs(groups, fingerprints, tolerances)
        scores = agreement @ (1 - np.log(agreement.mean(axis=0).clip(min=1e-6)))
        order = np.lexsort([-scores, pair_rows])
        best_pairs = order[np.diff(pair_rows[order], prepend=-1) > 0]
        for is_unedited in self._propose_unedited_columns(agreement[best_pairs], scores[best_pairs]):
            is_match = agreement[:, is_unedited].all(axis=1)
            match_count = len(np.unique(pair_rows[is_match]))
            if match_count < _MIN_ROW_COUNT:
                continue
            if self._exceeds_chance(match_count, groups, fingerprints, tolerances, is_unedited):
                matches = best_pairs[is_match[best_pairs]]
                differs = fingerprints[pair_rows[matches]] != self.fingerprints[pair_references[matches]]
                names = [name for (name, _), share in zip(self.columns, differs.mean(axis=0)) if share > 0.02]
                # A cast to float32 leaves every fingerprint unchanged.
                return names or [name for name, _ in self.columns if name in self.statistic.float_columns]
        return None

    def _get_bounds(self, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the index of the first reference row of each group, and the size of the group."""
        starts = self.groups.searchsorted(groups)
        return starts, self.groups.searchsorted(groups, "right") - starts

    def _get_budget_mask(self, groups: np.ndarray) -> np.ndarray:
        """Return a mask of the leading rows whose comparisons fit within `_MAX_COMPARISON_COUNT`."""
        return self._get_bounds(groups)[1].cumsum() <= max(_MAX_COMPARISON_COUNT // len(self.columns), _MAX_GROUP_SIZE)

    def _find_tolerances(self, fingerprints: np.ndarray) -> _Tolerances:
        """Return, by column index, the unit that a float column has been rounded to since the fit."""
        tolerances = {}
        for index, (name, _) in enumerate(self.columns):
            if name in self.statistic.float_columns:
                unit = _find_rounding_unit(fingerprints[:, index])
                fitted_unit = _find_rounding_unit(self.fingerprints[:, index])
                tolerances[index] = unit if unit > fitted_unit else 0.0
        return tolerances

    def _compare_pairs(
        self, groups: np.ndarray, fingerprints: np.ndarray, tolerances: _Tolerances
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Pair each row with every reference row of its group. Return both indices, and which columns are equal."""
        starts, sizes = self._get_bounds(groups)
        pair_rows = np.repeat(np.arange(len(groups)), sizes)
        pair_references = np.repeat(starts - sizes.cumsum() + sizes, sizes) + np.arange(len(pair_rows))
        left, right = fingerprints[pair_rows], self.fingerprints[pair_references]
        agreement = left == right
        for index, tolerance in tolerances.items():
            with np.errstate(invalid="ignore", over="ignore"):
                differences = left[:, index].view(np.float32) - right[:, index].view(np.float32)
                agreement[:, index] |= np.abs(differences) < tolerance
        return pair_rows, pair_references, agreement

    def _propose_unedited_columns(self, agreement: np.ndarray, scores: np.ndarray) -> Iterator[np.ndarray]:
        """Yield masks of the columns that may be unedited. `agreement` compares each row with its nearest reference.

        The second mask uses only the top quartile of `scores`, which finds the training rows if most rows are new.
        """
        has_label = self.columns[-1][0] == self.statistic.label.column
        for rows in (agreement, agreement[scores >= np.quantile(scores, 0.75)]):
            is_unedited = rows.mean(axis=0) >= 0.9
            # Later records of the same entities match too, but their labels differ.
            if is_unedited.any() and (is_unedited[-1] or not has_label or not rows[:, -1].any()):
                yield is_unedited

    def _exceeds_chance(
        self, match_count: int, groups: np.ndarray, values: np.ndarray, tolerances: _Tolerances, column_mask: np.ndarray
    ) -> bool:
        """Return whether `match_count` exceeds what new rows would reach in the columns of `column_mask`.

        `groups` and `values` are the groups and the fingerprints of the tested rows.
        """
        from scipy.special import bdtr, betaincinv  # Slow to import, and seldom needed.

        def estimate_novelty(groups: np.ndarray, values: np.ndarray, excluded: np.ndarray, max_count: int) -> float:
            """Return a lower confidence bound on the share of rows that match no reference but their `excluded` one."""
            pair_rows, pair_references, agreement = self._compare_pairs(groups, values, tolerances)
            is_match = agreement[:, column_mask].all(axis=1) & (pair_references != excluded[pair_rows])
            novel_share = 1 - len(np.unique(pair_rows[is_match])) / len(groups) if len(groups) else 0
            # A row that is compared with several groups is still one observation.
            count = min(len(groups), max_count)
            return float(betaincinv(count * novel_share, count * (1 - novel_share) + 1, 1e-3)) if novel_share else 0.0

        # The first baseline moves rows to other groups, which allows for a shift in the columns' distributions.
        random, row_count = np.random.default_rng(0), len(groups)
        other_groups = random.choice(self.groups if row_count < _MAX_ROW_COUNT // 4 else groups, _MAX_ROW_COUNT)
        other_groups = other_groups[self._get_budget_mask(other_groups)]
        moved = np.resize(values, (len(other_groups), values.shape[1]))
        is_moved = other_groups != np.resize(groups, len(other_groups))
        novelty = estimate_novelty(other_groups[is_moved], moved[is_moved], np.full(is_moved.sum(), -1), row_count)
        # The second holds each reference row out of its group, which allows for columns that depend on the inputs.
        sizes = self._get_bounds(self.groups)[1]
        typical_size = np.median(self._get_bounds(groups)[1])
        held_out = random.permutation(np.flatnonzero(sizes > max(typical_size / 2, 1)))[:_MAX_ROW_COUNT]
        held_out = held_out[self._get_budget_mask(self.groups[held_out])]
        if typical_size > 1 or len(held_out) >= _MIN_ROW_COUNT:
            baseline = estimate_novelty(self.groups[held_out], self.fingerprints[held_out], held_out, len(held_out))
            novelty = min(novelty, baseline)
        training_share = 1 - (row_count - match_count) / max(row_count * novelty, 1e-9)
        min_share = 0.2 if novelty > 0.97 else 0.75
        return bool(training_share >= min_share and bdtr(row_count - match_count, row_count, novelty) < _SIGNIFICANCE)


def _find_rounding_unit(fingerprints: np.ndarray) -> float:
    """Return the greatest power of ten, from 1000 down, of which all the floats are multiples; or 0."""
    numbers = fingerprints.view(np.float32).astype(float)
    numbers = numbers[np.isfinite(numbers)]
    for unit in 10.0 ** np.arange(3, -7, -1):
        if np.allclose(np.rint(numbers / unit) * unit, numbers, rtol=2e-7, atol=0):
            return float(unit)
    return 0.0
