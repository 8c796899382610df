"""The Parquet files behind a frame, which the `files` and `row-index` routes read with Arrow, not through the JVM."""

import pickle
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import types as T

from ....models.base.plan import Runnable
from ....models.core.filesystem import to_local_path
from ....models.data.batch import Batch, RequiredInputs
from ....models.statistics.base import Statistic, Tables
from ..transport.broadcast import BroadcastPayload
from ..transport.chunks import Records
from ..transport.columns import SparkColumns
from ..transport.packing import InputFrame
from ..transport.parquet_tasks import ReadTasks, plan_read_tasks
from ..transport.row_indices import RowIndexReader, add_addresses
from ..transport.session_state import get_session_state
from ..transport.tasks import add_task_context
from .plain_scan import COLUMN_MAPPING, DELETION_VECTORS, ScanProof, find_delta_features, prove_scan
from .routes import RouteUnavailableError
from .scan import BATCH_ROWS, InputSize, scan_partitions

ROW_INDEX_REASON = "Spark selects the rows, and Python reads their inputs from the files with Arrow"
_BATCH_CELLS, _MAX_SCAN_BATCH_ROWS = 2**23, 2**21
_MAX_FILE_COUNT = 10_000
"""One process reads the footers of all files."""


@dataclass(frozen=True)
class ParquetFiles:
    """It references neither the frame nor the session, so that a weak dictionary can hold it for the frame."""

    uris: list[str]
    tasks: ReadTasks
    proof: ScanProof | None

    @classmethod
    def from_frame(cls, frame: DataFrame, proof: ScanProof | None = None) -> "ParquetFiles":
        """Return the files of `frame`, or raise `RouteUnavailableError`.

        Without a `proof`, the caller must have read `frame` from Parquet, with no options and no filters.
        """
        # A frame object lists its files once, whereas a query on it reads the current version of a Delta table.
        session, uris = frame.sparkSession, sorted(frame.select("*").inputFiles())
        if not 0 < len(uris) <= _MAX_FILE_COUNT:
            raise RouteUnavailableError(f"the frame has {len(uris):,} files, not 1 to {_MAX_FILE_COUNT:,}")
        # Arrow does not share the endpoints and credentials of Hadoop's object stores.
        if None in (paths := list(map(to_local_path, uris))):
            raise RouteUnavailableError("the files are not on a local or mounted file system")
        inspect = partial(_inspect_files, list(map(str, paths)), frame.schema, _get_parallelism(session), proof)
        if isinstance(result := call_beside_executors(session, inspect), str):
            raise RouteUnavailableError(result)
        return cls(uris, *result)

    @property
    def is_filtered(self) -> bool:
        return bool(self.proof and self.proof.is_filtered)

    def can_read(self, required_inputs: RequiredInputs, keep: Sequence[str] = ()) -> bool:
        names = self.tasks.resolve_names([*required_inputs.columns, *keep])
        return not required_inputs.needs_shuffle and names <= self.tasks.types.keys()

    def _create_task_frame(self, session: SparkSession) -> DataFrame:
        return session.range(0, len(self.tasks.row_groups), 1, len(self.tasks.row_groups))

    def scan(self, frame: DataFrame, statistics: Sequence[Statistic]) -> Tables:
        tasks = self.tasks
        required_inputs = RequiredInputs.union(statistic.required_inputs for statistic in statistics)
        batch_rows = min(_MAX_SCAN_BATCH_ROWS, 2 * _BATCH_CELLS // len(required_inputs.columns))

        def read_partition(task_batches: Iterable[pa.RecordBatch]) -> Iterator[Batch]:
            return (batch for batch, _ in tasks.read_batches(task_batches, required_inputs, [], batch_rows))

        size = InputSize(len(tasks.row_groups), tasks.row_count)
        return scan_partitions(self._create_task_frame(frame.sparkSession), read_partition, statistics, size)

    def encode(self, frame: DataFrame, plan: Runnable, keep: list[str], fields: list[T.StructField]) -> DataFrame:
        schema = T.StructType([*(frame.schema[name] for name in keep), *fields])
        payload = BroadcastPayload.from_value(plan, frame.sparkSession)
        encode_partition = partial(_encode_partition, self.tasks, payload, keep, schema.names)
        return self._create_task_frame(frame.sparkSession).mapInArrow(encode_partition, schema)


def address_rows(
    frame: DataFrame, required_inputs: RequiredInputs, get_files: Callable[[], ParquetFiles]
) -> tuple[RowIndexReader, InputFrame]:
    """Return the reader of `frame`'s rows and `frame` with their addresses, or raise `RouteUnavailableError`."""
    if frame.isStreaming or not (source := add_addresses(frame)):  # This test is cheaper than `get_files`.
        raise RouteUnavailableError("Spark exposes no row index for the frame")
    files = get_files()
    if files.proof and not files.proof.keeps_order:
        raise RouteUnavailableError("the frame shuffles or sorts its rows")
    if not (reader := RowIndexReader.from_uris(files.tasks, files.uris, required_inputs)):
        raise RouteUnavailableError("the hashes of two file names are equal")
    return reader, source


def find_files(frame: DataFrame, required_inputs: RequiredInputs, may_reuse: bool = False) -> ParquetFiles:
    """Return the files that hold `required_inputs` unchanged, or raise `RouteUnavailableError`.

    With `may_reuse`, an earlier result for the object `frame` is returned, although its table may have changed since.
    """
    schema = SparkColumns(frame.schema).schema
    if required_inputs.needs_shuffle:
        raise RouteUnavailableError("the inputs include a join or row numbers")
    paths = {schema[name].path for name in schema.expand_interactions(required_inputs.columns)}
    if not paths or any(len(path) > 1 for path in paths):
        raise RouteUnavailableError("a required column is a field of a struct")
    if frame.isStreaming or frame.is_cached:
        raise RouteUnavailableError("the frame is a stream" if frame.isStreaming else "the frame is cached")
    names, known_files = {name for (name,) in paths}, get_session_state(frame.sparkSession).proven_files
    files = known_files.get(frame)
    if not (may_reuse and files and names <= files.proof.names):
        known_files[frame] = files = ParquetFiles.from_frame(frame, prove_scan(frame, names))
    if not files.can_read(required_inputs):
        raise RouteUnavailableError("Arrow may read a required column differently from Spark")
    return files


def _inspect_files(
    paths: list[str], struct: T.StructType, core_count: int, proof: ScanProof | None
) -> tuple[ReadTasks, ScanProof | None] | str:
    """Return the read tasks with the completed `proof`, or the reason why only Spark can read the files."""
    try:
        if proof and proof.delta_root:
            if COLUMN_MAPPING in (features := find_delta_features(proof.delta_root)):
                return "the Delta table has column mapping"
            proof = replace(proof, is_filtered=proof.is_filtered or DELETION_VECTORS in features)
        tasks = plan_read_tasks(paths, struct, core_count, has_default_options=not proof)
    except RouteUnavailableError as error:
        return str(error)
    except (OSError, ValueError, OverflowError, pa.ArrowException) as error:
        return f"Arrow cannot open the files ({type(error).__name__})"
    return (tasks, proof) if tasks else "the files differ in their schemas, or use the legacy calendar"


def has_local_executors(session: SparkSession) -> bool:
    """Return whether the Python workers run on the machine of this process."""
    return type(session) is SparkSession and str(session.conf.get("spark.master")).partition("[")[0] == "local"


def call_beside_executors[R](session: SparkSession, function: Callable[[], R]) -> R:
    """Call `function` with the file system that Python workers see, in a task unless they share this process's."""
    if has_local_executors(session):
        return function()

    def call_in_task(records: Records) -> Records:
        list(records)
        yield pa.record_batch({"result": [pickle.dumps(function())]})

    return pickle.loads(session.range(0, 1, 1, 1).mapInArrow(call_in_task, "result binary").collect()[0][0])


def _get_parallelism(session: SparkSession) -> int:
    """Return the cluster's default parallelism, which Connect exposes only as the number of splits of a range."""
    match = re.search(r"splits=(\d+)", session.sql("EXPLAIN SELECT * FROM range(1000000)").collect()[0][0])
    return int(match[1]) if match else pa.cpu_count()


def _encode_partition(
    tasks: ReadTasks, payload: BroadcastPayload[Runnable], keep: list[str], names: list[str], task_batches: Records
) -> Records:
    plan = payload.load_value()
    batch_size = min(BATCH_ROWS // 2, _BATCH_CELLS // (plan.values_per_row + len(keep) + 1) + 1)
    for batch, kept_columns in tasks.read_batches(task_batches, plan.required_inputs, keep, batch_size):
        yield pa.record_batch([*kept_columns, *plan.run(add_task_context(batch))], names)
