"""Packing input columns for the transfer from the JVM to Python.

Spark's transfer cost grows with the number of Arrow columns, and is far higher for text than for numbers. Text that is
only used as a lookup key is therefore sent as its hash, and the columns of one type are packed into one column.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Protocol
from uuid import uuid4

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import types as T

from ....models.core.errors import CatsparkError
from ....models.data.batch import Batch, EventSource, Join, Rank, RequiredInputs
from .columns import SparkColumns

_MAX_BATCH_BYTES = 32 * 2**20
"""A larger batch loses more time to page faults than it saves in per-level work."""
_MAX_UNPACKED_TEXT_COLUMNS = 4
"""Up to this many text columns, unpacking costs more than packing saves."""
# UTF-8 never uses these two bytes, so they can terminate a packed string and represent null.
_TERMINATOR, _NULL_MARKER = b"\xff", b"\xfe"


@dataclass(frozen=True)
class _Key:
    column: str


PackedField = str | _Key | Rank | Join | EventSource
"""The values of a column, the keys of a column, row numbers, or the result of a join."""


@dataclass
class InputFrame:
    """A frame to pack, with the columns that were added to it for ranks and joins."""

    frame: DataFrame
    columns: SparkColumns
    """The columns before any was added."""
    lookup_columns: dict[Rank | Join | EventSource, str] = field(default_factory=dict)
    """The name of the column that holds each rank or join result."""
    temp_columns: list[str] = field(default_factory=list)
    """The names of all added columns."""


class InputLayout(Protocol):
    def unpack_batches(self, records: Iterable[Sequence[pa.Array]], batch_rows: int) -> Iterator[Batch]:
        """Yield the rows that the transferred columns in `records` stand for, in batches of about `batch_rows`."""


@dataclass(frozen=True)
class PackingLayout:
    """The fields in each pack. A pack is one column of the transfer to Python."""

    packs: dict[str, list[PackedField]]
    interactions: dict[str, list[str]]

    def unpack_batches(self, records: Iterable[Sequence[pa.Array]], batch_rows: int) -> Iterator[Batch]:
        """Yield batches of about `batch_rows` rows. Spark's batches are too small to amortize per-level work."""
        chunks: list[list[pa.Array]] = []
        row_count = byte_count = 0
        for packs in records:
            for start in range(0, len(packs[0]), batch_rows):
                slices = [packed.slice(start, batch_rows) for packed in packs]
                chunks.append([column for pair in zip(self.packs, slices) for column in self._unpack_columns(*pair)])
                row_count += len(slices[0])
                byte_count += sum(packed.nbytes for packed in slices)
                if row_count >= batch_rows or byte_count >= _MAX_BATCH_BYTES:
                    yield self._build_batch(chunks, row_count)
                    row_count = byte_count = 0
        if chunks:
            yield self._build_batch(chunks, row_count)

    def _unpack_columns(self, pack_name: str, packed: pa.Array) -> list[pa.Array]:
        row_count, width = len(packed), len(self.packs[pack_name])
        if width == 1:
            return [packed]
        by_row = _split_strings(packed) if pack_name == "texts" else packed.flatten()
        if len(by_row) != row_count * width:
            names = self.packs[pack_name]
            raise CatsparkError(f"one of the text columns {names} is not UTF-8; correct it with make_valid_utf8")
        by_column = pc.take(by_row, _get_transpose_indices(row_count, width), boundscheck=False)
        return [by_column.slice(index * row_count, row_count) for index in range(width)]

    def _build_batch(self, chunks: list[list[pa.Array]], row_count: int) -> Batch:
        """Concatenate `chunks` into a batch, and clear the list so that the rows are not in memory twice."""
        items = [item for pack in self.packs.values() for item in pack]
        arrays, texts = dict(zip(items, zip(*chunks))), set(self.packs.get("texts", []))
        chunks.clear()
        columns = {item: (_decode_strings if item in texts else pa.concat_arrays)(arrays.pop(item)) for item in items}
        return Batch(
            row_count,
            {item: column for item, column in columns.items() if isinstance(item, str)},
            {item.column: column.to_numpy() for item, column in columns.items() if isinstance(item, _Key)},
            {item: column.to_numpy() for item, column in columns.items() if isinstance(item, Rank)},
            {item: column for item, column in columns.items() if isinstance(item, Join)},
            {item: column for item, column in columns.items() if isinstance(item, EventSource)},
        ).with_interactions(self.interactions)


