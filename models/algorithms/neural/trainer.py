"""The training loop: minibatches from a shuffle buffer, on one or more workers, with early stopping."""

import math
import time
from collections.abc import Callable, Iterator
from copy import deepcopy
from itertools import pairwise

import numpy as np
import pyarrow as pa

from ...base.params import Device, HasTrainingParams
from ...base.training_job import ShuffleBuffer, Worker
from ...core.errors import CatsparkError
from .backend import distributed, nn, torch
from .devices import choose_device, copy_to_device, use_deterministic_algorithms, use_seed, use_thread_count
from .optimizer import NetworkOptimizer

Examples = dict[str, torch.Tensor]
"""Columns by name. A network's `forward` takes them and returns each example's loss times its `weight`."""

_MAX_VALIDATION_ROWS = 200_000
_MIN_Z_SCORE = 1.645
"""Standard errors by which the loss must be below the untrained network's. A smaller gain can arise from noise."""
_MIN_STEPS = 300
"""The number of steps before early stopping applies, so that training with short epochs does not stop at once."""


class Trainer:
    def __init__(self, buffer: ShuffleBuffer, params: HasTrainingParams, device: Device, worker: Worker) -> None:
        self.buffer, self.params, self.worker = buffer, params, worker
        self.device = choose_device(device, worker.gpus)
        (total,) = self._sum_over_workers(buffer.window_sizes.sum())
        fraction = min(params.validationFraction, _MAX_VALIDATION_ROWS / max(total, 1))
        self.held_out_sizes = (buffer.window_sizes * fraction).astype(int)
        self.training_sizes = buffer.window_sizes - self.held_out_sizes
        self.rows, self.held_out_rows = self._sum_over_workers(self.training_sizes.sum(), self.held_out_sizes.sum())
        size = np.clip(self.rows // 100, 32, 4096) if params.batchSize == "auto" else params.batchSize
        self.step_count = math.ceil(self.rows / size)
        self._host_window: tuple[int, Examples] | None = None
        self._device_window: tuple[int, Examples] | None = None

    def train(self, build_network: Callable[[], nn.Module]) -> tuple[nn.Module, pa.Table]:
        """Return the network of the best epoch, on the CPU, and the training history."""
        with use_seed(self.buffer.seed, self.device):
            network = build_network().to(self.device)
        worker_seed = self.buffer.seed + 1 + self.worker.rank
        skip_sparse_checks = torch.sparse.check_sparse_tensor_invariants(False)
        with (
            use_seed(worker_seed, self.device),
            use_deterministic_algorithms(self.device),
            use_thread_count(self.worker.cpu_count),
            skip_sparse_checks,
        ):
            history = self._run_epochs(network)
        return network.cpu().eval(), history

    def _run_epochs(self, network: nn.Module) -> pa.Table:
        optimizer = NetworkOptimizer(network, self.params.learningRate, self.worker.world_size > 1)
        start_time = time.perf_counter()
        validation_sizes = enumerate(self.held_out_sizes)
        validation = [_take_rows(self._read_window(index), torch.arange(size)) for index, size in validation_sizes]
        initial_losses = self._compute_losses(network, validation)
        history = [{"epoch": 0, "loss": math.nan, "held_out": self._compute_mean(initial_losses)}]
        best_epoch, kept_epoch, weights = 0, 0, deepcopy(network.state_dict())
        for epoch in range(1, self.params.maxIter + 1):
            loss = self._run_epoch(network, optimizer, epoch)
            losses = self._compute_losses(network, validation)
            history.append({"epoch": epoch, "loss": loss, "held_out": (score := self._compute_mean(losses))})
            suffix = f", held out {score:.4f}" if self.held_out_rows else ""
            elapsed = time.perf_counter() - start_time
            self._log_progress(f"epoch {epoch}, loss {loss:.4f}{suffix} ({elapsed:.0f} s, {self.device})")
            if not self.held_out_rows or score < history[best_epoch]["held_out"]:
                best_epoch = epoch
                if not self.held_out_rows or kept_epoch or self._is_significant(initial_losses - losses):
                    kept_epoch, weights = epoch, deepcopy(network.state_dict())
            if epoch - best_epoch >= self.params.patience and epoch * self.step_count >= _MIN_STEPS:
                break
        network.load_state_dict(weights)
        self._log_progress(f"keeping epoch {kept_epoch}" if kept_epoch else "keeping the untrained weights")
        return pa.Table.from_pylist([record | {"kept": record["epoch"] == kept_epoch} for record in history])

    def _run_epoch(self, network: nn.Module, optimizer: NetworkOptimizer, epoch: int) -> float:
        network.train()
        total = torch.zeros((), dtype=torch.float64, device=self.device)
        for examples in self._iter_minibatches(network, epoch):
            total += run_step(network, optimizer, examples)
        if not math.isfinite(mean := self._sum_over_workers(total.item())[0] / self.rows):
            raise CatsparkError(f"the loss is {mean} in epoch {epoch}; lower learningRate={self.params.learningRate}")
        return mean

    def _iter_minibatches(self, network: nn.Module, epoch: int) -> Iterator[Examples]:
        """Yield this worker's minibatches. All workers take `step_count` steps, each over its local examples."""
        rng = np.random.default_rng([self.buffer.seed, epoch, self.worker.rank])
        windows = rng.permutation(len(self.training_sizes))
        cumulative = (self.training_sizes[windows] + 1e-9).cumsum()
        step_counts = np.diff(np.rint(cumulative / cumulative[-1] * self.step_count).astype(int), prepend=0)
        for window, step_count in zip(windows, step_counts):
            order = torch.from_numpy(self.held_out_sizes[window] + rng.permutation(self.training_sizes[window]))
            examples = self._load_window(network, int(window))
            device_order = copy_to_device(order, self.device)
            for start, stop in pairwise(np.linspace(0, len(order), step_count + 1).astype(int)):
                yield _take_rows(examples, order[start:stop], device_order[start:stop])

    def _read_window(self, index: int) -> Examples:
        if not self._host_window or self._host_window[0] != index:
            table = self.buffer.read_window(index)
            self._host_window = index, dict(zip(table.column_names, map(_to_tensor, table.columns)))
        return self._host_window[1]

    def _load_window(self, network: nn.Module, index: int) -> Examples:
        """Return a window on the device. If it is the only one, it is copied once for all epochs."""
        if not self._device_window or self._device_window[0] != index:
            self._device_window = index, copy_examples(self._read_window(index), network, self.device)
        return self._device_window[1]

    @torch.no_grad()
    def _compute_losses(self, network: nn.Module, windows: list[Examples]) -> np.ndarray:
        network.eval()
        size = getattr(network, "eval_batch_size", 4096)
        parts = (_take_rows(data, rows) for data in windows for rows in torch.arange(len(data["weight"])).split(size))
        return torch.cat([network(copy_examples(part, network, self.device)) for part in parts]).cpu().double().numpy()

    def _compute_mean(self, losses: np.ndarray) -> float:
        return self._sum_over_workers(losses.sum())[0] / self.held_out_rows if self.held_out_rows else math.nan

    def _is_significant(self, gains: np.ndarray) -> bool:
        mean = self._compute_mean(gains)
        return mean > _MIN_Z_SCORE * math.sqrt(self._compute_mean((gains - mean) ** 2) / self.held_out_rows)

    def _sum_over_workers(self, *numbers: float) -> list[float]:
        """Return the sum of each of `numbers` over all workers."""
        sums = torch.tensor(numbers, dtype=torch.float64)
        if self.worker.world_size > 1:
            distributed.all_reduce(sums)
        return sums.tolist()

    def _log_progress(self, message: str) -> None:
        if self.params.verbose and self.worker.rank == 0:
            self.worker.log_progress(f"{self.params.name}: {message}")


def run_step(network: nn.Module, optimizer: NetworkOptimizer, examples: Examples) -> torch.Tensor:
    """Train `network` on one minibatch, and return the sum of its losses."""
    loss = network(examples).sum()
    loss.backward()
    optimizer.apply_gradients()
    return loss.detach()


def copy_examples(examples: Examples, network: nn.Module, device: torch.device) -> Examples:
    """Return `examples` on `device`, except for the `host_columns` of `network`."""
    host_columns = getattr(network, "host_columns", ())
    return {name: data if name in host_columns else copy_to_device(data, device) for name, data in examples.items()}


def _to_tensor(column: pa.ChunkedArray) -> torch.Tensor:
    values = column.combine_chunks()
    if pa.types.is_fixed_size_list(values.type):
        return torch.tensor(values.flatten().to_numpy()).reshape(len(values), values.type.list_size)
    return torch.tensor(values.to_numpy())


def _take_rows(examples: Examples, rows: torch.Tensor, device_rows: torch.Tensor | None = None) -> Examples:
    """Return `rows` of each column. `device_rows` is a copy of `rows` for the columns that are on a GPU."""
    return {name: column.index_select(0, rows if column.is_cpu else device_rows) for name, column in examples.items()}
