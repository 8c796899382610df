"""Tabulating a kernel whose output depends only on the level of one column, so that a join can replace it."""

import numpy as np

from ..data.batch import Batch
from .kernels import CodeKernel, IndexFunctionKernel, Kernel, LookupKernel
from .vocabulary import LevelIndex


def get_lookup_index(kernel: Kernel) -> LevelIndex | None:
    """Return the vocabulary of a kernel that can be tabulated. One that raises for unseen levels cannot."""
    index = kernel.level_index if isinstance(kernel, LookupKernel | CodeKernel | IndexFunctionKernel) else None
    return index if isinstance(index, LevelIndex) and not index.strict_encoder_name else None


def tabulate_kernel(kernel: Kernel) -> tuple[str, np.ndarray, np.ndarray, np.ndarray]:
    """Return the input column, its known keys, a row of values for each, and the row for any other key."""
    index = get_lookup_index(kernel)
    assert index
    unknown_key = next(key for key in range(len(index.keys) + 1) if key not in index.keys)
    keys = np.append(index.keys.to_numpy(), unknown_key)
    values = kernel.encode(Batch(len(keys), {}, {index.column: keys}))
    return index.column, keys[:-1], values[:-1], values[-1]
