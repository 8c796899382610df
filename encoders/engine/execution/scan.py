"""One pass over a frame: each partition is summarized, and the summaries are merged and collected."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame

from ....models.data.batch import Batch, RequiredInputs
from ....models.statistics import base
from ....models.statistics.base import Sample, Statistic, Tables
from ..transport.broadcast import BroadcastPayload
from ..transport.chunks import Records
from ..transport.columns import SparkColumns
from ..transport.fusion import get_fused_transform
from ..transport.packing import InputLayout, pack_inputs
from ..transport.tasks import add_task_context
from .lookups import add_lookup_columns
from .merging import SUMMARY_SCHEMA, LimitedStatistic, merge_in_shuffle, merge_on_driver, to_summary_batches

BATCH_ROWS = 500_000
_MAX_DRIVER_MERGE_TASKS = 4

BatchReader = Callable[[Iterable[pa.RecordBatch]], Iterable[Batch]]


@dataclass(frozen=True)
class InputSize:
    """Upper bounds on the tasks and rows of a pass."""

    task_count: float = math.inf
    row_count: float = math.inf


def scan_frame(frame: DataFrame, statistics: Sequence[Statistic]) -> Tables:
    """Compute `statistics` from columns that Spark reads and sends to Python."""
    required_inputs = RequiredInputs.union(statistic.required_inputs for statistic in statistics)
    return scan_partitions(*pack_for_scan(frame, required_inputs), statistics, InputSize())


def sample_rows(frame: DataFrame, sample: Sample) -> DataFrame:
    hash_inputs = ", ".join([*map(SparkColumns(frame.schema).get_sql, sample.columns), f"'{sample.seed}'"])
    return frame.where(f"shiftrightunsigned(xxhash64({hash_inputs}), 32) < {round(sample.fraction * 2**32)}")


def pack_for_scan(frame: DataFrame, required_inputs: RequiredInputs) -> tuple[DataFrame, BatchReader]:
    """Return a frame of the packed `required_inputs`, and the function that unpacks its record batches."""
    source = add_lookup_columns(get_fused_transform(frame, required_inputs).root, required_inputs)
    return select_packs(source.frame, *pack_inputs(source, required_inputs))


def select_packs(frame: DataFrame, layout: InputLayout, pack_sql: list[str]) -> tuple[DataFrame, BatchReader]:
    packed = frame.selectExpr(*(f"{sql} as pack{index}" for index, sql in enumerate(pack_sql)))
    return packed, lambda records: layout.unpack_batches((batch.columns for batch in records), BATCH_ROWS)


def scan_partitions(
    source: DataFrame, read_batches: BatchReader, statistics: Sequence[Statistic], size: InputSize
) -> Tables:
    """Compute `statistics` over the batches that `read_batches` yields for each partition of `source`."""
    statistics = list({statistic.name: statistic for statistic in statistics}.values())
    may_spill = any(isinstance(item, LimitedStatistic) and item.limit < size.row_count for item in statistics)
    uses_shuffle = may_spill or size.task_count > _MAX_DRIVER_MERGE_TASKS  # A shuffle costs a Spark stage.
    payload = BroadcastPayload.from_value(statistics, source.sparkSession)
    summaries = source.mapInArrow(partial(_summarize_partition, payload, read_batches, uses_shuffle), SUMMARY_SCHEMA)
    if not uses_shuffle:
        return merge_on_driver(summaries, statistics)
    return merge_in_shuffle(summaries, statistics, may_spill, reads_files=math.isfinite(size.row_count))


def _summarize_partition(
    payload: BroadcastPayload[list[Statistic]], read_batches: BatchReader, splits_by_key: bool, records: Records
) -> Records:
    statistics = payload.load_value()
    summaries = base.summarize_batches(statistics, map(add_task_context, read_batches(records)))
    return to_summary_batches(statistics, base.accumulate_summaries(statistics, summaries), splits_by_key)
