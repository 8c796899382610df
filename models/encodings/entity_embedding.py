"""The encoding of `EntityEmbeddingEncoder`, which learns embeddings by training a network to predict the label."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np
from pydantic import PositiveInt

from ..algorithms.embeddings.bags import ListBagBuilder, PaddedBagKernel
from ..algorithms.embeddings.embedding import Embedding
from ..algorithms.embeddings.hashed import IDS_PER_BUCKET, HashEmbeddingKernel
from ..algorithms.embeddings.initialization import InitialEmbedding, get_auto_width
from ..algorithms.embeddings.lookup import EmbeddingEncoding, EmbeddingTable, PoolingKernel
from ..algorithms.embeddings.sources import add_pretrained
from ..algorithms.embeddings.table_source import EmbeddingSource
from ..algorithms.neural.encoding import create_training_job
from ..algorithms.neural.examples import ExampleBuilder, RowInputBuilder, Standardizer, create_moments
from ..base.column_roles import ColumnRoles, assign_role
from ..base.feature import Feature
from ..base.fit_state import FitState
from ..base.kernels import CodeKernel, HashBucketKernel, Kernel
from ..base.label_params import reject_label_input, resolve_label
from ..base.list_features import compute_buckets
from ..base.params import SHARED, Dim, HasLabelParams, HasRareLevelParams, HasTrainingParams, Names, define_param
from ..base.registry import register_encoding
from ..base.shared_vocabulary import VocabularyEncoding
from ..base.solver import Solver
from ..base.training_job import TrainingJob
from ..base.vocabulary import Vocabulary
from ..core.arrays import to_matrix
from ..core.errors import CatsparkError
from ..data.item_lists import ListReader, is_list_column
from ..data.schema import ATOMIC_KINDS, NUMERIC_KINDS, Schema
from ..statistics.base import Statistic
from ..statistics.item_counts import MaxListLengths
from ..statistics.labels import LabelSummary
from ..statistics.targets import Targets

_MAX_DEFAULT_BAG_SIZE = 256
"""Training pads every array to one length, so without `maxLength` it reads at most this many items of each."""


@register_encoding
class EntityEmbedding(EmbeddingEncoding, VocabularyEncoding, HasRareLevelParams, HasLabelParams, HasTrainingParams):
    name = "EntityEmbeddingEncoder"

    dim: Literal["auto"] | Dim = define_param("auto", "The embedding dimension; 'auto' depends on the level count.")
    numericCols: Names | None = define_param(None, "The numeric columns that the network also receives.", SHARED)
    hiddenUnits: list[PositiveInt] = define_param([128, 64], "The number of units in each dense layer.")
    tables: list[EmbeddingSource | None] | None = define_param(None, "The initial embedding table of each input.")
    freeze: bool = define_param(False, "Whether the pretrained vectors from tables stay fixed in training.")
    numFeatures: int | None = define_param(
        None, "If set, each input gets a hash embedding with this many shared vectors.", ge=1, le=2**22
    )
    pooling: Literal["mean", "sum", "max"] = define_param("mean", "The reduction of the item vectors of an array.")
    maxLength: int | None = define_param(None, "Keeps only this many items at the end of each array.", ge=1, le=10_000)

    @property
    def tags(self) -> frozenset[str]:
        return frozenset({"in-sample", "iterative", "several passes"})

    def check_inputs(self, schema: Schema) -> None:
        schema.check_kinds(self.inputs, (*ATOMIC_KINDS, "array"), "use atomic values or arrays of them")

    def statistics(self, state: FitState) -> list[Statistic]:
        if self.tables and (self.numFeatures or len(self.tables) != len(self.vocabulary_groups)):
            entries = "one entry with sharedVocabulary" if self.sharedVocabulary else "one entry per input"
            raise CatsparkError(f"tables requires {entries} (a table or None), and numFeatures must be unset")
        label, numeric_columns = resolve_label(self, state.schema), self.numericCols or []
        reject_label_input(self.labelCol, state.schema, self.inputs + numeric_columns)
        state.schema.check_kinds(numeric_columns, NUMERIC_KINDS, "numericCols must hold numbers")
        counts = [] if self.numFeatures else self.list_count_statistics(state.schema)
        return [LabelSummary(label), *counts, *([create_moments(numeric_columns, label)] if numeric_columns else [])]

    def get_column_roles(self) -> ColumnRoles:
        return [*super().get_column_roles(), *assign_role(self.numericCols, "number")]

    def solve(self, solver: Solver) -> None:
        for source in filter(None, self._sources):
            add_pretrained(source, solver)
        names = [name for index in range(len(self.vocabulary_groups)) for name in self._list_matrix_names(index)]
        solver.add_tables(self.trained_prefix, [*names, "history"], lambda: solver.train(self._build_job(solver)))

    def _list_matrix_names(self, table_index: int) -> list[str]:
        matrices = ["vectors", "importance"] if self.numFeatures else ["vectors"]
        return [f"{table_index}.{matrix}.weight" for matrix in matrices]

    def _get_table_index(self, column: str) -> int:
        return 0 if self.sharedVocabulary else self.inputs.index(column)

    def list_input_tables(self, column: str, schema: Schema) -> list[str]:
        names = [*self._list_matrix_names(self._get_table_index(column)), "history"]
        return [self.get_count_statistic(column, schema).name, *(f"{self.trained_prefix}/{name}" for name in names)]

    def get_positional_params(self, column: str) -> object:
        return self._sources[(index := self._get_table_index(column)) : index + 1]

    def features(self, state: FitState) -> list[Feature]:
        initial, prefix = self._create_initial_embeddings(state), self.trained_prefix
        features: list[Feature] = []
        for index, columns in enumerate(self.vocabulary_groups):
            tables = (state.get_table(f"{prefix}/{name}") for name in self._list_matrix_names(index))
            vectors, *importance = (np.array(to_matrix(table["vector"])) for table in tables)
            if initial:
                features += self._create_level_features(columns, initial[index].to_embedding(vectors, self), state)
            else:
                features += self._create_hash_features(columns, self.create_table(vectors), importance[0], state)
        return [replace(feature, history=state.get_table(f"{prefix}/history")) for feature in features]

    def _create_level_features(self, columns: list[str], shared: Embedding, state: FitState) -> Iterator[Feature]:
        vectors = self.create_table(shared.vectors)
        for column in columns:
            embedding = replace(shared, vocabulary=shared.vocabulary.with_column(column))
            is_list = is_list_column(column, state.schema)
            bag_builder = ListBagBuilder(embedding.vocabulary.level_index, None, self.maxLength, is_list)
            yield replace(
                self.create_feature(embedding, vectors), kernel=PoolingKernel(bag_builder, vectors, self.pooling)
            )

    def _create_hash_features(
        self, columns: list[str], vectors: EmbeddingTable, importance: np.ndarray, state: FitState
    ) -> Iterator[Feature]:
        width = vectors.values.shape[1] + 2
        for column in columns:
            reader, is_list = ListReader(column, self.maxLength), is_list_column(column, state.schema)
            kernel = HashEmbeddingKernel(reader, is_list, vectors, importance, self.pooling)
            yield Feature(column, kernel, width, is_float32=True, element_names=range(width))

    @property
    def _sources(self) -> list[EmbeddingSource | None]:
        return self.tables or [None] * len(self.vocabulary_groups)

    def _create_initial_embeddings(self, state: FitState) -> list[InitialEmbedding]:
        """Return one embedding per vocabulary, or none for hash embeddings."""
        embeddings = []
        for (column, *_), source in () if self.numFeatures else zip(self.vocabulary_groups, self._sources):
            counts = state[self.get_count_statistic(column, state.schema)]
            vocabulary = Vocabulary.from_counts(column, counts, self, ordered=True)
            embeddings.append(InitialEmbedding.from_source(vocabulary, state, source, self, self.dim))
        return embeddings

    def _compute_bag_sizes(self, solver: Solver) -> dict[str, int]:
        """Return the number of positions that training gives each array input."""
        if not (columns := tuple(name for name in self.inputs if is_list_column(name, solver.state.schema))):
            return {}
        lengths = solver.compute_statistic(MaxListLengths(columns))["length"].to_numpy()
        return dict(zip(columns, lengths.clip(1, self.maxLength or _MAX_DEFAULT_BAG_SIZE).tolist()))

    def _create_index_kernel(self, column: str, initial: list[InitialEmbedding], bag_size: int | None) -> Kernel:
        if self.numFeatures:
            id_count, reader = IDS_PER_BUCKET * self.numFeatures, ListReader(column, bag_size)
            compute_ids = partial(compute_buckets, id_count)
            return PaddedBagKernel(reader, compute_ids) if bag_size else HashBucketKernel(column, id_count)
        index = initial[self._get_table_index(column)].vocabulary.with_column(column).level_index
        return PaddedBagKernel(ListReader(column, bag_size), index.index_levels) if bag_size else CodeKernel(index)

    def _build_job(self, solver: Solver) -> TrainingJob:
        from ..algorithms.neural.entity import EntityNetwork
        from ..algorithms.neural.fused_embedding import (
            EmbeddingInput,
            FusedEmbedding,
            HashEmbedding,
            LevelEmbedding,
            LevelTable,
        )

        state, bag_sizes = solver.state, self._compute_bag_sizes(solver)
        label, columns = resolve_label(self, state.schema), self.numericCols or []
        initial, tables = self._create_initial_embeddings(state), []
        kernels = [self._create_index_kernel(column, initial, bag_sizes.get(column)) for column in self.inputs]
        groups = enumerate(self.vocabulary_groups)
        inputs = [EmbeddingInput(index, bag_sizes.get(column)) for index, group in groups for column in group]
        for embedding in initial:
            index, counts = embedding.vocabulary.level_index, embedding.vocabulary.get_counts()
            tables.append(LevelTable(counts, index.fallback_index, embedding.width, embedding.vectors, self.freeze))
        create_tables: Callable[[], FusedEmbedding] = partial(LevelEmbedding, tables, inputs, self.pooling)
        if bucket_count := self.numFeatures:
            width = get_auto_width(bucket_count) if self.dim == "auto" else self.dim
            sizes = len(self.vocabulary_groups), IDS_PER_BUCKET * bucket_count, bucket_count, width
            create_tables = partial(HashEmbedding, *sizes, inputs, self.pooling)
        targets = Targets.from_summary(label, state[LabelSummary(label)], self.labelType, self.positiveLabel)
        standardizer = Standardizer.from_moments(columns, state[create_moments(columns, label)]) if columns else None
        factory = partial(EntityNetwork, create_tables, len(columns), self.hiddenUnits, targets.class_priors)
        examples = ExampleBuilder(RowInputBuilder(kernels, [standardizer] if standardizer else []), label, targets)
        return create_training_job(examples, factory, self, self.device)
