"""The result of an encoding: blocks of output numbers, with their kernels and descriptions. All of it is picklable."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from ..data.schema import Schema
from ..matching.training_rows import MatcherFactory, RowMode
from .kernels import Kernel

type Lazy[T] = T | Callable[[], T]
"""A value, or a `partial` that computes it if it is large and scoring does not need it."""


def evaluate[T](value: Lazy[T]) -> T:
    return value() if callable(value) else value


@dataclass(frozen=True)
class LevelValues:
    """The levels of one input, and the values that they are encoded as."""

    vocabulary: Any
    """A `Vocabulary`, or a `JoinedVocabulary`, whose levels are not collected."""
    names: Sequence[str] = ()
    values: Lazy[np.ndarray] | None = None
    """One row for each index of the vocabulary, and one column for each of `names`."""
    intervals: Callable[[], np.ndarray] | None = None
    """Computes the bounds of a 95% interval for each element of `values`."""

    @classmethod
    def from_range(cls, vocabulary: Any, name: str, start: int) -> "LevelValues":
        """Return consecutive integers as the values, with `start` for the unseen index."""
        return cls(vocabulary, [name], partial(np.arange, start, start + vocabulary.size))

    @property
    def column(self) -> str:
        return self.vocabulary.level_index.column

    def get_columns(self) -> dict[str, np.ndarray]:
        return dict(zip(self.names, np.atleast_2d(np.asarray(evaluate(self.values)).T)))

    def describe_levels(self) -> pd.DataFrame:
        return self.vocabulary.describe_levels(**self.get_columns())


@dataclass(frozen=True)
class LeakagePolicy:
    """How a feature treats training rows."""

    matcher: MatcherFactory
    rows: RowMode
    kernel: Kernel


@dataclass(frozen=True)
class Feature:
    """One block of output values, with its kernel and metadata."""

    column: str
    """The input column, or the first of several."""
    kernel: Kernel
    width: int = 1
    is_integer: bool = False
    is_float32: bool = False
    is_sparse: bool = False
    code_count: int | None = None
    """The number of distinct codes, if the output is a categorical code."""
    element_names: Lazy[Iterable[object]] | None = None
    """The name of each element, such as a level or a class. None for a scalar."""
    is_indicator: bool = False
    level_values: Sequence[LevelValues] = ()
    leakage_policy: LeakagePolicy | None = None
    shape: tuple[int, ...] | None = None
    """The tensor shape of the values, in row-major order."""
    history: pa.Table | None = None
    """The losses by epoch, if the feature comes from a trained network."""
    list_format: Literal["ragged", "left", "right"] | None = None
    """For a feature with one value per item of an array: the side of its padding, or `ragged` if it has none."""
    lengths: "Feature | None" = None
    """The number of items in a padded list, which is a separate output."""
    embedding_key: str | None = None
    """Features with an equal key have the same codes, so a network gives them one embedding layer."""
    fallback_kernel: Kernel | None = None
    """The kernel for a frame that lacks a column that `kernel` reads."""

    def select_kernel(self, schema: Schema) -> Kernel:
        if self.fallback_kernel and not all(name in schema for name in self.kernel.required_inputs.columns):
            return self.fallback_kernel
        return self.kernel

    def get_element_names(self) -> list[str] | None:
        return None if self.element_names is None else list(map(str, evaluate(self.element_names)))
