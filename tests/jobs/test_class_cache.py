"""The selection of JVM options for the class cache, with a mock Java home."""

import os

import pytest

from catspark.jobs.class_cache import open_class_cache

CREATE_OPTION = "-XX:+AutoCreateSharedArchive"


@pytest.fixture(autouse=True)
def cache_directory(tmp_path, monkeypatch):
    (tmp_path / "release").write_text('JAVA_VERSION="25.0.3"')
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("CATSPARK_CLASS_CACHE", raising=False)
    return tmp_path / "cache/catspark/jvm"


def get_options(mode="create", settings=None):
    with open_class_cache(settings or {}, False, mode) as options:
        return options


def write_archive(options):
    """Write the archive that `options` name, as the JVM does when it exits."""
    (path,) = (option.strip('"').partition("=")[2] for option in options if "SharedArchiveFile" in option)
    with open(path, "w"):
        return path


def test_only_one_concurrent_command_creates_the_archive():
    assert get_options("read") == get_options("off") == []
    with open_class_cache({}, False, "create") as options:
        assert CREATE_OPTION in options
        assert get_options() == []
        write_archive(options)
        assert get_options() == get_options("read") == options[1:]


def test_archive_of_a_failed_command_is_replaced():
    with pytest.raises(KeyError), open_class_cache({}, False, "create") as options:
        raise KeyError
    path = write_archive(options)
    get_options()
    assert not os.path.exists(path)
    write_archive(options)
    get_options()
    assert os.path.exists(path)


def test_each_java_has_its_own_archive_until_it_is_unused(tmp_path, cache_directory):
    path = write_archive(get_options())
    (tmp_path / "release").write_text('JAVA_VERSION="26"')
    assert write_archive(get_options()) != path
    assert os.path.exists(path)
    os.utime(path.replace(".jsa", ".lock"), (0, 0))
    get_options()
    assert len(list(cache_directory.glob("*.jsa"))) == 1


def test_old_java_and_conflicting_options_use_no_cache(tmp_path):
    assert get_options(settings={"spark.driver.extraJavaOptions": "-XX:AOTCache=spark.aot"}) == []
    (tmp_path / "release").write_text('JAVA_VERSION="21.0.2"')
    assert get_options() == []


@pytest.mark.parametrize(
    ("name", "value"), [("CATSPARK_CLASS_CACHE", "0"), ("XDG_CACHE_HOME", os.devnull), ("HADOOP_CONF_DIR", "conf")]
)
def test_environment_disables_the_cache(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert get_options() == []


def test_directory_that_others_can_write_is_not_used(cache_directory):
    write_archive(get_options())
    cache_directory.chmod(0o777)
    assert get_options() == []
