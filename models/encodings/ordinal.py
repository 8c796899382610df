"""The encoding of `OrdinalEncoder`, and the base class of encodings that assign integer codes to levels."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import Field

from ..base.distributed_table import JoinedVocabulary, LevelOrder
from ..base.feature import Feature, LevelValues
from ..base.fit_state import FitState
from ..base.kernels import CodeKernel
from ..base.list_features import HasListParams, check_list_schema, create_list_feature, reject_reshaped_inputs
from ..base.registry import register_encoding
from ..base.vocabulary import Vocabulary
from ..core.errors import CatsparkError, format_values
from ..core.levels import hash_texts, to_level_names
from ..data.item_lists import is_list_column
from ..data.numeric import parse_numbers
from ..data.schema import Schema
from ..statistics.base import Statistic
from .given_vocabulary import GivenVocabularyEncoding, LevelList

Ordering = Annotated[
    Literal["frequency", "alphabetical", "value"] | LevelList | dict[str, LevelList],
    Field(description="The order in which codes are assigned: a rule, a list of levels, or a dict from input to list."),
]


class OrderedEncoding(GivenVocabularyEncoding):
    """An encoding of the integer codes that `order` assigns to the levels, starting at 1."""

    value_type = "code"
    freeze_mode = "codes"

    order: Ordering = "frequency"

    @property
    def level_order(self) -> LevelOrder:
        return "alphabetical" if self.order == "alphabetical" else "frequency"

    def is_joinable(self, column: str, schema: Schema) -> bool:
        return (
            self._get_explicit_order(column) is None and self.order != "value" and super().is_joinable(column, schema)
        )

    def statistics(self, state: FitState) -> list[Statistic]:
        self.check_shared_param("order")
        if isinstance(self.vocabulary, list | str) and isinstance(self.order, list | dict):
            raise CatsparkError("vocabulary and order both list the levels; unset one")
        for column in self.inputs:
            if (levels := self._get_explicit_order(column)) and len(set(levels)) < len(levels):
                raise CatsparkError(f"the order for {column!r} lists a level twice; list each once")
        return super().statistics(state)

    def _get_explicit_order(self, column: str) -> list[str | None] | None:
        order = self.order.get(column) if isinstance(self.order, dict) else self.order
        return to_level_names(order) if isinstance(order, list) else None

    def build_vocabulary(self, column: str, counts: pa.Table) -> Vocabulary:
        if (order := self._get_explicit_order(column)) is not None:
            table = _reorder_counts(column, counts, order)
            return Vocabulary.from_ordered_table(column, table, len(table), self)
        vocabulary = super().build_vocabulary(column, counts)
        if self.order not in ("alphabetical", "value"):
            return vocabulary
        kept = vocabulary.table[: vocabulary.level_index.kept_count].sort_by("level")
        if self.order == "value":
            kept = kept.take(np.argsort(parse_numbers(kept["level"].combine_chunks())[0], kind="stable"))
        table = pa.concat_tables([kept, vocabulary.table[len(kept) :]])
        return Vocabulary.from_ordered_table(column, table, len(kept), self)


@register_encoding
class Ordinal(OrderedEncoding, HasListParams):
    name = "OrdinalEncoder"
    kind = "ordinal"
    follows_input_shape = True

    def check_schema(self, schema: Schema) -> None:
        check_list_schema(self.inputs, self, schema)

    def check_compatibility(self, fitted: Schema, schema: Schema) -> None:
        reject_reshaped_inputs(self.inputs, fitted, schema)

    def can_append_levels(self, column: str) -> bool:
        return self._get_explicit_order(column) is None

    def features(self, state: FitState) -> list[Feature]:
        features, embedding_key = [], self.get_embedding_key()
        for feature in super().features(state):
            if is_list_column(feature.column, state.schema):
                feature = create_list_feature(
                    feature, self, feature.level_values[0].vocabulary.level_index.index_levels
                )
            features.append(replace(feature, embedding_key=embedding_key))
        return features

    def feature(self, column: str, vocabulary: Vocabulary | JoinedVocabulary) -> Feature:
        kernel, values = CodeKernel(vocabulary.level_index), [LevelValues.from_range(vocabulary, self.kind, 0)]
        return Feature(column, kernel, is_integer=True, code_count=vocabulary.size, level_values=values)


def _reorder_counts(column: str, counts: pa.Table, order: list[str | None]) -> pa.Table:
    """Return `counts` with one row per level of `order`. An unlisted missing level is placed last."""
    if counts["level"].null_count and None not in order:
        order = [*order, None]
    levels = pa.array(order, pa.large_string())
    if unlisted := counts["level"].filter(pc.invert(pc.is_in(counts["level"], levels))).sort()[:11].to_pylist():
        raise CatsparkError(f"column {column!r} holds {format_values(unlisted)}, which its order lacks; extend order")
    rows = counts["rows"].take(pc.index_in(levels, counts["level"].combine_chunks())).fill_null(0)
    return pa.table({"key": hash_texts(levels), "rows": rows, "level": levels})
