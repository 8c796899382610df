"""Parsing of numeric columns, including numbers that are stored as text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.errors import CatsparkError
from .batch import Batch

_NUMBER_PATTERN = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"


def parse_numbers(text: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Return the numbers, with NaN for other text, and a mask of the other text that contains a digit."""
    text = pc.utf8_trim_whitespace(text)
    numbers = pc.if_else(pc.match_substring_regex(text, _NUMBER_PATTERN), text, None).cast(pa.float64())
    is_malformed = pc.and_(numbers.is_null(), pc.match_substring_regex(text, r"\p{Nd}")).fill_null(False)
    return numbers.to_numpy(zero_copy_only=False), is_malformed.to_numpy(zero_copy_only=False)


def read_numbers(batch: Batch, column: str) -> np.ndarray:
    """Return `column` as float64, with NaN for null and for text without a digit, such as `n/a`."""

    def compute_numbers() -> np.ndarray:
        data_type = batch.values[column].type
        if not (pa.types.is_dictionary(data_type) or data_type in (pa.string(), pa.large_string())):
            return batch.get_numbers(column)
        levels = batch.get_levels(column)
        numbers, is_malformed = parse_numbers(levels.text)
        if (invalid := levels.codes[is_malformed[levels.codes]]).size:
            value = levels.text[invalid[0]].as_py()
            raise CatsparkError(f"column {column!r} holds {value!r}, not a number; correct it or replace it with null")
        return numbers.take(levels.codes)

    return batch.get_or_compute(("parsed numbers", column), compute_numbers)
