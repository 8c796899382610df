"""The encoding of `GELEncoder`, which projects a row's indicator vector onto Generalized Embedding Learning axes."""

from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from ..algorithms.gel import principal_axes
from ..algorithms.gel.counts import GelCounts, add_bin_edges
from ..algorithms.gel.extra_axes import FrequentColumns, GramMatrix, compute_extra_axes
from ..algorithms.gel.indicators import GelConfig, GelInput, IndicatorSums, RowSizeSums
from ..algorithms.gel.projection import ExtraAxes, OutOfFoldProjection, Projection
from ..base.feature import Feature, LeakagePolicy, LevelValues
from ..base.fit_state import FitState
from ..base.params import Dim, Name, define_param
from ..base.registry import register_encoding
from ..base.solver import Solver
from ..core.arrays import to_list_array, to_matrix
from ..core.errors import CatsparkError
from ..core.hashing import compute_digest
from ..core.linalg import MAX_EXACT_DIMENSION, pad_columns
from ..data.schema import ATOMIC_KINDS, NUMERIC_KINDS, Schema
from ..data.tokenization import Tokenizer
from ..matching.cross_fit import CrossFit
from ..matching.level_samples import LevelSource
from ..statistics.base import LevelCounts, Statistic
from ..statistics.labels import MAX_CLASSES, Label
from ..statistics.ngram_counts import NgramCounts
from ..supervised.row_encoding import RowEncoding


