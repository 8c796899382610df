"""Conversion of an input column to the representation that it had at fit time, so that serving matches training."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..core.errors import CatsparkError
from ..core.levels import to_canonical_text
from .schema import ATOMIC_KINDS, NUMERIC_KINDS, Field, TextProfile, TextRules

TRIMMED_CHARACTERS = " \t\u00a0"
MISSING_NUMBERS = ("na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "\\n")
"""In a numeric column of a CSV file these texts are missing values, in any letter case."""
UTC_OFFSET_PATTERN = r":\d\d(\.\d+)? ?(Z|UTC|[-+]\d\d(:?\d\d)?)$"

_NUMBER_PATTERN = r"^[-+]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][-+]?\d+)?$"
_INTEGER_PATTERN = r"^(-?(?:0|[1-9]\d*))$"
_DECIMAL_INTEGER_PATTERN = r"^(-?(?:0|[1-9]\d*))\.0$"
_NUMBER_TYPES = ("integer", "float32", "float64", "decimal")
_TIME_TYPES = ("date", "timestamp")
_UTC_NAMES = ("UTC", "GMT", "UCT", "Z", "Zulu", "Universal", "+00:00")
_FLOAT32_DIGITS = 6
"""A float32 preserves any decimal number of this many significant digits."""


def is_utc(time_zone: str | None) -> bool:
    """Return whether wall-clock times in `time_zone` are UTC. A timestamp without a zone counts as UTC."""
    return time_zone is None or time_zone.removeprefix("Etc/") in _UTC_NAMES


@dataclass(frozen=True)
class Conversion:
    """The conversion of a column from its current type, `incoming`, to its type at fit time, `fitted`."""

    fitted: Field
    incoming: Field

    @cached_property
    def is_needed(self) -> bool:
        fitted, incoming = self.fitted, self.incoming
        if fitted.dtype is None or fitted.kind not in ATOMIC_KINDS or incoming.kind not in ATOMIC_KINDS:
            return False
        if fitted.text_rules not in (None, incoming.text_rules) or self._needs_reformatting:
            return True
        if {fitted.dtype, incoming.dtype} <= {"integer", "float64", "decimal"}:
            return False
        return fitted.dtype != incoming.dtype or self.has_ambiguous_time_zone

    @property
    def parses_text(self) -> bool:
        """Whether the fit parsed this column's text into numbers, so that text is valid input."""
        # The job's CSV reader has parsed numbers already. It leaves text only in a category with levels such as X17.
        is_parsed = bool(self.incoming.text_rules and self.incoming.text_rules.is_csv)
        expects_numbers = self.fitted.kind in NUMERIC_KINDS and self._rules.is_csv
        return self.incoming.kind == "text" and expects_numbers and not is_parsed

    @property
    def has_ambiguous_time_zone(self) -> bool:
        """Whether one side has wall-clock times, and the other has instants in a zone that is not UTC."""
        zones = self.fitted.time_zone, self.incoming.time_zone
        return None in zones and not all(map(is_utc, zones))

    @property
    def _rules(self) -> TextRules:
        return self.fitted.text_rules or TextRules()

    @property
    def _needs_reformatting(self) -> bool:
        """Whether either side is a CSV file, whose writer formatted the typed values. Other text must match exactly."""
        rules = self.incoming.text_rules
        return bool(self.fitted.text_profile) and (self._rules.is_csv or bool(rules and rules.is_csv))

    def convert_values(self, values: pa.Array) -> pa.Array:
        """Apply the conversions that are needed whether the column is read as levels, numbers or times."""
        if pa.types.is_null(values.type):
            return values
        if self.fitted.text_rules and self.incoming.dtype == "text":
            return _map_distinct(values, self._parse_text)
        if self._rules.is_csv and self._rules.missing:
            values = _map_distinct(values, self._nullify_markers)
        if self.fitted.dtype == "float32" and self.incoming.dtype == "float64":
            return _map_distinct(values, lambda distinct: distinct.cast(pa.float32(), safe=False))
        return values

    def convert_levels(self, values: pa.Array) -> pa.Array:
        """Return values whose canonical text is their level at fit time. `values` come from `convert_values`."""
        return values if pa.types.is_null(values.type) else _map_distinct(values, self._convert_distinct_levels)

    def preserves_level(self, value: object) -> bool:
        """Return True only if the conversion is certain to leave the level of the Python `value` unchanged."""
        rules, profile = self._rules, self.fitted.text_profile
        if value is None:
            return True
        if not (type(value) is str and self.fitted.dtype == "text"):
            return type(value) is int and self.fitted.dtype == "integer" and not rules.missing
        if value in rules.missing or not value or value != value.strip(TRIMMED_CHARACTERS):
            return False
        has_other_format = value.endswith(".0") or (value.lower() in ("true", "false"))
        return not (profile and (profile.has_decimal_integers or has_other_format))

    def check_precision(self, values: pa.Array) -> None:
        """Raise if `values` are float32 and may have lost digits that distinguished them at the fit."""
        if not pa.types.is_float32(values.type) or self.fitted.dtype == "float32":
            return
        numbers = pc.unique(values).to_numpy(zero_copy_only=False)
        numbers = numbers[np.isfinite(numbers) & ~((numbers == np.trunc(numbers)) & (np.abs(numbers) < 2**24))]
        shortened = np.char.mod(f"%.{_FLOAT32_DIGITS}g", numbers).astype(np.float32)
        if (inexact := numbers[(shortened != numbers) | (np.abs(numbers) >= 2**24)]).size:
            raise self._create_type_error(f"{inexact[0]} may have lost digits")

    def create_time_zone_error(self) -> CatsparkError:
        remedy = "cast the column to the fitted type (in pandas, use Series.dt.tz_localize), or fit with timeZone set"
        return self._create_type_error("the time zone of the values is ambiguous", remedy)

    def _create_type_error(self, cause: str, remedy: str = "cast the column to the fitted type") -> CatsparkError:
        types = f"had the type {self.fitted.type_name} at the fit and has the type {self.incoming.type_name} now"
        return CatsparkError(f"column {self.fitted.name!r} {types}, and {cause}; {remedy}")

    def _nullify_markers(self, values: pa.Array) -> pa.Array:
        markers = pa.array([*self._rules.missing, *[""] * self._rules.is_csv], pa.string())
        return pc.if_else(pc.is_in(to_canonical_text(values), markers), None, values)

    def _parse_text(self, text: pa.Array) -> pa.Array:
        rules = self._rules
        text = text.cast(pa.string())
        text = pc.utf8_trim(text, TRIMMED_CHARACTERS) if rules.is_csv else text
        text = self._nullify_markers(text)
        if rules.time_format and self.fitted.dtype == "timestamp":
            return self._parse_times(text, rules.time_format)
        if not self.parses_text:
            return text
        text = pc.if_else(pc.is_in(pc.utf8_lower(text), pa.array(MISSING_NUMBERS)), None, text)
        if self.fitted.dtype == "boolean":
            return self._parse_booleans(text)
        try:
            return text.cast(pa.int64())
        except pa.ArrowInvalid:
            # Non-numeric text is kept. It becomes an unseen level, or an error where a number is required.
            is_numeric = pc.all(pc.match_substring_regex(text, _NUMBER_PATTERN), min_count=0).as_py()
            return text.cast(pa.float64()) if is_numeric else text

    def _check_converted(self, values: pa.Array, converted: pa.Array, expected: str) -> None:
        if len(invalid := values.filter(pc.and_(values.is_valid(), converted.is_null()))):
            raise self._create_type_error(f"{invalid[0].as_py()!r} is not {expected}")

    def _parse_booleans(self, values: pa.Array) -> pa.Array:
        text = pc.utf8_lower(to_canonical_text(values))
        booleans = pa.array([True, True, False, False]).take(pc.index_in(text, pa.array(["true", "1", "false", "0"])))
        self._check_converted(text, booleans, "a boolean")
        return booleans

    def _parse_times(self, text: pa.Array, time_format: str) -> pa.Array:
        series = text.to_pandas()
        times = pd.to_datetime(series, format=time_format, errors="coerce", utc=True)
        iso_times = pd.to_datetime(series, format="ISO8601", errors="coerce", utc=True)
        timestamps = pa.array(times.dt.as_unit("us").fillna(iso_times.dt.as_unit("us")))
        has_digit = pc.match_substring_regex(text, "[1-9]")  # Text such as `unknown` or 0000-00-00 is a missing time.
        self._check_converted(pc.if_else(has_digit, text, None), timestamps, "a time")
        return timestamps

    def _convert_distinct_levels(self, values: pa.Array) -> pa.Array:
        fitted_type, incoming_type = self.fitted.dtype, self.incoming.dtype
        self.check_precision(values)
        if fitted_type == "boolean":
            return self._parse_booleans(values)
        if fitted_type == "text":
            return self._convert_to_text(values)
        if fitted_type in _NUMBER_TYPES and incoming_type in (*_NUMBER_TYPES, "boolean", "text"):
            return self._convert_to_numbers(values)
        if fitted_type in _TIME_TYPES and incoming_type in (*_TIME_TYPES, "text"):
            return self._convert_to_times(values)
        if incoming_type in (fitted_type, "text") or values.null_count == len(values):
            return values
        raise self._create_type_error("the two types have no values in common")

    def _convert_to_numbers(self, values: pa.Array) -> pa.Array:
        if pa.types.is_boolean(values.type):
            return values.cast(pa.int8())
        if not (pa.types.is_string(values.type) or pa.types.is_large_string(values.type)):
            return values
        text = pc.replace_substring_regex(values.cast(pa.string()), _DECIMAL_INTEGER_PATTERN, r"\1")
        # Integers stay text, since a float would round the long ones.
        is_float = pc.and_not(*(pc.match_substring_regex(text, p) for p in (_NUMBER_PATTERN, _INTEGER_PATTERN)))
        floats = pc.if_else(is_float, text, None).cast(pa.float32() if self.fitted.dtype == "float32" else pa.float64())
        return pc.coalesce(to_canonical_text(floats), text)

    def _convert_to_times(self, values: pa.Array) -> pa.Array:
        is_text = not pa.types.is_temporal(values.type)
        if is_text:
            text = values.cast(pa.string())
            values = self._parse_times(text, "ISO8601")
            has_offsets = pc.all(pc.match_substring_regex(text, UTC_OFFSET_PATTERN), min_count=0).as_py()
            if not (has_offsets or is_utc(self.fitted.time_zone)):
                raise self.create_time_zone_error()
        if self.fitted.dtype == "date":
            return self._convert_to_dates(values)
        if pa.types.is_date(values.type):
            midnights, time_zone = values.cast(pa.timestamp("us")), self.fitted.time_zone or "UTC"
            return pc.assume_timezone(midnights, time_zone, ambiguous="earliest", nonexistent="latest")
        if self.has_ambiguous_time_zone and not is_text:
            raise self.create_time_zone_error()
        return values

    def _convert_to_dates(self, values: pa.Array) -> pa.Array:
        if pa.types.is_date(values.type):
            return values
        if values.type.tz:
            values = pc.local_timestamp(values.cast(pa.timestamp(values.type.unit, self.incoming.time_zone or "UTC")))
        is_midnight = pc.equal(values, pc.floor_temporal(values, unit="day"))
        dates = pc.if_else(is_midnight, values, None).cast(pa.date32())
        self._check_converted(values, dates, "a date at midnight")
        return dates

    def _convert_to_text(self, values: pa.Array) -> pa.Array:
        text, incoming_type = to_canonical_text(values), self.incoming.dtype
        if incoming_type == "text" and not self._needs_reformatting:
            return text
        profile = self.fitted.text_profile or TextProfile()
        if incoming_type in _NUMBER_TYPES:
            is_short = pc.and_(pc.ascii_is_decimal(text), pc.less(pc.binary_length(text), profile.zero_padded_length))
            if len(unpadded := text.filter(is_short)):
                raise self._create_type_error(f"{unpadded[0].as_py()} may have lost leading zeros")
        has_counterpart = {"boolean": bool(profile.booleans), "date": profile.has_iso_dates, "timestamp": False}
        if self.fitted.text_profile and not has_counterpart.get(str(incoming_type), True) and len(text.drop_null()):
            raise self._create_type_error(f"the fit saw no text such as {text.drop_null()[0].as_py()!r}")
        return _reformat_text(text, profile)


