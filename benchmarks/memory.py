"""Measure the peak memory of the child processes that a block of code starts."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

import psutil

ROLES = "driver", "worker", "JVM"


def _get_role(process: psutil.Process) -> str:
    if process.name() == "java":
        return "JVM"
    return "worker" if any(".daemon" in argument for argument in process.cmdline()) else "driver"


@contextmanager
def track_peak_memory() -> Iterator[dict[str, float]]:
    """Yield a dict that is updated with the peak resident memory, in GB, of the largest process of each role."""
    peaks, stop_event, parent = dict.fromkeys(ROLES, 0.0), Event(), psutil.Process()
    existing_processes = set(parent.children(recursive=True))

    def poll_memory() -> None:
        while not stop_event.wait(0.2):
            for process in set(parent.children(recursive=True)) - existing_processes:
                with suppress(psutil.Error):
                    role = _get_role(process)
                    peaks[role] = max(process.memory_info().rss / 1e9, peaks[role])

    (thread := Thread(target=poll_memory)).start()
    try:
        yield peaks
    finally:
        stop_event.set()
        thread.join()
