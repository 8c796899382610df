"""Shared functions of the quality benchmarks: load a public data set, fit without Spark, and score held-out rows."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import r2_score, roc_auc_score

from catspark.models import Model

BOOSTING = HistGradientBoostingClassifier(random_state=0), HistGradientBoostingRegressor(random_state=0)
LINEAR = LogisticRegression(max_iter=300), Ridge()


def load_dataset(name: str, **options: Any) -> pd.DataFrame:
    if "CATSPARK_DATA" not in os.environ:
        raise SystemExit("CATSPARK_DATA is not set; set it to the public data sets' directory (see docs/testing.md)")
    (file,) = Path(os.environ["CATSPARK_DATA"]).glob(f"{name}.csv*")
    return pd.read_csv(file, skipinitialspace=True, **options)


def fit_stage(stage: Any, data: pd.DataFrame) -> Model:
    return stage.fit(data).local if hasattr(stage, "fit") else stage.local


def compute_score(
    learners: Sequence[Any], train: Any, train_labels: pd.Series, test: Any, test_labels: pd.Series
) -> float:
    """Return the classifier's held-out AUC, or the regressor's R² for a numeric label with over two values."""
    classifier, regressor = learners
    if train_labels.nunique() > 2 and is_numeric_dtype(train_labels):
        return r2_score(test_labels, regressor.fit(train, train_labels).predict(test))
    probabilities = classifier.fit(train, train_labels).predict_proba(test)
    scores = probabilities[:, 1] if probabilities.shape[1] == 2 else probabilities
    return roc_auc_score(test_labels, scores, multi_class="ovr")