@register_encoding
class Gel(RowEncoding):
    name = "GELEncoder"
    kind = "gel"

    labelCol: Name | None = define_param(None, "The class label column; if unset, GEL is unsupervised.")  # type: ignore[assignment]
    dim: Dim | None = define_param(10, "The output dimension; None outputs only GEL's principal components.")
    numBins: int = define_param(5, "The maximum number of quantile bins for each numeric input.", ge=2, le=1000)

    @property
    def tags(self) -> frozenset[str]:
        return super().tags | ({"several passes"} if (self.dim or 1) > 1 else set())

    def check_schema(self, schema: Schema) -> None:
        super().check_schema(schema)
        schema.check_kinds(self.inputs, (*ATOMIC_KINDS, "array"), "use scalars or arrays of scalars")

    def check_compatibility(self, fitted: Schema, schema: Schema) -> None:
        schema.check_compatible(fitted, self.inputs)

    def get_label(self, schema: Schema) -> Label:
        if self.labelType == "continuous":
            raise CatsparkError("labelType='continuous' is not supported; bin the label, or unset labelCol")
        return replace(super().get_label(schema), by_class=True)

    def _build_input(self, column: str, schema: Schema) -> GelInput:
        is_array = schema[column].kind == "array"
        return GelInput(column, "items" if is_array else "number" if self.is_number(column, schema) else "level")

    def _build_config(self, state: FitState) -> GelConfig:
        state.schema.check_kinds(filter(None, [self.weightCol]), NUMERIC_KINDS, "weightCol must hold numbers")
        inputs = tuple(self._build_input(column, state.schema) for column in self.inputs)
        has_items = any(item.kind == "items" for item in inputs)
        if state.strategy.is_numbered and self.uses_label and not self.idCols and has_items:
            raise CatsparkError("the scalar columns cannot tell rows apart, so labels would leak; add an id column")
        cross_fit = self.get_cross_fit(state) if self.uses_label else None
        return GelConfig(inputs, cross_fit, self.weightCol, self.is_partitioned)

    def statistics(self, state: FitState) -> list[Statistic]:
        config = self._build_config(state)
        row_statistics = config.cross_fit.get_statistics() if config.cross_fit else []
        return [*row_statistics, RowSizeSums(config), *(IndicatorSums(config, item) for item in config.inputs)]

    def get_count_statistic(self, column: str, schema: Schema) -> Statistic | None:
        statistics = {"level": LevelCounts(column), "items": NgramCounts(Tokenizer(column, None, 1, True), None)}
        return statistics.get(self._build_input(column, schema).kind)

    def get_level_sources(self, state: FitState, cross_fit: CrossFit) -> list[LevelSource]:
        config = self._build_config(state)
        inputs = (item for item in config.inputs if item.kind != "number")
        return [LevelSource(item, state[IndicatorSums(config, item)]) for item in inputs]

    def requires_row_numbers(self, state: FitState) -> bool:
        config = self._build_config(state)
        keys = (state[IndicatorSums(config, item)]["key"] for item in config.inputs if item.kind != "number")
        level_counts, cross_fit = (len(column.unique()) for column in keys), config.cross_fit
        return bool(cross_fit and cross_fit.has_duplicate_row_ids(state.visible_tables, self.inputs, level_counts))

    def _build_counts(self, config: GelConfig, state: FitState) -> GelCounts:
        targets = self.get_targets(state) if config.cross_fit else None
        return GelCounts.from_state(config, state, targets, self, self.numBins)

    def _get_solution_name(self, config: GelConfig) -> str:
        settings = self.dim, self.numBins, self.minCount, self.maxLevels, self.labelType, self.positiveLabel
        return compute_digest(config.name, *settings)

    def solve(self, solver: Solver) -> None:
        config = self._build_config(solver.state)
        for numeric_input in (item for item in config.inputs if item.kind == "number"):
            add_bin_edges(solver, IndicatorSums(config, numeric_input), self.numBins)
        counts, name = self._build_counts(config, solver.state), self._get_solution_name(config)
        mixed, mixing = self._apply_mixing(counts, solver.add_table(f"axes/{name}", lambda: self._solve_mixing(counts)))
        if (width := (self.dim or 0) - mixing.shape[1]) <= 0:
            return

        def solve_extra_axes() -> pa.Table:
            indices = _select_frequent_columns(counts)
            frequent = FrequentColumns.from_indices(indices, counts.offsets)
            products = solver.compute_statistic(GramMatrix(counts.mappers, frequent, config.label))
            principal = ((totals.sums @ mixing)[1:] for totals in mixed.level_totals)
            spanned = counts.pooled_matrix if self.uses_label else np.concatenate(list(principal))
            axes = compute_extra_axes(products, spanned[indices], width)
            return pa.table({"axes": to_list_array(pad_columns(axes, width))})

        solver.add_table(f"fill/{name}", solve_extra_axes)

    def _solve_mixing(self, counts: GelCounts) -> pa.Table:
        if self.is_partitioned:
            mixing = principal_axes.solve_partitioned(counts, self.dim or 2 * MAX_CLASSES, self.seed)
        else:
            solution = principal_axes.solve_exact(counts.matrix, counts.size_sums, counts.is_ragged)
            mixing = solution[0][None, :, : self.dim]
        return pa.table({"mixing": to_list_array(mixing.reshape(len(mixing), -1))})

    def _apply_mixing(self, counts: GelCounts, table: pa.Table) -> tuple[GelCounts, np.ndarray]:
        """Return the counts to project, and the matrix that maps a level's counts to its row of the axes V."""
        mixing = to_matrix(table["mixing"]).reshape(len(table), counts.size_sums.totals.sums.shape[1], -1)
        return (counts.apply_mixing(mixing), np.eye(mixing.shape[2])) if self.is_partitioned else (counts, mixing[0])

    def features(self, state: FitState) -> list[Feature]:
        config = self._build_config(state)
        counts, name = self._build_counts(config, state), self._get_solution_name(config)
        mixed, mixing = self._apply_mixing(counts, state.get_table(f"axes/{name}"))
        axes, rank = [totals.sums @ mixing for totals in mixed.level_totals], mixing.shape[1]
        extra, policy = None, None
        if rank < (self.dim or 0):
            frequent = FrequentColumns.from_indices(_select_frequent_columns(counts), counts.offsets)
            extra = ExtraAxes(frequent, to_matrix(state.get_table(f"fill/{name}")["axes"]))
        if config.cross_fit:
            fold_kernels = mixed.build_fold_kernels(lambda totals: totals.sums @ mixing, self.numFolds)
            fold_scales = counts.get_fold_scales(self.numFolds)
            training_kernel = OutOfFoldProjection(counts.mappers, extra, fold_kernels, fold_scales)
            policy = LeakagePolicy(self.create_row_matcher(state), self.rows, training_kernel)
        names = [f"{'own' if position < rank else 'fill'}_{position}" for position in range(self.dim or rank)]
        kernel = Projection(counts.mappers, extra, axes)
        values = [
            LevelValues(item.vocabulary, names, partial(kernel.get_input_axes, index))
            for index, item in enumerate(counts.inputs)
        ]
        column = self.inputs[0]
        return [Feature(column, kernel, len(names), element_names=names, level_values=values, leakage_policy=policy)]


def _select_frequent_columns(counts: GelCounts) -> np.ndarray:
    weights = np.concatenate([totals.weight[1:] for totals in counts.level_totals])
    return np.sort(np.argsort(-weights.astype(np.float32), kind="stable")[:MAX_EXACT_DIMENSION])
