"""A job's model: a directory of immutable versions `v1`, `v2`..."""

import json
import logging
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import numpy as np
import pyarrow as pa
from pyspark.sql import SparkSession

from ...encoders.engine.execution.resolver import SparkPathResolver
from ...models.base.outputs import sanitize_names
from ...models.core.errors import CatsparkError, format_values
from ...models.core.filesystem import StoragePath, to_spark_path
from ...models.core.hashing import compute_digest, mix_bits
from ...models.runtime import persistence
from ...models.runtime.manifest import Manifest, parse_encoding, serialize_manifest
from ...models.runtime.model import Model
from ...models.runtime.persistence import PREPARED_DIRECTORY, list_version_numbers, read_latest_manifest
from ...models.runtime.saved_tables import read_state
from ..config.job_file import Output
from ..storage.lineage import Lineage
from ..storage.locks import VerifyLock, lock_directory
from ..writers.destination import Destination
from ..writers.writer import open_destination

ROW_HASHES, VALUE_SAMPLE = "row-hashes", "value-sample"
"""The names of the tables that a job saves in addition to the model's tables."""
_SCRATCH_RETENTION_SECONDS = 7 * 24 * 3600

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Version:
    model: Model
    manifest: Manifest
    number: int | None
    """None for a model that was saved through the Python API."""
    directory: StoragePath = field(repr=False)

    @property
    def lineage(self) -> Lineage:
        return Lineage.from_manifest(self.manifest)

    @property
    def stage_manifest(self) -> Manifest:
        """The manifest keys that a derived version inherits."""
        return {key: self.manifest[key] for key in ("class", "uid", "paramMap", "reading") if key in self.manifest}

    def read_table(self, name: str) -> pa.Table | None:
        """Return the job table `name`, or None if the version was saved without it."""
        if (entry := self.manifest.get("jobTables", {}).get(name)) is None:
            return None
        directory = self.directory.child(self.manifest["data"]).child(name)
        with suppress(OSError, pa.ArrowInvalid):
            if _compute_checksum(table := directory.read_table()) == entry["checksum"]:
                return table.rename_columns(entry["columns"])
        raise CatsparkError(f"the model {self.directory.path} is damaged: restore {directory.path}, or fit again")


def _compute_checksum(table: pa.Table) -> str:
    """Return a checksum of 64-bit numeric columns. It ignores the row order, which Spark may change."""
    columns = (np.nan_to_num(column.to_numpy(), nan=-1.5) for column in table.columns)
    return compute_digest(len(table), [int(mix_bits(values).sum()) for values in columns])


def list_versions(directory: StoragePath) -> Iterator[tuple[int, Lineage]]:
    """Yield the published versions, newest first."""
    for number in reversed(list_version_numbers(directory)):
        if manifest := read_latest_manifest(directory.child(f"v{number}")):
            yield number, Lineage.from_manifest(manifest)


def find_version_before(directory: StoragePath, batch: str) -> int:
    """Return the newest version that was built from earlier batches only, and that no rollback has undone."""
    reverted: set[int] = set()
    for number, lineage in list_versions(directory):
        if number in reverted:
            continue
        if lineage.last_batch is not None and lineage.last_batch < batch:
            return number
        reverted.update(range((lineage.restoredVersion or number) + 1, number))
    raise CatsparkError(f"no version of {directory.path} has only batches before {batch!r}; fit an earlier batch")


def find_prepared_output(directory: StoragePath) -> Output | None:
    """Return the output of a `run` that is in progress or was interrupted."""
    for number in list_version_numbers(directory)[-1:]:
        if manifest := read_latest_manifest(directory.child(f"v{number}"), PREPARED_DIRECTORY):
            return Output(**manifest["outputCommit"]["output"])
    return None


