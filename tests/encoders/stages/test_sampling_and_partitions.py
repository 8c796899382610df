"""Row sampling and row numbering across partitions, which only the Spark engine implements."""

import pytest
from helpers import collect_matrix
from numpy.testing import assert_allclose
from sklearn.metrics import roc_auc_score

from catspark import CatsparkError, EDLTEncoder, GELEncoder

pytestmark = pytest.mark.classic


def test_gel_sample_is_independent_of_partitioning_and_unsampled_rows_are_new(spark):
    levels = (f"string(pmod(hash(id, {count}), {count})) {name}" for name, count in zip("abc", (3, 5, 7)))
    frame = spark.range(5000).selectExpr("id", "string(id % 3) label", *levels)
    stage = GELEncoder(inputCols=list("abc"), labelCol="label", dim=5, sampleFraction=0.2)
    model, rows = stage.fit(frame), frame.toArrow()
    sample_size, features = model.levels("a")["rows"].sum(), collect_matrix(model.transform(frame), ["gel"])
    assert sample_size == pytest.approx(1000, abs=100)
    assert_allclose(stage.fit(frame.repartition(7)).local.matrix(rows), features, rtol=0, atol=1e-9)
    assert (features != model.local.withParams(rows="new").matrix(rows)).any(axis=1).sum() == sample_size
    assert stage.setSeed(1).fit(frame).levels("a")["rows"].sum() != sample_size
    with pytest.raises(CatsparkError, match="no rows to fit on; raise sampleFraction"):
        stage.setSampleFraction(1e-9).fit(frame)
    with pytest.raises(CatsparkError, match="sampleFraction would be biased"):
        stage.setSampleFraction(0.9).fit(frame.drop("id"))


def test_edlt_sample_recovers_the_feature_order_but_not_the_full_range(spark):
    features = (f"id % 100 + randn({index}) * {10 * 2**index} as x{index}" for index in range(4))
    frame = spark.range(20_000).selectExpr("id", "id % 100 as label", *features)
    model = EDLTEncoder(inputCols=["x0", "x1", "x2", "x3"], sampleFraction=0.1).fit(frame)
    assert [name[-2:] for name in model.featureNames()[:4]] == ["x0", "x1", "x2", "x3"]
    assert model.local.matrix(frame.toArrow()).max() > 1


def test_partitioned_gel_does_not_leak_for_rows_without_an_id(spark):
    frame = spark.range(0, 30_000, 1, 2).selectExpr("string(id % 10000) shop", "pmod(hash(id), 2) label")
    model = GELEncoder(inputCol="shop", labelCol="label", dim=4, method="partitioned", outputType="columns").fit(frame)

    def compute_max_auc_deviation(row_mode):
        encoded = model.transform(frame.repartition(3), {model.rows: row_mode}).toPandas()
        features = encoded.filter(like="gel").to_numpy()
        return max(abs(roc_auc_score(encoded["label"], feature) - 0.5) for feature in features.T)

    assert compute_max_auc_deviation("auto") < 0.035
    assert compute_max_auc_deviation("new") > 0.2
