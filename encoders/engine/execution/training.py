"""Running a training job: tasks build examples, a shuffle distributes them, and the workers train from local disk."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql import DataFrame

from ....models.base.training_job import ExampleSource, ShuffleBuffer, TrainingJob, Worker, serialize_examples
from ....models.core.ipc import deserialize_table, serialize_table
from ....models.statistics.base import Tables
from ..transport import chunks
from ..transport.broadcast import BroadcastPayload
from ..transport.stall_guard import guard_against_stalls
from ..transport.tasks import get_task_gpus
from . import scan
from .distributor import train_distributed
from .progress import forward_worker_logs

_Train = Callable[[ShuffleBuffer, Worker], Tables]


def run_training_job(frame: DataFrame, job: TrainingJob) -> Tables:
    session = frame.sparkSession
    source, read_batches = scan.pack_for_scan(frame, job.example_source.required_inputs)
    payload = BroadcastPayload.from_value(job.example_source, session)
    build_examples = partial(guard_against_stalls, partial(_build_examples, payload, read_batches, job.worker_count))
    examples = source.mapInArrow(build_examples, chunks.IPC_SCHEMA).repartition(job.worker_count)
    if job.worker_count > 1:
        with chunks.unwrap_executor_errors():
            return train_distributed(examples, partial(_train_from_file, job.train, job.seed), job)
    with forward_worker_logs(session) as log_progress:
        train = partial(_train_single_worker, BroadcastPayload.from_value(job.train, session), job.seed, log_progress)
        return chunks.collect_tables(examples.mapInArrow(train, chunks.IPC_SCHEMA))


def _build_examples(
    payload: BroadcastPayload[ExampleSource], read_batches: scan.BatchReader, worker_count: int, records: chunks.Records
) -> chunks.Records:
    chunk = None
    for chunk in serialize_examples(payload.load_value(), read_batches(records)):
        yield chunks.to_named_batch("", chunk)
    if chunk is not None:  # Empty chunks ensure that every worker receives one, however few rows there are.
        yield from [chunks.to_named_batch("", *serialize_table(deserialize_table(chunk)[:0], 1))] * worker_count


def _train_from_file(train: _Train, seed: int, path: str, worker: Worker) -> Tables:
    """Train on the examples at `path`. The file is memory-mapped, so the system caches as much of it as fits."""
    records = pa.ipc.open_stream(pa.memory_map(path))
    return train(ShuffleBuffer((chunk.as_buffer() for batch in records for chunk in batch["chunk"]), seed), worker)


def _train_single_worker(
    payload: BroadcastPayload[_Train], seed: int, log_progress: Callable[[str], None], records: chunks.Records
) -> chunks.Records:
    if (first_batch := next(records, None)) is None:
        return
    local_directory = os.environ.get("SPARK_LOCAL_DIRS", "").split(",")[0]
    with TemporaryDirectory(prefix="catspark-", dir=local_directory or None) as directory:
        path = str(Path(directory, "examples"))
        with pa.ipc.new_stream(path, first_batch.schema) as writer:
            writer.write_batch(first_batch)
            for batch in records:
                writer.write_batch(batch)
        worker = Worker(log_progress, get_task_gpus(), cpu_count=task.cpus() if (task := TaskContext.get()) else None)
        tables = _train_from_file(payload.load_value(), seed, path, worker)
    yield from chunks.to_ipc_batches(tables.items())
