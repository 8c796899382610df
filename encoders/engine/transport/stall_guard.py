"""Preventing stalls of the TCP connection between the JVM and a Python worker.

Spark sends input ahead, so the receive buffer of a worker is full while it writes its output. On some Linux kernels a
write in that state can block indefinitely, with the send queues of both ends full. A second thread therefore reads
ahead while a write is blocked, which reopens the receive window.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from threading import Event, Lock, Thread

import pyarrow as pa

POLL_SECONDS = 1.0
_READ_BYTES = 4 * 2**20
"""Linux reopens a receive window only when a sixteenth of the buffer, which is up to 32 MiB, is free."""
_BACKOFF_BYTES = 32 * 2**20
"""A slow consumer blocks writes too. The delay doubles per `_BACKOFF_BYTES` queued, which bounds memory."""

type Input = pa.RecordBatch | Sequence[pa.Array]


def guard_against_stalls[T](process: Callable[[Iterable[Input]], Iterable[T]], inputs: Iterable[Input]) -> Iterator[T]:
    """Yield the outputs of `process(inputs)`, and read ahead whenever the caller is slow to request the next one."""
    reader, is_finished = _ReadAhead(iter(inputs)), Event()
    Thread(target=reader.watch_writes, args=[is_finished], daemon=True).start()
    try:
        for output in process(reader):
            reader.write_start_time = time.monotonic()
            yield output
            reader.write_start_time = None
    finally:
        is_finished.set()


class _ReadAhead:
    def __init__(self, inputs: Iterator[Input]) -> None:
        self.write_start_time: float | None = None
        self._inputs, self._read_lock, self._is_exhausted = inputs, Lock(), False
        self._pending: deque[tuple[Input | BaseException, int]] = deque()
        self._read_bytes = self._consumed_bytes = 0

    def __iter__(self) -> Iterator[Input]:
        while True:
            if not self._pending:
                with self._read_lock:
                    if not self._pending and not self._read_input():
                        return
            item, byte_count = self._pending.popleft()
            self._consumed_bytes += byte_count
            if isinstance(item, BaseException):
                raise item
            yield item

    def _read_input(self) -> bool:
        """Queue the next input, or the error that reading it raised. Return False at the end of the input."""
        if self._is_exhausted:
            return False
        try:
            item = next(self._inputs)
        except StopIteration:
            self._is_exhausted = True
            return False
        except Exception as error:
            self._is_exhausted = True
            self._pending.append((error, 0))
            return True
        byte_count = item.nbytes if isinstance(item, pa.RecordBatch) else sum(array.nbytes for array in item)
        self._read_bytes += byte_count
        self._pending.append((item, byte_count))
        return True

    def watch_writes(self, is_finished: Event) -> None:
        while not is_finished.wait(POLL_SECONDS):
            start_time, byte_limit = self.write_start_time, self._read_bytes + _READ_BYTES
            delay = POLL_SECONDS * 2 ** ((self._read_bytes - self._consumed_bytes) / _BACKOFF_BYTES)
            if start_time is None or time.monotonic() - start_time < delay:
                continue
            has_more = True
            while has_more and self.write_start_time == start_time and self._read_bytes < byte_limit:
                with self._read_lock:
                    has_more = self._read_input()
