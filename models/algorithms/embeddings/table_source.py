"""The param values that describe where a pretrained embedding table comes from."""

from dataclasses import dataclass
from typing import Annotated, Literal, TypedDict
from uuid import uuid4

import pandas as pd
import pyarrow as pa
from pydantic import BeforeValidator, ConfigDict, Field, InstanceOf, PlainSerializer

from ...base.params import Name
from ...core.hashing import compute_digest


@dataclass(frozen=True, eq=False)
class LocalTable:
    """A pandas DataFrame or an Arrow table in a param. It is compared by identity, and saved as null."""

    data: pd.DataFrame | pa.Table

    def __repr__(self) -> str:
        return f"<{len(self.data):,} rows>"


class TableSource(TypedDict, total=False):
    __pydantic_config__ = ConfigDict(extra="forbid")  # type: ignore[misc]

    path: Name
    table: Name
    format: Literal["parquet", "delta", "text", "binary", "safetensors", "torch", "model"]
    version: Annotated[int, Field(ge=0)]
    vocabulary: Name
    tensor: Name
    column: Name
    unseenKey: Name
    keyCol: Name
    vectorCol: Name
    data: Annotated[InstanceOf[LocalTable] | None, PlainSerializer(lambda _: None)]
    """The rows of `table`, if they are in this process instead of in a catalog."""


def _wrap_local_table(source: object) -> object:
    """Return `source` with an in-process table replaced by a unique name, which outlasts the table in a saved model."""
    options = source if isinstance(source, dict) else {"table": source}
    if not isinstance(table := options.get("table"), pd.DataFrame | pa.Table):
        return source
    return options | {"table": f"catspark_table_{uuid4().hex}", "data": LocalTable(table)}


EmbeddingSource = Annotated[Name | TableSource, BeforeValidator(_wrap_local_table)]


def normalize_source(source: EmbeddingSource) -> TableSource:
    return {"path": source} if isinstance(source, str) else source


def get_table_name(source: EmbeddingSource) -> str:
    """Return the name of the table of `source` in a model."""
    options = sorted(item for item in normalize_source(source).items() if item[0] != "data")
    return f"pretrained/{compute_digest(options)}"
