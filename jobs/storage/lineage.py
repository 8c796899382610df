"""The lineage of a model version, which records the inputs that it has counted."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from uuid import uuid4

from pydantic import BaseModel, Field

from ...models.core.filesystem import StoragePath
from ...models.data.schema import Kind
from ...models.runtime.manifest import Manifest
from ...models.statistics.content_hashes import NO_LIMIT
from ..config.job_file import Input

_TIME_DEPENDENT_SQL = re.compile(r"(?i)\b(current_\w+|now|curdate|getdate|localtimestamp|unix_timestamp)\b")


class Origin(BaseModel):
    """One input that was read."""

    place: str
    """The path or table name. Saved models fix the name of this field."""
    where: str | None = None
    table: str | None = None
    """A Delta table's id."""
    version: int | None = None
    since: int | None = None
    """If set, only the rows that were appended after this table version were read."""
    files: int = 0
    firstFile: str | None = None
    batch: str | None = None
    rowCount: int | None = None
    """The number of new rows in this input."""
    digest: str | None = None
    """The digest of all rows that were read. catspark 0.1 recorded only the `fingerprint` of their statistics."""
    fingerprint: str | None = None
    absentColumns: list[str] | None = None
    """The hashed columns that this input lacked."""
    isUnpinned: bool = Field(default=False, exclude=True)
    """Whether the table forbids time travel, so that `version` must be verified after reading."""

    @classmethod
    def from_files(cls, location: Input, files: Sequence[StoragePath]) -> "Origin":
        """Describe an input that is not a Delta table."""
        origin = cls(place=str(location), where=location.where, version=location.version, files=len(files))
        origin.firstFile = files[0].path if files else None
        return origin

    def is_covered_by(self, previous: "Origin") -> bool:
        """Return whether `previous` read all rows of this filter from the same Delta table, at its own version."""
        is_same_filter = previous.where == self.where and not _TIME_DEPENDENT_SQL.search(self.where or "")
        return self.table is not None and previous.table == self.table and (is_same_filter or not previous.where)

    def find_counted_version(self, counted: Sequence["Origin"]) -> int | None:
        """Return the last version of this Delta table whose rows for this filter are all counted."""
        versions = [origin.version for origin in counted if self.is_covered_by(origin) and origin.version is not None]
        return max(versions, default=None)

    def describe(self) -> str:
        parts = {"version": self.version, "where": self.where, "batch": self.batch}
        return ", ".join([self.place, *(f"{key} {value}" for key, value in parts.items() if value is not None)])


class Lineage(BaseModel):
    id: str = Field(default_factory=lambda: uuid4().hex)
    command: str | None = None
    createdAt: str | None = None
    inputs: list[Origin] = []
    layoutThrough: list[str | None] = []
    """The last batch of the version whose layout was reused by a fit with keepLayout."""
    restoredVersion: int | None = None
    """The version that a rollback copied."""
    hashedColumns: list[tuple[str, Kind]] = []
    hasIdentifier: bool = False
    """Whether a hashed column is neither an encoder's input nor the label."""
    hashLimit: int = NO_LIMIT
    """The highest row hash that is stored."""

    @classmethod
    def from_manifest(cls, manifest: Manifest) -> "Lineage":
        return cls(**manifest.get("lineage", {"id": manifest.get("data", "")}))

    def derive(self, command: str, **changes: object) -> "Lineage":
        """Return the lineage of a new version."""
        created_at = datetime.now(UTC).isoformat(timespec="seconds")
        stamp = {"id": uuid4().hex, "command": command, "createdAt": created_at, "restoredVersion": None}
        return self.model_copy(update=stamp | changes)

    @property
    def last_batch(self) -> str | None:
        """The last batch that contributed to the version, or None if any batch is unnamed."""
        batches = [*(origin.batch for origin in self.inputs), *self.layoutThrough]
        return None if not batches or None in batches else max(map(str, batches))
