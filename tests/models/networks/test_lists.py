"""Lists of codes in `FeatureDataset` and `FeatureModule`."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import torch
from helpers import fit_locally
from torch.utils.data import DataLoader

from catspark import CatsparkError, HashingEncoder, OrdinalEncoder
from catspark.models.networks import FeatureDataset, FeatureModule

ROWS = pa.table({"item": ["a", "b", "c", "a"], "history": [["b", "unseen"], ["a", "c"], None, ["c", "a", "b", "b"]]})


def read_batches(table, directory, columns, batch_size, **options):
    pq.write_table(table, directory / "rows.parquet")
    return list(DataLoader(FeatureDataset(directory, columns, batch_size, **options), batch_size=None))


def test_ragged_column_gives_values_and_offsets_in_every_batch(tmp_path):
    table = pa.table({"codes": [[1, 2], [3, 4], None, [5]], "matrix": [[[1.0, 2.0]]] * 4})
    batches = read_batches(table, tmp_path, table.column_names, 2)
    assert [batch["codes"].values.tolist() for batch in batches] == [[1, 2, 3, 4], [5]]
    assert [batch["codes"].to("cpu").offsets.tolist() for batch in batches] == [[0, 2, 4], [0, 0, 1]]
    assert batches[0]["matrix"].shape == (2, 1, 2)
    assert read_batches(table[:2], tmp_path, ["codes"], 2, ragged=["codes"])[0]["codes"].lengths.tolist() == [2, 2]


@pytest.mark.parametrize(
    "params",
    [{}, {"padding": "left"}, {"padding": "right", "outputType": "columns"}, {"padding": "left", "outputCol": "x"}],
)
def test_history_is_the_mean_of_the_shared_embeddings_without_padding(params, tmp_path):
    stage = OrdinalEncoder(inputCols=["item", "history"], vocabulary=list("abc"), sharedVocabulary=True, maxLength=3)
    model = fit_locally(stage.setParams(**params), ROWS)
    module = FeatureModule(model, dim=5)
    (weight,) = module.parameters()
    assert weight is module.get_embedding("item_ordinal").weight
    (batch,) = read_batches(model.transform(ROWS), tmp_path, module.columns, 4)
    histories = torch.stack([weight[[2, 0]].mean(0), weight[[1, 3]].mean(0), torch.zeros(5), weight[[1, 2, 2]].mean(0)])
    assert module.width == 10
    torch.testing.assert_close(module(batch), torch.cat([weight[[1, 2, 3, 1]], histories], dim=1))
    torch.testing.assert_close(module.embed(batch)["history_ordinal"], histories)


@pytest.mark.parametrize("is_shared", [False, True])
def test_hashed_inputs_share_a_layer_only_with_a_shared_vocabulary(is_shared):
    stage = HashingEncoder(inputCols=["item", "history"], numFeatures=9, indices=True, sharedVocabulary=is_shared)
    module = FeatureModule(fit_locally(stage, ROWS))
    assert (len(list(module.parameters())), module.ragged) == (2 - is_shared, ["history_hash"])
    with pytest.raises(CatsparkError, match="did you mean 'item_hash'"):
        module.get_embedding("item_has")
