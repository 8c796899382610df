"""Device selection, seeding and determinism for a task, and tensor copies between host and device."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from ...base.params import Device
from ...core.errors import CatsparkError
from .backend import distributed, torch


def choose_device(requested: Device, assigned: tuple[str, ...]) -> torch.device:
    """Return the device for `requested`. `assigned` holds the GPU addresses that Spark assigned to the task."""
    if requested == "cpu" or (requested == "auto" and not assigned):
        return torch.device("cpu")
    if count := torch.cuda.device_count():
        return torch.device("cuda", _get_device_index(assigned[0], count) if assigned else torch.cuda.current_device())
    reason = f"Spark gave this task GPU {assigned[0]}, but torch sees none" if assigned else "torch sees no GPU"
    if requested == "cuda":
        raise CatsparkError(f"device is 'cuda', and {reason}; use a GPU machine and a CUDA torch, or device='auto'")
    warnings.warn(f"catspark: {reason}, so the task runs on the CPU", stacklevel=2)
    return torch.device("cpu")


def _get_device_index(address: str, count: int) -> int:
    """Return torch's index for the GPU `address`. Spark numbers all GPUs of the host, torch only the visible ones."""
    visible = [name.strip() for name in os.environ.get("CUDA_VISIBLE_DEVICES", "").split(",")]
    if address in visible:
        return visible.index(address)
    if count == 1:  # In a container with one GPU, its index is 0.
        return 0
    if address.isdecimal() and int(address) < count:
        return int(address)
    raise CatsparkError(f"Spark gave this task GPU {address}, but torch sees {count}; check the discovery script")


def has_gpu() -> bool:
    return torch.cuda.device_count() > 0


def choose_backend(assigned: tuple[str, ...]) -> str:
    """Return the `torch.distributed` backend of a worker with the GPUs `assigned`. Host tensors always use gloo."""
    return "cpu:gloo,cuda:nccl" if assigned and has_gpu() and distributed.is_nccl_available() else "gloo"


@contextmanager
def use_seed(seed: int, device: torch.device) -> Iterator[None]:
    """Seed the CPU and `device`, and restore their states on exit. `torch.manual_seed` would reset every GPU."""
    gpus = [device.index] if device.type == "cuda" else []
    with torch.random.fork_rng(devices=gpus):
        for generator in (torch.default_generator, *(torch.cuda.default_generators[gpu] for gpu in gpus)):
            generator.manual_seed(seed)
        yield


@contextmanager
def use_deterministic_algorithms(device: torch.device, enabled: bool = True) -> Iterator[None]:
    """Disable TF32 rounding and, if `enabled`, nondeterministic summation order, which are the defaults on a GPU."""
    if device.type != "cuda":
        yield
        return
    was_enabled = torch.are_deterministic_algorithms_enabled()
    was_warn_only = torch.is_deterministic_algorithms_warn_only_enabled()
    torch.use_deterministic_algorithms(enabled, warn_only=True)
    try:
        with torch.backends.cudnn.flags(enabled=True, deterministic=True, allow_tf32=False):
            yield
    finally:
        torch.use_deterministic_algorithms(was_enabled, warn_only=was_warn_only)


@contextmanager
def use_thread_count(thread_count: int | None) -> Iterator[None]:
    """Run torch's CPU operations on `thread_count` threads. None keeps the current number."""
    original_count = torch.get_num_threads()
    torch.set_num_threads(thread_count or original_count)
    try:
        yield
    finally:
        torch.set_num_threads(original_count)


def copy_to_device(tensor: torch.Tensor, device: torch.device) -> torch.Tensor:
    return (tensor.contiguous().pin_memory() if device.type == "cuda" else tensor).to(device, non_blocking=True)


def copy_to_host(tensor: torch.Tensor) -> torch.Tensor:
    copy = tensor.to("cpu", non_blocking=True)  # From a GPU, this takes a pinned buffer out of torch's pool.
    if tensor.is_cuda:
        torch.cuda.synchronize(tensor.device)
    return copy


def get_free_bytes(device: torch.device) -> float:
    return torch.cuda.mem_get_info(device)[0] if device.type == "cuda" else float("inf")
