"""`CooccurrenceEncoder`."""

import numpy as np
import pandas as pd
import pytest
from helpers import fit_locally
from numpy.testing import assert_allclose, assert_array_equal

from catspark import CatsparkError, CooccurrenceEncoder
from catspark.models.algorithms.cooccurrence import dense_skip_gram, word2vec


def create_baskets(theme_count=5, row_count=1500):
    """Return baskets of 4 items of one theme. The theme of an item is `item % theme_count`."""
    random = np.random.default_rng(0)
    return random.integers(0, 8, (row_count, 4)) * theme_count + random.integers(0, theme_count, (row_count, 1))


@pytest.mark.parametrize("method", ["skipgram", "cbow", "glove"])
@pytest.mark.parametrize("input_format", ["baskets", "sequences", "columns"])
def test_nearest_neighbors_share_a_theme(method, input_format):
    baskets = create_baskets()
    data, params = {"a": baskets.tolist()}, {"inputCol": "a"}
    if input_format == "sequences":  # The theme changes within a sequence, so a window is required.
        data, params = {"a": baskets.reshape(-1, 400).tolist()}, {"inputCol": "a", "window": 2}
    elif input_format == "columns":
        data, params = dict(zip("abcd", baskets.T)), {"inputCols": list("abcd")}
    model = fit_locally(CooccurrenceEncoder(method=method, dim=8, **params), data)
    pairs = [(item, int(neighbor)) for item in range(40) for neighbor in model.neighbours("a", item, 3)["level"]]
    assert np.mean([item % 5 == neighbor % 5 for item, neighbor in pairs]) > 0.95


@pytest.mark.parametrize("method", ["skipgram", "glove"])
@pytest.mark.parametrize("theme_count", [5, 10])
def test_pip_dimension_equals_the_theme_count(method, theme_count):
    random = np.random.default_rng(0)
    items = random.integers(0, 240 // theme_count, (20_000, 4)) * theme_count
    items += random.integers(0, theme_count, (20_000, 1))
    items[:, 0] = random.integers(0, 240, 20_000)  # The PIP loss assumes uniformly distributed noise.
    model = fit_locally(CooccurrenceEncoder(inputCol="a", dim="pip", method=method, maxIter=1), {"a": items.tolist()})
    assert len(model.featureNames()) == theme_count


def test_training_on_pair_counts_finds_weak_themes_as_well_as_gensim(monkeypatch):
    random, shape = np.random.default_rng(1), (70_000, 3)
    themes = np.where(random.random(shape) < 0.78, random.integers(0, 8, shape), random.integers(0, 8, (shape[0], 1)))
    data = {"a": (themes + 8 * (13 ** random.random(shape)).astype(int)).tolist()}

    def measure_precision():
        model = fit_locally(CooccurrenceEncoder(inputCol="a", maxIter=3, verbose=False), data)
        neighbors = {item: model.neighbours("a", item, 5)["level"].astype(int) for item in range(8, 104)}
        return np.mean([levels % 8 == item % 8 for item, levels in neighbors.items()])

    with monkeypatch.context() as patch:
        patch.delattr(word2vec, "train_vectors")
        precision = measure_precision()
    monkeypatch.setattr(dense_skip_gram, "MAX_TOKEN_COUNT", 0)
    assert precision >= measure_precision() - 0.03 > 0.5


def test_cell_is_the_mean_of_its_items_matched_by_canonical_text():
    model = fit_locally(CooccurrenceEncoder(inputCol="a", maxIter=1), {"a": create_baskets().tolist()})
    first, second, unseen = model.matrix(pd.DataFrame({"a": ["1", "2", "01"]}))
    assert_allclose(model.matrix({"a": [1.0, 2.0]})[0], (first + second) / 2, atol=1e-7)
    assert_array_equal(unseen, 0)


@pytest.mark.parametrize("method", ["skipgram", "glove"])
@pytest.mark.parametrize(
    ("cells", "message"), [([1, 2], "no row holds two items"), ([list(range(3000))], "a row has 3,000 items")]
)
def test_rows_with_too_few_or_too_many_items_are_rejected(method, cells, message):
    with pytest.raises(CatsparkError, match=message):
        fit_locally(CooccurrenceEncoder(inputCol="a", method=method), {"a": cells})
