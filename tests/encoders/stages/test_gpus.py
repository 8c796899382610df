"""GPU scheduling on a local cluster."""

import json
import os
import subprocess

import pytest
import torch
from helpers import ROOT, run_python


def write_executable(path, command):
    path.write_text(f"#!/bin/sh\n{command}\n")
    path.chmod(0o755)


def test_discovery_script_prints_spark_resource_json(tmp_path):
    write_executable(tmp_path / "nvidia-smi", "echo 0; echo 1")
    output = subprocess.check_output(ROOT / "conf/gpu/find-gpus.sh", env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert json.loads(output) == {"name": "gpu", "addresses": ["0", "1"]}


PROBE_MODULE = """
from unittest.mock import patch
import numpy as np, pyarrow as pa, pyspark
from catspark.models.algorithms.neural.devices import choose_device
from catspark.models.data.batch import RequiredInputs

class DeviceProbe:
    required_inputs, values_per_row = RequiredInputs.from_columns(values=["id"]), 1

    def __init__(self):
        self.padding = np.zeros(2**21)  # At this size the plan is broadcast as a file, like a large table.

    def run(self, batch):
        with patch("torch.cuda.device_count", return_value=2):
            index = choose_device("auto", batch.gpus).index
        return [pa.array([f"{index} of {pyspark.TaskContext.get().resources()['gpu'].addresses}"] * batch.size)]
"""
MOCK_GPU_SCRIPT = """
import os, sys, pyspark
from pyspark.sql import SparkSession, types
from catspark.encoders.engine.execution.transform import apply_plan
from probe import DeviceProbe

os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_HOME=pyspark.__path__[0], SPARK_SCALA_VERSION="2.13")
settings = {f"spark.{scope}.resource.gpu.amount": n for scope, n in (("worker", 2), ("executor", 2), ("task", 1))}
settings["spark.worker.resource.gpu.discoveryScript"] = os.path.abspath("gpus.sh")
spark = SparkSession.builder.master("local-cluster[1,2,1024]").config(map=settings).getOrCreate()
spark.addArtifact("probe.py", pyfile=True)
devices = apply_plan(spark.range(0, 6, 1, 6), DeviceProbe(), [types.StructField("gpu", types.StringType())])
print(sorted({row.gpu for row in devices.collect()}))
"""


@pytest.mark.spark
@pytest.mark.classic
def test_each_cluster_task_selects_its_assigned_gpu(tmp_path):
    write_executable(tmp_path / "gpus.sh", """echo '{"name": "gpu", "addresses": ["0", "1"]}'""")
    (tmp_path / "probe.py").write_text(PROBE_MODULE)
    options = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"  # The cluster's JVMs are short-lived.
    output = run_python(MOCK_GPU_SCRIPT, cwd=tmp_path, CUDA_VISIBLE_DEVICES="", JAVA_TOOL_OPTIONS=options)
    assert output.splitlines()[-1] == str(["0 of ['0']", "1 of ['1']"])


REAL_GPU_SCRIPT = """
import contextlib, os, sys, numpy as np, pyarrow.parquet as pq, pyspark
from pyspark.sql import SparkSession
from catspark import DenoisingEncoder, EmbeddingLookup, EntityEmbeddingEncoder

os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_HOME=pyspark.__path__[0], SPARK_SCALA_VERSION="2.13")
settings = dict(line.split() for line in open(f"{sys.argv[1]}/spark-defaults.conf") if line.startswith("spark."))
settings["spark.worker.resource.gpu.amount"] = 1
settings["spark.worker.resource.gpu.discoveryScript"] = f"{sys.argv[1]}/find-gpus.sh"
spark = SparkSession.builder.master("local-cluster[1,4,2048]").config(map=settings).getOrCreate()
rows = spark.range(0, 20_000, 1, 8).selectExpr("id", "id % 30 as a", "id % 6 as b", "id % 3 * 5.0 as label")

def collect_vectors(stage):
    return np.array([row[-1] for row in sorted(stage.transform(rows).collect())], np.float32)

for stage in (DenoisingEncoder(inputCols=["a", "b"]), EntityEmbeddingEncoder(inputCol="a")):
    with contextlib.redirect_stderr(sys.stdout):  # Each progress line names the device.
        model = stage.setParams(maxIter=3, outputType="array").fit(rows)
    cpu_vectors = model.local.withParams(device="cpu").matrix(rows.toPandas())
    np.testing.assert_allclose(collect_vectors(model), cpu_vectors, atol=1e-4)
assert model.history()["held_out"].min() < 0.05

pq.write_table(model.table("a"), "table.parquet")
lookup = EmbeddingLookup(inputCol="a", tables=["table.parquet"], halfPrecision=True, outputType="array")
np.testing.assert_array_equal(collect_vectors(lookup), cpu_vectors.astype(np.float16))  # Only a GPU uses float16.
spark.stop()
"""


@pytest.mark.spark
@pytest.mark.classic
@pytest.mark.skipif(not torch.cuda.is_available(), reason="requires a CUDA device")
def test_cluster_with_the_shipped_settings_uses_the_gpu_by_default(tmp_path):
    assert run_python(REAL_GPU_SCRIPT, ROOT / "conf/gpu", cwd=tmp_path).count("cuda:0)") == 6
