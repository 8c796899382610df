"""`SequenceEncoder`."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import fit_locally
from local_models import save_locally
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from synthetic_data import create_sequence_encoder, create_sequences

from catspark import CatsparkError, CodeCountEncoder
from catspark.models import load

TRAIN, TEST = create_sequences(0, 1500), create_sequences(1, 300)


def compute_test_auc(model, label):
    classifier = LogisticRegression().fit(model.matrix(TRAIN), TRAIN[label])
    return roc_auc_score(TEST[label], classifier.decision_function(model.matrix(TEST)))


@pytest.mark.parametrize("method", ["gru", "attention", "lstm_cnn"])
def test_order_is_learned_and_padding_is_ignored(method):
    model = fit_locally(create_sequence_encoder(labelCol="first", method=method, maxIter=4), TRAIN)
    assert compute_test_auc(model, "first") > 0.95
    unpadded = [model.matrix(row)[0] for row in TEST[:12].to_dict("records")]
    assert_allclose(unpadded, model.matrix(TEST)[:12], atol=1e-6)


def test_code_counts_cannot_predict_the_order():
    """This is the baseline for the AUC of the networks."""
    assert compute_test_auc(fit_locally(CodeCountEncoder(inputCol="code", dateCol="date"), TRAIN), "first") < 0.6


def test_numeric_and_context_columns_reach_the_network():
    train, test = (rows.assign(label=rows["high"] ^ (rows["ward"] == "x")) for rows in (TRAIN, TEST))
    stage = create_sequence_encoder(labelCol="label", method="gru", learningRate=0.01)
    model = fit_locally(stage.setParams(numericCols=["value"], contextCols=["ward"]), train)
    assert LogisticRegression().fit(model.matrix(train), train["label"]).score(model.matrix(test), test["label"]) > 0.85


def test_reconstruction_error_is_higher_for_shuffled_sequences():
    codes = [list("abcdefgh")[n % 4 : n % 4 + 5] for n in range(600)]
    rows = pd.DataFrame({"code": codes, "time": [list(range(5))] * 600, "date": 9})
    model = fit_locally(create_sequence_encoder(errorCol="error", maxIter=25, learningRate=0.01), rows)
    shuffled = rows[:40].assign(time=[np.random.default_rng(seed).permutation(5).tolist() for seed in range(40)])
    assert model.transform(rows)["error"].max() < model.transform(shuffled)["error"].quantile(0.1)


def test_only_the_latest_events_before_the_date_are_read():
    model = fit_locally(create_sequence_encoder(maxLength=3, maxIter=1), TRAIN[:200])

    def encode_events(codes, times):
        return model.matrix({"code": codes, "time": times, "date": 5})

    expected = encode_events(["A", "c", "B"], [2, 3, 3])
    assert_array_equal(encode_events(list("dBeAcd"), [1, 3, 5, 2, 3, 8]), expected)
    assert not np.allclose(encode_events(["c", "A", "B"], [2, 3, 3]), expected)
    assert_array_equal(encode_events(["A"], [5]), encode_events(None, None))


def test_code_embeddings_are_initialized_from_a_table(tmp_path):
    vectors, path = np.random.default_rng(0).normal(size=(3, 5)).astype(np.float32), str(tmp_path / "codes.parquet")
    pq.write_table(pa.table({"key": ["A", "B", "alias"], "vector": vectors[[0, 1, 0]].tolist()}), path)
    model = fit_locally(create_sequence_encoder(tables=[path], freeze=True, labelCol="first", maxIter=2), TRAIN)
    assert_array_equal(dict(zip(*model.table("code").to_pydict().values()))["B"], vectors[1])
    assert_array_equal(*(model.matrix({"code": [code, "c"], "time": [1, 2], "date": 5}) for code in ("A", "alias")))


NEGLIGIBLE_TRAINING = {"labelCol": "high", "maxIter": 1, "learningRate": 1e-9, "freeze": True}


@pytest.fixture(scope="module")
def pretrained():
    return create_sequence_encoder(labelCol="first", method="gru", numericCols=["value"], maxIter=6).fit(TRAIN)


def test_fine_tuning_starts_from_the_fitted_weights(pretrained):
    tuned = pretrained.fineTune(TRAIN, **NEGLIGIBLE_TRAINING)
    assert_allclose(tuned.local.matrix(TEST), pretrained.local.matrix(TEST), atol=1e-4)


def test_fine_tuning_learns_another_label(pretrained, tmp_path):
    save_locally(pretrained.fineTune(TRAIN, labelCol="high", maxIter=10), tmp_path / "tuned")
    assert compute_test_auc(load(tmp_path / "tuned"), "high") > 0.95 > compute_test_auc(pretrained.local, "high")


def test_warm_start_loads_the_weights_of_a_saved_model(pretrained, tmp_path):
    save_locally(pretrained, path := str(tmp_path / "pretrained"))
    stage = create_sequence_encoder(method="gru", numericCols=["value"], warmStart=path, **NEGLIGIBLE_TRAINING)
    assert_allclose(fit_locally(stage, TRAIN).matrix(TRAIN), pretrained.local.matrix(TRAIN), atol=1e-4)
    with pytest.raises(CatsparkError, match="warmStart's network differs"):
        fit_locally(stage.setHiddenUnits(5), TRAIN)


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"labelCol": "first", "errorCol": "e"}, "only the autoencoder has an error"),
        ({"labelCol": "ward", "contextCols": ["ward"]}, "the label 'ward' is among the inputs"),
        ({"dateCol": "early"}, "no row has an event"),
        ({"numericCols": ["short"]}, "differ in length"),
    ],
)
def test_invalid_params_are_rejected(params, message):
    with pytest.raises(CatsparkError, match=message):
        fit_locally(create_sequence_encoder(**params), TRAIN[:50].assign(early=0, short=[[1.0]] * 50))
