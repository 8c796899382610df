"""Time a `TableEncoder` that selects its encoders automatically against one configured with the same encoders."""

import argparse
from functools import partial
from pathlib import Path

from runners import Table
from timing import open_table, start_session, time_runners

from catspark import TableEncoder
from catspark.encoders.engine.execution.dataset import SparkDataset
from catspark.encoders.engine.execution.parquet_files import ParquetFiles
from catspark.jobs.readers.dataset import JobDataset
from catspark.models import Model
from catspark.models.base.encoding import Encoding
from catspark.models.runtime.fitting import fit


def fit_encoding(encoding: Encoding, use_job_reader: bool, table: Table) -> Model:
    frame = table.read_frame()
    dataset = JobDataset(frame, "", ParquetFiles.from_frame(frame)) if use_job_reader else SparkDataset(frame)
    return fit(encoding, dataset)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=["small", "wide", "dirty", "measurements", "orders", "clicks"])
    parser.add_argument("--data", type=Path, default=Path("out/bench"))
    options, automatic = parser.parse_args(), TableEncoder(outputCol="features").encoding
    with start_session() as spark:
        for workload in options.workloads:
            table = open_table(spark, workload, "parquet", options.data)
            explicit = fit_encoding(automatic, True, table).encoding
            for interface, use_job_reader in (("stage", False), ("job", True)):
                runners = [partial(fit_encoding, encoding, use_job_reader) for encoding in (automatic, explicit)]
                seconds, baseline = time_runners(dict(zip(("automatic", "explicit"), runners)), table, 2).values()
                print(f"| {workload} | {interface} | {seconds:.2f} | {baseline:.2f} | {seconds / baseline:.2f} |")


if __name__ == "__main__":
    main()
