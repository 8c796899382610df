"""The encoding of `ConvolutionalEncoder`, which trains a convolutional network on EDLT images of the rows."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..algorithms.neural.encoding import NetworkEncoding, NetworkFactory, TrainedNetwork, TrainingSetup
from ..algorithms.neural.examples import ExampleBuilder
from ..base.feature import Feature
from ..base.fit_state import FitState
from ..base.kernels import Block, Kernel
from ..base.params import NO_REFIT, define_param
from ..base.registry import register_encoding
from ..base.solver import Solver
from ..core.arrays import Arrays
from ..data.batch import Batch, RequiredInputs
from ..data.schema import Schema
from ..matching.cross_fit import CrossFitConfig
from ..matching.row_matcher import TrainingRows
from ..statistics.base import Statistic
from ..statistics.labels import LabelSummary
from ..statistics.targets import Targets
from ..supervised.row_encoding import RowEncoding
from .edlt import Edlt, HasImageParams, get_training_kernel


@register_encoding
class Convolutional(NetworkEncoding, RowEncoding, HasImageParams):
    name = "ConvolutionalEncoder"
    kind = "cnn"
    freeze_mode = "nothing"

    predict: bool = define_param(False, "Whether to output the prediction instead of the last hidden layer.", NO_REFIT)
    patience: int = define_param(8, "Training stops after this many epochs without a lower validation loss.", ge=1)

    @property
    def is_assembled(self) -> bool:
        return not self.predict

    @property
    def edlt(self) -> Edlt:
        """The encoding that renders the network's input images."""
        return Edlt.model_construct(**{name: getattr(self, name) for name in Edlt.model_fields})

    @property
    def tags(self) -> frozenset[str]:
        return super().tags | self.edlt.tags

    def check_schema(self, schema: Schema) -> None:
        self.edlt.check_schema(schema)

    def statistics(self, state: FitState) -> list[Statistic]:
        return [*super().statistics(state), *self.edlt.statistics(state)]

    def get_frozen_statistics(self, state: FitState) -> list[Statistic]:
        return [*self.edlt.get_frozen_statistics(state), LabelSummary(self.get_label(state.schema))]

    def get_cross_fits(self, state: FitState) -> list[CrossFitConfig]:
        return self.edlt.get_cross_fits(state)

    def requires_row_numbers(self, state: FitState) -> bool:
        return self.edlt.requires_row_numbers(state)

    def solve(self, solver: Solver) -> None:
        self.edlt.solve(solver)
        # The images come from the current state, and the weights belong to the version that froze the layout.
        self.add_weights(solver.frozen, lambda: self.prepare_training(solver.state))

    def prepare_training(self, state: FitState) -> TrainingSetup:
        (image,), targets = self.edlt.features(state), self.get_targets(state.frozen)
        examples = ExampleBuilder(ImageInputBuilder(get_training_kernel(image)), self.get_label(state.schema), targets)
        return examples, _get_network_factory(image, targets)

    def features(self, state: FitState) -> list[Feature]:
        from ..algorithms.neural.convolutional import ImageModule

        (image,), targets = self.edlt.features(state), self.get_targets(state.frozen)
        weights, history = self.get_weights(state.frozen)
        start, width, center, std = 0, ImageModule.width, 0.0, 1.0
        names: Iterable[object] | None = range(width)
        if self.predict:
            start, width = width + (targets.type == "binary"), len(targets.prior)
            names = targets.target_classes if targets.type == "multiclass" else None
            if targets.type == "continuous":
                center, std = targets.prior[0], targets.std[0]
        network = TrainedNetwork(_get_network_factory(image, targets), weights, self.device)
        kernel = CnnKernel(image.kernel, network, slice(start, start + width), center, std)
        if policy := image.leakage_policy:
            policy = replace(policy, kernel=replace(kernel, image=policy.kernel))
        feature = replace(image, kernel=kernel, width=width, element_names=names, leakage_policy=policy, shape=None)
        return [replace(feature, history=history)]


def _get_network_factory(image: Feature, targets: Targets) -> NetworkFactory:
    from ..algorithms.neural.convolutional import ImageNetwork

    return partial(ImageNetwork, image.shape or (), targets.class_priors)


@dataclass(frozen=True)
class ImageInputBuilder:
    image: Kernel

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.image.required_inputs

    def build_inputs(self, batch: Batch) -> Arrays:
        return {"image": self.image.encode(batch).astype(np.float32)}


@dataclass(frozen=True)
class CnnKernel:
    image: Kernel
    network: TrainedNetwork
    outputs: slice
    center: float
    std: float

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.image.required_inputs

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        image = self.image.encode(batch, training_rows)
        outputs = self.network.compute_outputs({"image": image.astype(np.float32)}, batch.gpus)[:, self.outputs]
        return outputs.astype(float) * self.std + self.center
