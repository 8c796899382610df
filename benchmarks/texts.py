"""Time `TextEmbeddingEncoder` against a `pandas_udf` that calls the same model on every row.

Both sides use the same workers, which have imported the libraries. The UDF loads the model in each task, and the stage
in its first case. CPU seconds are those of this process, the JVM and the workers together.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np
import pandas as pd
import psutil
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from timing import CORE_COUNT, start_session
from titles import generate_titles

from catspark import TextEmbeddingEncoder

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def encode_with_stage(frame: DataFrame) -> DataFrame:
    stage = TextEmbeddingEncoder(inputCol="text", outputCol="vector", model=MODEL, outputType="array")
    return stage.fit(frame).transform(frame)


def encode_with_udf(frame: DataFrame) -> DataFrame:
    @F.pandas_udf("array<float>")
    def embed_texts(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
        from sentence_transformers import SentenceTransformer

        model = SentenceTransformer(MODEL, device="cpu", local_files_only=True)
        for texts in batches:
            yield pd.Series(list(model.encode(texts.tolist())))

    return frame.withColumn("vector", embed_texts("text"))


def get_cpu_seconds() -> float:
    total = 0.0
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])  # This includes the children that have ended.
    return total


def time_encoder(encode: Callable[[DataFrame], DataFrame], frame: DataFrame) -> str:
    start_time, start_cpu_seconds = time.perf_counter(), get_cpu_seconds()
    encode(frame).write.format("noop").mode("overwrite").save()
    return f"{time.perf_counter() - start_time:.1f} | {get_cpu_seconds() - start_cpu_seconds:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument("--distinct", type=int, nargs="+", default=[20_000, 200_000])
    parser.add_argument("--words", type=int, default=3, help="words per text")
    parser.add_argument("--encoders", nargs="+", choices=["stage", "udf"], default=["stage", "udf"])
    options, encoders = parser.parse_args(), {"stage": encode_with_stage, "udf": encode_with_udf}

    print("| Rows | Distinct texts | Encoder | Seconds | CPU seconds |\n|---|---|---|---|---|")
    with start_session() as spark:
        from sentence_transformers import SentenceTransformer

        SentenceTransformer(MODEL)  # Neither the download nor the imports in the workers are timed.
        time_encoder(encode_with_udf, spark.range(0, CORE_COUNT, 1, CORE_COUNT).selectExpr("string(id) as text"))
        for seed, distinct_count in enumerate(options.distinct):  # Each case has new texts, so that none is cached.
            rng = np.random.default_rng(seed)
            texts = np.resize(generate_titles(rng, distinct_count, options.words), options.rows)
            frame = spark.createDataFrame(pd.DataFrame({"text": rng.permutation(texts)})).repartition(CORE_COUNT)
            frame.cache().count()
            for name in options.encoders:
                timings = time_encoder(encoders[name], frame)
                print(f"| {options.rows:,} | {distinct_count:,} | {name} | {timings} |", flush=True)


if __name__ == "__main__":
    main()
