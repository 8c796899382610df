"""Associative aggregates, and their running values. A state matrix has one row per field and one column per state."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Monoid:
    combine: Callable[[np.ndarray, np.ndarray], np.ndarray]
    """A commutative and associative function of two state matrices."""
    identity: float
    scale: Callable[[np.ndarray, np.ndarray], np.ndarray] | None
    """Multiplies the weights of the rows in each state by a factor. None if the aggregate ignores weights."""


def _combine_moments(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Apply the pairwise update of Chan, Golub and LeVeque, which subtracts no large sums of squares."""
    states, weight_product = left + right, left[0] * right[0]
    mean_difference = divide_or_zero(left[1], left[0]) - divide_or_zero(right[1], right[0])
    states[2] += mean_difference**2 * divide_or_zero(weight_product, states[0])
    states[3] += 2 * weight_product
    return states


def _scale_moments(states: np.ndarray, factors: np.ndarray) -> np.ndarray:
    states = states * factors
    states[3] *= factors
    return states


SUMS = Monoid(np.add, 0, np.multiply)
MINIMA = Monoid(np.fmin, np.nan, None)
MAXIMA = Monoid(np.fmax, np.nan, None)
MOMENTS = Monoid(_combine_moments, 0, _scale_moments)
"""The fields are the weight, the sum, the squared deviations from the mean, and the weight of all ordered pairs."""


def divide_or_zero(dividends: np.ndarray, divisors: np.ndarray) -> np.ndarray:
    return np.divide(dividends, divisors, out=np.zeros(np.shape(dividends)), where=divisors != 0)


def scan_segments(
    monoid: Monoid, states: np.ndarray, is_start: np.ndarray, factors: np.ndarray | None = None
) -> np.ndarray:
    """Return the running aggregate of `states`, which restarts wherever `is_start` is true.

    The aggregate so far is scaled by `factors[i]` before state i joins it. The scan recurses on pairs of adjacent
    states, so it takes linear time in a logarithmic number of array operations.
    """
    if (size := len(is_start)) < 2 or is_start.all():
        return states

    def extend_states(earlier: np.ndarray, indices: slice) -> np.ndarray:
        if monoid.scale and factors is not None:
            earlier = monoid.scale(earlier, factors[indices])
        return monoid.combine(np.where(is_start[indices], monoid.identity, earlier), states[:, indices])

    even, odd, later_even = slice(0, size - 1, 2), slice(1, size, 2), slice(2, size, 2)
    pair_factors = None if factors is None else factors[even] * factors[odd]
    pairs = scan_segments(monoid, extend_states(states[:, even], odd), is_start[even] | is_start[odd], pair_factors)
    running = np.empty(states.shape)
    running[:, 0], running[:, odd] = states[:, 0], pairs
    running[:, later_even] = extend_states(pairs[:, : (size - 1) // 2], later_even)
    return running
