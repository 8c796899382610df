"""The factorized columns of a local fit's input, kept so that a transform of that input does not factorize again."""

import weakref
from copy import copy

import pandas as pd
import pyarrow as pa
from xxhash import xxh3_128

from ..core.levels import Levels

_CACHES_BY_DATA_ID: dict[int, "LevelCache"] = {}


class LevelCache:
    """The levels of each column, with a checksum of its values, since a column can be modified in place."""

    def __init__(self) -> None:
        self._entries: dict[str, tuple[bytes, Levels]] = {}

    def get_levels(self, name: str, values: pa.Array | pa.ChunkedArray) -> Levels:
        checksum, entry = _compute_checksum(values), self._entries.get(name)
        if entry is None or entry[0] != checksum:
            entry = self._entries[name] = checksum, Levels.from_array(values).compact()
        return copy(entry[1])  # The copy, not the cache, retains the 64-bit codes that a caller requests.


def attach_level_cache(data: pd.DataFrame | pa.Table) -> None:
    """Give `data` a cache, which is released when `data` is garbage collected."""
    if id(data) not in _CACHES_BY_DATA_ID:
        weakref.finalize(data, _CACHES_BY_DATA_ID.pop, id(data), None)
        _CACHES_BY_DATA_ID[id(data)] = LevelCache()


def find_level_cache(data: object) -> LevelCache | None:
    return _CACHES_BY_DATA_ID.get(id(data))


def _compute_checksum(values: pa.Array | pa.ChunkedArray) -> bytes:
    checksum = xxh3_128(str(values.type).encode())
    digests: dict[tuple[int, int], bytes] = {}  # Chunks may share a buffer.
    for chunk in values.chunks if isinstance(values, pa.ChunkedArray) else [values]:
        for array in (chunk.indices, chunk.dictionary) if pa.types.is_dictionary(chunk.type) else [chunk]:
            checksum.update(f"{array.offset},{len(array)};".encode())
            for buffer in filter(None, array.buffers()):
                if (key := (buffer.address, buffer.size)) not in digests:
                    digests[key] = xxh3_128(buffer).digest()
                checksum.update(digests[key])
    return checksum.digest()
