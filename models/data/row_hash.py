"""Hashes of column values and of rows. Saved models depend on them, and Spark SQL can compute each one.

bits(column)  = the value as a long for an integer, a whole float or a timestamp; the IEEE 754 bits of any
                other float; and xxhash64 of the level for any other type
term(column)  = xxhash64(xxhash64(lower(name)), bits(column))
hash(columns) = term(column 1) ^ term(column 2) ^ ...
"""

from collections.abc import Iterable
from threading import Lock

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh64_intdigest

from ..core.errors import CatsparkError
from ..core.hashing import SEED, derive_salt, mix_bits
from ..core.levels import Levels, is_integral, to_microseconds
from .batch import Batch, RequiredInputs
from .schema import Kind, Schema

Columns = tuple[tuple[str, Kind], ...]
"""Column names, each with the kind that it had at fit time."""

HASHED_BY_VALUE: tuple[Kind, ...] = ("number", "timestamp")
"""Formatting these as levels would cost ten times as much as hashing them."""
_NULL_BITS = np.array(np.nan).view(np.int64)
_PRIME_1, _PRIME_2 = np.uint64(0x9E3779B185EBCA87), np.uint64(0xC2B2AE3D27D4EB4F)
_PRIME_3, _PRIME_4 = np.uint64(0x165667B19E3779F9), np.uint64(0x85EBCA77C2B2AE63)
_PRIME_5 = 0x27D4EB2F165667C5
_CHUNK_SIZE = 2**14
"""The fifteen steps of the hash run on this many values at a time, which stay in the CPU cache."""


def get_columns(schema: Schema, names: Iterable[str]) -> Columns:
    return tuple(sorted({(schema[name].name, schema[name].kind) for name in schema.expand_interactions(names)}))


def get_required_inputs(columns: Columns) -> RequiredInputs:
    by_value = {name for name, kind in columns if kind in (*HASHED_BY_VALUE, "array", "map")}
    return RequiredInputs.from_columns(values=by_value, keys=[name for name, _ in columns if name not in by_value])


def hash_longs(prefix: int, longs: np.ndarray) -> np.ndarray:
    """Return Spark's `xxhash64(prefix, value)` for each 64-bit value, as uint64."""
    seed = xxh64_intdigest((prefix % 2**64).to_bytes(8, "little"), SEED)
    if len(longs) == 1:  # For one-row scoring, one library call is twenty times as fast as the NumPy steps.
        return np.array([xxh64_intdigest(longs.tobytes(), seed)], np.uint64)
    hashes, initial_state = longs.view(np.uint64) * _PRIME_2, np.uint64((seed + _PRIME_5 + 8) % 2**64)
    buffer = np.empty(min(len(hashes), _CHUNK_SIZE), np.uint64)
    for start in range(0, len(hashes), _CHUNK_SIZE):
        state = hashes[start : start + _CHUNK_SIZE]
        shifted = buffer[: len(state)]
        _rotate_left(state, 31, shifted)
        state *= _PRIME_1
        state ^= initial_state
        _rotate_left(state, 27, shifted)
        state *= _PRIME_1
        state += _PRIME_4
        for shift, factor in ((33, _PRIME_2), (29, _PRIME_3)):
            state ^= np.right_shift(state, np.uint64(shift), out=shifted)
            state *= factor
        state ^= np.right_shift(state, np.uint64(32), out=shifted)
    return hashes


def _rotate_left(words: np.ndarray, bit_count: int, buffer: np.ndarray) -> None:
    np.right_shift(words, np.uint64(64 - bit_count), out=buffer)
    words <<= np.uint64(bit_count)
    words |= buffer


def get_value_bits(values: pa.Array, kind: Kind) -> np.ndarray:
    """Return one int64 for each number or timestamp, equal for 7, 7.0 and "7". Other types raise an Arrow error."""
    if kind == "timestamp":
        values = to_microseconds(values)
    elif not pa.types.is_floating(values.type):
        try:
            values = values.cast(pa.int64())
        except pa.ArrowInvalid:
            values = values.cast(pa.float64(), safe=False)
    if pa.types.is_integer(values.type):
        return (values.fill_null(_NULL_BITS.item()) if values.null_count else values).to_numpy()
    numbers = values.to_numpy(zero_copy_only=False).astype(float)
    is_integer = is_integral(numbers)
    bits = np.where(is_integer, np.where(is_integer, numbers, 0).astype(np.int64), numbers.view(np.int64))
    bits[np.isnan(numbers)] = _NULL_BITS
    return bits


def get_column_bits(batch: Batch, name: str, kind: Kind) -> np.ndarray:
    try:
        if kind in ("array", "map"):
            return _combine_item_keys(batch.values[name])
        return get_value_bits(batch.values[name], kind) if kind in HASHED_BY_VALUE else batch.get_keys(name)
    except (CatsparkError, pa.ArrowInvalid, pa.ArrowNotImplementedError):
        # A column whose type has changed matches no training row. It is an error only if the rows are not new.
        return np.zeros(batch.size, np.int64)


def _combine_item_keys(cells: pa.Array) -> np.ndarray:
    """Return the XOR of the level keys of each array's items, or of each map's keys."""
    bits = np.zeros(len(cells), np.int64)
    if is_map := pa.types.is_map(cells.type):
        cells = cells.cast(pa.list_(pa.struct([("key", cells.type.key_type), ("value", cells.type.item_type)])))
    if not pa.types.is_null(cells.type):
        items = Levels.from_array(cells.flatten().field(0) if is_map else cells.flatten())
        lengths = pc.list_value_length(cells).fill_null(0).to_numpy()
        bits[lengths > 0] = np.bitwise_xor.reduceat(items.keys[items.codes], (lengths.cumsum() - lengths)[lengths > 0])
    return bits


def hash_bits(name: str, bits: np.ndarray) -> np.ndarray:
    """Return the term of column `name` for each of its `bits`."""
    return hash_longs(xxh64_intdigest(name.lower().encode(), SEED), bits)


def hash_columns(batch: Batch, columns: Columns) -> np.ndarray:
    """Return a uint64 for each row. The result is cached, so callers must not modify it."""

    def hash_column(name: str, kind: Kind) -> np.ndarray:
        if kind == "text" and name.lower() not in batch.conversions:
            return batch.map_keys(name, lambda keys: hash_bits(name, keys))  # Once for each level.
        return hash_bits(name, get_column_bits(batch, name, kind))

    def compute_hashes() -> np.ndarray:
        hashes, lock = np.zeros(batch.size, np.uint64), Lock()

        def add_column(column: tuple[str, Kind]) -> None:
            terms = hash_column(*column)
            with lock:
                np.bitwise_xor(hashes, terms, out=hashes)

        batch.map_items(add_column, columns)
        return hashes

    return batch.get_or_compute(("row hash", columns), compute_hashes)


def hash_column_fast(batch: Batch, name: str, kind: Kind) -> np.ndarray:
    """Return a hash of each value that is cheaper than `hash_columns`, but that Spark SQL cannot compute."""
    factor = derive_salt(name.lower())
    if kind not in HASHED_BY_VALUE:
        return batch.map_keys(name, lambda keys: keys.view(np.uint64) * factor)
    try:
        return mix_bits(get_value_bits(batch.values[name], kind).view(np.uint64) + factor)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        remedy = f"cast it to {kind}, its type at the fit"
        raise CatsparkError(f"column {name!r} identifies rows but has a different type now; {remedy}") from None
