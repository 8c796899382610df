"""The encoding of `DateEncoder`, which extracts calendar components from dates and timestamps."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from ..base.column_roles import ColumnRole, get_time_role
from ..base.encoding import ColumnEncoding
from ..base.feature import Feature
from ..base.fit_state import FitState
from ..base.kernels import Block
from ..base.params import HasTimeFormat, define_param
from ..base.registry import register_encoding
from ..core.arrays import iterate_slices
from ..data.batch import Batch, RequiredInputs
from ..data.datetimes import MICROSECONDS_PER_DAY, TIME_KINDS, TimeColumn
from ..data.schema import Schema
from ..matching.row_matcher import TrainingRows

DatePart = Literal["year", "month", "day", "weekday", "hour", "missing"]
_PERIODS = {"month": 12, "day": 31, "weekday": 7, "hour": 24}
_CALENDAR_EXTRACTORS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "month": lambda dates: dates.astype("M8[M]").astype(int) % 12 + 1,
    "day": lambda dates: (dates - dates.astype("M8[M]")).astype(int) + 1,
    "weekday": lambda dates: (dates.astype(int) + 3) % 7 + 1,
}


@register_encoding
class Date(ColumnEncoding, HasTimeFormat):
    name = "DateEncoder"
    kind = "date"

    dateParts: Annotated[list[DatePart], Field(min_length=1)] = define_param(
        ["year", "month", "day", "weekday", "hour", "missing"], "The date components to output, in order."
    )
    cyclic: bool = define_param(False, "Whether to output each periodic component as a sine and a cosine.")

    def check_schema(self, schema: Schema) -> None:
        kinds = TIME_KINDS if self.timeFormat else ("timestamp", "atomic", "text")
        schema.check_kinds(self.inputs, kinds, "use dates or timestamps, or set timeFormat for numbers like 20240131")

    def get_input_role(self, column: str) -> ColumnRole:
        return get_time_role(self.timeZone, self.timeFormat)

    def features(self, state: FitState) -> list[Feature]:
        cyclic_names = {part: [f"{part}_sin", f"{part}_cos"] for part in _PERIODS if self.cyclic}
        names = [name for part in self.dateParts for name in cyclic_names.get(part, [part])]
        time_columns = (TimeColumn(column, self.timeFormat, False, self.timeZone) for column in self.inputs)
        kernels = (DateKernel(time_column, self.dateParts, self.cyclic) for time_column in time_columns)
        return [Feature(kernel.time_column.column, kernel, len(names), element_names=names) for kernel in kernels]


@dataclass(frozen=True)
class DateKernel:
    time_column: TimeColumn
    parts: list[DatePart]
    cyclic: bool

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.time_column.required_inputs

    @property
    def _missing_row(self) -> list[bool]:
        return [part == "missing" for part in self.parts for _ in range(2 if self.cyclic and part in _PERIODS else 1)]

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        times = self.time_column.read(batch)
        block = np.empty((len(times), len(self._missing_row)))
        batch.map_items(lambda rows: self._fill_block(times[rows], block[rows]), list(iterate_slices(len(times))))
        return block

    def _fill_block(self, times: np.ndarray, block: np.ndarray) -> None:
        is_missing = np.isnan(times)
        for index, column in enumerate(self._iterate_columns(np.where(is_missing, 0, times).astype(np.int64))):
            block[:, index] = column
        block[is_missing] = self._missing_row

    def _iterate_columns(self, microseconds: np.ndarray) -> Iterator[np.ndarray | float]:
        """Yield each output column for times that are not missing."""
        days = microseconds // int(MICROSECONDS_PER_DAY)
        for part in self.parts:
            if part == "missing":
                yield 0.0
            elif part == "year":
                years = 1970 + microseconds / (365.2425 * MICROSECONDS_PER_DAY)
                yield (years - 2020) / 10 if self.cyclic else years
            elif part == "hour":
                hours = (microseconds - days * int(MICROSECONDS_PER_DAY)) / (MICROSECONDS_PER_DAY / 24)
                yield from self._encode_periodic(part, hours)
            else:
                yield from self._encode_periodic(part, _extract_calendar_part(part, days))

    def _encode_periodic(self, part: DatePart, values: np.ndarray) -> list[np.ndarray]:
        if not self.cyclic:
            return [values]
        angles = 2 * np.pi / _PERIODS[part] * values
        return [np.sin(angles), np.cos(angles)]


def _extract_calendar_part(part: DatePart, days: np.ndarray) -> np.ndarray:
    """Return `part` of each day since the Unix epoch. Calendar conversion is slow, so it runs once per day in range."""
    extract, first_day, last_day = _CALENDAR_EXTRACTORS[part], days.min(), days.max()
    if last_day - first_day >= len(days):
        return extract(days.view("M8[D]"))
    return extract(np.arange(first_day, last_day + 1).view("M8[D]")).take(days - first_day)
