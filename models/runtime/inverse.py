"""Converting ordinal codes back to levels."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..base.feature import Feature
from ..base.kernels import CodeKernel
from ..base.list_features import ListCodeKernel
from ..base.outputs import Output
from ..core.errors import CatsparkError
from ..data.batch import Batch, RequiredInputs
from ..data.schema import NUMERIC_KINDS, Schema


@dataclass(frozen=True)
class InverseTransform:
    """Maps codes to levels. Code 0, the rare index and any other value that is no level's code give null."""

    columns: list[str]
    levels: list[pa.Array]
    output_names: list[str]

    @classmethod
    def from_outputs(
        cls, outputs: list[Output], schema: Schema, columns: list[str] | None, names: list[str] | None
    ) -> "InverseTransform":
        features = ((output, feature) for output in outputs for _, feature in output.features)
        ordinals = [(output, feature) for output, feature in features if _is_ordinal(feature)]
        if not ordinals:
            raise CatsparkError("only ordinal codes have an inverse; use OrdinalEncoder")
        columns = columns or [output.get_column_names()[0] for output, _ in ordinals if _is_single_code_column(output)]
        if len({feature.embedding_key or id(feature) for _, feature in ordinals}) == 1:
            ordinals = ordinals[:1] * max(len(columns), 1)  # One vocabulary serves any number of columns.
        names = names or [f"{column}_level" for column in columns]
        if not len(columns) == len(names) == (count := len(ordinals)):
            raise CatsparkError(f"inputCols and outputCols must each have {count} names, one per encoded column")
        schema.check_kinds(columns, (*NUMERIC_KINDS, "array"), "pass a column of codes, or of arrays of codes")
        schema.check_names_unused(names)
        vocabularies = (feature.level_values[0].vocabulary for _, feature in ordinals)
        levels = [v.table["level"][: v.level_index.kept_count].combine_chunks() for v in vocabularies]
        return cls(columns, levels, names)

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns(values=self.columns)

    @property
    def values_per_row(self) -> int:
        return 8 * len(self.columns)

    def run(self, batch: Batch) -> list[pa.Array]:
        arrays = []
        for column, levels in zip(self.columns, self.levels):
            if not pa.types.is_nested((cells := batch.values[column]).type):
                arrays.append(_decode_codes(batch.get_numbers(column), levels))
                continue
            items = cells.flatten()
            texts = _decode_codes(Batch(len(items), {column: items}).get_numbers(column), levels)
            offsets = pa.array(np.append(0, pc.list_value_length(cells).fill_null(0).to_numpy().cumsum()), pa.int32())
            arrays.append(pa.ListArray.from_arrays(offsets, texts, mask=cells.is_null()))
        return arrays


def _is_ordinal(feature: Feature) -> bool:
    return isinstance(feature.kernel, CodeKernel | ListCodeKernel) and bool(feature.level_values)


def _is_single_code_column(output: Output) -> bool:
    return len(output.features) == len(output.layout.arrow_types) == 1


def _decode_codes(codes: np.ndarray, levels: pa.Array) -> pa.Array:
    is_valid = (codes >= 1) & (codes <= len(levels)) & (codes == np.trunc(codes))
    indices = pa.array(np.where(is_valid, codes - 1, 0).astype(np.int64), mask=~is_valid)
    return levels.take(indices).cast(pa.string())
