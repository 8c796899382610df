"""Reading of word2vec, GloVe and fastText files as the columns `key` and `vector`."""

import re
from collections.abc import Iterator
from functools import singledispatch

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from ...core.arrays import to_list_array
from ...core.errors import CatsparkError
from ...core.filesystem import StoragePath

_NUMBER_PATTERN = r"(?i)^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf(inity)?)$"
_HEADER_PATTERN = re.compile(rb"(\d+)[ \t]+(\d+)[ \t\r]*(\n|$)")
_MIN_WIDTH_SHARE = 0.9
"""Without a header, the width is known if this share of the lines agree on it."""
_MAX_INVALID_KEY_SHARE = 0.001


def open_stream(file: StoragePath) -> pa.NativeFile:
    return pa.input_stream(file.open(), "gzip" if file.path.lower().endswith(".gz") else None)


@singledispatch
def read_lines(file: StoragePath) -> Iterator[pa.Array]:
    """Yield the lines of `file` in binary arrays. The Spark engine registers its own implementation."""
    blocks = csv.open_csv(
        open_stream(file),
        csv.ReadOptions(column_names=["line"], block_size=2**24),
        csv.ParseOptions(delimiter="\x01", quote_char=False),
        csv.ConvertOptions(column_types={"line": pa.binary()}),
    )
    return (block["line"] for block in blocks)


def read_text_vectors(file: StoragePath) -> pa.Table:
    """Read one key and vector per line. An optional header line gives the key count and the width."""
    tables, key_count, width = list[pa.Table](), None, None
    for block in read_lines(file):
        # The ASCII kernels do not validate UTF-8, so one invalid key does not fail the file.
        lines = pc.ascii_rtrim_whitespace(block.view(pa.string()))
        lines = lines.filter(pc.not_equal(lines, ""))
        if not tables and len(lines) and (header := _HEADER_PATTERN.match(lines[0].as_buffer().to_pybytes().lstrip())):
            lines, key_count, width = lines[1:], int(header[1]), int(header[2])
        if len(lines):
            table, width = _parse_lines(lines, width)
            tables.append(table)
    if not tables:
        raise CatsparkError("the table has no rows; check the file")
    return _clean_keys(pa.concat_tables(tables), key_count)


def _parse_lines(lines: pa.Array, width: int | None) -> tuple[pa.Table, int | None]:
    """Return the table of `lines` and the vector width, if it is known.

    A key can contain spaces. It is all but the last `width` fields or, without `width`, ends before the first number
    that follows its first field.
    """
    fields = pc.ascii_split_whitespace(trimmed := pc.ascii_ltrim_whitespace(lines))
    flat, offsets = fields.flatten(), fields.offsets.to_numpy()
    starts, ends = offsets[:-1], offsets[1:]
    key_ends = starts + 1
    pending = np.flatnonzero(key_ends < ends)
    while len(pending):
        pending = pending[~pc.match_substring_regex(flat.take(key_ends[pending]), _NUMBER_PATTERN).to_numpy(False)]
        key_ends[pending] += 1
        pending = pending[key_ends[pending] < ends[pending]]
    line_counts = np.bincount(ends - key_ends)
    common_width = int(line_counts.argmax()) if width is None else width
    has_blank_key = pc.not_equal(lines, trimmed).to_numpy(False) & (ends - starts == common_width)
    key_ends[has_blank_key] = starts[has_blank_key]
    if width is None and line_counts.max() >= _MIN_WIDTH_SHARE * len(lines):
        width = common_width
    if width:
        key_ends = np.where(ends - starts > width, ends - width, key_ends)
    halves = pa.ListArray.from_arrays(np.insert(offsets, np.arange(1, len(offsets)), key_ends), flat)
    keys, numbers = pc.binary_join(halves[::2], " ").view(pa.binary()), halves[1::2]
    try:
        return pa.table({"key": keys, "vector": numbers.cast(pa.list_(pa.float32()))}), width
    except (pa.ArrowInvalid, UnicodeError):
        index = pc.match_substring_regex(numbers.flatten(), _NUMBER_PATTERN).index(False).as_py()
        key, field = keys[pc.list_parent_indices(numbers)[index].as_py()], numbers.flatten()[index]
        key, field = (scalar.as_buffer().to_pybytes()[:80].decode(errors="replace") for scalar in (key, field))
        raise CatsparkError(f"the key {key!r} has {field!r} among its numbers; correct or remove it") from None


def read_binary_vectors(file: StoragePath) -> pa.Table:
    """Read a header, then entries of a key, a space, little-endian float32 values and an optional line break."""
    content = open_stream(file).read()
    if not (header := _HEADER_PATTERN.match(content)):
        raise CatsparkError("the file is not binary word2vec; set 'format', or use a fastText model's .vec file")
    key_count, width, offset = int(header[1]), int(header[2]), header.end()
    keys, vectors = [], bytearray()
    while (key_end := content.find(b" ", offset)) >= 0 and key_end + 4 * width < len(content):
        keys.append(content[offset:key_end].lstrip(b"\n"))
        offset = key_end + 1 + 4 * width
        vectors += content[key_end + 1 : offset]
    if len(keys) == key_count and content[offset:].strip():
        raise CatsparkError("the file has data after the last vector; if it is text, set 'format' to 'text'")
    matrix = np.frombuffer(vectors, "<f4").reshape(len(keys), width)
    return _clean_keys(pa.table({"key": pa.array(keys, pa.binary()), "vector": to_list_array(matrix)}), key_count)


def _clean_keys(table: pa.Table, key_count: int | None) -> pa.Table:
    """Keep the first row of each key, which is the most frequent one, and drop the rare keys that are not UTF-8."""
    if key_count not in (None, len(table)):
        cause = f"the header declares {key_count:,} keys, but the file contains {len(table):,}"
        raise CatsparkError(f"{cause}; the file may be truncated")
    try:
        keys = table["key"].cast(pa.string())
    except pa.ArrowInvalid:  # word2vec truncates long keys, even inside a character. No level can equal those.
        texts = (key.decode(errors="replace") for key in table["key"].to_pylist())
        keys = pa.chunked_array([[None if "\ufffd" in text else text for text in texts]], pa.string())
        if keys.null_count > max(1, _MAX_INVALID_KEY_SHARE * len(keys)):
            raise CatsparkError(f"{keys.null_count:,} keys are not UTF-8; convert the file to that encoding") from None
    is_first = pc.equal(pc.index_in(keys, keys, skip_nulls=True), pa.array(np.arange(len(keys)))).fill_null(False)
    table = table.set_column(0, "key", keys)
    return table if pc.all(is_first).as_py() else table.filter(is_first)
