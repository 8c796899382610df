"""The `row-index` route, in which the JVM sends each row's address, and Python reads its inputs from the file.

An address is one long: 32 bits of a hash of the file's URI, and the row's index in that file. Spark still decides
which rows there are, but it neither decodes nor transfers the inputs.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from logging import LogRecord
from threading import get_ident
from typing import Self

import numpy as np
import pyarrow as pa
from pyspark.errors import AnalysisException
from pyspark.logger import PySparkLogger
from pyspark.sql import DataFrame

from ....models.core.filesystem import to_local_path
from ....models.core.levels import hash_texts
from ....models.data.batch import Batch, RequiredInputs
from .columns import SparkColumns
from .packing import InputFrame, create_temp_name
from .parquet_tasks import MAX_FILE_ROWS, ReadTasks

_FILE_MASK = -MAX_FILE_ROWS


@dataclass(frozen=True)
class _Chunk:
    """Consecutive rows of one file, whose addresses are in [`start`, `stop`)."""

    start: int = 0
    stop: int = 0
    columns: Mapping[str, pa.Array] | None = None


@dataclass(frozen=True)
class RowIndexReader:
    tasks: ReadTasks
    paths: Mapping[int, str]
    """The path of each listed file, by the address of its first row."""
    required_inputs: RequiredInputs

    @classmethod
    def from_uris(cls, tasks: ReadTasks, uris: Sequence[str], required_inputs: RequiredInputs) -> Self | None:
        """Return the reader of the files `uris`, or None if two of them have the same address."""
        spellings = pa.array([uri.replace("file:///", "file:/", 1) for uri in uris])  # As in `_metadata.file_path`.
        paths = dict(zip((hash_texts(spellings) & _FILE_MASK).tolist(), map(str, map(to_local_path, uris))))
        return cls(tasks, paths, required_inputs) if len(paths) == len(uris) else None

    def get_pack_sql(self, source: InputFrame) -> list[str]:
        """Return the SQL, over the result of `add_addresses`, of the columns that `unpack_batches` receives."""
        uri, index = source.temp_columns
        file_sql, known_sql = f"(xxhash64({uri}) & {_FILE_MASK}L)", ", ".join(f"{address}L" for address in self.paths)
        # A table can gain files before the frame is evaluated. Only their rows carry a URI, which is slow to transfer.
        return [f"{file_sql} | {index}", f"if({file_sql} in ({known_sql}), null, {uri})"]

    def unpack_batches(self, records: Iterable[Sequence[pa.Array]], batch_rows: int) -> Iterator[Batch]:
        """Yield the addressed rows in order. Each batch holds rows of one chunk of at most `batch_rows` rows."""
        chunks, chunk, pending = iter(list[_Chunk]()), _Chunk(), list[np.ndarray]()
        for address_array, uris in records:
            addresses, offset = address_array.to_numpy(), 0
            while offset < len(addresses):
                if not chunk.start <= (address := int(addresses[offset])) < chunk.stop:
                    if pending:
                        yield self._select_rows(chunk, pending)
                    if not chunk.stop <= address < chunk.stop + batch_rows:
                        chunks = iter(())
                    if not (chunk := _find_chunk(chunks, address)).columns:
                        chunks = self._read_chunks(address, uris[offset].as_py(), batch_rows)
                        chunk = _find_chunk(chunks, address)
                is_outside = (addresses[offset:] < chunk.start) | (addresses[offset:] >= chunk.stop)
                count = int(is_outside.argmax()) if is_outside.any() else len(is_outside)
                if not count:
                    raise OSError(f"a Parquet file lacks row {address % MAX_FILE_ROWS:,}; it changed during the read")
                pending.append(addresses[offset : offset + count] - chunk.start)
                offset += count
        if pending:
            yield self._select_rows(chunk, pending)

    def _read_chunks(self, address: int, uri: str | None, batch_rows: int) -> Iterator[_Chunk]:
        """Yield the chunks of the row group that holds `address`."""
        file_address = address & _FILE_MASK
        path = str(to_local_path(uri)) if uri else self.paths[file_address]
        row_group, first_row = self.tasks.find_row_group(path, address - file_address)
        start, names = file_address + first_row, self.tasks.resolve_names(self.required_inputs.columns)
        for columns, _, size in self.tasks.read_file(path, [row_group], names, [], batch_rows):
            yield _Chunk(start, start + size, columns)
            start += size

    def _select_rows(self, chunk: _Chunk, pending: list[np.ndarray]) -> Batch:
        """Return the rows of `chunk` at the indices in `pending`, and clear that list."""
        indices, columns = np.concatenate(pending), chunk.columns or {}
        pending.clear()
        if len(indices) != chunk.stop - chunk.start or (np.diff(indices) != 1).any():
            columns = {name: _take_rows(values, indices) for name, values in columns.items()}
        return self.tasks.build_batch(columns, len(indices), self.required_inputs)


def add_addresses(frame: DataFrame) -> InputFrame | None:
    """Return `frame` with the URI and the index of each row as its two temporary columns, or None if it has none."""
    uri, index = create_temp_name(), create_temp_name()
    with _suppress_analysis_errors():
        metadata = frame.metadataColumn("_metadata")
        source = frame.select("*", metadata["file_path"].alias(uri), metadata["row_index"].alias(index))
        source.schema  # noqa: B018  # Connect analyzes a plan only on request.
        return InputFrame(source, SparkColumns(frame.schema), {}, [uri, index])
    return None


@contextmanager
def _suppress_analysis_errors() -> Iterator[None]:
    """Suppress an `AnalysisException` of this thread, and the log record that PySpark writes when it creates one."""
    logger, thread_id = PySparkLogger.getLogger("DataFrameQueryContextLogger"), get_ident()

    def is_from_other_thread(record: LogRecord) -> bool:
        return record.thread != thread_id

    logger.addFilter(is_from_other_thread)
    try:
        with suppress(AnalysisException):
            yield
    finally:
        logger.removeFilter(is_from_other_thread)


def _find_chunk(chunks: Iterator[_Chunk], address: int) -> _Chunk:
    return next((chunk for chunk in chunks if address < chunk.stop), _Chunk())


def _take_rows(values: pa.Array, indices: np.ndarray) -> pa.Array:
    """Return `values` at `indices`. A dictionary loses the levels of the other rows, which must not affect a fit."""
    values = values.take(indices)
    if not pa.types.is_dictionary(values.type):
        return values
    codes = values.indices.dictionary_encode()
    return pa.DictionaryArray.from_arrays(codes.indices, values.dictionary.take(codes.dictionary), safe=False)
