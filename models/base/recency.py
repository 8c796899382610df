"""The params that restrict a row to recent earlier rows, and the span of time that they define for each row."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from ..core.errors import CatsparkError
from ..data.batch import Batch
from ..data.datetimes import TimeColumn
from ..data.schema import Schema
from .params import SHARED, HasTimeFormat, Name, NonNegative, define_param

Duration = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class HasRecencyParams(HasTimeFormat):
    timeCol: Name | None = define_param(None, "The time column; a row is encoded from earlier rows only.", SHARED)
    gap: NonNegative = define_param(0, "The delay until a row is available, in days or in a numeric timeCol's units.")
    window: Duration | None = define_param(
        None, "A row at time t reads only the rows in [t - gap - window, t - gap). The unit is that of gap."
    )
    halfLife: Duration | None = define_param(
        None, "The age, measured from t - gap, at which a row's weight is halved. The unit is that of gap."
    )


def check_recency_params(params: HasRecencyParams) -> None:
    for name in () if params.timeCol else ("gap", "window", "halfLife"):
        if value := getattr(params, name):
            raise CatsparkError(f"{name}={value:g} requires a time column; set timeCol")


@dataclass(frozen=True)
class Recency:
    """The recency params, with durations in the unit of `time_column.read`."""

    time_column: TimeColumn
    gap: float
    window: float | None
    half_life: float | None

    @classmethod
    def from_params(cls, params: HasRecencyParams, schema: Schema) -> "Recency":
        column = TimeColumn.from_schema(str(params.timeCol), params.timeFormat, schema, params.timeZone)
        gap, window = column.convert_duration(params.gap), params.window and column.convert_duration(params.window)
        return cls(column, gap, window, params.halfLife and params.halfLife * column.unit)

    @property
    def is_time_required(self) -> bool:
        """Whether the values of a row that is later than all training rows still depend on its time."""
        return bool(self.window or self.half_life)

    def read_cutoffs(self, batch: Batch, latest_time: float) -> np.ndarray:
        """Return the exclusive end of each row's window. For a row without a time it is just after `latest_time`."""
        times = self.time_column.read(batch)
        return np.where(np.isnan(times), np.nextafter(latest_time, np.inf), times - self.gap)

    def compute_weights(self, ages: np.ndarray) -> np.ndarray:
        """Return the decay factor of each age. A negative age, which occurs only for an empty range, gives 1."""
        assert self.half_life
        return np.exp2(ages.clip(min=0) / -self.half_life)
