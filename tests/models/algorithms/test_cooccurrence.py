"""Pair counts and the PIP loss, compared with naive implementations."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from helpers import PartitionedDataset, fit_locally
from numpy.testing import assert_allclose

from catspark import OrdinalEncoder
from catspark.models.algorithms.cooccurrence.pip_loss import compute_pip_losses
from catspark.models.algorithms.cooccurrence.sentences import PairCounts, SentenceBuilder, unpack_pairs
from catspark.models.algorithms.embeddings.bags import BagBuilder


@pytest.mark.parametrize("window", [None, 3])
def test_pair_counts_match_a_naive_loop(window):
    random = np.random.default_rng(1)
    cells = [random.integers(0, 6, random.integers(0, 9)).tolist() for _ in range(50)]
    expected = Counter()
    for cell in cells:
        for (left_index, left), (right_index, right) in combinations(enumerate(cell), 2):
            distance = right_index - left_index
            if left != right and (window is None or distance <= window):
                expected[min(left, right) + 1, max(left, right) + 1] += 1 / distance if window else 1
    ordinal_model = fit_locally(OrdinalEncoder(inputCol="a", order=list(range(6))), {"a": range(6)})
    bag_builder = BagBuilder(ordinal_model.features[0].kernel.level_index)
    statistic = PairCounts(SentenceBuilder([bag_builder], np.array([0, 7]), window))
    pairs = PartitionedDataset({"a": cells}, partition_count=4).scan([statistic])["pairs"]
    assert dict(zip(zip(*unpack_pairs(pairs)), pairs["nearness"].to_pylist())) == pytest.approx(expected)


def test_pip_losses_are_squared_distances_between_gram_matrices():
    spectrum, random = np.array([9.0, 5, 2, 0.5]), np.random.default_rng(3)
    left, right = (np.linalg.qr(random.normal(size=(30, 4)))[0] for _ in range(2))
    noisy_left, noisy_spectrum, _ = np.linalg.svd(left * spectrum @ right.T + random.normal(0, 0.2, (30, 30)))
    exact, estimate = left * spectrum**0.5, noisy_left * noisy_spectrum**0.5
    expected = [((exact @ exact.T - estimate[:, :dim] @ estimate[:, :dim].T) ** 2).sum() for dim in range(1, 5)]
    assert_allclose(compute_pip_losses(spectrum, 0.2, 30, np.random.default_rng(3)), expected)
