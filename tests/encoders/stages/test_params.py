"""Stage params as Spark ML params."""

import inspect

import pytest

from catspark import CatsparkError, TargetEncoder


def test_params_have_accessors_descriptions_and_a_signature():
    stage = TargetEncoder(inputCol="c").setSmoothing(2)
    assert (stage.getSmoothing(), stage.getNumFolds(), stage.getSeed()) == (2, 10, 0)
    assert "smoothing: Sets the weight of the" in stage.explainParams()
    assert list(inspect.signature(TargetEncoder).parameters)[:2] == ["inputCol", "inputCols"]


def test_setter_validates_its_value():
    with pytest.raises(CatsparkError, match="smoothing got -1, but it should be 'auto', or should be greater"):
        TargetEncoder(inputCol="c").setSmoothing(-1)
