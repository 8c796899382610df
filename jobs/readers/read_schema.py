"""The columns and types that an encoding requires of its input, determined before the input is read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ...models.base.column_roles import ColumnRole, ColumnRoles
from ...models.base.encoding import ColumnEncoding, Encoding
from ...models.data.schema import UNKNOWN_SCHEMA, Schema
from ...models.encodings import Table
from ...models.runtime.model import Model
from ..csv_input.column_types import Role

READER_VERSION = 2
"""Saved with a job's model. A model of version 1 reads its input by that version's rules, so that its levels match."""
_TEXT_ROLES: dict[ColumnRole, Role | None] = {
    "category": "text",
    "number": "number",
    "number_or_text": "any",
    "number_or_category": "either",
    "time": "time",
    "time_text": "text",
    "label": "label",
    "any": None,
}
# A column that is both a category and a number must be a number.
_PRECEDENCE: dict[Role | None, int] = {"any": 1, "time": 1, "either": 1, "number": 2}
_LEVEL_ROLES: dict[Role, Role] = {"number": "number_level", "double": "double_level"}
_KIND_ROLES: dict[str, Role] = {"number": "number", "decimal": "double", "boolean": "boolean", "timestamp": "timestamp"}


@dataclass(frozen=True)
class ReadSchema:
    required_columns: list[str]
    """The columns that the job names."""
    roles: Mapping[str, Role]
    """The types that text must take, by lower-case name."""
    weighted_columns: list[str]
    """Columns whose JSON objects are maps from items to weights."""
    saved_options: Mapping[str, Any] = field(default_factory=dict)
    """The read options of the fit's input."""
    default_role: Role | None = None
    """The role of any column that has none."""
    fitted_schema: Schema = UNKNOWN_SCHEMA
    inputs: Sequence[str] = ()
    """The columns that features are computed from."""

    @property
    def is_legacy(self) -> bool:
        return bool(self.saved_options) and "version" not in self.saved_options


def _get_text_roles(roles: ColumnRoles) -> list[tuple[str, Role | None]]:
    return [(name, _TEXT_ROLES[role]) for name, role in roles if name]


def get_fit_read_schema(encoding: Encoding) -> ReadSchema:
    parts = encoding.get_parts()
    is_automatic = isinstance(encoding, Table) and not encoding.encoders
    uses = [use for part in [*parts, *[encoding] * is_automatic] for use in _get_text_roles(part.get_column_roles())]
    roles = {name.lower(): role for name, role in sorted(uses, key=lambda use: _PRECEDENCE.get(use[1], 0)) if role}
    roles |= {name.lower(): "auto" for name, role in uses if role == "text" and roles[name.lower()] == "any"}
    if is_automatic and "labelCol" not in encoding.model_fields_set:  # The default label is optional.
        uses = [use for use in uses if use[0] != Table().labelCol]
    return ReadSchema(list(dict(uses)), roles, encoding.map_inputs, default_role="auto" if is_automatic else None)


def get_event_read_schema(part: ColumnEncoding, saved_options: Mapping[str, Any]) -> ReadSchema:
    roles = {name: role for name, role in _get_text_roles(part.get_event_roles()) if role}
    return ReadSchema(list(roles), {name.lower(): role for name, role in roles.items()}, [], saved_options)


def get_apply_read_schema(model: Model, saved_options: Mapping[str, Any]) -> ReadSchema:
    """Return a schema in which every column has its fitted type, so that row and level hashes match."""
    roles = {field.name.lower(): _KIND_ROLES.get(field.kind, "text") for field in model.state.schema.fields}
    roles |= {name.lower(): "double" for name in saved_options.get("doubles", [])}
    read_schema = get_fit_read_schema(model.encoding)
    read_schema = replace(read_schema, saved_options=saved_options, fitted_schema=model.state.schema)
    if not read_schema.is_legacy:
        categorical_names = [name for name in roles if read_schema.roles.get(name) == "text"]
        roles |= {name: _LEVEL_ROLES.get(roles[name], roles[name]) for name in categorical_names}
    names = [name for part in model.encoding.get_parts() for name in part.source_columns]
    return replace(read_schema, roles=roles, inputs=model.state.schema.expand_interactions(names))
