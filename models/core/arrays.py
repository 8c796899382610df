"""Factorization, grouped sums, and conversions between NumPy arrays and Arrow tables."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from .hashing import mix_bits

_MAX_DENSE_RANGE_PER_ROW = 16
_SLICE_SIZE = 2**16


def iterate_slices(row_count: int, min_size: int = 0) -> Iterator[slice]:
    """Yield slices that cover `row_count` rows, small enough for temporary arrays to stay in the CPU cache."""
    size = max(_SLICE_SIZE, min_size)
    return (slice(start, start + size) for start in range(0, row_count, size))


def mark_run_starts(values: np.ndarray) -> np.ndarray:
    """Return a mask of the first element of each run of equal `values`."""
    is_start = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=is_start[1:])
    return is_start


def find_equal_representatives(hashes: np.ndarray) -> np.ndarray:
    """Return, for each of the 64-bit `hashes`, the index of the one element that represents all elements equal to it.

    Each round scatters the unresolved elements into a hash table, and resolves those that equal their slot's winner.
    """
    representatives, pending, slot_hashes = np.empty(len(hashes), np.intp), np.arange(len(hashes)), hashes
    while len(pending):
        bit_count = len(pending).bit_length()
        slots, winners = slot_hashes & (2**bit_count - 1), np.empty(2**bit_count, np.intp)
        winners[slots[::-1]] = pending[::-1]  # The earliest element wins, which keeps frequent levels adjacent.
        representatives[pending] = candidates = winners.take(slots)
        unresolved = np.flatnonzero(hashes.take(candidates) != hashes.take(pending))
        pending, slot_hashes = pending.take(unresolved), mix_bits(slot_hashes.take(unresolved)).view(np.int64)
    return representatives


def factorize(values: np.ndarray | pa.ChunkedArray) -> tuple[np.ndarray, np.ndarray]:
    """Return each value's index among the distinct values, and the distinct values.

    This uses Arrow because `pandas.factorize` is slow on keys whose low bits are all zero.
    """
    column = values if isinstance(values, pa.ChunkedArray) else pa.chunked_array([values])
    if column.num_chunks == 1 and column.type == pa.int64() and not column.null_count:
        # The keys of one batch's summary are grouped already, which a sort verifies faster than a hash table.
        integers = column.chunk(0).to_numpy()
        is_start = mark_run_starts(integers)
        if mark_run_starts(np.sort(distinct := integers[is_start])).all():
            return is_start.cumsum(dtype=np.intp) - 1, distinct
    encoded = column.dictionary_encode("encode").combine_chunks()
    return encoded.indices.to_numpy().astype(np.intp), encoded.dictionary.to_numpy(zero_copy_only=False)


def factorize_bounded(values: np.ndarray, upper_bound: int) -> tuple[np.ndarray, np.ndarray]:
    """Return codes and distinct values as `factorize` does, for integers in [0, `upper_bound`)."""
    if upper_bound > _MAX_DENSE_RANGE_PER_ROW * len(values):
        distinct, codes = np.unique(values, return_inverse=True)
        return codes, distinct
    is_present, indices = np.zeros(upper_bound, bool), np.empty(upper_bound, np.int32)
    is_present[values] = True
    distinct = np.flatnonzero(is_present)
    indices[distinct] = np.arange(len(distinct), dtype=np.int32)
    return indices.take(values).astype(np.intp), distinct


def factorize_columns(columns: Iterable[pa.ChunkedArray]) -> np.ndarray:
    """Return a consecutive code for each distinct combination of values in `columns`.

    Factorizing one column at a time is much faster than Arrow's grouping, because each column has few values.
    """
    first_column, *other_columns = columns
    codes, distinct = factorize(first_column)
    return refine_codes(codes, len(distinct), other_columns)


def refine_codes(codes: np.ndarray, code_count: int, columns: Iterable[pa.ChunkedArray]) -> np.ndarray:
    """Return a consecutive code for each distinct combination of `codes` and the values in `columns`."""
    for column_codes, distinct in map(factorize, columns):
        codes, combinations = factorize_bounded(codes * len(distinct) + column_codes, code_count * len(distinct))
        code_count = len(combinations)
    return codes


def sum_by_group(values: np.ndarray, codes: np.ndarray, group_count: int) -> np.ndarray:
    """Return the sum of `values` for each code. Unlike `np.bincount`, this keeps integers exact."""
    sums = np.zeros(group_count, np.result_type(values, np.int64))
    np.add.at(sums, codes, values.astype(sums.dtype, copy=False))
    return sums


Arrays = dict[str, np.ndarray]
"""Named arrays: the weights of a network, or its inputs with one row per example."""


def arrays_to_table(arrays: Arrays) -> pa.Table:
    values = pa.array([array.ravel() for array in arrays.values()], pa.list_(pa.float32()))
    shapes = pa.array([array.shape for array in arrays.values()], pa.list_(pa.int64()))
    return pa.table({"name": list(arrays), "shape": shapes, "vector": values})


def table_to_arrays(table: pa.Table) -> Arrays:
    rows = zip(table["name"].to_pylist(), table["shape"].to_pylist(), table["vector"])
    return {name: values.values.to_numpy().reshape(shape) for name, shape, values in rows}


def to_list_array(matrix: np.ndarray) -> pa.Array:
    """Return an Arrow list array with one list per row of `matrix`."""
    return pa.ListArray.from_arrays(pa.array(np.arange(len(matrix) + 1) * matrix.shape[1], pa.int32()), matrix.ravel())


def to_matrix(lists: pa.ChunkedArray, width: int = -1) -> np.ndarray:
    """Return a matrix with one row per list. `width` is required if `lists` may be empty."""
    values = lists.combine_chunks().flatten().to_numpy()
    return values.reshape(len(lists), len(values) // len(lists) if width < 0 else width)
