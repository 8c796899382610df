"""Rendering of each row as an image."""

from dataclasses import dataclass

import numpy as np

from ...base.kernels import Block, Kernel
from ...data.batch import Batch, RequiredInputs
from ...matching.row_matcher import TrainingRows


@dataclass(frozen=True)
class ImageRenderer:
    """Scales the features at `feature_indices` by `low` and `high`. `pixels` holds each pixel's feature."""

    feature_indices: np.ndarray
    low: np.ndarray
    high: np.ndarray
    mean: np.ndarray
    pixels: np.ndarray

    def render_images(self, blocks: list[Block]) -> np.ndarray:
        values = np.hstack(blocks)[:, self.feature_indices]
        values = np.where(np.isnan(values), self.mean, values) - self.low
        scaled = np.divide(values, self.high - self.low, out=np.zeros(values.shape), where=self.high > self.low)
        return scaled.take(self.pixels.ravel(), axis=1)


@dataclass(frozen=True)
class ImageKernel:
    renderer: ImageRenderer
    kernels: list[Kernel]

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.union(kernel.required_inputs for kernel in self.kernels)

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        return self.renderer.render_images([kernel.encode(batch, training_rows) for kernel in self.kernels])
