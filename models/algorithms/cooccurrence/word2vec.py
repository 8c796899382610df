"""Skip-gram and CBOW training with gensim, over the sentences in a shuffle buffer."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa

from ...base.params import HasTrainingParams
from ...base.training_job import ShuffleBuffer, Worker
from ...core.arrays import to_list_array
from ...core.errors import CatsparkError
from ...statistics.base import Tables
from .sentences import NO_PAIRS_MESSAGE

NEGATIVE_SAMPLE_COUNT = 5
_BASKET_WINDOW = 25
"""Baskets are shuffled in each epoch, so that all items of a basket larger than the window can co-occur."""
_MAX_SENTENCE_LENGTH = 10_000
"""gensim ignores the tokens of a sentence beyond this length."""


def train_vectors(
    counts: np.ndarray,
    dim: int,
    skip_gram: bool,
    window: int | None,
    params: HasTrainingParams,
    buffer: ShuffleBuffer,
    worker: Worker,
) -> Tables:
    """Return the table `vectors`, with one row per token. `counts` holds each token's row count."""
    from gensim.models import Word2Vec

    if not (sentence_count := buffer.window_sizes.sum()):
        raise CatsparkError(NO_PAIRS_MESSAGE)
    # One thread makes the result reproducible. Subsampling frequent tokens would undertrain a small vocabulary.
    options = {"min_count": 1, "sample": 0, "workers": 1, "negative": NEGATIVE_SAMPLE_COUNT, "seed": buffer.seed}
    window_size = window or _BASKET_WINDOW
    model = Word2Vec(vector_size=dim, sg=skip_gram, window=window_size, shrink_windows=bool(window), **options)
    tokens = np.flatnonzero(counts)
    model.build_vocab_from_freq(dict(zip(map(str, tokens), counts[tokens].tolist())))
    names = np.arange(len(counts)).astype(str).astype(object)
    rates = np.linspace(model.alpha, model.min_alpha, params.maxIter + 1)
    for epoch in range(params.maxIter):
        rng = np.random.default_rng([buffer.seed, epoch])
        sentences = _EpochSentences(buffer, names, rng, shuffle=not window)
        model.train(sentences, None, sentence_count, epochs=1, start_alpha=rates[epoch], end_alpha=rates[epoch + 1])
        if params.verbose:
            worker.log_progress(f"{params.name}: epoch {epoch + 1} of {params.maxIter}")
    vectors = np.zeros((len(counts), dim), np.float32)
    vectors[np.array(model.wv.index_to_key, int)] = model.wv.vectors
    return {"vectors": pa.table({"vector": to_list_array(vectors)})}


class _EpochSentences:
    def __init__(self, buffer: ShuffleBuffer, names: np.ndarray, rng: np.random.Generator, shuffle: bool) -> None:
        self.buffer, self.names, self.rng, self.shuffle = buffer, names, rng, shuffle

    def __iter__(self) -> Iterator[list[str]]:
        for window_index in self.rng.permutation(len(self.buffer.window_sizes)).tolist():
            for part in self.buffer.read_window(window_index).to_batches(2**16):
                offsets, tokens = part["tokens"].offsets.to_numpy(), part["tokens"].flatten().to_numpy()
                if self.shuffle:
                    sort_keys = np.repeat(offsets[:-1], np.diff(offsets)) + self.rng.random(len(tokens))
                    tokens = tokens[np.argsort(sort_keys)]
                words, offsets = self.names[tokens].tolist(), (offsets - offsets[0]).tolist()
                for start, stop in pairwise(offsets):
                    for offset in range(start, stop, _MAX_SENTENCE_LENGTH):
                        yield words[offset : min(offset + _MAX_SENTENCE_LENGTH, stop)]
