"""`HashingEncoder`."""

import numpy as np
import pytest
import xxhash
from local_models import compute_feature_list

from catspark import CatsparkError, HashingEncoder


def test_signed_hashing_matches_the_documented_formula():
    texts = [f"v{number}" for number in range(50)]
    expected = np.zeros((50, 8))
    for row, text in enumerate(texts):
        key = xxhash.xxh64_intdigest(text.encode(), 42)
        expected[row, key % 8] = -1 if key >> 63 else 1
    stage = HashingEncoder(inputCol="c", numFeatures=8, signed=True)
    assert compute_feature_list(stage, {"c": texts}) == expected.tolist()


def test_shared_buckets_separate_columns_and_sum_collisions():
    data, stage = {"a": list("xyz"), "b": list("xyz")}, HashingEncoder(inputCols=["a", "b"], outputCol="v")
    assert np.max(compute_feature_list(stage.setNumFeatures(4096), data)) == 1
    assert compute_feature_list(stage.setNumFeatures(1), data) == [2, 2, 2]


def test_default_width_is_rejected_for_column_output():
    with pytest.raises(CatsparkError, match="262,144 numbers wide"):
        HashingEncoder(inputCol="c", outputType="columns").featureNames()
