"""`TextEmbeddingEncoder` on Spark, with a pretrained model."""

import pyarrow as pa
from helpers import collect_matrix
from language_models import HUB_MODEL, TEXTS, embed_with_reference
from numpy.testing import assert_allclose

from catspark import TextEmbeddingEncoder


def test_vectors_match_sentence_transformers(spark):
    frame = spark.createDataFrame(pa.table({"id": range(3 * len(TEXTS)), "text": TEXTS * 3})).repartition(2)
    model = TextEmbeddingEncoder(inputCol="text", outputCol="vector", model=HUB_MODEL).fit(frame)
    actual = collect_matrix(model.transform(frame), ["vector"])
    assert_allclose(actual, embed_with_reference(HUB_MODEL, TEXTS * 3), atol=1e-5)


def test_workers_have_a_directory_for_their_shared_cache(spark):
    def check_directory(batches):
        from catspark.models.algorithms.text.vector_cache import get_executor_directory

        yield pa.record_batch({"directory": pa.array([get_executor_directory()], pa.string())})

    (directory,) = {row[0] for row in spark.range(0, 2, 1, 2).mapInArrow(check_directory, "directory string").collect()}
    assert "blockmgr" in directory
