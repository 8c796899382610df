"""Labels, row weights, and their sums by group."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

import numpy as np
import pyarrow as pa

from ..core.errors import CatsparkError, format_values
from ..core.hashing import compute_digest
from ..data.batch import Batch, RequiredInputs
from .base import Statistic

MAX_CLASSES = 256
MAX_CLASS_SUMS, MAX_UNLIMITED_CLASSES = 2**24, 32
"""Above `MAX_UNLIMITED_CLASSES` classes, a column may have `MAX_CLASS_SUMS` sums, one per level, fold and class."""
CLASS_PREFIX = "class:"

LabelType = Literal["auto", "binary", "continuous", "multiclass"]


@dataclass(frozen=True)
class Label:
    """The label and weight columns. `by_class` selects counts by class instead of numeric sums."""

    column: str
    weight: str | None
    by_class: bool

    @cached_property
    def name(self) -> str:
        return compute_digest(self.column, self.weight, self.by_class)

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns(values=[self.column, self.weight])

    def read(self, batch: Batch) -> "LabeledRows":
        return batch.get_or_compute(self, lambda: self._read_rows(batch))

    def _read_rows(self, batch: Batch) -> "LabeledRows":
        classes = None
        if self.by_class:
            levels = batch.get_levels(self.column)
            distinct = levels.text.dictionary_encode()
            values = distinct.indices.fill_null(-1).to_numpy().take(levels.codes)
            is_labeled = values >= 0
            classes = distinct.dictionary.to_pylist()
            self.check_class_count(classes)
        else:
            values = batch.get_numbers(self.column)
            is_labeled = ~np.isnan(values)
            if np.isinf(values).any():
                raise CatsparkError(f"the label {self.column!r} holds an infinite value; replace it with null")
        return LabeledRows.from_batch(batch, self.weight, is_labeled, values, classes)

    def check_class_count(self, classes: list[str]) -> None:
        if len(classes) > MAX_CLASSES:
            cause = f"the label {self.column!r} has over {MAX_CLASSES} classes ({format_values(classes, 3)})"
            raise CatsparkError(f"{cause}; merge classes, or set labelType='continuous' if they are numbers")


@dataclass(frozen=True)
class NoLabel:
    """The substitute for `Label` in an unsupervised fit, whose rows may still have weights."""

    weight: str | None

    @property
    def name(self) -> str:
        return compute_digest(self.weight)

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns(values=[self.weight])

    def read(self, batch: Batch) -> "LabeledRows":
        all_rows = np.ones(batch.size, bool)
        read_rows = partial(LabeledRows.from_batch, batch, self.weight, all_rows, all_rows, classes=[])
        return batch.get_or_compute(self, read_rows)


@dataclass(frozen=True)
class LabeledRows:
    """Labels and weights of the rows whose label is not null and whose weight is greater than 0."""

    rows: np.ndarray | slice
    """The indices of those rows in the batch."""
    values: np.ndarray
    """Numeric labels, or indices into `classes`."""
    weights: np.ndarray | None
    classes: list[str] | None

    @classmethod
    def from_batch(
        cls, batch: Batch, weight: str | None, is_labeled: np.ndarray, values: np.ndarray, classes: list[str] | None
    ) -> "LabeledRows":
        weights = None
        if weight:
            weights = batch.get_numbers(weight)
            if (invalid := weights[is_labeled & ~(np.isfinite(weights) & (weights >= 0))]).size:
                raise CatsparkError(f"the weight {weight!r} holds {invalid[0]}; weights must be finite and >= 0")
            is_labeled = is_labeled & (weights > 0)
        rows: np.ndarray | slice = slice(None) if is_labeled.all() else np.flatnonzero(is_labeled)
        return cls(rows, values[rows], None if weights is None else weights[rows], classes)

    def expand_to_items(self, row_indices: np.ndarray, row_count: int) -> "LabeledRows":
        """Repeat each row's label and weight once per item. Item i belongs to row `row_indices[i]`."""
        label_indices = np.full(row_count, -1)
        label_indices[self.rows] = np.arange(len(self.values))
        item_indices = np.flatnonzero(label_indices[row_indices] >= 0)
        selected = label_indices[row_indices[item_indices]]
        weights = None if self.weights is None else self.weights[selected]
        return LabeledRows(item_indices, self.values[selected], weights, self.classes)

    def sum_by_group(self, groups: np.ndarray, group_count: int) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """Return the non-empty groups and their label sums. `groups` holds the group index of each batch row."""
        groups = groups[self.rows]
        row_counts = np.bincount(groups, minlength=group_count)
        present = np.flatnonzero(row_counts > 0)
        sums = {"rows": row_counts[present]}
        if self.weights is not None:
            sums["weight"] = np.bincount(groups, self.weights, group_count)[present].astype(float, copy=False)
        if self.classes is None:
            weighted = self.values if self.weights is None else self.values * self.weights
            sums["sum"] = np.bincount(groups, weighted, group_count)[present].astype(float, copy=False)
        if not self.classes:
            return present, sums
        check_class_sum_count(len(present), len(self.classes))
        indices = np.empty(group_count, np.intp)
        indices[present] = np.arange(len(present))
        shape = (len(self.classes), len(present))
        by_class = np.bincount(self.values * np.intp(shape[1]) + indices[groups], self.weights, shape[0] * shape[1])
        names = (CLASS_PREFIX + name for name in self.classes)
        return present, sums | dict(zip(names, by_class.reshape(shape) * 1.0))


