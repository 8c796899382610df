"""A job file that only Spark can read. A Hadoop viewfs mount simulates the remote file system."""

import subprocess
import sys
from importlib.metadata import version

import pandas as pd
import pyspark
import pytest
import yaml
from deltalake import DeltaTable
from helpers import ROOT, get_env_without_spark

from catspark.jobs.session import DELTA_SETTINGS


@pytest.mark.parametrize("launcher", ["catspark", "spark-submit"])
def test_remote_job_file_applies_static_settings_and_delta(launcher, tmp_path):
    (tmp_path / "jobs").mkdir()
    (tmp_path / "core-site.xml").write_text(
        "<configuration><property><name>fs.viewfs.mounttable.lake.link./jobs</name>"
        f"<value>file://{tmp_path}/jobs</value></property></configuration>"
    )
    pd.DataFrame({"shop": list("aab")}).to_parquet(tmp_path / "in.parquet")
    # The warehouse directory is a static setting, which a running session ignores.
    settings = {"sql.warehouse.dir": f"{tmp_path}/tables", "databricks.delta.snapshotPartitions": "1"}
    command = [sys.executable, "-m", "catspark.jobs"]
    if launcher == "spark-submit":
        settings |= DELTA_SETTINGS
        package = f"io.delta:delta-spark_{pyspark.__version__[:3]}_2.13:{version('delta-spark')}"
        submit = f"{pyspark.__path__[0]}/bin/spark-submit"
        command = [submit, "--packages", package, ROOT / "deploy/spark-submit/main.py"]
    job = {"input": "in.parquet", "encoders": [{"type": "count", "columns": "shop"}], "model": "model"}
    (tmp_path / "jobs/job.yaml").write_text(yaml.safe_dump(job | {"output": {"table": "features"}, "spark": settings}))
    environment = get_env_without_spark() | {
        "HADOOP_CONF_DIR": str(tmp_path),
        "SPARK_HOME": pyspark.__path__[0],
        "PYSPARK_PYTHON": sys.executable,
    }
    process = subprocess.run(
        [*command, "run", "viewfs://lake/jobs/job.yaml"], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert process.returncode == 0, process.stdout[-3000:] + process.stderr[-3000:]
    assert sorted(DeltaTable(tmp_path / "tables/features").to_pandas()["shop_count"]) == [1, 2, 2]
