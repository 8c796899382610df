"""Iterative training: input rows become examples, which workers buffer on disk and read once per epoch."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pyarrow as pa
from xxhash import xxh3_64_intdigest

from ..core.ipc import deserialize_table, serialize_table
from ..data.batch import Batch, RequiredInputs
from ..statistics.base import Tables

logger = logging.getLogger("catspark")

_CHUNK_ROWS = 2048
"""Chunks are small enough that a window of random chunks is well shuffled, even if the input is sorted."""
_WINDOW_BYTES = 128 * 2**20


class ExampleSource(Protocol):
    @property
    def required_inputs(self) -> RequiredInputs: ...

    def build_examples(self, batch: Batch) -> pa.Table:
        """Return the numeric examples of `batch`, with a hash of each example in the column `key`."""


def serialize_examples(source: ExampleSource, batches: Iterable[Batch]) -> Iterator[pa.Buffer]:
    for batch in batches:
        if batch.size:
            yield from serialize_table(source.build_examples(batch), _CHUNK_ROWS)


class ShuffleBuffer:
    """A worker's examples, in windows that fit in memory. Their order depends only on their contents and `seed`."""

    def __init__(self, chunks: Iterable[pa.Buffer], seed: int) -> None:
        self.seed = seed % 2**32
        shuffled = sorted(chunks, key=lambda chunk: xxh3_64_intdigest(chunk, self.seed))
        sizes = np.array([(len(table), table.nbytes) for table in map(deserialize_table, shuffled)])
        groups = np.array_split(np.arange(len(shuffled)), min(len(shuffled), sizes[:, 1].sum() // _WINDOW_BYTES + 1))
        self._windows = [[shuffled[index] for index in group] for group in groups]
        self.window_sizes = np.array([sizes[group, 0].sum() for group in groups])
        """The number of examples in each window."""

    @classmethod
    def from_table(cls, examples: pa.Table, seed: int) -> "ShuffleBuffer":
        return cls(serialize_table(examples, _CHUNK_ROWS), seed)

    def read_window(self, window_index: int) -> pa.Table:
        """Return the examples of one window, in a random order that is the same on every call."""
        table = pa.concat_tables(map(deserialize_table, self._windows[window_index])).combine_chunks()
        permutation = np.random.default_rng([self.seed, window_index]).permutation(len(table))
        return table.drop_columns("key").take(np.argsort(table["key"].to_numpy())[permutation])


def log_progress(line: str) -> None:
    """Log `line` to the logger "catspark" at INFO, or write it to `sys.stderr` if logging is not set up for it.

    A root handler at the default level WARNING, as notebooks and pytest install, would discard the output of
    `verbose=True`, so it does not count as a setup. A level above INFO on the logger itself silences the line.
    """
    if logger.hasHandlers() and logger.isEnabledFor(logging.INFO):
        logger.info(line)
    elif logger.level <= logging.INFO:
        print(line, file=sys.stderr, flush=True)


@dataclass(frozen=True)
class Worker:
    log_progress: Callable[[str], None] = log_progress
    """Reports one line of progress to the driver."""
    gpus: tuple[str, ...] = ()
    """The GPU addresses that Spark assigned to the task."""
    rank: int = 0
    world_size: int = 1
    cpu_count: int | None = None
    """The number of cores that Spark assigned to the task, or None for the default of the process."""


@dataclass(frozen=True)
class TrainingJob:
    example_source: ExampleSource
    train: Callable[[ShuffleBuffer, Worker], Tables]
    """Runs on every worker. Only the result of rank 0 is used."""
    seed: int
    worker_count: int = 1
    requests_gpu: bool = False
