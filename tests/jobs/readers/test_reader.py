"""Opening each input format, as Spark, pandas and DuckDB write it."""

import json
from collections import Counter
from contextlib import ExitStack
from datetime import datetime, time
from uuid import UUID

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import fit_locally, get_level_counts, run_job
from pyspark.sql import functions as F

from catspark import CatsparkError, CountEncoder, NGramEncoder, ScalingEncoder, TableEncoder
from catspark.jobs.config.job_file import Input
from catspark.jobs.readers.read_schema import READER_VERSION, get_apply_read_schema, get_fit_read_schema
from catspark.jobs.readers.reader import Reader
from catspark.models import load
from catspark.models.core.filesystem import ArrowPath
from catspark.models.runtime.fitting import fit

classic = pytest.mark.classic
COUNT_ZIP = CountEncoder(inputCol="zip")
CURRENT_OPTIONS, LEGACY_OPTIONS = {"version": READER_VERSION}, {"missing": None}


@pytest.fixture
def open_input(spark, tmp_path):
    with ExitStack() as cleanup:
        reader = Reader(spark, cleanup, ArrowPath(str(tmp_path / "model")))
        yield lambda path, read_schema=None, **input_keys: reader.open(
            Input(path=str(path), **input_keys), read_schema or get_fit_read_schema(COUNT_ZIP.encoding)
        )


def count_values(dataset, name="zip"):
    return Counter(row[name] for row in dataset.frame.collect())


def count_levels(dataset):
    return get_level_counts(fit(COUNT_ZIP.encoding, dataset), "zip")


