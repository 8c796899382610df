"""Delta outputs with other writers, and updates from a table whose history changes."""

import json
from uuid import uuid4

import pandas as pd
import pytest
from deltalake import DeltaTable
from helpers import run_job

from catspark.jobs.config.job_file import Output
from catspark.jobs.writers.commit_record import CommitRecord
from catspark.jobs.writers.delta_history import OWNERSHIP_PROPERTY
from catspark.jobs.writers.writer import open_destination
from catspark.models import load
from catspark.models.runtime.persistence import ConcurrentWriteError

DYNAMIC, STATIC = ({"options": {"partitionOverwriteMode": mode}} for mode in ("dynamic", "static"))


class Table:
    def __init__(self, spark, **location):
        self.spark, self.location = spark, location
        self.identifier = location.get("table") or f"delta.`{location['path']}`"

    def write(self, ids, day=1, append_key=None, verify=lambda: None, extra_columns=(), **output_keys):
        output = open_destination(Output(**self.location, format="delta", **output_keys), self.spark)
        frame = self.spark.range(ids.start, ids.stop, numPartitions=1).selectExpr(f"{day} as day", "id", *extra_columns)
        output.check_writable("apply")
        return output.write(frame, frame, CommitRecord(command="apply", appendKey=append_key), verify)

    def run_sql(self, statement):
        return self.spark.sql(statement.format(self.identifier)).collect()

    def read_ids(self):
        return sorted(row.id for row in self.run_sql("SELECT id FROM {}"))

    def insert_foreign_row(self, day):
        self.run_sql(f"INSERT INTO {{}} (day, id) VALUES ({day}, -1)")


@pytest.fixture(params=["path", "table"])
def table(request, spark, tmp_path):
    return Table(spark, **{request.param: str(tmp_path / "out") if request.param == "path" else f"t{uuid4().hex}"})


@pytest.fixture
def path_table(spark, tmp_path):
    return Table(spark, path=str(tmp_path / "out"))


def test_partitions_are_preserved_across_schema_change_and_dynamic_session(spark, table):
    table.run_sql("CREATE TABLE {} (day int, id long) USING delta PARTITIONED BY (day) TBLPROPERTIES ('team' = 'a')")
    for index in range(3):
        table.write(range(2), extra_columns=[f"0 as feature_{index}"])
    (detail,) = table.run_sql("DESCRIBE DETAIL {}")
    assert (detail.partitionColumns, detail.properties["team"]) == (["day"], "a")
    output_keys = {"extra_columns": ["0 as feature_2"]}
    with pytest.raises(ValueError, match=r"would remove partitions that the input lacks \('day=1'\)"):
        table.write(range(2, 4), day=2, **output_keys)
    spark.conf.set("spark.sql.sources.partitionOverwriteMode", "dynamic")
    try:
        table.write(range(2, 4), day=2, **output_keys)
        table.write(range(4, 5), day=2, replaceWhere="day = 2", **output_keys)
        assert table.read_ids() == [0, 1, 4]
        table.write(range(5, 6), day=3, **STATIC)
    finally:
        spark.conf.unset("spark.sql.sources.partitionOverwriteMode")
    assert table.read_ids() == [5]
    assert json.loads(table.run_sql("DESCRIBE HISTORY {}")[0].userMetadata)["catspark"]["mode"] == "overwrite"


def test_foreign_rows_are_never_replaced(table):
    table.write(range(2), partitionBy="day")
    table.insert_foreign_row(day=7)
    table.write(range(2, 4), **DYNAMIC)
    table.run_sql("OPTIMIZE {}")
    for output_keys in (STATIC, DYNAMIC, {"replaceWhere": "day > 5"}):
        with pytest.raises(ValueError, match="contains rows that catspark did not write") as failure:
            table.write(range(4, 6), day=7, **output_keys)
    assert table.read_ids() == [-1, 2, 3]
    table.spark.sql(str(failure.value).partition("replace them with: ")[2])
    table.write(range(4, 6), day=7, **DYNAMIC)
    assert table.read_ids() == [2, 3, 4, 5]


