"""The fused layers and the optimizer against torch's own, and the operations of a training step."""

from copy import deepcopy

import numpy as np
import pandas as pd
import pytest
import torch
from torch.nn import functional
from torch.testing import assert_close

from catspark import AnomalyScorer, ConvolutionalEncoder, DenoisingEncoder, EntityEmbeddingEncoder, SequenceEncoder
from catspark.models.algorithms.neural import trainer
from catspark.models.algorithms.neural.column_heads import ColumnHeads
from catspark.models.algorithms.neural.devices import choose_backend
from catspark.models.algorithms.neural.fused_embedding import (
    PADDING_INDEX,
    EmbeddingInput,
    HashEmbedding,
    LevelEmbedding,
    LevelTable,
)
from catspark.models.algorithms.neural.optimizer import NetworkOptimizer, TableAdagrad
from catspark.models.base.training_job import Worker
from catspark.models.core.hashing import to_bucket_pairs
from catspark.models.runtime import local_dataset

requires_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="requires a CUDA device")
DEVICES = ["cpu", pytest.param("cuda", marks=requires_gpu)]
METHODS = ["entity", "hash", "denoising", "conditional", "pairwise", "gru", "attention", "lstm_cnn"]


@pytest.fixture(autouse=True)
def seed_torch():
    torch.manual_seed(0)


@pytest.mark.parametrize("widths", [(5, 5, 5), (2, 17, 7), (300, 1, 3)])
@pytest.mark.parametrize("pooling", ["mean", "sum", "max"])
def test_shared_tables_and_bags_match_separate_lookups(widths, pooling):
    inputs = [EmbeddingInput(1), EmbeddingInput(0), EmbeddingInput(1, bag_size=4), EmbeddingInput(2)]
    tables = [LevelTable(np.ones(9 + index), 0, width) for index, width in enumerate(widths)]
    layer, indices = LevelEmbedding(tables, inputs, pooling).eval(), torch.randint(9, (30, 7))
    lengths = torch.arange(30) % 5
    is_item = torch.arange(4) < lengths[:, None]
    indices[:, 2:6][~is_item] = PADDING_INDEX
    first, second, third = matrices = [matrix.clone().requires_grad_() for matrix in layer.state_dict().values()]
    bags = functional.embedding_bag(indices[:, 2:6][is_item], second, lengths.cumsum(0) - lengths, mode=pooling)
    expected = torch.cat([second[indices[:, 0]], first[indices[:, 1]], bags, third[indices[:, 6]]], dim=1)
    actual, output_gradient = layer(indices), torch.randn(30, layer.width)
    assert_close(actual, expected)
    torch.autograd.backward([actual, expected], [output_gradient] * 2)
    layer.vectors.weight.data = layer.vectors.weight.grad.to_dense()
    assert_close(list(layer.state_dict().values()), [matrix.grad for matrix in matrices])


def test_training_drops_levels_by_count_and_keeps_padding():
    tables = [LevelTable(np.array([0, 1, 9]), 0, 2), LevelTable(np.array([0, 3, 5]), 2, 2)]
    layer = LevelEmbedding(tables, [EmbeddingInput(0, bag_size=3), EmbeddingInput(1)])
    dropped = layer.drop_levels(torch.tensor([[1, 2, PADDING_INDEX, 1]] * 10_000))
    rates = (dropped == torch.tensor([0, 0, PADDING_INDEX, 2])).float().mean(dim=0)
    assert rates.tolist() == pytest.approx([0.5, 0.1, 1, 0.25], abs=0.02)


def test_hash_embedding_matches_its_definition():
    layer = HashEmbedding(2, 50, 7, 3, [EmbeddingInput(1), EmbeddingInput(0), EmbeddingInput(1)])
    indices, weights, expected = torch.randint(50, (20, 3)), layer.state_dict(), []
    for table, ids in zip([1, 0, 1], indices.T):
        vectors = weights[f"{table}.vectors.weight"][to_bucket_pairs(ids.numpy(), 7)]
        importance = weights[f"{table}.importance.weight"][ids]
        expected += [torch.einsum("nk,nkd->nd", importance, vectors), importance]
    assert_close(layer(indices), torch.cat(expected, dim=1))


@pytest.mark.parametrize("class_counts", [(4, 4), (1, 300, 7, 65)])
@pytest.mark.parametrize("compute_losses", [ColumnHeads.compute_by_chunk, ColumnHeads.compute_by_column])
def test_column_heads_match_separate_classifiers(class_counts, compute_losses):
    layer = ColumnHeads(6, [np.ones(count) for count in class_counts], key_prefix="")
    heads = torch.nn.ModuleList(torch.nn.Linear(6, count) for count in class_counts)
    layer.load_state_dict(heads.state_dict())
    hidden = torch.randn(50, len(heads), 6, requires_grad=True)
    indices = torch.stack([torch.randint(count, (50,)) for count in class_counts], dim=1)
    columns = zip(heads, hidden.unbind(1), indices.T)
    losses = [functional.cross_entropy(head(state), target, reduction="none") for head, state, target in columns]
    actual, expected = compute_losses(layer, hidden, indices), torch.stack(losses, dim=1)
    assert_close(actual, expected)
    assert_close(torch.autograd.grad(actual.sum(), hidden), torch.autograd.grad(expected.sum(), hidden))


