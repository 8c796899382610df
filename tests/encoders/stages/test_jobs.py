"""Jobs that depend on a particular encoder: its input files, events and text rules."""

from datetime import date

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
import yaml
from helpers import collect_matrix, run_job, to_dense
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from synthetic_data import (
    EMBEDDING_TABLE,
    EMBEDDING_VECTORS,
    count_codes_naively,
    create_mixed_table,
    create_sequences,
    get_column_types,
)

from catspark import CatsparkError
from catspark.jobs.cli import main
from catspark.models import load

pytestmark = pytest.mark.classic


@pytest.mark.parametrize("table_name", ["conditions", "medications"])
def test_code_counts_of_synthea_match_a_naive_loop(spark, real_data, table_name, tmp_path):
    events_path = real_data / f"synthea_{table_name}.csv.gz"
    events = pd.read_csv(events_path).rename(columns={"PATIENT": "patient", "CODE": "code"})
    events["time"] = pd.to_datetime(events["START"], utc=True).dt.tz_localize(None)
    rows = pd.read_csv(real_data / "synthea_patients.csv.gz")[["Id"]].rename(columns={"Id": "patient"})
    # A prediction date on the day of an event tests the boundary of the window.
    dates = events.groupby("patient")["time"].max().dt.floor("D")
    rows = rows.assign(id=rows.index, date=rows["patient"].map(dates).fillna(pd.Timestamp("2020-01-13")))
    rows.to_csv(tmp_path / "rows.csv", index=False, date_format="%m/%d/%Y")
    encoder = {"type": "code_count", "events": str(events_path), "columns": "code", "entity_col": "patient"}
    job = {"input": str(tmp_path / "rows.csv"), "model": str(tmp_path / "model"), "output": str(tmp_path / "out")}
    run_job("run", job | {"encoders": [encoder | {"time_col": "start", "date_col": "date"}]}, tmp_path)
    expected = count_codes_naively(rows, events, load(tmp_path / "model").featureNames())
    assert expected[:, :-7].sum() > 300
    assert_allclose(collect_matrix(spark.read.parquet(str(tmp_path / "out")), ["code_counts"]), expected, atol=1e-9)


def test_sequence_encoder_trains_from_csv_events(spark, tmp_path):
    train, test = create_sequences(0, 1500), create_sequences(1, 300)
    event_columns = ["code", "time", "value"]
    train[["id", *event_columns]].explode(event_columns).to_csv(tmp_path / "events.csv", index=False)
    train[["id", "date", "ward", "first"]].to_csv(tmp_path / "rows.csv", index=False)
    encoder = {"type": "sequence", "columns": "code", "events": str(tmp_path / "events.csv"), "entity_col": "id"}
    encoder |= {"date_col": "date", "numeric_cols": "value", "context_cols": "ward", "max_iter": 5}
    job = {"input": str(tmp_path / "rows.csv"), "label": "first", "model": str(tmp_path / "model")}
    run_job("fit", job | {"encoders": [encoder]}, tmp_path)
    model = load(tmp_path / "model").withParams(events=None)
    classifier = LogisticRegression().fit(model.matrix(train), train["first"])
    assert roc_auc_score(test["first"], classifier.decision_function(model.matrix(test))) > 0.95


def test_embedding_lookup_pools_json_objects(spark, tmp_path):
    pq.write_table(EMBEDDING_TABLE, table_path := str(tmp_path / "table.parquet"))
    (tmp_path / "rows.jsonl").write_bytes('{"id": 0, "c": {"tea": 3, "é": 1}}'.encode())
    encoder = {"type": "embedding_lookup", "columns": "c", "tables": [{"path": table_path}], "pooling": "weighted"}
    job = {"input": str(tmp_path / "rows.jsonl"), "model": str(tmp_path / "model"), "output": str(tmp_path / "out")}
    run_job("run", job | {"encoders": [encoder]}, tmp_path)
    (actual,) = collect_matrix(spark.read.parquet(str(tmp_path / "out")), ["c_embedding"])
    assert_allclose(actual, (3 * EMBEDDING_VECTORS[0] + EMBEDDING_VECTORS[3]) / 4, atol=1e-6)


