"""The encoding of `SequenceEncoder`, which embeds an entity's event sequence with a neural network."""

from dataclasses import replace
from functools import partial
from itertools import chain, repeat
from typing import Literal

import pyarrow as pa
from pydantic import PositiveInt

from ..algorithms.embeddings.initialization import InitialEmbedding
from ..algorithms.embeddings.sources import add_pretrained, find_unseen_row
from ..algorithms.embeddings.table_source import EmbeddingSource
from ..algorithms.events.encoding import EventEncoding
from ..algorithms.neural.encoding import NetworkEncoding, NetworkFactory, NetworkKernel, TrainedNetwork, TrainingSetup
from ..algorithms.neural.examples import ExampleBuilder, Standardizer
from ..algorithms.neural.sequence_inputs import EventStatistic, SequenceInputBuilder
from ..base.column_roles import ColumnRoles, assign_role
from ..base.encoding import ColumnEncoding
from ..base.feature import Feature
from ..base.fit_state import FitState
from ..base.label_params import reject_label_input, resolve_label
from ..base.params import NO_REFIT, Dim, HasLabelParams, HasRareLevelParams, Name, Names, define_param
from ..base.registry import register_encoding
from ..base.solver import Solver
from ..base.vocabulary import Vocabulary
from ..core.arrays import Arrays, arrays_to_table, table_to_arrays
from ..core.errors import CatsparkError
from ..core.levels import hash_texts
from ..data.schema import ATOMIC_KINDS, Schema
from ..statistics.base import LevelCounts, Statistic, Tables
from ..statistics.histogram import NumericColumn
from ..statistics.labels import LabelSummary
from ..statistics.targets import Targets

_BODY_TABLE_NAME = "start/body"


