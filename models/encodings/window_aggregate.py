"""The encoding of `WindowAggregateEncoder`, which aggregates an entity's numeric events before each row's date."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Literal

import pyarrow as pa
from pydantic import Field

from ..algorithms.events.encoding import EventEncoding, read_dates
from ..algorithms.events.window_kernel import WindowAggregateKernel
from ..base.aggregate_params import DISTINCT_ELEMENTS, HasFillValue
from ..base.column_roles import ColumnRoles
from ..base.feature import Feature
from ..base.fit_state import FitState
from ..base.params import define_param
from ..base.recency import Duration
from ..base.registry import register_encoding
from ..core.errors import CatsparkError
from ..data.batch import Batch, RequiredInputs
from ..data.datetimes import TimeColumn
from ..data.schema import Schema
from ..statistics.base import Statistic

_StatisticName = Literal["count", "sum", "mean", "min", "max", "last", "recency"]


@register_encoding
class WindowAggregate(EventEncoding, HasFillValue):
    name = "WindowAggregateEncoder"
    kind = "windows"
    freeze_mode = "nothing"

    windows: Annotated[list[Duration], Field(min_length=1)] = define_param(
        [30, 90, 365], "The maximum event age of each window, in days or in the units of a numeric time."
    )
    statistics: Annotated[list[_StatisticName], Field(min_length=1), DISTINCT_ELEMENTS] = define_param(  # type: ignore[assignment]
        ["count", "sum", "mean", "min", "max", "last", "recency"],
        "The statistics of each window. 'recency', the time since the last event, occurs once for each input.",
    )

    @property
    def horizon(self) -> float:
        return float(self.windows[-1])

    def check_schema(self, schema: Schema) -> None:
        super().check_schema(schema)
        self.check_date_column()
        if any(start >= end for start, end in pairwise(self.windows)):
            raise CatsparkError(f"windows must be strictly increasing, but got {self.windows}; sort them")

    def get_event_roles(self) -> ColumnRoles:
        return [(name, "number" if name in self.inputs else role) for name, role in super().get_event_roles()]

    def list_statistics(self, state: FitState) -> list[Statistic]:
        date_column = self.get_window(state.schema, state.resolver).date_column
        assert date_column
        return [DatedRowCount(date_column)]

    def features(self, state: FitState) -> list[Feature]:
        events, has_recency = self.get_window(state.schema, state.resolver), "recency" in self.statistics
        assert events.date_column
        names: list[str] = [name for name in self.statistics if name != "recency"]
        elements = [f"{name}_{window:.15g}" for window in self.windows for name in names] + ["recency"] * has_recency
        settings = self.windows, names, has_recency, self.fillValue
        kernels = [WindowAggregateKernel(events, events.date_column, column, *settings) for column in self.inputs]
        return [Feature(kernel.column, kernel, len(elements), element_names=elements) for kernel in kernels]


@dataclass(frozen=True)
class DatedRowCount(Statistic):
    """The number of `rows`. The features learn nothing from them, but the fit must reject rows without a valid date."""

    date_column: TimeColumn

    @property
    def name(self) -> str:
        return f"dated_rows/{self.date_column.name}"

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.date_column.required_inputs

    def summarize(self, batch: Batch) -> pa.Table:
        return pa.table({"key": [0], "rows": [len(read_dates(self.date_column, batch))]})
