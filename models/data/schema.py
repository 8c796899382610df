"""The names and types of a frame's columns, in one representation for Spark and Arrow."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from ..core.errors import CatsparkError, suggest_name
from .interactions import INTERACTION_SEPARATOR, split_interaction

Kind = Literal["text", "number", "decimal", "boolean", "timestamp", "atomic", "array", "map", "nested"]
ATOMIC_KINDS: tuple[Kind, ...] = ("text", "number", "decimal", "boolean", "timestamp", "atomic")
NUMERIC_KINDS: tuple[Kind, ...] = ("number", "decimal", "boolean")
DataType = Literal["text", "integer", "float32", "float64", "decimal", "boolean", "date", "timestamp", "other"]


@dataclass(frozen=True)
class TextRules:
    """The rules by which a job parsed a column's text into values."""

    is_csv: bool = False
    """Whether cells were trimmed, empty cells were missing, and numbers and times were parsed."""
    missing: tuple[str, ...] = ()
    time_format: str | None = None


@dataclass(frozen=True)
class TextProfile:
    """The formats of typed values that occurred in a text column."""

    booleans: tuple[str, ...] = ()
    has_integers: bool = False
    has_decimal_integers: bool = False
    """Whether an integer was written like `1.0`."""
    has_iso_dates: bool = False
    zero_padded_length: int = 0
    """The length of the longest integer with a leading zero."""


@dataclass(frozen=True)
class Field:
    """A column, or a field inside a struct column."""

    path: tuple[str, ...]
    kind: Kind
    identifying: bool = True
    """False if the value does not help to identify its row, as for the output of an encoder."""
    dtype: DataType | None = None
    """None for a nested column, a column of only nulls, and a column of a model of format 1."""
    time_zone: str | None = None
    """For timestamps that are instants, the zone of the column or of the Spark session."""
    text_rules: TextRules | None = None
    text_profile: TextProfile | None = None

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def type_name(self) -> str:
        if self.dtype == "timestamp":
            return f"timestamp in {self.time_zone}" if self.time_zone else "timestamp without a time zone"
        return self.dtype or self.kind


@dataclass(frozen=True)
class Schema:
    fields: tuple[Field, ...]

    @cached_property
    def _fields_by_name(self) -> dict[str, list[Field]]:
        """The fields by lowercase name."""
        by_name = defaultdict(list)
        for field in self.fields:
            by_name[field.name.lower()].append(field)
        return by_name

    def _find_fields(self, name: str) -> list[Field]:
        """Return the fields named `name`, ignoring case as Spark does.

        An exact match takes precedence, and then a top-level column over a struct field.
        """
        matches = self._fields_by_name.get(name.lower(), [])
        matches = [field for field in matches if field.name == name] or matches
        return [field for field in matches if len(field.path) == 1] or matches

    def __contains__(self, name: str) -> bool:
        return all(member.lower() in self._fields_by_name for member in self.get_members(name))

    def get_members(self, name: str) -> list[str]:
        """Return the member columns if `name` is an interaction, and otherwise `[name]`."""
        is_interaction = INTERACTION_SEPARATOR in name and name.lower() not in self._fields_by_name
        return split_interaction(name) if is_interaction else [name]

    def expand_interactions(self, names: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(member for name in names for member in self.get_members(name)))

    def get_interactions(self, names: Iterable[str]) -> dict[str, list[str]]:
        return {name: members for name in names if len(members := self.get_members(name)) > 1}

    def __getitem__(self, name: str) -> Field:
        if len(members := self.get_members(name)) > 1:
            self.check_kinds(members, ATOMIC_KINDS, "an interaction requires atomic values")
            return Field((name,), "text", identifying=False)
        matches = self._find_fields(name)
        if not matches:
            raise CatsparkError(f"there is no column {name!r}; {suggest_name(name, (f.name for f in self.fields))}")
        if len(matches) > 1:
            raise CatsparkError(f"{len(matches)} columns are named {name!r}; rename or drop all but one")
        return matches[0]

    def check_kinds(self, names: Iterable[str], kinds: Collection[Kind], remedy: str) -> None:
        for name in names:
            if (kind := self[name].kind) not in kinds:
                raise CatsparkError(f"column {name!r} holds {kind} values; {remedy}")

    def check_compatible(self, fitted: "Schema", names: Iterable[str]) -> None:
        """Raise if the kind of a column in `names` differs from that in `fitted`, unless both kinds are atomic."""
        for name in names:
            fitted_kind = fitted[name].kind
            kinds = ATOMIC_KINDS if fitted_kind in ATOMIC_KINDS else (fitted_kind,)
            self.check_kinds([name], kinds, f"give it {fitted_kind} values, as at the fit")

    def check_names_unused(self, names: Iterable[str]) -> None:
        used_names = {field.name.lower() for field in self.fields if len(field.path) == 1}
        for name in names:
            if name.lower() in used_names:
                raise CatsparkError(f"the output column {name!r} exists already; choose another with outputCol")
            used_names.add(name.lower())

    def get_identifying_fields(self) -> list[Field]:
        """Return the atomic, unambiguously named fields that can distinguish rows."""
        return [f for f in self.fields if f.identifying and f.kind in ATOMIC_KINDS and self._find_fields(f.name) == [f]]


def attach_text_rules(schema: Schema, reading: Mapping[str, Any]) -> Schema:
    """Return `schema` with the rules in `reading`, a job's record of how it read its input."""
    is_csv, missing = "options" in reading, tuple(reading.get("missing") or ())

    def attach_rules(field: Field) -> Field:
        if is_csv and field.dtype:
            rules = TextRules(True, missing, reading.get("dates", {}).get(field.name.lower()))
            return replace(field, text_rules=rules, time_zone=field.time_zone and "UTC")
        has_markers = missing and field.dtype == "text" and len(field.path) == 1
        return replace(field, text_rules=TextRules(missing=missing)) if has_markers else field

    return Schema(tuple(map(attach_rules, schema.fields)))


UNKNOWN_SCHEMA = Schema(())
"""The placeholder for the fitted schema of a stage that has none."""
