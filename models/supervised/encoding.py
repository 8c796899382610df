"""The base classes of label-based encodings, which implement everything except the formula."""

from abc import abstractmethod
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa

from ..base import params
from ..base.distributed_table import JoinedVocabulary
from ..base.encoding import ColumnEncoding
from ..base.feature import Feature, LeakagePolicy, LevelValues
from ..base.fit_state import FitState
from ..base.kernels import Formula, Kernel, LookupKernel
from ..base.label_params import reject_label_input, resolve_folds, resolve_label
from ..base.params import HasFoldParams, HasRareLevelParams, HasRowMatchParams, Names, define_param
from ..base.solver import Solver
from ..base.vocabulary import Vocabulary
from ..core.errors import CatsparkError
from ..core.hashing import compute_digest
from ..core.threads import map_in_threads
from ..data.batch import Rank
from ..data.row_hash import get_columns
from ..data.schema import ATOMIC_KINDS, Schema
from ..matching.cross_fit import CrossFit, CrossFitConfig, LabelSums
from ..matching.format1_key import Format1Key
from ..matching.level_samples import LevelColumn, LevelSource
from ..matching.row_keys import Folds, RowKey, rank_key_candidate
from ..matching.training_rows import MatcherFactory, TrainingRowMatcher
from ..statistics.base import LevelCounts, Statistic
from ..statistics.labels import Label, LabelSummary
from ..statistics.targets import Targets
from .level_sums import JoinedLabelSums, JoinedLookup, LevelLabelSums
from .shrinkage import Anova, Dispersion

Kernels = tuple[Kernel, Kernel, LevelValues]
_CollectedColumn = tuple[Vocabulary, LevelLabelSums]
_JoinedColumn = tuple[JoinedVocabulary, JoinedLabelSums]

OVERSIZED_FOLD_COUNT = 10
_MAX_ALTERNATE_CANDIDATES = 16
"""The number of other columns that a fit with a key also hashes, in case the key is dropped or renumbered later."""


