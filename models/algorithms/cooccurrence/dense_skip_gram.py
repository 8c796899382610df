"""Skip-gram with negative sampling for a small vocabulary, by gradient descent on the counts of its pairs.

The objective is a sum over pairs of tokens, so their counts determine it and the rows need not be read in each epoch.
"""

import numpy as np
from scipy.special import expit

from .word2vec import NEGATIVE_SAMPLE_COUNT

MAX_TOKEN_COUNT, MIN_OCCURRENCE_COUNT = 1024, 200_000
MIN_PAIRS_PER_CELL = 20
"""Sparser counts come from few rows, which stochastic training reads quickly."""
_STEP_COUNT, _LEARNING_RATE = 300, 0.1
_NOISE_EXPONENT = 0.75


def train_on_counts(pair_counts: np.ndarray, token_counts: np.ndarray, dim: int, seed: int) -> np.ndarray:
    """Return a vector for each token, given the symmetric matrix `pair_counts`. A token in no pair gets zeros."""
    noise = token_counts**_NOISE_EXPONENT
    positive = (pair_counts / pair_counts.mean()).astype(np.float32)
    total = positive + NEGATIVE_SAMPLE_COUNT * np.outer(positive.sum(axis=1), noise / noise.sum()).astype(np.float32)
    np.fill_diagonal(total, 0)  # The counts omit the pairs of a token with itself.
    # This weight decay is half the largest singular value of the counts' sampling noise, which it suppresses.
    decay = np.sqrt(len(positive) / pair_counts.sum()) * positive.sum(axis=1, keepdims=True)
    weights = (np.random.default_rng(seed).random((2, len(positive), dim), np.float32) - 0.5) / dim
    mean, variance = np.zeros_like(weights), np.zeros_like(weights)
    # Adam gives rare tokens steps as large as those of frequent ones. The rate falls linearly, as in word2vec.
    for step in range(1, _STEP_COUNT + 1):
        vectors, contexts = weights
        errors = total * expit(vectors @ contexts.T) - positive
        gradient = np.stack([errors @ contexts, errors.T @ vectors]) + decay * weights
        mean += 0.1 * (gradient - mean)
        variance += 0.01 * (gradient**2 - variance)
        # A scale that all elements of a vector share keeps the directions without signal small.
        scale = np.sqrt(variance.mean(axis=2, keepdims=True) / (1 - 0.99**step)) + 1e-12
        weights -= _LEARNING_RATE * (1 - step / _STEP_COUNT) * mean / (1 - 0.9**step) / scale
    return weights[0] * pair_counts.any(axis=1)[:, None]
