"""Preparing rows for CSV output, with escapes that prevent formula injection in spreadsheets."""

import re

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T

from ...encoders.engine.transport.columns import SparkColumns, quote_name
from ...models.data.schema import ATOMIC_KINDS

_DEFAULT_OPTIONS = {"header": "true", "escape": '"'}
_DEFAULT_OPTIONS |= {"ignoreLeadingWhiteSpace": "false", "ignoreTrailingWhiteSpace": "false"}
# Matches before a leading =, +, - or @, unless only a number such as -1.5e3 or +44 20 follows.
_FORMULA_START = r"(?s)\A(?=\s*(=.|@.|[-+](?![0-9 .,]*([0-9][eE][-+]?[0-9]+)?\s*(?!.))))"


def prepare_csv(
    frame: DataFrame, options: dict[str, str], partition_columns: list[str]
) -> tuple[DataFrame, dict[str, str]]:
    """Return the frame and the options for Spark's CSV writer."""
    schema, options = SparkColumns(frame.schema).schema, _DEFAULT_OPTIONS | options
    schema.check_kinds(frame.columns, ATOMIC_KINDS, "CSV has no nested types: omit it from keep, or write parquet")
    if options.pop("escapeFormulas", "true").lower() == "false":
        return frame, options
    columns = []
    for field in frame.schema:
        column, name = F.col(quote_name(field.name)), field.name
        if name not in partition_columns:  # A partition column is in the directory name, not in a cell.
            name = re.sub(_FORMULA_START, "'", name)
            if isinstance(field.dataType, T.StringType):
                column = F.regexp_replace(column, _FORMULA_START, "'")
        columns.append(column.alias(name))
    return frame.select(columns), options
