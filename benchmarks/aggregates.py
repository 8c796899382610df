"""Time fit plus transform of aggregates, recency and event windows against equivalent Spark SQL."""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyspark.sql import functions as F
from runners import Runner, Table, run_classic
from timing import CORE_COUNT, open_table, start_session, time_runners
from workloads import Columns, Workload, format_tokens, generate_visits, sample_ranks

from catspark import AggregateEncoder, WindowAggregateEncoder

KEYS = ["patient", "code", "clinic", "doctor"]
WINDOWS = [30, 90, 365]
_SQL_BY_STATISTIC = {
    "mean": "avg(amount)",
    "std": "stddev(amount)",
    "min": "min(amount)",
    "max": "max(amount)",
    "sum": "sum(amount)",
}
_SECONDS_PER_DAY = 86_400


def generate_bills(rng: np.random.Generator, row_count: int) -> Columns:
    """Return the columns of `visits`, with two more categories and an amount."""
    return generate_visits(rng, row_count) | {
        "clinic": format_tokens(rng.integers(0, 300, row_count), 1),
        "doctor": format_tokens(sample_ranks(rng, 10_000, row_count), 2),
        "amount": pa.array(rng.lognormal(3, 1, row_count).round(2)),
    }


def run_group_joins(keys: list[str], has_distinct: bool, table: Table) -> None:
    encoded = frame = table.read_frame()
    sql_by_name = _SQL_BY_STATISTIC | ({"distinct": "count(distinct amount)"} if has_distinct else {})
    for key in keys:
        groups = frame.groupBy(key).agg(*(F.expr(f"{sql} as {key}_{name}") for name, sql in sql_by_name.items()))
        encoded = encoded.join(F.broadcast(groups), key, "left")
    table.write_output(encoded, [f"{key}_{name}" for key in keys for name in sql_by_name])


def run_window_functions(key: str, days: int | None, table: Table) -> None:
    start = days * _SECONDS_PER_DAY if days else "unbounded"
    window = f"partition by {key} order by unix_seconds(time) range between {start} preceding and 1 preceding"
    outputs = [f"{sql} over ({window}) as {name}" for name, sql in _SQL_BY_STATISTIC.items()]
    table.write_output(table.read_frame().selectExpr("id", *outputs), list(_SQL_BY_STATISTIC))


def run_event_join(table: Table) -> None:
    rows = table.read_frame().selectExpr("id", "patient", "unix_seconds(time) as date")
    events = table.read_files().selectExpr("patient as entity", "unix_seconds(time) as time", "amount")
    condition = f"patient = entity and time < date and time >= date - {WINDOWS[-1] * _SECONDS_PER_DAY}"
    outputs = {"recency": f"(first(date) - max(time)) / {_SECONDS_PER_DAY}"}
    for days in WINDOWS:
        recent = f"filter (where time >= date - {days * _SECONDS_PER_DAY})"
        outputs |= {f"{name}_{days}": f"{name}(amount) {recent}" for name in ("count", "sum", "mean", "min", "max")}
        outputs[f"last_{days}"] = f"max_by(amount, time) {recent}"
    # Grouping by the join key too saves a shuffle.
    groups = rows.join(events, F.expr(condition), "left").groupBy("patient", "id")
    table.write_output(groups.agg(*(F.expr(f"{sql} as {name}") for name, sql in outputs.items())), list(outputs))


def create_aggregate_runner(keys: list[str], *extra_statistics: str, **recency: object) -> Runner:
    params = {"valueCols": ["amount"], "statistics": [*_SQL_BY_STATISTIC, *extra_statistics], "outputType": "columns"}
    return partial(run_classic, lambda table: AggregateEncoder(inputCols=keys, **params, **recency))


def create_event_stage(table: Table) -> WindowAggregateEncoder:
    params = {"inputCol": "amount", "entityCol": "patient", "dateCol": "time", "outputType": "columns"}
    return WindowAggregateEncoder(events=str(table.path), windows=WINDOWS, **params)


CASES: dict[str, tuple[Runner, Runner]] = {
    "1-key": (create_aggregate_runner(["code"]), partial(run_group_joins, ["code"], False)),
    "4-keys": (create_aggregate_runner(KEYS), partial(run_group_joins, KEYS, False)),
    "4-keys-distinct": (create_aggregate_runner(KEYS, "distinct"), partial(run_group_joins, KEYS, True)),
    "expanding": (create_aggregate_runner(["code"], timeCol="time"), partial(run_window_functions, "code", None)),
    "sparse-window": (
        create_aggregate_runner(["patient"], timeCol="time", window=30),
        partial(run_window_functions, "patient", 30),
    ),
    "dense-window": (
        create_aggregate_runner(["clinic"], timeCol="time", window=30),
        partial(run_window_functions, "clinic", 30),
    ),
    "events": (partial(run_classic, create_event_stage), run_event_join),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--rows", type=int, default=2_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--data", type=Path, default=Path("out/bench"), help="directory of the generated tables")
    options = parser.parse_args()
    with start_session(**{"sql.files.minPartitionNum": str(CORE_COUNT)}) as spark:
        table = open_table(spark, Workload("bills", options.rows, 8, generate_bills), "parquet", options.data)
        print("| Case | catspark | SQL | Speedup |\n|---|---|---|---|")
        for name in options.cases:
            runners = dict(zip(("catspark", "SQL"), CASES[name]))
            seconds, sql_seconds = time_runners(runners, table, options.rounds, max_repeat_seconds=15).values()
            print(f"| {name} | {seconds:.2f} | {sql_seconds:.2f} | {sql_seconds / seconds:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
