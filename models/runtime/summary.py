"""Summaries of a fitted model for terminals and notebooks."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import chain

import pandas as pd

from ..base.encoding import ColumnEncoding
from ..base.feature import Feature
from ..base.outputs import Output
from ..core.errors import format_values
from ..statistics.targets import Targets


def summarize_inputs(
    parts: list[ColumnEncoding], features_by_part: list[list[Feature]]
) -> Iterator[tuple[str, str, str, str]]:
    """Yield the encoder, name, level count and width of each input. A shared feature counts for its first input."""
    for part, features in zip(parts, features_by_part):
        level_values = (values for feature in features for values in feature.level_values)
        levels = {values.column: f"{len(values.vocabulary):,}" for values in level_values}
        widths = {feature.column: f"{feature.width:,}" for feature in features}
        yield from ((part.name, column, levels.get(column, ""), widths.get(column, "")) for column in part.inputs)


def summarize_labels(features: Iterable[Feature]) -> list[str]:
    matchers = (feature.leakage_policy.matcher for feature in features if feature.leakage_policy)
    lines = (f"{matcher.cross_fit.label.column}: {_format_targets(matcher.targets)}" for matcher in matchers)
    return list(dict.fromkeys(lines))


def _format_targets(targets: Targets) -> str:
    if targets.type == "multiclass":
        return f"multiclass ({format_values(targets.classes)})"
    mean = f"mean {targets.prior[0]:,.0f}" if abs(targets.prior[0]) >= 1000 else f"mean {targets.prior[0]:.4g}"
    label_type = f"binary, positive {targets.target_classes[0]!r}" if targets.target_classes else "continuous"
    return f"{label_type}, {mean}"


def render_html(
    name: str, parts: list[ColumnEncoding], features_by_part: list[list[Feature]], outputs: list[Output]
) -> str:
    width = sum(output.layout.width for output in outputs)
    column_names = [name for output in outputs for name in output.get_column_names()]
    lines = [f"{width:,} features in {format_values(column_names, 5)}"]
    lines += [f"Label {label}" for label in summarize_labels(chain(*features_by_part))]
    inputs = pd.DataFrame(summarize_inputs(parts, features_by_part), columns=["encoder", "column", "levels", "width"])
    text = "<br>".join(map(escape, lines))
    return f"<p><b>{name}</b><br>{text}</p>{inputs.to_html(index=False, max_rows=60)}"
