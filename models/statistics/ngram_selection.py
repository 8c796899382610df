"""Ranking of n-grams by their association with the label, with control of the false discovery rate."""

import numpy as np
import pyarrow as pa

from .ngram_counts import SQUARED_WEIGHT
from .targets import Targets

FALSE_DISCOVERY_RATE = 0.05


def compute_explained_variance(table: pa.Table, targets: Targets) -> np.ndarray:
    """Return the share of the label's variance that each n-gram explains; for a binary label, chi-squared over n."""
    totals, weight = targets.read_totals(table), targets.global_totals.weight[0]
    excess = ((totals.sums - totals.weight[:, None] * targets.prior) ** 2).sum(axis=1)
    scale = totals.weight * (1 - totals.weight / weight) * targets.sum_of_squares.sum()
    share = np.divide(excess, scale, out=np.zeros(len(table)), where=totals.weight < weight * (1 - 1e-12) * (scale > 0))
    return share.round(12)  # Equal scores must tie whatever the order in which they were summed.


def find_significant_ngrams(table: pa.Table, targets: Targets, is_candidate: np.ndarray) -> np.ndarray:
    """Return a mask of the candidates that pass the Benjamini-Hochberg procedure.

    Without this test, the best of many n-grams predict even random labels on the rows that selected them, and a
    downstream model overfits to them.
    """
    p_values = np.where(is_candidate, _bound_p_values(table, targets), 1)
    sorted_p = np.sort(p_values[is_candidate])
    passing = sorted_p[sorted_p <= FALSE_DISCOVERY_RATE * np.arange(1, len(sorted_p) + 1) / max(len(sorted_p), 1)]
    return p_values <= passing.max(initial=-1)


def _bound_p_values(table: pa.Table, targets: Targets) -> np.ndarray:
    """Return an upper bound on each n-gram's p-value, by Theorem 3 of Hoeffding (1963).

    Unlike a normal approximation, the bound holds for rare n-grams and rare classes.
    """
    from scipy.special import rel_entr  # Slow to import, and seldom needed.

    totals, overall, prior = targets.read_totals(table), targets.global_totals, targets.prior
    row_counts = table["rows"].to_numpy().astype(float)
    if SQUARED_WEIGHT in table.column_names:
        row_counts = totals.weight**2 / table[SQUARED_WEIGHT].to_numpy()
    deviations = totals.sums / totals.weight[:, None] - prior
    # For an n-gram that occurs in most rows, test the rows that lack it.
    is_common = totals.weight > overall.weight[0] / 2
    odds = (overall.weight[0] - totals.weight[is_common]).clip(min=1e-300) / totals.weight[is_common]
    row_counts[is_common] *= odds
    deviations[is_common] /= -odds[:, None].clip(min=1e-12)
    is_continuous = targets.type == "continuous"
    low, high = (targets.summary[end][0].as_py() for end in ("low", "high")) if is_continuous else (0, 1)
    max_deviations = np.where(deviations > 0, high - prior, prior - low).clip(min=1e-150)
    variances = targets.std**2
    # Among distributions with this variance, the two-point one at the extreme value has the heaviest tail.
    null_share = variances / (variances + max_deviations**2)
    share = (null_share + (1 - null_share) * np.abs(deviations) / max_deviations).clip(max=1)
    divergences = rel_entr(share, null_share) + rel_entr(1 - share, 1 - null_share)
    return 2 * len(prior) * np.exp(-row_counts * divergences.max(axis=1))
