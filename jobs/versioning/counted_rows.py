"""Deciding by content which rows of an update's input a model has already counted."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
from pyspark.sql import Window
from pyspark.sql import functions as F
from pyspark.sql import types as T

from ...encoders.engine.execution.transform import apply_plan
from ...encoders.engine.transport.packing import create_temp_name
from ...models.core.errors import format_values
from ...models.core.hashing import compute_digest
from ...models.data.batch import RequiredInputs
from ...models.data.schema import ATOMIC_KINDS
from ...models.statistics import content_hashes
from ...models.statistics.base import Statistic, Tables
from ...models.statistics.content_hashes import NO_LIMIT, RowHasher, RowMultiset
from ...models.statistics.converter import InputConverter
from ...models.statistics.overlap import Overlap
from ...models.statistics.row_samples import get_column_kinds
from ..monitoring.exit_status import DataCheckError
from ..readers.dataset import JobDataset
from ..storage.lineage import Lineage, Origin

_MAX_INPUT_COLUMN_COUNT, _MAX_OTHER_COLUMN_COUNT, _MAX_OTHER_TEXT_COUNT = 24, 6, 2
_IDENTIFIER_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|key)$|date|time|day)|[a-z]I[dD]$")
EMPTY_HASH_TABLE = pa.table({name: pa.array([], pa.int64()) for name in ("key", "rows", "input")})
NEW_ROWS_HINT = "if all are new rows, set update.rows: new"


def choose_hashed_columns(
    dataset: JobDataset, input_columns: Sequence[str], label_columns: Sequence[str], id_columns: Sequence[str]
) -> Lineage:
    """Return a lineage that hashes the label, the id and the inputs, and without an id a few other columns too."""
    schema = dataset.schema

    def select_columns(names: Sequence[str]) -> list[str]:
        fields = [schema[name] for name in schema.expand_interactions(names) if name in schema]
        atomic_names = [field.name for field in fields if field.kind in ATOMIC_KINDS]
        # Columns that are named like an id or a time distinguish rows best, so they come first.
        return sorted(atomic_names, key=lambda name: not _IDENTIFIER_NAME.search(name))

    inputs, labels, others = map(select_columns, (input_columns, label_columns, id_columns))
    if not others:
        names = [field.name for field in schema.get_identifying_fields() if field.name not in {*inputs, *labels}]
        others = select_columns(select_readable_columns(dataset, names))
        # Distinct texts take far longer to hash than numbers.
        skipped_texts = [name for name in others if schema[name].kind == "text"][_MAX_OTHER_TEXT_COUNT:]
        others = [name for name in others if name not in skipped_texts][:_MAX_OTHER_COLUMN_COUNT]
    columns = get_column_kinds(schema, [*others, *labels, *inputs[:_MAX_INPUT_COLUMN_COUNT]])
    return Lineage(hashedColumns=list(columns), hasIdentifier=bool(others))


def select_readable_columns(dataset: JobDataset, names: Sequence[str]) -> list[str]:
    """Return `names` without the columns that would disable the direct Parquet reader."""
    files = dataset.files
    return [name for name in names if not files or files.can_read(RequiredInputs.from_columns([name]))]


@dataclass(frozen=True)
class CountedRows:
    """The row hashes of a model version."""

    lineage: Lineage
    table: pa.Table
    """The `rows` of each `key` in each `input`, an index into `lineage.inputs`."""

    def create_hasher(self, dataset: JobDataset, converter: InputConverter) -> RowHasher:
        columns = tuple((name, kind) for name, kind in self.lineage.hashedColumns if name in dataset.schema)
        return RowHasher(columns, converter)

    def get_rows(self, indices: Collection[int], hash_limit: int) -> RowMultiset:
        keys, inputs = self.table["key"].to_numpy(), self.table["input"].to_numpy()
        return RowMultiset.from_table(self.table.filter(np.isin(inputs, list(indices)) & (keys <= hash_limit)))

    def add_input(self, origin: Origin, rows: RowMultiset, hash_limit: int) -> "CountedRows":
        indices = np.full(len(rows.hashes), len(self.lineage.inputs), np.int64)
        table = pa.concat_tables([self.table, rows.to_table().append_column("input", [indices])])
        keys, hash_limit = table["key"].to_numpy(), min(hash_limit, self.lineage.hashLimit)
        if len(keys) > (max_count := content_hashes.MAX_HASH_COUNT):
            hash_limit = min(hash_limit, int(np.partition(keys, max_count)[max_count]) - 1)
        lineage = self.lineage.model_copy(update={"inputs": [*self.lineage.inputs, origin], "hashLimit": hash_limit})
        return CountedRows(lineage, table.filter(keys <= hash_limit))


def list_hash_statistics(hasher: RowHasher) -> list[Statistic]:
    return [content_hashes.RowHashCounts(hasher), content_hashes.RowDigest(hasher)]


@dataclass(frozen=True)
class HashedInput:
    """The row hashes of an input up to `hash_limit`, and a sample of its cell hashes."""

    origin: Origin
    rows: RowMultiset
    hash_limit: int
    sample_cells: np.ndarray

    @classmethod
    def from_observations(cls, origin: Origin, lineage: Lineage, hasher: RowHasher, tables: Tables) -> "HashedInput":
        rows = RowMultiset.from_table(tables.get(content_hashes.RowHashCounts(hasher).name, EMPTY_HASH_TABLE))
        hash_limit = lineage.hashLimit
        if len(rows.hashes) > content_hashes.MAX_HASH_COUNT:
            hash_limit = min(hash_limit, int(rows.hashes[-1]) - 1)
        end = rows.hashes.searchsorted(hash_limit, "right")
        totals = tables.get(content_hashes.RowDigest(hasher).name)
        digest = compute_digest(totals.to_pydict()) if totals else None
        absent_columns = [name for name, kind in lineage.hashedColumns if (name, kind) not in hasher.columns]
        origin = origin.model_copy(update={"digest": digest, "absentColumns": absent_columns or None})
        cells = np.zeros((0, 0), np.int64)
        if sample := tables.get(content_hashes.CellHashSample(hasher).name):
            cells = np.column_stack([column.to_numpy() for column in sample.columns[1:]])
        return cls(origin, RowMultiset(rows.hashes[:end], rows.counts[:end]), hash_limit, cells)


@dataclass(frozen=True)
class RowComparison:
    """A comparison of the row hashes of an input with those of a model version."""

    counted: CountedRows
    input: HashedInput

    @cached_property
    def _previous_inputs(self) -> dict[int, Origin]:
        """The inputs that may share rows with this one. A Delta increment is disjoint from its table's history."""
        origin = self.input.origin
        return {
            index: previous
            for index, previous in enumerate(self.counted.lineage.inputs)
            if previous.digest and not (origin.since is not None and origin.is_covered_by(previous))
        }

    def _compare(self, rows: RowMultiset, indices: Collection[int]) -> Overlap:
        counted_rows = self.counted.get_rows(indices, self.input.hash_limit)
        return Overlap(rows, counted_rows, self.input.sample_cells, self.counted.lineage.hasIdentifier)

    def find_counted_rows(self) -> RowMultiset | None:
        """Return the rows to exclude, or None if all are counted. Raise DataCheckError if that is ambiguous."""
        origin, rows, lineage = self.input.origin, self.input.rows, self.counted.lineage
        is_new_batch = origin.batch is not None and all(other.batch != origin.batch for other in lineage.inputs)
        # Without an identifier, a new period can have exactly the same rows as a previous one.
        equality_implies_repeat = lineage.hasIdentifier or not is_new_batch
        if equality_implies_repeat and any(other.digest == origin.digest for other in self._previous_inputs.values()):
            return None
        if not is_new_batch:
            self._check_columns()
        contained = self._find_contained_inputs(is_new_batch)
        counted_rows = self.counted.get_rows(contained, self.input.hash_limit)
        if contained and self.input.hash_limit != NO_LIMIT:
            raise DataCheckError(
                f"{origin.place} includes the counted rows of {self._describe(contained)}, and with over "
                f"{content_hashes.MAX_HASH_COUNT:,} rows the model cannot identify them; pass only the new rows"
            )
        others = [previous for index, previous in self._previous_inputs.items() if index not in contained]
        for previous in filter(origin.is_covered_by, reversed(others)):
            raise create_changed_table_error(origin, previous)
        remainder = rows.subtract(counted_rows)
        overlap = self._compare(remainder, self._previous_inputs.keys() - contained)
        if overlap.is_significant() or (contained and not remainder.row_count):
            if equality_implies_repeat and self.input.hash_limit == NO_LIMIT and overlap.counted.contains(remainder):
                return None
            match_rate = (overlap.matched_row_count + counted_rows.row_count) / rows.row_count
            raise DataCheckError(
                f"{match_rate:.1%} of the rows of {origin.place} equal rows that are counted; pass only the new rows, "
                f"or replace a corrected batch after `catspark rollback`; {NEW_ROWS_HINT}"
            )
        if origin.since is None and origin.batch is not None and origin.batch in {other.batch for other in others}:
            raise create_changed_batch_error(origin)
        return counted_rows

    def _describe(self, indices: Collection[int]) -> str:
        return format_values((self._previous_inputs[index].describe() for index in sorted(indices)), 2)

    def _check_columns(self) -> None:
        absent_columns = set(self.input.origin.absentColumns or ())
        for previous in self._previous_inputs.values():
            if missing_columns := absent_columns.difference(previous.absentColumns or ()):
                raise DataCheckError(
                    f"{self.input.origin.place} lacks the columns {format_values(sorted(missing_columns))}, which "
                    f"identify counted rows; add them or set a new batch; {NEW_ROWS_HINT}"
                )

    def _find_contained_inputs(self, is_new_batch: bool) -> set[int]:
        """Return the indices of the previous inputs that this one fully contains, as a file does after an append."""
        origin, rows, table = self.input.origin, self.input.rows, self.counted.table
        table = table.filter(table["key"].to_numpy() <= self.input.hash_limit)
        inputs = table["input"].to_numpy()
        is_absent = rows.get_counts(table["key"].to_numpy()) < table["rows"].to_numpy()
        candidates = self._previous_inputs.keys() & set(np.setdiff1d(inputs, inputs[is_absent]).tolist())
        same_source = {index for index, previous in self._previous_inputs.items() if _is_within(previous, origin)}
        contained: set[int] = set()
        # The parts of a growing file are tested together, since a small part alone is not significant.
        for group in [candidates & same_source, *({index} for index in sorted(candidates))]:
            if not group or group & contained:
                continue
            if not rows.contains((overlap := self._compare(rows, group)).counted):
                continue
            is_dependent = overlap.has_dependent_multiplicities()
            # Counts alone do not prove growth, since a new period may follow the same fixed pattern.
            is_grown = self.counted.lineage.hasIdentifier or (group <= same_source and not is_new_batch)
            if overlap.has_distinctive_rows() or (is_dependent and is_grown):
                contained, rows = contained | group, rows.subtract(overlap.counted)
            elif is_dependent or (group == same_source and rows.row_count > overlap.counted.row_count):
                raise DataCheckError(
                    f"{origin.place} may have grown from the counted {self._describe(group)}, but its rows are too "
                    f"similar to decide; pass only the new rows, or fit again with an id column; {NEW_ROWS_HINT}"
                )
        return contained


