"""Summaries that are split by key range merge to the same tables as whole ones."""

import numpy as np
import pyarrow as pa
import pytest
from helpers import collect_matrix, get_level_counts
from numpy.testing import assert_allclose

from catspark import CountEncoder, TargetEncoder
from catspark.models.matching import row_ids
from catspark.models.statistics.base import KEY_RANGE_COUNT, concat_summaries, split_by_key

ROW_COUNT = 30_000


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(0)
    shops, labels = random.integers(0, 20_000, ROW_COUNT), random.random(ROW_COUNT)
    return pa.table({"id": np.arange(ROW_COUNT), "shop": shops, "label": labels})


@pytest.mark.parametrize(("limit", "has_small_partition"), [(None, True), (10_000, True), (10, False)])
def test_split_and_unsplit_summaries_give_the_local_model(spark, table, limit, has_small_partition):
    first_size = 100 if has_small_partition else 7_500
    parts = table[:first_size], table[first_size:15_000], table[15_000:]
    first, second, third = (spark.createDataFrame(part).coalesce(1) for part in parts)
    frame, stage = first.union(second).union(third), TargetEncoder(inputCol="shop", maxCollectedLevels=limit)
    model = stage.fit(frame)
    assert bool(model.local.features[0].kernel.required_inputs.joins) == bool(limit)
    assert_allclose(collect_matrix(model.transform(frame), ["shop_target"]), stage.fit(table).local.matrix(table))


@pytest.mark.classic
def test_table_far_above_its_limit_is_found_in_one_pass_and_never_collected(spark, monkeypatch):
    from catspark.encoders.engine.execution import merging

    collected_rows, collect_tables = [], merging.collect_tables

    def count_collected_rows(frame):
        tables = collect_tables(frame)
        collected_rows.append(sum(map(len, tables.values())))
        return tables

    monkeypatch.setattr(merging, "collect_tables", count_collected_rows)
    read_count = spark.sparkContext.accumulator(0)

    def count_reads(batches):
        for batch in batches:
            read_count.add(len(batch))
            yield batch

    frame = spark.range(0, 50_000, 1, 2).selectExpr("id * 1.0d as shop").mapInArrow(count_reads, "shop double")
    model = CountEncoder(inputCol="shop", maxCollectedLevels=100).fit(frame)
    assert (collected_rows, read_count.value) == ([0], 50_000)
    assert get_level_counts(model, "shop") == {str(index): 1 for index in range(50_000)}


@pytest.mark.classic
def test_no_shuffle_partition_gets_over_a_quarter_of_the_key_ranges(spark):
    counts = spark.sql(
        f"""SELECT max(count) FROM (
            SELECT count(*) AS count FROM range({KEY_RANGE_COUNT}) AS ranges, range(8, 1000) AS partitions
            GROUP BY partitions.id, pmod(hash(cast(ranges.id AS int)), partitions.id))"""
    )
    assert counts.first()[0] <= KEY_RANGE_COUNT / 4


@pytest.mark.parametrize("seed", range(3))
def test_key_ranges_keep_the_lowest_row_ids_and_drop_most_others(table, monkeypatch, seed):
    monkeypatch.setattr(row_ids, "MAX_ROW_IDS", 100_000)
    model = TargetEncoder(inputCol="shop").fit(table[:50]).local
    statistic = model.parts[0].get_cross_fit(model.state).row_ids
    keys = np.random.default_rng(seed).integers(-(2**63), 2**63, 1_000_000)
    ranges = [statistic.merge_key_range(rows, index) for index, rows in split_by_key(pa.table({"key": keys}))]
    assert sum(map(len, ranges)) < 150_000
    assert np.array_equal(statistic.merge(concat_summaries(ranges))["key"], np.sort(keys)[:100_000])
