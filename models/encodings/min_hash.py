"""The encoding of `MinHashEncoder`, which outputs the MinHash signature of a text's character n-grams."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ..algorithms.text.char_ngrams import CharNgrams
from ..algorithms.text.murmur import iter_murmur_hashes
from ..algorithms.text.per_text import CachedTextKernel, CharNgramEncoding
from ..base.feature import Feature
from ..base.fit_state import FitState
from ..base.params import Dim
from ..base.registry import register_encoding


@register_encoding
class MinHash(CharNgramEncoding):
    name = "MinHashEncoder"
    kind = "minhash"

    dim: Dim = 30

    def features(self, state: FitState) -> list[Feature]:
        embed = partial(_compute_signatures, self.ngram_range, self.dim)
        kernels = {column: CachedTextKernel(column, embed, self.dim) for column in self.inputs}
        return [Feature(column, kernels[column], self.dim, element_names=range(self.dim)) for column in self.inputs]


def _compute_signatures(lengths: range, dim: int, texts: Sequence[str | None]) -> np.ndarray:
    """Return each text's minimum n-gram hash for each of `dim` seeds, in [0, 1]. A text without n-grams gets 0."""
    ngrams, signatures = CharNgrams.from_texts(texts, lengths), np.zeros((len(texts), dim))
    nonempty = np.flatnonzero(np.diff(ngrams.offsets))
    codes, starts = ngrams.factorized[0], ngrams.offsets[nonempty]
    for seed, hashes in enumerate(iter_murmur_hashes([ngram.encode() for ngram in ngrams.get_ngrams()], range(dim))):
        signatures[nonempty, seed] = np.minimum.reduceat(hashes.take(codes), starts)
    return signatures / (2**32 - 1)
