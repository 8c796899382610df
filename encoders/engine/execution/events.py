"""Resolving an event source to a Spark frame."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import uuid4

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, SparkSession

from ....models.core.errors import CatsparkError
from ....models.core.filesystem import is_delta, to_spark_path
from ....models.data.batch import EventSource, LocalEvents
from ..transport.filesystem import escape_glob, resolve_path
from ..transport.session_state import get_session_state


def register_event_view(events: DataFrame) -> dict[str, str]:
    """Register `events` as a view that lasts as long as the session, because a param cannot hold a frame."""
    events.createTempView(name := f"catspark_events_{uuid4().hex}")
    return {"table": name}


@contextmanager
def override_event_source(event_source: EventSource, events: DataFrame) -> Iterator[None]:
    """Resolve `event_source` to `events` in that frame's session. A job reads more formats than a stage does."""
    overrides = get_session_state(events.sparkSession).event_overrides
    overrides[event_source] = events
    try:
        yield
    finally:
        overrides.pop(event_source, None)


def read_event_frame(event_source: EventSource, session: SparkSession) -> DataFrame:
    if event_source in (overrides := get_session_state(session).event_overrides):
        return overrides[event_source]
    if isinstance(source := event_source.source, LocalEvents):
        raise CatsparkError("on Spark, events takes a Spark frame, a path or a table; convert it with createDataFrame")
    try:
        if event_source.is_table:
            events = session.table(source)
        elif is_delta(directory := resolve_path(source, session)):
            events = session.read.load(to_spark_path(directory), "delta")
        else:
            events = session.read.parquet(escape_glob(to_spark_path(directory)))
        _ = events.schema  # Connect resolves a frame lazily.
    except AnalysisException:
        raise CatsparkError(f"events={source!r} was not found in this session; call setEvents") from None
    return events
