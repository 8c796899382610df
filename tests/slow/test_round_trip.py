"""The job preserves the levels of edge-case tables that Spark, pandas and DuckDB write with default options."""

import random
import sys
from collections import Counter
from decimal import Decimal

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from helpers import get_level_counts, run_job

from catspark.models import load

pytestmark = pytest.mark.classic

# CSV input trims cells and cannot tell empty text from null, so no text here is empty or has spaces at its ends.
TEXTS = [
    *("plain", "two words", "Zürich", "Москва", "東京 😀", "#1", "NA", "null", "True", "=1+1", "text"),
    *("a,b", "a;b", "a|b", "a\tb", "1,5"),
    *('say "hi"', '"', '""', '"open', 'close"', "it's", "'a'", "a"),
    *("back\\slash", "end\\", "C:\\dir, x", 'a\\"b', "\\\\server, x"),
    *("a\nb", "a\r\nb", "a\n \nb", "a,b\nc,d"),
    *["a\rb"] * (sys.version_info >= (3, 13)),  # On older Pythons, pandas writes it unquoted.
    None,
]
CODES = ["01234", "1234", "001", "1", "250.1", "250.10", "1e3", "1000", None]
PARTITION_VALUES = [["01234", "1234", "7"], ["1.1", "1.10", "2"], ["a/b", "a b", "50%", "x=y", "a+b"], ["1", "2"]]
FORMATS = ["csv", "json", "parquet-v1", "parquet-v2"]


def generate_table(generator):
    row_count = generator.choice([3, 20, 200])

    def sample_column(values):
        return generator.choices(generator.sample(values, generator.randint(2, len(values))), k=row_count)

    return pa.table(
        {
            "id": range(row_count),
            # The first row has no null, since JSON written by Spark would lack a column that is always null.
            "text": ["plain", *sample_column(TEXTS)[1:]],
            "note": ["a,b", *sample_column(TEXTS)[1:]],
            "code": ["1", *sample_column(CODES)[1:]],
            "card": pa.array(sample_column([Decimal(10**19 + offset) for offset in range(4)]), pa.decimal128(20)),
            "price": [generator.randrange(10**6) + 0.25 for _ in range(row_count)],
            "empty": pa.nulls(row_count, pa.string()),
            "part": sample_column(generator.choice(PARTITION_VALUES)),
        }
    )


def write_with_spark(spark, table, path, file_format, partition_columns):
    # With few rows, the first part is empty.
    frame = spark.createDataFrame(table).repartition(8, "part")
    version = {"parquet.writer.version": "v2"} if file_format == "parquet-v2" else {}
    frame.write.options(**version).save(str(path), file_format.partition("-")[0], partitionBy=partition_columns)


def write_with_pandas(spark, table, path, file_format, partition_columns):
    frame = table.to_pandas().astype(object).assign(id=table["id"].to_pylist())
    frame["card"] = np.array([int(value) for value in table["card"].to_pylist()], np.uint64)
    frame["empty"] = None
    version = "2.0" if file_format == "parquet-v2" else "1.0"
    if partition_columns and file_format.startswith("parquet"):
        frame.to_parquet(path, partition_cols=partition_columns, data_page_version=version)
        return
    path.mkdir()
    for index, part in enumerate([frame[:0], frame[:2], frame[2:]]):
        if file_format == "csv":
            part.to_csv(path / f"{index}.csv")
        elif file_format == "json":
            part.to_json(path / f"{index}.json", orient="records", lines=True)
        else:
            part.to_parquet(path / f"{index}.parquet", data_page_version=version)


def write_with_duckdb(spark, table, path, file_format, partition_columns):
    name, _, version = file_format.partition("-")
    options = f"FORMAT {name}" + f", PARQUET_VERSION {version}" * bool(version)
    with duckdb.connect() as database:
        database.register("source", table)
        if partition_columns and name != "json":
            database.execute(f"COPY source TO '{path}' ({options}, PARTITION_BY part)")
            return
        path.mkdir()
        for index, condition in enumerate(["false", "id < 2", "id >= 2"]):
            database.execute(f"COPY (FROM source WHERE {condition}) TO '{path}/{index}.{name}' ({options})")


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("file_format", FORMATS)
@pytest.mark.parametrize("write", [write_with_spark, write_with_pandas, write_with_duckdb])
def test_job_preserves_source_levels(spark, write, file_format, seed, tmp_path):
    table = generate_table(random.Random(f"{seed} {file_format} {write.__name__}"))
    partition_columns = ["part"] * (seed % 2)
    write(spark, table, tmp_path / "table", file_format, partition_columns)
    names = table.column_names[1:]
    job = {"input": {"path": str(tmp_path / "table")}, "encoders": [{"type": "count", "columns": names}]}
    job |= {"model": str(tmp_path / "model"), "output": str(tmp_path / "out")}
    if write is write_with_spark and file_format == "csv":
        with pytest.raises(SystemExit, match="name all its columns with input.columns"):
            run_job("run", job, tmp_path)
        job["input"]["columns"] = [name for name in table.column_names if name not in partition_columns]
    if write is write_with_spark and file_format == "json":
        with pytest.raises(SystemExit, match="there is no column 'empty'"):
            run_job("run", job, tmp_path)
        names.remove("empty")
    run_job("run", job, tmp_path)

    model, output = load(tmp_path / "model"), spark.read.parquet(str(tmp_path / "out")).orderBy("id").toArrow()
    for name in names:
        expected = table[name].cast(pa.string()).to_pylist()
        counts = Counter(expected)
        assert {level: rows for level, rows in get_level_counts(model, name).items() if rows} == counts, name
        assert output[name].cast(pa.string()).to_pylist() == expected, name
        assert output[f"{name}_count"].to_pylist() == [counts[value] for value in expected], name
