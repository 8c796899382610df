"""Level indices: 0 for unseen levels, one for each kept level, and then one that the rare levels share."""

from dataclasses import dataclass, replace
from functools import cached_property
from threading import Lock
from typing import Protocol

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..core.errors import CatsparkError
from ..core.levels import Levels
from ..data.batch import Batch, RequiredInputs
from ..statistics.base import concat_summaries
from .params import HasRareLevelParams

MISSING_NAME, RARE_NAME = "<missing>", "<rare>"
_HASH_TABLE_LOCK = Lock()


class Indexer(Protocol):
    @property
    def column(self) -> str: ...

    @property
    def required_inputs(self) -> RequiredInputs: ...

    def get_indices(self, batch: Batch) -> np.ndarray:
        """Return the level index of each row."""


def create_unseen_error(encoder_name: str, column: str, level: str | None) -> CatsparkError:
    value = "a missing value" if level is None else repr(level)
    cause = f"column {column!r} holds {value}, which the fit never saw"
    return CatsparkError(f"{encoder_name}: {cause}; set handleUnseen='keep'")


@dataclass(frozen=True)
class LevelIndex:
    """The part of a vocabulary that executors need."""

    column: str
    keys: pd.Index
    kept_count: int
    fallback_index: int
    """The index of a level that is not kept."""
    strict_encoder_name: str | None
    """The encoder's name, if unseen levels raise an error. In that case `keys` also lists the rare levels."""

    @property
    def required_inputs(self) -> RequiredInputs:
        if self.strict_encoder_name:
            return RequiredInputs.from_columns(values=[self.column])
        return RequiredInputs.from_columns(keys=[self.column])

    def index_keys(self, keys: np.ndarray) -> np.ndarray:
        """Return the index of each key. With `strict_encoder_name`, an unseen key gets 0."""
        with _HASH_TABLE_LOCK:  # Threads may share `keys`, whose hash table pandas builds on first use without a lock.
            _ = self.keys.is_unique
        indices = self.keys.get_indexer(keys) if len(keys) != 1 else np.array([self._find_key(keys[0])])
        indices += 1
        if self.fallback_index:
            indices[indices > self.kept_count if self.strict_encoder_name else indices == 0] = self.fallback_index
        return indices

    def _find_key(self, key: np.int64) -> int:
        """Return the position of `key` in `keys`, or -1. For one key, `get_indexer` is 30 times slower."""
        return self.keys.get_loc(key) if key in self.keys else -1

    def get_indices(self, batch: Batch) -> np.ndarray:
        if self.strict_encoder_name:
            return self.index_levels(batch.get_levels(self.column))
        return batch.map_keys(self.column, self.index_keys)

    def index_levels(self, levels: Levels) -> np.ndarray:
        indices = self.index_keys(levels.keys).take(levels.codes)
        if self.strict_encoder_name and not indices.all():
            raise self.create_unseen_error(levels.text[levels.codes[indices.argmin()]].as_py())
        return indices

    def create_unseen_error(self, level: str | None) -> CatsparkError:
        return create_unseen_error(str(self.strict_encoder_name), self.column, level)


