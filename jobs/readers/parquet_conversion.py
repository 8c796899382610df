"""Rewriting Parquet files whose column types Spark rejects, such as pandas' nanosecond timestamps."""

import re
from collections.abc import Iterator, Sequence
from uuid import UUID

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ...models.core.errors import CatsparkError, prefix_errors
from ...models.core.filesystem import ArrowPath, StoragePath

BATCH_COLUMN = "catspark_batch"
"""The partition column that numbers the rewritten batches."""
_BATCH_ROWS = 250_000
_TYPE_ERRORS = re.compile(r"\[(PARQUET_TYPE_\w+|UNSUPPORTED_TIME_TYPE|DECIMAL_PRECISION_EXCEEDS\w+|CANNOT_MERGE\w+)\]")


def is_type_error(error: Exception) -> bool:
    """Return whether Spark rejected a Parquet type. It matches text, since py4j wraps the errors of tasks."""
    return bool(_TYPE_ERRORS.search(str(error)))


def convert_files(files: Sequence[tuple[str, StoragePath]], output_directory: StoragePath) -> None:
    """Write `files`, which come with their relative paths, with one schema and the same partition directories."""
    try:
        schemas = [_convert_schema(_open_file(file)) for _, file in files]
        schema = pa.unify_schemas(schemas, promote_options="permissive")
        fields = [field.with_type(pa.string()) if field.type == pa.null() else field for field in schema]
        schema = pa.schema(fields, schema.metadata)
        batch_count = 0
        for relative_path, file in files:
            partition = "".join(f"{segment}/" for segment in relative_path.split("/")[:-1] if "=" in segment)
            with prefix_errors(file.path):
                for table in _convert_batches(_open_file(file), schema):
                    batch_count += 1
                    output_directory.child(f"{partition}{BATCH_COLUMN}={batch_count}").write_table(table)
    except pa.ArrowException as error:
        raise CatsparkError(f"the files cannot be read as one table ({error}); use one type per column") from None


def _open_file(file: StoragePath) -> pq.ParquetFile:
    content = file.filesystem.open_input_file(file.location) if isinstance(file, ArrowPath) else file.open()
    return pq.ParquetFile(content, coerce_int96_timestamp_unit="us")


def _find_uuid_columns(file: pq.ParquetFile) -> set[str]:
    return {column.path for column in file.schema if str(column.logical_type) == "UUID"}


def _convert_schema(file: pq.ParquetFile) -> pa.Schema:
    uuid_columns = _find_uuid_columns(file)
    fields = [(f.name, pa.string() if f.name in uuid_columns else _convert_type(f.type)) for f in file.schema_arrow]
    return pa.schema(fields, file.schema_arrow.metadata)


def _convert_type(data_type: pa.DataType) -> pa.DataType:
    types = pa.types
    if isinstance(data_type, pa.BaseExtensionType):
        return _convert_type(data_type.storage_type)
    if types.is_dictionary(data_type):
        return _convert_type(data_type.value_type)
    if types.is_struct(data_type):
        return pa.struct([field.with_type(_convert_type(field.type)) for field in data_type])
    if types.is_map(data_type):
        return pa.map_(_convert_type(data_type.key_type), _convert_type(data_type.item_type))
    if types.is_list(data_type) or types.is_large_list(data_type) or types.is_fixed_size_list(data_type):
        return pa.list_(_convert_type(data_type.value_type))
    if types.is_timestamp(data_type):
        return pa.timestamp("us", data_type.tz and "UTC")
    if types.is_unsigned_integer(data_type):
        return pa.decimal128(20) if data_type == pa.uint64() else pa.int64()
    if types.is_time(data_type) or (types.is_decimal(data_type) and data_type.precision > 38):
        return pa.string()
    return pa.float32() if types.is_float16(data_type) else data_type


def _convert_batches(file: pq.ParquetFile, schema: pa.Schema) -> Iterator[pa.Table]:
    uuid_columns = _find_uuid_columns(file)

    def convert_column(batch: pa.RecordBatch, field: pa.Field) -> pa.Array:
        if field.name not in batch.schema.names:
            return pa.nulls(len(batch), field.type)
        values = batch[field.name]
        if field.name in uuid_columns:
            raw_values = values.cast(pa.binary(16)).to_pylist()
            return pa.array([value and str(UUID(bytes=value)) for value in raw_values], "string")
        return values.cast(options=pc.CastOptions(field.type, allow_time_truncate=True))

    if not file.metadata.num_rows:
        yield schema.empty_table()
    for batch in file.iter_batches(_BATCH_ROWS) if file.num_row_groups else ():
        yield pa.table([convert_column(batch, field) for field in schema], schema=schema)
