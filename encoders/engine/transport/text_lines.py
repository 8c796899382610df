"""Streaming the lines of a text file that only Spark can access."""

from collections.abc import Iterator
from itertools import batched

import pyarrow as pa

from ....models.algorithms.embeddings.word_vectors import read_lines
from .filesystem import SparkPath, escape_glob

_BATCH_LINES = 10_000


@read_lines.register
def read_lines_with_spark(file: SparkPath) -> Iterator[pa.Array]:
    """Fetch `file` one partition at a time, so that its size is unlimited. `file.open` fetches it as one row."""
    rows = file.session.read.text(escape_glob(file.path)).selectExpr("cast(value as binary)").toLocalIterator()
    return (pa.array([bytes(row[0]) for row in batch], pa.binary()) for batch in batched(rows, _BATCH_LINES))
