"""The encoding of `NGramEncoder`, which outputs sparse indicators of the item n-grams in a path, set or map."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from ..base.encoding import ColumnEncoding
from ..base.feature import Feature, LevelValues
from ..base.fit_state import FitState
from ..base.kernels import Block
from ..base.label_params import resolve_label
from ..base.params import HasLabelParams, HasRareLevelParams, Name, define_param
from ..base.registry import register_encoding
from ..base.vocabulary import LevelIndex, Vocabulary
from ..core.threads import map_in_threads
from ..data.batch import Batch, RequiredInputs
from ..data.schema import Schema
from ..data.tokenization import Tokenizer
from ..matching.row_matcher import TrainingRows
from ..statistics.base import Statistic
from ..statistics.labels import LabelSummary
from ..statistics.ngram_counts import NgramCounts
from ..statistics.ngram_selection import compute_explained_variance, find_significant_ngrams
from ..statistics.targets import Targets
from .one_hot import create_indicator_feature


@register_encoding
class NGram(ColumnEncoding, HasRareLevelParams, HasLabelParams):
    name = "NGramEncoder"
    kind = "ngram"
    accepts_maps = True
    freeze_mode = "codes"

    separator: Name | None = define_param(None, "The delimiter that splits text into items, which are then trimmed.")
    maxN: int = define_param(2, "The maximum number of items in an n-gram; 1 yields a multi-hot encoding.", ge=1, le=8)
    mode: Literal["adjacent", "combinations"] = define_param(
        "adjacent", "Whether an n-gram has consecutive items or any items. Maps always use 'combinations'."
    )
    maxLevels: int | None = define_param(2**18, "The maximum number of n-grams; the rest share the rare index.", ge=1)
    selectBy: Literal["frequency", "label"] = define_param("frequency", "The ranking by which maxLevels keeps n-grams.")

    @property
    def uses_label(self) -> bool:
        return self.selectBy == "label"

    def check_schema(self, schema: Schema) -> None:
        if self.separator is None:
            schema.check_kinds(self.inputs, ("array", "map"), "set separator for text, or use an array or a map")
        schema.check_kinds(self.inputs, ("text", "array", "map"), "use text, an array of values or a map to numbers")

    def _build_tokenizer(self, column: str, schema: Schema) -> Tokenizer:
        return Tokenizer(column, self.separator, self.maxN, self.mode == "combinations" or schema[column].kind == "map")

    def _build_counts(self, column: str, schema: Schema) -> NgramCounts:
        label = resolve_label(self, schema) if self.uses_label else None
        return NgramCounts(self._build_tokenizer(column, schema), label)

    def get_count_statistic(self, column: str, schema: Schema) -> Statistic:
        return NgramCounts(self._build_tokenizer(column, schema), None)

    def statistics(self, state: FitState) -> list[Statistic]:
        summary = [LabelSummary(resolve_label(self, state.schema))] if self.uses_label else []
        return [*summary, *(self._build_counts(column, state.schema) for column in self.inputs)]

    def features(self, state: FitState) -> list[Feature]:
        return map_in_threads(partial(self._create_feature, state), self.inputs)

    def _create_feature(self, state: FitState, column: str) -> Feature:
        counts = self._build_counts(column, state.schema)
        table, scores = state[counts], None
        if label := counts.label:
            targets = Targets.from_summary(label, state[LabelSummary(label)], self.labelType, self.positiveLabel)
            scores = compute_explained_variance(table, targets)
            if state.strategy.format_version > 1:  # Insignificant n-grams tie at 0, so frequency ranks them.
                scores *= find_significant_ngrams(table, targets, table["rows"].to_numpy() >= self.minCount)
        if state.is_frozen:
            vocabulary = self.restore_vocabulary(column, table, state)
        else:
            vocabulary = Vocabulary.from_counts(column, table, self, ordered=True, scores=scores)
        width, names = vocabulary.size - 1, vocabulary.get_level_names
        kernel = NgramKernel(counts.tokenizer, vocabulary.level_index, width)
        values = [LevelValues.from_range(vocabulary, "position", -1)]
        return create_indicator_feature(column, kernel, width, names, values)


@dataclass(frozen=True)
class NgramKernel:
    tokenizer: Tokenizer
    level_index: LevelIndex
    width: int

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns(values=[self.tokenizer.column])

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        cells = self.tokenizer.tokenize(batch)
        block = csr_array((cells.count, self.width))
        for ngrams in self.tokenizer.iter_ngrams(cells):
            indices = self.level_index.index_keys(ngrams.keys)
            is_known = indices > 0
            if self.level_index.strict_encoder_name and not is_known.all():
                raise self.level_index.create_unseen_error(ngrams.get_text(np.flatnonzero(~is_known)[:1])[0].as_py())
            block += csr_array((ngrams.weights[is_known], (ngrams.cells[is_known], indices[is_known] - 1)), block.shape)
        if cells.weights is None:
            block.data[:] = 1
        return block[cells.cell_indices]
