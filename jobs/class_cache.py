"""A per-user archive of the classes that a local Spark loads, which later JVMs map instead of parsing the jars.

The JVM writes the archive after the command has exited. It validates the archive against its own build, the class path
and a checksum, and runs without one that fails a check.
"""

import os
import re
import shutil
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Literal

from pyspark.find_spark_home import _find_spark_home

from ..models.core.hashing import compute_digest

CacheMode = Literal["off", "read", "create"]

_MIN_JAVA_VERSION = 25
_MAX_UNUSED_SECONDS = 14 * 86_400
_OPTION_VARIABLES = "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "SPARK_SUBMIT_OPTS"
_CONFLICTING_OPTION = re.compile(r"-Xshare|Archive|AOT|-javaagent|-agentlib")
_SPECIAL_CHARACTER = re.compile(r'[:%"\\\n]')
"""The JVM or Spark's launcher would interpret these in the path of the archive."""


@contextmanager
def open_class_cache(settings: Mapping[str, str], use_delta: bool, mode: CacheMode) -> Iterator[list[str]]:
    """Yield the JVM options that use the archive, or no options if it is unavailable.

    In the mode "create", the JVM writes a missing archive, unless a concurrent command holds the lock. An
    archive that a failed command wrote lacks most classes, so the next command replaces it.
    """
    with ExitStack() as cleanup:
        options, success_marker = list[str](), None
        with suppress(OSError, RuntimeError):  # `Path.home` raises RuntimeError for a user without a home directory.
            if mode != "off" and (archive := _find_archive_path(settings, use_delta)):
                if mode == "create" and _try_lock(archive.with_suffix(".lock"), cleanup):
                    if not (success_marker := archive.with_suffix(".ok")).exists():
                        archive.unlink(missing_ok=True)
                    _delete_unused_archives(archive)
                    options.append("-XX:+AutoCreateSharedArchive")
                if options or archive.exists():
                    options += [f'"-XX:SharedArchiveFile={archive}"', "-XX:+VerifySharedSpaces"]
        yield options
        if success_marker:
            with suppress(OSError):
                success_marker.touch()


def _find_archive_path(settings: Mapping[str, str], use_delta: bool) -> Path | None:
    """Return the archive's path for this Java and this Spark, or None if the JVM must not use one."""
    user_options = [*settings.values(), *(os.environ.get(name, "") for name in _OPTION_VARIABLES)]
    if sys.platform == "win32" or any(map(_CONFLICTING_OPTION.search, map(str, user_options))):
        return None
    # The JVM cannot archive classes if the class path has a directory with files, as a configuration directory is.
    spark_home = Path(_find_spark_home())
    if {"SPARK_CONF_DIR", "HADOOP_CONF_DIR", "YARN_CONF_DIR"} & os.environ.keys() or any(spark_home.glob("conf/*")):
        return None
    if not (java_home := _find_java_home()) or not (directory := _create_cache_directory()):
        return None
    release = (java_home / "release").read_text(errors="replace")
    if not (version := re.search(r'JAVA_VERSION="(\d+)', release)) or int(version[1]) < _MIN_JAVA_VERSION:
        return None
    jars = spark_home / "jars"
    class_path = settings.get("spark.driver.extraClassPath")
    digest = compute_digest(str(java_home), release, str(jars), jars.stat().st_mtime_ns, class_path, use_delta)
    return directory / f"{digest}.jsa"


def _find_java_home() -> Path | None:
    """Return the home of the Java that Spark's launcher selects."""
    java = f"{java_home}/bin/java" if (java_home := os.environ.get("JAVA_HOME")) else shutil.which("java")
    return Path(java).resolve().parents[1] if java else None


def _create_cache_directory() -> Path | None:
    """Return the cache directory, or None if another user can write to it, since an archive is executable code."""
    directory = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "catspark", "jvm")
    if os.environ.get("CATSPARK_CLASS_CACHE") == "0" or _SPECIAL_CHARACTER.search(str(directory)):
        return None
    directory.mkdir(0o700, parents=True, exist_ok=True)
    status = directory.stat()
    return directory.absolute() if status.st_uid == os.getuid() and not status.st_mode & 0o022 else None


def _try_lock(path: Path, cleanup: ExitStack) -> bool:
    """Lock `path` until `cleanup` closes. Return False if another process holds it, or the directory is read-only."""
    import fcntl  # Windows lacks it.

    try:
        fcntl.flock(cleanup.enter_context(path.open("w")), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True


def _delete_unused_archives(current_archive: Path) -> None:
    """Delete the archives of other versions of Java and Spark. Opening a lock file updates its modification time."""
    for lock in current_archive.parent.glob("*.lock"):
        if lock.stem != current_archive.stem and time.time() - lock.stat().st_mtime > _MAX_UNUSED_SECONDS:
            for suffix in (".jsa", ".ok", ".lock"):
                lock.with_suffix(suffix).unlink(missing_ok=True)
