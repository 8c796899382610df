"""The base class of networks that receive each column of a row as an index: a level's index, or a number's bin."""

from abc import abstractmethod
from dataclasses import replace

from ..algorithms.neural.encoding import NetworkEncoding, NetworkFactory, NetworkKernel, TrainedNetwork, TrainingSetup
from ..algorithms.neural.examples import ExampleBuilder, RowInputBuilder
from ..base.feature import Feature, LevelValues
from ..base.fit_state import FitState
from ..base.kernels import CodeKernel, Kernel
from ..base.params import HasRareLevelParams, define_param
from ..base.vocabulary import Vocabulary
from ..base.whole_row_encoding import WholeRowEncoding
from ..data.schema import ATOMIC_KINDS, Schema
from ..statistics.base import LevelCounts, Statistic
from .binning import Binning

NetworkInputs = tuple[RowInputBuilder, NetworkFactory, list[LevelValues]]


class SlottedEncoding(WholeRowEncoding, NetworkEncoding, HasRareLevelParams):
    numBins: int = define_param(16, "The maximum number of quantile bins for each numeric input.", ge=2, le=1000)
    maxLevels: int | None = define_param(2000, "The maximum number of levels; the rest share the rare index.", ge=1)

    def check_schema(self, schema: Schema) -> None:
        super().check_schema(schema)
        schema.check_kinds(self.inputs, ATOMIC_KINDS, "use scalar numeric or categorical columns")

    def get_numeric_inputs(self, schema: Schema) -> list[str]:
        return [column for column in self.inputs if self.is_number(column, schema)]

    def get_count_statistic(self, column: str, schema: Schema) -> Statistic | None:
        return None if column in self.get_numeric_inputs(schema) else LevelCounts(column)

    def _create_binning(self, column: str) -> Binning:
        return Binning(inputCol=column, numBins=self.numBins)

    def statistics(self, state: FitState) -> list[Statistic]:
        statistics = [*super().statistics(state)]
        for column in self.inputs:
            is_number = self.is_number(column, state.schema)
            statistics += self._create_binning(column).statistics(state) if is_number else [LevelCounts(column)]
        return statistics

    @abstractmethod
    def build_inputs(self, state: FitState) -> NetworkInputs:
        """Return the builder of the network's inputs, the factory of the network, and the levels of each column."""

    def prepare_training(self, state: FitState) -> TrainingSetup:
        input_builder, factory, _ = self.build_inputs(state)
        return ExampleBuilder(input_builder), factory

    def create_network_feature(self, state: FitState, start: int, width: int) -> Feature:
        """Return the feature of `width` outputs of the trained network, from output `start` on."""
        input_builder, factory, values = self.build_inputs(state)
        weights, history = self.get_weights(state)
        kernel = NetworkKernel(input_builder, TrainedNetwork(factory, weights, self.device), start, start + width)
        return Feature(self.inputs[0], kernel, width, level_values=values, history=history)

    def build_index_kernels(self, state: FitState, check_range: bool) -> tuple[list[Kernel], list[LevelValues]]:
        """Return each input's index kernel and levels. With `check_range`, out-of-range numbers count as unseen."""
        kernels, values = list[Kernel](), []
        for column in self.inputs:
            if self.is_number(column, state.schema):
                binning = self._create_binning(column)
                (vocabulary, index), summary = binning.build_bins(column, state), binning.get_summary(column, state)
                index = replace(index, low=summary["low"], high=summary["high"]) if check_range else index
                kernels.append(CodeKernel(index))
            else:
                vocabulary = Vocabulary.from_counts(column, state[LevelCounts(column)], self, ordered=True)
                kernels.append(CodeKernel(vocabulary.level_index))
            values.append(LevelValues(vocabulary))
        return kernels, values
