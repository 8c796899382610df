"""`AnomalyScorer`."""

import numpy as np
import pandas as pd
import pytest
from helpers import fit_locally
from numpy.testing import assert_allclose
from sklearn.metrics import roc_auc_score
from synthetic_data import TEST_PETS, TRAIN_PETS

from catspark import AnomalyScorer


@pytest.mark.parametrize("method", ["conditional", "pairwise"])
def test_anomalies_score_high_and_are_attributed_to_their_column(method):
    model = fit_locally(AnomalyScorer(inputCols=list(TRAIN_PETS), method=method, maxIter=5, verbose=False), TRAIN_PETS)
    normal_scores = model.matrix(TEST_PETS)[:, 0]
    assert abs(normal_scores.mean()) < 0.3
    permuted_sounds = TEST_PETS["sound"].map({"s0": "s1", "s1": "s2", "s2": "s0"})
    for column, values in {"sound": permuted_sounds, "color": "unseen", "weight": 999}.items():
        anomalies = model.reasons(TEST_PETS.assign(**{column: values}), count=2)
        assert roc_auc_score([0] * 400 + [1] * 400, np.append(normal_scores, model.matrix(anomalies))) > 0.9, column
        assert np.mean([column in reasons for reasons in anomalies["reasons"]]) > 0.8, column
    assert_allclose(model.withParams(byColumn=True).matrix(TEST_PETS).sum(axis=1), normal_scores, atol=1e-4)


def test_conditional_scores_are_negative_log_probabilities():
    """The columns are independent. The 1,000 rare levels of `b` must not be scored as one frequent level."""
    random = np.random.default_rng(0)
    data = pd.DataFrame({"a": random.choice(["x", "y"], 4000, p=[0.9, 0.1]), "b": random.choice(["p", "q"], 4000)})
    data.loc[:999, "b"] = np.arange(1000).astype(str)
    model = fit_locally(AnomalyScorer(inputCols=["a", "b"], rarity=0, maxLevels=2, maxIter=2, verbose=False), data)
    baseline, rare_a, rare_b = model.matrix(pd.DataFrame({"a": ["x", "y", "x"], "b": ["p", "p", "7"]}))[:, 0]
    assert_allclose([rare_a - baseline, rare_b - baseline], np.log([9, 1500]), atol=0.25)
