"""The base of encodings whose inputs may share one vocabulary, and whose models apply to other columns."""

from typing import Annotated

from pydantic import Field

from ..core.hashing import compute_digest
from ..data.item_lists import is_list_column
from ..data.schema import Schema
from ..statistics.base import LevelCounts, Statistic
from ..statistics.item_counts import ItemCounts
from .encoding import ColumnEncoding

SharedVocabulary = Annotated[
    bool, Field(description="Controls whether all inputs share one vocabulary, so that equal levels get equal values.")
]


class VocabularyEncoding(ColumnEncoding):
    sharedVocabulary: SharedVocabulary = False

    @property
    def vocabulary_groups(self) -> list[list[str]]:
        """The inputs of each vocabulary."""
        return [self.inputs] if self.sharedVocabulary else [[column] for column in self.inputs]

    def get_count_statistic(self, column: str, schema: Schema) -> Statistic:
        columns = tuple(dict.fromkeys(self.inputs)) if self.sharedVocabulary else (column,)
        list_columns = frozenset(name for name in columns if is_list_column(name, schema))
        if self.sharedVocabulary:
            return ItemCounts(f"shared_levels/{compute_digest(columns)}", columns, list_columns)
        return ItemCounts(LevelCounts(column).name, columns, list_columns) if list_columns else LevelCounts(column)

    def list_count_statistics(self, schema: Schema) -> list[Statistic]:
        """Return the counts of each of `vocabulary_groups`."""
        return [self.get_count_statistic(columns[0], schema) for columns in self.vocabulary_groups]

    def list_input_tables(self, column: str, schema: Schema) -> list[str]:
        """Return the names of the tables that depend on the name of the input `column`, starting with its counts."""
        return [self.get_count_statistic(column, schema).name, self.get_codes_name(column)]

    def get_positional_params(self, column: str) -> object:
        """Return the param values that `column` gets by its position among the inputs, on which its tables depend."""
        return None

    def get_embedding_key(self, *qualifiers: object) -> str | None:
        """Return the `Feature.embedding_key` of all inputs, or None if each has its own vocabulary."""
        return compute_digest(self.compute_signature(self.inputs), *qualifiers) if self.sharedVocabulary else None