@dataclass(frozen=True)
class Vocabulary:
    table: pa.Table
    """The columns `key`, `rows` and `level`, in index order."""
    level_index: LevelIndex

    @classmethod
    def from_counts(
        cls, column: str, table: pa.Table, params: HasRareLevelParams, ordered: bool, scores: np.ndarray | None = None
    ) -> "Vocabulary":
        """Keep the most frequent levels, or those with the highest `scores`. Order is arbitrary unless `ordered`."""
        is_frequent = table["rows"].to_numpy() >= params.minCount
        kept_count = min(int(is_frequent.sum()), params.maxLevels or len(table))
        if scores is not None:
            table = table.take(argsort_by_frequency(table, scores=np.where(is_frequent, scores, -np.inf)))
        elif ordered or kept_count < len(table):
            table = table.take(argsort_by_frequency(table))
        return cls.from_ordered_table(column, table, kept_count, params)

    @classmethod
    def from_ordered_table(
        cls, column: str, table: pa.Table, kept_count: int, params: HasRareLevelParams, has_rare: bool | None = None
    ) -> "Vocabulary":
        """Keep the first `kept_count` levels of `table`. Without a rare index, the others count as unseen."""
        has_rare = kept_count < len(table) if has_rare is None else has_rare
        strict_name = params.name if params.handleUnseen == "error" else None
        keys = table["key"].to_numpy()[: None if strict_name and has_rare else kept_count]
        fallback_index = kept_count + 1 if has_rare else 0
        return cls(table, LevelIndex(column, pd.Index(keys), kept_count, fallback_index, strict_name))

    def with_column(self, column: str) -> "Vocabulary":
        """Return the same levels as the vocabulary of the input `column`."""
        return replace(self, level_index=replace(self.level_index, column=column))

    @property
    def size(self) -> int:
        """The number of indices, including index 0."""
        return max(self.level_index.kept_count, self.level_index.fallback_index) + 1

    @cached_property
    def level_indices(self) -> np.ndarray:
        indices = np.arange(1, len(self.table) + 1)
        indices[self.level_index.kept_count :] = self.level_index.fallback_index
        return indices

    def get_counts(self) -> np.ndarray:
        """Return the row count of each index."""
        return np.bincount(self.level_indices, self.table["rows"].to_numpy(), self.size).astype(np.int64)

    def __len__(self) -> int:
        return len(self.table)

    def get_kept_levels(self) -> list[str | None]:
        return self.table["level"][: self.level_index.kept_count].to_pylist()

    def get_level_names(self) -> list[str]:
        """Return a name for each index from 1."""
        names = self.table["level"][: self.level_index.kept_count].fill_null(MISSING_NAME).to_pylist()
        return names + [RARE_NAME] * bool(self.level_index.fallback_index)

    def describe_levels(self, **columns: np.ndarray) -> pd.DataFrame:
        """Return all levels, most frequent first, each with the element at its index in each of `columns`."""
        order = argsort_by_frequency(self.table)
        indices = self.level_indices[order]
        frame = self.table.select(["level", "rows"]).take(order).to_pandas()
        values = {name: column[indices] for name, column in columns.items()}
        return frame.assign(rare=order >= self.level_index.kept_count, **values)


def argsort_by_frequency(table: pa.Table, scores: np.ndarray | None = None) -> np.ndarray:
    """Return the order by descending score, descending frequency and then text. The missing level loses ties."""
    sort_keys = [("rows", "descending"), ("level", "ascending"), ("key", "ascending")]
    if scores is not None:
        table, sort_keys = table.append_column("score", pa.array(scores)), [("score", "descending"), *sort_keys]
    return pc.sort_indices(table.combine_chunks(), sort_keys).to_numpy().astype(np.intp)


def export_codes(vocabulary: Vocabulary) -> pa.Table:
    """Return the kept levels in index order and, if there is a rare index, a last row whose `rare` is true."""
    level_index = vocabulary.level_index
    table = vocabulary.table[: level_index.kept_count].select(["key", "level"])
    table = concat_summaries([table, pa.table({"key": [0]})]) if level_index.fallback_index else table
    return table.append_column("rare", pa.array(np.arange(len(table)) == level_index.kept_count))


def recount_vocabulary(
    codes: pa.Table, column: str, counts: pa.Table, params: HasRareLevelParams, append: bool
) -> Vocabulary:
    """Return the vocabulary with the indices of `codes` and new `counts`. Other levels get the rare index, if any."""
    has_rare = any(codes["rare"][-1:].to_pylist())
    old, counts = codes[: len(codes) - has_rare], counts.select(["key", "level", "rows"])
    rows = counts["rows"].take(pc.index_in(old["key"], counts["key"].combine_chunks())).fill_null(0)
    new = counts.filter(pc.invert(pc.is_in(counts["key"], old["key"].combine_chunks())))
    recounted = old.drop_columns("rare").append_column("rows", rows)
    table = concat_summaries([recounted, new.take(argsort_by_frequency(new))])
    kept_count = len(old)
    if append and not has_rare:
        frequent_count = int((new["rows"].to_numpy() >= params.minCount).sum())
        kept_count = min(kept_count + frequent_count, params.maxLevels or len(table))
    return Vocabulary.from_ordered_table(column, table, kept_count, params, has_rare)
