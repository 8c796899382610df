"""Inputs with many rows, columns or levels."""

import re
import sys

import pytest
from helpers import ROOT, override_settings
from probes import BatchSizeProbe
from pyspark.sql import functions as F
from pyspark.sql.types import LongType, StructField

from catspark import CountEncoder, OneHotEncoder, TargetEncoder
from catspark.encoders.engine.execution.transform import apply_plan


@pytest.mark.connect
def test_model_larger_than_plan_limit_runs_on_connect(spark, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path, str(ROOT / "benchmarks")])
    from workloads import WORKLOADS

    clicks = spark.read.parquet(str(WORKLOADS["clicks"].write_parquet(tmp_path)))
    aggregates = F.count("*"), F.corr("c0_target", "label"), F.corr("c11_target", "label")
    with override_settings(spark, {"spark.sql.codegen.wholeStage": "true"}):  # It is faster at this row count.
        encoded = TargetEncoder(inputCols=clicks.columns[2:]).fit(clicks).transform(clicks)
        row_count, signal, noise = encoded.select(*aggregates).first()
    assert row_count == 2_000_000
    assert signal > 0.1
    assert abs(noise) < 0.005


@pytest.mark.classic
def test_features_stay_aligned_with_rows_across_batches(spark):
    columns = [f"if(id % 1009 = 0, null, concat('é', id % {1000 + n})) as c{n}" for n in range(6)]
    frame = spark.range(0, 600_000, 1, 1).selectExpr("id", "id % 70001 as big", *columns)
    model = CountEncoder(inputCols=frame.columns[1:], handleUnseen="error").fit(frame)
    checks = [f"{name}_count = count(*) over (partition by {name})" for name in ("big", "c5")]
    assert model.transform(frame).select(F.expr(" and ".join(checks))).distinct().collect() == [(True,)]


def test_wide_dense_rows_are_split_into_small_batches(spark):
    frame = spark.range(0, 12_000, 1, 1).selectExpr("id % 1000 as c")
    encoded = OneHotEncoder(inputCol="c", outputType="array").fit(frame).transform(frame)
    assert encoded.selectExpr("c", "array_position(c_onehot, 1d)").distinct().count() == 1000
    sizes = apply_plan(frame, BatchSizeProbe(), [StructField("size", LongType())]).select("size").distinct().collect()
    assert 1000 < max(size for (size,) in sizes) < 5000  # Spark's own batches have 10,000 rows.


@pytest.mark.classic
def test_generated_code_for_many_outputs_is_below_jit_size_limit(spark, capsys):
    frame = spark.range(9).selectExpr(*(f"string(id % {n + 1}) as c{n}" for n in range(48)))
    CountEncoder(inputCols=frame.columns).fit(frame).transform(frame).explain("codegen")
    assert max(map(int, re.findall(r"maxMethodCodeSize:(\d+)", capsys.readouterr().out))) < 8000
