"""The `join` route, in which the JVM joins tables of values that Python computed, and no Python worker runs."""

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from ....models.base.lookup_tables import get_lookup_index, tabulate_kernel
from ....models.base.plan import TransformPlan
from ..transport.columns import SparkColumns
from ..transport.fusion import FusedStage, FusedTransform
from ..transport.packing import create_temp_name, get_key_sql
from .routes import RouteUnavailableError

_MAX_TABLE_VALUES = 200_000
"""The query plan holds the tables, so larger ones cost more to plan than the UDF costs to run."""


def check_joinable(fused: FusedTransform, max_join_count: int | None) -> str:
    """Return a description of the joins, or raise `RouteUnavailableError`. None skips the checks of speed."""
    columns, join_count, value_count = SparkColumns(fused.root.schema), 0, 0
    for plan in (stage.plan for stage in fused.stages):
        if not isinstance(plan, TransformPlan) or not all(indexes := list(map(get_lookup_index, plan.kernels))):
            raise RouteUnavailableError("a feature needs more than a lookup of one level")
        if plan.converter.conversions:
            raise RouteUnavailableError("a column needs a conversion")
        if any(layout.shape not in ("number", "columns") for layout in plan.layouts):
            raise RouteUnavailableError("an output is a vector or an array")
        if not all(index and get_key_sql(columns, index.column) for index in indexes):
            raise RouteUnavailableError("a column is neither text nor integer")
        width = max(layout.width // layout.feature_count for layout in plan.layouts)
        join_count += len(indexes)
        value_count += width * sum(len(index.keys) for index in indexes if index)
    if max_join_count and fused.root.isStreaming:
        raise RouteUnavailableError("a stream would broadcast the tables again for each micro-batch")
    if max_join_count and (join_count > max_join_count or value_count > _MAX_TABLE_VALUES):
        raise RouteUnavailableError(f"the UDF is faster for {join_count:,} lookups with {value_count:,} values")
    return f"the JVM joins {join_count:,} table{'s' * (join_count > 1)} with {value_count:,} values in total"


def add_joined_outputs(fused: FusedTransform) -> DataFrame:
    """Return `fused.root` with the columns `fused.fields`. A broadcast join keeps the order of the rows."""
    frame, columns, outputs, temp_names = fused.root, SparkColumns(fused.root.schema), list[Column](), list[str]()
    for stage in fused.stages:
        for column, table, (key_name, *value_names), defaults in _get_value_tables(stage, frame):
            frame = frame.join(table, F.expr(f"{get_key_sql(columns, column)} = {key_name}"), "left")
            # Unlike coalesce, this gives a nullable column, so the schema equals the UDF's.
            is_unknown = F.isnull(key_name)
            outputs += [F.when(is_unknown, value).otherwise(F.col(name)) for name, value in zip(value_names, defaults)]
            temp_names += [key_name, *value_names]
    casts = (output.cast(field.dataType) for output, field in zip(outputs, fused.fields))
    named = [output.alias(field.name, metadata=field.metadata) for output, field in zip(casts, fused.fields)]
    return frame.select("*", *named).drop(*temp_names)


def _get_value_tables(stage: FusedStage, frame: DataFrame) -> list[tuple[str, DataFrame, list[str], list[float]]]:
    """Return each kernel's input column, its table with the table's column names, and its values for other keys."""
    assert isinstance(stage.plan, TransformPlan)
    for kernel in stage.plan.kernels[len(stage.value_tables) :]:
        column, keys, values, defaults = tabulate_kernel(kernel)
        names = [create_temp_name() for _ in range(1 + len(defaults))]
        # Spark's optimizer traverses every row of a local table many times, so the rows travel as one array.
        rows = pa.ListArray.from_arrays([0, len(keys)], pa.StructArray.from_arrays([keys, *values.T], names))
        table = frame.sparkSession.createDataFrame(pa.table({"rows": rows})).select(F.inline("rows"))
        stage.value_tables.append((column, F.broadcast(table), names, defaults.tolist()))
    return stage.value_tables
