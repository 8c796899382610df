"""Shared and given vocabularies, and models that are applied to other columns."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from helpers import fit_locally, get_level_counts, to_dense
from local_models import save_locally, update_locally
from numpy.testing import assert_array_equal

from catspark import (
    BinaryEncoder,
    CatsparkError,
    CountEncoder,
    OneHotEncoder,
    OneHotEncoderModel,
    OrdinalEncoder,
    OrdinalEncoderModel,
)
from catspark.models import load

RANDOM = np.random.default_rng(0)
ORIGINS = [None, *RANDOM.choice(list("abcdef"), 59).tolist()]
DESTINATIONS = RANDOM.choice(list("defghij"), 60).tolist()
FLIGHTS = pa.table({"origin": ORIGINS, "destination": DESTINATIONS})
STAGE_TYPES = [OrdinalEncoder, OneHotEncoder, CountEncoder, BinaryEncoder]


@pytest.mark.parametrize("stage_type", STAGE_TYPES)
@pytest.mark.parametrize("params", [{}, {"minCount": 10}, {"maxLevels": 3}])
def test_shared_vocabulary_equals_a_fit_on_the_stacked_columns(stage_type, params):
    model = fit_locally(stage_type(inputCols=FLIGHTS.column_names, sharedVocabulary=True, **params), FLIGHTS, 3)
    stacked = pa.table({"airport": ORIGINS + DESTINATIONS})
    expected = to_dense(fit_locally(stage_type(inputCol="airport", **params), stacked).matrix(stacked))
    assert_array_equal(to_dense(model.matrix(FLIGHTS)), np.hstack(np.vsplit(expected, 2)))
    assert get_level_counts(model, "destination") == Counter(ORIGINS + DESTINATIONS)


def test_update_keeps_shared_codes_and_appends_new_levels_for_all_inputs():
    model = fit_locally(OrdinalEncoder(inputCols=FLIGHTS.column_names, sharedVocabulary=True), FLIGHTS)
    updated = update_locally(model, {"origin": ["j"] * 99, "destination": ["z"] * 99})
    assert_array_equal(updated.matrix(FLIGHTS), model.matrix(FLIGHTS))
    assert updated.matrix({"origin": "z", "destination": "z"}).tolist() == [[12, 12]]


def test_columns_that_differ_from_each_other_do_not_drift():
    model = OrdinalEncoder(inputCols=FLIGHTS.column_names, sharedVocabulary=True).fit(FLIGHTS)
    assert model.check(FLIGHTS)["shift"].tolist() == [0, 0]


@pytest.mark.parametrize("stage_type", STAGE_TYPES)
def test_model_applies_to_another_column_after_save_and_update(stage_type, tmp_path):
    model = stage_type(inputCol="origin").fit(FLIGHTS).update(pa.table({"origin": ["j"] * 99}))
    expected = to_dense(model.local.matrix(pa.table({"origin": DESTINATIONS})))
    stops = pa.table({"stop": DESTINATIONS})
    save_locally(model.setInputCol("stop"), tmp_path)
    assert_array_equal(to_dense(load(tmp_path).matrix(stops)), expected)
    assert get_level_counts(model.update(stops), "stop") == Counter(ORIGINS + ["j"] * 99 + DESTINATIONS)


def test_other_columns_replace_separate_vocabularies_by_position():
    model = OrdinalEncoder(inputCols=FLIGHTS.column_names).fit(FLIGHTS)
    expected, renamed = model.local.matrix(FLIGHTS), FLIGHTS.rename_columns(["start", "end"])
    assert_array_equal(model.local.withParams(inputCols=["start", "end"]).matrix(renamed), expected)
    assert_array_equal(model.setInputCols(["origin"]).local.matrix(FLIGHTS), expected[:, :1])
    assert_array_equal(model.setInputCols(["destination", "origin"]).local.matrix(FLIGHTS), expected[:, ::-1])
    for columns in (["start"], ["start", "destination"]):
        with pytest.raises(CatsparkError, match="differs from the fitted value"):
            model.local.withParams(inputCols=columns)


def test_shared_vocabulary_applies_to_any_number_of_columns():
    model = fit_locally(OrdinalEncoder(inputCols=FLIGHTS.column_names, sharedVocabulary=True), FLIGHTS)
    ((code, _),) = model.matrix({"origin": "j", "destination": "a"})
    encoded = model.withParams(inputCols=["x", "y", "route"]).transform({"x": "j", "y": "z", "route": ["z", "j"]})
    assert (encoded["x_ordinal"], encoded["y_ordinal"], encoded["route_ordinal"]) == (code, 0, [0, code])
    with pytest.raises(CatsparkError, match="sharedVocabulary=False differs"):
        model.withParams(sharedVocabulary=False)


def test_given_vocabulary_needs_no_rows():
    model = OrdinalEncoderModel.fromVocabulary(["b", 7, None], inputCol="key")
    assert model.local.matrix(pa.table({"key": ["7", "b", "a", None]}))[:, 0].tolist() == [2, 1, 0, 3]
    assert model.local.transform({"key": [7.0, 8.0]})["key_ordinal"] == [2, 0]
    assert OneHotEncoderModel.fromVocabulary(["b", "a"], inputCol="key").featureNames() == ["key=b", "key=a"]


def test_vocabulary_file_is_saved_with_the_model_and_kept_by_an_update(tmp_path):
    (path := tmp_path / "airports.txt").write_text("f\ne\n")
    model = OrdinalEncoder(inputCols=FLIGHTS.column_names, vocabulary={"origin": str(path)}).fit(FLIGHTS)
    path.unlink()
    save_locally(model.update(FLIGHTS), tmp_path / "model")
    assert load(tmp_path / "model").matrix(FLIGHTS)[:, 0].tolist() == [{"f": 1, "e": 2}.get(key, 0) for key in ORIGINS]


@pytest.mark.parametrize(
    ("vocabulary", "params", "message"),
    [
        ([7, "a", "7"], {}, "lists '7' more than once"),
        ([], {}, "vocabulary is empty"),
        ("absent.txt", {}, "absent.txt: there is no such file"),
        ({"a": ["x"]}, {}, "levels of every input"),
        ({"c": ["x"]}, {}, "vocabulary names 'c'"),
        ({"a": ["x"], "b": ["y"]}, {"sharedVocabulary": True}, "one list for all inputs"),
        (["x"], {"order": ["x"]}, "unset one"),
    ],
)
def test_invalid_vocabulary_is_rejected(vocabulary, params, message):
    with pytest.raises(CatsparkError, match=message):
        OrdinalEncoderModel.fromVocabulary(vocabulary, inputCols=["a", "b"], **params)
