"""GEL's statistics as arrays of per-class indicator counts, grouped by level, fold and partition."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from ...base.fit_state import FitState
from ...base.kernels import Formula, OutOfFoldKernel
from ...base.params import HasRareLevelParams
from ...base.solver import Solver
from ...base.vocabulary import Vocabulary
from ...core.errors import CatsparkError
from ...core.levels import find_representative_indices, hash_texts
from ...core.quantiles import Bins, compute_quantile_edges
from ...core.threads import map_in_threads
from ...statistics.labels import get_weights
from ...statistics.targets import Targets, Totals
from .indicators import SIZE_WEIGHTED_PREFIX, GelConfig, IndicatorMapper, IndicatorSums, RowSizeSums


@dataclass(frozen=True)
class GroupSums:
    indices: np.ndarray
    """The level index of each group or, for `RowSizeSums`, its row size."""
    folds: np.ndarray
    partitions: np.ndarray
    totals: Totals
    """The weight of each class and, if row sizes vary, that weight multiplied by the row size."""

    @classmethod
    def from_table(cls, table: pa.Table, indices: np.ndarray, targets: Targets | None) -> "GroupSums":
        def split_by_class(sums: pa.Table) -> list[np.ndarray]:
            if targets is None:
                return [get_weights(sums)[:, None]]
            totals = targets.read_totals(sums)
            return [totals.weight[:, None] - totals.sums, totals.sums] if targets.type == "binary" else [totals.sums]

        def get_column(name: str) -> np.ndarray:
            return table[name].to_numpy() if name in table.column_names else np.zeros(len(table), np.int8)

        names = [name for name in table.column_names if name.startswith(SIZE_WEIGHTED_PREFIX)]
        size_weighted = {name.removeprefix(SIZE_WEIGHTED_PREFIX): table[name] for name in names}
        sums = np.hstack(split_by_class(table) + (split_by_class(pa.table(size_weighted)) if size_weighted else []))
        return cls(indices, get_column("fold"), get_column("partition"), Totals(get_weights(table), sums))

    def take(self, rows: np.ndarray) -> "GroupSums":
        return GroupSums(self.indices[rows], self.folds[rows], self.partitions[rows], self.totals.take(rows))

    def split_by_partition(self) -> list[np.ndarray]:
        """Return the positions of the groups of each partition."""
        order = np.argsort(self.partitions, kind="stable")
        return np.split(order, np.flatnonzero(np.diff(self.partitions[order], prepend=-1)))[1:]


def _get_edges_name(sums: IndicatorSums, max_bins: int) -> str:
    return f"edges/{max_bins}/{sums.name}"


def add_bin_edges(solver: Solver, sums: IndicatorSums, max_bins: int) -> None:
    def compute_edges() -> pa.Table:
        table = solver.state[sums]
        return pa.table({"edge": compute_quantile_edges(table["key"].to_numpy(), get_weights(table), max_bins)})

    solver.add_table(_get_edges_name(sums, max_bins), compute_edges)


@dataclass(frozen=True)
class InputCounts:
    """The counts of one input's columns of W."""

    mapper: IndicatorMapper
    vocabulary: Vocabulary
    groups: GroupSums

    @classmethod
    def from_sums(
        cls, sums: IndicatorSums, state: FitState, targets: Targets | None, params: HasRareLevelParams, max_bins: int
    ) -> "InputCounts":
        table, column, bins = state[sums], sums.input.column, None
        keys = table["key"].to_numpy()
        if sums.input.kind == "number":
            edges = state.get_table(_get_edges_name(sums, max_bins))
            bins = Bins(edges["edge"].to_numpy())
            codes, unique_keys = pd.factorize(bins.get_indices(keys), sort=True)
            text = bins.names.take(unique_keys)
            unique_keys = hash_texts(text)
        else:
            # Sorting by key makes the order of summation independent of how the rows were partitioned.
            codes, unique_keys = pd.factorize(keys, sort=True)
            text = table["level"].take(find_representative_indices(codes))
        row_counts = np.bincount(codes, table["rows"].to_numpy(), len(unique_keys)).astype(np.int64)
        levels = pa.table({"key": unique_keys, "rows": row_counts, "level": text})
        if bins:
            vocabulary = Vocabulary.from_ordered_table(column, levels, len(levels), params)
        else:
            vocabulary = Vocabulary.from_counts(column, levels, params, ordered=False)
        level_index = vocabulary.level_index
        indices = level_index.index_keys(unique_keys)[codes] if level_index.fallback_index else codes + 1
        groups = GroupSums.from_table(table, indices, targets)
        return cls(IndicatorMapper(sums.input, level_index, bins), vocabulary, groups)


