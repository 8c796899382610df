"""The commands that change no model and write no features: explain, versions, compare and report."""

from io import StringIO

import pandas as pd
import pyarrow as pa
from pyarrow.fs import FileType
from pyspark.ml.linalg import VectorUDT

from ...encoders.engine.transport.columns import quote_name
from ...models.core.errors import CatsparkError
from ...models.core.filesystem import ArrowPath, StoragePath
from ...models.encodings import Table
from ...models.runtime.drift import DriftReport
from ...models.runtime.manifest import parse_encoding
from ...models.runtime.model import Model
from ..config.job_file import Job
from ..readers.dataset import JobDataset
from ..versioning.model_store import list_versions
from .report import render_report
from .terminal import Terminal

_LISTED_INPUT_KEYS = {"place", "where", "version", "batch", "rowCount"}
_RANKING_COLUMNS = {"encoder", "metric", "boosted", "boosted_spread", "linear", "linear_spread", "width", "seconds"}


def explain_model(job: Job, model: Model, terminal: Terminal) -> None:
    terminal.print_table(model.explain())
    if job.explain.output:
        keys = job.model_dump(include={"input", "model", "output", "keep"}, exclude_defaults=True)
        _write_file(job.explain.output, model.jobFile(**keys), None, terminal)


def show_versions(directory: StoragePath, terminal: Terminal) -> None:
    """List every version, oldest first, with the inputs that it added."""
    lineages = dict(sorted(list_versions(directory)))
    if not lineages:
        raise CatsparkError(f"there are no model versions at {directory.path}; check the path, or fit one first")
    lines, entries = [], []
    for number, lineage in lineages.items():
        counts = [origin.rowCount for origin in lineage.inputs]
        row_count = sum(filter(None, counts)) if counts and None not in counts else None
        inputs = "".join(origin.describe() for origin in lineage.inputs[-1:])
        if lineage.restoredVersion:
            inputs = f"as version {lineage.restoredVersion}"
        elif len(lineage.inputs) > 1:
            inputs = f"+ {inputs}"
        rows = "" if row_count is None else f"{row_count:,}"
        lines.append((str(number), lineage.createdAt or "", lineage.command or "", rows, inputs))
        entry = {"version": number, "created_at": lineage.createdAt, "command": lineage.command}
        origins = [origin.model_dump(include=_LISTED_INPUT_KEYS, exclude_none=True) for origin in lineage.inputs]
        entries.append(entry | {"restored_version": lineage.restoredVersion, "row_count": row_count, "inputs": origins})
    terminal.metrics.versions, terminal.metrics.model_version = entries, max(lineages)
    terminal.print_table(pd.DataFrame(lines, columns=["version", "created", "command", "rows", "input"]), ["rows"])


def compare_encoders(job: Job, dataset: JobDataset, terminal: Terminal) -> None:
    from ...models.runtime import comparison  # scikit-learn's learners are slow to import.

    table, settings = parse_encoding(job.to_manifest()), job.compare
    assert isinstance(table, Table)
    with terminal.track_step("sample", "Sampling"):
        sample = _sample_rows(dataset, settings.rows, table.seed)
    with terminal.track_step("compare", "Comparing") as set_status:
        ranking = comparison.rank_encoders(table, sample, settings.folds, lambda name: set_status(f"Comparing: {name}"))
    formatted = ranking[["encoder"]].copy()
    for learner in ("boosted", "linear"):
        means, spreads = (ranking[name].map("{:.4f}".format) for name in (learner, f"{learner}_spread"))
        formatted[f"{learner} {ranking['metric'][0]}"] = means + " ± " + spreads
    formatted["width"] = ranking["width"].map("{:,}".format)
    formatted["seconds"] = ranking["seconds"].map("{:.2f}".format)
    terminal.print_table(formatted, numeric_columns=formatted.columns[1:])
    terminal.metrics.row_count = dataset.row_count
    terminal.print_line("sample", f"{len(sample):,} of {dataset.row_count:,} rows, in {settings.folds} folds")
    if settings.output:
        _write_file(settings.output, ranking.to_json(orient="records", indent=1), "boosted_spread", terminal)


def write_report(job: Job, model: Model, title: str, drift_report: DriftReport | None, terminal: Terminal) -> None:
    path, ranking = job.report.comparison, None
    if not path and job.compare.output and ArrowPath(job.compare.output).list_names():
        path = job.compare.output
    if path:
        try:
            ranking = pd.read_json(StringIO(ArrowPath(path).read_text()))[sorted(_RANKING_COLUMNS)]
        except (ValueError, KeyError):
            raise CatsparkError(f"{path} contains no ranking; pass the output of `catspark compare`") from None
    _write_file(job.report.output, render_report(model, title, drift_report, ranking), "<title>catspark: ", terminal)


def _sample_rows(dataset: JobDataset, row_count: int, seed: int) -> pa.Table:
    fields = [field for field in dataset.frame.schema if not isinstance(field.dataType, VectorUDT)]
    frame, total = dataset.frame.select([quote_name(field.name) for field in fields]), dataset.row_count
    return (frame.sample(fraction=row_count / total, seed=seed) if total > row_count else frame).toArrow()


def _write_file(path: str, text: str, signature: str | None, terminal: Terminal) -> None:
    """Write `text` to `path`. Overwrite only a file that contains `signature`, since any other may be the user's."""
    file = ArrowPath(path)
    is_replaceable = signature and file.file_type == FileType.File and signature in file.read_text()
    if file.file_type != FileType.NotFound and not is_replaceable:
        raise CatsparkError(f"{path} exists already and will not be overwritten; choose another output, or remove it")
    file.write_text(text)
    terminal.print_line("output", path)
