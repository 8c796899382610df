"""The metrics that compare an input with the training data of a model."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
from pyspark.sql import functions as F

from ...encoders.engine.execution.spilling import SparkTable
from ...models.base.encoding import Encoding
from ...models.base.plan import TransformPlan
from ...models.core.hashing import MISSING_KEY
from ...models.data.schema import Schema
from ...models.runtime import drift
from ...models.runtime.model import Model
from ...models.statistics.base import LevelCounts, Statistic, Tables
from ...models.statistics.converter import InputConverter
from ...models.statistics.row_samples import MissingCounts, ValueSample, get_column_kinds
from .checks import ColumnMetrics

_MAX_CLASS_COUNT = 20
"""A numeric label with more distinct values is compared as a number."""


def list_label_columns(encoding: Encoding, schema: Schema) -> list[str]:
    """Return the label columns in `schema`, including the job's `label` if no encoder uses it."""
    names = [name for name in encoding.list_declared_labels(encoding.get_parts()) if name in schema]
    return list(dict.fromkeys(schema[name].name for name in names))


@dataclass(frozen=True)
class DriftMeasurement:
    model: Model
    fitted_sample: pa.Table | None
    """None for a model that was saved by catspark 0.1 or through the Python API."""
    schema: Schema
    plan: TransformPlan | None = None

    @cached_property
    def _labels(self) -> list[str]:
        return list_label_columns(self.model.encoding, self.model.state.schema)

    @cached_property
    def _columns(self) -> list[str]:
        """The inputs and labels that are present, spelled as at the fit."""
        fitted_schema = self.model.state.schema
        names = [*(name for part in self.model.parts for name in part.inputs), *self.model.inputs, *self._labels]
        names = [fitted_schema[name].name if name in fitted_schema else name for name in names if name in self.schema]
        return list(dict.fromkeys(names))

    @cached_property
    def converter(self) -> InputConverter:
        """The conversion of the model's columns to their fitted types, so that a type change is not drift."""
        names = {name.lower() for name in self.schema.expand_interactions(self._columns)}
        conversions = InputConverter.from_schemas(self.model.state.schema, self.schema).conversions
        return InputConverter(tuple(item for item in conversions if item.fitted.name.lower() in names))

    @cached_property
    def value_sample(self) -> ValueSample:
        conversions = self.converter.conversions
        retyped = tuple(item.fitted.name for item in conversions if item.fitted.kind != item.incoming.kind)
        return ValueSample(get_column_kinds(self.converter.convert_schema(self.schema), self._columns), retyped)

    def list_statistics(self) -> list[Statistic]:
        # Unlike `self.converter`, this covers all columns, since training rows are also matched on the id.
        convert = InputConverter.from_schemas(self.model.state.schema, self.schema).convert_statistic
        model_statistics = map(convert, drift.list_drift_statistics(self.model, self.plan, self.schema))
        job_statistics = [self.value_sample, MissingCounts(self.value_sample.columns)]
        return [*model_statistics, *map(self.converter.convert_statistic, job_statistics)]

    def compute_metrics(self, tables: Tables) -> tuple[drift.DriftReport, dict[str, ColumnMetrics]]:
        """Return the drift report and the metrics by column. `tables` are the results of `list_statistics`."""
        report = drift.compute_drift(self.model, self.plan, self.schema, lambda _: tables)
        metrics = {name: ColumnMetrics(is_label=name in self._labels) for name in [*self._columns, *self._labels]}
        if (counts := tables.get(MissingCounts(()).name)) is None:
            return report, metrics
        for entry in counts.to_pylist():
            name = self._columns[entry["key"]]
            metrics[name].missing = entry["missing"] / entry["rows"]
            metrics[name].expected_missing = self._estimate_missing_rate(name)
            if name in report.new_labels:
                new_counts = report.new_labels[name].values()
                metrics[name].unseen = sum(new_counts) / max(entry["rows"] - entry["missing"], 1)
                metrics[name].expected_unseen = 0.0
        by_lower_case = {name.lower(): values for name, values in metrics.items()}
        for key, unseen in report.unseen.items():
            values = by_lower_case.get(key[1].lower()) or metrics.setdefault(key[1], ColumnMetrics())
            if unseen >= (values.unseen or 0):
                values.unseen, values.expected_unseen = float(unseen), float(report.expected_unseen[key])
            if report.shift[key] >= (values.shift or 0):  # False for NaN.
                values.shift = report.shift[key]
        if (sample := tables.get(self.value_sample.name)) is not None:
            self._add_sampled_metrics(metrics, sample)
        return report, metrics

    def _add_sampled_metrics(self, metrics: dict[str, ColumnMetrics], sample: pa.Table) -> None:
        """Add metrics for the columns without a level table on the driver: numeric, hashed or high-cardinality."""
        names = {name.lower(): name for name in metrics}
        for part in self.model.parts:
            for column in part.inputs:
                if (role := part.get_input_role(column)) in ("time", "time_text"):  # Dates always drift.
                    continue
                if (name := names.get(column.lower())) is None or f"key/{name}" not in sample.column_names:
                    continue
                values = metrics[name]
                level_table = self.model.state.tables.get(LevelCounts(column).name)
                if values.unseen is None and isinstance(level_table, SparkTable):
                    values.unseen, values.expected_unseen = _compute_unseen_rate(level_table, sample[f"key/{name}"])
                if values.shift is None:
                    values.shift = self._compute_shift(name, sample, role != "category")
        for name in self._labels:
            fitted_keys = self._get_fitted_values(f"key/{name}")
            is_numeric = fitted_keys is not None and len(np.unique(fitted_keys)) > _MAX_CLASS_COUNT
            metrics[name].label_shift = self._compute_shift(name, sample, is_numeric)

    def _get_fitted_values(self, column: str) -> np.ndarray | None:
        return None if self.fitted_sample is None else _get_values(self.fitted_sample, column)

    def _estimate_missing_rate(self, name: str) -> float | None:
        if (keys := self._get_fitted_values(f"key/{name}")) is not None:
            return float(np.mean(keys == MISSING_KEY))
        if isinstance(table := self.model.state.tables.get(LevelCounts(name).name), pa.Table) and len(table):
            return float(np.average(table["key"].to_numpy() == MISSING_KEY, weights=table["rows"].to_numpy()))
        return None

    def _compute_shift(self, name: str, sample: pa.Table, is_numeric: bool) -> float | None:
        """Return the shift of the non-missing values of the column `name`, or None if either sample has none."""
        fitted, current = self._get_fitted_values(f"number/{name}"), _get_values(sample, f"number/{name}")
        if is_numeric and fitted is not None and current is not None:
            fitted, current = fitted[~np.isnan(fitted)], current[~np.isnan(current)]
            return drift.compute_numeric_shift(fitted, current) if len(fitted) and len(current) else None
        fitted, current = self._get_fitted_values(f"key/{name}"), _get_values(sample, f"key/{name}")
        if fitted is None or current is None:
            return None
        fitted_keys, fitted_counts = np.unique(fitted[fitted != MISSING_KEY], return_counts=True)
        keys, counts = np.unique(current[current != MISSING_KEY], return_counts=True)
        if not len(fitted_keys) or not len(keys):
            return None
        fitted_levels = pa.table({"key": fitted_keys, "rows": fitted_counts})
        return drift.compute_level_shift(fitted_levels, pd.Index(fitted_keys).get_indexer(keys), counts)


