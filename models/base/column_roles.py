"""The roles in which an encoding reads columns. Readers of untyped files choose column types by them."""

from typing import Literal

from .params import HasFoldParams, HasLabelParams, HasRowMatchParams, Params

ColumnRole = Literal["category", "number", "number_or_text", "number_or_category", "time", "time_text", "label", "any"]
"""The encoding itself parses a `number_or_text` or `time_text` column that arrives as text."""
ColumnRoles = list[tuple[str | None, ColumnRole]]
"""Pairs of a column name and its role. The name is None for a param that is not set."""

_ROLE_BY_LABEL_TYPE: dict[str, ColumnRole] = {"auto": "label", "binary": "label", "continuous": "number"}


def assign_role(columns: list[str] | None, role: ColumnRole) -> ColumnRoles:
    return [(column, role) for column in columns or []]


def get_time_role(time_zone: str | None, time_format: str | None = None) -> ColumnRole:
    """Return `time_text` if a param controls the parsing, since a reader would assume UTC and guess the format."""
    return "time_text" if time_zone or time_format else "time"


def get_label_roles(params: Params, label_columns: list[str]) -> ColumnRoles:
    """Return the roles of the columns that the label, row id and fold params name."""
    roles: ColumnRoles = []
    if isinstance(params, HasLabelParams) and label_columns:
        roles += assign_role(label_columns, _ROLE_BY_LABEL_TYPE.get(params.labelType, "any"))
        roles.append((params.weightCol, "number"))
    if isinstance(params, HasRowMatchParams):
        roles += assign_role(params.idCols, "any")
    if isinstance(params, HasFoldParams):
        roles += [(params.foldCol, "number"), *assign_role(params.groupCols, "any")]
    return roles
