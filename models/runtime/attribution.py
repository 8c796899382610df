"""Attributing a row's anomaly score to its input columns."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ..base.kernels import Kernel
from ..data.batch import Batch, RequiredInputs
from ..statistics.converter import InputConverter


@dataclass(frozen=True)
class Attribution:
    """Lists, for each row, up to `count` columns with the largest positive contributions to the score."""

    kernel: Kernel
    columns: list[str]
    count: int
    converter: InputConverter

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.converter.convert_required_inputs(self.kernel.required_inputs)

    @property
    def values_per_row(self) -> int:
        return len(self.columns)

    def run(self, batch: Batch) -> list[pa.Array]:
        contributions = self.kernel.encode(self.converter.convert_batch(batch))
        top_indices = np.argsort(-contributions, axis=1, kind="stable")[:, : self.count]
        is_positive = np.take_along_axis(contributions, top_indices, axis=1) > 0
        offsets = np.append(0, is_positive.sum(axis=1).cumsum()).astype(np.int32)
        return [pa.ListArray.from_arrays(offsets, pa.array(self.columns).take(top_indices[is_positive]))]
