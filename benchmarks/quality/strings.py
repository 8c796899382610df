"""Compare held-out boosting scores of the dirty-string encoders with those of skrub, all with default params.

The arguments select rows of `ENCODERS`.
"""

import sys
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import skrub
from scoring import BOOSTING, compute_score, fit_stage, load_dataset
from sklearn.model_selection import KFold

import catspark

TASKS = {
    "employee_salaries": ("current_annual_salary", ["employee_position_title", "division"]),
    "open_payments": ("status", ["Physician_Specialty", "Name_of_Associated_Covered_Drug_or_Biological1"]),
}
ENCODERS = {
    "StringEncoder": (catspark.StringEncoder, partial(skrub.StringEncoder, random_state=0)),
    "MinHashEncoder": (catspark.MinHashEncoder, skrub.MinHashEncoder),
    "SimilarityEncoder": (catspark.SimilarityEncoder, partial(skrub.SimilarityEncoder, dtype=np.float32)),
    # skrub keeps 30 components by default.
    "TextEmbeddingEncoder": (partial(catspark.TextEmbeddingEncoder, dim=30), partial(skrub.LLMEncoder, random_state=0)),
}
"""Each encoder, with its counterpart in skrub."""


def encode_with_skrub(encoder: Any, train: pd.Series, test: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    if isinstance(encoder, skrub.SimilarityEncoder):
        train, test = train.fillna("").to_frame(), test.fillna("").to_frame()
    return np.asarray(encoder.fit_transform(train)), np.asarray(encoder.transform(test))


def main() -> None:
    print("| Data | Encoder | catspark | skrub |\n|---|---|---|---|")
    for name, (label, columns) in TASKS.items():
        data = load_dataset(name)
        for encoder in sys.argv[1:] or ENCODERS:
            (create_stage, create_reference), scores, skrub_scores = ENCODERS[encoder], [], []
            for train, test in KFold(3, shuffle=True, random_state=0).split(data):
                train, test = data.iloc[train], data.iloc[test]
                model = fit_stage(create_stage(inputCols=columns), train)
                x_train, x_test = model.matrix(train), model.matrix(test)
                scores.append(compute_score(BOOSTING, x_train, train[label], x_test, test[label]))
                blocks = (encode_with_skrub(create_reference(), train[column], test[column]) for column in columns)
                x_train, x_test = map(np.hstack, zip(*blocks))
                skrub_scores.append(compute_score(BOOSTING, x_train, train[label], x_test, test[label]))
            print(f"| {name} | {encoder} | {np.mean(scores):.4f} | {np.mean(skrub_scores):.4f} |", flush=True)


if __name__ == "__main__":
    main()
