"""Spark types, time zones and column names. These cross the Connect protocol, so they run in both suites."""

import datetime
from decimal import Decimal

import pyarrow as pa
import pytest
from helpers import collect_column, collect_matrix, fit_transform, get_level_counts
from numpy.testing import assert_array_equal
from pyspark.sql import functions as F

from catspark import CatsparkError, CountEncoder, DateEncoder, NGramEncoder, TargetEncoder
from catspark.models import load
from catspark.models.core.hashing import MISSING_KEY
from catspark.models.core.levels import hash_texts


@pytest.mark.classic
def test_text_hashes_match_spark_xxhash64(spark):
    texts = ["", "a", "7", "é", "x" * 100, None]
    frame = spark.createDataFrame([(text,) for text in texts], "c string")
    expected = collect_column(frame.select(F.xxhash64("c").alias("hash")), "hash")
    assert hash_texts(pa.array(texts)).tolist() == expected
    assert expected[-1] == MISSING_KEY


def test_every_atomic_type_has_canonical_levels(spark):
    cases = {
        "boolean": (True, "true"),
        "tinyint": (-3, "-3"),
        "bigint": (2**62 + 1, "4611686018427387905"),
        "float": (0.1, "0.1"),
        "double": (1e-7, "0.0000001"),
        "decimal(20, 4)": (Decimal("12.5000"), "12.5"),
        "date": (datetime.date(2024, 2, 29), "2024-02-29"),
        "timestamp": (datetime.datetime(2024, 1, 1, 12, tzinfo=datetime.UTC), "2024-01-01T12:00:00Z"),
        "timestamp_ntz": (datetime.datetime(2024, 1, 1, 12, 0, 0, 500), "2024-01-01T12:00:00.0005Z"),
        "binary": (b"\x00\xff", "00ff"),
        "interval day to second": (datetime.timedelta(seconds=90.5), "PT90.5S"),
        **{f"string comment '{length}'": ("é" * length, "é" * length) for length in range(6)},
    }
    names = [f"c{index}" for index in range(len(cases))]
    row = tuple(value for value, _ in cases.values())
    schema = ", ".join(f"{name} {spark_type}" for name, spark_type in zip(names, cases))
    frame = spark.createDataFrame([row, row, (None,) * len(row)], schema)
    model = CountEncoder(inputCols=names, outputCol="counts").fit(frame)
    assert [list(get_level_counts(model, name)) for name in names] == [[text, None] for _, text in cases.values()]
    assert collect_column(model.transform(frame), "counts") == [[count] * len(row) for count in (2, 2, 1)]


def test_collation_does_not_merge_levels(spark):
    frame = spark.createDataFrame([("a",), ("A",), ("a",)], ["c"]).selectExpr("collate(c, 'UTF8_LCASE') as c")
    assert collect_column(fit_transform(CountEncoder(inputCol="c"), frame), "c_count") == [2, 1, 2]


@pytest.mark.parametrize("column_count", [1, 8])
def test_invalid_utf8_is_rejected(spark, column_count):
    frame = spark.range(2).selectExpr(*(f"cast(X'61ff' as string) as c{index}" for index in range(column_count)))
    with pytest.raises(CatsparkError, match="UTF-?8"):
        CountEncoder(inputCols=frame.columns).fit(frame)


def test_array_items_are_compared_as_canonical_text(spark):
    model = NGramEncoder(inputCol="c", maxN=1).fit(spark.range(1).selectExpr("array(7, 8) as c"))
    doubles = spark.range(1).selectExpr("array(7.0D, 8.5D, null) as c")
    assert collect_column(model.transform(doubles), "c_ngram") == [[1, 0]]


@pytest.mark.parametrize(
    "max_collected_levels", [None, pytest.param(1, marks=pytest.mark.classic)], ids=["collected", "joined"]
)
def test_type_conversion_matches_local_scoring(spark, set_time_zone, max_collected_levels):
    set_time_zone("America/New_York")
    frame = spark.range(0, 12, 1, 1).selectExpr(
        "id", "date_from_unix_date(int(id % 5)) as day", "id % 3 = 0 as flag", "float(id % 5 / 10) as share"
    )
    stage = CountEncoder(inputCols=["day", "flag", "share", "day*flag"], maxCollectedLevels=max_collected_levels)
    model = stage.fit(frame)
    converted = frame.selectExpr("id", "timestamp(day) as day", "int(flag) as flag", "double(share) as share")
    expected = collect_matrix(model.transform(frame), model.local.column_names)
    assert_array_equal(collect_matrix(model.transform(converted), model.local.column_names), expected)
    assert_array_equal(model.local.matrix(converted.toPandas()), expected)
    assert_array_equal(model.update(converted).local.matrix(frame.toArrow()), 2 * expected)
    assert not model.check(converted)["unseen"].any()


def test_naive_timestamps_are_rejected_unless_time_zone_is_set(spark, set_time_zone, tmp_path):
    set_time_zone("America/New_York")
    frame = spark.range(1).selectExpr("id", "timestamp'2013-01-04 21:00' as seen")
    zoned_rows, naive_rows = frame.toArrow(), frame.toPandas()

    utc_stage = DateEncoder(inputCol="seen", dateParts=["weekday", "hour"])
    assert collect_column(utc_stage.transform(frame), "seen_date") == [[6, 2]]
    utc_stage.save(str(tmp_path / "model"))
    for local_model in (utc_stage.local, load(tmp_path / "model")):
        assert local_model.matrix(zoned_rows).tolist() == [[6, 2]]
        with pytest.raises(CatsparkError, match="timestamp in America/New_York at the fit.*tz_localize.*timeZone"):
            local_model.matrix(naive_rows)

    new_york_stage = DateEncoder(inputCol="seen", dateParts=["weekday", "hour"], timeZone="America/New_York")
    assert collect_column(new_york_stage.transform(frame), "seen_date") == [[5, 21]]
    for rows in (naive_rows, zoned_rows, {"seen": "2013-01-04 21:00"}, {"seen": "2013-01-05T02:00:00Z"}):
        assert new_york_stage.local.matrix(rows).tolist() == [[5, 21]]


def test_time_order_after_to_pandas_requires_time_zone(spark, set_time_zone):
    set_time_zone("Europe/Paris")
    frame = spark.range(200).selectExpr(
        "id", "id % 20 as shop", "timestamp_seconds(id * 60) as seen", "pmod(hash(id), 2) as label"
    )
    stage, naive_rows = TargetEncoder(inputCol="shop", timeCol="seen", smoothing=1), frame.toPandas()
    model = stage.fit(frame)
    with pytest.raises(CatsparkError, match="the time zone of the values is ambiguous"):
        model.local.matrix(naive_rows)
    expected = collect_matrix(model.transform(frame), ["shop_target"])
    assert_array_equal(stage.setTimeZone("Europe/Paris").fit(frame).local.matrix(naive_rows), expected)


def test_column_names_are_not_subject_to_variable_substitution(spark):
    name = "fee${eur}'\\"
    frame = spark.createDataFrame([(n, "a", str(n % 2), n % 3 % 2) for n in range(6)], ["id", "fee", name, "label"])
    assert collect_column(fit_transform(CountEncoder(inputCol=name, outputCol="out${x}"), frame), "out${x}") == [3] * 6
    assert TargetEncoder(inputCol="fee").fit(frame.drop("id")).countTrainingRows(frame.drop("id")) == 6
