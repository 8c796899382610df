"""Level tables that exceed `maxCollectedLevels`, and are joined on the executors instead of collected."""

import gc
import shutil

import numpy as np
import pandas as pd
import pytest
from helpers import collect_matrix, fit_locally, get_added_columns, get_plan, override_settings, run_job, to_dense
from numpy.testing import assert_allclose
from pyspark.ml import Pipeline, PipelineModel
from pyspark.sql import functions as F

from catspark import CountEncoder, LeaveOneOutEncoder, OneHotEncoder, OrdinalEncoder, TableEncoder, TargetEncoder
from catspark.models import load

SHUFFLE_JOIN = {"spark.catspark.maxBroadcastBytes": "0"}


def create_visits(seed, row_count=900):
    random = np.random.default_rng(seed)
    shops = (300 ** random.random(row_count)).astype(int)
    return pd.DataFrame(
        {
            "id": seed * row_count + np.arange(row_count),
            "shop": [None if shop == 2 else f"é{shop}" for shop in shops],
            "size": shops / 2,
            "w": random.random(row_count),
            "label": np.where(random.random(row_count) < 0.1, np.nan, shops % 3 + random.normal(size=row_count)),
            "kind": random.choice(["a b", "A B", "c.d"], row_count),
        }
    )


def is_joined(model):
    return all(feature.kernel.required_inputs.joins for feature in model.local.features)


@pytest.mark.parametrize(
    ("encoders", "params"),
    [
        ([CountEncoder(inputCol="size", scale="frequency"), TargetEncoder(inputCol="shop")], {"weightCol": "w"}),
        ([OneHotEncoder(inputCol="shop", drop="first"), LeaveOneOutEncoder(inputCol="shop")], {"minCount": 2}),
        (
            [OrdinalEncoder(inputCol="shop", order="alphabetical"), TargetEncoder(inputCol="shop", labelCol="kind")],
            {"maxLevels": 100},
        ),
    ],
)
def test_joined_tables_match_collected_tables(spark, encoders, params, capsys):
    stage = TableEncoder(encoders=encoders, idCols=["id"], **params)
    rows = pd.concat([create_visits(0), create_visits(1)])
    local_model = fit_locally(stage, create_visits(0))
    expected = to_dense(local_model.matrix(rows))
    model, frame = (
        stage.setMaxCollectedLevels(50).fit(spark.createDataFrame(create_visits(0))),
        spark.createDataFrame(rows),
    )
    assert is_joined(model)
    for settings in (SHUFFLE_JOIN, {}):
        with override_settings(spark, settings):
            encoded = model.transform(frame)
        assert ("Join" in get_plan(encoded, capsys)) == bool(settings)
        assert_allclose(collect_matrix(encoded, get_added_columns(frame, encoded)), expected, atol=1e-9)
    assert model.featureNames() == local_model.featureNames()
    assert_allclose(to_dense(model.local.matrix(rows)), expected, atol=1e-9)


def test_joined_model_survives_input_deletion_update_and_overwrite(spark, tmp_path):
    create_visits(0).to_parquet(tmp_path / "input")
    stage, path = TargetEncoder(inputCol="shop", idCols=["id"], maxCollectedLevels=50), str(tmp_path / "model")
    model = stage.fit(spark.read.parquet(str(tmp_path / "input")))
    (tmp_path / "input").unlink()
    PipelineModel([model.update(spark.createDataFrame(create_visits(1)))]).save(path)
    (loaded := PipelineModel.load(path)).write().overwrite().save(path)
    rows = pd.concat(map(create_visits, range(3)))
    expected = fit_locally(stage, rows[:1800]).matrix(rows)
    assert is_joined(loaded.stages[0])
    assert_allclose(load(path).matrix(rows), expected, atol=1e-9)
    shutil.rmtree(path)
    assert_allclose(collect_matrix(loaded.transform(spark.createDataFrame(rows)), ["shop_target"]), expected, atol=1e-9)


@pytest.mark.connect
def test_garbage_collector_never_frees_a_checkpoint(spark, monkeypatch):
    from pyspark.sql.connect.plan import CachedRemoteRelation

    stage = CountEncoder(inputCol="id", maxCollectedLevels=5)
    cycle = [stage.fit(spark.range(100))]
    cycle += [cycle[0].transform(spark.range(3)), cycle]
    freed, finalizer = [], CachedRemoteRelation.__del__
    monkeypatch.setattr(CachedRemoteRelation, "__del__", lambda self: freed.append(finalizer(self)))
    del cycle
    gc.collect()
    assert not freed
    stage.fit(spark.range(100))
    freed_count = len(freed)
    gc.collect()
    assert len(freed) == freed_count > 0


@pytest.mark.classic
def test_job_fits_updates_and_applies_joined_tables(spark, tmp_path):
    for seed in range(2):
        create_visits(seed).to_parquet(tmp_path / f"{seed}.parquet")
    job = {"input": str(tmp_path / "0.parquet"), "model": str(tmp_path / "model"), "max_collected_levels": 150}
    job["encoders"] = [{"type": "count", "columns": "id"}, {"type": "ordinal", "columns": "size"}]
    job["apply"] = {"input": str(tmp_path / "1.parquet"), "output": str(tmp_path / "out")}
    for command in ("fit", "update", "apply"):
        run_job(command, job | {"update": {"input": job["apply"]["input"]}}, tmp_path)
    assert len(list((tmp_path / "model/v2").glob("data-*/*-huge"))) == 2
    written = collect_matrix(spark.read.parquet(str(tmp_path / "out")), ["id_count", "size_ordinal"])
    assert written.min() == 1
    assert_allclose(written, load(tmp_path / "model").matrix(create_visits(1)))


def test_skewed_level_is_spread_over_tasks_and_unseen_level_raises(spark):
    frame = spark.range(20_000).selectExpr("id", "if(id % 10 = 0, id, -1) as shop")
    stage = OrdinalEncoder(inputCol="shop", maxCollectedLevels=100, handleUnseen="error", maxLevels=1500)
    model = Pipeline(stages=[stage]).fit(frame)
    settings = {"spark.sql.adaptive.enabled": "false", "spark.sql.autoBroadcastJoinThreshold": "-1"} | SHUFFLE_JOIN
    with override_settings(spark, settings):
        encoded = model.transform(frame).select(F.spark_partition_id().alias("task"), "shop_ordinal").toPandas()
    assert (encoded["shop_ordinal"] == 1).sum() == 18_000
    assert encoded["shop_ordinal"].nunique() == 1501
    assert encoded["task"].value_counts(normalize=True).max() < 0.45
    with pytest.raises(Exception, match="'shop' holds '5', which the fit never saw"):
        model.transform(spark.createDataFrame([(5,)], ["shop"])).collect()
