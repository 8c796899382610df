"""Array inputs and shared vocabularies in `EntityEmbeddingEncoder`."""

import numpy as np
import pyarrow as pa
import pytest
from local_models import save_locally
from numpy.testing import assert_allclose, assert_array_equal

from catspark import CatsparkError, EntityEmbeddingEncoder
from catspark.models import load

RANDOM = np.random.default_rng(0)
HISTORIES = [RANDOM.integers(0, 12, size).tolist() for size in RANDOM.integers(0, 7, 1500)]
LABELS = [float(np.mean([item % 2 for item in history[-3:]])) if history else 0.5 for history in HISTORIES]
ROWS = pa.table({"item": RANDOM.integers(0, 14, 1500), "history": HISTORIES, "label": LABELS})


def fit_model(**params):
    defaults = {"inputCols": ["item", "history"], "dim": 4, "hiddenUnits": [16], "maxIter": 3, "verbose": False}
    return EntityEmbeddingEncoder(**defaults | params).fit(ROWS)


@pytest.mark.parametrize("bucket_count", [None, 64])
@pytest.mark.parametrize("pooling", ["mean", "sum", "max"])
def test_array_is_pooled_from_the_shared_vectors_of_its_last_items(pooling, bucket_count):
    model = fit_model(sharedVocabulary=True, maxLength=3, pooling=pooling, numFeatures=bucket_count, maxIter=1).local
    vectors, zeros = np.hsplit(model.matrix(pa.table({"item": range(12), "history": [None] * 12})), 2)
    assert vectors.all() and not zeros.any()
    expected = [getattr(vectors[items[-3:]], pooling)(axis=0) if items else zeros[0] for items in HISTORIES]
    assert_allclose(np.hsplit(model.matrix(ROWS), 2)[1], expected, atol=1e-6)


@pytest.mark.parametrize("is_shared", [False, True])
def test_item_vectors_are_learned_from_arrays(is_shared):
    model = fit_model(sharedVocabulary=is_shared, maxLength=3)
    assert model.history()["held_out"].min() < 0.1
    assert {int(level) % 2 for level in model.neighbours("history", 3, 4)["level"]} == {1}


def test_model_of_an_atomic_column_pools_another_column_after_loading(tmp_path):
    model = fit_model(inputCols=["item"], maxIter=1)
    vectors = model.local.matrix(pa.table({"item": [1, 2]}))
    save_locally(model.setInputCols(["basket", "last"]), tmp_path)
    actual = load(tmp_path).matrix({"basket": [1, 2], "last": 2})
    assert_allclose(actual[0], np.append(vectors.mean(axis=0), vectors[1]), atol=1e-6)


def test_reordered_inputs_keep_their_vectors_unless_they_have_initial_tables():
    model = fit_model(maxIter=1).local
    assert_array_equal(model.withParams(inputCols=["history", "item"]).matrix(ROWS), np.roll(model.matrix(ROWS), 4, 1))
    pretrained = fit_model(maxIter=1, tables=[model.table("item"), None]).local
    with pytest.raises(CatsparkError, match="differs from the fitted value"):
        pretrained.withParams(inputCols=["history", "item"])
