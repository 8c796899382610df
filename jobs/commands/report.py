"""The HTML report of a fitted model, which is self-contained and has no scripts."""

from collections.abc import Iterator
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from jinja2 import Environment, StrictUndefined

from ...models.base.encoding import ColumnEncoding
from ...models.base.feature import Feature, LevelValues
from ...models.base.vocabulary import MISSING_NAME, Vocabulary, argsort_by_frequency
from ...models.runtime.drift import DriftReport
from ...models.runtime.model import Model
from ...models.runtime.summary import summarize_labels

_MAX_CARDS, _MAX_LEVELS, _MAX_POINTS, _MAX_LABELS = 100, 12, 300, 16
_MAP_WIDTH, _MAP_HEIGHT, _CHARACTER_WIDTH, _LINE_HEIGHT = 520, 300, 6, 13


class _EncodedColumn(NamedTuple):
    part: ColumnEncoding
    feature: Feature
    values: LevelValues


def render_report(
    model: Model, title: str, drift_report: DriftReport | None = None, ranking: pd.DataFrame | None = None
) -> str:
    """Return the HTML page. `ranking` is the result of `catspark compare`."""
    entries: dict[str, list[_EncodedColumn]] = {}
    widths: dict[str, int] = {}
    for part, features in zip(model.parts, model.features_by_part):
        for feature in features:
            widths[feature.column] = widths.get(feature.column, 0) + feature.width
            for values in feature.level_values:
                entries.setdefault(values.column, []).append(_EncodedColumn(part, feature, values))
    drift = drift_report.to_frame().groupby("column")[["unseen", "shift"]].max() if drift_report else pd.DataFrame()
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(files(__package__).joinpath("report.html").read_text(encoding="utf-8")).render(
        title=title,
        labels=summarize_labels(model.features),
        columns=model.explain().to_dict("records"),
        widths=widths,
        levels={column: len(entries[column][0].values.vocabulary) for column in entries},
        drift=drift.to_dict("index"),
        cards=[card for column in list(entries)[:_MAX_CARDS] if (card := _build_card(column, entries[column]))],
        omitted_count=max(len(entries) - _MAX_CARDS, 0),
        ranking=None if ranking is None else ranking.to_dict("records"),
        map_size=(_MAP_WIDTH, _MAP_HEIGHT),
    )


def _build_card(column: str, entries: list[_EncodedColumn]) -> dict[str, Any] | None:
    """Return the template variables for `column`, or None if its levels are too many to collect on the driver."""
    entries = [entry for entry in entries if isinstance(entry.values.vocabulary, Vocabulary)]
    if not entries:
        return None
    part, _, shown = max(entries, key=lambda entry: (bool(entry.values.intervals), entry.part.value_type == "label"))
    names, row_counts, indices = _select_frequent_levels(shown, _MAX_LEVELS)
    shares = row_counts / max(shown.vocabulary.table["rows"].to_numpy().sum(), 1)
    levels = pd.DataFrame({"name": names, "rows": row_counts, "share": shares})
    levels["bar"] = row_counts / max(row_counts.max(), 1)
    card: dict[str, Any] = {"column": column, "omitted_count": len(shown.vocabulary) - len(names)}
    card["value"] = card["points"] = None
    if part.value_type == "label":
        card["value"], values = next(iter(shown.get_columns().items()))
        bounds = np.sort(shown.intervals()[indices, 0]).T if shown.intervals else [values[indices]] * 2
        levels = levels.assign(value=values[indices], low=bounds[0], high=bounds[1])
        card["prior"], plotted = values[0], np.append(bounds, values[0])
        minimum, extent = np.nanmin(plotted), np.nanmax(plotted) - np.nanmin(plotted) or 1
        card["to_percent"] = lambda value: round(4 + 92 * (value - minimum) / extent, 2)
    for part, feature, level_values in entries:
        is_vector = feature.width > 1 and not feature.is_sparse and part.value_type == "vector"
        if is_vector and len(level_values.vocabulary) > 2 and len(level_values.get_columns()) > 1:
            card |= {"points": list(_project_levels(level_values)), "encoder_name": part.name}
    return card | {"levels": levels.to_dict("records")}


def _select_frequent_levels(values: LevelValues, max_count: int) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Return the names, row counts and indices of the `max_count` most frequent levels."""
    order = argsort_by_frequency(values.vocabulary.table)[:max_count]
    table = values.vocabulary.table.take(order)
    names = table["level"].fill_null(MISSING_NAME).to_pylist()
    return names, table["rows"].to_numpy(), values.vocabulary.level_indices[order]


def _project_levels(values: LevelValues) -> Iterator[dict[str, Any]]:
    """Yield a point per level on the first two principal axes, with a label if that overlaps no previous label."""
    names, row_counts, indices = _select_frequent_levels(values, _MAX_POINTS)
    vectors = np.column_stack([column[indices] for column in values.get_columns().values()]).astype(float)
    axes = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)[0][:, :2]
    points = 12 + (axes - axes.min(axis=0)) / np.ptp(axes, axis=0).clip(min=1e-12) * [_MAP_WIDTH - 24, _MAP_HEIGHT - 24]
    label_boxes: list[tuple[float, float, float]] = []
    for name, row_count, (x, y) in zip(names, row_counts, points.round(1)):
        label = name if len(name) <= 22 else f"{name[:21]}…"
        width = _CHARACTER_WIDTH * len(label)
        start = x + 8 if x + 8 + width < _MAP_WIDTH else x - 8 - width
        is_labeled = len(label_boxes) < _MAX_LABELS and all(
            abs(y - box_y) > _LINE_HEIGHT or start > right or start + width < left for left, right, box_y in label_boxes
        )
        label_boxes += [(start, start + width, y)] * is_labeled
        radius = round(2 + 5 * (row_count / max(row_counts.max(), 1)) ** 0.5, 1)
        yield {"name": name, "x": x, "y": y, "radius": radius, "label": label * is_labeled, "is_right": start > x}
