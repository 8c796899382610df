"""`ConvolutionalEncoder`."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from helpers import fit_locally
from sklearn.metrics import r2_score, roc_auc_score

from catspark import ConvolutionalEncoder


@pytest.mark.parametrize(
    ("layout", "label_type", "epoch_count"),
    [("edlt", "binary", 6), ("edlt", "multiclass", 6), ("tiled", "continuous", 12)],
)
def test_network_predicts_a_nonlinear_label(layout, label_type, epoch_count):
    values = np.random.default_rng(0).random((900, 4))
    signal = 50 + 10 * np.abs(values[:, 0] - values[:, 1])
    classes = np.digitize(signal, [52, 55]).astype(str)
    labels = {"binary": signal > 53, "multiclass": classes, "continuous": signal}[label_type]
    data = pd.DataFrame(values, columns=list("abcd")).assign(label=labels)
    stage = ConvolutionalEncoder(inputCols=list("abcd"), layout=layout, maxIter=epoch_count, verbose=False)
    model = fit_locally(stage, data[:700])
    assert model.matrix(data[700:]).shape == (200, 50)
    predictions = model.withParams(predict=True).matrix(data[700:])
    compute_score = r2_score if label_type == "continuous" else partial(roc_auc_score, multi_class="ovr")
    assert compute_score(labels[700:], predictions.squeeze()) > 0.85


def test_network_trains_on_out_of_fold_values():
    random = np.random.default_rng(0)
    data = pd.DataFrame({"id": range(2000), "shop": random.integers(0, 1000, 2000).astype(str)})
    data["label"] = random.integers(0, 2, 2000)
    stage = ConvolutionalEncoder(inputCols=["shop"], smoothing=1, predict=True, maxIter=4, verbose=False)
    model = fit_locally(stage, data)
    assert model.history()["held_out"].min() > 0.66
    assert roc_auc_score(data["label"], model.matrix(data)) == pytest.approx(0.5, abs=0.05)
