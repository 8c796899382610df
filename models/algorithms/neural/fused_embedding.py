"""Embedding layers that look up all columns at once, so that the operation count is independent of their number."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...core.hashing import to_bucket_pairs
from .backend import nn, torch
from .fused_module import FusedModule, choose_chunk_size, expand_ranges, get_starts

PADDING_INDEX = -1
"""Fills the unused positions of a bag."""
_LOOKUP_OVERHEAD = 8
"""The time of one lookup and its update, in units of the time per vector element."""

BagPooling = Literal["mean", "sum", "max"]


@dataclass(frozen=True)
class EmbeddingInput:
    """One input column. Inputs with the same `table_index` share their vectors."""

    table_index: int
    bag_size: int | None = None
    """The number of positions of a pooled bag, or None for an input with exactly one level per row."""


@dataclass(frozen=True)
class LevelTable:
    """The description of the vectors of one vocabulary."""

    counts: np.ndarray
    """The row count of each level index."""
    unseen_index: int
    width: int
    pretrained: np.ndarray | None = None
    """The initial vectors, with NaN for the levels that have none."""
    freeze: bool = False


class FusedEmbedding(FusedModule):
    """Maps level indices to the concatenated vectors of all inputs, which have `width` elements in total.

    `indices` has one position per input, or `bag_size` consecutive positions for a bag. The tables differ in width, so
    each vector is stored as consecutive chunks of `chunk_width` elements, and a chunk is one row of the fused table.
    """

    def __init__(
        self,
        shapes: Sequence[tuple[int, int]],
        chunk_width: int,
        inputs: Sequence[EmbeddingInput] | None,
        pooling: BagPooling,
    ) -> None:
        """Create the layout of tables with `shapes`. By default, each table has one input."""
        super().__init__()
        inputs = inputs or [EmbeddingInput(index) for index in range(len(shapes))]
        level_counts, widths = np.array(shapes).T
        chunk_counts = -(-widths // chunk_width)
        self.shapes, self.chunk_width, self.row_counts = shapes, chunk_width, level_counts * chunk_counts
        self.reduction = {"max": "amax"}.get(pooling, pooling) if any(item.bag_size for item in inputs) else None

        input_tables = np.array([item.table_index for item in inputs])
        position_inputs = np.repeat(np.arange(len(inputs)), [item.bag_size or 1 for item in inputs])
        self.position_tables = input_tables[position_inputs]
        self.width, self.output_chunk_count = int(widths[input_tables].sum()), int(chunk_counts[input_tables].sum())
        output_starts, lookup_counts = get_starts(chunk_counts[input_tables]), chunk_counts[self.position_tables]
        elements = expand_ranges(output_starts * chunk_width, widths[input_tables])
        self.register_arrays(
            lookup_positions=np.repeat(np.arange(len(position_inputs)), lookup_counts),
            lookup_strides=np.repeat(lookup_counts, lookup_counts),
            lookup_starts=expand_ranges(get_starts(self.row_counts)[self.position_tables], lookup_counts),
            lookup_outputs=expand_ranges(output_starts[position_inputs], lookup_counts),
            output_elements=elements if self.width < self.output_chunk_count * chunk_width else None,
        )

    @abstractmethod
    def embed_rows(self, rows: torch.Tensor) -> torch.Tensor:
        """Return the chunk at each of `rows` of the fused table."""

    def forward(self, indices: torch.Tensor) -> torch.Tensor:
        return self.embed_levels(indices.long())

    def embed_levels(self, indices: torch.Tensor) -> torch.Tensor:
        indices = indices.gather(1, self.lookup_positions.expand(len(indices), -1))
        chunks = self.embed_rows(self.lookup_starts.addcmul(indices.clamp(min=0), self.lookup_strides))
        if self.reduction:  # Padding is pooled into an additional chunk, which is dropped.
            outputs = torch.where(indices == PADDING_INDEX, self.output_chunk_count, self.lookup_outputs)
            pooled = chunks.new_zeros(len(chunks), self.output_chunk_count + 1, self.chunk_width)
            outputs = outputs[..., None].expand_as(chunks)
            chunks = pooled.scatter_reduce(1, outputs, chunks, self.reduction, include_self=False)[:, :-1]
        vectors = chunks.flatten(1)
        return vectors if self.output_elements is None else vectors.index_select(1, self.output_elements)


class LevelEmbedding(FusedEmbedding):
    """A vector for each level index of each table.

    In training, a level with n rows is replaced by the unseen level with probability 1 / (n + 1), which trains the
    vector of unseen levels.
    """

    def __init__(
        self, tables: Sequence[LevelTable], inputs: Sequence[EmbeddingInput] | None = None, pooling: BagPooling = "mean"
    ) -> None:
        chunk_width = choose_chunk_size([table.width for table in tables], _LOOKUP_OVERHEAD)
        super().__init__([(len(table.counts), table.width) for table in tables], chunk_width, inputs, pooling)
        self.vectors = _create_table(torch.zeros(int(self.row_counts.sum()), chunk_width))
        frozen_rows = []
        for table, values, row_count in zip(tables, self.get_weight_views().values(), self.row_counts):
            values.copy_(torch.randn(values.shape) * 0.05)
            is_pretrained = np.zeros(len(values), bool)
            if table.pretrained is not None:
                is_pretrained = ~np.isnan(table.pretrained[:, 0])
                values.numpy()[is_pretrained] = table.pretrained[is_pretrained]
            frozen_rows.append(np.repeat(is_pretrained & table.freeze, row_count // len(values)))
        is_frozen = np.concatenate(frozen_rows)
        self.register_arrays(
            drop_rates=np.concatenate([1 / (table.counts + 1) for table in tables], dtype=np.float32),
            level_starts=get_starts([len(table.counts) for table in tables])[self.position_tables],
            unseen_indices=np.array([table.unseen_index for table in tables])[self.position_tables],
            is_frozen=is_frozen if is_frozen.any() else None,
        )

    def get_weight_views(self) -> dict[str, torch.Tensor]:
        tables = zip(self.vectors.weight.detach().split(self.row_counts.tolist()), self.shapes)
        views = (rows.view(level_count, -1)[:, :width] for rows, (level_count, width) in tables)
        return {f"{index}.vectors.weight": view for index, view in enumerate(views)}

    def forward(self, indices: torch.Tensor) -> torch.Tensor:
        return self.embed_levels(self.drop_levels(indices.long()))

    def drop_levels(self, indices: torch.Tensor, positions: slice = slice(None)) -> torch.Tensor:
        """In training, replace random levels of `indices`, which holds `positions`, by the unseen level."""
        if not self.training:
            return indices
        draws = torch.rand(indices.shape[::-1], device=indices.device).T
        is_dropped = (draws < self.drop_rates.take(indices + self.level_starts[positions])) & (indices != PADDING_INDEX)
        return torch.where(is_dropped, self.unseen_indices[positions], indices)

    def embed_rows(self, rows: torch.Tensor) -> torch.Tensor:
        chunks = self.vectors(rows)
        return chunks if self.is_frozen is None else torch.where(self.is_frozen[rows, None], chunks.detach(), chunks)


class HashEmbedding(FusedEmbedding):
    """Svenstrup's hash embedding: a weighted sum of two shared vectors, followed by the two weights."""

    def __init__(
        self,
        table_count: int,
        id_count: int,
        bucket_count: int,
        width: int,
        inputs: Sequence[EmbeddingInput] | None = None,
        pooling: BagPooling = "mean",
    ) -> None:
        super().__init__([(id_count, width + 2)] * table_count, width + 2, inputs, pooling)
        self.id_count, self.bucket_count = id_count, bucket_count
        self.vectors = _create_table(torch.empty(table_count * bucket_count, width))
        self.importance = _create_table(torch.empty(table_count * id_count, 2))
        for name, values in self.get_weight_views().items():
            values.copy_(torch.randn(values.shape) * (0.1 if "vectors" in name else 0.0005))
        self.register_arrays(buckets=to_bucket_pairs(np.arange(id_count), bucket_count))

    def get_weight_views(self) -> dict[str, torch.Tensor]:
        matrices = {name: weight.detach().chunk(len(self.shapes)) for name, weight in self.named_parameters()}
        return {f"{index}.{name}": matrices[name][index] for index in range(len(self.shapes)) for name in matrices}

    def embed_rows(self, rows: torch.Tensor) -> torch.Tensor:
        first_buckets, weights = self.lookup_starts // self.id_count * self.bucket_count, self.importance(rows)
        vectors = self.vectors(self.buckets[rows - self.lookup_starts] + first_buckets[:, None])
        return torch.cat([(weights[..., None] * vectors).sum(dim=2), weights], dim=2)


def _create_table(values: torch.Tensor) -> nn.Embedding:
    return nn.Embedding.from_pretrained(values, freeze=False, sparse=True)
