"""Measure how well the features of `in-sample` encoders predict random labels on their own training rows.

The score is the AUC of a cross-validated logistic regression, since any wide feature vector fits its rows in-sample.
"""

import sys

import numpy as np
import pandas as pd
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from catspark.models.base.encoding import Encoding
from catspark.models.encodings import Convolutional, Edlt, EntityEmbedding, Sequence
from catspark.models.runtime.fitting import fit_local

COLUMNS = ["shop", "item", "x0", "x1", "x2", "x3"]
ENCODINGS = {
    "EntityEmbeddingEncoder": EntityEmbedding(inputCols=COLUMNS[:2], verbose=False),
    "SequenceEncoder": Sequence(inputCol="code", labelCol="label", verbose=False),
    "ConvolutionalEncoder": Convolutional(inputCols=COLUMNS, verbose=False),
    "EDLTEncoder": Edlt(inputCols=COLUMNS),
}


def create_rows(seed: int, row_count: int) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    categories = {name: rng.integers(0, row_count // 3, row_count).astype(str) for name in COLUMNS[:2]}
    numbers = {name: rng.normal(size=row_count) for name in COLUMNS[2:]}
    events = {"code": rng.integers(0, row_count, (row_count, 4)).tolist(), "time": [[1, 2, 3, 4]] * row_count}
    labels = rng.integers(0, 2, row_count)
    return pd.DataFrame({"id": range(row_count), "label": labels} | categories | numbers | events)


def measure_auc(encoding: Encoding, seed: int, row_count: int) -> tuple[float, bool]:
    """Return the AUC, and whether training kept an epoch."""
    rows = create_rows(seed, row_count)
    model = fit_local(encoding.model_copy(update={"seed": seed}), rows)
    learner = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    auc = cross_val_score(learner, model.matrix(rows), rows["label"], scoring="roc_auc").mean()
    return auc, "iterative" in encoding.tags and not model.history()["kept"][0]


def main() -> None:
    torch.set_num_threads(1)
    seed_count = int(sys.argv[1]) if len(sys.argv) > 1 else 20
    print("| Encoder | Mean AUC | Greatest AUC | Fits that kept a trained epoch |\n|---|---|---|---|")
    for name, encoding in ENCODINGS.items():
        aucs, is_trained = zip(*(measure_auc(encoding, seed, 3000) for seed in range(seed_count)))
        print(f"| `{name}` | {np.mean(aucs):.3f} | {max(aucs):.3f} | {sum(is_trained)} of {seed_count} |", flush=True)


if __name__ == "__main__":
    main()
