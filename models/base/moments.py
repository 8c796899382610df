"""Means, ranges and correlations in one pass. A missing value counts as the mean of its feature."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa

from ..core.arrays import to_list_array
from ..core.errors import CatsparkError
from ..data.batch import Batch, RequiredInputs
from ..statistics.base import Statistic, concat_summaries
from ..statistics.labels import CLASS_PREFIX, Label, get_class_names
from .kernels import Kernel


@dataclass(frozen=True)
class MomentSums:
    """The first and second moments of k variables, of which the last is the label.

    Each variable contributes two columns: its deviation from `mean` (0 where missing), and a presence indicator. Sums
    of products of deviations lose no precision to large offsets, and the indicator lets them be shifted to another mean
    exactly.
    """

    mean: np.ndarray
    low: np.ndarray
    high: np.ndarray
    products: np.ndarray
    """The sums of products, of shape (2k, 2k), with the deviations first."""
    by_class: dict[str, np.ndarray]
    """For a categorical label, whose deviations are 0, the sums of the 2k columns over each class."""

    @classmethod
    def from_values(cls, values: np.ndarray, weights: np.ndarray | None, classes: dict[str, np.ndarray]) -> Self:
        """Return the sums of `values`, which has one row per variable and is overwritten. `classes` holds masks."""
        weight = np.ones(values.shape[1]) if weights is None else weights
        low, high, count = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1), len(values)
        incomplete = np.flatnonzero(np.isnan(values @ weight))
        # Variables without missing values share the first row of `present`.
        present = np.vstack([np.ones(len(weight)), ~np.isnan(values[incomplete])])
        pattern = np.zeros(count, np.intp)
        pattern[incomplete] = np.arange(len(incomplete)) + 1
        values[incomplete] = np.nan_to_num(values[incomplete])
        mean = _divide_or_zero(values @ weight, (present @ weight)[pattern])
        values -= mean[:, None]
        values[incomplete] *= present[1:]
        weighted, indicators = values if weights is None else values * weight, np.vstack([present, *classes.values()])
        cross_sums, counts = weighted @ indicators.T, (present * weight @ indicators.T)[pattern]
        mixed = cross_sums[:, pattern]
        products = np.block([[weighted @ values.T, mixed], [mixed.T, counts[:, pattern]]])
        return cls(mean, low, high, products, dict(zip(classes, np.vstack([cross_sums, counts]).T[len(present) :])))

    @classmethod
    def merge(cls, parts: list["MomentSums"]) -> "MomentSums":
        means, weights = np.array([part.mean for part in parts]), np.array([part.weights for part in parts])
        mean = _divide_or_zero((means * weights).sum(axis=0), weights.sum(axis=0))
        low, high = np.fmin.reduce([part.low for part in parts]), np.fmax.reduce([part.high for part in parts])
        products, by_class = np.zeros_like(parts[0].products), dict[str, np.ndarray]()
        for part in parts:
            shift = part.mean - mean
            products += _shift_sums(_shift_sums(part.products, shift).T, shift)
            for name, sums in part.by_class.items():
                by_class[name] = by_class.get(name, 0) + _shift_sums(sums[:, None], shift)[:, 0]
        return cls(mean, low, high, products, by_class)

    @property
    def weights(self) -> np.ndarray:
        """The total weight of the rows in which each variable is present. The label is always present."""
        return self.products.diagonal()[len(self.mean) :]

    def get_correlations(self, codes: dict[str, float]) -> np.ndarray:
        """Return the Pearson correlation matrix, with 0 for a constant. `codes` maps label classes to numbers."""
        count = len(self.mean)
        products, is_varying = self.products[:count, :count].copy(), self.high > self.low
        if self.by_class:
            sums, code = np.array(list(self.by_class.values())), np.array([codes[name] for name in self.by_class])
            deviation = code - np.average(code, weights=sums[:, -1])
            products[-1] = products[:, -1] = deviation @ sums[:, :count]
            products[-1, -1], is_varying[-1] = deviation**2 @ sums[:, -1], np.ptp(code) > 0
        scale = _divide_or_zero(is_varying, np.sqrt(products.diagonal().clip(min=0)))
        return products * scale * scale[:, None]

    def to_table(self, partition: int) -> pa.Table:
        lists = {"mean": self.mean, "low": self.low, "high": self.high, "products": self.products}
        lists |= {CLASS_PREFIX + name: sums for name, sums in self.by_class.items()}
        return pa.table({"partition": [partition], **{n: to_list_array(v.reshape(1, -1)) for n, v in lists.items()}})

    @classmethod
    def from_table(cls, table: pa.Table) -> list["MomentSums"]:
        def read_row(row: int) -> "MomentSums":
            mean, low, high, products = (table[n][row].values.to_numpy() for n in ("mean", "low", "high", "products"))
            classes = {name: table[CLASS_PREFIX + name][row] for name in get_class_names(table)}
            by_class = {name: sums.values.to_numpy() for name, sums in classes.items() if sums.is_valid}
            return cls(mean, low, high, products.reshape(2 * len(mean), -1), by_class)

        return list(map(read_row, range(len(table))))


def _divide_or_zero(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    return np.divide(numerator, denominator, out=np.zeros(len(numerator)), where=denominator > 0)


def _shift_sums(sums: np.ndarray, shift: np.ndarray) -> np.ndarray:
    deviations, present = np.split(sums, 2)
    return np.vstack([deviations + shift[:, None] * present, present])


@dataclass(frozen=True)
class Moments(Statistic):
    """The `MomentSums` of the outputs of `kernels` and the label, overall or for each partition."""

    title: str
    kernels: list[Kernel]
    feature_names: list[str]
    label: Label
    by_partition: bool

    @property
    def name(self) -> str:
        return f"moments/{self.title}"

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.union(kernel.required_inputs for kernel in self.kernels) | self.label.required_inputs

    @property
    def max_pending_summaries(self) -> int:
        return max(2, min(100, 2**21 // len(self.feature_names) ** 2))

    def summarize(self, batch: Batch) -> pa.Table:
        labeled_rows = self.label.read(batch)
        if not len(labeled_rows.values):
            return pa.table({"partition": pa.array([], pa.int64())})
        label = labeled_rows.values if labeled_rows.classes is None else np.zeros(len(labeled_rows.values))
        values = np.vstack([*(kernel.encode(batch)[labeled_rows.rows].T for kernel in self.kernels), label])
        masks = {name: labeled_rows.values == index for index, name in enumerate(labeled_rows.classes or [])}
        with np.errstate(over="ignore", invalid="ignore"):
            present_masks = {name: mask for name, mask in masks.items() if mask.any()}
            sums = MomentSums.from_values(values, labeled_rows.weights, present_masks)
        for name, low, high in zip(self.feature_names, sums.low, sums.high):
            if low < -1e100 or high > 1e100:
                extreme = max(low, high, key=abs)
                raise CatsparkError(f"column {name!r} holds {extreme}, which cannot be scaled; replace it with null")
        return sums.to_table(batch.partition if self.by_partition else 0)

    def merge(self, parts: pa.Table) -> pa.Table:
        partitions = parts["partition"].to_numpy()
        ids, counts = np.unique(partitions, return_counts=True)
        groups = ((i, MomentSums.from_table(parts.filter(partitions == i))) for i in ids[counts > 1])
        merged = [MomentSums.merge(group).to_table(partition) for partition, group in groups]
        return concat_summaries([parts.filter(np.isin(partitions, ids[counts == 1])), *merged])
