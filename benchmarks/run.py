"""Time fit plus transform through each interface and each reference implementation, and store the results."""

import argparse
import json
import math
import platform
import sys
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import runners
from memory import track_peak_memory
from profiles import CpuProfiler
from pyspark.sql import SparkSession
from pyspark.sql.connect.session import SparkSession as ConnectSession
from render import LOCAL_GROUPS, Record, render_tables
from runners import SOURCES, Runner, Table
from tasks import TASKS
from timing import CORE_COUNT, TIMEOUT_SECONDS, find_free_port, open_table, start_session, time_runner, time_runners
from workloads import WORKLOADS

SMALL_ROW_COUNT = 10_000
SPARK_GROUPS = "scan", "classic", "connect", "job", "spark-references"
GROUPS = *SPARK_GROUPS[1:], *LOCAL_GROUPS, "command"
HEADLINE_GROUPS = "classic", "connect", "spark-references", "local", "engine-references"
HEADLINE_CASES = {
    *product(["orders", "1-column"], SOURCES, ["count", "target"]),
    *product(["clicks"], ["parquet", "delta"], ["count", "target"]),
    ("orders", "parquet", "ordinal"),
}
_PACKAGES = "pandas", "pyarrow", "polars", "duckdb", "scikit-learn"
_SHARED_RUNNERS = "scan", "in-sample joins", "out-of-fold joins"
"""These do the same work in every task, apart from a formula on the aggregates, so each is timed once per input."""
_reference_times: dict[tuple[str, Path, str], float] = {}
_MAX_JOIN_COUNT = 100
"""More joins overflow the JVM's stack, after several minutes."""

Case = tuple[str, str, str]
"""A workload, a source and a task."""


def select_cases(options: argparse.Namespace) -> list[Case]:
    sources = options.sources or (SOURCES if options.headline else ["parquet"])
    cases, covered = [], set()
    for workload, source in product(options.workloads or WORKLOADS, sources):
        for task in WORKLOADS[workload].tasks:
            is_selected = (workload, source, task) in HEADLINE_CASES if options.headline else task in options.tasks
            if is_selected and not (options.small and (source, task) in covered):
                cases.append((workload, source, task))
                covered.add((source, task))
    return cases


def select_groups(source: str, options: argparse.Namespace) -> set[str]:
    """Return the requested groups of runners that support `source` and the sink."""
    groups = set(options.runners or (HEADLINE_GROUPS if options.headline else GROUPS))
    if groups.intersection(SPARK_GROUPS):
        groups.add("scan")
    if source != "parquet":
        groups -= set(LOCAL_GROUPS)
    if source not in ("parquet", "delta"):  # A job reads a path, not a DataFrame.
        groups -= {"job", "command"}
    if options.write:  # These return a matrix in memory.
        groups -= {"local", "library-references"}
    return groups


def select_spark_references(task: str, table: Table) -> dict[str, Runner]:
    """Omit the joins on wide tables. Elsewhere omit Spark ML's TargetEncoder, which is several times slower."""
    references = TASKS[task].spark_references
    if len(table.columns) > _MAX_JOIN_COUNT:
        return {name: runner for name, runner in references.items() if not name.endswith("joins")}
    return {name: runner for name, runner in references.items() if (task, name) != ("target", "Spark ML")}


def create_runners(task: str, table: Table, client: SparkSession) -> dict[str, dict[str, Runner]]:
    """Return the runners of `task`, by group and name."""
    create_stage = TASKS[task].create_stage
    interfaces = {
        "scan": runners.run_scan,
        "classic": partial(runners.run_classic, create_stage),
        "connect": partial(runners.run_connect, client, create_stage),
        "job": partial(runners.run_job, create_stage),
    }
    readers = {"local": Table.read_pandas, "local-arrow": Table.read_arrow}
    return {name: {name: runner} for name, runner in interfaces.items()} | {
        "local": {name: partial(runners.run_local, create_stage, reader) for name, reader in readers.items()},
        "spark-references": select_spark_references(task, table),
        "engine-references": TASKS[task].engine_references,
        "library-references": TASKS[task].library_references,
    }


