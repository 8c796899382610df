"""Mixed models with one random intercept per level: linear for a continuous label, logistic for classes."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq, minimize
from scipy.special import expit, logit, logsumexp

from ..statistics.targets import Totals
from .shrinkage import Anova, Shrinkage, ShrunkMean

_NODES, _NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(15)
_STD_BOUNDS = 1e-3, 10.0
"""The bounds of the standard deviation of the levels' log-odds, which single-class levels would drive to infinity."""


def fit_mixed_model(anova: Anova) -> Shrinkage:
    assert anova.totals
    totals = anova.totals.take(np.flatnonzero(anova.totals.weight))
    if anova.within_variance is None or not anova.targets.sum_of_squares.any():
        return ShrunkMean.of(anova, "auto")
    if anova.targets.type == "continuous":
        return _fit_linear_model(totals, anova)
    return RandomLogOdds(*np.transpose([_fit_logistic_model(totals.weight, sums) for sums in totals.sums.T]))


def _fit_linear_model(totals: Totals, anova: Anova) -> ShrunkMean:
    """Return the best linear unbiased predictor: a shrunk mean whose prior and strength are the REML estimates."""
    weight, means, row_count = totals.weight, totals.sums[:, 0] / totals.weight, anova.targets.row_count
    residual = (anova.within_variance or 0) * (row_count - len(weight))

    def compute_precisions(strength: float) -> np.ndarray:
        return weight / (1 + weight / strength)

    def compute_gradient(log_strength: float) -> float:
        precision = compute_precisions(np.exp(log_strength))
        squares = precision * (means - np.average(means, weights=precision)) ** 2
        data_term = (row_count - 1) * (precision @ squares) / (residual + squares.sum())
        return data_term - precision.sum() + precision @ precision / precision.sum()

    low, high = np.log([1e-9 * anova.total_weight / row_count, anova.total_weight])
    if compute_gradient(high) <= 0:
        strength = np.exp(high)
    else:
        strength = np.exp(low if compute_gradient(low) >= 0 else brentq(compute_gradient, low, high))
    return ShrunkMean(np.array([np.average(means, weights=compute_precisions(strength))]), strength)


def _fit_logistic_model(weight: np.ndarray, sums: np.ndarray) -> tuple[float, float]:
    """Return the mean and the variance of the levels' log-odds, estimated by adaptive Gauss-Hermite quadrature."""
    # Rounding to float32 makes the optimizer's path independent of the order of summation.
    pairs, counts = np.unique((weight + 1j * sums).astype(np.complex64), return_counts=True)
    weight, sums = pairs.real.astype(float), pairs.imag.astype(float)

    def compute_loss(point: np.ndarray) -> float:
        mean, variance = point[0], np.exp(2 * point[1])
        modes = _find_modes(weight, sums, mean, variance)
        std = (weight * expit(modes) * expit(-modes) + 1 / variance) ** -0.5
        log_odds = modes + std * _NODES[:, None]
        log_joint = sums * log_odds - weight * np.logaddexp(0, log_odds) - (log_odds - mean) ** 2 / (2 * variance)
        integrals = logsumexp(log_joint + (np.log(_NODE_WEIGHTS) + _NODES**2 / 2)[:, None], axis=0)
        return -counts @ (integrals + np.log(std) - point[1])

    start = [logit((counts @ sums + 0.5) / (counts @ weight + 1)), 0]
    bounds, options = [(-30, 30), np.log(_STD_BOUNDS)], {"initial_simplex": start + np.eye(3, 2)}
    mean, log_std = minimize(compute_loss, start, method="Nelder-Mead", bounds=bounds, options=options).x
    return mean, np.exp(2 * log_std)


def _find_modes(weight: np.ndarray, sums: np.ndarray, mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """Return the posterior mode of each group's log-odds, computed by damped Newton steps."""
    log_odds = np.zeros_like(sums, float) + mean
    for _ in range(100):
        probability = expit(log_odds)
        gradient = sums - weight * probability - (log_odds - mean) / variance
        step = gradient / (weight * probability * (1 - probability) + 1 / variance)
        log_odds += step.clip(-1, 1)
        if np.abs(step).max(initial=0) < 1e-11:
            break
    return log_odds


@dataclass(frozen=True)
class RandomLogOdds:
    """The shrinkage of a logistic mixed model, in which the levels' log-odds are normal with `mean` and `variance`."""

    mean: np.ndarray
    variance: np.ndarray

    def __call__(self, totals: Totals, prior: np.ndarray | None = None) -> np.ndarray:
        return expit(_find_modes(totals.weight[:, None], totals.sums, self.mean, self.variance))
