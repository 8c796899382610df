"""The base class of encodings that estimate a shrunk mean label, with optional time order, parents and item sets."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from ..base.column_roles import ColumnRoles, get_time_role
from ..base.feature import LevelValues
from ..base.fit_state import FitState
from ..base.kernels import Formula
from ..base.params import Name, Names, NonNegative, Smoothing, define_param
from ..base.recency import HasRecencyParams, Recency, check_recency_params
from ..base.vocabulary import Vocabulary
from ..core.errors import CatsparkError
from ..data.datetimes import TimeColumn
from ..data.schema import ATOMIC_KINDS, Schema
from ..matching.cross_fit import CrossFit, CrossFitConfig
from ..matching.level_samples import LevelSource
from ..matching.training_rows import MatcherFactory
from ..statistics.base import LevelCounts, Statistic
from ..statistics.targets import Targets, Totals
from .encoding import Kernels, OutOfFoldEncoding
from .hierarchical_kernel import HierarchicalKernel, Link, OutOfFoldView
from .level_sums import LevelLabelSums
from .level_tree import LevelTree, NodeCounts, NodeSums
from .shrinkage import Anova, Shrinkage, ShrunkMean, SigmoidMean
from .temporal import TemporalCrossFit, TemporalKernel, TemporalRowMatcher, TemporalSums, TemporalView

_DEFAULT_SIGMOID_WIDTH = 10


class AveragingEncoding(OutOfFoldEncoding, HasRecencyParams):
    """An encoding of each level's estimated mean label. Subclasses implement `link`."""

    accepts_maps = True

    smoothing: Smoothing = "auto"
    shrinkage: Literal["m-estimate", "james-stein", "mixed", "sigmoid"] = define_param(
        "m-estimate", "The method that shrinks each level's mean label toward the prior."
    )
    midpoint: NonNegative = define_param(20, "The row count at which 'sigmoid' gives a level's mean a weight of 0.5.")
    parentCols: Names | dict[str, Names] | None = define_param(
        None, "The ancestor columns to shrink toward, nearest first, as one list or as a dict from input to list."
    )
    separator: Name | None = define_param(None, "The delimiter that splits text into items, which are then trimmed.")
    path: bool = define_param(False, "Whether the items of a value form a path that is shrunk toward its prefixes.")

    @abstractmethod
    def link(self, targets: Targets, neutral: np.ndarray) -> Link:
        """Return the function from estimated means to features. `neutral` is the estimate for a level without rows."""

    def fit_shrinkage(self, anova: Anova) -> Shrinkage:
        if self.shrinkage == "mixed":
            from .mixed_models import fit_mixed_model  # SciPy's optimizers are slow to import.

            return fit_mixed_model(anova)
        if self.shrinkage == "sigmoid":
            width = _DEFAULT_SIGMOID_WIDTH if self.smoothing == "auto" else self.smoothing
            return SigmoidMean(anova.targets.prior, self.midpoint, width)
        return ShrunkMean.of(anova, anova.james_stein_strength if self.shrinkage == "james-stein" else self.smoothing)

    def formula(self, levels: Anova) -> Formula:
        return LinkedShrinkage(shrinkage := self.fit_shrinkage(levels), self._build_link(shrinkage, levels.targets))

    def _build_link(self, shrinkage: Shrinkage, targets: Targets) -> Link:
        return self.link(targets, shrinkage(Totals(np.zeros(1), np.zeros((1, len(targets.prior))))))

    def check_schema(self, schema: Schema) -> None:
        schema.check_kinds(self.inputs, (*ATOMIC_KINDS, "array", "map"), "use scalars, arrays or maps to numbers")
        self.check_param_columns("parentCols")
        if self.smoothing != "auto" and self.shrinkage in ("james-stein", "mixed"):
            raise CatsparkError(f"shrinkage={self.shrinkage!r} estimates the strength itself; unset smoothing")
        check_recency_params(self)
        if self.timeCol and (self.groupCols or self.foldCol):
            raise CatsparkError("with timeCol there are no folds; unset groupCols and foldCol")
        for column in self.inputs:
            tree = self._build_tree(column, schema)
            schema.check_kinds(tree.parents, ATOMIC_KINDS, "use scalar columns in parentCols")
            if self.path and (tree.cell_type == "level" or schema[column].kind == "map"):
                raise CatsparkError(f"column {column!r} holds no paths, but path=True; set separator, or use an array")
            if tree.parents and tree.cell_type != "level":
                raise CatsparkError(f"column {column!r} has several items per row; unset parentCols for it")
            if self.shrinkage == "mixed" and (tree.parents or tree.cell_type != "level"):
                raise CatsparkError(f"shrinkage='mixed' takes one level a row, unlike {column!r}; change shrinkage")

    def check_compatibility(self, fitted: Schema, schema: Schema) -> None:
        schema.check_compatible(fitted, self.inputs)

    def get_column_roles(self) -> ColumnRoles:
        return [*super().get_column_roles(), (self.timeCol, get_time_role(self.timeZone, self.timeFormat))]

    def get_parents(self, column: str) -> list[str]:
        return (self.parentCols.get(column) if isinstance(self.parentCols, dict) else self.parentCols) or []

    @property
    def source_columns(self) -> list[str]:
        return [*self.inputs, *(parent for column in self.inputs for parent in self.get_parents(column))]

    def _build_tree(self, column: str, schema: Schema) -> LevelTree:
        is_split = self.separator or schema[column].kind not in ATOMIC_KINDS
        cell_type: Literal["level", "set", "path"] = "level" if not is_split else "path" if self.path else "set"
        return LevelTree(column, cell_type, self.separator, tuple(reversed(self.get_parents(column))))

    def _is_plain(self, column: str, schema: Schema) -> bool:
        """Return whether `column` has one level per row, no parents and no time order."""
        return not self.timeCol and self._build_tree(column, schema) == LevelTree(column, "level", None, ())

    def select_cross_fit(self, state: FitState) -> CrossFit:
        if not self.timeCol:
            return self.get_cross_fit(state)
        time_column = TimeColumn.from_schema(self.timeCol, self.timeFormat, state.schema, self.timeZone)
        return TemporalCrossFit(self.get_label(state.schema), time_column)

    def create_row_matcher(self, state: FitState) -> MatcherFactory:
        if not isinstance(cross_fit := self.select_cross_fit(state), TemporalCrossFit):
            return super().create_row_matcher(state)
        tables = (state[self.get_label_sums(column, state.schema, cross_fit)] for column in self.inputs)
        max_time = max(table["time"].to_numpy().max(initial=-np.inf) for table in tables)
        sources = self.get_level_sources(state, cross_fit)
        is_time_required = Recency.from_params(self, state.schema).is_time_required
        return TemporalRowMatcher(cross_fit, self.get_targets(state), sources, max_time, is_time_required)

    def get_cross_fits(self, state: FitState) -> list[CrossFitConfig]:
        return [] if self.timeCol else super().get_cross_fits(state)

    def get_level_sources(self, state: FitState, cross_fit: CrossFit) -> list[LevelSource]:
        schema = state.schema
        return [
            source if self._is_plain(column, schema) else replace(source, reader=self._build_tree(column, schema))
            for column, source in zip(self.inputs, super().get_level_sources(state, cross_fit))
        ]

    def get_count_statistic(self, column: str, schema: Schema) -> Statistic:
        return LevelCounts(column) if self._is_plain(column, schema) else NodeCounts(self._build_tree(column, schema))

    def get_label_sums(self, column: str, schema: Schema, cross_fit: CrossFit) -> Statistic:
        if self._is_plain(column, schema):
            return super().get_label_sums(column, schema, cross_fit)
        tree = self._build_tree(column, schema)
        return TemporalSums(tree, cross_fit) if isinstance(cross_fit, TemporalCrossFit) else NodeSums(tree, cross_fit)

    def is_joinable(self, column: str, schema: Schema) -> bool:
        return self._is_plain(column, schema) and self.shrinkage != "mixed"

    def create_kernels(self, vocabulary: Vocabulary, level_sums: LevelLabelSums, state: FitState) -> Kernels:
        if self._is_plain(column := vocabulary.level_index.column, state.schema):
            return super().create_kernels(vocabulary, level_sums, state)
        tree, level_index = self._build_tree(column, state.schema), vocabulary.level_index
        totals, targets = level_sums.totals, level_sums.targets
        shrinkages = list(map(self.fit_shrinkage, _compute_anova_by_depth(tree, vocabulary, totals, targets)))
        kernel = HierarchicalKernel(tree, level_index, totals, shrinkages, self._build_link(shrinkages[0], targets))
        values = LevelValues(
            vocabulary, self.get_value_names(targets), partial(_compute_node_values, kernel, vocabulary)
        )
        recency = Recency.from_params(self, state.schema) if self.timeCol else None
        if self.rows == "new" and not (recency and recency.is_time_required):
            return kernel, kernel, values
        if not recency:
            return kernel, replace(kernel, view=OutOfFoldView.from_sums(level_sums, self.numFolds)), values
        view = TemporalView.from_sums(level_sums, recency)
        temporal_kernel = TemporalKernel(replace(kernel, view=view), view)
        return temporal_kernel if recency.is_time_required else kernel, temporal_kernel, values


