"""A network that encodes an entity's events, trained to predict the label or to reconstruct the events."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...core.arrays import Arrays
from ...core.errors import CatsparkError
from .backend import functional, nn, torch
from .column_heads import ColumnHeads
from .devices import copy_to_device
from .fused_embedding import LevelEmbedding, LevelTable
from .fused_module import get_starts
from .layers import PriorHead, compute_label_losses
from .network import Network
from .sequence_inputs import TIME_FEATURE_COUNT
from .sequence_layers import SEQUENCE_LAYERS, create_step_mask
from .trainer import Examples

_MAX_CLASSES = 1000
_MASK_RATE = 0.1


@dataclass(frozen=True)
class SequenceConfig:
    method: str
    units: int
    dim: int
    numbers: int
    counts: list[np.ndarray]
    """For each code column, the row count of each level index."""
    prior: np.ndarray | None
    """The label's class priors, or None without a label."""


class SequenceNetwork(Network):
    """Outputs the sequence vector and, if `gives_error`, the reconstruction error of the events."""

    eval_batch_size = 256
    host_columns = ("lengths", "visits")

    def __init__(
        self, tables: Sequence[LevelTable], config: SequenceConfig, warm_start: Arrays, gives_error: bool
    ) -> None:
        """Create the network. `tables` has the code tables, then the context tables; `warm_start` has body weights."""
        super().__init__()
        self.tables = LevelEmbedding(tables)
        self.fields, self.gives_error = len(config.counts), gives_error
        input_width = self.tables.width + config.numbers + TIME_FEATURE_COUNT
        reader = SEQUENCE_LAYERS[config.method](input_width, config.units)
        self.body = nn.ModuleDict({"reader": reader, "narrow": nn.Linear(reader.width, config.dim)})
        self.head = _Decoder(config) if config.prior is None else PriorHead(config.dim, config.prior)
        if warm_start:
            try:
                self.body.load_state_dict({name: torch.tensor(values) for name, values in warm_start.items()})
            except RuntimeError:
                message = "warmStart's network differs; use the same columns, method, hiddenUnits and dim"
                raise CatsparkError(message) from None

    def _encode_events(self, examples: Examples) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor, torch.Tensor]:
        """Return the vectors, codes, numbers and lengths, without the padding steps beyond the longest example."""
        lengths = examples["lengths"].long()
        steps, padded_length = max(int(lengths.max()), 1), examples["visits"].shape[1]
        codes, numbers = (examples[name].unflatten(1, (padded_length, -1))[:, :steps] for name in ("codes", "numbers"))
        indices = codes.long()
        if self.training:
            mask_rate = _MASK_RATE * isinstance(self.head, _Decoder)
            indices = indices * (torch.rand(codes.shape, device=codes.device) >= mask_rate)
        indices = self.tables.drop_levels(indices.flatten(0, 1), slice(self.fields))
        if "context" in examples:
            context = self.tables.drop_levels(examples["context"].long(), slice(self.fields, None))
            indices = torch.cat([indices, context[:, None].expand(-1, steps, -1).flatten(0, 1)], dim=1)
        inputs = torch.cat([self.tables.embed_levels(indices).unflatten(0, codes.shape[:2]), numbers], dim=2)
        visits = examples["visits"][:, :steps].long()
        hidden = self.body["reader"](inputs, copy_to_device(lengths.clamp(min=1), codes.device), visits)
        return self.body["narrow"](hidden).tanh(), codes.long(), numbers[..., TIME_FEATURE_COUNT:], lengths

    def compute_outputs(self, examples: Examples) -> torch.Tensor:
        vectors, *events = self._encode_events(examples)
        return torch.cat([vectors, self.head(vectors, *events)[:, None]], dim=1) if self.gives_error else vectors

    def forward(self, examples: Examples) -> torch.Tensor:
        if not len(examples["lengths"]):  # Even an empty minibatch must give each parameter a gradient to exchange.
            return self({name: column.new_zeros(1, *column.shape[1:]) for name, column in examples.items()})[:0]
        vectors, *events = self._encode_events(examples)
        if isinstance(self.head, _Decoder):
            return self.head(vectors, *events)
        return compute_label_losses(self.head(functional.dropout(vectors, 0.05, self.training)), examples)


class _Decoder(nn.Module):
    """Reconstructs the events in reverse order from the vector alone, which must therefore encode their order."""

    def __init__(self, config: SequenceConfig) -> None:
        super().__init__()
        self.layer = nn.GRU(config.dim, config.units, batch_first=True)
        self.numbers = nn.Linear(config.units, config.numbers) if config.numbers else None
        level_classes, class_counts = [], []
        for counts in config.counts:
            frequent = np.argsort(-counts, kind="stable")[: min(_MAX_CLASSES, np.count_nonzero(counts))]
            classes = np.zeros(len(counts), np.int64)
            classes[frequent] = np.arange(len(frequent)) + 1
            level_classes.append(classes)
            class_counts.append(np.bincount(classes, counts))
        self.heads = ColumnHeads(config.units, class_counts, key_prefix="")
        self.register_buffer("classes", torch.from_numpy(np.concatenate(level_classes)), persistent=False)
        self.register_buffer("starts", torch.from_numpy(get_starts(list(map(len, level_classes)))), persistent=False)

    def forward(
        self, vectors: torch.Tensor, codes: torch.Tensor, numbers: torch.Tensor, lengths: torch.Tensor
    ) -> torch.Tensor:
        """Return the mean loss over each example's events. `lengths` is on the host."""
        rows, offsets = copy_to_device(create_step_mask(lengths, codes.shape[1]).nonzero(), codes.device).unbind(1)
        lengths = copy_to_device(lengths, codes.device)
        states = self.layer(vectors[:, None].expand(-1, codes.shape[1], -1))[0][rows, offsets]
        steps = lengths[rows] - 1 - offsets
        targets = self.classes[codes[rows, steps] + self.starts]
        losses = self.heads(states[:, None].expand(-1, codes.shape[2], -1), targets).sum(dim=1)
        if self.numbers:
            losses = losses + ((self.numbers(states) - numbers[rows, steps]) ** 2).sum(dim=1)
        return vectors.new_zeros(len(vectors)).index_add(0, rows, losses) / lengths.clamp(min=1)
