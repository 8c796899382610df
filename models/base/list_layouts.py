"""The layouts of features that have one value for each item of an array."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from ..core.errors import CatsparkError
from .feature import Feature
from .kernels import Block
from .outputs import Layout, Output, make_list_type

_ESTIMATED_LIST_LENGTH = 64


@dataclass(frozen=True)
class RaggedLayout(Layout):
    """An array of the values that are stored in each row of a sparse block."""

    def to_arrow(self, blocks: Sequence[Block]) -> list[pa.Array]:
        block: Any = blocks[0]
        return [pa.ListArray.from_arrays(pa.array(block.indptr, pa.int32()), block.data, type=self.arrow_types[0])]


@dataclass(frozen=True)
class MatrixLayout(Layout):
    """An array of `item_count` arrays of equal length."""

    item_count: int = 1

    @property
    def arrow_types(self) -> list[pa.DataType]:
        return [make_list_type(super().arrow_types[0])]

    def to_arrow(self, blocks: Sequence[Block]) -> list[pa.Array]:
        values = pa.array(np.asarray(blocks[0]).ravel())
        for length in (self.width // self.item_count, self.item_count):
            offsets = pa.array(np.arange(0, len(values) + 1, length), pa.int32())
            values = pa.ListArray.from_arrays(offsets, values, type=make_list_type(values.type))
        return [values]


def reject_ragged_features(features: Sequence[Feature]) -> None:
    for feature in features:
        if feature.list_format == "ragged":
            raise CatsparkError(f"the arrays of {feature.column!r} have no fixed width; set maxLength and padding")


def create_list_output(name: str, feature: Feature, output_type: str) -> Output:
    """Return the output of one list feature, which is an array unless `output_type` is `columns`."""
    if output_type == "columns":
        reject_ragged_features([feature])
        return Output.from_features(name, [(name, feature)], output_type, assembled=False)
    output = Output.from_features(name, [(name, feature)], "array", assembled=True)
    layout = output.layout
    if feature.list_format == "ragged":
        layout = RaggedLayout(**vars(replace(layout, values_per_row=_ESTIMATED_LIST_LENGTH)))
    elif feature.shape:
        layout = MatrixLayout(**vars(layout), item_count=feature.shape[0])
    return replace(output, layout=layout)