def _compute_node_values(kernel: HierarchicalKernel, vocabulary: Vocabulary) -> np.ndarray:
    """Return the value of each node of the tree, by vocabulary index."""
    nodes, means = vocabulary.table[: vocabulary.level_index.kept_count], kernel.shrinkages[0](kernel.totals)
    depths, parents = nodes["depth"].to_numpy(), vocabulary.level_index.index_keys(nodes["parent"].to_numpy())
    for depth, shrinkage in enumerate(kernel.shrinkages[1:], 1):
        layer = np.flatnonzero(depths == depth)
        means[layer + 1] = shrinkage(kernel.totals.take(layer + 1), means[parents[layer]])
    means[len(nodes) + 1 :] *= np.nan if kernel.tree.is_nested else 1  # Rare nodes have their parents' values.
    return kernel.link(means)


def _compute_anova_by_depth(tree: LevelTree, vocabulary: Vocabulary, totals: Totals, targets: Targets) -> list[Anova]:
    """Return one analysis of variance per depth of `tree`. Row i of `vocabulary.table` has index i + 1 in `totals`."""
    if tree.is_flat:
        return [Anova.from_totals(totals, targets)]
    nodes = vocabulary.table[: vocabulary.level_index.kept_count]
    depths, parents, is_set = nodes["depth"].to_numpy(), nodes["parent"].to_numpy(), tree.cell_type == "set"
    layers = (np.flatnonzero(depths == depth) for depth in range(depths.max(initial=0) + 1))
    return [Anova.from_groups(totals.take(layer + 1), parents[layer], targets, is_set) for layer in layers]


@dataclass(frozen=True)
class LinkedShrinkage:
    shrinkage: Shrinkage
    link: Link

    def __call__(self, totals: Totals) -> np.ndarray:
        return self.link(self.shrinkage(totals))
