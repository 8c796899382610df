"""Running independent work on the cores of one machine."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa

MIN_PARALLEL_ROWS = 50_000
"""For fewer rows, threads cost more time than they save."""


def map_in_threads[T, R](function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Return `function` of each item, computed in threads. NumPy and Arrow release the GIL, so all cores are used."""
    with ThreadPoolExecutor(min(8, pa.cpu_count())) as pool:
        return list(pool.map(function, items))
