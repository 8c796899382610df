"""Eigenvectors and singular vectors in a canonical form, so that rounding error decides no sign or rotation."""

import numpy as np
from scipy.sparse import sparray

from .hashing import mix_bits

MAX_EXACT_DIMENSION = 1024
"""The largest dimension of a Gram matrix that is decomposed exactly."""


def canonicalize_eigenvectors(vectors: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return `vectors` with a deterministic basis for each repeated eigenvalue. `values` must be descending.

    Any rotation within such an eigenspace is equally valid, so fixed pseudorandom weights select one.
    """
    vectors, weights = vectors.copy(), mix_bits(np.arange(1, len(vectors) + 1)) / 2.0**64
    is_gap = -np.diff(values) > 1e-9 * values[:-1] + 1e-14 * values.max(initial=0)
    for tied_indices in np.split(np.arange(len(values)), np.flatnonzero(is_gap) + 1):
        if len(tied_indices) > 1:
            tied = vectors[:, tied_indices]
            vectors[:, tied_indices] = tied @ np.linalg.eigh(tied.T * weights @ tied)[1]
    return vectors


def get_canonical_signs(vectors: np.ndarray) -> np.ndarray:
    """Return the sign that makes each column's largest-magnitude entry positive. The first entry wins a tie."""
    columns = np.ascontiguousarray(vectors.T)
    magnitudes = np.abs(columns)
    largest = (magnitudes >= magnitudes.max(axis=1, keepdims=True) * (1 - 1e-9)).argmax(axis=1)
    return np.where(columns[np.arange(len(columns)), largest] < 0, -1.0, 1.0)


def compute_eigenvectors(gram: np.ndarray, count: int, scale: float | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Return up to `count` leading eigenvalues and eigenvectors, omitting those negligible relative to `scale`."""
    values, vectors = np.linalg.eigh(gram)
    kept = np.flatnonzero(values > 1e-10 * (scale or values.max(initial=0)))[::-1]
    return values[kept][:count], canonicalize_eigenvectors(vectors[:, kept], values[kept])[:, :count]


def compute_truncated_svd(matrix: sparray, count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return up to `count` leading singular values and right singular vectors.

    The result is exact if one dimension is at most `MAX_EXACT_DIMENSION`, and from a randomized SVD otherwise.
    """
    row_count, column_count = matrix.shape
    if column_count <= min(row_count, MAX_EXACT_DIMENSION):
        eigenvalues, vectors = compute_eigenvectors((matrix.T @ matrix).toarray(), count)
        return np.sqrt(eigenvalues), vectors
    if row_count <= MAX_EXACT_DIMENSION:
        eigenvalues, left_vectors = compute_eigenvectors((matrix @ matrix.T).toarray(), count)
        return np.sqrt(eigenvalues), matrix.T @ left_vectors / np.sqrt(eigenvalues)
    from sklearn.utils.extmath import randomized_svd  # The import takes a second, and only a large fit needs it.

    _, values, vectors = randomized_svd(matrix, count, n_iter=5, random_state=seed % 2**32)
    is_kept = values > 1e-5 * values[0]
    return values[is_kept], vectors[is_kept].T


def pad_columns(vectors: np.ndarray, width: int) -> np.ndarray:
    """Append zero columns up to `width`, for data whose rank is lower."""
    return np.pad(vectors, ((0, 0), (0, width - vectors.shape[1])))
