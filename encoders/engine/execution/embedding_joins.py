"""Joining the vectors of a distributed embedding table to the rows that look them up."""

import math
from dataclasses import dataclass

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from ....models.algorithms.embeddings.remote_tables import VectorKernel
from ..transport.packing import create_temp_name


@dataclass(frozen=True)
class VectorJoin:
    """Gives each row the list of the table's entries for its items."""

    table: DataFrame
    template: VectorKernel

    byte_count = math.inf
    """The table exceeded the driver's limits, so a plan must never collect it."""

    def _join_entries(self, frame: DataFrame, key: Column) -> tuple[DataFrame, str]:
        name = create_temp_name()
        entries = self.table.select(F.col("key").alias(f"{name}_key"), F.struct("key", "vector").alias(name))
        return frame.join(entries, key == F.col(f"{name}_key"), "left").drop(f"{name}_key"), name

    def join_key(self, frame: DataFrame, key_sql: str, output_name: str) -> DataFrame:
        joined, entry = self._join_entries(frame, F.expr(key_sql))
        return joined.withColumn(output_name, F.array_compact(F.array(entry))).drop(entry)

    def join_key_lists(self, frame: DataFrame, keys_name: str, output_name: str) -> DataFrame:
        # Rows have no stable id, so the entries are collected for each distinct list, and joined back by its hash.
        list_hash, hash_name = F.xxhash64(keys_name), f"{output_name}_hash"
        lists = frame.select(keys_name).distinct()
        items = lists.select(list_hash.alias(hash_name), F.explode_outer(F.array_distinct(keys_name)).alias("item"))
        joined, entry = self._join_entries(items, F.col("item"))
        entry_lists = joined.groupBy(hash_name).agg(F.collect_list(entry).alias(output_name))
        return frame.join(entry_lists, list_hash == F.col(hash_name), "left").drop(hash_name)
