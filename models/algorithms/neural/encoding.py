"""The base of encodings whose features are the outputs of a trained network. This module imports no torch."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Protocol

import numpy as np
import pyarrow as pa

from ...base.encoding import ColumnEncoding
from ...base.fit_state import FitState
from ...base.kernels import Block
from ...base.params import Device, HasDevice, HasTrainingParams
from ...base.solver import Solver
from ...base.training_job import ExampleSource, TrainingJob
from ...core.arrays import Arrays, table_to_arrays
from ...core.errors import require_module
from ...data.batch import Batch, RequiredInputs
from ...matching.row_matcher import TrainingRows
from ...statistics.base import Statistic, Tables
from .device_cache import DeviceCache

if TYPE_CHECKING:
    from .network import DeviceNetwork, Network

NetworkFactory = Callable[[], "Network"]
TrainingSetup = tuple[ExampleSource, NetworkFactory]


class InputBuilder(Protocol):
    @property
    def required_inputs(self) -> RequiredInputs: ...

    def build_inputs(self, batch: Batch) -> Arrays: ...


@dataclass(frozen=True)
class TrainedNetwork:
    """A network that is built on the task's device at first use."""

    build_network: NetworkFactory
    weights: Arrays
    device: Device
    _cache: DeviceCache["DeviceNetwork"] = field(default_factory=DeviceCache)

    def compute_outputs(self, arrays: Arrays, gpus: tuple[str, ...]) -> np.ndarray:
        from .network import DeviceNetwork

        create_network = partial(DeviceNetwork, self.build_network, self.weights, self.device, gpus)
        return self._cache.get_or_create(gpus, create_network).compute_outputs(arrays)


@dataclass(frozen=True)
class NetworkKernel:
    """The output columns `start:stop` of a network. Kernels of one network share its forward pass on a batch."""

    input_builder: InputBuilder
    network: TrainedNetwork
    start: int
    stop: int | None

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.input_builder.required_inputs

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        def compute_outputs() -> np.ndarray:
            return self.network.compute_outputs(self.input_builder.build_inputs(batch), batch.gpus)

        return batch.get_or_compute(id(self.network), compute_outputs)[:, self.start : self.stop]


class NetworkEncoding(ColumnEncoding, HasTrainingParams, HasDevice):
    @property
    def tags(self) -> frozenset[str]:
        return super().tags | {"iterative", "several passes"}

    def statistics(self, state: FitState) -> list[Statistic]:
        require_module("torch", "torch")
        return super().statistics(state)

    @abstractmethod
    def prepare_training(self, state: FitState) -> TrainingSetup:
        """Return the source of the examples, and the factory of the untrained network."""

    def solve(self, solver: Solver) -> None:
        self.add_weights(solver, lambda: self.prepare_training(solver.state))

    def add_weights(self, solver: Solver, prepare_training: Callable[[], TrainingSetup]) -> None:
        def train_weights() -> Tables:
            return solver.train(create_training_job(*prepare_training(), self, self.device))

        solver.add_tables(self.trained_prefix, ["weights", "history"], train_weights)

    def get_weights(self, state: FitState) -> tuple[Arrays, pa.Table]:
        """Return the weights that `solve` trained, and the history of that training."""
        weights, history = (state.get_table(f"{self.trained_prefix}/{name}") for name in ("weights", "history"))
        return table_to_arrays(weights), history


def create_training_job(
    examples: ExampleSource, build_network: NetworkFactory, params: HasTrainingParams, device: Device
) -> TrainingJob:
    from .network import train_network

    train = partial(train_network, build_network, params, device)
    return TrainingJob(examples, train, params.seed, params.numWorkers, requests_gpu=device != "cpu")
