"""Measure the time and peak memory of a stage on a tenth of a workload's rows, and then on all of them."""

import argparse
import resource
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from memory import track_peak_memory
from runners import run_classic
from timing import TIMEOUT_SECONDS, open_table, start_session, time_runners
from workloads import WORKLOADS

import catspark


def write_workload(name: str, row_count: int, root: Path) -> None:
    WORKLOADS[name].with_row_count(row_count).write_parquet(root)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", nargs="?", choices=WORKLOADS, default="20m-rows")
    parser.add_argument("encoder", nargs="?", default="TargetEncoder")
    parser.add_argument("--data", type=Path, default=Path("out/bench"))
    options = parser.parse_args()
    workload, encoder = WORKLOADS[options.workload], getattr(catspark, options.encoder)
    row_counts = workload.row_count // 10, workload.row_count
    runner = partial(run_classic, lambda table: encoder(inputCols=table.columns))
    with ProcessPoolExecutor(1) as pool:  # Data generation must not count toward the driver's peak memory.
        list(pool.map(partial(write_workload, workload.name, root=options.data), row_counts))
    with track_peak_memory() as memory, start_session() as spark:
        for row_count in row_counts:
            table = open_table(spark, workload.with_row_count(row_count), "parquet", options.data)
            (seconds,) = time_runners({"stage": runner}, table, rounds=3, max_repeat_seconds=TIMEOUT_SECONDS).values()
            memory["driver"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
            print(f"| {workload.name} | {options.encoder} | {row_count:,} | {seconds:.1f} |", end=" ")
            print(" / ".join(f"{size:.2f}" for size in memory.values()), "|", flush=True)


if __name__ == "__main__":
    main()
