"""The encoding of `CodeCountEncoder`, which counts an entity's event codes in time slices before each row's date."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field
from scipy.sparse import csr_array

from ..algorithms.events.encoding import EventBatch, EventEncoding, EventWindow
from ..base.feature import Feature, LevelValues
from ..base.fit_state import FitState
from ..base.kernels import Block
from ..base.outputs import hstack_blocks
from ..base.params import HasRareLevelParams, define_param
from ..base.registry import register_encoding
from ..base.vocabulary import LevelIndex, Vocabulary
from ..core.errors import CatsparkError
from ..core.levels import find_representative_indices
from ..data.batch import Batch, RequiredInputs
from ..data.schema import Schema
from ..matching.row_matcher import TrainingRows
from .one_hot import create_indicator_feature

_SUMMARY_NAMES = ("total", "distinct", "daily max", "daily min", "daily range", "daily mean", "daily variance")


@register_encoding
class CodeCount(EventEncoding, HasRareLevelParams):
    name = "CodeCountEncoder"
    kind = "counts"
    freeze_mode = "codes"

    slices: Annotated[list[Annotated[float, Field(gt=0, allow_inf_nan=False)]], Field(min_length=1)] = define_param(
        [30, 90, 180, 365], "The maximum event age of each time slice, in days or in the units of a numeric time."
    )
    summaries: bool = define_param(True, "Whether to append seven summary statistics over all codes and slices.")
    minCount: int = define_param(5, "Codes in the event windows of fewer rows than this share the rare index.", ge=1)

    @property
    def horizon(self) -> float:
        return float(self.slices[-1])

    def check_schema(self, schema: Schema) -> None:
        super().check_schema(schema)
        self.check_date_column()
        if any(start >= end for start, end in pairwise(self.slices)):
            raise CatsparkError(f"slices must be strictly increasing, but got {self.slices}; sort them")

    def features(self, state: FitState) -> list[Feature]:
        return [self._create_feature(column, state) for column in self.inputs]

    def _create_feature(self, column: str, state: FitState) -> Feature:
        counts = state[self.get_count_statistic(column, state.schema)]
        if state.is_frozen:
            vocabulary = self.restore_vocabulary(column, counts, state)
        elif len(counts):
            vocabulary = Vocabulary.from_counts(column, counts, self, ordered=True)
        else:
            raise CatsparkError("no row has an event in its slices; check that entities and times match the events'")
        code_count, summaries = vocabulary.size - 1, [f"<{name}>" for name in _SUMMARY_NAMES if self.summaries]
        slice_names = [f"{start:g}-{end:g}" for start, end in pairwise([0, *self.slices])]
        window, width = self.get_window(state.schema, state.resolver), code_count * len(slice_names) + len(summaries)
        kernel = CodeCountKernel(window, vocabulary.level_index, code_count, self.slices, self.summaries)
        names = partial(_list_element_names, vocabulary, slice_names, summaries)
        values = [LevelValues.from_range(vocabulary, "position", -1)]
        return create_indicator_feature(column, kernel, width, names, values)


def _list_element_names(vocabulary: Vocabulary, slice_names: list[str], summaries: list[str]) -> list[str]:
    return [f"{code} {name}" for name in slice_names for code in vocabulary.get_level_names()] + summaries


@dataclass(frozen=True)
class CodeCountKernel:
    window: EventWindow
    level_index: LevelIndex
    code_count: int
    slices: list[float]
    has_summaries: bool

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.window.required_inputs

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        events = self.window.get_events(batch)
        indices = self.level_index.get_indices(events.values)
        is_known = indices > 0
        positions = np.searchsorted(self.slices[:-1], events.ages) * self.code_count + indices - 1
        coordinates = events.row_indices[is_known], positions[is_known]
        counts = csr_array((np.ones(is_known.sum()), coordinates), (batch.size, self.code_count * len(self.slices)))
        return hstack_blocks([counts, self._compute_summaries(events, batch.size)]) if self.has_summaries else counts

    def _compute_summaries(self, events: EventBatch, row_count: int) -> np.ndarray:
        """Return the columns of `_SUMMARY_NAMES`. The daily statistics cover only the days that have events."""

        def group_events(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            """Return the row index and the event count of each distinct pair of row and key."""
            groups = pd.factorize(pd.factorize(keys)[0] * row_count + events.row_indices)[0]
            return events.row_indices[find_representative_indices(groups)], np.bincount(groups)

        row_indices, daily_counts = group_events(events.times // events.unit)
        days = pd.Series(daily_counts).groupby(row_indices)
        aggregates = days.max(), days.min(), days.mean(), days.var(ddof=0)
        high, low, mean, variance = (series.reindex(range(row_count), fill_value=0) for series in aggregates)
        distinct = np.bincount(group_events(events.values.get_keys(self.level_index.column))[0], minlength=row_count)
        total = np.bincount(events.row_indices, minlength=row_count)
        return np.column_stack([total, distinct, high, low, high - low, mean, variance.round(12)]).astype(float)
