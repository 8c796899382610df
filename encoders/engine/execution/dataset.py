"""A Spark frame as the input of a fit."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import pyarrow as pa
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame

from ....models.base.training_job import TrainingJob
from ....models.data.batch import RequiredInputs
from ....models.data.row_hash import Columns
from ....models.data.schema import Schema
from ....models.statistics.base import Statistic, Tables, group_by_sample
from ....models.statistics.sampling import preview_rows
from ..transport.columns import SparkColumns
from ..transport.fusion import get_fused_transform
from ..transport.parquet_tasks import UNREADABLE_MESSAGE
from .jvm_counts import count_in_jvm, find_counted_columns
from .merging import LimitedStatistic
from .parquet_files import ROW_INDEX_REASON, ParquetFiles, address_rows, find_files
from .resolver import SparkPathResolver
from .routes import Route, RouteUnavailableError, choose_route, get_forced_route, memoize_outcome
from .scan import InputSize, pack_for_scan, sample_rows, scan_frame, scan_partitions, select_packs
from .training import run_training_job

ScanFunction = Callable[[], Tables]


@dataclass
class SparkDataset:
    frame: DataFrame

    resolver = SparkPathResolver()

    @cached_property
    def schema(self) -> Schema:
        schema = SparkColumns(self.frame.schema).schema
        if not any(field.time_zone for field in schema.fields):  # On Spark Connect, reading a setting is a request.
            return schema
        time_zone = str(self.frame.sparkSession.conf.get("spark.sql.session.timeZone"))
        return SparkColumns(self.frame.schema, time_zone).schema

    def head(self, columns: Columns, row_count: int) -> pa.Table:
        packed, read_batches = pack_for_scan(self.frame, RequiredInputs.from_columns(dict(columns)))
        # With one partition, Spark stops as soon as it has enough rows.
        batches = read_batches(packed.coalesce(1).limit(row_count).toArrow().to_batches())
        return next((preview_rows(batch, columns) for batch in batches), pa.table({}))

    def scan(self, statistics: Sequence[Statistic]) -> Tables:
        """Compute `statistics` with one pass per distinct sample, and one pass for those that read every row."""
        tables: Tables = {}
        for sample, group in group_by_sample([] if self.frame.isStreaming else statistics).items():
            tables |= scan_frame(sample_rows(self.frame, sample), group) if sample else self.plan_scan(group)[1]()
        return tables

    def plan_scan(self, statistics: Sequence[Statistic]) -> tuple[Route, ScanFunction]:
        """Return the fastest route that can compute `statistics`, and the function that takes it."""
        required_inputs = RequiredInputs.union(statistic.required_inputs for statistic in statistics)
        frame = get_fused_transform(self.frame, required_inputs).root
        get_files = memoize_outcome(partial(self.find_files, required_inputs))
        scan_with_udf = partial(scan_frame, frame, statistics)

        def plan_files() -> tuple[str, ScanFunction]:
            if (files := get_files()).is_filtered:
                raise RouteUnavailableError("the frame is filtered")
            scan = partial(_scan_or_fall_back, partial(files.scan, frame, statistics), scan_with_udf)
            return "the frame is a plain scan, so tasks read its files with Arrow", scan

        def plan_aggregate() -> tuple[str, ScanFunction]:
            is_forced = get_forced_route(frame.sparkSession, "fit") is not None
            columns = find_counted_columns(frame, statistics, is_forced)
            return "the JVM counts the levels", partial(count_in_jvm, frame, columns, scan_with_udf)

        def plan_row_index() -> tuple[str, ScanFunction]:
            reader, source = address_rows(frame, required_inputs, get_files)
            packs = select_packs(source.frame, reader, reader.get_pack_sql(source))
            scan = partial(scan_partitions, *packs, statistics, InputSize(row_count=reader.tasks.row_count))
            return ROW_INDEX_REASON, partial(_scan_or_fall_back, scan, scan_with_udf)

        planners = {"files": plan_files, "aggregate": plan_aggregate, "row-index": plan_row_index}
        return choose_route(frame.sparkSession, "fit", list(planners.items()), scan_with_udf)

    def find_files(self, required_inputs: RequiredInputs) -> ParquetFiles:
        """Return the files that hold `required_inputs` unchanged, or raise `RouteUnavailableError`."""
        return find_files(get_fused_transform(self.frame, required_inputs).root, required_inputs)

    def aggregate(self, statistics: Sequence[Statistic], limits: Mapping[str, tuple[str, int]]) -> Tables:
        return self.scan([LimitedStatistic(s, *limits[s.name]) if s.name in limits else s for s in statistics])

    def train(self, job: TrainingJob) -> Tables:
        return run_training_job(self.frame, job)


def _scan_or_fall_back(scan_files: ScanFunction, scan_with_udf: ScanFunction) -> Tables:
    try:
        return scan_files()
    except PySparkException as error:
        if UNREADABLE_MESSAGE not in str(error):
            raise
        return scan_with_udf()
