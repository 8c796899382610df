"""The layout of features as output columns: their names, their types and their Arrow representation."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array, hstack, issparse

from ..core.errors import CatsparkError
from .feature import Feature
from .kernels import Block

Shape = Literal["number", "dense", "sparse", "array", "columns"]
MAX_WIDTH: dict[Shape, int] = {"columns": 10_000, "array": 100_000, "dense": 2**31 - 1, "sparse": 2**31 - 1}


def make_list_type(element_type: pa.DataType) -> pa.DataType:
    return pa.list_(pa.field("element", element_type, nullable=False))


# The storage type of a Spark ML vector.
VECTOR_TYPE = pa.struct(
    [
        pa.field("type", pa.int8(), nullable=False),
        ("size", pa.int32()),
        ("indices", make_list_type(pa.int32())),
        ("values", make_list_type(pa.float64())),
    ]
)


@dataclass(frozen=True)
class Layout:
    """How the blocks of consecutive features become Arrow columns."""

    feature_count: int
    shape: Shape
    width: int
    dtypes: tuple[str, ...]
    """The element type of each output column."""
    values_per_row: int
    """The approximate number of values stored per row."""

    @property
    def arrow_types(self) -> list[pa.DataType]:
        if self.shape in ("dense", "sparse"):
            return [VECTOR_TYPE]
        types = list(map(pa.type_for_alias, self.dtypes))
        return [make_list_type(types[0])] if self.shape == "array" else types

    def to_arrow(self, blocks: Sequence[Block]) -> list[pa.Array]:
        if self.shape == "sparse":
            matrix: csr_array = hstack_blocks(blocks)
            offsets = pa.array(matrix.indptr, pa.int32())
            indices = _build_lists(offsets, matrix.indices.astype(np.int32))
            return [_build_vectors(self.width, _build_lists(offsets, matrix.data), indices)]
        dense = [block if isinstance(block, np.ndarray) else block.toarray() for block in blocks]
        if self.shape in ("number", "columns"):
            columns = (column for block in dense for column in np.ascontiguousarray(block.T))
            return list(map(pa.array, columns, self.arrow_types))
        matrix = hstack_blocks(dense).astype(self.dtypes[0], copy=False)
        rows = _build_lists(pa.array(np.arange(len(matrix) + 1) * self.width, pa.int32()), matrix.ravel())
        return [rows if self.shape == "array" else _build_vectors(self.width, rows, None)]


def hstack_blocks(blocks: Sequence[Block]) -> Block:
    """Concatenate `blocks` horizontally. The result is sparse if any block is.

    The zeros of dense blocks are stored explicitly, since XGBoost reads an absent entry as missing.
    """
    if len(blocks) == 1:
        return blocks[0]
    if any(map(issparse, blocks)):
        return hstack([block if issparse(block) else _to_csr_with_zeros(block) for block in blocks], format="csr")
    if all(block.shape[1] == 1 for block in blocks):  # Writing one column at a time into rows would miss the cache.
        return np.concatenate([block.T for block in blocks]).T
    return np.concatenate(blocks, axis=1)


def _to_csr_with_zeros(block: np.ndarray) -> csr_array:
    row_count, width = block.shape
    indices = np.tile(np.arange(width, dtype=np.int32), row_count)
    offsets = np.arange(row_count + 1, dtype=np.int32) * width
    return csr_array((block.ravel().astype(float), indices, offsets), shape=block.shape)


def _build_lists(offsets: pa.Array, values: np.ndarray) -> pa.Array:
    return pa.ListArray.from_arrays(offsets, values, type=make_list_type(pa.from_numpy_dtype(values.dtype)))


def _build_vectors(width: int, values: pa.Array, indices: pa.Array | None) -> pa.Array:
    row_count, is_dense = len(values), indices is None
    sizes = pa.nulls(row_count, pa.int32()) if is_dense else pa.array(np.full(row_count, width, np.int32))
    indices = pa.nulls(row_count, make_list_type(pa.int32())) if is_dense else indices
    type_codes = pa.array(np.full(row_count, is_dense, np.int8))
    values = values.cast(make_list_type(pa.float64()), safe=False)
    return pa.StructArray.from_arrays([type_codes, sizes, indices, values], fields=list(VECTOR_TYPE))


@dataclass(frozen=True)
class Output:
    """Named features that are written together."""

    name: str
    features: list[tuple[str, Feature]]
    layout: Layout

    @classmethod
    def from_features(cls, name: str, features: list[tuple[str, Feature]], output_type: str, assembled: bool) -> Self:
        parts = [feature for _, feature in features]
        width, is_sparse = sum(part.width for part in parts), any(part.is_sparse for part in parts)
        dtypes: tuple[str, ...] = ("int64" if all(part.is_integer for part in parts) else "float64",)
        shape: Shape = "array" if output_type == "array" else "sparse" if is_sparse else "dense"
        if output_type == "columns":
            shape = "columns"
        elif width == 1 and not (assembled or is_sparse):
            shape = "number"
        if width > MAX_WIDTH.get(shape, 1):
            cause = f"{name!r} is {width:,} numbers wide, and outputType={output_type!r} allows at most"
            raise CatsparkError(f"{cause} {MAX_WIDTH[shape]:,}; lower maxLevels or numFeatures, or use sparse vectors")
        if shape == "columns":
            dtypes = tuple("int64" if part.is_integer else "float64" for part in parts for _ in range(part.width))
        elif shape == "array" and all(part.is_float32 for part in parts):
            dtypes = ("float32",)
        value_count = sum(4 if part.is_sparse else part.width for part in parts) if shape == "sparse" else width
        return cls(name, features, Layout(len(parts), shape, width, dtypes, value_count))

    @property
    def shape(self) -> tuple[int, ...] | None:
        return self.features[0][1].shape if len(self.features) == 1 else None

    def get_feature_names(self) -> list[str]:
        names, as_columns = [], self.layout.shape == "columns"
        for name, feature in self.features:
            if as_columns and name != self.name:
                name = f"{self.name}_{name}"  # Otherwise an assembled scalar would collide with its input column.
            prefix = f"{feature.column}=" if feature.is_indicator and not as_columns else f"{name}_"
            elements = feature.get_element_names()
            names += [name] if elements is None else [prefix + element for element in elements]
        return sanitize_names(names) if as_columns else deduplicate_names(names)

    def get_column_names(self) -> list[str]:
        return self.get_feature_names() if self.layout.shape == "columns" else [self.name]


def deduplicate_names(names: Iterable[str], ignore_case: bool = False) -> list[str]:
    """Return `names`, with a numeric suffix on each name that occurred earlier."""
    counts: dict[str, int] = {}
    unique_names = []
    for original in names:
        name, original_key = original, original.lower() if ignore_case else original
        while (key := name.lower() if ignore_case else name) in counts:
            counts[original_key] += 1
            name = f"{original}_{counts[original_key]}"
        counts[key] = 1
        unique_names.append(name)
    return unique_names


def sanitize_names(names: Iterable[str]) -> list[str]:
    """Return unique column names that Delta, Parquet and SQL accept without quoting."""
    return deduplicate_names((re.sub(r"\W+", "_", name) for name in names), ignore_case=True)
