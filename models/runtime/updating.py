"""Building new versions of a fitted model, in which each output value keeps its meaning."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from ..base.dataset import InputDataset
from ..base.distributed_table import DistributedTable
from ..base.encoding import Encoding
from ..base.fit_state import FROZEN_PREFIX
from ..base.vocabulary import export_codes
from ..core.errors import CatsparkError, format_values, prefix_errors
from ..core.hashing import compute_digest, mix_bits
from ..matching.row_ids import count_repeated_rows
from ..statistics.base import Tables, concat_summaries
from .fitting import fit, get_collect_limits
from .key_selection import check_id_columns, iterate_cross_fits, requires_row_numbers
from .model import Model
from .solving import list_statistics


def get_frozen_tables(model: Model) -> Tables:
    """Return the tables that determine the model's codes, widths, bin edges, axes and image layouts."""
    state = model.state
    if state.strategy.is_numbered:
        raise CatsparkError("the training rows have no unique key, so new rows cannot be identified; fit with idCols")
    if state.is_frozen:
        layout = state.frozen.visible_tables
    else:
        aggregated = {statistic.name for statistic in list_statistics(model.parts, state)}
        layout = {name: table for name, table in state.tables.items() if name not in aggregated}
        for part in model.parts:
            view = state.with_sample(part.get_sample(state.schema))
            names = (view.apply_sample(statistic).name for statistic in part.get_frozen_statistics(view))
            layout |= {name: state.tables[name] for name in names}
    for index, part in enumerate(model.parts):
        for feature in model.in_memory.features_by_part[index] if part.freeze_mode == "codes" else ():
            layout[part.get_codes_name(feature.column)] = export_codes(feature.level_values[0].vocabulary)
    return {FROZEN_PREFIX + name: table for name, table in layout.items()}


def refit(model: Model, data: InputDataset, encoding: Encoding | None = None) -> Model:
    """Return a model that is fitted on `data` alone and keeps the layout of `model`."""
    with prefix_errors(model.encoding.name):
        layout = get_frozen_tables(model)
    return _check_same_layout(model, fit(encoding or model.encoding, data, layout, model.state.frozen.strategy))


def aggregate_new_rows(model: Model, data: InputDataset) -> Tables:
    """Return the model's statistics over `data`. The result is empty if `data` has no rows."""
    state, converter = model.state, model.check_input(data.schema)
    with prefix_errors(model.encoding.name):
        if all("iterative" in part.tags or not part.list_statistics(state) for part in model.parts):
            raise CatsparkError("the model has no statistics that can be merged with new rows; fit again")
        statistics, limits = list_statistics(model.parts, state), get_collect_limits(model.parts, state)
        for name in {name for statistic in statistics for name in statistic.required_inputs.columns}:
            data.schema[name]  # Raises if the column is absent.
        joined = {column for name, (column, limit) in limits.items() if _exceeds_limit(state.tables[name], limit)}
        limits = {name: (c, 0 if c in joined else limit) for name, (c, limit) in limits.items()}
        return data.aggregate(list(map(converter.convert_statistic, statistics)), limits)


def _exceeds_limit(table: pa.Table, max_levels: int) -> bool:
    return isinstance(table, DistributedTable) or ("level" in table.column_names and len(table) > max_levels)


def update_model(model: Model, new_tables: Tables, keep_layout: bool = True) -> Model:
    """Return the model with `new_tables`, the result of `aggregate_new_rows`, merged into its statistics."""
    state, tables = model.state, {}
    with prefix_errors(model.encoding.name):
        layout = get_frozen_tables(model)
        views = iterate_cross_fits(model.parts, state) if new_tables else ()
        cross_fits = {view.apply_sample(cross_fit.row_ids).name: cross_fit for _, cross_fit, view in views}
        for statistic in list_statistics(model.parts, state):
            old, new = state.tables[statistic.name], new_tables.get(statistic.name)
            if new is None:
                tables[statistic.name] = old
            elif cross_fit := cross_fits.get(statistic.name):
                _reject_repeated_rows(old, new)
                if state.strategy.format_version > 1:
                    check_id_columns("update", cross_fit, new)
                row_ids = statistic.merge(concat_summaries([old, new]))
                tables[statistic.name] = cross_fit.row_ids.drop_conflicting_keys(row_ids)
            elif isinstance(old, DistributedTable) or isinstance(new, DistributedTable):
                tables[statistic.name] = old.merge(new) if isinstance(old, DistributedTable) else new.merge(old)
            else:
                tables[statistic.name] = statistic.merge(concat_summaries([old, new]))
        frozen_strategy = state.frozen.strategy if keep_layout else None
        merged = replace(state, tables=tables | (layout if keep_layout else {}), frozen_strategy=frozen_strategy)
        if requires_row_numbers(model.parts, merged):
            raise CatsparkError("the columns no longer identify rows, so labels would leak; fit with idCols")
    updated = Model.from_statistics(model.encoding, merged)
    return _check_same_layout(model, updated) if keep_layout else updated


def _reject_repeated_rows(old: pa.Table, new: pa.Table) -> None:
    known_keys, keys = old["key"].to_numpy(), new["key"].to_numpy()
    if not len(known_keys):
        raise CatsparkError("the model was loaded with rows='new', which omits its training rows; load it without rows")
    repeat_count = count_repeated_rows(known_keys, keys)
    if repeat_count > len(keys) / 2:
        raise CatsparkError(f"{repeat_count:,} of these {len(keys):,} rows are counted already; pass only new rows")


def _check_same_layout(old: Model, new: Model) -> Model:
    """Return `new`, or raise if its label type, classes, output names or widths differ from those of `old`."""
    for before, after in zip(old.features, new.features):
        if before.leakage_policy and after.leakage_policy:
            pair = [before.leakage_policy.matcher.targets, after.leakage_policy.matcher.targets]
            if (pair[0].type, pair[0].target_classes) != (pair[1].type, pair[1].target_classes):
                change = " to ".join(format_values(targets.classes) or "many numbers" for targets in pair)
                raise CatsparkError(f"{new.encoding.name}: the label went from {change}; correct it, or fit again")
    if [(o.name, o.layout.width) for o in old.outputs] != [(o.name, o.layout.width) for o in new.outputs]:
        raise CatsparkError(f"{new.encoding.name}: the outputs differ from the earlier version's; fit again")
    return new


def compute_fingerprint(model: Model, tables: Tables) -> str:
    """Return a digest of `tables` that is equal for the same input rows in any order."""

    def hash_table(table: pa.Table | DistributedTable) -> int:
        if isinstance(table, DistributedTable) or "key" not in table.column_names:
            return len(table)
        rows = table["rows"].to_numpy().astype(np.uint64) if "rows" in table.column_names else np.uint64(1)
        return int((mix_bits(table["key"].to_numpy() + 1) * rows).sum())

    names = (statistic.name for statistic in list_statistics(model.parts, model.state))
    return compute_digest([hash_table(tables[name]) for name in names if name in tables])
