"""The encoding of `WeightOfEvidenceEncoder`, which outputs each level's log-odds relative to the prior's."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..base.params import define_param
from ..base.registry import register_encoding
from ..core.errors import CatsparkError
from ..statistics.targets import Targets, Totals
from ..supervised.averaging import AveragingEncoding
from ..supervised.hierarchical_kernel import Link
from ..supervised.shrinkage import Anova, Shrinkage, ShrunkMean

_MIN_PROBABILITY = 1e-9


@register_encoding
class WeightOfEvidence(AveragingEncoding):
    name = "WeightOfEvidenceEncoder"
    kind = "woe"

    regularization: float | None = define_param(
        None, "If set, this pseudocount is added to each class instead of shrinkage.", gt=0, allow_inf_nan=False
    )

    def fit_shrinkage(self, anova: Anova) -> Shrinkage:
        if pseudocount := self.regularization:
            prior = (anova.targets.global_totals.sums[0] + 2 * pseudocount) / (anova.total_weight + 4 * pseudocount)
            return AdditiveSmoothing(pseudocount, prior)
        shrinkage = super().fit_shrinkage(anova)
        if isinstance(shrinkage, ShrunkMean) and self.smoothing == "auto":
            # A strength of at least one row keeps the log-odds of a single-class level finite.
            return replace(shrinkage, strength=max(shrinkage.strength, anova.total_weight / anova.targets.row_count))
        return shrinkage

    def link(self, targets: Targets, neutral: np.ndarray) -> Link:
        if targets.type == "continuous":
            raise CatsparkError(f"the label {self.labelCol!r} has no two classes; set labelType, or use TargetEncoder")
        return partial(_compute_log_odds, _compute_log_odds(0, neutral))


def _compute_log_odds(offset: np.ndarray | float, probabilities: np.ndarray) -> np.ndarray:
    probabilities = probabilities.clip(_MIN_PROBABILITY, 1 - _MIN_PROBABILITY)
    return np.log(probabilities / (1 - probabilities)) - offset


@dataclass(frozen=True)
class AdditiveSmoothing:
    pseudocount: float
    prior: np.ndarray

    def __call__(self, totals: Totals, prior: np.ndarray | None = None) -> np.ndarray:
        weight = totals.weight[:, None]
        means = (totals.sums + self.pseudocount) / (weight + 2 * self.pseudocount)
        return np.where(weight > 0, means, self.prior if prior is None else prior)
