"""`SimilarityEncoder`."""

import pytest
import skrub
from helpers import fit_locally
from pytest import approx
from synthetic_data import EDGE_CASE_TEXTS, create_random_texts, to_text_frame

from catspark import SimilarityEncoder


@pytest.mark.parametrize(("min_n", "max_n"), [(2, 4), (3, 3), (2, 3)])
@pytest.mark.parametrize("seed", range(3))
def test_similarities_match_skrub(seed, min_n, max_n):
    prototypes = sorted({*EDGE_CASE_TEXTS, *create_random_texts(seed, 30)})
    data = to_text_frame([*EDGE_CASE_TEXTS, "", *create_random_texts(seed + 9, 100)])
    reference = skrub.SimilarityEncoder(ngram_range=(min_n, max_n)).fit(to_text_frame(prototypes))
    stage = SimilarityEncoder(inputCol="text", prototypes=prototypes, minN=min_n, maxN=max_n)
    assert fit_locally(stage, data).matrix(data) == approx(reference.transform(data), abs=1e-12)


@pytest.mark.parametrize(("params", "expected"), [({}, 12 / 27), ({"minN": 3, "maxN": 3}, 4 / 9)])
def test_similarity_matches_the_worked_example(params, expected):
    model = fit_locally(SimilarityEncoder(inputCol="text", **params), to_text_frame(["Paris", " PARIS", None, ""]))
    assert model.featureNames() == ["text_similarity_paris"]
    assert model.matrix(to_text_frame(["Parisian", None]))[:, 0] == approx([expected, 0])


def test_selected_prototypes_are_frequent_and_dissimilar():
    counts = {"police officer": 50, "police officer i": 40, "police officer ii": 40}
    counts |= {"librarian": 30, "bus driver": 20, "zoologist": 1}
    data = to_text_frame([text for text, count in counts.items() for _ in range(count)])
    names = fit_locally(SimilarityEncoder(inputCol="text", dim=3), data).featureNames()
    assert [name.split("_")[2][:14] for name in names] == ["police officer", "librarian", "bus driver"]
