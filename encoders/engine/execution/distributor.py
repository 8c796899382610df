"""Training on several workers, through TorchDistributor.

The public `TorchDistributor.run` requires the data to be on shared storage. `_train_on_dataframe`, which Spark's
estimators use, writes each partition to its worker's disk instead.
"""

import os
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pyarrow as pa
from pyspark import TaskContext
from pyspark.ml.torch.distributor import SPARK_PARTITION_ARROW_DATA_FILE, TorchDistributor
from pyspark.sql import DataFrame
from pyspark.sql.conf import RuntimeConfig

from ....models.base.training_job import TrainingJob, Worker
from ....models.core.errors import CatsparkError
from ....models.statistics.base import Tables

_IGNORE_SSL = "pytorch.spark.distributor.ignoreSsl"
_Train = Callable[[str, Worker], Tables]
"""A training function that takes the path of the file that holds a worker's partition."""
_Task = Callable[[Iterator[pa.RecordBatch]], Iterator[pa.RecordBatch]]


def check_cluster(settings: RuntimeConfig, worker_count: int) -> None:
    """Raise `CatsparkError` if TorchDistributor cannot run `worker_count` workers with these Spark settings."""

    def is_enabled(key: str) -> bool:
        return str(settings.get(key, "false")).lower() == "true"

    local_match = re.fullmatch(r"local(?:\[(\d+)(?:,.*)?\])?", master := str(settings.get("spark.master", "")))
    if local_match and (cores := int(local_match[1] or 1)) < worker_count:  # Spark would wait ten minutes for more.
        raise CatsparkError(f"numWorkers is {worker_count}, but this Spark runs {cores} tasks at once; lower it")
    if is_enabled("spark.dynamicAllocation.enabled") and not re.match(r"local($|\[)", master):
        raise CatsparkError(
            f"numWorkers={worker_count} needs barrier execution, which Spark does not support with dynamic allocation; "
            "set spark.dynamicAllocation.enabled=false or numWorkers=1"
        )
    if is_enabled("spark.ssl.enabled") and not is_enabled(_IGNORE_SSL):
        raise CatsparkError(
            f"numWorkers={worker_count} sends unencrypted data between workers, but spark.ssl.enabled is true; "
            f"set numWorkers=1, or {_IGNORE_SSL}=true to allow that"
        )


def train_distributed(examples: DataFrame, train: _Train, job: TrainingJob) -> Tables:
    settings = examples.sparkSession.conf
    check_cluster(settings, job.worker_count)
    use_gpu = job.requests_gpu and settings.get("spark.task.resource.gpu.amount", "") == "1"
    distributor = _Distributor(job.worker_count, local_mode=False, use_gpu=use_gpu)
    return distributor._train_on_dataframe(_train_in_process_group, examples, train)


def _train_in_process_group(train: _Train) -> Tables:
    from torch import distributed

    from ....models.algorithms.neural.devices import choose_backend

    gpus = tuple(filter(None, os.environ["CUDA_VISIBLE_DEVICES"].split(",")))
    distributed.init_process_group(choose_backend(gpus))
    try:
        worker = Worker(gpus=gpus, rank=distributed.get_rank(), world_size=distributed.get_world_size())
        tables = train(os.environ[SPARK_PARTITION_ARROW_DATA_FILE], worker)
        return tables if worker.rank == 0 else {}
    finally:
        distributed.destroy_process_group()


class _Distributor(TorchDistributor):
    def _get_spark_task_function(self, *arguments: Any, **options: Any) -> _Task:
        return partial(_run_with_isolated_environment, super()._get_spark_task_function(*arguments, **options))


def _run_with_isolated_environment(task: _Task, records: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Run `task` with `sys.path` as PYTHONPATH, so that its subprocess finds --py-files, and restore `os.environ`.

    The task sets CUDA_VISIBLE_DEVICES and never resets it, although Spark reuses the worker process.
    """
    original_environment = dict(os.environ)
    os.environ["PYTHONPATH"] = os.pathsep.join(sys.path)
    if task_context := TaskContext.get():  # The subprocess uses all the cores of the task.
        os.environ["OMP_NUM_THREADS"] = str(task_context.cpus())
    try:
        yield from task(records)
    finally:
        os.environ.clear()
        os.environ.update(original_environment)
