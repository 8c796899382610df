"""The daily DAG on a real Airflow, which `make test-slow` installs in a separate virtual environment."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyspark
import pytest
import yaml
from helpers import ROOT, get_env_without_spark, run_job
from numpy.testing import assert_allclose

from catspark.jobs.config.job_file import read_job
from catspark.models import load

AIRFLOW_BIN = Path(os.environ.get("CATSPARK_AIRFLOW_VENV", f"{sys.prefix}/airflow"), "bin")
RUN_DAY = """
import json, sys
from datetime import datetime, timedelta, timezone
from catspark_daily import spark_dag

# A manually triggered run covers the last whole day before its date.
run = spark_dag.test(logical_date=datetime(2027, 1, int(sys.argv[1]), tzinfo=timezone.utc) + timedelta(days=1))
print("RESULT", json.dumps({task.task_id: [task.state, task.try_number] for task in run.get_task_instances()}))
"""
RENDER_DATABRICKS_TASKS = """
import json
from catspark_daily import databricks_dag
print("RESULT", json.dumps({task.task_id: task.tasks for task in databricks_dag.tasks}))
"""
FAIL_DATABRICKS_TASK = """
import json, sys
from airflow.exceptions import AirflowException
from catspark_daily import DatabricksSubmitRunOperator, databricks_dag

def fail(self, context):
    raise AirflowException(f"check failed with terminal state: FAILED and with the errors [{{'error': {text!r}}}]")

DatabricksSubmitRunOperator.execute, raised = fail, []
for text in sys.argv[1:]:
    try:
        databricks_dag.get_task("check").execute({})
    except Exception as error:
        raised.append(type(error).__name__)
print("RESULT", json.dumps(raised))
"""
SUCCEEDED = {task: ["success", 1] for task in ("check", "apply", "update")}


class Deployment:
    """Five days of visits, a model of the first, and an Airflow that runs the DAG on them."""

    def __init__(self, spark, directory):
        self.spark, self.directory = spark, directory
        random, row_count = np.random.default_rng(0), 5000
        days = [f"2027-01-0{n % 5 + 1}" for n in range(row_count)]
        self.visits = pd.DataFrame({"visit_id": range(row_count), "day": days, "device": "web"}).assign(
            shop=random.integers(0, 8, row_count).astype(str), bought=(random.random(row_count) < 0.2).astype(int)
        )
        spark.createDataFrame(self.visits).write.save(str(directory / "visits"), "delta", partitionBy="day")
        job = yaml.safe_load((ROOT / "deploy/airflow/job.yaml").read_text().replace("s3a://lake", str(directory)))
        self.job = job | {"smoothing": 0}
        self.run_command("fit", "batch=2027-01-01", "input.where=day <= '2027-01-01'")
        (directory / "dags").mkdir()
        dag = (ROOT / "deploy/airflow/catspark_daily.py").read_text()
        (directory / "dags/catspark_daily.py").write_text(dag.replace("timedelta(minutes=10)", "timedelta(seconds=1)"))
        (directory / "conf").mkdir()
        (directory / "conf/spark-defaults.conf").write_text(
            "spark.sql.shuffle.partitions 2\nspark.databricks.delta.snapshotPartitions 1\nspark.ui.enabled false\n"
            "spark.driver.extraJavaOptions -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=512m -XX:+UseSerialGC\n"
        )
        self.environment = get_env_without_spark() | {
            "PATH": f"{pyspark.__path__[0]}/bin:{AIRFLOW_BIN}:{os.environ['PATH']}",
            "SPARK_HOME": pyspark.__path__[0],
            "SPARK_CONF_DIR": str(directory / "conf"),
            "PYSPARK_PYTHON": sys.executable,
            "AIRFLOW_HOME": str(directory / "airflow"),
            "AIRFLOW__CORE__DAGS_FOLDER": str(directory / "dags"),
            "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
            "AIRFLOW_CONN_SPARK_DEFAULT": json.dumps({"conn_type": "spark", "host": "local[2]"}),
            "AIRFLOW_VAR_CATSPARK_JOB": str(directory / "job.yaml"),
            "AIRFLOW_VAR_CATSPARK_APPLICATION": str(ROOT / "deploy/spark-submit/main.py"),
        }
        self.run_process(AIRFLOW_BIN / "airflow", "db", "migrate")

    def run_command(self, command, *overrides):
        run_job(command, self.job, self.directory, *overrides)

    def run_process(self, *command):
        process = subprocess.run(
            command, cwd=self.directory / "dags", env=self.environment, capture_output=True, text=True
        )
        (self.directory / "airflow.log").write_text(process.stdout + process.stderr)
        assert process.returncode == 0, process.stdout[-5000:] + process.stderr[-3000:]
        return process.stdout

    def run_script(self, script, *arguments):
        return json.loads(
            re.search("RESULT (.*)", self.run_process(AIRFLOW_BIN / "python", "-c", script, *arguments))[1]
        )

    def run_day(self, day):
        """Return each task's state and attempt count."""
        return self.run_script(RUN_DAY, str(day))

    def replace_day(self, day, change=lambda rows: rows):
        condition = f"day = '2027-01-0{day}'"
        rows = self.spark.createDataFrame(change(self.visits[self.visits["day"] == f"2027-01-0{day}"]))
        rows.write.save(str(self.directory / "visits"), "delta", "overwrite", replaceWhere=condition)

    def read_features(self):
        return self.spark.read.load(str(self.directory / "features"), "delta").orderBy("visit_id").toPandas()

    def compute_means(self, days):
        return self.visits[self.visits["day"].str[-1].isin([*days])].groupby("shop")["bought"].mean()

    def assert_encoded_from(self, training_days_by_day):
        features = self.read_features().merge(self.visits[["visit_id", "shop"]])
        expected = self.visits[self.visits["day"].str[-1].astype(int).isin(list(training_days_by_day))]
        assert features["visit_id"].tolist() == expected["visit_id"].tolist()
        for day, training_days in training_days_by_day.items():
            rows = features[features["day"] == f"2027-01-0{day}"]
            assert_allclose(np.stack(rows["features"])[:, 0], rows["shop"].map(self.compute_means(training_days)))

    def list_versions(self):
        return sorted(path.name for path in (self.directory / "models/visits").iterdir())