def test_automatic_selection_needs_no_job_file_and_explain_writes_one(spark, tmp_path, capsys):
    data, column_types = create_mixed_table()
    data = data.drop(columns="basket")
    data.to_csv(tmp_path / "data.csv", index=False, sep=";", decimal=",")
    data[:50].drop(columns="label").to_csv(tmp_path / "new.csv", index=False)

    def run_command(command_line):
        """Return the standard output. An argument that starts with `@` is a path in `tmp_path`."""
        main([f"{tmp_path}/{word[1:]}" if word.startswith("@") else word for word in command_line.split()])
        return capsys.readouterr().out

    def read_features(name):
        return collect_matrix(spark.read.parquet(str(tmp_path / name)), ["features"])

    assert "left out id (" in run_command("run --input @data.csv --label LABEL --model @model --output @out")
    assert "100.0% of rows matched" in run_command("apply --input @new.csv --model @model --output @new")
    assert_allclose(read_features("out")[:50], read_features("new"))
    assert get_column_types(load(tmp_path / "model")) == {name: column_types[name] for name in data.columns[:-1]}

    assert "agentId  code" in run_command("explain --model @model --output @selected.yaml")
    with pytest.raises(SystemExit, match="exists already"):
        run_command("explain --model @model --output @selected.yaml")
    job = yaml.safe_load((tmp_path / "selected.yaml").read_text())
    run_job("fit", job | {"input": str(tmp_path / "data.csv"), "model": str(tmp_path / "explicit")}, tmp_path)
    automatic, explicit = (load(tmp_path / name, rows="new") for name in ("model", "explicit"))
    assert explicit.featureNames() == automatic.featureNames()
    assert_allclose(to_dense(explicit.matrix(data)), to_dense(automatic.matrix(data)), atol=1e-6)
    with pytest.raises(SystemExit, match="needs the key model in the job file, or --model"):
        run_command("apply --input @new.csv --output @other")


def test_local_scoring_applies_the_csv_text_rules_of_the_job(spark, tmp_path):
    lines = ["True,1.0,01234, a ,5,31/01/2024", "True,1.0,01234,a,?,01/02/2024", "False,,1234,?,NA,02/02/2024"]
    (tmp_path / "train.csv").write_text("\n".join(["member,plan,zip,name,age,day", *lines]))
    (tmp_path / "today.csv").write_text("member,plan,zip,name,age,day\nTRUE,1,01234,a,5,31/01/2024\n")
    job = {
        "input": {"path": str(tmp_path / "train.csv"), "missing": ["?"]},
        "encoders": [
            {"type": "count", "columns": ["member", "plan", "zip", "name"]},
            {"type": "scaling", "columns": ["age"]},
            {"type": "date", "columns": ["day"], "dateParts": ["month"]},
        ],
        "features": {"outputType": "array"},
        "model": str(tmp_path / "model"),
        "output": str(tmp_path / "out"),
        "apply": {"input": str(tmp_path / "today.csv"), "output": str(tmp_path / "today")},
    }
    run_job("run", job, tmp_path)
    run_job("apply", job, tmp_path)
    expected, model = np.stack(pd.read_parquet(tmp_path / "out")["features"]), load(tmp_path / "model")
    assert expected[:, :4].tolist() == [[2, 2, 2, 2], [2, 2, 2, 2], [1, 1, 1, 1]]
    assert_array_equal(pd.read_parquet(tmp_path / "today")["features"][0], expected[0])
    for options in ({"dtype": {"zip": str}}, {"dtype": str, "keep_default_na": False}):
        rows = pd.read_csv(tmp_path / "train.csv", **options)
        assert_array_equal(model.matrix(rows), expected)
        assert_array_equal(np.vstack([model.matrix(row) for row in rows.to_dict("records")]), expected)
    typed_row = {"member": True, "plan": 1, "zip": "01234", "name": "a", "age": 5, "day": date(2024, 1, 31)}
    assert_array_equal(model.matrix(typed_row), expected[:1])
    with pytest.raises(CatsparkError, match="1234 may have lost leading zeros"):
        model.matrix(typed_row | {"zip": 1234})
