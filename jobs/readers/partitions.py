"""Columns whose values are in directory names, such as `zip=01234/`."""

import re
from collections import defaultdict
from collections.abc import Collection
from urllib.parse import unquote

from pyspark.sql import DataFrame
from pyspark.sql import types as T

from .read_schema import ReadSchema

_NULL_VALUES = ("__HIVE_DEFAULT_PARTITION__", "")
_is_canonical_number = re.compile(r"0|-?[1-9]\d*|(?=.{,16}$)-?(0|[1-9]\d*)\.(0|\d*[1-9])").fullmatch


def parse_partition(file_path: str) -> dict[str, str | None]:
    """Return the value of each partition column in `file_path`."""
    segments = (segment.partition("=") for segment in file_path.split("/")[:-1])
    return {unquote(key): None if value in _NULL_VALUES else unquote(value) for key, sign, value in segments if sign}


def correct_partition_types(frame: DataFrame, base_path: str, read_schema: ReadSchema) -> T.StructType:
    """Return the schema of `frame`, with text for each partition column that Spark's inferred type would alter."""
    values: dict[str, set[str]] = defaultdict(set)
    outer_names = parse_partition(f"{base_path}/").keys()
    for directory in {uri.rpartition("/")[0] for uri in frame.inputFiles()}:
        for name, value in parse_partition(f"{unquote(directory)}/").items():
            if name not in outer_names:
                values[name.lower()].update([value] if value else [])
    schema = T.StructType()
    for field in frame.schema:
        is_text = field.name.lower() in values and _requires_text(field, values[field.name.lower()], read_schema)
        schema.add(T.StructField(field.name, T.StringType()) if is_text else field)
    return schema


def _requires_text(field: T.StructField, values: Collection[str], read_schema: ReadSchema) -> bool:
    role = read_schema.roles.get(field.name.lower())
    if not isinstance(field.dataType, T.NumericType):
        return isinstance(field.dataType, T.NullType)
    if role in ("number", "double", "time"):
        return False
    is_lossless = all(map(_is_canonical_number, values)) and len({v.removesuffix(".0") for v in values}) == len(values)
    return not is_lossless or (role == "text" and field.name in read_schema.fitted_schema)
