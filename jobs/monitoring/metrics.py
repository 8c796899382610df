"""The JSON document that `--metrics` writes."""

import time
from datetime import UTC, datetime
from typing import Any

from pyarrow.fs import FileType
from pydantic import BaseModel, ConfigDict, Field, PrivateAttr

from ...models.core.errors import CatsparkError
from ...models.core.filesystem import ArrowPath
from .exit_status import ExitStatus


class Metrics(BaseModel):
    """A command sets each field as soon as it is known, so that a failed run reports what it measured."""

    model_config = ConfigDict(protected_namespaces=())  # Before 2.10, pydantic warns about `model_version`.

    command: str
    status: str = "success"
    exit_status: int = 0
    error: str | None = None
    started_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    timings: dict[str, float] = {}
    """Seconds by step, and the `total`."""
    row_count: int | None = None
    model: str | None = None
    model_version: int | None = None
    changed: bool = False
    """Whether a version was added or an output was written."""
    columns: dict[str, dict[str, Any]] = {}
    versions: list[dict[str, Any]] | None = None
    _start_time: float = PrivateAttr(default_factory=time.perf_counter)

    def write_file(self, path: str, status: ExitStatus = ExitStatus.SUCCESS, error: str | None = None) -> None:
        self.status, self.exit_status, self.error = status.name.lower(), status.value, error
        self.timings["total"] = round(time.perf_counter() - self._start_time, 3)
        ArrowPath(path).write_text(self.model_dump_json(indent=1) + "\n")


def check_metrics_path(path: str) -> None:
    """Raise unless `path` is absent, an empty file or a metrics file."""
    file = ArrowPath(path)
    if file.file_type == FileType.File:
        with file.open() as stream:
            prefix = stream.read(200)
        if not prefix or (prefix.startswith(b"{") and b'"exit_status"' in prefix):
            return
    if file.file_type != FileType.NotFound:
        raise CatsparkError(f"--metrics {path} exists and is not a catspark metrics file; choose another path")
