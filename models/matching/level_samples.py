"""A sample of the fitted label sums by level, and the corresponding sums of a frame to transform."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd
import pyarrow as pa

from ..core.arrays import factorize_columns
from ..core.errors import CatsparkError
from ..core.levels import find_representative_indices
from ..data.batch import Batch, RequiredInputs
from ..statistics.base import Statistic
from ..statistics.labels import Label
from ..statistics.targets import Targets

MAX_LEVEL_SIZE = 500
"""In a level with more rows, one row's label has a negligible effect on the mean."""
_SAMPLED_CELL_COUNT, _MIN_SAMPLED_SHARE = 2**15, 1 / 128
_MAX_TARGET_COUNT = 8


class CollectableTable(Protocol):
    """The part of the `DistributedTable` interface that sampling uses."""

    def __len__(self) -> int: ...

    def collect_up_to(self, max_key: int) -> pa.Table:
        """Collect the rows whose `key` is at most `max_key`."""


class LevelReader(Protocol):
    """Reads the level keys of one input column."""

    @property
    def column(self) -> str: ...

    @property
    def required_inputs(self) -> RequiredInputs: ...

    def get_keys(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        """Return the row index and the key of each occurrence of a level."""


@dataclass(frozen=True)
class LevelColumn:
    """An input whose cells hold one level each."""

    column: str

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns(keys=[self.column])

    def get_keys(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        return np.arange(batch.size), batch.get_keys(self.column)


@dataclass(frozen=True)
class LevelSource:
    """The label sums of one input, by `key` and possibly by `fold`."""

    reader: LevelReader
    sums: pa.Table | CollectableTable


@dataclass(frozen=True)
class LevelSample:
    """The fitted statistics of the levels whose key is at most `max_key`."""

    reader: LevelReader
    targets: Targets
    target_indices: np.ndarray
    max_key: int
    keys: pd.Index
    counts: np.ndarray
    means: np.ndarray
    """The mean of each target in each level, with one row per level."""
    cross_products: np.ndarray
    """For each level, the sum over pairs of independent rows of the product of their deviations from the prior."""
    pair_counts: np.ndarray

    @classmethod
    def from_source(cls, source: LevelSource, targets: Targets) -> "LevelSample":
        share = min(max(_SAMPLED_CELL_COUNT / max(len(source.sums), 1), _MIN_SAMPLED_SHARE), 1)
        max_key = int(share * 2**64) - 2**63 - 1
        if not isinstance(source.sums, pa.Table):
            sums = source.sums.collect_up_to(max_key)
        else:
            sums = source.sums.filter(source.sums["key"].to_numpy() <= max_key)
        cell_codes = factorize_columns(sums[name] for name in ("key", "fold") if name in sums.column_names)
        codes, keys = pd.factorize(sums["key"].to_numpy()[find_representative_indices(cell_codes)])
        cells = targets.read_totals(sums).sum_by_group(cell_codes, len(codes))
        cell_counts = np.bincount(cell_codes, sums["rows"].to_numpy(), len(codes))
        indices = np.argsort(-targets.sum_of_squares, kind="stable")[:_MAX_TARGET_COUNT]
        totals, counts = cells.sum_by_group(codes, len(keys)), np.bincount(codes, cell_counts, len(keys))
        means, prior = totals.sums[:, indices] / totals.weight[:, None], targets.prior[indices]
        # Rows of one fold may be copies of each other, so pairs are formed across folds where there are any.
        pair_counts = counts**2 - np.bincount(codes, cell_counts**2, len(keys))
        if pair_counts.sum() > 0.5 * (counts**2 - counts).sum():
            deviations = (cells.sums[:, indices] / cells.weight[:, None] - prior) * cell_counts[:, None]
            squares = np.bincount(codes, (deviations**2).sum(axis=1), len(keys))
        else:
            pair_counts = counts**2 - counts
            squares = counts * (means * (1 - 2 * prior) + prior**2).sum(axis=1)
            if targets.type == "continuous":
                squares = np.where(counts > 1, counts * targets.std[0] ** 2, (means[:, 0] - prior[0]) ** 2)
        products = counts**2 * ((means - prior) ** 2).sum(axis=1) - squares
        return cls(source.reader, targets, indices, max_key, pd.Index(keys), counts, means, products, pair_counts)

    @property
    def self_influence(self) -> float:
        """The mean weight of a training row's label in the mean of its level, with large levels counted as 0."""
        return float((self.counts <= MAX_LEVEL_SIZE).sum() / max(self.counts.sum(), 1))

    def observe_batch(self, batch: Batch, label: Label | None, is_selected: np.ndarray) -> pa.Table:
        """Return the selected rows' statistics by `key`, which is the level's index, or -1 for unseen levels."""
        row_indices, keys = self.reader.get_keys(batch)
        sampled = np.flatnonzero((keys <= self.max_key) & is_selected[row_indices])
        row_indices = row_indices[sampled]
        codes, levels = pd.factorize(self.keys.get_indexer(keys[sampled]))
        values = self._read_targets(batch, label, row_indices)
        is_labeled = ~np.isnan(values[:, 0])
        values[~is_labeled] = 0
        weights = {"rows": np.ones(len(codes)), "labeled": is_labeled, "squares": (values**2).sum(axis=1)}
        weights |= {f"sum{index}": column for index, column in enumerate(values.T)}
        sums = {name: np.bincount(codes, column, len(levels)).astype(float) for name, column in weights.items()}
        return pa.table({"key": levels, **sums})

    def _read_targets(self, batch: Batch, label: Label | None, row_indices: np.ndarray) -> np.ndarray:
        """Return the target values of the rows at `row_indices`, and NaN where the label is missing or invalid.

        A new row's label must never cause an error.
        """
        values, targets = np.full((len(row_indices), len(self.target_indices)), np.nan), self.targets
        with suppress(CatsparkError):
            if label and targets.type == "continuous":
                values[:, 0] = batch.get_numbers(label.column)[row_indices]
                values[np.isinf(values)] = np.nan
            elif label:
                levels = batch.get_levels(label.column)
                text = levels.text.take(levels.codes[row_indices]).to_numpy(zero_copy_only=False)
                classes = pd.Index(targets.classes, dtype=object).get_indexer(text)
                target_classes = pd.Index(targets.classes).get_indexer(targets.target_classes)[self.target_indices]
                values[classes >= 0] = classes[classes >= 0, None] == target_classes
        return values


@dataclass(frozen=True)
class LevelObservations(Statistic):
    """The result of `LevelSample.observe_batch` for a whole frame."""

    sample: LevelSample
    label: Label | None

    @property
    def name(self) -> str:
        return f"observations/{self.sample.reader.column}"

    @property
    def required_inputs(self) -> RequiredInputs:
        label_inputs = RequiredInputs.from_columns(values=[self.label.column] if self.label else [])
        return self.sample.reader.required_inputs | label_inputs

    def summarize(self, batch: Batch) -> pa.Table:
        return self.sample.observe_batch(batch, self.label, np.ones(batch.size, bool))
