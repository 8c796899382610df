"""An embedding table that the executors read from its Parquet files, so that it is never sent to them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, SparkSession

from ....models.algorithms.embeddings.embedding import UNSEEN_KEYS
from ....models.algorithms.embeddings.matrix_files import MatrixFiles, count_parquet_values, get_file_versions
from ....models.algorithms.embeddings.remote_tables import DeferredLookupKernel, RemoteEmbeddingTable, VectorKernel
from ....models.algorithms.embeddings.sources import find_column_names, validate_table
from ....models.algorithms.embeddings.table_source import TableSource
from ....models.core.errors import CatsparkError
from ....models.core.filesystem import to_local_path
from ....models.core.levels import hash_texts
from ..transport.broadcast import get_artifact_directory
from .parquet_files import call_beside_executors, has_local_executors
from .plain_scan import find_delta_features
from .routes import RouteUnavailableError

_MIN_FILE_BYTES = 8 * 2**20
"""A smaller table is sent with the tasks."""

SizeTest = Callable[[int, int], bool]
"""A test of a table's number of rows and number of values."""


@dataclass(frozen=True)
class _CachedMatrix:
    """The files of a table, and where their matrix is cached."""

    files: MatrixFiles
    driver_directory: str | None
    """The cache directory, if the executors share the driver's disk."""

    def load_vectors(self) -> tuple[np.ndarray, np.ndarray]:
        from pyspark.core.files import SparkFiles  # A Connect client may not have this module.

        levels, values = self.files.load_matrix(self.driver_directory or SparkFiles.getRootDirectory())
        return levels["key"].to_numpy(), values

    def compute_mean(self) -> np.ndarray:
        return self.load_vectors()[1][1:].mean(axis=0, dtype=float)


def _inspect_files(
    paths: list[str], delta_root: str | None, source: TableSource, is_too_large: SizeTest, driver_directory: str | None
) -> tuple[_CachedMatrix, int, dict[str, np.ndarray]] | None:
    """Validate and cache the table, and return it with its width and the vectors of its reserved levels.

    Return None if another route suits the table, or will report what is wrong with it.
    """
    try:
        if delta_root and find_delta_features(delta_root):
            return None
        versions, footers = get_file_versions(paths), list(map(pq.read_metadata, paths))
        row_count, value_count = count_parquet_values(footers)
        if sum(size for size, _ in versions) < _MIN_FILE_BYTES or not row_count or is_too_large(row_count, value_count):
            return None
        schema = footers[0].schema.to_arrow_schema()
        files = MatrixFiles(paths, versions, find_column_names(schema.names, source))
        # Arrow may read keys of other types, such as early dates, differently from Spark.
        key_type = schema.field(files.column_names[0]).type
        if not (pa.types.is_integer(key_type) or key_type in (pa.string(), pa.large_string())):
            return None
        keys, values = (matrix := _CachedMatrix(files, driver_directory)).load_vectors()
    except (CatsparkError, ImportError, KeyError, OSError, RouteUnavailableError, pa.ArrowException):
        return None
    levels = [*UNSEEN_KEYS, *filter(None, [source.get("unseenKey")])]
    rows = (np.flatnonzero(keys == key) for key in hash_texts(pa.array(levels)))
    return matrix, values.shape[1], {level: values[row[0] + 1].copy() for level, row in zip(levels, rows) if len(row)}


@dataclass
class FileEmbeddingTable(RemoteEmbeddingTable):
    session: SparkSession
    read_rows: Callable[[], DataFrame]
    """Returns the columns `key` and `vector`."""
    matrix: _CachedMatrix
    width: int
    reserved_vectors: dict[str, np.ndarray]

    @classmethod
    def from_uris(
        cls,
        session: SparkSession,
        uris: list[str],
        delta_root: str | None,
        read_rows: Callable[[], DataFrame],
        source: TableSource,
        is_too_large: SizeTest,
    ) -> "FileEmbeddingTable | None":
        """Return the table of the Parquet files `uris`, or None if the executors should not read them."""
        paths = [path for uri in sorted(uris) if (path := to_local_path(uri))]
        # Arrow does not share the endpoints and credentials of Hadoop's object stores.
        if not paths or len(paths) < len(uris):
            return None
        directory = get_artifact_directory().name if has_local_executors(session) else None
        inspect_files = partial(_inspect_files, paths, delta_root, source, is_too_large, directory)
        inspection = call_beside_executors(session, inspect_files)
        return cls(session, read_rows, *inspection) if inspection else None

    def collect(self) -> pa.Table:
        if self.matrix.driver_directory:
            return self.matrix.files.load_table(self.matrix.driver_directory)
        if not call_beside_executors(self.session, self.matrix.files.is_unchanged):
            raise self.matrix.files.create_change_error()
        return validate_table(self.read_rows().toArrow())

    def find_vector(self, levels: Sequence[str]) -> np.ndarray | None:
        return next((self.reserved_vectors[level] for level in levels if level in self.reserved_vectors), None)

    def compute_mean(self) -> np.ndarray:
        return call_beside_executors(self.session, self.matrix.compute_mean)

    def create_kernel(self, template: VectorKernel) -> DeferredLookupKernel:
        return DeferredLookupKernel(template, self.matrix.load_vectors)
