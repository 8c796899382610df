"""Network layers, device selection, and equal results on every device."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import torch
from helpers import fit_locally, run_python
from numpy.testing import assert_allclose, assert_array_equal

from catspark import (
    AnomalyScorer,
    CatsparkError,
    ConvolutionalEncoder,
    DenoisingEncoder,
    EntityEmbeddingEncoder,
    SequenceEncoder,
)
from catspark.models.algorithms.neural import device_table
from catspark.models.algorithms.neural.devices import choose_backend, choose_device, use_deterministic_algorithms
from catspark.models.algorithms.neural.sequence_layers import _Bidirectional

requires_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="requires a CUDA device")
DEVICES = ["cpu", pytest.param("cuda", marks=requires_gpu)]


def test_bidirectional_layer_matches_a_packed_torch_layer():
    layer, reference = _Bidirectional(torch.nn.GRU, 3, 4), torch.nn.GRU(3, 4, batch_first=True, bidirectional=True)
    reverse_weights = {f"{name}_reverse": weight for name, weight in layer.back.state_dict().items()}
    reference.load_state_dict(layer.ahead.state_dict() | reverse_weights)
    steps, lengths = torch.randn(5, 6, 3), torch.tensor([6, 1, 3, 5, 2])
    packed = torch.nn.utils.rnn.pack_padded_sequence(steps, lengths, batch_first=True, enforce_sorted=False)
    expected = torch.nn.utils.rnn.pad_packed_sequence(reference(packed)[0], batch_first=True)[0]
    torch.testing.assert_close(layer(steps, lengths) * (expected != 0), expected)


@pytest.mark.parametrize(
    ("requested", "addresses", "visible_devices", "device_count", "expected"),
    [
        ("auto", (), "", 4, "cpu"),
        ("cpu", ("2",), "", 4, "cpu"),
        ("auto", ("2",), "", 4, "cuda:2"),
        ("cuda", ("5",), "4,5", 2, "cuda:1"),
        ("auto", ("3",), "", 1, "cuda:0"),
    ],
)
def test_gpu_address_maps_to_a_torch_index(requested, addresses, visible_devices, device_count, expected, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible_devices)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: device_count)
    assert str(choose_device(requested, addresses)) == expected


def test_missing_gpu_is_an_error_for_cuda_and_a_warning_for_auto(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    with pytest.raises(CatsparkError, match="device is 'cuda', and torch sees no GPU"):
        choose_device("cuda", ())
    with pytest.warns(UserWarning, match="Spark gave this task GPU 1, but torch sees none"):
        assert choose_device("auto", ("1",)).type == "cpu"


def test_workers_with_gpus_use_nccl(monkeypatch):
    monkeypatch.setattr(torch.distributed, "is_nccl_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    assert (choose_backend(("0",)), choose_backend(())) == ("cpu:gloo,cuda:nccl", "gloo")
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    assert choose_backend(("0",)) == "gloo"


def test_determinism_settings_are_restored():
    def get_settings():
        cudnn = torch.backends.cudnn
        return torch.are_deterministic_algorithms_enabled(), cudnn.deterministic, cudnn.allow_tf32

    original = get_settings()
    with use_deterministic_algorithms(torch.device("cuda", 0)):
        assert get_settings() == (True, True, False) != original
    assert get_settings() == original


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("method", ["conditional", "pairwise", "denoising", "cnn", "gru", "attention", "lstm_cnn"])
def test_training_is_deterministic_and_inference_matches_the_cpu(device, method):
    rows = pd.DataFrame({"id": range(300)}).eval("a = id % 3").eval("b = id % 6").eval("label = a * 2")
    rows = rows.assign(code=[[a, b] for a, b in zip(rows["a"], rows["b"])], time=[[1, 2]] * 300)
    inputs = {"inputCols": ["a", "b"]}
    stages = {"denoising": DenoisingEncoder(**inputs), "cnn": ConvolutionalEncoder(**inputs)}
    stages |= {name: AnomalyScorer(method=name, **inputs) for name in ("conditional", "pairwise")}
    stage = stages.get(method) or SequenceEncoder(inputCol="code", method=method)
    get_rng_state = (torch.cuda if device == "cuda" else torch).get_rng_state
    original_rng_state = get_rng_state()
    model, second_model = (stage.setParams(device=device, maxIter=3, verbose=False).fit(rows).local for _ in range(2))
    assert torch.equal(get_rng_state(), original_rng_state)
    assert not torch.are_deterministic_algorithms_enabled()
    features = model.matrix(rows)
    assert np.array_equal(features, second_model.matrix(rows))
    assert model.history()["held_out"].iloc[-1] < model.history()["held_out"][0]
    assert_allclose(features, model.withParams(device="cpu").matrix(rows), atol=1e-4)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("half_precision", [False, True])
@pytest.mark.parametrize("fits_in_memory", [True, False])
def test_device_table_pooling_matches_numpy(device, half_precision, fits_in_memory, monkeypatch):
    if not fits_in_memory:
        monkeypatch.setattr(device_table, "get_free_bytes", lambda device: 1000)
    random = np.random.default_rng(0)
    vectors = random.normal(size=(500, 8)).astype(np.float32)
    indices, weights, offsets = random.integers(0, 500, 90), random.random(90), np.arange(0, 91, 3)
    table = device_table.DeviceTable(vectors, torch.device(device), half_precision)
    assert (table.resident is not None) == fits_in_memory
    tolerance, bags = 0.01 if half_precision and device == "cuda" else 1e-6, vectors[indices].reshape(30, 3, 8)
    assert_allclose(table.pool_rows(indices, None, None, "mean"), vectors[indices], atol=tolerance)
    assert_allclose(table.pool_rows(indices, offsets, None, "max"), bags.max(axis=1), atol=tolerance)
    weighted_sums = (bags * weights.reshape(30, 3, 1)).sum(axis=1)
    assert_allclose(table.pool_rows(indices, offsets, weights, "sum"), weighted_sums, atol=tolerance)


@pytest.mark.parametrize("device", DEVICES)
def test_entity_embedding_converges_and_inference_matches_the_cpu(device):
    data = pd.DataFrame({"c": np.arange(2000) % 10, "label": np.arange(2000) % 2})
    model = fit_locally(EntityEmbeddingEncoder(inputCol="c", device=device, maxIter=5), data)
    assert model.history()["held_out"].min() < 0.05
    assert_allclose(model.matrix(data), model.withParams(device="cpu").matrix(data))


WORKER_SCRIPT = """
import sys, numpy as np, pyarrow as pa
from torch import distributed
from catspark.models.base.training_job import ShuffleBuffer, Worker, serialize_examples
from catspark.models.encodings import EntityEmbedding
from catspark.models.runtime.fitting import fit
from catspark.models.runtime.local_dataset import LocalDataset

