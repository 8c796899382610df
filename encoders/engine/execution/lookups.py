"""Adding the input columns that need a shuffle: ranks, the levels of distributed tables, and events."""

from dataclasses import dataclass

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T

from ....models.algorithms.embeddings.remote_tables import VectorKernel
from ....models.base.plan import Runnable
from ....models.core.errors import CatsparkError
from ....models.core.hashing import MISSING_KEY
from ....models.data.batch import Batch, EventSource, Join, Rank, RequiredInputs
from ....models.data.conversion import Conversion
from ....models.data.schema import ATOMIC_KINDS
from ....models.statistics.converter import InputConverter
from ..transport.columns import SparkColumns
from ..transport.fusion import fuse_plan
from ..transport.packing import InputFrame, create_temp_name, get_key_sql
from ..transport.udf import add_udf_outputs
from .embedding_joins import VectorJoin
from .events import read_event_frame

_MAX_SALT_COLUMNS = 8


def add_lookup_columns(frame: DataFrame, required_inputs: RequiredInputs, keep_order: bool = False) -> InputFrame:
    """Add a column to `frame` for each rank, join and event source in `required_inputs`.

    Ranks come first, because they break ties by row order, which a join changes. `keep_order` restores the row order
    after the shuffle for the ranks.
    """
    source = InputFrame(frame, SparkColumns(frame.schema))
    if required_inputs.ranks:
        _add_ranks(source, required_inputs.ranks, keep_order)
    for lookup in sorted(required_inputs.joins | required_inputs.event_sources, key=repr):
        source.lookup_columns[lookup] = output_name = create_temp_name()
        if isinstance(lookup, Join) and isinstance(lookup.indexed_levels, VectorJoin):
            _join_vectors(source, lookup, output_name)
        elif isinstance(lookup, Join):
            _join_levels(source, lookup, output_name)
        else:
            _join_events(source, lookup, output_name)
    source.temp_columns += source.lookup_columns.values()
    return source


def _add_ranks(source: InputFrame, ranks: frozenset[Rank], keep_order: bool) -> None:
    row_id, names = create_temp_name(), {rank: create_temp_name() for rank in ranks}
    expressions = [f"{_build_rank_sql(rank, source.columns, row_id)} as {name}" for rank, name in names.items()]
    frame = source.frame.withColumn(row_id, F.monotonically_increasing_id()).selectExpr("*", *expressions)
    source.frame = frame.orderBy(row_id) if keep_order else frame
    source.lookup_columns |= names.items()
    source.temp_columns.append(row_id)


def _build_rank_sql(rank: Rank, columns: SparkColumns, row_id: str) -> str:
    def get_value_sql(name: str) -> str:
        is_float = isinstance(columns.get_type(name), T.FloatType | T.DoubleType)
        return f"nanvl({columns.get_sql(name)}, null)" if is_float else columns.get_sql(name)

    partition_sql = ", ".join(map(get_value_sql, rank.columns))
    order_sql = f"{get_value_sql(rank.order)}, {row_id}" if rank.order else row_id
    return f"cast(row_number() over (partition by {partition_sql} order by {order_sql}) as bigint)"


def _join_levels(source: InputFrame, join: Join, output_name: str) -> None:
    key_sql = _add_key_column(source, join.column, join.conversions)
    row_sql = [source.columns.get_sql(field.name) for field in source.columns.schema.get_identifying_fields()]
    salt_sql = [key_sql, *row_sql[:_MAX_SALT_COLUMNS]]
    source.frame = join.indexed_levels.join_levels(source.frame, key_sql, salt_sql, output_name)


def _join_vectors(source: InputFrame, join: Join, output_name: str) -> None:
    vector_join: VectorJoin = join.indexed_levels
    if source.columns.schema[join.column].kind in ATOMIC_KINDS and not vector_join.template.separator:
        key_sql = _add_key_column(source, join.column, join.conversions)
        source.frame = vector_join.join_key(source.frame, key_sql, output_name)
    else:
        plan = _KeyListPlan(vector_join.template, InputConverter(join.conversions))
        keys_name = _add_plan_column(source, plan, T.ArrayType(T.LongType()))
        source.frame = vector_join.join_key_lists(source.frame, keys_name, output_name)


def _join_events(source: InputFrame, event_source: EventSource, output_name: str) -> None:
    """Add the column `output_name`, which lists the events of each row's entity as structs."""
    event_frame = read_event_frame(event_source, source.frame.sparkSession)
    events = InputFrame(event_frame, SparkColumns(event_frame.schema))
    event_source.validate_schema(events.columns.schema)
    if interactions := events.columns.schema.get_interactions(event_source.columns):
        raise CatsparkError(f"events does not support the interaction {min(interactions)!r}; build it with concat")
    event_key_sql = _add_key_column(events, event_source.event_entity_column)
    key_sql, entity = _add_key_column(source, event_source.entity_column), create_temp_name()
    fields = ", ".join(f"{events.columns.get_sql(name)} as c{index}" for index, name in enumerate(event_source.columns))
    groups = events.frame.groupBy(F.expr(event_key_sql).alias(entity))
    lists = groups.agg(F.expr(f"collect_list(struct({fields})) as {output_name}")).where(f"{entity} != {MISSING_KEY}")
    source.frame = source.frame.join(lists, F.expr(f"{key_sql} = {entity}"), "left").drop(entity)


def _add_key_column(source: InputFrame, column: str, conversions: tuple[Conversion, ...] = ()) -> str:
    """Return the SQL for the keys of `column`. If only Python can compute them, add them to `source` with a UDF."""
    if not conversions and (key_sql := get_key_sql(source.columns, column)):
        return key_sql
    return _add_plan_column(source, _KeyPlan(column, InputConverter(conversions)), T.LongType())


def _add_plan_column(source: InputFrame, plan: Runnable, data_type: T.DataType) -> str:
    """Add the only output of `plan` to `source` as a temporary column, and return its name."""
    field = T.StructField(create_temp_name(), data_type)
    fused = fuse_plan(source.frame, plan, [field])
    source.frame = add_udf_outputs(fused, InputFrame(fused.root, SparkColumns(fused.root.schema)))
    source.temp_columns.append(field.name)
    return field.name


@dataclass(frozen=True)
class _KeyPlan:
    """A plan whose only output is the keys of `column`."""

    column: str
    converter: InputConverter

    values_per_row = 1

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.converter.convert_required_inputs(RequiredInputs.from_columns(keys=[self.column]))

    def run(self, batch: Batch) -> list[pa.Array]:
        return [pa.array(self.converter.convert_batch(batch).get_keys(self.column))]


@dataclass(frozen=True)
class _KeyListPlan:
    """A plan whose only output lists the keys that `kernel` looks up for each row."""

    kernel: VectorKernel
    converter: InputConverter

    values_per_row = 64

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.converter.convert_required_inputs(RequiredInputs.from_columns(values=[self.kernel.column]))

    def run(self, batch: Batch) -> list[pa.Array]:
        return [self.kernel.list_keys(self.converter.convert_batch(batch))]
