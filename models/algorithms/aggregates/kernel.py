"""The kernel that combines the statistics of a row's level with the row's own values."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ...base.aggregate_params import FillValue, fill_undefined
from ...base.kernels import Block, IndexedKernel
from ...data.batch import Batch, RequiredInputs
from ...matching.row_matcher import TrainingRows
from ...statistics.cells import Fields
from ...statistics.value_aggregates import read_finite_numbers
from .formulas import NEUTRAL_VALUES, compute_row_statistic


class StatisticsSource(Protocol):
    @property
    def required_inputs(self) -> RequiredInputs: ...

    def get_statistics(self, batch: Batch) -> list[Fields]:
        """Return, for each value column, the statistics of each row's level by name. Undefined ones are NaN."""


@dataclass(frozen=True)
class StoredStatistics(IndexedKernel):
    """The `StatisticsSource` that reads all training rows."""

    by_level: list[Fields]

    def get_statistics(self, batch: Batch) -> list[Fields]:
        indices = self.level_index.get_indices(batch)
        return [{name: values.take(indices) for name, values in fields.items()} for fields in self.by_level]


@dataclass(frozen=True)
class AggregateKernel:
    source: StatisticsSource
    value_columns: list[str]
    names: list[str]
    fill_value: FillValue

    @property
    def required_inputs(self) -> RequiredInputs:
        reads_values = not NEUTRAL_VALUES.keys().isdisjoint(self.names)
        return self.source.required_inputs | RequiredInputs.from_columns(self.value_columns * reads_values)

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        features = []
        for column, statistics in zip(self.value_columns, self.source.get_statistics(batch)):
            for name in self.names:
                if name in NEUTRAL_VALUES:
                    statistics[name] = compute_row_statistic(
                        name, read_finite_numbers(batch, column), statistics["mean"]
                    )
                features.append(fill_undefined(statistics[name], self.fill_value, NEUTRAL_VALUES.get(name, 0)))
        return np.stack(features).T
