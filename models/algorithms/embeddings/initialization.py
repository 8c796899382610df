"""The levels that a network trains vectors for, and their pretrained initial values."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from ...base.fit_state import FitState
from ...base.params import HasRareLevelParams
from ...base.vocabulary import Vocabulary
from ...core.arrays import to_matrix
from ...core.errors import CatsparkError
from .embedding import Embedding
from .sources import find_unseen_row, get_pretrained
from .table_source import EmbeddingSource


def get_auto_width(level_count: int) -> int:
    """Return twice the fourth root of `level_count`, which approximates the widths of Guo and Berkhahn."""
    return min(math.ceil(2 * level_count**0.25), 64)


@dataclass(frozen=True)
class InitialEmbedding:
    vocabulary: Vocabulary
    width: int
    vectors: np.ndarray | None = None
    """One row per level index, with NaN where the pretrained table has no vector."""
    extra_rows: pa.Table | None = None
    """The pretrained keys that are absent from the training data. Their vectors are not trained."""

    @classmethod
    def from_source(
        cls,
        vocabulary: Vocabulary,
        state: FitState,
        source: EmbeddingSource | None,
        params: HasRareLevelParams,
        dim: int | Literal["auto"],
    ) -> "InitialEmbedding":
        index = vocabulary.level_index
        if source is None:
            return cls(vocabulary, get_auto_width(index.kept_count + 1) if dim == "auto" else dim)
        table = get_pretrained(source, state)
        if dim not in ("auto", width := len(table["vector"][0])):
            raise CatsparkError(f"dim is {dim}, but the table for {index.column!r} is {width} wide; unset dim")
        return cls.from_table(vocabulary, table, find_unseen_row(source, table), params)

    @classmethod
    def from_table(
        cls, vocabulary: Vocabulary, table: pa.Table, unseen_row: int | None, params: HasRareLevelParams
    ) -> "InitialEmbedding":
        """Align the pretrained `table` with `vocabulary`. `unseen_row` is the table's row for unseen keys."""
        column, vectors = vocabulary.level_index.column, to_matrix(table["vector"])
        rows = pd.Index(table["key"].to_numpy()).get_indexer(vocabulary.table["key"].to_numpy())
        if (rows < 0).all():
            raise CatsparkError(f"no level of {column!r} is a key of its table; check the order of tables")
        # A rare level is kept if it has a pretrained vector.
        is_kept = (np.arange(len(rows)) < vocabulary.level_index.kept_count) | (rows >= 0)
        levels = vocabulary.table.take(np.argsort(~is_kept, kind="stable"))
        vocabulary = Vocabulary.from_ordered_table(column, levels, int(is_kept.sum()), params)
        source_rows = np.full(vocabulary.size, -1)
        source_rows[1 : is_kept.sum() + 1] = rows[is_kept]
        if unseen_row is not None:
            source_rows[vocabulary.level_index.fallback_index] = unseen_row
        initial = np.where(source_rows[:, None] >= 0, vectors[source_rows], np.float32("nan"))
        unused = np.setdiff1d(np.arange(len(table)), np.append(rows, -1 if unseen_row is None else unseen_row))
        return cls(vocabulary, vectors.shape[1], initial, table.take(unused))

    def to_embedding(self, vectors: np.ndarray, params: HasRareLevelParams) -> Embedding:
        """Return the embedding of the trained `vectors` (one per level index) and of `extra_rows`."""
        if not self.extra_rows:
            return Embedding.from_vectors(self.vocabulary, vectors)
        table, index = self.vocabulary.table, self.vocabulary.level_index
        added = self.extra_rows.append_column("rows", pa.repeat(0, len(self.extra_rows))).select(table.column_names)
        levels = pa.concat_tables([table[: index.kept_count], added.cast(table.schema), table[index.kept_count :]])
        vectors = np.insert(vectors, index.kept_count + 1, to_matrix(self.extra_rows["vector"]), axis=0)
        vocabulary = Vocabulary.from_ordered_table(index.column, levels, index.kept_count + len(added), params)
        return Embedding.from_vectors(vocabulary, vectors)
