"""The Spark session of a job: the existing one, or else a local one that logs to a file."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

from pyspark.errors import PySparkRuntimeError
from pyspark.logger import PySparkLogger
from pyspark.sql import SparkSession
from pyspark.sql.utils import is_remote

from ..models.core.errors import CatsparkError, require_module
from .class_cache import CacheMode, open_class_cache

_LOCAL_SETTINGS = {
    "spark.driver.memory": "4g",
    "spark.driver.maxResultSize": "0",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
}
_WORKER_SETTINGS = {
    "spark.python.daemon.module": f"{__package__}.daemon",
    # A TCP connection to a worker can deadlock when the buffers of both directions are full.
    "spark.python.unix.domain.socket.enabled": "true",
    "spark.python.unix.domain.socket.dir": "/tmp",  # The path of a socket must be short.
}
_SHORT_LIVED_OPTIONS = "-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=240m"
"""In a short job, the optimizing JIT compiler would cost more time than it saves."""
DELTA_SETTINGS = {
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
}


def has_running_spark() -> bool:
    """Return whether Spark was started before the job, so that its static settings are fixed."""
    return bool(SparkSession.getActiveSession() or {"SPARK_REMOTE", "DATABRICKS_RUNTIME_VERSION"} & os.environ.keys())


def is_submitted() -> bool:
    """Return whether spark-submit started this process and its JVM."""
    return "PYSPARK_GATEWAY_PORT" in os.environ


def is_spark_provided() -> bool:
    return has_running_spark() or is_submitted()


def has_cluster(settings: Mapping[str, str]) -> bool:
    """Return whether Spark may resolve a path to another file system than this process does."""
    return is_spark_provided() or bool(settings) or "HADOOP_CONF_DIR" in os.environ


def has_local_master(session: SparkSession) -> bool:
    """Return whether the executors share this machine's file system."""
    return not is_remote() and str(session.conf.get("spark.master")).startswith("local")


@contextmanager
def open_session(
    settings: Mapping[str, str], use_delta: bool, is_short_lived: bool = False, cache_mode: CacheMode = "off"
) -> Iterator[SparkSession]:
    """Yield a session with `settings`. `cache_mode` is the access of a new JVM to the class cache."""
    settings = {key if key.startswith("spark.") else f"spark.{key}": value for key, value in settings.items()}
    if is_spark_provided():
        yield SparkSession.builder.config(map=dict(settings)).getOrCreate()
        return
    with open_class_cache(settings, use_delta, cache_mode) as cache_options:
        java_options = [*(_SHORT_LIVED_OPTIONS if is_short_lived else ()), *cache_options]
        with _start_session(settings, use_delta, java_options) as session:
            yield session


@contextmanager
def _start_session(settings: Mapping[str, str], use_delta: bool, java_options: Sequence[str]) -> Iterator[SparkSession]:
    """Start a JVM and yield its session. Keep its log only after an unexpected error."""
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    defaults = _LOCAL_SETTINGS | (DELTA_SETTINGS if use_delta else {})
    if sys.platform == "linux" and settings.get("spark.master", "local").partition("[")[0] == "local":
        defaults |= _WORKER_SETTINGS
    if java_options:
        defaults["spark.driver.defaultJavaOptions"] = " ".join(java_options)
    builder = SparkSession.builder.appName("catspark").config(map={**defaults, **settings})
    if use_delta and "spark.jars" not in settings:
        require_module("delta", "delta")
        from delta import configure_spark_with_delta_pip

        packages = settings.get("spark.jars.packages")
        builder = configure_spark_with_delta_pip(builder, packages.split(",") if packages else None)
    for logger in ("SQLQueryContextLogger", "DataFrameQueryContextLogger"):
        PySparkLogger.getLogger(logger).addFilter(lambda record: False)
    with NamedTemporaryFile(prefix="catspark-", suffix=".log", delete=False) as log:
        try:
            with _redirect_output(log.fileno()):
                session = builder.getOrCreate()
        except PySparkRuntimeError:
            required = "Java 17 or later" + (", and Maven Central or spark.jars for Delta's jars" if use_delta else "")
            raise CatsparkError(f"Spark did not start: it needs {required}; see {log.name}") from None
    try:
        yield session
    except CatsparkError:
        Path(log.name).unlink()
        raise
    except Exception as error:
        error.spark_log = log.name  # type: ignore[attr-defined]
        raise
    else:
        Path(log.name).unlink()


@contextmanager
def _redirect_output(descriptor: int) -> Iterator[None]:
    """Redirect stdout and stderr to `descriptor`. A JVM that starts in this context inherits the redirection."""
    originals = {stream: os.dup(stream) for stream in (1, 2)}
    try:
        for stream in originals:
            os.dup2(descriptor, stream)
        yield
    finally:
        for stream, original in originals.items():
            os.dup2(original, stream)
            os.close(original)
