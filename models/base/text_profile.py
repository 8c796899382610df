"""Records how a text column formats booleans, integers and dates, so that typed input maps to the same levels."""

from dataclasses import asdict, dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..data.batch import Batch, RequiredInputs
from ..data.schema import Field, Schema, TextProfile
from ..statistics.base import Statistic
from .fit_state import FitState

_SCHEMA = pa.schema(
    {
        "booleans": pa.list_(pa.string()),
        "has_integers": pa.bool_(),
        "has_decimal_integers": pa.bool_(),
        "has_iso_dates": pa.bool_(),
        "zero_padded_length": pa.int64(),
    }
)


@dataclass(frozen=True)
class TextProfileStatistic(Statistic):
    """One row with the fields of a `TextProfile`."""

    column: str

    @property
    def name(self) -> str:
        return f"text_profile/{self.column}"

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns(values=[self.column])

    def summarize(self, batch: Batch) -> pa.Table:
        # Cheap filters come first, so that no regular expression runs on a whole vocabulary.
        text = batch.get_levels(self.column).text
        lengths = pc.binary_length(text)
        short = text.filter(pc.less_equal(lengths, len("false")))
        digits = text.filter(pc.ascii_is_decimal(text))
        padded = digits.filter(pc.and_(pc.starts_with(digits, "0"), pc.not_equal(digits, "0")))
        profile = TextProfile(
            booleans=tuple(short.filter(pc.is_in(pc.ascii_lower(short), pa.array(["true", "false"]))).to_pylist()),
            has_integers=len(digits) > len(padded),
            has_decimal_integers=_has_match(text.filter(pc.ends_with(text, ".0")), r"^-?\d+\.0$"),
            has_iso_dates=_has_match(text.filter(pc.equal(lengths, len("2024-01-31"))), r"^\d{4}-\d\d-\d\d$"),
            zero_padded_length=pc.max(pc.binary_length(padded)).as_py() or 0,
        )
        return pa.Table.from_pylist([asdict(profile)], _SCHEMA)

    @property
    def is_function_of_counts(self) -> bool:
        return True

    def summarize_counts(self, batch: Batch, row_counts: np.ndarray) -> pa.Table:
        return self.summarize(batch)

    def merge(self, parts: pa.Table) -> pa.Table:
        merged = {name: max(values) for name, values in parts.to_pydict().items()}
        merged["booleans"] = sorted(set(pc.list_flatten(parts["booleans"]).to_pylist()))
        return pa.Table.from_pylist([merged], _SCHEMA)


def attach_text_profiles(state: FitState) -> FitState:
    """Move the aggregated profiles into the schema. An update keeps them, since its rows are converted."""
    tables = dict(state.tables)

    def attach_profile(field: Field) -> Field:
        if (table := tables.pop(TextProfileStatistic(field.name).name, None)) is None:
            return field
        (values,) = table.to_pylist()
        return replace(field, text_profile=TextProfile(**values | {"booleans": tuple(values["booleans"])}))

    return replace(state, schema=Schema(tuple(map(attach_profile, state.schema.fields))), tables=tables)


def _has_match(text: pa.Array, pattern: str) -> bool:
    return bool(len(text) and pc.any(pc.match_substring_regex(text, pattern)).as_py())
