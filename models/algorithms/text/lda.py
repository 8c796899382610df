"""Batch variational Bayes for LDA, vectorized over documents, where scikit-learn loops over them in Python."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.special import digamma

_MAX_ITERATIONS, _TOLERANCE = 100, 1e-3
_CHUNK_ELEMENTS = 2**18


def fit_topics(counts: csr_array, topic_count: int, pass_count: int, seed: int) -> np.ndarray:
    """Return the word-by-topic concentrations for the document-by-word `counts`. Both priors are 1 / `topic_count`."""
    topics = np.random.RandomState(seed % 2**32).gamma(100, 0.01, (topic_count, counts.shape[1])).T
    for _ in range(pass_count):
        word_weights, expected_counts = get_word_weights(topics), np.zeros(topics.shape)
        for chunk in _split_documents(counts, topic_count):
            topic_weights = _compute_geometric_means(_run_e_step(chunk, word_weights))
            expected_counts += _normalize_counts(chunk, topic_weights, word_weights).T @ topic_weights
        topics = word_weights * expected_counts + 1 / topic_count
    return topics


def get_word_weights(topics: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(_compute_geometric_means(topics.T).T)


def infer_concentrations(counts: csr_array, word_weights: np.ndarray) -> np.ndarray:
    """Return the document-by-topic concentrations. `word_weights` is the result of `get_word_weights`."""
    chunks = _split_documents(counts, word_weights.shape[1])
    return np.concatenate([_run_e_step(chunk, word_weights) for chunk in chunks])


def _split_documents(counts: csr_array, topic_count: int) -> Iterator[csr_array]:
    starts = np.flatnonzero(np.diff(counts.indptr[1:] // (_CHUNK_ELEMENTS // topic_count))) + 1
    return (counts[rows] for rows in np.split(np.arange(counts.shape[0]), starts))


def _compute_geometric_means(concentrations: np.ndarray) -> np.ndarray:
    """Return exp E[log θ] under the Dirichlet distribution of each row."""
    return np.exp(digamma(concentrations) - digamma(concentrations.sum(axis=1, keepdims=True)))


def _normalize_counts(counts: csr_array, topic_weights: np.ndarray, word_weights: np.ndarray) -> csr_array:
    """Return each count divided by the likelihood of its word in its document."""
    factors = np.repeat(topic_weights, np.diff(counts.indptr), axis=0), word_weights.take(counts.indices, axis=0)
    likelihoods = np.einsum("ij,ij->i", *factors) + np.finfo(float).eps
    return csr_array((counts.data / likelihoods, counts.indices, counts.indptr), counts.shape)


def _run_e_step(counts: csr_array, word_weights: np.ndarray) -> np.ndarray:
    """Iterate each document's topic concentrations until they converge (the E step)."""
    document_count, topic_count = counts.shape[0], word_weights.shape[1]
    result, active = np.ones((document_count, topic_count)), np.arange(document_count)
    for _ in range(_MAX_ITERATIONS):
        previous = result[active]
        topic_weights = _compute_geometric_means(previous)
        ratios = _normalize_counts(counts, topic_weights, word_weights)
        result[active] = updated = topic_weights * (ratios @ word_weights) + 1 / topic_count
        unconverged = np.flatnonzero(np.abs(updated - previous).mean(axis=1) >= _TOLERANCE)
        if not len(unconverged):
            break
        active, counts = active[unconverged], counts[unconverged]
    return result
