"""Casting the text columns of a CSV table, where the job requires a type or the cast is lossless."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import duckdb

from ...models.core.errors import CatsparkError
from ...models.data.conversion import MISSING_NUMBERS
from ...models.data.datetimes import ISO_FORMAT, infer_time_formats
from .table import CsvTable

LevelRole = Literal["number_level", "double_level"]
"""A categorical column that was numeric at the fit, and may now hold text."""
Role = Literal["text", "label", "either", "any", "auto", "number", "double", "boolean", "time", "timestamp", LevelRole]
"""The type that a column must take.

- `label`: numeric if most values are numbers.
- `either`: as `label`, but text if a value has leading zeros, such as 007.
- `any`: numeric only if all values are numbers without leading zeros.
- `auto`: as `any`, but also text if the cast would merge levels. It is for columns that may be categorical.
- `double`: floating-point even if all values are integers.
- `time`: a timestamp or a number.
"""

_NUMERIC_ROLES: dict[Role, Role] = {"number_level": "number", "double_level": "double"}
_FULL_WIDTH, _ASCII = "０１２３４５６７８９．，＋－−", "0123456789.,+--"
_NO_BREAK_SPACES = "\u00a0\u202f"
_DATE_SAMPLE_SIZE = 20_000
_PLAIN_DECIMAL = r"-?(0|[1-9]\d*)(\.\d+)?"


def cast_columns(
    table: CsvTable, roles: Mapping[str, Role], default_role: Role | None, time_formats: dict[str, str]
) -> duckdb.DuckDBPyRelation:
    """Return the rows of `table`, with each column cast for its role.

    `roles` and `time_formats` are keyed by lower-case column name. `time_formats` resolves ambiguous dates, and the
    inferred formats are added to it.
    """
    expressions = []
    for index, name in enumerate(table.column_names):
        column = TextColumn(table, name, f"c{index}", time_formats)
        expressions.append(f"{column.build_cast_sql(roles.get(name.lower(), default_role))} AS {column.sql}")
    return table.database.sql(f"SELECT {', '.join(expressions)} FROM cells")


@dataclass(frozen=True)
class TextColumn:
    """A column of the table `cells`. Its methods take and return SQL expressions; `sql` is its identifier."""

    table: CsvTable
    name: str
    sql: str
    time_formats: dict[str, str]

    def build_cast_sql(self, role: Role | None) -> str:
        """Return the expression that casts the column for `role`."""
        if role is None:
            return self._cast_if_lossless()
        if role == "text" or (role in ("label", "either") and not self._is_mostly_numbers()):
            return self.sql
        text = self._number_text
        if role in _NUMERIC_ROLES:
            if self._is_integral(text) or (self._is_only_numbers() and not self._has_leading_zeros()):
                return self.build_cast_sql(_NUMERIC_ROLES[role])
            # Without trailing zeros, a number has the same level as at the fit.
            return rf"regexp_replace({text}, '^(-?(?:0|[1-9]\d*))(?:(\.\d*[1-9])0*|\.0+)$', '\1\2')"
        if role in ("either", "any", "auto") and self._has_leading_zeros():
            return self.sql
        if role in ("any", "auto") and not self._is_only_numbers():
            return self.sql
        if role == "auto" and self._has_equal_decimals():
            return self.sql
        if role == "boolean":
            return self._cast(text, "BOOLEAN", role)
        if role == "timestamp" or (role == "time" and not self._is_only_numbers()):
            return self._parse_timestamps()
        text = self._normalize_decimal_mark(text)
        return self._cast(text, "BIGINT" if role != "double" and self._is_integral(text) else "DOUBLE", "number")

    @cached_property
    def _ascii_text(self) -> str:
        """The text with ASCII digits and signs, and without no-break spaces between thousands."""
        is_non_ascii = f"strlen({self.sql}) > length({self.sql})"  # Much faster than the regular expression.
        if not self._find_value(f"{is_non_ascii} AND regexp_matches({self.sql}, '[{_FULL_WIDTH}{_NO_BREAK_SPACES}]')"):
            return self.sql
        translated = f"translate({self.sql}, '{_FULL_WIDTH}', '{_ASCII}')"
        return rf"regexp_replace({translated}, '[{_NO_BREAK_SPACES}](\d\d\d)', '\1', 'g')"

    @property
    def _number_text(self) -> str:
        """The text, or null for a marker in `MISSING_NUMBERS`."""
        markers = ", ".join(f"'{marker}'" for marker in MISSING_NUMBERS)
        return f"CASE WHEN lower({self._ascii_text}) NOT IN ({markers}) THEN {self._ascii_text} END"

    def _find_value(self, condition: str) -> str | None:
        rows = self.table.database.execute(f"SELECT {self.sql} FROM cells WHERE {condition} LIMIT 1").fetchall()
        return rows[0][0] if rows else None

    def _evaluate_aggregate(self, aggregate: str) -> bool:
        return bool(self.table.database.execute(f"SELECT {aggregate} FROM cells").fetchall()[0][0])

    def _is_integral(self, text: str) -> bool:
        return self._find_value(f"CAST(TRY_CAST({text} AS BIGINT) AS VARCHAR) IS DISTINCT FROM {text}") is None

    def _has_leading_zeros(self) -> bool:
        return bool(self._find_value(rf"regexp_full_match({self._ascii_text}, '0\d+')"))

    def _has_equal_decimals(self) -> bool:
        """Return whether two distinct decimal texts are equal as numbers, such as the codes 250.1 and 250.10."""
        text = self._ascii_text
        is_padded = f"ends_with({text}, '0') AND contains({text}, '.')"
        if not self._find_value(is_padded):
            return False
        padded = f"SELECT TRY_CAST({text} AS DOUBLE) FROM cells WHERE {is_padded}"
        groups = (
            f"SELECT 1 FROM cells WHERE contains({text}, '.') AND TRY_CAST({text} AS DOUBLE) IN ({padded}) "
            f"GROUP BY TRY_CAST({text} AS DOUBLE) HAVING min(strlen({text})) < max(strlen({text}))"
        )
        has_commas = f"bool_or(contains({text}, ','))"  # Then the points may separate thousands.
        return self._evaluate_aggregate(f"NOT {has_commas} AND EXISTS ({groups})")

    def _is_mostly_numbers(self) -> bool:
        is_number = rf"regexp_full_match({self._number_text}, '[-+$€£]? ?\.?\d[\d.,]*([eE][-+]?\d+)? ?[%€]?')"
        return self._evaluate_aggregate(f"avg({is_number}::INT) > 0.5")

    def _is_only_numbers(self) -> bool:
        """Return whether all values are numbers. Lists such as 3,17,4 and codes of 19 or more digits are not."""
        number = r"[-+]?(\d*[.,]?\d+([eE][-+]?\d+)?|\d{1,3}(,\d{3})+(\.\d*)?|\d{1,3}(\.\d{3})+(,\d*)?)"
        is_long_code = rf"regexp_full_match({self._ascii_text}, '\d{{19,}}')"
        has_other_text = self._find_value(f"NOT regexp_full_match({self._number_text}, '{number}') OR {is_long_code}")
        return not has_other_text and self._evaluate_aggregate(f"count({self._number_text})")

    def _parse_timestamps(self) -> str:
        text = f"CASE WHEN regexp_matches({self._ascii_text}, '[1-9]') THEN {self._ascii_text} END"
        query = f"SELECT DISTINCT {text} FROM cells ORDER BY hash({text}) LIMIT {_DATE_SAMPLE_SIZE}"
        candidates = list(infer_time_formats(self.table.database.sql(query).to_arrow_table()[0].combine_chunks()))
        if len(candidates) < 2:
            self.time_formats[self.name.lower()] = candidates[0] if candidates else ISO_FORMAT
        elif self.time_formats.get(self.name.lower()) not in candidates:
            value = self._find_value(f"{text} IS NOT NULL")
            raise CatsparkError(f"column {self.name!r} has {value!r}, with an ambiguous day and month; set timeFormat")
        if (time_format := self.time_formats[self.name.lower()]) != ISO_FORMAT:
            text = f"coalesce(try_strptime({text}, '{time_format}')::VARCHAR, {text} || '?')"
        return self._cast(text, "TIMESTAMPTZ", "timestamp")

    def _cast_if_lossless(self) -> str:
        """Cast to a number only if no text is lost: 007 stays text, and so do 1.1 and 1.10 if both occur."""
        text = self.sql
        has_other_text = self._find_value(f"NOT regexp_full_match({text}, '{_PLAIN_DECIMAL}')")
        if has_other_text or not self._evaluate_aggregate(f"count({text})"):
            return text
        if self._is_integral(text):
            return f"CAST({text} AS BIGINT)"
        number = f"CAST({text} AS DOUBLE)"
        is_exact = f"max(abs({number})) < 1e15 AND count(DISTINCT {text}) = count(DISTINCT {number})"
        return number if self._evaluate_aggregate(is_exact) else text

    def _normalize_decimal_mark(self, text: str) -> str:
        mark = self.table.options.decimal or self._infer_decimal_mark(text)
        if mark == ",":
            grouped = rf"regexp_full_match({text}, '[-+]?\d{{1,3}}(\.\d{{3}})+(,\d*)?') OR NOT contains({text}, '.')"
            return f"CASE WHEN {grouped} THEN replace(replace({text}, '.', ''), ',', '.') ELSE {text} || '?' END"
        grouped = rf"regexp_full_match({text}, '[-+]?\d{{1,3}}(,\d{{3}})+(\.\d*)?')"
        return f"CASE WHEN {grouped} THEN replace({text}, ',', '') ELSE {text} END" if mark else text

    def _infer_decimal_mark(self, text: str) -> str | None:
        """Return the decimal mark that a value shows unambiguously, or None if no normalization is needed."""
        may_be_thousands = rf"regexp_full_match({text}, '[-+]?[1-9]\d{{0,2}}([.,]\d{{3}})+')"
        point_decimal, comma_decimal = (
            self._find_value(rf"regexp_matches({text}, '[{mark}]\d+$') AND NOT {may_be_thousands}") for mark in ".,"
        )
        with_comma = self._find_value(f"contains({text}, ',')")
        if point_decimal or comma_decimal:
            return "," if not point_decimal else "." if with_comma else None
        dotted = self._find_value(f"contains({text}, '.')") if ";" in self.table.separators else None
        if (ambiguous := with_comma or dotted) and self._find_value(may_be_thousands):
            raise CatsparkError(
                f"column {self.name!r} contains {ambiguous!r}, whose separator may mark thousands or decimals; "
                "set input.options.decimal to '.' or ','"
            )
        return None

    def _cast(self, text: str, sql_type: str, type_name: str) -> str:
        if invalid := self._find_value(f"{text} IS NOT NULL AND TRY_CAST({text} AS {sql_type}) IS NULL"):
            remedy = "correct it, or list it in input.missing"
            raise CatsparkError(f"column {self.name!r} contains {invalid!r}, which is not a {type_name}; {remedy}")
        return f"CAST({text} AS {sql_type})"
