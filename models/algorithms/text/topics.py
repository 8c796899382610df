"""The sample of documents that LDA is fitted on, and the kernel that infers topic mixtures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from ...base.kernels import Block
from ...base.vocabulary import LevelIndex
from ...core.errors import CatsparkError
from ...core.hashing import compute_digest, mix_bits
from ...data.batch import Batch, RequiredInputs
from ...data.tokenization import TokenizedCells, Tokenizer
from ...matching.row_matcher import TrainingRows
from ...statistics.base import Statistic
from . import lda


def _get_item_counts(cells: TokenizedCells, column: str) -> np.ndarray:
    """Return each item's count in its document: its map weight, or 1."""
    if cells.weights is None:
        return np.ones(len(cells.item_cells))
    if (invalid := cells.weights[np.isinf(cells.weights) | (cells.weights < 0)]).size:
        raise CatsparkError(f"TopicEncoder: column {column!r} holds the weight {invalid[0]}; use finite weights >= 0")
    return cells.weights


@dataclass(frozen=True)
class DocumentSample(Statistic):
    """The `count` of each item `key` in the `max_documents` distinct documents with the smallest hash, `cell`."""

    tokenizer: Tokenizer
    max_documents: int

    @property
    def name(self) -> str:
        return f"cells/{compute_digest(self.tokenizer.separator, self.max_documents)}/{self.tokenizer.column}"

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns(values=[self.tokenizer.column])

    def summarize(self, batch: Batch) -> pa.Table:
        cells = self.tokenizer.tokenize(batch)
        keys, counts = cells.items.keys[cells.items.codes], _get_item_counts(cells, self.tokenizer.column)
        hashes = np.zeros(cells.count, np.int64)
        np.add.at(hashes, cells.item_cells, mix_bits(keys + mix_bits(counts).view(np.int64)).view(np.int64))
        has_rows = np.bincount(cells.cell_indices, minlength=cells.count) > 0
        has_items = np.bincount(cells.item_cells, minlength=cells.count) > 0
        candidates = np.flatnonzero(has_rows & has_items)
        sampled = candidates[np.unique(hashes[candidates], return_index=True)[1][: self.max_documents]]
        mask = np.isin(cells.item_cells, sampled)
        items = pa.table({"cell": hashes[cells.item_cells[mask]], "key": keys[mask], "count": counts[mask]})
        return _aggregate_counts(items, "sum")

    def merge(self, parts: pa.Table) -> pa.Table:
        cells = parts["cell"].to_numpy()
        return _aggregate_counts(parts.filter(np.isin(cells, np.unique(cells)[: self.max_documents])), "max")


def _aggregate_counts(table: pa.Table, aggregate: str) -> pa.Table:
    grouped = table.group_by(["cell", "key"], use_threads=False).aggregate([("count", aggregate)])
    return grouped.rename_columns({f"count_{aggregate}": "count"})


@dataclass(frozen=True)
class TopicKernel:
    tokenizer: Tokenizer
    level_index: LevelIndex
    word_indices: np.ndarray
    """For each level index, its row of `word_weights`, or -1 if the topics exclude the level."""
    word_weights: np.ndarray

    @classmethod
    def from_topics(
        cls, tokenizer: Tokenizer, level_index: LevelIndex, word_indices: np.ndarray, topics: np.ndarray
    ) -> "TopicKernel":
        """Create the kernel from the word-by-topic concentrations `topics`."""
        return cls(tokenizer, level_index, word_indices, lda.get_word_weights(topics))

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns(values=[self.tokenizer.column])

    def __call__(self, texts: Sequence[str | None]) -> np.ndarray:
        return self.encode(Batch(len(texts), {self.tokenizer.column: pa.array(texts, pa.string())}))

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        cells = self.tokenizer.tokenize(batch)
        word_indices = self.word_indices[self.level_index.index_levels(cells.items)]
        is_known = word_indices >= 0
        item_counts = _get_item_counts(cells, self.tokenizer.column)[is_known]
        coordinates = cells.item_cells[is_known], word_indices[is_known]
        counts = csr_array((item_counts, coordinates), (cells.count, len(self.word_weights)))
        mixtures = lda.infer_concentrations(counts, self.word_weights)
        return (mixtures / mixtures.sum(axis=1, keepdims=True)).take(cells.cell_indices, axis=0)
