"""The base class of label-aware encodings that produce one vector from all categorical and numeric inputs of a row."""

from typing import Literal

from ..base.column_roles import ColumnRoles
from ..base.params import HasFoldParams, define_param
from ..base.whole_row_encoding import WholeRowEncoding
from ..core.errors import CatsparkError
from ..data.schema import Schema
from ..statistics.base import Sample
from .encoding import RowMatchingEncoding


class RowEncoding(WholeRowEncoding, RowMatchingEncoding, HasFoldParams):
    """A whole-row encoding that is solved from statistics, either globally or per partition."""

    method: Literal["exact", "partitioned"] = define_param(
        "exact", "The fitting method; 'partitioned' fits each partition separately and merges the results."
    )
    sampleFraction: float | None = define_param(
        None, "The fraction of rows to fit on, selected by a hash of the row id.", gt=0, le=1
    )

    @property
    def is_partitioned(self) -> bool:
        return self.method == "partitioned"

    @property
    def tags(self) -> frozenset[str]:
        return frozenset({"partition-dependent"} if self.is_partitioned else ())

    def get_column_roles(self) -> ColumnRoles:
        """Include `weightCol`, which applies without a label too."""
        return [*super().get_column_roles(), (self.weightCol, "number")]

    def get_sample(self, schema: Schema) -> Sample | None:
        if self.sampleFraction in (None, 1):
            return None
        columns = sorted(schema[name].name for name in self.get_id_columns(schema))
        if not columns:
            raise CatsparkError(f"sampleFraction={self.sampleFraction} requires row ids; add an id column")
        return Sample(tuple(columns), self.sampleFraction, self.seed)
