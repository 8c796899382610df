"""The statistics of `AggregateEncoder` as functions of mergeable aggregates."""

from collections.abc import Iterable, Mapping
from typing import Literal

import numpy as np

LevelStatistic = Literal["mean", "std", "min", "max", "sum", "count", "distinct"]
RowStatistic = Literal["difference", "ratio"]

NEUTRAL_VALUES = {"difference": 0.0, "ratio": 1.0}
"""For each `RowStatistic`, its value for a row that equals the mean."""
_REQUIRED_AGGREGATES = {
    "mean": ("count", "sum"),
    "std": ("count", "sum", "squares"),
    "sum": ("count", "sum"),
    "count": ("count", "sum"),
    "min": ("min",),
    "max": ("max",),
    "distinct": (),
}


def list_level_statistics(statistics: Iterable[str]) -> list[str]:
    """Return the statistics of a level from which `statistics` follow."""
    return list(dict.fromkeys("mean" if name in NEUTRAL_VALUES else name for name in statistics))


def list_aggregates(statistics: Iterable[str]) -> tuple[str, ...]:
    required = {aggregate for name in list_level_statistics(statistics) for aggregate in _REQUIRED_AGGREGATES[name]}
    return tuple(name for name in ("count", "sum", "squares", "min", "max") if name in required)


def compute_level_statistic(name: str, aggregates: Mapping[str, np.ndarray], decay: np.ndarray | float) -> np.ndarray:
    """Return the statistic `name`, or NaN where it is undefined. `decay` multiplies all the weights of a group.

    The variance is the unbiased one for reliability weights. With weights of 1, `pairs` is n * (n - 1).
    """
    if name == "mean":
        return _divide_or_nan(aggregates["sum"], aggregates["count"])
    if name == "std":
        return np.sqrt(_divide_or_nan(aggregates["squares"] * aggregates["count"], aggregates["pairs"]))
    return aggregates[name] * decay if name in ("sum", "count") else aggregates[name].astype(float, copy=False)


def compute_row_statistic(name: str, values: np.ndarray, means: np.ndarray) -> np.ndarray:
    return values - means if name == "difference" else _divide_or_nan(values, means)


def count_pairs(counts: np.ndarray) -> np.ndarray:
    return counts * (counts - 1.0)


def _divide_or_nan(dividends: np.ndarray, divisors: np.ndarray) -> np.ndarray:
    return np.divide(dividends, divisors, out=np.full(len(dividends), np.nan), where=divisors != 0)
