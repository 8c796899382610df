"""Choosing the writer for a job's output."""

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from ...encoders.engine.transport.filesystem import resolve_path
from ...models.core.errors import CatsparkError
from ...models.core.filesystem import ArrowPath, is_delta
from ...models.core.hashing import compute_digest
from ..config.job_file import Output
from ..storage.locations import infer_format
from .delta_output import DeltaOutput
from .destination import Destination, hash_rows
from .file_output import RemoteFileOutput
from .local_output import LocalFileOutput


def open_destination(location: Output, session: SparkSession) -> Destination:
    directory = resolve_path(location.path, session) if location.path else None
    is_delta_output = directory is None or is_delta(directory)
    output_format = location.format or ("delta" if is_delta_output else infer_format(str(location.path)) or "parquet")
    if output_format not in (("delta",) if location.table else ("parquet", "csv", "delta")):
        raise CatsparkError(f"{location} cannot be written as {output_format}; use delta, or for a path parquet or csv")
    if location.replaceWhere and (output_format != "delta" or location.mode == "append"):
        raise CatsparkError("output.replaceWhere needs format: delta and mode: overwrite")
    destination: Destination
    if output_format == "delta":
        destination = DeltaOutput(location, output_format, session)
    else:
        output_type = LocalFileOutput if isinstance(directory, ArrowPath) else RemoteFileOutput
        destination = output_type(location, output_format, session)
        if is_delta_output:
            raise destination.create_format_error("delta")
    if destination.get_overwrite_option() == "dynamic" and location.replaceWhere:
        raise CatsparkError("output.replaceWhere conflicts with options.partitionOverwriteMode: dynamic; remove one")
    return destination


def compute_append_key(input_frame: DataFrame, *settings: object) -> str:
    """Return a digest of `settings` and of the rows, in any order. It takes one pass over `input_frame`."""
    row_hash = hash_rows(input_frame, input_frame.columns).cast("decimal(20, 0)")
    ((row_count, hash_sum),) = input_frame.select(F.count("*"), F.sum(row_hash)).collect()
    return compute_digest(row_count, str(hash_sum), *settings)
