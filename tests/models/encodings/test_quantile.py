"""`QuantileEncoder`."""

import category_encoders as ce
import numpy as np
import pandas as pd
import pytest
from helpers import fit_locally
from local_models import compute_features
from numpy.testing import assert_allclose
from synthetic_data import TEST_SALES, TRAIN_SALES

from catspark import QuantileEncoder


@pytest.mark.parametrize(
    ("reference", "quantiles", "smoothing"),
    [(ce.QuantileEncoder(quantile=0.3, m=4), [0.3], 4), (ce.SummaryEncoder(), [0.25, 0.75], 1)],
)
def test_new_rows_match_category_encoders(reference, quantiles, smoothing):
    expected = reference.fit(TRAIN_SALES[["city"]], TRAIN_SALES["y"]).transform(TEST_SALES[["city"]])
    stage = QuantileEncoder(inputCol="city", labelCol="y", quantiles=quantiles, smoothing=smoothing)
    assert_allclose(compute_features(stage, TRAIN_SALES, TEST_SALES), expected, atol=1e-9)


def test_approximate_quantiles_are_accurate_and_independent_of_partitioning():
    random = np.random.default_rng(0)
    data = pd.DataFrame({"id": range(50_000), "city": random.integers(0, 5, 50_000)})
    data["label"] = random.lognormal(size=50_000)
    stage, cities = QuantileEncoder(inputCol="city", smoothing=0), pd.DataFrame({"city": range(5)})
    unpartitioned, partitioned = (compute_features(stage, data, cities, count) for count in (1, 7))
    assert_allclose(unpartitioned, partitioned, atol=1e-9)
    assert_allclose(unpartitioned[:, 0], data.groupby("city")["label"].median(), rtol=2e-3)


def test_median_is_weighted():
    data = {"id": range(5), "city": [0] * 5, "label": [1, 2, 3, 4, 5], "w": [0.01, 0.01, 0.01, 0.01, 0.5]}
    assert fit_locally(QuantileEncoder(inputCol="city", smoothing=0, weightCol="w"), data).matrix({"city": 0}) == 5
