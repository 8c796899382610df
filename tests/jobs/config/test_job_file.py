"""Parsing and validating the job file, without Spark."""

import pytest
from helpers import run_job

from catspark.jobs.config.job_file import read_job


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("modle=x", "unknown key 'modle'; did you mean 'model'"),
        ("input.pth=x", "input: unknown key 'pth'; did you mean 'path'"),
        ("input.table=t", "exactly one of path and table"),
        ("output.format=xlsx", "output.format: got 'xlsx', but the value should be 'parquet'"),
        ("encoders.0.type=targte", "encoders.0: unknown type 'targte'; did you mean 'target'"),
        ("encoders.0.smothing=1", "did you mean 'smoothing'"),
        ("encoders.0.num_folds=1", "numFolds.*'1'.* greater than or equal to 2"),
        ("encoders.5.type=count", "'5' is not an index in a list of 2 items"),
        ("output=null", "needs the key output"),
        ("model", "expected key=value"),
    ],
)
def test_invalid_key_fails_with_one_line_before_spark_starts(override, message, tmp_path):
    encoders = [{"type": "target", "columns": ["zip"]}, {"type": "one_hot", "columns": ["device"]}]
    job = {key: str(tmp_path / key) for key in ("input", "model", "output")} | {"label": "y", "encoders": encoders}
    with pytest.raises(SystemExit, match=message) as failure:
        run_job("run", job, tmp_path, override)
    assert "\n" not in str(failure.value)
    assert not (tmp_path / "model").exists()


def test_yaml_scalars_stay_text_and_duplicate_keys_raise(tmp_path):
    path = tmp_path / "job.yaml"
    path.write_text("Model: m\nENCODERS:\n  - {Type: OrdinalEncoder, input_cols: [on], order: [no, 010, 1.50, null]}\n")
    (child,) = read_job(str(path)).to_manifest()["paramMap"]["encoders"]
    assert child["paramMap"] == {"inputCols": ["on"], "order": ["no", "010", "1.50", None]}
    path.write_text("model: m\nmodel: n\n")
    with pytest.raises(ValueError, match="line 2 is not valid YAML: 'model' is a duplicate key"):
        read_job(str(path))
