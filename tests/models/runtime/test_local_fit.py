"""Sampling and feature names of a fit without Spark."""

import numpy as np
import pandas as pd
from pytest import approx

from catspark import GELEncoder, NGramEncoder, OneHotEncoder, TableEncoder


def test_sample_fraction_selects_a_share_of_the_rows_in_any_order():
    random = np.random.default_rng(0)
    data = pd.DataFrame({"id": range(5000), "shop": random.choice(list("abcd"), 5000), "label": np.arange(5000) % 2})
    stage = GELEncoder(inputCols=["shop"], labelCol="label", dim=2, sampleFraction=0.2)
    model = stage.fit(data)
    counts = model.levels("shop")["rows"]
    assert counts.sum() == approx(1000, abs=100)
    assert model.countTrainingRows(data) == counts.sum()
    assert stage.fit(data[::-1]).levels("shop")["rows"].equals(counts)


def test_feature_names_are_unique_across_encoders():
    encoders = [OneHotEncoder(inputCol="shop"), NGramEncoder(inputCol="shop", separator="/")]
    model = TableEncoder(encoders=encoders).fit(pd.DataFrame({"shop": ["a"]}))
    assert model.featureNames() == ["shop=a", "shop=a_2"]
