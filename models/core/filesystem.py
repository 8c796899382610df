"""The file operations that saving and loading need, and their implementation with PyArrow."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Protocol
from urllib.parse import unquote, urlsplit
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import fs

from .errors import CatsparkError, require_module


class StoragePath(Protocol):
    """A file or directory. Names are relative to `path`, and the empty name denotes `path` itself."""

    path: str

    def child(self, name: str) -> "StoragePath": ...

    def list_names(self) -> list[str]:
        """Return the entries whose names do not start with `_` or `.`; none if the directory does not exist."""

    def list_files(self) -> list[str]:
        """Return the files at any depth, filtered as in `list_names`. If `path` is a file, return the empty name."""

    def open(self) -> pa.NativeFile:
        """Open the file at `path` for reading bytes."""

    def read_lines(self) -> dict[str, str]:
        """Return the single line of text in each file, by file name."""

    def add_line(self, line: str) -> None:
        """Atomically create a new file that contains `line`."""

    def read_table(self) -> pa.Table: ...

    def read_delta(self, version: int | None) -> pa.Table: ...

    def write_table(self, table: pa.Table) -> None: ...

    def delete(self) -> None: ...


def to_local_path(path: str) -> str | None:
    """Return the absolute path if `path` is a plain path or a `file:` URI, and otherwise None."""
    parts = urlsplit(path)
    if parts.scheme == "file":
        return os.path.abspath(unquote(parts.path))
    return None if len(parts.scheme) > 1 and ":/" in path else os.path.abspath(path)


def resolve_filesystem(path: str) -> tuple[fs.FileSystem, str]:
    if local_path := to_local_path(path):
        return fs.LocalFileSystem(), local_path
    return fs.FileSystem.from_uri(path.replace("s3a://", "s3://", 1))


def filter_visible(names: Sequence[str]) -> list[str]:
    return sorted({name for name in names if not name.startswith(("_", "."))})


def to_spark_path(directory: StoragePath) -> str:
    """Return an absolute path, because the JVM has another working directory and Delta rejects relative paths."""
    return getattr(directory, "location", directory.path)


def is_delta(directory: StoragePath) -> bool:
    return bool(directory.child("_delta_log").list_names())


def delete_if_empty(directory: StoragePath) -> None:
    """Delete an empty local directory. On remote storage, the check and the delete could race with another writer."""
    if isinstance(directory, ArrowPath) and (path := to_local_path(directory.path)):
        with suppress(OSError):
            os.rmdir(path)


class PathResolver:
    """Resolves paths and table names in a process without Spark."""

    def resolve_path(self, path: str) -> StoragePath:
        return ArrowPath(path)

    def read_distributed_table(self, directory: StoragePath, names: list[str]) -> Any:
        """Read a saved high-cardinality table into memory. With Spark, a subclass returns a `DistributedTable`."""
        return directory.read_table()

    def read_catalog_table(self, name: str, version: int | None) -> pa.Table:
        raise CatsparkError(f"only Spark can read the catalog table {name!r}; start a Spark session, or give a path")


class ArrowPath:
    """A `StoragePath` that this process accesses through a PyArrow file system."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.filesystem, self.location = resolve_filesystem(path)

    def child(self, name: str) -> "ArrowPath":
        return ArrowPath(f"{self.path.rstrip('/')}/{name}") if name else self

    @property
    def file_type(self) -> fs.FileType:
        return self.filesystem.get_file_info(self.location).type

    def list_entries(self, recursive: bool = False) -> list[fs.FileInfo]:
        if self.file_type == fs.FileType.File:
            return [self.filesystem.get_file_info(self.location)]
        return self.filesystem.get_file_info(fs.FileSelector(self.location, allow_not_found=True, recursive=recursive))

    def list_names(self) -> list[str]:
        return filter_visible([entry.base_name for entry in self.list_entries()])

    def list_files(self) -> list[str]:
        files = [entry.path[len(self.location) + 1 :] for entry in self.list_entries(recursive=True) if entry.is_file]
        return sorted(file for file in files if not re.search(r"(^|/)[_.][^/=]*(/|$)", file))

    def open(self) -> pa.NativeFile:
        return self.filesystem.open_input_stream(self.location, compression=None)

    def read_text(self) -> str:
        with self.open() as file:
            return file.read().decode(errors="replace")

    def write_text(self, text: str) -> None:
        parent = self.location.rpartition("/")[0]
        self.filesystem.create_dir(parent)
        temporary_path = f"{parent}/_{uuid4().hex}"
        with self.filesystem.open_output_stream(temporary_path) as file:
            file.write(text.encode())
        self.filesystem.move(temporary_path, self.location)

    def read_lines(self) -> dict[str, str]:
        lines = {}
        for name in self.list_names() if self.file_type != fs.FileType.File else []:
            with suppress(FileNotFoundError):  # A concurrent writer deleted it after the listing.
                lines[name] = self.child(name).read_text()
        return lines

    def add_line(self, line: str) -> None:
        self.child(f"part-{uuid4().hex}.json").write_text(line + "\n")

    def read_table(self) -> pa.Table:
        return pq.read_table(self.location, filesystem=self.filesystem, partitioning=None)

    def read_delta(self, version: int | None) -> pa.Table:
        require_module("deltalake", "torch")
        from deltalake import DeltaTable
        from deltalake.exceptions import DeltaError

        try:
            return DeltaTable(to_local_path(self.path) or self.path, version).to_pyarrow_dataset().to_table()
        except DeltaError as error:
            raise OSError(str(error)) from error

    def write_table(self, table: pa.Table) -> None:
        self.filesystem.create_dir(self.location)
        dict_columns = [name for name in table.column_names if name not in ("key", "level", "vector")]
        file_path = f"{self.location}/part-0.parquet"
        pq.write_table(table, file_path, filesystem=self.filesystem, use_dictionary=dict_columns)

    def delete(self) -> None:
        if self.file_type == fs.FileType.Directory:
            self.filesystem.delete_dir(self.location)
        elif self.file_type == fs.FileType.File:
            self.filesystem.delete_file(self.location)
