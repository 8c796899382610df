"""The label type that a fit inferred, and the conversion of label sums to the targets that encoders average."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa

from ..core.errors import CatsparkError, format_values
from ..core.levels import to_level_names
from .labels import CLASS_PREFIX, Label, LabeledRows, LabelType, get_class_names, get_weights


@dataclass(frozen=True)
class Totals:
    """The total weight of each group of rows, and the weighted sum of each target in that group."""

    weight: np.ndarray
    sums: np.ndarray

    def take(self, groups: np.ndarray) -> "Totals":
        return Totals(self.weight.take(groups), self.sums.take(groups, axis=0))

    def sum_by_group(self, groups: np.ndarray, group_count: int) -> "Totals":
        sums = [np.bincount(groups, target, group_count) for target in self.sums.T]
        return Totals(np.bincount(groups, self.weight, group_count), np.stack(sums, axis=1))

    def downcast(self) -> "Totals":
        """Return the totals as uint8 where that is exact, as it is for single rows with a class label."""

        def downcast_array(numbers: np.ndarray) -> np.ndarray:
            as_bytes = numbers.clip(0, 255).astype(np.uint8)
            return as_bytes if np.array_equal(as_bytes, numbers) else numbers

        return Totals(downcast_array(self.weight), downcast_array(self.sums))

    def subtract(self, other: "Totals") -> "Totals":
        weight = self.weight - other.weight
        # Zero an emptied group exactly, so that rounding error cannot leak the subtracted labels.
        has_weight = weight > 1e-12 * self.weight
        return Totals(weight * has_weight, (self.sums - other.sums) * has_weight[:, None])


@dataclass(frozen=True)
class Targets:
    """The inferred label type, which determines the targets: the label itself, or class indicators."""

    type: LabelType
    classes: list[str]
    """All label values, sorted. Empty for a continuous label."""
    target_classes: list[str]
    """The classes whose indicators are targets: the positive class, all classes, or none."""
    summary: pa.Table

    @classmethod
    def from_summary(cls, label: Label, summary: pa.Table, label_type: LabelType, positive_label: object) -> Self:
        stats = summary.to_pylist()[0]
        if not stats["rows"]:
            raise CatsparkError(f"no row has a label in {label.column!r} and a weight above 0; fit on labeled rows")
        if label.by_class:
            classes = sorted(name for name in get_class_names(summary) if stats[CLASS_PREFIX + name])
            numbers = pd.to_numeric(classes, errors="coerce")
            if not np.isnan(numbers).any():
                classes = [classes[index] for index in np.argsort(numbers, kind="stable")]
        elif label_type == "continuous" or stats["between"] or stats["low"] == stats["high"]:
            classes = []
        else:
            classes = [str(name) for name in to_level_names([stats["low"], stats["high"]])]

        if positive_label is not None:
            (name,) = to_level_names([positive_label])
            if name not in classes:
                class_list = format_values(classes)
                raise CatsparkError(f"positiveLabel {name!r} is not in {label.column!r}, which has {class_list}")
            return cls("binary", classes, [str(name)], summary)
        if label_type == "binary" and (len(classes) > 2 or stats.get("between")):
            raise CatsparkError(f"the label {label.column!r} has over two values; set positiveLabel or labelType")
        if not classes:
            return cls("continuous", [], [], summary)
        if label_type == "multiclass" or len(classes) > 2:
            return cls("multiclass", classes, classes, summary)
        return cls("binary", classes, classes[-1:], summary)

    def read_totals(self, sums: pa.Table) -> Totals:
        """Convert a table of label sums to target totals."""
        available, weight = sums.column_names, get_weights(sums)
        if "sum" not in available:
            names = [CLASS_PREFIX + name for name in self.target_classes]
            columns = [sums[name].to_numpy() if name in available else np.zeros(len(sums)) for name in names]
            return Totals(weight, np.stack(columns, axis=1))
        total = sums["sum"].to_numpy()
        if self.type == "binary":
            low, high = self.summary["low"][0].as_py(), self.summary["high"][0].as_py()
            total = (total - low * weight) / (high - low)
        return Totals(weight, total[:, None])

    def encode_labels(self, labeled_rows: LabeledRows) -> np.ndarray:
        """Return a network's training targets: indices into `class_priors`, or the standardized continuous label."""
        if self.type == "continuous":
            return (labeled_rows.values - self.prior[0]) / self.std[0]
        if labeled_rows.classes is None:
            return labeled_rows.values == self.summary["high"][0].as_py()
        indices = pd.Index(self.target_classes).get_indexer(labeled_rows.classes)[labeled_rows.values]
        return indices + (self.type == "binary")

    @property
    def class_priors(self) -> np.ndarray:
        """The frequency of each class, with the negative class first if binary, or [1] for a continuous label."""
        by_type = {"binary": np.append(1 - self.prior, self.prior), "multiclass": self.prior}
        return by_type.get(self.type, np.ones(1))

    @cached_property
    def global_totals(self) -> Totals:
        return self.read_totals(self.summary)

    @property
    def row_count(self) -> int:
        return self.summary["rows"][0].as_py()

    @property
    def prior(self) -> np.ndarray:
        return self.global_totals.sums[0] / self.global_totals.weight[0]

    @property
    def std(self) -> np.ndarray:
        """Each target's standard deviation, or 1 if the target is constant."""
        return np.where(self.sum_of_squares > 0, np.sqrt(self.sum_of_squares / self.global_totals.weight[0]), 1)

    @property
    def sum_of_squares(self) -> np.ndarray:
        """Each target's weighted sum of squared deviations from its prior."""
        if self.type == "continuous":
            return self.summary["squares"].to_numpy()
        return self.global_totals.weight[0] * self.prior * (1 - self.prior)
