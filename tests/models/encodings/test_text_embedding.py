"""`TextEmbeddingEncoder` without Spark, against sentence-transformers and scikit-learn."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import torch
from helpers import fit_locally
from language_models import HUB_MODEL, TEXTS, embed_with_reference, write_static_model
from local_models import save_locally
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.decomposition import PCA

from catspark import CatsparkError, TableEncoder, TextEmbeddingEncoder
from catspark.models import load
from catspark.models.algorithms.text import language_model, vector_cache
from catspark.models.algorithms.text.vector_cache import VectorCache
from catspark.models.core.filesystem import ArrowPath, PathResolver
from catspark.models.encodings import text_embedding
from catspark.models.runtime.comparison import rank_encoders

ROWS = pd.DataFrame({"text": TEXTS})


@pytest.fixture(autouse=True)
def clear_loaded_models():
    language_model._loaded_models.clear()


@pytest.fixture
def directory(tmp_path):
    return write_static_model(tmp_path / "language-model")


def test_vectors_match_sentence_transformers_and_a_null_gets_zeros():
    model = TextEmbeddingEncoder(inputCol="text").fit(ROWS)
    assert len(bytes.fromhex(model.getPinnedRevision())) == 20
    actual = model.local.matrix(pd.DataFrame({"text": [*TEXTS, None, TEXTS[0]]}))
    expected = embed_with_reference(HUB_MODEL, TEXTS)
    assert_allclose(actual, [*expected, np.zeros(384), expected[0]], atol=1e-5)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="requires a CUDA device")
@pytest.mark.parametrize(("half_precision", "tolerance"), [(False, 1e-4), (True, 2e-3)])
def test_gpu_vectors_match_the_cpu(half_precision, tolerance):
    stage = TextEmbeddingEncoder(inputCol="text", model=HUB_MODEL, device="cuda", halfPrecision=half_precision)
    assert_allclose(stage.fit(ROWS).local.matrix(ROWS), embed_with_reference(HUB_MODEL, TEXTS), atol=tolerance)


def test_saved_model_needs_neither_the_directory_nor_a_new_fit(directory, tmp_path):
    model = TextEmbeddingEncoder(inputCol="text", model=directory, prefix="query: ").fit(ROWS)
    expected = embed_with_reference(directory, [f"query: {text}" for text in TEXTS])
    save_locally(model, tmp_path / "saved")
    shutil.rmtree(directory)
    assert model.getPinnedRevision() is None
    assert_allclose(load(tmp_path / "saved").withParams(device="cpu").matrix(ROWS), expected, atol=1e-6)


def test_update_keeps_the_language_model_and_the_components(directory):
    model = TextEmbeddingEncoder(inputCol="text", model=directory, dim=3).fit(ROWS)
    shutil.rmtree(directory)
    updated = model.update(pd.DataFrame({"text": ["baker", "pilot"]}))
    assert_array_equal(updated.local.matrix(ROWS), model.local.matrix(ROWS))
    assert updated.getPinnedRevision() is None


def test_model_is_copied_from_remote_storage(directory, monkeypatch):
    monkeypatch.setattr(PathResolver, "resolve_path", lambda resolver, path: ArrowPath(directory))
    model = fit_locally(TextEmbeddingEncoder(inputCol="text", model="s3://bucket/model"), ROWS)
    assert_allclose(model.matrix(ROWS), embed_with_reference(directory, TEXTS), atol=1e-6)


def test_dim_gives_the_principal_components_of_the_distinct_texts(directory):
    rows = pd.DataFrame({"text": [*TEXTS, *TEXTS[:2] * 9, None]})
    model = fit_locally(TextEmbeddingEncoder(inputCol="text", model=directory, dim=3), rows, 3)
    actual, expected = model.matrix(ROWS), PCA(3).fit_transform(embed_with_reference(directory, TEXTS))
    assert_allclose(actual, expected * np.sign((actual * expected).sum(axis=0)), atol=1e-4)
    assert not model.matrix({"text": None}).any()


def test_sample_is_bounded_and_independent_of_partitioning(directory, monkeypatch):
    monkeypatch.setattr(text_embedding, "_MAX_SAMPLE_TEXTS", 20)
    rows = pd.DataFrame({"text": np.random.default_rng(0).integers(0, 200, 1000)})
    stage = TextEmbeddingEncoder(inputCol="text", model=directory, dim=2)
    whole, split = (fit_locally(stage, rows, count).state.tables["texts/text"] for count in (1, 7))
    assert len(whole) == 20
    assert whole == split


def test_model_is_loaded_once_and_each_distinct_text_is_embedded_once(directory):
    model = fit_locally(TextEmbeddingEncoder(inputCols=["a", "b"], model=directory), pd.DataFrame({"a": [1], "b": [2]}))
    rows, loaded_type = pd.DataFrame({"a": TEXTS * 3, "b": TEXTS[::-1] * 3}), language_model._LoadedModel
    with (
        patch.object(loaded_type, "compute_vectors", autospec=True, side_effect=loaded_type.compute_vectors) as compute,
        ThreadPoolExecutor(3) as pool,
    ):
        first, *others = pool.map(lambda output: model.withParams(outputCol=output).matrix(rows), "xyz")
    assert_array_equal(others, [first] * 2)
    assert [call.args[1] for call in compute.call_args_list] == [sorted(TEXTS, key=len, reverse=True)]


def embed_numbers(texts):
    return np.array([[float(text)] * 2 for text in texts])


def test_processes_that_share_a_cache_split_the_texts(tmp_path):
    first, second = (VectorCache(tmp_path / "cache", 2) for _ in range(2))
    texts, chunks = list("0123456789"), []

    def embed_in_second(chunk):
        chunks.append("".join(chunk))
        return embed_numbers(chunk)

    def embed_in_first(chunk):
        assert_array_equal(second.get_vectors(texts, embed_in_second, 4), embed_numbers(texts))
        assert chunk == list("0123")
        return embed_numbers(chunk)

    assert_array_equal(first.get_vectors(texts, embed_in_first, 4), embed_numbers(texts))
    assert chunks == ["4567", "89", "0123"]  # The second process does not wait for the claimed texts.


def test_cache_evicts_its_oldest_vectors(monkeypatch):
    monkeypatch.setattr(vector_cache, "_MAX_PRIVATE_BYTES", 1000)
    cache, texts, recomputed = VectorCache(None, 2), list(map(str, range(100, 200))), []
    assert_array_equal(cache.get_vectors(texts, embed_numbers, 7), embed_numbers(texts))
    cache.get_vectors(texts, lambda chunk: recomputed.extend(chunk) or embed_numbers(chunk), 7)
    assert recomputed == texts[: -cache.max_row_count]


def test_code_in_a_model_is_not_run(directory, tmp_path):
    (tmp_path / "language-model/custom.py").write_text(f"open({str(tmp_path / 'marker')!r}, 'w')\nclass Layer: pass")
    modules = [{"idx": 0, "name": "0", "path": "", "type": "custom.Layer"}]
    (tmp_path / "language-model/modules.json").write_text(json.dumps(modules))
    with pytest.raises(CatsparkError, match="cannot be loaded .*third-party code.* without custom code"):
        TextEmbeddingEncoder(inputCol="text", model=directory).fit(ROWS)
    assert not (tmp_path / "marker").exists()


def test_invalid_params_are_rejected(directory, tmp_path):
    for params, message in [
        ({"dim": 9}, "dim is 9, but the model's vectors are 8 wide"),
        ({"revision": "main"}, "revision='main' applies to a hub name"),
        ({"model": str(tmp_path / "absent")}, "model=.*absent' cannot be loaded"),
        ({"model": str(tmp_path)}, "cannot be loaded"),
    ]:
        with pytest.raises(CatsparkError, match=message):
            TextEmbeddingEncoder(**{"inputCol": "text", "model": directory} | params).fit(ROWS)


def test_encoder_works_in_overrides_and_in_a_comparison(directory, monkeypatch):
    monkeypatch.setattr("catspark.models.runtime.comparison._CANDIDATES", {})
    labels = np.arange(200) % 2
    texts = [f"{'ab'[label] * 6} {index}" for index, label in enumerate(labels)]
    rows = pa.table({"text": texts, "label": labels})
    table = TableEncoder(overrides={"text": {"type": "text_embedding", "model": directory, "dim": 3}})
    assert table.fit(rows).featureNames() == ["text_text_0", "text_text_1", "text_text_2"]
    ranking = rank_encoders(table.encoding, rows, 2, lambda name: None)
    assert (ranking["width"] == 3).all()
    assert (ranking["linear"] > 0.99).all()
