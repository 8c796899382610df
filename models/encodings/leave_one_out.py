"""The encoding of `LeaveOneOutEncoder`, which encodes a training row as the mean label of its level's other rows."""

from dataclasses import dataclass

import numpy as np

from ..base.kernels import Block, Formula, IndexedKernel, Kernel
from ..base.params import NonNegative, Smoothing, define_param
from ..base.registry import register_encoding
from ..core.hashing import derive_salt, mix_bits
from ..data.batch import Batch
from ..matching.row_matcher import TrainingRows
from ..statistics.targets import Totals
from ..supervised.encoding import OVERSIZED_FOLD_COUNT, SupervisedEncoding
from ..supervised.level_sums import LevelLabelSums
from ..supervised.shrinkage import Anova, ShrunkMean


@register_encoding
class LeaveOneOut(SupervisedEncoding):
    name = "LeaveOneOutEncoder"
    kind = "loo"

    smoothing: Smoothing = 0.0
    noise: NonNegative = define_param(0.0, "The standard deviation of a normal factor with mean 1 on training rows.")

    def formula(self, levels: Anova) -> Formula:
        return ShrunkMean.of(levels, self.smoothing)

    def create_training_kernel(self, level_sums: LevelLabelSums, formula: Formula) -> Kernel:
        if "fold" in level_sums.sums.column_names:
            return level_sums.to_out_of_fold(formula, OVERSIZED_FOLD_COUNT)
        return LeaveOneOutKernel(level_sums.level_index, level_sums.totals, formula, self.noise, self.seed)


@dataclass(frozen=True)
class LeaveOneOutKernel(IndexedKernel):
    totals: Totals
    formula: Formula
    noise: float
    seed: int

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        totals = self.totals.take(self.level_index.get_indices(batch))
        if not training_rows:
            return self.formula(totals)
        values = self.formula(totals.subtract(training_rows.excluded_totals))
        if self.noise:
            from scipy.special import ndtri  # The import is slow, and only noise needs it.

            for position, target in enumerate(values.T):
                salt = derive_salt(f"{self.seed}/{position}/{self.level_index.column}")
                bits = mix_bits(training_rows.seeds + salt) >> np.uint64(12)
                target *= 1 + self.noise * ndtri((bits + 0.5) / 2.0**52) * training_rows.mask
        return values
