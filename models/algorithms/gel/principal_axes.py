"""GEL's principal axes V, computed from counts alone.

The definition builds an n x n matrix S over the rows. But SᵀS is a multiple of ZᵀZ, where Z has two rows per class,
both linear in N (each class's count in each column of W) and T (the same counts, weighted by row size). So V = [N T] A
for a small matrix A, which these functions return.
"""

import numpy as np
from scipy.sparse import csc_array, hstack

from ...core.linalg import canonicalize_eigenvectors, compute_truncated_svd, get_canonical_signs
from .counts import GelCounts, GroupSums

_SINGULAR_VALUE_TOLERANCE = 1e-10


def solve_exact(counts: np.ndarray, sizes: GroupSums, is_ragged: bool) -> tuple[np.ndarray, np.ndarray]:
    """Return A and the relative singular values. `counts` is N, or [N T] if `is_ragged`."""
    class_count, width = counts.shape[1] // (1 + is_ragged), len(counts)
    weights = sizes.totals.sums[:, :class_count]
    present = np.flatnonzero(weights.sum(axis=0))
    by_class, class_weights = np.ascontiguousarray(counts.T[present]), weights.sum(axis=0)[present]
    totals, products = by_class.sum(axis=1), by_class @ by_class.T
    blocks = np.zeros((len(present), 2, counts.shape[1]))
    for position, label in enumerate(present):
        has_weight = weights[:, label] > 0
        shares, share_weights = sizes.indices[has_weight] / width, weights[has_weight, label]
        pooled_weights = class_weights + class_weights[position]
        # φ, a column's mean over this class pooled with each class: its sum, its sum of squares and its extremes.
        first = (totals + totals[position]) / pooled_weights
        second = (products.diagonal() + 2 * products[position] + products[position, position]) / pooled_weights**2
        extremes = np.array([((pooled := other + by_class[position]).min(), pooled.max()) for other in by_class])
        ends = extremes.T / pooled_weights
        share_range = shares.min(), shares.max()
        largest = np.max([(1 - end) * (1 - share) + end * share for end in ends for share in share_range], axis=0)
        moments = np.array([[width - 2 * first + second, first - second], [first - second, second]])
        features = moments @ largest**-2.0
        mean = np.average(shares, weights=share_weights)
        deviation = np.sqrt(np.average((shares - mean) ** 2, weights=share_weights)) if is_ragged else 0
        root = np.sqrt(class_weights[position]) * np.array([[1 - mean, mean], [-deviation, deviation]])
        class_share = class_weights[position] / class_weights.sum()
        block = class_share * root @ features @ np.array([[1, -1 / width], [0, 1 / width]])
        if is_ragged:
            blocks[position][:, [label, class_count + label]] = block
        else:
            blocks[position][:, label] = block @ [1, sizes.indices[0]]
    mixing = blocks.reshape(-1, counts.shape[1])
    left, values, _ = np.linalg.svd(mixing @ np.transpose(np.linalg.qr(counts, mode="r")), full_matrices=False)
    is_nonzero = values > _SINGULAR_VALUE_TOLERANCE * values[0]
    axes = mixing.T @ canonicalize_eigenvectors(left[:, is_nonzero], values[is_nonzero]) / values[is_nonzero]
    return axes * get_canonical_signs(counts @ axes), values[is_nonzero] / values[0]


def solve_partitioned(gel_counts: GelCounts, dim: int, seed: int) -> np.ndarray:
    """Return one A per partition, such that V is the sum of the partitions' [N T] A.

    V spans the leading eigenvectors of the weighted average of the partitions' projectors. Within that span, the axes
    are ordered by the partitions' singular values, so that a single partition gives the exact result.
    """
    groups, sizes = gel_counts.groups, gel_counts.size_sums
    mixings, spans, singular_values = [], [], []
    for positions in groups.split_by_partition():
        part = groups.take(positions)
        part_sizes = sizes.take(np.flatnonzero(sizes.partitions == part.partitions[0]))
        columns, inverse = np.unique(part.indices, return_inverse=True)
        counts = part.totals.sum_by_group(inverse, len(columns)).sums
        axes, values = solve_exact(counts, part_sizes, gel_counts.is_ragged)
        mixings.append(axes[:, :dim] * np.sqrt(part_sizes.totals.weight.sum()))
        singular_values.append(values[:dim])
        span = csc_array(counts @ mixings[-1])
        shape = gel_counts.offsets[-1], span.shape[1]
        spans.append(csc_array((span.data, columns[span.indices], span.indptr), shape))
    stacked = hstack(spans, format="csr")
    values, loadings = compute_truncated_svd(stacked, min(dim, groups.totals.sums.shape[1]), seed)
    weighted = np.concatenate(singular_values)[:, None] * loadings * values
    loadings = loadings / values @ np.linalg.svd(weighted, full_matrices=False)[2].T
    loadings *= get_canonical_signs(stacked @ loadings)
    blocks = np.split(loadings, np.cumsum([mixing.shape[1] for mixing in mixings]))
    return np.stack([mixing @ block for mixing, block in zip(mixings, blocks)])
