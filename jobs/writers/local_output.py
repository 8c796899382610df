"""Parquet and CSV output on a file system of this machine, where files are staged privately and then renamed."""

import ctypes
import os
import shutil
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from pyspark.sql import DataFrameWriter

from ...models.core.filesystem import ArrowPath, to_spark_path
from ..storage.locks import LOCK_FILE
from .commit_log import LOG_DIRECTORY, CommitLog
from .commit_record import CommitRecord
from .file_output import FileOutput


class LocalFileOutput(FileOutput):
    @cached_property
    def _path(self) -> Path:
        return Path(to_spark_path(self.directory)).resolve()

    @cached_property
    def _staging_root(self) -> Path:
        """The staging directory, outside the output if possible, since a recursive glob would match its files."""
        if os.path.ismount(self._path) or not os.access(self._path.parent, os.W_OK):
            return self._path / "_catspark-staging"
        return self._path.with_name(f".{self._path.name}.catspark-staging")

    def _stage(self, writer: DataFrameWriter, record: CommitRecord, log: CommitLog) -> list[str]:
        staging_path = self._staging_root / record.id
        writer.mode("errorifexists").save(f"file:{staging_path}")
        return ArrowPath(str(staging_path)).list_files()

    def _commit(self, record: CommitRecord, log: CommitLog) -> None:
        """Commit `record`. A full overwrite exchanges the directories, so readers see all old or all new files."""
        staging_path = self._staging_root / record.id
        if record.mode == "overwrite" and self._staging_root.parent != self._path:
            ArrowPath(str(staging_path / LOG_DIRECTORY)).add_line(record.serialize())
            with suppress(OSError):  # The file system has no hard links.
                os.link(self._path / LOCK_FILE, staging_path / LOCK_FILE)
                shutil.copymode(self._path, staging_path)
                if exchange_directories(staging_path, self._path):
                    return
        super()._commit(record, log)

    def _resolve_staged_files(self) -> None:
        if not self._staging_root.exists():
            return
        for record in CommitLog.from_directory(self.directory).commits:
            # `staging_path` has the new files or, after an exchange, the replaced files and those of other writers.
            staging_path, replaced_files = self._staging_root / record.id, set(record.replacedFiles or ())
            replaced_files |= set(map(_get_checksum_file, replaced_files)) | {LOCK_FILE}
            for parent, _, file_names in staging_path.walk():
                for name in file_names:
                    file = (parent / name).relative_to(staging_path)
                    is_obsolete = file.as_posix() in replaced_files or file.parts[0] == LOG_DIRECTORY
                    if not (is_obsolete or os.path.lexists(self._path / file)):
                        (self._path / file).parent.mkdir(parents=True, exist_ok=True)
                        (parent / name).rename(self._path / file)
        # The JVM of a killed job may still be writing here.
        shutil.rmtree(self._staging_root, ignore_errors=True)

    def _delete_file(self, file: str) -> None:
        for name in (_get_checksum_file(file), file):
            (self._path / name).unlink(missing_ok=True)
        with suppress(OSError):  # `removedirs` stops at the first directory that is not empty.
            os.removedirs((self._path / file).parent)


def _get_checksum_file(file: str) -> str:
    """Return the name of the checksum that Hadoop's local file system writes beside `file`."""
    parent, separator, name = file.rpartition("/")
    return f"{parent}{separator}.{name}.crc"


def exchange_directories(first: Path, second: Path) -> bool:
    """Swap two directories atomically, and return whether that was possible. Only Linux has the system call."""
    rename = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    at_fdcwd, rename_exchange = -100, 2
    return bool(rename and rename(at_fdcwd, bytes(first), at_fdcwd, bytes(second), rename_exchange) == 0)
