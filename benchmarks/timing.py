"""Time runners in alternating rounds in one warm Spark session."""

import os
import socket
import time
from contextlib import AbstractContextManager
from pathlib import Path
from threading import Timer

from pyspark.sql import SparkSession
from runners import Runner, Table
from workloads import WORKLOADS, Workload

from catspark.jobs.session import open_session

TIMEOUT_SECONDS = 240
_MAX_REPEAT_SECONDS = 6
CORE_COUNT = os.cpu_count() or 1
_SETTINGS = {
    "master": f"local[{CORE_COUNT}]",
    "python.daemon.module": "pyspark.daemon",  # Spark's default, as in a session that the job did not start.
    "sql.shuffle.partitions": str(2 * CORE_COUNT),  # Shuffles are much slower with the default of 200.
    "databricks.delta.snapshotPartitions": str(CORE_COUNT),  # The default of 50 suits a cluster.
}


def start_session(use_delta: bool = False, **settings: str) -> AbstractContextManager[SparkSession]:
    return open_session(_SETTINGS | settings, use_delta)


def find_free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def open_table(spark: SparkSession, workload: str | Workload, source: str, root: Path) -> Table:
    path = (WORKLOADS[workload] if isinstance(workload, str) else workload).write_parquet(root.absolute())
    frame = spark.read.parquet(str(path))
    if source == "delta":
        path = path.with_name(f"{path.name}-delta")
        frame.write.format("delta").mode("ignore").save(str(path))
    columns = [name for name in frame.columns if name not in ("id", "label")]
    return Table(spark, path, source, columns, has_binary_label=dict(frame.dtypes)["label"] != "double")


def time_runner(runner: Runner, table: Table) -> float:
    """Return the elapsed seconds, or infinity if the runner's Spark jobs were interrupted at `TIMEOUT_SECONDS`."""
    start_time = time.perf_counter()
    timer = Timer(TIMEOUT_SECONDS, table.spark.interruptAll)
    timer.start()
    try:
        runner(table)
    except Exception:
        if time.perf_counter() - start_time < TIMEOUT_SECONDS:
            raise
        return float("inf")
    finally:
        timer.cancel()
    return time.perf_counter() - start_time


def time_runners(
    runners: dict[str, Runner], table: Table, rounds: int, max_repeat_seconds: float = _MAX_REPEAT_SECONDS
) -> dict[str, float]:
    """Return the minimum time of each runner, because the first round includes the warm-up.

    A runner that takes longer than `max_repeat_seconds` runs only once.
    """
    best_seconds: dict[str, float] = {}
    for _ in range(rounds):
        for name, runner in runners.items():
            if best_seconds.get(name, 0) <= max_repeat_seconds:
                best_seconds[name] = min(time_runner(runner, table), best_seconds.get(name, float("inf")))
    return best_seconds
