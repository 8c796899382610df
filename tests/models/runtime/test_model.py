"""Local scoring with `Model`: matrices, feature names, pickling, single rows and the HTML summary."""

import pickle

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, fit_locally, to_dense
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import issparse
from synthetic_data import SMALL_PURCHASES, create_purchases

from catspark import (
    BinningEncoder,
    CatsparkError,
    CountEncoder,
    OneHotEncoder,
    StringEncoder,
    TableEncoder,
    TargetEncoder,
)
from catspark.models import load

PURCHASES = create_purchases()


def test_matrix_is_sparse_only_for_sparse_vector_output():
    model = fit_locally(OneHotEncoder(inputCol="device"), PURCHASES)
    assert issparse(model.matrix(PURCHASES))
    assert issparse(fit_locally(TableEncoder(downstream="linear"), PURCHASES).matrix(PURCHASES))
    for output_type in ("array", "columns"):
        matrix = model.withParams(outputType=output_type).matrix(PURCHASES)
        assert isinstance(matrix, np.ndarray)
        assert_array_equal(matrix, model.matrix(PURCHASES).toarray())


def test_portable_feature_names_are_distinct_identifiers():
    encoders = [OneHotEncoder(inputCol="device"), BinningEncoder(inputCol="price", oneHot=True)]
    model = fit_locally(TableEncoder(encoders=encoders), PURCHASES.replace({"device": {"app": "Web"}}))
    names = model.featureNames(portable=True)
    assert len({name.lower() for name in names}) == len(model.featureNames())
    assert all(map(str.isidentifier, names))
    assert not any(map(str.isidentifier, model.featureNames()))


def test_fitted_and_loaded_models_can_be_pickled():
    fitted = TableEncoder(outputCol="features").fit(PURCHASES).local
    fitted.transform(PURCHASES.iloc[0].to_dict())  # This caches a row scorer.
    directory = ROOT / "tests/saved/format-1-networks"
    for model, rows in [(fitted, PURCHASES), (load(directory / "model"), pd.read_parquet(directory / "rows.parquet"))]:
        assert_allclose(to_dense(pickle.loads(pickle.dumps(model)).matrix(rows)), to_dense(model.matrix(rows)))


@pytest.mark.parametrize(
    "output_params",
    [{}, {"outputType": "array"}, {"outputType": "columns"}, {"outputCol": "x", "numericCols": ["price"]}],
)
def test_cached_row_scorer_matches_arrow_path(output_params, monkeypatch):
    encoder_classes = TargetEncoder, CountEncoder, OneHotEncoder, StringEncoder
    encoders = [encoder_class(inputCol="shop") for encoder_class in encoder_classes]
    model = fit_locally(TableEncoder(encoders=encoders, idCols=["id"], **output_params), SMALL_PURCHASES)
    for index, shop in enumerate(["a", 7, 7.0, "7.0", None, float("nan"), 2**70, "é", "unseen"]):
        row = {"id": 10 * index, "Shop": shop, "price": index}
        expected = repr(model.withParams().transform(row))
        model.transform(row | {"Shop": 1 if isinstance(shop, int | float) else "a"})
        with monkeypatch.context() as patch:
            patch.delattr("catspark.models.runtime.model.LocalDataset")  # This disables the Arrow path.
            assert repr(model.transform(row)) == expected
    if "numericCols" in output_params:
        with pytest.raises(CatsparkError, match="column 'price' holds text values"):
            model.transform(row | {"price": "1.5"})
    with pytest.raises(CatsparkError, match="column 'shop' holds array values"):
        model.transform(row | {"Shop": ["a"]})


def test_html_summary_escapes_column_names():
    html = TargetEncoder(inputCol="<i>shop").fit(SMALL_PURCHASES.rename(columns={"shop": "<i>shop"}))._repr_html_()
    assert "<td>&lt;i&gt;shop</td>" in html
    assert "<i>" not in html
    assert "binary, positive" in html
