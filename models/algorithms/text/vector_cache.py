"""A cache of text vectors, which the Python workers of one Spark executor share."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from itertools import batched, islice
from pathlib import Path

import numpy as np
from xxhash import xxh3_128_digest

_MAX_SHARED_BYTES, _MAX_PRIVATE_BYTES = 2**30, 2**27
_KEYS_PER_QUERY = 500
_LOCK_TIMEOUT_SECONDS = 300


def get_executor_directory() -> str | None:
    """In a Spark worker process, return the local directory that Spark deletes with the executor, and else None."""
    is_worker = "SPARK_AUTH_SOCKET_TIMEOUT" in os.environ  # On a driver, SPARK_LOCAL_DIRS is a permanent directory.
    return (os.environ.get("SPARK_LOCAL_DIRS", "").split(",")[0] or None) if is_worker else None


class VectorCache:
    """Vectors by the hash of their text, in an SQLite table that evicts its oldest rows. It is not thread-safe.

    A row without a vector is a claim: some process has started to compute it, so the others do their other texts first.
    """

    def __init__(self, path: Path | None, width: int) -> None:
        """Open the cache that all processes with the same `path` share, or for None a private one in memory."""
        self.width, self.max_row_count = width, (_MAX_SHARED_BYTES if path else _MAX_PRIVATE_BYTES) // (4 * width + 64)
        self._database = sqlite3.connect(
            path or ":memory:", timeout=_LOCK_TIMEOUT_SECONDS, isolation_level="IMMEDIATE", check_same_thread=False
        )
        self._database.execute("PRAGMA synchronous = OFF")
        self._database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector BLOB)")

    def get_vectors(self, texts: list[str], embed: Callable[[list[str]], np.ndarray], chunk_size: int) -> np.ndarray:
        """Return a float32 row for each of `texts`. `embed` gets the uncached ones in chunks, longest first."""
        keys = {text: xxh3_128_digest(text.encode()) for text in texts}
        vectors = self._read_vectors(keys)

        def compute_vectors(chunk: list[str]) -> None:
            vectors.update(zip(chunk, map(np.ndarray.tobytes, embed(chunk).astype(np.float32))))
            self._write_vectors([(keys[text], vectors[text]) for text in chunk])

        missing = sorted((text for text in keys if text not in vectors), key=len, reverse=True)
        unclaimed = (text for text in missing if self._claim_key(keys[text]))
        while chunk := self._take_in_transaction(unclaimed, chunk_size):
            compute_vectors(chunk)
        # The process that claimed a text may have failed, so waiting for its vector could block forever.
        for claimed in batched((text for text in missing if text not in vectors), chunk_size):
            vectors.update(self._read_vectors({text: keys[text] for text in claimed}))
            if chunk := [text for text in claimed if text not in vectors]:
                compute_vectors(chunk)
        return np.frombuffer(b"".join(map(vectors.__getitem__, texts)), np.float32).reshape(len(texts), self.width)

    def _take_in_transaction(self, texts: Iterator[str], count: int) -> list[str]:
        with self._database:
            return list(islice(texts, count))

    def _claim_key(self, key: bytes) -> bool:
        return self._database.execute("INSERT OR IGNORE INTO vectors (key) VALUES (?)", [key]).rowcount == 1

    def _read_vectors(self, keys: dict[str, bytes]) -> dict[str, bytes]:
        found: dict[bytes, bytes] = {}
        for part in batched(keys.values(), _KEYS_PER_QUERY):
            query = f"SELECT key, vector FROM vectors WHERE key IN ({', '.join('?' * len(part))})"
            found.update(self._database.execute(query, part))
        return {text: found[key] for text, key in keys.items() if found.get(key)}

    def _write_vectors(self, rows: list[tuple[bytes, bytes]]) -> None:
        eviction = "DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?"
        with self._database:
            self._database.executemany("UPDATE vectors SET vector = ?2 WHERE key = ?1", rows)
            self._database.execute(eviction, [self.max_row_count])
