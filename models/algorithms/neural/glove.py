"""GloVe: inner products plus a bias per token are fitted to log(1 + co-occurrence count)."""

import numpy as np

from ...base.params import HasTrainingParams
from ...base.training_job import ShuffleBuffer, Worker
from .backend import nn, torch
from .examples import build_example_table
from .trainer import Examples, Trainer


def _create_table(size: int, dim: int) -> nn.Embedding:
    # The last element of a row is its bias.
    return nn.Embedding.from_pretrained((torch.rand(size, dim + 1) - 0.5) / dim**0.5, freeze=False, sparse=True)


class Glove(nn.Module):
    def __init__(self, size: int, dim: int) -> None:
        super().__init__()
        self.words, self.contexts = _create_table(size, dim), _create_table(size, dim)

    def forward(self, examples: Examples) -> torch.Tensor:
        word, context = self.words(examples["word"]), self.contexts(examples["context"])
        prediction = (word[:, :-1] * context[:, :-1]).sum(dim=1) + word[:, -1] + context[:, -1]
        return (prediction - examples["log"]) ** 2 * examples["weight"]


def train_glove(
    first: np.ndarray, second: np.ndarray, counts: np.ndarray, size: int, dim: int, params: HasTrainingParams
) -> np.ndarray:
    """Return a vector for each of `size` tokens. A token that occurs in no pair gets zeros."""
    weights, logs = np.tile((counts / 100).clip(max=1) ** 0.75, 2), np.tile(np.log1p(counts), 2)
    words, contexts = np.append(first, second).astype(np.int32), np.append(second, first).astype(np.int32)
    weights = (weights / weights.mean()).astype(np.float32)
    examples = build_example_table(word=words, context=contexts, log=logs.astype(np.float32), weight=weights)
    trainer = Trainer(ShuffleBuffer.from_table(examples, params.seed), params, "cpu", Worker())
    network, _ = trainer.train(lambda: Glove(size, dim))
    vectors = (network.words.weight + network.contexts.weight).detach().numpy()[:, :-1]
    return vectors * (np.bincount(words, minlength=size) > 0)[:, None]
