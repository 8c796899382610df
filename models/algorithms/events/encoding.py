"""The base of encodings of an entity's events. Their inputs are event columns, filtered to each row's past."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from pydantic import BeforeValidator, InstanceOf

from ...base.column_roles import ColumnRoles, get_label_roles, get_time_role
from ...base.encoding import ColumnEncoding
from ...base.fit_state import FitState
from ...base.params import NO_REFIT, HasTimeFormat, Name, define_param
from ...core.errors import CatsparkError, format_values
from ...core.filesystem import PathResolver
from ...core.hashing import compute_digest
from ...core.levels import find_representative_indices
from ...data.batch import Batch, EventSource, LocalEvents, RequiredInputs
from ...data.datetimes import MICROSECONDS_PER_DAY, TimeColumn
from ...data.schema import ATOMIC_KINDS, Schema
from ...statistics.base import Statistic

MAX_EVENTS = 1_000_000

_Events = Name | dict[Literal["table"], Name] | InstanceOf[LocalEvents] | None


def _wrap_local_events(events: Any) -> Any:
    return LocalEvents(events) if isinstance(events, pd.DataFrame | pa.Table) else events


@dataclass(frozen=True)
class EventBatch:
    """The past events of the rows of a batch, with one array element per event."""

    row_indices: np.ndarray
    times: np.ndarray
    ages: np.ndarray
    """The time from each event to its row's date, in days or, for numeric times, in their own unit."""
    unit: float
    values: Batch


@dataclass(frozen=True)
class EventWindow:
    columns: tuple[str, ...]
    time_column: str
    time_format: str | None
    date_column: TimeColumn | None
    horizon: float
    source: EventSource | None
    """None if each row holds its events as arrays."""
    time_zone: str | None

    @property
    def name(self) -> str:
        date_name = self.date_column and self.date_column.column
        return compute_digest(self.time_column, date_name, str(self.horizon), *filter(None, [self.time_zone]))

    @property
    def required_inputs(self) -> RequiredInputs:
        if self.source:
            inputs = RequiredInputs(event_sources=frozenset([self.source]))
        else:
            inputs = RequiredInputs.from_columns([self.time_column, *self.columns])
        return inputs | self.date_column.required_inputs if self.date_column else inputs

    def get_events(self, batch: Batch) -> EventBatch:
        return batch.get_or_compute(self, lambda: self._select_past_events(batch))

    def _select_past_events(self, batch: Batch) -> EventBatch:
        row_indices, values = self._flatten_events(batch)
        if self.date_column:
            is_number = self.date_column.is_number
        else:
            is_number = _is_numeric(values[self.time_column]) and not self.time_format
        time_column = TimeColumn(self.time_column, self.time_format, is_number, self.time_zone)
        times = time_column.read(Batch(len(row_indices), values))
        ages, is_past = np.zeros(len(times)), ~np.isnan(times)
        if self.date_column:
            dates = read_dates(self.date_column, batch)[row_indices]
            ages = dates - times
            # An event that has only a date may have occurred at any time of that day.
            has_ended = is_number | (times % MICROSECONDS_PER_DAY != 0) | (ages >= MICROSECONDS_PER_DAY)
            is_past = (ages > 0) & (times >= dates - time_column.convert_duration(self.horizon)) & has_ended
        past = np.flatnonzero(is_past)
        past_values = Batch(len(past), {column: values[column].take(past) for column in self.columns})
        unit = time_column.unit
        return EventBatch(row_indices[past], times[past], ages[past] / unit, unit, past_values)

    def _flatten_events(self, batch: Batch) -> tuple[np.ndarray, dict[str, pa.Array]]:
        names = [self.time_column, *self.columns]
        lists = [batch.events[self.source]] if self.source else [batch.values[name] for name in names]
        lists = [array.cast(pa.list_(pa.int64())) if pa.types.is_null(array.type) else array for array in lists]
        sizes, *other_sizes = (array.value_lengths().fill_null(0).to_numpy() for array in lists)
        if any((other != sizes).any() for other in other_sizes):
            raise CatsparkError(f"a row's arrays {format_values(names)} differ in length; use one element per event")
        if sizes.max(initial=0) > MAX_EVENTS:
            raise CatsparkError(f"an entity has over {MAX_EVENTS:,} events; filter the events, or split the entity")
        flat = lists[0].flatten().flatten() if self.source else [array.flatten() for array in lists]
        return np.repeat(np.arange(batch.size), sizes), dict(zip(names, flat))


def read_dates(date_column: TimeColumn, batch: Batch) -> np.ndarray:
    if np.isnan(dates := date_column.read(batch)).any():
        raise CatsparkError(f"a row has no date in {date_column.column!r}; fill or drop such rows")
    return dates


