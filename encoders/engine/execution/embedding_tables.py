"""Choosing who reads a pretrained embedding table: the driver, each executor, or a join."""

import os
import sys
from functools import partial
from pathlib import Path
from uuid import uuid4

import pyarrow as pa
from pyarrow import dataset
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from ....models.algorithms.embeddings.matrix_files import count_parquet_values
from ....models.algorithms.embeddings.remote_tables import RemoteEmbeddingTable
from ....models.algorithms.embeddings.sources import MAX_NUMBERS, find_column_names, validate_table
from ....models.algorithms.embeddings.table_source import TableSource
from ....models.core.errors import CatsparkError
from ....models.core.filesystem import ArrowPath, StoragePath, to_spark_path
from ..transport.columns import quote_name
from ..transport.filesystem import escape_glob
from .embedding_files import FileEmbeddingTable
from .embedding_spilling import SparkEmbeddingTable
from .parquet_files import has_local_executors
from .plain_scan import prove_scan
from .routes import RouteUnavailableError

_MAX_COLLECTED_NUMBERS = 200_000_000
"""More float32 values than this approach the default `spark.driver.maxResultSize` of 1 GiB."""
_PEAK_BYTES_PER_NUMBER = 16
"""Reading a table holds about four copies of it."""
_SAMPLED_ROW_COUNT = 11


def register_table_view(source: object) -> object:
    """Return an entry of `tables` with its frame replaced by a view of the session, because a param cannot hold one."""
    options = source if isinstance(source, dict) else {"table": source}
    if not isinstance(frame := options.get("table"), DataFrame):
        return source
    frame.createTempView(name := f"catspark_table_{uuid4().hex}")
    return options | {"table": name}


def _exceeds_limits(max_rows: int | None, max_numbers: int, row_count: int, number_count: int) -> bool:
    return max_rows is not None and (row_count > max_rows or number_count > max_numbers)


def open_remote_table(
    session: SparkSession, source: TableSource, directory: StoragePath | None, max_rows: int | None, may_defer: bool
) -> RemoteEmbeddingTable | None:
    """Implement `RemoteTableOpener.open_embedding_table` in `session`."""
    is_too_large = partial(_exceeds_limits, max_rows, _MAX_COLLECTED_NUMBERS)
    read_rows = partial(_read_rows, session, source, directory)
    try:
        uris, delta_root = _list_plain_files(session, source, directory) if may_defer else ([], None)
        if table := FileEmbeddingTable.from_uris(session, uris, delta_root, read_rows, source, is_too_large):
            return table
        if isinstance(directory, ArrowPath) and _fits_in_driver(directory, max_rows):
            return None
        if max_rows is None or not (row_count := (rows := read_rows()).count()):
            return None
        width = _estimate_width(rows)
    except CatsparkError:
        raise
    except Exception as error:  # Classic Spark reports a damaged file with a Py4J error.
        raise OSError(str(error)) from error
    return SparkEmbeddingTable.from_rows(rows, width) if is_too_large(row_count, row_count * width) else None


def _fits_in_driver(directory: ArrowPath, max_rows: int | None) -> bool:
    """Judge by the Parquet footers, which for a Delta table may include those of removed files."""
    try:
        fragments = dataset.dataset(directory.location, filesystem=directory.filesystem).get_fragments()
        sizes = count_parquet_values([fragment.metadata for fragment in fragments])
    except (OSError, pa.ArrowException):  # The driver's read reports it.
        return True
    memory_bytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") if hasattr(os, "sysconf") else sys.maxsize
    max_numbers = min(MAX_NUMBERS, memory_bytes // _PEAK_BYTES_PER_NUMBER)
    return not _exceeds_limits(max_rows, max_numbers, *sizes)


def _read_frame(session: SparkSession, source: TableSource, directory: StoragePath | None) -> DataFrame:
    reader = session.read.option("versionAsOf", source["version"]) if "version" in source else session.read
    if directory is None:
        return reader.table(source["table"])
    if source["format"] == "delta":
        return reader.load(to_spark_path(directory), "delta")
    return session.read.parquet(escape_glob(to_spark_path(directory)))


def _read_rows(session: SparkSession, source: TableSource, directory: StoragePath | None) -> DataFrame:
    """Return the columns `key` and `vector` of the table."""
    frame = _read_frame(session, source, directory)
    key, vector = (F.col(quote_name(name)) for name in find_column_names(frame.columns, source))
    return frame.select(key.alias("key"), vector.alias("vector"))


def _list_plain_files(
    session: SparkSession, source: TableSource, directory: StoragePath | None
) -> tuple[list[str], str | None]:
    """Return the Parquet files whose rows are exactly those of the table, if known, and the URI of a Delta table."""
    if isinstance(directory, ArrowPath):  # On a cluster, such a path may exist on only some of the machines.
        names = directory.list_files() if source["format"] == "parquet" and has_local_executors(session) else []
        return [str(Path(directory.location, name)) for name in names], None
    if directory is not None and source["format"] == "parquet":
        # Unlike the Parquet reader, this one runs no job to infer a schema.
        return session.read.load(escape_glob(to_spark_path(directory)), "binaryFile").inputFiles(), None
    frame = _read_frame(session, source, directory)
    try:
        proof = prove_scan(frame, set(find_column_names(frame.columns, source)))
    except RouteUnavailableError:
        return [], None
    return [] if proof.is_filtered else frame.inputFiles(), proof.delta_root


def _estimate_width(rows: DataFrame) -> int:
    return len(validate_table(rows.limit(_SAMPLED_ROW_COUNT).toArrow())["vector"][0])
