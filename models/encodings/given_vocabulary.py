"""The base of encodings whose levels can be given instead of fitted."""

import pyarrow as pa

from ..algorithms.embeddings.tensor_files import read_vocabulary_file
from ..base.distributed_table import JoinedVocabulary
from ..base.fit_state import FitState
from ..base.level_encoding import LevelEncoding
from ..base.params import Level, Name, define_param
from ..base.solver import Solver
from ..base.vocabulary import Vocabulary
from ..core.errors import CatsparkError, prefix_errors
from ..core.hashing import compute_digest
from ..core.levels import hash_texts, to_level_names
from ..data.schema import Schema
from ..statistics.base import Statistic

LevelList = list[Level | None]


class GivenVocabularyEncoding(LevelEncoding):
    vocabulary: LevelList | Name | dict[str, LevelList | Name] | None = define_param(
        None,
        "The levels in code order, instead of a fit: a list, a file path, or a dict of these by input.",
    )

    def _get_source(self, column: str) -> LevelList | str | None:
        return self.vocabulary.get(column) if isinstance(self.vocabulary, dict) else self.vocabulary

    def check_shared_param(self, param: str) -> None:
        """Raise if `param` is a dict by input that names another column, or that a shared vocabulary cannot follow."""
        self.check_param_columns(param)
        if self.sharedVocabulary and isinstance(getattr(self, param), dict):
            raise CatsparkError(f"{param} is a dict by input, but sharedVocabulary=True; set one list for all inputs")

    def statistics(self, state: FitState) -> list[Statistic]:
        self.check_shared_param("vocabulary")
        counted = (columns[0] for columns in self.vocabulary_groups if self._get_source(columns[0]) is None)
        return [self.get_count_statistic(column, state.schema) for column in counted]

    def is_joinable(self, column: str, schema: Schema) -> bool:
        return self._get_source(column) is None and super().is_joinable(column, schema)

    def solve(self, solver: Solver) -> None:
        for source in map(self._get_source, self.inputs):
            if isinstance(source, str):
                _add_vocabulary_file(source, solver.frozen)

    def get_vocabulary(self, column: str, state: FitState) -> Vocabulary | JoinedVocabulary:
        if (source := self._get_source(column)) is None:
            return super().get_vocabulary(column, state)
        table = state.frozen.get_table(_get_table_name(source)) if isinstance(source, str) else _build_table(source)
        return Vocabulary.from_ordered_table(column, table, len(table), self)


def _get_table_name(path: str) -> str:
    return f"vocabulary/{compute_digest(path)}"


def _add_vocabulary_file(path: str, solver: Solver) -> None:
    def read_table() -> pa.Table:
        with prefix_errors(path):
            levels = read_vocabulary_file(solver.state.resolver.resolve_path(path))
            if not isinstance(levels, list) or any(isinstance(level, list | dict) for level in levels):
                raise CatsparkError("the vocabulary is not a list of levels; write one per line, or a JSON list")
            return _build_table(levels)

    solver.add_table(_get_table_name(path), read_table)


def _build_table(levels: LevelList) -> pa.Table:
    if not levels:
        raise CatsparkError("vocabulary is empty; list at least one level")
    # Converting one value at a time is slow, and text and integers do not need it.
    names = [str(level) if type(level) in (str, int) else to_level_names([level])[0] for level in levels]
    text = pa.array(names, pa.large_string())
    if len(counts := text.value_counts()) < len(text):
        repeated = counts.field("values")[counts.field("counts").to_numpy().argmax()].as_py()
        raise CatsparkError(f"vocabulary lists {repeated!r} more than once; list each level once")
    return pa.table({"key": hash_texts(text), "rows": pa.repeat(0, len(text)), "level": text})
