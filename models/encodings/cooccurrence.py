"""The encoding of `CooccurrenceEncoder`, which learns embeddings from the items that occur together in a row."""

from functools import cache, partial
from typing import Literal

import numpy as np
import pyarrow as pa

from ..algorithms.cooccurrence import dense_skip_gram, word2vec
from ..algorithms.cooccurrence.pip_loss import choose_width, compute_shifted_pmi
from ..algorithms.cooccurrence.sentences import PairCounts, SentenceBuilder, unpack_pairs
from ..algorithms.embeddings.bags import BagBuilder
from ..algorithms.embeddings.embedding import Embedding
from ..algorithms.embeddings.lookup import PoolingEncoding
from ..base.feature import Feature
from ..base.fit_state import FitState
from ..base.params import Dim, HasRareLevelParams, HasTrainingParams, Seed, Verbose, define_param
from ..base.registry import register_encoding
from ..base.solver import Solver
from ..base.training_job import TrainingJob
from ..base.vocabulary import Vocabulary
from ..core.arrays import to_list_array, to_matrix
from ..core.errors import require_module
from ..core.linalg import MAX_EXACT_DIMENSION
from ..data.schema import ATOMIC_KINDS, Schema
from ..data.tokenization import Tokenizer
from ..statistics.base import LevelCounts, Statistic
from ..statistics.ngram_counts import NgramCounts


class _TrainingParams(HasTrainingParams):
    name = "CooccurrenceEncoder"


@register_encoding
class Cooccurrence(PoolingEncoding, HasRareLevelParams):
    name = "CooccurrenceEncoder"
    kind = "cooccurrence"

    method: Literal["skipgram", "cbow", "glove"] = define_param("skipgram", "The algorithm that trains the embeddings.")
    dim: Literal["pip"] | Dim = define_param(32, "The embedding dimension; 'pip' minimizes the PIP loss.")
    window: int | None = define_param(
        None, "If set, each value is a sequence in which items co-occur up to this distance.", ge=1, le=100
    )
    maxIter: int = define_param(10, "The number of training epochs.", ge=1)
    seed: Seed = 0
    verbose: Verbose = True

    @property
    def tags(self) -> frozenset[str]:
        return frozenset({"iterative", "several passes"})

    def get_count_statistic(self, column: str, schema: Schema) -> Statistic:
        if schema[column].kind in ATOMIC_KINDS and not self.separator:
            return LevelCounts(column)
        return NgramCounts(Tokenizer(column, self.separator, 1, unordered=False), None)

    def statistics(self, state: FitState) -> list[Statistic]:
        return [self.get_count_statistic(column, state.schema) for column in self.inputs]

    def _build_vocabularies(self, state: FitState) -> list[Vocabulary]:
        counts = (state[self.get_count_statistic(column, state.schema)] for column in self.inputs)
        return [Vocabulary.from_counts(column, table, self, True) for column, table in zip(self.inputs, counts)]

    def solve(self, solver: Solver) -> None:
        solver.add_table(self.trained_prefix, lambda: self._train_vectors(solver))

    def features(self, state: FitState) -> list[Feature]:
        vocabularies = self._build_vocabularies(state)
        ends = np.cumsum([vocabulary.size for vocabulary in vocabularies])
        tables = np.split(np.array(to_matrix(state.get_table(self.trained_prefix)["vector"])), ends[:-1])
        return [self.create_feature(Embedding.from_vectors(*pair)) for pair in zip(vocabularies, tables)]

    def _train_vectors(self, solver: Solver) -> pa.Table:
        vocabularies = self._build_vocabularies(solver.state)
        starts = np.cumsum([0, *(vocabulary.size for vocabulary in vocabularies)])
        bag_builders = [BagBuilder(vocabulary.level_index, self.separator) for vocabulary in vocabularies]
        sentences = SentenceBuilder(bag_builders, starts, self.window)
        counts = np.concatenate([vocabulary.get_counts() for vocabulary in vocabularies])
        params = _TrainingParams(maxIter=self.maxIter, seed=self.seed, verbose=self.verbose, validationFraction=0)
        frequent = np.sort(np.argsort(-counts, kind="stable")[: min(MAX_EXACT_DIMENSION, np.count_nonzero(counts))])
        dim = self.dim
        if self.method == "glove":
            from ..algorithms.neural.glove import train_glove

            pairs = solver.compute_statistic(PairCounts(sentences))
            dim = self._choose_dim(pairs, frequent) if dim == "pip" else dim
            vectors = train_glove(*unpack_pairs(pairs), pairs["nearness"].to_numpy(), len(counts), dim, params)
            return pa.table({"vector": to_list_array(vectors)})
        require_module("gensim", "gensim", ", or from Python 3.14 on run its deploy/install-gensim.sh")
        count_pairs = cache(lambda: solver.compute_statistic(PairCounts(sentences, frequent)))
        dim = self._choose_dim(count_pairs(), frequent) if dim == "pip" else dim
        is_small = (
            len(counts) <= dense_skip_gram.MAX_TOKEN_COUNT and counts.sum() >= dense_skip_gram.MIN_OCCURRENCE_COUNT
        )
        if self.method == "skipgram" and not self.window and is_small:
            matrix = _to_pair_matrix(count_pairs(), np.arange(len(counts)))
            if (matrix := matrix + matrix.T).mean() >= dense_skip_gram.MIN_PAIRS_PER_CELL:
                return pa.table(
                    {"vector": to_list_array(dense_skip_gram.train_on_counts(matrix, counts, dim, self.seed))}
                )
        train = partial(word2vec.train_vectors, counts, dim, self.method == "skipgram", self.window, params)
        return solver.train(TrainingJob(sentences, train, self.seed))["vectors"]

    def _choose_dim(self, pairs: pa.Table, indices: np.ndarray) -> int:
        """Return the dimension with the lowest PIP loss on the co-occurrence counts of the sorted level `indices`."""
        transform = np.log1p if self.method == "glove" else compute_shifted_pmi
        return choose_width(_to_pair_matrix(pairs, indices), transform, self.seed)


def _to_pair_matrix(pairs: pa.Table, indices: np.ndarray) -> np.ndarray:
    """Return the upper triangle of the co-occurrence counts of the sorted level `indices`."""
    first, second = unpack_pairs(pairs)
    mask, counts = np.isin(first, indices) & np.isin(second, indices), np.zeros((len(indices), len(indices)))
    counts[indices.searchsorted(first[mask]), indices.searchsorted(second[mask])] = pairs["times"].filter(mask)
    return counts
