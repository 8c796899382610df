"""The base of encodings that need only the count of each level."""

from functools import partial
from typing import ClassVar

import numpy as np
import pyarrow as pa

from ..core.threads import map_in_threads
from ..data.item_lists import is_list_column
from ..data.schema import Schema
from ..statistics.base import Statistic
from .distributed_table import JoinedCountKernel, JoinedVocabulary, LevelOrder
from .encoding import FreezeMode
from .feature import Feature, LevelValues
from .fit_state import FitState
from .kernels import Kernel, LookupKernel
from .params import (
    HasMaxCollectedLevels,
    HasRareLevelParams,
)
from .shared_vocabulary import VocabularyEncoding
from .vocabulary import Vocabulary


class LevelEncoding(VocabularyEncoding, HasRareLevelParams, HasMaxCollectedLevels):
    """An encoding that needs only level counts. A subclass implements `values`, or `feature` for other outputs."""

    freeze_mode: ClassVar[FreezeMode] = "nothing"

    @property
    def level_order(self) -> LevelOrder:
        """The order of the level indices, or None if the indices do not affect the output."""
        return None

    def statistics(self, state: FitState) -> list[Statistic]:
        return self.list_count_statistics(state.schema)

    def is_joinable(self, column: str, schema: Schema) -> bool:
        """Return whether the levels of `column` may stay on the executors."""
        return not is_list_column(column, schema)

    def _may_join(self, column: str, schema: Schema) -> bool:
        columns = self.inputs if self.sharedVocabulary else [column]
        return bool(self.maxCollectedLevels) and all(self.is_joinable(name, schema) for name in columns)

    def get_collect_limits(self, state: FitState) -> dict[str, tuple[str, int]]:
        schema, limit = state.schema, self.maxCollectedLevels
        columns = (group[0] for group in self.vocabulary_groups if self._may_join(group[0], schema))
        return {self.get_count_statistic(column, schema).name: (column, limit) for column in columns} if limit else {}

    def features(self, state: FitState) -> list[Feature]:
        def build_features(columns: list[str]) -> list[Feature]:
            first = self.get_vocabulary(columns[0], state)
            if isinstance(first, Vocabulary):
                return [self.feature(column, first.with_column(column)) for column in columns]
            return [self.feature(column, self.get_vocabulary(column, state)) for column in columns]

        return [feature for group in map_in_threads(build_features, self.vocabulary_groups) for feature in group]

    def get_vocabulary(self, column: str, state: FitState) -> Vocabulary | JoinedVocabulary:
        counts = self.get_count_statistic(column, state.schema)
        if self.freeze_mode == "codes" and state.is_frozen:
            return self.restore_vocabulary(column, state[counts], state, self.can_append_levels(column))
        if self._may_join(column, state.schema) and (table := state.get_distributed(counts)) is not None:
            return JoinedVocabulary.from_levels(column, table.index_levels(None, self, self.level_order), self)
        return self.build_vocabulary(column, state[counts])

    def can_append_levels(self, column: str) -> bool:
        """Return whether an update may assign the next index to a new level."""
        return False

    def build_vocabulary(self, column: str, counts: pa.Table) -> Vocabulary:
        return Vocabulary.from_counts(column, counts, self, ordered=bool(self.level_order))

    def values(self, rows: np.ndarray, total: int) -> np.ndarray:
        """Return the encoded value of each index, from its row count in `rows` and the `total` row count."""
        raise NotImplementedError

    def feature(self, column: str, vocabulary: Vocabulary | JoinedVocabulary) -> Feature:
        kernel: Kernel
        if isinstance(vocabulary, JoinedVocabulary):
            levels = vocabulary.indexed_levels
            function = partial(self.values, total=levels.row_count)
            kernel = JoinedCountKernel(vocabulary.level_index, sum(levels.rare_sums["rows"].to_pylist()), function)
            values = function(np.zeros(0, np.int64))
        else:
            values = self.values(counts := vocabulary.get_counts(), counts.sum())
            kernel = LookupKernel(vocabulary.level_index, values[:, None])
        level_values = LevelValues(vocabulary, [self.kind], values)
        return Feature(column, kernel, is_integer=values.dtype.kind == "i", level_values=[level_values])
