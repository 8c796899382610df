"""The fast path for scoring one dict, which skips the Arrow conversions and checks that dominate its latency."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from ..base.list_layouts import MatrixLayout, RaggedLayout
from ..base.outputs import hstack_blocks
from ..base.plan import TransformPlan
from ..core.levels import hash_scalar
from ..data.batch import Batch, LazyColumns
from ..data.conversion import Conversion
from ..data.schema import ATOMIC_KINDS, DataType, Schema
from .arrow_conversion import convert_cells

_DTYPES: dict[type, DataType] = {str: "text", int: "integer", float: "float64", bool: "boolean"}


@dataclass(frozen=True)
class RowScorer:
    """Runs a plan on dicts with the same keys and value types as a dict that passed validation."""

    plan: TransformPlan
    columns: dict[str, tuple[str, tuple[type, ...], Conversion | None]]
    """For each column that the plan reads: its key in the dict, its allowed types, and its conversion."""
    interactions: dict[str, list[str]]

    @classmethod
    def from_plan(cls, plan: TransformPlan, schema: Schema) -> "RowScorer | None":
        """Return the scorer of `plan`, or None unless it reads only top-level scalar columns."""
        if any(isinstance(layout, MatrixLayout | RaggedLayout) for layout in plan.layouts):
            return None
        names, columns = plan.required_inputs.columns, {}
        for name in schema.expand_interactions(names):
            field, conversion = schema[name], plan.converter.by_name.get(name.lower())
            if field.kind not in ATOMIC_KINDS or len(field.path) > 1:
                return None
            types = [python_type for python_type, dtype in _DTYPES.items() if dtype == field.dtype]
            if field.kind == "number" and not (conversion and conversion.fitted.dtype == "float32"):
                types = [int, float]
            columns[name] = field.path[0], (*types, type(None)), conversion
        return None if plan.required_inputs.event_sources else cls(plan, columns, schema.get_interactions(names))

    def build_batch(self, row: Mapping[str, Any]) -> Batch | None:
        """Return the batch of `row`, or None if a value has a type that the plan was not built for."""
        values, keys = {}, {}
        for name, (source, types, conversion) in self.columns.items():
            if type(value := row[source]) not in types:
                return None
            values[name] = value
            if (conversion is None or conversion.preserves_level(value)) and (key := hash_scalar(value)) is not None:
                keys[name] = key
        key_arrays = dict(zip(keys, np.array([*keys.values()], np.uint64).view(np.int64)[:, None]))
        batch = Batch(1, LazyColumns(values, lambda name: convert_cells([values[name]])), key_arrays)
        return batch.with_interactions(self.interactions)

    def compute_outputs(self, batch: Batch) -> Iterator[Any]:
        """Yield the value of each output column."""
        blocks = iter(self.plan.compute_blocks(batch))
        for layout in self.plan.layouts:
            layout_blocks = list(islice(blocks, layout.feature_count))
            if layout.shape == "sparse":
                row: Any = hstack_blocks(layout_blocks)
                yield {"type": 0, "size": layout.width, "indices": row.indices.tolist(), "values": row.data.tolist()}
                continue
            rows = [(block if isinstance(block, np.ndarray) else block.toarray())[0] for block in layout_blocks]
            if layout.shape in ("number", "columns"):
                yield from (number for part in rows for number in part.tolist())
            else:
                yield np.concatenate(rows, dtype=float if layout.shape == "dense" else layout.dtypes[0]).tolist()
