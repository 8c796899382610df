"""Level counts over several columns or over the items of arrays, and the lengths of arrays."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.hashing import compute_digest
from ..data.batch import Batch, RequiredInputs
from ..data.item_lists import ListReader
from .base import Statistic


@dataclass(frozen=True)
class ItemCounts(Statistic):
    """The table of `LevelCounts`, in which `rows` counts every occurrence of a level in `columns`."""

    table_name: str
    columns: tuple[str, ...]
    list_columns: frozenset[str]
    """The columns that hold arrays. A null there is an empty list, not the missing level."""

    is_keyed = True

    @property
    def name(self) -> str:
        return self.table_name

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns(values=self.columns)

    def summarize(self, batch: Batch) -> pa.Table:
        return pa.concat_tables(self._count_levels(batch, column) for column in self.columns)

    def _count_levels(self, batch: Batch, column: str) -> pa.Table:
        levels = ListReader(column).read_lists(batch).items if column in self.list_columns else batch.get_levels(column)
        counts = np.bincount(levels.codes, minlength=len(levels.text))
        table = pa.table({"key": levels.keys, "rows": counts, "level": levels.text.cast(pa.large_string())})
        return table.filter(counts > 0)


@dataclass(frozen=True)
class MaxListLengths(Statistic):
    """The greatest `length` of an array in each of `columns`, in that order."""

    columns: tuple[str, ...]

    @property
    def name(self) -> str:
        return f"list_lengths/{compute_digest(self.columns)}"

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns(values=self.columns)

    def summarize(self, batch: Batch) -> pa.Table:
        columns = (batch.values[column] for column in self.columns)
        lengths = [(pa.types.is_nested(c.type) and pc.max(pc.list_value_length(c)).as_py()) or 0 for c in columns]
        return pa.table({"key": np.arange(len(lengths)), "length": lengths})

    def merge(self, parts: pa.Table) -> pa.Table:
        maxima = parts.group_by("key").aggregate([("length", "max")]).sort_by("key")
        return pa.table({"key": maxima["key"], "length": maxima["length_max"]})
