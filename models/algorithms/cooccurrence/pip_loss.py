"""Selection of the embedding dimension that minimizes the PIP loss (Yin and Shen, 2018)."""

from collections.abc import Callable

import numpy as np

from .word2vec import NEGATIVE_SAMPLE_COUNT

Signal = Callable[[np.ndarray], np.ndarray]
"""Maps pair counts to the matrix that a method factorizes."""


def compute_shifted_pmi(counts: np.ndarray) -> np.ndarray:
    """Return the matrix that word2vec implicitly factorizes, with 0 for pairs that never co-occur."""
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(counts.sum(), 1)
    return np.log(np.divide(counts, NEGATIVE_SAMPLE_COUNT * expected, out=np.ones(counts.shape), where=counts > 0))


def choose_width(upper: np.ndarray, signal: Signal, seed: int) -> int:
    """Return the dimension with the lowest PIP loss for the upper-triangular pair counts `upper`.

    The noise is estimated by splitting the counts at random into two halves.
    """
    rng, size = np.random.default_rng(seed % 2**32), len(upper)
    half = rng.binomial(upper.astype(np.int64), 0.5).astype(float)
    full, first, second = (signal(counts + counts.T) for counts in (upper, half, upper - half))
    noise = (first - second).std() / 2
    spectrum = np.linalg.svd(full, compute_uv=False) - 2 * noise * np.sqrt(size)
    spectrum = spectrum[spectrum > 1e-9]
    return int(compute_pip_losses(spectrum, noise, size, rng).argmin()) + 1 if len(spectrum) else 1


def compute_pip_losses(spectrum: np.ndarray, noise: float, size: int, rng: np.random.Generator) -> np.ndarray:
    """Return the squared loss of each dimension from 1, for a random signal with `spectrum` and `noise`."""
    left, right = (np.linalg.qr(rng.normal(size=(size, len(spectrum))))[0] for _ in range(2))
    vectors, values, _ = np.linalg.svd(left * spectrum @ right.T + rng.normal(0, noise, (size, size)))
    vectors, values = vectors[:, : len(spectrum)], values[: len(spectrum)]
    overlaps = spectrum @ (left.T @ vectors) ** 2 * values
    return (spectrum**2).sum() + (values**2 - 2 * overlaps).cumsum()
