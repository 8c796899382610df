"""Digests, salts and integer hash functions. Saved models depend on their results."""

import json

import numpy as np
from xxhash import xxh64_hexdigest, xxh64_intdigest

SEED = MISSING_KEY = 42
"""Spark's xxhash64 uses this seed and returns it for null, so the JVM can compute keys too."""


def compute_digest(*settings: object) -> str:
    """Return a short, stable hash of JSON-serializable `settings`."""
    return xxh64_hexdigest(json.dumps(settings).encode())


def derive_salt(text: str) -> np.uint64:
    """Return an odd 64-bit constant that represents `text`, a name or a seed, in a hash computation."""
    return np.uint64(xxh64_intdigest(text.encode(), SEED) | 1)


def mix_bits(words: np.ndarray) -> np.ndarray:
    """Apply the SplitMix64 finalizer, a bijection of 64-bit words in which each input bit affects each output bit."""
    words = words.view(np.uint64)
    words = words ^ (words >> np.uint64(30))
    words *= np.uint64(0xBF58476D1CE4E5B9)
    words ^= words >> np.uint64(27)
    words *= np.uint64(0x94D049BB133111EB)
    words ^= words >> np.uint64(31)
    return words


def to_bucket(hashes: np.ndarray, bucket_count: int) -> np.ndarray:
    """Return `hashes % bucket_count`. NumPy divides by a constant several times faster than it takes a remainder."""
    return hashes - hashes // np.uint64(bucket_count) * np.uint64(bucket_count)


def to_bucket_pairs(ids: np.ndarray, bucket_count: int) -> np.ndarray:
    """Return two independently hashed bucket indices for each of `ids`."""
    return to_bucket(mix_bits(2 * ids[:, None] + np.array([1, 2])), bucket_count).view(np.int64)