@dataclass(frozen=True)
class GelCounts:
    """The counts of all inputs. The columns of W are each input's level indices from 1, concatenated."""

    inputs: list[InputCounts]
    size_sums: GroupSums
    is_ragged: bool
    """Whether rows may differ in their number of indicators."""

    @classmethod
    def from_state(
        cls, config: GelConfig, state: FitState, targets: Targets | None, params: HasRareLevelParams, max_bins: int
    ) -> "GelCounts":
        statistics = [IndicatorSums(config, source) for source in config.inputs]
        inputs = map_in_threads(lambda sums: InputCounts.from_sums(sums, state, targets, params, max_bins), statistics)
        if not any(len(counts.groups.indices) for counts in inputs):
            raise CatsparkError("no row has both a value and a weight above 0; check inputCols and weightCol")
        sizes = state[RowSizeSums(config)]
        sizes = sizes.sort_by([(name, "ascending") for name in ("key", "fold") if name in sizes.column_names])
        return cls(inputs, GroupSums.from_table(sizes, sizes["key"].to_numpy(), targets), bool(config.array_inputs))

    @property
    def mappers(self) -> list[IndicatorMapper]:
        return [counts.mapper for counts in self.inputs]

    @cached_property
    def offsets(self) -> np.ndarray:
        """Each input's first column of W, followed by the column count."""
        return np.cumsum([0, *(counts.vocabulary.size - 1 for counts in self.inputs)])

    @cached_property
    def level_totals(self) -> list[Totals]:
        return map_in_threads(
            lambda counts: counts.groups.totals.sum_by_group(counts.groups.indices, counts.vocabulary.size), self.inputs
        )

    @cached_property
    def matrix(self) -> np.ndarray:
        """The counts of each column of W."""
        return np.concatenate([totals.sums[1:] for totals in self.level_totals])

    @property
    def pooled_matrix(self) -> np.ndarray:
        """`matrix`, summed over the classes."""
        return self.matrix.reshape(len(self.matrix), 1 + self.is_ragged, -1).sum(axis=2)

    @cached_property
    def groups(self) -> GroupSums:
        """The groups of all inputs, indexed by their column of W."""
        parts = [
            (sums.indices + offset - 1, sums.folds, sums.partitions, sums.totals.weight, sums.totals.sums)
            for sums, offset in zip((counts.groups for counts in self.inputs), self.offsets)
        ]
        indices, folds, partitions, weight, sums = map(np.concatenate, zip(*parts))
        return GroupSums(indices, folds, partitions, Totals(weight, sums))

    def apply_mixing(self, matrices: np.ndarray) -> "GelCounts":
        """Return a copy in which each group's counts are multiplied by its partition's entry of `matrices`."""
        partitions = np.unique(self.groups.partitions)

        def mix_groups(groups: GroupSums) -> GroupSums:
            sums = np.empty((len(groups.indices), matrices.shape[2]))
            for positions in groups.split_by_partition():
                # Separate statements, because mypy takes minutes to resolve nested NumPy overloads.
                partition = int(groups.partitions[positions[0]])
                matrix: np.ndarray = matrices[int(partitions.searchsorted(partition))]
                sums[positions] = groups.totals.sums[positions] @ matrix
            return replace(groups, totals=Totals(groups.totals.weight, sums))

        return replace(self, inputs=[replace(counts, groups=mix_groups(counts.groups)) for counts in self.inputs])

    def build_fold_kernels(self, formula: Formula, count: int) -> list[OutOfFoldKernel]:
        """Return one kernel per input, for `count` folds."""

        def build_kernel(counts: InputCounts, totals: Totals) -> OutOfFoldKernel:
            index, sums = counts.vocabulary.level_index, counts.groups
            return OutOfFoldKernel.from_totals(index, totals, formula, sums.totals, sums.indices, sums.folds, count)

        return map_in_threads(lambda pair: build_kernel(*pair), zip(self.inputs, self.level_totals))

    def get_fold_scales(self, fold_count: int) -> np.ndarray:
        """Return 1, followed by the ratio of the total weight to the out-of-fold weight for each fold."""
        weights = np.bincount(self.size_sums.folds + 1, self.size_sums.totals.weight, fold_count + 1)
        complements = weights.sum() - weights
        return np.divide(weights.sum(), complements, out=np.zeros(fold_count + 1), where=complements > 0)
