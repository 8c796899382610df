"""The encoding of `QuantileEncoder`, which outputs shrunk quantiles of the label for each level."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from ..base.feature import LevelValues
from ..base.fit_state import FitState
from ..base.kernels import LookupKernel, OutOfFoldKernel
from ..base.params import Smoothing, define_param
from ..base.registry import register_encoding
from ..base.vocabulary import Vocabulary
from ..data.schema import Schema
from ..matching.cross_fit import CrossFit, CrossFitConfig
from ..statistics.base import Statistic
from ..statistics.targets import Targets, Totals
from ..supervised.encoding import Kernels, OutOfFoldEncoding
from ..supervised.label_quantiles import LabelBuckets, LabelPoints
from ..supervised.level_sums import LevelLabelSums
from ..supervised.shrinkage import Anova, ShrunkMean

Probabilities = Annotated[list[Annotated[float, Field(ge=0, le=1)]], Field(min_length=1, max_length=100)]
_NO_FOLD = -1


@register_encoding
class Quantile(OutOfFoldEncoding):
    name = "QuantileEncoder"
    kind = "quantile"

    quantiles: Probabilities = define_param([0.5], "The probabilities of the label quantiles to output.")
    smoothing: Smoothing = "auto"
    labelType: Literal["continuous"] = define_param("continuous", "The label type, which must be 'continuous'.")
    positiveLabel: None = define_param(None, "This must be None, because a continuous label has no positive class.")

    def formula(self, levels: Anova) -> ShrunkMean:
        """Return the shrinkage of the mean label, whose strength `create_kernels` applies to the quantiles."""
        return ShrunkMean.of(levels, self.smoothing)

    def get_label_sums(self, column: str, schema: Schema, cross_fit: CrossFit) -> Statistic:
        assert isinstance(cross_fit, CrossFitConfig)
        return LabelBuckets(column, cross_fit)

    def is_joinable(self, column: str, schema: Schema) -> bool:
        return False

    def get_element_names(self, targets: Targets) -> list[str] | None:
        return [f"{probability:g}" for probability in self.quantiles] if len(self.quantiles) > 1 else None

    def create_kernels(self, vocabulary: Vocabulary, level_sums: LevelLabelSums, state: FitState) -> Kernels:
        pooled_points = LabelPoints.from_sums(level_sums.indices * 0, level_sums.sums, level_sums.cell_totals)
        prior = pooled_points.compute_quantiles(np.zeros(1, np.intp), self.quantiles, _NO_FOLD)[1]
        shrinkage = ShrunkMean(prior, self.formula(Anova.from_totals(level_sums.totals, level_sums.targets)).strength)
        points = LabelPoints.from_sums(level_sums.indices, level_sums.sums, level_sums.cell_totals)

        def compute_out_of_fold(indices: np.ndarray, folds: np.ndarray) -> np.ndarray:
            values = np.empty((len(indices), len(self.quantiles)))
            for fold in np.unique(folds):
                weight, quantiles = points.compute_quantiles(indices[folds == fold], self.quantiles, fold)
                values[folds == fold] = shrinkage(Totals(weight, quantiles * weight[:, None]))
            return values

        cells = vocabulary.size, points.indices, points.folds, self.numFolds
        training_kernel = OutOfFoldKernel.from_function(vocabulary.level_index, *cells, compute_out_of_fold)
        values = training_kernel.get_values(np.arange(vocabulary.size), np.zeros(1, np.intp))
        level_values = LevelValues(vocabulary, self.get_value_names(level_sums.targets), values)
        return LookupKernel(vocabulary.level_index, values), training_kernel, level_values