class ShardedDataset(LocalDataset):
    def train(self, job):
        shard = LocalDataset(rows.slice(1000 * rank, 1000), rows.column_names)
        chunks = serialize_examples(job.example_source, shard.read_batches(job.example_source.required_inputs))
        return job.train(ShuffleBuffer(chunks, 0), Worker(rank=rank, world_size=2))

rank, device, rendezvous_url = int(sys.argv[1]), *sys.argv[2:]
distributed.init_process_group("gloo", rendezvous_url, rank=rank, world_size=2)
rows = pa.table({"c": np.arange(2000) // 200, "label": np.arange(2000) // 200 % 2})
model = fit(EntityEmbedding(inputCol="c", device=device, maxIter=5), ShardedDataset(rows, rows.column_names))
print([model.history()["held_out"].min().item(), *model.matrix(rows[::200]).ravel().tolist()])
"""


@requires_gpu
def test_two_gpu_workers_with_disjoint_levels_learn_the_same_vectors(tmp_path):
    def run_worker(rank):
        return json.loads(run_python(WORKER_SCRIPT, rank, "cuda", (tmp_path / "rendezvous").as_uri(), cwd=tmp_path))

    (first_loss, *first_vectors), (second_loss, *second_vectors) = ThreadPoolExecutor(2).map(run_worker, range(2))
    assert first_loss == second_loss < 0.05
    assert_array_equal(first_vectors, second_vectors)
