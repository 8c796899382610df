"""Saving, overwriting and loading models, including damaged ones and those of released formats."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, collect_column, to_python
from pyspark.sql.utils import is_remote

from catspark import CatsparkError, CountEncoder, CountEncoderModel, OrdinalEncoderModel, TableEncoderModel
from catspark.encoders.engine import persistence
from catspark.encoders.engine.transport import filesystem
from catspark.models import load
from catspark.models.core.filesystem import ArrowPath
from catspark.models.runtime import manifest
from catspark.models.runtime.local_dataset import LocalDataset
from catspark.models.runtime.persistence import open_model, save_model
from catspark.models.runtime.updating import aggregate_new_rows, update_model

RELEASED_MODELS = ROOT / "tests" / "saved"


@pytest.fixture(params=[pytest.param("ArrowPath", marks=pytest.mark.classic), "SparkPath"])
def path(request, spark, tmp_path, monkeypatch):
    """A path with glob characters, accessed through each path class. Connect always uses `SparkPath`."""
    if request.param == "SparkPath" and not is_remote():
        monkeypatch.setattr(persistence, "resolve_path", filesystem.SparkPath)
    return str(tmp_path / "a model [1] 100%")


def fit_counts(letters):
    return CountEncoder(inputCol="c").fit(pd.DataFrame({"c": list(letters)}))


def load_count(spark, path):
    """Return the count of the level "a" in the model at `path`, on which Spark and local scoring must agree."""
    (on_spark,) = collect_column(CountEncoderModel.load(path).transform(spark.sql("select 'a' as c")), "c_count")
    assert load(path).transform({"c": "a"})["c_count"] == on_spark
    return on_spark


@pytest.mark.parametrize("failing_method", ["write_table", "add_line"])
def test_failed_save_keeps_previous_model(spark, path, failing_method, monkeypatch):
    fit_counts("aa").save(path)
    with monkeypatch.context() as patch:
        for path_class in (ArrowPath, filesystem.SparkPath):
            patch.setattr(path_class, failing_method, lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            fit_counts("aaa").write().overwrite().save(path)
    assert load_count(spark, path) == 2
    assert len(ArrowPath(path).list_names()) == 2


def test_replacing_requires_overwrite_and_works_from_loaded_model(spark, path):
    fit_counts("aa").save(path)
    with pytest.raises(CatsparkError, match="exists already"):
        fit_counts("aaa").save(path)
    fit_counts("aaa").write().overwrite().save(path)
    CountEncoderModel.load(path).write().overwrite().save(path)
    assert load_count(spark, path) == 3
    assert len(ArrowPath(path).list_names()) == 2


def test_missing_mismatched_or_damaged_model_raises(path, monkeypatch):
    with pytest.raises(CatsparkError, match="there is no saved catspark model"):
        CountEncoderModel.load(path)
    fit_counts("aa").save(path)
    with pytest.raises(CatsparkError, match="holds a catspark.CountEncoderModel, not a catspark.OrdinalEncoderModel"):
        OrdinalEncoderModel.load(path)
    table = max(Path(path).glob("data-*/*/*.parquet"), key=lambda file: file.stat().st_size)
    table.write_bytes(table.read_bytes()[:-20])
    for read in (CountEncoderModel.load, load):
        with pytest.raises(CatsparkError, match=r"the model .*100% is damaged"):
            read(path)
    shutil.rmtree(f"{path}/{ArrowPath(path).list_names()[0]}")
    with pytest.raises(CatsparkError, match="is damaged"):
        CountEncoderModel.load(path)
    monkeypatch.setattr(manifest, "FORMAT_VERSION", 0)
    with pytest.raises(CatsparkError, match="too new; upgrade catspark"):
        load(path)


@pytest.fixture
def saved_copy(tmp_path):
    return Path(shutil.copytree(RELEASED_MODELS / "format-2" / "model", tmp_path / "model"))


def test_bit_flip_is_detected_or_changes_no_value(saved_copy):
    rows, random = pd.read_parquet(RELEASED_MODELS / "format-2" / "rows.parquet"), np.random.default_rng(0)
    files, expected = sorted(saved_copy.rglob("part-*")), load(saved_copy).matrix(rows).toarray()
    messages = []
    for file in random.choice(files, 150):
        changed = bytearray(original := file.read_bytes())
        changed[random.integers(len(changed))] ^= 1 << random.integers(8)
        file.write_bytes(changed)
        try:
            np.testing.assert_array_equal(load(saved_copy).matrix(rows).toarray(), expected)
        except CatsparkError as error:
            assert str(file.parent) in str(error)
            messages.append(str(error))
        file.write_bytes(original)
    assert sum("does not match its checksum" in message for message in messages) > 10


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"fields"', '"other"', "lacks the key 'fields'"),
        ('"generation"', '"other"', "lacks the key 'generation'"),
        ("TableEncoderModel", "FutureEncoderModel", "unknown class 'catspark.FutureEncoderModel'"),
        ('"smoothing": 1', '"smoothing": 3', "does not match its checksum"),
    ],
)
def test_damaged_manifest_error_names_file(saved_copy, old, new, message):
    (file,) = saved_copy.glob("metadata/part-*")
    file.write_text(file.read_text().replace(old, new))
    with pytest.raises(CatsparkError, match=f"{file.name}.*{message}"):
        load(saved_copy)


@pytest.mark.parametrize("name", ["format-1", "format-2"])
def test_released_model_can_be_saved_again_and_updated(name, tmp_path):
    rows, model = pd.read_parquet(RELEASED_MODELS / name / "rows.parquet"), load(RELEASED_MODELS / name / "model")
    saved = open_model(ArrowPath(str(RELEASED_MODELS / name / "model")))[1]
    save_model(ArrowPath(str(tmp_path)), {key: saved[key] for key in ("class", "uid", "paramMap")}, model.state)
    np.testing.assert_array_equal(load(tmp_path).matrix(rows).toarray(), model.matrix(rows).toarray())
    new_rows = rows.assign(id=rows["id"] + 1000)
    target = model.withParams(encoders=[model.encoding.encoders[0]])
    new_version = update_model(target, aggregate_new_rows(target, LocalDataset.from_all_columns(new_rows)))
    assert new_version.countTrainingRows(pd.concat([rows, new_rows])) == target.countTrainingRows(rows) + len(new_rows)


def read_recorded_features(directory):
    return np.array(json.loads((directory / "features.json").read_text()))


for_each_released_model = pytest.mark.parametrize(
    "directory", sorted(RELEASED_MODELS.glob("format-*")), ids=lambda directory: directory.name
)


@for_each_released_model
def test_released_model_reproduces_recorded_features_locally(directory):
    features = load(directory / "model").matrix(pd.read_parquet(directory / "rows.parquet"))
    np.testing.assert_allclose(features.toarray(), read_recorded_features(directory), atol=1e-6)


@for_each_released_model
def test_released_model_reproduces_recorded_features_on_spark(spark, directory):
    frame = spark.read.parquet(str(directory / "rows.parquet"))
    encoded = TableEncoderModel.load(str(directory / "model")).transform(frame)
    rows = sorted(encoded.collect(), key=lambda row: row.asDict().get("id", 0))
    features = [to_python(row["features"]) for row in rows]
    np.testing.assert_allclose(features, read_recorded_features(directory), atol=1e-6)


def test_current_format_has_a_saved_model():
    assert (RELEASED_MODELS / f"format-{manifest.FORMAT_VERSION}").is_dir()
