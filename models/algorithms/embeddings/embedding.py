"""A vector for each level of one input."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from ...base.feature import LevelValues
from ...base.vocabulary import Vocabulary
from ...core.arrays import to_list_array
from ...core.errors import CatsparkError
from ...core.levels import hash_texts, to_level_names

UNSEEN_KEYS = ("<unk>", "<UNK>", "[UNK]")
"""Conventional keys of a table's row for unseen levels. `to_table` writes the first."""


@dataclass(frozen=True)
class Embedding(LevelValues):
    vectors: np.ndarray = field(kw_only=True)
    """One float32 row per level index."""

    @classmethod
    def from_vectors(cls, vocabulary: Vocabulary, vectors: np.ndarray) -> "Embedding":
        return cls(vocabulary, [f"vector_{index}" for index in range(vectors.shape[1])], vectors, vectors=vectors)

    @property
    def _kept_entries(self) -> tuple[pa.ChunkedArray, np.ndarray]:
        count = self.vocabulary.level_index.kept_count
        return self.vocabulary.table["level"][:count].cast(pa.string()), self.vectors[1 : count + 1]

    def to_table(self) -> pa.Table:
        levels, vectors = self._kept_entries
        table = pa.table({"key": levels, "vector": to_list_array(vectors)})
        if levels.index(UNSEEN_KEYS[0]).as_py() >= 0:
            return table
        fallback = self.vectors[[self.vocabulary.level_index.fallback_index]]
        unseen = pa.table({"key": [UNSEEN_KEYS[0]], "vector": to_list_array(fallback)})
        return pa.concat_tables([unseen, table])

    def find_neighbors(self, level: object, count: int) -> pd.DataFrame:
        (levels, vectors), (name,) = self._kept_entries, to_level_names([level])
        (index,) = self.vocabulary.level_index.keys.get_indexer(hash_texts(pa.array([name], pa.string())))
        if not 0 <= index < len(vectors):
            raise CatsparkError(f"{name!r} has no vector of its own in {self.column!r}; choose one of its levels()")
        norms = np.linalg.norm(vectors, axis=1).clip(min=1e-15)
        similarity = vectors @ vectors[index] / (norms * norms[index])
        nearest = np.argsort(-similarity, kind="stable")[: count + 1]
        nearest = nearest[nearest != index][:count]
        return pd.DataFrame({"level": levels.take(nearest).to_pylist(), "similarity": similarity[nearest]})
