"""The encoding of `ScalingEncoder`, which imputes and scales numeric columns."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..base.feature import Feature
from ..base.fit_state import FitState
from ..base.kernels import Block, NumericKernel
from ..base.number_encoding import NumberEncoding
from ..base.params import define_param
from ..base.registry import register_encoding
from ..core.quantiles import MISSING_BUCKET, EmpiricalCdf
from ..data.batch import Batch
from ..data.numeric import read_numbers
from ..matching.row_matcher import TrainingRows
from ..statistics.base import Statistic
from ..statistics.histogram import Histogram, NumericColumn
from ..statistics.labels import LabelSummary


@register_encoding
class Scaling(NumberEncoding):
    name = "ScalingEncoder"
    kind = "scaled"

    method: Literal["standard", "minmax", "robust", "rank", "none"] = define_param(
        "standard", "The scaling: by mean and standard deviation, by range, by quartiles, to normal scores, or none."
    )
    flagMissing: bool = define_param(True, "Whether to append a 0/1 indicator if the training data had missing values.")

    def statistics(self, state: FitState) -> list[Statistic]:
        statistics = (LabelSummary, Histogram) if self.method in ("robust", "rank") else (LabelSummary,)
        return [statistic(NumericColumn(column)) for column in self.inputs for statistic in statistics]

    def feature(self, column: str, state: FitState) -> Feature:
        summary, cdf = self.get_summary(column, state), None
        low, high = (summary["low"], summary["high"]) if summary["rows"] else (0.0, 0.0)
        row_count = max(summary["rows"], 1)
        fill_value, std = summary["sum"] / row_count, np.sqrt(summary["squares"] / row_count)
        center, scale = {"minmax": (low, high - low), "none": (0, 1)}.get(self.method, (fill_value, std))
        if self.method in ("robust", "rank") and summary["rows"]:
            histogram = state[Histogram(NumericColumn(column))].sort_by("key")
            buckets, counts = histogram["key"].to_numpy(), histogram["rows"].to_numpy()
            cdf = EmpiricalCdf.from_buckets(buckets[buckets != MISSING_BUCKET], counts[buckets != MISSING_BUCKET])
            lower_quartile, fill_value, upper_quartile = cdf.get_quantiles([0.25, 0.5, 0.75])
            center, scale = fill_value, upper_quartile - lower_quartile or scale
        has_indicator = self.flagMissing and summary["rows"] < summary["seen"]
        cdf = cdf if self.method == "rank" else None
        kernel = ScalingKernel(column, fill_value, low, high, center, scale if low < high else 1, cdf, has_indicator)
        return Feature(column, kernel, 1 + has_indicator, element_names=["value", "missing"] if has_indicator else None)


@dataclass(frozen=True)
class ScalingKernel(NumericKernel):
    fill_value: float
    low: float
    high: float
    center: float
    scale: float
    cdf: EmpiricalCdf | None
    has_indicator: bool

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        values = numbers = read_numbers(batch, self.column)
        if not np.isfinite(numbers).all():  # The check is much faster than a nan_to_num call that changes nothing.
            values = np.nan_to_num(numbers, nan=self.fill_value, posinf=self.high, neginf=self.low)
        values = self.cdf.to_normal_scores(values) if self.cdf else (values - self.center) / self.scale
        return np.stack([values, np.isnan(numbers)], axis=1) if self.has_indicator else values[:, None]
