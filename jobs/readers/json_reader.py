"""Reading JSON Lines, and files that hold one JSON array of objects."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T

from ...encoders.engine.transport.columns import SparkColumns, quote_name
from ...models.core.errors import CatsparkError
from ...models.data.schema import Kind
from .read_schema import ReadSchema
from .spark_files import SparkFiles

_CORRUPT_COLUMN = "_catspark_corrupt"
_WEIGHTS_TYPE = T.MapType(T.StringType(), T.DoubleType())
_TYPES_BY_KIND: dict[Kind, T.DataType] = {
    "number": T.LongType(),
    "decimal": T.DoubleType(),
    "boolean": T.BooleanType(),
    "timestamp": T.TimestampType(),
    "array": T.ArrayType(T.StringType()),
    "map": _WEIGHTS_TYPE,
}
_LISTING_OPTIONS = {"basepath", "modifiedafter", "modifiedbefore", "pathglobfilter", "recursivefilelookup"}


def select_parser_options(options: Mapping[str, str]) -> dict[str, str]:
    """Return the options that `apply` inherits from the fit, which exclude those that select files."""
    return {key: value for key, value in options.items() if key.lower() not in _LISTING_OPTIONS}


def read_json(files: SparkFiles, read_schema: ReadSchema) -> DataFrame:
    # In multiLine mode, Spark reads the first value of each file and ignores the rest.
    is_multiline = str(files.get_option("multiLine")).lower() == "true" and not _has_multiple_roots(files)
    frame, corrupt_record = _infer_schema(files, is_multiline)
    starts_document = corrupt_record and re.match(r"\s*(\[|\{\s*$)", corrupt_record)
    if starts_document and not is_multiline and not _has_multiple_roots(files):
        is_multiline = True
        frame, corrupt_record = _infer_schema(files, is_multiline)
    if corrupt_record is not None:
        is_misdecoded = re.search("[\0\ufffd]", corrupt_record)
        remedy = "set input.options.encoding" if is_misdecoded else "write one object per line, or one array of objects"
        raise CatsparkError(f"{files.path}: the line {corrupt_record[:80]!r} is not a JSON object; {remedy}")
    if not frame.columns and frame.isEmpty():
        raise CatsparkError(f"the input {files.path} is empty; check the path")
    inferred = files.correct_schema(frame, read_schema)
    schema = T.StructType([_correct_field(field, frame, read_schema) for field in inferred])
    # Writers omit null values, so a small batch can lack an optional key.
    present = SparkColumns(schema).schema
    fitted_schema = read_schema.fitted_schema
    for field in (fitted_schema[name] for name in read_schema.inputs if name in fitted_schema):
        if field.name not in present:
            _add_field(schema, field.path, _TYPES_BY_KIND.get(field.kind, T.StringType()))
    return _parse_numbers(files.load(schema, mode="FAILFAST", multiLine=str(is_multiline)), read_schema)


def _has_multiple_roots(files: SparkFiles) -> bool:
    """Return whether a file has several top-level values.

    The pattern is exact, since a JSON string cannot contain a line break and nested values are separated by commas.
    """
    texts = replace(files, format="text").load(wholetext="true")
    return not texts.where(F.col("value").rlike(r"[}\]][ \t\r]*\n\s*[{\[]")).isEmpty()


def _infer_schema(files: SparkFiles, is_multiline: bool) -> tuple[DataFrame, str | None]:
    """Return the rows with their inferred schema, and the first corrupt record."""
    options = {"mode": "PERMISSIVE", "columnNameOfCorruptRecord": _CORRUPT_COLUMN, "multiLine": str(is_multiline)}
    frame = files.load(None, **options)
    if _CORRUPT_COLUMN not in frame.columns:
        return frame, None
    # Spark rejects a query that reads only the corrupt records.
    rows = files.load(T.StructType([*frame.schema, T.StructField("_catspark_unused", T.StringType())]), **options)
    return frame, rows.where(F.col(_CORRUPT_COLUMN).isNotNull()).take(1)[0][_CORRUPT_COLUMN]


def _correct_field(field: T.StructField, frame: DataFrame, read_schema: ReadSchema) -> T.StructField:
    is_weighted = field.name.lower() in map(str.lower, read_schema.weighted_columns)
    if is_weighted and isinstance(field.dataType, T.StructType):
        return T.StructField(field.name, _WEIGHTS_TYPE)
    # Spark infers text for a key that is always null.
    if isinstance(field.dataType, T.StringType) and field.name in read_schema.fitted_schema:
        kind = read_schema.fitted_schema[field.name].kind
        if kind in ("array", "map", "nested") and not frame.select(F.count(quote_name(field.name))).collect()[0][0]:
            return T.StructField(field.name, _TYPES_BY_KIND.get(kind, T.StructType()))
    return field


def _add_field(struct: T.StructType, path: Sequence[str], data_type: T.DataType) -> None:
    name, *inner_path = path
    parent = next((field for field in struct if field.name.lower() == name.lower()), None)
    if parent is None:
        struct.add(parent := T.StructField(name, T.StructType() if inner_path else data_type))
    if inner_path and isinstance(parent.dataType, T.StructType):
        _add_field(parent.dataType, inner_path, data_type)


def _parse_numbers(frame: DataFrame, read_schema: ReadSchema) -> DataFrame:
    """Convert text to numbers in the columns with a numeric role. Spark itself writes NaN as text."""
    for field in frame.schema:
        role = read_schema.roles.get(field.name.lower())
        if isinstance(field.dataType, T.StringType) and role in ("number", "double"):
            text = F.col(quote_name(field.name))
            number = text.try_cast("double")
            if frame.where(number.isNull() & (text != "")).isEmpty():
                frame = frame.withColumn(field.name, number)
    return frame
