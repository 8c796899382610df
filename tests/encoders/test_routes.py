"""The planner's routes give equal values, and the direct reader never bypasses what Spark would apply."""

import logging
import re
from collections import Counter
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import collect_matrix, get_added_columns, get_level_counts, get_plan, override_settings
from pyspark.logger import PySparkLogger
from pyspark.ml import Pipeline
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from catspark import (
    BinaryEncoder,
    CatsparkError,
    ContrastEncoder,
    CountEncoder,
    HashingEncoder,
    OrdinalEncoder,
    TableEncoder,
    TargetEncoder,
)
from catspark.encoders.engine.execution.parquet_files import address_rows, find_files
from catspark.encoders.engine.transport.parquet_tasks import plan_read_tasks
from catspark.encoders.engine.transport.row_indices import RowIndexReader
from catspark.models.data.batch import RequiredInputs

ROW_COUNT = 300
COLUMNS = ["shop", "size"]
ROW_INDEX = {"spark.catspark.transformRoute": "row-index"}


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(0)
    columns = {
        "id": np.arange(ROW_COUNT),
        "shop": random.choice(np.array(["a", "b", "", "é", "07", None, *"cdefgh"], object), ROW_COUNT),
        "size": pa.array(random.zipf(1.5, ROW_COUNT) - 3, mask=random.random(ROW_COUNT) < 0.1),
        "other": random.choice(["x", "y"], ROW_COUNT),
        "day": pa.array(random.integers(-1, 4, ROW_COUNT).astype(np.int32)).cast(pa.date32()),
        "label": random.integers(0, 2, ROW_COUNT),
    }
    return pa.table(columns)


@pytest.fixture(scope="module")
def directory(table, tmp_path_factory):
    directory = tmp_path_factory.mktemp("routes") / "a table"
    pq.write_to_dataset(table, directory, partition_cols=["other"], row_group_size=40)
    return directory


@pytest.fixture(scope="module")
def frame(spark, directory):
    return spark.read.parquet(str(directory))


def get_routes(model, frame):
    return dict(re.findall(r"(\w+): ([\w-]+) \(", model.explainPlan(frame)))


def assert_counts_match_spark(frame, expected_route, column="shop"):
    model = CountEncoder(inputCol=column).fit(frame)
    assert get_routes(model, frame)["fit"] == expected_route, model.explainPlan(frame)
    expected = Counter(None if value is None else str(value) for (value,) in frame.select(column).collect())
    assert get_level_counts(model, column) == expected


@pytest.mark.parametrize(
    ("route", "columns"),
    [*((route, COLUMNS) for route in ("files", "row-index", "udf", "aggregate")), ("files", ["day"])],
)
def test_every_fit_route_gives_the_local_counts(spark, frame, table, route, columns):
    stage = CountEncoder(inputCols=columns)
    with override_settings(spark, {"spark.catspark.fitRoute": route}):
        model = stage.fit(frame)
        assert get_routes(model, frame)["fit"] == route
    for column in columns:
        assert model.levels(column).equals(stage.fit(table).levels(column))


def test_direct_fit_protects_training_rows_as_a_local_fit_does(frame, table):
    stage = TargetEncoder(inputCols=COLUMNS, idCols=["id"])
    model = stage.fit(frame)
    assert get_routes(model, frame) == {"fit": "files", "transform": "udf"}
    features = collect_matrix(model.transform(frame), ["shop_target", "size_target"])
    np.testing.assert_allclose(features, stage.fit(table).local.matrix(table))


@pytest.mark.parametrize("route", ["join", "row-index", "udf"])
def test_every_transform_route_gives_the_local_values(spark, frame, table, route, capsys):
    encoders = [
        CountEncoder(inputCols=COLUMNS, scale="frequency", minCount=3),
        OrdinalEncoder(inputCols=COLUMNS),
        BinaryEncoder(inputCol="size", maxLevels=4),
        ContrastEncoder(inputCol="shop"),
        TargetEncoder(inputCol="shop", rows="new"),
    ]
    model = TableEncoder(encoders=encoders, outputType="columns").fit(table[:20])  # Later rows have unseen levels.
    with override_settings(spark, {"spark.catspark.transformRoute": route}):
        encoded = model.transform(frame)
        assert get_routes(model, frame)["transform"] == route
    assert ("EvalPython" in get_plan(encoded, capsys)) == (route != "join")
    expected = model.local.transform(table).select(names := get_added_columns(frame, encoded))
    actual = encoded.toArrow()
    assert actual["id"].to_pylist() == [row.id for row in frame.select("id").collect()]
    assert actual.sort_by("id").select(names).to_pydict() == expected.to_pydict()
    assert actual.select(names).schema.types == expected.schema.types


