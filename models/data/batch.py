"""Batches of input rows with a cache that encoders share, and the inputs that a computation requires."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, fields, replace
from threading import RLock
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..core.errors import CatsparkError
from ..core.filesystem import PathResolver
from ..core.levels import Levels
from ..core.threads import map_in_threads
from .conversion import Conversion
from .interactions import build_interaction
from .schema import ATOMIC_KINDS, Schema


@dataclass(frozen=True)
class Rank:
    """A row's 1-based number among the frame's rows that are equal in `columns`, in ascending order of `order`."""

    columns: tuple[str, ...]
    order: str | None


@dataclass(frozen=True)
class Join:
    """A lookup of the level in `column` in the distributed table `name`."""

    column: str
    name: str
    conversions: tuple[Conversion, ...] = field(default=(), compare=False)
    """The conversions that the level needs before it is hashed."""
    indexed_levels: Any = field(default=None, compare=False, repr=False)
    """The `IndexedLevels` to join. It holds Spark frames, so it stays on the driver and is not pickled."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Join, (self.column, self.name, self.conversions)


@dataclass(frozen=True, eq=False)
class LocalEvents:
    """Events in a pandas DataFrame or an Arrow table."""

    data: Any


@dataclass(frozen=True)
class EventSource:
    """An event table whose rows are joined to the input rows by entity."""

    source: str | LocalEvents
    is_table: bool
    """Whether a string `source` is the name of a catalog table instead of a path."""
    entity_column: str
    event_entity_column: str
    columns: tuple[str, ...]
    """The event columns. Each input row gets a list of structs that hold them by position."""
    resolver: PathResolver = field(compare=False)
    cache: dict[str, Any] = field(default_factory=dict, init=False, compare=False, repr=False)
    """Local scoring keeps the indexed events here. It is not pickled."""

    def __reduce__(self) -> tuple[Any, ...]:
        return EventSource, tuple(getattr(self, spec.name) for spec in fields(self) if spec.init)

    def validate_schema(self, events: Schema) -> None:
        try:
            events.check_kinds([self.event_entity_column, *self.columns], ATOMIC_KINDS, "events require atomic values")
        except CatsparkError as error:
            raise CatsparkError(f"in events, {error}") from None


@dataclass(frozen=True)
class RequiredInputs:
    """The inputs that a computation reads. Level `keys` are far cheaper to transfer from the JVM than text `values`."""

    values: frozenset[str] = frozenset()
    keys: frozenset[str] = frozenset()
    ranks: frozenset[Rank] = frozenset()
    joins: frozenset[Join] = frozenset()
    event_sources: frozenset[EventSource] = frozenset()

    @classmethod
    def from_columns(
        cls, values: Iterable[str | None] = (), keys: Iterable[str] = (), ranks: Iterable[Rank] = ()
    ) -> "RequiredInputs":
        return cls(frozenset(name for name in values if name is not None), frozenset(keys), frozenset(ranks))

    @classmethod
    def union(cls, parts: Iterable["RequiredInputs"]) -> "RequiredInputs":
        sets = ((part.values, part.keys, part.ranks, part.joins, part.event_sources) for part in {cls(), *parts})
        return cls(*(frozenset().union(*field_sets) for field_sets in zip(*sets)))

    def __or__(self, other: "RequiredInputs") -> "RequiredInputs":
        return RequiredInputs.union([self, other])

    def expand_interactions(self, schema: Schema) -> "RequiredInputs":
        """Return a copy that requires the values of each interaction's members instead of the interaction."""
        interactions = schema.get_interactions(self.values | self.keys)
        values = self.values.difference(interactions).union(*interactions.values())
        return replace(self, values=values, keys=self.keys.difference(interactions))

    @property
    def needs_shuffle(self) -> bool:
        """Whether the inputs depend on other rows or tables."""
        return bool(self.ranks or self.joins or self.event_sources)

    @property
    def columns(self) -> list[str]:
        ranked = [name for rank in self.ranks for name in (*rank.columns, rank.order) if name is not None]
        joined = [*(join.column for join in self.joins), *(source.entity_column for source in self.event_sources)]
        return sorted(self.values.union(self.keys, ranked, joined))


class LazyColumns(Mapping[str, pa.Array]):
    """Columns that are computed on first access, so that an unused column costs nothing and cannot raise."""

    def __init__(self, names: Iterable[str], compute_column: Callable[[str], pa.Array]) -> None:
        self._columns: dict[str, pa.Array | None] = dict.fromkeys(names)
        self._compute_column = compute_column

    def __getitem__(self, name: str) -> pa.Array:
        if self._columns[name] is None:
            self._columns[name] = self._compute_column(name)
        return self._columns[name]

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)


