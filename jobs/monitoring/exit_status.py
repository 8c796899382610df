"""The exit status and the one-line message of each kind of failure."""

import errno
import re
from enum import IntEnum

from ...models.core.errors import CatsparkError
from ...models.runtime.persistence import ConcurrentWriteError


class ExitStatus(IntEnum):
    SUCCESS = 0
    CONFIGURATION_ERROR = 2  # The status that argparse uses.
    DATA_CHECK_FAILED = 3
    INTERNAL_ERROR = 70  # EX_SOFTWARE. spark-submit uses 1 for its own failures.
    TEMPORARY_FAILURE = 75  # EX_TEMPFAIL.
    INTERRUPTED = 130


class DataCheckError(CatsparkError):
    """The input was read, but its content fails a check. A retry with the same input fails again."""


class JobFailure(SystemExit):
    """An exit whose text includes the status, since Databricks reports only the text of an exception."""

    def __init__(self, status: ExitStatus, message: str) -> None:
        super().__init__(f"catspark: {message} (exit status {status.value})")
        self.code, self.status, self.message = status.value, status, message


_DISK_FULL = r"No space left on device|Disk quota exceeded|DSQuotaExceededException|DiskOutOfSpaceException"
_PERMANENT_OS_ERRORS = (FileNotFoundError, FileExistsError, IsADirectoryError, NotADirectoryError, PermissionError)
_PERMANENT_SPARK_ERRORS = r"AnalysisException|IllegalArgumentException|UnsupportedOperationException"
# Data exceptions, integrity constraints, and syntax or access rules.
_PERMANENT_SQL_STATES = r"SQLSTATE: (22|23|42(?!K03))"
_ACCESS_DENIED = r"AccessDeniedException|AccessControlException|Permission denied"
_NETWORK_FAILURE = (
    r"SocketTimeoutException|ConnectException|Connection reset|Status Code: 50[03]|StatusCode\.UNAVAILABLE"
)
_DELTA_CONFLICT = r"DELTA_(CONCURRENT_\w+|METADATA_CHANGED|PROTOCOL_CHANGED)"


def classify_failure(error: BaseException) -> JobFailure:
    """Map `error` to an exit status, which tells a scheduler whether a retry can succeed, and a one-line message."""
    text = str(error)
    if isinstance(error, KeyboardInterrupt):
        return JobFailure(ExitStatus.INTERRUPTED, "interrupted")
    if isinstance(error, DataCheckError):
        return JobFailure(ExitStatus.DATA_CHECK_FAILED, text)
    if isinstance(error, ConcurrentWriteError):
        return JobFailure(ExitStatus.TEMPORARY_FAILURE, text)
    if getattr(error, "errno", None) == errno.ENOSPC or re.search(_DISK_FULL, text):
        cause = "a disk is full (no space left on device); free space for the output, the model and spark.local.dir"
        return JobFailure(ExitStatus.TEMPORARY_FAILURE, cause + _format_log_location(error))
    if isinstance(error, (CatsparkError, ModuleNotFoundError, *_PERMANENT_OS_ERRORS)):
        is_temporary = _is_caused_by_network(error)
        return JobFailure(ExitStatus.TEMPORARY_FAILURE if is_temporary else ExitStatus.CONFIGURATION_ERROR, text)
    if isinstance(error, OSError | MemoryError):
        return JobFailure(ExitStatus.TEMPORARY_FAILURE, text or type(error).__name__)
    if not type(error).__module__.startswith(("pyspark", "py4j", "delta", "grpc")):
        return JobFailure(ExitStatus.INTERNAL_ERROR, f"{type(error).__name__}: {' '.join(text.split())[:500]}")
    is_permanent = not re.search(_DELTA_CONFLICT, text) and (
        any(re.fullmatch(_PERMANENT_SPARK_ERRORS, base.__name__) for base in type(error).__mro__)
        or re.search(f"{_PERMANENT_SQL_STATES}|{_ACCESS_DENIED}", text)
    )
    status = ExitStatus.CONFIGURATION_ERROR if is_permanent else ExitStatus.TEMPORARY_FAILURE
    return JobFailure(status, _summarize_spark_error(text) + _format_log_location(error))


def _is_caused_by_network(error: BaseException | None) -> bool:
    """Return whether a network error caused `error`. Model and job file readers wrap it in a CatsparkError."""
    while error := error and (error.__cause__ or error.__context__):
        if isinstance(error, ConnectionError | TimeoutError) or re.search(_NETWORK_FAILURE, str(error)):
            return True
    return False


def _summarize_spark_error(text: str) -> str:
    """Return Spark's innermost named error, or else its first lines."""
    named_errors = re.findall(r"\[[A-Z_.]{8,}\] [^\n]*|^\w+(?:Error|Exception): [^\n]*", text, re.MULTILINE)
    line = named_errors[-1] if named_errors else " ".join(text.splitlines()[:2])
    return line.partition(" SQLSTATE")[0][:500]


def _format_log_location(error: BaseException) -> str:
    log_path = getattr(error, "spark_log", None)
    return f" (Spark's log: {log_path})" if log_path else ""
