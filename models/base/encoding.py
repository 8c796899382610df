"""The base classes of encodings, which declare params, list statistics and build features from them."""

import reprlib
from abc import abstractmethod
from typing import Any, ClassVar, Literal, Self

import pyarrow as pa
from pydantic import ValidationError

from ..core.errors import CatsparkError, format_values, suggest_name
from ..core.filesystem import PathResolver
from ..core.hashing import compute_digest
from ..data.batch import EventSource
from ..data.interactions import INTERACTION_SEPARATOR, split_interaction
from ..data.schema import ATOMIC_KINDS, Schema
from ..matching.cross_fit import CrossFitConfig
from ..statistics.base import LevelCounts, Sample, Statistic
from .column_roles import ColumnRole, ColumnRoles, assign_role, get_label_roles
from .feature import Feature
from .fit_state import FitState
from .kernels import Kernel
from .params import (
    NO_REFIT,
    SHARED,
    HasLabelParams,
    HasRareLevelParams,
    Name,
    Names,
    Params,
    define_param,
    format_validation_error,
    list_flagged_params,
)
from .solver import Solver
from .vocabulary import Vocabulary, recount_vocabulary

FreezeMode = Literal["all", "codes", "nothing"]


def create_unknown_inputs_error(param: str, unknown_names: list[str], inputs: list[str]) -> CatsparkError:
    return CatsparkError(f"{param} names {format_values(unknown_names)}, but the inputs are {format_values(inputs)}")


class _ParamRepr(reprlib.Repr):
    """Shortens long param values, and formats a nested encoding as a constructor call."""

    def repr_instance(self, value: object, level: int) -> str:
        if isinstance(value, Encoding):
            return f"{value.name}({value.format_params()})"
        # Pydantic converts `smoothing=2` to 2.0.
        return repr(value).removesuffix(".0") if isinstance(value, float) else super().repr_instance(value, level)


class Encoding(Params):
    """The Spark-independent part of a stage."""

    outputCol: Name | None = define_param(
        None, "Names the single output column, into which several inputs are assembled.", NO_REFIT
    )
    outputType: Literal["vector", "array", "columns"] = define_param(
        "vector",
        "Sets the format of an output with several values: an ML vector, an array, or one column per value.",
        SHARED,
        NO_REFIT,
    )

    @classmethod
    def validate_params(cls, **params: Any) -> Self:
        """Return an instance with `params`, or raise a `CatsparkError` that names the first invalid param."""
        try:
            return cls(**params)
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            if name not in cls.model_fields:
                message = f"there is no param {name!r}; {suggest_name(name, cls.model_fields)}"
            else:
                message = f"{name} {format_validation_error(error)}"
            raise CatsparkError(f"{cls.name}: {message}") from None

    def get_explicit_params(self) -> dict[str, Any]:
        return {name: value for name, value in self if name in self.model_fields_set}

    def format_params(self) -> str:
        """Return the explicitly set params as keyword arguments, such as `inputCol='shop', smoothing=2`."""
        formatter, params = _ParamRepr(maxstring=60), self.get_explicit_params()
        names = sorted(params, key=lambda name: (not name.startswith("inputCol"), not name.startswith("outputCol")))
        return ", ".join(f"{name}={formatter.repr(params[name])}" for name in names)

    def compute_signature(self, inputs: list[str]) -> str:
        """Return a digest of the params that affect training.

        Params at their defaults are omitted, so adding a param does not rename the tables of saved models.
        """
        params = self.model_dump(exclude=list_flagged_params(type(self), NO_REFIT), exclude_defaults=True)
        return compute_digest(self.name, inputs, sorted(params.items()))

    @property
    def label_columns(self) -> list[str]:
        """The columns that the label params name, whether or not they are used."""
        return [self.labelCol] if isinstance(self, HasLabelParams) and self.labelCol else []

    @property
    def uses_label(self) -> bool:
        return bool(self.label_columns)

    def list_declared_labels(self, parts: list["ColumnEncoding"]) -> list[str]:
        """Return the labels that `parts` use, and those that are set explicitly but are not used."""
        encodings = [self] if "labelCol" in self.model_fields_set else []
        for part in parts:
            if "labelCol" in part.model_fields_set or (part is not self and part.uses_label):
                encodings.append(part)
        return [label for encoding in encodings for label in encoding.label_columns]

    @abstractmethod
    def get_column_roles(self) -> ColumnRoles:
        """Return the columns that the encoding reads, each with its role."""

    @property
    def tags(self) -> frozenset[str]:
        """The names of the encoding's exceptions to the stage contract."""
        return frozenset()

    @property
    def output_name(self) -> str:
        """The name of the assembled column."""
        return str(self.outputCol)

    @property
    def map_inputs(self) -> list[str]:
        """The inputs in which a dict or a JSON object is a map from items to weights."""
        return [column for part in self.get_parts() if part.accepts_maps for column in part.inputs]

    @abstractmethod
    def get_parts(self) -> list["ColumnEncoding"]:
        """Return the column encodings that compute the features."""

    @property
    @abstractmethod
    def is_assembled(self) -> bool:
        """Whether all features go into one column."""


