"""A pretrained language model as tables of the saved model, so that executors need neither the hub nor a directory."""

import io
import os
import shutil
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
from xxhash import xxh3_128_hexdigest

from ...core.arrays import to_list_array
from ...core.errors import CatsparkError
from ...core.filesystem import PathResolver, StoragePath, to_local_path
from ...statistics.base import Tables

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

ARCHIVE_TABLES = "archive", "description"
"""`archive` holds a tar file as int64 lists. `description` has one row: `revision`, `digest` and the vector `width`."""
_ROW_BYTES = 2048
"""This divides tar's record size. It keeps the 10,000 rows that Spark writes in one task below its message limit."""


def create_archive_tables(model: str, revision: str | None, resolver: PathResolver) -> Tables:
    """Return the `ARCHIVE_TABLES` of `model`, which is a directory or a name on the Hugging Face Hub."""
    is_uri = ":/" in model
    if revision and (is_uri or os.path.isdir(model)):
        raise CatsparkError(f"revision={revision!r} applies to a hub name, but {model!r} is a directory; unset it")
    try:
        if (local_path := to_local_path(model)) and (is_uri or os.path.isdir(local_path)):
            return _archive_model(local_path, None)
        if is_uri:
            with TemporaryDirectory(prefix="catspark-") as directory:
                _copy_files(resolver.resolve_path(model), Path(directory))
                return _archive_model(directory, None)
        return _archive_hub_model(model, _resolve_revision(model, revision))
    except (OSError, ValueError) as error:
        cause = " ".join(str(error).split()).partition(" Please pass the argument `trust_remote_code")[0][:300]
        remedy = "set the hub name or the directory of a sentence-transformers model without custom code"
        raise CatsparkError(f"model={model!r} cannot be loaded ({cause}); {remedy}") from error


def _copy_files(source: StoragePath, target: Path) -> None:
    for name in source.list_files():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        with source.child(name).open() as reader, open(target / name, "wb") as writer:
            shutil.copyfileobj(reader, writer)


def _resolve_revision(name: str, revision: str | None) -> str:
    """Return the commit hash of `revision`. Without access to the hub, it comes from the hub client's cache."""
    from huggingface_hub import snapshot_download

    with _hide_progress_bars():
        return Path(snapshot_download(name, revision=revision, allow_patterns=["config.json", "modules.json"])).name


def _archive_model(source: str, revision: str | None) -> Tables:
    model, content = _load_model(source, revision), io.BytesIO()
    with TemporaryDirectory(prefix="catspark-") as directory, tarfile.open(fileobj=content, mode="w") as archive:
        with _hide_progress_bars():
            model.save(directory, create_model_card=False, safe_serialization=True)
        for path in sorted(filter(Path.is_file, Path(directory).rglob("*"))):
            member = tarfile.TarInfo(path.relative_to(directory).as_posix())  # It has no time, so digests repeat.
            member.size = path.stat().st_size
            with path.open("rb") as file:
                archive.addfile(member, file)
    words = np.frombuffer(content.getbuffer(), np.int64).reshape(-1, _ROW_BYTES // 8)
    width = model.encode(["text"], show_progress_bar=False).shape[1]
    description = {"revision": revision or "", "digest": xxh3_128_hexdigest(words.data), "width": width}
    return {"archive": pa.table({"vector": to_list_array(words)}), "description": pa.Table.from_pylist([description])}


_archive_hub_model = lru_cache(maxsize=1)(_archive_model)
"""A commit never changes, so the fits of a cross-validation share one archive."""


def load_archived_model(content: np.ndarray, temp_directory: str | None) -> "SentenceTransformer":
    """Return the model in the tar file `content`, on the CPU."""
    with TemporaryDirectory(prefix="catspark-", dir=temp_directory) as directory:
        with tarfile.open(fileobj=pa.BufferReader(pa.py_buffer(content)), mode="r:") as archive:
            archive.extractall(directory, filter="data")
        return _load_model(directory, None)


def _load_model(source: str, revision: str | None) -> "SentenceTransformer":
    from sentence_transformers import SentenceTransformer

    with _hide_progress_bars():
        return SentenceTransformer(source, device="cpu", revision=revision, trust_remote_code=False)


@contextmanager
def _hide_progress_bars() -> Iterator[None]:
    from transformers.utils import logging

    was_enabled = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        if was_enabled:
            logging.enable_progress_bar()
