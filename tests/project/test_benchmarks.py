"""The benchmark's reference implementations compute the documented values, and its results render as Markdown."""

import importlib
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT


@pytest.fixture
def import_benchmark(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return importlib.import_module


def create_record(runner, seconds, group=None, **fields):
    record = {"workload": "orders", "task": "target", "source": "parquet", "sink": "noop", "rows": 100, "run": "new"}
    record |= {"is_small": False, "timeout_seconds": 240, "environment": "2 cores"}
    record |= {"runner": runner, "group": group or runner, "seconds": seconds}
    return record | {"cpu_seconds": {"JVM": 3, "workers": 2, "driver": 1}} | fields


def test_results_render_as_markdown_tables(import_benchmark, tmp_path):
    render = import_benchmark("render")
    records = [
        create_record("scan", 9, run="old"),
        create_record("job", 9, run="old"),
        create_record("scan", 0.5),
        create_record("classic", 4),
        create_record("connect", 8),
        create_record("out-of-fold joins", None, "spark-references"),
        create_record("in-sample joins", 10, "spark-references"),
        create_record("local", 2),
        create_record("Polars", 3, "engine-references"),
        create_record("command", 20, memory_gb={"driver": 0.5, "worker": 0.6, "JVM": 1}),
        create_record("scan", 0.25, source="delta"),
        create_record("classic", None, source="delta"),
    ]
    path = tmp_path / "results.jsonl"
    path.write_text("\n".join(map(json.dumps, records)))
    lines = render.render_tables(render.read_records(path)).splitlines()
    titles = "From Parquet", "From Delta", "On one machine", "The command"
    assert [line for line in lines if line.startswith("#")] == [f"## {title}" for title in titles]
    assert [line for line in lines if line.startswith("| orders")] == [
        "| orders | target | 0.50 | 4.0 (2.5x; over 60.0x) | 8.0 (1.2x; over 30.0x) † |  "
        "| 10.0 in-sample joins; over 240 out-of-fold joins |",
        "| orders | target | 0.25 | over 240 |  |  |  |",
        "| orders | target | 2.0 (1.5x) |  | 3.0 Polars |",
        "| orders | target | 20.0 | 0.5 / 0.6 / 1.0 |",
    ]


def test_results_page_is_generated_from_the_stored_results(import_benchmark):
    render = import_benchmark("render")
    assert render.PAGE_PATH.read_text() == render.render_page(render.read_records(render.RESULTS_PATH))


def compute_expected(task, rows, column):
    """Return the feature of each row, computed directly from the rows of its level that it may use."""
    levels = rows[column].astype("string").fillna("")
    counts = levels.value_counts()
    if task == "count":
        return levels.map(counts)
    if task == "ordinal":
        return levels.map(sorted(counts.index, key=lambda level: (-counts[level], level)).index)
    folds = rows["id"] if task == "leave-one-out" else rows["id"] % 10
    labels = [rows["label"][(levels == level) & (folds != fold)] for level, fold in zip(levels, folds)]
    if task == "woe":
        return [np.log(((values == 1).sum() + 1) / ((values == 0).sum() + 1)) for values in labels]
    return [values.mean() for values in labels]


@pytest.fixture
def table(import_benchmark, tmp_path):
    """A table without a Spark session. It has null levels and a level with a single row."""
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"id": range(80), "label": rng.integers(0, 2, 80), "store": rng.integers(0, 5, 80)})
    rows["city"] = [*rng.choice(["a", "b", None], 79), "rare"]
    (tmp_path / "input").mkdir()
    rows.to_parquet(tmp_path / "input/part.parquet")
    return import_benchmark("runners").Table(None, tmp_path / "input", "parquet", ["city", "store"], True, tmp_path)


def assert_matches_pandas(task, table, rows, output_name):
    actual = pd.read_parquet(table.output_directory / output_name).sort_values("id")
    assert list(actual["id"]) == list(rows["id"])
    for column in table.columns:
        expected = np.asarray(compute_expected(task, rows, column), float)
        np.testing.assert_allclose(actual[f"{column}_out"].astype(float), expected, atol=1e-12)


@pytest.mark.classic
@pytest.mark.parametrize(
    ("task", "runner", "source"),
    [
        ("target", "out-of-fold joins", "parquet"),
        ("leave-one-out", "leave-one-out joins", "parquet"),
        ("woe", "out-of-fold joins", "filter-join"),
        ("ordinal", "joins", "parquet"),
    ],
)
def test_spark_reference_matches_pandas(spark, import_benchmark, table, task, runner, source):
    import_benchmark("tasks").TASKS[task].spark_references[runner](replace(table, spark=spark, source=source))
    rows = table.read_pandas()
    assert_matches_pandas(task, table, rows[rows["id"] % 11 != 0] if source == "filter-join" else rows, "spark")


@pytest.mark.parametrize("engine", ["Polars", "DuckDB"])
@pytest.mark.parametrize("task", ["count", "target"])
def test_engine_reference_matches_pandas(import_benchmark, table, task, engine):
    import_benchmark("tasks").TASKS[task].engine_references[engine](table)
    assert_matches_pandas(task, table, table.read_pandas(), f"{engine.lower()}.parquet")
