"""Checks against the inputs that catspark 0.1 counted, for which a model holds no row hashes."""

import re
from collections.abc import Sequence

import pyarrow as pa

from ...models.runtime.model import Model
from ...models.runtime.updating import compute_fingerprint
from ...models.statistics.base import Tables
from ...models.statistics.content_hashes import RowMultiset
from ..monitoring.exit_status import DataCheckError
from ..storage.lineage import Origin
from .counted_rows import NEW_ROWS_HINT, create_changed_batch_error, create_changed_table_error


def check_legacy_inputs(origin: Origin, counted: Sequence[Origin], model: Model, new_tables: Tables) -> None:
    """Raise if `origin` may repeat rows of such an input. `new_tables` are the model's statistics of its rows."""
    for previous in (other for other in counted if other.fingerprint):
        if origin.is_covered_by(previous):
            if origin.since is None:
                raise create_changed_table_error(origin, previous)
        elif origin.batch is not None and origin.batch == previous.batch:
            raise create_changed_batch_error(origin)
        elif _may_overlap(origin, previous, model, new_tables, is_only_input=len(counted) == 1):
            raise DataCheckError(
                f"{origin.place} may contain rows of {previous.describe()}, which an older catspark counted without "
                f"recording their content; pass only the new rows, or fit again; {NEW_ROWS_HINT}"
            )


def _may_overlap(origin: Origin, previous: Origin, model: Model, new_tables: Tables, is_only_input: bool) -> bool:
    filters = [re.sub(r"[\s()`]", "", (side.where or "").lower()) for side in (origin, previous)]
    if origin.table and origin.table == previous.table:
        return not origin.where or previous.version is None or filters[0] == filters[1]
    if origin.batch == previous.batch and previous.fingerprint == compute_fingerprint(model, new_tables):
        return True
    if origin.place != previous.place or filters[0] != filters[1]:
        return False
    if not origin.files or origin.files > previous.files:
        return True
    return is_only_input and _contains_level_counts(new_tables, dict(model.state.tables))


def _contains_level_counts(new_tables: Tables, old_tables: Tables) -> bool:
    pairs = [(table, old_tables[name]) for name, table in new_tables.items() if name.startswith("levels/")]
    return bool(pairs) and all(
        RowMultiset.from_table(new).contains(RowMultiset.from_table(old))
        for new, old in pairs
        if isinstance(new, pa.Table) and isinstance(old, pa.Table)
    )
