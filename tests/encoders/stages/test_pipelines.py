"""Local scoring of saved Spark ML pipelines, compared with Spark ML."""

import numpy as np
import pytest
from helpers import collect_matrix, to_dense
from numpy.testing import assert_allclose
from pyspark.ml import Pipeline
from pyspark.ml.classification import LogisticRegression
from pyspark.ml.evaluation import BinaryClassificationEvaluator
from pyspark.ml.feature import Imputer, VectorAssembler
from pyspark.ml.tuning import CrossValidator, CrossValidatorModel
from synthetic_data import SMALL_PURCHASES, create_purchases

from catspark import CatsparkError, CountEncoder, OneHotEncoder, OrdinalEncoder, TableEncoder, TargetEncoder
from catspark.models import load


@pytest.fixture(scope="module")
def frame(spark):
    return spark.createDataFrame(SMALL_PURCHASES).coalesce(1)


def fit_and_save_pipeline(stages, frame, directory):
    (pipeline := Pipeline(stages=stages).fit(frame)).save(str(directory))
    return pipeline


def test_stages_before_a_classifier_require_only_their_inputs(spark, frame, tmp_path):
    encoders = [OrdinalEncoder(inputCol="shop"), TargetEncoder(inputCols=["shop_ordinal"], outputCol="features")]
    pipeline = fit_and_save_pipeline([*encoders, LogisticRegression(maxIter=1)], frame, tmp_path / "pipeline")
    new_row = spark.createDataFrame([(99, "a")], ["id", "shop"])
    expected = collect_matrix(pipeline.transform(new_row), ["shop_ordinal", "features"])
    for row_mode in (None, "new"):
        local_pipeline = load(tmp_path / "pipeline", rows=row_mode)
        assert_allclose(local_pipeline.matrix({"shop": "a"}), expected)
        assert list(local_pipeline.transform({"shop": "a"})) == ["shop", "shop_ordinal", "features"]
    ordinal_model, target_model = local_pipeline.stages
    assert not any(len(table) for name, table in target_model.state.tables.items() if "identities" in name)
    with pytest.raises(CatsparkError, match="loaded with rows='new', which omits its training rows"):
        target_model.withParams(rows="auto").matrix(ordinal_model.transform(SMALL_PURCHASES))


def test_matrix_follows_the_column_order_of_nested_assemblers(frame, tmp_path):
    stages = [
        CountEncoder(inputCol="shop"),
        Imputer(inputCol="price", outputCol="filled"),
        OneHotEncoder(inputCol="shop"),
        VectorAssembler(inputCols=["shop_onehot", "price"], outputCol="part"),
        VectorAssembler(inputCols=["id", "part", "shop_count"], outputCol="features"),
    ]
    pipeline = fit_and_save_pipeline(stages, frame, tmp_path / "pipeline")
    local_pipeline = load(tmp_path / "pipeline")
    assert list(local_pipeline.transform(SMALL_PURCHASES)) == [*SMALL_PURCHASES, "shop_count", "shop_onehot"]
    expected = collect_matrix(pipeline.transform(frame), ["features"])
    assert_allclose(to_dense(local_pipeline.matrix(SMALL_PURCHASES)), expected)
    assert local_pipeline.featureNames() == ["id", *local_pipeline.stages[1].featureNames(), "price", "shop_count"]


@pytest.mark.classic
def test_error_names_the_stage_that_requires_spark(frame, tmp_path):
    count_model = CountEncoder(inputCol="shop").fit(SMALL_PURCHASES)
    imputer = Imputer(inputCol="price", outputCol="filled").fit(frame)
    consumers = [CountEncoder(inputCol="filled"), VectorAssembler(inputCols=["shop_count", "filled"])]
    message = f"'filled' may come from the pipeline stage {imputer.uid} .*ImputerModel"
    for index, consumer in enumerate(consumers):
        fit_and_save_pipeline([count_model, imputer, consumer], frame, tmp_path / str(index))
        with pytest.raises(CatsparkError, match=message):
            load(tmp_path / str(index)).matrix(SMALL_PURCHASES)


@pytest.mark.classic
def test_cross_validator_with_automatic_selection_loads_as_its_best_model(frame, tmp_path):
    table, path = TableEncoder(outputCol="features"), str(tmp_path / "tuned")
    validator = CrossValidator(
        estimator=Pipeline(stages=[table, LogisticRegression(maxIter=1)]),
        estimatorParamMaps=[{table.minCount: 2}],
        evaluator=BinaryClassificationEvaluator(),
        numFolds=2,
    )
    (tuned := validator.fit(frame)).save(path)
    expected = collect_matrix(tuned.transform(frame), ["features"])
    assert_allclose(collect_matrix(CrossValidatorModel.load(path).transform(frame), ["features"]), expected)
    assert_allclose(load(path).matrix(SMALL_PURCHASES), expected)


@pytest.mark.classic
def test_boosters_predict_the_same_from_local_and_spark_features(spark, tmp_path):
    import lightgbm
    import xgboost
    from xgboost.spark import SparkXGBClassifier

    data = create_purchases()
    train, test = data[:2000], data[2000:].drop(columns="label")
    stages = [TableEncoder(outputCol="features"), SparkXGBClassifier(n_estimators=20)]
    pipeline = Pipeline(stages=stages).fit(spark.createDataFrame(train))
    pipeline.stages[0].save(str(tmp_path / "encoder"))
    local_model, xgboost_model = load(tmp_path / "encoder"), pipeline.stages[1].get_booster()
    names, lightgbm_model = local_model.featureNames(portable=True), None
    for rows in (train, test):
        spark_output = collect_matrix(pipeline.transform(spark.createDataFrame(rows)), ["features", "probability"])
        spark_features, local_features = spark_output[:, :-2], local_model.matrix(rows)
        probabilities = xgboost_model.predict(xgboost.DMatrix(local_features, feature_names=names))
        assert_allclose(probabilities, spark_output[:, -1], atol=1e-6)
        assert np.ptp(probabilities) > 0.5
        if rows is train:
            dataset = lightgbm.Dataset(spark_features.copy(), train["label"], feature_name=names)
            lightgbm_model = lightgbm.train({"objective": "binary", "verbose": -1}, dataset, 20)
        probabilities = lightgbm_model.predict(local_features)
        assert_allclose(probabilities, lightgbm_model.predict(spark_features.copy()), atol=1e-6)
        assert np.ptp(probabilities) > 0.5
