"""Resolving the label and fold params against the schema of an input."""

from ..core.errors import CatsparkError
from ..data.row_hash import get_columns
from ..data.schema import ATOMIC_KINDS, NUMERIC_KINDS, Schema
from ..matching.row_keys import Folds
from ..statistics.labels import Label
from .params import HasFoldParams, HasLabelParams


def resolve_label(params: HasLabelParams, schema: Schema) -> Label:
    schema.check_kinds([params.labelCol], ATOMIC_KINDS, "labelCol must have a scalar type")
    schema.check_kinds(filter(None, [params.weightCol]), NUMERIC_KINDS, "weightCol must be numeric")
    if params.positiveLabel is not None and params.labelType in ("continuous", "multiclass"):
        raise CatsparkError(f"positiveLabel conflicts with labelType={params.labelType!r}; unset one of them")
    is_number = params.labelType == "continuous" or schema[params.labelCol].kind in ("number", "decimal")
    is_categorical = not is_number or params.labelType == "multiclass" or params.positiveLabel is not None
    return Label(params.labelCol, params.weightCol, is_categorical)


def reject_label_input(label_column: str, schema: Schema, inputs: list[str]) -> None:
    if any(schema[name] == schema[label_column] for name in schema.expand_interactions(inputs)):
        raise CatsparkError(f"the label {label_column!r} is among the inputs; remove it from the input columns")


def resolve_folds(params: HasFoldParams, schema: Schema) -> Folds:
    if params.groupCols and params.foldCol:
        raise CatsparkError("groupCols and foldCol both assign the folds; set only one of them")
    schema.check_kinds(filter(None, [params.foldCol]), NUMERIC_KINDS, "foldCol must contain integers")
    schema.check_kinds(params.groupCols or [], ATOMIC_KINDS, "groupCols must have scalar types")
    return Folds(params.numFolds, params.seed, get_columns(schema, params.groupCols or []), params.foldCol)
