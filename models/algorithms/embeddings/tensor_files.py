"""Reading of a matrix in a torch or safetensors file, with its vocabulary, as the columns `key` and `vector`."""

import io
import json
import re
from typing import Any

import pyarrow as pa

from ...core.arrays import to_list_array
from ...core.errors import CatsparkError, format_values, prefix_errors, require_module
from ...core.filesystem import StoragePath
from .word_vectors import open_stream


def read_tensor_file(file: StoragePath, file_format: str, name: str | None, vocabulary: StoragePath) -> pa.Table:
    require_module("safetensors", "torch")
    import safetensors.torch
    import torch

    content = open_stream(file).read()
    try:
        if file_format == "safetensors":
            tensors = safetensors.torch.load(content)
        else:
            tensors = torch.load(io.BytesIO(content), map_location="cpu", weights_only=True)
    except Exception:  # The readers raise many types, and torch's message advises disabling `weights_only`.
        message = f"the file is damaged, or holds more than {file_format} tensors; save only a state dict"
        raise CatsparkError(message) from None
    entries = tensors.items() if isinstance(tensors, dict) else [("", tensors)]
    matrices = {key: tensor for key, tensor in entries if torch.is_tensor(tensor) and tensor.ndim == 2}
    if name is None and len(matrices) == 1:
        (name,) = matrices
    if name not in matrices:
        raise CatsparkError(f"name the table's 'tensor'; its matrices are {format_values(matrices) or 'none'}")
    matrix = matrices[name].detach().float().numpy()
    with prefix_errors(vocabulary.path):
        keys, rows = _read_vocabulary(vocabulary, len(matrix))
    return pa.table({"key": keys, "vector": to_list_array(matrix[rows])})


def read_vocabulary_file(file: StoragePath) -> Any:
    """Return the content of a JSON file, or else the lines of a text file."""
    if not file.list_files():
        raise CatsparkError("there is no such file; check the path of the vocabulary")
    try:
        text = open_stream(file).read().decode("utf-8-sig")
        if re.search(r"\.json(\.gz)?$", file.path, re.IGNORECASE):
            return json.loads(text)
    except (OSError, ValueError) as error:
        raise CatsparkError(f"cannot parse the vocabulary ({error}); save it as UTF-8 text or JSON") from None
    return re.split(r"\r?\n", text.rstrip("\r\n")) if text else []


def _read_vocabulary(file: StoragePath, row_count: int) -> tuple[pa.Array, list[int] | slice]:
    """Return the keys and their rows. The file has one key per line, a JSON list, or a JSON key-to-row object."""
    keys = read_vocabulary_file(file)
    if isinstance(keys, dict):
        for key, row in keys.items():
            if not (isinstance(row, int) and 0 <= row < row_count):
                raise CatsparkError(f"the key {key!r} maps to {row!r}; use a row index from 0 to {row_count - 1:,}")
        return pa.array(list(keys)), list(keys.values())
    if not isinstance(keys, list) or len(keys) != row_count:
        count = len(keys) if isinstance(keys, list) else 0
        raise CatsparkError(f"the file has {count:,} keys, but the tensor has {row_count:,} rows; list one key per row")
    return pa.array(keys), slice(None)
