"""Pretrained tables that only the executors read, and the kernels that look vectors up in them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...base.kernels import Block, Kernel
from ...core.arrays import factorize
from ...core.errors import CatsparkError
from ...core.filesystem import StoragePath
from ...core.levels import find_representative_indices
from ...data.batch import Batch, Join, RequiredInputs
from ...matching.row_matcher import TrainingRows
from .lookup import PaddedLookupKernel, PoolingKernel
from .table_source import TableSource

VectorKernel = PoolingKernel | PaddedLookupKernel


class RemoteEmbeddingTable(ABC):
    """A handle, stored among a model's tables, to the columns `key`, `level` and `vector`."""

    width: int

    @abstractmethod
    def collect(self) -> pa.Table: ...

    @abstractmethod
    def find_vector(self, levels: Sequence[str]) -> np.ndarray | None:
        """Return the vector of the first of the reserved `levels` that the table has."""

    @abstractmethod
    def compute_mean(self) -> np.ndarray: ...

    @abstractmethod
    def create_kernel(self, template: VectorKernel) -> Kernel:
        """Return `template`, whose table has only the unseen vector, as a kernel for this table."""


class RemoteTableOpener(ABC):
    """A path resolver that can leave a table to the executors."""

    @abstractmethod
    def open_embedding_table(
        self, source: TableSource, directory: StoragePath | None, max_rows: int | None, may_defer: bool
    ) -> RemoteEmbeddingTable | None:
        """Return a handle to a Parquet, Delta or catalog table, or None if the driver should read it.

        A table with over `max_rows` rows is joined. With `may_defer`, executors may read a smaller one from its files.
        """


@dataclass(frozen=True)
class DeferredLookupKernel:
    """Loads its table in each process at first use."""

    template: VectorKernel
    load_table: Callable[[], tuple[np.ndarray, np.ndarray]]
    """Returns the keys, and a writable matrix with a spare first row followed by the vector of each key."""

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.template.required_inputs

    @cached_property
    def _kernel(self) -> VectorKernel:
        return self.template.with_table(*self.load_table())

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        return self._kernel.encode(batch)


@dataclass(frozen=True)
class JoinedLookupKernel:
    """Builds a table for each batch from `join`, which lists the `key` and `vector` of each row's known items."""

    template: VectorKernel
    join: Join

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.template.required_inputs | RequiredInputs(joins=frozenset([self.join]))

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        if (entry_lists := batch.joined[self.join]).null_count:
            cause = f"the values of {self.join.column!r} changed between two reads of the frame"
            raise CatsparkError(f"{cause}; cache or checkpoint the frame before the lookup")
        entries, width = pc.list_flatten(entry_lists), self.template.vectors.values.shape[1]
        codes, keys = factorize(pc.struct_field(entries, "key").to_numpy())
        vectors = pc.struct_field(entries, "vector").take(find_representative_indices(codes)).flatten().to_numpy()
        values = np.concatenate([np.zeros(width, np.float32), vectors]).reshape(-1, width)
        return self.template.with_table(keys, values).encode(batch)
