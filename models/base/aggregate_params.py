"""The params that `AggregateEncoder` and `WindowAggregateEncoder` share."""

import math
import warnings
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field

from .params import Params, define_param

# Their param `statistics` hides the hook of that name, so they override `list_statistics` instead.
warnings.filterwarnings("ignore", r'Field name "statistics" in "(Window)?Aggregate" shadows')


def _reject_duplicates[T](values: list[T]) -> list[T]:
    if len(set(values)) < len(values):
        raise ValueError("should not repeat an element")
    return values


def _spell_nan(value: Any) -> Any:
    """Return NaN as text, because it is not valid JSON and does not equal itself."""
    return "nan" if isinstance(value, float) and math.isnan(value) else value


DISTINCT_ELEMENTS = AfterValidator(_reject_duplicates)
FillValue = Annotated[
    Literal["auto", "nan"] | Annotated[float, Field(allow_inf_nan=False)], BeforeValidator(_spell_nan)
]


class HasFillValue(Params):
    fillValue: FillValue = define_param(
        "auto", "Replaces an undefined statistic, such as the mean of no values. 'auto' gives a finite default."
    )


def fill_undefined(values: np.ndarray, fill_value: FillValue, default: float) -> np.ndarray:
    """Replace NaN in `values` with `fill_value`, or with `default` if that is 'auto'."""
    return np.where(np.isnan(values), default if fill_value == "auto" else float(fill_value), values)
