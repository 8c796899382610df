"""Model versions under concurrent saves and interrupted runs, and those of release 0.1."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pandas as pd
import pyarrow as pa
import pytest
from helpers import ROOT, fit_locally, run_job

from catspark import CountEncoder
from catspark.encoders.engine.transport.filesystem import SparkPath
from catspark.jobs.versioning import model_store
from catspark.models import load
from catspark.models.core.filesystem import ArrowPath
from catspark.models.runtime import persistence
from catspark.models.runtime.manifest import build_manifest

pytestmark = pytest.mark.classic


class SimulatedKill(BaseException):
    pass


@pytest.mark.parametrize("overwrite", [False, True])
def test_one_of_two_concurrent_saves_fails(overwrite, tmp_path, monkeypatch):
    def save(row_count):
        model = fit_locally(CountEncoder(inputCol="c"), {"c": ["a"] * row_count})
        try:
            persistence.save_model(
                directory, build_manifest("CountEncoderModel", "0", {"inputCol": "c"}), model.state, overwrite
            )
        except persistence.ConcurrentWriteError:
            return None
        return row_count

    def add_line_after_barrier(self, line, add_line=ArrowPath.add_line):
        # Both saves pass their conflict check before either adds its manifest.
        if barriers and not barrier.wait():
            barriers.clear()
        add_line(self, line)

    directory = ArrowPath(str(tmp_path / "model"))
    (tmp_path / f"model/data-{'0' * 32}").mkdir(parents=True)  # The remains of a killed save.
    if overwrite:
        save(9)
    barriers = [barrier := Barrier(2, timeout=30)]
    monkeypatch.setattr(ArrowPath, "add_line", add_line_after_barrier)
    with ThreadPoolExecutor(2) as pool:
        (saved_count,) = filter(None, pool.map(save, [1, 2]))
    assert load(directory.path).transform({"c": "a"})["c_count"] == saved_count
    assert len(directory.list_names()) == 2


@pytest.fixture
def job(spark, tmp_path):
    pd.DataFrame({"id": range(30), "shop": list("abc") * 10}).to_parquet(tmp_path / "in.parquet")
    return {
        "input": str(tmp_path / "in.parquet"),
        "encoders": [{"type": "count", "columns": "shop"}],
        "model": str(tmp_path / "model"),
        "output": {"path": str(tmp_path / "out"), "mode": "append"},
    }


def test_run_killed_between_commits_is_completed_once(job, tmp_path, monkeypatch):
    def add_line(self, line, original=ArrowPath.add_line):
        if self.path.endswith("metadata"):
            raise SimulatedKill
        original(self, line)

    with monkeypatch.context() as patch, pytest.raises(SimulatedKill):
        patch.setattr(ArrowPath, "add_line", add_line)
        patch.setattr(model_store.ModelStore, "recover", lambda self: 0)
        run_job("run", job, tmp_path)
    (record,) = (tmp_path / "out").glob("_catspark/part-*")
    assert load(job["model"], json.loads(record.read_text())["version"]).transform({"shop": "a"})["shop_count"] == 10
    run_job("run", job, tmp_path)
    assert load(job["model"]).transform({"shop": "a"})["shop_count"] == 10
    assert [path.name for path in (tmp_path / "model").iterdir()] == ["v1"]
    assert sorted(pd.read_parquet(tmp_path / "out")["id"]) == list(range(30))


def test_model_and_output_of_release_0_1_can_be_updated_and_replaced(job, tmp_path):
    shutil.copytree(ROOT / "tests/saved/job-0.1", tmp_path, dirs_exist_ok=True)
    job["apply"] = {"input": job["input"], "output": str(tmp_path / "features")}
    pd.DataFrame({"id": range(30, 60), "shop": list("aab") * 10}).to_parquet(job["input"])
    run_job("update", job, tmp_path)
    run_job("apply", job, tmp_path)
    features = pd.read_parquet(tmp_path / "features").sort_values("id")
    assert features["id"].tolist() == list(range(30, 60))
    assert features["shop_count"].tolist() == [30, 30, 20] * 10


def test_table_written_through_spark_is_one_file(spark, tmp_path):
    table = pa.table({"key": range(35_000)})
    (directory := SparkPath(str(tmp_path / "table"), spark)).write_table(table)
    assert len(directory.list_files()) == 1
    assert pd.read_parquet(directory.path)["key"].tolist() == list(range(35_000))
