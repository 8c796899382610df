"""High-cardinality tables, which stay on the executors and are joined to the input rows."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.filesystem import StoragePath
from ..core.hash_index import HashIndex
from ..data.batch import Batch, Join, RequiredInputs
from ..matching.row_matcher import TrainingRows
from .params import HasRareLevelParams
from .vocabulary import MISSING_NAME, RARE_NAME, create_unseen_error

LevelOrder = Literal["frequency", "alphabetical"] | None
RARE_INDEX = -1
"""The joined index of a level that is known but not kept."""


class DistributedTable(ABC):
    """A handle, stored among a fit's tables, to a table that was not collected."""

    column_names: list[str]

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def collect(self) -> pa.Table: ...

    @abstractmethod
    def collect_up_to(self, max_key: int) -> pa.Table:
        """Collect the rows whose `key` is at most `max_key`."""

    @abstractmethod
    def compute_checksum(self) -> int:
        """Return the `compute_unordered_checksum` of the whole table."""

    @abstractmethod
    def merge(self, other: "pa.Table | DistributedTable") -> "DistributedTable":
        """Return the table of the union of both inputs."""

    @abstractmethod
    def write(self, directory: StoragePath) -> None: ...

    @abstractmethod
    def index_levels(
        self, sums: "DistributedTable | None", params: HasRareLevelParams, order: LevelOrder
    ) -> "IndexedLevels":
        """Return the levels with their indices, ready to join. If label `sums` is set, only labeled rows count."""


class CollectedLevels:
    """The right side of a join, without the text of its levels, as a table that each Python worker searches."""

    def __init__(self, keys: np.ndarray, structs: pa.StructArray) -> None:
        order = np.argsort(keys)
        self._keys, self._structs = keys[order], structs.take(order)
        self._index = HashIndex(self._keys, 64)

    def find_structs(self, keys: np.ndarray) -> pa.StructArray:
        """Return the struct of each of `keys`, or null."""
        if not len(self._keys):
            return pa.nulls(len(keys), self._structs.type)
        indices = self._index.search(keys)
        return self._structs.take(pa.array(indices, mask=self._keys.take(indices) != keys))


class IndexedLevels(ABC):
    """The right side of a join, which adds a struct: the level's index `slot`, its `rows` and label sums `cells`."""

    name: str
    level_count: int
    kept_count: int
    row_count: int
    byte_count: int
    """The approximate size of the result of `collect`."""
    rare_sums: pa.Table
    """The `rows` of the levels that are not kept, or their label sums by fold."""

    @abstractmethod
    def collect(self) -> CollectedLevels: ...

    @abstractmethod
    def get_kept_levels(self) -> list[str | None]:
        """Return the kept levels in index order."""

    @abstractmethod
    def sum_batches(self, function: Callable[[pa.StructArray], np.ndarray]) -> np.ndarray:
        """Return the sum of `function` over batches of the kept levels."""


@dataclass(frozen=True)
class JoinedLevelIndex:
    join: Join
    fallback_index: int
    strict_encoder_name: str | None

    @property
    def column(self) -> str:
        return self.join.column

    @property
    def required_inputs(self) -> RequiredInputs:
        value_columns = [self.column] if self.strict_encoder_name else []
        return RequiredInputs(joins=frozenset([self.join])) | RequiredInputs.from_columns(values=value_columns)

    def get_indices(self, batch: Batch) -> np.ndarray:
        indices = self._read_indices(batch)
        return np.where(indices > 0, indices, self.fallback_index)

    def get_batch_levels(self, batch: Batch) -> tuple[np.ndarray, pa.StructArray]:
        """Return indices that are local to `batch`, and the struct of each index from 2. Index 1 is the rare index."""
        is_kept = self._read_indices(batch) > 0
        indices = np.where(is_kept, is_kept.cumsum() + 1, min(self.fallback_index, 1))
        return indices, batch.joined[self.join].filter(is_kept)

    def _read_indices(self, batch: Batch) -> np.ndarray:
        indices = pc.struct_field(batch.joined[self.join], "slot").fill_null(0).to_numpy()
        if self.strict_encoder_name and not indices.all():
            levels = batch.get_levels(self.column)
            level = levels.text[levels.codes[(indices == 0).argmax()]].as_py()
            raise create_unseen_error(self.strict_encoder_name, self.column, level)
        return indices


@dataclass(frozen=True)
class JoinedVocabulary:
    indexed_levels: IndexedLevels
    level_index: JoinedLevelIndex

    @classmethod
    def from_levels(cls, column: str, levels: IndexedLevels, params: HasRareLevelParams) -> "JoinedVocabulary":
        fallback_index = levels.kept_count + 1 if levels.kept_count < levels.level_count else 0
        strict_name = params.name if params.handleUnseen == "error" else None
        join = Join(column, levels.name, indexed_levels=levels)
        return cls(levels, JoinedLevelIndex(join, fallback_index, strict_name))

    @property
    def size(self) -> int:
        return max(self.indexed_levels.kept_count, self.level_index.fallback_index) + 1

    def __len__(self) -> int:
        return self.indexed_levels.level_count

    def get_kept_levels(self) -> list[str | None]:
        return self.indexed_levels.get_kept_levels()

    def get_level_names(self) -> list[str]:
        names = [MISSING_NAME if level is None else level for level in self.get_kept_levels()]
        return names + [RARE_NAME] * bool(self.level_index.fallback_index)


@dataclass(frozen=True)
class JoinedCountKernel:
    """Applies `function` to the joined row count of each row's level."""

    level_index: JoinedLevelIndex
    rare_row_count: int
    function: Callable[[np.ndarray], np.ndarray]

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.level_index.required_inputs

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> np.ndarray:
        indices, kept_levels = self.level_index.get_batch_levels(batch)
        counts = np.append([0, self.rare_row_count], kept_levels.field("rows").to_numpy())
        return self.function(counts)[indices, None]


def restore_arrow_schema(table: pa.Table, names: list[str]) -> pa.Table:
    """Return a table that Spark held or wrote, with the column names and types that the fit would have collected."""
    columns = [column.cast(pa.large_string()) if column.type == pa.string() else column for column in table.columns]
    return pa.table(columns, names)
