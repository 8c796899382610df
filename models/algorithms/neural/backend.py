"""The package's only import of torch, so that a missing installation raises the error that names the extra."""

# ruff: noqa: E402

from ...core.errors import require_module

require_module("torch", "torch")

import torch
from torch import distributed, nn
from torch.nn import functional

__all__ = ["distributed", "functional", "nn", "torch"]
