"""The base of encodings that compute one output from all of their inputs."""

from ..core.errors import CatsparkError
from ..data.schema import Schema
from .column_roles import ColumnRole
from .encoding import ColumnEncoding, create_unknown_inputs_error
from .params import (
    Names,
    define_param,
)


class WholeRowEncoding(ColumnEncoding):
    """An encoding that computes one output from all of its inputs together."""

    categoricalCols: Names | None = define_param(None, "Names the numeric inputs to treat as categorical.")

    @property
    def is_assembled(self) -> bool:
        return True

    @property
    def output_name(self) -> str:
        return self.outputCol or self.kind

    def get_feature_names(self) -> list[str]:
        if self.outputCols:
            raise CatsparkError("outputCols is set, but all inputs produce one output; set outputCol instead")
        return [self.output_name]

    def is_declared_categorical(self, column: str) -> bool:
        return column.lower() in (name.lower() for name in self.categoricalCols or [])

    def get_input_role(self, column: str) -> ColumnRole:
        return "category" if self.is_declared_categorical(column) else "number_or_category"

    def is_number(self, column: str, schema: Schema) -> bool:
        return schema[column].kind in ("number", "decimal") and not self.is_declared_categorical(column)

    def check_schema(self, schema: Schema) -> None:
        inputs = [name.lower() for name in self.inputs]
        if unknown_names := [name for name in self.categoricalCols or [] if name.lower() not in inputs]:
            raise create_unknown_inputs_error("categoricalCols", unknown_names, inputs)
        names = [schema[name].name for name in self.inputs]
        if len(set(names)) < len(names):
            raise CatsparkError(f"the inputs name {max(names, key=names.count)!r} twice; remove the duplicate")
