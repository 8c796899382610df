"""The JSON manifest of a saved stage: its class and params, and for a fitted model the index of its tables."""

import json
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..algorithms.embeddings.table_source import LocalTable
from ..base.encoding import Encoding
from ..core.errors import CatsparkError
from ..core.hashing import compute_digest
from ..data.batch import LocalEvents
from ..encodings import ENCODINGS, Table
from ..matching.training_rows import RowMode

FORMAT_VERSION = 2

Manifest = dict[str, Any]
"""`class`, `uid` and `paramMap` as Spark ML writes them, and for a fitted model its schema and table index."""


_REQUIRED_KEYS = ("formatVersion", "generation", "class", "uid", "paramMap")


def parse_manifest(line: str, path: str) -> Manifest | None:
    """Return the manifest that was read from the file `path`, or None if it describes a stage of another library."""

    def create_error(cause: str) -> CatsparkError:
        return CatsparkError(f"the manifest {path} is damaged: {cause}; restore the model or fit it again")

    try:
        manifest = json.loads(line)
    except json.JSONDecodeError:
        manifest = None
    if not isinstance(manifest, dict):
        raise create_error("the content is not a JSON object")
    if "generation" not in manifest and not str(manifest.get("class")).startswith("catspark."):
        return None
    if isinstance(version := manifest.get("formatVersion"), int) and version > FORMAT_VERSION:
        raise CatsparkError(f"{path} has format {version}, which is too new; upgrade catspark")
    is_fitted = not {"tables", "fields"}.isdisjoint(manifest)
    required = [*_REQUIRED_KEYS, *("data", "tables", "fields") * is_fitted]
    required += ["numbered"] * is_fitted if version == 1 else ["checksum"]
    if missing := [key for key in required if key not in manifest]:
        raise create_error(f"the object lacks the key {missing[0]!r}")
    if _get_encoding_name(manifest) not in ENCODINGS:
        raise CatsparkError(f"{path} holds the unknown class {manifest['class']!r}; upgrade catspark, or restore it")
    if manifest.pop("checksum", None) not in (None, compute_digest(manifest)):
        raise create_error("the content does not match its checksum")
    return manifest


def serialize_manifest(manifest: Manifest) -> str:
    values = json.loads(json.dumps(manifest, default=_serialize_value))
    return json.dumps(values | {"checksum": compute_digest(values)})


def _serialize_value(value: object) -> object:
    if isinstance(value, LocalEvents | pd.DataFrame | pa.Table):  # Events are not part of the model.
        return {"table": "a frame of the fit"}
    if isinstance(value, LocalTable):  # A model saves its rows with the other tables.
        return None
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, range | set):
        return list(value)
    raise CatsparkError(f"the param value {value!r} cannot be saved; use a number, a string, a list or a dict")


def _get_encoding_name(stage: Manifest) -> str:
    return str(stage["class"]).removeprefix("catspark.").removesuffix("Model")


def parse_encoding(stage: Manifest, rows: RowMode | None = None) -> Encoding:
    if (name := _get_encoding_name(stage)) not in ENCODINGS:
        raise CatsparkError(f"the class {stage['class']!r} is unknown; upgrade catspark")
    params, encoding_type = dict(stage["paramMap"]), ENCODINGS[name]
    if "encoders" in params:
        params["encoders"] = [parse_encoding(child, rows) for child in params["encoders"]]
    if rows and "rows" in encoding_type.model_fields:
        params["rows"] = rows
    return encoding_type.validate_params(**params)


def add_selected_encoders(stage: Manifest, fitted: Encoding) -> Manifest:
    """Return `stage` with the encoders that its fit selected, so that later selection rules cannot change them."""
    if not isinstance(fitted, Table) or stage["paramMap"].get("encoders"):
        return stage
    encoders = enumerate(fitted.encoders)
    children = [build_manifest(child.name, str(index), child.get_explicit_params()) for index, child in encoders]
    return stage | {"paramMap": stage["paramMap"] | {"encoders": children}}


def build_manifest(name: str, uid: str, params: dict[str, Any]) -> Manifest:
    return {"class": f"catspark.{name}", "uid": f"{name}_{uid}", "paramMap": params}
