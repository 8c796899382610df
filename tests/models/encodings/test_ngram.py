"""`NGramEncoder`."""

from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from helpers import fit_locally, to_dense
from numpy.testing import assert_allclose
from pytest import approx
from scipy.stats import chi2_contingency
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from synthetic_data import TEST_ORDERS, TRAIN_ORDERS

from catspark import CatsparkError, NGramEncoder


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("mode", ["adjacent", "combinations"])
def test_ngrams_match_a_naive_loop(mode, seed):
    random, max_n = np.random.default_rng(seed), 1 + seed % 3
    cells = [random.choice(list("abcdef"), random.integers(0, 6)).tolist() for _ in range(80)]

    def list_ngrams(items):
        lengths = range(1, max_n + 1)
        if mode == "combinations":
            return {" & ".join(ngram) for n in lengths for ngram in combinations(sorted(set(items)), n)}
        return {" > ".join(items[start : start + n]) for n in lengths for start in range(len(items) - n + 1)}

    ngram_sets = list(map(list_ngrams, cells))
    counts = Counter(ngram for ngrams in ngram_sets for ngram in ngrams)
    vocabulary = sorted(counts, key=lambda ngram: (-counts[ngram], ngram))[:5]
    expected = [[ngram in ngrams for ngram in vocabulary] + [bool(ngrams - {*vocabulary})] for ngrams in ngram_sets]
    stage = NGramEncoder(inputCol="c", separator="|", mode=mode, maxN=max_n, maxLevels=5)
    for data in ({"c": cells}, {"c": [" | ".join(items) for items in cells]}):
        model = fit_locally(stage, data, partition_count=3)
        assert model.featureNames() == [f"c={ngram}" for ngram in [*vocabulary, "<rare>"]]
        assert model.matrix(pa.table(data)).toarray().tolist() == expected


def test_adjacent_ngrams_match_scikit_learn():
    reference = CountVectorizer(token_pattern="[^/]+", ngram_range=(1, 3), binary=True).fit(TRAIN_ORDERS["path"])
    model = fit_locally(NGramEncoder(inputCol="path", separator="/", maxN=3), TRAIN_ORDERS)
    names = [name.removeprefix("path=").replace(" > ", " ") for name in model.featureNames()]
    assert sorted(names) == sorted(reference.vocabulary_)
    expected = reference.transform(TEST_ORDERS["path"]).toarray()[:, [reference.vocabulary_[name] for name in names]]
    assert_allclose(to_dense(model.matrix(TEST_ORDERS)), expected)


def test_items_are_compared_as_canonical_text():
    model = fit_locally(NGramEncoder(inputCol="c", maxN=1), {"c": [[7, 8]]})
    assert to_dense(model.matrix(pa.table({"c": [[7.0, 8.5, None]]}))).tolist() == [[1, 0]]
    assert model.transform({"c": None})["c_ngram"]["indices"] == []


def test_too_many_combinations_are_rejected():
    with pytest.raises(CatsparkError, match="has 1,000 items, which give over 100,000 n-grams"):
        fit_locally(NGramEncoder(inputCol="c", mode="combinations"), {"c": [list(range(1000))]})


def test_selection_by_label_ranks_ngrams_by_chi_squared():
    random = np.random.default_rng(0)
    indicators = random.random((8000, 12)) < np.linspace(0.1, 0.6, 12)
    labels = random.random(8000) < 0.2 + indicators[:, :4] @ [0.3, 0.1, 0.2, 0.15]
    stage = NGramEncoder(inputCol="c", maxN=1, maxLevels=4, selectBy="label")
    model = fit_locally(stage, {"c": [np.flatnonzero(row).tolist() for row in indicators], "label": labels})
    scores = [chi2_contingency(pd.crosstab(column, labels), correction=False).statistic for column in indicators.T]
    assert model.featureNames()[:4] == [f"c={item}" for item in np.argsort(scores)[::-1][:4]]


def create_baskets(random, row_count):
    return [random.choice(3000, 8, replace=False).tolist() for _ in range(row_count)]


@pytest.mark.parametrize("is_weighted", [False, True])
def test_selection_by_random_labels_does_not_leak(is_weighted):
    random = np.random.default_rng(0)
    data = {"items": create_baskets(random, 6000), "label": random.integers(0, 2, 6000)}
    data["weight"] = random.lognormal(0, 2, 6000)
    params = {"weightCol": "weight"} if is_weighted else {}
    model = fit_locally(NGramEncoder(inputCol="items", maxN=1, selectBy="label", maxLevels=500, **params), data)
    scores = cross_val_score(LogisticRegression(), model.matrix(pa.table(data)), data["label"], scoring="roc_auc")
    assert scores.mean() == approx(0.5, abs=0.03)


def test_selection_by_label_keeps_a_rare_predictive_ngram():
    random = np.random.default_rng(0)
    baskets, labels = create_baskets(random, 6000), random.random(6000) < 0.1
    for index in np.flatnonzero(labels)[:8]:
        baskets[index].append(5000)
    stage = NGramEncoder(inputCol="items", maxN=1, selectBy="label", maxLevels=20)
    names_by_label = fit_locally(stage, {"items": baskets, "label": labels}).featureNames()
    names_by_frequency = fit_locally(stage.setSelectBy("frequency"), {"items": baskets}).featureNames()
    assert names_by_label[:-1] == ["items=5000", *names_by_frequency[:19]]
