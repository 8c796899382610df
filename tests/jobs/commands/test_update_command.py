"""The `update`, `rollback`, `versions` and `check` commands, observed through their metrics."""

import json
import logging
from datetime import UTC, datetime

import pandas as pd
import pytest
from helpers import get_level_counts, run_job
from pandas.testing import assert_frame_equal
from synthetic_data import create_day

from catspark.jobs.cli import main
from catspark.models import load

pytestmark = pytest.mark.classic


@pytest.fixture
def job(spark, tmp_path):
    for day in range(2):
        create_day(day, 200).to_csv(tmp_path / f"{day}.csv", index=False)
    encoders = [{"type": "target", "columns": "shop", "smoothing": 0}, {"type": "count", "columns": "city"}]
    return {"input": str(tmp_path / "0.csv"), "id": "id", "encoders": encoders, "model": str(tmp_path / "model")}


def run_with_metrics(tmp_path, command, *arguments):
    """Return the exit status and the metrics."""
    status, path = 0, tmp_path / "metrics.json"
    try:
        main([command, str(tmp_path / "job.yaml"), f"--metrics={path}", *arguments])
    except SystemExit as failure:
        status = failure.code
    metrics = json.loads(path.read_text())
    assert (metrics["command"], metrics["exit_status"]) == (command, status)
    return status, metrics


def test_rollback_allows_counting_corrected_batch(job, tmp_path, capsys, caplog):
    start_time = datetime.now(UTC).replace(microsecond=0)
    run_job("fit", job, tmp_path, "batch=0")
    assert any(level == logging.INFO and text.startswith("Fitting (") for _, level, text in caplog.record_tuples)
    (rows := create_day(1, 200)).assign(label=1 - rows["label"]).to_csv(tmp_path / "bad.csv", index=False)
    status, metrics = run_with_metrics(tmp_path, "update", f"--input={tmp_path}/bad.csv", "--set=batch=1")
    assert (status, metrics["row_count"], metrics["model_version"], metrics["changed"]) == (0, 200, 2, True)
    assert metrics["columns"]["shop"] | {"unseen": 0, "missing": 0, "level_count": 8} == metrics["columns"]["shop"]
    assert metrics["columns"]["label"]["label_shift"] > 1
    assert 0 < metrics["timings"]["count"] < metrics["timings"]["total"]

    corrected = ["update", f"--input={tmp_path}/1.csv", "--set=batch=1"]
    status, metrics = run_with_metrics(tmp_path, *corrected)
    assert (status, metrics["status"]) == (3, "data_check_failed")
    assert "catspark rollback" in metrics["error"]
    assert run_with_metrics(tmp_path, "rollback", "--to=9")[0] == 2
    stored_files = {file: file.read_bytes() for file in (tmp_path / "model").rglob("*") if file.is_file()}
    for _ in range(2):
        assert run_with_metrics(tmp_path, "rollback", "--to=1")[1]["model_version"] == 3
    assert_frame_equal(load(job["model"]).levels("shop"), load(job["model"], 1).levels("shop"))
    assert run_with_metrics(tmp_path, *corrected)[0] == 0
    assert {file: file.read_bytes() for file in stored_files} == stored_files
    expected = pd.concat([create_day(0, 200), rows]).groupby("shop")["label"].mean()
    assert load(job["model"]).levels("shop").set_index("level")["target"].to_dict() == pytest.approx(expected.to_dict())

    capsys.readouterr()
    versions = run_with_metrics(tmp_path, "versions")[1]["versions"]
    assert [(entry["command"], entry["row_count"]) for entry in versions] == [
        ("fit", 200),
        ("update", 400),
        ("rollback", 200),
        ("update", 400),
    ]
    assert [origin["place"] for origin in versions[-1]["inputs"]] == [f"{tmp_path}/0.csv", f"{tmp_path}/1.csv"]
    assert all(start_time <= datetime.fromisoformat(entry["created_at"]) <= datetime.now(UTC) for entry in versions)
    assert "as version 1" in capsys.readouterr().out


def test_appended_csv_is_counted_once_and_empty_input_changes_nothing(job, tmp_path):
    rows = create_day(0, 3100)[["shop", "city"]]
    job = job | {"encoders": [{"type": "count", "columns": "shop"}], "id": None, "output": str(tmp_path / "out")}
    job = {key: value for key, value in job.items() if value}
    rows[:3000].to_csv(job["input"], index=False)
    run_job("run", job, tmp_path)
    rows.to_csv(job["input"], index=False)
    run_job("update", job, tmp_path)
    assert get_level_counts(load(job["model"]), "shop") == rows["shop"].value_counts().to_dict()

    run_job("apply", job, tmp_path, f"apply.input={job['input']}", f"apply.output={tmp_path}/today")
    rows[:0].to_csv(job["input"], index=False)
    for command in (["run"], ["update"], ["apply", f"--input={job['input']}", f"--output={tmp_path}/today"]):
        status, metrics = run_with_metrics(tmp_path, *command)
        assert (status, metrics["row_count"], metrics["changed"]) == (3, 0, False)
    assert [len(pd.read_parquet(tmp_path / name, columns=["shop"])) for name in ("out", "today")] == [3000, 3100]


def test_check_measures_column_with_distributed_levels(job, tmp_path):
    run_job("fit", job, tmp_path, "encoders=[{type: count, columns: shop, maxCollectedLevels: 3}]")
    rows = create_day(1, 200)
    rows.assign(shop=rows["shop"].where(rows["id"] % 4 > 0, "new")).to_csv(tmp_path / "1.csv", index=False)
    status, metrics = run_with_metrics(tmp_path, "check", f"--input={tmp_path}/1.csv", "--set=check.maxUnseen=0.2")
    assert (status, metrics["columns"]["shop"]["unseen"]) == (3, 0.25)
    assert metrics["columns"]["shop"]["shift"] > 0.25