@dataclass(frozen=True)
class LabelSummary(Statistic):
    """A single row with the label sums of the dataset and its total row count, `seen`.

    A numeric label adds `squares`, the sum of squared deviations from the mean; its range, `low` and `high`; and
    `between`, which is true if any value lies strictly inside that range.
    """

    label: Label

    @property
    def name(self) -> str:
        return f"label/{self.label.name}"

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.label.required_inputs

    def summarize(self, batch: Batch) -> pa.Table:
        labeled_rows = self.label.read(batch)
        if labeled_rows.classes is not None:
            _, sums = labeled_rows.sum_by_group(np.zeros(batch.size, np.intp), 1)
            return pa.Table.from_pylist([{"seen": batch.size} | {name: column.sum() for name, column in sums.items()}])
        values, weights = labeled_rows.values, labeled_rows.weights
        summary = {"seen": batch.size, "rows": len(values)} | ({} if weights is None else {"weight": weights.sum()})
        total = (values if weights is None else values * weights).sum()
        low, high = values.min(initial=np.inf), values.max(initial=-np.inf)
        deviations = values - total / (summary.get("weight", len(values)) or 1)
        squares = np.einsum("i,i", deviations if weights is None else deviations * weights, deviations)
        between = ((values > low) & (values < high)).any()
        summary |= {"sum": total, "squares": squares, "low": low, "high": high, "between": between}
        return pa.Table.from_pylist([summary])

    def merge(self, parts: pa.Table) -> pa.Table:
        columns = {name: parts[name].to_numpy() for name in parts.column_names}
        merged = {name: column.sum() for name, column in columns.items()}
        if self.label.by_class:
            self.label.check_class_count(get_class_names(parts))
        else:
            weight = columns.get("weight", columns["rows"])
            means = columns["sum"] / np.where(weight > 0, weight, 1)
            merged["squares"] += (weight * (means - merged["sum"] / (weight.sum() or 1)) ** 2).sum()
            merged["low"], merged["high"] = columns["low"].min(), columns["high"].max()
            extremes = np.unique([columns["low"][weight > 0], columns["high"][weight > 0]])
            merged["between"] = bool(merged["between"]) or len(extremes) > 2
        return pa.Table.from_pylist([merged])


def check_class_sum_count(group_count: int, class_count: int) -> None:
    if class_count > MAX_UNLIMITED_CLASSES and group_count * class_count > MAX_CLASS_SUMS:
        raise CatsparkError(
            f"a label with {class_count} classes needs {group_count * class_count:,} sums for one column, and the "
            f"limit is {MAX_CLASS_SUMS:,}; merge rare classes or levels, or lower numFolds"
        )


def get_weights(sums: pa.Table) -> np.ndarray:
    return sums["weight" if "weight" in sums.column_names else "rows"].to_numpy().astype(float)


def get_class_names(sums: pa.Table) -> list[str]:
    return [name.removeprefix(CLASS_PREFIX) for name in sums.column_names if name.startswith(CLASS_PREFIX)]