def write_file(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize(
    "file_format", ["parquet", *(pytest.param(name, marks=classic) for name in ("orc", "json", "csv"))]
)
def test_partition_values_keep_leading_zeros(spark, open_input, file_format, tmp_path):
    rows = [(1, "01234", 7), (2, "1234", 7), (3, None, 8), (4, "01234", 8)]
    path = str(tmp_path / "run=007" / "table")
    frame = spark.createDataFrame(rows, "run int, zip string, day int")
    frame.coalesce(1).write.save(path, file_format, partitionBy=["zip", "day"], header=True)
    assert sorted(map(tuple, open_input(path).frame.collect())) == rows


@classic
@pytest.mark.parametrize(
    ("fitted_value", "directory", "read_options", "expected"),
    [
        ("01234", "zip=1234", CURRENT_OPTIONS, "1234"),
        (1234, "zip=01234", CURRENT_OPTIONS, "01234"),
        (1234, "zip=01234", LEGACY_OPTIONS, 1234),
    ],
)
def test_partition_types_follow_fitted_schema(open_input, fitted_value, directory, read_options, expected, tmp_path):
    ArrowPath(str(tmp_path / "table" / directory)).write_table(pa.table({"id": [1]}))
    read_schema = get_apply_read_schema(fit_locally(COUNT_ZIP, {"zip": [fitted_value]}), read_options)
    assert count_values(open_input(tmp_path / "table", read_schema)) == {expected: 1}


@classic
def test_legacy_model_reads_csv_with_version_1_rules(open_input, tmp_path):
    path = write_file(tmp_path / "in.csv", 'zip,id\nSão,1\n"a\r\nb",2\n'.encode("cp1252"))
    read_schema = get_apply_read_schema(fit_locally(COUNT_ZIP, {"zip": ["São"]}), LEGACY_OPTIONS)
    assert count_values(open_input(path, read_schema)) == {"São": 1, "a\nb": 1}


@classic
@pytest.mark.parametrize("encoding", ["DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"])
def test_parquet_delta_encodings_are_read(open_input, encoding, tmp_path):
    table = pa.table({"zip": ["a", "b", None, "a"]})
    pq.write_table(table, tmp_path / "in.parquet", use_dictionary=False, column_encoding={"zip": encoding})
    assert count_levels(open_input(tmp_path / "in.parquet")) == {"a": 2, "b": 1, None: 1}


@classic
def test_parquet_footer_with_zero_row_count_is_read(open_input, tmp_path):
    pq.write_table(pa.table({"zip": ["a"] * 37}), path := tmp_path / "in.parquet")
    # In Thrift's compact protocol: the file's num_rows, 37, followed by a list of one row group.
    write_file(path, path.read_bytes().replace(b"\x16\x4a\x19\x1c", b"\x16\x00\x19\x1c", 1))
    assert pq.read_metadata(path).num_rows == 0
    assert count_levels(open_input(path)) == {"a": 37}


def test_parquet_types_that_spark_rejects_are_converted(open_input, tmp_path):
    identifier, timestamp = UUID(int=7), datetime(2024, 1, 2, 3, 4, 5, 6)
    nanoseconds = pa.array([pd.Timestamp(timestamp) + pd.Timedelta(7, "ns"), None], pa.timestamp("ns"))
    columns = {
        "seen": nanoseconds,
        "history": pa.ListArray.from_arrays([0, 1, 1], nanoseconds),
        "weight": np.array([1.5, 2], "float16"),
        "opens": [time(9, 30), None],
    }
    ArrowPath(str(tmp_path / "table/zip=0%2F1")).write_table(pa.table(columns))
    duckdb.sql(f"SELECT '{identifier}'::UUID AS token").write_parquet(str(tmp_path / "table/zip=0%2F1/token.parquet"))
    assert list(map(tuple, open_input(tmp_path / "table").frame.orderBy("weight").collect())) == [
        (None, None, None, None, str(identifier), "0/1"),
        (timestamp, [timestamp], 1.5, "09:30:00.000000", None, "0/1"),
        (None, [], 2, None, None, "0/1"),
    ]


@classic
def test_parquet_empty_and_all_null_parts_are_merged(open_input, tmp_path):
    for index, values in enumerate([["a"], [None], []]):
        ArrowPath(str(tmp_path / "table")).write_table(pa.table({"zip": values}))
        (tmp_path / "table/part-0.parquet").rename(tmp_path / f"table/{index}.parquet")
    assert count_levels(open_input(tmp_path / "table")) == {"a": 1, None: 1}
    pq.write_table(pa.table({"zip": [1]}), tmp_path / "table/3.parquet")
    with pytest.raises(CatsparkError, match="cannot be read as one table .*zip"):
        open_input(tmp_path / "table")


@classic
def test_pandas_categorical_metadata_affects_encoder_selection(spark, tmp_path):
    data = pd.DataFrame({"region": pd.Categorical([3, 1, 7] * 20), "y": np.arange(60) // 30}, np.arange(60) ** 2)
    data.to_parquet(tmp_path / "in.parquet")
    job = {"input": str(tmp_path / "in.parquet"), "label": "y", "model": str(tmp_path / "model")}
    run_job("run", job | {"output": str(tmp_path / "out")}, tmp_path)
    assert load(job["model"]).featureNames() == [f"region={level}" for level in (1, 3, 7)]
    assert pd.read_parquet(tmp_path / "out")["region"].tolist() == [3, 1, 7] * 20


@classic
def test_csv_parts_written_by_spark_are_read(spark, open_input, tmp_path):
    path = str(tmp_path / "table")
    for index, cells in enumerate([['say "hi"', "a\nb"], ["C:\\dir, x", "a\\b"], ["x;y"]]):
        frame = spark.createDataFrame([(cell,) for cell in cells], "zip string")
        frame.coalesce(1).withColumn("day", F.lit(index)).write.partitionBy("day").csv(path, "append")
    spark.range(0, 0, 1, 1).write.csv(path, "append")
    dataset = open_input(path, columns=["zip"])
    assert count_values(dataset) == dict.fromkeys(['say "hi"', "a\nb", "C:\\dir, x", "a\\b", "x;y"], 1)


@classic
def test_csv_partitions_written_by_duckdb_are_read(open_input, tmp_path):
    rows = duckdb.sql("FROM (VALUES ('a/b é', 1), ('a/b é', NULL), ('c', 2)) AS t(zip, id)")
    rows.write_csv(str(tmp_path / "table"), partition_by=["zip"])
    assert count_values(open_input(tmp_path / "table")).keys() == {"a/b é", "c"}


@classic
def test_new_text_level_in_numeric_category_is_unseen(spark, tmp_path):
    write_file(tmp_path / "train.csv", "store_id,price\n" + "".join(f"{16 + n % 3},{n}.5\n" for n in range(30)))
    write_file(tmp_path / "today.csv", "store_id,price\n17,1.5\nX17,1.5\n18.0,1.5\n")
    job = {"input": str(tmp_path / "train.csv"), "model": str(tmp_path / "model")}
    job["apply"] = {"input": str(tmp_path / "today.csv"), "output": str(tmp_path / "out")}
    run_job("fit", job, tmp_path, "features.outputType=columns")
    run_job("apply", job, tmp_path)
    one_hot = pd.read_parquet(tmp_path / "out").filter(like="onehot")
    assert one_hot.to_numpy().tolist() == [[0, 1, 0], [0, 0, 0], [0, 0, 1]]


@classic
@pytest.mark.parametrize("encoders", [[], [COUNT_ZIP, ScalingEncoder(inputCol="zip")]])
def test_decimal_codes_stay_text_if_possibly_categorical(open_input, encoders, tmp_path):
    path = write_file(tmp_path / "in.csv", "zip,id\n250.1,1\n250.10,2\n")
    dataset = open_input(path, get_fit_read_schema(TableEncoder(encoders=encoders).encoding))
    assert count_values(dataset) == {"250.1": 1, "250.10": 1}


@pytest.mark.parametrize("line", ['{"id": 1}', '{"id": 1, "zip": null, "tags": null, "shop": null}'])
def test_absent_json_keys_are_missing_values(open_input, line, tmp_path):
    stage = TableEncoder(encoders=[CountEncoder(inputCols=["zip", "shop.city"]), NGramEncoder(inputCol="tags")])
    model = fit_locally(stage, {"zip": ["a"], "tags": [["x"]], "shop": [{"city": "b"}]})
    dataset = open_input(write_file(tmp_path / "in.jsonl", line), get_apply_read_schema(model, CURRENT_OPTIONS))
    selected = dataset.frame.select("zip", "tags", "shop.city")
    assert list(map(tuple, selected.collect())) == [(None, None, None)]
    assert selected.dtypes[1] == ("tags", "array<string>")


@classic
def test_json_documents_and_lines_are_read_regardless_of_multiline(open_input, tmp_path):
    rows = [{"zip": "a"}, {"zip": "b"}]
    document = write_file(tmp_path / "document.json", json.dumps(rows, indent=2))
    lines = write_file(tmp_path / "lines.json", "\n".join(map(json.dumps, rows)))
    read_options = open_input(document, options={"multiLine": "true"}).read_options
    read_schema = get_apply_read_schema(fit_locally(COUNT_ZIP, {"zip": ["a"]}), read_options)
    for dataset in (open_input(document), open_input(document, read_schema), open_input(lines, read_schema)):
        assert count_values(dataset) == {"a": 1, "b": 1}
    concatenated = write_file(tmp_path / "objects.json", "\n".join(json.dumps(row, indent=2) for row in rows))
    with pytest.raises(CatsparkError, match="write one object per line"):
        open_input(concatenated, read_schema)


@classic
def test_json_numbers_written_as_text_are_parsed(open_input, tmp_path):
    path = write_file(tmp_path / "in.json", '{"zip": "1", "price": 1.5}\n{"zip": "01", "price": "NaN"}\n')
    read_schema = get_fit_read_schema(TableEncoder(encoders=[COUNT_ZIP], numericCols=["price"], outputCol="x").encoding)
    assert open_input(path, read_schema).frame.dtypes == [("price", "double"), ("zip", "string")]


@classic
@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.jsonl", "", "is empty"),
        ("in.csv", "\n \n", "is empty"),
        ("in.jsonl", '{"zip": "São"}'.encode("cp1252"), "set input.options.encoding"),
        ("in.xlsx", "PK", "save the sheet as CSV"),
        ("in.csv.zip", "PK", "extract it"),
        ("in.avro", "Obj", "spark.jars.packages: org.apache.spark:spark-avro_2.13:4"),
    ],
)
def test_unreadable_input_raises_with_remedy(open_input, name, content, message, tmp_path):
    with pytest.raises(CatsparkError, match=message):
        open_input(write_file(tmp_path / name, content))
