"""The base of unsupervised encodings that can read only the rows before each row's time."""

from dataclasses import replace
from typing import Self

import pyarrow as pa
from pydantic import PrivateAttr

from ..data.schema import Schema
from .column_roles import ColumnRoles, get_time_role
from .encoding import ColumnEncoding
from .feature import Feature
from .fit_state import FitState
from .kernels import Kernel
from .recency import HasRecencyParams, Recency, check_recency_params
from .vocabulary import Vocabulary
from .window_index import WindowIndex


class RecencyEncoding(ColumnEncoding, HasRecencyParams):
    _is_time_inherited: bool = PrivateAttr(False)

    def inherit_time(self, column: str, time_format: str | None) -> Self:
        """Return a copy that is ordered by the `timeCol` of a `TableEncoder`."""
        inherited = self.model_copy(update={"timeCol": column, "timeFormat": self.timeFormat or time_format})
        inherited._is_time_inherited = True
        return inherited

    def check_schema(self, schema: Schema) -> None:
        super().check_schema(schema)
        check_recency_params(self)
        # New rows may lack a table's time column, as they may for its target encodings.
        if self.timeCol and (self.window or self.halfLife or not self._is_time_inherited):
            Recency.from_params(self, schema)

    def get_column_roles(self) -> ColumnRoles:
        return [*super().get_column_roles(), (self.timeCol, get_time_role(self.timeZone, self.timeFormat))]

    def get_recency(self, state: FitState) -> Recency | None:
        """Return None if every row reads all training rows. In format 1, counts ignored a table's `timeCol`."""
        is_ignored = self._is_time_inherited and (state.frozen_strategy or state.strategy).format_version == 1
        return Recency.from_params(self, state.schema) if self.timeCol and not is_ignored else None

    def add_temporal_kernel(self, feature: Feature, kernel: Kernel) -> Feature:
        """Return `feature` with `kernel`. Its own kernel, which reads all rows, serves frames without `timeCol`."""
        return replace(feature, kernel=kernel, fallback_kernel=feature.kernel if self._is_time_inherited else None)


def index_cells(recency: Recency, vocabulary: Vocabulary, cells: pa.Table) -> tuple[WindowIndex, pa.Table]:
    """Return the index of `cells` by level index and time, and `cells` in the order of that index."""
    level_indices = vocabulary.level_index.index_keys(cells["key"].to_numpy())
    index, order = WindowIndex.from_cells(recency, level_indices, cells["time"].to_numpy(), vocabulary.size)
    return index, cells.drop_columns(["key", "time"]).take(order)
