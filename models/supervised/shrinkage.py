"""Estimators that shrink a group's mean label toward a prior, and the analysis of variance that sets their strength."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, Self

import numpy as np

from ..statistics.targets import Targets, Totals


class Dispersion(NamedTuple):
    """Additive sums over the levels with nonzero weight, from which an `Anova` is computed."""

    level_count: float
    explained: float
    """The weighted sum of the squared distances between the level means and the prior."""
    squared_weights: float

    @classmethod
    def from_totals(cls, totals: Totals, targets: Targets) -> Self:
        totals = totals.take(np.flatnonzero(totals.weight))
        explained = ((totals.sums - totals.weight[:, None] * targets.prior) ** 2).sum(axis=1) / totals.weight
        return cls(len(totals.weight), float(explained.sum()), float((totals.weight**2).sum()))


@dataclass(frozen=True)
class Anova:
    """A one-way analysis of variance of the labels by level, summed over targets."""

    targets: Targets
    explained: float
    degrees_of_freedom: float
    effective_weight: float
    """The total weight, reduced by the part that estimating the mean consumes."""
    within_variance: float | None
    """The variance within levels, or None if it cannot be separated from the variance between them."""
    totals: Totals | None = None
    """The totals of each level, or None if they are not collected."""

    @classmethod
    def from_totals(cls, totals: Totals, targets: Targets) -> Self:
        return cls.from_dispersion(Dispersion.from_totals(totals, targets), targets, totals)

    @classmethod
    def from_dispersion(cls, dispersion: Dispersion, targets: Targets, totals: Totals | None = None) -> Self:
        (count, explained, squared_weights), total = dispersion, float(targets.global_totals.weight[0])
        unexplained = max(float(targets.sum_of_squares.sum()) - explained, 0)
        within = None if count <= 1 or count >= targets.row_count else unexplained / (targets.row_count - count)
        return cls(targets, explained, count - 1, total - squared_weights / total, within, totals)

    @classmethod
    def from_groups(cls, totals: Totals, parents: np.ndarray, targets: Targets, has_overlap: bool) -> Self:
        """Analyze each level around its parent's mean. `has_overlap` states that a row may have several levels."""
        nonempty = np.flatnonzero(totals.weight)
        totals, (parent_keys, parent_codes) = totals.take(nonempty), np.unique(parents[nonempty], return_inverse=True)
        parent_totals = totals.sum_by_group(parent_codes, len(parent_keys)).take(parent_codes)
        fraction = totals.weight / parent_totals.weight
        explained = (((totals.sums - fraction[:, None] * parent_totals.sums) ** 2).sum(axis=1) / totals.weight).sum()
        within = cls.from_totals(totals, targets).within_variance
        within = float(targets.sum_of_squares.sum()) / targets.row_count if has_overlap else within
        degrees_of_freedom, effective_weight = len(nonempty) - len(parent_keys), (totals.weight * (1 - fraction)).sum()
        return cls(targets, explained, degrees_of_freedom, effective_weight, within if degrees_of_freedom else None)

    @property
    def total_weight(self) -> float:
        return float(self.targets.global_totals.weight[0])

    def compute_bounds(self) -> list[Totals]:
        """Return each level's totals at both ends of a 95% interval: Wilson's for classes, otherwise the normal one."""
        assert self.totals
        weight, sums, targets = self.totals.weight[:, None], self.totals.sums, self.targets
        if targets.type == "continuous":
            total_variance = targets.sum_of_squares / targets.row_count
            variance = total_variance if self.within_variance is None else self.within_variance
            center, margin = sums, 1.96 * np.sqrt(variance * weight)
        else:
            pseudocount = 1.96**2 * self.total_weight / targets.row_count
            variance = sums * (weight - sums).clip(min=0) / weight.clip(min=1e-300) + pseudocount / 4
            terms = sums + pseudocount / 2, np.sqrt(pseudocount * variance)
            center, margin = (term * weight / (weight + pseudocount) for term in terms)
        return [Totals(self.totals.weight, center + sign * margin) for sign in (-1, 1)]

    @property
    def random_effects_strength(self) -> float:
        """The ratio of the variance within levels to the variance between them."""
        if self.within_variance is None:
            return self.total_weight / self.targets.row_count  # The prior counts as one row.
        between = (self.explained - self.degrees_of_freedom * self.within_variance) / self.effective_weight
        # The strength is capped at the total weight, because an infinite strength would erase the order of the levels.
        return min(self.within_variance / between, self.total_weight) if between > 0 else self.total_weight

    @property
    def james_stein_strength(self) -> float:
        """The strength that shrinks a level of average weight by (level count - 3) * variance / explained."""
        degrees, targets = self.degrees_of_freedom, self.targets
        noise = max(degrees - 2, 0) * float(targets.sum_of_squares.sum()) / max(targets.row_count - 1, 1)
        if noise >= self.explained:
            return self.total_weight
        return min(self.total_weight / (degrees + 1) * noise / (self.explained - noise), self.total_weight)


class Shrinkage(Protocol):
    def __call__(self, totals: Totals, prior: np.ndarray | None = None) -> np.ndarray:
        """Return each group's estimated mean. `prior` has one row per group and replaces the global prior."""


@dataclass(frozen=True)
class ShrunkMean:
    """The m-estimate (sum + strength * prior) / (weight + strength), which is the prior for a weight of 0."""

    prior: np.ndarray
    strength: float

    @classmethod
    def of(cls, levels: Anova, smoothing: float | Literal["auto"]) -> "ShrunkMean":
        return cls(levels.targets.prior, levels.random_effects_strength if smoothing == "auto" else smoothing)

    def __call__(self, totals: Totals, prior: np.ndarray | None = None) -> np.ndarray:
        weight, prior = totals.weight[:, None], self.prior if prior is None else prior
        values = totals.sums - weight * prior
        values /= np.maximum(weight + self.strength, np.finfo(float).tiny)
        values += prior
        return values


@dataclass(frozen=True)
class SigmoidMean:
    """A blend of mean and prior, in which the mean's fraction is logistic in the weight and is 0.5 at `midpoint`."""

    prior: np.ndarray
    midpoint: float
    width: float

    def __call__(self, totals: Totals, prior: np.ndarray | None = None) -> np.ndarray:
        prior = self.prior if prior is None else prior
        fraction = (1 + np.tanh((totals.weight[:, None] - self.midpoint) / (2 * max(self.width, 1e-9)))) / 2
        return prior + fraction * (ShrunkMean(prior, 0)(totals) - prior)
