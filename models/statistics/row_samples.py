"""Statistics that describe whole inputs for a job's checks: a uniform sample of rows, and exact missing counts."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ..core.hashing import MISSING_KEY
from ..data.batch import Batch, RequiredInputs
from ..data.schema import ATOMIC_KINDS, NUMERIC_KINDS, Kind, Schema
from .base import Statistic

SAMPLE_ROW_COUNT = 8192

TypedColumns = tuple[tuple[str, Kind], ...]


def get_column_kinds(schema: Schema, names: list[str]) -> TypedColumns:
    return tuple((name, schema[name].kind) for name in dict.fromkeys(names))


def get_required_inputs(columns: TypedColumns) -> RequiredInputs:
    """Request text columns as keys, which are cheaper to transfer from the JVM, and other columns as values."""
    keys = [name for name, kind in columns if kind == "text"]
    return RequiredInputs.from_columns(values=[name for name, kind in columns if kind != "text"], keys=keys)


def _count_missing(batch: Batch, name: str, kind: Kind) -> int:
    if kind == "text":
        return int(np.count_nonzero(batch.map_keys(name, lambda keys: keys == MISSING_KEY)))
    return batch.values[name].is_null(nan_is_null=True).true_count


class UniformSample(Statistic):
    """The rows with the lowest random `priority`, so that merged samples are uniform too."""

    @abstractmethod
    def extract_columns(self, batch: Batch, indices: np.ndarray) -> dict[str, np.ndarray]:
        """Return the sample's columns for the rows of `batch` at `indices`."""

    def summarize(self, batch: Batch) -> pa.Table:
        random, count = np.random.default_rng([batch.partition, batch.size]), min(batch.size, SAMPLE_ROW_COUNT)
        # The `count` lowest of `batch.size` uniform numbers, drawn without the others.
        spacings = random.standard_exponential(count).cumsum()
        priorities = spacings / (spacings[-1] + random.standard_gamma(batch.size - count + 1))
        indices = random.choice(batch.size, count, replace=False)
        return pa.table({"priority": priorities, **self.extract_columns(batch, indices)})

    def merge(self, parts: pa.Table) -> pa.Table:
        return parts.take(np.argsort(parts["priority"].to_numpy(), kind="stable")[:SAMPLE_ROW_COUNT])


@dataclass(frozen=True)
class ValueSample(UniformSample):
    """`key/<column>` for each atomic column, and `number/<column>` for each numeric one."""

    columns: TypedColumns
    retyped_columns: tuple[str, ...] = ()
    """The columns whose kind differs from the fitted one. Their keys must come from the batch, which converts them."""

    name = "value sample"

    @property
    def required_inputs(self) -> RequiredInputs:
        return get_required_inputs(tuple(column for column in self.columns if column[1] in ATOMIC_KINDS))

    def extract_columns(self, batch: Batch, indices: np.ndarray) -> dict[str, np.ndarray]:
        columns = {}
        for name, kind in self.columns:
            if kind == "text":
                columns[f"key/{name}"] = batch.get_keys(name)[indices]
            elif kind in ATOMIC_KINDS:
                sample = Batch(len(indices), {name: batch.values[name].take(indices)})
                keys = batch.get_keys(name)[indices] if name in self.retyped_columns else sample.get_keys(name)
                columns[f"key/{name}"] = keys
                if kind in NUMERIC_KINDS:
                    columns[f"number/{name}"] = sample.get_numbers(name)
        return columns


@dataclass(frozen=True)
class MissingCounts(Statistic):
    """The counts of all `rows` and of `missing` values in each column. `key` is the index in `columns`."""

    columns: TypedColumns

    name = "missing counts"

    @property
    def required_inputs(self) -> RequiredInputs:
        return get_required_inputs(self.columns)

    def summarize(self, batch: Batch) -> pa.Table:
        counts = [_count_missing(batch, name, kind) for name, kind in self.columns]
        return pa.table({"key": np.arange(len(counts)), "rows": [batch.size] * len(counts), "missing": counts})