@dataclass
class Batch:
    """Columns of `size` rows, with the inputs that Spark precomputed and a cache of derived arrays."""

    size: int
    values: Mapping[str, pa.Array]
    precomputed_keys: Mapping[str, np.ndarray] = field(default_factory=dict)
    precomputed_ranks: Mapping[Rank, np.ndarray] = field(default_factory=dict)
    joined: Mapping[Join, pa.StructArray] = field(default_factory=dict)
    events: Mapping[EventSource, pa.Array] = field(default_factory=dict)
    partition: int = 0
    gpus: tuple[str, ...] = ()
    """The GPU addresses that Spark assigned to the task."""
    interactions: Mapping[str, list[str]] = field(default_factory=dict)
    conversions: Mapping[str, Conversion] = field(default_factory=dict)
    """By lower-case column name."""
    is_parallel: bool = False
    """Whether `map_items` uses threads. A Spark task does not, since it owns one core."""
    factorize_column: Callable[[str], Levels] | None = None
    """Returns the levels of an unconverted column faster than `Levels.from_array` of its `values`."""
    _cache: dict[Hashable, Any] = field(default_factory=dict)

    def get_or_compute[T](self, cache_key: Hashable, compute: Callable[[], T]) -> T:
        if cache_key not in self._cache:
            with self._cache.setdefault((RLock, cache_key), RLock()) if self.is_parallel else nullcontext():
                if cache_key not in self._cache:
                    self._cache[cache_key] = compute()
        return self._cache[cache_key]

    def map_items[T, R](self, function: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """Return `function` of each item, for items that are independent computations on this batch."""
        return map_in_threads(function, items) if self.is_parallel and len(items) > 1 else list(map(function, items))

    def with_interactions(self, interactions: Mapping[str, list[str]]) -> "Batch":
        def get_column(name: str) -> pa.Array:
            if name not in interactions:
                return self.values[name]
            return build_interaction(list(map(self.get_levels, interactions[name])))

        if not interactions:
            return self
        return replace(self, values=LazyColumns([*self.values, *interactions], get_column), interactions=interactions)

    def with_conversions(self, conversions: Mapping[str, Conversion]) -> "Batch":
        """Return the batch with `conversions` applied. `precomputed_keys` must already be keys of converted values."""
        raw_values = self.values

        def convert_column(name: str) -> pa.Array:
            conversion = conversions.get(name.lower())
            return conversion.convert_values(raw_values[name]) if conversion else raw_values[name]

        values = LazyColumns(raw_values, convert_column)
        return replace(self, values=values, conversions=conversions, _cache={}).with_interactions(self.interactions)

    def get_levels(self, column: str) -> Levels:
        def compute_levels() -> Levels:
            if conversion := self.conversions.get(column.lower()):
                return Levels.from_array(conversion.convert_levels(self.values[column]))
            if self.factorize_column and column not in self.interactions:
                return self.factorize_column(column)
            return Levels.from_array(self.values[column])

        try:
            return self.get_or_compute(("levels", column), compute_levels)
        except pa.ArrowInvalid as error:
            raise CatsparkError(f"column {column!r} cannot be read as text ({error}); clean or cast it") from None

    def map_keys(self, column: str, function: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """Apply `function` to each row's level key. Unless the keys are precomputed, it is evaluated once per level."""
        if column in self.precomputed_keys:
            return function(self.precomputed_keys[column])
        levels = self.get_levels(column)
        return levels.expand_to_rows(function(levels.keys))

    def get_keys(self, column: str) -> np.ndarray:
        return self.map_keys(column, np.asarray)

    def get_numbers(self, column: str) -> np.ndarray:
        """Return `column` as float64, with NaN for null."""
        try:
            return self.values[column].cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
            raise CatsparkError(f"column {column!r} must hold numbers ({error}); clean or cast it") from None

    def get_ranks(self, rank: Rank) -> np.ndarray:
        """Return each row's rank. Unless `rank` is precomputed, this batch must be the whole frame."""
        if rank in self.precomputed_ranks:
            return self.precomputed_ranks[rank]
        order = pd.Series(self.get_numbers(rank.order) if rank.order else np.zeros(self.size)).fillna(-np.inf)
        return order.groupby([self.get_keys(column) for column in rank.columns]).rank(method="first").to_numpy(np.int64)
