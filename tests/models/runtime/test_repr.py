"""The reprs of local models, the pickling of their features, and the immutability of their state."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from catspark import CountEncoder, GELEncoder, OneHotEncoder, TableEncoder, TargetEncoder
from catspark.models import CatsparkError, Model
from catspark.models.runtime.fitting import fit_local
from catspark.models.runtime.pipeline import LocalPipeline, SparkStage


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(0)
    columns = {"shop": list("abcde"), "device": list("xyz"), "label": [0, 1]}
    return pd.DataFrame({"id": range(300)} | {name: random.choice(levels, 300) for name, levels in columns.items()})


@pytest.fixture(scope="module")
def target_model(frame):
    return fit_local(TargetEncoder(inputCol="shop", smoothing=2).encoding, frame)


def test_model_repr_shows_only_explicit_params(target_model):
    assert repr(target_model) == "Model(TargetEncoder(inputCol='shop', smoothing=2), fitted)"


def test_model_repr_shows_nested_encoders(frame):
    model = fit_local(TableEncoder(encoders=[CountEncoder(inputCol="shop")]).encoding, frame)
    assert repr(model) == "Model(TableEncoder(encoders=[CountEncoder(inputCol='shop')]), fitted)"


def test_format_params_shortens_long_values():
    text = CountEncoder(inputCols=[f"c{index}" for index in range(100)]).encoding.format_params()
    assert text == "inputCols=['c0', 'c1', 'c2', 'c3', 'c4', 'c5', ...]"


def test_pipeline_repr_lists_all_stages(target_model):
    assembler = SparkStage("org.apache.spark.ml.feature.VectorAssembler", "assembler_0", {})
    expected = f"LocalPipeline([{target_model!r}, SparkStage(VectorAssembler)])"
    assert repr(LocalPipeline([target_model, assembler])) == expected


@pytest.mark.parametrize("encoder_type", [CountEncoder, OneHotEncoder, TargetEncoder, GELEncoder])
def test_features_can_be_pickled(frame, encoder_type):
    features = fit_local(encoder_type(inputCols=["shop", "device"]).encoding, frame).features
    restored = pickle.loads(pickle.dumps(features))
    assert [feature.get_element_names() for feature in restored] == [f.get_element_names() for f in features]


@pytest.mark.parametrize(("encoder_type", "params"), [(TargetEncoder, {"smoothing": 5}), (GELEncoder, {"dim": 1})])
def test_constructor_and_with_params_leave_tables_unchanged(frame, encoder_type, params):
    fitted = fit_local(encoder_type(inputCols=["shop", "device"]).encoding, frame)
    expected_tables, expected_matrix = dict(fitted.state.tables), fitted.matrix(frame)

    model = Model(fitted.encoding, fitted.state)
    assert not np.array_equal(model.withParams(**params).matrix(frame), expected_matrix)

    assert fitted.state.tables.keys() == expected_tables.keys()
    assert all(fitted.state.tables[name] is table for name, table in expected_tables.items())
    assert_array_equal(model.matrix(frame), expected_matrix)


def test_with_params_names_both_values_of_a_param_that_needs_a_refit(target_model):
    with pytest.raises(CatsparkError, match="TargetEncoder: numFolds=3 differs from the fitted value 10; restore"):
        target_model.withParams(numFolds=3)
