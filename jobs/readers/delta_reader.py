"""Reading a Delta table at one version, or only the rows that a model has not counted."""

import re
from collections.abc import Callable, Sequence

from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession

from ...models.core.errors import CatsparkError
from ...models.core.filesystem import StoragePath
from ...models.runtime.persistence import ConcurrentWriteError
from ..config.job_file import Input
from ..storage.delta_tables import TIME_TRAVEL_FORBIDDEN, read_delta, read_detail, read_history
from ..storage.lineage import Origin
from .dataset import JobDataset
from .delta_stream import read_appended_rows


def open_delta(
    location: Input,
    input_format: str,
    session: SparkSession,
    counted: Sequence[Origin],
    create_scratch_directory: Callable[[], StoragePath],
) -> JobDataset | None:
    """Open a Delta table, or return None if `location` is not one. The caller applies `where` and `missing`."""
    if input_format not in ("delta", "table"):
        return None
    try:
        newest_version = _read_newest_version(location, session)
    except CatsparkError:
        if input_format == "table":  # A view, or a table in another format.
            return None
        raise
    # The version is pinned, since the fit and the transform must see the same rows.
    version = location.version
    if version is None and "timestampAsOf" not in location.options:
        version = newest_version
    origin = Origin(place=str(location), where=location.where, table=read_detail(location, session).id, version=version)
    since = origin.find_counted_version(counted)
    if since is not None and version is not None and version <= since:
        return _create_increment(read_delta(location, session).limit(0), origin, since, since)
    if since is not None and location.version is None and not location.options:
        increment = read_appended_rows(location, since, session, create_scratch_directory())
        if increment:
            return _create_increment(increment[0], origin, since, increment[1])
    try:
        frame = read_delta(location, session, version, location.options)
        _ = frame.schema  # Spark Connect analyzes a plan only on demand.
    except PySparkException as error:
        if location.version is not None or not re.search(TIME_TRAVEL_FORBIDDEN, str(error)):
            raise
        frame, origin.isUnpinned = read_delta(location, session, options=location.options), True
    return JobDataset(frame, input_format if version is None else f"{input_format}, version {version}", origin=origin)


def verify_unchanged(location: Input, origin: Origin, session: SparkSession) -> None:
    """Raise if a table that could not be pinned has had a commit since it was opened."""
    if origin.isUnpinned and _read_newest_version(location, session) != origin.version:
        raise ConcurrentWriteError(
            f"{location} changed while it was read, and its row filter or column mask forbids time travel; try again"
        )


def _read_newest_version(location: Input, session: SparkSession) -> int:
    return read_history(location, session, limit=1)[0].version


def _create_increment(frame: DataFrame, origin: Origin, since: int, version: int) -> JobDataset:
    origin = origin.model_copy(update={"since": since, "version": version})
    return JobDataset(frame, f"delta, from version {since} to {version}", origin=origin)
