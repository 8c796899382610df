"""Reading the log of a Delta output to determine which writer added its rows."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

from pyspark.sql import DataFrame, Row, SparkSession

from ...models.core.errors import CatsparkError
from ..config.job_file import Output
from ..storage.delta_tables import read_delta, read_detail, read_history
from .commit_record import CommitRecord
from .destination import hash_rows

OWNERSHIP_PROPERTY = "catspark.ownedThroughVersion"
"""catspark may replace all rows up to this table version, and later ones that it wrote itself."""
_PRESERVING_OPERATIONS = re.compile(
    r"OPTIMIZE|REORG|VACUUM.*|(UN)?SET .*|(ADD|CHANGE|RENAME|REPLACE|DROP) (COLUMNS?|CONSTRAINT|FEATURE)"
    r"|UPGRADE PROTOCOL|CLUSTER BY|COMPUTE STATS|UPDATE COLUMN METADATA"
)
_REMOVING_OPERATIONS = ("DELETE", "TRUNCATE", "FSCK")

RowFilter = Callable[[DataFrame], DataFrame]


@dataclass(frozen=True)
class DeltaCommit:
    version: int
    operation: str
    record: CommitRecord | None
    """None for the commit of another writer."""
    adds_foreign_rows: bool

    @classmethod
    def from_history(cls, row: Row) -> "DeltaCommit":
        if (row.userMetadata or "").startswith('{"catspark": '):
            return cls(row.version, row.operation, CommitRecord(**json.loads(row.userMetadata)["catspark"]), False)
        adds_nothing = row.operation in _REMOVING_OPERATIONS or _PRESERVING_OPERATIONS.fullmatch(row.operation)
        return cls(row.version, row.operation, None, not adds_nothing)

    @property
    def may_remove_rows(self) -> bool:
        return self.record.mode != "append" if self.record else not _PRESERVING_OPERATIONS.fullmatch(self.operation)

    @property
    def is_full_overwrite(self) -> bool:
        return self.record is not None and self.record.mode == "overwrite"


def read_commits(location: Output, session: SparkSession, limit: int | None = None) -> list[DeltaCommit]:
    """Return the commits, newest first."""
    return list(map(DeltaCommit.from_history, read_history(location, session, limit)))


@dataclass(frozen=True)
class TableState:
    detail: Row
    commits: list[DeltaCommit]
    owned_through: int | None

    @classmethod
    def from_table(cls, location: Output, session: SparkSession) -> "TableState":
        commits, detail = read_commits(location, session), read_detail(location, session)
        value = detail.properties.get(OWNERSHIP_PROPERTY)
        if value is not None and not re.fullmatch(r"-?[0-9]+", value):
            raise CatsparkError(f"{location}: {OWNERSHIP_PROPERTY} is {value!r}; set it to a table version")
        return cls(detail, commits, None if value is None else int(value))

    @property
    def version(self) -> int:
        return self.commits[0].version

    @property
    def records(self) -> list[CommitRecord]:
        return [commit.record for commit in self.commits if commit.record]

    @property
    def foreign_versions(self) -> list[int]:
        """The commits of other writers whose rows may still be in the table."""
        versions = {record.foreignVersion for record in self.records[:1] if record.foreignVersion is not None}
        for commit in self.commits:
            if commit.is_full_overwrite:
                break
            if commit.adds_foreign_rows:
                versions.add(commit.version)
        return sorted(version for version in versions if self.owned_through is None or version > self.owned_through)


def count_added_rows(
    location: Output, session: SparkSession, version: int, later_version: int, row_filter: RowFilter = lambda rows: rows
) -> tuple[int, int]:
    """Return how many rows the commit `version` added, and how many of them the table holds at `later_version`.

    Rows are compared by content, since OPTIMIZE moves them between files.
    """
    after, later = (row_filter(read_delta(location, session, number)) for number in (version, later_version))
    before = row_filter(read_delta(location, session, version - 1)) if version else after.limit(0)
    columns = set(after.columns).intersection(before.columns, later.columns)
    before, after, later = (rows.select(hash_rows(rows, columns)) for rows in (before, after, later))
    added = after.exceptAll(before)
    return added.count(), added.intersectAll(later).count()
