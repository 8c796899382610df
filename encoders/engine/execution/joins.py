"""Assigning indices to the levels of a distributed table, and joining those levels to rows."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from uuid import uuid4

import numpy as np
import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from ....models.base.distributed_table import RARE_INDEX, CollectedLevels, IndexedLevels, LevelOrder
from ....models.base.params import HasRareLevelParams
from ....models.core.hashing import compute_digest
from ....models.statistics.labels import CLASS_PREFIX
from ..transport.checkpoints import checkpoint_frame

_HOT_KEY_FRACTION, _SALT_COUNT = 0.005, 64
"""A level with more than `_HOT_KEY_FRACTION` of the fitted rows is replicated `_SALT_COUNT` times against skew."""
_NO_BROADCAST = "merge"
"""Spark estimates the size of a table from the fit's source, which may be only a list of tasks."""


def to_spark_name(column: str) -> str:
    """Return a valid Spark name for `column`, which can contain any text if it belongs to a class label."""
    return f"class_{compute_digest(column)}" if column.startswith(CLASS_PREFIX) else column


def _add_index_column(levels: DataFrame, *order: Column) -> DataFrame:
    """Number the rows from 1 by `order`, in the column `slot`. A window function would move all rows to one task."""
    levels = checkpoint_frame(levels.orderBy(*order, "key").withColumn("slot", F.monotonically_increasing_id()))
    partition = F.shiftright("slot", 33).cast("int")  # The lower 33 bits count the rows within the partition.
    sizes = {row[0]: row[1] for row in levels.groupBy(partition).count().collect()}
    offsets = np.cumsum([1, *(sizes.get(index, 0) for index in range(max(sizes, default=0)))]).tolist()
    return levels.withColumn("slot", F.lit(offsets)[partition] + F.col("slot") % 2**33)


class SparkIndexedLevels(IndexedLevels):
    def __init__(
        self, counts: DataFrame, sums: tuple[DataFrame, list[str]] | None, params: HasRareLevelParams, order: LevelOrder
    ) -> None:
        """Index the levels in `counts`. `sums` is a frame of label sums with its original column names."""
        levels, sum_names = counts, ["rows"]
        if sums:
            sum_names = [name for name in sums[1] if name != "key"]
            cells = F.collect_list(F.struct(*map(to_spark_name, sum_names))).alias("cells")
            levels = sums[0].groupBy("key").agg(F.sum("rows").alias("rows"), cells)
            levels = (
                levels.join(counts.drop("rows").hint(_NO_BROADCAST), "key")
                if params.maxLevels
                else checkpoint_frame(levels)
            )
        by_text, is_kept = F.asc_nulls_last("level"), F.col("rows") >= params.minCount
        if order or params.maxLevels:
            levels = _add_index_column(levels, F.desc("rows"), by_text)
            is_kept &= F.col("slot") <= (params.maxLevels or 2**62)
        else:
            levels = levels.withColumn("slot", F.lit(1).cast("long"))
        kept = levels.where(is_kept)
        rare = levels.where(~is_kept).withColumn("slot", F.lit(RARE_INDEX).cast("long"))
        self._kept_levels = _add_index_column(kept, by_text) if order == "alphabetical" else kept
        cell_count = F.sum(F.size("cells")) if sums else F.lit(0)
        (totals,) = levels.select(F.count("*"), F.count_if(is_kept), F.sum("rows"), cell_count).collect()
        self.level_count, self.kept_count, self.row_count = totals[:3]
        self.byte_count = 8 * (3 * self.level_count + len(sum_names) * (totals[3] or 0))
        rare = rare if self.kept_count < self.level_count else rare.limit(0)  # This saves a job.
        self.rare_sums = _sum_by_fold(rare.select(F.inline("cells") if sums else "rows")).rename_columns(sum_names)
        self._levels = levels
        self._join_table = self._kept_levels.unionByName(rare) if params.handleUnseen == "error" else self._kept_levels
        self._level_struct = F.struct("slot", "rows", "cells") if sums else F.struct("slot", "rows")
        self.name = uuid4().hex

    @cached_property
    def _hot_keys(self) -> list[int]:
        is_hot = F.col("rows") > max(_HOT_KEY_FRACTION * self.row_count, _SALT_COUNT)
        return [row.key for row in self._levels.where(is_hot).collect()]

    @cached_property
    def _collected_levels(self) -> CollectedLevels:
        table = self._join_table.select("key", self._level_struct.alias("struct")).toArrow()
        return CollectedLevels(table["key"].to_numpy(), table["struct"].combine_chunks())

    def collect(self) -> CollectedLevels:
        return self._collected_levels

    def get_kept_levels(self) -> list[str | None]:
        return self._kept_levels.select("slot", "level").toArrow().sort_by("slot")["level"].to_pylist()

    def sum_batches(self, function: Callable[[pa.StructArray], np.ndarray]) -> np.ndarray:
        def apply_function(records: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            return (pa.record_batch({"sums": [function(batch[0]).astype(float)]}) for batch in records)

        partial_sums = self._kept_levels.select(self._level_struct).mapInArrow(apply_function, "sums array<double>")
        return np.sum([row.sums for row in partial_sums.collect()], axis=0)

    def join_levels(self, frame: DataFrame, key_sql: str, salt_sql: list[str], output_name: str) -> DataFrame:
        """Return `frame` with the column `output_name`, which holds the struct of the level whose key is `key_sql`.

        The hash of the expressions `salt_sql` distributes the rows of a hot key over tasks.
        """

        def build_hot_test(sql: str) -> str:
            return f"{sql} in ({', '.join(f'{key}L' for key in self._hot_keys)})" if self._hot_keys else "false"

        key_name, salt_name = f"{output_name}_key", f"{output_name}_salt"
        salts = F.expr(f"explode(sequence(0L, if({build_hot_test('key')}, {_SALT_COUNT - 1}L, 0L))) as {salt_name}")
        table = self._join_table.select(F.col("key").alias(key_name), salts, self._level_struct.alias(output_name))
        row_salt = f"if({build_hot_test(key_sql)}, pmod(xxhash64({', '.join(salt_sql)}), {_SALT_COUNT}), 0L)"
        condition = F.expr(f"{key_sql} = {key_name} and {row_salt} = {salt_name}")
        return frame.join(table.hint(_NO_BROADCAST), condition, "left").drop(key_name, salt_name)


def _sum_by_fold(cells: DataFrame) -> pa.Table:
    sums = [F.sum(name).alias(name) for name in cells.columns if name != "fold"]
    totals = cells.groupBy(["fold"] if "fold" in cells.columns else []).agg(*sums).where("rows > 0")
    table = totals.select(cells.columns).toArrow()
    return pa.table(table.columns, table.column_names)
