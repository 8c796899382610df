"""Time lookups, text embeddings and training on the CPU and, if there is one, on the GPU. Spark is not required."""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import pyarrow as pa
import torch
from titles import generate_titles
from workloads import (
    generate_bags,
    generate_clicks,
    generate_keys,
    generate_measurements,
    generate_orders,
    generate_visits,
    write_vectors,
)

from catspark.models import Model
from catspark.models.algorithms.neural.trainer import Trainer
from catspark.models.base.encoding import Encoding
from catspark.models.base.fit_state import FitState
from catspark.models.data.batch import Batch
from catspark.models.data.schema import UNKNOWN_SCHEMA
from catspark.models.encodings import (
    Anomaly,
    Convolutional,
    Denoising,
    EmbeddingLookup,
    EntityEmbedding,
    Sequence,
    TextEmbedding,
)
from catspark.models.runtime.fitting import fit_local

BATCH_ROW_COUNT = 65_536
"""The size of one batch on an executor."""
DEVICES = {"CPU": {"device": "cpu"}}
if torch.cuda.is_available():
    DEVICES |= {"GPU": {"device": "cuda"}, "GPU, half precision": {"device": "cuda", "halfPrecision": True}}


def measure_min_ms(function: Callable[[], object], rounds: int) -> str:
    timings = []
    for _ in range(rounds):
        start_time = time.perf_counter()
        function()
        timings.append(time.perf_counter() - start_time)
    return f"{1000 * min(timings):.0f}"


def time_lookups(rng: np.random.Generator) -> None:
    with TemporaryDirectory() as directory:
        encoding = EmbeddingLookup(inputCol="c", tables=[str(write_vectors(Path(directory)))])
        base_model = Model.from_statistics(encoding, FitState(UNKNOWN_SCHEMA))
    keys, key_lists = generate_keys(rng, BATCH_ROW_COUNT)["key"], generate_bags(rng, BATCH_ROW_COUNT)["keys"]
    for name, values in {"one key a row": keys, "ten a row": key_lists}.items():
        models = [base_model.withParams(**params) for params in DEVICES.values()]
        timings = (measure_min_ms(partial(model.matrix, pa.table({"c": values})), 5) for model in models)
        print(f"| {name} |", " | ".join(timings), "|")
        bags = base_model.features[0].kernel.bag_builder.build_bags(Batch(BATCH_ROW_COUNT, {"c": values}))
        poolers = (partial(model.features[0].kernel.vectors.pool_bags, bags, "mean", ()) for model in models)
        print("| of which on the device |", " | ".join(measure_min_ms(pooler, 5) for pooler in poolers), "|")


def time_texts(rng: np.random.Generator) -> None:
    """Time distinct texts. Each round has new ones, since a process caches the vectors."""
    for word_count, text_count in ((3, 10_000), (50, 1000)):
        timings = []
        for params in DEVICES.values():
            rounds = [pa.table({"text": generate_titles(rng, text_count, word_count)}) for _ in range(2)]
            model = fit_local(TextEmbedding(inputCol="text", **params), rounds[0])
            timings.append(measure_min_ms(partial(lambda model, rounds: model.matrix(rounds.pop()), model, rounds), 2))
        print(f"| {text_count:,} texts of {word_count} words |", " | ".join(timings), "|")


def measure_epoch_ms(encoding: Encoding, rows: pa.Table) -> str:
    """Return the time of the last epoch of a fit. The first one also copies the examples and loads GPU kernels."""
    timings, run_epoch = [], Trainer._run_epoch

    def time_epoch(*arguments: object) -> float:
        start_time = time.perf_counter()
        loss = run_epoch(*arguments)  # Reading the loss waits for the GPU.
        timings.append(time.perf_counter() - start_time)
        return loss

    with patch.object(Trainer, "_run_epoch", time_epoch):
        fit_local(encoding, rows)
    return f"{1000 * timings[-1]:.0f}"


def time_training(rng: np.random.Generator) -> None:
    clicks = pa.table(generate_clicks(rng, 500_000))
    orders, numbers = pa.table(generate_orders(rng, 200_000)), pa.table(generate_measurements(rng, 5000))
    events, columns = pa.table(generate_visits(rng, 100_000)), {"inputCols": orders.column_names[1:]}
    event_lists = events.group_by("patient").aggregate([("code", "list"), ("time", "list"), ("label", "max")])
    networks = {
        "entity, clicks": (partial(EntityEmbedding, inputCols=clicks.column_names[1:]), clicks),
        "entity": (partial(EntityEmbedding, **columns), orders),
        "entity, layers of 1000 and 500": (partial(EntityEmbedding, **columns, hiddenUnits=[1000, 500]), orders),
        "denoising": (partial(Denoising, **columns), orders),
        "anomaly": (partial(Anomaly, **columns), orders),
        "cnn": (partial(Convolutional, inputCols=numbers.column_names[1:]), numbers),
        "sequence": (partial(Sequence, inputCol="code_list", timeCol="time_list", labelCol="label_max"), event_lists),
    }
    for name, (network, rows) in networks.items():
        encodings = [network(maxIter=2, verbose=False, **device) for device in list(DEVICES.values())[:2]]
        timings = (measure_epoch_ms(encoding, rows) for encoding in encodings)
        print(f"| {name}, an epoch of {len(rows):,} rows |", " | ".join(timings), "|")


BENCHMARKS = {"lookups": time_lookups, "texts": time_texts, "training": time_training}


def main() -> None:
    torch.set_num_threads(1)  # As in a Spark task.
    print("| Milliseconds |", " | ".join(DEVICES), "|\n|---|" + "---|" * len(DEVICES))
    for name in sys.argv[1:] or BENCHMARKS:
        BENCHMARKS[name](np.random.default_rng(0))


if __name__ == "__main__":
    main()
