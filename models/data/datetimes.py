"""Parsing of date and time columns in their common formats."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..core.errors import CatsparkError
from ..core.hashing import compute_digest
from ..core.levels import Levels, to_microseconds
from .batch import Batch, RequiredInputs
from .conversion import UTC_OFFSET_PATTERN
from .schema import Kind, Schema

MICROSECONDS_PER_DAY = 86_400e6
"""Times are in microseconds, which a float64 represents exactly for about three centuries around 1970."""
TIME_KINDS: tuple[Kind, ...] = ("timestamp", "atomic", "text", "number", "decimal")
ISO_FORMAT = "ISO8601"

_TIME_SUFFIXES = ("", " %H:%M:%S", " %H:%M", " %I:%M:%S %p", " %I:%M %p")
_MONTH_NAME_DATES = ("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y", "%d-%b-%y")
_UNAMBIGUOUS_DATES = ("%Y/%m/%d", "%d.%m.%Y", *_MONTH_NAME_DATES)
_AMBIGUOUS_DATES = ("%m/%d/%Y", "%d/%m/%Y", "%m-%d-%Y", "%d-%m-%Y", "%m/%d/%y", "%d/%m/%y")
_UNAMBIGUOUS_FORMATS = [date + suffix for date in _UNAMBIGUOUS_DATES for suffix in _TIME_SUFFIXES]
_AMBIGUOUS_FORMATS = [date + suffix for date in _AMBIGUOUS_DATES for suffix in _TIME_SUFFIXES]


def clean_time_text(text: pa.Array) -> pa.Array:
    """Trim `text`, and replace values that cannot be dates, such as `unknown` or 0000-00-00, with null."""
    return pc.if_else(pc.match_substring_regex(text, "[1-9]"), pc.utf8_trim_whitespace(text), None)


def parse_times(text: pa.Array, time_format: str) -> np.ndarray:
    """Return microseconds since the Unix epoch, and NaN where `text` does not match `time_format`."""
    if time_format == ISO_FORMAT:  # Without this filter, 1986 and 1.5 would be parsed as dates.
        text = pc.if_else(pc.match_substring_regex(text, r"^\d{4}-\d\d?-\d"), text, None)
    try:
        instants = pd.to_datetime(text.to_pandas(), format=time_format, errors="coerce", utc=True)
    except ValueError as error:
        remedy = "use a pattern such as '%d/%m/%Y'"
        raise CatsparkError(f"timeFormat {time_format!r} is not a strptime pattern ({error}); {remedy}") from None
    return _to_float_microseconds(pa.array(instants))


def infer_time_formats(text: pa.Array) -> Iterator[str]:
    """Yield the formats that parse all non-null values. Several results mean that day and month are ambiguous."""
    text = text.drop_null()
    if len(text) and pc.all(pc.match_substring_regex(text[:20], r"^(\w+[-./, ]+){2}\d+([ T].*)?$")).as_py():
        for time_format in (ISO_FORMAT, *_UNAMBIGUOUS_FORMATS, *_AMBIGUOUS_FORMATS):
            if not any(np.isnan(parse_times(part, time_format)).any() for part in (text[:1], text)):
                yield time_format
                if time_format not in _AMBIGUOUS_FORMATS:
                    return


def _has_utc_offset(text: pa.Array) -> np.ndarray:
    """Return a mask of the values that have a UTC offset or are null, and so have no ambiguous time zone."""
    has_offset = pc.match_substring_regex(clean_time_text(text), UTC_OFFSET_PATTERN)
    return has_offset.fill_null(True).to_numpy(zero_copy_only=False)


def _to_float_microseconds(instants: pa.Array) -> np.ndarray:
    return to_microseconds(instants).cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False, writable=True)


@dataclass(frozen=True)
class TimeColumn:
    """A time column. Numbers are read unchanged, and other values as wall-clock microseconds since the Unix epoch."""

    column: str
    time_format: str | None
    is_number: bool
    time_zone: str | None = None
    """None means UTC, and rejects input whose zone is ambiguous."""

    @classmethod
    def from_schema(cls, column: str, time_format: str | None, schema: Schema, time_zone: str | None = None) -> Self:
        schema.check_kinds([column], TIME_KINDS, "give dates, timestamps or numbers")
        return cls(column, time_format, schema[column].kind in ("number", "decimal") and not time_format, time_zone)

    @property
    def name(self) -> str:
        return compute_digest(self.column, self.time_format, self.is_number, self.time_zone)

    @property
    def unit(self) -> float:
        """The length of a time span of 1: one day in microseconds, or 1 if the times are numbers."""
        return 1.0 if self.is_number else MICROSECONDS_PER_DAY

    def convert_duration(self, duration: float) -> float:
        """Return `duration` in the unit of `read`. Days become whole microseconds, so 1 / 24 is exactly an hour."""
        return duration if self.is_number or not duration else max(float(np.rint(duration * self.unit)), 1.0)

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns(values=[self.column])

    def read(self, batch: Batch) -> np.ndarray:
        """Return the times as float64, with NaN for null."""
        return batch.get_or_compute(self, lambda: self._read_times(batch))

    def _read_times(self, batch: Batch) -> np.ndarray:
        values, conversion = batch.values[self.column], batch.conversions.get(self.column.lower())
        if conversion:
            conversion.check_precision(values)
        if self.is_number:
            return batch.get_numbers(self.column)
        is_ambiguous = conversion and conversion.has_ambiguous_time_zone and not self.time_zone
        if pa.types.is_timestamp(values.type) or pa.types.is_date(values.type):
            if conversion and is_ambiguous:
                raise conversion.create_time_zone_error()
            return self._to_wall_clock(values) if getattr(values.type, "tz", None) else _to_float_microseconds(values)
        # `batch.get_levels` would convert the text without regard to `time_format`.
        levels = Levels.from_array(values) if conversion else batch.get_levels(self.column)
        if conversion and is_ambiguous and not _has_utc_offset(levels.text)[levels.codes].all():
            raise conversion.create_time_zone_error()
        return self._parse_levels(levels)

    def _to_wall_clock(self, instants: pa.Array) -> np.ndarray:
        if self.time_zone:
            instants = pc.local_timestamp(instants.cast(pa.timestamp("us", self.time_zone), safe=False))
        return _to_float_microseconds(instants)

    def _parse_levels(self, levels: Levels) -> np.ndarray:
        text, times = clean_time_text(levels.text), np.full(len(levels.text), np.nan)
        unparsed = np.flatnonzero(text.is_valid())
        for time_format in filter(None, [self.time_format, ISO_FORMAT, *_UNAMBIGUOUS_FORMATS]):
            if len(unparsed):
                times[unparsed] = parse_times(text.take(unparsed), time_format)
                unparsed = unparsed[np.isnan(times[unparsed])]
        if len(unparsed) and (invalid := np.intersect1d(unparsed, levels.codes)).size:
            value, remedy = text[invalid[0]].as_py(), "correct the value, or set timeFormat, such as '%d/%m/%Y'"
            raise CatsparkError(f"column {self.column!r} holds {value!r}, which is not clearly a date; {remedy}")
        if self.time_zone:
            is_instant = _has_utc_offset(text) & ~np.isnan(times)
            instants = pa.array(times[is_instant].astype(np.int64), pa.timestamp("us", "UTC"))
            times[is_instant] = self._to_wall_clock(instants)
        return times.take(levels.codes)
