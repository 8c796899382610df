"""The record that an output stores for each write."""

from typing import Any, Literal
from uuid import uuid4

from pydantic import BaseModel, Field

WriteMode = Literal["append", "overwrite", "dynamic", "replaceWhere"]


class CommitRecord(BaseModel):
    """One write, stored as a file under `_catspark` for Parquet and CSV, and as `userMetadata` for Delta."""

    command: str
    model: str | None = None
    version: int | None = None
    modelId: str | None = None
    input: dict[str, Any] = {}
    format: str = ""
    id: str = Field(default_factory=lambda: uuid4().hex)
    mode: WriteMode | None = None
    """None in the records of catspark 0.1."""
    appendKey: str | None = None
    """The idempotency key, which is equal for an append and its retry."""
    pending: bool | None = None
    """Set while Spark writes into a remote directory."""
    files: list[str] | None = None
    """The files that the write added. In a pending record, the files that preceded it."""
    replacedFiles: list[str] | None = None
    foreignVersion: int | None = None
    """The oldest Delta commit by another writer whose rows may remain. It persists after that log entry expires."""

    def serialize(self) -> str:
        return self.model_dump_json(exclude_none=True)
