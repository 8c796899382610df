"""Network training on Spark workers."""

import pytest
from helpers import collect_matrix, fit_locally
from numpy.testing import assert_allclose
from synthetic_data import create_sequence_encoder, create_sequences, create_shop_revenue

from catspark import CatsparkError, EntityEmbeddingEncoder, SequenceEncoderModel


def test_worker_progress_reaches_the_driver(spark, capfd):
    EntityEmbeddingEncoder(inputCol="shop", maxIter=2).fit(spark.createDataFrame(create_shop_revenue(500)))
    assert "EntityEmbeddingEncoder: epoch 2, loss 0." in capfd.readouterr().err


def test_two_workers_reach_the_loss_of_one(spark):
    data = create_shop_revenue(20_000)
    stage = EntityEmbeddingEncoder(inputCols=["shop", "day"], validationFraction=0, maxIter=3)
    expected, frame = fit_locally(stage, data).history()["loss"].iloc[-1], spark.createDataFrame(data)
    assert stage.setNumWorkers(2).fit(frame).history()["loss"].iloc[-1] == pytest.approx(expected, rel=0.05)
    with pytest.raises(CatsparkError, match="numWorkers is 3, but this Spark runs 2 tasks at once"):
        stage.setNumWorkers(3).fit(frame)


@pytest.mark.classic
def test_fine_tuning_on_spark_starts_from_the_fitted_weights(spark, tmp_path):
    data = create_sequences(0, 200)
    pretrained = create_sequence_encoder(labelCol="first", method="gru", numericCols=["value"], maxIter=1).fit(data)
    frame = spark.createDataFrame(data)
    pretrained.fineTune(frame, labelCol="high", learningRate=1e-9, freeze=True).save(str(tmp_path / "tuned"))
    actual = collect_matrix(SequenceEncoderModel.load(str(tmp_path / "tuned")).transform(frame), ["sequence"])
    assert_allclose(actual, pretrained.local.matrix(data), atol=1e-4)