def _reformat_text(text: pa.Array, profile: TextProfile) -> pa.Array:
    """Format booleans and integers as they were at fit time, if `profile` records only one format for them."""
    for literal in ("true", "false"):
        if len(variants := [variant for variant in profile.booleans if variant.lower() == literal]) == 1:
            text = pc.if_else(pc.equal(pc.utf8_lower(text), literal), variants[0], text)
    if profile.has_decimal_integers and not profile.has_integers:
        return pc.replace_substring_regex(text, _INTEGER_PATTERN, r"\1.0")
    if profile.has_integers and not profile.has_decimal_integers:
        return pc.replace_substring_regex(text, _DECIMAL_INTEGER_PATTERN, r"\1")
    return text


def _map_distinct(values: pa.Array, convert: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """Call `convert` once on the distinct values. Text results stay dictionary-encoded."""
    if pa.types.is_dictionary(values.type):
        # An unused dictionary entry must not raise an error.
        used = pc.dictionary_encode(values.indices)
        indices, distinct = used.indices, values.dictionary.take(used.dictionary)
    else:
        encoded = pc.dictionary_encode(values)
        indices, distinct = encoded.indices, encoded.dictionary
    converted = convert(distinct)
    if pa.types.is_string(converted.type):
        return pa.DictionaryArray.from_arrays(indices, converted, safe=False)
    return converted.take(indices)
