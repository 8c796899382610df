"""The encoding of `BinaryEncoder`, which outputs the digits of each level's code."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ..base.distributed_table import JoinedVocabulary
from ..base.feature import Feature, LevelValues
from ..base.kernels import IndexFunctionKernel
from ..base.params import define_param
from ..base.registry import register_encoding
from ..base.vocabulary import Vocabulary
from .ordinal import OrderedEncoding


@register_encoding
class Binary(OrderedEncoding):
    name = "BinaryEncoder"
    kind = "binary"

    base: int = define_param(2, "The radix in which each level's code is written.", ge=2, le=1000)
    gray: bool = define_param(False, "Whether to use a Gray code, in which consecutive codes differ in one digit.")

    def feature(self, column: str, vocabulary: Vocabulary | JoinedVocabulary) -> Feature:
        width = next(width for width in range(1, 64) if self.base**width >= vocabulary.size)
        digits = Digits(self.base, width, self.gray)
        values = LevelValues(vocabulary, self.get_column_names(width), partial(digits.compute_all, vocabulary.size))
        kernel = IndexFunctionKernel(vocabulary.level_index, digits)
        return Feature(column, kernel, width, is_integer=True, element_names=range(width), level_values=[values])


@dataclass(frozen=True)
class Digits:
    """Converts codes to `width` digits in radix `base`, most significant digit first."""

    base: int
    width: int
    gray: bool

    def compute_all(self, code_count: int) -> np.ndarray:
        return self(np.arange(code_count))

    def __call__(self, codes: np.ndarray) -> np.ndarray:
        prefixes = codes[:, None] // self.base ** np.arange(self.width, -1, -1)
        return (prefixes[:, 1:] - prefixes[:, :-1] * self.gray) % self.base
