"""Spark matches the local engine for the params and methods that the contract suite does not exercise."""

import numpy as np
import pytest
from helpers import collect_column, collect_matrix, fit_locally, fit_transform, get_added_columns, to_dense
from local_models import compute_features
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from synthetic_data import (
    TEST_PETS,
    TEST_SALES,
    TRAIN_PETS,
    TRAIN_SALES,
    create_daily_visits,
    create_mixed_table,
    create_supervised_stages,
    get_column_types,
)

from catspark import (
    AnomalyScorer,
    BinaryEncoder,
    CatsparkError,
    EDLTEncoder,
    GELEncoder,
    HashingEncoder,
    NGramEncoder,
    OneHotEncoder,
    OrdinalEncoder,
    TableEncoder,
    TableEncoderModel,
    TargetEncoder,
)
from catspark.models import load


def collect_features(model, frame):
    encoded = model.transform(frame)
    return collect_matrix(encoded, get_added_columns(frame, encoded))


def test_supervised_variants_match_before_and_after_saving(spark, tmp_path):
    joined_stage = TargetEncoder(inputCol="state", labelCols=["label", "y"], maxCollectedLevels=3)
    stage = TableEncoder(encoders=[*create_supervised_stages(), joined_stage], idCols=["id"])
    frame, local_model = spark.createDataFrame(TRAIN_SALES), fit_locally(stage, TRAIN_SALES)
    (model := stage.fit(frame)).save(str(tmp_path / "model"))
    expected, new_rows = local_model.matrix(TRAIN_SALES), TEST_SALES.assign(day=99)
    assert_allclose(collect_features(model, frame), expected, atol=1e-9)
    assert_allclose(load(tmp_path / "model").matrix(TRAIN_SALES), expected, atol=1e-9)
    assert_allclose(load(tmp_path / "model", rows="new").matrix(new_rows), local_model.matrix(new_rows))


def test_collected_and_joined_interactions_match(spark):
    frame = spark.range(300).selectExpr("id", "id % 7 a", "(id % 5) / 2 b", "string(id % 2) c", "id % 3 label")
    stages = TargetEncoder(), OneHotEncoder(), HashingEncoder(numFeatures=9), NGramEncoder(separator="*")
    encoders = [stage.setInputCol("a * b * c") for stage in (*stages, BinaryEncoder(maxCollectedLevels=9))]
    stage = TableEncoder(encoders=encoders, idCols=["id"])
    assert_allclose(collect_features(stage.fit(frame), frame), compute_features(stage, frame.toArrow()))


def test_update_and_refit_match(spark, tmp_path):
    days = [create_daily_visits(day) for day in (0, 1)]
    fitted_frame, added_frame = map(spark.createDataFrame, days)
    encoders = [TargetEncoder(inputCol="shop"), GELEncoder(inputCols=["shop", "x"], labelCol="label", dim=None)]
    stage = TableEncoder(encoders=encoders, idCols=["id"], smoothing=1)
    model, local_model = stage.fit(fitted_frame).update(added_frame), stage.fit(days[0]).update(days[1])
    model.save(str(tmp_path / "model"))
    for frame, rows in zip((fitted_frame, added_frame), days):
        assert_allclose(collect_features(model, frame), expected := local_model.local.matrix(rows), atol=1e-9)
        assert_allclose(load(tmp_path / "model").matrix(rows), expected, atol=1e-9)
    refitted = model.refit(added_frame.repartition(3))
    assert_frame_equal(refitted.levels("shop"), local_model.refit(days[1]).levels("shop"))


def test_automatic_selection_matches_and_is_saved(spark, tmp_path):
    data, column_types = create_mixed_table()
    stage, frame = TableEncoder(outputCol="features"), spark.createDataFrame(data)
    stage.fit(frame).save(str(tmp_path / "model"))
    model = TableEncoderModel.load(str(tmp_path / "model"))
    assert not stage.getEncoders()
    assert get_column_types(model) == column_types
    expected = to_dense(fit_locally(stage, data).matrix(data))
    assert_allclose(collect_matrix(model.transform(frame), ["features"]), expected, atol=1e-6)
    assert model.refit(data[:500]).explain().equals(model.explain())


def test_inverse_transform_returns_levels_or_null(spark):
    frame = spark.createDataFrame([(level,) for level in [*"aabbc", None, None]], "c string")
    model = OrdinalEncoder(inputCol="c", minCount=2).fit(frame.toArrow())
    assert collect_column(model.inverseTransform(model.transform(frame)), "c_ordinal_level") == [*"aabb", *[None] * 3]
    predictions = spark.createDataFrame([(2.0,), (0.0,), (1.5,), (99.0,), (None,)], "prediction double")
    assert collect_column(model.inverseTransform(predictions, ["prediction"], ["c"]), "c") == ["b", *[None] * 4]


def test_anomaly_reasons_match(spark):
    model = AnomalyScorer(inputCols=list(TRAIN_PETS), maxIter=3, verbose=False).fit(TRAIN_PETS)
    anomalies = TEST_PETS[:20].assign(food="unseen")
    expected = model.local.reasons(anomalies)["reasons"].map(list).tolist()
    assert collect_column(model.reasons(spark.createDataFrame(anomalies)), "reasons") == expected
    assert {reasons[0] for reasons in expected} == {"food"}


def test_executor_error_is_raised_as_a_catspark_error(spark):
    frame = spark.range(0, 300, 1, 1).selectExpr("id", "id as c", "concat('k', id) as label")
    with pytest.raises(CatsparkError, match=r"^TargetEncoder: the label 'label' has over 256 classes"):
        fit_transform(TargetEncoder(inputCol="c"), frame)


def test_image_shape_is_stored_in_parquet_metadata(spark, tmp_path):
    frame = spark.range(10).selectExpr("id", "id > 4 as flag", "id * id as x", "id % 3 as y", "7 as z", "id as label")
    stage = EDLTEncoder(inputCols=["flag", "x", "y", "z"], outputCol="image", outputType="array")
    fit_transform(stage, frame).write.parquet(str(tmp_path / "images"))
    written = spark.read.parquet(str(tmp_path / "images"))
    images = np.reshape(collect_matrix(written, ["image"]), (-1, *written.schema["image"].metadata["shape"]))
    assert images[9, 0].tolist() == [1, 1, 0, 0]
