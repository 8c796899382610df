"""A batch of lists that differ in length."""

from typing import Any, NamedTuple

import torch


class RaggedTensor(NamedTuple):
    """The lists `values[offsets[i]:offsets[i + 1]]`, as `EmbeddingBag(include_last_offset=True)` and TorchRec take."""

    values: torch.Tensor
    offsets: torch.Tensor

    @property
    def lengths(self) -> torch.Tensor:
        return self.offsets.diff()

    def to(self, device: Any, non_blocking: bool = False) -> "RaggedTensor":
        """Return the lists on `device`."""
        return RaggedTensor(*(tensor.to(device, non_blocking=non_blocking) for tensor in self))
