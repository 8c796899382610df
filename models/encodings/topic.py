"""The encoding of `TopicEncoder`, which outputs each value's topic mixture under latent Dirichlet allocation."""

from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from ..algorithms.text.lda import fit_topics
from ..algorithms.text.per_text import CachedTextKernel
from ..algorithms.text.topics import DocumentSample, TopicKernel
from ..base.encoding import ColumnEncoding
from ..base.feature import Feature, LevelValues
from ..base.fit_state import FitState
from ..base.params import SHARED, Dim, HasRareLevelParams, Name, define_param
from ..base.registry import register_encoding
from ..base.solver import Solver
from ..base.vocabulary import Vocabulary
from ..core.arrays import to_list_array, to_matrix
from ..core.hashing import compute_digest
from ..data.schema import ATOMIC_KINDS, Schema
from ..data.tokenization import Tokenizer
from ..statistics.base import Statistic
from ..statistics.ngram_counts import NgramCounts

_WORDS_PER_TOPIC_NAME = 3
_MIN_DOCUMENTS_FOR_STOP_WORDS = 100
"""With at least this many documents, a word that occurs in over half of them is a stop word."""


@register_encoding
class Topic(ColumnEncoding, HasRareLevelParams):
    name = "TopicEncoder"
    kind = "topic"
    accepts_maps = True

    dim: Dim = define_param(10, "The number of topics.")
    separator: Name | None = define_param(None, "The delimiter between items; by default text is split into words.")
    stopWords: list[str] = define_param([], "The words or items to ignore, compared case-insensitively.")
    maxLevels: int | None = define_param(2**15, "The maximum number of words; less frequent words are ignored.", ge=1)
    maxCells: int = define_param(5000, "The maximum number of distinct values to train on.", ge=1, le=1_000_000)
    maxIter: int = define_param(10, "The number of training passes over the sampled values.", ge=1)
    seed: int = define_param(0, "The seed of the random initialization of the topics.", SHARED)

    def check_schema(self, schema: Schema) -> None:
        schema.check_kinds(self.inputs, (*ATOMIC_KINDS, "array", "map"), "use text, arrays or maps to numbers")

    def check_compatibility(self, fitted: Schema, schema: Schema) -> None:
        schema.check_compatible(fitted, self.inputs)

    def _build_tokenizer(self, column: str) -> Tokenizer:
        return Tokenizer(column, self.separator, 1, unordered=False)

    def _build_sample(self, column: str) -> DocumentSample:
        return DocumentSample(self._build_tokenizer(column), self.maxCells)

    def get_count_statistic(self, column: str, schema: Schema) -> Statistic:
        return NgramCounts(self._build_tokenizer(column), None)

    def statistics(self, state: FitState) -> list[Statistic]:
        pairs = ((self.get_count_statistic(column, state.schema), self._build_sample(column)) for column in self.inputs)
        return [statistic for pair in pairs for statistic in pair]

    def features(self, state: FitState) -> list[Feature]:
        return [self._create_feature(column, state) for column in self.inputs]

    def _build_vocabulary(self, column: str, state: FitState) -> Vocabulary:
        return Vocabulary.from_counts(column, state[self.get_count_statistic(column, state.schema)], self, ordered=True)

    def _get_table_name(self, column: str) -> str:
        settings = compute_digest(self.dim, self.stopWords, self.minCount, self.maxLevels, self.maxIter, self.seed)
        return f"topics/{settings}/{self._build_sample(column).name}"

    def solve(self, solver: Solver) -> None:
        for column in self.inputs:
            solver.add_table(self._get_table_name(column), partial(self._fit_topics, column, solver.state))

    def _create_feature(self, column: str, state: FitState) -> Feature:
        is_text = state.schema[column].kind in ATOMIC_KINDS
        vocabulary, table = self._build_vocabulary(column, state), state.get_table(self._get_table_name(column))
        topics, level_index = to_matrix(table["topics"], self.dim), vocabulary.level_index
        indices, word_indices = level_index.index_keys(table["key"].to_numpy()), np.full(vocabulary.size, -1)
        word_indices[indices] = np.arange(len(indices))
        mixtures = TopicKernel.from_topics(self._build_tokenizer(column), level_index, word_indices, topics)
        names = _list_topic_names(topics, vocabulary.table["level"].take(indices - 1))
        value_names = [f"{self.kind}_{name}" for name in names]
        level_values = LevelValues(vocabulary, value_names, partial(_compute_word_probabilities, topics, word_indices))
        kernel = CachedTextKernel(column, mixtures, self.dim) if is_text else mixtures
        return Feature(column, kernel, self.dim, element_names=names, level_values=[level_values])

    def _fit_topics(self, column: str, state: FitState) -> pa.Table:
        """Return a table with each word's `key` and its Dirichlet concentration in each of the `topics`."""
        sample, vocabulary = state[self._build_sample(column)], self._build_vocabulary(column, state)
        is_free_text = state.schema[column].kind in ATOMIC_KINDS and not self.separator
        kept = vocabulary.table[: vocabulary.level_index.kept_count]
        word_indices = pd.Index(kept["key"].to_numpy()).get_indexer(sample["key"].to_numpy())
        document_codes, documents = pd.factorize(sample["cell"].to_numpy(), sort=True)
        is_known = word_indices >= 0
        coordinates = document_codes[is_known], word_indices[is_known]
        counts = csr_array((sample["count"].to_numpy()[is_known], coordinates), (len(documents), len(kept)))
        frequencies = counts.sign().sum(axis=0)
        stop_words = pc.utf8_lower(pa.array(self.stopWords, pa.large_string()))
        is_used = (frequencies > 0) & ~pc.is_in(pc.utf8_lower(kept["level"]), stop_words).to_numpy()
        if is_free_text and len(documents) >= _MIN_DOCUMENTS_FOR_STOP_WORDS:
            is_used &= frequencies <= len(documents) / 2
        topics = np.zeros((0, self.dim))
        if is_used.any():
            topics = fit_topics(counts[:, is_used], self.dim, self.maxIter, self.seed)
            topics = topics[:, np.argsort(-topics.sum(axis=0), kind="stable")]
        return pa.table({"key": kept["key"].filter(is_used), "topics": to_list_array(topics)})


def _compute_word_probabilities(topics: np.ndarray, word_indices: np.ndarray) -> np.ndarray:
    return np.pad(topics / topics.sum(axis=0), ((0, 1), (0, 0)))[word_indices]


def _list_topic_names(topics: np.ndarray, words: pa.ChunkedArray) -> list[str]:
    """Return each topic's number, followed by the words that are both frequent in it and specific to it."""
    relevance = topics / topics.sum(axis=1, keepdims=True) ** 0.4
    top_words = np.argsort(-relevance, axis=0, kind="stable")[:_WORDS_PER_TOPIC_NAME].T
    return [f"{number}: {', '.join(words.take(indices).to_pylist())}" for number, indices in enumerate(top_words)]
