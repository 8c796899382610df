"""Vectorized MurmurHash3 (x86, 32 bits) of many strings under many seeds; libraries hash one string per call."""

from collections.abc import Iterator, Sequence

import numpy as np


def _rotate_left(words: np.ndarray, bits: int) -> np.ndarray:
    return words << np.uint32(bits) | words >> np.uint32(32 - bits)


def iter_murmur_hashes(strings: Sequence[bytes], seeds: range) -> Iterator[np.ndarray]:
    """Yield the hashes of `strings` for each of `seeds`."""
    sizes = np.fromiter(map(len, strings), np.uint32, len(strings))
    width = -(-int(sizes.max(initial=1)) // 4)
    words = np.array(strings, f"S{4 * width}").view("<u4").reshape(len(strings), width).T
    words = np.ascontiguousarray(_rotate_left(words * np.uint32(0xCC9E2D51), 15) * np.uint32(0x1B873593))
    for seed in seeds:
        state = np.full(len(strings), seed, np.uint32)
        for position, word in enumerate(words):
            # Words past a string's end are 0, and a final partial word skips the mixing step.
            state ^= word
            is_full_word = sizes >= 4 * position + 4
            state = np.where(is_full_word, _rotate_left(state, 13) * np.uint32(5) + np.uint32(0xE6546B64), state)
        state ^= sizes
        state = (state ^ state >> np.uint32(16)) * np.uint32(0x85EBCA6B)
        state = (state ^ state >> np.uint32(13)) * np.uint32(0xC2B2AE35)
        yield state ^ state >> np.uint32(16)
