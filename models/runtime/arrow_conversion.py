"""Converting pandas columns and lists of Python values to Arrow arrays."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any
from uuid import UUID

import pandas as pd
import pyarrow as pa

from ..core.errors import CatsparkError
from ..core.levels import to_level_names
from ..data.schema import Kind

_TEXT_OBJECTS = (UUID, pd.Interval, pd.Period)


def convert_column(name: str, values: Any, fitted_kind: Kind | None, accepts_maps: bool) -> pa.Array | pa.ChunkedArray:
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return _unwrap_extension(values)
    try:
        # Arrow would infer structs from dicts.
        non_null = (cell for cell in values if not pd.api.types.is_scalar(cell) or pd.notna(cell))
        if fitted_kind == "map" or (accepts_maps and fitted_kind is None and isinstance(next(non_null, None), Mapping)):
            cells = [dict(cell) if isinstance(cell, Mapping | list) else None for cell in values]
            keys = [key for cell in cells for key in cell or ()]
            return pa.array(cells, pa.map_(pa.array(keys).type if keys else pa.string(), pa.float64()))
        return _unwrap_extension(convert_cells(values))
    except (pa.ArrowException, OverflowError) as error:
        raise CatsparkError(f"column {name!r} mixes types ({error}); cast it to one type") from None


def convert_cells(values: Any) -> pa.Array | pa.ChunkedArray:
    def convert_cell(cell: object) -> object:
        return Decimal(cell) if type(cell) is int else _format_object(cell) if isinstance(cell, _TEXT_OBJECTS) else cell

    try:
        return pa.array(values, from_pandas=True)
    except (OverflowError, pa.ArrowInvalid):
        # Arrow infers int64 for every Python integer, and no type for the other objects.
        if not all(type(cell) in (int, *_TEXT_OBJECTS) or pd.isna(cell) is True for cell in values):
            raise
        return pa.array(list(map(convert_cell, values)), from_pandas=True)


def _format_object(cell: object) -> str:
    if not isinstance(cell, pd.Interval):
        return str(cell)
    # pandas turns integer ends into floats as soon as the column has a missing value.
    left, right = to_level_names([cell.left, cell.right])
    return f"{'[' if cell.closed_left else '('}{left}, {right}{']' if cell.closed_right else ')'}"


def _unwrap_extension(values: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """Replace intervals, periods and UUIDs with their text, which is how they reach Spark or a file."""
    value_type = values.type.value_type if pa.types.is_dictionary(values.type) else values.type
    if not isinstance(value_type, pa.BaseExtensionType):
        return values
    values = values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values
    if pa.types.is_dictionary(values.type):
        return _unwrap_extension(values.dictionary).take(values.indices)
    cells = values.to_pylist() if value_type.extension_name == "arrow.uuid" else values.to_pandas()
    return pa.array([None if pd.isna(cell) is True else _format_object(cell) for cell in cells], pa.string())
