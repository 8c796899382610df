"""The base class of all output formats, with their shared ownership and overwrite checks."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from ...encoders.engine.transport.columns import SparkColumns, quote_name
from ...encoders.engine.transport.filesystem import resolve_path
from ...encoders.engine.transport.settings import get_setting
from ...models.core.errors import CatsparkError, format_values
from ...models.core.filesystem import StoragePath
from ...models.data.schema import ATOMIC_KINDS
from ..config.job_file import Output
from .commit_log import CommitLog
from .commit_record import CommitRecord, WriteMode

_OVERWRITE_MODE = "partitionOverwriteMode"


@dataclass(frozen=True)
class Destination(ABC):
    location: Output
    format: str
    session: SparkSession

    @abstractmethod
    def write(self, frame: DataFrame, input_frame: DataFrame, record: CommitRecord, verify: Callable[[], None]) -> bool:
        """Commit `frame`, the encoding of `input_frame`, unless `verify` raises. Return False for a repeated append."""

    @abstractmethod
    def has_commit(self, commit_id: str) -> bool:
        """Return whether a write was committed. If it was interrupted after its commit, complete it."""

    @cached_property
    def directory(self) -> StoragePath:
        return resolve_path(str(self.location.path), self.session)

    def get_write_options(self) -> dict[str, str]:
        return {key: value for key, value in self.location.options.items() if key.lower() != _OVERWRITE_MODE.lower()}

    def get_overwrite_option(self) -> str | None:
        """Return the partitionOverwriteMode in the output's options, ignoring the session's setting."""
        options = {key.lower(): value.lower() for key, value in self.location.options.items()}
        if (mode := options.get(_OVERWRITE_MODE.lower())) not in (None, "static", "dynamic"):
            raise CatsparkError(f"output.options.{_OVERWRITE_MODE} is {mode!r}; choose static or dynamic")
        return mode

    def resolve_mode(self, is_partitioned: bool) -> WriteMode:
        if self.location.mode == "append":
            return "append"
        if self.location.replaceWhere:
            return "replaceWhere"
        if not is_partitioned:
            return "overwrite"
        setting_name = f"spark.sql.sources.{_OVERWRITE_MODE}"
        mode = self.get_overwrite_option() or get_setting(self.session, setting_name, "static")
        return "dynamic" if mode.lower() == "dynamic" else "overwrite"

    def resolve_partition_columns(self, frame: DataFrame) -> list[str]:
        schema = SparkColumns(frame.schema).schema
        return [schema[name].name for name in self.location.partitionBy]

    def check_records(self, records: Iterable[CommitRecord], command: str) -> None:
        for record in records:
            if record.format != self.format:
                raise self.create_format_error(record.format)
            if command == "apply" and self.location.mode != "append" and record.command == "run":
                raise CatsparkError(f"{self.location} is the output of `catspark run`; choose another apply.output")

    def check_writable(self, command: str) -> None:
        """Raise early, before a fit, for an output that `write` would reject whatever the rows are.

        By default, that is a directory that contains another format, or contains files but no commit record.
        """
        with suppress(FileNotFoundError):  # A concurrent writer has moved files; `write` checks again.
            log = CommitLog.from_directory(self.directory)
            self.check_records(log.commits, command)
            if not log.records:
                self.reject_foreign_files(log.files)

    def reject_foreign_files(self, files: Collection[str]) -> None:
        if files:
            raise CatsparkError(
                f"{self.location} contains files ({format_values(sorted(files), 3)}) that catspark did not write; "
                "move them, or choose another output"
            )

    def create_format_error(self, stored_format: str) -> CatsparkError:
        remedy = "delete it or choose another path"
        return CatsparkError(f"{self.location} contains {stored_format} output, not {self.format}; {remedy}")

    def check_removed_partitions(self, list_partitions: Callable[[], Sequence[str]]) -> None:
        """Raise if an overwrite would implicitly remove the partitions that `list_partitions` returns."""
        if self.get_overwrite_option() == "static" or not (partitions := list_partitions()):
            return
        raise CatsparkError(
            f"overwriting {self.location} would remove partitions that the input lacks "
            f"({format_values(partitions, 3)}); set options.{_OVERWRITE_MODE} to dynamic to keep them or to static "
            "to remove them, or use mode: append or, for Delta, replaceWhere"
        )

    def create_partial_append_error(self) -> CatsparkError:
        return CatsparkError(
            f"these rows were appended to {self.location} before, and only some of them remain; "
            "delete those, or replace their partitions with options.partitionOverwriteMode: dynamic"
        )


def hash_rows(frame: DataFrame, column_names: Iterable[str]) -> Column:
    """Return an expression for the 64-bit hash of the named top-level columns."""
    schema, arguments = SparkColumns(frame.schema).schema, []
    for name in sorted(column_names, key=str.lower):
        column = F.col(quote_name(name))
        # xxhash64 rejects maps and skips nulls.
        arguments += [column if schema[name].kind in ATOMIC_KINDS else F.to_json(F.array(column)), column.isNull()]
    return F.xxhash64(*arguments)
