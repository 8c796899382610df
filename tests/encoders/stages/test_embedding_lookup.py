"""`EmbeddingLookup` with Spark types, Spark storage and broadcasts."""

import os
import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import collect_column, collect_matrix
from numpy.testing import assert_allclose, assert_array_equal
from pyspark.ml.functions import array_to_vector
from pyspark.sql.utils import is_remote
from synthetic_data import EMBEDDING_KEYS, EMBEDDING_TABLE, EMBEDDING_TEXT, EMBEDDING_VECTORS, create_weighted_cells

from catspark import CatsparkError, EmbeddingLookup
from catspark.encoders.engine.execution import embedding_files, embedding_tables
from catspark.encoders.engine.transport.broadcast import BroadcastPayload
from catspark.encoders.engine.transport.filesystem import SparkPath
from catspark.models import load
from catspark.models.algorithms.embeddings.word_vectors import read_text_vectors
from catspark.models.core.arrays import to_list_array
from catspark.models.core.filesystem import ArrowPath


@pytest.fixture
def table_path(tmp_path):
    pq.write_table(EMBEDDING_TABLE, tmp_path / "table.parquet")
    return str(tmp_path / "table.parquet")


def test_output_is_float32_and_a_loaded_stage_needs_no_table_file(spark, table_path, tmp_path):
    frame = spark.createDataFrame([(n, key, 7) for n, key in enumerate(EMBEDDING_KEYS)], "id long, a string, b int")
    stage = EmbeddingLookup(inputCols=["a", "b"], tables=[table_path], outputType="array")
    assert stage.transform(frame).dtypes[-1] == ("b_embedding", "array<float>")
    stage.save(str(tmp_path / "stage"))
    os.remove(table_path)
    loaded = EmbeddingLookup.load(str(tmp_path / "stage")).setOutputCol("all")
    expected = np.hstack([EMBEDDING_VECTORS, EMBEDDING_VECTORS[[1] * len(EMBEDDING_KEYS)]])
    assert_array_equal(collect_matrix(loaded.transform(frame), ["all"]), expected)


@pytest.mark.parametrize(("pooling", "columns"), [("mean", ["map", "list", "text"]), ("weighted", ["map"])])
def test_pooling_of_spark_maps_arrays_and_text_matches_local_scoring(spark, table_path, pooling, columns):
    cells = create_weighted_cells()
    frame = spark.createDataFrame(enumerate(cells), "id long, map map<string, double>")
    frame = frame.selectExpr("*", "map_keys(map) as list", "array_join(map_keys(map), ' | ') as text")
    stage = EmbeddingLookup(inputCols=columns, tables=[table_path], pooling=pooling, separator="|", outputCol="all")
    expected = stage.copy().setInputCols(["map"]).local.matrix(pd.DataFrame({"map": cells}))
    assert_allclose(collect_matrix(stage.transform(frame), ["all"]), np.tile(expected, len(columns)), atol=1e-6)


def test_text_file_is_streamed_by_lines(spark, tmp_path, monkeypatch):
    (path := tmp_path / "vectors.txt").write_bytes(EMBEDDING_TEXT.encode() + b"caf\xc3 9 9 9\ntea 9 9 9\n")
    monkeypatch.delattr(SparkPath, "open")
    expected = EMBEDDING_TABLE.cast(read_text_vectors(ArrowPath(str(path))).schema)
    assert read_text_vectors(SparkPath(str(path), spark)).equals(expected)


@pytest.mark.classic
def test_parquet_vectors_delta_versions_and_views_are_sources(spark, tmp_path):
    def read_vectors(source):
        return EmbeddingLookup(inputCol="key", tables=[source]).local.matrix(EMBEDDING_TABLE.select(["key"]))

    parquet_path, delta_path = str(tmp_path / "parquet"), str(tmp_path / "delta")
    frame = spark.createDataFrame(EMBEDDING_TABLE).coalesce(1)
    frame.withColumn("vector", array_to_vector("vector")).write.parquet(parquet_path)
    frame.write.save(delta_path, "delta")
    frame.where("key = 'tea'").write.save(delta_path, "delta", "overwrite")
    frame.createOrReplaceTempView("drinks")
    for source in (parquet_path, {"path": delta_path, "version": 0}, {"table": "drinks"}):
        assert_array_equal(read_vectors(source), EMBEDDING_VECTORS)
    assert read_vectors(delta_path).any(axis=1).tolist() == [key == "tea" for key in EMBEDDING_KEYS]


def test_frame_of_factors_gives_padded_matrices(spark):
    factors = spark.createDataFrame([(1, [1.0, 2.0]), (2, [3.0, 4.0])], "id int, features array<float>")
    params = {"keyCol": "id", "vectorCol": "features", "pooling": "none", "maxLength": 3, "padding": "left"}
    stage = EmbeddingLookup(inputCol="history", tables=[factors], **params)
    row = stage.transform(spark.sql("select array(2, 7) as history")).first()
    assert (row.history_embedding, row.history_embedding_length) == ([[0, 0], [3, 4], [0, 0]], 2)


