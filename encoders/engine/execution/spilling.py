"""The tables that exceed the driver's level limit, which are stored on the executors."""

from functools import cached_property, partial

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from ....models.base.distributed_table import DistributedTable, IndexedLevels, LevelOrder, restore_arrow_schema
from ....models.base.params import HasRareLevelParams
from ....models.core.checksum import compute_unordered_checksum
from ....models.core.filesystem import StoragePath, to_spark_path
from ....models.statistics.base import concat_summaries
from ..transport.checkpoints import checkpoint_frame
from ..transport.chunks import Records, read_ipc_tables
from ..transport.stall_guard import guard_against_stalls
from .joins import SparkIndexedLevels, to_spark_name


def _rename_for_spark(table: pa.Table) -> pa.Table:
    return table.rename_columns(list(map(to_spark_name, table.column_names)))


def _get_ddl_schema(table: pa.Table) -> str:
    return from_arrow_schema(_rename_for_spark(table).schema).toDDL()


def _deserialize_rows(empty_table: pa.Table, records: Records) -> Records:
    """Yield the rows of the serialized tables in `records`, with the columns of `empty_table`."""
    for _, table in read_ipc_tables(records):
        table = _rename_for_spark(concat_summaries([empty_table, table]))
        types = [pa.string() if data_type == pa.large_string() else data_type for data_type in table.schema.types]
        yield from table.cast(pa.schema(zip(table.column_names, types))).to_batches()


def _compute_batch_checksums(records: Records) -> Records:
    checksums = [compute_unordered_checksum(pa.table(batch)) for batch in records]
    yield pa.record_batch({"checksum": np.array(checksums, np.uint64).view(np.int64)})


class SparkTable(DistributedTable):
    def __init__(self, frame: DataFrame, column_names: list[str], is_checkpointed: bool = False) -> None:
        """Checkpoint `frame`, so that a later change to its source does not affect the model."""
        frame = frame.select(list(map(to_spark_name, column_names)))
        self.frame = frame if is_checkpointed else checkpoint_frame(frame)
        self.column_names = column_names
        self._indexed_levels: dict[tuple[object, ...], IndexedLevels] = {}

    @classmethod
    def from_chunks(cls, chunks: DataFrame, empty_table: pa.Table, is_merged: bool) -> "SparkTable":
        """Return the table of the serialized `chunks`, with the columns of `empty_table`."""
        deserialize = partial(guard_against_stalls, partial(_deserialize_rows, empty_table))
        schema, names = _get_ddl_schema(empty_table), empty_table.column_names
        if not is_merged:
            return cls.from_partial_sums(chunks.mapInArrow(deserialize, schema), names)
        # Chunks are several times faster to store than rows, and no slower to read.
        return cls(checkpoint_frame(chunks).mapInArrow(deserialize, schema), names, is_checkpointed=True)

    @classmethod
    def from_partial_sums(cls, rows: DataFrame, column_names: list[str]) -> "SparkTable":
        """Sum `rows` by key and fold, as the default `Statistic.merge` does."""
        group_names = [name for name in column_names if name in ("key", "fold")]
        sum_names = [name for name in map(to_spark_name, column_names) if name not in (*group_names, "level")]
        aggregates = [F.coalesce(F.sum(name), F.lit(0)).alias(name) for name in sum_names]
        if "level" in column_names:
            aggregates.append(F.first("level").alias("level"))
        # Text makes Spark aggregate by sorting. Repartitioning avoids a second sort before the shuffle, where keys
        # seldom repeat.
        return cls(rows.repartition("key").groupBy(group_names).agg(*aggregates), column_names)

    def __len__(self) -> int:
        return self._row_count

    @cached_property
    def _row_count(self) -> int:
        return self.frame.count()

    def collect(self) -> pa.Table:
        return restore_arrow_schema(self.frame.toArrow(), self.column_names)

    def collect_up_to(self, max_key: int) -> pa.Table:
        return restore_arrow_schema(self.frame.where(F.col("key") <= max_key).toArrow(), self.column_names)

    def compute_checksum(self) -> int:
        checksums = self.frame.mapInArrow(_compute_batch_checksums, "checksum long").toArrow()
        return int(checksums["checksum"].to_numpy().view(np.uint64).sum())

    def merge(self, other: pa.Table | DistributedTable) -> DistributedTable:
        if isinstance(other, SparkTable):
            rows = other.frame
        else:
            rows = self.frame.sparkSession.createDataFrame(_rename_for_spark(other), _get_ddl_schema(other))
        column_names = list(dict.fromkeys([*self.column_names, *other.column_names]))
        return SparkTable.from_partial_sums(self.frame.unionByName(rows, allowMissingColumns=True), column_names)

    def write(self, directory: StoragePath) -> None:
        self.frame.write.parquet(to_spark_path(directory))

    def index_levels(
        self, sums: DistributedTable | None, params: HasRareLevelParams, order: LevelOrder
    ) -> IndexedLevels:
        assert sums is None or isinstance(sums, SparkTable)
        cache_key = params.minCount, params.maxLevels, params.handleUnseen, order, sums
        if cache_key not in self._indexed_levels:
            label_sums = None if sums is None else (sums.frame, sums.column_names)
            self._indexed_levels[cache_key] = SparkIndexedLevels(self.frame, label_sums, params, order)
        return self._indexed_levels[cache_key]
