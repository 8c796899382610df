"""The `run`, `fit` and `apply` commands end to end, in this process and on the shared session."""

import gzip
import json
import re
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from io import StringIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml
from chispa import assert_df_equality
from helpers import collect_matrix, get_env_without_spark, override_settings, run_job
from numpy.testing import assert_allclose

from catspark import OneHotEncoder, TableEncoder, TableEncoderModel, TargetEncoder
from catspark.encoders.engine.execution.parquet_files import ParquetFiles
from catspark.models import load

classic = pytest.mark.classic
VISITS = pd.DataFrame(
    {
        "id": range(60),
        "zip": [None if n % 13 == 0 else f"0{n % 7}234" for n in range(60)],
        "device": [["web", "app", "web, mobile"][n % 3] for n in range(60)],
        "price": [n / 4 for n in range(60)],
        "y": [n * n % 5 % 2 for n in range(60)],
    }
)


def create_job(directory):
    """Write the inputs into `directory`, and return a job whose paths are all in it."""
    VISITS.to_parquet(directory / "visits.parquet", row_group_size=25)
    today = VISITS[:10].assign(id=range(100, 110), zip=["new"] * 4 + ["01234"] * 6, price=99.5)
    today.to_csv(directory / "today.csv", index=False)
    target = {"type": "target", "columns": ["zip"], "smoothing": 2}
    return {
        "input": {"path": str(directory / "visits.parquet")},
        "label": "y",
        "encoders": [target, {"type": "one_hot", "columns": ["device"]}],
        "features": {"column": "features", "numeric": ["price"]},
        "model": str(directory / "model"),
        "output": {"path": str(directory / "out")},
        "apply": {"input": {"path": str(directory / "today.csv")}, "output": {"path": str(directory / "today")}},
    }


@pytest.fixture
def job(spark, tmp_path):
    return create_job(tmp_path)


@pytest.fixture(scope="module")
def expected_features(spark):
    encoders = [TargetEncoder(inputCol="zip", smoothing=2), OneHotEncoder(inputCol="device")]
    frame = spark.createDataFrame(VISITS)
    table = TableEncoder(encoders=encoders, labelCol="y", numericCols=["price"], outputCol="features")
    return collect_matrix(table.fit(frame).transform(frame), ["features"])


@pytest.fixture(scope="module")
def shared_run(spark, tmp_path_factory):
    """The directory and the stdout of one `catspark run`."""
    directory = tmp_path_factory.mktemp("run")
    with redirect_stdout(StringIO()) as stdout:
        run_job("run", create_job(directory), directory)
    return directory, stdout.getvalue()


@pytest.fixture(scope="module")
def shared_strict_fit(spark, tmp_path_factory):
    """The directory of one `catspark fit` with handleUnseen=error."""
    directory = tmp_path_factory.mktemp("fit")
    run_job("fit", create_job(directory), directory, "handleUnseen=error")
    return directory


@pytest.fixture
def completed_job(job, shared_run, tmp_path):
    """`job`, with a copy of the model and the output of `shared_run`."""
    shutil.copytree(shared_run[0], tmp_path, dirs_exist_ok=True)
    return job


@pytest.fixture
def strict_job(job, shared_strict_fit, tmp_path):
    """`job`, with a copy of the model of `shared_strict_fit`."""
    shutil.copytree(shared_strict_fit, tmp_path, dirs_exist_ok=True)
    return job


def read_features(spark, directory, output_format="parquet"):
    return collect_matrix(spark.read.load(str(directory), output_format), ["features"])


def snapshot_files(directory):
    return {file: file.read_bytes() for file in directory.rglob("*") if file.is_file() and file.name != "job.yaml"}


def test_run_equals_library_and_prints_summary(spark, shared_run, expected_features):
    directory, summary = shared_run
    assert_allclose(read_features(spark, directory / "out"), expected_features)
    assert spark.read.parquet(str(directory / "out")).columns == [*VISITS, "features"]
    assert all(part in summary for part in ("rows     60", "y: binary, positive '1'", "100.0% of rows", "version 1"))


