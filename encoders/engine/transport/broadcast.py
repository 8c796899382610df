"""Sending a transform plan or the statistics of a scan to the Python workers, each of which deserializes it once."""

import gc
import mmap
import pickle
import sys
from dataclasses import dataclass
from functools import cache
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cachetools import LRUCache
from pyspark.sql import SparkSession
from xxhash import xxh3_128

from .session_state import get_session_state

_MAX_INLINE_BYTES = 8 * 2**20
"""A larger payload is sent as a file, once per executor, whose workers then share its memory pages."""
_CACHE_BYTES = 2**29
_MAX_CACHE_ENTRIES = 32
_ALIGNMENT = 64
_worker_cache: LRUCache[str, tuple[list[Any], int]] = LRUCache(_CACHE_BYTES, getsizeof=itemgetter(1))
"""By payload name: a list that holds the value once it is loaded, and the bytes that count against `_CACHE_BYTES`."""


@cache
def get_artifact_directory() -> TemporaryDirectory[str]:
    """Return a directory that lasts as long as the process, because classic Spark serves new executors from it."""
    return TemporaryDirectory(prefix="catspark-")


@cache
def _freeze_imports(module_count_in_hundreds: int) -> None:
    """Exclude existing objects from the garbage collection that Spark runs after each task.

    Traversing all imported modules takes longer than a small task. The argument is only the cache key.
    """
    gc.freeze()


@dataclass(frozen=True)
class BroadcastPayload[T]:
    name: str
    sizes: list[int]
    """The size in bytes of the pickle, and then of each of its out-of-band buffers."""
    content: bytes | None
    """None if the content is in the artifact file `name`."""

    @classmethod
    def from_value(cls, value: T, session: SparkSession) -> "BroadcastPayload[T]":
        buffers: list[pickle.PickleBuffer] = []
        pickled = pickle.dumps(value, protocol=5, buffer_callback=buffers.append)
        parts = [memoryview(pickled), *(buffer.raw() for buffer in buffers)]
        padded_parts = [chunk for part in parts for chunk in (part, bytes(-len(part) % _ALIGNMENT))]
        digest = xxh3_128()
        for chunk in padded_parts:
            digest.update(chunk)
        name, sizes = f"catspark-{digest.hexdigest()}", list(map(len, parts))
        if sum(sizes) <= _MAX_INLINE_BYTES:
            return cls(name, sizes, b"".join(padded_parts))
        if name not in (sent_payloads := get_session_state(session).sent_payloads):
            if not (path := Path(get_artifact_directory().name, name)).exists():
                with open(temp_path := path.with_suffix(f".{id(padded_parts)}"), "wb") as file:
                    file.writelines(padded_parts)
                temp_path.rename(path)
            session.addArtifact(str(path), file=True)
            sent_payloads.add(name)
        return cls(name, sizes, None)

    def load_value(self) -> T:
        """Return the value from the cache of this worker process, and deserialize it if it is absent."""
        _freeze_imports(len(sys.modules) // 100)
        # LRUCache rejects an entry that exceeds its capacity, so such a payload counts as exactly the capacity.
        entry_bytes = min(max(sum(self.sizes), _CACHE_BYTES // _MAX_CACHE_ENTRIES), _CACHE_BYTES)
        # Inserting the entry first frees the evicted values before this one is deserialized.
        loaded, _ = _worker_cache.setdefault(self.name, ([], entry_bytes))
        if not loaded:
            remainder, parts = memoryview(bytearray(self.content) if self.content else self._map_file()), []
            for size in self.sizes:
                parts.append(remainder[:size])
                remainder = remainder[size + -size % _ALIGNMENT :]
            loaded.append(pickle.loads(parts[0], buffers=parts[1:]))
        return loaded[0]

    def _map_file(self) -> mmap.mmap:
        from pyspark.core.files import SparkFiles  # A Connect client may not have this module.

        with open(SparkFiles.get(self.name), "rb") as file:
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
