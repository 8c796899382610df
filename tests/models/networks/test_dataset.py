"""`FeatureDataset` on Parquet files."""

import multiprocessing

import numpy as np
import pandas as pd
import pytest
import torch
from torch.utils.data import DataLoader

from catspark import CatsparkError
from catspark.models.networks import FeatureDataset


@pytest.fixture
def parquet_directory(tmp_path):
    for index, ids in enumerate(np.split(np.arange(1003), [10, 700])):
        data = pd.DataFrame({"id": ids, "x": ids[:, None].repeat(4, 1).tolist()})
        data.to_parquet(tmp_path / str(index), row_group_size=97)
    return tmp_path


def create_loader(dataset, worker_count, **options):
    if worker_count:
        # The preload imports torch once, rather than once in every worker.
        options["multiprocessing_context"] = context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload([FeatureDataset.__module__])
    return DataLoader(dataset, batch_size=None, num_workers=worker_count, **options)


@pytest.mark.parametrize(
    ("world_size", "worker_count", "shuffle"), [(1, 0, False), (3, 0, True), (2, 2, True), (40, 0, False)]
)
def test_each_row_is_read_once_and_ranks_get_equal_batch_counts(parquet_directory, world_size, worker_count, shuffle):
    batches_by_rank = []
    for rank in range(world_size):
        options = {"shapes": {"x": (2, 2)}, "rank": rank, "world_size": world_size}
        dataset = FeatureDataset(parquet_directory, ["id", "x"], 50, shuffle, **options)
        batches_by_rank.append(list(create_loader(dataset, worker_count)))
        assert len(batches_by_rank[-1]) == len(dataset) == len(batches_by_rank[0])
    batches = [batch for rank_batches in batches_by_rank for batch in rank_batches]
    ids = torch.cat([batch["id"] for batch in batches]).tolist()
    assert sorted(ids) == list(range(1003))
    assert (ids != sorted(ids)) == shuffle
    assert all(0 < len(batch["id"]) <= 50 and batch["x"][:, 1, 1].equal(batch["id"]) for batch in batches)


def test_epoch_determines_the_order_in_persistent_workers(parquet_directory):
    dataset = FeatureDataset(parquet_directory, ["id"], shuffle=True)
    loader, orders = create_loader(dataset, 1, persistent_workers=True), []
    for epoch in (0, 1, 0):
        dataset.set_epoch(epoch)
        orders.append(next(iter(loader))["id"].tolist())
    assert orders[0] == orders[2] != orders[1]


@pytest.mark.parametrize(
    ("column", "message"),
    [("txt", "did you mean 'text'"), ("text", "encode the column"), ("sparse", "null"), ("ragged", "differ")],
)
def test_column_that_is_no_tensor_is_rejected(column, message, tmp_path):
    pd.DataFrame({"text": "a", "sparse": pd.array([1, None]), "ragged": [[1], []]}).to_parquet(tmp_path / "rows")
    with pytest.raises(CatsparkError, match=message):
        list(FeatureDataset(tmp_path, [column], ragged=[]))
