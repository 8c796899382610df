"""Databricks support, tested on a local Spark with mocks of the documented behavior and without a workspace."""

import shutil
from types import SimpleNamespace

import pytest
import yaml
from databricks.bundles.jobs import Job
from helpers import ROOT, run_job
from pyspark.errors import AnalysisException
from pyspark.sql import DataFrameReader
from pyspark.sql.connect.conf import RuntimeConf
from pyspark.sql.connect.dataframe import DataFrame

from catspark import CountEncoder
from catspark.encoders.engine.transport import filesystem
from catspark.jobs.commands import fit_command
from catspark.jobs.config.job_file import read_job
from catspark.models import load

DEPLOY_DIRECTORY = ROOT / "deploy" / "databricks"


def test_bundle_is_valid_and_references_existing_compute_and_job_files():
    for definition in yaml.safe_load((DEPLOY_DIRECTORY / "databricks.yml").read_text())["resources"]["jobs"].values():
        job = Job.from_dict(definition)
        compute_keys = {cluster.job_cluster_key for cluster in job.job_clusters}
        compute_keys |= {environment.environment_key for environment in job.environments}
        for task in job.tasks:
            assert (task.job_cluster_key or task.environment_key) in compute_keys
            assert read_job(str(DEPLOY_DIRECTORY / task.python_wheel_task.parameters[1].rpartition("/")[2])).input.table


@pytest.mark.connect
def test_notebook_runs_without_caching_or_settings(spark, tmp_path, monkeypatch):
    def raise_unsupported(*arguments, **options):
        raise AssertionError("this API is not available on serverless compute")

    def get_setting(self, key, *default, original=RuntimeConf.get):
        if key.startswith("spark.catspark."):
            raise AnalysisException(f"[CONFIG_NOT_AVAILABLE] Configuration {key} is not available.")
        # The client itself reads some settings, which serverless allows.
        return original(self, key, *default) if key.startswith(("spark.sql.", "spark.python.")) else raise_unsupported()

    for name in ("cache", "persist", "unpersist", "checkpoint", "localCheckpoint"):
        monkeypatch.setattr(DataFrame, name, raise_unsupported)
    monkeypatch.setattr(RuntimeConf, "set", raise_unsupported)
    monkeypatch.setattr(RuntimeConf, "get", get_setting)
    header, _, *cells = (DEPLOY_DIRECTORY / "tutorial.py").read_text().split("# COMMAND ----------")
    assert header.startswith("# Databricks notebook source\n")
    namespace = {"SCHEMA": "spark_catalog.default", "VOLUME": str(tmp_path)}
    for cell in cells:
        exec(cell, namespace)
    assert spark.table("catspark_features").count() == 20_000
    assert namespace["drift"]["shift"].max() < 0.05
    assert namespace["scored"].shape == (1, 4)


@pytest.fixture
def volume(tmp_path, monkeypatch):
    """A mounted volume, and the handleOverwrite of databricks-connect 19, which calls shutil.rmtree for one."""
    from pyspark.ml.connect.readwrite import RemoteMLWriter

    monkeypatch.setattr(filesystem, "VOLUMES_MOUNT", str(tmp_path / "Volumes"))
    monkeypatch.setattr(RemoteMLWriter, "handleOverwrite", lambda path, _: shutil.rmtree(path))
    (path := tmp_path / "Volumes/main/shop/files").mkdir(parents=True)
    return path


@pytest.mark.connect
def test_model_on_volume_can_be_overwritten(spark, volume):
    for row_count in (1, 2):
        model = CountEncoder(inputCol="c").fit(spark.createDataFrame([("a",)] * row_count, ["c"]))
        model.write().overwrite().save(str(volume / "model"))
    assert load(volume / "model").transform({"c": "a"})["c_count"] == 2
    assert len(list(volume.glob("model/data-*"))) == len(list(volume.glob("model/metadata/part-*"))) == 1


@pytest.mark.connect
def test_unmounted_volume_is_deleted_through_sdk(spark, monkeypatch):
    deleted_paths = []
    files = SimpleNamespace(exists=lambda path: True, delete=lambda path, recursive: deleted_paths.append(path))
    monkeypatch.setattr("databricks.sdk.WorkspaceClient", lambda: SimpleNamespace(dbfs=files))
    filesystem.SparkPath("dbfs:/Volumes/no/such/volume/part-0", spark).delete()
    assert deleted_paths == ["/Volumes/no/such/volume/part-0"]


@pytest.mark.connect
def test_partitioned_output_is_replaced_when_settings_are_unreadable(spark, volume, tmp_path, monkeypatch):
    def get_setting(self, key, *default, original=RuntimeConf.get):
        if key == "spark.sql.sources.partitionOverwriteMode":
            raise AnalysisException(f"[CONFIG_NOT_AVAILABLE] Configuration {key} is not available.")
        return original(self, key, *default)

    monkeypatch.setattr(RuntimeConf, "get", get_setting)
    job = {"input": {"table": "visits"}, "encoders": [{"type": "count", "columns": "day"}], "model": f"{volume}/model"}
    for row_count in (2, 3):
        spark.range(row_count).selectExpr("id", "'a b' as day").createOrReplaceTempView("visits")
        run_job("run", job | {"output": {"path": f"{volume}/out", "partitionBy": "day"}}, tmp_path)
    assert [row.day_count for row in spark.read.parquet(f"{volume}/out").collect()] == [3, 3, 3]


@pytest.mark.classic
def test_table_with_row_filter_is_read_without_time_travel(spark, tmp_path, monkeypatch):
    def set_option(self, key, value, original=DataFrameReader.option):
        if key == "versionAsOf":
            raise AnalysisException("[ROW_LEVEL_SECURITY_FEATURE_NOT_SUPPORTED.TIME_TRAVEL] Time travel.")
        return original(self, key, value)

    def append_rows():
        spark.range(3, numPartitions=1).write.saveAsTable("filtered", "delta", "append")

    append_rows()
    monkeypatch.setattr(DataFrameReader, "option", set_option)
    job = {"input": {"table": "filtered"}, "encoders": [{"type": "count", "columns": "id"}], "model": f"{tmp_path}/m"}
    run_job("fit", job, tmp_path)
    assert load(job["model"]).levels("id")["rows"].sum() == 3
    monkeypatch.setattr(fit_command, "fit", lambda *arguments, fit=fit_command.fit: append_rows() or fit(*arguments))
    with pytest.raises(SystemExit, match=r"changed while it was read.*exit status 75"):
        run_job("fit", job, tmp_path)
    assert [path.name for path in (tmp_path / "m").iterdir()] == ["v1"]
