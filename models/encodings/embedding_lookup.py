"""The encoding of `EmbeddingLookup`, which maps levels to pretrained vectors."""

from dataclasses import replace
from typing import Literal

import numpy as np
import pyarrow as pa

from ..algorithms.embeddings.bags import BagBuilder
from ..algorithms.embeddings.embedding import Embedding
from ..algorithms.embeddings.lookup import EmbeddingTable, PaddedLookupKernel, Pooling, PoolingEncoding, PoolingKernel
from ..algorithms.embeddings.remote_tables import RemoteEmbeddingTable, VectorKernel
from ..algorithms.embeddings.sources import add_pretrained, find_unseen_row, find_unseen_vector
from ..algorithms.embeddings.table_source import EmbeddingSource, TableSource, get_table_name, normalize_source
from ..base.feature import Feature
from ..base.fit_state import FitState
from ..base.list_features import HasListParams, add_padding
from ..base.params import NO_REFIT, HandleUnseen, HasMaxCollectedLevels, HasRareLevelParams, Name, define_param
from ..base.registry import register_encoding
from ..base.solver import Solver
from ..base.vocabulary import Vocabulary
from ..core.errors import CatsparkError
from ..data.item_lists import ListReader
from ..data.schema import ATOMIC_KINDS, Schema
from ..data.tokenization import Tokenizer
from ..statistics.base import LevelCounts, Statistic
from ..statistics.ngram_counts import NgramCounts

_NO_LEVELS = pa.schema({"key": pa.int64(), "level": pa.large_string()}).empty_table()


@register_encoding
class EmbeddingLookup(PoolingEncoding, HasListParams, HasMaxCollectedLevels):
    name = "EmbeddingLookup"

    handleUnseen: HandleUnseen = "keep"
    tables: list[EmbeddingSource] = define_param([], "The pretrained tables: one per input, or one for all inputs.")
    keyCol: Name | None = define_param(None, "The column of a table that holds its keys; the default is 'key'.")
    vectorCol: Name | None = define_param(None, "The column of a table with its vectors; the default is 'vector'.")
    unseenVector: Literal["auto", "zeros", "mean"] = define_param(
        "auto", "The vector of a key that is not in the table; 'auto' is the table's reserved row, or else zeros."
    )
    pooling: Literal[Pooling, "none"] = define_param(  # type: ignore[assignment]
        "mean", "The reduction that combines the item vectors of one value; 'none' gives a padded matrix.", NO_REFIT
    )

    @property
    def _sources(self) -> list[TableSource]:
        """The table of each input. The options of a table take precedence over `keyCol` and `vectorCol`."""
        defaults: TableSource = {"keyCol": self.keyCol} if self.keyCol else {}
        defaults |= {"vectorCol": self.vectorCol} if self.vectorCol else {}
        return [defaults | normalize_source(source) for source in (self.tables * len(self.inputs))[: len(self.inputs)]]

    def check_inputs(self, schema: Schema) -> None:
        super().check_inputs(schema)
        if self.pooling == "none":
            schema.check_kinds(self.inputs, (*ATOMIC_KINDS, "array"), "pooling='none' requires ordered items")

    def get_count_statistic(self, column: str, schema: Schema) -> Statistic:
        if schema[column].kind in ATOMIC_KINDS and not self.separator:
            return LevelCounts(column)
        return NgramCounts(Tokenizer(column, self.separator, 1, unordered=False), None)

    def solve(self, solver: Solver) -> None:
        if len(self.tables) not in (1, len(self.inputs)):
            raise CatsparkError(f"tables has {len(self.tables)} entries; set one, or one for each input")
        if self.pooling == "none" and not self.maxLength:
            raise CatsparkError("pooling='none' gives a matrix with a fixed number of rows; set maxLength")
        if self.padding and self.pooling != "none":
            raise CatsparkError(f"padding has no effect with pooling={self.pooling!r}; unset it, or set pooling='none'")
        for source in self._sources:
            add_pretrained(source, solver, self.maxCollectedLevels, may_stay_remote=True)

    def features(self, state: FitState) -> list[Feature]:
        strict_name = self.name if self.handleUnseen == "error" else None
        cache: dict[str, tuple[Vocabulary, EmbeddingTable]] = {}
        features = []
        for column, source in zip(self.inputs, self._sources):
            table = state.get_table(table_name := get_table_name(source))
            if table_name not in cache:
                cache[table_name] = self._load_table(source, table)
            vocabulary, vectors = cache[table_name]
            level_index = replace(vocabulary.level_index, column=column, strict_encoder_name=strict_name)
            embedding = Embedding.from_vectors(replace(vocabulary, level_index=level_index), vectors.values)
            kernel = self._create_vector_kernel(embedding, vectors)
            feature = self._create_vector_feature(embedding, kernel)
            if isinstance(table, RemoteEmbeddingTable):
                feature = replace(feature, kernel=table.create_kernel(kernel), level_values=[])
            features.append(feature)
        return features

    def _create_vector_kernel(self, embedding: Embedding, vectors: EmbeddingTable) -> VectorKernel:
        level_index = embedding.vocabulary.level_index
        if self.pooling != "none":
            return PoolingKernel(BagBuilder(level_index, self.separator, self.maxLength), vectors, self.pooling)
        reader = ListReader(embedding.column, self.maxLength, self.separator)
        return PaddedLookupKernel(reader, level_index, vectors, self.padding or "right")

    def _create_vector_feature(self, embedding: Embedding, kernel: VectorKernel) -> Feature:
        width = embedding.vectors.shape[1]
        feature = Feature(embedding.column, kernel, width, is_float32=True, level_values=[embedding])
        if isinstance(kernel, PoolingKernel):
            return replace(feature, element_names=range(width))
        shape = kernel.reader.max_length or 1, width
        return add_padding(replace(feature, width=shape[0] * width, shape=shape), kernel.reader, kernel.padding)

    def _load_table(self, source: TableSource, table: pa.Table) -> tuple[Vocabulary, EmbeddingTable]:
        """Return the levels, and the unseen vector followed by their vectors. A remote table gives no levels."""
        if isinstance(table, RemoteEmbeddingTable):
            levels, values = _NO_LEVELS, self._get_remote_unseen_vector(source, table)[None].astype(np.float32)
        else:
            levels, values = table.select(["key", "level"]), self._build_matrix(source, table)
        levels = levels.append_column("rows", pa.repeat(0, len(levels)))
        return Vocabulary.from_ordered_table("", levels, len(levels), HasRareLevelParams()), self.create_table(values)

    def _get_remote_unseen_vector(self, source: TableSource, table: RemoteEmbeddingTable) -> np.ndarray:
        if self.unseenVector == "mean":
            return table.compute_mean()
        vector = find_unseen_vector(source, table) if self.unseenVector == "auto" else None
        return np.zeros(table.width) if vector is None else vector

    def _build_matrix(self, source: TableSource, table: pa.Table) -> np.ndarray:
        chunks = [chunk.flatten().to_numpy() for chunk in table["vector"].chunks]
        width = sum(map(len, chunks)) // len(table)
        # Arrow's memory pool still holds the pages of the read, and allocating new pages costs more than the copy.
        buffer = np.frombuffer(pa.allocate_buffer(4 * width * (len(table) + 1)), np.float32)
        values = np.concatenate([np.zeros(width, np.float32), *chunks], out=buffer).reshape(-1, width)
        if self.unseenVector == "mean":
            values[0] = values[1:].mean(axis=0, dtype=float)
        elif self.unseenVector == "auto" and (row := find_unseen_row(source, table)) is not None:
            values[0] = values[row + 1]
        return values
