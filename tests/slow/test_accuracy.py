"""The accuracy of the job's features on public data sets."""

import numpy as np
import pandas as pd
import pytest
from helpers import run_job
from sklearn import preprocessing
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.model_selection import KFold

pytestmark = [pytest.mark.classic, pytest.mark.usefixtures("spark")]


def compute_test_score(train, train_labels, test, test_labels):
    if train_labels.nunique() > 2:
        regressor = HistGradientBoostingRegressor(random_state=0).fit(train, train_labels)
        return r2_score(test_labels, regressor.predict(test))
    booster = HistGradientBoostingClassifier(random_state=0).fit(train, train_labels)
    return roc_auc_score(test_labels, booster.predict_proba(test)[:, 1])


@pytest.mark.parametrize(
    ("name", "label", "columns"),
    [
        ("amazon_employee_access", "ACTION", None),
        ("open_payments", "status", None),
        ("movielens_ratings", "rating", ["userId", "movieId"]),
    ],
)
def test_boosting_score_is_at_least_that_of_scikit_learn_encoder(spark, real_data, name, label, columns, tmp_path):
    data = pd.read_csv(real_data / f"{name}.csv.gz")
    columns = columns or list(data.columns.drop(label))
    job = {
        "input": str(tmp_path / "train.csv"),
        "label": label,
        "encoders": [{"type": "target", "columns": columns}],
        "model": str(tmp_path / "model"),
        "output": str(tmp_path / "train"),
        "apply": {"input": str(tmp_path / "test.csv"), "output": str(tmp_path / "test")},
    }
    scores, reference_scores = [], []
    for split_index, (train, test) in enumerate(KFold(5, shuffle=True, random_state=0).split(data)):
        train, test = data.iloc[train], data.iloc[test]
        train.to_csv(tmp_path / "train.csv", index=False)
        test.to_csv(tmp_path / "test.csv", index=False)
        encoded = []
        for command, part, rows in (("run", "train", train), ("apply", "test", test)):
            run_job(command, job, tmp_path, "output.format=delta", "apply.output.format=delta")
            features = spark.read.load(str(tmp_path / part), "delta").toPandas()
            assert len(features) == len(rows)
            encoded += [features[[f"{column}_target" for column in columns]], features[label]]
        scores.append(compute_test_score(*encoded))
        target_type = "continuous" if label == "rating" else "binary"
        reference = preprocessing.TargetEncoder(
            target_type=target_type, cv=KFold(5, shuffle=True, random_state=split_index)
        )
        fitted = reference.fit_transform(train[columns], train[label])
        reference_scores.append(
            compute_test_score(fitted, train[label], reference.transform(test[columns]), test[label])
        )
    print(f"\nSCORE {name}: catspark {np.mean(scores):.4f}, scikit-learn {np.mean(reference_scores):.4f}")
    assert np.mean(scores) >= np.mean(reference_scores)
