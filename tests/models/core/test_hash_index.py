"""`HashIndex`, compared with NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from catspark.models.core.hash_index import HashIndex


@pytest.mark.parametrize("size", [1, 2, 3, 1000, 200_000])
@pytest.mark.parametrize("duplicate_count", [1, 30])
def test_search_matches_binary_search(size, duplicate_count):
    random, bound = np.random.default_rng(size), 2**47
    hashes = np.sort(random.choice(random.integers(-bound, bound, size // duplicate_count + 1), size))
    all_queries = np.concatenate([hashes, random.integers(-bound, bound, 2000), [-bound, bound - 1]])
    for queries in (all_queries, all_queries[-5:], *([np.tile(all_queries, 6)] if size > 1000 else [])):
        assert_array_equal(HashIndex(hashes, 48).search(queries), hashes.searchsorted(queries).clip(max=size - 1))
