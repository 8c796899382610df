"""Collecting and broadcasting the events of window aggregates, which avoids shuffling the rows and copying events."""

from functools import partial

from pyspark.sql import DataFrame, SparkSession

from ....models.algorithms.events.history import EventTableIndex, EventValues
from ....models.algorithms.events.window_kernel import attach_event_indexes
from ....models.base.plan import Runnable, TransformPlan
from ....models.data.batch import EventSource
from .dataset import SparkDataset
from .events import read_event_frame
from .routes import get_forced_route

MAX_COLLECTED_VALUES = 2**24


def broadcast_events(plan: Runnable, frame: DataFrame) -> Runnable:
    """Return `plan` with the events of its window aggregates. A stream joins them, to see new ones in each batch."""
    if not (isinstance(plan, TransformPlan) and plan.required_inputs.event_sources) or frame.isStreaming:
        return plan
    if get_forced_route(frame.sparkSession, "transform") == "join":
        return plan
    return attach_event_indexes(plan, partial(_index_events, frame.sparkSession))


def _index_events(
    session: SparkSession, source: EventSource, statistics: list[EventValues]
) -> dict[EventValues, EventTableIndex]:
    events = SparkDataset(read_event_frame(source, session))
    source.validate_schema(events.schema)
    if events.frame.isStreaming or events.frame.count() * len(statistics) > MAX_COLLECTED_VALUES:
        return {}
    tables = events.scan(statistics)
    return {statistic: EventTableIndex.from_table(tables.pop(statistic.name, None)) for statistic in statistics}
