"""Paths that only Spark can access: on a Connect server, or behind a Hadoop file system."""

import os
import re
from collections.abc import Callable
from math import ceil

import pyarrow as pa
from pyspark.errors import AnalysisException
from pyspark.ml.util import MLWriter
from pyspark.sql import DataFrame, DataFrameReader, Row, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.utils import is_remote

from ....models.core.filesystem import ArrowPath, StoragePath, filter_visible, to_local_path

_BYTES_PER_FILE = 32 * 2**20
"""A serialized task contains its rows, and must stay below the 128 MiB of spark.rpc.message.maxSize."""
VOLUMES_MOUNT = "/Volumes"
"""The mount point of Unity Catalog volumes on Databricks compute."""


def resolve_path(path: str, session: SparkSession) -> StoragePath:
    return ArrowPath(path) if is_local_path(path, session) else SparkPath(path, session)


def is_local_path(path: str, session: SparkSession) -> bool:
    if is_remote() or to_local_path(path) is None:
        return False
    # SET shows Hadoop's settings too, which `conf.get` does not.
    return path.startswith("file:") or session.sql("SET fs.defaultFS").collect()[0][1].startswith("file:")


def escape_glob(path: str) -> str:
    """Escape the glob characters in `path`. Spark's readers treat a path as a glob, but its writers do not."""
    return re.sub(r"([][{}*?\\])", r"\\\1", path)


def read_to_arrow(session: SparkSession, version: int | None, load: Callable[[DataFrameReader], DataFrame]) -> pa.Table:
    try:
        return load(session.read if version is None else session.read.option("versionAsOf", version)).toArrow()
    except Exception as error:  # Classic Spark reports a damaged file with a Py4J error.
        raise OSError(str(error)) from error


class SparkPath:
    """A `StoragePath` that reads and writes through the DataFrame API."""

    def __init__(self, path: str, session: SparkSession) -> None:
        self.path, self.session = path, session

    def child(self, name: str) -> "SparkPath":
        return SparkPath(f"{self.path.rstrip('/')}/{name}", self.session) if name else self

    @property
    def _pattern(self) -> str:
        # The empty braces make the path a glob, for which Spark logs no stack trace if nothing matches.
        return escape_glob(self.path.rstrip("/")) + "{}"

    def _load_files(self, recursive: bool = False, column: str = "path", child_glob: str = "") -> list[Row]:
        """Return the path and the `binaryFile` column `column` of each file, or nothing if the path does not exist."""
        glob = f"{self._pattern}/{child_glob}" if child_glob else self._pattern
        try:
            files = self.session.read.load(glob, "binaryFile", recursiveFileLookup=recursive, ignoreMissingFiles=True)
            return files.select("path", column).collect()
        except AnalysisException as error:
            if error.getCondition() == "PATH_NOT_FOUND":
                return []
            raise

    def list_files(self) -> list[str]:
        root = re.sub(r"^\w+:(//[^/]*)?|^(\.\.?/)+", "", self.path).strip("/")
        return sorted(f"{file}/".rpartition(f"/{root}/")[2].rstrip("/") for file, _ in self._load_files(recursive=True))

    def find_directories(self, prefix: str) -> set[str]:
        """Return the names of the subdirectories that start with `prefix`, which may be hidden, and hold a file."""
        return {file.split("/")[-2] for file, _ in self._load_files(child_glob=f"{escape_glob(prefix)}*")}

    def list_names(self) -> list[str]:
        return filter_visible([file.partition("/")[0] or self.path for file in self.list_files()])

    def open(self) -> pa.NativeFile:
        return pa.BufferReader(self._load_files(column="content")[0][1])

    def read_lines(self) -> dict[str, str]:
        files = self._load_files(column="content")
        return {file.rpartition("/")[2]: bytes(content).decode(errors="replace") for file, content in files if content}

    def add_line(self, line: str) -> None:
        self._create_frame(pa.table({"value": [line]})).coalesce(1).write.mode("append").text(self.path)

    def read_table(self) -> pa.Table:
        return read_to_arrow(self.session, None, lambda reader: reader.parquet(self._pattern))

    def read_delta(self, version: int | None) -> pa.Table:
        return read_to_arrow(self.session, version, lambda reader: reader.load(self.path, "delta"))

    def write_table(self, table: pa.Table) -> None:
        # createDataFrame makes a partition, and so a file, of every 10,000 rows.
        self._create_frame(table).coalesce(ceil(table.nbytes / _BYTES_PER_FILE) or 1).write.parquet(self.path)

    def _create_frame(self, table: pa.Table) -> DataFrame:
        # Connect infers no schema from a table without rows.
        return self.session.createDataFrame(table, from_arrow_schema(table.schema))

    def delete(self) -> None:
        # The DataFrame API cannot delete, so this calls the overwrite handling of Spark ML's writers.
        if is_remote() and (volume := re.fullmatch(rf"(?:dbfs:)?{re.escape(VOLUMES_MOUNT)}(/.+)", self.path)):
            _delete_from_volume(volume[1])
        elif is_remote():
            from pyspark.ml.connect.readwrite import RemoteMLWriter

            # The call below uses the active session, which a new thread lacks.
            self.session._set_default_and_active_session(self.session)  # type: ignore[attr-defined]
            RemoteMLWriter.handleOverwrite(self.path, True)
        else:
            MLWriter().session(self.session)._handleOverwrite(self.path)


def _delete_from_volume(path_in_volumes: str) -> None:
    """Delete a volume path. The Databricks client calls shutil.rmtree, which fails on a file and needs the mount."""
    if os.path.isdir(VOLUMES_MOUNT + "/".join(path_in_volumes.split("/")[:4])):
        ArrowPath(VOLUMES_MOUNT + path_in_volumes).delete()
        return
    from databricks.sdk import WorkspaceClient  # databricks-connect depends on it.

    dbfs, path = WorkspaceClient().dbfs, VOLUMES_MOUNT + path_in_volumes
    if dbfs.exists(path):
        dbfs.delete(path, recursive=True)
