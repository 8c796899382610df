"""Matching of a batch's rows to the training rows, with an error for training rows that no key matches."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
import pyarrow as pa

from ..core.errors import CatsparkError, format_values
from ..core.hash_index import HashIndex
from ..data.batch import Batch, RequiredInputs
from ..data.row_hash import HASHED_BY_VALUE, get_column_bits
from ..statistics.labels import Label
from ..statistics.targets import Targets, Totals
from .fingerprints import FingerprintTest
from .level_comparison import LevelComparison
from .level_samples import LevelSample
from .row_ids import get_folds
from .row_keys import TAG_BITS, Folds, Key, RowKey

_MIN_TESTED_ROW_COUNT = 16


@dataclass(frozen=True)
class RowLookup:
    """The ids of the training rows under one key."""

    key: Key
    row_ids: np.ndarray
    """The ids in ascending order. They are distinct in the bits above `TAG_BITS`."""
    row_totals: Totals | None
    """The label totals of each id, for leave-one-out encodings. None if the encoding uses folds."""
    is_partial: bool = False
    """Whether only the lowest ids are stored. Any row with a greater id may be a training row."""
    key_range: tuple[int, int] | None = None
    """The minimum and maximum value of a numeric key."""

    @classmethod
    def from_ids(cls, key: Key, row_ids: np.ndarray, totals: Totals | None, is_sorted: bool) -> "RowLookup":
        if not is_sorted and totals:
            order = np.argsort(row_ids)
            row_ids, totals = row_ids[order], totals.take(order)
        elif not is_sorted:
            row_ids = np.sort(row_ids)
        is_first = np.append(True, (row_ids[1:] ^ row_ids[:-1]).view(np.uint64) >= 2**TAG_BITS)
        if not is_first.all():
            row_ids, totals = row_ids[is_first], totals and totals.sum_by_group(is_first.cumsum() - 1, is_first.sum())
        return cls(key, row_ids, totals and totals.downcast())

    @cached_property
    def _index(self) -> HashIndex:
        return HashIndex(self.row_ids, 64)

    def search(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        """Return which rows count as training rows, and each one's index in `row_ids`."""
        row_ids = self.key.compute_row_ids(batch)
        indices = self._index.search(row_ids)
        is_matched = (self.row_ids.take(indices) ^ row_ids).view(np.uint64) < 2**TAG_BITS
        if self.is_partial:
            is_undecided = row_ids > self.row_ids[-1]
            if self.key_range and self.key.columns[0][1] in HASHED_BY_VALUE:
                bits = get_column_bits(batch, *self.key.columns[0])
                is_undecided &= (bits >= self.key_range[0]) & (bits <= self.key_range[1])
            is_matched |= is_undecided
        return is_matched, indices

    @property
    def stores_folds(self) -> bool:
        return isinstance(self.key, RowKey) and not self.is_partial


@dataclass(frozen=True)
class EditDetector:
    """Detects rows that are training rows although no key matches them."""

    fingerprint_tests: list[FingerprintTest]
    level_samples: list[LevelSample]
    label: Label | None
    """None if the frame has no label column."""
    key_columns: list[str]
    missing_columns: list[str]
    """The key columns that the frame lacks."""

    @property
    def required_inputs(self) -> RequiredInputs:
        inputs = [test.required_inputs for test in self.fingerprint_tests]
        if self.label and self.level_samples:
            inputs.append(RequiredInputs.from_columns(values=[self.label.column]))
            inputs += [sample.reader.required_inputs for sample in self.level_samples]
        return RequiredInputs.union(inputs)

    def check_fingerprints(self, batch: Batch, is_unmatched: np.ndarray) -> None:
        for test in self.fingerprint_tests:
            if (edited_columns := test.find_edited_columns(batch, is_unmatched)) is not None:
                raise self.create_error("equal training rows in their other columns", edited_columns)

    def check(self, batch: Batch, is_unmatched: np.ndarray) -> None:
        if np.count_nonzero(is_unmatched) < _MIN_TESTED_ROW_COUNT:
            return
        self.check_fingerprints(batch, is_unmatched)
        for sample in self.level_samples if self.label else []:
            if LevelComparison(sample, sample.observe_batch(batch, self.label, is_unmatched)).repeats_labels():
                raise self.create_error(f"repeat the training labels of the levels of {sample.reader.column!r}")

    def create_error(self, evidence: str, edited_columns: list[str] | None = None) -> CatsparkError:
        causes = [f"the frame lacks {format_values(self.missing_columns)}"] if self.missing_columns else []
        causes += [f"{format_values(edited_columns)} changed after the fit"] if edited_columns else []
        default_cause = f"the rows were resampled, or one of {format_values(self.key_columns)} changed after the fit"
        cause = " and ".join(causes) or default_cause
        return CatsparkError(
            f"rows that {evidence} are not recognized as training rows, so their labels would leak: {cause}; "
            "make such changes before the fit, or fit with idCols naming a unique column that stays unchanged, "
            "or set rows='new' if the frame holds no training rows"
        )