@pytest.fixture
def deployment(spark, tmp_path):
    return Deployment(spark, tmp_path)


def test_corrupt_labels_fail_check_and_rollback_restores_model(deployment):
    deployment.replace_day(2, lambda rows: rows.assign(bought=1 - rows["bought"]))
    states = deployment.run_day(2)
    assert states["check"] == ["failed", 1]
    assert {states[task][0] for task in ("apply", "update")} == {"upstream_failed"}
    assert "and maxLabelShift is 0.25 (exit status 3)" in (deployment.directory / "airflow.log").read_text()
    assert deployment.list_versions() == ["v1"]
    assert not (deployment.directory / "features").exists()

    # Labels on the wrong rows keep their distribution, and so pass the check.
    deployment.replace_day(2, lambda rows: rows.assign(bought=rows["bought"].to_numpy()[::-1]))
    assert deployment.run_day(2) == SUCCEEDED
    model_path, expected = deployment.job["model"], deployment.compute_means("12")
    shops = pd.DataFrame({"shop": expected.index, "device": "web"})
    assert not np.allclose(compute_target_means(model_path, shops), expected)

    deployment.replace_day(2)
    deployment.run_command("rollback", "rollback.to=1")
    assert deployment.run_day(2) == SUCCEEDED
    assert deployment.list_versions() == ["v1", "v2", "v3", "v4"]
    assert_allclose(compute_target_means(model_path, shops), expected)
    counts = deployment.visits.query("day <= '2027-01-02'")["shop"].value_counts()
    assert load(model_path).levels("shop").set_index("level")["rows"].to_dict() == counts.to_dict()
    assert deployment.run_day(3) == SUCCEEDED
    deployment.assert_encoded_from({2: "1", 3: "12"})


def compute_target_means(model_path, rows):
    return np.stack(load(model_path, rows="new").transform(rows)["features"])[:, 0]


def test_dag_handles_repeat_backfill_and_temporary_failure(deployment):
    for command, submitted in deployment.run_script(RENDER_DATABRICKS_TASKS).items():
        first, _, *keys = submitted[0]["python_wheel_task"]["parameters"]
        assert first == command
        assert read_job(str(deployment.directory / "job.yaml"), [re.sub("^--set=|[{}]", "", key) for key in keys]).model
    # The Databricks operator is mocked: it fails with the text of the task's exception.
    errors = [f"JobFailure: catspark: a cause (exit status {status})" for status in (2, 3, 75)]
    raised = deployment.run_script(FAIL_DATABRICKS_TASK, *errors)
    assert raised == ["AirflowFailException", "AirflowFailException", "AirflowException"]

    assert deployment.run_day(3) == SUCCEEDED
    first_features = deployment.read_features()
    assert deployment.run_day(3) == SUCCEEDED
    assert deployment.read_features().to_json() == first_features.to_json()

    marker = deployment.directory / "has failed"
    (application := deployment.directory / "fails_once.py").write_text(
        "import pathlib\nfrom catspark.jobs import cli\n"
        f"if not (marker := pathlib.Path({str(marker)!r})).exists():\n"
        "    marker.touch()\n"
        "    cli.read_job = lambda *_: (_ for _ in ()).throw(ConnectionResetError('connection reset'))\n"
        "cli.main()\n"
    )
    deployment.environment["AIRFLOW_VAR_CATSPARK_APPLICATION"] = str(application)
    assert deployment.run_day(2) == SUCCEEDED | {"check": ["success", 2]}
    deployment.assert_encoded_from({2: "1", 3: "1"})
    assert deployment.list_versions() == ["v1", "v2", "v3"]
