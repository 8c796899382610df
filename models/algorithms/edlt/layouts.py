"""Layouts, which assign a feature index to each pixel of an image."""

import numpy as np

TILE_SIDE, TILE_LENGTH = 32, 128


def _quantize_magnitudes(correlations: np.ndarray) -> np.ndarray:
    """Return the magnitudes as integers, so that equal sums tie exactly and the lowest index is selected."""
    return np.rint(np.abs(correlations) * 1e9).astype(np.int64)


def rank_features(label_correlations: np.ndarray) -> np.ndarray:
    return np.argsort(-_quantize_magnitudes(label_correlations), kind="stable")


def build_edlt_layout(correlations: np.ndarray, first_row: np.ndarray) -> np.ndarray:
    """Return rows that are permutations, chosen greedily to maximize the correlation in each 2 x 2 window."""
    magnitudes, rows = _quantize_magnitudes(correlations), [first_row]
    for _ in range(1, len(first_row)):
        rows.append(_build_next_row(magnitudes, rows[-1]) if len(first_row) >= 4 else first_row)
    return np.array(rows)


def _build_next_row(magnitudes: np.ndarray, above: np.ndarray) -> np.ndarray:
    count = len(above)
    affinity, is_pair = magnitudes[above[:2]].sum(axis=0), ~np.tri(count, dtype=bool)
    is_pair[above[:2]] = is_pair[:, above[:2]] = False
    row = list(divmod(np.where(is_pair, affinity + affinity[:, None] + magnitudes, -1).argmax(), count))
    for column in range(2, count):
        neighbors = list({above[column - 1], above[column], row[-1]})
        scores = magnitudes[neighbors].sum(axis=0)
        # A neighbor is selected only if no other feature remains.
        scores[neighbors], scores[row] = -1, -2
        row.append(scores.argmax())
    return np.array(row)


def build_random_layout(count: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed % 2**32).permuted(np.tile(np.arange(count), (count, 1)), axis=1)


def build_tiled_layout(count: int) -> np.ndarray:
    """Return a 32 x 32 layout that repeats a cycle of the `count` features, truncated to 128 entries."""
    return np.arange(TILE_SIDE**2).reshape(TILE_SIDE, TILE_SIDE) % TILE_LENGTH % count
