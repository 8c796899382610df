"""Interaction columns such as `shop*device`, whose levels are the value combinations that occur.

Saved models depend on the text of a combination.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..core.levels import Levels, find_representative_indices

INTERACTION_SEPARATOR = "*"


def split_interaction(name: str) -> list[str]:
    return [member.strip() for member in name.split(INTERACTION_SEPARATOR)]


def build_interaction(members: Sequence[Levels]) -> pa.DictionaryArray:
    codes = members[0].codes
    for member in members[1:]:
        codes = pd.factorize(codes * len(member.text) + member.codes)[0]
    row_indices = find_representative_indices(codes)
    texts = [_escape_text(member.text).take(member.codes[row_indices]) for member in members]
    dictionary = pc.binary_join_element_wise(*texts, INTERACTION_SEPARATOR)
    return pa.DictionaryArray.from_arrays(codes.astype(np.int32), dictionary)


def _escape_text(text: pa.Array) -> pa.Array:
    """Escape special characters and replace null, so that distinct combinations have distinct text."""
    return pc.replace_substring_regex(text, r"([\\*<])", r"\\\1").fill_null("<missing>")
