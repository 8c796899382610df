"""The encoding of `ContrastEncoder`, which maps ordered levels to the rows of a contrast matrix."""

from typing import Literal

import numpy as np

from ..base.distributed_table import JoinedVocabulary
from ..base.feature import Feature, LevelValues
from ..base.kernels import LookupKernel
from ..base.params import define_param
from ..base.registry import register_encoding
from ..base.vocabulary import Vocabulary
from ..core.errors import CatsparkError
from ..data.schema import Schema
from .ordinal import OrderedEncoding, Ordering

MAX_LEVELS = 1000


@register_encoding
class Contrast(OrderedEncoding):
    name = "ContrastEncoder"
    kind = "contrast"

    contrast: Literal["sum", "helmert", "difference", "polynomial", "thermometer"] = define_param(
        "sum", "The coding scheme, which determines what the coefficients of a linear model compare."
    )
    order: Ordering = "value"

    def is_joinable(self, column: str, schema: Schema) -> bool:
        return False

    def feature(self, column: str, vocabulary: Vocabulary | JoinedVocabulary) -> Feature:
        if (level_count := vocabulary.size - 1) > MAX_LEVELS:
            raise CatsparkError(f"{column!r} has {level_count:,} levels, more than {MAX_LEVELS:,}; set maxLevels")
        matrix = self._build_matrix(level_count)
        matrix = np.pad(matrix.astype(float), ((1, 0), (0, not matrix.size)))
        kernel, width = LookupKernel(vocabulary.level_index, matrix), matrix.shape[1]
        values = LevelValues(vocabulary, self.get_column_names(width), matrix)
        return Feature(column, kernel, width, element_names=range(width), level_values=[values])

    def _build_matrix(self, level_count: int) -> np.ndarray:
        row, column = np.ogrid[:level_count, : level_count - 1]
        builders = {
            "sum": lambda: (row == column) * 1 - (row == level_count - 1),
            "helmert": lambda: (row == column + 1) * (column + 1) - (row <= column),
            "difference": lambda: (column + 1) / level_count - (row <= column),
            "polynomial": lambda: _compute_polynomials(level_count)[:, 1:],
            "thermometer": lambda: np.tri(level_count),
        }
        return builders[self.contrast]()


def _compute_polynomials(point_count: int) -> np.ndarray:
    """Return orthonormal polynomials on evenly spaced points. Their recurrence is stable, unlike explicit powers."""
    degree = np.arange(1, point_count)
    recurrence = np.diag(degree * np.sqrt((point_count**2 - degree**2) / (4 * degree**2 - 1)), -1)
    vectors = np.linalg.eigh(recurrence)[1]
    return (vectors * np.sign(vectors[0])).T
