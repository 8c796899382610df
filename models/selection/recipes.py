"""The encoders that each column type gets for each kind of downstream model."""

from typing import Any

from ..encodings.table import Downstream
from .diagnosis import ColumnProfile

EncoderSpec = dict[str, Any]
"""An encoder's `type` and params."""

_MAX_TREE_LEVELS = 8
"""With more levels than this, a tree needs too many splits to order them without a target encoding."""
_MAX_LINEAR_WIDTH = 2**14


def get_recipe(profile: ColumnProfile, downstream: Downstream) -> list[EncoderSpec]:
    """Return the encoder specs for `profile`, including those that need a label."""
    for_trees, for_linear = downstream == "trees", downstream == "linear"
    target: EncoderSpec = {"type": "target"} | ({} if for_trees else {"scale": "standard"})
    count: EncoderSpec = {"type": "count"} | ({} if for_trees else {"scale": "log"})
    limits = {"minCount": 10, "maxLevels": _MAX_LINEAR_WIDTH if for_linear else 32}
    number: EncoderSpec = {"type": "scaling", "method": "none" if for_trees else "rank"}
    category = [target, count] if for_trees else [target, count, {"type": "one_hot"} | limits]
    string = {"type": "string"}
    ngram = {"type": "ngram", "maxN": 2 if for_linear else 1} | limits | profile.params
    binning: EncoderSpec = {"type": "binning", "numBins": 20, "oneHot": True}
    one_hot: EncoderSpec = {"type": "one_hot", "maxLevels": 100}
    item_target = target | profile.params
    if profile.is_nested:
        return [item_target, ngram]
    recipes: dict[str, list[EncoderSpec]] = {
        "number": [number, *[binning] * (for_linear and profile.level_count != 2)],
        "date": [{"type": "date"} | profile.params | ({} if for_trees else {"cyclic": True})],
        "small": [one_hot, *[target] * (for_trees and profile.level_count > _MAX_TREE_LEVELS)],
        "large": category,
        "code": [*category, *[number] * profile.is_number],
        "dirty": [*category, string],
        "text": [string, item_target | {"separator": " "}, ngram | {"separator": " "}],
        "set": [target, count, item_target, ngram],
        "path": [item_target | {"path": True}, count, ngram],
    }
    return recipes.get(profile.column_type, [])
