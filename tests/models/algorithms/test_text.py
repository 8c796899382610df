"""Character n-grams, the cache of text vectors, and LDA."""

import pickle

import numpy as np
import pyarrow as pa
import pytest
from helpers import fit_locally
from scipy.sparse import csr_array
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer
from synthetic_data import EDGE_CASE_TEXTS, create_documents, to_text_frame

from catspark import MinHashEncoder, SimilarityEncoder, StringEncoder
from catspark.models.algorithms.text import lda, per_text


@pytest.mark.parametrize("encoder_class", [SimilarityEncoder, MinHashEncoder, StringEncoder])
def test_misspelled_text_is_nearest_to_its_correct_spelling(encoder_class):
    correct = ["Police Officer", "Bus Operator", "Librarian", "Firefighter", "Social Worker", "Mechanic Technician"]
    misspelled = ["polic oficer", "BUS  OPERATER", "Libarian", "Fire fighter", "Socail Worker", "Mechanic Techncian II"]
    model = fit_locally(encoder_class(inputCol="text"), to_text_frame(correct))
    differences = model.matrix(to_text_frame(misspelled))[:, None] - model.matrix(to_text_frame(correct))
    assert np.linalg.norm(differences, axis=2).argmin(axis=1).tolist() == list(range(6))


def test_each_distinct_text_is_embedded_once_until_the_cache_is_full(monkeypatch):
    embedded_texts = []

    def embed_texts(texts):
        embedded_texts.extend(texts)
        return np.array([[len(text or ""), 1.0] for text in texts])

    kernel = per_text.CachedTextKernel("text", embed_texts, 2)
    for batch in (["a", "bb"], ["bb", None, "a"], [None]):
        assert kernel.get_vectors(pa.array(batch, pa.string()))[:, 0].tolist() == [len(text or "") for text in batch]
    assert embedded_texts == ["a", "bb", None]
    monkeypatch.setattr(per_text, "_MAX_CACHE_BYTES", 10)
    kernel.get_vectors(pa.array(["a"]))
    assert embedded_texts[3:] == ["a"]


def test_cache_is_not_pickled_with_the_kernel():
    model = MinHashEncoder(inputCol="text").local
    expected = pickle.dumps(model.features[0].kernel)
    model.matrix(to_text_frame([*EDGE_CASE_TEXTS, "nul\0"]))
    assert pickle.dumps(model.features[0].kernel) == expected


@pytest.mark.parametrize("seed", range(3))
def test_lda_matches_scikit_learn_for_the_same_initialization(seed):
    counts = csr_array(CountVectorizer(analyzer=list).fit_transform(create_documents(150, seed)[1]), dtype=float)
    reference = LatentDirichletAllocation(3, max_iter=20, random_state=seed).fit(counts)
    assert lda.fit_topics(counts, 3, 20, seed) == pytest.approx(reference.components_.T, rel=0.03, abs=0.5)