def test_rows_added_between_check_and_commit_are_restored(path_table):
    path_table.write(range(2))
    with pytest.raises(ConcurrentWriteError):
        path_table.write(range(2, 4), verify=lambda: path_table.insert_foreign_row(day=1))
    assert path_table.read_ids() == [-1, 0, 1]


@pytest.mark.parametrize("write_count", [1, 2])
def test_ownership_and_idempotency_persist_after_log_expiry(spark, path_table, write_count, tmp_path):
    for index in range(write_count):
        path_table.write(range(index, index + 1), append_key=str(index), mode="append")
    path_table.run_sql("ALTER TABLE {} SET TBLPROPERTIES ('team' = 'a')")
    DeltaTable(tmp_path / "out").create_checkpoint()
    for file in sorted((tmp_path / "out/_delta_log").glob("0*.json"))[:-1]:
        file.unlink()
    # Spark caches the log by path.
    expired = Table(spark, path=str((tmp_path / "out").rename(tmp_path / "expired")))
    assert [commit.userMetadata for commit in expired.run_sql("DESCRIBE HISTORY {}")] == [None]
    assert not expired.write(range(1), append_key="0", mode="append")
    assert expired.read_ids() == list(range(write_count))
    expired.write(range(5, 6))
    assert expired.read_ids() == [5]
    assert OWNERSHIP_PROPERTY in expired.run_sql("DESCRIBE DETAIL {}")[0].properties


def test_append_is_repeated_only_after_its_rows_are_deleted(table):
    def append():
        return table.write(range(3), append_key="key", mode="append")

    assert [append(), append()] == [True, False]
    table.run_sql("DELETE FROM {} WHERE id = 0")
    with pytest.raises(ValueError, match="only some of them remain"):
        append()
    table.run_sql("DELETE FROM {}")
    assert [append(), append()] == [True, False]
    table.write(range(9, 10))
    assert append()
    assert table.read_ids() == [0, 1, 2, 9]


def test_files_of_killed_first_write_do_not_block_retry(path_table, tmp_path):
    with pytest.raises(Exception, match="injected"):
        path_table.write(range(2), extra_columns=["raise_error('injected') is null as x"])
    pd.DataFrame({"id": [-1]}).to_parquet(tmp_path / f"out/part-00000-{uuid4()}-c000.snappy.parquet")
    path_table.write(range(2))
    assert path_table.read_ids() == [0, 1]


def test_update_after_optimize_and_vacuum_counts_new_rows(spark, tmp_path):
    path = tmp_path / "visits"
    job = {"input": str(path), "encoders": [{"type": "count", "columns": "shop"}], "model": str(tmp_path / "model")}

    def append(day):
        frame = spark.range(100 * day, 100 * day + 100, numPartitions=1)
        frame.selectExpr("id", f"{day} as day", "id % 3 as shop").write.save(str(path), "delta", "append")

    append(0)
    run_job("fit", job, tmp_path)
    append(1)
    spark.sql(f"OPTIMIZE delta.`{path}`")
    assert len(DeltaTable(path).vacuum(0, dry_run=False, enforce_retention_duration=False)) == 2
    for day in (2, 3):
        append(day)
        run_job("update", job, tmp_path)
        assert load(job["model"]).levels("shop")["rows"].sum() == 100 * (day + 1)


def test_table_written_by_release_0_1_is_replaced(spark, path_table):
    record = {"command": "apply", "model": "model", "version": 1, "input": {"place": "in"}, "format": "delta"}
    frame = spark.range(2).selectExpr("1 as day", "id")
    frame.write.save(path_table.location["path"], "delta", userMetadata=json.dumps({"catspark": record}))
    path_table.write(range(2, 4))
    assert path_table.read_ids() == [2, 3]
