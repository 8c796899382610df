"""The Parquet tables of a saved model, and their index in the manifest."""

import re
from collections import defaultdict
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pyarrow as pa
from pydantic import TypeAdapter

from ..algorithms.embeddings.remote_tables import RemoteEmbeddingTable
from ..base.distributed_table import DistributedTable, restore_arrow_schema
from ..base.fit_state import FROZEN_PREFIX, FitState
from ..base.outputs import sanitize_names
from ..core.checksum import compute_checksum, compute_unordered_checksum
from ..core.errors import CatsparkError, prefix_errors
from ..core.filesystem import PathResolver, StoragePath
from ..data.schema import Field, Schema, attach_text_rules
from ..matching.row_keys import RowStrategy
from ..statistics.base import Tables
from .manifest import Manifest


def write_state(directory: StoragePath, state: FitState) -> Manifest:
    """Write the tables of `state` into `directory`, and return the manifest entries that describe them."""
    fields = [asdict(field) for field in state.schema.fields]
    strategies = {"strategy": asdict(state.strategy), "frozenStrategy": asdict(state.frozen.strategy)}
    return {"tables": _write_tables(directory, dict(state.tables)), "fields": fields, **strategies}


def _write_tables(directory: StoragePath, tables: Tables) -> list[dict[str, Any]]:
    """Write `tables` and return their index. Tables with one schema are stacked, so 300 columns need few writes."""
    tables_by_schema: dict[pa.Schema, dict[str, pa.Table]] = defaultdict(dict)
    index: list[dict[str, Any]] = []
    for name, table in tables.items():
        if isinstance(table, DistributedTable):
            table.write(directory.child(subdirectory := f"{len(index)}-huge"))
            entry = {"folder": subdirectory, "columns": table.column_names, "rows": {name: len(table)}, "huge": True}
            index.append(entry | {"checksum": table.compute_checksum()})
        else:
            collected = table.collect() if isinstance(table, RemoteEmbeddingTable) else table
            tables_by_schema[collected.schema][name] = collected
    for schema, group in tables_by_schema.items():
        sizes = {name: len(table) for name, table in group.items()}
        stacked = pa.concat_tables(group.values()).rename_columns(sanitize_names(schema.names))
        subdirectory = f"{len(index)}-{next(iter(group)).partition('/')[0]}"
        directory.child(subdirectory).write_table(stacked.append_column("position", pa.array(np.arange(len(stacked)))))
        entry = {"folder": subdirectory, "columns": schema.names, "rows": sizes}
        index.append(entry | {"checksum": compute_checksum(stacked)})
    return index


def read_state(
    directory: StoragePath, manifest: Manifest, resolver: PathResolver, load_row_ids: bool = True
) -> FitState:
    if "tables" not in manifest:
        raise CatsparkError(f"{directory.path} holds an encoder that is not fitted; save the result of its fit")
    tables: Tables = {}
    for entry in manifest["tables"]:
        if not load_row_ids and all(re.match(f"({FROZEN_PREFIX})?identities/", name) for name in entry["rows"]):
            tables |= dict.fromkeys(entry["rows"], pa.table({"key": pa.array([], pa.int64())}))
            continue
        with prefix_errors(f"the model {directory.path} is damaged"):
            stacked = _read_stack(directory.child(manifest["data"]).child(entry["folder"]), entry, resolver)
        offset = 0
        for name, row_count in entry["rows"].items():
            tables[name] = stacked if isinstance(stacked, DistributedTable) else stacked.slice(offset, row_count)
            offset += row_count
    fields = TypeAdapter(tuple[Field, ...]).validate_python(manifest["fields"])
    if manifest["formatVersion"] == 1:
        strategy = RowStrategy(is_numbered=manifest["numbered"], format_version=1)
        # Format 1 recorded no types, but a job did record how it read text.
        text_fields = Schema(tuple(replace(f, dtype="text") if f.kind == "text" else f for f in fields))
        schema = attach_text_rules(text_fields, manifest["reading"]) if "reading" in manifest else Schema(fields)
        return FitState(schema, strategy, tables)
    strategy, frozen_strategy = (RowStrategy(**manifest[key]) for key in ("strategy", "frozenStrategy"))
    return FitState(Schema(fields), strategy, tables, frozen_strategy=frozen_strategy)


def _read_stack(directory: StoragePath, entry: dict[str, Any], resolver: PathResolver) -> pa.Table | DistributedTable:
    row_count, names, is_distributed = sum(entry["rows"].values()), entry["columns"], "huge" in entry
    try:
        stacked = resolver.read_distributed_table(directory, names) if is_distributed else directory.read_table()
        if len(stacked) != row_count or len(stacked.column_names) != len(names) + (not is_distributed):
            cause = f"holds {len(stacked):,} of {row_count:,} rows"
            raise CatsparkError(f"{directory.path} {cause}; restore it or fit again")
        if isinstance(stacked, DistributedTable):
            checksum = stacked.compute_checksum()
        else:
            stacked.validate(full=True)
            if is_distributed:
                stacked = restore_arrow_schema(stacked, names)
            elif (np.diff(stacked["position"].to_numpy()) < 0).any():  # Spark may write and read parts in any order.
                stacked = stacked.sort_by("position")
            stacked = stacked if is_distributed else stacked.drop_columns("position").rename_columns(names)
            checksum = compute_unordered_checksum(stacked) if is_distributed else compute_checksum(stacked)
    except CatsparkError:
        raise
    except (OSError, pa.ArrowException, KeyError, ValueError):
        raise CatsparkError(f"{directory.path} cannot be read; restore it or fit again") from None
    if checksum != entry.get("checksum", checksum):  # Format 1 has no checksums.
        raise CatsparkError(f"{directory.path} does not match its checksum; restore it or fit again")
    return stacked
