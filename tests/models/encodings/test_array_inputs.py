"""Arrays in the ordinal and hashing encoders."""

from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from helpers import fit_locally, get_level_counts, to_dense
from local_models import update_locally
from numpy.testing import assert_array_equal

from catspark import CatsparkError, HashingEncoder, OrdinalEncoder, OrdinalEncoderModel, TableEncoder

RANDOM = np.random.default_rng(0)
LEVELS = ["a", "b", "c", "", None, "unseen"]
HISTORIES = [None, [], *([LEVELS[index] for index in RANDOM.integers(0, 6, size)] for size in range(1, 9))]
ROWS = pa.table({"history": HISTORIES})


def create_code_model(name, **params):
    if name == "hashing":
        return HashingEncoder(inputCol="history", outputCol="codes", numFeatures=5, indices=True, **params).local
    return OrdinalEncoderModel.fromVocabulary(LEVELS[:-1], inputCol="history", outputCol="codes", **params).local


@pytest.mark.parametrize("name", ["ordinal", "hashing"])
@pytest.mark.parametrize(("max_length", "padding"), [(None, None), (3, None), (3, "left"), (3, "right"), (1, "left")])
def test_arrays_equal_the_codes_of_their_last_items(name, max_length, padding):
    codes = {level: create_code_model(name).transform({"history": level})["codes"] for level in LEVELS}
    lists = [[codes[level] for level in history or []][-(max_length or 99) :] for history in HISTORIES]
    zeros = [[0] * (max_length - len(items)) if padding else [] for items in lists]
    expected = [fill + items if padding == "left" else items + fill for fill, items in zip(zeros, lists)]
    model = create_code_model(name, maxLength=max_length, padding=padding)
    encoded = model.transform(pa.concat_tables([ROWS, ROWS]).combine_chunks()[len(ROWS) :])
    assert encoded["codes"].to_pylist() == expected
    assert encoded.column_names == ["history", "codes", *["codes_length"] * bool(padding)]
    assert not padding or encoded["codes_length"].to_pylist() == list(map(len, lists))
    assert list(map(list, model.transform(pd.DataFrame({"history": HISTORIES}))["codes"])) == expected
    assert [model.transform({"history": history})["codes"] for history in HISTORIES[1:]] == expected[1:]
    assert len(model.transform(ROWS[:0])) == 0


def test_fit_counts_every_item_and_an_update_keeps_the_codes():
    model = fit_locally(OrdinalEncoder(inputCol="history", maxLength=2, padding="left"), ROWS, 4)
    assert get_level_counts(model, "history") == Counter(level for history in HISTORIES for level in history or [])
    assert model.featureNames() == ["history_ordinal_0", "history_ordinal_1", "history_ordinal_length"]
    assert [model.matrix({"history": None}).tolist() for _ in range(2)] == [[[0, 0, 0]]] * 2
    updated = update_locally(model, {"history": [["new"] * 99, []]})
    assert_array_equal(updated.matrix(ROWS), model.matrix(ROWS))
    assert updated.transform({"history": ["new"]})["history_ordinal"] == [0, 7]


def test_ragged_arrays_give_no_matrix():
    with pytest.raises(CatsparkError, match="no fixed width; set maxLength and padding"):
        create_code_model("ordinal", maxLength=2).matrix(ROWS)


def test_inverse_gives_arrays_of_levels():
    model = create_code_model("ordinal", maxLength=4, padding="left")
    encoded = model.transform({"history": ["c", "z", "a"]})
    assert model.inverseTransform(encoded)["codes_level"] == [
        None,
        "c",
        None,
        "a",
    ]


@pytest.mark.parametrize("signed", [False, True])
def test_hashed_array_is_the_sum_of_its_items(signed):
    model = HashingEncoder(inputCols=["item", "history"], outputCol="all", numFeatures=7, signed=signed).local

    def encode(item, history):
        return to_dense(model.matrix({"item": item, "history": history}))[0]

    expected = [sum((encode("a", level) - encode("a", []) for level in h or []), encode("a", [])) for h in HISTORIES]
    assert_array_equal(to_dense(model.matrix(ROWS.append_column("item", pa.repeat("a", len(ROWS))))), expected)
    assert not np.array_equal(encode("a", ["b"]), encode("b", ["a"]))
    model = model.withParams(sharedVocabulary=True)
    assert_array_equal(encode("a", ["b"]), encode("b", ["a"]))


@pytest.mark.parametrize(
    ("stage", "message"),
    [
        (OrdinalEncoder(inputCol="history", padding="left"), "set maxLength"),
        (OrdinalEncoder(inputCol="history", outputType="columns"), "no fixed width"),
        (TableEncoder(encoders=[OrdinalEncoder(inputCol="history")], outputCol="all"), "no fixed width"),
        (
            OrdinalEncoder(inputCol="history", vocabulary=["a"], handleUnseen="error"),
            "never saw",
        ),
        (HashingEncoder(inputCol="history", maxLength=2, padding="left"), "set indices=True"),
    ],
)
def test_invalid_use_of_arrays_is_rejected(stage, message):
    with pytest.raises(CatsparkError, match=message):
        fit_locally(stage, ROWS).transform(ROWS)
