"""Selecting the encoders of a `TableEncoder` that has none, within the pass that its fit makes anyway.

A preview of the first rows gives a provisional selection. The pass aggregates the statistics of that selection and a
uniform sample, which determines the final selection. The input is read again only if that needs other statistics.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import Any, get_args

import numpy as np
import pandas as pd
import pyarrow as pa

from ..base.dataset import InputDataset
from ..base.encoding import ColumnEncoding
from ..base.label_params import reject_label_input, resolve_label
from ..base.registry import get_encoder_types
from ..core.errors import CatsparkError, format_values, suggest_name
from ..data.row_hash import Columns
from ..data.schema import ATOMIC_KINDS, Kind
from ..encodings import ENCODINGS, Table
from ..statistics.base import Statistic, Tables
from ..statistics.sampling import LevelCountSample, RowSample, get_categorical_columns, is_number
from .diagnosis import ColumnProfile, ColumnType, SampledColumn
from .recipes import EncoderSpec, get_recipe

SELECTION_TABLE = "choice"
_PREVIEW_ROWS, _SAMPLE_ROWS, _SAMPLE_CELLS = 1000, 10_000, 250_000
_MAX_ROW_WEIGHT = 20
"""A row that repeats more often than this would dominate the sample."""

Aggregator = Callable[[Table, Sequence[Statistic]], Tables]
"""Aggregates, in one pass, the statistics of a table and some additional statistics."""


@dataclass(frozen=True)
class EncoderSelector:
    table: Table
    data: InputDataset

    def select_encoders(self, aggregate: Aggregator) -> tuple[Table, Tables]:
        """Return the table with its selected encoders, and the tables that were aggregated for the selection."""
        sampled = tuple(sorted({*self._atomic_columns, *self._label_columns}))
        profiles, tables, categorical = self._profile_columns({}), None, list[str]()
        if self._atomic_columns:
            samples = [RowSample(sampled, _get_sample_size(sampled)), LevelCountSample(sampled)]
            with suppress(CatsparkError):  # The provisional encoders may reject later rows.
                if preview := self.data.head(sampled, _PREVIEW_ROWS):
                    categorical = get_categorical_columns(preview)
                    columns = self._build_sampled_columns(sampled, preview, None, categorical)
                    tables = aggregate(self._build_table(self._profile_columns(columns)), samples)
            if not (tables := self.data.scan(samples) if tables is None else tables):
                raise CatsparkError("there are no rows to fit on; check the input, and any filters")
            rows, levels = (tables.pop(sample.name) for sample in samples)
            profiles = self._profile_columns(self._build_sampled_columns(sampled, rows, levels, categorical))
        reasons = [{"column": name, "holds": p.column_type, "why": p.reason} for name, p in profiles.items()]
        return self._build_table(profiles), (tables or {}) | {SELECTION_TABLE: pa.Table.from_pylist(reasons)}

    @cached_property
    def _label_columns(self) -> Columns:
        table, schema = self.table, self.data.schema
        if "labelCol" not in table.model_fields_set and table.labelCol not in schema:
            return ()
        resolve_label(table, schema)
        return ((schema[table.labelCol].name, schema[table.labelCol].kind),)

    @cached_property
    def _overrides(self) -> dict[str, list[str | EncoderSpec]]:
        overrides = self.table.overrides.items()
        return {self.data.schema[name].name: specs if isinstance(specs, list) else [specs] for name, specs in overrides}

    @cached_property
    def _candidates(self) -> list[str]:
        table, schema = self.table, self.data.schema
        if table.inputCols:
            if self._label_columns:
                reject_label_input(table.labelCol, schema, table.inputCols)
            return list(dict.fromkeys([*(schema[name].name for name in table.inputCols), *self._overrides]))
        reserved = [table.weightCol, table.foldCol, *(table.idCols or []), *(table.groupCols or [])]
        reserved += [*(table.numericCols or []), *(name for name, _ in self._label_columns)]
        excluded = {schema[name].name for name in reserved if name} | {".".join(f.path[:-1]) for f in schema.fields}
        return list(dict.fromkeys([*(f.name for f in schema.fields if f.name not in excluded), *self._overrides]))

    @cached_property
    def _atomic_columns(self) -> Columns:
        fields = map(self.data.schema.__getitem__, self._candidates)
        return tuple((field.name, field.kind) for field in fields if field.kind in ATOMIC_KINDS)

    def _build_sampled_columns(
        self, sampled: Columns, rows: pa.Table, levels: pa.Table | None, categorical: list[str]
    ) -> dict[str, SampledColumn]:
        """Return the sample of each column by name. If `levels` is None, `rows` is a preview."""
        values = {name: rows[str(index)].combine_chunks() for index, (name, _) in enumerate(sampled)}
        weights = np.ones(len(rows)) if levels is None else rows["rows"].to_numpy().clip(max=_MAX_ROW_WEIGHT)
        label = next((_convert_label(values[name], kind) for name, kind in self._label_columns), None)
        repeating = set() if levels is None else _find_repeating_columns(levels)
        is_complete = levels is not None and len(rows) < _get_sample_size(sampled)
        is_preview, columns = levels is None, {}
        for index, (name, _) in enumerate(sampled):
            flags = index in repeating, is_complete, is_preview, name in categorical
            columns[name] = SampledColumn(name, values[name], weights, label, *flags)
        return columns

    def _profile_columns(self, columns: Mapping[str, SampledColumn]) -> dict[str, ColumnProfile]:
        profiles = {}
        for name in self._candidates:
            kind = self.data.schema[name].kind
            if name in self._index_columns:
                profiles[name] = ColumnProfile("id", "it is the unnamed index of a data frame")
            elif name in columns:
                profiles[name] = columns[name].infer_profile()
            elif kind in ("array", "map"):
                reason = "each cell is an array" if kind == "array" else "each cell is a map"
                profiles[name] = ColumnProfile("set", reason, is_nested=True)
            else:
                profiles[name] = ColumnProfile("skip", "its values are nested")
            if name in self._overrides:
                profiles[name] = _apply_overrides(profiles[name], self._overrides[name], columns.get(name))
        return profiles

    @cached_property
    def _index_columns(self) -> set[str]:
        """The index columns that pandas or R wrote, unless `inputCols` or `overrides` names them."""
        names = [field.name for field in self.data.schema.fields]
        # Empty header cells at the start of a CSV file. Without a header, most columns have such names.
        unnamed = list(takewhile(re.compile(r"_c\d+").fullmatch, names))
        indices = set(filter(re.compile(r"__index_level_\d+__|Unnamed: 0(\.\d+)?").fullmatch, names))
        indices.update(unnamed if len(unnamed) < len(names) / 2 else [])
        return set() if self.table.inputCols else indices - self._overrides.keys()

    def _list_specs(self, column: str, profile: ColumnProfile) -> Iterator[EncoderSpec]:
        for requested in self._overrides.get(column, [profile.column_type]):
            if requested in get_args(ColumnType):
                specs = get_recipe(replace(profile, column_type=requested), self.table.downstream)  # type: ignore[arg-type]
                yield from (spec for spec in specs if self._label_columns or spec["type"] != "target")
                if not self._label_columns and requested in ("large", "dirty") and self.table.downstream == "trees":
                    yield {"type": "ordinal"}
            elif isinstance(requested, dict) and requested.get("events") is not None:
                yield {"entityCol": column} | requested
            else:
                yield {"type": requested} if isinstance(requested, str) else requested

    def _build_table(self, profiles: Mapping[str, ColumnProfile]) -> Table:
        """Return the table with encoders for `profiles`. Columns with an equal spec share one encoder."""
        specs: dict[str, EncoderSpec] = {}
        columns = defaultdict(list)
        for column, profile in profiles.items():
            for spec in self._list_specs(column, profile):
                specs[repr(spec)] = spec
                columns[repr(spec)].append(column)
        if not specs:
            names = format_values(profiles, 5) or "there is none"
            raise CatsparkError(f"no column is of use as a feature ({names}); set overrides")
        encoders = [_build_encoding(spec, columns[key]) for key, spec in specs.items()]
        return self.table.model_copy(update={"encoders": encoders})


def _get_sample_size(columns: Columns) -> int:
    return int(np.clip(_SAMPLE_CELLS // len(columns), 2 * _PREVIEW_ROWS, _SAMPLE_ROWS))


def _build_encoding(spec: EncoderSpec, columns: list[str]) -> ColumnEncoding:
    params: dict[str, Any] = dict(spec)
    name = str(params.pop("type", ""))
    encoder_types = get_encoder_types()
    if not (class_name := encoder_types.get(name.lower()) or (name in encoder_types.values() and name)):
        raise CatsparkError(f"overrides has {name!r}; {suggest_name(name, [*get_args(ColumnType), *encoder_types])}")
    if name == "target" and "separator" in params and not params.get("path"):
        params["outputCols"] = [f"{column}_items_target" for column in columns]
    if params.get("events") is None:  # Otherwise the inputs are event columns, which the spec names.
        params["inputCols"] = columns
    return ENCODINGS[class_name].validate_params(**params)  # type: ignore[return-value]


def _apply_overrides(
    profile: ColumnProfile, overrides: list[str | EncoderSpec], column: SampledColumn | None
) -> ColumnProfile:
    column_type = next((spec for spec in overrides if spec in get_args(ColumnType)), profile.column_type)
    params = profile.params if column_type == profile.column_type else {}
    if column and column_type in ("set", "path"):
        if not (items := column.detect_list(min_split_ratio=0, min_repeat_ratio=0)):
            raise CatsparkError(f"no separator was found in {column.name!r}; use an NGramEncoder with separator set")
        params = items.params
    return replace(profile, column_type=column_type, reason="as overrides says", params=params)  # type: ignore[arg-type]


def _find_repeating_columns(levels: pa.Table) -> set[int]:
    fractions = pd.Series(levels["rows"].to_numpy() > 1).groupby(levels["column"].to_numpy()).mean()
    return set(fractions.index[fractions > 0.05])


def _convert_label(label: pa.Array, kind: Kind) -> np.ndarray:
    """Return `label` as floats. A text label becomes 1 for its most frequent class and 0 for the others."""
    if is_number(kind):
        return label.cast(pa.float64()).to_numpy(zero_copy_only=False)
    classes = label.to_pandas()
    return classes.isin(classes.mode()[:1]).where(classes.notna()).to_numpy(float)
