"""`MinHashEncoder`."""

import pytest
import skrub
from pytest import approx
from synthetic_data import EDGE_CASE_TEXTS, create_random_texts, to_text_frame

from catspark import CatsparkError, MinHashEncoder


@pytest.mark.parametrize(("min_n", "max_n"), [(2, 4), (5, 8)])
def test_hashes_match_skrub(min_n, max_n):
    data = to_text_frame([*EDGE_CASE_TEXTS, "", None, *create_random_texts(0, 50)])
    expected = skrub.MinHashEncoder(hashing="murmur", ngram_range=(min_n, max_n)).fit_transform(data["text"])
    model = MinHashEncoder(inputCol="text", minN=min_n, maxN=max_n).local
    assert model.matrix(data) == approx(expected.to_numpy(), abs=1e-7)
    assert not model.matrix(to_text_frame([None, " "])).any()


def test_min_n_above_max_n_is_rejected():
    with pytest.raises(CatsparkError, match="minN is 5, but maxN is only 4"):
        MinHashEncoder(inputCol="text", minN=5).local.matrix({"text": "a"})
