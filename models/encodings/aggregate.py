"""The encoding of `AggregateEncoder`, which outputs statistics of other columns within each level."""

from collections.abc import Iterable
from typing import Annotated, Literal

import numpy as np
import pyarrow as pa
from pydantic import Field

from ..algorithms.aggregates import formulas
from ..algorithms.aggregates.kernel import AggregateKernel, StoredStatistics
from ..algorithms.aggregates.temporal import DistinctCounter, TemporalStatistics, accumulate_aggregates
from ..base.aggregate_params import DISTINCT_ELEMENTS, HasFillValue, fill_undefined
from ..base.column_roles import ColumnRole
from ..base.feature import Feature, LevelValues
from ..base.fit_state import FitState
from ..base.kernels import Kernel, LookupKernel
from ..base.params import SHARED, HasRareLevelParams, Name, Names, define_param
from ..base.recency import Recency
from ..base.recency_encoding import RecencyEncoding, index_cells
from ..base.registry import register_encoding
from ..base.vocabulary import Vocabulary
from ..core.arrays import factorize
from ..core.errors import CatsparkError
from ..core.threads import map_in_threads
from ..data.interactions import split_interaction
from ..data.schema import ATOMIC_KINDS, NUMERIC_KINDS, Schema
from ..statistics.base import LevelCounts, Statistic
from ..statistics.cells import CellCounts, CellStatistic, Fields, read_fields, reduce_fields
from ..statistics.value_aggregates import DistinctValues, ValueAggregates

_StatisticName = Literal[formulas.LevelStatistic, formulas.RowStatistic]


