"""Vectorized extraction of the character n-grams of many texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...core.hashing import mix_bits
from ...core.levels import find_representative_indices


def normalize_text(text: str | None) -> str:
    """Return `text` in lower case, with each run of whitespace collapsed to one space."""
    return " ".join(text.lower().split()) if text else ""


@dataclass(frozen=True)
class CharNgrams:
    """Every n-gram occurrence, ordered by text. Nonempty texts are normalized and padded with a space at each end."""

    joined: str
    keys: np.ndarray
    """The hash of each occurrence, which saved models depend on."""
    offsets: np.ndarray
    """The index of each text's first occurrence, followed by the occurrence count."""
    flat_indices: np.ndarray
    """For each occurrence, `start * len(lengths) + length_index`, where `start` is its offset in `joined`."""
    lengths: range

    @classmethod
    def from_texts(cls, texts: Sequence[str | None], lengths: range, within_words: bool = False) -> "CharNgrams":
        padded = [f" {text} " if text else "" for text in map(normalize_text, texts)]
        sizes = np.fromiter(map(len, padded), np.intp, len(padded))
        joined, ends = "".join(padded), sizes.cumsum()
        size = len(joined)
        encoded = (joined + " " * lengths.stop).encode("utf-32-le")
        code_points = np.frombuffer(encoded, np.uint32).astype(np.uint64)
        remaining = np.repeat(ends, sizes) - np.arange(size)
        keys, is_valid = np.empty((size, len(lengths)), np.uint64), np.empty((size, len(lengths)), bool)
        key, is_within_word = np.zeros(size, np.uint64), np.ones(size, bool)
        for length in range(1, lengths.stop):
            last = code_points[length - 1 : length - 1 + size]
            key = mix_bits(key + last + np.uint64(1))
            if length in lengths:
                keys[:, length - lengths.start] = key
                is_valid[:, length - lengths.start] = is_within_word & (remaining >= length)
            if within_words and length > 1:
                is_within_word &= last != ord(" ")
        flat_indices = np.flatnonzero(is_valid)
        offsets = np.searchsorted(flat_indices, np.append(0, ends) * len(lengths))
        return cls(joined, keys.ravel().take(flat_indices).view(np.int64), offsets, flat_indices, lengths)

    @cached_property
    def factorized(self) -> tuple[np.ndarray, np.ndarray]:
        """Each occurrence's position among the distinct keys, and those keys."""
        return pd.factorize(self.keys)

    def get_ngrams(self) -> list[str]:
        """Return the text of each distinct key."""
        occurrences = find_representative_indices(self.factorized[0])
        starts, lengths = np.divmod(self.flat_indices[occurrences], len(self.lengths))
        ends = starts + lengths + self.lengths.start
        return [self.joined[start:end] for start, end in zip(starts.tolist(), ends.tolist())]

    def count_ngrams(self, known_keys: pd.Index) -> csr_array:
        """Return the count of each of `known_keys` (columns) in each text (rows)."""
        columns = known_keys.get_indexer(self.keys)
        matches = np.flatnonzero(columns >= 0)
        parts = np.ones(len(matches)), columns[matches].astype(np.int32), np.searchsorted(matches, self.offsets)
        matrix = csr_array(parts, shape=(len(self.offsets) - 1, len(known_keys)))
        matrix.sum_duplicates()
        return matrix
