"""The tables and schema that a fit produces. Together with the params, they determine the model."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import pyarrow as pa

from ..core.errors import RefitError
from ..core.filesystem import PathResolver
from ..data.schema import Schema
from ..matching.row_keys import RowStrategy
from ..statistics.base import Sample, SampledStatistic, Statistic, Tables
from .distributed_table import DistributedTable

FROZEN_PREFIX = "frozen/"


@dataclass(frozen=True)
class FitState:
    """An immutable store of the tables of a fit. A view shows those of one sample, or of an earlier version."""

    schema: Schema
    strategy: RowStrategy = field(default_factory=RowStrategy)
    tables: Mapping[str, pa.Table] = field(default_factory=dict)
    sample: Sample | None = None
    """The sample whose tables this view shows."""
    resolver: PathResolver = field(default_factory=PathResolver)
    """Resolves the paths that params refer to."""
    frozen_strategy: RowStrategy | None = None
    """The row strategy of the earlier version whose layout is frozen."""
    root_prefix: str = ""
    """The prefix of the table names in this view, before the prefix of the sample."""

    @property
    def is_frozen(self) -> bool:
        """Whether the state contains the layout of an earlier version."""
        return any(name.startswith(FROZEN_PREFIX) for name in self.tables)

    @property
    def frozen(self) -> "FitState":
        """The view that determines the layout: the tables of an earlier version if there are any, or else `self`."""
        if not self.is_frozen:
            return self
        return replace(self, root_prefix=FROZEN_PREFIX, strategy=self.frozen_strategy or self.strategy)

    def with_sample(self, sample: Sample | None) -> "FitState":
        return replace(self, sample=sample)

    def apply_sample(self, statistic: Statistic) -> Statistic:
        return SampledStatistic(statistic, self.sample) if self.sample else statistic

    @property
    def prefix(self) -> str:
        return self.root_prefix + (self.sample.prefix if self.sample else "")

    @property
    def visible_tables(self) -> Tables:
        prefix = self.prefix
        return {name.removeprefix(prefix): table for name, table in self.tables.items() if name.startswith(prefix)}

    def __getitem__(self, statistic: Statistic) -> pa.Table:
        table = self.get_table(statistic.name)
        return table.collect() if isinstance(table, DistributedTable) else table

    def get_distributed(self, statistic: Statistic) -> DistributedTable | None:
        return table if isinstance(table := self.get_table(statistic.name), DistributedTable) else None

    def count_rows(self, statistic: Statistic) -> int:
        return len(self.get_table(statistic.name))

    def get_table(self, name: str) -> pa.Table:
        """Return the table `name`, which is a `DistributedTable` if it stayed on the executors."""
        if self.prefix + name not in self.tables:
            raise RefitError
        return self.tables[self.prefix + name]
