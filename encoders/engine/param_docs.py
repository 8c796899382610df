"""The types and the numpydoc text of params, for docstrings and for the generated type stub."""

import inspect
import textwrap
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic.fields import FieldInfo

from ...models.base.encoding import Encoding

_STAGE_TYPES = {
    "encoders": "Sequence[Stage]",
    "events": "DataFrame | pd.DataFrame | pa.Table | str | Mapping[str, str] | None",
    "overrides": "Mapping[str, Any]",
}
"""The params for which a stage accepts more types than its encoding does."""
_BOUND_OPERATORS = {"ge": ">=", "gt": ">", "le": "<=", "lt": "<"}


def list_fields(encoding: type[Encoding]) -> list[tuple[str, FieldInfo]]:
    """Return the params of `encoding` by name, with the inputs first."""
    return sorted(encoding.model_fields.items(), key=lambda item: not item[0].startswith(("input", "encoders")))


def format_type(name: str, field: FieldInfo) -> str:
    annotation = _STAGE_TYPES.get(name) or _format_annotation(field.annotation)
    return annotation.replace("TableSource", "TableSource | DataFrame | pd.DataFrame | pa.Table")


def _format_annotation(annotation: Any) -> str:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return f"Literal{list(arguments)}"
    if origin is None:
        return "None" if annotation in (None, NoneType) else annotation.__name__
    if origin is Annotated:
        return _format_annotation(arguments[0])
    names = list(map(_format_annotation, arguments))
    if origin in (Union, UnionType):
        return " | ".join(dict.fromkeys(names))
    # Sequence and Mapping are covariant, but Sequence[str] would also accept a single str.
    container = "list" if names == ["str"] else "Sequence" if origin is list else "Mapping"
    return f"{container}[{', '.join(names)}]"


def _format_param(name: str, field: FieldInfo) -> str:
    constraints = ((key, getattr(item, key, None)) for item in field.metadata for key in _BOUND_OPERATORS)
    bounds = " and ".join(f"{_BOUND_OPERATORS[key]} {bound:,}" for key, bound in constraints if bound is not None)
    description = (field.description or "") + (f" It must be {bounds}." if bounds else "")
    text = textwrap.fill(description, 112, initial_indent="    ", subsequent_indent="    ")
    return f"{name} : {format_type(name, field)}, default {field.default!r}\n{text}"


def add_parameters_section(docstring: str | None, encoding: type[Encoding]) -> str:
    """Return `docstring` in numpydoc form: its prose, the params of `encoding`, and then its doctest."""
    prose, prompt, example = inspect.cleandoc(docstring or "").partition(">>>")
    parameters = "\n".join(_format_param(name, field) for name, field in list_fields(encoding))
    examples = f"\n\nExamples\n--------\n{prompt}{example}" if prompt else ""
    return f"{prose.strip()}\n\nParameters\n----------\n{parameters}{examples}"
