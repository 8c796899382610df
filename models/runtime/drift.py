"""Measuring the drift between a frame and the data that a model was fitted on."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from ..base.plan import MatchingKernel, TransformPlan
from ..base.vocabulary import Vocabulary
from ..data.schema import Schema
from ..matching.training_rows import MatchCounts
from ..statistics.base import LevelCounts, Scan, Statistic
from .model import Model

_BIN_COUNT = 20
_MIN_LEVEL_ROWS = 5


@dataclass(frozen=True)
class DriftReport:
    unseen: dict[tuple[str, str], float] = field(default_factory=dict)
    """By encoder name and column, the fraction of values (or n-grams) that are absent from the fit."""
    shift: dict[tuple[str, str], float] = field(default_factory=dict)
    """By encoder name and column, the population stability index relative to the fit."""
    matched_row_count: int | None = None
    """The number of training rows, or None if the model does not match rows."""
    new_labels: dict[str, dict[str, int]] = field(default_factory=dict)
    """By label column, the row count of each class that is absent from the fit."""
    expected_unseen: dict[tuple[str, str], float] = field(default_factory=dict)
    """The value of `unseen` that the fit predicts for new rows."""

    def to_frame(self) -> pd.DataFrame:
        records = [(column, name, share, self.shift[name, column]) for (name, column), share in self.unseen.items()]
        return pd.DataFrame(records, columns=["column", "encoder", "unseen", "shift"])


def _list_vocabularies(model: Model, schema: Schema) -> list[tuple[str, str, Vocabulary, Statistic]]:
    return [
        (part.name, values.column, values.vocabulary, counts)
        for part, features in zip(model.parts, model.features_by_part)
        for feature in features
        for values in feature.level_values
        if isinstance(values.vocabulary, Vocabulary) and (counts := part.get_count_statistic(values.column, schema))
    ]


def _list_matches(plan: TransformPlan | None) -> list[MatchCounts]:
    kernels = plan.kernels if plan else []
    return [MatchCounts(kernel.matcher) for kernel in kernels if isinstance(kernel, MatchingKernel)][:1]


def _get_classes(model: Model, schema: Schema) -> dict[str, list[str]]:
    """Return the classes of each label that is categorical and is in `schema`."""
    matchers = [feature.leakage_policy.matcher for feature in model.features if feature.leakage_policy]
    classes = {matcher.cross_fit.label.column: matcher.targets.classes for matcher in matchers}
    return {column: names for column, names in classes.items() if names and column in schema}


def list_drift_statistics(model: Model, plan: TransformPlan | None, schema: Schema) -> list[Statistic]:
    statistics = [counts for *_, counts in _list_vocabularies(model, schema)]
    statistics += [*_list_matches(plan), *map(LevelCounts, _get_classes(model, schema))]
    return list({statistic.name: statistic for statistic in statistics}.values())


def compute_drift(model: Model, plan: TransformPlan | None, schema: Schema, scan: Scan) -> DriftReport:
    """Return the drift report from one pass over the frame that `plan` was built for."""
    statistics = list_drift_statistics(model, plan, schema)
    tables = scan(statistics) if statistics else {}
    if not tables:
        return DriftReport()

    unseen, shift, expected_unseen = {}, {}, {}
    for name, column, vocabulary, counts in _list_vocabularies(model, schema):
        table = tables[counts.name]
        indices = pd.Index(vocabulary.table["key"].to_numpy()).get_indexer(table["key"].to_numpy())
        rows = table["rows"].to_numpy()
        unseen[name, column] = rows[indices < 0].sum() / max(rows.sum(), 1)
        shift[name, column] = compute_level_shift(vocabulary.table, indices, rows)
        expected_unseen[name, column] = estimate_unseen_share(vocabulary.table["rows"].to_numpy())
    new_labels = {}
    for column, classes in _get_classes(model, schema).items():
        records = tables[LevelCounts(column).name].sort_by([("rows", "descending"), ("level", "ascending")]).to_pylist()
        new_labels[column] = {row["level"]: row["rows"] for row in records if row["level"] not in (None, *classes)}
    matches = _list_matches(plan)
    is_supervised = any(feature.leakage_policy for feature in model.features)
    matched_row_count = tables[matches[0].name]["matched"][0].as_py() if matches else 0 if is_supervised else None
    return DriftReport(unseen, shift, matched_row_count, new_labels, expected_unseen)


def estimate_unseen_share(level_counts: np.ndarray) -> float:
    """Return the Good-Turing probability that a new value is unseen, or 1 if there are no counts."""
    return np.count_nonzero(level_counts == 1) / total if (total := level_counts.sum()) else 1.0


def compute_level_shift(fitted: pa.Table, indices: np.ndarray, rows: np.ndarray) -> float:
    """Return the population stability index over bins of levels with about equal row counts in the fit.

    `indices` are row indices of `fitted`, with -1 for unseen levels. Unseen levels share a bin with the levels that
    have fewer than `_MIN_LEVEL_ROWS` rows, since any new sample replaces some of those with unseen ones.
    """
    counts = fitted["rows"].to_numpy()
    if not counts.any():  # A pretrained table has no counts.
        return np.nan
    order = np.lexsort([fitted["key"].to_numpy(), -counts])
    bins = np.full(len(counts) + 1, _BIN_COUNT)
    bins[order] = (counts[order].cumsum() - counts[order] / 2) * _BIN_COUNT // counts.sum()
    bins[:-1][counts < _MIN_LEVEL_ROWS] = _BIN_COUNT
    expected = np.bincount(bins[:-1], counts, _BIN_COUNT + 1)
    return _compute_stability_index(expected, np.bincount(bins[indices], rows, _BIN_COUNT + 1))


def compute_numeric_shift(fitted_values: np.ndarray, values: np.ndarray) -> float:
    """Return the population stability index over the deciles of `fitted_values`. Neither array may hold NaN."""
    deciles = np.quantile(fitted_values, np.arange(1, 10) / 10, method="lower")
    # A frequent value gets a separate bin, which distinguishes it from the values just above it.
    frequent = [value for value in deciles if np.mean(fitted_values == value) > 0.05]
    edges = np.unique([*deciles, *np.nextafter(frequent, np.inf)])
    counts = (np.bincount(edges.searchsorted(v, "right"), minlength=len(edges) + 1) for v in (fitted_values, values))
    return _compute_stability_index(*counts)


def _compute_stability_index(expected: np.ndarray, actual: np.ndarray) -> float:
    is_used = expected + actual > 0
    expected, actual = ((counts[is_used] + 0.5) / (counts[is_used] + 0.5).sum() for counts in (expected, actual))
    return float(((actual - expected) * np.log(actual / expected)).sum())
