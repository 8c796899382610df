"""Time a stock `Pipeline` of five stages, each with a fifth of the columns, against one equivalent `TableEncoder`."""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

from runners import Table, run_stages
from tasks import TASKS
from timing import open_table, start_session, time_runners

from catspark import TableEncoder
from catspark.encoders.engine.stages import Stage


def create_five_stages(table: Table) -> list[Stage]:
    names = "target", "count", "ordinal", "one-hot", "hashing"
    subsets = (replace(table, columns=table.columns[index :: len(names)]) for index in range(len(names)))
    return [TASKS[name].create_stage(subset).setOutputCol(name) for name, subset in zip(names, subsets)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=["small", "clicks"])
    parser.add_argument("--data", type=Path, default=Path("out/bench"))
    options = parser.parse_args()
    runners = {
        "pipeline": partial(run_stages, create_five_stages),
        "table": partial(run_stages, lambda table: [TableEncoder(encoders=create_five_stages(table))]),
    }
    with start_session() as spark:
        for workload in options.workloads:
            table = open_table(spark, workload, "parquet", options.data)
            seconds, baseline = time_runners(runners, table, rounds=3, max_repeat_seconds=60).values()
            print(f"| {workload} | {seconds:.2f} | {baseline:.2f} | {seconds / baseline:.2f} |", flush=True)


if __name__ == "__main__":
    main()
