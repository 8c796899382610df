"""Time-ordered encoding: each row, whether or not it is a training row, is encoded from the labels of earlier rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa

from ..base.kernels import Block
from ..base.recency import Recency
from ..base.window_index import RunningAggregates, WindowIndex
from ..core.errors import CatsparkError
from ..core.hashing import compute_digest
from ..core.monoids import SUMS
from ..core.timeline import factorize_by_time
from ..data.batch import Batch, RequiredInputs
from ..data.datetimes import TimeColumn
from ..data.schema import Schema
from ..matching.level_samples import LevelSample, LevelSource
from ..matching.row_ids import RowIds
from ..matching.row_keys import RowKey
from ..matching.row_matcher import EditDetector, Matcher, TrainingRows
from ..matching.training_rows import RowMode, build_level_samples, check_frame
from ..statistics.base import Scan, Statistic
from ..statistics.cells import merge_cells
from ..statistics.labels import Label, LabelSummary
from ..statistics.targets import Targets, Totals
from .hierarchical_kernel import HierarchicalKernel
from .level_sums import LevelLabelSums
from .level_tree import NodeSums


@dataclass(frozen=True)
class TemporalCrossFit:
    """The `CrossFit` that partitions label sums by time, and therefore needs no row ids."""

    label: Label
    time_column: TimeColumn

    @cached_property
    def name(self) -> str:
        time = self.time_column
        time_zone = [time.time_zone] if time.time_zone else []
        return compute_digest(self.label.name, time.column, time.time_format, time.is_number, *time_zone)

    def get_statistics(self) -> list[Statistic]:
        return [LabelSummary(self.label)]

    @cached_property
    def sum_inputs(self) -> RequiredInputs:
        return self.label.required_inputs | self.time_column.required_inputs


@dataclass(frozen=True)
class TemporalSums(NodeSums):
    """Label sums grouped by node `key` and `time`."""

    cross_fit: TemporalCrossFit

    is_keyed = True

    @property
    def max_pending_rows(self) -> int:
        """The merge threshold, which is high because pairs of level and time seldom repeat."""
        return 4_000_000

    def summarize(self, batch: Batch) -> pa.Table:
        time_column, labeled_rows = self.cross_fit.time_column, self.cross_fit.label.read(batch)
        times = time_column.read(batch)
        if np.isnan(times[labeled_rows.rows]).any():
            raise CatsparkError(f"timeCol {time_column.column!r} is null in a labeled row; fill or drop that row")
        if self.tree.is_flat:
            keys = batch.get_keys(self.tree.column)
        else:
            row_indices, keys = self.tree.get_keys(batch)
            times, labeled_rows = times[row_indices], labeled_rows.expand_to_items(row_indices, batch.size)
        keys, times, codes = keys[labeled_rows.rows], times[labeled_rows.rows], np.zeros(len(keys), np.intp)
        codes[labeled_rows.rows], indices = factorize_by_time(keys, times)
        _, sums = labeled_rows.sum_by_group(codes, len(indices))
        return pa.table({"key": keys[indices], "time": times[indices], **sums})

    def merge(self, parts: pa.Table) -> pa.Table:
        return merge_cells(parts)


@dataclass(frozen=True)
class TemporalRowMatcher:
    """The `MatcherFactory` that identifies training rows by their time."""

    cross_fit: TemporalCrossFit
    targets: Targets
    level_sources: list[LevelSource]
    max_time: float
    """The latest time in the training data."""
    is_time_required: bool
    """Whether new rows need a time too, because there is a window or a half-life."""

    @property
    def name(self) -> str:
        """A name in the format of `TrainingRowMatcher.name`, with an empty row key, no sample and no frozen state."""
        row_ids = RowIds(self.cross_fit.label, RowKey(()), None, (), ())
        name = repr((self.cross_fit.name, row_ids.name, self.targets.target_classes, None, False))
        return name + "/windowed" * self.is_time_required

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.cross_fit.sum_inputs

    @cached_property
    def _level_samples(self) -> list[LevelSample]:
        return build_level_samples(self.level_sources, self.targets)

    def create_training_matcher(self) -> Matcher:
        return TimeMatcher(self.name, self.cross_fit.time_column, self.max_time)

    def create_matcher(self, schema: Schema, rows: RowMode, scan: Scan, is_fitted_frame: bool) -> Matcher | None:
        column = self.cross_fit.time_column.column
        if self.is_time_required and column not in schema:
            raise CatsparkError(
                f"the frame lacks timeCol {column!r}, which window and halfLife require; add the column"
            )
        if rows == "new":
            return None
        if rows == "auto" and column not in schema and self.cross_fit.label.column not in schema:
            return check_frame(None, EditDetector([], self._level_samples, None, [], [column]), scan)
        if column not in schema:
            raise CatsparkError(
                f"the frame lacks timeCol {column!r}, so its rows would see later labels; "
                "add the column, or set rows='new' if the rows are later than the fit"
            )
        return self.create_training_matcher()


@dataclass(frozen=True)
class TimeMatcher:
    """Matches every row whose time is at most `max_time`."""

    name: str
    time_column: TimeColumn
    max_time: float

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.time_column.required_inputs

    def find_rows(self, batch: Batch) -> TrainingRows:
        return TrainingRows(batch, self.time_column.read(batch) <= self.max_time)


@dataclass(frozen=True)
class TemporalView:
    """The `TotalsView` that gives the label totals of a level within each row's time window."""

    index: WindowIndex
    running_totals: RunningAggregates
    """The fields are the weight and then the sum of each target."""

    @classmethod
    def from_sums(cls, level_sums: LevelLabelSums, recency: Recency) -> Self:
        times, cells = level_sums.sums["time"].to_numpy(), level_sums.cell_totals
        index, order = WindowIndex.from_cells(recency, level_sums.indices, times, len(level_sums.totals.weight))
        return cls(
            index, index.accumulate(SUMS, np.stack([field.take(order) for field in (cells.weight, *cells.sums.T)]))
        )

    def get_totals(self, indices: np.ndarray, row_indices: np.ndarray, training_rows: TrainingRows) -> Totals:
        return self.sum_windows(indices, self.index.read_cutoffs(training_rows.batch)[row_indices])

    def sum_windows(self, indices: np.ndarray, cutoffs: np.ndarray) -> Totals:
        sums = self.running_totals.get_sums(self.index.find_ranges(indices, cutoffs))
        return Totals(sums[0], sums[1:].T)


@dataclass(frozen=True)
class TemporalKernel:
    """Encodes every row from the labels in its time window. `kernel.view` must be `view`."""

    kernel: HierarchicalKernel
    view: TemporalView

    @property
    def required_inputs(self) -> RequiredInputs:
        reader = self.kernel.level_index if self.kernel.tree.is_flat else self.kernel.tree
        return reader.required_inputs | self.view.index.recency.time_column.required_inputs

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        kernel = self.kernel
        if not kernel.tree.is_flat:
            return kernel.encode(batch, TrainingRows(batch, np.ones(batch.size, bool)))
        # Keys are cheaper than text to transfer and to look up.
        totals = self.view.sum_windows(kernel.level_index.get_indices(batch), self.view.index.read_cutoffs(batch))
        return kernel.link(kernel.shrinkages[0](totals))