class Matcher(Protocol):
    """Finds the training rows of one frame."""

    @property
    def name(self) -> str: ...

    @property
    def required_inputs(self) -> RequiredInputs: ...

    def find_rows(self, batch: Batch) -> "TrainingRows": ...


@dataclass(frozen=True)
class RowMatcher:
    """Finds training rows by their ids."""

    name: str
    label: Label
    targets: Targets
    key: Key
    """The key that decided the folds."""
    folds: Folds | None
    lookups: list[RowLookup]
    matches_all: bool = False
    """Whether every row counts as a training row."""
    is_strict: bool = False
    """Whether the frame is the one that was fitted, so that an unmatched labeled row is an error."""
    detector: EditDetector | None = None

    @property
    def required_inputs(self) -> RequiredInputs:
        inputs = [lookup.key.required_inputs for lookup in self.lookups]
        inputs += [self.detector.required_inputs] if self.detector else []
        if self.matches_all or not all(lookup.stores_folds for lookup in self.lookups):
            fold_inputs = self.folds.required_inputs if self.folds else RequiredInputs()
            inputs.append(fold_inputs if fold_inputs.columns else self.key.required_inputs)
        if (self.matches_all and not self.folds) or (self.is_strict and self._has_unlabeled_rows):
            inputs.append(self.label.required_inputs)
        return RequiredInputs.union(inputs)

    @property
    def _has_unlabeled_rows(self) -> bool:
        return self.targets.row_count < self.targets.summary["seen"][0].as_py()

    def find_rows(self, batch: Batch) -> "TrainingRows":
        mask, matches = np.zeros(batch.size, bool), list[tuple[RowLookup, np.ndarray, np.ndarray]]()
        for lookup in self.lookups:
            if not (matches and mask.all()):
                is_matched, indices = lookup.search(batch)
                matches.append((lookup, is_matched & ~mask, indices))
                mask |= is_matched
        if self.is_strict and not mask[self.label.read(batch).rows if self._has_unlabeled_rows else slice(None)].all():
            raise CatsparkError(
                "a row of the fitted frame was not recognized, so its label would leak: a column changes from "
                "one read to the next, as rand() may, or the source has grown; set idCols to stable columns"
            )
        if self.detector:
            self.detector.check(batch, ~mask)
        return TrainingRows(batch, mask | self.matches_all, self, matches)


@dataclass(frozen=True)
class TrainingRows:
    """The training rows of one batch, and the folds or labels to exclude from their encodings."""

    batch: Batch
    mask: np.ndarray
    matcher: RowMatcher | None = None
    """None if a row's time determines which labels its encoding may use."""
    matches: Sequence[tuple[RowLookup, np.ndarray, np.ndarray]] = ()
    """For each lookup, a mask of the rows that no earlier lookup matched, and their indices in its `row_ids`."""

    @cached_property
    def fold_numbers(self) -> np.ndarray:
        """Each training row's 1-based fold, and 0 for new rows."""
        assert self.matcher and self.matcher.folds
        folds = self.matcher.folds
        numbers = np.zeros(self.batch.size, np.int64)
        for lookup, is_matched, indices in self.matches:
            if lookup.stores_folds:
                numbers += (get_folds(lookup.row_ids.take(indices), folds) + 1) * is_matched
        if (is_unassigned := self.mask & (numbers == 0)).any():
            numbers += (folds.assign(self.batch, self.matcher.key, is_unassigned) + 1) * is_unassigned
        return numbers

    @cached_property
    def excluded_totals(self) -> Totals:
        """Each row's contribution to the totals of its level, which is 0 for a new row."""
        assert self.matcher
        if self.matcher.matches_all:
            size = self.batch.size
            row_indices, sums = self.matcher.label.read(self.batch).sum_by_group(np.arange(size), size)
            return self.matcher.targets.read_totals(pa.table(sums)).sum_by_group(row_indices, size)
        parts = [(lookup.row_totals.take(index), mask) for lookup, mask, index in self.matches if lookup.row_totals]
        weight = np.sum([totals.weight * mask for totals, mask in parts], axis=0)
        return Totals(weight, np.sum([totals.sums * mask[:, None] for totals, mask in parts], axis=0))

    @cached_property
    def seeds(self) -> np.ndarray:
        """A hash of each row that is the same in every fit."""
        assert self.matcher
        return (self.matches[0][0].key if self.matches else self.matcher.key).compute_seeds(self.batch)
