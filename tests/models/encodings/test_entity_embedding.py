"""`EntityEmbeddingEncoder`."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import fit_locally
from local_models import save_locally
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import scale
from synthetic_data import create_shop_revenue

from catspark import CatsparkError, EmbeddingLookup, EntityEmbeddingEncoder, TableEncoder
from catspark.models.base import training_job


def create_encoder(**params):
    return EntityEmbeddingEncoder(**{"inputCols": ["shop", "day"], "maxIter": 3} | params)


def compute_validation_loss(data, **params):
    return fit_locally(create_encoder(**params), data).history()["held_out"].min()


@pytest.mark.parametrize("label", ["label", "label > 2.5", "(label > 2.5) * 5", "multiclass"])
@pytest.mark.parametrize("bucket_count", [None, 50])
def test_vectors_encode_the_effect_on_the_label(label, bucket_count):
    data, shops = create_shop_revenue(), pd.DataFrame({"shop": range(60), "day": 0})
    data["label"] = "kind" + (data["shop"] % 4).astype(str) if label == "multiclass" else data.eval(label)
    vectors = fit_locally(create_encoder(dim=4, numFeatures=bucket_count, batchSize=256), data).matrix(shops)
    assert vectors.shape == (60, 12 if bucket_count else 8)
    assert cross_val_score(KNeighborsRegressor(3), vectors, shops["shop"] % 4).mean() > 0.6


def test_training_stops_early_keeps_the_best_epoch_and_logs_progress(capfd):
    data = create_shop_revenue()
    model = create_encoder(maxIter=100).fit(data)
    history = model.history()
    assert history["kept"].idxmax() == history["held_out"].idxmin() == len(history) - 4 < 50
    assert history["held_out"].min() == pytest.approx(0.25 / data["label"].var(), rel=0.25)
    assert "EntityEmbeddingEncoder: epoch 2, loss 0." in capfd.readouterr().err
    assert [int(level) % 4 for level in model.neighbours("shop", 3, count=5)["level"]] == [3] * 5


def test_numeric_columns_and_weights_reach_the_network():
    data = create_shop_revenue().assign(price=lambda rows: 1e9 + 1000 * rows["label"], w=lambda rows: rows["id"] % 2)
    data.loc[::100, "price"] = np.nan
    assert compute_validation_loss(data, numericCols=["price"]) < 0.03
    corrupted = data.assign(label=data["label"].where(data["w"] > 0, -data["label"]))
    assert compute_validation_loss(corrupted, weightCol="w") < 0.25


def test_unseen_vector_is_learned_from_rare_levels():
    data = create_shop_revenue().assign(label=0.0)
    data.loc[:999, ["shop", "label"]] = np.stack([1000 + np.arange(1000), np.ones(1000)], axis=1)
    model = fit_locally(create_encoder(inputCols=["shop"]), data)
    regressor = LinearRegression().fit(model.matrix(data), data["label"])
    assert regressor.predict(model.matrix({"shop": "unseen"})) > 0.7


@pytest.mark.parametrize("seed", range(3))
def test_random_labels_leak_no_more_than_with_random_vectors(seed):
    random = np.random.default_rng(seed)
    data = pd.DataFrame({name: random.integers(0, 3000, 10_000) for name in ("shop", "day")})
    data["label"] = random.integers(0, 2, 10_000)
    trained = fit_locally(create_encoder(maxIter=30, seed=seed), data).matrix(data)
    untrained = np.hstack([random.normal(size=(3000, trained.shape[1] // 2))[data[name]] for name in ("shop", "day")])

    def compute_training_auc(features):
        classifier = LogisticRegression().fit(features := scale(features), data["label"])
        return roc_auc_score(data["label"], classifier.decision_function(features))

    assert compute_training_auc(trained) <= compute_training_auc(untrained) + 0.03


@pytest.mark.parametrize("freeze", [True, False])
def test_vectors_are_initialized_from_a_table(freeze, tmp_path):
    keys, vectors = [*range(10, 60), 777], np.random.default_rng(0).normal(size=(51, 3)).astype(np.float32)
    pq.write_table(pa.table({"key": keys, "vector": list(vectors)}), path := str(tmp_path / "shops.parquet"))
    model = fit_locally(create_encoder(tables=[path, None], freeze=freeze, maxLevels=30), create_shop_revenue())
    actual = model.matrix(pd.DataFrame({"shop": keys, "day": 0}))[:, :3]
    assert_array_equal(actual[-1], vectors[-1])
    assert (actual == vectors).all() == freeze
    assert np.corrcoef(actual.ravel(), vectors.ravel())[0, 1] > 0.5
    assert abs(model.matrix({"shop": "unseen", "day": 0})[0, :3]).max() > 0.15


def test_exported_table_and_saved_model_are_lookup_sources(tmp_path):
    data = create_shop_revenue(500).astype({"shop": "Int64"})
    data.loc[:20, "shop"] = None
    model = TableEncoder(encoders=[create_encoder(maxIter=2, minCount=8, numericCols=["id"])]).fit(data)
    save_locally(model, tmp_path / "model" / "v1")  # A job saves its model in this layout.
    pq.write_table(model.table("shop"), tmp_path / "shop.parquet")
    tables = [str(tmp_path / "shop.parquet"), {"path": str(tmp_path / "model"), "column": "day"}]
    rows = pd.DataFrame({"id": range(63), "shop": [*map(str, range(62)), None], "day": 1})
    lookup = EmbeddingLookup(inputCols=["shop", "day"], tables=tables).local
    assert lookup.column_names == model.local.column_names
    assert_array_equal(lookup.matrix(rows), model.local.matrix(rows))


def test_sorted_input_in_several_shuffle_windows_reaches_the_same_loss(monkeypatch):
    data = create_shop_revenue(20_000).sort_values("label")
    expected = compute_validation_loss(data)
    monkeypatch.setattr(training_job, "_CHUNK_ROWS", 100)
    monkeypatch.setattr(training_job, "_WINDOW_BYTES", 100_000)
    assert_allclose(compute_validation_loss(data), expected, rtol=0.1)


def test_invalid_params_are_rejected(tmp_path):
    (tmp_path / "words.txt").write_text("tea 1 2")
    tables = [str(tmp_path / "words.txt"), None]
    for params, message in [
        ({"numericCols": ["label"]}, "the label 'label' is among the inputs"),
        ({"tables": tables[:1]}, "tables requires one entry per input"),
        ({"tables": tables, "dim": 5}, "dim is 5, but the table for 'shop' is 2 wide"),
        ({"tables": tables}, "no level of 'shop' is a key of its table"),
    ]:
        with pytest.raises(CatsparkError, match=message):
            fit_locally(create_encoder(**params), create_shop_revenue())


def test_model_rejects_another_dim_and_neighbors_of_an_unseen_level():
    model = fit_locally(create_encoder(maxIter=1), create_shop_revenue())
    with pytest.raises(CatsparkError, match="fit again"):
        model.withParams(dim=3)
    with pytest.raises(CatsparkError, match="'never' has no vector of its own in 'shop'"):
        model.neighbours("shop", "never")
