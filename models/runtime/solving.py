"""Listing the statistics of an encoding's parts, and running their `solve` hooks."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import pyarrow as pa

from ..base.dataset import InputDataset
from ..base.encoding import ColumnEncoding, Encoding
from ..base.fit_state import FitState
from ..base.solver import Solver
from ..core.errors import RefitError, prefix_errors
from ..core.filesystem import StoragePath
from ..statistics.base import Statistic


def list_statistics(parts: list[ColumnEncoding], state: FitState) -> list[Statistic]:
    by_name: dict[str, Statistic] = {}
    for part in parts:
        with prefix_errors(part.name):
            view = state.with_sample(part.get_sample(state.schema))
            by_name |= {statistic.name: statistic for statistic in map(view.apply_sample, part.list_statistics(view))}
    return list(by_name.values())


def solve_state(
    encoding: Encoding,
    state: FitState,
    load_model: Callable[[StoragePath, int | None], Any],
    data: InputDataset | None = None,
    reusable_tables: Mapping[str, pa.Table] | None = None,
) -> FitState:
    """Return a copy of `state` with the tables that the parts derive. Without `data`, none can read the input."""
    state = replace(state, tables=(tables := dict(state.tables)))
    with prefix_errors(encoding.name):
        parts = encoding.get_parts()
        if not parts or any(statistic.name not in tables for statistic in list_statistics(parts, state)):
            raise RefitError
    for part in parts:
        with prefix_errors(part.name):
            view = state.with_sample(part.get_sample(state.schema))
            solver = Solver(view, tables, reusable_tables or {}, data, load_model)
            part.solve(solver.frozen if part.freeze_mode == "all" else solver)
    return state
