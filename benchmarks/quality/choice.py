"""Compare held-out scores of `TableEncoder`'s automatic selection with scikit-learn and skrub, with default params."""

import argparse
import warnings
from collections.abc import Callable
from itertools import product
from typing import Any

import pandas as pd
import skrub
from pandas.api.types import is_numeric_dtype
from scoring import BOOSTING, LINEAR, compute_score, fit_stage, load_dataset
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GroupKFold, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, TargetEncoder

from catspark import NGramEncoder, OneHotEncoder, TableEncoder

FeatureSplit = tuple[Any, Any]


def load_nsl_kdd() -> pd.DataFrame:
    data = load_dataset("nsl_kdd_train").drop(columns="difficulty")
    return data.assign(label=data["label"] != "normal")


def load_movielens() -> pd.DataFrame:
    return load_dataset("movielens_ratings").merge(load_dataset("movielens_movies"))


# The loader, the label column, and a predicate for the integer columns that scikit-learn must treat as categories.
TASKS: dict[str, tuple[Callable[[], pd.DataFrame], str, Callable[[str], bool]]] = {
    "Amazon": (lambda: load_dataset("amazon_employee_access"), "ACTION", lambda name: True),
    "Open Payments": (lambda: load_dataset("open_payments"), "status", lambda name: False),
    "Salaries": (lambda: load_dataset("employee_salaries"), "current_annual_salary", lambda name: False),
    "MovieLens": (load_movielens, "rating", lambda name: name.endswith("Id")),
    "Adult": (lambda: load_dataset("adult_train"), "income", lambda name: False),
    "Car": (lambda: load_dataset("car"), "class", lambda name: False),
    "Mushroom": (lambda: load_dataset("mushroom"), "edibility", lambda name: False),
    "NSL-KDD": (load_nsl_kdd, "label", lambda name: False),
}


def encode_with_catspark(stage: Any, train: pd.DataFrame, test: pd.DataFrame, label: str) -> FeatureSplit:
    model = fit_stage(stage, train)
    return model.matrix(train), model.matrix(test.drop(columns=label))


def encode_with_reference(reference: Any, train: pd.DataFrame, test: pd.DataFrame, label: str) -> FeatureSplit:
    x_train = reference.fit_transform(train.drop(columns=label), train[label])
    return x_train, reference.transform(test.drop(columns=label))


def compute_scores(name: str, with_references: bool) -> pd.Series:
    load_data, label, is_categorical = TASKS[name]
    data, records = load_data(), []
    categories = [key for key in data.columns.drop(label) if not is_numeric_dtype(data[key]) or is_categorical(key)]
    target_type = "continuous" if data[label].dtype == float else "auto"
    target = make_column_transformer((TargetEncoder(target_type=target_type), categories), remainder="passthrough")
    for train, test in KFold(5, shuffle=True, random_state=0).split(data):
        train, test, scores = data.iloc[train], data.iloc[test], {}
        for model, learners in (("trees", BOOSTING), ("linear", LINEAR)):
            x_train, x_test = encode_with_catspark(TableEncoder(labelCol=label, downstream=model), train, test, label)
            scores[f"{model}: catspark"] = compute_score(learners, x_train, train[label], x_test, test[label])
        references = {"scikit-learn": target, "skrub": skrub.TableVectorizer()} if with_references else {}
        for title, reference in references.items():
            x_train, x_test = encode_with_reference(reference, train, test, label)
            scores[f"trees: {title}"] = compute_score(BOOSTING, x_train, train[label], x_test, test[label])
            scaled = [make_pipeline(SimpleImputer(), StandardScaler(), learner) for learner in LINEAR]
            scores[f"linear: {title}"] = compute_score(scaled, x_train, train[label], x_test, test[label])
        records.append(scores)
    return pd.DataFrame(records).mean().sort_index(ascending=False)


def evaluate_ngrams() -> None:
    """Score a linear model on the multi-valued column alone, with the best of four penalties for each encoder."""
    payments, ratings = TASKS["Open Payments"][0](), load_movielens()
    shuffled = KFold(5, shuffle=True, random_state=0)
    paths, sets = ("status", "Physician_Specialty", "adjacent"), ("rating", "genres", "combinations")
    for title, data, splits, (label, column, mode) in [
        ("Open Payments", payments, shuffled.split(payments), paths),
        ("Open Payments, trained on a fifth", payments, (pair[::-1] for pair in shuffled.split(payments)), paths),
        ("MovieLens", ratings, shuffled.split(ratings), sets),
        ("MovieLens, new films", ratings, GroupKFold(5).split(ratings, groups=ratings["movieId"]), sets),
    ]:
        ngram_stage, records = NGramEncoder(inputCol=column, separator="|", mode=mode, maxN=3), []
        for (train, test), stage in product(splits, (OneHotEncoder(inputCol=column), ngram_stage)):
            train, test = data.iloc[train], data.iloc[test]
            x_train, x_test = encode_with_catspark(stage, train, test, label)
            for penalty in (0.3, 3, 30, 300):
                learners = LogisticRegression(C=1 / penalty, max_iter=300), Ridge(penalty)
                score = compute_score(learners, x_train, train[label], x_test, test[label])
                records.append((type(stage).__name__, penalty, score))
        print(title, pd.DataFrame(records).groupby([0, 1])[2].mean().groupby(level=0).max().round(4).to_dict())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=[*TASKS, "n-grams"])
    parser.add_argument("--no-references", action="store_true")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    for task in options.tasks:
        if task == "n-grams":
            evaluate_ngrams()
        else:
            print(task, compute_scores(task, not options.no_references).round(4).to_dict(), flush=True)


if __name__ == "__main__":
    main()
