"""The encoding of `HashingEncoder`, which maps levels to hash buckets and needs no statistics."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from ..base.encoding import ColumnEncoding
from ..base.feature import Feature
from ..base.fit_state import FitState
from ..base.kernels import Block, HashBucketKernel
from ..base.list_features import (
    HasListParams,
    check_list_schema,
    compute_buckets,
    create_list_feature,
    reject_reshaped_inputs,
)
from ..base.params import define_param
from ..base.registry import register_encoding
from ..base.shared_vocabulary import SharedVocabulary
from ..core.errors import CatsparkError
from ..core.hashing import derive_salt, mix_bits, to_bucket
from ..data.batch import Batch, RequiredInputs
from ..data.item_lists import ListReader, is_list_column
from ..data.schema import Schema
from ..matching.row_matcher import TrainingRows


@register_encoding
class Hashing(ColumnEncoding, HasListParams):
    name = "HashingEncoder"
    kind = "hash"
    follows_input_shape = True

    numFeatures: int = define_param(2**18, "The number of hash buckets.", ge=1, le=2**30)
    signed: bool = define_param(False, "Whether half the levels map to -1, so that collisions cancel on average.")
    indices: bool = define_param(False, "Whether to output zero-based bucket indices, as embedding layers require.")
    sharedVocabulary: SharedVocabulary = False

    @property
    def _shares_buckets(self) -> bool:
        return self.is_assembled and not self.indices

    def check_schema(self, schema: Schema) -> None:
        check_list_schema(self.inputs, self, schema)

    def check_compatibility(self, fitted: Schema, schema: Schema) -> None:
        reject_reshaped_inputs(self.inputs, fitted, schema)

    def get_feature_names(self) -> list[str]:
        names = super().get_feature_names()
        return [str(self.outputCol)] if self._shares_buckets else names

    def features(self, state: FitState) -> list[Feature]:
        if self.signed and self.indices:
            raise CatsparkError("bucket indices have no sign; set only one of signed and indices")
        if self.padding and not self.indices:
            raise CatsparkError(f"padding={self.padding!r} applies to arrays of bucket indices; set indices=True")
        column_groups = [self.inputs] if self._shares_buckets else [[column] for column in self.inputs]
        embedding_key = self.compute_signature(self.inputs) if self.sharedVocabulary else None
        return [
            replace(self._create_feature(group, state.schema), embedding_key=embedding_key) for group in column_groups
        ]

    def _create_feature(self, columns: list[str], schema: Schema) -> Feature:
        column, width = columns[0], self.numFeatures
        readers = [ListReader(name, self.maxLength) for name in columns if is_list_column(name, schema)]
        if self.indices:
            feature = Feature(column, HashBucketKernel(column, width), is_integer=True, code_count=width)
            return create_list_feature(feature, self, partial(compute_buckets, width)) if readers else feature
        atomic_columns = [name for name in columns if not is_list_column(name, schema)]
        is_salted = self._shares_buckets and not self.sharedVocabulary
        kernel = HashingKernel(atomic_columns, width, self.signed, is_salted, readers)
        return Feature(column, kernel, width, is_sparse=True, element_names=range(width))


@dataclass(frozen=True)
class HashingKernel:
    columns: list[str]
    """The atomic inputs."""
    bucket_count: int
    signed: bool
    salted: bool
    """Whether each hash includes the column name, so that equal values in different columns do not collide."""
    list_readers: list[ListReader]
    """The array inputs, each of whose items adds to its bucket."""

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns(values=(reader.column for reader in self.list_readers), keys=self.columns)

    def _pack_bucket_and_sign(self, column: str, keys: np.ndarray) -> np.ndarray:
        hashes = mix_bits(keys.view(np.uint64) ^ derive_salt(column)) if self.salted else keys.view(np.uint64)
        return to_bucket(hashes, self.bucket_count).astype(np.int32) << 1 | (hashes.view(np.int64) < 0)

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        blocks = [self._encode_atomic_columns(batch)] if self.columns else []
        for reader in self.list_readers:
            lists = reader.read_lists(batch)
            entries = self._pack_bucket_and_sign(reader.column, lists.items.keys).take(lists.items.codes)
            blocks.append(self._sum_entries(entries, lists.offsets.copy(), is_sorted=False))
        return sum(blocks[1:], blocks[0])

    def _encode_atomic_columns(self, batch: Batch) -> csr_array:
        # With the sign in the lowest bit, one sort orders each row's buckets and carries their signs along.
        by_column = [batch.map_keys(column, partial(self._pack_bucket_and_sign, column)) for column in self.columns]
        entries = np.stack(by_column, axis=1)
        entries.sort(axis=1)
        starts = np.arange(batch.size + 1, dtype=np.int32) * len(self.columns)
        return self._sum_entries(entries.ravel(), starts, is_sorted=True)

    def _sum_entries(self, entries: np.ndarray, starts: np.ndarray, is_sorted: bool) -> csr_array:
        values = 1.0 - 2.0 * (entries & 1) if self.signed else np.ones(len(entries))
        block = csr_array((values, entries >> 1, starts), shape=(len(starts) - 1, self.bucket_count))
        block.has_sorted_indices = is_sorted
        block.sum_duplicates()
        return block
