"""`BinningEncoder`."""

import numpy as np
import pandas as pd
import pytest
from helpers import fit_locally, to_dense
from local_models import compute_features
from numpy.testing import assert_array_equal
from sklearn.preprocessing import KBinsDiscretizer
from synthetic_data import PRICES

from catspark import BinningEncoder, CatsparkError

BOUNDARY_VALUES = pd.DataFrame({"x": [-np.inf, 0, 9.9, 10, np.inf, None]})


def test_equal_width_bins_match_scikit_learn():
    expected = KBinsDiscretizer(7, encode="ordinal", strategy="uniform").fit_transform(PRICES) + 1
    assert_array_equal(compute_features(BinningEncoder(inputCol="x", numBins=7, edges="width"), PRICES), expected)


def test_quantile_bins_match_pandas():
    expected = pd.qcut(PRICES["x"], 4, labels=False) + 1
    assert_array_equal(compute_features(BinningEncoder(inputCol="x", numBins=4), PRICES).ravel(), expected)


@pytest.mark.parametrize("edge_count", [1, 32, 300])
@pytest.mark.parametrize("row_count", [100, 5000])
def test_explicit_edges_match_numpy_digitize(edge_count, row_count):
    edges = np.linspace(-2, 2, edge_count)
    values = np.random.default_rng(0).choice([*edges, *edges + 0.001, -np.inf, np.inf, -0.0, np.nan], row_count)
    actual = compute_features(BinningEncoder(inputCol="x", edges=edges.tolist()), pd.DataFrame({"x": values}))
    assert_array_equal(actual.ravel(), np.digitize(values, edges) + 1 + np.isnan(values))


def test_named_bins_include_their_lower_edge_and_exclude_missing_values():
    stage = BinningEncoder(inputCol="x", edges=[0, 10], names=["low", "mid", "high"])
    assert compute_features(stage, {"x": [1.0]}, BOUNDARY_VALUES).ravel().tolist() == [1, 2, 2, 3, 3, 0]
    model = fit_locally(stage.setOneHot(True), BOUNDARY_VALUES)
    assert model.featureNames() == ["x=low", "x=mid", "x=high", "x=<missing>"]
    assert to_dense(model.matrix(BOUNDARY_VALUES)).argmax(axis=1).tolist() == [0, 1, 1, 2, 2, 3]
    assert model.levels("x").set_index("level")["rows"]["mid"] == 2


@pytest.mark.parametrize(
    ("params", "message"),
    [({"edges": [2, 1]}, "edges must be strictly increasing"), ({"names": ["a", "b"], "edges": [1, 2]}, "3 bins")],
)
def test_invalid_params_are_rejected(params, message):
    with pytest.raises(CatsparkError, match=message):
        fit_locally(BinningEncoder(inputCol="x", **params), BOUNDARY_VALUES)