def _get_values(sample: pa.Table, column: str) -> np.ndarray | None:
    return sample[column].to_numpy() if column in sample.column_names else None


def _compute_unseen_rate(level_table: SparkTable, keys: pa.ChunkedArray) -> tuple[float, float]:
    """Return the fraction of `keys` that a distributed table lacks, and the fraction that its counts predict."""
    session = level_table.frame.sparkSession
    sample = session.createDataFrame(pa.table({"key": keys}))
    seen_count = level_table.frame.join(F.broadcast(sample), "key").count()
    ((singleton_count, row_count),) = level_table.frame.select(F.count_if(F.col("rows") == 1), F.sum("rows")).collect()
    return 1 - seen_count / len(keys), singleton_count / row_count


def merge_samples(previous: pa.Table | None, current: pa.Table | None) -> pa.Table | None:
    """Return a uniform sample of both inputs. A column that only one sample has is taken from that sample."""
    if previous is None or current is None:
        return current if previous is None else previous
    common_names = [name for name in current.column_names if name in previous.column_names]
    merged = ValueSample(()).merge(pa.concat_tables([previous.select(common_names), current.select(common_names)]))
    for sample in (previous, current):
        for name in sample.column_names:
            if name not in merged.column_names:
                merged = merged.append_column(name, [np.resize(sample[name].to_numpy(), len(merged))])
    return merged
