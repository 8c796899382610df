"""The `update` and `check` commands on Delta tables and files."""

import json

import pandas as pd
import pytest
from helpers import run_job
from numpy.testing import assert_array_equal
from synthetic_data import create_daily_visits

from catspark.models import load

pytestmark = pytest.mark.classic


@pytest.fixture
def job(tmp_path):
    encoders = [{"type": "count", "columns": "shop"}, {"type": "ordinal", "columns": "shop"}]
    return {"input": str(tmp_path / "visits"), "encoders": encoders, "model": str(tmp_path / "model")}


def get_fitted_row_count(job):
    return load(job["model"]).levels("shop")["rows"].sum()


def test_update_reads_delta_appends_and_rejects_deletes(spark, job, tmp_path, capsys):
    def append_day(day):
        spark.createDataFrame(create_daily_visits(day)).coalesce(1).write.save(job["input"], "delta", "append")

    append_day(0)
    run_job("fit", job, tmp_path)
    append_day(1)
    spark.sql(f"OPTIMIZE delta.`{job['input']}`")
    append_day(2)
    for _ in range(2):
        run_job("update", job, tmp_path)
    output = capsys.readouterr().out
    assert "from version 0 to 3)\nrows     800" in output
    assert "version 2: nothing is new" in output
    assert get_fitted_row_count(job) == 1200
    spark.sql(f"DELETE FROM delta.`{job['input']}` WHERE id < 10")
    with pytest.raises(SystemExit, match="has had deletes, updates or other columns since version 0"):
        run_job("update", job, tmp_path)
    run_job("fit", job, tmp_path, "keepLayout=true")
    assert get_fitted_row_count(job) == 1190
    rows = create_daily_visits(1)
    assert_array_equal(load(job["model"]).matrix(rows)[:, 1], load(job["model"], 2).matrix(rows)[:, 1])


def test_batches_are_counted_once_and_apply_records_the_earlier_model_version(spark, job, tmp_path):
    spark.createDataFrame(pd.concat(map(create_daily_visits, range(3)))).write.saveAsTable("days", "delta", "overwrite")
    job |= {"input": {"table": "days"}, "apply": {"input": {"table": "days"}, "output": {"table": "encoded_days"}}}
    run_job("fit", job, tmp_path, "batch=0", "input.where=day = 0")
    for day in (2, 1, 2):
        run_job("update", job, tmp_path, f"batch={day}", f"input.where=day = {day}")
    assert get_fitted_row_count(job) == 1200
    for overrides in (["input.where=day=2"], []):
        run_job("update", job, tmp_path, *overrides)
    assert get_fitted_row_count(job) == 1200
    run_job("apply", job, tmp_path, "apply.before=2", "apply.input.where=day = 2")
    record = json.loads(spark.sql("DESCRIBE HISTORY encoded_days").first().userMetadata)["catspark"]
    (manifest_path,) = (tmp_path / "model/v1/metadata").iterdir()
    lineage = json.loads(manifest_path.read_text())["lineage"]
    assert (record["version"], record["modelId"]) == (1, lineage["id"])
    assert record["input"]["version"] == lineage["inputs"][0]["version"] == 0


def test_files_are_counted_once_and_check_enforces_its_limits(spark, job, tmp_path):
    (tmp_path / "visits").mkdir()
    create_daily_visits(0).to_parquet(tmp_path / "visits/2.parquet")
    run_job("fit", job, tmp_path)
    create_daily_visits(1).to_parquet(tmp_path / "visits/1.parquet")
    run_job("update", job, tmp_path)
    run_job("update", job, tmp_path, f"update.input={tmp_path}/visits/1.parquet")
    assert get_fitted_row_count(job) == 800
    create_daily_visits(4).to_csv(tmp_path / "today.csv", index=False)
    job |= {"apply": {"input": str(tmp_path / "today.csv")}}
    run_job("check", job, tmp_path, "check.maxUnseen=0.9")
    with pytest.raises(SystemExit, match=r"the check failed: 'shop' has [\d.]+, and maxShift is 0.25"):
        run_job("check", job, tmp_path, "check.maxShift={shop: 0.25}")
