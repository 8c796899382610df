"""Bulk hashing, compared with the reference implementation."""

import numpy as np
import pyarrow as pa
import pytest
from xxhash import xxh64_intdigest

from catspark.models.core.xxh64 import hash_binaries


@pytest.mark.parametrize(
    ("count", "min_length", "max_length"), [(40_000, 0, 40), (40_000, 8, 8), (900, 0, 0), (3, 0, 9)]
)
@pytest.mark.parametrize("seed", [42, 2**64 - 1])
def test_hashes_match_the_library(count, min_length, max_length, seed):
    random = np.random.default_rng(0)
    values = [random.bytes(length) for length in random.integers(min_length, max_length + 1, count)]
    expected = [xxh64_intdigest(value, seed) for value in values]
    assert hash_binaries(pa.array(values)[1:], seed).tolist() == expected[1:]
