"""`TableEncoder` with explicit encoders, and the fusion of consecutive stages."""

import numpy as np
import pytest
from helpers import collect_matrix, fit_transform, get_added_columns, get_plan, override_settings
from numpy.testing import assert_allclose
from pyspark.ml import Pipeline
from pyspark.ml.evaluation import RegressionEvaluator
from pyspark.ml.tuning import CrossValidator, CrossValidatorModel, ParamGridBuilder

from catspark import (
    CatsparkError,
    CountEncoder,
    HashingEncoder,
    LeaveOneOutEncoder,
    NGramEncoder,
    OneHotEncoder,
    TableEncoder,
    TargetEncoder,
)


@pytest.fixture(scope="module")
def frame(spark):
    columns = [
        "id",
        "id % 17 as shop",
        "concat(id % 3, '/', id % 5) as path",
        "id / 7 as price",
        "id % 17 + id % 2 as y",
    ]
    return spark.range(400, numPartitions=1).selectExpr(*columns)


def create_encoders(**shared_params):
    return [
        TargetEncoder(inputCol="shop", **shared_params),
        LeaveOneOutEncoder(inputCol="path", **shared_params | {"smoothing": 9}),
        CountEncoder(inputCol="shop"),
        OneHotEncoder(inputCol="path"),
        HashingEncoder(inputCol="shop", numFeatures=4),
        NGramEncoder(inputCol="path", separator="/"),
    ]


def count_udf_calls(frame, capsys):
    plan = get_plan(frame, capsys)
    return plan.count("ArrowEvalPython") + plan.count("MapInArrow")


def test_table_matches_its_encoders_with_shared_params_as_defaults(frame, capsys):
    shared_params = {"labelCol": "y", "idCols": ["id"], "smoothing": 3}
    separate = fit_transform(Pipeline(stages=create_encoders(**shared_params)), frame)
    expected = collect_matrix(separate, get_added_columns(frame, separate))
    combined = fit_transform(TableEncoder(encoders=create_encoders(), **shared_params), frame)
    assert combined.schema == separate.schema
    assert_allclose(collect_matrix(combined, get_added_columns(frame, combined)), expected)
    assert count_udf_calls(combined, capsys) == 1

    assembled = fit_transform(
        TableEncoder(encoders=create_encoders(), numericCols=["price"], outputCol="all", **shared_params), frame
    )
    assert get_added_columns(frame, assembled) == ["all"]
    assert_allclose(collect_matrix(assembled, ["all"]), np.hstack([expected, collect_matrix(frame, ["price"])]))


def test_consecutive_independent_stages_share_one_udf_call(frame, capsys):
    models = Pipeline(stages=create_encoders(labelCol="y")).fit(frame)
    fused, unfused = models.transform(frame), frame
    with override_settings(frame.sparkSession, {"spark.catspark.transformRoute": "udf"}):
        for model in models.stages:
            unfused = model.transform(unfused).select("*")
    assert (count_udf_calls(fused, capsys), count_udf_calls(unfused, capsys)) == (1, 6)
    assert fused.schema == unfused.schema
    assert_allclose(
        collect_matrix(fused, get_added_columns(frame, fused)),
        collect_matrix(unfused, get_added_columns(frame, unfused)),
    )

    dependent = fit_transform(CountEncoder(inputCol="SHOP_count*shop", outputCol="dependent"), fused)
    assert count_udf_calls(dependent, capsys) == 2
    assert_allclose(*collect_matrix(dependent, ["dependent", "shop_count"]).T)
    cached = models.stages[0].transform(frame).cache()
    assert "InMemoryRelation" in get_plan(models.stages[2].transform(cached), capsys)
    cached.unpersist()


@pytest.fixture(scope="module")
def best_features(frame):
    """The features for the best `smoothing` of the grid."""
    encoded = fit_transform(TargetEncoder(inputCol="shop", labelCol="y", smoothing=0.5), frame)
    return collect_matrix(encoded, ["shop_target"])


@pytest.mark.parametrize(
    ("grid_target", "in_pipeline"),
    [
        # On Connect, each save and load costs several jobs. Two cases cover both values of both parameters.
        ("table", True),
        ("child", False),
        pytest.param("table", False, marks=pytest.mark.classic),
        pytest.param("child", True, marks=pytest.mark.classic),
    ],
)
def test_param_grid_is_applied_and_saved(frame, grid_target, in_pipeline, best_features, tmp_path):
    child = TargetEncoder(inputCol="shop")
    table = TableEncoder(encoders=[child], labelCol="y")
    grid = ParamGridBuilder().addGrid((table if grid_target == "table" else child).smoothing, [1000, 0.5]).build()
    validator = CrossValidator(
        estimator=Pipeline(stages=[table]) if in_pipeline else table,
        estimatorParamMaps=grid,
        evaluator=RegressionEvaluator(predictionCol="shop_target", labelCol="y"),
        numFolds=2,
    )
    validator.save(str(tmp_path / "validator"))
    best = CrossValidator.load(str(tmp_path / "validator")).fit(frame)
    assert best.avgMetrics[0] > 4 > 1 > best.avgMetrics[1]
    best.save(str(tmp_path / "best"))
    loaded = CrossValidatorModel.load(str(tmp_path / "best")).transform(frame)
    assert_allclose(collect_matrix(loaded, ["shop_target"]), best_features)


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"encoders": ["target"]}, "takes a list of unfitted column encoders"),
        ({"numericCols": ["price"]}, "set outputCol"),
        ({"encoders": create_encoders(labelCol="y"), "timeCol": "id"}, "LeaveOneOutEncoder would see later labels"),
        ({"numericCols": ["path"], "outputCol": "all"}, "'path' holds text values"),
        ({"numericCols": ["y"], "outputCol": "all", "labelCol": "y"}, "the label 'y' would become a feature"),
    ],
)
def test_invalid_params_raise(frame, params, message):
    with pytest.raises(CatsparkError, match=message):
        TableEncoder(**{"encoders": [CountEncoder(inputCol="shop")]} | params).fit(frame)