@pytest.mark.parametrize("device", DEVICES)
def test_table_updates_match_torch_adagrad(device):
    reference = torch.randn(40, 3, requires_grad=True)
    adagrad = TableAdagrad(reference.detach().clone().to(device))
    reference_optimizer = torch.optim.Adagrad([reference], 0.1, initial_accumulator_value=0.1)
    for row_count in (100, 0, 1, 30):
        rows, gradients = torch.randint(40, (row_count,)), torch.randn(row_count, 3)
        reference.grad = torch.zeros(40, 3).index_add(0, rows, gradients)
        reference_optimizer.step()
        adagrad.update_rows(rows.to(device), gradients.to(device))
        assert_close(adagrad.sum_by_repeated_row(rows.to(device), gradients.to(device)).cpu(), reference.grad[rows])
    assert_close(adagrad.table.cpu(), reference.detach())


@pytest.mark.parametrize("device", DEVICES)
def test_gradients_pass_through_the_backend_of_the_device(device, tmp_path):
    network = torch.nn.Sequential(torch.nn.Embedding(9, 3, sparse=True), torch.nn.Linear(3, 1)).to(device)
    reference, backend = deepcopy(network), choose_backend(("0",) if device == "cuda" else ())
    torch.distributed.init_process_group(backend, (tmp_path / "rendezvous").as_uri(), rank=0, world_size=1)
    try:
        optimizer = NetworkOptimizer(network, 0.1, is_distributed=True)
        trainer.run_step(network, optimizer, indices := torch.tensor([1, 5, 1], device=device))
    finally:
        torch.distributed.destroy_process_group()
    trainer.run_step(reference, NetworkOptimizer(reference, 0.1, is_distributed=False), indices)
    assert_close(network.state_dict(), reference.state_dict())


def fit_network(method, column_count, **params):
    random, columns = np.random.default_rng(0), [f"c{index}" for index in range(column_count)]
    rows = pd.DataFrame({name: random.integers(0, 3 + 40 * (index % 2), 200) for index, name in enumerate(columns)})
    stages = {"entity": EntityEmbeddingEncoder(), "hash": EntityEmbeddingEncoder(numFeatures=10)}
    stages |= {"denoising": DenoisingEncoder(), "cnn": ConvolutionalEncoder()}
    stages |= {name: AnomalyScorer(method=name) for name in ("conditional", "pairwise")}
    if method not in stages:
        rows = rows.map(lambda code: [code, code + 1]).assign(time=[[1, 2]] * 200)
        stages[method] = SequenceEncoder(method=method, labelCol=None if method == "gru" else "label")
    stage = stages[method].setParams(inputCols=columns, maxIter=1, batchSize=60, verbose=False, **params)
    return stage.fit(rows.assign(label=random.integers(0, 2, 200)))


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("method", METHODS[:-2])
def test_operation_count_of_a_step_is_independent_of_the_column_count(method, device, monkeypatch):
    operation_counts, run_step = [], trainer.run_step

    def profile_step(*arguments):
        with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profile:
            loss = run_step(*arguments)
        events = (event for event in profile.events() if event.name.startswith("aten::"))
        operation_counts.append(sum(not getattr(event.cpu_parent, "name", "").startswith("aten::") for event in events))
        return loss

    monkeypatch.setattr(trainer, "run_step", profile_step)
    for column_count in (2, 26):
        fit_network(method, column_count, device=device)
    assert operation_counts[-1] == pytest.approx(operation_counts[2], rel=0.1)


@requires_gpu
@pytest.mark.parametrize("method", [*METHODS, "cnn"])
def test_steps_do_not_synchronize_the_gpu(method, monkeypatch):
    iter_minibatches = trainer.Trainer._iter_minibatches

    def iter_without_synchronization(*arguments):
        torch.cuda.set_sync_debug_mode("error")
        yield from iter_minibatches(*arguments)
        torch.cuda.set_sync_debug_mode("default")

    monkeypatch.setattr(trainer.Trainer, "_iter_minibatches", iter_without_synchronization)
    try:
        assert len(fit_network(method, 3, device="cuda").history()) == 2
    finally:
        torch.cuda.set_sync_debug_mode("default")


def test_training_uses_the_cores_of_the_task(monkeypatch):
    original_count, thread_counts, run_step = torch.get_num_threads(), set(), trainer.run_step
    monkeypatch.setattr(local_dataset, "Worker", lambda: Worker(cpu_count=original_count + 1))
    monkeypatch.setattr(
        trainer, "run_step", lambda *step: thread_counts.add(torch.get_num_threads()) or run_step(*step)
    )
    fit_network("entity", 2)
    assert (thread_counts, torch.get_num_threads()) == ({original_count + 1}, original_count)
