"""Reproduce the published experiments and compare their encoders with each other, as Markdown tables."""

import sys
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import numpy as np
import pandas as pd
import torch
from scipy.sparse import issparse
from scoring import BOOSTING, LINEAR, compute_score, load_dataset
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import catspark as cs

Results = Iterator[tuple[str, str, float]]
"""The row header, the column header and the score of one run."""

STAGE_FACTORIES: dict[str, Callable[[], Any]] = {
    "ordinal": lambda: cs.OrdinalEncoder(order="alphabetical"),
    "one-hot": cs.OneHotEncoder,
    "binary": lambda: cs.BinaryEncoder(order="alphabetical"),
    "sum": cs.ContrastEncoder,
    "Helmert": lambda: cs.ContrastEncoder(contrast="helmert"),
    "polynomial": lambda: cs.ContrastEncoder(contrast="polynomial"),
    "backward difference": lambda: cs.ContrastEncoder(contrast="difference"),
}
CAR_LEVEL_ORDER = ["small", "low", "2", "3", "4", "med", "big", "high", "vhigh", "5more", "more"]


def compute_features(stage: Any, train: pd.DataFrame, *tests: pd.DataFrame) -> list[np.ndarray]:
    model = stage.fit(train).local
    matrices = [model.matrix(train), *(model.matrix(test.drop(columns="label")) for test in tests)]
    return [matrix.toarray() if issparse(matrix) else matrix for matrix in matrices]


def load_labeled(name: str, label: str) -> pd.DataFrame:
    return load_dataset(name).rename(columns={label: "label"}).reset_index(names="id")


def get_input_columns(data: pd.DataFrame) -> list[str]:
    return list(data.columns.drop(["id", "label"]))


def evaluate_car(seed: int) -> Results:
    """Reproduce Potdar, Pardawala and Pai (2017)."""
    data = load_labeled("car", "class")
    train, test = train_test_split(data, test_size=0.3, random_state=seed)
    orders = {column: sorted(data[column].unique(), key=CAR_LEVEL_ORDER.index) for column in get_input_columns(data)}
    factories = STAGE_FACTORIES | {"ordinal, in the true order": lambda: cs.OrdinalEncoder(order=orders)}
    for name, create_stage in factories.items():
        x_train, x_test = compute_features(create_stage().setInputCols(get_input_columns(data)), train, test)
        network = MLPClassifier([10], solver="lbfgs", max_iter=300, random_state=seed).fit(x_train, train["label"])
        yield name, "accuracy", network.score(x_test, test["label"])


def evaluate_nsl_kdd(seed: int) -> Results:
    """Reproduce Naseer and Saleem (2018): attack detection, trained on the official 20% of the training set."""
    parts = "train_20percent", "test", "test_21"
    datasets = (load_labeled(f"nsl_kdd_{part}", "label").drop(columns="difficulty") for part in parts)
    train, *tests = (rows.assign(label=(rows["label"] != "normal") * 1) for rows in datasets)
    categories = ["protocol_type", "service", "flag"]
    numbers = [column for column in get_input_columns(train) if column not in categories]
    other_factories = {
        "hashing": lambda: cs.HashingEncoder(numFeatures=8),
        "count": cs.CountEncoder,
        "target": cs.TargetEncoder,
    }
    for name, create_stage in (STAGE_FACTORIES | other_factories | {"leave-one-out": cs.LeaveOneOutEncoder}).items():
        encoder = create_stage().setInputCols(categories)
        stage = cs.TableEncoder(encoders=[encoder], numericCols=numbers, outputCol="all")
        x_train, *x_test = compute_features(stage, train, *tests)
        forest = RandomForestClassifier(50, random_state=seed).fit(x_train, train["label"])
        for title, rows, test in zip(("Test+", "Test-21"), x_test, tests):
            yield f"{name}, forest", title, forest.score(rows, test["label"])
    train, *tests = (
        pd.DataFrame(rows).add_prefix("x").assign(label=original["label"])
        for rows, original in zip([x_train, *x_test], [train, *tests])
    )
    stage = cs.ConvolutionalEncoder(inputCols=list(train.columns[:-1]), layout="tiled", predict=True)
    model = stage.setParams(maxIter=5, seed=seed, verbose=False).fit(train).local
    for title, test in zip(("Test+", "Test-21"), tests):
        yield "leave-one-out, 32 × 32 images, CNN", title, np.mean((model.matrix(test)[:, 0] > 0.5) == test["label"])


