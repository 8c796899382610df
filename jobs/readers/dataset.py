"""An opened input of a job, which reads Parquet files directly where it can and through Spark otherwise."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from ...encoders.engine.execution.dataset import SparkDataset
from ...encoders.engine.execution.parquet_files import ParquetFiles
from ...encoders.engine.execution.routes import RouteUnavailableError
from ...encoders.engine.execution.transform import apply_plan
from ...encoders.engine.transport.columns import SparkColumns, quote_name, to_struct_fields
from ...models.base.plan import TransformPlan
from ...models.data.batch import RequiredInputs
from ...models.data.row_hash import Columns
from ...models.data.schema import Schema, attach_text_rules
from ...models.runtime.model import Model
from ...models.statistics.base import RowCount, SampledStatistic, Statistic, Tables
from ...models.statistics.sampling import preview_rows
from ..session import has_local_master
from ..storage.lineage import Origin
from .read_schema import ReadSchema


def open_own_files(frame: DataFrame, read_schema: ReadSchema) -> ParquetFiles | None:
    """Return the files of a frame that the job read without options or filters, if a local Spark can read them."""
    if not has_local_master(frame.sparkSession):
        return None
    try:
        files = ParquetFiles.from_frame(frame)
    except RouteUnavailableError:
        return None
    untyped = {name for name in files.tasks.pandas_categories if name.lower() not in read_schema.roles}
    return replace(
        files, tasks=replace(files.tasks, categorical_columns=untyped if read_schema.default_role else set())
    )


@dataclass
class JobDataset(SparkDataset):
    description: str
    files: ParquetFiles | None = None
    read_options: dict[str, Any] = field(default_factory=dict)
    """The options used to parse the input. They are saved with the model, so that `apply` uses the same ones."""
    origin: Origin | None = None
    _scanned_row_count: int | None = None

    @cached_property
    def schema(self) -> Schema:
        return attach_text_rules(SparkDataset(self.frame).schema, self.read_options)

    def scan(self, statistics: Sequence[Statistic]) -> Tables:
        if any(isinstance(statistic, SampledStatistic) for statistic in statistics):
            return super().scan(statistics)
        tables = super().scan([*statistics, RowCount()])
        self._scanned_row_count = tables.pop(RowCount().name)["rows"][0].as_py() if tables else 0
        return tables

    def find_files(self, required_inputs: RequiredInputs) -> ParquetFiles:
        if self.files and self.files.can_read(required_inputs):
            return self.files
        return super().find_files(required_inputs)

    def head(self, columns: Columns, row_count: int) -> pa.Table:
        required_inputs = RequiredInputs.from_columns(dict(columns))
        if not (self.files and self.files.can_read(required_inputs)):
            return super().head(columns, row_count)
        batches = self.files.tasks.read_batches([pa.record_batch({"task": [0]})], required_inputs, [], row_count)
        return next((preview_rows(batch, columns) for batch, _ in batches), pa.table({}))

    @property
    def row_count(self) -> int:
        """The row count from the last full scan. Without such a scan, it runs a Spark job."""
        return self.frame.count() if self._scanned_row_count is None else self._scanned_row_count

    def encode(self, model: Model, plan: TransformPlan, keep: list[str]) -> DataFrame:
        """Return the columns `keep`, which must be exact names, followed by the features."""
        fields = to_struct_fields(model.outputs)
        with suppress(RouteUnavailableError):
            files = self.find_files(plan.required_inputs | RequiredInputs.from_columns(keep))
            if not files.is_filtered:
                return files.encode(self.frame, plan, keep, fields)
        columns = SparkColumns(self.frame.schema)

        def select_column(name: str) -> Column:
            is_top_level = name in columns.top_level_names
            return F.col(quote_name(name)) if is_top_level else F.expr(columns.get_sql(name)).alias(name)

        features = [F.col(quote_name(field.name)) for field in fields]
        return apply_plan(self.frame, plan, fields).select(*map(select_column, keep), *features)
