"""The commit records under `_catspark`, which list the files that catspark wrote to a Parquet or CSV output."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from pydantic import ValidationError

from ...models.core.errors import CatsparkError
from ...models.core.filesystem import StoragePath
from .commit_record import CommitRecord

LOG_DIRECTORY = "_catspark"
"""Spark and pyarrow skip a name that starts with an underscore."""
_SPARK_FILE = re.compile(r"(?:[^/=]+=[^/]*/)*part-[^/]*?([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})[^/]*")


def find_spark_job_id(file: str) -> str | None:
    """Return the UUID that the names of all files of one Spark write share."""
    match = _SPARK_FILE.fullmatch(file)
    return match[1] if match else None


def read_records(directory: StoragePath) -> dict[str, CommitRecord]:
    records = {}
    for name, line in directory.child(LOG_DIRECTORY).read_lines().items():
        try:
            records[name] = CommitRecord.model_validate_json(line)
        except ValidationError:
            path = f"{directory.path}/{LOG_DIRECTORY}/{name}"
            raise CatsparkError(f"{path} is not a commit record; restore it, or choose another output") from None
    return records


@dataclass(frozen=True)
class CommitLog:
    """A snapshot of an output directory."""

    records: dict[str, CommitRecord]
    """The records by file name."""
    files: set[str]
    """The data files of all writers, relative to the directory."""

    @classmethod
    def from_directory(cls, directory: StoragePath) -> "CommitLog":
        if (files := set(directory.list_files())) == {""}:
            return cls({}, {directory.path})
        return cls(read_records(directory), files)

    @property
    def commits(self) -> list[CommitRecord]:
        return [record for record in self.records.values() if not record.pending]

    @property
    def recorded_files(self) -> set[str]:
        return self.files & {file for record in self.commits for file in record.files or ()}

    @property
    def legacy_files(self) -> set[str]:
        """The files of catspark 0.1, whose records list no files but correspond to one Spark write each.

        If there are more writes than records, some are another writer's, and none is attributed to catspark.
        """
        job_ids = {file: job_id for file in self.files - self.recorded_files if (job_id := find_spark_job_id(file))}
        record_count = sum(record.files is None for record in self.commits)
        return set(job_ids) if len(set(job_ids.values())) <= record_count else set()

    @property
    def owned_files(self) -> set[str]:
        return self.recorded_files | self.legacy_files


def get_partition(file: str) -> str:
    return file.rpartition("/")[0]


def get_partition_layouts(files: Iterable[str]) -> set[tuple[str, ...]]:
    """Return the distinct sequences of partition columns."""
    return {tuple(part.partition("=")[0].lower() for part in file.split("/")[:-1]) for file in files}
