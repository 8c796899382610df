"""Resolving paths and table names through the active Spark session."""

import pyarrow as pa
from pyspark.errors import PySparkRuntimeError
from pyspark.sql import SparkSession

from ....models.algorithms.embeddings.remote_tables import RemoteEmbeddingTable, RemoteTableOpener
from ....models.algorithms.embeddings.table_source import TableSource
from ....models.base.distributed_table import DistributedTable
from ....models.core.filesystem import PathResolver, StoragePath, to_spark_path
from ..transport.filesystem import escape_glob, read_to_arrow, resolve_path
from .embedding_spilling import COLUMN_NAMES, SparkEmbeddingTable
from .embedding_tables import open_remote_table
from .spilling import SparkTable


class SparkPathResolver(PathResolver, RemoteTableOpener):
    """A resolver that looks up the active session on each call, because a model that holds it must be picklable."""

    def resolve_path(self, path: str) -> StoragePath:
        session = _get_active_session()
        return resolve_path(path, session) if session else super().resolve_path(path)

    def read_distributed_table(self, directory: StoragePath, names: list[str]) -> DistributedTable:
        try:
            frame = SparkSession.active().read.parquet(escape_glob(to_spark_path(directory)))
            return SparkEmbeddingTable(frame) if names == COLUMN_NAMES else SparkTable(frame, names)
        except Exception as error:  # Classic Spark reports a damaged file with a Py4J error.
            raise OSError(str(error)) from error

    def read_catalog_table(self, name: str, version: int | None) -> pa.Table:
        if session := _get_active_session():
            return read_to_arrow(session, version, lambda reader: reader.table(name))
        return super().read_catalog_table(name, version)

    def open_embedding_table(
        self, source: TableSource, directory: StoragePath | None, max_rows: int | None, may_defer: bool
    ) -> RemoteEmbeddingTable | None:
        session = _get_active_session()
        return open_remote_table(session, source, directory, max_rows, may_defer) if session else None


def _get_active_session() -> SparkSession | None:
    try:
        return SparkSession.active()
    except PySparkRuntimeError:
        return None