def _is_numeric(values: pa.Array) -> bool:
    return pa.types.is_integer(values.type) or pa.types.is_floating(values.type) or pa.types.is_decimal(values.type)


@dataclass(frozen=True)
class EventCodeCounts(Statistic):
    """The `key` and `level` of each code, and the number of `rows` whose past events contain it."""

    window: EventWindow
    column: str

    @property
    def name(self) -> str:
        return f"holders/{self.window.name}/{self.column}"

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.window.required_inputs

    def summarize(self, batch: Batch) -> pa.Table:
        events = self.window.get_events(batch)
        levels = events.values.get_levels(self.column)
        codes, keys = pd.factorize(levels.keys[levels.codes])
        rows = np.bincount(pd.unique(events.row_indices * len(keys) + codes) % max(len(keys), 1), minlength=len(keys))
        text = levels.text.take(levels.codes[find_representative_indices(codes)])
        return pa.table({"key": keys, "rows": rows, "level": text.cast(pa.large_string())})


class EventEncoding(ColumnEncoding, HasTimeFormat):
    events: Annotated[_Events, BeforeValidator(_wrap_local_events)] = define_param(
        None, "The event table: a frame, a path or {'table': name}. If unset, rows hold arrays of events.", NO_REFIT
    )
    entityCol: Name | None = define_param(None, "The column that links each row to its entity's events.", NO_REFIT)
    eventEntityCol: Name | None = define_param(None, "The events' entity column. Defaults to entityCol.", NO_REFIT)
    timeCol: Name = define_param("time", "The column that holds the time of each event.")
    dateCol: Name | None = define_param(None, "The column of each row's prediction time. Only earlier events are read.")

    @property
    def tags(self) -> frozenset[str]:
        return frozenset({"joining"} if self.events else ())

    @property
    def event_columns(self) -> list[str]:
        return self.inputs

    @property
    def horizon(self) -> float:
        """The maximum age of an event that is read."""
        return np.inf

    @property
    def source_columns(self) -> list[str]:
        columns = [self.entityCol] if self.events else [self.timeCol, *self.event_columns]
        return list(filter(None, [*columns, self.dateCol]))

    def check_schema(self, schema: Schema) -> None:
        if not self.events:
            schema.check_kinds([*self.event_columns, self.timeCol], ["array"], "use arrays of events, or set events")
        elif not self.entityCol:
            raise CatsparkError("set entityCol to the column that links rows to their events")
        else:
            schema.check_kinds([self.entityCol], ATOMIC_KINDS, "entityCol must hold scalar values")
        if self.dateCol:
            TimeColumn.from_schema(self.dateCol, self.timeFormat, schema)

    def check_date_column(self) -> None:
        if not self.dateCol:
            raise CatsparkError("set dateCol to the column of prediction dates, from which event ages are measured")

    def get_column_roles(self) -> ColumnRoles:
        time_role = get_time_role(self.timeZone, self.timeFormat)
        return [(self.entityCol, "category"), (self.dateCol, time_role), *get_label_roles(self, self.label_columns)]

    def get_event_roles(self) -> ColumnRoles:
        columns = self.event_columns
        roles: ColumnRoles = [(name, "category" if name in self.inputs else "number_or_text") for name in columns]
        time_role = get_time_role(self.timeZone, self.timeFormat)
        return [*roles, (self.eventEntityCol or self.entityCol, "category"), (self.timeCol, time_role)]

    def get_event_source(self, resolver: PathResolver) -> EventSource | None:
        if not (self.events and self.entityCol):
            return None
        source = self.events["table"] if isinstance(self.events, dict) else self.events
        names = self.entityCol, self.eventEntityCol or self.entityCol, (self.timeCol, *self.event_columns)
        return EventSource(source, isinstance(self.events, dict), *names, resolver)

    def get_window(self, schema: Schema, resolver: PathResolver) -> EventWindow:
        date = TimeColumn.from_schema(self.dateCol, self.timeFormat, schema, self.timeZone) if self.dateCol else None
        columns, source = tuple(self.event_columns), self.get_event_source(resolver)
        return EventWindow(columns, self.timeCol, self.timeFormat, date, self.horizon, source, self.timeZone)

    def get_count_statistic(self, column: str, schema: Schema) -> Statistic:
        return EventCodeCounts(self.get_window(schema, PathResolver()), column)

    def statistics(self, state: FitState) -> list[Statistic]:
        return [EventCodeCounts(self.get_window(state.schema, state.resolver), column) for column in self.inputs]
