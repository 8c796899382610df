"""Recency and aggregates on Spark, against the local engine and brute force."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import collect_matrix, get_added_columns, get_plan, override_settings, run_job
from numpy.testing import assert_allclose
from timed_data import compute_window_aggregates, generate_event_case, generate_timed_case

from catspark import AggregateEncoder, CountEncoder, TableEncoder, TargetEncoder, WindowAggregateEncoder
from catspark.encoders.engine.execution import event_indexes
from catspark.models import load


def write_rows(rows, path):
    pq.write_table(pa.Table.from_pandas(rows.assign(id=np.arange(len(rows))), preserve_index=False), path, 50)
    return str(path)


def compute_features(model, frame):
    return collect_matrix(encoded := model.transform(frame), get_added_columns(frame, encoded))


def test_recency_on_spark_matches_local_engine_after_update_and_load(spark, tmp_path):
    train, _, params = generate_timed_case(23)
    statistics = ["mean", "std", "min", "distinct", "difference"]
    encoders = [
        CountEncoder(inputCol="shop", **params),
        TargetEncoder(inputCol="shop", labelCol="weight", **params),
        AggregateEncoder(inputCol="shop", valueCols=["amount", "items"], statistics=statistics, **params),
    ]
    frame, stage = spark.read.parquet(write_rows(train, tmp_path / "rows.parquet")), TableEncoder(encoders=encoders)
    expected, model = stage.fit(train).local.matrix(train), stage.fit(frame)
    assert model.explainPlan(frame).startswith("fit: files")
    assert_allclose(compute_features(model, frame), expected, atol=1e-9)
    stage.fit(frame.where("id < 70").repartition(2)).update(frame.where("id >= 70")).save(str(tmp_path / "model"))
    assert_allclose(load(tmp_path / "model", rows="new").matrix(train), expected, atol=1e-9)


def test_cells_that_are_merged_by_key_range_match_local_engine(spark):
    columns = "id % 97 as shop", "id % 4999 as time", "id % 13 / 4 as amount", "int(id % 3 = 0) as label"
    frame, params = spark.range(0, 10_000, 1, 2).selectExpr(*columns), {"inputCol": "shop", "timeCol": "time"}
    aggregate = AggregateEncoder(valueCols=["amount"], statistics=["std", "distinct"], **params)
    stage, rows = TableEncoder(encoders=[TargetEncoder(**params), aggregate]), frame.toArrow()
    assert_allclose(stage.fit(frame).local.matrix(rows), stage.fit(rows).local.matrix(rows), atol=1e-9)


@pytest.mark.parametrize("case", ["broadcast", "forced join", "too many events"])
def test_window_aggregates_match_brute_force(spark, case, tmp_path, monkeypatch, capsys):
    events, rows, windows = generate_event_case(3)
    frame = spark.read.parquet(write_rows(rows, tmp_path / "rows.parquet"))
    params = {"inputCol": "amount", "entityCol": "card", "dateCol": "date", "windows": windows, "fillValue": "nan"}
    model = WindowAggregateEncoder(events=write_rows(events, tmp_path / "events.parquet"), **params).fit(rows)
    if case == "too many events":
        monkeypatch.setattr(event_indexes, "MAX_COLLECTED_VALUES", len(events) - 1)
    with override_settings(spark, {"spark.catspark.transformRoute": "join" if case == "forced join" else "auto"}):
        encoded = model.transform(frame)
    assert ("Join" in get_plan(encoded, capsys)) == (case != "broadcast")
    assert_allclose(collect_matrix(encoded, ["amount_windows"]), compute_window_aggregates(events, rows, windows))


@pytest.mark.classic
def test_job_reads_recency_params_and_csv_inputs(spark, tmp_path):
    (tmp_path / "rows.csv").write_text("id,shop,day,price\n0,a,2024-01-01,2\n1,a,2024-01-02,6\n2,a,2024-01-04,1\n")
    events = {"events": str(tmp_path / "rows.csv"), "entity_col": "shop", "time_col": "day", "date_col": "day"}
    encoders = [
        {"type": "count", "columns": "shop", "time_col": "day", "half_life": 1},
        {"type": "aggregate", "columns": "shop", "value_cols": ["price"], "statistics": ["sum"], "time_col": "day"},
        {"type": "window_aggregate", "columns": "price", "windows": [2], "statistics": ["sum"], **events},
    ]
    paths = {"input": tmp_path / "rows.csv", "model": tmp_path / "model", "output": tmp_path / "out"}
    run_job("run", {name: str(path) for name, path in paths.items()} | {"encoders": encoders}, tmp_path)
    written = spark.read.parquet(str(tmp_path / "out"))
    features = collect_matrix(written, ["shop_count", "shop_aggregate", "price_windows"])
    assert features.tolist() == [[0, 0, 0], [0.5, 2, 2], [0.375, 8, 6]]
