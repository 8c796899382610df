"""`EmbeddingLookup`. tests/models/algorithms/test_embeddings.py covers the file formats."""

import os

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from local_models import save_locally
from numpy.testing import assert_allclose, assert_array_equal
from synthetic_data import EMBEDDING_KEYS, EMBEDDING_TABLE, EMBEDDING_VECTORS, create_weighted_cells

from catspark import CatsparkError, EmbeddingLookup
from catspark.models import load


@pytest.fixture
def table_path(tmp_path):
    pq.write_table(EMBEDDING_TABLE, tmp_path / "table.parquet")
    return str(tmp_path / "table.parquet")


def lookup_vectors(source, cells=EMBEDDING_KEYS, **params):
    return EmbeddingLookup(inputCol="c", tables=[source], **params).local.matrix(pd.DataFrame({"c": cells}))


def test_lookup_matches_indexing_and_a_saved_stage_contains_its_table(table_path, tmp_path):
    indices = np.random.default_rng(1).integers(0, len(EMBEDDING_KEYS), 500)
    data = pd.DataFrame({"a": [EMBEDDING_KEYS[index] for index in indices], "b": 7})
    stage = EmbeddingLookup(inputCols=["a", "b"], tables=[table_path], outputType="array")
    expected = np.hstack([EMBEDDING_VECTORS[indices], EMBEDDING_VECTORS[[1] * 500]])
    assert_array_equal(stage.local.matrix(data), expected)
    save_locally(stage, tmp_path / "stage")
    os.remove(table_path)
    assert_array_equal(load(tmp_path / "stage").matrix(data), expected)


@pytest.mark.parametrize("pooling", ["mean", "sum", "max", "weighted"])
def test_pooling_of_maps_arrays_and_delimited_text_matches_a_naive_loop(table_path, pooling):
    vectors_by_key, maps = dict(zip(EMBEDDING_KEYS, EMBEDDING_VECTORS)), create_weighted_cells()

    def pool_cell(cell):
        vectors, weights = np.array([vectors_by_key.get(key, np.zeros(3)) for key in cell]), np.array([*cell.values()])
        return weights @ vectors / abs(weights).sum() if pooling == "weighted" else getattr(vectors, pooling)(axis=0)

    expected = np.array([pool_cell(cell) if cell else np.zeros(3) for cell in maps])
    arrays = [None if cell is None else list(cell) for cell in maps]
    texts = [None if cell is None else " | ".join(cell) for cell in maps]
    for cells in [maps] if pooling == "weighted" else [maps, arrays, texts]:
        assert_allclose(lookup_vectors(table_path, cells, pooling=pooling, separator="|"), expected, atol=1e-6)


def test_unseen_key_gets_the_configured_vector(table_path):
    assert not lookup_vectors(table_path, ["other", None]).any()
    (mean,) = lookup_vectors(table_path, ["other"], unseenVector="mean")
    assert_allclose(mean, EMBEDDING_VECTORS.mean(axis=0), atol=1e-6)
    assert_array_equal(lookup_vectors({"path": table_path, "unseenKey": "#"}, ["other"])[0], EMBEDDING_VECTORS[-1])
    with pytest.raises(CatsparkError, match="column 'c' holds 'other'"):
        lookup_vectors(table_path, [["tea", "other"]], handleUnseen="error")


def test_reserved_row_is_the_default_unseen_vector(tmp_path):
    (path := tmp_path / "reserved.txt").write_text("a 1 2\n[UNK] 3 4")
    assert lookup_vectors(str(path), ["other"]).tolist() == [[3, 4]]
    assert not lookup_vectors(str(path), ["other"], unseenVector="zeros").any()


@pytest.mark.parametrize("convert", [lambda table: table, lambda table: table.to_pandas().assign(other=object())])
def test_in_process_table_with_other_column_names_is_saved_with_the_stage(convert, tmp_path):
    factors = convert(EMBEDDING_TABLE.rename_columns(["id", "features"]))
    stage = EmbeddingLookup(inputCol="key", tables=[factors], keyCol="ID", vectorCol="features")
    save_locally(stage.copy().setOutputCol("found"), tmp_path)
    assert_array_equal(load(tmp_path).withParams(pooling="sum").matrix(EMBEDDING_TABLE), EMBEDDING_VECTORS)
    source = {"table": factors, "keyCol": "id"}
    assert_array_equal(lookup_vectors(source, keyCol="other", vectorCol="features"), EMBEDDING_VECTORS)
    with pytest.raises(CatsparkError, match="expected the columns key and vector, but got 'id', .*set keyCol"):
        lookup_vectors(factors)


@pytest.mark.parametrize("padding", [None, "left"])
@pytest.mark.parametrize("is_text", [False, True])
def test_last_items_give_a_padded_matrix_or_their_sum(padding, is_text):
    vectors_by_key, arrays = (
        dict(zip(EMBEDDING_KEYS, EMBEDDING_VECTORS)),
        [None, *map(list, filter(None, create_weighted_cells()))],
    )
    cells = [cell and "|".join(cell) for cell in arrays] if is_text else arrays
    stage = EmbeddingLookup(inputCol="c", outputCol="x", tables=[EMBEDDING_TABLE], separator="|", maxLength=2)
    model = stage.local.withParams(pooling="none", padding=padding)
    rows = model.transform(pa.table({"c": cells})).to_pylist()
    for row, cell in zip(rows, arrays, strict=True):
        items = [vectors_by_key.get(key, np.zeros(3)).tolist() for key in (cell or [])[-2:]]
        zeros = [[0.0] * 3] * (2 - len(items))
        assert (row["x"], row["x_length"]) == (zeros + items if padding else items + zeros, len(items))
    assert [model.transform({"c": cell}) for cell in cells] == rows
    sums = stage.setPooling("sum").local.matrix(pa.table({"c": cells}))
    assert_allclose(sums, np.sum([row["x"] for row in rows], axis=1), atol=1e-6)


def test_invalid_params_are_rejected(table_path, tmp_path):
    (tmp_path / "large.txt").write_text("a 1e6")
    for source, params, message in [
        ({"path": table_path, "unseenKey": "?"}, {}, "the unseenKey '\\?' is not a key of the table"),
        (table_path, {"pooling": "none"}, "set maxLength"),
        (table_path, {"padding": "left"}, "padding has no effect"),
        ({"pth": table_path}, {}, "tables got"),
        (table_path, {"pooling": "weighted"}, "requires a map from keys to weights"),
        (str(tmp_path / "large.txt"), {"halfPrecision": True}, "which float16 cannot"),
    ]:
        with pytest.raises(CatsparkError, match=message):
            lookup_vectors(source, **params)
