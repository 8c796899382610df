"""An embedding table on a CPU or a GPU."""

from contextlib import suppress

import numpy as np

from .backend import functional, torch
from .devices import copy_to_device, copy_to_host, get_free_bytes


class DeviceTable:
    def __init__(self, values: np.ndarray, device: torch.device, half: bool) -> None:
        self.host, self.device = torch.from_numpy(values), device
        self.dtype = torch.float16 if half and device.type == "cuda" else torch.float32
        self.resident: torch.Tensor | None = None
        # Leave half of the memory for batches, and for the other tasks that share the GPU.
        if values.size * self.dtype.itemsize <= get_free_bytes(device) / 2:
            with suppress(torch.cuda.OutOfMemoryError):
                self.resident = self.host.to(device, self.dtype)

    def pool_rows(
        self, indices: np.ndarray, offsets: np.ndarray | None, weights: np.ndarray | None, mode: str
    ) -> np.ndarray:
        """Pool the table rows `indices` between consecutive `offsets`. If `offsets` is None, return them unpooled."""
        table, positions = self.resident, torch.from_numpy(indices)
        if table is None:  # Copy only the part of the table that this batch needs.
            unique_indices, positions = positions.unique(return_inverse=True)
            table = copy_to_device(self.host.index_select(0, unique_indices).to(self.dtype), self.device)
        positions = copy_to_device(positions, self.device)
        if offsets is None:
            result = table.index_select(0, positions)
        else:
            starts = copy_to_device(torch.from_numpy(offsets[:-1]), self.device)
            scales = None if weights is None else copy_to_device(torch.from_numpy(weights).to(self.dtype), self.device)
            result = functional.embedding_bag(positions, table, starts, mode=mode, per_sample_weights=scales)
        return copy_to_host(result).float().numpy()