def test_apply_equals_local_model_and_prints_drift(spark, completed_job, tmp_path, capsys):
    run_job("apply", completed_job, tmp_path)
    summary = capsys.readouterr().out
    assert all(part in summary for part in ("40.0%", " 0.0% of rows", "separator ','"))
    today = pd.read_csv(tmp_path / "today.csv", dtype={"zip": str})
    assert_allclose(read_features(spark, tmp_path / "today"), load(tmp_path / "model").matrix(today).toarray())
    assert TableEncoderModel.load(completed_job["model"]).featureNames()[-1] == "price"


# Decompression and the merging of CSV files do not depend on the kind of session.
@pytest.mark.parametrize(
    "name", ["v.csv", "v.jsonl", *(pytest.param(name, marks=classic) for name in ("v.tsv.gz", "v.json.gz", "parts"))]
)
def test_input_format_does_not_change_features(spark, job, expected_features, name, tmp_path):
    path = tmp_path / name
    if name == "parts":
        path.mkdir()
        VISITS[:30].to_csv(path / "a.csv", index=False)
        VISITS[30:].iloc[:, ::-1].to_csv(path / "b [1].csv", index=False, sep=";")
    elif "json" in name:
        VISITS.to_json(path, orient="records", lines=True)
    else:
        VISITS.to_csv(path, index=False, sep="\t" if "tsv" in name else ",")
    run_job("run", job, tmp_path, f"input.path={path}")
    assert_allclose(read_features(spark, tmp_path / "out"), expected_features)
    assert sorted(entry.name for entry in (tmp_path / "model").iterdir()) == ["v1"]


def test_training_rows_are_matched_in_another_format(spark, strict_job, expected_features, tmp_path):
    assert not (tmp_path / "out").exists()
    VISITS.to_csv(tmp_path / "today.csv", index=False)
    run_job("apply", strict_job, tmp_path)
    assert_allclose(read_features(spark, tmp_path / "today"), expected_features)


@classic
def test_delta_input_versions_and_delta_output(spark, job, expected_features, tmp_path):
    table = str(tmp_path / "table")
    spark.createDataFrame(VISITS.assign(**{"odd name": 1})).write.save(
        table, "delta", **{"delta.columnMapping.mode": "name"}
    )
    spark.sql(f"DELETE FROM delta.`{table}` WHERE id >= 50")
    settings = [f"input={table}", "id=id", "output.format=delta"]
    run_job("run", job, tmp_path, *settings)
    assert len(read_features(spark, tmp_path / "out", "delta")) == 50
    run_job("run", job, tmp_path, *settings, "input.version=0")
    assert len(read_features(spark, tmp_path / "out", "delta")) == 60
    user_metadata = spark.sql(f"DESCRIBE HISTORY delta.`{tmp_path / 'out'}`").first().userMetadata
    assert json.loads(user_metadata)["catspark"]["version"] == 2
    with pytest.raises(SystemExit, match="is a Delta table, whose files include deleted rows"):
        run_job("run", job, tmp_path, *settings, "input.format=parquet")
    with pytest.raises(SystemExit, match="contains rows that catspark did not write"):
        run_job("run", job, tmp_path, f"output={table}")


@classic
def test_catalog_output_supports_replace_where(spark, job, tmp_path):
    spark.createDataFrame(VISITS).createOrReplaceTempView("visits")
    job |= {"input": {"table": "visits"}, "output": {"table": "encoded", "partition_by": "y"}}
    run_job("run", job, tmp_path)
    run_job("run", job, tmp_path, "input.where=y = 1 and id < 30", "output.replaceWhere=y = 1", "labelType=continuous")
    assert spark.table("encoded").count() == len(VISITS.query("y == 0 or id < 30"))
    with pytest.raises(SystemExit, match="PARSE_SYNTAX_ERROR"):
        run_job("run", job, tmp_path, "output.table=encoded limit 1")


