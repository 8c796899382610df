"""Reading the partition id and the GPUs of the current Spark task."""

from dataclasses import replace

from pyspark import TaskContext

from ....models.data.batch import Batch


def get_task_gpus() -> tuple[str, ...]:
    task = TaskContext.get()
    return tuple(gpu.addresses) if task and (gpu := task.resources().get("gpu")) else ()


def add_task_context(batch: Batch) -> Batch:
    task = TaskContext.get()
    assert task
    return replace(batch, partition=task.partitionId(), gpus=get_task_gpus())