@lru_cache(maxsize=8)
def _get_transpose_indices(row_count: int, width: int) -> pa.Array:
    return pa.array(np.arange(row_count * width, dtype=np.int32).reshape(row_count, width).T.ravel())


def _split_strings(packed: pa.Array) -> pa.Array:
    """Return the strings in `packed`, each with its terminator, without copying them."""
    packed = packed.cast(pa.large_binary())
    _, offsets, data = packed.buffers()
    start, stop = np.frombuffer(offsets, np.int64)[[packed.offset, packed.offset + len(packed)]]
    data = data[start:stop]
    terminator_indices = np.flatnonzero(np.frombuffer(data, np.uint8) == ord(_TERMINATOR))
    string_offsets = np.zeros(len(terminator_indices) + 1, np.int32)
    np.add(terminator_indices, 1, out=string_offsets[1:], casting="unsafe")
    return pa.Array.from_buffers(pa.binary(), len(terminator_indices), [None, pa.py_buffer(string_offsets), data])


def _decode_strings(chunks: Sequence[pa.Array]) -> pa.Array:
    """Concatenate `chunks` into a dictionary array, remove the terminators and restore the nulls."""
    encoded = pa.chunked_array(chunks).dictionary_encode().chunks  # The chunks share one dictionary.
    strings = pc.binary_slice(encoded[-1].dictionary, 0, -1)
    strings = pc.if_else(pc.equal(strings, _NULL_MARKER), None, strings)
    codes = pa.concat_arrays([chunk.indices for chunk in encoded])
    return pa.DictionaryArray.from_arrays(codes, strings.view(pa.string()), safe=False)


def create_temp_name() -> str:
    return f"catspark_{uuid4().hex}"


def pack_inputs(
    source: InputFrame, required_inputs: RequiredInputs, through_pandas: bool = False
) -> tuple[PackingLayout, list[str]]:
    """Return the layout of the packs that hold `required_inputs`, and for each pack its SQL over `source.frame`."""
    columns = source.columns
    interactions = columns.schema.get_interactions(required_inputs.values | required_inputs.keys)
    required_inputs = required_inputs.expand_interactions(columns.schema)
    packs: dict[str, dict[PackedField, str]] = defaultdict(dict)
    for name in sorted(required_inputs.values | required_inputs.keys):
        sql, data_type = columns.get_sql(name), columns.get_type(name)
        if name not in required_inputs.values and (key_sql := get_key_sql(columns, name)):
            packs["longs"][_Key(name)] = key_sql
        elif columns.schema[name].kind == "text":
            packs["texts"][name] = sql
        elif isinstance(data_type, T.IntegralType) and through_pandas:
            packs["texts"][name] = f"cast({sql} as string)"  # pandas rounds integers to floats if one is null.
        elif isinstance(data_type, T.IntegralType):
            packs["longs"][name] = f"cast({sql} as bigint)"
        else:
            packs["doubles" if isinstance(data_type, T.DoubleType) else f"column{len(packs)}"][name] = sql
    if len(packs.get("texts", ())) <= _MAX_UNPACKED_TEXT_COLUMNS:
        packs |= {f"text {name}": {name: sql} for name, sql in packs.pop("texts", {}).items()}
    for lookup, name in source.lookup_columns.items():
        packs["longs" if isinstance(lookup, Rank) else f"join{len(packs)}"][lookup] = name
    layout = PackingLayout({name: list(pack) for name, pack in packs.items()}, interactions)
    return layout, [_build_pack_sql(name, list(pack.values())) for name, pack in packs.items()]


def get_key_sql(columns: SparkColumns, name: str) -> str | None:
    """Return the SQL for the keys of column `name`.

    Return None for an interaction, and for a type whose canonical text only Python can compute.
    """
    if columns.schema.get_interactions([name]):
        return None
    is_supported = columns.schema[name].kind == "text" or isinstance(columns.get_type(name), T.IntegralType)
    return f"xxhash64(cast({columns.get_sql(name)} as string))" if is_supported else None


def _build_pack_sql(pack_name: str, expressions: list[str]) -> str:
    if len(expressions) == 1:
        return expressions[0]
    if pack_name != "texts":
        return f"array({', '.join(expressions)})"
    terminator, null_marker = (f"cast(X'{byte.hex()}' as string)" for byte in (_TERMINATOR, _NULL_MARKER))
    strings = ", ".join(f"coalesce({sql}, {null_marker})" for sql in expressions)
    return f"cast(concat_ws({terminator}, {strings}, '') as binary)"
