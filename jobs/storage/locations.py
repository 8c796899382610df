"""Format inference and overlap checks for the paths and tables of a job."""

import os
import re
from glob import has_magic
from itertools import combinations
from typing import Any

from pyspark.sql import SparkSession

from ...encoders.engine.transport.filesystem import resolve_path
from ...models.core.errors import CatsparkError
from ...models.core.filesystem import ArrowPath, is_delta, to_local_path
from ..config.job_file import Input, Job, Output

_MAX_SMALL_INPUT_BYTES = 2**20
"""The limit is low, since a few megabytes of Parquet can contain a million rows with hundreds of features each."""
_MAX_SMALL_TEXT_BYTES = 2**24
"""The limit for uncompressed CSV and JSON files."""
_TEXT_FORMATS = "csv", "json"
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}
_FORMATS = {
    **dict.fromkeys(("csv", "tsv", "tab", "psv", "txt", "data"), "csv"),
    **dict.fromkeys(("json", "jsonl", "ndjson"), "json"),
    **dict.fromkeys(("parquet", "pq"), "parquet"),
    "delta": "delta",
}
_REMEDIES = {
    ("xlsx", "xlsm", "xls", "xlsb", "ods", "numbers"): "save the sheet as CSV (UTF-8)",
    ("zip", "7z", "rar", "tar", "tgz", "xz"): "extract it, or compress it with gzip instead",
    ("feather", "arrow", "pkl", "pickle", "h5", "sas7bdat", "dta", "sav", "rds"): "convert it to Parquet or CSV",
}


def infer_format(path: str) -> str | None:
    name, suffix = os.path.splitext(path.lower().rstrip("/"))
    return _FORMATS.get((os.path.splitext(name)[1] if suffix in COMPRESSIONS else suffix)[1:])


def detect_input_format(path: str) -> str | None:
    """Return the format that the suffix of `path` implies, including the input-only formats ORC and Avro."""
    suffix = os.path.splitext(path.lower().rstrip("/"))[1][1:]
    return suffix if suffix in ("orc", "avro") else infer_format(path)


def check_readable(file_path: str) -> None:
    """Raise `CatsparkError` for a file type that no value of `format` can read."""
    suffix = os.path.splitext(file_path.lower())[1][1:]
    for suffixes, remedy in _REMEDIES.items():
        if suffix in suffixes:
            raise CatsparkError(f"{file_path}: .{suffix} files are not supported; {remedy}")


def is_delta_directory(path: str, session: SparkSession) -> bool:
    return is_delta(resolve_path(path, session))


def may_be_delta(location: Input | Output) -> bool:
    """Return whether Spark needs Delta's jars for `location`, using only what is known before Spark starts."""
    if location.table:
        return location.format in (None, "delta")
    path = str(location.path)
    has_delta_log = os.path.isdir(f"{to_local_path(path)}/_delta_log")
    return has_delta_log or (location.format or infer_format(path)) == "delta"


def is_small_input(location: Input) -> bool:
    """Return whether `location` is known to be a small local input, without starting Spark."""
    if not (location.path and to_local_path(location.path)) or is_glob(location.path):
        return False
    sizes = [entry.size for entry in ArrowPath(location.path).list_entries(recursive=True) if entry.is_file]
    is_text = _FORMATS.get(os.path.splitext(location.path.lower())[1][1:]) in _TEXT_FORMATS
    return bool(sizes) and sum(sizes) < (_MAX_SMALL_TEXT_BYTES if is_text else _MAX_SMALL_INPUT_BYTES)


def check_no_overlap(job: Job) -> None:
    """Raise if `job` would write into one of its inputs, or write one result into another."""
    model = job.model and Output(path=job.model)
    locations: dict[str, Any] = {"input": job.input, "model": model, "output": job.output}
    locations["update.input"] = job.update.input
    if job.apply:
        locations |= {"apply.input": job.apply.input, "apply.output": (output := job.apply.output)}
        if output and output.mode == "append" and str(output) == str(job.output):
            del locations["apply.output"]
    paths = {key: _normalize_location(location) for key, location in locations.items() if location}
    for first, second in combinations(paths, 2):
        are_inputs = isinstance(locations[first], Input) and isinstance(locations[second], Input)
        if not are_inputs and (paths[first].startswith(paths[second]) or paths[second].startswith(paths[first])):
            raise CatsparkError(f"{first} ({locations[first]}) and {second} ({locations[second]}) overlap; move one")


def _normalize_location(location: Input | Output) -> str:
    if location.table:
        return f"table {location.table.lower().replace('`', '')}/"
    path = str(location.path)
    local = to_local_path(path)
    return (os.path.realpath(local) if local else re.sub(r"^s3[an]:", "s3:", path)).rstrip("/") + "/"


def is_glob(path: str) -> bool:
    return (has_magic(path) or "{" in path) and not os.path.exists(to_local_path(path) or "")
