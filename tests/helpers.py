"""Functions that several test modules share."""

import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import yaml
from pyspark.ml import Estimator

from catspark.jobs.cli import main
from catspark.models.runtime.fitting import fit
from catspark.models.runtime.local_dataset import LocalDataset

ROOT = Path(__file__).parent.parent


def fit_stage(stage, frame):
    return stage.fit(frame) if isinstance(stage, Estimator) else stage


def fit_transform(stage, frame):
    return fit_stage(stage, frame).transform(frame)


def to_python(value):
    return value.toArray().tolist() if hasattr(value, "toArray") else value


def collect_column(frame, name):
    """Return the values of the column `name` in row order, with vectors as lists."""
    return [to_python(row[name]) for row in frame.collect()]


def collect_matrix(frame, names):
    """Return the columns `names` stacked into one matrix, with rows sorted by the column `id`."""
    rows = sorted(frame.select("id", *names).collect())
    return np.array([np.hstack([to_python(value) for value in row[1:]]) for row in rows], float)


def get_level_counts(model, name):
    """Return the row count of each level of `name`. The missing level is None, which pandas 3 would give as NaN."""
    levels = model.levels(name)
    return dict(zip(pa.array(levels["level"]).to_pylist(), levels["rows"]))


def get_added_columns(frame, encoded):
    return encoded.columns[len(frame.columns) :]


def get_plan(frame, capsys, mode="simple"):
    """Return what `frame.explain(mode)` prints."""
    capsys.readouterr()
    frame.explain(mode)
    return capsys.readouterr().out


@contextmanager
def override_settings(spark, settings):
    """Apply `settings` to the session, and restore the previous values on exit."""
    original_settings = {key: spark.conf.get(key, None) for key in settings}
    try:
        for key, value in settings.items():
            spark.conf.set(key, value)
        yield
    finally:
        for key, value in original_settings.items():
            spark.conf.unset(key) if value is None else spark.conf.set(key, value)


def to_dense(matrix):
    return matrix.toarray() if hasattr(matrix, "toarray") else matrix


class PartitionedDataset(LocalDataset):
    """Local data split into `partition_count` batches. `pass_count` counts the scans."""

    pass_count = 0

    def __init__(self, data, partition_count=1):
        table = pa.Table.from_pandas(data, preserve_index=False) if hasattr(data, "iloc") else pa.table(data)
        super().__init__(table, table.column_names)
        offsets = np.linspace(0, len(table), partition_count + 1).astype(int)
        self.partitions = [LocalDataset(table[start:stop], table.column_names) for start, stop in pairwise(offsets)]

    def read_batches(self, inputs):
        self.pass_count += 1
        return [replace(dataset.read_batch(inputs), partition=index) for index, dataset in enumerate(self.partitions)]


def fit_locally(stage, data, partition_count=1):
    """Fit `stage` without Spark, on `data` split into `partition_count` batches."""
    return fit(stage.encoding, PartitionedDataset(data, partition_count))


def get_env_without_spark():
    """Return environment variables with which a subprocess does not attach to the Spark session of this process."""
    return {key: value for key, value in os.environ.items() if not key.startswith(("SPARK_", "PYSPARK_"))}


def run_python(code, *arguments, cwd, **variables):
    """Run `code` in a new interpreter with the environment `variables`, and return its standard output."""
    command = [sys.executable, "-c", code, *map(str, arguments)]
    result = subprocess.run(command, cwd=cwd, env=get_env_without_spark() | variables, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-3000:]
    return result.stdout


def run_job(command, job, directory, *overrides):
    """Write the dict `job` to a job file in `directory`, and run `command` on it in this process."""
    path = directory / "job.yaml"
    path.write_text(yaml.safe_dump(job))
    main([command, str(path), *(f"--set={override}" for override in overrides)])
