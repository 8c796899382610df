"""The base of layers that store the weights of all columns in one tensor, and save them column by column."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from .backend import nn, torch

_State = dict[str, torch.Tensor]


class FusedModule(nn.Module, ABC):
    """A module whose state dict has one entry per column, so that saved weights do not depend on the fused layout."""

    def __init__(self) -> None:
        super().__init__()
        self.register_state_dict_post_hook(_split_weights)
        self.register_load_state_dict_pre_hook(_join_weights)

    @abstractmethod
    def get_weight_views(self) -> _State:
        """Return detached views of the parameters, by their names in the state dict."""

    def register_arrays(self, **arrays: np.ndarray | None) -> None:
        """Register `arrays` as buffers that move to the module's device, but are not saved."""
        for name, values in arrays.items():
            self.register_buffer(name, None if values is None else torch.tensor(values), persistent=False)


def _split_weights(module: FusedModule, state: _State, prefix: str, *_: object) -> None:
    for name in dict(module.named_parameters()):
        del state[prefix + name]
    state.update({prefix + name: view for name, view in module.get_weight_views().items()})


def _join_weights(module: FusedModule, state: _State, prefix: str, *_: object) -> None:
    for name, view in module.get_weight_views().items():
        view.copy_(state.pop(prefix + name))
    state.update({prefix + name: parameter for name, parameter in module.named_parameters()})


def choose_chunk_size(lengths: Sequence[int] | np.ndarray, chunk_overhead: int) -> int:
    """Return the chunk size that covers `lengths` at the least cost. A chunk costs its size plus `chunk_overhead`."""
    sizes = np.unique(np.append(np.arange(1, 65), lengths))
    return int(sizes[np.argmin(np.ceil(np.divide.outer(lengths, sizes)).sum(axis=0) * (sizes + chunk_overhead))])


def get_starts(lengths: Sequence[int] | np.ndarray) -> np.ndarray:
    """Return the start of each of consecutive segments with `lengths`."""
    return np.cumsum(lengths) - lengths


def expand_ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Return the concatenation of the ranges from each of `starts` to `starts + lengths`."""
    return np.repeat(starts - get_starts(lengths), lengths) + np.arange(lengths.sum())
