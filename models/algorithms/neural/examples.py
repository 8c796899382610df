"""Conversion of rows to training examples: level indices, standardized numbers, a label and a weight."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ...base.kernels import Kernel, NumericKernel
from ...base.moments import Moments, MomentSums
from ...core.arrays import Arrays
from ...core.hashing import compute_digest, mix_bits
from ...data.batch import Batch, RequiredInputs
from ...matching.row_matcher import TrainingRows
from ...statistics.labels import Label
from ...statistics.targets import Targets
from .encoding import InputBuilder


def build_example_table(**columns: np.ndarray) -> pa.Table:
    """Return `columns` (32-bit vectors or matrices with one row per example) and a content hash `key`."""
    keys, arrays = np.zeros(len(next(iter(columns.values()))), np.uint64), {}
    for name, values in columns.items():
        for part in values.T if values.ndim == 2 else [values]:
            keys = mix_bits(keys + part.view(np.uint32) + np.uint64(1))
        is_matrix = values.ndim == 2
        arrays[name] = pa.FixedSizeListArray.from_arrays(values.ravel(), values.shape[1]) if is_matrix else values
    return pa.table({"key": keys, **arrays})


def create_moments(columns: list[str], label: Label) -> Moments:
    digest = compute_digest(columns, label.name, False)
    return Moments(digest, list(map(NumericKernel, columns)), columns, label, by_partition=False)


@dataclass(frozen=True)
class Standardizer:
    """Computes z-scores and compresses outliers with asinh. A missing value is imputed with the mean."""

    columns: list[str]
    mean: np.ndarray
    deviation: np.ndarray

    @classmethod
    def from_moments(cls, columns: list[str], moments: pa.Table) -> "Standardizer":
        (sums,), count = MomentSums.from_table(moments), len(columns)
        variance = sums.products.diagonal()[:count] / sums.weights[:count].clip(min=1e-300)
        is_varying = (sums.high > sums.low)[:count]
        return cls(columns, sums.mean[:count], np.where(is_varying, np.sqrt(variance.clip(min=1e-300)), np.inf))

    @classmethod
    def from_summaries(cls, columns: list[str], summaries: list[pa.Table]) -> "Standardizer":
        """Create the standardizer from one `LabelSummary` table per column."""
        names = "rows", "sum", "squares", "low", "high"
        rows, total, squares, low, high = (np.array([t[name][0].as_py() for t in summaries], float) for name in names)
        return cls(columns, total / rows.clip(min=1), np.where(high > low, np.sqrt(squares / rows.clip(min=1)), np.inf))

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns(values=self.columns)

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> np.ndarray:
        values = np.stack([batch.get_numbers(column) for column in self.columns], axis=1)
        return np.arcsinh(np.nan_to_num((values - self.mean) / self.deviation)).astype(np.float32)


@dataclass(frozen=True)
class RowInputBuilder:
    index_kernels: list[Kernel]
    number_kernels: list[Kernel]

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.union(kernel.required_inputs for kernel in self.index_kernels + self.number_kernels)

    def build_inputs(self, batch: Batch) -> Arrays:
        groups = {"indices": (self.index_kernels, np.int32), "numbers": (self.number_kernels, np.float32)}
        return {
            name: np.hstack([kernel.encode(batch) for kernel in kernels]).astype(dtype)
            for name, (kernels, dtype) in groups.items()
            if kernels
        }


@dataclass(frozen=True)
class ExampleBuilder:
    """Builds an example from each row or, if `label` is set, from each labeled row."""

    input_builder: InputBuilder
    label: Label | None = None
    targets: Targets | None = None

    @property
    def required_inputs(self) -> RequiredInputs:
        inputs = self.input_builder.required_inputs
        return inputs | self.label.required_inputs if self.label else inputs

    def build_examples(self, batch: Batch) -> pa.Table:
        arrays, targets = self.input_builder.build_inputs(batch), self.targets
        if not (self.label and targets):
            return build_example_table(**arrays, weight=np.ones(batch.size, np.float32))
        labeled_rows = self.label.read(batch)
        weights = np.ones(len(labeled_rows.values)) if labeled_rows.weights is None else labeled_rows.weights
        return build_example_table(
            **{name: values[labeled_rows.rows] for name, values in arrays.items()},
            label=targets.encode_labels(labeled_rows).astype(np.float32),
            weight=(weights * targets.row_count / targets.global_totals.weight[0]).astype(np.float32),
        )
