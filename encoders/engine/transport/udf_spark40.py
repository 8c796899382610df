"""The UDF call on Spark 4.0, which has no `arrow_udf`.

A pandas UDF preserves filter pushdown, but it builds sparse vectors row by row, and the conversion to pandas changes
the values of some types. Those cases use `mapInArrow`.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence

import pandas as pd
import pyarrow as pa
from pyspark.ml.functions import array_to_vector
from pyspark.ml.linalg import VectorUDT
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T
from pyspark.sql.pandas.types import to_arrow_type

_Compute = Callable[[Iterable[Sequence[pa.Array]]], Iterator[pa.Array]]

_LOSSLESS_PANDAS_TYPES = (T.StringType, T.BinaryType, T.NumericType, T.BooleanType, T.DateType)


def call_udf(
    frame: DataFrame, compute: _Compute, input_names: list[str], result: T.StructField, is_sparse: bool
) -> DataFrame:
    """Return `frame` with the column `result`, which `compute` derives from the columns `input_names`."""
    types = [frame.schema[name].dataType for name in input_names]
    if is_sparse or not all(map(_is_lossless_in_pandas, types)):
        return _call_map_in_arrow(frame, compute, input_names, result)
    return _call_pandas_udf(frame, compute, dict(zip(input_names, map(to_arrow_type, types))), result)


def _is_lossless_in_pandas(data_type: T.DataType) -> bool:
    if not isinstance(data_type, T.ArrayType):
        return isinstance(data_type, _LOSSLESS_PANDAS_TYPES)
    has_nullable_integers = data_type.containsNull and isinstance(data_type.elementType, T.IntegralType)
    return not has_nullable_integers and isinstance(data_type.elementType, _LOSSLESS_PANDAS_TYPES)


def _call_pandas_udf(
    frame: DataFrame, compute: _Compute, input_types: dict[str, pa.DataType], result: T.StructField
) -> DataFrame:
    """Call `compute` in a pandas UDF, which returns dense vectors as arrays that the JVM converts back."""
    is_struct = isinstance(result.dataType, T.StructType)
    fields = list(result.dataType) if isinstance(result.dataType, T.StructType) else [result]
    vector_names = {field.name for field in fields if isinstance(field.dataType, VectorUDT)}
    udf_fields = [T.StructField(f.name, T.ArrayType(T.DoubleType())) if f.name in vector_names else f for f in fields]
    names = [field.name for field in fields]

    def encode_batches(records: Iterator[tuple[pd.Series, ...]]) -> Iterator[pd.DataFrame]:
        tuples = (packs if isinstance(packs, tuple) else (packs,) for packs in records)
        for packed in compute(list(map(pa.array, packs, input_types.values())) for packs in tuples):
            columns = zip(names, packed.flatten() if is_struct else [packed])
            arrays = {name: column.field("values") if name in vector_names else column for name, column in columns}
            yield pa.table(arrays).to_pandas(types_mapper=pd.ArrowDtype)

    udf = F.pandas_udf(encode_batches, T.StructType(udf_fields))  # type: ignore[call-overload]
    frame = frame.withColumn(result.name, udf(*input_types))
    members = {name: F.col(result.name)[name] for name in names}
    outputs = [(array_to_vector(c) if name in vector_names else c).alias(name) for name, c in members.items()]
    return frame.withColumn(result.name, F.struct(*outputs) if is_struct else outputs[0])


def _call_map_in_arrow(frame: DataFrame, compute: _Compute, input_names: list[str], result: T.StructField) -> DataFrame:
    """Call `compute` in `mapInArrow`, and align its results with the input batches, whose sizes differ."""

    def encode_batches(records: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        pending: deque[pa.RecordBatch] = deque()

        def read_inputs() -> Iterator[list[pa.Array]]:
            for batch in records:
                pending.append(batch)
                yield [batch[name] for name in input_names]

        for packed in compute(read_inputs()):
            while len(packed):
                batch = pending.popleft()
                row_count = min(len(batch), len(packed))
                if row_count < len(batch):
                    pending.appendleft(batch[row_count:])
                yield batch[:row_count].append_column(result.name, packed[:row_count])
                packed = packed[row_count:]

    return frame.mapInArrow(encode_batches, T.StructType([*frame.schema, result]))
