"""Reading a job file from a file system that only Spark can reach, before the job's own Spark is configured."""

import subprocess
import sys

from pyspark.sql import SparkSession

from ...encoders.engine.transport.filesystem import resolve_path
from ..session import has_running_spark, is_submitted, open_session

_NOT_FOUND_STATUS = 66


def read_remote_file(path: str) -> bytes:
    """Return the content of `path`. Leave no new session running, since its static settings could not change."""
    if has_running_spark():
        return _read_file(path, SparkSession.builder.getOrCreate())
    if is_submitted():
        # A local master leaves the cluster manager untouched: stopping a context on YARN ends the application.
        with SparkSession.builder.master("local[1]").getOrCreate() as session:
            return _read_file(path, session)
    # The heap size and the jars of a JVM are fixed when it starts, and PySpark starts one JVM per process.
    process = subprocess.run([sys.executable, "-m", __name__, path], capture_output=True)
    if process.returncode == _NOT_FOUND_STATUS:
        raise FileNotFoundError(0, "No such file")
    if process.returncode:
        lines = process.stderr.decode(errors="replace").splitlines()
        raise OSError(0, next((line.strip(": ") for line in reversed(lines) if line[:1].strip()), "Spark failed"))
    return process.stdout


def _read_file(path: str, session: SparkSession) -> bytes:
    if not (file := resolve_path(path, session)).list_names():
        raise FileNotFoundError(0, "No such file")
    return file.open().read()


if __name__ == "__main__":
    with open_session({"master": "local[1]"}, use_delta=False, is_short_lived=True) as bootstrap_session:
        try:
            sys.stdout.buffer.write(_read_file(sys.argv[1], bootstrap_session))
        except FileNotFoundError:
            sys.exit(_NOT_FOUND_STATUS)
