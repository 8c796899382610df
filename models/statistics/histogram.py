"""One-pass statistics of numeric columns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from ..core.hashing import compute_digest
from ..core.quantiles import count_buckets, merge_buckets
from ..data.batch import Batch, RequiredInputs
from ..data.numeric import read_numbers
from .base import Statistic
from .labels import Label, LabeledRows


@dataclass(frozen=True)
class NumericColumn(Label):
    """Adapts a numeric input to the `Label` interface, so that `LabelSummary` summarizes its finite values."""

    weight: None = None
    by_class: bool = False

    @cached_property
    def name(self) -> str:
        return compute_digest("measure", self.column)

    def _read_rows(self, batch: Batch) -> LabeledRows:
        values = read_numbers(batch, self.column)
        is_valid = np.abs(values) < 1e150  # The squares of larger values would overflow.
        return LabeledRows.from_batch(batch, None, is_valid, values, None)


@dataclass(frozen=True)
class Histogram(Statistic):
    """The row count, `rows`, of each quantile bucket, `key`."""

    numeric_column: NumericColumn

    @property
    def name(self) -> str:
        return f"histogram/{self.numeric_column.column}"

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.numeric_column.required_inputs

    def summarize(self, batch: Batch) -> pa.Table:
        keys, counts, dropped_bits = count_buckets(read_numbers(batch, self.numeric_column.column))
        return pa.table({"key": keys, "rows": counts, "dropped": np.full(len(keys), dropped_bits)})

    def merge(self, parts: pa.Table) -> pa.Table:
        return merge_buckets(parts, "key", super().merge)
