"""The first layer of a user's network, sized from a fitted model."""

from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import Any

import torch
from torch import nn
from torch.nn import functional

from ..algorithms.embeddings.initialization import get_auto_width
from ..base.feature import Feature
from ..base.outputs import Output
from ..core.errors import CatsparkError, suggest_name
from ..runtime.model import Model
from .ragged import RaggedTensor

_MAX_FLOAT32_INTEGER = 2**24

type _Values = torch.Tensor | RaggedTensor


class FeatureModule(nn.Module):
    """Maps a batch of a model's outputs to one matrix with `width` columns.

    Each ordinal code or hash bucket gets an embedding, and an array of them the mean of its items' embeddings. A sparse
    feature gets the weighted sum of one embedding per position. Other numbers pass through. The inputs of a shared
    vocabulary share one layer. `dim` sets the width of all embeddings; by default, it depends on their size.
    """

    def __init__(self, model: Any, dim: int | None = None) -> None:
        """Create the layers for `model`, which is a fitted stage or the result of `catspark.models.load`."""
        super().__init__()
        local: Model = getattr(model, "local", model)
        shared_layers: dict[str, nn.Module] = {}
        self.outputs = nn.ModuleList(_OutputLayers(output, dim, shared_layers) for output in local.outputs)
        self.columns: list[str] = local.column_names
        features = [pair for output in local.outputs for pair in output.features]
        self.ragged: list[str] = [name for name, feature in features if feature.list_format == "ragged"]
        """The columns whose lists differ in length."""
        self._names = [name for name, _ in features]
        self._padding = {
            index: feature.list_format
            for index, (_, feature) in enumerate(features)
            if feature.lengths and feature.code_count
        }
        """The side of the padding of each list of codes, by feature index. The next feature is its length."""
        widths = [width for output in self.outputs for width in output.layer_widths]
        self.width: int = sum(width for index, width in enumerate(widths) if index - 1 not in self._padding)

    @property
    def _layers(self) -> list[nn.Module]:
        return [layer for output in self.outputs for layer in output.layers]

    def get_embedding(self, name: str) -> nn.Embedding:
        """Return the embedding layer of the output `name`. Row i of its `weight` belongs to code i."""
        layers = {key: layer for key, layer in zip(self._names, self._layers) if isinstance(layer, nn.Embedding)}
        if name not in layers:
            raise CatsparkError(f"FeatureModule: {name!r} has no embedding layer; {suggest_name(name, layers)}")
        return layers[name]

    def embed(self, batch: Mapping[str, _Values]) -> dict[str, torch.Tensor]:
        """Return the matrix of each feature by output name, for a network that treats features separately."""
        return dict(self._iter_matrices(batch))

    def forward(self, batch: Mapping[str, _Values]) -> torch.Tensor:
        return torch.cat([matrix for _, matrix in self._iter_matrices(batch)], dim=1)

    def _iter_matrices(self, batch: Mapping[str, _Values]) -> Iterator[tuple[str, torch.Tensor]]:
        blocks = [block for output in self.outputs for block in output(batch)]
        for index, (name, layer, block) in enumerate(zip(self._names, self._layers, blocks)):
            if padding := self._padding.get(index):
                yield name, layer.pool_padded_codes(block, blocks[index + 1], padding)
            elif index - 1 not in self._padding:
                yield name, layer(block)


class _OutputLayers(nn.Module):
    """Holds the layer of each feature of one output, and splits the output into those features."""

    def __init__(self, output: Output, dim: int | None, shared_layers: dict[str, nn.Module]) -> None:
        super().__init__()
        features = [feature for _, feature in output.features]
        max_code_count = max((feature.code_count or 0 for feature in features), default=0)
        if output.layout.dtypes == ("float64",) and max_code_count > _MAX_FLOAT32_INTEGER:
            raise CatsparkError(f"{output.name!r} holds codes too large for float32; write them to a separate column")
        self.columns, self.widths = output.get_column_names(), [feature.width for feature in features]
        self.layers, self.layer_widths = nn.ModuleList(), []
        for feature in features:
            layer = shared_layers.get(feature.embedding_key or "") or _create_layer(feature, dim)
            if feature.embedding_key:
                shared_layers[feature.embedding_key] = layer
            self.layers.append(layer)
            self.layer_widths.append(layer.embedding_dim if isinstance(layer, nn.Embedding) else feature.width)

    def forward(self, batch: Mapping[str, Any]) -> list[_Values]:
        columns = [batch[name] for name in self.columns]
        if isinstance(columns[0], RaggedTensor):
            return columns
        if columns[0].is_sparse:
            starts = accumulate(self.widths, initial=0)
            return [columns[0].narrow_copy(1, start, width) for start, width in zip(starts, self.widths)]
        columns = [column.flatten(1) if column.ndim > 1 else column[:, None] for column in columns]
        if len(columns) == 1:
            return columns if len(self.widths) == 1 else list(columns[0].split(self.widths, dim=1))
        remaining = iter(columns)
        return [torch.cat([next(remaining) for _ in range(width)], 1) for width in self.widths]


def _create_layer(feature: Feature, dim: int | None) -> nn.Module:
    if not (feature.code_count or feature.is_sparse):
        return _DensePassthrough()
    size = feature.code_count or feature.width
    return (_CodeEmbedding if feature.code_count else _SparseEmbedding)(size, dim or get_auto_width(size))


class _CodeEmbedding(nn.Embedding):
    def forward(self, codes: _Values) -> torch.Tensor:
        """Return the mean embedding of each row's codes. An empty list gives zeros."""
        if isinstance(codes, RaggedTensor):
            return functional.embedding_bag(codes.values.long(), self.weight, codes.offsets, include_last_offset=True)
        matrix = codes.to_dense().long()
        if matrix.ndim == 1 or matrix.shape[1] == 1:
            return super().forward(matrix.flatten())
        return super().forward(matrix).sum(dim=1) / max(matrix.shape[1], 1)

    def pool_padded_codes(self, codes: torch.Tensor, lengths: torch.Tensor, padding: str) -> torch.Tensor:
        """Return the mean embedding of the `lengths` items of each row. Code 0 may be an item or padding."""
        matrix, lengths = codes.to_dense().long(), lengths.to_dense()
        positions = torch.arange(matrix.shape[1], device=matrix.device)
        is_item = (positions if padding == "right" else positions.flip(0)) < lengths
        weights = (is_item / lengths.clamp(min=1)).to(self.weight.dtype)
        return functional.embedding_bag(matrix, self.weight, mode="sum", per_sample_weights=weights)


class _SparseEmbedding(nn.Embedding):
    def forward(self, values: torch.Tensor) -> torch.Tensor:
        return values.to(self.weight.dtype) @ self.weight


class _DensePassthrough(nn.Module):
    def forward(self, numbers: torch.Tensor) -> torch.Tensor:
        return numbers.to_dense().float()
