"""The file formats of pretrained embedding tables."""

import gzip
import json
import os

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import safetensors.torch
import torch
from gensim.models import KeyedVectors
from numpy.testing import assert_array_equal
from synthetic_data import EMBEDDING_KEYS, EMBEDDING_TEXT, EMBEDDING_VECTORS

from catspark import CatsparkError, EmbeddingLookup


def read_vectors(source, keys=EMBEDDING_KEYS):
    return EmbeddingLookup(inputCol="c", tables=[source]).local.matrix(pd.DataFrame({"c": keys}))


def write_file(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return str(path)


TEXT_FILES = {
    "glove.txt": EMBEDDING_TEXT,
    "word2vec.vec": f"{len(EMBEDDING_KEYS)} 3\n" + EMBEDDING_TEXT.replace("\n", " \n"),
    "WINDOWS.TXT": "\ufeff" + EMBEDDING_TEXT.replace("\n", "\r\n\r\n"),
    "tabs.tsv": EMBEDDING_TEXT.replace(" ", "\t").replace("new\t", "new "),
    "mac.txt": EMBEDDING_TEXT.replace("\n", "\r"),
    "repeated.txt": EMBEDDING_TEXT + "tea 9 9 9\n",
    "blank.txt": EMBEDDING_TEXT + "  9 9 9\n",
    "truncated_key.txt": EMBEDDING_TEXT.encode() + b"caf\xc3 9 9 9\n",
    "glove.txt.gz": gzip.compress(EMBEDDING_TEXT.encode()),
}


@pytest.mark.parametrize("file_name", TEXT_FILES)
def test_text_formats_are_read(file_name, tmp_path):
    assert_array_equal(read_vectors(write_file(tmp_path / file_name, TEXT_FILES[file_name])), EMBEDDING_VECTORS)


@pytest.mark.parametrize("file_name", ["vectors.txt", "vectors.bin", "vectors.bin.gz"])
def test_gensim_files_are_read(file_name, tmp_path):
    is_binary = "bin" in file_name
    keys = [key.replace(" ", "_") if is_binary else key for key in EMBEDDING_KEYS]
    vectors = KeyedVectors(3)
    vectors.add_vectors(keys, EMBEDDING_VECTORS)
    vectors.save_word2vec_format(str(tmp_path / file_name), binary=is_binary)
    assert_array_equal(read_vectors(str(tmp_path / file_name), keys), EMBEDDING_VECTORS)


def test_binary_word2vec_allows_line_breaks_but_not_truncation(tmp_path):
    records = [key + b" " + vector.tobytes() + b"\n" for key, vector in zip([b"a", b"b"], EMBEDDING_VECTORS)]
    path, content = tmp_path / "vectors.bin", b"2 3\n" + b"".join(records)
    assert_array_equal(read_vectors(write_file(path, content), ["a", "b"]), EMBEDDING_VECTORS[:2])
    with pytest.raises(CatsparkError, match="declares 2 keys, but the file contains 1"):
        read_vectors(write_file(path, content[:-3]))


@pytest.mark.parametrize(
    "prefix", ["2 2\n", "".join(f"k{index} 0 0\n" for index in range(20))], ids=["header", "inferred"]
)
def test_key_may_be_blank_or_end_in_a_number_if_the_width_is_known(prefix, tmp_path):
    path = write_file(tmp_path / "vectors.txt", prefix + "route 66 1 2\n 3 4\n")
    assert read_vectors(path, ["route 66", "", "route"]).tolist() == [[1, 2], [3, 4], [0, 0]]


@pytest.mark.parametrize(
    ("file_name", "save_tensors"), [("net.safetensors", safetensors.torch.save_file), ("net.pt", torch.save)]
)
def test_tensor_files_are_read_with_a_vocabulary(file_name, save_tensors, tmp_path):
    tensors = {"words.weight": torch.tensor(EMBEDDING_VECTORS), "head.weight": torch.ones(2, 3)}
    save_tensors(tensors | {"head.bias": torch.ones(2)}, path := str(tmp_path / file_name))
    vocabularies = {
        "lines.txt": "\n".join(EMBEDDING_KEYS) + "\n",
        "list.json": json.dumps(EMBEDDING_KEYS),
        "indices.json": json.dumps({key: index for index, key in reversed([*enumerate(EMBEDDING_KEYS)])}),
    }
    for name, text in vocabularies.items():
        source = {"path": path, "vocabulary": write_file(tmp_path / name, text)}
        assert_array_equal(read_vectors(source | {"tensor": "words.weight"}), EMBEDDING_VECTORS)
    source = {"path": path, "vocabulary": str(tmp_path / "lines.txt")}
    with pytest.raises(CatsparkError, match="name the table's 'tensor'; its matrices are .*'words.weight'"):
        read_vectors(source)
    with pytest.raises(CatsparkError, match="the file has 7 keys, but the tensor has 2 rows"):
        read_vectors(source | {"tensor": "head.weight"})


def test_pickled_code_in_a_torch_file_is_not_executed(tmp_path):
    class DirectoryCreator:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "created"),)

    torch.save({"weight": DirectoryCreator()}, tmp_path / "net.pt")
    with pytest.raises(CatsparkError, match="holds more than torch tensors"):
        read_vectors({"path": str(tmp_path / "net.pt"), "vocabulary": write_file(tmp_path / "keys.txt", "a")})
    assert not (tmp_path / "created").exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a 1 2\nb 1 2 3\nc 1 2", "the key 'b' has 3 numbers, but most have 2"),
        ("a 1\nb 1 2\nc 1 2", "the key 'a' has 1 numbers, but most have 2"),
        ("a 1 2\nb nan 2", "the key 'b' has a number that is not finite"),
        ("a 1 2\nb 1 1e99", "the key 'b' has a number that is not finite"),
        ("a 1 2\nb 1 x", "the key 'b' has 'x' among its numbers"),
        ("a,1,2", "the key 'a,1,2' has no numbers"),
        ("3 2\na 1 2", "the header declares 3 keys, but the file contains 1"),
        (b"\xff 1 2\n\xfe 1 2", "2 keys are not UTF-8"),
        ("\n \n", "the table has no rows"),
        ("", "the table cannot be read"),
    ],
)
def test_malformed_text_error_names_the_file_and_the_key(content, message, tmp_path):
    with pytest.raises(CatsparkError, match=f"EmbeddingLookup: .*bad.txt: {message}"):
        read_vectors(write_file(tmp_path / "bad.txt", content))


@pytest.mark.parametrize(
    ("keys", "vectors", "message"),
    [
        ([7, 8], [[1.0], [None]], "the key '8' has a number that is not finite"),
        ([7, 7], [[1.0], [2.0]], "the key '7' occurs twice"),
    ],
)
def test_malformed_parquet_error_names_the_key(keys, vectors, message, tmp_path):
    pq.write_table(pa.table({"key": keys, "vector": vectors}), tmp_path / "table.parquet")
    with pytest.raises(CatsparkError, match=message):
        read_vectors(str(tmp_path / "table.parquet"))


def test_missing_file_and_unknown_format_are_rejected(tmp_path):
    for path, message in [
        (str(tmp_path / "none.txt"), "there is no such file"),
        (write_file(tmp_path / "vectors.dat", "a 1"), "unknown file extension"),
        (write_file(tmp_path / "vectors.bin", "a 1"), "the file is not binary word2vec"),
    ]:
        with pytest.raises(CatsparkError, match=message):
            read_vectors(path)