def test_joined_stages_keep_filter_pushdown_and_fuse_with_a_later_udf(frame, table, capsys):
    stages = [CountEncoder(inputCol="shop"), OrdinalEncoder(inputCol="size")]
    plan = get_plan(Pipeline(stages=stages).fit(frame).transform(frame).where("id = 7"), capsys, "formatted")
    assert "EqualTo(id,7)" in plan and "EvalPython" not in plan
    pipeline = Pipeline(stages=[*stages, HashingEncoder(inputCol="shop", indices=True)]).fit(frame)
    encoded = pipeline.transform(frame)
    assert "Join" not in get_plan(encoded, capsys)
    expected = np.hstack([stage.local.matrix(table) for stage in pipeline.stages])
    np.testing.assert_array_equal(collect_matrix(encoded, get_added_columns(frame, encoded)), expected)


DERIVED_FRAMES = {
    "filter": lambda frame: frame.where("id % 2 = 0"),
    "partition filter": lambda frame: frame.where("other = 'x'"),
    "limit": lambda frame: frame.limit(10),
    "sample": lambda frame: frame.sample(0.5, seed=0),
    "union": lambda frame: frame.union(frame),
    "edit": lambda frame: frame.withColumn("shop", F.upper("shop")),
    "constant": lambda frame: frame.withColumn("shop", F.lit("a")),
    "rename": lambda frame: frame.selectExpr("size as shop"),
    "distinct": lambda frame: frame.select("shop").distinct(),
}


@pytest.mark.parametrize("name", DERIVED_FRAMES)
def test_derived_frame_is_read_by_spark(frame, name):
    assert_counts_match_spark(DERIVED_FRAMES[name](frame), "aggregate")


def test_unrelated_projection_keeps_the_direct_reader(frame):
    assert_counts_match_spark(frame.drop("day").withColumn("size", F.lit(1)), "files")


@pytest.mark.classic
def test_partition_column_is_read_by_spark_even_if_the_files_store_it(spark, tmp_path):
    (tmp_path / "shop=a").mkdir()
    pq.write_table(pa.table({"id": [1], "shop": ["stale"]}), tmp_path / "shop=a" / "part.parquet")
    assert_counts_match_spark(spark.read.parquet(str(tmp_path)), "aggregate")


@pytest.mark.classic
def test_early_date_of_unknown_calendar_is_read_by_spark(spark, tmp_path):
    pq.write_table(pa.table({"day": [date(1000, 1, 1), date(2000, 1, 1)]}), tmp_path / "part.parquet")
    assert_counts_match_spark(spark.read.option("datetimeRebaseMode", "LEGACY").parquet(str(tmp_path)), "udf", "day")


def test_cached_frame_is_read_by_spark_and_stays_cached(spark, directory):
    cached = spark.read.parquet(str(directory / "other=x")).select("shop").cache()
    assert_counts_match_spark(cached, "aggregate")
    assert cached.storageLevel.useMemory
    cached.unpersist()


@pytest.mark.classic
def test_files_with_different_schemas_are_read_by_spark(spark, tmp_path):
    pq.write_table(pa.table({"shop": ["a"]}), tmp_path / "first.parquet")
    pq.write_table(pa.table({"size": [1, 2]}), tmp_path / "second.parquet")
    assert_counts_match_spark(spark.read.option("mergeSchema", True).parquet(str(tmp_path)), "aggregate")


@pytest.mark.classic
def test_fit_falls_back_to_spark_if_a_worker_cannot_open_a_file(frame, monkeypatch):
    from catspark.encoders.engine.transport import parquet_tasks

    monkeypatch.setattr(parquet_tasks, "_assign_row_groups", lambda *_: [{"/absent.parquet": [0]}])
    assert_counts_match_spark(frame, "files")


@pytest.mark.classic
def test_delta_is_read_in_its_current_version_and_with_its_deletion_vectors(spark, frame, tmp_path):
    rows = frame.select("id", *COLUMNS).coalesce(1)
    rows.write.format("delta").save(path := str(tmp_path / "a table"))
    assert_counts_match_spark(shops := spark.read.load(path, "delta"), "files")
    spark.sql(f"DELETE FROM delta.`{path}` WHERE id < 50")  # The replaced file stays in the directory.
    assert_counts_match_spark(shops, "files")
    spark.sql(f"ALTER TABLE delta.`{path}` SET TBLPROPERTIES (delta.enableDeletionVectors = true)")
    spark.sql(f"DELETE FROM delta.`{path}` WHERE id < 100")
    shops = spark.read.load(path, "delta")
    with override_settings(spark, ROW_INDEX):
        model = CountEncoder(inputCols=COLUMNS).fit(shops)
        assert get_routes(model, shops) == {"fit": "row-index", "transform": "row-index"}, model.explainPlan(shops)
        encoded = model.transform(shops)
    assert get_level_counts(model, "shop") == Counter(row.shop for row in rows.where("id >= 100").collect())
    rows.where("id < 10").write.save(path, "delta", "append")  # The plan does not list this file.
    expected = model.local.matrix(rows.where("id < 10 or id >= 100").toArrow().sort_by("id"))
    np.testing.assert_array_equal(collect_matrix(encoded, encoded.columns[-2:]), expected)