@dataclass(frozen=True)
class ModelStore:
    directory: StoragePath
    session: SparkSession

    def load_version(self, number: int | None = None) -> Version:
        directory, manifest = persistence.open_model(self.directory, number)
        match = re.search(r"/v(\d+)/*$", directory.path)
        model = Model(parse_encoding(manifest), read_state(directory, manifest, SparkPathResolver()))
        return Version(model, manifest, int(match[1]) if match else None, directory)

    def find_newest_number(self) -> int | None:
        return next((number for number, _ in list_versions(self.directory)), None)

    def check_contents(self) -> None:
        unexpected_names = [name for name in self.directory.list_names() if not re.fullmatch(r"v\d+|scratch-\w+", name)]
        if unexpected_names:
            names = format_values(unexpected_names, 3)
            raise CatsparkError(f"{self.directory.path} contains {names}, not model versions; choose another model")

    def complete_interrupted_run(self) -> None:
        """Publish the version of a `run` that was killed after it had committed its output."""
        numbers = list_version_numbers(self.directory)
        if numbers and self._find_committed_manifest(self.directory.child(f"v{numbers[-1]}")):
            with self.lock():
                pass

    @contextmanager
    def lock(self) -> Iterator["VersionWriter"]:
        """Acquire the model's lock, and complete or undo the write of a killed process."""
        with lock_directory(self.directory) as verify_lock:
            self._delete_expired_scratch()
            yield VersionWriter(self, self.recover() + 1, verify_lock)

    def _find_committed_manifest(self, directory: StoragePath) -> str | None:
        """Return the prepared manifest of an unpublished version, if its output was committed."""
        for line in directory.child(PREPARED_DIRECTORY).read_lines().values():
            commit = json.loads(line)["outputCommit"]
            destination = open_destination(Output(**commit["output"]), self.session)
            if not read_latest_manifest(directory) and destination.has_commit(commit["id"]):
                return line.strip()
        return None

    def recover(self) -> int:
        """Complete or delete unpublished versions. Return the number of the newest version, or 0."""
        for number in reversed(list_version_numbers(self.directory)):
            directory = self.directory.child(f"v{number}")
            if line := self._find_committed_manifest(directory):
                logger.info("Publishing version %d, whose output an interrupted run has committed", number)
                directory.child("metadata").add_line(line)
            if read_latest_manifest(directory):
                directory.child(PREPARED_DIRECTORY).delete()
                return number
            directory.delete()
        return 0

    def _delete_expired_scratch(self) -> None:
        for name in self.directory.list_names():
            match = re.fullmatch(r"scratch-(\d+)_\w+", name)
            if match and int(match[1]) < time.time() - _SCRATCH_RETENTION_SECONDS:
                self.directory.child(name).delete()


def create_scratch_name() -> str:
    """Return a unique name with a timestamp, so that the directory of a killed job can be deleted after it expires."""
    return f"scratch-{int(time.time())}_{uuid4().hex}"


@dataclass(frozen=True)
class VersionWriter:
    """The writer of version `number`, valid while the model's lock is held."""

    store: ModelStore
    number: int
    verify_lock: VerifyLock

    def add_version(
        self,
        model: Model,
        manifest: Manifest,
        lineage: Lineage,
        tables: Mapping[str, pa.Table | None],
        destination: Destination | None = None,
        write_output: Callable[[], bool] = lambda: True,
    ) -> bool:
        """Publish the version if and only if `write_output` commits, under the id of `lineage`, to `destination`."""
        directory = self.store.directory.child(f"v{self.number}")
        manifest = manifest | {"data": persistence.create_data_name(), "lineage": lineage.model_dump(exclude_none=True)}
        saved_tables = {name: table for name, table in tables.items() if table is not None}
        manifest["jobTables"] = {name: _describe_table(table) for name, table in saved_tables.items()}
        if destination:
            manifest["outputCommit"] = {"id": lineage.id, "output": _describe_output(destination)}
        try:
            line = serialize_manifest(persistence.write_model_data(directory, manifest, model.state))
            for name, table in saved_tables.items():
                renamed = table.rename_columns(sanitize_names(table.column_names))
                directory.child(manifest["data"]).child(name).write_table(renamed)
            if destination:
                directory.child(PREPARED_DIRECTORY).add_line(line)
            if not write_output():
                directory.delete()
                return False
            self.verify_lock()
            directory.child("metadata").add_line(line)
        except BaseException:
            with suppress(Exception):  # The next writer recovers in the same way.
                self.verify_lock()
                self.store.recover()
            raise
        if destination:
            directory.child(PREPARED_DIRECTORY).delete()
        return True


def _describe_table(table: pa.Table) -> dict[str, Any]:
    return {"columns": table.column_names, "checksum": _compute_checksum(table)}


def _describe_output(destination: Destination) -> dict[str, Any]:
    if destination.location.table:
        return {"table": destination.location.table}
    return {"path": to_spark_path(destination.directory), "format": destination.format}
