"""Pandas DataFrames, Arrow tables and dicts as the input and output of a model."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..base.outputs import Layout
from ..base.training_job import ShuffleBuffer, TrainingJob, Worker, serialize_examples
from ..core.errors import CatsparkError
from ..core.filesystem import PathResolver, is_delta
from ..core.hashing import MISSING_KEY
from ..core.levels import Levels
from ..core.threads import MIN_PARALLEL_ROWS
from ..data.batch import Batch, EventSource, LazyColumns, LocalEvents, RequiredInputs
from ..data.interactions import split_interaction
from ..data.row_hash import Columns, get_columns, hash_columns, hash_longs
from ..data.schema import ATOMIC_KINDS, UNKNOWN_SCHEMA, DataType, Field, Kind, Schema
from ..statistics.base import Sample, Statistic, Tables, group_by_sample, scan_batches
from ..statistics.sampling import preview_rows
from .arrow_conversion import convert_column
from .level_cache import LevelCache, attach_level_cache, find_level_cache


def get_arrow_kind(arrow_type: pa.DataType) -> Kind:
    types = pa.types
    if types.is_dictionary(arrow_type):
        return get_arrow_kind(arrow_type.value_type)
    if types.is_map(arrow_type):
        return "map" if get_arrow_kind(arrow_type.item_type) in ("number", "decimal", "boolean") else "nested"
    if types.is_nested(arrow_type):
        return "nested" if types.is_struct(arrow_type) or types.is_nested(arrow_type.value_type) else "array"
    if (
        types.is_string(arrow_type)
        or types.is_large_string(arrow_type)
        or types.is_string_view(arrow_type)
        or types.is_null(arrow_type)
    ):
        return "text"
    if types.is_integer(arrow_type) or types.is_floating(arrow_type):
        return "number"
    if types.is_decimal(arrow_type):
        return "decimal"
    return "boolean" if types.is_boolean(arrow_type) else "timestamp" if types.is_timestamp(arrow_type) else "atomic"


def _get_dtype(arrow_type: pa.DataType) -> DataType | None:
    if (kind := get_arrow_kind(arrow_type)) not in ATOMIC_KINDS or pa.types.is_null(arrow_type):
        return None
    if kind == "number":
        return "integer" if pa.types.is_integer(arrow_type) else "float64" if arrow_type.bit_width == 64 else "float32"
    if kind == "atomic":
        return "date" if pa.types.is_date(arrow_type) else "other"
    return cast(DataType, kind)


def _iterate_fields(path: tuple[str, ...], arrow_type: pa.DataType) -> Iterator[Field]:
    value_type = arrow_type.value_type if pa.types.is_dictionary(arrow_type) else arrow_type
    yield Field(
        path, get_arrow_kind(arrow_type), dtype=_get_dtype(value_type), time_zone=getattr(value_type, "tz", None)
    )
    for child in arrow_type if pa.types.is_struct(arrow_type) else ():
        yield from _iterate_fields((*path, child.name), child.type)


def build_batch(
    columns: Mapping[str, Any], size: int, schema: Schema, inputs: RequiredInputs, cache: LevelCache | None = None
) -> Batch:
    """Return the batch of `inputs`, from the top-level Arrow `columns`."""
    arrays = {}
    for name in schema.expand_interactions(inputs.columns):
        top_name, *nested_path = schema[name].path
        arrays[name] = pc.struct_field(columns[top_name], nested_path) if nested_path else columns[top_name]

    def combine_chunks(name: str) -> pa.Array:
        return arrays[name].combine_chunks() if isinstance(arrays[name], pa.ChunkedArray) else arrays[name]

    def factorize_column(name: str) -> Levels:
        return cache.get_levels(name, arrays[name]) if cache else Levels.from_array(arrays[name])

    batch = Batch(size, LazyColumns(arrays, combine_chunks), factorize_column=factorize_column)
    batch = batch.with_interactions(schema.get_interactions(inputs.columns))
    sources = inputs.event_sources
    batch.events = {source: _lookup_events(source, batch.get_keys(source.entity_column)) for source in sources}
    return batch


def _lookup_events(source: EventSource, entity_keys: np.ndarray) -> pa.Array:
    if "index" not in source.cache:
        source.cache["index"] = _index_events(source)
    known_keys, event_lists = source.cache["index"]
    indices = known_keys.get_indexer(entity_keys)
    return event_lists.take(pa.array(indices, mask=indices < 0))


def _index_events(source: EventSource) -> tuple[pd.Index, pa.Array]:
    """Return the entity keys, and the list of events of each."""
    batch = open_events(source).read_batch(RequiredInputs.from_columns([source.event_entity_column, *source.columns]))
    keys = batch.get_keys(source.event_entity_column)
    order = np.argsort(keys, kind="stable")
    order = order[keys[order] != MISSING_KEY]
    known_keys, starts = np.unique(keys[order], return_index=True)
    fields = [batch.values[column].take(order) for column in source.columns]
    structs = pa.StructArray.from_arrays(fields, list(map(str, range(len(fields)))))
    return pd.Index(known_keys), pa.LargeListArray.from_arrays(np.append(starts, len(order)), structs)


def open_events(source: EventSource) -> "LocalDataset":
    events = LocalDataset(_read_events(source), [source.event_entity_column, *source.columns])
    source.validate_schema(events.schema)
    return events


def _read_events(events: EventSource) -> Any:
    if isinstance(source := events.source, LocalEvents):
        return source.data
    try:
        if events.is_table:
            return events.resolver.read_catalog_table(source, None)
        directory = events.resolver.resolve_path(source)
        return directory.read_delta(None) if is_delta(directory) else directory.read_table()
    except (OSError, pa.ArrowInvalid, CatsparkError):
        raise CatsparkError(
            f"the events {source!r} cannot be read here; pass Parquet, Delta or a frame to withParams(events=)"
        ) from None


def _cache_levels(batch: Batch, column: str) -> None:
    with suppress(CatsparkError, pa.ArrowException):  # The kernel that reads the column reports the error.
        batch.get_levels(column)


def _scan_batch(statistics: Sequence[Statistic], batch: Batch) -> Tables:
    distinct = list({statistic.name: statistic for statistic in statistics}.values())
    results = batch.map_items(lambda statistic: scan_batches([statistic], [batch]), distinct)
    return {name: table for tables in results for name, table in tables.items()}


class LocalDataset:
    """An in-process dataset. Only `required_columns` are converted, so the other columns may have any type."""

    resolver = PathResolver()

    def __init__(
        self,
        data: Any,
        required_columns: Sequence[str],
        map_columns: Sequence[str] = (),
        fitted: Schema = UNKNOWN_SCHEMA,
    ) -> None:
        if isinstance(data, pa.Table | pa.RecordBatch):
            items, self.size = zip(data.column_names, data.columns), len(data)
        elif isinstance(data, pd.DataFrame):
            items, self.size = data.items(), len(data)
        elif isinstance(data, Mapping):
            items, self.size = zip(data, ([value] for value in data.values())), 1
        else:
            raise CatsparkError(f"cannot score a {type(data).__name__}; pass a pandas frame, an Arrow table or a dict")
        top_names = {member.lower() for name in required_columns for member in (name, *split_interaction(name))}
        top_names |= {name[:end] for name in top_names for end, character in enumerate(name) if character == "."}
        self.data, self.columns = data, {}
        fields: list[Field] = []
        for label, values in items:
            name = str(label)
            if name.lower() not in top_names:
                fields.append(Field((name,), "nested"))
                continue
            fitted_kind = fitted[name].kind if name in fitted else None
            accepts_maps = name.lower() in map(str.lower, map_columns)
            column = self.columns[name] = convert_column(name, values, fitted_kind, accepts_maps)
            # An all-null column has no type, so it takes the fitted one.
            is_untyped = fitted_kind and column.null_count == self.size
            fields += [replace(fitted[name], path=(name,))] if is_untyped else _iterate_fields((name,), column.type)
            if is_untyped and not pa.types.is_nested(column.type):
                self.columns[name] = pa.nulls(self.size)
        self.schema = Schema(tuple(fields))

    @classmethod
    def from_all_columns(cls, data: pd.DataFrame | pa.Table, map_columns: Sequence[str] = ()) -> "LocalDataset":
        names = data.column_names if isinstance(data, pa.Table) else data.columns
        if len(data) >= MIN_PARALLEL_ROWS:
            attach_level_cache(data)
        return cls(data, list(map(str, names)), map_columns)

    def read_batch(self, inputs: RequiredInputs) -> Batch:
        batch = build_batch(self.columns, self.size, self.schema, inputs, find_level_cache(self.data))
        if self.size >= MIN_PARALLEL_ROWS:
            batch.is_parallel = True
            # One kernel may read many columns, so they are factorized concurrently first.
            texts = {name for name in inputs.values if self.schema[name].kind == "text"}
            batch.map_items(partial(_cache_levels, batch), sorted(inputs.keys | texts))
        return batch

    def read_batches(self, inputs: RequiredInputs) -> list[Batch]:
        return [self.read_batch(inputs)]

    def head(self, columns: Columns, row_count: int) -> pa.Table:
        first_rows = {name: values[:row_count] for name, values in self.columns.items()}
        inputs = RequiredInputs.from_columns(dict(columns))
        return preview_rows(build_batch(first_rows, min(row_count, self.size), self.schema, inputs), columns)

    def scan(self, statistics: Sequence[Statistic]) -> Tables:
        tables: Tables = {}
        for sample, group in group_by_sample(statistics).items():
            inputs = RequiredInputs.union(statistic.required_inputs for statistic in group)
            batches = [self._read_sample(sample, inputs)] if sample else self.read_batches(inputs)
            tables |= _scan_batch(group, batches[0]) if len(batches) == 1 else scan_batches(group, batches)
        return tables

    def _read_sample(self, sample: Sample, inputs: RequiredInputs) -> Batch:
        id_batch = self.read_batch(RequiredInputs.from_columns(sample.columns))
        hashes = hash_longs(sample.seed, hash_columns(id_batch, get_columns(self.schema, sample.columns)))
        is_sampled = hashes / 2**64 < sample.fraction
        columns = {name: values.filter(is_sampled) for name, values in self.columns.items()}
        return build_batch(columns, int(is_sampled.sum()), self.schema, inputs)

    def aggregate(self, statistics: Sequence[Statistic], limits: Mapping[str, tuple[str, int]]) -> Tables:
        return self.scan(statistics)

    def train(self, job: TrainingJob) -> Tables:
        chunks = serialize_examples(job.example_source, self.read_batches(job.example_source.required_inputs))
        return job.train(ShuffleBuffer(chunks, job.seed), Worker())

    def with_columns(self, names: list[str], arrays: list[pa.Array], layouts: Sequence[Layout] = ()) -> Any:
        """Return the data, in its original type, with added columns. A dense vector is reduced to its values."""
        is_dense = [layout.shape == "dense" for layout in layouts for _ in layout.arrow_types] or [False] * len(arrays)
        arrays = [array.field("values") if dense else array for array, dense in zip(arrays, is_dense)]
        new_columns = dict(zip(names, arrays))
        if isinstance(self.data, pd.DataFrame):
            return pd.concat([self.data, pa.table(new_columns).to_pandas().set_axis(self.data.index)], axis=1)
        if isinstance(self.data, Mapping):
            return {**self.data, **{name: array[0].as_py() for name, array in new_columns.items()}}
        data = self.data
        for name, array in new_columns.items():
            data = data.append_column(name, array)
        return data
