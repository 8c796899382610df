"""Guo and Berkhahn's network: dense layers predict the label from a row's embeddings and numbers."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from ...core.arrays import to_list_array
from ...statistics.base import Tables
from .backend import nn, torch
from .fused_embedding import FusedEmbedding
from .layers import PriorHead, build_dense_layers, compute_label_losses
from .network import Network
from .trainer import Examples


class EntityNetwork(Network):
    def __init__(self, create_tables: Callable[[], FusedEmbedding], numbers: int, hidden: list[int], prior: np.ndarray):
        super().__init__()
        self.tables = create_tables()
        widths = [self.tables.width + numbers, *hidden]
        self.head = nn.Sequential(*build_dense_layers(widths), PriorHead(widths[-1], prior))

    def forward(self, examples: Examples) -> torch.Tensor:
        inputs = self.tables(examples["indices"])
        if "numbers" in examples:
            inputs = torch.cat([inputs, examples["numbers"]], dim=1)
        return compute_label_losses(self.head(inputs), examples)

    def export_tables(self) -> Tables:
        """Return only the embeddings: each table's matrices as `<position>.<name>.weight`."""
        matrices = self.tables.state_dict().items()
        return {name: pa.table({"vector": to_list_array(matrix.numpy())}) for name, matrix in matrices}
