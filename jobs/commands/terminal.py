"""Terminal output: the progress of each step, and the summary of a command."""

import logging
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

import pandas as pd
from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.table import Table

from ...models.core.errors import format_values
from ...models.runtime.drift import DriftReport
from ...models.runtime.model import Model
from ...models.runtime.summary import summarize_inputs, summarize_labels
from ..config.job_file import Input
from ..monitoring.checks import ColumnMetrics
from ..monitoring.metrics import Metrics

if TYPE_CHECKING:
    from ..readers.dataset import JobDataset
    from ..writers.destination import Destination

_MAX_COLUMN_COUNT = 30

logger = logging.getLogger(__name__)


class Terminal:
    def __init__(self, metrics: Metrics) -> None:
        self.metrics, self.start_time = metrics, time.perf_counter()
        # Column names and levels must not be parsed as markup.
        self.stdout = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        self.stderr = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)

    @contextmanager
    def track_step(self, timing_key: str, name: str) -> Iterator[Callable[[str], None]]:
        """Time and log a step. Yield a function that reports its progress."""
        columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
        start_time = time.perf_counter()
        logger.debug("%s", name)
        is_visible = self.stderr.is_terminal and logger.isEnabledFor(logging.INFO)
        try:
            with Progress(*columns, console=self.stderr, transient=True, disable=not is_visible) as bar:
                task = bar.add_task(name, total=None)
                yield lambda text: bar.update(task, description=text)
        finally:
            seconds, timings = time.perf_counter() - start_time, self.metrics.timings
            timings[timing_key] = round(timings.get(timing_key, 0) + seconds, 3)
        logger.info("%s (%.1f s)", name, seconds)

    def print_summary(
        self,
        location: Input,
        dataset: "JobDataset",
        model: Model,
        model_title: str,
        destination: "Destination | None",
        drift_report: DriftReport | None = None,
        column_metrics: Mapping[str, ColumnMetrics] = {},
    ) -> None:
        labels, row_count = summarize_labels(model.features), dataset.row_count
        lines = [("input", f"{location} ({dataset.description})"), ("rows", f"{row_count:,}")]
        lines += [("label", line) for line in labels]
        shifts = {name: values.label_shift for name, values in column_metrics.items()}
        lines += [("label", f"{name}: shift {shift:.3f}") for name, shift in shifts.items() if shift is not None]
        if labels and destination and row_count:
            match_rate = _count_matched_rows(model, drift_report) / row_count
            lines.append(("training", f"{match_rate:.1%} of rows matched as training rows and encoded out of sample"))
        if not drift_report and len(excluded := model.explain().query("encoders == ''")):
            lines.append(("left out", ", ".join(excluded["column"] + " (" + excluded["why"] + ")")))
        for name, classes in (drift_report.new_labels if drift_report else {}).items():
            if classes:
                lines.append(("warning", f"{name} has classes that were not seen during fit: {format_values(classes)}"))
        lines.append(("model", model_title))
        if destination:
            width = sum(output.layout.width for output in model.outputs)
            lines.append(("output", f"{destination.location} ({destination.format}, features: {width:,})"))
        lines.append(("time", f"{time.perf_counter() - self.start_time:.1f} s"))
        self.stdout.print(_create_column_table(model, column_metrics), "", sep="", soft_wrap=False)
        for key, text in lines:
            self.print_line(key, text)

    def print_line(self, key: str, text: str) -> None:
        self.stdout.print(f"{key:<9}{text}", style="yellow" if key == "warning" else None)

    def print_table(self, frame: pd.DataFrame, numeric_columns: Collection[str] = ()) -> None:
        table = Table(box=None, pad_edge=False)
        for title in frame.columns:
            table.add_column(title, justify="right" if title in numeric_columns else "left", overflow="fold")
        for row in frame.itertuples(index=False):
            table.add_row(*row)
        self.stdout.print(table, "", sep="", soft_wrap=False)


def _count_matched_rows(model: Model, drift_report: DriftReport | None) -> int:
    """Return the number of input rows that matched a training row. In a fit, an unmatched one fails the job."""
    if drift_report:
        return drift_report.matched_row_count or 0
    policies = filter(None, (feature.leakage_policy for feature in model.features))
    return next((policy.matcher.targets.row_count for policy in policies if policy.rows != "new"), 0)


def _create_column_table(model: Model, column_metrics: Mapping[str, ColumnMetrics]) -> Table:
    table = Table("column", "encoder", box=None, pad_edge=False)
    for title in ("levels", "width", *(["unseen", "missing", "shift"] if column_metrics else [])):
        table.add_column(title, justify="right")
    inputs = summarize_inputs(model.parts, model.features_by_part)
    lines = [(*line, column_metrics.get(line[1], ColumnMetrics())) for line in inputs]
    if len(lines) > _MAX_COLUMN_COUNT:
        lines.sort(key=lambda line: -(line[-1].unseen or 0))
    for name, column, levels, width, values in lines[:_MAX_COLUMN_COUNT]:
        drift = [(values.unseen, ".1%"), (values.missing, ".1%"), (values.shift, ".3f")] if column_metrics else []
        cells = ["" if value is None else format(value, spec) for value, spec in drift]
        table.add_row(column, name, levels, width, *cells)
    if len(lines) > _MAX_COLUMN_COUNT:
        table.add_row(f"and {len(lines) - _MAX_COLUMN_COUNT} more")
    return table