def evaluate_edlt(fold: int) -> Results:
    """Reproduce Han, Zhu and Li (2018): accuracy over five stratified folds."""
    vowel = load_labeled("vowel", "class").drop(columns=["is_test", "speaker", "sex"])
    wall_following = load_labeled("wall_following_24", "OUTPUT")
    for title, data, epochs in (("wall-following", wall_following, 15), ("vowel", vowel, 120)):
        splits = list(StratifiedKFold(5, shuffle=True, random_state=0).split(data, data["label"]))
        train, test = (data.iloc[indices] for indices in splits[fold])
        for layout in ("edlt", "label", "random"):
            stage = cs.ConvolutionalEncoder(
                inputCols=get_input_columns(data), layout=layout, labelType="multiclass", predict=True
            )
            model = stage.setParams(maxIter=epochs, patience=20, seed=fold, verbose=False).fit(train).local
            yield layout, title, np.mean(np.unique(data["label"])[model.matrix(test).argmax(axis=1)] == test["label"])
        forest = RandomForestClassifier(random_state=fold).fit(train[get_input_columns(data)], train["label"])
        yield "no image: a random forest", title, forest.score(test[get_input_columns(data)], test["label"])


def evaluate_selection(seed: int) -> Results:
    """Compute the AUC of a linear and of a boosted model, on the categories of three data sets."""
    adult = load_labeled("adult_train", "income")
    datasets = {
        "Car": load_labeled("car", "class"),
        "Adult": adult[["id", *adult.select_dtypes(exclude="number")]],
        "Amazon": load_labeled("amazon_employee_access", "ACTION"),
    }
    for title, data in datasets.items():
        train, test = train_test_split(data.astype(dict.fromkeys(get_input_columns(data), str)), random_state=seed)
        params = {"seed": seed, "verbose": False}
        stages = {
            "target": cs.TargetEncoder(),
            "GEL": cs.GELEncoder(labelCol="label"),
            "EDLT and its CNN": cs.ConvolutionalEncoder(maxIter=10 if len(data) > 5000 else 30, **params),
            "entity embeddings": cs.EntityEmbeddingEncoder(**params),
            "hash embeddings": cs.EntityEmbeddingEncoder(numFeatures=1000, **params),
        }
        for name, stage in stages.items():
            x_train, x_test = compute_features(stage.setInputCols(get_input_columns(data)), train, test)
            linear = [make_pipeline(StandardScaler(), learner) for learner in LINEAR]
            for model, learners in (("linear", linear), ("boosted", BOOSTING)):
                score = compute_score(learners, x_train, train["label"], x_test, test["label"])
                yield name, f"{title}, {model}", score


# The function and the number of runs of each experiment.
EXPERIMENTS = {
    "car": (evaluate_car, 10),
    "nsl_kdd": (evaluate_nsl_kdd, 3),
    "edlt": (evaluate_edlt, 5),
    "selection": (evaluate_selection, 3),
}


def run_experiment(experiment: Callable[[int], Results], seed: int) -> list[tuple[str, str, float]]:
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    with threadpool_limits(1):
        return list(experiment(seed))


def main() -> None:
    with ProcessPoolExecutor() as pool:
        runs = {}
        for experiment, run_count in (EXPERIMENTS[name] for name in sys.argv[1:] or EXPERIMENTS):
            runs[experiment] = [pool.submit(run_experiment, experiment, seed) for seed in range(run_count)]
        for experiment, futures in runs.items():
            results = pd.DataFrame(result for future in futures for result in future.result())
            cells = results.pivot_table(2, 0, 1, lambda scores: f"{scores.mean():.3f} ± {scores.std():.3f}", sort=False)
            print(f"\n{experiment.__doc__}\n\n| | {' | '.join(cells.columns)} |\n|---|{'---|' * len(cells.columns)}")
            print("\n".join(f"| {' | '.join(row)} |" for row in cells.itertuples()), flush=True)


if __name__ == "__main__":
    main()
