"""Opening the event tables of a job's encoders, with the same readers as its input."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...encoders.engine.execution.events import override_event_source
from ...models.base.encoding import ColumnEncoding, Encoding
from ...models.core.filesystem import PathResolver
from ...models.runtime.manifest import parse_encoding
from ..config.job_file import Input, Job
from .read_schema import get_event_read_schema
from .reader import Reader


def _find_event_tables(encoding: Encoding) -> Iterator[tuple[ColumnEncoding, Input]]:
    for part in encoding.get_parts():
        if (events := part.get_event_source(PathResolver())) and isinstance(events.source, str):
            yield part, Input(table=events.source) if events.is_table else Input(path=events.source)


def list_event_locations(job: Job) -> list[Input | None]:
    locations = [location for _, location in _find_event_tables(parse_encoding(job.to_manifest()))]
    return [*locations, job.apply.events if job.apply else None]


def open_events(
    encoding: Encoding, reader: Reader, saved_options: Mapping[str, Any], override: Input | None = None
) -> dict[str, Any]:
    """Open each event table, or `override` instead. Return the read options, which become a later `saved_options`."""
    read_options = {}
    for part, location in _find_event_tables(encoding):
        if event_source := part.get_event_source(PathResolver()):
            read_schema = get_event_read_schema(part, saved_options.get(str(location), {}))
            dataset = reader.open(override or location, read_schema)
            reader.cleanup.enter_context(override_event_source(event_source, dataset.frame))
            read_options[str(location)] = dataset.read_options
    return read_options