def test_joined_table_matches_a_collected_one_after_loading(spark, tmp_path):
    frame = spark.createDataFrame(enumerate(create_weighted_cells()), "id long, map map<string, double>").coalesce(1)
    frame = frame.selectExpr("*", "get(map_keys(map), 0) as first")
    params = {"inputCols": ["first", "map"], "outputCol": "all", "unseenVector": "mean"}
    expected = EmbeddingLookup(tables=[EMBEDDING_TABLE], **params).local.matrix(rows := frame.toArrow())
    stage = EmbeddingLookup(tables=[spark.createDataFrame(EMBEDDING_TABLE).coalesce(1)], maxCollectedLevels=2, **params)
    stage.save(str(tmp_path / "stage"))
    loaded = EmbeddingLookup.load(str(tmp_path / "stage"))
    assert all(feature.kernel.required_inputs.joins for feature in loaded.local.features)
    assert_allclose(collect_matrix(loaded.transform(frame), ["all"]), expected, atol=1e-6)
    for model in (loaded.local, load(tmp_path / "stage")):
        assert_allclose(model.matrix(rows), expected, atol=1e-6)


@pytest.mark.classic
def test_joined_table_has_a_reserved_row_and_is_validated(spark, tmp_path, monkeypatch):
    def create_stage(keys, last_value=2.0):
        pq.write_table(
            pa.table({"key": keys, "vector": [[1.0], [last_value]]}), path := tmp_path / f"{keys[1]}.parquet"
        )
        params = {"pooling": "none", "maxLength": 3, "separator": " ", "maxCollectedLevels": 1}
        return EmbeddingLookup(inputCol="text", outputCol="x", tables=[str(path)], **params)

    encoded = create_stage(["<unk>", "b"]).transform(spark.sql("select 'b z' as text"))
    assert collect_column(encoded, "x") == [[[2], [1], [0]]]
    with pytest.raises(CatsparkError, match="the key 'a' occurs twice"):
        create_stage(["a", "a"]).transform(encoded)
    monkeypatch.setattr(embedding_tables, "_SAMPLED_ROW_COUNT", 1)
    with pytest.raises(CatsparkError, match="the key 'c' has a number that is not finite"):
        create_stage(["a", "c"], np.nan).transform(encoded)


def test_executors_read_parquet_files_and_a_changed_file_is_never_saved(spark, tmp_path):
    vectors = np.random.default_rng(0).normal(size=(40_000, 64)).astype(np.float32)
    table = pa.table({"vector": to_list_array(vectors), "key": np.arange(40_000)})
    pq.write_table(table, path := tmp_path / "large.parquet", row_group_size=15_000)
    stage = EmbeddingLookup(inputCol="id", tables=[{"path": str(path), "unseenKey": "5"}], outputType="array")
    assert isinstance(*stage.local.state.tables.values(), embedding_files.FileEmbeddingTable)
    expected = np.vstack([vectors[::997], vectors[5]])
    assert_array_equal(collect_matrix(stage.transform(spark.range(0, 41_000, 997, 2)), ["id_embedding"]), expected)
    for frame, is_plain in [
        (spark.read.parquet(str(path)), True),
        (spark.read.parquet(str(path)).where("key < 9"), False),
    ]:
        model = EmbeddingLookup(inputCol="id", tables=[frame]).local
        assert isinstance(*model.state.tables.values(), embedding_files.FileEmbeddingTable) == is_plain
    stage.save(str(tmp_path / "stage"))
    pq.write_table(table[1:], path)
    assert_array_equal(load(tmp_path / "stage").matrix({"id": 0}), vectors[:1])
    if is_remote():
        with pytest.raises(CatsparkError, match="changed, or this executor cannot read them"):
            stage.save(str(tmp_path / "stale"))
    else:
        assert_array_equal(stage.local.matrix({"id": 0}), vectors[:1])
    pq.write_table(pa.concat_tables([table, table[7:8]]), path)
    with pytest.raises(CatsparkError, match="the key '7' occurs twice"):
        EmbeddingLookup(inputCol="id", tables=[str(path)]).featureNames()


def test_large_table_is_not_in_the_plan_and_is_deserialized_once_per_worker(spark):
    vectors = np.random.default_rng(0).normal(size=(50_000, 64)).astype(np.float32)
    table = pa.table({"key": np.arange(50_000), "vector": to_list_array(vectors)})
    stage = EmbeddingLookup(inputCol="id", tables=[table])
    assert_array_equal(collect_matrix(stage.transform(spark.range(0, 50_000, 997)), ["id_embedding"]), vectors[::997])
    payload = BroadcastPayload.from_value(stage.local.features[0].kernel, spark)
    assert len(pickle.dumps(payload)) < 1000

    def count_loads(batches):
        list(batches)  # Spark reuses a worker only if the task consumed its input.
        attributes = vars(payload.load_value())
        attributes["load_count"] = attributes.get("load_count", 0) + 1
        yield pa.record_batch({"worker": [os.getpid()], "load_count": [attributes["load_count"]]})

    tasks = spark.range(0, 30, 1, 30).mapInArrow(count_loads, "worker long, load_count long").toPandas()
    load_counts = tasks.groupby("worker")["load_count"]
    assert load_counts.max().equals(load_counts.count())
    assert load_counts.max().max() > 1
