"""Shared vocabularies and array inputs on Spark."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import run_job, to_python

from catspark import (
    CountEncoder,
    EntityEmbeddingEncoder,
    HashingEncoder,
    OrdinalEncoder,
    OrdinalEncoderModel,
    TableEncoder,
    TableEncoderModel,
)

SINGLE_EPOCH = {"maxIter": 1, "validationFraction": 0}
ROWS = pa.table(
    {
        "id": range(6),
        "item": [1, 2, 2, None, 3, 9],
        "last": [2, 2, 7, 1, None, 1],
        "history": [None, [], [1, None, 2], [2**60 + 1], [3, 3, 3, 4], [2]],
    }
)


@pytest.fixture(scope="module")
def frame(spark):
    return spark.createDataFrame(ROWS).coalesce(2)


def assert_equals_local(encoded, local_model):
    expected = local_model.transform(ROWS)
    assert encoded.columns == expected.column_names
    assert [list(map(to_python, row)) for row in encoded.sort("id").collect()] == [
        list(row.values()) for row in expected.to_pylist()
    ]


def test_arrays_and_shared_vocabularies_match_a_local_fit_after_loading(frame, tmp_path):
    stage = TableEncoder(
        encoders=[
            OrdinalEncoder(inputCols=["item", "history"], sharedVocabulary=True, maxLength=3, padding="left"),
            HashingEncoder(inputCol="history", indices=True),
            CountEncoder(inputCols=["item", "last"], sharedVocabulary=True),
            EntityEmbeddingEncoder(inputCols=["item", "history"], sharedVocabulary=True, labelCol="id", **SINGLE_EPOCH),
        ]
    )
    stage.fit(frame).save(str(tmp_path / "model"))
    encoded = TableEncoderModel.load(str(tmp_path / "model")).transform(frame)
    assert dict(encoded.dtypes)["history_ordinal"] == dict(encoded.dtypes)["history_hash"] == "array<bigint>"
    assert_equals_local(encoded, stage.fit(ROWS).local)


def test_model_without_a_fit_detects_arrays_and_inverts_them(frame):
    model = OrdinalEncoderModel.fromVocabulary([2, 1], inputCol="item").setInputCol("history")
    decoded = model.inverseTransform(model.transform(frame)).where("id = 2").first()
    assert (decoded.history_ordinal, decoded.history_ordinal_level) == ([2, 0, 1], ["1", None, "2"])


@pytest.mark.classic
def test_shared_vocabulary_that_stays_on_the_executors_is_joined_to_each_input(frame):
    stage = OrdinalEncoder(inputCols=["item", "last"], sharedVocabulary=True, maxCollectedLevels=2)
    model = stage.fit(frame)
    assert all(feature.kernel.required_inputs.joins for feature in model.local.features)
    assert_equals_local(model.transform(frame), stage.fit(ROWS).local)


@pytest.mark.classic
def test_job_fits_and_applies_histories(spark, tmp_path):
    pq.write_table(ROWS, tmp_path / "rows.parquet")
    params = {"inputCols": ["item", "history"], "sharedVocabulary": True, "maxLength": 2, "padding": "right"}
    given = {"type": "OrdinalEncoder", "inputCol": "history", "outputCol": "given", "vocabulary": [3, 4]}
    job = {
        "input": str(tmp_path / "rows.parquet"),
        "model": str(tmp_path / "model"),
        "apply": {"input": str(tmp_path / "rows.parquet"), "output": str(tmp_path / "features")},
        "encoders": [{"type": "OrdinalEncoder", **params}, given],
    }
    run_job("fit", job, tmp_path)
    run_job("apply", job, tmp_path)
    written, expected = pq.read_table(tmp_path / "features").sort_by("id"), OrdinalEncoder(**params).fit(ROWS).local
    assert (
        written.select(expected.column_names).to_pydict()
        == expected.transform(ROWS).drop(ROWS.column_names).to_pydict()
    )
    assert written["given"][4].as_py() == [1, 1, 1, 2]
