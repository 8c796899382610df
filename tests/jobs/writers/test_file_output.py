"""File outputs under repeats, interruptions, concurrency and other writers."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pyarrow.dataset as ds
import pytest

from catspark.jobs.config.job_file import Output
from catspark.jobs.writers import file_output, local_output
from catspark.jobs.writers.commit_record import CommitRecord
from catspark.models.core.filesystem import ArrowPath

pytestmark = pytest.mark.classic
FOREIGN_FILE = "part-00000-0f0f0f0f-0f0f-0f0f-0f0f-0f0f0f0f0f0f.c000.snappy.parquet"
DYNAMIC, STATIC = ({"options": {"partitionOverwriteMode": mode}} for mode in ("dynamic", "static"))


class SimulatedKill(BaseException):
    pass


class Writer:
    """Writes rows of (id, day) through one of the two file writers, without a model."""

    def __init__(self, spark, path, output_type):
        self.spark, self.path, self.output_type = spark, path, output_type

    def write(self, ids, day=1, append_key=None, **output_keys):
        output = self.output_type(Output(path=str(self.path), **output_keys), "parquet", self.spark)
        if self.output_type is file_output.RemoteFileOutput:
            vars(output)["directory"] = ArrowPath(str(self.path))  # It lists faster than Spark does.
        frame = self.spark.range(ids.start, ids.stop, numPartitions=1).selectExpr("id", f"{day} as day")
        return output.write(frame, frame, CommitRecord(command="apply", appendKey=append_key), lambda: None)

    def read_ids(self):
        return sorted(ds.dataset(self.path).to_table(["id"])["id"].to_pylist())

    def add_foreign_file(self, directory):
        (self.path / directory).mkdir(exist_ok=True)
        pd.DataFrame({"id": [-1]}).to_parquet(self.path / directory / FOREIGN_FILE)


@pytest.fixture(params=[local_output.LocalFileOutput, file_output.RemoteFileOutput], ids=["local", "remote"])
def writer(request, spark, tmp_path):
    return Writer(spark, tmp_path / "out", request.param)


def test_overwrite_removes_other_partitions_only_in_static_mode(writer):
    writer.write(range(2), day=1, partitionBy="day")
    with pytest.raises(ValueError, match=r"partitions that the input lacks \('day=1'\).*dynamic.*static.*replaceWhere"):
        writer.write(range(2, 4), day=2, partitionBy="day")
    assert writer.read_ids() == [0, 1]
    writer.write(range(2, 4), day=2, partitionBy="day", **DYNAMIC)
    writer.write(range(4, 5), day=2, partitionBy="day", **DYNAMIC)
    assert writer.read_ids() == [0, 1, 4]
    with pytest.raises(ValueError, match="differs from the partitioning"):
        writer.write(range(5, 6), mode="append")
    writer.write(range(5, 6), day=3, partitionBy="day", **STATIC)
    assert writer.read_ids() == [5]
    assert len(list(writer.path.glob("_catspark/part-*"))) == 1


def test_foreign_files_are_never_removed(writer):
    writer.write(range(2), partitionBy="day")
    (writer.path / "sub").mkdir()
    (writer.path / "sub/_notes.txt").write_text("foreign")
    writer.write(range(2, 4), partitionBy="day")
    assert (writer.path / "sub/_notes.txt").read_text() == "foreign"
    writer.add_foreign_file("day=7")
    for day, output_keys in [(1, STATIC), (7, DYNAMIC)]:
        with pytest.raises(ValueError, match=r"contains files \('day=7/part-.*that catspark did not write"):
            writer.write(range(4, 6), day=day, partitionBy="day", **output_keys)
    writer.write(range(4, 6), partitionBy="day", **DYNAMIC)
    assert writer.read_ids() == [-1, 4, 5]


@pytest.mark.parametrize("step", ["_commit", "_delete_file"])
def test_retry_completes_or_undoes_interrupted_write(writer, step, monkeypatch):
    def simulate_kill(*arguments):
        # A killed process runs no cleanup.
        patch.setattr(writer.output_type, "_recover", simulate_kill)
        raise SimulatedKill

    writer.write(range(2), partitionBy="day")
    with monkeypatch.context() as patch, pytest.raises(SimulatedKill):
        patch.setattr(writer.output_type, step, simulate_kill)
        writer.write(range(2, 4), partitionBy="day", **DYNAMIC)
    writer.add_foreign_file("day=7")
    writer.write(range(4, 6), day=2, partitionBy="day", mode="append")
    assert writer.read_ids() == ([-1, 0, 1, 4, 5] if step == "_commit" else [-1, 2, 3, 4, 5])
    assert [path.name for path in writer.path.parent.iterdir()] == ["out"]


def test_concurrent_appends_all_commit_and_repeat_is_skipped(writer):
    def append(start):
        return writer.write(range(start, start + 2), append_key=str(start), mode="append")

    (writer.path / "_temporary/0").mkdir(parents=True)
    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(append, [0, 2, 0])) == [False, True, True]
    assert writer.read_ids() == [0, 1, 2, 3]
    writer.write(range(9, 10))
    assert append(0)
    assert writer.read_ids() == [0, 1, 9]


def test_files_renamed_by_committer_are_owned(spark, tmp_path, monkeypatch):
    """Mock the committer of Databricks, which ignores the requested prefix and adds marker files."""
    writer = Writer(spark, tmp_path / "out", file_output.RemoteFileOutput)
    original_save = type(spark.range(1).write).save

    def save(self, path):
        original_save(self.option("mapreduce.output.basename", "draft"), path)
        for file in Path(path).glob("draft-*"):
            file.rename(file.with_name(f"part-00000-tid-8174-{file.name[12:48]}-12-1-c000.snappy.parquet"))
        (Path(path) / "_committed_8174").touch()

    monkeypatch.setattr(type(spark.range(1).write), "save", save)
    writer.write(range(2))
    writer.write(range(2, 4))
    assert writer.read_ids() == [2, 3]
    assert all("-tid-" in file.name for file in writer.path.glob("part-*"))
