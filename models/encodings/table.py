"""The encoding of `TableEncoder`, which runs several encodings, explicit or automatically selected, as one stage."""

from typing import Any, Literal

from ..base import params
from ..base.column_roles import ColumnRole, ColumnRoles, assign_role, get_label_roles, get_time_role
from ..base.encoding import ColumnEncoding, Encoding
from ..base.feature import Feature
from ..base.fit_state import FitState
from ..base.kernels import NumericKernel
from ..base.params import NO_REFIT, SHARED, HasRareLevelParams, Name, Names, Smoothing, define_param
from ..base.recency import HasRecencyParams
from ..base.recency_encoding import RecencyEncoding
from ..base.registry import register_encoding
from ..core.errors import CatsparkError
from ..data.interactions import split_interaction
from ..data.schema import NUMERIC_KINDS, Schema
from .aggregate import Aggregate

Downstream = Literal["trees", "linear", "neural"]
Override = Name | dict[str, Any]


@register_encoding
class Table(Encoding, HasRareLevelParams, params.HasMaxCollectedLevels, params.HasFoldParams, params.HasTimeZone):
    name = "TableEncoder"

    encoders: list[ColumnEncoding] = define_param([], "The encoders to fit together; by default the fit selects them.")
    numericCols: Names | None = define_param(None, "The numeric columns to append to the features in outputCol.")
    inputCols: Names | None = define_param(None, "The columns to select encoders for; the default is all.", NO_REFIT)
    downstream: Downstream = define_param("trees", "The type of downstream model for which encoders are selected.")
    overrides: dict[str, Override | list[Override]] = define_param(
        {}, "A dict from column name to the column type or the encoders that replace the automatic selection."
    )
    smoothing: Smoothing = "auto"
    timeCol: Name | None = define_param(None, "The time column; targets, counts and aggregates read only earlier rows.")

    @property
    def is_assembled(self) -> bool:
        return self.outputCol is not None

    @property
    def tags(self) -> frozenset[str]:
        if not self.encoders:
            return frozenset({"several passes"})
        return frozenset(tag for part in self.get_parts() for tag in part.tags)

    def get_parts(self) -> list[ColumnEncoding]:
        if self.numericCols and not self.outputCol:
            raise CatsparkError("numericCols requires an assembled output column; set outputCol")
        parts = [self._apply_shared_params(child) for child in self.encoders]
        parts += [PassThrough(inputCols=self.numericCols)] if self.numericCols else []
        for part in parts if self.timeCol else ():
            if isinstance(part, params.HasRowMatchParams) and part.uses_label and not hasattr(part, "timeCol"):
                raise CatsparkError(f"{part.name} would see later labels; use TargetEncoder, or unset timeCol")
        labels = set(map(str.lower, self.list_declared_labels(parts)))
        for part in parts:
            if isinstance(part, Aggregate):
                part.reject_labels(labels)
        for column in (column for part in parts for column in part.source_columns):
            for name in (column, *split_interaction(column)):
                if name.lower() in labels:
                    raise CatsparkError(f"the label {name!r} would become a feature; remove it from the inputs")
        return parts

    def get_column_roles(self) -> ColumnRoles:
        """Return the columns that the automatic selection reads by name. Each part declares its columns separately."""
        roles: ColumnRoles = assign_role([*(self.inputCols or []), *self.overrides], "any")
        return [*roles, (self.timeCol, get_time_role(self.timeZone)), *get_label_roles(self, self.label_columns)]

    def reject_choice_params(self) -> None:
        """Raise if a param of the automatic selection is set along with `encoders`, where it would have no effect."""
        for name in ("inputCols", "overrides"):
            if getattr(self, name):
                raise CatsparkError(f"{self.name}: {name} controls automatic selection, but encoders is set; unset one")

    def _apply_shared_params(self, child: ColumnEncoding) -> ColumnEncoding:
        shared = (self.model_fields_set & params.list_flagged_params(type(child), SHARED)) - child.model_fields_set
        if self.timeCol and "timeCol" in shared and isinstance(child, RecencyEncoding):
            siblings = (part for part in self.encoders if isinstance(part, HasRecencyParams))
            formats = (part.timeFormat for part in siblings if part.timeCol in (None, self.timeCol))
            child = child.inherit_time(self.timeCol, next(filter(None, formats), None))
        return child.model_copy(update={name: getattr(self, name) for name in shared})


class PassThrough(ColumnEncoding):
    """Copies `TableEncoder`'s `numericCols` into the assembled output."""

    name = "numericCols"

    def check_schema(self, schema: Schema) -> None:
        schema.check_kinds(self.inputs, NUMERIC_KINDS, "cast it to a number, or pass it to an encoder")

    def get_input_role(self, column: str) -> ColumnRole:
        return "number"

    def get_feature_names(self) -> list[str]:
        return self.inputs

    def features(self, state: FitState) -> list[Feature]:
        return [Feature(column, NumericKernel(column)) for column in self.inputs]
