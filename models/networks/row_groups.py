"""The row groups of a Parquet directory or a Delta table, which loader workers read independently."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import dataset

from ..core.errors import CatsparkError, require_module, suggest_name
from ..core.filesystem import ArrowPath, is_delta, resolve_filesystem, to_local_path


@dataclass(frozen=True)
class RowGroup:
    fragment: dataset.ParquetFileFragment
    stored_schema: pa.Schema
    """The requested columns under their names in the file, which differ under Delta's column mapping."""
    is_live: pa.BooleanArray | None = None
    """False for each row that a deletion vector removes."""

    @property
    def row_count(self) -> int:
        return self.fragment.row_groups[0].num_rows if self.is_live is None else self.is_live.true_count

    def read(self, column_names: Sequence[str]) -> pa.Table:
        table = self.fragment.to_table(self.stored_schema, use_threads=False).rename_columns(column_names)
        return table if self.is_live is None else table.filter(self.is_live)

    def read_head(self, stored_name: str, row_count: int) -> pa.ChunkedArray:
        """Return the first `row_count` values of one column, including those of deleted rows."""
        options = {"schema": self.stored_schema, "columns": [stored_name], "batch_size": row_count}
        return dataset.Scanner.from_fragment(self.fragment, use_threads=False, **options).head(row_count)[0]


def list_row_groups(directory: ArrowPath, column_names: Sequence[str]) -> list[RowGroup]:
    """Return the row groups in an order that is the same in every process."""
    if is_delta(directory):
        return _list_delta_row_groups(directory, column_names)
    files = dataset.dataset(directory.location, filesystem=directory.filesystem, partitioning="hive")
    schema = pa.schema(_select_fields(files.schema, column_names, directory.path))
    fragments = sorted(files.get_fragments(), key=lambda fragment: fragment.path)
    return [RowGroup(group, schema) for fragment in fragments for group in fragment.split_by_row_group()]


def _select_fields(schema: pa.Schema, column_names: Collection[str], path: str) -> list[pa.Field]:
    for name in set(column_names) - set(schema.names):
        raise CatsparkError(f"{path} has no column {name!r}; {suggest_name(name, schema.names)}")
    return [schema.field(name) for name in column_names]


def _list_delta_row_groups(directory: ArrowPath, column_names: Sequence[str]) -> list[RowGroup]:
    """List the row groups from the log; `to_pyarrow_dataset` supports neither deletion vectors nor column mapping."""
    require_module("deltalake", "torch")
    from deltalake import DeltaTable
    from deltalake.exceptions import DeltaError

    try:
        table = DeltaTable(to_local_path(directory.path) or directory.path)
        actions = pa.table(table.get_add_actions())
        deletion_vectors = pa.table(table.deletion_vectors())
    except DeltaError as error:
        cause = f"deltalake cannot read {directory.path} ({str(error).splitlines()[0]})"
        raise CatsparkError(f'{cause}; if it has ML vectors, write it with outputType="array"') from None
    stored_names = {f.name: f.metadata.get("delta.columnMapping.physicalName", f.name) for f in table.schema().fields}
    fields = _select_fields(pa.schema(table.schema().to_arrow()), column_names, directory.path)
    schema = pa.schema([field.with_name(stored_names[field.name]) for field in fields])
    root = unquote(table.table_uri).rstrip("/") + "/"
    masks = {unquote(uri.as_py()).removeprefix(root): mask.values for uri, mask in zip(*deletion_vectors.columns)}
    groups = []
    actions = actions.select([name for name in ("path", "partition") if name in actions.column_names])
    for action in actions.sort_by("path").to_pylist() if len(actions) else []:
        path = unquote(action["path"])
        filesystem, location = directory.filesystem, f"{directory.location}/{path}"
        if ":/" in path:  # A shallow clone refers to another table's files by URI.
            filesystem, location = resolve_filesystem(action["path"])
        conditions = [
            pc.field(stored_names[name]).is_null() if value is None else pc.field(stored_names[name]) == value
            for name, value in (action.get("partition") or {}).items()
            if name in column_names
        ]
        partition_expression = reduce(and_, conditions, pc.scalar(True))
        fragment = dataset.ParquetFileFormat().make_fragment(location, filesystem, partition_expression)
        groups += _split_file(fragment, schema, masks.pop(path, None))
    for path in masks:
        raise CatsparkError(f"the deletion vector of {path} matches no file of {directory.path}; run REORG TABLE on it")
    return groups


def _split_file(fragment: dataset.ParquetFileFragment, schema: pa.Schema, mask: pa.Array | None) -> list[RowGroup]:
    groups = fragment.split_by_row_group()
    if mask is None:
        return [RowGroup(group, schema) for group in groups]
    ends = np.cumsum([group.row_groups[0].num_rows for group in groups])
    is_live = np.ones(ends[-1], bool)
    is_live[: len(mask)] = mask.to_numpy(zero_copy_only=False)  # It can end at the last deleted row.
    return [RowGroup(group, schema, pa.array(part)) for group, part in zip(groups, np.split(is_live, ends[:-1]))]