class RowMatchingEncoding(ColumnEncoding, HasRareLevelParams, HasRowMatchParams):
    """An encoding whose fitted model recognizes its training rows."""

    def get_label(self, schema: Schema) -> Label:
        label = resolve_label(self, schema)
        reject_label_input(self.labelCol, schema, self.source_columns)
        return label

    def get_id_columns(self, schema: Schema) -> list[str]:
        """Return `idCols` if it is set, and otherwise every column that may identify rows."""
        if self.idCols:
            return self.idCols
        excluded = {schema[name] for name in (*self.label_columns, self.weightCol) if name}
        inputs = [schema[name] for name in schema.expand_interactions(self.source_columns)]
        fields = {*schema.get_identifying_fields(), *(field for field in inputs if field.kind in ATOMIC_KINDS)}
        return [field.name for field in fields - excluded]

    def get_cross_fit(self, state: FitState) -> CrossFitConfig:
        """Return the row key and the folds. This reads the whole schema, so call it once for all inputs."""
        schema, strategy, label = state.schema, state.strategy, self.get_label(state.schema)
        folds = resolve_folds(self, schema) if isinstance(self, HasFoldParams) else None
        names, rank = self.get_id_columns(schema), None
        schema.check_kinds(names, ATOMIC_KINDS, "use scalar columns to identify rows")
        if strategy.is_numbered and not self.idCols:
            if state.sample:
                raise CatsparkError("sampleFraction would be biased: no column identifies rows; add an id column")
            names = [*names, self.labelCol]
            rank = Rank(tuple(sorted(names)), self.weightCol)
        columns, inputs = get_columns(schema, names), get_columns(schema, self.source_columns)
        if strategy.format_version == 1:
            key = Format1Key(columns if folds else tuple(sorted({*columns, *inputs})), rank, bool(self.idCols))
            return CrossFitConfig(label, key, folds, has_key_columns=bool(self.idCols))
        if strategy.hashes_text_inputs_only and folds:
            inputs = tuple(column for column in inputs if column[1] == "text") or inputs
        # Leave-one-out stores every row's id and label, so an oversized input uses folds instead.
        folds = folds or (Folds(OVERSIZED_FOLD_COUNT, self.seed) if strategy.is_oversized else None)
        if self.idCols:
            return CrossFitConfig(label, RowKey(columns, inputs, is_explicit=True), folds, inputs)
        fields = sorted((schema[name] for name, _ in set(columns) - set(inputs)), key=rank_key_candidate)
        candidates = tuple((field.name, field.kind) for field in fields if field.kind != "boolean" and not rank)
        if key_columns := tuple(column for column in candidates if column[0] == strategy.key_column):
            alternates = tuple(column for column in candidates if column not in key_columns)[:_MAX_ALTERNATE_CANDIDATES]
            return CrossFitConfig(label, RowKey(key_columns, inputs), folds, inputs, alternates)
        floats = tuple(name for name, _ in columns if schema[name].dtype in ("float32", "float64"))
        return CrossFitConfig(label, RowKey(columns, rank=rank), folds, inputs, candidates, False, floats)

    def get_cross_fits(self, state: FitState) -> list[CrossFitConfig]:
        return [self.get_cross_fit(state)] if self.uses_label else []

    def get_level_sources(self, state: FitState, cross_fit: CrossFit) -> list[LevelSource]:
        """Return the per-level label sums that are used to test whether unmatched rows are training rows."""
        return []

    def create_row_matcher(self, state: FitState) -> MatcherFactory:
        cross_fit = self.get_cross_fit(state)
        sources = self.get_level_sources(state, cross_fit)
        tables = {statistic.name: state[statistic] for statistic in cross_fit.get_statistics()}
        targets = self.get_targets(state)
        return TrainingRowMatcher(cross_fit, targets, tables, sources, state.sample, bool(state.root_prefix))

    def get_targets(self, state: FitState) -> Targets:
        label = self.get_label(state.schema)
        return Targets.from_summary(label, state[LabelSummary(label)], self.labelType, self.positiveLabel)


