"""The matrix of one-column features, filled as each is computed, so that they are not all in memory twice."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from ..base.feature import Feature
from ..base.plan import TransformPlan
from ..data.batch import Batch


def are_scalars(features: Sequence[Feature]) -> bool:
    """Return whether `features` are several dense columns of 64-bit numbers."""
    return len(features) > 1 and all(
        f.width == 1 and not (f.is_sparse or f.is_float32 or f.list_format) for f in features
    )


def compute_scalar_matrix(plan: TransformPlan, batch: Batch, features: Sequence[Feature]) -> np.ndarray:
    """Return the column-major matrix of `features`, which must satisfy `are_scalars`."""
    batch, dtype = plan.converter.convert_batch(batch), np.int64 if all(f.is_integer for f in features) else np.float64
    # Arrow's pool reuses the memory that reading the input released, whereas new pages would each cause a fault.
    buffer = pa.allocate_buffer(8 * len(features) * batch.size)
    columns = np.frombuffer(buffer, dtype).reshape(len(features), batch.size, 1)
    batch.map_items(lambda index: np.copyto(columns[index], plan.kernels[index].encode(batch)), range(len(features)))
    return columns[:, :, 0].T
