"""The classification of failures into exit statuses."""

import errno

import pytest

from catspark import CatsparkError
from catspark.jobs.monitoring.exit_status import ExitStatus, classify_failure
from catspark.models.runtime.persistence import ConcurrentWriteError

pytestmark = pytest.mark.classic


def test_failures_are_classified_by_retryability(spark):
    def capture_error(query):
        with pytest.raises(Exception, match=r"\[") as failure:
            spark.sql(query).collect()
        return failure.value

    from delta.exceptions.captured import ConcurrentAppendException

    unreadable_model = CatsparkError("the model cannot be read")
    unreadable_model.__context__ = OSError("java.net.SocketTimeoutException: Read timed out")
    errors_by_status = {
        ExitStatus.CONFIGURATION_ERROR: [
            capture_error("SELECT nope"),
            capture_error("SELECT int('x')"),
            PermissionError("denied"),
        ],
        ExitStatus.TEMPORARY_FAILURE: [
            ConcurrentWriteError("lost"),
            unreadable_model,
            ConnectionResetError("reset"),
            ConcurrentAppendException("[DELTA_CONCURRENT_APPEND] Files were added", ""),
        ],
        ExitStatus.INTERNAL_ERROR: [KeyError("bug")],
    }
    for status, errors in errors_by_status.items():
        assert [classify_failure(error).code for error in errors] == [status] * len(errors)


def test_full_disk_is_temporary_failure(spark):
    """Spark's error is simulated by a task that fails with the operating system's message."""
    with pytest.raises(Exception, match="No space") as spark_failure:
        spark.range(1).selectExpr("raise_error('java.io.IOException: No space left on device')").collect()
    for error in (spark_failure.value, OSError(errno.ENOSPC, "Kein Speicherplatz")):
        failure = classify_failure(error)
        assert (failure.status, failure.message[:14]) == (ExitStatus.TEMPORARY_FAILURE, "a disk is full")
