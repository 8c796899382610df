"""Adding the outputs of transform plans to a frame with one UDF call."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T

from ....models.base.outputs import make_list_type
from ....models.base.plan import Runnable
from . import udf_spark40
from .broadcast import BroadcastPayload
from .fusion import FusedTransform
from .packing import InputFrame, InputLayout, create_temp_name, pack_inputs
from .row_indices import RowIndexReader
from .stall_guard import guard_against_stalls
from .tasks import add_task_context

_PACKED_BATCH_LIMITS, _FILE_BATCH_LIMITS = (2**17, 2**22), (2**19, 2**23)
"""The maximum rows and output values of a batch. One from a file is larger, to amortize its work per level."""
_HAS_ARROW_UDF = hasattr(F, "arrow_udf")


def add_udf_outputs(fused: FusedTransform, source: InputFrame) -> DataFrame:
    """Return `fused.root` with the columns `fused.fields`. `source` is that root with its lookup columns."""
    input_layout, pack_sql = pack_inputs(source, fused.required_inputs, through_pandas=not _HAS_ARROW_UDF)
    return _call_udf(fused, source, input_layout, pack_sql, _PACKED_BATCH_LIMITS)


def add_row_index_outputs(fused: FusedTransform, reader: RowIndexReader, source: InputFrame) -> DataFrame:
    """Return `fused.root` with the columns `fused.fields`. `source` is the result of `reader.add_addresses`."""
    return _call_udf(fused, source, reader, reader.get_pack_sql(source), _FILE_BATCH_LIMITS)


def _call_udf(
    fused: FusedTransform, source: InputFrame, input_layout: InputLayout, pack_sql: list[str], limits: tuple[int, int]
) -> DataFrame:
    result_layout = _ResultLayout(fused.fields)
    pack_names, result = [create_temp_name() for _ in pack_sql], T.StructField(create_temp_name(), result_layout.type)
    frame = source.frame.selectExpr("*", *(f"{sql} as {name}" for sql, name in zip(pack_sql, pack_names)))
    # The generator stops Spark from inlining the packing into the UDF call, which would queue every raw string.
    frame = frame.selectExpr("*", f"explode(array(0)) as {(barrier := create_temp_name())}")
    run_plans = partial(_run_plans, fused.get_payloads(), input_layout, result_layout, *limits)
    compute = partial(guard_against_stalls, run_plans)

    def encode_batches(records: Iterator[tuple[pa.Array, ...]]) -> Iterator[pa.Array]:
        return compute(packs if isinstance(packs, tuple) else (packs,) for packs in records)

    if _HAS_ARROW_UDF:
        udf = F.arrow_udf(encode_batches, result.dataType)  # type: ignore[call-overload]
        # A filter on an output copies the UDF call, and this argument keeps the copy above the generator. Directly on
        # a columnar scan, Spark 4.3 fails for a UDF that returns a vector.
        first_pack = F.expr(f"if({barrier} = 0, {pack_names[0]}, null)")
        frame = frame.withColumn(result.name, udf(first_pack, *pack_names[1:]))
    else:
        frame = udf_spark40.call_udf(frame, compute, pack_names, result, fused.is_sparse)
    output_sql = result_layout.build_output_sql(result.name)
    outputs = [F.expr(sql).alias(field.name, metadata=field.metadata) for field, sql in zip(fused.fields, output_sql)]
    return frame.select("*", *outputs).drop(*pack_names, barrier, result.name, *source.temp_columns)


def _run_plans(
    payloads: Sequence[BroadcastPayload[Runnable]],
    input_layout: InputLayout,
    result_layout: "_ResultLayout",
    max_rows: int,
    max_values: int,
    records: Iterable[Sequence[pa.Array]],
) -> Iterator[pa.Array]:
    plans = [payload.load_value() for payload in payloads]
    batch_rows = min(max_rows, max_values // max(sum(plan.values_per_row for plan in plans), 1) + 1)
    for batch in map(add_task_context, input_layout.unpack_batches(records, batch_rows)):
        yield result_layout.pack_outputs([array for plan in plans for array in plan.run(batch)])


class _ResultLayout:
    """The packing of the UDF's result: scalar numbers of one type share an array, and several packs form a struct."""

    def __init__(self, fields: Sequence[T.StructField]) -> None:
        self.packs: dict[str, list[int]] = {}
        for index, field in enumerate(fields):
            is_number = isinstance(field.dataType, T.NumericType)
            self.packs.setdefault(f"{field.dataType.typeName()}s" if is_number else f"c{index}", []).append(index)
        struct = T.StructType()
        for name, indices in self.packs.items():
            data_type = fields[indices[0]].dataType
            struct.add(name, T.ArrayType(data_type, containsNull=False) if len(indices) > 1 else data_type)
        self.type = struct if len(struct) > 1 else struct[0].dataType

    def build_output_sql(self, result_name: str) -> list[str]:
        """Return, for each output, the SQL that extracts it from the column `result_name`.

        Casts and bounds checks would grow Spark's generated method beyond the size that the JVM compiles.
        """
        sql_by_index: dict[int, str] = {}
        for name, indices in self.packs.items():
            pack_sql = f"{result_name}.{name}" if len(self.packs) > 1 else result_name
            for offset, index in enumerate(indices):
                sql_by_index[index] = f"get({pack_sql}, {offset})" if len(indices) > 1 else pack_sql
        return [sql_by_index[index] for index in sorted(sql_by_index)]

    def pack_outputs(self, outputs: list[pa.Array]) -> pa.Array:
        packs = [_interleave_columns([outputs[index] for index in indices]) for indices in self.packs.values()]
        return pa.StructArray.from_arrays(packs, list(self.packs)) if len(packs) > 1 else packs[0]


def _interleave_columns(columns: list[pa.Array]) -> pa.Array:
    if len(columns) == 1:
        return columns[0]
    values = np.stack([column.to_numpy() for column in columns]).T.ravel()
    offsets = np.arange(0, len(values) + 1, len(columns), dtype=np.int32)
    return pa.ListArray.from_arrays(offsets, values, type=make_list_type(columns[0].type))
