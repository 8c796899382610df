"""Checksums of table values that survive a rewrite by Spark, which changes the bytes and the types."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64, xxh3_64_intdigest

from .hashing import mix_bits
from .levels import hash_texts


def compute_checksum(table: pa.Table) -> int:
    """Return a checksum that depends on the order of the rows."""
    checksum = xxh3_64()
    for column in table.columns:
        for values in _serialize_values(column.combine_chunks()):
            checksum.update(np.ascontiguousarray(values).view(np.uint8))
    return checksum.intdigest()


def _serialize_values(values: pa.Array) -> Iterator[np.ndarray]:
    if values.null_count:
        yield np.flatnonzero(values.is_null().to_numpy(zero_copy_only=False))
        values = values.drop_null()
    if not len(values):
        return
    if pa.types.is_nested(values.type):
        yield pc.list_value_length(values).to_numpy().astype(np.int64)
        yield from _serialize_values(values.flatten())
    elif pa.types.is_string(values.type) or pa.types.is_large_string(values.type):
        _, offset_buffer, data = (text := values.cast(pa.large_string())).buffers()
        offsets = np.frombuffer(offset_buffer, np.int64)[text.offset : text.offset + len(text) + 1]
        yield offsets - offsets[0]
        yield np.frombuffer(data or b"", np.uint8)[offsets[0] : offsets[-1]]
    else:
        numbers = values.to_numpy(zero_copy_only=False)
        if numbers.dtype.kind == "f":  # NaN has many bit patterns.
            yield np.where(is_nan, np.nan, numbers) if (is_nan := np.isnan(numbers)).any() else numbers
        else:
            yield numbers.astype(np.int64, copy=False)


def _hash_vectors(vectors: pa.Array) -> np.ndarray:
    matrix = vectors.flatten().to_numpy().astype(np.float32, copy=False).reshape(len(vectors), -1)
    return np.fromiter((xxh3_64_intdigest(row.data) for row in matrix), np.uint64, len(matrix))


def compute_unordered_checksum(table: pa.Table) -> int:
    """Return an order-independent checksum of a table whose only nested columns are vectors of one width.

    The checksums of the table's partitions add up to the result, modulo 2**64.
    """
    row_hashes = np.zeros(len(table), np.uint64)
    for column in table.columns:
        if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
            bits = hash_texts(column.combine_chunks())
        elif pa.types.is_nested(column.type):
            bits = np.concatenate([np.zeros(0, np.uint64), *(_hash_vectors(c) for c in column.chunks if len(c))])
        else:
            bits = column.to_numpy().astype(float if pa.types.is_floating(column.type) else np.int64)
        row_hashes = mix_bits(row_hashes + bits.view(np.uint64) + np.uint64(1))
    return int(row_hashes.sum())
