"""The Arrow-in, Arrow-out function that Spark executors and local scoring both run."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import accumulate, islice
from typing import Protocol, Self

import pyarrow as pa

from ..data.batch import Batch, Join, RequiredInputs
from ..matching.row_matcher import Matcher, TrainingRows
from ..statistics.converter import InputConverter
from .distributed_table import CollectedLevels
from .kernels import Block, Kernel
from .outputs import Layout


class Runnable(Protocol):
    @property
    def required_inputs(self) -> RequiredInputs: ...

    @property
    def values_per_row(self) -> int:
        """The approximate number of values in memory per row, which bounds the batch size."""

    def run(self, batch: Batch) -> list[pa.Array]: ...


@dataclass(frozen=True)
class MatchingKernel:
    """A kernel for training rows, with the matcher that finds those rows in a batch."""

    kernel: Kernel
    matcher: Matcher

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.kernel.required_inputs | self.matcher.required_inputs

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        return self.kernel.encode(batch, batch.get_or_compute(id(self.matcher), lambda: self.matcher.find_rows(batch)))


@dataclass(frozen=True)
class TransformPlan:
    kernels: list[Kernel]
    layouts: list[Layout]
    converter: InputConverter
    collected_levels: Mapping[Join, CollectedLevels] = field(default_factory=dict)
    """The joins that the plan performs itself."""

    @property
    def required_inputs(self) -> RequiredInputs:
        inputs = RequiredInputs.union(kernel.required_inputs for kernel in self.kernels)
        keys = inputs.keys.union(join.column for join in self.collected_levels)
        inputs = replace(inputs, keys=keys, joins=inputs.joins.difference(self.collected_levels))
        return self.converter.convert_required_inputs(inputs)

    def collect_levels(self, max_bytes: int) -> Self:
        """Return a plan that holds the levels of as many joins as fit in `max_bytes`, so that they need no shuffle."""
        joins = sorted(self.required_inputs.joins, key=lambda join: (join.indexed_levels.byte_count, join.column))
        totals = accumulate(join.indexed_levels.byte_count for join in joins)
        levels = {join: join.indexed_levels.collect() for join, total in zip(joins, totals) if total <= max_bytes}
        return replace(self, collected_levels=levels)

    @property
    def values_per_row(self) -> int:
        return sum(layout.values_per_row for layout in self.layouts)

    def compute_blocks(self, batch: Batch) -> list[Block]:
        batch = self.converter.convert_batch(batch)
        if self.collected_levels:
            structs = {j: levels.find_structs(batch.get_keys(j.column)) for j, levels in self.collected_levels.items()}
            batch = replace(batch, joined={**batch.joined, **structs})
        return batch.map_items(lambda kernel: kernel.encode(batch), self.kernels)

    def run(self, batch: Batch) -> list[pa.Array]:
        blocks = iter(self.compute_blocks(batch))
        return [array for layout in self.layouts for array in layout.to_arrow([*islice(blocks, layout.feature_count)])]
