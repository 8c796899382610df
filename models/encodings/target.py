"""The encoding of `TargetEncoder`, which outputs each level's shrunk mean label."""

from functools import partial
from typing import Literal

import numpy as np

from ..base.params import define_param
from ..base.registry import register_encoding
from ..statistics.targets import Targets
from ..supervised.averaging import AveragingEncoding
from ..supervised.hierarchical_kernel import Link


@register_encoding
class Target(AveragingEncoding):
    name = "TargetEncoder"
    kind = "target"

    scale: Literal["label", "standard"] = define_param(
        "label", "The output unit: that of the label, or standard deviations of the label from the prior."
    )

    def link(self, targets: Targets, neutral: np.ndarray) -> Link:
        return np.asarray if self.scale == "label" else partial(_standardize, neutral, targets.std)


def _standardize(center: np.ndarray, std: np.ndarray, means: np.ndarray) -> np.ndarray:
    return (means - center) / std
