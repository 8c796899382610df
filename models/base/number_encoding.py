"""The base of encodings of numeric columns."""

from abc import abstractmethod

from ..data.schema import NUMERIC_KINDS, Schema
from ..statistics.histogram import NumericColumn
from ..statistics.labels import LabelSummary
from .column_roles import ColumnRole
from .encoding import ColumnEncoding
from .feature import Feature
from .fit_state import FitState


class NumberEncoding(ColumnEncoding):
    """An encoding of numeric columns. A subclass implements `feature`."""

    def check_schema(self, schema: Schema) -> None:
        schema.check_kinds(self.inputs, (*NUMERIC_KINDS, "text"), "cast the column to a numeric type")

    def get_count_statistic(self, column: str, schema: Schema) -> None:
        return None

    def get_summary(self, column: str, state: FitState) -> dict[str, float]:
        return state[LabelSummary(NumericColumn(column))].to_pylist()[0]

    def get_input_role(self, column: str) -> ColumnRole:
        return "number_or_text"

    @abstractmethod
    def feature(self, column: str, state: FitState) -> Feature:
        """Return the feature of one input."""

    def features(self, state: FitState) -> list[Feature]:
        return [self.feature(column, state) for column in self.inputs]
