"""A softmax classifier for each column. On a GPU, its operation count is independent of the number of columns."""

import numpy as np

from .backend import functional, nn, torch
from .fused_module import FusedModule, choose_chunk_size, get_starts

_PADDING_LOGIT = -1e9
_CHUNK_OVERHEAD = 32
"""The time of one chunk, in units of the time per class."""
_MAX_FUSED_CPU_CLASSES = 32
"""With more classes per column, a loop over the columns is faster on a CPU, because the logits stay in its cache."""


class ColumnHeads(FusedModule):
    """A softmax over each column's levels. Untrained, it predicts the level frequencies, which is the baseline.

    The classes of each column are split into chunks of equal size, so one batched matrix product gives all logits.
    """

    def __init__(self, width: int, counts: list[np.ndarray], key_prefix: str = "heads.") -> None:
        """Create the layer. `counts` has each column's rows per class, and `key_prefix` starts the saved names."""
        super().__init__()
        self.class_counts, self.key_prefix = list(map(len, counts)), key_prefix
        self.chunk_size = choose_chunk_size(self.class_counts, _CHUNK_OVERHEAD)
        self.chunk_counts = -(-np.array(self.class_counts) // self.chunk_size)
        chunk_count, steps = int(self.chunk_counts.sum()), np.arange(self.chunk_counts.max())
        self.weight = nn.Parameter(torch.zeros(chunk_count, self.chunk_size, width))
        self.bias = nn.Parameter(torch.full((chunk_count, self.chunk_size), _PADDING_LOGIT))
        for bias, rows in zip(self._split_by_column(self.bias.detach()), counts):
            bias.copy_(torch.tensor((rows + 0.5) / (rows + 0.5).sum()).clamp(min=1e-9).log())
        column_chunks = get_starts(self.chunk_counts)[:, None] + steps
        self.register_arrays(
            chunk_columns=np.repeat(np.arange(len(counts)), self.chunk_counts),
            column_chunks=np.where(steps < self.chunk_counts[:, None], column_chunks, chunk_count),
        )

    def _split_by_column(self, parameter: torch.Tensor) -> list[torch.Tensor]:
        parts = parameter.split(self.chunk_counts.tolist())
        return [part.flatten(0, 1)[:class_count] for part, class_count in zip(parts, self.class_counts)]

    def get_weight_views(self) -> dict[str, torch.Tensor]:
        return {
            f"{self.key_prefix}{index}.{name}": view
            for name, parameter in self.named_parameters()
            for index, view in enumerate(self._split_by_column(parameter.detach()))
        }

    def forward(self, hidden: torch.Tensor, indices: torch.Tensor) -> torch.Tensor:
        """Return the cross-entropy of each row and column. `hidden` has a vector for each row and column."""
        if hidden.is_cpu and np.mean(self.class_counts) > _MAX_FUSED_CPU_CLASSES:
            return self.compute_by_column(hidden, indices.long())
        return self.compute_by_chunk(hidden, indices.long())

    def compute_by_column(self, hidden: torch.Tensor, indices: torch.Tensor) -> torch.Tensor:
        weights, biases = self._split_by_column(self.weight), self._split_by_column(self.bias)
        columns = zip(map(functional.linear, hidden.unbind(1), weights, biases), indices.unbind(1))
        return torch.stack([functional.cross_entropy(*column, reduction="none") for column in columns], dim=1)

    def compute_by_chunk(self, hidden: torch.Tensor, indices: torch.Tensor) -> torch.Tensor:
        states, targets = hidden.transpose(0, 1).index_select(0, self.chunk_columns), indices.T
        logits = torch.baddbmm(self.bias[:, None], states, self.weight.mT)
        offsets = functional.pad((targets % self.chunk_size).index_select(0, self.chunk_columns)[..., None], (1, 0))
        first_scores, target_scores = logits.log_softmax(dim=2).gather(2, offsets).unbind(2)
        # This is the logsumexp of each chunk. Deriving it from `log_softmax` saves several passes over the logits.
        normalizers = torch.baddbmm(self.bias[:, None, :1], states, self.weight[:, :1].mT)[..., 0] - first_scores
        target_logits = (target_scores + normalizers).gather(0, self.column_chunks[:, :1] + targets // self.chunk_size)
        by_column = functional.pad(normalizers, (0, 0, 0, 1), value=_PADDING_LOGIT)[self.column_chunks]
        return (by_column.logsumexp(dim=1) - target_logits).T
