"""The conversions of all columns of one input, applied to batches, required inputs and statistics."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import pyarrow as pa

from ..core.errors import CatsparkError
from ..data.batch import Batch, RequiredInputs
from ..data.conversion import Conversion
from ..data.interactions import split_interaction
from ..data.schema import Schema
from .base import SampledStatistic, Scan, Statistic, StatisticWrapper


@dataclass(frozen=True)
class InputConverter:
    conversions: tuple[Conversion, ...] = ()

    @classmethod
    def from_schemas(cls, fitted: Schema, incoming: Schema) -> "InputConverter":
        conversions = []
        for field in fitted.fields:
            if field.dtype and field.name in incoming:
                with suppress(CatsparkError):  # An ambiguous name is reported only if an encoder reads it.
                    conversions.append(Conversion(field, incoming[field.name]))
        return cls(tuple(conversion for conversion in conversions if conversion.is_needed))

    @cached_property
    def by_name(self) -> Mapping[str, Conversion]:
        """The conversions by lower-case column name."""
        return {conversion.fitted.name.lower(): conversion for conversion in self.conversions}

    def convert_schema(self, schema: Schema) -> Schema:
        """Return `schema` with the fitted kind for each text column that is parsed as numbers."""
        kinds = {item.incoming: item.fitted.kind for item in self.conversions if item.parses_text}
        return Schema(tuple(replace(f, kind=kinds[f]) if f in kinds else f for f in schema.fields)) if kinds else schema

    def convert_required_inputs(self, inputs: RequiredInputs) -> RequiredInputs:
        """Request the values of converted columns, because the JVM would hash them unconverted."""
        if not self.conversions:
            return inputs
        converted = {name for name in inputs.keys if name.lower() in self.by_name}
        joins = frozenset(replace(join, conversions=self._select_conversions(join.column)) for join in inputs.joins)
        return replace(inputs, values=inputs.values | converted, keys=inputs.keys - converted, joins=joins)

    def _select_conversions(self, column: str) -> tuple[Conversion, ...]:
        names = {name.lower() for name in (column, *split_interaction(column))}
        return tuple(self.by_name[name] for name in sorted(names & self.by_name.keys()))

    def convert_batch(self, batch: Batch) -> Batch:
        if not self.conversions:
            return batch
        return batch.get_or_compute(id(self), lambda: batch.with_conversions(self.by_name))

    def convert_statistic(self, statistic: Statistic) -> Statistic:
        if not self.conversions:
            return statistic
        if isinstance(statistic, SampledStatistic):  # A scan finds samples by the outermost type.
            return replace(statistic, statistic=self.convert_statistic(statistic.statistic))
        return _ConvertedStatistic(statistic, self)

    def convert_scan(self, scan: Scan) -> Scan:
        return lambda statistics: scan(list(map(self.convert_statistic, statistics)))


@dataclass(frozen=True)
class _ConvertedStatistic(StatisticWrapper):
    converter: InputConverter

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.converter.convert_required_inputs(self.statistic.required_inputs)

    def summarize(self, batch: Batch) -> pa.Table:
        return self.statistic.summarize(self.converter.convert_batch(batch))
