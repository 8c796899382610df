"""A denoising autoencoder, which reconstructs the randomly masked columns of a row."""

import numpy as np

from .backend import nn, torch
from .column_heads import ColumnHeads
from .layers import RowEmbedding, build_dense_layers
from .network import Network
from .trainer import Examples

_EMBEDDING_WIDTH = 16


class DenoisingNetwork(Network):
    """The decoder is linear, so that a downstream linear model can also recover each column from the vector."""

    def __init__(self, counts: list[np.ndarray], numeric: list[int], hidden: list[int], dim: int, noise: float) -> None:
        """Create the network. `numeric` lists the columns whose numbers are inputs in addition to their bins."""
        super().__init__()
        self.noise = noise
        self.register_buffer("numeric", torch.tensor(numeric, dtype=torch.int64), persistent=False)
        self.table = RowEmbedding(list(map(len, counts)), _EMBEDDING_WIDTH, 0.3)
        widths = [len(counts) * _EMBEDDING_WIDTH + len(numeric), *hidden]
        self.encoder = nn.Sequential(*build_dense_layers(widths), nn.Linear(widths[-1], dim), nn.Tanh())
        self.slots = ColumnHeads(dim, counts)
        self.numbers = nn.Linear(dim, len(numeric)) if numeric else None

    def compute_outputs(self, examples: Examples) -> torch.Tensor:
        indices = examples["indices"]
        is_visible = torch.ones_like(indices)
        if self.training:
            is_visible = torch.rand(indices.shape, device=indices.device) >= self.noise
        inputs = [self.table(indices * is_visible).flatten(1)]  # Unseen levels also have index 0.
        if self.numbers:
            inputs.append(examples["numbers"] * is_visible[:, self.numeric])
        return self.encoder(torch.cat(inputs, dim=1))

    def forward(self, examples: Examples) -> torch.Tensor:
        vectors, indices = self.compute_outputs(examples), examples["indices"]
        losses = self.slots(vectors[:, None].expand(-1, indices.shape[1], -1), indices).sum(dim=1)
        if self.numbers:
            losses = losses + ((self.numbers(vectors) - examples["numbers"]) ** 2).sum(dim=1)
        return losses / indices.shape[1]
