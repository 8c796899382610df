"""`TopicEncoder`."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from helpers import fit_locally
from pytest import approx
from scipy.special import psi
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer
from synthetic_data import THEMES, create_documents, to_text_frame

from catspark import CatsparkError, TopicEncoder
from catspark.models.core.arrays import to_matrix

MAP_TYPE = pa.map_(pa.string(), pa.float64())


def get_state_table(model, prefix):
    (table,) = (table for name, table in model.state.tables.items() if name.startswith(prefix))
    return table


def test_topics_recover_the_themes_and_are_named_by_their_words():
    themes, documents = create_documents(400)
    data = to_text_frame([", ".join(words).title() + "!" for words in documents])
    model = fit_locally(TopicEncoder(inputCol="text", dim=3), data, 3)
    topic_words = [set(name.partition(": ")[2].split(", ")) for name in model.featureNames()]
    theme_by_topic = np.array([[words < set(theme) for theme in THEMES].index(True) for words in topic_words])
    assert (theme_by_topic[model.matrix(data).argmax(axis=1)] == themes).all()
    assert model.matrix(to_text_frame([None, "", "The unknown"])) == approx(1 / 3)
    assert model.levels("text").filter(like="topic").sum().tolist() == approx([1, 1, 1])
    assert "rain" not in str(model.withParams(stopWords=["RAIN"]).featureNames())


def test_mixtures_match_scikit_learn_for_the_same_topics():
    data = pa.table({"text": create_documents(300)[1]})
    model = fit_locally(TopicEncoder(inputCol="text", dim=4), data)
    vectorizer = CountVectorizer(analyzer=list, vocabulary=model.levels("text")["level"].tolist())
    counts = vectorizer.transform(data["text"].to_pylist())
    components = to_matrix(get_state_table(model, "topics")["topics"]).T
    expected_log_topics = psi(components) - psi(components.sum(axis=1))[:, None]
    reference = LatentDirichletAllocation(4, max_iter=1).fit(counts)
    reference.exp_dirichlet_component_ = np.ascontiguousarray(np.exp(expected_log_topics))
    assert model.matrix(data) == approx(reference.transform(counts), abs=1e-6)


def test_delimited_text_arrays_and_maps_give_the_same_topics():
    documents = [list(map(str, words)) for words in create_documents(60)[1]]
    word_counts = pa.array([dict(Counter(words)) for words in documents], MAP_TYPE)
    data = pa.table({"text": list(map("|".join, documents)), "list": documents, "counts": word_counts})
    model = fit_locally(TopicEncoder(inputCols=data.column_names, separator="|", dim=3, maxIter=30), data, 2)
    from_text, from_list, from_map = np.hsplit(model.matrix(data), 3)
    assert from_list == approx(from_text, abs=1e-9)
    assert from_map == approx(from_text, abs=1e-6)


def test_cell_sample_is_independent_of_partitioning():
    data = pa.table({"text": create_documents(500)[1]})
    stage = TopicEncoder(inputCol="text", dim=3, maxCells=40)
    unpartitioned, partitioned = (fit_locally(stage, data, count) for count in (1, 9))
    assert len(get_state_table(partitioned, "cells")["cell"].unique()) == 40
    assert (unpartitioned.matrix(data) == partitioned.matrix(data)).all()


def test_negative_weight_is_rejected():
    with pytest.raises(CatsparkError, match="holds the weight -1"):
        fit_locally(TopicEncoder(inputCol="text"), {"text": pa.array([{"a": -1.0}], MAP_TYPE)})
