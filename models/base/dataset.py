"""The interface through which a fit reads its input, which is a Spark DataFrame or an in-process table."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import pyarrow as pa

from ..core.filesystem import PathResolver
from ..data.row_hash import Columns
from ..data.schema import Schema
from ..statistics.base import Statistic, Tables
from .training_job import TrainingJob


class InputDataset(Protocol):
    @property
    def schema(self) -> Schema: ...

    @property
    def resolver(self) -> PathResolver: ...

    def head(self, columns: Columns, row_count: int) -> pa.Table:
        """Return up to `row_count` arbitrary rows. Columns are named by index, and hold float64 or else text."""

    def scan(self, statistics: Sequence[Statistic]) -> Tables:
        """Return each statistic's merged table by name, from one pass. Empty input returns no tables."""

    def aggregate(self, statistics: Sequence[Statistic], limits: Mapping[str, tuple[str, int]]) -> Tables:
        """Scan like `scan`, but return a `DistributedTable` for a statistic that exceeds its limit.

        `limits` maps a statistic's name to its column and the maximum number of levels to collect.
        """

    def train(self, job: TrainingJob) -> Tables:
        """Build the examples in one pass, and return the result of `job.train` on them."""
