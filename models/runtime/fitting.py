"""Fitting an encoding to data."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..base.dataset import InputDataset
from ..base.encoding import ColumnEncoding, Encoding
from ..base.fit_state import FitState
from ..base.text_profile import TextProfileStatistic, attach_text_profiles
from ..core.errors import CatsparkError, prefix_errors
from ..data.schema import Schema
from ..encodings import Table
from ..matching.row_keys import RowStrategy
from ..selection.chooser import SELECTION_TABLE, EncoderSelector
from ..statistics.base import SampledStatistic, Statistic, Tables
from .key_selection import drop_duplicate_keys, revise_strategy
from .local_dataset import LocalDataset
from .model import Model
from .solving import list_statistics, solve_state


def fit(
    encoding: Encoding, data: InputDataset, layout: Tables | None = None, layout_strategy: RowStrategy | None = None
) -> Model:
    """Validate `encoding` against the schema, aggregate its statistics, and return the solved model.

    The input is scanned once, unless the row key proves not to be unique or a part requests another pass. `layout` and
    `layout_strategy` come from an earlier version whose layout the model keeps.
    """
    schema, cached = data.schema, Tables()
    state = FitState(schema, RowStrategy.from_schema(schema), resolver=data.resolver, frozen_strategy=layout_strategy)

    def aggregate_for_selection(table: Table, samples: Sequence[Statistic]) -> Tables:
        parts = _validate_parts(table, schema)
        return data.aggregate([*_list_fit_statistics(parts, state), *samples], get_collect_limits(parts, state))

    if isinstance(encoding, Table) and not encoding.encoders:
        state = replace(state, strategy=replace(state.strategy, hashes_text_inputs_only=True))
        with prefix_errors(encoding.name):
            schema.check_names_unused([encoding.output_name] * encoding.is_assembled)
            encoding, cached = EncoderSelector(encoding, data).select_encoders(aggregate_for_selection)
        layout = (layout or {}) | {SELECTION_TABLE: cached.pop(SELECTION_TABLE)}
    elif isinstance(encoding, Table) and layout_strategy is None:
        encoding.reject_choice_params()
    parts = _validate_parts(encoding, schema)

    def aggregate_statistics(state: FitState) -> FitState:
        statistics = _list_fit_statistics(parts, state)
        if statistics and all(statistic.name in state.tables for statistic in statistics):
            return state
        with prefix_errors(encoding.name):
            tables = {statistic.name: cached[statistic.name] for statistic in statistics if statistic.name in cached}
            if missing := [statistic for statistic in statistics if statistic.name not in cached]:
                tables |= data.aggregate(missing, get_collect_limits(parts, state))
            if any(statistic.name not in tables for statistic in statistics):
                remedy = "raise sampleFraction" if any(part.get_sample(schema) for part in parts) else "check the input"
                raise CatsparkError(f"there are no rows to fit on; {remedy}, and any filters")
        return replace(state, tables=tables | (layout or {}))

    state = drop_duplicate_keys(parts, aggregate_statistics(state))
    while (revised := revise_strategy(parts, state)) is not None:
        state = drop_duplicate_keys(parts, aggregate_statistics(revised))
    return Model(encoding, solve_state(encoding, attach_text_profiles(state), Model.from_directory, data))


def _list_fit_statistics(parts: list[ColumnEncoding], state: FitState) -> list[Statistic]:
    """Return the parts' statistics, and a profile of each text input unless that would add a pass."""
    statistics, schema = list_statistics(parts, state), state.schema
    is_scanned = not all(isinstance(statistic, SampledStatistic) for statistic in statistics)
    fields = {schema[name] for part in parts for name in schema.expand_interactions(part.source_columns)}
    text_fields = (field for field in fields if field.dtype == "text")
    names = sorted(f.name for f in text_fields if is_scanned or (f.text_rules and f.text_rules.is_csv))
    return [*statistics, *map(TextProfileStatistic, names)]


def _validate_parts(encoding: Encoding, schema: Schema) -> list[ColumnEncoding]:
    with prefix_errors(encoding.name):
        parts, names = encoding.get_parts(), []
    for part in parts:
        with prefix_errors(part.name):
            part.check_schema(schema)
            feature_names = part.get_feature_names()
            names += [part.output_name] if part.is_assembled else feature_names
    with prefix_errors(encoding.name):
        schema.check_names_unused([encoding.output_name] if encoding.is_assembled else names)
    return parts


def fit_local(encoding: Encoding, data: Any) -> Model:
    """Fit `encoding` on a pandas DataFrame or an Arrow table, in this process."""
    return fit(encoding, LocalDataset.from_all_columns(data, encoding.map_inputs))


def get_collect_limits(parts: list[ColumnEncoding], state: FitState) -> dict[str, tuple[str, int]]:
    """Return, for each statistic that may stay on the executors, its column and the maximum levels to collect."""
    return {name: limit for part in parts for name, limit in part.get_collect_limits(state).items()}
