"""The job on public data sets, in their published form."""

import pandas as pd
import pytest
from helpers import ROOT, get_level_counts, run_job, run_python

from catspark.models import load

pytestmark = pytest.mark.classic


def create_job(tmp_path, train, test, label, columns):
    return {
        "input": {"path": str(train)},
        "label": label,
        "encoders": [{"type": "target", "columns": columns}],
        "model": str(tmp_path / "model"),
        "output": {"path": str(tmp_path / "train")},
        "apply": {"input": {"path": str(test)}, "output": {"path": str(tmp_path / "test")}},
    }


def test_breast_cancer_requires_column_names_and_round_trips(spark, real_data, tmp_path):
    file = real_data / "breast-cancer.csv"
    job = create_job(tmp_path, file, file, "class", ["age", "caps"])
    with pytest.raises(SystemExit, match="no header, name all its columns with input.columns"):
        run_job("run", job, tmp_path)
    names = "input.columns=[age, menopause, size, nodes, caps, malignancy, breast, quadrant, irradiated, class]"
    run_job("run", job, tmp_path, names, "input.missing=nan")
    assert get_level_counts(load(tmp_path / "model"), "caps") == {"no": 222, "yes": 56, None: 8}
    run_job("apply", job, tmp_path)
    assert pd.read_parquet(tmp_path / "test").equals(pd.read_parquet(tmp_path / "train"))


def test_adult_is_parsed_and_unseen_test_labels_are_reported(spark, real_data, tmp_path, capsys):
    job = create_job(
        tmp_path, real_data / "adult_train.csv.gz", real_data / "adult_test.csv.gz", "income", ["workclass"]
    )
    run_job("run", job, tmp_path)
    train = pd.read_parquet(tmp_path / "train")
    assert (len(train), (train["income"] == ">50K").sum(), train["age"].dtype) == (32_561, 7841, "int64")
    assert "income: binary, positive '>50K'" in capsys.readouterr().out
    run_job("apply", job, tmp_path)
    assert "classes that were not seen during fit: '<=50K.', '>50K.'" in capsys.readouterr().out
    assert len(pd.read_parquet(tmp_path / "test")) == 16_281


SCORE_BENCHMARKS = """
import choice, reproduce
from sklearn.model_selection import ShuffleSplit

# One split of the same size runs the same code as five folds.
choice.KFold = lambda *arguments, **options: ShuffleSplit(1, test_size=0.2, random_state=0)
print(choice.compute_scores("Car", with_references=True).min(), next(reproduce.evaluate_selection(0))[2])
"""


def test_quality_benchmarks_handle_text_labels(real_data):
    choice_score, reproduction_score = map(float, run_python(SCORE_BENCHMARKS, cwd=ROOT / "benchmarks/quality").split())
    assert choice_score > 0.9
    assert reproduction_score > 0.9
