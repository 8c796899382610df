"""Indexing the events of window aggregates for local scoring."""

from ..algorithms.events.history import EventTableIndex, EventValues
from ..data.batch import EventSource
from .local_dataset import open_events


def index_local_events(source: EventSource, statistics: list[EventValues]) -> dict[EventValues, EventTableIndex]:
    """Return the index of each statistic. A model reads its events only once."""
    indexes = source.cache.setdefault("table indexes", {})
    if missing := [statistic for statistic in statistics if statistic not in indexes]:
        tables = open_events(source).scan(missing)
        indexes |= {statistic: EventTableIndex.from_table(tables.get(statistic.name)) for statistic in missing}
    return indexes
