"""Runners for each catspark interface. A runner fits on a table and computes the features of all of its rows."""

import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.ml import Estimator, Pipeline
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from catspark.encoders.engine.execution.parquet_files import ParquetFiles
from catspark.encoders.engine.stages import Stage
from catspark.jobs.readers.dataset import JobDataset
from catspark.models.runtime.fitting import fit
from catspark.models.selection.explanation import format_job_file

SOURCES = "parquet", "delta", "cached", "filter-join"
FOLD_COUNT = 10
"""The folds of the out-of-fold reference implementations, equal to the default of `numFolds`."""
_SEGMENT_COUNT = 1000


@dataclass(frozen=True)
class Table:
    spark: SparkSession
    path: Path
    source: str
    columns: list[str]
    has_binary_label: bool
    output_directory: Path | None = None
    """Where runners write Parquet. If it is None, they discard their output."""

    def read_files(self) -> DataFrame:
        return self.spark.read.load(str(self.path), "delta" if self.source == "delta" else "parquet")

    def read_frame(self) -> DataFrame:
        """Return the input frame for `source`. Spark matches cached frames by plan, so all calls share one cache."""
        frame = self.read_files()
        if self.source == "cached":
            return frame.cache()
        if self.source == "filter-join":
            segments = self.spark.range(_SEGMENT_COUNT).selectExpr("id as segment_id", "id % 7 as segment_type")
            frame = frame.where("id % 11 != 0").withColumn("segment_id", F.col("id") % _SEGMENT_COUNT)
            return frame.join(F.broadcast(segments), "segment_id")
        return frame

    def write_output(self, frame: DataFrame, outputs: list[str]) -> None:
        writer = frame.select("id", *outputs).write.mode("overwrite")
        if self.output_directory:
            writer.parquet(str(self.output_directory / "spark"))
        else:
            writer.format("noop").save()

    def read_pandas(self) -> pd.DataFrame:
        return pd.read_parquet(self.path)

    def read_arrow(self) -> pa.Table:
        return pq.read_table(self.path, read_dictionary=self.columns)

    def get_output_names(self, suffix: str) -> list[str]:
        return [f"{column}_{suffix}" for column in self.columns]


Runner = Callable[[Table], object]
StageFactory = Callable[[Table], Stage]


def run_scan(table: Table) -> None:
    """Read the id and the input columns. The output is always discarded."""
    replace(table, output_directory=None).write_output(table.read_frame(), table.columns)


def run_stages(create_stages: Callable[[Table], list[Stage]], table: Table) -> None:
    frame = table.read_frame()
    encoded = Pipeline(stages=create_stages(table)).fit(frame).transform(frame)
    table.write_output(encoded, encoded.columns[len(frame.columns) :])


def run_classic(create_stage: StageFactory, table: Table) -> None:
    run_stages(lambda table: [create_stage(table)], table)


def run_connect(client: SparkSession, create_stage: StageFactory, table: Table) -> None:
    with patch.dict(os.environ, SPARK_CONNECT_MODE_ENABLED="1"):
        run_classic(create_stage, replace(table, spark=client))


def run_job(create_stage: StageFactory, table: Table) -> None:
    """Run the steps of `catspark run` between opening the input and writing the output."""
    frame = table.read_frame()
    dataset = JobDataset(frame, table.source, ParquetFiles.from_frame(frame) if table.source == "parquet" else None)
    model = fit(create_stage(table).encoding, dataset)
    plan = model.build_plan(dataset.schema, dataset.scan, is_fit_frame=True)
    table.write_output(dataset.encode(model, plan, ["id"]), model.column_names)


def run_command(create_stage: StageFactory, table: Table) -> None:
    """Run `catspark run` in a new process, which starts its own JVM."""
    environment = {key: value for key, value in os.environ.items() if not key.startswith(("SPARK_", "PYSPARK_"))}
    with TemporaryDirectory() as directory:
        keys = {"input": {"path": str(table.path)}, "keep": ["id"], "model": "model", "output": {"path": "features"}}
        Path(directory, "job.yaml").write_text(format_job_file(create_stage(table).encoding, keys))
        command = [sys.executable, "-m", "catspark.jobs", "run", "job.yaml"]
        process = subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True)
        if process.returncode:
            raise RuntimeError(f"catspark run exited with status {process.returncode}:\n{process.stderr}")


def run_local(create_stage: StageFactory, read_data: Callable[[Table], object], table: Table) -> None:
    data, stage = read_data(table), create_stage(table)
    (stage.fit(data) if isinstance(stage, Estimator) else stage).local.matrix(data)
