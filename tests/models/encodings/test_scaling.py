"""`ScalingEncoder`."""

import numpy as np
import pandas as pd
import pytest
from local_models import compute_features
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn import preprocessing
from synthetic_data import PRICES

from catspark import CatsparkError, ScalingEncoder


@pytest.mark.parametrize(
    ("method", "scale_reference"),
    [
        ("standard", preprocessing.scale),
        ("minmax", preprocessing.minmax_scale),
        ("robust", preprocessing.robust_scale),
        ("rank", lambda values: stats.norm.ppf((stats.rankdata(values, axis=0) - 0.5) / len(values))),
        ("none", np.array),
    ],
)
def test_scaled_values_match_the_reference(method, scale_reference):
    prices = PRICES.round(1) + 1e6
    actual = compute_features(ScalingEncoder(inputCol="x", method=method), prices)
    assert_allclose(actual, scale_reference(prices), atol=1e-8)


def test_approximate_ranks_are_accurate_and_independent_of_partitioning():
    data = pd.DataFrame({"x": np.random.default_rng(1).normal(size=60_000)})
    stage = ScalingEncoder(inputCol="x", method="rank")
    unpartitioned, partitioned = (compute_features(stage, data, partition_count=count) for count in (1, 7))
    assert_array_equal(unpartitioned, partitioned)
    assert np.abs(stats.norm.cdf(unpartitioned[:, 0]) - stats.rankdata(data["x"]) / 60_000).max() < 0.002


def test_missing_values_are_imputed_and_flagged():
    stage = ScalingEncoder(inputCol="x", method="none")
    assert compute_features(stage, {"x": [1, None, 3, np.inf]}).tolist() == [[1, 0], [2, 1], [3, 0], [3, 0]]
    assert compute_features(stage, {"x": [" 1", "n/a", "3e0"]}).tolist() == [[1, 0], [2, 1], [3, 0]]
    assert compute_features(stage, {"x": [1, 3]}, pd.DataFrame({"x": [None]})).tolist() == [[2]]


def test_non_numeric_text_is_rejected():
    with pytest.raises(CatsparkError, match="'x' holds '1,5', not a number"):
        compute_features(ScalingEncoder(inputCol="x", method="none"), {"x": ["1,5"]})
