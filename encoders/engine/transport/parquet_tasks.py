"""Planning and running the tasks that read Parquet files with Arrow, which preserves their dictionary encoding."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import types as T
from pyspark.sql.pandas.types import to_arrow_type

from ....models.data.batch import Batch, RequiredInputs
from ....models.data.schema import Schema
from ....models.runtime.local_dataset import build_batch, get_arrow_kind
from .columns import SparkColumns

UNREADABLE_MESSAGE = "a Python worker cannot read a Parquet file with Arrow"
MAX_FILE_ROWS = 2**32
_TASK_ROWS = 4_000_000
_MAX_READ_ROWS, _MAX_BATCH_BYTES = 500_000, 160 * 2**20
_TIME_TYPES = T.DateType, T.TimestampType, T.TimestampNTZType
_OTHER_TYPES = T.StringType, T.NumericType, T.BooleanType
_SPARK_VERSION_KEY = b"org.apache.spark.version"
_CODECS = {"UNCOMPRESSED", "SNAPPY", "GZIP", "ZSTD", "BROTLI", "LZ4", "LZ4_RAW"}
_DICTIONARY_ENCODINGS = {"PLAIN", "PLAIN_DICTIONARY", "RLE_DICTIONARY", "RLE", "BIT_PACKED"}
"""Arrow can read text with only these encodings as a dictionary."""
_DELTA_ENCODINGS = {"DELTA_BINARY_PACKED", "DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"}
_ENCODINGS = _DICTIONARY_ENCODINGS | _DELTA_ENCODINGS | {"BYTE_STREAM_SPLIT"}

_Rows = tuple[dict[str, pa.Array], list[pa.Array], int]
"""The input columns by name, the columns to keep, and the row count."""


@dataclass(frozen=True)
class ReadTasks:
    """The read plan for executors: each task's row groups by file, and each column's Arrow type as Spark reads it."""

    row_groups: list[dict[str, list[int]]]
    row_count: int
    types: dict[str, pa.DataType]
    schema: Schema
    dictionary_columns: set[str]
    """The text columns that are read as dictionaries."""
    pandas_categories: set[str]
    """The numeric columns that pandas declared categorical."""
    categorical_columns: Set[str] = frozenset()
    """The numeric columns to read as dictionaries, so that they are encoded as categories."""

    def read_batches(
        self, task_batches: Iterable[pa.RecordBatch], required_inputs: RequiredInputs, keep: list[str], batch_size: int
    ) -> Iterator[tuple[Batch, list[pa.Array]]]:
        """Yield the batches of the tasks whose indices are in `task_batches`, each with the columns `keep`."""
        inputs, pending = self.resolve_names(required_inputs.columns), list[_Rows]()

        def concat_pending() -> tuple[Batch, list[pa.Array]]:
            columns, kept_columns, sizes = zip(*pending)
            pending.clear()
            chunked = {name: pa.chunked_array([chunk.pop(name) for chunk in columns]) for name in inputs}
            return self.build_batch(chunked, sum(sizes), required_inputs), [*map(pa.concat_arrays, zip(*kept_columns))]

        row_count = byte_count = 0
        for task_index in (index for batch in task_batches for index in batch[0].to_pylist()):
            for path, row_groups in self.row_groups[task_index].items():
                for rows in self.read_file(path, row_groups, inputs, keep, min(batch_size, _MAX_READ_ROWS)):
                    # Small files share a batch, since much of the work on a batch is per level.
                    row_count += rows[2]
                    byte_count += (added_bytes := sum(array.nbytes for array in (*rows[0].values(), *rows[1])))
                    if pending and (row_count > batch_size or byte_count > _MAX_BATCH_BYTES):
                        yield concat_pending()
                        row_count, byte_count = rows[2], added_bytes
                    pending.append(rows)
        if pending:
            yield concat_pending()

    def build_batch(
        self, columns: Mapping[str, pa.Array | pa.ChunkedArray], size: int, required_inputs: RequiredInputs
    ) -> Batch:
        return build_batch(columns, size, self.schema, required_inputs)

    @staticmethod
    def find_row_group(path: str, row_index: int) -> tuple[int, int]:
        """Return the row group of the file `path` that holds `row_index`, and the index of its first row."""
        with _report_unreadable(path):
            if not _is_supported(footer := pq.read_metadata(path)):  # It may have been added after the planning.
                raise OSError("it uses the legacy calendar, or its footer is inconsistent")
        starts = [0, *accumulate(footer.row_group(index).num_rows for index in range(footer.num_row_groups - 1))]
        return (row_group := bisect_right(starts, row_index) - 1), starts[row_group]

    def read_file(
        self, path: str, row_groups: list[int], inputs: set[str], keep: list[str], batch_size: int
    ) -> Iterator[_Rows]:
        options = {"read_dictionary": list(inputs & self.dictionary_columns), "coerce_int96_timestamp_unit": "us"}
        with _report_unreadable(path), pq.ParquetFile(path, **options) as file:
            for records in file.iter_batches(batch_size, row_groups, [*inputs.union(keep)], use_threads=False):
                columns = {name: self._read_input(records, name) for name in inputs}
                yield columns, [self._cast(records, name) for name in keep], len(records)

    def resolve_names(self, names: Iterable[str]) -> set[str]:
        """Return the stored names of the columns and interaction members in `names`."""
        return {self.schema[name].name for name in self.schema.expand_interactions(names)}

    def _read_input(self, records: pa.RecordBatch, name: str) -> pa.Array:
        values = records[name] if name in self.dictionary_columns else self._cast(records, name)
        return values.dictionary_encode() if name in self.categorical_columns else values

    def _cast(self, records: pa.RecordBatch, name: str) -> pa.Array:
        return records[name].cast(self.types[name])


@contextmanager
def _report_unreadable(path: str) -> Iterator[None]:
    try:
        yield
    except (OSError, pa.ArrowException) as error:
        raise OSError(f"{UNREADABLE_MESSAGE}: {path}") from error


def plan_read_tasks(
    paths: list[str], struct: T.StructType, core_count: int, has_default_options: bool
) -> ReadTasks | None:
    """Return tasks for the columns of `struct` that Arrow reads as Spark does, or None if the files are unsupported."""
    footers = dict(zip(paths, map(pq.read_metadata, paths)))
    first_footer = footers[paths[0]]
    if not all(footer.schema.equals(first_footer.schema) and _is_supported(footer) for footer in footers.values()):
        return None
    schema, encodings = SparkColumns(struct).schema, _collect_encodings(footers.values())
    stored_types = {field.name: field.type for field in first_footer.schema.to_arrow_schema()}
    # A reader option can rebase early dates, unless the file states its calendar, as Spark's files do.
    is_calendar_known = has_default_options or all(_SPARK_VERSION_KEY in (f.metadata or {}) for f in footers.values())
    types = {
        field.name: _get_arrow_type(field.dataType)
        for field in struct
        if isinstance(field.dataType, _OTHER_TYPES + _TIME_TYPES)
        if "." not in field.name and field.name in stored_types and "parquet.field.id" not in field.metadata
        if get_arrow_kind(stored_types[field.name]) == schema[field.name].kind
        if is_calendar_known or isinstance(field.dataType, _OTHER_TYPES) or _is_recent(footers.values(), field.name)
        if not pa.types.is_null(stored_types[field.name]) and encodings[field.name] <= _CODECS | _ENCODINGS
    }
    texts = {name for name in types if schema[name].kind == "text"}
    texts = {name for name in texts if encodings[name] <= _CODECS | _DICTIONARY_ENCODINGS}
    categories = {
        name for name in _find_pandas_categories(first_footer) & types.keys() if schema[name].kind == "number"
    }
    row_count = sum(footer.num_rows for footer in footers.values())
    return ReadTasks(_assign_row_groups(footers, core_count), row_count, types, schema, texts, categories)


def _get_arrow_type(data_type: T.DataType) -> pa.DataType:
    # Spark's versions differ in the time zone parameter of `to_arrow_type`.
    return pa.timestamp("us", "UTC") if isinstance(data_type, T.TimestampType) else to_arrow_type(data_type)


def _is_supported(footer: pq.FileMetaData) -> bool:
    """Return whether Arrow reads the file as Spark does. Only Spark ignores a wrong row count of 0 in the footer."""
    row_count = sum(footer.row_group(index).num_rows for index in range(footer.num_row_groups))
    return row_count == footer.num_rows < MAX_FILE_ROWS and not _has_legacy_calendar(footer)


def _is_recent(footers: Iterable[pq.FileMetaData], name: str) -> bool:
    """Return whether the statistics of column `name` rule out times before 1901, which a calendar could change."""
    chunks = (chunk for chunk in _iterate_chunks(footers) if chunk.path_in_schema == name)
    return all(
        chunk.physical_type != "INT96"
        and (stats := chunk.statistics) is not None
        and stats.has_min_max
        and (stats.min_raw >= 0 or stats.min.year > 1900)
        for chunk in chunks
    )


def _iterate_chunks(footers: Iterable[pq.FileMetaData]) -> Iterator[pq.ColumnChunkMetaData]:
    groups = (footer.row_group(index) for footer in footers for index in range(footer.num_row_groups))
    return (group.column(index) for group in groups for index in range(group.num_columns))


def _collect_encodings(footers: Iterable[pq.FileMetaData]) -> dict[str, set[str]]:
    """Return the encodings and compression codecs of each column."""
    encodings: dict[str, set[str]] = defaultdict(set)
    for chunk in _iterate_chunks(footers):
        encodings[chunk.path_in_schema].update(chunk.encodings, [chunk.compression])
    return encodings


def _find_pandas_categories(footer: pq.FileMetaData) -> set[str]:
    columns = json.loads((footer.metadata or {}).get(b"pandas", "{}")).get("columns", [])
    return {column["name"] for column in columns if column.get("pandas_type") == "categorical"}


def _has_legacy_calendar(footer: pq.FileMetaData) -> bool:
    """Return whether the file uses the hybrid Julian calendar, whose early dates Spark rebases on read."""
    metadata = footer.metadata or {}
    return metadata.get(_SPARK_VERSION_KEY, b"3") < b"3" or any(b"spark.legacy" in key for key in metadata)


def _assign_row_groups(footers: dict[str, pq.FileMetaData], core_count: int) -> list[dict[str, list[int]]]:
    """Split the row groups, in file order, into few tasks of even size, since each task adds summaries to merge."""
    total_rows = sum(footer.num_rows for footer in footers.values())
    task_count = core_count * -(-total_rows // (core_count * _TASK_ROWS))
    tasks: dict[int, dict[str, list[int]]] = {}
    start = 0
    for path, footer in footers.items():
        for group in range(footer.num_row_groups):
            if row_count := footer.row_group(group).num_rows:
                task_index = (start + row_count // 2) * task_count // total_rows
                tasks.setdefault(task_index, {}).setdefault(path, []).append(group)
            start += row_count
    return list(tasks.values()) or [{}]