def test_csv_output_has_scalar_columns_and_escaped_formulas(job, expected_features, tmp_path):
    notes = ["=1+1", "@SUM(A1)", "-5", "+44 20", ' "quoted" '] * 12
    VISITS.assign(note=notes).to_parquet(job["input"]["path"])
    run_job("run", job, tmp_path, "output.format=csv", "keep=[id, note]")
    rows = pd.concat(map(pd.read_csv, (tmp_path / "out").glob("*.csv"))).sort_values("id")
    assert list(rows)[:4] == ["id", "note", "features_zip_target", "features_device_onehot_app"]
    assert_allclose(rows.iloc[:, 3:], expected_features[:, 1:])
    assert rows["note"][:5].tolist() == ["'=1+1", "'@SUM(A1)", "-5", "+44 20", ' "quoted" ']


@classic
def test_direct_parquet_reader_equals_spark_reader(spark, job, tmp_path, monkeypatch):
    extra_columns = {
        "small": pa.array(range(60), pa.uint8()),
        "seen": pa.array(range(60), pa.timestamp("ms", "Europe/Berlin")),
        "day": pa.array(range(60), pa.date32()),
        "money": pa.array(range(60), pa.decimal128(9, 2)),
        "kind": pa.array(["a", None, "b"] * 20, pa.large_string()).dictionary_encode(),
    }
    pq.write_table(pa.table(pa.table(VISITS).to_pydict() | extra_columns), job["input"]["path"], row_group_size=7)
    job["encoders"].append({"type": "count", "columns": list(extra_columns)})
    direct_calls, encode = [], ParquetFiles.encode
    monkeypatch.setattr(ParquetFiles, "encode", lambda *arguments: direct_calls.append(1) or encode(*arguments))
    run_job("run", job, tmp_path)
    with override_settings(spark, {"spark.catspark.fitRoute": "udf", "spark.catspark.transformRoute": "udf"}):
        run_job("run", job, tmp_path, "input.where=small >= 0", f"output={tmp_path / 'other'}")
    assert len(direct_calls) == 1
    assert_df_equality(*(spark.read.parquet(str(tmp_path / name)).orderBy("id") for name in ("out", "other")))


@classic
def test_each_fit_adds_version_and_apply_can_pin_one(spark, completed_job, tmp_path):
    first_version_files = snapshot_files(tmp_path / "model" / "v1")
    run_job("run", completed_job, tmp_path, "encoders.1.maxLevels=1")
    assert snapshot_files(tmp_path / "model" / "v1") == first_version_files
    assert read_features(spark, tmp_path / "out").shape == (60, 4)
    assert [len(load(completed_job["model"], version).featureNames()) for version in (None, 1)] == [4, 5]
    run_job("apply", completed_job, tmp_path, "apply.model_version=1")
    assert read_features(spark, tmp_path / "today").shape == (10, 5)
    (record,) = (tmp_path / "today" / "_catspark").glob("part-*")
    assert json.loads(record.read_text())["version"] == 1
    run_job("apply", completed_job, tmp_path, "apply.model_version=1", "apply.output.mode=append")
    assert read_features(spark, tmp_path / "today").shape == (20, 5)


def test_failed_run_preserves_model_and_output(completed_job, tmp_path):
    before = snapshot_files(tmp_path)
    # This option fails only after the fit, when the output is written.
    with pytest.raises(SystemExit, match=r"^catspark: [^\n]*$"):
        run_job("run", completed_job, tmp_path, "output.options.compression=none-such")
    assert snapshot_files(tmp_path) == before
    assert sorted(entry.name for entry in (tmp_path / "model").iterdir()) == ["v1"]


def test_failed_apply_preserves_previous_output(strict_job, tmp_path):
    run_job("apply", strict_job, tmp_path, f"apply.input={strict_job['input']['path']}")
    before = snapshot_files(tmp_path)
    with pytest.raises(SystemExit, match=r"^catspark: TargetEncoder: column 'zip' \w+ [^\n]*'new'[^\n]*$"):
        run_job("apply", strict_job, tmp_path)
    assert snapshot_files(tmp_path) == before


