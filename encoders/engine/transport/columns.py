"""Converting Spark schemas to catspark schemas, and catspark outputs to Spark fields."""

import re
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from pyspark.ml.linalg import VectorUDT
from pyspark.sql import types as T

from ....models.base.outputs import VECTOR_TYPE, Output
from ....models.data.schema import DataType, Field, Kind, Schema

_MAX_NAMED_FEATURES = 10_000
"""Metadata is serialized with every query plan, so a wider output records only its width."""
_MAX_FEATURE_NAME_BYTES = 2**19
"""An output whose feature names are longer than this in total also records only its width."""
OUTPUT_MARKER = "catspark"
"""The metadata key that marks a column as a catspark output."""

_KINDS: dict[type | tuple[type, ...], Kind] = {
    (T.StringType, T.CharType, T.VarcharType, T.NullType): "text",
    T.DecimalType: "decimal",
    T.NumericType: "number",
    T.BooleanType: "boolean",
    (T.TimestampType, T.TimestampNTZType): "timestamp",
    (T.DateType, T.BinaryType, T.AnsiIntervalType, getattr(T, "TimeType", T.DateType)): "atomic",
}

_DTYPES: dict[type | tuple[type, ...], DataType | None] = {
    T.NullType: None,
    (T.StringType, T.CharType, T.VarcharType): "text",
    T.IntegralType: "integer",
    T.FloatType: "float32",
    T.DoubleType: "float64",
    T.DecimalType: "decimal",
    T.BooleanType: "boolean",
    T.DateType: "date",
    (T.TimestampType, T.TimestampNTZType): "timestamp",
    T.AtomicType: "other",
}


def _get_kind(data_type: T.DataType) -> Kind:
    if isinstance(data_type, T.ArrayType):
        return "array" if _get_kind(data_type.elementType) in _KINDS.values() else "nested"
    if isinstance(data_type, T.MapType):
        has_weights = _get_kind(data_type.valueType) in ("number", "decimal", "boolean")
        return "map" if has_weights and _get_kind(data_type.keyType) in _KINDS.values() else "nested"
    return next((kind for types, kind in _KINDS.items() if isinstance(data_type, types)), "nested")


def _walk_fields(
    struct: T.StructType, time_zone: str, prefix: tuple[str, ...] = ()
) -> Iterator[tuple[Field, T.DataType]]:
    for column in struct:
        path = (*prefix, column.name)
        dtype = next((dtype for types, dtype in _DTYPES.items() if isinstance(column.dataType, types)), None)
        zone = time_zone if isinstance(column.dataType, T.TimestampType) else None
        field = Field(path, _get_kind(column.dataType), OUTPUT_MARKER not in column.metadata, dtype, zone)
        yield field, column.dataType
        if isinstance(column.dataType, T.StructType):
            yield from _walk_fields(column.dataType, time_zone, path)


class SparkColumns:
    """The schema of a frame, and the SQL that reads each of its fields."""

    def __init__(self, struct: T.StructType, time_zone: str = "UTC") -> None:
        """Convert `struct`. `time_zone` is the time zone of the Spark session."""
        typed_fields = list(_walk_fields(struct, time_zone))
        self.schema, self._types = Schema(tuple(field for field, _ in typed_fields)), dict(typed_fields)
        self.top_level_names = set(struct.names)

    def get_type(self, name: str) -> T.DataType:
        return self._types[self.schema[name]]

    def get_sql(self, name: str) -> str:
        field, data_type = self.schema[name], self.get_type(name)
        column = ".".join(map(quote_name, field.path))
        if "${" in column:
            # Spark substitutes variables in SQL text, even between backticks, but not in an escaped string literal.
            escaped = re.sub(r"[$'\\]", lambda match: f"\\u{ord(match[0]):04x}", column)
            column = f"IDENTIFIER('{escaped}')"
        # A collation would make Spark hash and group distinct levels as equal.
        if (field.kind == "text" and data_type != T.StringType()) or isinstance(data_type, T.YearMonthIntervalType):
            return f"collate(cast({column} as string), 'UTF8_BINARY')"
        return column


def quote_name(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def to_struct_fields(outputs: list[Output]) -> list[T.StructField]:
    fields = []
    for output in outputs:
        metadata: dict[str, Any] = {OUTPUT_MARKER: True}
        if output.layout.shape not in ("number", "columns"):
            metadata["ml_attr"] = _build_ml_attributes(output)
            metadata |= {"shape": list(output.shape)} if output.shape else {}
        for name, arrow_type in zip(output.get_column_names(), output.layout.arrow_types):
            fields.append(T.StructField(name, _to_spark_type(arrow_type), metadata=metadata))
    return fields


def _build_ml_attributes(output: Output) -> dict[str, Any]:
    """Return the `ml_attr` metadata. All features are numeric: Spark's trees reject nominal ones above maxBins."""
    names = output.get_feature_names() if output.layout.width <= _MAX_NAMED_FEATURES else None
    if names is None or sum(len(name.encode()) for name in names) > _MAX_FEATURE_NAME_BYTES:
        return {"num_attrs": output.layout.width}
    attributes = [{"idx": index, "name": name} for index, name in enumerate(names)]
    return {"num_attrs": len(attributes), "attrs": {"numeric": attributes}}


def _to_spark_type(arrow_type: pa.DataType) -> T.DataType:
    if arrow_type == VECTOR_TYPE:
        return VectorUDT()
    if pa.types.is_list(arrow_type):
        return T.ArrayType(_to_spark_type(arrow_type.value_type), containsNull=False)
    return {pa.int64(): T.LongType(), pa.float32(): T.FloatType(), pa.float64(): T.DoubleType()}[arrow_type]
