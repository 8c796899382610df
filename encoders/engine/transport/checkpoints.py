"""Checkpointing frames, so that they are computed only once."""

from weakref import finalize

from pyspark import StorageLevel
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from .chunks import unwrap_executor_errors
from .session_state import get_session_state, release_unused_checkpoints
from .settings import get_setting


def checkpoint_frame(frame: DataFrame) -> DataFrame:
    """Materialize `frame` in `spark.checkpoint.dir` if that is set, and otherwise on the executors' disks."""
    release_unused_checkpoints()
    if get_setting(frame.sparkSession, "spark.checkpoint.dir", ""):
        return _track_references(frame.checkpoint())
    return _track_references(frame.localCheckpoint(storageLevel=StorageLevel.DISK_ONLY))


def retain_frame(frame: DataFrame, reads_local_files: bool) -> DataFrame:
    """Return `frame`, with its partitions kept on the executors' disks once a query has computed them, if that is safe.

    Serverless compute has no checkpoints, and a Connect session may be serverless unless it `reads_local_files`. With a
    checkpoint directory or dynamic allocation, executors must be free to leave.
    """
    session = frame.sparkSession
    if type(session) is not SparkSession and not reads_local_files:
        return frame
    is_elastic = get_setting(session, "spark.dynamicAllocation.enabled", "false").lower() == "true"
    if is_elastic or get_setting(session, "spark.checkpoint.dir", ""):
        return frame
    release_unused_checkpoints()
    with unwrap_executor_errors():  # Adaptive execution runs the stages before the last shuffle at once.
        return _track_references(frame.localCheckpoint(eager=False, storageLevel=StorageLevel.DISK_ONLY))


def _track_references(checkpoint: DataFrame) -> DataFrame:
    # On Connect, freeing a checkpoint calls the server, which deadlocks if the garbage collector does it inside gRPC.
    # Every plan built on the result references `all_columns`. Once none is left, the next call frees the checkpoint.
    all_columns = F.col("*")
    finalize(all_columns, get_session_state(checkpoint.sparkSession).unused_checkpoints.append, checkpoint)
    return checkpoint.select(all_columns)
