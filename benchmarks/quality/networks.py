"""Print held-out scores of the denoising, anomaly and sequence networks, with default params, over three seeds."""

import sys
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scoring import LINEAR, compute_score, fit_stage, load_dataset
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MaxAbsScaler

from catspark import (
    AnomalyScorer,
    BinningEncoder,
    CodeCountEncoder,
    DenoisingEncoder,
    OneHotEncoder,
    SequenceEncoder,
    TableEncoder,
)

Scores = Iterator[tuple[str, float]]


def fit_one_hot(train: pd.DataFrame) -> Any:
    """Fit one-hot encoders, with 16 bins for numeric columns, as the networks use."""
    numeric_columns = list(train.select_dtypes("number"))
    encoders = [OneHotEncoder(inputCols=list(train.columns.drop(numeric_columns)))]
    encoders += [BinningEncoder(inputCols=numeric_columns, numBins=16, oneHot=True)] if numeric_columns else []
    return fit_stage(TableEncoder(encoders=encoders), train)


def score_anomalies(train: pd.DataFrame, test: pd.DataFrame, is_anomaly: np.ndarray, seed: int) -> Scores:
    for method in ("conditional", "pairwise"):
        model = fit_stage(AnomalyScorer(inputCols=list(train), method=method, seed=seed, verbose=False), train)
        yield method, roc_auc_score(is_anomaly, model.matrix(test)[:, 0])
    numeric_columns, binned = list(train.select_dtypes("number")), fit_one_hot(train)
    categorical = fit_one_hot(train.drop(columns=numeric_columns))
    inputs = {"isolation forest": lambda rows: binned.matrix(rows).toarray()}
    if numeric_columns:
        name = "isolation forest, raw numbers"
        inputs[name] = lambda rows: np.hstack([categorical.matrix(rows).toarray(), rows[numeric_columns]])
    for name, encode_rows in inputs.items():
        forest = IsolationForest(random_state=seed).fit(encode_rows(train))
        yield name, roc_auc_score(is_anomaly, -forest.score_samples(encode_rows(test)))


def evaluate_nsl_kdd(seed: int) -> Scores:
    train, test = (load_dataset(f"nsl_kdd_{part}").drop(columns="difficulty") for part in ("train", "test"))
    return score_anomalies(train[train.pop("label") == "normal"], test, test.pop("label") != "normal", seed)


def evaluate_mushroom(seed: int) -> Scores:
    """Detect unseen combinations of known levels: in 5% of the test rows, two columns come from another row."""
    data, rng = load_dataset("mushroom").drop(columns="edibility"), np.random.default_rng(seed)
    (train, test), known_rows = train_test_split(data, random_state=seed), set(data.itertuples(index=False))
    is_anomaly = rng.random(len(test)) < 0.05
    for row in np.flatnonzero(is_anomaly):
        while tuple(test.iloc[row]) in known_rows:
            columns = rng.choice(data.shape[1], 2, replace=False)
            test.iloc[row, columns] = data.iloc[rng.integers(len(data)), columns]
    return score_anomalies(train, test, is_anomaly, seed)


def evaluate_adult(seed: int) -> Scores:
    train, test = load_dataset("adult_train"), load_dataset("adult_test")
    train_labels, test_labels = (rows.pop("income").str.startswith(">") for rows in (train, test))
    models = {
        "denoising": fit_stage(DenoisingEncoder(inputCols=list(train), seed=seed, verbose=False), train),
        "one-hot": fit_one_hot(train),
    }
    for name, model in models.items():
        yield name, compute_score(LINEAR, model.matrix(train), train_labels, model.matrix(test), test_labels)


def score_sequences(
    train: pd.DataFrame, test: pd.DataFrame, events: pd.DataFrame, slices: list[int], seed: int
) -> Scores:
    params = {"inputCol": "code", "entityCol": "patient", "dateCol": "date", "events": events}
    stages = {"code counts": CodeCountEncoder(**params, slices=slices, summaries=False)}
    for method, label in (("attention", "label"), ("lstm_cnn", "label"), ("gru", None)):
        stage = SequenceEncoder(**params, method=method, labelCol=label, seed=seed, verbose=False)
        stages[method if label else "autoencoder"] = stage
    for name, stage in stages.items():
        model = fit_stage(stage, train)
        scaler = MaxAbsScaler()
        x_train, x_test = scaler.fit_transform(model.matrix(train)), scaler.transform(model.matrix(test))
        yield name, compute_score(LINEAR, x_train, train["label"], x_test, test["label"])


def evaluate_order(seed: int) -> Scores:
    """Predict which of the codes A and B came first. Each patient has both once, among 4 to 18 other codes."""
    rng = np.random.default_rng(seed)
    events, labels = [], []
    for patient in range(4000):
        other_codes = rng.choice(list("cdefghijkl"), rng.integers(4, 19))
        codes = rng.permutation(["A", "B", *other_codes]).tolist()
        events += [(patient, index, code) for index, code in enumerate(codes)]
        labels.append(codes.index("A") < codes.index("B"))
    events = pd.DataFrame(events, columns=["patient", "time", "code"])
    rows = pd.DataFrame({"patient": range(4000), "date": 20, "label": labels})
    return score_sequences(rows[:3000], rows[3000:], events, [20], seed)


def evaluate_synthea(seed: int) -> Scores:
    """Predict on January 1 of 2012 to 2020 whether a living patient starts a medication within the year."""
    conditions, drugs, patients = map(load_dataset, ("synthea_conditions", "synthea_medications", "synthea_patients"))
    events = conditions.rename(columns={"PATIENT": "patient", "START": "time", "CODE": "code"})
    rows = patients.merge(pd.DataFrame({"date": [f"{year}-01-01" for year in range(2012, 2021)]}), "cross")
    rows = rows[(rows["BIRTHDATE"] < rows["date"]) & (rows["DEATHDATE"].fillna("9") > rows["date"])]
    has_medication = (rows["Id"] + rows["date"].str[:4]).isin(drugs["PATIENT"] + drugs["START"].str[:4])
    rows = pd.DataFrame({"patient": rows["Id"], "date": rows["date"], "label": has_medication})
    is_test = rows["patient"].isin(patients["Id"].sample(frac=0.3, random_state=seed))
    return score_sequences(rows[~is_test], rows[is_test], events, [30, 90, 180, 365, 36500], seed)


EXPERIMENTS = {
    "nsl_kdd": evaluate_nsl_kdd,
    "mushroom": evaluate_mushroom,
    "adult": evaluate_adult,
    "order": evaluate_order,
    "synthea": evaluate_synthea,
}


def main() -> None:
    for name in sys.argv[1:] or EXPERIMENTS:
        start_time = time.perf_counter()
        scores = pd.DataFrame(dict(EXPERIMENTS[name](seed)) for seed in range(3))
        summary = ", ".join(f"{title} {values.mean():.3f} ± {values.std():.3f}" for title, values in scores.items())
        print(f"{name}: {summary} ({time.perf_counter() - start_time:.0f} s)", flush=True)


if __name__ == "__main__":
    main()
