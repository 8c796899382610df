"""The encoding of `BinningEncoder`, which discretizes numeric columns."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Literal

import numpy as np
import pyarrow as pa
from pydantic import Field, FiniteFloat

from ..base.feature import Feature, LevelValues
from ..base.fit_state import FitState
from ..base.kernels import CodeKernel, OneHotKernel
from ..base.number_encoding import NumberEncoding
from ..base.params import HasRareLevelParams, Names, define_param
from ..base.registry import register_encoding
from ..base.vocabulary import Vocabulary
from ..core.errors import CatsparkError
from ..core.levels import hash_texts
from ..core.quantiles import Bins, assign_bins, compute_quantile_edges
from ..data.batch import Batch, RequiredInputs
from ..data.numeric import read_numbers
from ..statistics.base import Statistic
from ..statistics.histogram import Histogram, NumericColumn
from ..statistics.labels import LabelSummary
from .one_hot import create_indicator_feature


@register_encoding
class Binning(NumberEncoding):
    name = "BinningEncoder"
    kind = "bin"

    numBins: int = define_param(10, "The maximum number of bins, unless edges or names sets it.", ge=2, le=1000)
    edges: Literal["quantile", "width"] | Annotated[list[FiniteFloat], Field(min_length=1)] = define_param(
        "quantile", "The bin edges: equal-frequency, equal-width, or a strictly increasing list of numbers."
    )
    names: Names | None = define_param(None, "The names of the bins, in ascending order.")
    oneHot: bool = define_param(False, "Whether to output a sparse one-hot vector instead of the bin's code.")

    def statistics(self, state: FitState) -> list[Statistic]:
        if isinstance(self.edges, list) and any(low >= high for low, high in pairwise(self.edges)):
            raise CatsparkError(f"edges must be strictly increasing, but got {self.edges}; sort them")
        if self.names and len(set(self.names)) != (bin_count := self._requested_bin_count):
            raise CatsparkError(f"there are {bin_count} bins, but names={self.names}; set one distinct name per bin")
        return [statistic(NumericColumn(column)) for column in self.inputs for statistic in (Histogram, LabelSummary)]

    @property
    def _requested_bin_count(self) -> int:
        return len(self.edges) + 1 if isinstance(self.edges, list) else len(self.names or range(self.numBins))

    def build_bins(self, column: str, state: FitState) -> tuple[Vocabulary, "BinIndex"]:
        histogram = state[Histogram(NumericColumn(column))]
        buckets, row_counts = histogram["key"].to_numpy(), histogram["rows"].to_numpy()
        bins = Bins(self._compute_edges(buckets, row_counts, self.get_summary(column, state)))
        if self.names and len(self.names) != len(bins.edges) + 1:
            raise CatsparkError(f"{column!r} has too few values for {len(self.names)} bins; set edges or fewer names")
        names = pa.array([*self.names, None]) if self.names else bins.names
        counts = np.bincount(bins.get_indices(buckets), row_counts, len(names)).astype(np.int64)
        kept_count = len(names) - (not counts[-1])
        table = pa.table({"key": hash_texts(names), "rows": counts, "level": names})[:kept_count]
        vocabulary = Vocabulary.from_ordered_table(column, table, kept_count, HasRareLevelParams())
        return vocabulary, BinIndex(column, bins.edges, kept_count)

    def feature(self, column: str, state: FitState) -> Feature:
        vocabulary, bin_index = self.build_bins(column, state)
        width, values = bin_index.kept_count, [LevelValues.from_range(vocabulary, self.kind, 0)]
        if not self.oneHot:
            return Feature(column, CodeKernel(bin_index), is_integer=True, code_count=width + 1, level_values=values)
        kernel, names = OneHotKernel(bin_index, width, None), vocabulary.get_level_names
        return create_indicator_feature(column, kernel, width, names, values)

    def _compute_edges(self, buckets: np.ndarray, row_counts: np.ndarray, summary: dict[str, float]) -> np.ndarray:
        if self.edges == "quantile":
            return compute_quantile_edges(buckets, row_counts, self._requested_bin_count)
        if self.edges != "width":
            return np.array(self.edges)
        low, high = summary["low"], summary["high"]
        return np.linspace(low, high, self._requested_bin_count + 1)[1:-1] if low < high else np.zeros(0)


@dataclass(frozen=True)
class BinIndex:
    column: str
    edges: np.ndarray
    kept_count: int
    """The number of bins, plus 1 if the training data had missing values."""
    low: float = -np.inf
    high: float = np.inf
    """A number below `low` or above `high` gets the unseen index."""

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns(values=[self.column])

    def get_indices(self, batch: Batch) -> np.ndarray:
        indices = assign_bins(numbers := read_numbers(batch, self.column), self.edges)
        is_known = indices <= self.kept_count
        if self.low > -np.inf or self.high < np.inf:
            is_known &= ~((numbers < self.low) | (numbers > self.high))
        return (indices * is_known).astype(np.intp)
