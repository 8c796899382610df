"""The lock on a directory that only Spark can access."""

import shutil

import pytest

from catspark.encoders.engine.transport.filesystem import SparkPath
from catspark.jobs.storage import locks
from catspark.models.runtime import persistence

pytestmark = pytest.mark.classic


def test_remote_lock_waits_for_live_holder_and_replaces_dead_one(spark, tmp_path, monkeypatch):
    directory = SparkPath(str(tmp_path / "out"), spark)
    monkeypatch.setattr(locks, "PROBE_TIMEOUT_SECONDS", 1)
    (tmp_path / "out/_catspark-lock-dead").mkdir(parents=True)
    (tmp_path / "out/_catspark-lock-dead/part-0.txt").write_text("dead")
    with locks.lock_directory(directory) as verify_lock:
        monkeypatch.setattr(locks, "LOCK_TIMEOUT_SECONDS", 2.5)
        with (
            pytest.raises(persistence.ConcurrentWriteError, match="timed out after 2.5 s on the lock"),
            locks.lock_directory(directory),
        ):
            pass
        verify_lock()
        shutil.rmtree(next((tmp_path / "out").glob("_catspark-lock-*")))
        with pytest.raises(persistence.ConcurrentWriteError, match="took over the lock"):
            verify_lock()
    assert not list((tmp_path / "out").iterdir())
