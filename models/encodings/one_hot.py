"""The encoding of `OneHotEncoder`, which outputs a sparse indicator vector with one position per level."""

from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np

from ..base.distributed_table import JoinedVocabulary, LevelOrder
from ..base.feature import Feature, Lazy, LevelValues
from ..base.fit_state import FitState
from ..base.kernels import Kernel, OneHotKernel
from ..base.params import Level, define_param
from ..base.registry import register_encoding
from ..base.vocabulary import Vocabulary
from ..core.errors import CatsparkError, format_values
from ..core.levels import to_level_names
from ..statistics.base import Statistic
from .given_vocabulary import GivenVocabularyEncoding


@register_encoding
class OneHot(GivenVocabularyEncoding):
    name = "OneHotEncoder"
    kind = "onehot"
    freeze_mode = "codes"

    drop: Literal["first", "last"] | dict[str, Level | None] | None = define_param(
        None, "The level without a position: the most frequent ('first'), the last, or a dict from input to level."
    )

    @property
    def level_order(self) -> LevelOrder:
        return "frequency"

    def statistics(self, state: FitState) -> list[Statistic]:
        self.check_param_columns("drop")
        return super().statistics(state)

    def feature(self, column: str, vocabulary: Vocabulary | JoinedVocabulary) -> Feature:
        dropped_index = self._get_dropped_index(column, vocabulary)
        width = vocabulary.size - 1 - bool(dropped_index)
        kernel = OneHotKernel(vocabulary.level_index, width, dropped_index)
        names = partial(_list_element_names, vocabulary, dropped_index)
        values = [LevelValues(vocabulary, ["position"], partial(_list_positions, width, dropped_index))]
        feature = create_indicator_feature(column, kernel, width, names, values)
        return replace(feature, embedding_key=self.get_embedding_key(dropped_index))

    def _get_dropped_index(self, column: str, vocabulary: Vocabulary | JoinedVocabulary) -> int | None:
        if not isinstance(self.drop, dict):
            return {"first": 1, "last": vocabulary.size - 1, None: None}[self.drop]
        if column not in self.drop:
            return None
        (level,) = to_level_names([self.drop[column]])
        if level not in (kept_levels := vocabulary.get_kept_levels()):
            raise CatsparkError(f"cannot drop {level!r}: the levels of {column!r} are {format_values(kept_levels)}")
        return kept_levels.index(level) + 1


def create_indicator_feature(
    column: str, kernel: Kernel, width: int, names: Lazy[list[str]], values: list[LevelValues]
) -> Feature:
    """Return a sparse feature in which each position indicates or counts one level."""
    return Feature(column, kernel, width, is_sparse=True, element_names=names, is_indicator=True, level_values=values)


def _list_element_names(vocabulary: Vocabulary | JoinedVocabulary, dropped_index: int | None) -> list[str]:
    return [name for index, name in enumerate(vocabulary.get_level_names(), 1) if index != dropped_index]


def _list_positions(width: int, dropped_index: int | None) -> np.ndarray:
    """Return the output position of each vocabulary index, or -1 for the unseen and the dropped index."""
    return np.insert(np.arange(width), [0, dropped_index - 1] if dropped_index else [0], -1)
