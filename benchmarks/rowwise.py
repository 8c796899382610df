"""Time the fits of GEL and EDLT against a pass that discards its input, and measure their approximations."""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyspark.ml import Estimator
from runners import Table
from scipy.linalg import subspace_angles
from timing import open_table, start_session, time_runners

from catspark import EDLTEncoder, GELEncoder
from catspark.models import Model

APPROXIMATIONS = {"exact": {}, "partitioned": {"method": "partitioned"}, "sample of 0.1": {"sampleFraction": 0.1}}


def run_discard(table: Table) -> None:
    def count_rows(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        yield pa.record_batch({"rows": [sum(map(len, batches))]})

    table.read_frame().mapInArrow(count_rows, "rows long").collect()


def format_subspace_angle(exact: Model, approximate: Model, rows: pa.Table) -> str:
    """Format the largest principal angle between the column spaces of the two models' outputs on `rows`."""
    outputs = [model.withParams(rows="new").matrix(rows) for model in (exact, approximate)]
    return f"{np.degrees(subspace_angles(*outputs).max()):.2f}°"


def format_layout_agreement(exact: Model, approximate: Model, rows: pa.Table) -> str:
    """Format how many features keep their relevance rank, and the retained fraction of neighbor correlation."""
    correlation = np.abs(np.corrcoef(np.array(rows.select(exact.encoding.inputs)), rowvar=False))
    indices = [[int(name.rpartition("x")[2]) for name in model.featureNames()] for model in (exact, approximate)]
    layouts = np.reshape(indices, (2, 50, 50))
    sums = [correlation[grid[1:], grid[:-1]].mean() + correlation[grid[:, 1:], grid[:, :-1]].mean() for grid in layouts]
    return f"{(layouts[0, 0] == layouts[1, 0]).sum()} of 50 ranks, {sums[1] / sums[0]:.1%} of the correlation"


def time_fits(stages: dict[str, Estimator], table: Table, rounds: int) -> tuple[dict[str, float], dict[str, Model]]:
    models = {}

    def fit_stage(name: str, table: Table) -> None:
        models[name] = stages[name].fit(table.read_frame()).local

    runners = {"discard": run_discard} | {name: partial(fit_stage, name) for name in stages}
    return time_runners(runners, table, rounds), models


def sort_by_label(table: Table) -> Table:
    path = table.path.with_name(f"{table.path.name}-sorted")
    table.read_frame().repartitionByRange(8, "label", "id").write.mode("ignore").parquet(str(path))
    return replace(table, path=path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--approximations", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--data", type=Path, default=Path("out/bench"), help="directory of the generated tables")
    options = parser.parse_args()

    print("| Fit | Seconds | Times the discarding pass | Against the exact fit |\n|---|---|---|---|")

    def print_results(
        title: str, stages: dict[str, Estimator], table: Table, format_error: Callable | None = None
    ) -> None:
        times, models = time_fits(stages, table, 1 if format_error else options.rounds)
        rows = table.read_frame().sample(0.01, seed=0).toArrow() if format_error else None
        for name, model in models.items():
            distance = format_error(models["exact"], model, rows) if format_error and name != "exact" else ""
            print(f"| {title}, {name} | {times[name]:.2f} | {times[name] / times['discard']:.2f} | {distance} |")

    with start_session() as spark:
        clicks, numbers = (open_table(spark, name, "parquet", options.data) for name in ("clicks", "measurements"))
        gel = GELEncoder(inputCols=clicks.columns, dim=None, labelCol="label", idCols=["id"])
        edlt = EDLTEncoder(inputCols=numbers.columns, idCols=["id"])
        unsupervised = gel.copy().setLabelCol(None)
        print_results("GEL", {"no label": unsupervised, "label": gel, "label, dim=10": gel.copy().setDim(10)}, clicks)
        print_results("EDLT", {"exact": edlt}, numbers)
        if not options.approximations:
            return
        comparisons = ("GEL", gel, clicks, format_subspace_angle), ("EDLT", edlt, numbers, format_layout_agreement)
        for name, stage, table, format_error in comparisons:
            stages = {method: stage.copy().setParams(**params) for method, params in APPROXIMATIONS.items()}
            print_results(f"{name}, shuffled", stages, table, format_error)
            print_results(f"{name}, sorted", stages, sort_by_label(table), format_error)


if __name__ == "__main__":
    main()
