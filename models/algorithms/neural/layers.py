"""The layers that networks share."""

from itertools import pairwise

import numpy as np

from .backend import functional, nn, torch
from .trainer import Examples


def build_dense_layers(widths: list[int]) -> list[nn.Module]:
    return [layer for pair in pairwise(widths) for layer in (nn.Linear(*pair), nn.ReLU())]


class RowEmbedding(nn.Module):
    """One table for the levels of all columns, so that a row takes a single lookup."""

    def __init__(self, sizes: list[int], width: int, deviation: float) -> None:
        super().__init__()
        values = torch.randn(sum(sizes), width) * deviation
        self.vectors = nn.Embedding.from_pretrained(values, freeze=False, sparse=True)
        self.register_buffer("starts", torch.tensor([0, *sizes[:-1]]).cumsum(0), persistent=False)

    def forward(self, indices: torch.Tensor) -> torch.Tensor:
        return self.vectors(indices + self.starts)


class PriorHead(nn.Linear):
    """A linear layer that initially predicts `prior`: the class frequencies, or one entry for regression."""

    def __init__(self, width: int, prior: np.ndarray) -> None:
        super().__init__(width, len(prior))
        nn.init.zeros_(self.weight)
        self.bias.data = torch.tensor(prior, dtype=torch.float32).clamp(min=1e-9).log()


def compute_label_losses(scores: torch.Tensor, examples: Examples) -> torch.Tensor:
    if scores.shape[1] == 1:
        return (scores[:, 0] - examples["label"]) ** 2 * examples["weight"]
    return functional.cross_entropy(scores, examples["label"].long(), reduction="none") * examples["weight"]
