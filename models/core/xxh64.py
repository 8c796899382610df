"""XXH64 of many byte strings. NumPy hashes the short ones in bulk, which is faster and releases the GIL."""

from itertools import repeat

import numpy as np
import pyarrow as pa
from xxhash import xxh64_intdigest

_PRIME_1, _PRIME_2 = np.uint64(0x9E3779B185EBCA87), np.uint64(0xC2B2AE3D27D4EB4F)
_PRIME_3, _PRIME_4 = np.uint64(0x165667B19E3779F9), np.uint64(0x85EBCA77C2B2AE63)
_PRIME_5 = np.uint64(0x27D4EB2F165667C5)
_STRIPE_BYTES = 32
"""From this length, XXH64 uses four accumulators, and the library is faster than NumPy."""
_MIN_BULK_COUNT = 512
_CHUNK_SIZE = 2**14
"""The steps of the hash run on this many values at a time, which stay in the CPU cache."""


def hash_binaries(values: pa.BinaryArray, seed: int) -> np.ndarray:
    """Return the hash of each of `values` as uint64. `values` must not contain nulls."""
    if len(values) < _MIN_BULK_COUNT:
        return _hash_individually(values, seed)
    _, offset_buffer, data = values.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32, len(values) + 1, 4 * values.offset)
    lengths = np.diff(offsets).clip(max=_STRIPE_BYTES).astype(np.uint8)
    is_bulk_length = np.bincount(lengths, minlength=_STRIPE_BYTES + 1) >= _MIN_BULK_COUNT
    is_bulk_length[_STRIPE_BYTES] = False
    hashes = np.empty(len(values), np.uint64)
    for length in np.flatnonzero(is_bulk_length).tolist():
        indices = np.flatnonzero(lengths == length)
        for chunk in np.split(indices, range(_CHUNK_SIZE, len(indices), _CHUNK_SIZE)):
            hashes[chunk] = _hash_in_bulk(data, offsets[chunk].astype(np.intp), length, seed)
    remaining = np.flatnonzero(~is_bulk_length[lengths])
    hashes[remaining] = _hash_individually(values if len(remaining) == len(values) else values.take(remaining), seed)
    return hashes


def _hash_individually(values: pa.BinaryArray, seed: int) -> np.ndarray:
    hashes = map(xxh64_intdigest, values.to_numpy(zero_copy_only=False), repeat(seed))
    return np.fromiter(hashes, np.uint64, len(values))


def _hash_in_bulk(data: pa.Buffer, starts: np.ndarray, length: int, seed: int) -> np.ndarray:
    """Hash the `length` bytes at each of `starts` in `data`. `length` must be below `_STRIPE_BYTES`."""

    def read_words(offset: int, byte_count: int) -> np.ndarray:
        words = np.ndarray(data.size - offset - byte_count + 1, f"<u{byte_count}", data, offset, strides=1)
        return words[starts].astype(np.uint64, copy=False)

    state = np.full(len(starts), (seed + int(_PRIME_5) + length) % 2**64, np.uint64)
    for offset in range(0, length - 7, 8):
        state ^= _rotate_left(read_words(offset, 8) * _PRIME_2, 31) * _PRIME_1
        state = _rotate_left(state, 27) * _PRIME_1 + _PRIME_4
    if length % 8 >= 4:
        state ^= read_words(length - length % 8, 4) * _PRIME_1
        state = _rotate_left(state, 23) * _PRIME_2 + _PRIME_3
    for offset in range(length - length % 4, length):
        state ^= read_words(offset, 1) * _PRIME_5
        state = _rotate_left(state, 11) * _PRIME_1
    for shift, factor in ((33, _PRIME_2), (29, _PRIME_3)):
        state ^= state >> np.uint64(shift)
        state *= factor
    return state ^ state >> np.uint64(32)


def _rotate_left(words: np.ndarray, bit_count: int) -> np.ndarray:
    return words << np.uint64(bit_count) | words >> np.uint64(64 - bit_count)
