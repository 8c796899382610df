"""Converting the Parquet files of an embedding table to one matrix on disk, which processes map into memory."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ...core.arrays import to_list_array
from ...core.errors import CatsparkError
from ...core.hashing import compute_digest
from .sources import validate_table

_BATCH_ROWS = 8192
"""Small batches reuse their memory, which is several times faster than reading the table into new pages."""
_MAX_THREAD_COUNT = 8


def count_parquet_values(footers: Sequence[pq.FileMetaData]) -> tuple[int, int]:
    """Return the number of rows, and the number of values in the longest column."""
    groups = [footer.row_group(index) for footer in footers for index in range(footer.num_row_groups)]
    value_counts = (max(group.column(index).num_values for index in range(group.num_columns)) for group in groups)
    return sum(group.num_rows for group in groups), sum(value_counts)


def get_file_versions(paths: Sequence[str]) -> list[tuple[int, int]]:
    """Return the size and the modification time of each file."""
    return [(status.st_size, status.st_mtime_ns) for status in map(os.stat, paths)]


@dataclass(frozen=True)
class MatrixFiles:
    """The Parquet files of a table. The processes that share a cache directory convert them once."""

    paths: list[str]
    versions: list[tuple[int, int]]
    column_names: list[str]
    """The key column and the vector column."""

    def is_unchanged(self) -> bool:
        return all(map(os.path.exists, self.paths)) and get_file_versions(self.paths) == self.versions

    def create_change_error(self) -> CatsparkError:
        cause = f"the files of the embedding table ({self.paths[0]}) changed, or this executor cannot read them"
        return CatsparkError(f"{cause}; create the stage again, with a table on storage that all executors share")

    def load_matrix(self, cache_directory: str) -> tuple[pa.Table, np.ndarray]:
        """Return the `key` and `level` of each row, and a copy-on-write matrix with a spare first row."""
        digest = compute_digest(self.paths, self.versions, self.column_names)
        levels_path = Path(cache_directory, f"catspark-vectors-{digest}.levels")
        with _lock_file(levels_path.with_suffix(".lock")):
            if not levels_path.exists():
                self._convert_files(levels_path)
        levels = pa.ipc.open_file(pa.memory_map(str(levels_path))).read_all()
        values = np.asarray(np.memmap(levels_path.with_suffix(".values"), np.float32, "c"))
        return levels, values.reshape(len(levels) + 1, -1)

    def load_table(self, cache_directory: str) -> pa.Table:
        """Return the table as `validate_table` does."""
        levels, values = self.load_matrix(cache_directory)
        return levels.append_column("vector", to_list_array(values[1:]))

    def _convert_files(self, levels_path: Path) -> None:
        """Write the matrix and then the levels, whose file marks the conversion as complete."""
        if not self.is_unchanged():
            raise self.create_change_error()
        footers = {path: pq.read_metadata(path) for path in self.paths}
        groups = [(path, index) for path, footer in footers.items() for index in range(footer.num_row_groups)]
        sizes = [footers[path].row_group(index).num_rows for path, index in groups]
        first_batch = next(batch for group in groups for batch in self._read_batches(*group, batch_rows=1))
        width = len(validate_table(first_batch)["vector"][0])
        # Spark limits a task to one thread, but the executor's other tasks are waiting for the same table.
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREAD_COUNT))
        with open(levels_path.with_suffix(".values"), "wb") as file, pool:
            file.truncate(4 * width * (sum(sizes) + 1))
            parts = pool.map(partial(self._convert_group, file.name, width), groups, accumulate(sizes, initial=1))
            levels = pa.concat_tables(table for tables in parts for table in tables)
        if len(levels) != sum(sizes) or (np.diff(np.sort(levels["key"].to_numpy())) == 0).any():
            raise CatsparkError("a key occurs twice, or a file is damaged; correct the table")
        with pa.ipc.new_file(str(temp_path := levels_path.with_suffix(".tmp")), levels.schema) as writer:
            writer.write_table(levels)
        temp_path.rename(levels_path)

    def _read_batches(self, path: str, group_index: int, batch_rows: int = _BATCH_ROWS) -> Iterator[pa.Table]:
        with pq.ParquetFile(path, buffer_size=2**20, pre_buffer=False) as file:
            for batch in file.iter_batches(batch_rows, [group_index], self.column_names, use_threads=False):
                yield pa.table([batch[name] for name in self.column_names], ["key", "vector"])

    def _convert_group(self, values_path: str, width: int, group: tuple[str, int], first_row: int) -> list[pa.Table]:
        """Write the vectors of one row group from the matrix row `first_row` on, and return its levels."""
        level_tables = []
        with open(values_path, "r+b") as file:
            file.seek(4 * width * first_row)
            for batch in self._read_batches(*group):
                table = validate_table(batch, width)
                file.writelines(chunk.flatten().to_numpy().data for chunk in table["vector"].chunks)
                level_tables.append(table.drop_columns("vector"))
        return level_tables


@contextmanager
def _lock_file(path: Path) -> Iterator[None]:
    import fcntl  # Windows lacks it, so there the driver reads every table.

    with open(path, "w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield
