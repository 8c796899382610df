"""Axes that widen GEL beyond its rank: the leading eigenvectors of P WᵀW P, where P removes unsupervised GEL's axes.

They ignore the label. Axes orthogonal to the supervised ones would leak the labels of rare levels to their rows.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy.linalg import orth
from scipy.sparse import csr_array

from ...core.linalg import compute_eigenvectors, get_canonical_signs
from ...data.batch import Batch, RequiredInputs
from ...statistics.base import Statistic
from ...statistics.labels import Label, NoLabel
from .indicators import IndicatorMapper, Indicators


@dataclass(frozen=True)
class FrequentColumns:
    """The most frequent columns of W, which are the only ones that these axes use."""

    positions: list[np.ndarray]
    """For each input and level index, the position among the frequent columns, or `count` if it is not frequent."""
    count: int

    @classmethod
    def from_indices(cls, indices: np.ndarray, offsets: np.ndarray) -> "FrequentColumns":
        """Select the columns `indices` of W. `offsets` is `GelCounts.offsets`."""
        positions = np.full(offsets[-1], len(indices), np.int16)
        positions[indices] = np.arange(len(indices))
        return cls([np.insert(part, 0, len(indices)) for part in np.split(positions, offsets[1:-1])], len(indices))

    def build_matrix(self, indicators: list[Indicators], row_count: int) -> csr_array:
        """Return the frequent columns of W, given the result of `get_indicators` for each input."""
        entries = [(rows, positions.take(indices)) for (rows, indices), positions in zip(indicators, self.positions)]
        scalar_columns = [columns for rows, columns in entries if rows is None]
        stacked = np.stack([np.full(row_count, self.count, np.int16), *scalar_columns], 1)
        is_frequent = stacked < self.count
        columns, offsets = stacked[is_frequent], np.append(0, is_frequent.sum(1).cumsum())
        matrix = csr_array((np.ones(len(columns)), columns, offsets), (row_count, self.count))
        for rows, columns in entries:
            if rows is not None:
                mask = columns < self.count
                matrix += csr_array((np.ones(mask.sum()), (rows[mask], columns[mask])), matrix.shape)
        return matrix


@dataclass(frozen=True)
class GramMatrix(Statistic):
    """The `products` of WᵀW over the frequent columns, by their flat position `key`."""

    mappers: list[IndicatorMapper]
    frequent: FrequentColumns
    label: Label | NoLabel

    name = "cooccurrence"

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.union(mapper.required_inputs for mapper in self.mappers) | self.label.required_inputs

    def summarize(self, batch: Batch) -> pa.Table:
        labeled_rows = self.label.read(batch)
        indicators = [mapper.get_indicators(batch) for mapper in self.mappers]
        matrix = self.frequent.build_matrix(indicators, batch.size)[labeled_rows.rows]
        weighted = matrix if labeled_rows.weights is None else matrix.multiply(labeled_rows.weights[:, None]).tocsr()
        products = (matrix.T.tocsr() @ weighted).tocoo()
        keys = products.row.astype(np.int64) * self.frequent.count + products.col
        return pa.table({"key": keys, "products": products.data})


def compute_extra_axes(cooccurrence: pa.Table, existing_axes: np.ndarray, count: int) -> np.ndarray:
    """Return up to `count` axes over the frequent columns, orthogonal to the columns of `existing_axes`."""
    size = len(existing_axes)
    gram = np.bincount(cooccurrence["key"].to_numpy(), cooccurrence["products"].to_numpy(), size**2).reshape(size, size)
    basis = orth(existing_axes)
    projector = np.eye(size) - basis @ basis.T
    axes = compute_eigenvectors(projector @ gram @ projector, count, scale=gram.max())[1]
    return axes * get_canonical_signs(axes)
