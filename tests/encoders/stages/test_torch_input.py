"""`FeatureDataset` and `FeatureModule` on files that Spark wrote."""

import numpy as np
import pyarrow as pa
import pytest
import torch
from helpers import to_dense
from numpy.testing import assert_allclose

from catspark import CountEncoder, HashingEncoder, OneHotEncoder, OrdinalEncoder, TableEncoder
from catspark.models.networks import FeatureDataset, FeatureModule

pytestmark = pytest.mark.classic


def test_dataset_reads_only_the_current_delta_version(spark, tmp_path):
    for start in (0, 100):
        frame = spark.range(start, start + 6, 1, 1).selectExpr("id", "id % 2 as part")
        frame.write.save(str(tmp_path), "delta", "overwrite", partitionBy="part")
    (batch,) = FeatureDataset(tmp_path, ["id", "part"])
    assert sorted(batch["id"].tolist()) == list(range(100, 106))
    assert batch["part"].equal(batch["id"] % 2)


@pytest.mark.parametrize("column_mapping", ["name", "none"])
def test_dataset_applies_deletion_vectors_and_column_mapping(spark, column_mapping, tmp_path):
    path, key = str(tmp_path / "table é"), "row id" if column_mapping == "name" else "id"
    frame = spark.range(0, 600, 1, 1).selectExpr(f"id as `{key}`", "id % 2 as part", "array(id, -id) as x", "'a/b' s")
    options = {"delta.columnMapping.mode": column_mapping, "delta.enableDeletionVectors": "true"}
    spark.conf.set("parquet.block.size", "1")  # Each file gets several row groups.
    try:
        frame.write.save(path, "delta", partitionBy=["part", "s"], **options)
    finally:
        spark.conf.unset("parquet.block.size")
    spark.sql(f"DELETE FROM delta.`{path}` WHERE `{key}` IN (2, 4, 250, 251)")
    assert list((tmp_path / "table é").rglob("deletion_vector*"))
    columns = [key, "part", "x"]
    datasets = [FeatureDataset(path, columns, 50, True, rank=rank, world_size=2) for rank in range(2)]
    assert len(datasets[0].groups) > 2
    batches = [batch for dataset in datasets for batch in dataset]
    ids, parts, vectors = (torch.cat([batch[column] for batch in batches]) for column in columns)
    assert sorted(ids.tolist()) == sorted(set(range(600)) - {2, 4, 250, 251})
    assert parts.equal(ids % 2)
    assert vectors[:, 1].equal(-ids)


@pytest.mark.parametrize(
    "output_params", [{}, {"outputCol": "all"}, {"outputCol": "all", "outputType": "array"}, {"outputType": "columns"}]
)
def test_module_embeds_codes_and_passes_numbers_through(spark, output_params, tmp_path):
    data = pa.table({"a": np.arange(200) % 7, "b": np.arange(200) % 3})
    encoders = [OrdinalEncoder(inputCol="a"), OneHotEncoder(inputCol="b"), CountEncoder(inputCol="a")]
    encoders.append(HashingEncoder(inputCol="a", numFeatures=11, indices=True))
    model = TableEncoder(encoders=encoders, **output_params).fit(data)
    model.transform(spark.createDataFrame(data).coalesce(1)).write.parquet(str(tmp_path / "features"))
    module, features = FeatureModule(model, dim=2), to_dense(model.local.matrix(data))
    ordinal_table, one_hot_table, bucket_table = (weight.detach().numpy() for weight in module.parameters())
    assert [len(ordinal_table), len(one_hot_table), len(bucket_table), module.width] == [8, 3, 11, 7]
    (batch,) = FeatureDataset(tmp_path / "features", module.columns)
    codes, buckets = features[:, [0, 5]].astype(int).T
    blocks = ordinal_table[codes], features[:, 1:4] @ one_hot_table, features[:, 4:5], bucket_table[buckets]
    assert_allclose((output := module(batch)).detach(), np.hstack(blocks), atol=1e-6)
    output.sum().backward()
    assert all(weight.grad.any() for weight in module.parameters())