class SupervisedEncoding(RowMatchingEncoding, params.HasMaxCollectedLevels):
    """An encoding whose value for a level is a function of that level's label sums."""

    freeze_mode = "nothing"
    value_type = "label"

    labelCols: Names | None = define_param(None, "The label columns, each of which produces one output per input.")

    @abstractmethod
    def formula(self, levels: Anova) -> Formula:
        """Return the function from label totals to features, given the analysis of variance of the `levels`."""

    @abstractmethod
    def create_training_kernel(self, level_sums: LevelLabelSums, formula: Formula) -> Kernel:
        """Return the kernel that encodes each training row without that row's label."""

    def select_cross_fit(self, state: FitState) -> CrossFit:
        """Return the partition of the label sums, which is by fold unless a subclass orders the rows by time."""
        return self.get_cross_fit(state)

    def get_label_sums(self, column: str, schema: Schema, cross_fit: CrossFit) -> Statistic:
        assert isinstance(cross_fit, CrossFitConfig)
        return LabelSums(column, cross_fit)

    def get_count_statistic(self, column: str, schema: Schema) -> Statistic:
        return LevelCounts(column)

    def get_element_names(self, targets: Targets) -> list[str] | None:
        return targets.target_classes if targets.type == "multiclass" else None

    def get_value_names(self, targets: Targets) -> list[str]:
        """Return the names of the value columns in the result of the model's `levels` method."""
        name = f"{self.labelCol}_{self.kind}" if self.labelCols else self.kind
        return [f"{name}_{element}" for element in self.get_element_names(targets) or []] or [name]

    @property
    def label_columns(self) -> list[str]:
        return self.labelCols or [self.labelCol]

    def _split_by_label(self) -> list[Self]:
        return [self.model_copy(update={"labelCol": label}) for label in self.labelCols or []] or [self]

    @property
    def is_assembled(self) -> bool:
        return bool(self.outputCol and (self.inputCols or self.labelCols))

    def get_feature_names(self) -> list[str]:
        if not self.labelCols:
            return super().get_feature_names()
        if self.outputCols:
            raise CatsparkError("with labelCols, outputs are named <input>_<label>_<kind>; unset outputCols")
        return [f"{column}_{label}_{self.kind}" for label in self.labelCols for column in self.inputs]

    def statistics(self, state: FitState) -> list[Statistic]:
        cross_fits = [encoding.select_cross_fit(state) for encoding in self._split_by_label()]
        return [
            *(statistic for cross_fit in cross_fits for statistic in cross_fit.get_statistics()),
            *(self.get_count_statistic(column, state.schema) for column in self.inputs),
            *(self.get_label_sums(name, state.schema, cross_fit) for cross_fit in cross_fits for name in self.inputs),
        ]

    def is_joinable(self, column: str, schema: Schema) -> bool:
        """Return whether the levels of `column` may stay on the executors."""
        return True

    def get_collect_limits(self, state: FitState) -> dict[str, tuple[str, int]]:
        schema, limit, configs = state.schema, self.maxCollectedLevels, self.get_cross_fits(state)
        return {
            statistic.name: (column, limit)
            for column in self.inputs
            if limit and self.is_joinable(column, schema)
            for statistic in [LevelCounts(column), *map(partial(self.get_label_sums, column, schema), configs)]
        }

    def get_cross_fits(self, state: FitState) -> list[CrossFitConfig]:
        return [encoding.get_cross_fit(state) for encoding in self._split_by_label()]

    def get_level_sources(self, state: FitState, cross_fit: CrossFit) -> list[LevelSource]:
        tables = (state.get_table(self.get_label_sums(column, state.schema, cross_fit).name) for column in self.inputs)
        return [LevelSource(LevelColumn(column), table) for column, table in zip(self.inputs, tables)]

    def requires_row_numbers(self, state: FitState) -> bool:
        schema, tables = state.schema, state.visible_tables
        level_counts = [state.count_rows(self.get_count_statistic(column, schema)) for column in self.inputs]
        inputs = schema.expand_interactions(self.source_columns)
        cross_fits = self.get_cross_fits(state)
        if is_required := any(config.has_duplicate_row_ids(tables, inputs, level_counts) for config in cross_fits):
            schema.check_kinds(inputs, ATOMIC_KINDS, "the other columns cannot tell rows apart, so add an id")
        return is_required

    def _is_joined(self, column: str, state: FitState) -> bool:
        is_joinable = bool(self.maxCollectedLevels) and self.is_joinable(column, state.schema)
        return is_joinable and state.get_distributed(LevelCounts(column)) is not None

    def solve(self, solver: Solver) -> None:
        """Save the dispersion of each joined column, since computing it takes a Spark job."""
        state = solver.state
        columns = [column for column in self.inputs if self._is_joined(column, state)]
        for encoding in self._split_by_label() if columns else ():
            cross_fit, targets = encoding.get_cross_fit(state), encoding.get_targets(state)
            for column in columns:
                sums = self.get_label_sums(column, state.schema, cross_fit)
                compute = partial(_compute_dispersion, *self._join_sums(column, sums, state, targets))
                solver.add_table(self._get_dispersion_name(sums, targets), compute)

    def features(self, state: FitState) -> list[Feature]:
        return [feature for encoding in self._split_by_label() for feature in encoding._create_features(state)]

    def _create_features(self, state: FitState) -> list[Feature]:
        matcher = self.create_row_matcher(state)
        targets = matcher.targets
        names = self.get_element_names(targets) or None

        def create_feature(column: str) -> Feature:
            sums = self.get_label_sums(column, state.schema, matcher.cross_fit)
            if self._is_joined(column, state):
                kernel, training_kernel, values = self._create_joined_kernels(column, sums, state, targets)
            else:
                vocabulary, level_sums = self._index_label_sums(column, state[sums], state, targets)
                kernel, training_kernel, values = self.create_kernels(vocabulary, level_sums, state)
            policy, width = LeakagePolicy(matcher, self.rows, training_kernel), len(names) if names else 1
            return Feature(column, kernel, width, element_names=names, level_values=[values], leakage_policy=policy)

        return map_in_threads(create_feature, self.inputs)

    def _index_label_sums(self, column: str, sums: pa.Table, state: FitState, targets: Targets) -> _CollectedColumn:
        counts, keys = state[self.get_count_statistic(column, state.schema)], sums["key"].to_numpy()
        if targets.row_count < targets.summary["seen"][0].as_py():
            # Unlabeled rows must not add a level to the vocabulary or count toward minCount.
            level_indices = pd.Index(counts["key"].to_numpy()).get_indexer(keys)
            row_counts = np.bincount(level_indices, sums["rows"].to_numpy(), len(counts)).astype(np.int64)
            counts = counts.drop_columns("rows").append_column("rows", [row_counts]).filter(row_counts > 0)
        vocabulary = Vocabulary.from_counts(column, counts, self, ordered=False)
        index = vocabulary.level_index
        return vocabulary, LevelLabelSums.from_table(index, vocabulary.size, sums, index.index_keys(keys), targets)

    def create_kernels(self, vocabulary: Vocabulary, level_sums: LevelLabelSums, state: FitState) -> Kernels:
        """Return the kernel for new rows, the kernel for training rows, and the value of each level."""
        anova = Anova.from_totals(level_sums.totals, level_sums.targets)
        formula = self.formula(anova)
        values, intervals = formula(level_sums.totals), partial(_compute_intervals, formula, anova)
        kernel = LookupKernel(vocabulary.level_index, values)
        # The training kernel takes most of a model's construction time and memory, and serving does not need it.
        training_kernel = kernel if self.rows == "new" else self.create_training_kernel(level_sums, formula)
        return kernel, training_kernel, LevelValues(vocabulary, self.get_value_names(anova.targets), values, intervals)

    def _join_sums(self, column: str, sums: Statistic, state: FitState, targets: Targets) -> _JoinedColumn:
        counts = state.get_distributed(LevelCounts(column))
        assert counts is not None
        levels = counts.index_levels(state.get_distributed(sums), self, None)
        vocabulary = JoinedVocabulary.from_levels(column, levels, self)
        return vocabulary, JoinedLabelSums(vocabulary.level_index, levels.rare_sums, targets)

    def _get_dispersion_name(self, sums: Statistic, targets: Targets) -> str:
        return f"dispersion/{compute_digest(self.minCount, self.maxLevels, targets.target_classes)}/{sums.name}"

    def _create_joined_kernels(self, column: str, sums: Statistic, state: FitState, targets: Targets) -> Kernels:
        vocabulary, joined_sums = self._join_sums(column, sums, state, targets)
        dispersion = Dispersion(*state.get_table(self._get_dispersion_name(sums, targets))["sum"].to_pylist())
        formula = self.formula(Anova.from_dispersion(dispersion, targets))
        kernel = JoinedLookup(joined_sums, formula, self.create_training_kernel)
        return kernel, kernel, LevelValues(vocabulary)


def _compute_dispersion(vocabulary: JoinedVocabulary, sums: JoinedLabelSums) -> pa.Table:
    kept = vocabulary.indexed_levels.sum_batches(sums.compute_dispersion)
    return pa.table({"sum": kept + sums.compute_rare_dispersion()})


def _compute_intervals(formula: Formula, levels: Anova) -> np.ndarray:
    return np.stack(list(map(formula, levels.compute_bounds())), axis=2)


class OutOfFoldEncoding(SupervisedEncoding, HasFoldParams):
    """An encoding that computes each training row's value from all folds except that row's."""

    def create_training_kernel(self, level_sums: LevelLabelSums, formula: Formula) -> Kernel:
        return level_sums.to_out_of_fold(formula, self.numFolds)