@pytest.mark.classic
def test_delta_with_renamed_columns_is_read_by_spark(spark, frame, tmp_path):
    frame.select("shop", "other").coalesce(1).write.format("delta").save(path := str(tmp_path / "delta"))
    spark.sql(f"ALTER TABLE delta.`{path}` SET TBLPROPERTIES (delta.columnMapping.mode = 'name')")
    spark.sql(f"ALTER TABLE delta.`{path}` RENAME COLUMN shop TO previous")
    spark.sql(f"ALTER TABLE delta.`{path}` RENAME COLUMN other TO shop")  # The file's `shop` is now another column.
    assert_counts_match_spark(spark.read.load(path, "delta"), "aggregate")


@pytest.mark.parametrize("name", ["filter", "partition filter", "sample"])
def test_filtered_frame_is_addressed_by_row_index(spark, frame, name):
    filtered, stage = DERIVED_FRAMES[name](frame), TargetEncoder(inputCols=COLUMNS, idCols=["id"])
    with override_settings(spark, ROW_INDEX):
        model = stage.fit(filtered)
        assert get_routes(model, filtered) == {"fit": "row-index", "transform": "row-index"}
        encoded = model.transform(filtered)
    rows = filtered.toArrow().sort_by("id")
    assert encoded.columns == [*frame.columns, "shop_target", "size_target"]
    np.testing.assert_allclose(collect_matrix(encoded, encoded.columns[-2:]), stage.fit(rows).local.matrix(rows))


@pytest.mark.classic
def test_row_index_route_keeps_pushdown_and_avoids_reordered_or_hidden_files(spark, frame, capsys):
    model = CountEncoder(inputCols=COLUMNS).fit(frame)
    frame.createOrReplaceTempView("routes")
    with override_settings(spark, ROW_INDEX):
        plan = get_plan(model.transform(frame).where("id = 7").select("shop_count"), capsys, "formatted")
        assert "EqualTo(id,7)" in plan and "shop:string" not in plan
        ranked = frame.selectExpr("*", "row_number() over (order by label, day) as rank")
        for derived in (ranked, frame.repartition(2), spark.table("routes"), frame.withColumn("shop", F.upper("shop"))):
            assert get_routes(model, derived)["transform"] == "udf"


@pytest.mark.classic
def test_listed_files_transfer_no_uri(frame):
    inputs = RequiredInputs.from_columns(["shop"])
    reader, source = address_rows(frame, inputs, lambda: find_files(frame, inputs))
    addresses, uris = source.frame.selectExpr(*reader.get_pack_sql(source)).toArrow().columns
    assert uris.null_count == len(addresses.unique()) == ROW_COUNT


@pytest.mark.parametrize("seed", range(10))
def test_row_index_reader_returns_the_addressed_rows_in_any_order(table, tmp_path, seed):
    random, parts = np.random.default_rng(seed), [table[:100], table[100:]]
    paths = [tmp_path / f"{index}.parquet" for index in range(2)]
    for part, path in zip(parts, paths):
        pq.write_table(part, path, row_group_size=random.integers(5, 150))
    tasks = plan_read_tasks(list(map(str, paths)), from_arrow_schema(table.schema), 2, True)
    reader = RowIndexReader.from_uris(tasks, [path.as_uri() for path in paths], RequiredInputs.from_columns(COLUMNS))
    all_addresses = np.concatenate([start + np.arange(len(part)) for start, part in zip(reader.paths, parts)])
    rows = random.choice(ROW_COUNT, random.integers(1, 400))
    rows = np.sort(rows) if seed % 3 else rows
    records = ((pa.array(chunk), pa.nulls(len(chunk))) for chunk in np.array_split(all_addresses[rows], 4))
    batches = list(reader.unpack_batches(records, int(random.integers(3, 60))))
    for column in COLUMNS:
        actual = [value for batch in batches for value in batch.values[column].to_pylist()]
        assert actual == table[column].take(rows).to_pylist()
    assert all(set(b.values["shop"].dictionary.to_pylist()) <= set(b.values["shop"].to_pylist()) for b in batches)


def test_frames_without_a_row_index_are_planned_without_error_logs(spark, frame, monkeypatch):
    records, handler = [], logging.Handler()
    handler.emit = records.append
    for name in ("DataFrameQueryContextLogger", "SQLQueryContextLogger"):
        monkeypatch.setattr(PySparkLogger.getLogger(name), "filters", [])  # The job's session silences these loggers.
        monkeypatch.setattr(PySparkLogger.getLogger(name), "handlers", [handler])
    frame.createOrReplaceTempView("hidden")
    for derived in (
        spark.table("hidden"),
        frame.join(frame.selectExpr("id as other_id", "day"), F.expr("id = other_id")),
    ):
        model = TargetEncoder(inputCol="shop", idCols=["id"]).fit(derived)
        assert model.transform(derived).where("shop_target >= 0").count() == ROW_COUNT
    assert not records


def test_unknown_route_raises(spark, frame):
    with override_settings(spark, {"spark.catspark.fitRoute": "join"}), pytest.raises(CatsparkError, match="'files'"):
        CountEncoder(inputCol="shop").fit(frame)
