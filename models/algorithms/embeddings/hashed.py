"""Hash embeddings: a level hashes to an id, which has two buckets of a shared table and a weight for each."""

from dataclasses import dataclass

import numpy as np

from ...base.kernels import Block, HashBucketKernel
from ...base.list_features import compute_buckets
from ...core.arrays import factorize
from ...core.hashing import to_bucket_pairs
from ...data.batch import Batch, RequiredInputs
from ...data.item_lists import ListReader
from ...matching.row_matcher import TrainingRows
from .bags import Bags, is_nested_column
from .lookup import EmbeddingTable

IDS_PER_BUCKET = 16


@dataclass(frozen=True)
class HashEmbeddingKernel:
    reader: ListReader
    is_list: bool
    """Whether the fit read arrays, in which case a null without a type is an empty array."""
    vectors: EmbeddingTable
    importance: np.ndarray
    pooling: str

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.reader.required_inputs if self.is_list else RequiredInputs.from_columns(keys=[self.reader.column])

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        column, id_count = self.reader.column, len(self.importance)
        if not (self.is_list or is_nested_column(batch, column)):
            return self._embed_ids(HashBucketKernel(column, id_count).encode(batch)[:, 0], batch)
        lists = self.reader.read_lists(batch)
        indices, ids = factorize(compute_buckets(id_count, lists.items))
        item_vectors = EmbeddingTable(self._embed_ids(ids, batch), "cpu", half=False)
        return item_vectors.pool_bags(Bags(indices, lists.offsets), self.pooling, ())

    def _embed_ids(self, ids: np.ndarray, batch: Batch) -> np.ndarray:
        weights = self.importance.take(ids, axis=0)
        buckets = to_bucket_pairs(ids, len(self.vectors.values))
        bags = Bags(buckets.ravel(), 2 * np.arange(len(ids) + 1), weights.ravel())
        return np.hstack([self.vectors.pool_bags(bags, "sum", batch.gpus), weights])