def measure_task(task: str, table: Table, client: SparkSession, options: argparse.Namespace) -> list[Record]:
    """Return one record per runner. Its seconds are None if the runner timed out."""
    groups, available = select_groups(table.source, options), create_runners(task, table, client)

    def merge_runners(names: tuple[str, ...]) -> dict[str, Runner]:
        return {name: runner for group in names if group in groups for name, runner in available[group].items()}

    profiler, spark_runners = CpuProfiler(), merge_runners(SPARK_GROUPS)
    known_times = {
        name: _reference_times[key]
        for name in spark_runners
        if (key := (name, table.path, table.source)) in _reference_times
    }
    spark_runners = {name: runner for name, runner in spark_runners.items() if name not in known_times}
    times = time_runners(profiler.wrap_runners(spark_runners), table, options.rounds) | known_times
    _reference_times.update(
        {(name, table.path, table.source): times[name] for name in times if name in _SHARED_RUNNERS}
    )
    details = {name: {"cpu_seconds": profiler.get_cpu_seconds(name)} for name in spark_runners}
    # These have no JVM to warm up, so only the fast ones are repeated.
    times |= time_runners(merge_runners(LOCAL_GROUPS), table, options.rounds, max_repeat_seconds=4)
    if "command" in groups:
        with track_peak_memory() as memory:
            times["command"] = time_runner(partial(runners.run_command, TASKS[task].create_stage), table)
        details["command"] = {"memory_gb": memory}
    group_by_runner = {name: group for group in available for name in available[group]} | {"command": "command"}
    return [
        {"runner": name, "group": group_by_runner[name], "seconds": round(seconds, 3) if seconds < math.inf else None}
        | details.get(name, {})
        for name, seconds in times.items()
    ]


def describe_run(spark: SparkSession, options: argparse.Namespace) -> Record:
    """Return the fields that all records of this run share."""
    java_version = spark.sparkContext._jvm.System.getProperty("java.version")
    versions = {"Python": platform.python_version(), "Java": java_version}
    versions |= {"Spark": spark.version} | {name: version(name) for name in _PACKAGES}
    return {
        "run": datetime.now(UTC).isoformat(),
        "sink": "parquet" if options.write else "noop",
        "is_small": options.small,
        "timeout_seconds": TIMEOUT_SECONDS,
        "environment": f"{CORE_COUNT} cores, " + ", ".join(f"{name} {number}" for name, number in versions.items()),
    }


def measure_case(case: Case, spark: SparkSession, client: SparkSession, options: argparse.Namespace) -> list[Record]:
    name, source, task = case
    workload = WORKLOADS[name].with_row_count(SMALL_ROW_COUNT) if options.small else WORKLOADS[name]
    for session in (spark, client):  # By default Spark packs small files into few partitions.
        session.conf.set("spark.sql.files.minPartitionNum", workload.partition_count or CORE_COUNT)
    table = open_table(spark, workload, source, options.data)
    with TemporaryDirectory(dir=options.data.absolute()) as directory:
        table = replace(table, output_directory=Path(directory) if options.write else None)
        row_count = table.read_frame().count()  # This also materializes a cached frame.
        records = measure_task(task, table, client, options)
    spark.catalog.clearCache()  # Spark would serve later reads of the same files from the cache.
    return [{"workload": name, "task": task, "source": source, "rows": row_count} | record for record in records]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="run every workload and task, not only the headline cases")
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS)
    parser.add_argument("--tasks", nargs="+", choices=TASKS)
    parser.add_argument("--sources", nargs="+", choices=SOURCES, help="default: parquet, or all for the headline")
    parser.add_argument("--runners", nargs="+", choices=GROUPS, help="default: all, or fewer for the headline")
    parser.add_argument("--write", action="store_true", help="write Parquet instead of the noop sink")
    parser.add_argument("--small", action="store_true", help=f"run each task on one table of {SMALL_ROW_COUNT:,} rows")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--data", type=Path, default=Path("out/bench"), help="directory of the generated tables")
    parser.add_argument(
        "--results", type=Path, default=Path("out/benchmark.jsonl"), help="JSON Lines file to append to"
    )
    options = parser.parse_args()
    options.headline = not (options.full or options.small or options.workloads or options.tasks)
    options.tasks = options.tasks or list(TASKS)
    if options.rounds < 1:
        parser.error(f"--rounds must be at least 1, but is {options.rounds}")
    if not (cases := select_cases(options)):
        parser.error("no case matches all of --workloads, --tasks and --sources; widen the selection")
    options.results.parent.mkdir(parents=True, exist_ok=True)

    port, records = find_free_port(), []
    settings = {"plugins": "org.apache.spark.sql.connect.SparkConnectPlugin"}
    settings |= {"connect.grpc.binding.address": "127.0.0.1", "connect.grpc.binding.port": str(port)}
    with start_session(any(source == "delta" for _, source, _ in cases), **settings) as spark:
        client = ConnectSession.builder.remote(f"sc://127.0.0.1:{port}").getOrCreate()
        run_fields = describe_run(spark, options)
        if set(options.runners or SPARK_GROUPS) & set(SPARK_GROUPS):
            # The JVM compiles its hot code and the Python workers start, which would slow the first case.
            measure_case(("1-column", cases[0][1], "target"), spark, client, options)
            _reference_times.clear()
        for number, case in enumerate(cases, 1):
            print(f"{number}/{len(cases)}:", *case, file=sys.stderr, flush=True)
            case_records = [record | run_fields for record in measure_case(case, spark, client, options)]
            with options.results.open("a") as file:
                file.writelines(f"{json.dumps(record)}\n" for record in case_records)
            records += case_records
    print(render_tables(records))


if __name__ == "__main__":
    main()
