"""An exclusive lock on a directory, which is recoverable if its holder is killed."""

import logging
import os
import random
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from threading import Event, Thread
from uuid import uuid4

from ...encoders.engine.transport.filesystem import SparkPath
from ...models.core.filesystem import ArrowPath, StoragePath, delete_if_empty
from ...models.runtime.persistence import ConcurrentWriteError

LOCK_FILE = "_catspark.lock"
LOCK_TIMEOUT_SECONDS = 3600.0
PROBE_TIMEOUT_SECONDS = 60.0
"""The holder of a remote lock that has not answered a probe within this time is considered dead."""
_OWNER_PREFIX, _PROBE_PREFIX = "_catspark-lock-", "_catspark-probe-"

VerifyLock = Callable[[], None]
"""Raises ConcurrentWriteError if the lock was lost. Call it before each commit."""

logger = logging.getLogger(__name__)


def lock_directory(directory: StoragePath) -> AbstractContextManager[VerifyLock]:
    """Wait for the lock, and raise ConcurrentWriteError after LOCK_TIMEOUT_SECONDS."""
    if isinstance(directory, SparkPath):
        return _lock_remote_directory(directory)
    assert isinstance(directory, ArrowPath)
    return _lock_local_directory(directory)


def _wait_until_acquired(directory: StoragePath, try_acquire: Callable[[], bool], poll_seconds: float) -> None:
    deadline = time.monotonic() + LOCK_TIMEOUT_SECONDS
    if try_acquire():
        return
    logger.info("Waiting for another catspark process that writes to %s", directory.path)
    while time.monotonic() < deadline:
        time.sleep(random.SystemRandom().uniform(0, 2 * poll_seconds))
        if try_acquire():
            return
    raise ConcurrentWriteError(f"timed out after {LOCK_TIMEOUT_SECONDS:g} s on the lock of {directory.path}; try again")


@contextmanager
def _lock_local_directory(directory: ArrowPath) -> Iterator[VerifyLock]:
    """Hold a file lock, which the operating system releases when the process exits."""
    path, descriptor = f"{directory.location}/{LOCK_FILE}", -1

    def is_current() -> bool:
        with suppress(FileNotFoundError):
            return os.path.samestat(os.fstat(descriptor), os.stat(path))
        return False

    def try_acquire() -> bool:
        nonlocal descriptor
        os.makedirs(directory.location, exist_ok=True)
        try:
            descriptor = _open_exclusively(path)
        except (BlockingIOError, FileExistsError, FileNotFoundError):
            return False
        if is_current():
            return True
        os.close(descriptor)  # The previous holder unlinked the file after it was opened here.
        return False

    _wait_until_acquired(directory, try_acquire, poll_seconds=0.05)
    try:
        yield partial(_verify_lock, directory, is_current)
    finally:
        if sys.platform != "win32" and is_current():
            os.unlink(path)
        os.close(descriptor)
        delete_if_empty(directory)


def _open_exclusively(path: str) -> int:
    if sys.platform == "win32":
        return os.open(path, os.O_CREAT | os.O_EXCL | os.O_TEMPORARY)
    import fcntl

    descriptor = os.open(path, os.O_CREAT | os.O_RDWR, 0o666)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor


def _verify_lock(directory: StoragePath, is_held: Callable[[], bool]) -> None:
    if not is_held():
        raise ConcurrentWriteError(f"another process took over the lock on {directory.path}; try again")


@contextmanager
def _lock_remote_directory(directory: SparkPath) -> Iterator[VerifyLock]:
    """Add an owner entry, and hold the lock if a listing then shows no other entry.

    A contender tests a holder by writing a probe, which a live holder deletes. A heartbeat that wrote files would
    queue behind the holder's own Spark tasks; a delete runs on the driver.
    """
    lock_id, is_released = uuid4().hex, Event()
    owner_entry = directory.child(_OWNER_PREFIX + lock_id)
    probe_times: dict[str, float] = {}

    def list_owners() -> set[str]:
        return {name.removeprefix(_OWNER_PREFIX) for name in directory.find_directories(_OWNER_PREFIX)}

    def probe_owner(owner_id: str) -> None:
        probe = directory.child(f"{_PROBE_PREFIX}{owner_id}/{lock_id}")
        if owner_id in probe_times and time.monotonic() - probe_times[owner_id] < PROBE_TIMEOUT_SECONDS:
            return
        if owner_id in probe_times and probe.list_names():
            logger.warning("Removing the lock of a dead process from %s", directory.path)
            directory.child(_OWNER_PREFIX + owner_id).delete()
            return
        probe_times.pop(owner_id, None)
        with suppress(Exception):  # The write fails if the holder deletes the probe before it is complete.
            probe.add_line(lock_id)
            probe_times[owner_id] = time.monotonic()

    def try_acquire() -> bool:
        if not (owner_ids := list_owners()):
            owner_entry.add_line(lock_id)
            if list_owners() == {lock_id}:
                return True
            owner_entry.delete()
        for owner_id in owner_ids:
            probe_owner(owner_id)
        return False

    def answer_probes() -> None:
        while not is_released.wait(PROBE_TIMEOUT_SECONDS / 10):
            with suppress(Exception):  # The next attempt is still within the timeout.
                directory.child(_PROBE_PREFIX + lock_id).delete()

    try:
        _wait_until_acquired(directory, try_acquire, poll_seconds=PROBE_TIMEOUT_SECONDS / 20)
        Thread(target=answer_probes, daemon=True).start()
        yield partial(_verify_lock, directory, lambda: lock_id in list_owners())
    finally:
        is_released.set()
        with suppress(Exception):  # If Spark has failed, the next contender removes the entry.
            owner_entry.delete()
            for owner_id in probe_times:
                directory.child(_PROBE_PREFIX + owner_id).delete()
