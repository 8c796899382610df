"""Lookup and pooling of vectors in an embedding table, whether pretrained or fitted."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from ...base.encoding import ColumnEncoding
from ...base.feature import Feature
from ...base.kernels import Block
from ...base.params import NO_REFIT, Device, HasDevice, Name, define_param
from ...base.vocabulary import LevelIndex
from ...core.errors import CatsparkError, require_module
from ...data.batch import Batch, RequiredInputs
from ...data.item_lists import ListReader, Padding
from ...data.schema import ATOMIC_KINDS, Schema
from ...matching.row_matcher import TrainingRows
from ..neural.device_cache import DeviceCache
from .bags import BagBuilder, Bags
from .embedding import Embedding

if TYPE_CHECKING:
    from ..neural.device_table import DeviceTable

Pooling = Literal["mean", "sum", "max", "weighted"]


@dataclass(frozen=True)
class EmbeddingTable:
    """A matrix of vectors, which each process copies to its device at first use."""

    values: np.ndarray
    device: Device
    half: bool
    _cache: DeviceCache["DeviceTable"] = field(default_factory=DeviceCache)

    def __post_init__(self) -> None:
        if self.half and max(self.values.max(), -self.values.min()) > np.finfo(np.float16).max:
            raise CatsparkError("a table holds magnitudes over 65,504, which float16 cannot; set halfPrecision=False")

    def with_values(self, values: np.ndarray) -> "EmbeddingTable":
        """Return the table of `values`, whose first row is overwritten with this table's unseen vector."""
        values[0] = self.values[0]
        return EmbeddingTable(values, self.device, self.half)

    def _copy_to_device(self, gpus: tuple[str, ...]) -> "DeviceTable":
        from ..neural.device_table import DeviceTable
        from ..neural.devices import choose_device

        return DeviceTable(self.values, choose_device(self.device, gpus), self.half)

    def pool_bags(self, bags: Bags, mode: str, gpus: tuple[str, ...]) -> np.ndarray:
        table = self._cache.get_or_create(gpus, lambda: self._copy_to_device(gpus))
        pooled = table.pool_rows(bags.indices, bags.offsets, bags.weights, mode)
        return pooled if bags.bag_indices is None else pooled.take(bags.bag_indices, axis=0)


@dataclass(frozen=True)
class PoolingKernel:
    bag_builder: BagBuilder
    vectors: EmbeddingTable
    pooling: Pooling

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.bag_builder.required_inputs

    @property
    def column(self) -> str:
        return self.bag_builder.level_index.column

    @property
    def separator(self) -> str | None:
        return self.bag_builder.separator

    def list_keys(self, batch: Batch) -> pa.ListArray:
        """Return the keys of each row's items."""
        return self.bag_builder.split_values(batch, lambda items: items.keys.take(items.codes)).to_row_lists()

    def with_table(self, keys: np.ndarray, values: np.ndarray) -> "PoolingKernel":
        bag_builder = replace(self.bag_builder, level_index=_replace_keys(self.bag_builder.level_index, keys))
        return replace(self, bag_builder=bag_builder, vectors=self.vectors.with_values(values))

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        bags = self.bag_builder.build_bags(batch)
        if self.pooling != "weighted" or bags.weights is None or bags.offsets is None:
            mode = "mean" if self.pooling == "weighted" else self.pooling
            return self.vectors.pool_bags(replace(bags, weights=None), mode, batch.gpus)
        bag_ids = np.repeat(np.arange(len(bags.offsets) - 1), np.diff(bags.offsets))
        weights = bags.weights / np.bincount(bag_ids, np.abs(bags.weights)).clip(min=1e-300)[bag_ids]
        return self.vectors.pool_bags(replace(bags, weights=weights), "sum", batch.gpus)


@dataclass(frozen=True)
class PaddedLookupKernel:
    """Returns the vectors of each row's items, concatenated and padded with zeros to the reader's `max_length`."""

    reader: ListReader
    level_index: LevelIndex
    vectors: EmbeddingTable
    padding: Padding

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.reader.required_inputs

    @property
    def column(self) -> str:
        return self.reader.column

    @property
    def separator(self) -> str | None:
        return self.reader.separator

    def list_keys(self, batch: Batch) -> pa.ListArray:
        """Return the keys of each row's items."""
        lists = self.reader.read_lists(batch)
        return Bags(lists.items.keys.take(lists.items.codes), lists.offsets).to_row_lists()

    def with_table(self, keys: np.ndarray, values: np.ndarray) -> "PaddedLookupKernel":
        level_index = _replace_keys(self.level_index, keys)
        return replace(self, level_index=level_index, vectors=self.vectors.with_values(values))

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        lists, length = self.reader.read_lists(batch), self.reader.max_length or 1
        vectors = self.vectors.pool_bags(Bags(self.level_index.index_levels(lists.items)), "mean", batch.gpus)
        return lists.pad_values(vectors, length, self.padding).reshape(batch.size, length * vectors.shape[1])


def _replace_keys(level_index: LevelIndex, keys: np.ndarray) -> LevelIndex:
    return replace(level_index, keys=pd.Index(keys), kept_count=len(keys))


class EmbeddingEncoding(ColumnEncoding, HasDevice):
    """An encoding whose features are rows of embedding tables."""

    kind = "embedding"

    halfPrecision: bool = define_param(False, "Whether a GPU stores embedding tables as float16.", NO_REFIT)

    def check_schema(self, schema: Schema) -> None:
        require_module("torch", "torch")
        self.check_inputs(schema)

    def check_inputs(self, schema: Schema) -> None:
        super().check_schema(schema)

    def create_table(self, values: np.ndarray) -> EmbeddingTable:
        return EmbeddingTable(values, self.device, self.halfPrecision)

    def create_kernel(self, embedding: Embedding, vectors: EmbeddingTable) -> PoolingKernel:
        return PoolingKernel(BagBuilder(embedding.vocabulary.level_index), vectors, "mean")

    def create_feature(self, embedding: Embedding, shared_table: EmbeddingTable | None = None) -> Feature:
        kernel = self.create_kernel(embedding, shared_table or self.create_table(embedding.vectors))
        column, width = embedding.column, embedding.vectors.shape[1]
        return Feature(column, kernel, width, is_float32=True, element_names=range(width), level_values=[embedding])


class PoolingEncoding(EmbeddingEncoding):
    """An embedding encoding whose input values may hold several keys."""

    accepts_maps = True

    separator: Name | None = define_param(None, "The delimiter that splits a string value into items.")
    pooling: Pooling = define_param("mean", "The reduction that combines the item vectors of one value.", NO_REFIT)

    def check_inputs(self, schema: Schema) -> None:
        schema.check_kinds(self.inputs, (*ATOMIC_KINDS, "array", "map"), "use keys, key arrays or key-to-weight maps")
        if self.pooling == "weighted":
            schema.check_kinds(self.inputs, ["map"], "pooling='weighted' requires a map from keys to weights")

    def create_kernel(self, embedding: Embedding, vectors: EmbeddingTable) -> PoolingKernel:
        return PoolingKernel(BagBuilder(embedding.vocabulary.level_index, self.separator), vectors, self.pooling)
