"""Verifying, after a pass of the fit, that its row key is unique, and selecting another if it is not."""

from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa

from ..base.encoding import ColumnEncoding
from ..base.fit_state import FitState
from ..core.errors import CatsparkError, format_values
from ..data.schema import Schema
from ..matching.cross_fit import CrossFitConfig
from ..matching.row_ids import has_duplicate_keys
from ..statistics.labels import LabelSummary

type _CrossFitView = tuple[ColumnEncoding, CrossFitConfig, FitState]


def iterate_cross_fits(parts: list[ColumnEncoding], state: FitState) -> Iterator[_CrossFitView]:
    """Yield each part with each of its cross-fit configurations and the view of `state` that holds their tables."""
    for part in parts:
        view = state.with_sample(part.get_sample(state.schema))
        yield from ((part, cross_fit, view) for cross_fit in part.get_cross_fits(view))


def check_id_columns(encoder_name: str, cross_fit: CrossFitConfig, row_ids: pa.Table) -> None:
    if cross_fit.key.is_explicit and has_duplicate_keys(row_ids["key"].to_numpy()):
        raise CatsparkError(
            f"{encoder_name}: idCols {format_values(dict(cross_fit.key.columns))} has the same value in different "
            "rows, but must be unique; to keep the rows of one entity in one fold, use groupCols and unset idCols"
        )


def drop_duplicate_keys(parts: list[ColumnEncoding], state: FitState) -> FitState:
    """Return `state` without the alternate keys that proved not to be unique."""
    if state.strategy.is_oversized:
        return state
    entries = iterate_cross_fits(parts, state)
    views = {view.apply_sample(cross_fit.row_ids).name: (cross_fit.row_ids, view) for _, cross_fit, view in entries}
    tables = {name: row_ids.select_unique_keys(view[row_ids]) for name, (row_ids, view) in views.items()}
    return replace(state, tables={**state.tables, **tables})


def requires_row_numbers(parts: list[ColumnEncoding], state: FitState) -> bool:
    return any(part.requires_row_numbers(state.with_sample(part.get_sample(state.schema))) for part in parts)


def revise_strategy(parts: list[ColumnEncoding], state: FitState) -> FitState | None:
    """Return `state` with the next row strategy to try, or None if the current one is valid."""
    strategy, cross_fits = state.strategy, list(iterate_cross_fits(parts, state))
    if strategy.is_oversized:
        return None
    oversized: list[tuple[CrossFitConfig, pa.Table]] = []
    for part, cross_fit, view in cross_fits:
        table = view[cross_fit.row_ids]
        check_id_columns(part.name, cross_fit, table)
        if strategy.key_column and cross_fit.has_key_columns and has_duplicate_keys(table["key"].to_numpy()):
            return replace(state, strategy=replace(strategy, key_column=None))
        if len(table) < view[LabelSummary(cross_fit.label)]["rows"][0].as_py():
            oversized.append((cross_fit, table))
    if not strategy.is_numbered and requires_row_numbers(parts, state):
        constants = {name for _, cross_fit, view in cross_fits for name in cross_fit.get_constants(view.visible_tables)}
        fields = tuple(replace(f, identifying=False) if f.name in constants else f for f in state.schema.fields)
        return replace(state, schema=Schema(fields), strategy=replace(strategy, key_column=None, is_numbered=True))
    if not oversized:
        return None
    # The fold of a row whose id is not stored must follow from its key alone.
    keys = (key for cross_fit, table in oversized for key in cross_fit.row_ids.get_alternate_keys(table).values())
    key_column = strategy.key_column or next((key.columns[0][0] for key in keys), None)
    return replace(state, strategy=replace(strategy, key_column=key_column, is_oversized=True))
