"""Reading ahead while a write to the JVM is blocked."""

import time
from threading import Event

import pyarrow as pa
import pytest

from catspark.encoders.engine.transport import stall_guard
from catspark.encoders.engine.transport.stall_guard import guard_against_stalls

MEGABYTE_BATCH = pa.record_batch({"value": pa.repeat(0, 2**17)})


@pytest.fixture(autouse=True)
def shorten_poll_interval(monkeypatch):
    monkeypatch.setattr(stall_guard, "POLL_SECONDS", 0.01)


def test_blocked_write_triggers_read_ahead():
    is_drained = Event()

    def generate_inputs():
        yield from ([pa.array([number])] for number in range(5))
        is_drained.set()
        raise OSError("connection reset")

    outputs = guard_against_stalls(lambda inputs: (column[0].as_py() for (column,) in inputs), generate_inputs())
    assert next(outputs) == 0
    assert is_drained.wait(30)
    assert [next(outputs) for _ in range(4)] == [1, 2, 3, 4]
    with pytest.raises(OSError, match="connection reset"):
        next(outputs)


def test_read_ahead_is_bounded_for_slow_consumer(monkeypatch):
    monkeypatch.setattr(stall_guard, "_BACKOFF_BYTES", 2**20)
    inputs = iter([MEGABYTE_BATCH] * 1000)
    outputs = guard_against_stalls(iter, inputs)
    next(outputs)
    time.sleep(0.5)
    assert inputs.__length_hint__() > 980
    assert sum(1 for _ in outputs) == 999
