"""The second phase of a fit, in which encodings derive tables from the statistics and may read the input again."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import pyarrow as pa

from ..core.errors import CatsparkError, RefitError
from ..core.filesystem import StoragePath
from ..statistics.base import Statistic, Tables
from .dataset import InputDataset
from .fit_state import FitState
from .training_job import TrainingJob


@dataclass(frozen=True)
class Solver:
    """The argument of `ColumnEncoding.solve`. The tables that it adds are saved with the model."""

    state: FitState
    """A view of `tables`, so it shows each table as soon as that is added."""
    tables: Tables
    reusable_tables: Mapping[str, pa.Table]
    """Tables of an earlier model, which are copied when an encoding adds the same name."""
    data: InputDataset | None
    """The input of the fit, or None outside a fit."""
    load_model: Callable[[StoragePath, int | None], Any]
    """Loads the saved `Model` that a param refers to, by path and version."""

    @property
    def frozen(self) -> "Solver":
        """The solver of `state.frozen`. The input of an earlier version is not available."""
        return replace(self, state=self.state.frozen, data=None) if self.state.is_frozen else self

    def add_table(self, name: str, compute_table: Callable[[], pa.Table]) -> pa.Table:
        """Return the table `name`. If it is absent, call `compute_table` and store the result."""
        if (name := self.state.prefix + name) not in self.tables:
            self.tables[name] = self.reusable_tables[name] if name in self.reusable_tables else compute_table()
        return self.tables[name]

    def add_tables(self, prefix: str, names: Sequence[str], compute_tables: Callable[[], Tables]) -> None:
        """Add the tables `<prefix>/<name>`, all of which one call of `compute_tables` returns by name."""
        compute_once = cache(compute_tables)
        for name in names:
            self.add_table(f"{prefix}/{name}", partial(lambda name: compute_once()[name], name))

    def compute_statistic(self, statistic: Statistic) -> pa.Table:
        """Scan the input for a statistic that depends on the results of the first pass."""
        sampled = self.state.apply_sample(statistic)
        return self._read_input(lambda data: data.scan([sampled]))[sampled.name]

    def train(self, job: TrainingJob) -> Tables:
        return self._read_input(lambda data: data.train(job))

    def _read_input(self, read: Callable[[InputDataset], Tables]) -> Tables:
        if self.data is None:
            raise RefitError
        if not (tables := read(self.data)):
            raise CatsparkError("the input was empty when it was read again; fit on a stable snapshot of the input")
        return tables
