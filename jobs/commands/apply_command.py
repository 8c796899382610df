"""`catspark apply`, `check` and `report`, which compare an input with a saved model."""

from ...models.core.errors import CatsparkError
from ..config.job_file import Input
from ..monitoring.checks import check_limits
from ..monitoring.drift import DriftMeasurement
from ..readers.observed_dataset import ObservedDataset
from ..versioning.model_store import VALUE_SAMPLE, find_version_before
from ..writers.commit_record import CommitRecord
from . import inspection
from .context import JobContext


def run_apply(context: JobContext, location: Input) -> None:
    """Check the input against the model, and encode it if `context` has a destination."""
    job, terminal, settings = context.job, context.terminal, context.job.apply
    assert settings
    if settings.before and settings.modelVersion:
        raise CatsparkError("apply.before and apply.modelVersion both select the model version; set only one")
    number = find_version_before(context.store.directory, settings.before) if settings.before else settings.modelVersion
    version = context.load_version(number)
    model = context.adapt_to_destination(version.model)
    model = model.withParams(rows=settings.rows) if settings.rows else model
    dataset = context.read_as_fitted(location, version, events=settings.events)
    keep = context.select_kept_columns(dataset, ignore_absent=True)
    with terminal.track_step("check", "Comparing with the fit"):
        plan = model.build_plan(dataset.schema, dataset.scan)
        drift = DriftMeasurement(model, version.read_table(VALUE_SAMPLE), dataset.schema, plan)
        dataset = ObservedDataset.from_dataset(dataset, drift.list_statistics())
        drift_report, column_metrics = drift.compute_metrics(dataset.get_observations())
    context.record_metrics(dataset.row_count, column_metrics)
    title = context.format_title(version.number)
    if not context.destination:
        terminal.print_summary(location, dataset, model, title, None, drift_report, column_metrics)
    check_limits(column_metrics, dataset.row_count, job.check, context.command)
    if context.destination:
        record = CommitRecord(command="apply", model=job.model, version=version.number, modelId=version.lineage.id)
        context.write_features(location, dataset, model, plan, keep, record)
        terminal.print_summary(location, dataset, model, title, context.destination, drift_report, column_metrics)


def run_report(context: JobContext, location: Input | None) -> None:
    job = context.job
    version = context.load_version(job.apply.modelVersion if job.apply else None)
    drift_report = None
    if location:
        dataset = context.read_as_fitted(location, version)
        drift = DriftMeasurement(version.model, version.read_table(VALUE_SAMPLE), dataset.schema)
        dataset = ObservedDataset.from_dataset(dataset, drift.list_statistics())
        with context.terminal.track_step("check", "Comparing with the fit"):
            drift_report, column_metrics = drift.compute_metrics(dataset.get_observations())
        context.record_metrics(dataset.row_count, column_metrics)
    inspection.write_report(job, version.model, context.format_title(version.number), drift_report, context.terminal)
