"""`StringEncoder`."""

import numpy as np
import pytest
from helpers import fit_locally
from numpy.testing import assert_allclose
from scipy.sparse.linalg import svds
from sklearn.feature_extraction.text import TfidfVectorizer
from synthetic_data import EDGE_CASE_TEXTS, create_random_texts, to_text_frame

from catspark import CatsparkError, StringEncoder


# Above 1,024 levels and n-grams, the SVD is randomized and therefore approximate.
@pytest.mark.parametrize(("level_count", "tolerance"), [(60, 1e-9), (1500, 0.02)], ids=["exact", "randomized"])
def test_vectors_match_the_svd_of_tf_idf(level_count, tolerance):
    levels = np.array([*EDGE_CASE_TEXTS, "nul\0", "", *create_random_texts(1, level_count, "abcdefgh  ")], object)
    skewed_indices = (len(levels) ** np.random.default_rng(0).random(4 * level_count)).astype(int) - 1
    train = [*levels[skewed_indices], *levels]
    test = [*train, *create_random_texts(2, 20)]
    tf_idf = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4))
    weights = tf_idf.fit_transform(train)
    axes = svds(weights, 5, random_state=0)[2][::-1].T
    expected = tf_idf.transform(test) @ axes / np.sqrt((weights @ axes).var(axis=0).sum())
    actual = fit_locally(StringEncoder(inputCol="text", dim=5), to_text_frame(train), 3).matrix(to_text_frame(test))
    assert_allclose(actual * np.sign((actual * expected).sum(axis=0)), expected, rtol=0, atol=tolerance)


def test_text_over_the_length_limit_is_rejected():
    with pytest.raises(CatsparkError, match="'text' has over 1,000,000 characters"):
        fit_locally(StringEncoder(inputCol="text"), to_text_frame(["ab" * 600_000]))
