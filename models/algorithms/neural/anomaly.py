"""Networks that score how anomalous each column of a row is, given the other columns."""

from abc import abstractmethod

import numpy as np

from .backend import functional, nn, torch
from .column_heads import ColumnHeads
from .layers import RowEmbedding
from .network import Network
from .trainer import Examples

_NEGATIVE_COUNT = 5
_MOMENTUM = 0.98


class _AnomalyNetwork(Network):
    """Outputs the sum of the column scores, then each column's score minus its running mean from training."""

    def __init__(self, counts: list[np.ndarray], shared_counts: list[float], dim: int, rarity: float) -> None:
        """Create the network. `shared_counts` holds the number of levels that share each column's last index."""
        super().__init__()
        self.table = RowEmbedding(list(map(len, counts)), dim, 0.1)
        self.register_buffer("totals", torch.zeros(len(counts)))
        self.register_buffer("rows", torch.zeros(1))
        self.register_buffer("last", torch.tensor([len(rows) - 1 for rows in counts]), persistent=False)
        # A group of rare rows can be self-consistent, and then only the frequency of its levels reveals it.
        surprisals = [-np.log((rows + 0.5) / (rows + 0.5).sum()) for rows in counts]
        excess = np.concatenate([values - np.average(values, weights=rows) for values, rows in zip(surprisals, counts)])
        self.register_buffer("rarity", torch.tensor(rarity * excess, dtype=torch.float32), persistent=False)
        self.register_buffer("crowding", torch.tensor(shared_counts).log(), persistent=False)

    @abstractmethod
    def compute_scores(self, indices: torch.Tensor) -> torch.Tensor:
        """Return the uncentered anomaly score of each row and column."""

    def _adjust_for_sharing(self, scores: torch.Tensor, indices: torch.Tensor) -> torch.Tensor:
        return scores + (indices == self.last) * self.crowding

    def update_running_mean(self, scores: torch.Tensor, indices: torch.Tensor) -> None:
        if self.training:
            self.totals.mul_(_MOMENTUM).add_(self._adjust_for_sharing(scores.detach(), indices).sum(dim=0))
            self.rows.mul_(_MOMENTUM).add_(len(indices))

    def compute_outputs(self, examples: Examples) -> torch.Tensor:
        indices = examples["indices"]
        scores = self._adjust_for_sharing(self.compute_scores(indices), indices) - self.totals / self.rows.clamp(min=1)
        scores = scores + self.rarity[indices + self.table.starts]
        return torch.cat([scores.sum(dim=1, keepdim=True), scores], dim=1)


class ConditionalNetwork(_AnomalyNetwork):
    """A log-bilinear model: a column's score is its negative log likelihood, given the sum of the others' vectors."""

    def __init__(self, counts: list[np.ndarray], shared_counts: list[float], dim: int, rarity: float) -> None:
        super().__init__(counts, shared_counts, dim, rarity)
        self.heads = ColumnHeads(dim, counts)

    def compute_scores(self, indices: torch.Tensor) -> torch.Tensor:
        vectors = self.table(indices) * (indices > 0)[..., None]
        return self.heads(vectors.sum(dim=1, keepdim=True) - vectors, indices)

    def forward(self, examples: Examples) -> torch.Tensor:
        scores = self.compute_scores(examples["indices"])
        self.update_running_mean(scores, examples["indices"])
        return scores.mean(dim=1)


class PairwiseNetwork(_AnomalyNetwork):
    """Chen et al.'s APE: weighted inner products of all pairs of vectors, trained by noise-contrastive estimation."""

    def __init__(self, counts: list[np.ndarray], shared_counts: list[float], dim: int, rarity: float) -> None:
        super().__init__(counts, shared_counts, dim, rarity)
        self.pairs, self.bias = nn.Parameter(torch.ones(len(counts), len(counts))), nn.Parameter(torch.zeros(1))
        # Index 0 is sampled too. It occurs only as a negative, so unseen levels get high scores.
        noise = [torch.tensor((rows + 1.0) ** 0.5, dtype=torch.float32) for rows in counts]
        noise = nn.utils.rnn.pad_sequence([weights / weights.sum() for weights in noise], batch_first=True)
        self.register_buffer("chances", noise, persistent=False)
        self.register_buffer("through", noise.cumsum(dim=1), persistent=False)

    def _embed_with_context(self, indices: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Return each column's vector, and the weighted sum of the other columns' vectors."""
        vectors, upper = self.table(indices), self.pairs.abs().triu(1)
        return vectors, (upper + upper.T) @ vectors

    def compute_scores(self, indices: torch.Tensor) -> torch.Tensor:
        vectors, context = self._embed_with_context(indices)
        return -(vectors * context).sum(dim=2) / 2

    def forward(self, examples: Examples) -> torch.Tensor:
        indices = examples["indices"].long()
        vectors, context = self._embed_with_context(indices)
        affinities = (vectors * context).sum(dim=2)
        self.update_running_mean(-affinities / 2, indices)
        # Validation rows must get the same negatives in every epoch.
        generator = None if self.training else torch.Generator(indices.device).manual_seed(0)
        draws = torch.rand(len(indices), 1 + _NEGATIVE_COUNT, generator=generator, device=indices.device)
        rows, column = torch.arange(len(indices), device=indices.device), (draws[:, 0] * indices.shape[1]).long()
        negatives = torch.searchsorted(self.through[column], draws[:, 1:].contiguous()).minimum(self.last[column, None])
        negative_vectors = self.table.vectors(negatives + self.table.starts[column, None])
        altered = negative_vectors @ context[rows, column, :, None]
        positive = affinities.sum(dim=1, keepdim=True) / 2 + self.bias
        scores = torch.cat([positive, positive - affinities[rows, column, None] + altered[..., 0]], dim=1)
        noise = self.chances[column[:, None], torch.cat([indices[rows, column, None], negatives], dim=1)]
        log_odds = scores - (_NEGATIVE_COUNT * noise).log()
        return functional.softplus(-log_odds[:, 0]) + functional.softplus(log_odds[:, 1:]).sum(dim=1)
