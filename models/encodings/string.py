"""The encoding of `StringEncoder`, which applies latent semantic analysis to a text's character n-grams."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_array

from ..algorithms.text.char_ngrams import CharNgrams
from ..algorithms.text.per_text import FittedSpellingEncoding, TextEmbedder, get_frequent_texts
from ..base.fit_state import FitState
from ..base.params import SHARED, Dim, define_param
from ..base.registry import register_encoding
from ..base.solver import Solver
from ..base.vocabulary import Vocabulary
from ..core.arrays import to_list_array, to_matrix
from ..core.hashing import compute_digest
from ..core.linalg import compute_truncated_svd, get_canonical_signs, pad_columns
from ..core.threads import map_in_threads

_MAX_LEVELS, _MAX_CHARACTERS, _MAX_NGRAMS = 100_000, 5_000_000, 2**17


@register_encoding
class String(FittedSpellingEncoding):
    name = "StringEncoder"
    kind = "string"

    dim: Dim = 30
    minN: int = define_param(3, "The minimum number of characters in an n-gram.", ge=2, le=8)
    seed: int = define_param(0, "The seed of the SVD solver that is used for a large vocabulary.", SHARED)

    def _get_table_name(self, column: str) -> str:
        return f"axes/{compute_digest(self.minN, self.maxN, self.dim, self.seed)}/{column}"

    def solve(self, solver: Solver) -> None:
        def add_axes(column: str) -> None:
            solver.add_table(self._get_table_name(column), lambda: self._compute_axes(column, solver.state))

        map_in_threads(add_axes, self.inputs)

    def embedding(self, vocabulary: Vocabulary, state: FitState) -> tuple[TextEmbedder, list[str]]:
        table = state.get_table(self._get_table_name(vocabulary.level_index.column))
        ngram_index, axes = pd.Index(table["key"].to_numpy()), to_matrix(table["axes"], self.dim)
        embedder = LsaEmbedder(self.ngram_range, ngram_index, table["idf"].to_numpy(), axes)
        return embedder, list(map(str, range(self.dim)))

    def _compute_axes(self, column: str, state: FitState) -> pa.Table:
        texts, row_counts = get_frequent_texts(self.build_vocabulary(column, state), _MAX_LEVELS, _MAX_CHARACTERS)
        ngrams = CharNgrams.from_texts(texts, self.ngram_range, within_words=True)
        keys = np.sort(pd.unique(ngrams.keys))
        counts = ngrams.count_ngrams(pd.Index(keys))
        frequencies = row_counts @ counts.sign()
        if len(keys) > _MAX_NGRAMS:
            kept = np.sort(np.argsort(-frequencies, kind="stable")[:_MAX_NGRAMS])
            keys, counts, frequencies = keys[kept], counts[:, kept], frequencies[kept]
        idf = np.log((1 + row_counts.sum()) / (1 + frequencies)) + 1
        weights, axes = _apply_tf_idf(counts, idf), np.zeros((0, 0))
        if len(keys):
            # Scaling a level's vector by the square root of its row count equals repeating it once per row.
            axes = compute_truncated_svd(weights.multiply(np.sqrt(row_counts)[:, None]).tocsr(), self.dim, self.seed)[1]
            vectors = weights @ axes
            variance = np.average((vectors - np.average(vectors, 0, row_counts)) ** 2, 0, row_counts).sum()
            axes = axes * get_canonical_signs(axes) / (np.sqrt(variance) if variance > 1e-12 else 1)
        return pa.table({"key": keys, "idf": idf, "axes": to_list_array(pad_columns(axes, self.dim))})


def _apply_tf_idf(counts: csr_array, idf: np.ndarray) -> csr_array:
    """Multiply `counts` by `idf` and scale each row to unit norm, in place."""
    counts.data *= idf[counts.indices]
    counts.data /= np.repeat(np.sqrt(counts.power(2).sum(axis=1)), np.diff(counts.indptr))
    return counts


@dataclass(frozen=True)
class LsaEmbedder:
    lengths: range
    ngram_index: pd.Index
    idf: np.ndarray
    axes: np.ndarray

    def __call__(self, texts: Sequence[str | None]) -> np.ndarray:
        counts = CharNgrams.from_texts(texts, self.lengths, within_words=True).count_ngrams(self.ngram_index)
        return _apply_tf_idf(counts, self.idf) @ self.axes