def _is_within(previous: Origin, origin: Origin) -> bool:
    """Return whether `previous` has the filter of `origin`, and the same location or one below it."""
    return previous.where == origin.where and f"{previous.place}/".startswith(f"{origin.place.rstrip('/')}/")


def create_changed_table_error(origin: Origin, previous: Origin) -> DataCheckError:
    return DataCheckError(
        f"{origin.place} has had deletes, updates or other columns since version {previous.version}, or VACUUM has "
        "removed its later commits, so its new rows are unknown; run `catspark rollback`, or `catspark fit` with "
        "keepLayout: true"
    )


def create_changed_batch_error(origin: Origin) -> DataCheckError:
    return DataCheckError(
        f"the batch {origin.batch!r} is counted already, with other rows; run `catspark rollback` to a version "
        f"before it, and update again; {NEW_ROWS_HINT}"
    )


def exclude_rows(dataset: JobDataset, hasher: RowHasher, rows: RowMultiset) -> JobDataset:
    """Return `dataset` without `rows`. Of duplicate rows, exclude only as many as `rows` contains."""
    key, count, number = (create_temp_name() for _ in range(3))
    excluded = dataset.frame.sparkSession.createDataFrame(rows.to_table().rename_columns([key, count]))
    frame = apply_plan(dataset.frame, hasher, [T.StructField(key, T.LongType())]).join(excluded, key, "left")
    frame = frame.withColumn(number, F.row_number().over(Window.partitionBy(key).orderBy(key)))
    frame = frame.where(F.col(number) > F.coalesce(count, F.lit(0))).drop(key, count, number)
    description = f"{dataset.description}, without {rows.row_count:,} rows that are counted"
    return replace(dataset, frame=frame, description=description, files=None)
