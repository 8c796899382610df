"""Time EmbeddingLookup on the CPU against joins and `predict_batch_udf`, with a table of a million keys by 64."""

import argparse
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any
from unittest.mock import patch
from uuid import uuid4

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from pyspark.ml.functions import predict_batch_udf
from pyspark.sql import Column, SparkSession
from pyspark.sql import functions as F
from pyspark.sql import types as T
from pyspark.sql.connect.session import SparkSession as ConnectSession
from runners import Table
from timing import find_free_port, open_table, start_session, time_runners
from workloads import VECTOR_WIDTH, write_vectors

from catspark import EmbeddingLookup


def _create_stage(vector_path: str, column: str) -> EmbeddingLookup:
    return EmbeddingLookup(inputCol=column, outputCol="vector", tables=[vector_path], outputType="array")


def run_first_use(vector_path: str, table: Table) -> None:
    """Rename the input column and touch the table, so that the stage misses the caches of the executors."""
    os.utime(vector_path)
    name = uuid4().hex
    frame = table.read_frame().withColumnRenamed(table.columns[0], name)
    table.write_output(_create_stage(vector_path, name).transform(frame), ["vector"])


def run_new_stage(vector_path: str, table: Table) -> None:
    table.write_output(_create_stage(vector_path, table.columns[0]).transform(table.read_frame()), ["vector"])


def run_same_stage(vector_path: str, table: Table) -> None:
    table.write_output(
        _get_cached(_create_stage, vector_path, table.columns[0]).transform(table.read_frame()), ["vector"]
    )


@cache
def _get_cached(factory: Callable[..., Any], *arguments: str) -> Any:
    return factory(*arguments)


def run_join(vector_path: str, table: Table) -> None:
    table.write_output(
        table.read_frame().join(F.broadcast(table.spark.read.parquet(vector_path)), "key", "left"), ["vector"]
    )


def _create_predictor(vector_path: str) -> Callable[[str], Column]:
    def load_predictor() -> Callable[[np.ndarray], np.ndarray]:
        rows = pq.read_table(vector_path)
        keys = pd.Index(rows["key"].to_numpy())
        matrix = rows["vector"].combine_chunks().flatten().to_numpy().reshape(len(keys), -1)
        return lambda requested_keys: matrix[keys.get_indexer(requested_keys)]

    return predict_batch_udf(load_predictor, return_type=T.ArrayType(T.FloatType()), batch_size=10_000)


def run_predict_batch(vector_path: str, table: Table) -> None:
    """Run `predict_batch_udf`, whose workers cache the table between rounds."""
    table.write_output(
        table.read_frame().withColumn("vector", _get_cached(_create_predictor, vector_path)("key")), ["vector"]
    )


def run_explode_join_average(vector_path: str, table: Table) -> None:
    items = table.read_frame().select("id", F.explode("keys").alias("key"))
    joined = items.join(F.broadcast(table.spark.read.parquet(vector_path)), "key", "left")
    means = F.array([F.avg(F.col("vector")[index]) for index in range(VECTOR_WIDTH)])
    table.write_output(joined.groupBy("id").agg(means.alias("vector")), ["vector"])


@contextmanager
def _use_connect(table: Table, port: int) -> Iterator[Table]:
    """Yield `table` in a Connect session, which is also the active session that reads a stage's table."""
    client = ConnectSession.builder.remote(f"sc://127.0.0.1:{port}").getOrCreate()
    with patch.dict(os.environ, SPARK_CONNECT_MODE_ENABLED="1"), patch.object(SparkSession, "active", lambda: client):
        yield replace(table, spark=client)


INTERFACES = "classic", "connect"
STAGE_RUNNERS = {"first use": run_first_use, "new stage": run_new_stage, "same stage": run_same_stage}
REFERENCES = {
    "keys": {"join": run_join, "predict_batch_udf": run_predict_batch},
    "bags": {"explode, join, avg": run_explode_join_average},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workloads", nargs="+", choices=REFERENCES, default=list(REFERENCES))
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=INTERFACES)
    parser.add_argument("--runners", nargs="+", help="names of the runners to time; the default is all")
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--data", type=Path, default=Path("out/bench"), help="directory of the generated tables")
    options = parser.parse_args()

    vector_path, port = str(write_vectors(options.data.absolute())), find_free_port()
    settings = {"plugins": "org.apache.spark.sql.connect.SparkConnectPlugin"}
    settings |= {"connect.grpc.binding.address": "127.0.0.1", "connect.grpc.binding.port": str(port)}
    with start_session(**settings) as spark:
        for interface, workload in product(options.interfaces, options.workloads):
            functions, table = (
                STAGE_RUNNERS | REFERENCES[workload],
                open_table(spark, workload, "parquet", options.data),
            )
            names = [name for name in functions if name in (options.runners or functions)]
            runners = {name: partial(functions[name], vector_path) for name in names}
            _get_cached.cache_clear()
            with _use_connect(table, port) if interface == "connect" else nullcontext(table) as source:
                times = time_runners(runners, source, options.rounds)
            results = ", ".join(f"{name} {seconds:.2f}" for name, seconds in times.items())
            print(interface, workload, results, flush=True)


if __name__ == "__main__":
    main()
