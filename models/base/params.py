"""The shared params, each declared once with its type, default and description. Spark stages derive from them."""

from enum import Enum, auto
from typing import Annotated, Any, ClassVar, Literal

import pyarrow as pa
import pyarrow.compute as pc
import pydantic
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PositiveInt, ValidationError

from ..matching.training_rows import RowMode
from ..statistics.labels import LabelType


class ParamFlag(Enum):
    SHARED = auto()
    """A `TableEncoder`'s param of the same name is the default of this one."""
    NO_REFIT = auto()
    """The param does not affect what a network learns, so it is left out of the names of the trained tables."""


SHARED, NO_REFIT = ParamFlag

Name = Annotated[str, Field(min_length=1)]
Names = Annotated[list[Name], Field(min_length=1)]
Level = pydantic.StrictStr | pydantic.StrictBool | pydantic.StrictInt | pydantic.StrictFloat
NonNegative = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Device = Literal["auto", "cpu", "cuda"]
Dim = Annotated[int, Field(ge=1, le=4096, description="Sets the number of dimensions of the output vector.")]
Smoothing = Annotated[
    Literal["auto"] | NonNegative,
    Field(description="Sets the weight of the prior, in rows; 'auto' estimates the weight for each column."),
    SHARED,
]
HandleUnseen = Annotated[
    Literal["keep", "error"],
    Field(description="Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."),
    SHARED,
    NO_REFIT,
]
Seed = Annotated[int, Field(description="Seeds fold assignment, sampling and all other random operations."), SHARED]
Verbose = Annotated[bool, Field(description="Controls whether progress is logged after each epoch."), NO_REFIT]


def define_param(default: object, description: str, *flags: ParamFlag, **constraints: Any) -> Any:
    """Return the pydantic field of a param. `constraints` are those of `pydantic.Field`, such as `ge`."""
    field = Field(default=default, description=description, **constraints)
    field.metadata.extend(flags)
    return field


class Params(BaseModel):
    """The base of the param mixins, which declare fields and hold no behavior."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    name: ClassVar[str]
    """The public name of the encoder."""


def list_flagged_params(params_type: type[Params], flag: ParamFlag) -> set[str]:
    """Return the names of the params with `flag`. A redeclared param keeps the flags of its base class."""
    bases = (base for base in params_type.__mro__ if issubclass(base, Params))
    return {name for base in bases for name, field in base.model_fields.items() if flag in field.metadata}


class HasRareLevelParams(Params):
    handleUnseen: HandleUnseen = "keep"
    minCount: int = define_param(1, "Levels with fewer rows than this share the rare index.", SHARED, ge=1)
    maxLevels: int | None = define_param(
        None, "Keeps at most this many levels per column; the other levels share the rare index.", SHARED, ge=1
    )


class HasMaxCollectedLevels(Params):
    maxCollectedLevels: int | None = define_param(
        4_000_000,
        "A column with more levels than this is not collected; its table stays on the executors and is joined.",
        SHARED,
        NO_REFIT,
        ge=1,
    )


class HasDevice(Params):
    device: Device = define_param(
        "auto",
        "Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU.",
        NO_REFIT,
    )


def _validate_time_zone(name: str) -> str:
    try:
        pc.local_timestamp(pa.array([0], pa.timestamp("s", name)))
    except pa.ArrowInvalid:
        raise ValueError("should be an IANA time zone such as 'Europe/Paris', or an offset such as '+01:00'") from None
    return name


class HasTimeZone(Params):
    timeZone: Annotated[Name, AfterValidator(_validate_time_zone)] | None = define_param(
        None, "Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC.", SHARED
    )


class HasTimeFormat(HasTimeZone):
    timeFormat: Name | None = define_param(
        None, "Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous."
    )


class HasLabelParams(Params):
    labelCol: Name = define_param("label", "Names the label column; the fit ignores null labels.", SHARED)
    labelType: LabelType = define_param(
        "auto",
        "Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass.",
        SHARED,
    )
    positiveLabel: Level | None = define_param(
        None, "Sets the label value that is encoded as 1; the default is the greater of the two values.", SHARED
    )
    weightCol: Name | None = define_param(None, "Names the column of non-negative row weights.", SHARED)


class HasRowMatchParams(HasLabelParams):
    seed: Seed = 0
    idCols: Names | None = define_param(
        None, "Names the columns that together identify a row; by default the fit selects them.", SHARED
    )
    rows: RowMode = define_param(
        "auto",
        "Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row.",
        SHARED,
        NO_REFIT,
    )


class HasFoldParams(HasRowMatchParams):
    numFolds: int = define_param(
        10, "Sets the number of folds; a training row is encoded from the other folds.", SHARED, ge=2, le=100
    )
    groupCols: Names | None = define_param(None, "Rows with equal values in these columns share a fold.", SHARED)
    foldCol: Name | None = define_param(None, "Names the column of fold indices, from 0 to numFolds - 1.", SHARED)


class HasTrainingParams(Params):
    seed: Seed = 0
    maxIter: int = define_param(30, "Sets the maximum number of training epochs.", ge=1)
    verbose: Verbose = True
    batchSize: Literal["auto"] | PositiveInt = define_param(
        "auto", "Sets the examples per step across all workers; 'auto' is 1% of the examples, from 32 to 4,096."
    )
    learningRate: float = define_param(
        0.003, "Sets Adam's learning rate for all weights except embedding tables.", gt=0, le=1
    )
    validationFraction: float = define_param(
        0.1, "Sets the fraction of rows held out for early stopping; 0 disables early stopping.", ge=0, le=0.5
    )
    patience: int = define_param(3, "Training stops after this many epochs without a lower validation loss.", ge=1)
    numWorkers: int = define_param(1, "Sets the number of Spark tasks for data-parallel training.", NO_REFIT, ge=1)


def format_validation_error(error: ValidationError) -> str:
    """Return pydantic's errors for the first invalid value as one line."""
    details = [detail for detail in error.errors() if detail["loc"][0] == error.errors()[0]["loc"][0]]
    requirements = (detail["msg"].removeprefix("Value error, ").removeprefix("Input ") for detail in details)
    return f"got {details[0]['input']!r}, but it " + ", or ".join(dict.fromkeys(requirements))
