"""Levels and their keys. A level is the canonical text of a value, and its key is the hash of that text.

Saved models depend on both definitions, so neither may change.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh64_intdigest

from .arrays import find_equal_representatives, iterate_slices
from .hashing import MISSING_KEY, SEED
from .xxh64 import hash_binaries

_MAX_INTEGER_RANGE = 2**16


@dataclass(frozen=True)
class Levels:
    """A column as `text[codes]`. `text` is null for the missing level, and may have duplicate or unused entries."""

    narrow_codes: np.ndarray
    """The codes in any integer type. Arithmetic must use `codes`, which cannot overflow."""
    text: pa.Array

    @classmethod
    def from_array(cls, values: pa.Array | pa.ChunkedArray) -> "Levels":
        if pa.types.is_null(values.type):
            values = values.cast(pa.string())
        if pa.types.is_integer(values.type) and (levels := cls._from_integer_range(values)):
            return levels
        if not pa.types.is_dictionary(values.type):
            values = pc.dictionary_encode(values)
        elif isinstance(values, pa.ChunkedArray) and values.num_chunks > 1 and len(values):
            return cls._from_dictionary_chunks(values)
        if isinstance(values, pa.ChunkedArray):
            values = values.combine_chunks()
        codes, text = values.indices, to_canonical_text(values.dictionary)
        text.validate(full=True)  # Neither Spark nor Parquet checks that text is UTF-8.
        if codes.null_count:
            codes = codes.cast(pa.int32()).fill_null(len(text))
            text = pa.concat_arrays([text, pa.nulls(1, text.type)])
        return cls(codes.to_numpy(), text)

    @classmethod
    def _from_integer_range(cls, values: pa.Array | pa.ChunkedArray) -> "Levels | None":
        """Factorize many non-null integers without a hash table, or return None if their range is too wide."""
        if len(values) < _MAX_INTEGER_RANGE or values.null_count:
            return None
        low, high = (bound.as_py() for bound in pc.min_max(values).values())
        if high - low >= _MAX_INTEGER_RANGE:
            return None
        chunks = values.chunks if isinstance(values, pa.ChunkedArray) else [values]
        codes = np.concatenate([chunk.to_numpy() for chunk in chunks], dtype=np.uint16, casting="unsafe")
        codes -= np.uint16(low % 2**16)  # The cast and the subtraction both wrap around.
        is_present = np.zeros(high - low + 1, bool)
        for rows in iterate_slices(len(codes)):
            is_present[codes[rows].astype(np.intp)] = True
        if not is_present.all():
            codes = (is_present.cumsum() - 1).astype(np.uint16)[codes]
        dtype = values.type.to_pandas_dtype()
        distinct = np.flatnonzero(is_present).astype(dtype) + dtype(low)
        return cls(codes, to_canonical_text(pa.array(distinct)))

    @classmethod
    def _from_dictionary_chunks(cls, values: pa.ChunkedArray) -> "Levels":
        """Unify the chunks' dictionaries by their keys, which is faster than Arrow's unification by their text."""
        dictionaries, offsets, entry_count = list[pa.Array](), [], 0
        for chunk in values.chunks:
            if not (dictionaries and chunk.dictionary.equals(dictionaries[-1])):
                dictionaries.append(chunk.dictionary)
                entry_count += len(chunk.dictionary)
            offsets.append(entry_count - len(chunk.dictionary))
        texts = [*map(to_canonical_text, dictionaries), pa.nulls(min(values.null_count, 1), pa.string())]
        keys = np.concatenate(list(map(hash_texts, texts)))
        representatives = find_equal_representatives(keys)
        is_kept = representatives == np.arange(len(keys))
        text = pa.chunked_array(texts).filter(is_kept).combine_chunks()
        text.validate(full=True)
        entry_codes = (is_kept.cumsum() - 1).astype(np.min_scalar_type(len(text))).take(representatives)
        codes, start = np.empty(len(values), entry_codes.dtype), 0
        for chunk, offset in zip(values.chunks, offsets):
            indices = chunk.indices
            if indices.null_count:
                indices = indices.cast(pa.int32()).fill_null(entry_count - offset)
            entry_codes[offset:].take(indices.to_numpy().astype(np.intp), 0, codes[start : start + len(chunk)], "clip")
            start += len(chunk)
        return cls(codes, text)._with_keys(keys[is_kept])

    def _with_keys(self, keys: np.ndarray) -> "Levels":
        vars(self)["keys"] = keys
        return self

    @cached_property
    def codes(self) -> np.ndarray:
        return self.narrow_codes.astype(np.intp, copy=False)

    @cached_property
    def keys(self) -> np.ndarray:
        return hash_texts(self.text)

    def take(self, indices: np.ndarray) -> "Levels":
        return Levels(self.narrow_codes[indices], self.text)

    def compact(self) -> "Levels":
        """Return a copy whose codes have the smallest integer type, and whose `keys` are already computed."""
        return Levels(self.narrow_codes.astype(np.min_scalar_type(len(self.text))), self.text)._with_keys(self.keys)

    def count_rows(self) -> np.ndarray:
        """Return the number of rows for each entry of `text`."""
        counts = np.zeros(len(self.text), np.int64)
        for rows in iterate_slices(len(self.narrow_codes), min_size=4 * len(counts)):
            counts += np.bincount(self.narrow_codes[rows].astype(np.intp, copy=False), minlength=len(counts))
        return counts

    def expand_to_rows(self, values: np.ndarray) -> np.ndarray:
        """Return `values[codes]`, where `values` has an element or a row for each entry of `text`."""
        result = np.empty((len(self.narrow_codes), *values.shape[1:]), values.dtype)
        for rows in iterate_slices(len(result)):
            # With the default mode, `take` writes to a buffer and copies that to `out`.
            values.take(self.narrow_codes[rows].astype(np.intp, copy=False), 0, result[rows], "clip")
        return result


def find_representative_indices(codes: np.ndarray) -> np.ndarray:
    """Return the index of one occurrence of each code. `codes` must be consecutive integers from 0."""
    indices = np.empty(codes.max(initial=-1) + 1, np.intp)
    indices[codes] = np.arange(len(codes))
    return indices


def search_sorted(array: np.ndarray, queries: np.ndarray, side: Literal["left", "right"] = "left") -> np.ndarray:
    """Return `array.searchsorted(queries, side)`. Sorting `queries` first avoids CPU cache misses."""
    order, indices = np.argsort(queries), np.empty(len(queries), np.intp)
    indices[order] = array.searchsorted(queries[order], side)
    return indices


def to_canonical_text(values: pa.Array) -> pa.Array:
    """Return the level of each value. 7, 7.0 and "7" have the same level, and NaN becomes null."""
    data_type = values.type
    if pa.types.is_floating(data_type):
        return _format_floats(values)
    if pa.types.is_timestamp(data_type):
        seconds = pc.strftime(to_microseconds(values).cast(pa.timestamp("us")), "%Y-%m-%dT%H:%M:%S")
        return pc.replace_substring_regex(seconds, r"\.?0*$", "Z", max_replacements=1)
    if pa.types.is_time(data_type):
        time_text = values.cast(pa.time64("ns")).cast(pa.string())
        return pc.replace_substring_regex(time_text, r"\.?0*$", "", max_replacements=1)
    if pa.types.is_duration(data_type):
        micros = values.cast(pa.duration("us"), safe=False).cast(pa.int64()).to_pylist()
        texts = [v if v is None else f"PT{_format_decimal(Decimal(v).scaleb(-6))}S" for v in micros]
        return pa.array(texts, pa.string())
    if pa.types.is_decimal(data_type):
        return pa.array([v if v is None else _format_decimal(v) for v in values.to_pylist()], pa.string())
    if pa.types.is_binary(data_type) or pa.types.is_large_binary(data_type) or pa.types.is_fixed_size_binary(data_type):
        return pa.array([v if v is None else v.hex() for v in values.to_pylist()], pa.string())
    return values.cast(pa.string())


def to_level_names(values: Sequence[object]) -> list[str | None]:
    """Return the level of each Python value."""
    return [to_canonical_text(pa.array([value]))[0].as_py() for value in values]


def to_microseconds(instants: pa.Array) -> pa.Array:
    """Return microseconds since the Unix epoch. A timestamp without a time zone is read as UTC."""
    return instants.cast(pa.timestamp("us", getattr(instants.type, "tz", None)), safe=False).cast(pa.int64())


def is_integral(numbers: np.ndarray) -> np.ndarray:
    """Return a mask of the floats that equal a 64-bit integer."""
    return (np.trunc(numbers) == numbers) & (np.abs(numbers) < 2.0**63)


def _format_floats(values: pa.Array) -> pa.Array:
    numbers = values.to_numpy(zero_copy_only=False)
    is_integer = is_integral(numbers)
    integers = pa.array(np.where(is_integer, numbers, 0).astype(np.int64))
    text = pc.if_else(is_integer, integers.cast(pa.string()), pa.array(numbers, from_pandas=True).cast(pa.string()))
    is_scientific = pc.match_substring(text, "e").fill_null(False)
    positional = [_format_decimal(Decimal(number)) for number in text.filter(is_scientific).to_pylist()]
    return pc.replace_with_mask(text, is_scientific, pa.array(positional, pa.string()))


def _format_decimal(number: Decimal) -> str:
    digits = f"{number:f}"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def hash_texts(text: pa.Array) -> np.ndarray:
    """Return the XXH64 hash of each UTF-8 string as int64, and `MISSING_KEY` for null."""
    encoded = text.cast(pa.binary()).fill_null(b"")
    encoded = encoded.combine_chunks() if isinstance(encoded, pa.ChunkedArray) else encoded
    keys = hash_binaries(encoded, SEED).view(np.int64)
    if text.null_count:
        keys[text.is_null().to_numpy(zero_copy_only=False)] = MISSING_KEY
    return keys


def hash_scalar(value: object) -> int | None:
    """Return the unsigned key of a str, an int or None. Return None for types that need `to_canonical_text`."""
    if type(value) in (str, int):
        return xxh64_intdigest(str(value).encode(), SEED)
    return MISSING_KEY if value is None else None
