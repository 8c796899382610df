"""spark-submit on a standalone cluster whose Python has no libraries, and on a mock S3 server."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import boto3
import pandas as pd
import pyspark
import pytest
import yaml
from helpers import ROOT, get_env_without_spark, run_python
from moto.server import ThreadedMotoServer

SPARK_HOME = pyspark.__path__[0]
SUBMIT_SCRIPT = ROOT / "deploy/spark-submit/submit.sh"
DEMO_JOB = ROOT / "conf/demo/shop.yaml"
ENVIRONMENT = get_env_without_spark() | {
    "PATH": f"{SPARK_HOME}/bin:{os.environ['PATH']}",
    "PYTHON": sys.executable,
    "SPARK_HOME": SPARK_HOME,
    "SPARK_LOCAL_IP": "127.0.0.1",
    "SPARK_SCALA_VERSION": "2.13",
    "PYSPARK_DRIVER_PYTHON": sys.executable,
}


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.fixture
def demo_directory(tmp_path):
    subprocess.run([sys.executable, ROOT / "conf/demo/shop_data.py", tmp_path / "out/demo"], check=True)
    return tmp_path / "out/demo"


@pytest.fixture
def cluster(tmp_path):
    """The master URL, and the process group ids of the workers."""
    port, groups = find_free_port(), []
    with ExitStack() as cleanup:

        def start_daemon(class_name, *arguments):
            command = [
                "spark-class",
                f"org.apache.spark.deploy.{class_name}",
                "--host",
                "127.0.0.1",
                *map(str, arguments),
            ]
            log = cleanup.enter_context(open(tmp_path / f"daemon-{len(groups)}.log", "w"))
            groups.append(subprocess.Popen(command, env=ENVIRONMENT, stderr=log, start_new_session=True).pid)
            cleanup.callback(os.killpg, groups[-1], signal.SIGKILL)

        start_daemon("master.Master", "--port", port, "--webui-port", find_free_port())
        for number in range(2):
            options = ["--cores", 1, "--memory", "2g", "--work-dir", tmp_path / f"worker-{number}"]
            start_daemon("worker.Worker", *options, "--webui-port", find_free_port(), f"spark://127.0.0.1:{port}")
        yield f"spark://127.0.0.1:{port}", groups[1:]


def find_python_executor(workers):
    process_list = subprocess.check_output(
        ["ps", "-ww", "-o", "ppid=", "-o", "args=", "-s", ",".join(map(str, workers))], text=True
    )
    return next((int(line.split()[0]) for line in process_list.splitlines() if "pyspark.daemon" in line), None)


def test_features_are_unchanged_by_executor_loss(cluster, demo_directory, tmp_path):
    (master, workers), bare_python = cluster, tmp_path / "bare/bin/python"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    assert subprocess.run([bare_python, "-c", "import catspark"], cwd=tmp_path, capture_output=True).returncode
    command = [SUBMIT_SCRIPT, "--master", master, "--conf", f"spark.pyspark.python={bare_python}"]
    command += ["--conf", f"spark.pyspark.driver.python={sys.executable}", "--", "run", DEMO_JOB]
    with open(tmp_path / "log", "w") as log:
        job = subprocess.Popen(command, cwd=tmp_path, env=ENVIRONMENT | {"CATSPARK_PACK": "1"}, stdout=log, stderr=log)
        while job.poll() is None and not (executor := find_python_executor(workers)):
            time.sleep(0.05)
        assert job.poll() is None and "Fitting (" not in (tmp_path / "log").read_text()
        os.kill(executor, signal.SIGKILL)
        assert job.wait() == 0, (tmp_path / "log").read_text()[-3000:]
    assert "Lost task" in (tmp_path / "log").read_text()

    reference_script = (
        f"from catspark.jobs.cli import main; main(['run', '{DEMO_JOB}', '--set=output=clean', '--set=model=other'])"
    )
    run_python(reference_script, cwd=tmp_path)
    features = [
        pd.read_parquet(directory).sort_values("visit_id")
        for directory in (demo_directory / "features", tmp_path / "clean")
    ]
    assert len(features[0]) == 50_000
    assert features[0].to_json(orient="values") == features[1].to_json(orient="values")


def test_job_runs_with_all_paths_on_s3(demo_directory, tmp_path):
    server = ThreadedMotoServer("127.0.0.1", port := find_free_port(), verbose=False)
    server.start()
    endpoint = f"http://127.0.0.1:{port}"
    aws = {"AWS_ACCESS_KEY_ID": "a", "AWS_SECRET_ACCESS_KEY": "b", "AWS_REGION": "us-east-1"}
    aws |= {"AWS_ENDPOINT_URL": endpoint, "AWS_EC2_METADATA_DISABLED": "true"}
    try:
        bucket = boto3.resource(
            "s3", "us-east-1", endpoint_url=endpoint, aws_access_key_id="a", aws_secret_access_key="b"
        )
        bucket = bucket.create_bucket(Bucket="lake")
        job = yaml.safe_load(DEMO_JOB.read_text().replace("out/demo", "s3a://lake")) | {"keep": ["visit_id"]}
        bucket.put_object(Key="job.yaml", Body=yaml.safe_dump(job))
        for name in ("visits.csv", "today.csv"):
            bucket.upload_file(str(demo_directory / name), name)
        (hadoop_version,) = (
            name.removesuffix(".jar").rpartition("-")[2]
            for name in os.listdir(f"{SPARK_HOME}/jars")
            if "hadoop-client-api" in name
        )
        settings = {"endpoint": endpoint, "path.style.access": "true", "access.key": "a", "secret.key": "b"}
        options = [part for key, value in settings.items() for part in ("--conf", f"spark.hadoop.fs.s3a.{key}={value}")]
        for command in ("fit", "apply"):
            package = f"org.apache.hadoop:hadoop-aws:{hadoop_version}"
            submit = [SUBMIT_SCRIPT, "--packages", package, *options, "--", command, "s3a://lake/job.yaml"]
            environment = ENVIRONMENT | aws | {"PYSPARK_PYTHON": sys.executable}
            process = subprocess.run(submit, cwd=tmp_path, env=environment, capture_output=True, text=True)
            assert process.returncode == 0, process.stdout[-3000:] + process.stderr[-3000:]
        run_python(COMPARE_WITH_LOCAL_MODEL, cwd=demo_directory, **aws)
    finally:
        server.stop()


COMPARE_WITH_LOCAL_MODEL = """
import numpy as np, pandas as pd
from catspark.models import load
from catspark.models.core.filesystem import ArrowPath

written = ArrowPath("s3a://lake/today").read_table().sort_by("visit_id")["features"].combine_chunks()
local = load("s3a://lake/model").matrix(pd.read_csv("today.csv", dtype={"zip": str}))
np.testing.assert_array_equal(written.field("values").flatten(), local.data)
assert len(written) == 5000
"""
