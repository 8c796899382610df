"""Evaluate entity embeddings on public data: against ordinal codes, by worker count, and as input to an MLP."""

import numpy as np
import pandas as pd
from scoring import BOOSTING, compute_score, fit_stage, load_dataset
from sklearn import ensemble, neighbors
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import ShuffleSplit
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from catspark import EntityEmbeddingEncoder, OneHotEncoder, OrdinalEncoder
from catspark.jobs.session import open_session

TASKS = {"movielens_ratings": ("rating", ["userId", "movieId"]), "amazon_employee_access": ("ACTION", None)}
_FOREST = {"n_estimators": 100, "min_samples_leaf": 5, "max_features": "sqrt", "n_jobs": -1, "random_state": 0}
LEARNERS = {
    "50 nearest neighbors": (neighbors.KNeighborsClassifier(50), neighbors.KNeighborsRegressor(50)),
    "random forest": (ensemble.RandomForestClassifier(**_FOREST), ensemble.RandomForestRegressor(**_FOREST)),
    "boosting": BOOSTING,
}


def create_embedding_stage(columns: list[str], label: str) -> EntityEmbeddingEncoder:
    return EntityEmbeddingEncoder(inputCols=columns, labelCol=label, verbose=False)


def compare_with_ordinal() -> None:
    print("| Data | Learner | Ordinal codes | Embeddings |\n|---|---|---|---|")
    for name, (label, columns) in TASKS.items():
        data = load_dataset(name)
        columns = columns or list(data.columns.drop(label))
        scores = []
        for train, test in ShuffleSplit(3, test_size=0.2, random_state=0).split(data):
            train, test = data.iloc[train], data.iloc[test]
            for stage in (OrdinalEncoder(inputCols=columns), create_embedding_stage(columns, label)):
                model = fit_stage(stage, train)
                split = model.matrix(train), train[label], model.matrix(test), test[label]
                scores.append([compute_score(learners, *split) for learners in LEARNERS.values()])
        for learner, codes, vectors in zip(LEARNERS, np.mean(scores[::2], axis=0), np.mean(scores[1::2], axis=0)):
            print(f"| {name} | {learner} | {codes:.3f} | {vectors:.3f} |", flush=True)


def evaluate_breast_cancer() -> None:
    data = load_dataset("breast-cancer", header=None, quotechar="'", dtype=str).add_prefix("c")
    *columns, label = data.columns
    print("\n| Input | Width | Accuracy | AUC |\n|---|---|---|---|")
    stages = {"ordinal": OrdinalEncoder(inputCols=columns), "one-hot": OneHotEncoder(inputCols=columns)}
    for name, stage in (stages | {"embedded": create_embedding_stage(columns, label)}).items():
        scores = []
        for train, test in ShuffleSplit(10, test_size=0.33, random_state=0).split(data):
            train, test = data.iloc[train], data.iloc[test]
            model = fit_stage(stage, train).withParams(outputType="columns")
            x_train, x_test = (model.transform(rows)[model.column_names] for rows in (train, test))
            network = MLPClassifier([10], alpha=1, batch_size=16, max_iter=100, random_state=0)
            network = make_pipeline(StandardScaler(), network).fit(x_train, train[label])
            probabilities = network.predict_proba(x_test)[:, 1]
            scores.append([network.score(x_test, test[label]), roc_auc_score(test[label], probabilities)])
        accuracy, auc = pd.DataFrame(scores).mean()
        print(f"| {name} | {len(fit_stage(stage, data).featureNames())} | {accuracy:.1%} | {auc:.3f} |", flush=True)


def compare_worker_counts() -> None:
    print("\n| Workers | Held-out loss on MovieLens, by seed |\n|---|---|")
    with open_session({"master": "local[2]"}, use_delta=False) as spark:
        ratings = spark.createDataFrame(load_dataset("movielens_ratings"))
        stage = create_embedding_stage(["userId", "movieId"], "rating")
        for worker_count in (1, 2):
            models = [stage.setParams(numWorkers=worker_count, seed=seed).fit(ratings) for seed in range(3)]
            print(f"| {worker_count} |", ", ".join(f"{model.history()['held_out'].min():.3f}" for model in models), "|")


if __name__ == "__main__":
    compare_with_ordinal()
    compare_worker_counts()
    evaluate_breast_cancer()
