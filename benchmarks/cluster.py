"""Time the job against joins on a standalone cluster of two workers, and report how its work is distributed."""

import argparse
import json
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyspark
from delta import DeltaTable
from py4j.protocol import Py4JJavaError
from pyspark.sql import SparkSession
from runners import Table, run_job
from tasks import TASKS
from timing import find_free_port, start_session
from workloads import WORKLOADS

_MERGE_TASK_COUNT = 8


@contextmanager
def start_cluster(directory: str) -> Iterator[str]:
    """Start a master and two workers, and yield the master's URL."""
    home, port = pyspark.__path__[0], find_free_port()
    environment = os.environ | {"SPARK_HOME": home, "SPARK_LOCAL_IP": "127.0.0.1", "SPARK_SCALA_VERSION": "2.13"}
    address = f"spark://127.0.0.1:{port}"
    with ExitStack() as stack:

        def start_daemon(class_name: str, *arguments: object) -> None:
            command = [f"{home}/bin/spark-class", f"org.apache.spark.deploy.{class_name}", "--host", "127.0.0.1"]
            command += map(str, ["--webui-port", find_free_port(), *arguments])
            process = subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL, start_new_session=True)
            stack.callback(os.killpg, process.pid, signal.SIGKILL)

        start_daemon("master.Master", "--port", port)
        for index in range(2):
            start_daemon("worker.Worker", "--cores", 1, "--memory", "2g", "--work-dir", f"{directory}/{index}", address)
        yield address


def read_task_metrics(log: Path) -> pd.DataFrame:
    events = (json.loads(line) for line in log.read_text().splitlines())
    task_ends = pd.json_normalize([event for event in events if event["Event"] == "SparkListenerTaskEnd"])
    names = {
        "Stage ID": "stage",
        "Task Metrics.Shuffle Read Metrics.Remote Bytes Read": "remote",
        "Task Metrics.Shuffle Read Metrics.Local Bytes Read": "local",
        "Task Info.Executor ID": "executor",
        "Task Info.Launch Time": "start",
        "Task Info.Finish Time": "stop",
        "Task Metrics.Shuffle Write Metrics.Shuffle Bytes Written": "shuffled",
        "Task Metrics.Result Size": "collected",
    }
    return task_ends[list(names)].rename(columns=names).sort_values("start")


def create_delta_table(spark: SparkSession, path: Path) -> Path:
    """Return a Delta table of the Parquet files in `path`, which it links instead of rewriting."""
    if not (delta_path := path.with_name(f"{path.name}-linked-delta")).exists():
        shutil.copytree(path, delta_path, copy_function=os.link)
        DeltaTable.convertToDelta(spark, f"parquet.`{delta_path}`")
    return delta_path


def print_distribution(tasks: pd.DataFrame, elapsed_ms: float) -> None:
    # Count each millisecond once, however many tasks overlap in it.
    uncovered_start = tasks["stop"].cummax().shift(fill_value=0).clip(lower=tasks["start"])
    busy_ms = (tasks["stop"] - uncovered_start).clip(lower=0).sum()
    shares = (tasks["stop"] - tasks["start"]).groupby(tasks["executor"]).sum()
    read_bytes = tasks["remote"] + tasks["local"]
    merge_bytes = read_bytes[tasks["stage"] == read_bytes.groupby(tasks["stage"]).sum().idxmax()]
    print(f"no task runs for {1 - busy_ms / elapsed_ms:.1%} of the job's time")
    print(f"shares of task time: {', '.join(map('{:.1%}'.format, shares / shares.sum()))}")
    print(f"{tasks['shuffled'].sum() / 1e6:,.0f} MB shuffled and {tasks['collected'].sum() / 1e6:,.0f} MB collected")
    print(f"the largest of {len(merge_bytes)} merge tasks reads {merge_bytes.max() / merge_bytes.sum():.1%} of them")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", nargs="?", default="clicks-20m")
    parser.add_argument("--data", type=Path, default=Path("out/bench"))
    options = parser.parse_args()
    path, task = WORKLOADS[options.workload].write_parquet(options.data.absolute()), TASKS["target"]
    with TemporaryDirectory() as directory, start_cluster(directory) as master:
        (log_directory := Path(directory, "events")).mkdir()
        settings = {"master": master, "executor.memory": "2g", "driver.host": "127.0.0.1"}
        settings |= {"eventLog.dir": str(log_directory), "sql.shuffle.partitions": str(_MERGE_TASK_COUNT)}
        settings |= {"eventLog.enabled": "true", "eventLog.compress": "false", "eventLog.rolling.enabled": "false"}
        settings |= {"python.unix.domain.socket.enabled": "true", "python.unix.domain.socket.dir": "/tmp"}
        # The joins wait for 26 aggregates before they broadcast.
        with start_session(use_delta=True, **settings, **{"sql.broadcastTimeout": "3600"}) as spark:
            frame = spark.read.load(str(path := create_delta_table(spark, path)), "delta")
            table = Table(spark, path, "delta", frame.columns[2:], True, Path(directory))
            frame.count()  # This starts the executors, and reads the Delta log.
            start_ms = time.time() * 1000
            run_job(task.create_stage, table)
            stop_ms = time.time() * 1000
            print(f"job: {(stop_ms - start_ms) / 1000:.0f} s", flush=True)
            try:
                task.spark_references["in-sample joins"](table)
                print(f"in-sample joins: {time.time() - stop_ms / 1000:.0f} s")
            except Py4JJavaError:  # Their broadcast tables can exhaust the executors' memory.
                print(f"in-sample joins: failed after {time.time() - stop_ms / 1000:.0f} s")
            spark.stop()
        tasks = read_task_metrics(next(log_directory.glob("app-*"))).query(f"{start_ms} <= start < {stop_ms}")
    print_distribution(tasks, stop_ms - start_ms)


if __name__ == "__main__":
    main()
