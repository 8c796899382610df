"""Serialization of tables to Arrow IPC buffers, which Spark transfers without decoding their rows."""

from collections.abc import Iterator

import pyarrow as pa

# Compression pays off because Spark copies a buffer about ten times on its way to the driver.
_WRITE_OPTIONS = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)


def serialize_table(table: pa.Table, max_rows: int) -> Iterator[pa.Buffer]:
    """Yield buffers of at most `max_rows` rows each. An empty table yields one buffer."""
    for start in range(0, max(len(table), 1), max_rows):
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, table.schema, options=_WRITE_OPTIONS) as writer:
            writer.write_table(table.slice(start, max_rows))
        yield sink.getvalue()


def deserialize_table(buffer: pa.Buffer) -> pa.Table:
    return pa.ipc.open_stream(buffer).read_all()