class ColumnEncoding(Encoding):
    """An encoding of input columns. A fit calls `statistics`, then `solve`, then `features`."""

    inputCol: Name | None = define_param(None, "Names the input column to encode.", NO_REFIT)
    inputCols: Names | None = define_param(None, "Names the input columns to encode.", NO_REFIT)
    outputCols: Names | None = define_param(None, "Names one output column for each input column.", NO_REFIT)

    kind: ClassVar[str]
    """The suffix of the default output names."""
    accepts_maps: ClassVar[bool] = False
    follows_input_shape: ClassVar[bool] = False
    """Whether an output is an array exactly if its input is one in the frame that is transformed."""
    value_type: ClassVar[Literal["label", "code", "vector"]] = "vector"
    """The meaning of a level's values: label estimates, a function of its code, or vector coordinates."""
    freeze_mode: ClassVar[FreezeMode] = "all"
    """What a later version reuses: all tables behind the features, only the level indices, or nothing."""

    def get_parts(self) -> list["ColumnEncoding"]:
        return [self]

    @property
    def inputs(self) -> list[str]:
        if (self.inputCol is None) == (self.inputCols is None):
            raise CatsparkError("set exactly one of inputCol and inputCols")
        return self.inputCols or [str(self.inputCol)]

    @property
    def source_columns(self) -> list[str]:
        """The inputs, and any other columns whose values affect a row's features."""
        return self.inputs

    @property
    def is_assembled(self) -> bool:
        return bool(self.inputCols and self.outputCol)

    def get_feature_names(self) -> list[str]:
        if self.outputCols and (self.outputCol or len(self.outputCols) != len(self.inputs)):
            raise CatsparkError(f"set either outputCol, or outputCols with {len(self.inputs)} names, one per input")
        if self.inputCol and self.outputCol:
            return [self.outputCol]
        return self.outputCols or [f"{column}_{self.kind}" for column in self.inputs]

    def get_column_names(self, width: int) -> list[str]:
        """Return names for the columns of `LevelValues`."""
        return [f"{self.kind}_{index}" for index in range(width)]

    def check_schema(self, schema: Schema) -> None:
        """Raise if an input is absent or has an unsupported type. This runs at the fit and at every transform."""
        schema.check_kinds(self.inputs, ATOMIC_KINDS, "select a struct field, or use NGramEncoder for arrays and maps")

    def check_param_columns(self, param: str) -> None:
        """Raise if the value of `param` is a dict with a key that is not an input column."""
        if isinstance(value := getattr(self, param), dict) and (unknown := sorted(value.keys() - self.inputs)):
            raise create_unknown_inputs_error(param, unknown, self.inputs)

    def check_compatibility(self, fitted: Schema, schema: Schema) -> None:
        """Raise if the inputs in `schema` cannot be read as those in the `fitted` schema were."""

    def get_sample(self, schema: Schema) -> Sample | None:
        """Return the sample of rows to fit on, or None for all rows."""
        return None

    def statistics(self, state: FitState) -> list[Statistic]:
        """Return the statistics to aggregate in the first pass. `state` has no tables yet."""
        return []

    def list_statistics(self, state: FitState) -> list[Statistic]:
        """Return `statistics`. An encoding that has a param of that name overrides this method instead."""
        return self.statistics(state)

    def get_frozen_statistics(self, state: FitState) -> list[Statistic]:
        return self.statistics(state) if self.freeze_mode == "all" else []

    @property
    def trained_prefix(self) -> str:
        """The prefix of the names of the trained tables."""
        return f"trained/{self.compute_signature(self.inputs)}"

    def get_codes_name(self, column: str) -> str:
        return f"codes/{self.compute_signature([column])}"

    def restore_vocabulary(self, column: str, counts: pa.Table, state: FitState, append: bool = False) -> Vocabulary:
        assert isinstance(self, HasRareLevelParams)
        return recount_vocabulary(state.frozen.get_table(self.get_codes_name(column)), column, counts, self, append)

    def get_collect_limits(self, state: FitState) -> dict[str, tuple[str, int]]:
        """Return the statistics that may stay on the executors by name, each with its column and level limit."""
        return {}

    def get_count_statistic(self, column: str, schema: Schema) -> Statistic | None:
        """Return the statistic that counts the indexed items of `column`, or None if no item can be unseen."""
        return LevelCounts(column)

    def get_cross_fits(self, state: FitState) -> list[CrossFitConfig]:
        """Return the configuration that identifies training rows, one for each label."""
        return []

    def requires_row_numbers(self, state: FitState) -> bool:
        return False

    def get_input_role(self, column: str) -> ColumnRole:
        return "category"

    def get_column_roles(self) -> ColumnRoles:
        roles: ColumnRoles = [(column, self.get_input_role(column)) for column in self.source_columns]
        interactions = (name for name in self.source_columns if INTERACTION_SEPARATOR in name)
        members = [member for name in interactions for member in split_interaction(name)]
        return [*roles, *assign_role(members, "category"), *get_label_roles(self, self.label_columns * self.uses_label)]

    def get_event_source(self, resolver: PathResolver) -> EventSource | None:
        """Return the event table that the encoding reads, if any."""
        return None

    def get_event_roles(self) -> ColumnRoles:
        """Return the roles of the columns of `get_event_source`."""
        return []

    def get_attribution_kernel(self, feature: Feature) -> Kernel | None:
        """Return a kernel that gives each input's contribution to `feature`, if it is a sum of contributions."""
        return None

    def solve(self, solver: Solver) -> None:
        """Add the tables that are slow to derive, or that need a file or another pass over the input."""

    @abstractmethod
    def features(self, state: FitState) -> list[Feature]:
        """Return one feature for each name in `get_feature_names`."""
