"""GEL's 0/1 matrix W, which is never materialized. An indicator is an entry of W that equals 1."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow as pa

from ...base.vocabulary import LevelIndex
from ...core.arrays import factorize
from ...core.hashing import compute_digest
from ...core.levels import Levels
from ...core.quantiles import Bins, count_bits_to_drop, drop_low_bits, merge_buckets, to_ordered_bits
from ...data.batch import Batch, RequiredInputs
from ...data.tokenization import Tokenizer
from ...matching.cross_fit import CrossFitConfig
from ...statistics.base import Statistic
from ...statistics.labels import Label, NoLabel

SIZE_WEIGHTED_PREFIX = "sized "
"""The prefix of the sums in which each row is weighted by its size, which is its number of indicators."""

Indicators = tuple[np.ndarray | None, np.ndarray]
"""The row index (None if each row has exactly one indicator) and the level index of each indicator of one input."""


@dataclass(frozen=True)
class GelInput:
    column: str
    kind: Literal["level", "number", "items"]

    def get_items(self, batch: Batch) -> tuple[np.ndarray, Levels]:
        """Return the row indices and the distinct items of each row. A null value gives the missing level."""

        tokenizer = Tokenizer(self.column, None, 1, unordered=True)
        cells = batch.get_or_compute(self, lambda: tokenizer.tokenize(batch).with_missing())
        return cells.item_cells, cells.items

    @property
    def required_inputs(self) -> RequiredInputs:
        if self.kind == "level":
            return RequiredInputs.from_columns(keys=[self.column])
        return RequiredInputs.from_columns(values=[self.column])

    def get_keys(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        """Return the row index and the key of each level or item."""
        if self.kind == "level":
            return np.arange(batch.size), batch.get_keys(self.column)
        row_indices, items = self.get_items(batch)
        return row_indices, items.keys[items.codes]


@dataclass(frozen=True)
class IndicatorMapper:
    """Maps the values of one fitted input to level indices."""

    input: GelInput
    level_index: LevelIndex
    bins: Bins | None

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.level_index.required_inputs if self.input.kind == "level" else self.input.required_inputs

    def get_indicators(self, batch: Batch) -> Indicators:
        if self.bins:
            bins = self.bins.get_indices(to_ordered_bits(batch.get_numbers(self.input.column)))
            return None, self.level_index.index_levels(Levels(bins, self.bins.names))
        if self.input.kind == "level":
            return None, self.level_index.get_indices(batch)
        row_indices, items = self.input.get_items(batch)
        return row_indices, self.level_index.index_levels(items)


@dataclass(frozen=True)
class GelConfig:
    """The settings that all statistics of one GEL encoder share."""

    inputs: tuple[GelInput, ...]
    cross_fit: CrossFitConfig | None
    weight: str | None
    by_partition: bool

    @cached_property
    def label(self) -> Label | NoLabel:
        return self.cross_fit.label if self.cross_fit else NoLabel(self.weight)

    @cached_property
    def array_inputs(self) -> list[GelInput]:
        """The inputs that hold items. Without any, each row has exactly one indicator per input."""
        return [source for source in self.inputs if source.kind == "items"]

    @cached_property
    def name(self) -> str:
        inputs = [(source.column, source.kind) for source in self.inputs]
        return compute_digest(inputs, (self.cross_fit or self.label).name, self.by_partition)

    @cached_property
    def required_inputs(self) -> RequiredInputs:
        arrays = RequiredInputs.from_columns(values=[source.column for source in self.array_inputs])
        return arrays | (self.cross_fit.sum_inputs if self.cross_fit else self.label.required_inputs)

    def get_row_sizes(self, batch: Batch) -> np.ndarray:
        def count_indicators() -> np.ndarray:
            sizes = np.full(batch.size, len(self.inputs) - len(self.array_inputs))
            row_indices = (source.get_items(batch)[0] for source in self.array_inputs)
            return sum((np.bincount(indices, minlength=batch.size) for indices in row_indices), sizes)

        return batch.get_or_compute(self, count_indicators)

    def sum_labels(
        self, batch: Batch, codes: np.ndarray, row_indices: np.ndarray | None = None, **by_code: np.ndarray | pa.Array
    ) -> pa.Table:
        """Return the label sums of each (code, fold) pair that occurs, with that code's entries of `by_code`."""
        labeled_rows, fold_count, folds = self.label.read(batch), 1, None
        if self.cross_fit and self.cross_fit.folds:
            fold_count, folds = self.cross_fit.folds.count, self.cross_fit.assign_folds(batch)
        if row_indices is not None:
            labeled_rows = labeled_rows.expand_to_items(row_indices, batch.size)
            folds = None if folds is None else folds[row_indices]
        groups = codes if folds is None else codes * fold_count + folds
        group_count = len(by_code["key"]) * fold_count
        present, sums = labeled_rows.sum_by_group(groups, group_count)
        if self.array_inputs:
            sizes = self.get_row_sizes(batch)[slice(None) if row_indices is None else row_indices][labeled_rows.rows]
            weights = sizes * (1.0 if labeled_rows.weights is None else labeled_rows.weights)
            _, weighted_sums = replace(labeled_rows, weights=weights).sum_by_group(groups, group_count)
            sums |= {SIZE_WEIGHTED_PREFIX + name: column for name, column in weighted_sums.items() if name != "rows"}
        group_codes = present // fold_count
        table = {name: column.take(group_codes) for name, column in by_code.items()} | sums
        table |= {} if folds is None else {"fold": (present - group_codes * fold_count).astype(np.int8)}
        return pa.table(table | ({"partition": np.full(len(present), batch.partition)} if self.by_partition else {}))


@dataclass(frozen=True)
class RowSizeSums(Statistic):
    """Label sums by the number of indicators in a row, which is the `key`."""

    config: GelConfig

    @property
    def name(self) -> str:
        return f"sizes/{self.config.name}"

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.config.required_inputs

    def summarize(self, batch: Batch) -> pa.Table:
        sizes = self.config.get_row_sizes(batch)
        return self.config.sum_labels(batch, sizes, key=np.arange(sizes.max() + 1))


@dataclass(frozen=True)
class IndicatorSums(Statistic):
    """Label sums by `key`: a level or item, with its text, or a bucket of numbers, with the bits `dropped`."""

    config: GelConfig
    input: GelInput

    @property
    def name(self) -> str:
        return f"marks/{self.config.name}/{self.input.column}"

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.config.required_inputs | RequiredInputs.from_columns(values=[self.input.column])

    def summarize(self, batch: Batch) -> pa.Table:
        if self.input.kind == "number":
            bits = to_ordered_bits(batch.get_numbers(self.input.column))
            dropped = count_bits_to_drop(bits[self.config.label.read(batch).rows])
            codes, keys = factorize(drop_low_bits(bits, dropped))
            return self.config.sum_labels(batch, codes, key=keys, dropped=np.full(len(keys), dropped))
        if self.input.kind == "items":
            rows, levels = self.input.get_items(batch)
        else:
            rows, levels = None, batch.get_levels(self.input.column)
        text = levels.text.cast("large_string")
        return self.config.sum_labels(batch, levels.codes, rows, key=levels.keys, level=text)

    def merge(self, parts: pa.Table) -> pa.Table:
        return merge_buckets(parts, "key", super().merge) if self.input.kind == "number" else super().merge(parts)
