"""Spark Params, getters, setters and constructors, all derived from an encoding's fields."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, Concatenate

from pyspark.ml import Model
from pyspark.ml.param import Param, Params

from ...models.base.encoding import Encoding
from .param_docs import list_fields


def declare_params(stage: type[Params], encoding: type[Encoding], convert: Callable[[str, Any], Any]) -> None:
    """Give `stage` a constructor, and a Param with accessors for each field. `convert(name, value)` validates."""
    for name, field in encoding.model_fields.items():
        setattr(stage, name, Param(Params._dummy(), name, field.description or "", partial(convert, name)))
        setattr(stage, get_accessor_name("get", name), _create_getter(name))
        setattr(stage, get_accessor_name("set", name), _create_setter(name))
    if "__init__" not in vars(stage) and not issubclass(stage, Model):
        stage.__init__ = constructor(encoding)  # type: ignore[method-assign, assignment]


def get_accessor_name(verb: str, param_name: str) -> str:
    return verb + param_name[0].upper() + param_name[1:]


def _create_getter(name: str) -> Callable[[Params], Any]:
    return lambda self: self.getOrDefault(name)


def _create_setter(name: str) -> Callable[[Any, Any], Params]:
    return lambda self, value: self.setParams(**{name: value})


def constructor[**P](encoding: Callable[P, Encoding]) -> Callable[Concatenate[Any, P], None]:
    """Return an `__init__` whose signature lists the params of `encoding`."""

    def __init__(self: Any, /, **params: Any) -> None:
        self._init_params(params)

    fields = list_fields(encoding)  # type: ignore[arg-type]
    keywords = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=spec.default) for name, spec in fields]
    self_parameter = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    __init__.__signature__ = inspect.Signature([self_parameter, *keywords])  # type: ignore[attr-defined]
    return __init__  # type: ignore[return-value]