@register_encoding
class Aggregate(RecencyEncoding, HasRareLevelParams, HasFillValue):
    name = "AggregateEncoder"
    kind = "aggregate"
    freeze_mode = "nothing"

    valueCols: Annotated[Names, DISTINCT_ELEMENTS] | None = define_param(None, "The columns to aggregate by level.")
    statistics: Annotated[list[_StatisticName], Field(min_length=1), DISTINCT_ELEMENTS] = define_param(  # type: ignore[assignment]
        ["mean", "std"], "The statistics of each value column; 'difference' and 'ratio' compare a row with the mean."
    )
    labelCol: Name = define_param("label", "Names the label column, which must not be among valueCols.", SHARED)

    @property
    def value_columns(self) -> list[str]:
        if not self.valueCols:
            raise CatsparkError("set valueCols to the columns to aggregate, such as valueCols=['price']")
        return self.valueCols

    @property
    def source_columns(self) -> list[str]:
        return [*self.inputs, *(self.valueCols or [])]

    @property
    def _reads_row_values(self) -> bool:
        return not formulas.NEUTRAL_VALUES.keys().isdisjoint(self.statistics)

    def get_input_role(self, column: str) -> ColumnRole:
        return "number" if column in (self.valueCols or []) and self.statistics != ["distinct"] else "category"

    def reject_labels(self, labels: Iterable[str]) -> None:
        labels = set(map(str.lower, labels))
        for name in (name for column in self.valueCols or [] for name in (column, *split_interaction(column))):
            if name.lower() in labels:
                raise CatsparkError(
                    f"valueCols has the label {name!r}, so each row's features would contain its own label; "
                    "use TargetEncoder, or set labelCol if another column is the label"
                )

    def check_schema(self, schema: Schema) -> None:
        super().check_schema(schema)
        self.reject_labels([self.labelCol])
        if self._reads_row_values:  # Otherwise only the fit needs the value columns.
            self._check_value_columns(schema)

    def _check_value_columns(self, schema: Schema) -> None:
        schema.check_kinds(self.value_columns, ATOMIC_KINDS, "valueCols must have scalar types")
        if self.statistics != ["distinct"]:
            remedy = "cast it to a number, or aggregate it in another encoder with statistics=['distinct']"
            schema.check_kinds(self.value_columns, NUMERIC_KINDS, remedy)

    def list_statistics(self, state: FitState) -> list[Statistic]:
        self._check_value_columns(state.schema)
        recency, statistics = self.get_recency(state), list[Statistic]()
        for column in self.inputs:
            statistics += [LevelCounts(column), *self._list_distinct_statistics(column, recency, state.schema)]
            statistics += filter(None, [self._get_cell_statistic(column, recency)])
        return statistics

    def _get_cell_statistic(self, column: str, recency: Recency | None) -> CellStatistic | None:
        time_column = recency.time_column if recency else None
        if aggregates := formulas.list_aggregates(self.statistics):
            return ValueAggregates(column, time_column, tuple(self.value_columns), aggregates)
        return CellCounts(column, time_column) if time_column else None

    def _list_distinct_statistics(self, column: str, recency: Recency | None, schema: Schema) -> list[DistinctValues]:
        names = self.value_columns * ("distinct" in self.statistics)
        time_column = recency.time_column if recency else None
        return [
            DistinctValues(column, time_column, name, schema[name].dtype in ("float32", "float64")) for name in names
        ]

    def features(self, state: FitState) -> list[Feature]:
        return map_in_threads(lambda column: self._create_feature(column, state), self.inputs)

    def _create_feature(self, column: str, state: FitState) -> Feature:
        vocabulary = Vocabulary.from_counts(column, state[LevelCounts(column)], self, ordered=False)
        cell_statistic = self._get_cell_statistic(column, recency := self.get_recency(state))
        cells = state[cell_statistic] if cell_statistic else pa.table({"key": pa.array([], pa.int64())})
        distinct_tables = [state[item] for item in self._list_distinct_statistics(column, recency, state.schema)]
        by_level = self._compute_level_statistics(vocabulary, cells, distinct_tables)
        level_names = [f"{value}_{name}" for value, fields in zip(self.value_columns, by_level) for name in fields]
        level_matrix = np.column_stack([values for fields in by_level for values in fields.values()])
        level_matrix = fill_undefined(level_matrix, self.fillValue, 0)
        kernel: Kernel = LookupKernel(vocabulary.level_index, level_matrix)
        if self._reads_row_values:
            kernel = self._create_kernel(StoredStatistics(vocabulary.level_index, by_level))
        names = [f"{value}_{name}" for value in self.value_columns for name in self.statistics]
        level_values = [LevelValues(vocabulary, level_names, level_matrix)]
        feature = Feature(column, kernel, len(names), element_names=names, level_values=level_values)
        if not recency:
            return feature
        source = self._index_by_time(vocabulary, cells, distinct_tables, recency)
        return self.add_temporal_kernel(feature, self._create_kernel(source))

    def _create_kernel(self, source: StoredStatistics | TemporalStatistics) -> Kernel:
        return AggregateKernel(source, self.value_columns, list(self.statistics), self.fillValue)

    def _compute_level_statistics(
        self, vocabulary: Vocabulary, cells: pa.Table, distinct_tables: list[pa.Table]
    ) -> list[Fields]:
        """Return, for each value column, its statistics over all training rows by level index.

        If `fillValue` is 'auto', the statistic of all levels replaces an undefined one.
        """
        size, index_keys = vocabulary.size, vocabulary.level_index.index_keys
        level_fields = reduce_fields(read_fields(cells), index_keys(cells["key"].to_numpy()), size)
        overall_fields = reduce_fields(level_fields, np.zeros(size, np.intp), 1)
        names, results = formulas.list_level_statistics(self.statistics), []
        for number in range(len(self.value_columns)):
            aggregates, overall = _select_fields(level_fields, number), _select_fields(overall_fields, number)
            if distinct_tables:
                keys, values = (distinct_tables[number][name].to_numpy() for name in ("key", "value"))
                _, pairs = factorize(factorize(values)[0] * size + index_keys(keys))
                aggregates["distinct"], overall["distinct"] = np.bincount(pairs % size, minlength=size), np.zeros(1)
            by_name = {name: formulas.compute_level_statistic(name, aggregates, 1.0) for name in names}
            for name in names if self.fillValue == "auto" else ():
                by_name[name] = fill_undefined(
                    by_name[name], "auto", formulas.compute_level_statistic(name, overall, 1.0)[0]
                )
            results.append(by_name)
        return results

    def _index_by_time(
        self, vocabulary: Vocabulary, cells: pa.Table, distinct_tables: list[pa.Table], recency: Recency
    ) -> TemporalStatistics:
        index, sorted_cells = index_cells(recency, vocabulary, cells)
        fields, level_index, counters = read_fields(sorted_cells), vocabulary.level_index, []
        running = [accumulate_aggregates(index, _select_fields(fields, i)) for i in range(len(self.value_columns))]
        for table in distinct_tables:
            keys, values, times = (table[name].to_numpy() for name in ("key", "value", "time"))
            occurrences = level_index.index_keys(keys), values, times
            counters.append(DistinctCounter.from_occurrences(*occurrences, vocabulary.size, recency.window))
        return TemporalStatistics(
            level_index, index, formulas.list_level_statistics(self.statistics), running, counters
        )


def _select_fields(fields: Fields, number: int) -> Fields:
    """Return the aggregates of the value column with index `number`."""
    selected = {name.partition(":")[0]: values for name, values in fields.items() if name.endswith(f":{number}")}
    return selected | ({"pairs": formulas.count_pairs(selected["count"])} if "squares" in selected else {})
