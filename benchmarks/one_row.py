"""Time the scoring of one row of `clicks`, against scikit-learn's TargetEncoder, without Spark."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import pandas as pd
from sklearn.preprocessing import TargetEncoder
from workloads import WORKLOADS

from catspark.models.encodings import Target
from catspark.models.runtime.fitting import fit_local


def measure_median_ms(score: Callable[[Any], Any], rows: list[Any]) -> float:
    durations = []
    for row in rows:
        start_time = time.perf_counter()
        score(row)
        durations.append(time.perf_counter() - start_time)
    return 1000 * median(durations)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("out/bench"), help="directory of the generated tables")
    data = pd.read_parquet(WORKLOADS["clicks"].write_parquet(parser.parse_args().data))
    inputs = data.drop(columns=["id", "label"])
    model = fit_local(Target(inputCols=list(inputs), idCols=["id"]), data)
    reference, rows = TargetEncoder().fit(inputs, data["label"]), inputs.sample(1000, random_state=0)
    print(f"catspark {measure_median_ms(model.transform, rows.to_dict('records')):.3f} ms")
    frames = [rows[index : index + 1] for index in range(10)]
    print(f"scikit-learn {measure_median_ms(reference.transform, frames):.1f} ms")


if __name__ == "__main__":
    main()