@register_encoding
class Sequence(NetworkEncoding, EventEncoding, HasRareLevelParams, HasLabelParams):
    name = "SequenceEncoder"
    kind = "sequence"

    labelCol: Name | None = define_param(None, "The label column; if unset, the network is an autoencoder.")  # type: ignore[assignment]
    method: Literal["auto", "gru", "attention", "lstm_cnn"] = define_param(
        "auto", "The network architecture; 'auto' is 'attention' with a label and 'gru' without one."
    )
    numericCols: Names | None = define_param(None, "The numeric columns of the events that the network also receives.")
    contextCols: Names | None = define_param(None, "The categorical columns of the row that the network also receives.")
    errorCol: Name | None = define_param(None, "The output column of the autoencoder's reconstruction error.", NO_REFIT)
    dim: Dim = 32
    codeDim: Dim = define_param(16, "The embedding dimension of each input that has no pretrained table.")
    hiddenUnits: PositiveInt = define_param(64, "The number of units in each recurrent layer.")
    maxLength: int = define_param(128, "The maximum number of events per row; the latest are kept.", ge=1, le=4096)
    maxLevels: int | None = define_param(100_000, "The maximum number of codes; the rest share the rare index.", ge=1)
    tables: list[EmbeddingSource | None] | None = define_param(None, "The initial embedding table of each input.")
    freeze: bool = define_param(False, "Whether the pretrained vectors stay fixed in training.")
    warmStart: Name | None = define_param(None, "The path of a saved SequenceEncoder model to fine-tune.")
    batchSize: PositiveInt = define_param(64, "The number of examples per training step, summed over all workers.")

    @property
    def tags(self) -> frozenset[str]:
        return super().tags | ({"in-sample"} if self.uses_label else set())

    @property
    def resolved_method(self) -> str:
        return self.method if self.method != "auto" else "attention" if self.uses_label else "gru"

    @property
    def is_assembled(self) -> bool:
        return False

    @property
    def event_columns(self) -> list[str]:
        return self.inputs + (self.numericCols or [])

    @property
    def source_columns(self) -> list[str]:
        return super().source_columns + (self.contextCols or [])

    def get_feature_names(self) -> list[str]:
        if self.outputCols:
            raise CatsparkError("outputCols is set, but all inputs produce one output; set outputCol instead")
        return [self.outputCol or self.kind, *filter(None, [self.errorCol])]

    def check_schema(self, schema: Schema) -> None:
        super().check_schema(schema)
        schema.check_kinds(self.contextCols or [], ATOMIC_KINDS, "use scalar columns in contextCols")
        if self.errorCol and self.uses_label:
            raise CatsparkError("only the autoencoder has an error; unset errorCol or labelCol")
        if self.tables and (self.warmStart or len(self.tables) != len(self.inputs)):
            raise CatsparkError("tables requires one entry per input (a table or None), and warmStart must be unset")

    def get_count_statistic(self, column: str, schema: Schema) -> Statistic:
        return super().get_count_statistic(column, schema) if column in self.inputs else LevelCounts(column)

    def _build_numeric_summaries(self, state: FitState) -> list[Statistic]:
        window = self.get_window(state.schema, state.resolver)
        return [EventStatistic(LabelSummary(NumericColumn(column)), window) for column in self.numericCols or []]

    def statistics(self, state: FitState) -> list[Statistic]:
        statistics = [*super().statistics(state), *map(LevelCounts, self.contextCols or [])]
        statistics += self._build_numeric_summaries(state)
        if self.uses_label:
            row_columns = [name for name in self.source_columns if name in state.schema]
            reject_label_input(str(self.labelCol), state.schema, row_columns)
            statistics.append(LabelSummary(resolve_label(self, state.schema)))
        return statistics

    def get_column_roles(self) -> ColumnRoles:
        return [*super().get_column_roles(), *assign_role(self.contextCols, "category")]

    def _get_targets(self, state: FitState) -> Targets | None:
        if not self.uses_label:
            return None
        label = resolve_label(self, state.schema)
        return Targets.from_summary(label, state[LabelSummary(label)], self.labelType, self.positiveLabel)

    def _build_inputs(
        self, state: FitState, embeddings: list[InitialEmbedding], body: Arrays, is_training: bool
    ) -> tuple[SequenceInputBuilder, NetworkFactory]:
        from ..algorithms.neural.fused_embedding import LevelTable
        from ..algorithms.neural.sequence import SequenceConfig, SequenceNetwork

        input_count, columns, targets = len(self.inputs), self.numericCols or [], self._get_targets(state)
        summaries = [state[statistic] for statistic in self._build_numeric_summaries(state)]
        standardizer = Standardizer.from_summaries(columns, summaries) if columns else None
        indexes = [embedding.vocabulary.level_index for embedding in embeddings]
        counts = [embedding.vocabulary.get_counts() for embedding in embeddings]
        tables = [
            LevelTable(count, index.fallback_index, embedding.width, embedding.vectors, self.freeze)
            for count, index, embedding in zip(counts, indexes, embeddings)
        ]
        priors, window = targets.class_priors if targets else None, self.get_window(state.schema, state.resolver)
        code_counts, code_indexes, context_indexes = counts[:input_count], indexes[:input_count], indexes[input_count:]
        config = SequenceConfig(self.resolved_method, self.hiddenUnits, self.dim, len(columns), code_counts, priors)
        builder = SequenceInputBuilder(window, code_indexes, standardizer, context_indexes, self.maxLength, is_training)
        return builder, partial(SequenceNetwork, tables, config, body, bool(self.errorCol))

    def solve(self, solver: Solver) -> None:
        for source in filter(None, self.tables or []):
            add_pretrained(source, solver)
        if self.warmStart:
            names = [*map(str, range(len(self.inputs + (self.contextCols or [])))), "body"]
            solver.add_tables("start", names, lambda: self._load_warm_start(solver, len(names)))
        super().solve(solver)

    def prepare_training(self, state: FitState) -> TrainingSetup:
        builder, factory = self._build_inputs(state, *self._load_initial_weights(state), is_training=True)
        label = resolve_label(self, state.schema) if self.uses_label else None
        return ExampleBuilder(builder, label, self._get_targets(state)), factory

    def features(self, state: FitState) -> list[Feature]:
        (initial, _), (weights, history) = self._load_initial_weights(state), self.get_weights(state)
        names = [f"tables.{position}.vectors.weight" for position in range(len(initial))]
        # Pretrained codes that do not occur in the training data are added to the tables only after training.
        trained = [embedding.to_embedding(weights[name], self) for embedding, name in zip(initial, names)]
        extended = [InitialEmbedding(new.vocabulary, old.width) for new, old in zip(trained, initial)]
        builder, factory = self._build_inputs(state, extended, {}, is_training=False)
        weights = weights | {name: embedding.vectors for name, embedding in zip(names, trained)}
        network, column, dim = TrainedNetwork(factory, weights, self.device), self.inputs[0], self.dim
        kernel = NetworkKernel(builder, network, 0, dim)
        vector = Feature(column, kernel, dim, is_float32=True, element_names=range(dim))
        errors = [Feature(column, NetworkKernel(builder, network, dim, None))] if self.errorCol else []
        return [replace(vector, level_values=trained, history=history), *errors]

    def _load_initial_weights(self, state: FitState) -> tuple[list[InitialEmbedding], Arrays]:
        """Return the initial embeddings of the inputs and then of `contextCols`, and the network body's weights."""
        columns = self.inputs + (self.contextCols or [])
        counts = (state[self.get_count_statistic(column, state.schema)] for column in columns)
        vocabularies = [Vocabulary.from_counts(name, table, self, ordered=True) for name, table in zip(columns, counts)]
        if not len(vocabularies[0]):
            raise CatsparkError("no row has an event in its window; check that entities and times match the events'")
        embeddings = []
        if self.warmStart or _BODY_TABLE_NAME in state.visible_tables:
            for position, vocabulary in enumerate(vocabularies):
                table = state.get_table(f"start/{position}")
                embeddings.append(InitialEmbedding.from_table(vocabulary, table, find_unseen_row({}, table), self))
            return embeddings, table_to_arrays(state.get_table(_BODY_TABLE_NAME))
        for vocabulary, source in zip(vocabularies, chain(self.tables or [], repeat(None))):
            dim: Literal["auto"] | int = "auto" if source else self.codeDim
            embeddings.append(InitialEmbedding.from_source(vocabulary, state, source, self, dim))
        return embeddings, {}

    def _load_warm_start(self, solver: Solver, table_count: int) -> Tables:
        model = solver.load_model(solver.state.resolver.resolve_path(str(self.warmStart)), None)
        if len(tables := export_warm_start(model.parts, model.features_by_part)) != table_count:
            raise CatsparkError("the warmStart model has other columns; set the same number of inputs and contextCols")
        return {name.removeprefix("start/"): table for name, table in tables.items()}


def export_warm_start(parts: list[ColumnEncoding], features_by_part: list[list[Feature]]) -> Tables:
    """Return the tables that initialize a fine-tuning run: all weights of a model's network except its head."""
    for part, (feature, *_) in zip(parts, features_by_part):
        if isinstance(part, Sequence) and isinstance(feature.kernel, NetworkKernel):
            weights = feature.kernel.network.weights.items()
            body = {name.removeprefix("body."): array for name, array in weights if name.startswith("body.")}
            tables = {_BODY_TABLE_NAME: arrays_to_table(body)}
            for position, embedding in enumerate(feature.level_values):
                levels, vectors = embedding.to_table().columns  # type: ignore[attr-defined]
                keys = hash_texts(levels.combine_chunks())
                tables[f"start/{position}"] = pa.table({"key": keys, "level": levels, "vector": vectors})
            return tables
    raise CatsparkError("warmStart holds no SequenceEncoder; set it to the path of a saved SequenceEncoder model")
