"""The base class of the networks, their training entry point, and inference from saved weights."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from threading import Lock

import numpy as np

from ...base.params import Device, HasTrainingParams
from ...base.training_job import ShuffleBuffer, Worker
from ...core.arrays import Arrays, arrays_to_table
from ...statistics.base import Tables
from .backend import nn, torch
from .devices import choose_device, copy_to_host, use_deterministic_algorithms
from .trainer import Examples, Trainer, copy_examples

_GLOBAL_STATE_LOCK = Lock()
"""Local scoring runs kernels in threads, and inference changes and restores torch's process-wide settings."""


class Network(nn.Module, ABC):
    """A module that `Trainer` can train. Its attribute names are the keys of the saved weights."""

    eval_batch_size = 2048
    host_columns: tuple[str, ...] = ()
    """The columns that determine tensor shapes. They stay on the host, since reading them would synchronize a GPU."""

    @abstractmethod
    def forward(self, examples: Examples) -> torch.Tensor:
        """Return each example's loss, multiplied by its `weight`."""

    def compute_outputs(self, examples: Examples) -> torch.Tensor:
        """Return one row of features per example. Only networks that run at transform time implement this."""
        raise NotImplementedError

    def export_tables(self) -> Tables:
        """Return the trained weights as the tables that are saved."""
        return {"weights": arrays_to_table({name: tensor.numpy() for name, tensor in self.state_dict().items()})}


def train_network(
    build: Callable[[], Network], params: HasTrainingParams, device: Device, buffer: ShuffleBuffer, worker: Worker
) -> Tables:
    network, history = Trainer(buffer, params, device, worker).train(build)
    return {"history": history, **network.export_tables()}


class DeviceNetwork:
    def __init__(self, build: Callable[[], Network], weights: Arrays, device: Device, gpus: tuple[str, ...]) -> None:
        self.device = choose_device(device, gpus)
        # In float32, the last digits would depend on which rows share a batch. float64 is too slow on a GPU.
        self.dtype = torch.float64 if self.device.type == "cpu" else torch.float32
        with _GLOBAL_STATE_LOCK, torch.random.fork_rng(devices=[]):
            self.network = build()
        self.network.load_state_dict({name: torch.tensor(values) for name, values in weights.items()})
        self.network.to(self.device, self.dtype).eval()

    @torch.inference_mode()
    def compute_outputs(self, arrays: Arrays) -> np.ndarray:
        row_count, batch_size, parts = len(next(iter(arrays.values()))), self.network.eval_batch_size, []
        if not row_count:  # A dummy row gives the empty result its width.
            arrays = {name: np.zeros((1, *values.shape[1:]), values.dtype) for name, values in arrays.items()}
        for start in range(0, max(row_count, 1), batch_size):
            examples = {name: self._to_tensor(values[start : start + batch_size]) for name, values in arrays.items()}
            examples = copy_examples(examples, self.network, self.device)
            with _GLOBAL_STATE_LOCK, use_deterministic_algorithms(self.device):
                parts.append(copy_to_host(self.network.compute_outputs(examples).float()).numpy())
        return np.concatenate(parts)[:row_count]

    def _to_tensor(self, values: np.ndarray) -> torch.Tensor:
        tensor = torch.tensor(values)
        return tensor.to(self.dtype) if tensor.is_floating_point() else tensor
