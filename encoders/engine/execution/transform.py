"""Applying a transform plan to a frame."""

from collections.abc import Callable
from functools import partial

from pyspark.sql import DataFrame
from pyspark.sql import types as T

from ....models.base.plan import Runnable, TransformPlan
from ....models.core.errors import CatsparkError
from ..transport.fusion import FusedTransform, fuse_plan
from ..transport.settings import get_setting
from ..transport.udf import add_row_index_outputs, add_udf_outputs
from .event_indexes import broadcast_events
from .lookups import add_lookup_columns
from .parquet_files import ROW_INDEX_REASON, address_rows, find_files
from .routes import Route, RouteUnavailableError, choose_route, get_forced_route
from .value_joins import add_joined_outputs, check_joinable

_FEW_JOINS, _MAX_JOINS = 2, 8
"""Up to these numbers of lookups, joins are faster than the `row-index` route and than the `udf` route."""
_MAX_BROADCAST_BYTES = 2**28
_MIN_ROW_INDEX_ROWS = 100_000
_MIN_WIDE_VALUES = 64
"""With this many outputs per row, a batch has too few rows to amortize the work per level of a file's dictionary."""

_AddOutputs = Callable[[], DataFrame]


def fuse_for_frame(frame: DataFrame, plan: Runnable, fields: list[T.StructField]) -> FusedTransform:
    """Return the transform of `frame` by `plan`, which holds the joined tables that are small enough."""
    if isinstance(plan, TransformPlan) and plan.required_inputs.joins:
        key = "spark.catspark.maxBroadcastBytes"
        if not (value := get_setting(frame.sparkSession, key, str(_MAX_BROADCAST_BYTES))).isdecimal():
            raise CatsparkError(f"the setting {key} is {value!r}; set it to a number of bytes")
        plan = plan.collect_levels(int(value))
    return fuse_plan(frame, broadcast_events(plan, frame), fields)


def plan_transform(fused: FusedTransform) -> tuple[Route, _AddOutputs]:
    """Return the fastest route that can add the outputs of `fused`, and the function that takes it."""
    session, required_inputs = fused.root.sparkSession, fused.required_inputs
    is_forced = get_forced_route(session, "transform") is not None

    def plan_joins(max_count: int) -> tuple[str, _AddOutputs]:
        return check_joinable(fused, None if is_forced else max_count), partial(add_joined_outputs, fused)

    def plan_row_index() -> tuple[str, _AddOutputs]:
        is_wide = sum(stage.plan.values_per_row for stage in fused.stages) >= _MIN_WIDE_VALUES
        if is_wide and len(required_inputs.keys) == 1 and not (required_inputs.values or is_forced):
            raise RouteUnavailableError("the JVM hashes the only input faster than Python reads it")
        get_files = partial(find_files, fused.root, required_inputs, may_reuse=True)
        reader, source = address_rows(fused.root, required_inputs, get_files)
        if reader.tasks.row_count < _MIN_ROW_INDEX_ROWS and not is_forced:
            raise RouteUnavailableError(f"the files have only {reader.tasks.row_count:,} rows")
        return ROW_INDEX_REASON, partial(add_row_index_outputs, fused, reader, source)

    def use_udf() -> DataFrame:
        return add_udf_outputs(fused, add_lookup_columns(fused.root, required_inputs, keep_order=True))

    few_joins, joins = ("join", partial(plan_joins, _FEW_JOINS)), ("join", partial(plan_joins, _MAX_JOINS))
    return choose_route(session, "transform", [few_joins, ("row-index", plan_row_index), joins], use_udf)


def apply_plan(frame: DataFrame, plan: Runnable, fields: list[T.StructField]) -> DataFrame:
    """Return `frame` with the outputs of `plan`, which `fields` describes."""
    fused = fuse_for_frame(frame, plan, fields)
    return fused.register_result(plan_transform(fused)[1]())
