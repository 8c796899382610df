"""Moving Arrow tables through Spark as rows of serialized chunks, which the JVM does not decode."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import pyarrow as pa
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame

from ....models.core.errors import CatsparkError
from ....models.core.ipc import deserialize_table, serialize_table
from ....models.statistics.base import Tables, concat_summaries

_CHUNK_ROWS = 2**16
IPC_SCHEMA = "name string, chunk binary"
"""Each row holds one chunk of the table `name`, serialized as an Arrow IPC stream."""

Records = Iterator[pa.RecordBatch]


def to_ipc_batches(tables: Iterable[tuple[str, pa.Table]]) -> Records:
    return (to_named_batch(name, chunk) for name, table in tables for chunk in serialize_table(table, _CHUNK_ROWS))


def to_named_batch(name: str, chunk: pa.Buffer) -> pa.RecordBatch:
    """Return one row of `IPC_SCHEMA` without copying `chunk`."""
    offsets = pa.array([0, chunk.size], pa.int32()).buffers()[1]
    return pa.record_batch({"name": [name], "chunk": pa.Array.from_buffers(pa.binary(), 1, [None, offsets, chunk])})


def read_ipc_tables(records: Iterable[pa.RecordBatch]) -> Iterator[tuple[str, pa.Table]]:
    for batch in records:
        yield from zip(batch["name"].to_pylist(), (deserialize_table(chunk.as_buffer()) for chunk in batch["chunk"]))


def collect_tables(frame: DataFrame) -> Tables:
    """Collect a frame with `IPC_SCHEMA`, and concatenate the chunks of each table."""
    with unwrap_executor_errors():
        records = frame.toArrow().to_batches()
    chunks: dict[str, list[pa.Table]] = defaultdict(list)
    for name, table in read_ipc_tables(records):
        chunks[name].append(table)
    return {name: concat_summaries(tables) for name, tables in chunks.items()}


@contextmanager
def unwrap_executor_errors() -> Iterator[None]:
    """Re-raise a `CatsparkError` from an executor without the stack traces that Spark wraps it in."""
    try:
        yield
    except PySparkException as error:
        if match := re.search(r"\bCatsparkError: (.+)", str(error)):
            raise CatsparkError(match[1]) from None
        raise
