"""Selection of the matcher that finds a frame's training rows, or rejection of a frame whose labels would leak."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Protocol

import numpy as np
import pyarrow as pa

from ..core.errors import CatsparkError, format_values
from ..data.batch import Batch, RequiredInputs
from ..data.schema import Schema
from ..statistics.base import Sample, Scan, Statistic, Tables
from ..statistics.labels import Label
from ..statistics.targets import Targets
from .cross_fit import CrossFit, CrossFitConfig
from .fingerprints import FingerprintTest
from .level_comparison import LevelComparison
from .level_samples import LevelObservations, LevelSample, LevelSource
from .row_keys import is_named_like_id
from .row_matcher import EditDetector, Matcher, RowLookup, RowMatcher

RowMode = Literal["auto", "training", "new"]

_MAX_TESTED_INPUT_COUNT = 4


class MatcherFactory(Protocol):
    """A model's record of its training rows, from which it creates a `Matcher` for each frame."""

    @property
    def name(self) -> str:
        """An identifier that is equal for instances that match the same rows."""

    @property
    def cross_fit(self) -> CrossFit: ...

    @property
    def targets(self) -> Targets: ...

    @property
    def required_inputs(self) -> RequiredInputs:
        """Every column that a matcher may read."""

    def create_training_matcher(self) -> Matcher:
        """Return the matcher for the fit's input, in which every row is a training row."""

    def create_matcher(self, schema: Schema, rows: RowMode, scan: Scan, is_fitted_frame: bool) -> Matcher | None:
        """Return the matcher for one frame, or None if all its rows are new."""


@dataclass(frozen=True)
class TrainingRowMatcher:
    """The `MatcherFactory` that identifies training rows by the row ids that the fit stored."""

    cross_fit: CrossFitConfig
    targets: Targets
    tables: Tables
    level_sources: Sequence[LevelSource] = ()
    sample: Sample | None = None
    """The sample that was fitted. Rows outside it count as new."""
    is_frozen: bool = False
    """Whether the record covers only the rows of an earlier model version."""

    @property
    def name(self) -> str:
        config = self.cross_fit
        return repr((config.name, config.row_ids.name, self.targets.target_classes, self.sample, self.is_frozen))

    @property
    def required_inputs(self) -> RequiredInputs:
        config = self.cross_fit
        keys = config.row_ids.get_alternate_keys(self.tables[config.row_ids.name]) if self.tables else {}
        return RequiredInputs.union([config.sum_inputs, *(key.required_inputs for key in (config.key, *keys.values()))])

    @cached_property
    def _lookups(self) -> list[RowLookup]:
        config, table = self.cross_fit, self.tables[self.cross_fit.row_ids.name]
        if not len(table):
            return []
        totals = None if config.folds else self.targets.read_totals(table)
        primary = RowLookup.from_ids(config.get_key(self.tables), table["key"].to_numpy(), totals, is_sorted=True)
        if len(table) < self.targets.row_count:
            return [replace(primary, is_partial=True, key_range=config.get_key_range(self.tables))]
        keys = config.row_ids.get_alternate_keys(table).items()
        alternates = [RowLookup.from_ids(key, table[name].to_numpy(), totals, is_sorted=False) for name, key in keys]
        # A key of all columns adds nothing to a unique column among them.
        return alternates if alternates and not config.has_key_columns else [primary, *alternates]

    @cached_property
    def _level_samples(self) -> list[LevelSample]:
        return build_level_samples(self.level_sources, self.targets)

    @cached_property
    def _fingerprint_tests(self) -> list[FingerprintTest]:
        samples = self.cross_fit.fingerprint_samples
        return [FingerprintTest.from_table(sample, self.tables[sample.name]) for sample in samples]

    def create_training_matcher(self) -> RowMatcher:
        config = self.cross_fit
        key = config.get_key(self.tables)
        return RowMatcher(self.name, config.label, self.targets, key, config.folds, [], matches_all=True)

    def create_matcher(self, schema: Schema, rows: RowMode, scan: Scan, is_fitted_frame: bool) -> Matcher | None:
        if rows == "new":
            return None
        matcher = self.create_training_matcher()
        lookups = [lookup for lookup in self._lookups if not _find_missing(lookup.key.required_inputs, schema)]
        if rows == "training":
            if missing := format_values(_find_missing(matcher.required_inputs, schema)):
                raise CatsparkError(f"rows='training' needs {missing} to leave out each row's label; add those columns")
            # A stored fold remains correct after an edit, unlike a fold that is computed from all columns.
            return matcher if self.cross_fit.has_key_columns or not matcher.folds else replace(matcher, lookups=lookups)
        if not self._lookups:
            remedy = "load it without the rows argument"
            raise CatsparkError(f"the model was loaded with rows='new', which omits its training rows; {remedy}")
        if self._lookups[0].is_partial and not matcher.folds:
            if is_fitted_frame:
                return matcher
            raise CatsparkError(
                f"the model has {self.targets.row_count:,} labeled rows, too many to leave out one by one; "
                "fit it again, or set rows='training' for the training data and rows='new' for other data"
            )
        matcher = replace(matcher, lookups=lookups, matches_all=False)
        if is_fitted_frame:
            return replace(matcher, is_strict=not (self.sample or self.is_frozen))
        if not lookups or _find_missing(matcher.required_inputs, schema):
            return check_frame(None, self._create_detector(schema, []), scan)
        detector = self._create_detector(schema, lookups)
        return check_frame(matcher, detector, scan) if matcher.key.rank else replace(matcher, detector=detector)

    def _create_detector(self, schema: Schema, lookups: list[RowLookup]) -> EditDetector:
        config = self.cross_fit
        names = [*dict(config.key.columns), *dict(config.inputs), config.label.column]
        available = {name for name in names if name in schema and schema[name].kind != "nested"}
        key_columns = [name for lookup in self._lookups for name, _ in lookup.key.columns]
        missing = [name for lookup in self._lookups for name in _find_missing(lookup.key.required_inputs, schema)]
        # A row whose id is unknown is new even if its other columns repeat those of a training row.
        has_id = any(len(item.key.columns) == 1 and is_named_like_id(item.key.columns[0][0]) for item in lookups)
        tests = [] if has_id else [test.select_columns(available) for test in self._fingerprint_tests]
        label = config.label if config.label.column in available else None
        samples = self._level_samples if label or not lookups else []
        key_columns = list(dict.fromkeys([*key_columns, *dict(config.inputs)]))
        missing = [] if lookups else list(dict.fromkeys(missing))
        return EditDetector([test for test in tests if test], samples, label, key_columns, missing)


