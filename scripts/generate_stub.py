"""Write encoders/__init__.pyi, which shows the params of every stage to editors and type checkers."""

import subprocess
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

from pyspark.ml import Pipeline

from catspark import encoders
from catspark.encoders.engine.param_docs import format_type, list_fields
from catspark.encoders.engine.params import get_accessor_name
from catspark.encoders.engine.stages import Encoder, EncoderModel, Stage

STUB_PATH = Path(__file__).parent.parent / "encoders" / "__init__.pyi"
HEADER = """\
# Generated from the param declarations by `make stub`. Do not edit.
# Each setParams narrows that of Stage, and TableEncoder is also a Pipeline.
# mypy: disable-error-code="override, misc"
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self, overload

import pandas as pd
import pyarrow as pa
from pyspark.ml import Pipeline
from pyspark.ml.param import Param
from pyspark.sql import DataFrame

from ..models.algorithms.embeddings.table_source import TableSource
from . import {modules}
from .engine.stages import Encoder, EncoderModel, Stage

__all__ = {names}

type _Dataset = DataFrame | pd.DataFrame | pa.Table

class _Encoder[M: EncoderModel](Encoder[M]):
    @overload
    def fit(self, dataset: _Dataset, params: dict[Param, Any] | None = None) -> M: ...
    @overload
    def fit(self, dataset: _Dataset, params: list[dict[Param, Any]] | tuple[dict[Param, Any]]) -> list[M]: ...
"""


def get_module_name(stage: type[Stage]) -> str:
    return stage.__module__.rpartition(".")[2]


def format_keywords(stage: type[Stage]) -> str:
    fields = list_fields(stage.encoding_type)
    return ", ".join(f"{name}: {format_type(name, field)} = {field.default!r}" for name, field in fields)


def format_params_class(stage: type[Stage]) -> Iterator[str]:
    """Yield the lines of the class with the members that an estimator and its model share."""
    yield f"class _{stage.encoding_type.name}Params(Stage):"
    for name, field in list_fields(stage.encoding_type):
        annotation, docstring = format_type(name, field), f'        """{field.description}"""'
        yield f"    {name}: Param[{annotation}]"
        yield from (f"    def {get_accessor_name('get', name)}(self) -> {annotation}:", docstring)
        yield from (f"    def {get_accessor_name('set', name)}(self, value: {annotation}) -> Self:", docstring)
    yield f"    def setParams(self, *, {format_keywords(stage)}) -> Self: ..."


def format_stage_class(stage: type[Stage]) -> Iterator[str]:
    if issubclass(stage, Encoder):
        bases = f"_Encoder[{stage.model_type.__name__}]" + ", Pipeline" * issubclass(stage, Pipeline)
    else:
        bases = f"{get_module_name(stage)}.{stage.__name__}"
    yield f"class {stage.__name__}(_{stage.encoding_type.name}Params, {bases}):"
    yield textwrap.indent(f'r"""{stage.__doc__}\n"""', "    ")
    if not issubclass(stage, EncoderModel):
        yield f"    def __init__(self, *, {format_keywords(stage)}) -> None: ..."


def generate_stub() -> str:
    stages = [getattr(encoders, name) for name in encoders.__all__]
    modules = sorted({get_module_name(stage) for stage in stages if not issubclass(stage, Encoder)})
    lines = [HEADER.format(modules=", ".join(modules), names=encoders.__all__)]
    for stage in stages:
        if not issubclass(stage, EncoderModel):
            lines += format_params_class(stage)
        lines += format_stage_class(stage)
    command = [sys.executable, "-m", "ruff", "format", "--stdin-filename", str(STUB_PATH)]
    return subprocess.run(command, input="\n".join(lines), capture_output=True, text=True, check=True).stdout


if __name__ == "__main__":
    STUB_PATH.write_text(generate_stub())
