"""The encoding of `SimilarityEncoder`, which outputs a text's n-gram similarity to each of a set of prototypes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_array

from ..algorithms.text.char_ngrams import CharNgrams, normalize_text
from ..algorithms.text.per_text import FittedSpellingEncoding, TextEmbedder, get_frequent_texts
from ..base.fit_state import FitState
from ..base.params import Dim, Names, define_param
from ..base.registry import register_encoding
from ..base.solver import Solver
from ..base.vocabulary import Vocabulary
from ..core.hashing import compute_digest
from ..core.threads import map_in_threads

_MAX_CANDIDATES, _MAX_CANDIDATE_CHARACTERS = 2000, 200_000


@register_encoding
class Similarity(FittedSpellingEncoding):
    name = "SimilarityEncoder"
    kind = "similarity"

    dim: Dim = define_param(256, "The maximum number of prototypes that the fit selects.")
    prototypes: Names | None = define_param(None, "The texts to compare with; by default the fit selects them.")

    def _get_table_name(self, column: str) -> str:
        return f"prototypes/{compute_digest(self.minN, self.maxN, self.dim)}/{column}"

    def solve(self, solver: Solver) -> None:
        def add_prototypes(column: str) -> None:
            solver.add_table(self._get_table_name(column), lambda: self._choose_prototypes(column, solver.state))

        map_in_threads(add_prototypes, () if self.prototypes else self.inputs)

    def embedding(self, vocabulary: Vocabulary, state: FitState) -> tuple[TextEmbedder, list[str]]:
        table_name = self._get_table_name(vocabulary.level_index.column)
        prototypes = self.prototypes or state.get_table(table_name)["prototype"].to_pylist()
        return SimilarityEmbedder.from_prototypes(prototypes, self.ngram_range), list(prototypes)

    def _choose_prototypes(self, column: str, state: FitState) -> pa.Table:
        vocabulary, max_count = self.build_vocabulary(column, state), max(_MAX_CANDIDATES, self.dim)
        row_counts: Counter[str] = Counter()
        for text, count in zip(*get_frequent_texts(vocabulary, max_count, _MAX_CANDIDATE_CHARACTERS)):
            row_counts[normalize_text(text)] += count
        texts = sorted(filter(None, row_counts), key=lambda text: (-row_counts[text], text)) or [""]
        if len(texts) > self.dim:
            similarities = SimilarityEmbedder.from_prototypes(texts, self.ngram_range)(texts)
            medoids = _select_medoids(similarities, np.array([row_counts[text] for text in texts]), self.dim)
            texts = [texts[index] for index in medoids]
        return pa.table({"prototype": texts})


def _select_medoids(similarities: np.ndarray, row_counts: np.ndarray, count: int) -> list[int]:
    """Return `count` indices, each selected greedily to maximize the rows' total similarity to their nearest medoid."""
    nearest, gains, selected = np.zeros(len(row_counts)), similarities @ row_counts, list[int]()
    while len(selected) < count:
        # Gains never increase, so a candidate that still has the highest gain after its update is the best one.
        best = int(gains.argmax())
        gains[best] = (similarities[best] - nearest).clip(min=0) @ row_counts
        if gains.argmax() == best:
            selected.append(best)
            nearest, gains[best] = np.maximum(nearest, similarities[best]), -1
    return sorted(selected)


@dataclass(frozen=True)
class SimilarityEmbedder:
    """Computes the Jaccard similarity between the n-gram multisets of a text and of each prototype."""

    lengths: range
    ngram_index: pd.Index
    offsets: np.ndarray
    """The first row of each n-gram in `occurrences`. An n-gram has as many rows as its highest count in a prototype."""
    occurrences: csr_array
    """A 0/1 matrix with one row per n-gram occurrence and one column per prototype."""
    sizes: np.ndarray

    @classmethod
    def from_prototypes(cls, prototypes: Sequence[str], lengths: range) -> Self:
        ngrams = CharNgrams.from_texts(prototypes, lengths)
        ngram_index = pd.Index(ngrams.factorized[1])
        counts, max_counts = ngrams.count_ngrams(ngram_index), np.zeros(len(ngram_index), np.int64)
        np.maximum.at(max_counts, counts.indices, counts.data.astype(np.int64))
        offsets = np.append(0, max_counts.cumsum())
        return cls(lengths, ngram_index, offsets, _expand_counts(counts, offsets).T.tocsr(), np.diff(ngrams.offsets))

    def __call__(self, texts: Sequence[str | None]) -> np.ndarray:
        ngrams = CharNgrams.from_texts(texts, self.lengths)
        occurrences = _expand_counts(ngrams.count_ngrams(self.ngram_index), self.offsets)
        # The dot product of two expanded counts is their minimum.
        intersection = (occurrences @ self.occurrences).toarray()
        return intersection / (np.diff(ngrams.offsets)[:, None] + self.sizes - intersection).clip(min=1)


def _expand_counts(counts: csr_array, offsets: np.ndarray) -> csr_array:
    """Replace a count of k with ones in the columns of the n-gram's first k occurrences."""
    repeats = np.minimum(counts.data.astype(np.int64), np.diff(offsets)[counts.indices])
    bounds = np.append(0, repeats.cumsum())
    columns = np.repeat(offsets[counts.indices] - bounds[:-1], repeats) + np.arange(bounds[-1])
    return csr_array((np.ones(len(columns)), columns, bounds[counts.indptr]), shape=(counts.shape[0], offsets[-1]))
