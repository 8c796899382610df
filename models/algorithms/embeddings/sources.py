"""Reading and validation of pretrained embedding tables."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...base.fit_state import FitState
from ...base.solver import Solver
from ...core.errors import CatsparkError, format_values, prefix_errors
from ...core.filesystem import StoragePath, is_delta
from ...core.levels import hash_texts, to_canonical_text
from .embedding import UNSEEN_KEYS
from .remote_tables import RemoteEmbeddingTable, RemoteTableOpener
from .table_source import EmbeddingSource, TableSource, get_table_name, normalize_source
from .tensor_files import read_tensor_file
from .word_vectors import read_binary_vectors, read_text_vectors

MAX_NUMBERS = 2**31 - 1
_FORMATS = {
    "parquet|pq": "parquet",
    "txt|vec|w2v|glove|tsv": "text",
    "bin": "binary",
    "safetensors": "safetensors",
    "pt|pth": "torch",
}


def get_pretrained(source: EmbeddingSource, state: FitState) -> pa.Table:
    """Return the `key`, `level` and `vector` columns that `add_pretrained` read."""
    table = state.get_table(get_table_name(source))
    return table.collect() if isinstance(table, RemoteEmbeddingTable) else table


def add_pretrained(
    source: EmbeddingSource, solver: Solver, max_rows: int | None = None, may_stay_remote: bool = False
) -> None:
    """Read the table of `source` once, and keep it with the model.

    With `may_stay_remote`, the result may be a `RemoteEmbeddingTable`, and is one if it has over `max_rows` rows.
    """
    options, resolver = normalize_source(source), solver.state.resolver
    if ("path" in options) == ("table" in options):
        raise CatsparkError(f"the table source {source!r} must set exactly one of 'path' and 'table'")

    def read_table() -> pa.Table | RemoteEmbeddingTable:
        if "data" in options:
            return validate_table(_read_local_table(options))
        directory = resolver.resolve_path(options["path"]) if "path" in options else None
        resolved: TableSource = options | {"format": _get_format(directory, options)} if directory else options
        is_tabular = not directory or resolved["format"] in ("parquet", "delta")
        if may_stay_remote and is_tabular and isinstance(resolver, RemoteTableOpener):
            # The result of a fit must not depend on files, so only a stage without a fit defers the read.
            remote = resolver.open_embedding_table(resolved, directory, max_rows, may_defer=solver.data is None)
            if remote is not None:
                return remote
        table = _read_table(resolved, directory, solver)
        return validate_table(_select_columns(table, options) if is_tabular else table)

    def load_table() -> pa.Table:
        with prefix_errors(options.get("path") or re.sub(r"^catspark_table_.*", "tables", options["table"])):
            try:
                return read_table()
            except (OSError, pa.ArrowException) as error:
                cause = str(error).splitlines()[0][:200]
                raise CatsparkError(f"the table cannot be read ({cause}); check its path and format") from None

    solver.add_table(get_table_name(source), load_table)


def find_column_names(names: Sequence[str], source: TableSource) -> list[str]:
    """Return the key column and the vector column among `names`. An exact match takes precedence."""
    by_name = {name.lower(): name for name in names}
    expected = source.get("keyCol", "key"), source.get("vectorCol", "vector")
    if not all(name.lower() in by_name for name in expected):
        cause = f"expected the columns {' and '.join(expected)}, but got {format_values(names)}"
        raise CatsparkError(f"{cause}; set keyCol and vectorCol")
    return [name if name in names else by_name[name.lower()] for name in expected]


def _select_columns(table: pa.Table, source: TableSource) -> pa.Table:
    return table.select(find_column_names(table.column_names, source)).rename_columns(["key", "vector"])


def _read_local_table(source: TableSource) -> pa.Table:
    if source["data"] is None:
        raise CatsparkError("an in-process table is not saved with an unfitted stage; set tables again")
    if isinstance(data := source["data"].data, pd.DataFrame):
        data = data.rename(columns=str)
        data = pa.Table.from_pandas(data[find_column_names(list(data.columns), source)], preserve_index=False)
    return _select_columns(data, source)


def _get_format(directory: StoragePath, source: TableSource) -> Any:
    return "delta" if is_delta(directory) else source.get("format") or _infer_format(directory)


def _read_table(source: TableSource, directory: StoragePath | None, solver: Solver) -> pa.Table:
    resolver = solver.state.resolver
    if directory is None:
        return resolver.read_catalog_table(source["table"], source.get("version"))
    if (file_format := source["format"]) == "model":
        return _read_model_table(solver.load_model(directory, source.get("version")), source)
    if file_format in ("safetensors", "torch"):
        if "vocabulary" not in source:
            raise CatsparkError("a tensor has no keys; specify the table as {'path': ..., 'vocabulary': ...}")
        vocabulary = resolver.resolve_path(source["vocabulary"])
        return read_tensor_file(directory, file_format, source.get("tensor"), vocabulary)
    if file_format == "delta":
        return directory.read_delta(source.get("version"))
    if file_format == "binary":
        return read_binary_vectors(directory)
    return read_text_vectors(directory) if file_format == "text" else directory.read_table()


def _infer_format(directory: StoragePath) -> str:
    if not (files := directory.list_files()):
        raise CatsparkError("there is no such file; check the path")
    if any(re.match(r"(v\d+/)?metadata/", file) for file in files):
        return "model"
    for suffixes, file_format in _FORMATS.items():
        if re.search(rf"\.({suffixes})(\.gz)?$", files[0] or directory.path, re.IGNORECASE):
            return file_format
    raise CatsparkError(f"unknown file extension; set 'format' to one of {format_values(_FORMATS.values())}")


def _read_model_table(model: Any, source: TableSource) -> pa.Table:
    inputs = [column for part in model.parts for column in part.inputs]
    if "column" not in source and len(inputs) > 1:
        raise CatsparkError(f"the model has the inputs {format_values(inputs)}; select one with 'column'")
    return model.table(source.get("column", inputs[0]))


def validate_table(table: pa.Table, width: int | None = None) -> pa.Table:
    """Return the columns `key` and `vector` as `key` (the hash), `level` and `vector`, or raise if they are invalid.

    `width` is the length of the vectors, and by default the most frequent length.
    """
    if not len(table):
        raise CatsparkError("the table has no rows; check the file")
    keys = table["key"].combine_chunks()
    levels = to_canonical_text(keys.dictionary_decode() if pa.types.is_dictionary(keys.type) else keys)
    vectors, hashes = _to_float_lists(table["vector"]), hash_texts(levels)

    def reject_rows(rows: np.ndarray, reason: str) -> None:
        if len(rows):
            raise CatsparkError(f"the key {levels[rows[0]].as_py()!r} {reason}; correct or remove it")

    sizes = pc.list_value_length(vectors).fill_null(0).to_numpy()
    width = width or int(np.bincount(sizes).argmax())
    reject_rows(np.flatnonzero(sizes == 0), "has no numbers")
    ragged = np.flatnonzero(sizes != width)
    reject_rows(ragged, f"has {sizes[ragged[:1]].sum()} numbers, but most have {width}")
    if len(table) * width > MAX_NUMBERS:
        raise CatsparkError(f"the table holds over {MAX_NUMBERS:,} numbers; remove unused keys")
    if not (index := pd.Index(hashes)).is_unique:
        reject_rows(np.flatnonzero(index.duplicated()), "occurs twice")
    if not all(np.isfinite(chunk.flatten().to_numpy(zero_copy_only=False)).all() for chunk in vectors.chunks):
        invalid = np.flatnonzero(~np.isfinite(pc.list_flatten(vectors).to_numpy()))  # NumPy has NaN for null.
        reject_rows(invalid // width, "has a number that is not finite")
    return pa.table({"key": hashes, "level": levels.cast(pa.large_string()), "vector": vectors})


def _to_float_lists(vectors: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_struct(vectors.type) and vectors.type.get_field_index("indices") >= 0:
        if pc.struct_field(vectors, "indices").null_count < len(vectors):
            raise CatsparkError("the vectors are sparse; convert them with pyspark.ml.functions.vector_to_array")
        vectors = pc.struct_field(vectors, "values")
    if not pa.types.is_nested(vectors.type):
        raise CatsparkError(f"the vector column holds {vectors.type} values; use arrays of numbers")
    return vectors.cast(pa.list_(pa.float32()), safe=False)


def _find_reserved[T](source: EmbeddingSource, find: Callable[[Sequence[str]], T | None]) -> T | None:
    """Return the result of `find` for the keys that may be reserved for unseen keys, in order of precedence."""
    unseen_key = normalize_source(source).get("unseenKey")
    if (result := find([unseen_key] if unseen_key else UNSEEN_KEYS)) is None and unseen_key:
        raise CatsparkError(f"the unseenKey {unseen_key!r} is not a key of the table; correct or unset it")
    return result


def find_unseen_row(source: EmbeddingSource, table: pa.Table) -> int | None:
    """Return the row that a pretrained table reserves for unseen keys, or None."""

    def find_row(levels: Sequence[str]) -> int | None:
        return next((row for level in levels if (row := table["level"].index(level).as_py()) >= 0), None)

    return _find_reserved(source, find_row)


def find_unseen_vector(source: EmbeddingSource, table: RemoteEmbeddingTable) -> np.ndarray | None:
    return _find_reserved(source, table.find_vector)