def build_level_samples(level_sources: Sequence[LevelSource], targets: Targets) -> list[LevelSample]:
    """Return samples of the inputs with the most levels, which would leak the most."""
    sources = sorted(level_sources, key=lambda source: -len(source.sums))[:_MAX_TESTED_INPUT_COUNT]
    samples = (LevelSample.from_source(source, targets) for source in sources)
    return [sample for sample in samples if sample.self_influence > 1e-3]


def check_frame(matcher: RowMatcher | None, detector: EditDetector, scan: Scan) -> RowMatcher | None:
    """Scan a frame whose rows have no usable id, and raise if it holds training rows that cannot be matched.

    `matcher` is set if the rows are numbered. Return it if the frame holds training rows, and otherwise None.
    """
    observations = [LevelObservations(sample, detector.label) for sample in detector.level_samples]
    statistics: list[Statistic] = [*observations, *([MatchCounts(matcher)] if matcher else [])]
    statistics += [_FingerprintCheck(detector)] if detector.fingerprint_tests else []
    if not (tables := scan(statistics) if statistics else {}):
        return None
    comparisons = [LevelComparison(statistic.sample, tables[statistic.name]) for statistic in observations]
    if matcher:
        counts = tables[MatchCounts(matcher).name].to_pylist()[0]
        is_subset = counts["matched"] == counts["labeled"]
        is_superset = counts["matched"] >= matcher.targets.row_count
        # Numbered rows of large levels match by chance, and a match depends on the row's own label.
        evidence = (c.is_bounded_by_counts() or c.has_shared_label_noise(is_contained=True) for c in comparisons)
        if (is_subset and is_superset) or ((is_subset or is_superset) and any(evidence)):
            return matcher
    for comparison in comparisons:
        column = comparison.sample.reader.column
        if not comparison.has_labels:
            if comparison.is_bounded_by_counts() or comparison.has_shared_count_noise():
                raise detector.create_error(f"repeat the training counts of the levels of {column!r}")
        elif comparison.repeats_labels() or (comparison.is_bounded_by_counts() and not comparison.is_leak_excluded()):
            raise detector.create_error(f"repeat the training labels of the levels of {column!r}")
    return None


def _find_missing(inputs: RequiredInputs, schema: Schema) -> list[str]:
    return [name for name in inputs.columns if name not in schema or schema[name].kind == "nested"]


@dataclass(frozen=True)
class _FingerprintCheck(Statistic):
    """Raises an error for a batch of edited training rows. The resulting table is not used."""

    detector: EditDetector

    name = "fingerprint check"

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.union(test.required_inputs for test in self.detector.fingerprint_tests)

    def summarize(self, batch: Batch) -> pa.Table:
        self.detector.check_fingerprints(batch, np.ones(batch.size, bool))
        return pa.table({"key": [0], "rows": [batch.size]})


@dataclass(frozen=True)
class MatchCounts(Statistic):
    """A single row with the number of a frame's rows that are `labeled`, and that `matched` a training row."""

    matcher: Matcher

    @property
    def name(self) -> str:
        return f"matches/{self.matcher.name}"

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.matcher.required_inputs | (self._label.required_inputs if self._label else RequiredInputs())

    @property
    def _label(self) -> Label | None:
        """The label if the rows are numbered, because only such a frame is certain to have the label column."""
        return self.matcher.label if isinstance(self.matcher, RowMatcher) and self.matcher.key.rank else None

    def summarize(self, batch: Batch) -> pa.Table:
        labeled_count = len(self._label.read(batch).values) if self._label else batch.size
        matched_count = self.matcher.find_rows(batch).mask.sum()
        return pa.table({"key": [0], "labeled": [labeled_count], "matched": [matched_count]})
