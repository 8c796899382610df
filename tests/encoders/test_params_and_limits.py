"""Params that must not interfere with each other, and inputs that must not exhaust memory."""

import json
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from helpers import fit_locally, fit_transform

from catspark import (
    CatsparkError,
    CodeCountEncoder,
    CountEncoder,
    DateEncoder,
    GELEncoder,
    OneHotEncoder,
    SequenceEncoder,
    SimilarityEncoder,
    TableEncoder,
    TargetEncoder,
)
from catspark.models.runtime.manifest import serialize_manifest

DATA = pd.DataFrame({"id": range(12), "shop": list("abc") * 4, "price": 1.5, "day": 9, "label": [0, 1] * 6})


def test_mutable_defaults_are_not_shared_between_stages():
    DateEncoder().getDateParts().remove("year")
    assert "year" in DateEncoder().getDateParts() and "year" in DateEncoder(inputCol="c").encoding.dateParts


def test_numpy_values_in_overrides_are_saved_as_numbers():
    stage = TableEncoder(overrides={"shop": {"type": "count", "minCount": np.int64(3)}})
    assert json.loads(serialize_manifest(stage.to_manifest()))["paramMap"]["overrides"]["shop"]["minCount"] == 3
    with pytest.raises(CatsparkError, match="the param value <object .* cannot be saved"):
        serialize_manifest(TableEncoder(overrides={"shop": {"type": object()}}).to_manifest())


@pytest.mark.parametrize(
    "child", [CodeCountEncoder(dateCol="day"), SequenceEncoder(maxIter=1, verbose=False)], ids=type
)
def test_table_does_not_pass_numeric_cols_or_time_col_to_event_encoders(child):
    data = DATA.assign(code=[["x", "y"]] * 12, time=[[1, 2]] * 12)
    child = child.copy().setParams(inputCol="code")
    table = TableEncoder(encoders=[child], numericCols=["price"], timeCol="day", outputCol="features")
    assert fit_locally(table, data).featureNames() == [*fit_locally(child, data).featureNames(), "price"]


@pytest.mark.parametrize("params", [{"inputCols": ["price"]}, {"overrides": {"price": "skip"}}])
def test_selection_params_are_rejected_when_encoders_is_set(params):
    with pytest.raises(CatsparkError, match=f"{next(iter(params))} controls automatic selection, but encoders is set"):
        fit_locally(TableEncoder(encoders=[CountEncoder(inputCol="shop")], **params), DATA)


def test_duplicate_inputs_are_detected_case_insensitively():
    with pytest.raises(CatsparkError, match="the inputs name 'shop' twice"):
        fit_locally(GELEncoder(inputCols=["shop", "SHOP"]), DATA)


def measure_peak_bytes(function):
    tracemalloc.start()
    try:
        function()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_repetitive_string_takes_linear_memory():
    data = pd.DataFrame({"name": [f"name {number} street" for number in range(200)] + ["-" * 100_000]})
    assert measure_peak_bytes(lambda: fit_locally(SimilarityEncoder(inputCol="name"), data).matrix(data)) < 100 * 2**20


def test_too_many_class_level_pairs_are_rejected_before_aggregation():
    data = {"id": np.arange(120_000), "shop": np.arange(120_000), "label": np.arange(120_000) % 256}

    def fit_model():
        with pytest.raises(CatsparkError, match="256 classes needs 30,720,000 sums .* limit is 16,777,216"):
            fit_locally(TargetEncoder(inputCol="shop", labelType="multiclass"), data)

    assert measure_peak_bytes(fit_model) < 100 * 2**20


def test_long_levels_are_omitted_from_column_metadata(spark):
    encoded = fit_transform(OneHotEncoder(inputCol="c"), spark.range(4).selectExpr("repeat(string(id), 500000) as c"))
    assert encoded.schema["c_onehot"].metadata["ml_attr"] == {"num_attrs": 4}
