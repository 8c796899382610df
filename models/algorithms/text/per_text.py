"""The base of encodings that compute a vector from a value's characters, so that no value is unseen."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ...base.encoding import ColumnEncoding
from ...base.feature import Feature, LevelValues
from ...base.fit_state import FitState
from ...base.kernels import Block
from ...base.params import HasRareLevelParams, define_param
from ...base.vocabulary import Vocabulary
from ...core.errors import CatsparkError
from ...core.threads import map_in_threads
from ...data.batch import Batch, RequiredInputs
from ...data.schema import Schema
from ...matching.row_matcher import TrainingRows
from ...statistics.base import LevelCounts, Statistic

MAX_CHARACTERS = 1_000_000
_CHUNK_CHARACTERS = 2**16
"""Small enough that the n-grams of a chunk fit in the CPU cache."""
_MAX_CACHE_BYTES = 128 * 2**20

TextEmbedder = Callable[[Sequence[str | None]], np.ndarray]
"""Maps texts to a matrix with one row per text."""


def _get_text_lengths(texts: Sequence[str | None], column: str) -> np.ndarray:
    sizes = np.fromiter((len(text or "") for text in texts), np.intp, len(texts))
    if sizes.max(initial=0) > MAX_CHARACTERS:
        raise CatsparkError(f"a value of {column!r} has over {MAX_CHARACTERS:,} characters; truncate it with substring")
    return sizes


@dataclass
class CachedTextKernel:
    """Embeds each distinct text once, and caches the vector for later batches."""

    column: str
    embed: TextEmbedder
    width: int
    _cache: dict[str | None, bytes] = field(default_factory=dict)
    _cache_bytes: int = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return CachedTextKernel, (self.column, self.embed, self.width)

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns(values=[self.column])

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        levels = batch.get_levels(self.column)
        codes, used = pd.factorize(levels.codes)  # A Parquet dictionary can hold values of other batches.
        return self.get_vectors(levels.text.take(used)).take(codes, axis=0)

    def get_vectors(self, text: pa.Array | pa.ChunkedArray) -> np.ndarray:
        if self._cache_bytes > _MAX_CACHE_BYTES:
            # A new dict, since another thread may be reading the old one.
            self._cache, self._cache_bytes = {}, 0
        texts, cache = text.to_numpy(zero_copy_only=False).tolist(), self._cache
        for chunk in self._split_into_chunks([text for text in texts if text not in cache]):
            cache.update(zip(chunk, map(np.ndarray.tobytes, self.embed(chunk))))
        return np.frombuffer(b"".join(map(cache.__getitem__, texts))).reshape(len(texts), self.width)

    def _split_into_chunks(self, texts: list[str | None]) -> Iterator[list[str | None]]:
        sizes = _get_text_lengths(texts, self.column) + 2
        self._cache_bytes += int(sizes.sum()) + len(texts) * (8 * self.width + 150)
        starts = np.flatnonzero(np.diff(sizes.cumsum() // _CHUNK_CHARACTERS, prepend=-1))
        return (texts[start:stop] for start, stop in pairwise([*starts, len(texts)]))


class CharNgramEncoding(ColumnEncoding):
    minN: int = define_param(2, "The minimum length of a character n-gram.", ge=2, le=8)
    maxN: int = define_param(4, "The maximum length of a character n-gram.", ge=2, le=8)

    @property
    def ngram_range(self) -> range:
        return range(self.minN, self.maxN + 1)

    def check_schema(self, schema: Schema) -> None:
        super().check_schema(schema)
        if not self.ngram_range:
            raise CatsparkError(f"minN is {self.minN}, but maxN is only {self.maxN}; increase maxN")


class FittedSpellingEncoding(CharNgramEncoding):
    """A character n-gram encoding that is fitted on level counts. Subclasses implement `embedding`."""

    @abstractmethod
    def embedding(self, vocabulary: Vocabulary, state: FitState) -> tuple[TextEmbedder, list[str]]:
        """Return one column's embedder and its element names. `vocabulary` is sorted by descending frequency."""

    def statistics(self, state: FitState) -> list[Statistic]:
        return [LevelCounts(column) for column in self.inputs]

    def features(self, state: FitState) -> list[Feature]:
        return map_in_threads(lambda column: self._create_feature(column, state), self.inputs)

    def build_vocabulary(self, column: str, state: FitState) -> Vocabulary:
        return Vocabulary.from_counts(column, state[LevelCounts(column)], HasRareLevelParams(), ordered=True)

    def _create_feature(self, column: str, state: FitState) -> Feature:
        vocabulary = self.build_vocabulary(column, state)
        embed, names = self.embedding(vocabulary, state)
        kernel, value_names = CachedTextKernel(column, embed, len(names)), [f"{self.kind}_{name}" for name in names]
        level_values = LevelValues(vocabulary, value_names, partial(_embed_levels, kernel, vocabulary))
        return Feature(column, kernel, len(names), element_names=names, level_values=[level_values])


def _embed_levels(kernel: CachedTextKernel, vocabulary: Vocabulary) -> np.ndarray:
    return np.pad(kernel.get_vectors(vocabulary.table["level"]), ((1, 0), (0, 0)))


def get_frequent_texts(
    vocabulary: Vocabulary, max_count: int, max_characters: int
) -> tuple[list[str | None], np.ndarray]:
    """Return the most frequent levels within both limits, and their row counts.

    Ties are broken by hash, so that the selection is not biased toward any characters.
    """
    table = vocabulary.table
    table = table.take(np.lexsort([table["key"].to_numpy(), -table["rows"].to_numpy()])[:max_count])
    texts = table["level"].to_pylist()
    lengths = _get_text_lengths(texts, vocabulary.level_index.column)
    count = max(1, np.searchsorted(lengths.cumsum(), max_characters))
    return texts[:count], table["rows"].to_numpy()[:count]
