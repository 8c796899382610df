"""A torch dataset that streams batches of written features."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import torch
from torch import distributed
from torch.utils.data import IterableDataset, get_worker_info

from ..core.errors import CatsparkError, format_values, prefix_errors
from ..core.filesystem import ArrowPath
from .ragged import RaggedTensor
from .row_groups import RowGroup, list_row_groups

_BUFFER_BYTES = 128 * 2**20
_SAMPLED_GROUP_COUNT, _SAMPLED_ROW_COUNT = 8, 1024


class FeatureDataset(IterableDataset):
    """Batches from a Parquet directory or a Delta table, as dicts of tensors. Load it with `batch_size=None`.

    Each row is yielded once per epoch, by one loader worker of one rank, and all ranks get the same number of batches.
    A column in `ragged` gives a `RaggedTensor`. By default, those are the columns whose lengths differ in a sample.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        columns: Sequence[str],
        batch_size: int = 1024,
        shuffle: bool = False,
        seed: int = 0,
        shapes: Mapping[str, Sequence[int]] | None = None,
        rank: int | None = None,
        world_size: int | None = None,
        ragged: Sequence[str] | None = None,
    ) -> None:
        """List the row groups at `path`. `rank` and `world_size` default to those of torch's process group."""
        directory = ArrowPath(os.fspath(path))
        is_distributed = distributed.is_available() and distributed.is_initialized()
        if not directory.list_names():
            raise CatsparkError(f"there are no features at {path}; check the path")
        self.columns, self.shapes = list(dict.fromkeys(columns)), dict(shapes or {})
        self.groups = list_row_groups(directory, self.columns)
        self.ragged = _find_ragged_columns(self.groups, self.columns) if ragged is None else list(ragged)
        if unknown_names := [name for name in self.ragged if name not in self.columns]:
            raise CatsparkError(f"ragged names {format_values(unknown_names)}; add them to columns")
        self.sizes = np.array([group.row_count for group in self.groups], int)
        self.batch_size, self.shuffle, self.seed = batch_size, shuffle, seed
        self.rank = (distributed.get_rank() if is_distributed else 0) if rank is None else rank
        self.world_size = world_size or (distributed.get_world_size() if is_distributed else 1)
        # Shared memory lets persistent loader workers observe `set_epoch`.
        self._epoch = torch.zeros((), dtype=torch.long).share_memory_()

    def set_epoch(self, epoch: int) -> None:
        """Set the epoch, which seeds the shuffle together with `seed`."""
        self._epoch.fill_(epoch)

    def __len__(self) -> int:
        """Return the number of batches per rank."""
        return math.ceil(self.sizes.sum() / (self.batch_size * self.world_size))

    def __iter__(self) -> Iterator[dict[str, torch.Tensor | RaggedTensor]]:
        info, batch_count = get_worker_info(), len(self)
        if not batch_count:
            return
        worker, worker_count = (info.id, info.num_workers) if info else (0, 1)
        first, last = batch_count * worker // worker_count, batch_count * (worker + 1) // worker_count
        batch_indices = self.rank * batch_count + np.arange(first, last + 1)
        offsets = batch_indices * self.sizes.sum() // (batch_count * self.world_size)
        tables = self._iter_buffers(offsets[0], offsets[-1])
        pending = self.groups[0].stored_schema.empty_table().rename_columns(self.columns)
        for start, stop in pairwise(offsets):
            while len(pending) < stop - start:
                pending = pa.concat_tables([pending, next(tables)])
            batch, pending = pending[: stop - start], pending[stop - start :]
            yield {name: self._convert_column(name, batch[name].combine_chunks()) for name in self.columns}

    def _iter_buffers(self, start: int, stop: int) -> Iterator[pa.Table]:
        """Yield rows `start` to `stop` of this epoch's order of row groups, shuffled per buffer if `shuffle`."""
        rng = np.random.default_rng([self.seed, int(self._epoch)])
        order = rng.permutation(len(self.groups)) if self.shuffle else np.arange(len(self.groups))
        buffered: list[pa.Table] = []
        for index, end in zip(order, self.sizes[order].cumsum()):
            first = end - self.sizes[index]
            if first < stop and end > start:
                rows = self.groups[index].read(self.columns)
                buffered.append(rows[max(start - first, 0) : stop - first])
            is_full = not self.shuffle or end >= stop or sum(table.nbytes for table in buffered) > _BUFFER_BYTES
            if buffered and is_full:
                table, buffered = pa.concat_tables(buffered), []
                yield table.take(rng.permutation(len(table))) if self.shuffle else table

    def _convert_column(self, name: str, values: pa.Array) -> torch.Tensor | RaggedTensor:
        with prefix_errors(f"column {name!r}"):
            if name in self.ragged:
                return _to_ragged_tensor(values)
            tensor = _to_tensor(values)
        return tensor.reshape(len(tensor), *self.shapes[name]) if name in self.shapes else tensor