def test_destructive_output_locations_are_rejected(completed_job, tmp_path):
    (tmp_path / "foreign").mkdir()
    (tmp_path / "foreign" / "notes.txt").write_text("user data")
    (tmp_path / "link").symlink_to(tmp_path)
    (tmp_path / "out" / "readme.txt").write_text("user data")
    before = snapshot_files(tmp_path)
    for command, overrides, message in [
        ("run", [f"output={tmp_path}"], "overlap"),
        ("run", [f"output={tmp_path}/link/visits.parquet"], "overlap"),
        ("run", [f"output={tmp_path}/model/out"], "overlap"),
        ("run", [f"output={tmp_path}/foreign"], r"contains files \('notes.txt'\) that catspark did not write"),
        ("run", [f"output={tmp_path}/foreign/notes.txt"], "that catspark did not write"),
        ("run", [], r"contains files \('readme.txt'\)"),
        ("fit", [f"model={tmp_path}/foreign"], "not model versions"),
        ("apply", [f"apply.output={tmp_path}/out"], "overlap"),
    ]:
        with pytest.raises(SystemExit, match=message):
            run_job(command, completed_job, tmp_path, *overrides)
    assert snapshot_files(tmp_path) == before
    (tmp_path / "out" / "readme.txt").unlink()
    with pytest.raises(SystemExit, match="is the output of `catspark run`"):
        run_job("apply", completed_job, tmp_path, f"apply.output={tmp_path}/out", "output=null")


@classic
def test_whole_row_encoder_reads_csv_numbers_and_keeps_codes_as_text(job, tmp_path):
    VISITS.assign(shop=VISITS["id"] % 4).to_csv(tmp_path / "visits.csv", index=False, sep=";", decimal=",")
    gel = {"type": "gel", "columns": ["zip", "price", "shop"], "categorical_cols": "shop", "label": None, "dim": None}
    run_job("run", job | {"input": str(tmp_path / "visits.csv"), "encoders": [gel], "features": None}, tmp_path)
    model = load(tmp_path / "model")
    assert model.featureNames() == ["gel_own_0"]
    assert "01234" in set(model.levels("zip")["level"])
    assert set(model.levels("shop")["level"]) == set("0123")
    assert "[3, 6)" in set(model.levels("price")["level"])


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("input.path=/none/such.csv", "/none/such.csv"),
        ("encoders.0.columns=zpi", "there is no column 'zpi'; did you mean 'zip'"),
        ("label=yy", "there is no column 'yy'; did you mean 'y'"),
        ("keep=[idd]", "keep: there is no column 'idd'"),
        ("input.where=nope > 1", "`nope` cannot be resolved"),
    ],
)
def test_invalid_path_or_column_fails_with_one_line(job, override, message, tmp_path):
    with pytest.raises(SystemExit, match=message) as failure:
        run_job("run", job, tmp_path, override)
    assert "\n" not in str(failure.value)
    assert not (tmp_path / "model").exists()


def test_malformed_json_line_is_reported(job, tmp_path):
    lines = VISITS.to_json(orient="records", lines=True) + '{"id": 60, "zip"\n'
    (tmp_path / "v.json.gz").write_bytes(gzip.compress(lines.encode()))
    with pytest.raises(SystemExit, match='the line \'{"id": 60, "zip"\' is not a JSON object'):
        run_job("run", job, tmp_path, f"input={tmp_path}/v.json.gz")


def test_json_objects_are_weighted_items(spark, job, tmp_path):
    (tmp_path / "v.jsonl").write_text('{"id": 0, "tags": {"a": 2, "b": 0.5}}\n{"id": 1, "tags": {"a": 1}}\n')
    encoders = "encoders=[{type: ngram, columns: tags, maxN: 1}]"
    run_job("run", job, tmp_path, f"input={tmp_path}/v.jsonl", encoders, "features={}")
    assert np.array_equal(read_features(spark, tmp_path / "out"), [[2, 0.5], [1, 0]])


@classic
def test_executor_failure_prints_one_line_to_stderr(strict_job, tmp_path):
    (tmp_path / "job.yaml").write_text(yaml.safe_dump(strict_job))
    command = [sys.executable, "-m", "catspark.jobs", "apply", "job.yaml"]
    process = subprocess.run(command, cwd=tmp_path, env=get_env_without_spark(), capture_output=True, text=True)
    *steps, last_line = process.stderr.splitlines()
    assert (process.returncode, process.stdout, len(steps)) == (2, "", 4)
    assert re.match(r"catspark: TargetEncoder: column 'zip' \w+ .*'new'", last_line)
