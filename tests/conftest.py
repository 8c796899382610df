"""The Spark session of the tests, and the selection of tests for classic Spark and Spark Connect."""

import gc
import os
import socket
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pyspark
import pytest
from pyspark.sql import SparkSession

from catspark.jobs.session import open_session

JVM_OPTIONS = [
    # Tests run short jobs, for which the optimizing compiler and a concurrent collector cost more than they save.
    "-XX:TieredStopAtLevel=1",
    "-XX:ReservedCodeCacheSize=512m",
    "-XX:+UseSerialGC",
    # Small initial sizes would cause a full collection at each growth step.
    "-Xms2g",
    "-XX:MetaspaceSize=512m",
]
SETTINGS = {
    "spark.driver.memory": "4g",
    "spark.driver.extraJavaOptions": " ".join(JVM_OPTIONS),
    "spark.python.daemon.module": "preloaded_daemon",
    "spark.sql.shuffle.partitions": "4",
    "spark.databricks.delta.snapshotPartitions": "1",
    # The UI's listeners and the call sites in error messages cost time in every query.
    "spark.ui.enabled": "false",
    "spark.sql.ui.explainMode": "simple",
    "spark.python.sql.dataFrameDebugging.enabled": "false",
}
# Compiling a query takes longer than running it. Both clients generate the same code, so only classic Spark does.
CONNECT_SETTINGS = {"spark.sql.codegen.wholeStage": "false"}

# huggingface_hub 2 passes this timeout to epoll, which raises OverflowError above 2**31 milliseconds.
if int(os.environ.get("HF_HUB_ETAG_TIMEOUT", 0)) > (MAX_TIMEOUT_SECONDS := 2_000_000):
    os.environ["HF_HUB_ETAG_TIMEOUT"] = str(MAX_TIMEOUT_SECONDS)


def pytest_addoption(parser):
    parser.addoption("--connect", action="store_true", help="run the tests that use Spark on a local Connect server")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Mark the tests that use the `spark` fixture, before `-m` is applied, and deselect those of the other client."""
    for item in items:
        if "spark" in item.fixturenames:
            item.add_marker("spark")

    def is_selected(item):
        if config.getoption("--connect"):
            return item.get_closest_marker("spark") and not item.get_closest_marker("classic")
        return not item.get_closest_marker("connect")

    config.hook.pytest_deselected(items=[item for item in items if not is_selected(item)])
    items[:] = filter(is_selected, items)


def pytest_collection_finish():
    """Exclude the imported modules from garbage collection, which would otherwise traverse them on every pass."""
    gc.freeze()


@contextmanager
def open_connect_session(settings):
    """Start a local Connect server on a free port, so that concurrent test runs do not compete for the default one."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    builder = SparkSession.builder.remote("local[2]").config(map=settings | {"spark.connect.grpc.binding.port": port})
    with patch("pyspark.sql.connect.client.core.DefaultChannelBuilder.default_port", return_value=port):
        session = builder.getOrCreate()
        yield session
        session.stop()


@pytest.fixture(scope="session")
def spark(request, tmp_path_factory):
    paths = filter(None, [os.environ.get("PYTHONPATH"), str(Path(__file__).parent)])
    os.environ.update(PYSPARK_PYTHON=sys.executable, PYTHONPATH=os.pathsep.join(paths), SPARK_HOME=pyspark.__path__[0])
    settings = SETTINGS | {"spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse"))}
    if request.config.getoption("--connect"):
        with open_connect_session(settings | CONNECT_SETTINGS) as session:
            yield session
    else:
        with open_session(settings | {"spark.master": "local[2]"}, use_delta=True) as session:
            yield session


@pytest.fixture
def set_time_zone(spark):
    """A function that sets the session's time zone for one test."""
    original_zone = spark.conf.get("spark.sql.session.timeZone")
    yield lambda zone: spark.conf.set("spark.sql.session.timeZone", zone)
    spark.conf.set("spark.sql.session.timeZone", original_zone)


@pytest.fixture(scope="module", autouse=True)
def collect_garbage_between_modules(request):
    """Spark ML's own models call the Connect server when they are freed, which deadlocks inside another call."""
    if request.config.getoption("--connect"):
        gc.collect()
        gc.disable()


@pytest.fixture(scope="session")
def real_data():
    """The directory of the public data sets."""
    directory = os.environ.get("CATSPARK_DATA")
    if not directory:
        pytest.skip("set CATSPARK_DATA to the directory of the public data sets (see docs/testing.md)")
    return Path(directory)