def _is_list_type(dtype: pa.DataType) -> bool:
    return pa.types.is_list(dtype) or pa.types.is_large_list(dtype)


def _find_ragged_columns(groups: list[RowGroup], columns: list[str]) -> list[str]:
    """Return the list columns whose lengths differ among the first rows of some evenly spaced row groups."""
    sampled_groups, ragged_columns = groups[:: math.ceil(len(groups) / _SAMPLED_GROUP_COUNT) or 1], []
    for name, field in zip(columns, groups[0].stored_schema if groups else ()):
        if _is_list_type(field.type):
            heads = (group.read_head(field.name, _SAMPLED_ROW_COUNT) for group in sampled_groups)
            lengths = {length for head in heads for length in pc.list_value_length(head).unique().to_pylist()}
            ragged_columns += [name] * (len(lengths) > 1)
    return ragged_columns


def _to_ragged_tensor(lists: pa.Array) -> RaggedTensor:
    if not _is_list_type(lists.type):
        raise CatsparkError(f"{lists.type} values are not arrays; remove the column from ragged")
    offsets = np.append(0, pc.list_value_length(lists).fill_null(0).to_numpy().cumsum(dtype=np.int64))
    return RaggedTensor(_to_tensor(lists.flatten()), torch.from_numpy(offsets))


def _to_tensor(values: pa.Array) -> torch.Tensor:
    """Convert integers to int64 and other numbers to float32. Sparse vectors stay sparse."""
    dtype = values.type
    if pa.types.is_struct(dtype) and dtype.get_field_index("indices") >= 0:
        is_dense = values.field("indices").null_count == len(values)
        return _to_tensor(values.field("values")) if is_dense else _to_sparse_tensor(values)
    if _is_list_type(dtype):
        if values.null_count or len(widths := pc.list_value_length(values).unique()) > 1:
            raise CatsparkError("the rows differ in length; pad them, or name the column in ragged")
        items = _to_tensor(values.flatten())
        return items.reshape(len(values), widths[0].as_py() if len(widths) else 0, *items.shape[1:])
    if pa.types.is_integer(dtype) or pa.types.is_boolean(dtype):
        if values.null_count:
            raise CatsparkError("an integer tensor cannot hold null; drop those rows, or cast the column to double")
        return torch.tensor(values.cast(pa.int64()).to_numpy())
    if not (pa.types.is_floating(dtype) or pa.types.is_decimal(dtype)):
        raise CatsparkError(f"{dtype} values are not numeric; encode the column, or remove it from columns")
    return torch.tensor(values.cast(pa.float32(), safe=False).to_numpy(zero_copy_only=False))


def _to_sparse_tensor(vectors: pa.StructArray) -> torch.Tensor:
    """Return a sparse tensor. Spark's VectorAssembler mixes in dense rows, whose `indices` are null."""
    numbers, width = vectors.field("values"), pc.max(vectors.field("size")).as_py()
    rows = pc.list_parent_indices(numbers).to_numpy()
    positions = np.arange(len(rows)) - np.searchsorted(rows, rows)
    positions[vectors.field("indices").is_valid().to_numpy(False)[rows]] = vectors.field("indices").flatten()
    indices = torch.from_numpy(np.stack([rows, positions]))
    return torch.sparse_coo_tensor(indices, _to_tensor(numbers.flatten()), (len(vectors), width), check_invariants=True)
