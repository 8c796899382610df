"""`catspark update` and `catspark rollback`, which derive a version from an earlier one."""

from dataclasses import dataclass, replace

from ...models.runtime.updating import aggregate_new_rows, update_model
from ...models.statistics.base import Tables
from ...models.statistics.content_hashes import CellHashSample
from ..config.job_file import Input
from ..monitoring.checks import check_limits
from ..monitoring.drift import DriftMeasurement, list_label_columns, merge_samples
from ..readers.dataset import JobDataset
from ..readers.observed_dataset import ObservedDataset
from ..versioning import counted_rows
from ..versioning.counted_rows import CountedRows, HashedInput, RowComparison
from ..versioning.legacy_inputs import check_legacy_inputs
from ..versioning.model_store import ROW_HASHES, VALUE_SAMPLE, Version, list_versions
from .context import JobContext
from .fit_command import list_id_columns, list_input_columns


@dataclass(frozen=True)
class _NewRows:
    dataset: ObservedDataset
    tables: Tables
    """The model's statistics of these rows."""
    hashed: HashedInput


def run_update(context: JobContext, location: Input) -> None:
    job, terminal = context.job, context.terminal
    context.store.check_contents()
    # A concurrent update waits here, and then starts from this one's version.
    with context.store.lock() as writer:
        previous = context.load_version()
        dataset = context.read_as_fitted(location, previous, previous.lineage.inputs)
        counted = _load_counted_rows(previous, dataset)
        drift = DriftMeasurement(previous.model, previous.read_table(VALUE_SAMPLE), dataset.schema)
        with terminal.track_step("count", "Counting"):
            dataset, new_rows = _aggregate_input(context, previous, dataset, counted, drift)
        context.metrics.row_count = dataset.row_count if new_rows else 0
        if not new_rows:
            title = f"{context.format_title(previous.number)}: nothing is new"
            terminal.print_summary(location, dataset, previous.model, title, None)
            return
        observations, hashed = new_rows.dataset.get_observations(), new_rows.hashed
        drift_report, column_metrics = drift.compute_metrics(observations)
        context.record_metrics(dataset.row_count, column_metrics)
        check_limits(column_metrics, dataset.row_count, job.check, "update")
        context.verify_input(location, dataset)
        with terminal.track_step("save", "Saving"):
            model = update_model(previous.model, new_rows.tables)
            counted = counted.add_input(hashed.origin, hashed.rows, hashed.hash_limit)
            sample = merge_samples(drift.fitted_sample, observations.get(drift.value_sample.name))
            tables = {ROW_HASHES: counted.table, VALUE_SAMPLE: sample}
            lineage = counted.lineage.derive("update")
            context.metrics.changed = writer.add_version(model, previous.stage_manifest, lineage, tables)
    context.record_version(model, writer.number)
    title = context.format_title(writer.number)
    terminal.print_summary(location, dataset, model, title, None, drift_report, column_metrics)


def _load_counted_rows(version: Version, dataset: JobDataset) -> CountedRows:
    """Return the row hashes of `version`, or an empty set of hashes if it was saved without them."""
    if (table := version.read_table(ROW_HASHES)) is not None:
        return CountedRows(version.lineage, table)
    encoding = version.model.encoding
    inputs, labels = list_input_columns(encoding, dataset), list_label_columns(encoding, dataset.schema)
    selected = counted_rows.choose_hashed_columns(dataset, inputs, labels, list_id_columns(encoding))
    changes = {"hashedColumns": selected.hashedColumns, "hasIdentifier": selected.hasIdentifier}
    return CountedRows(version.lineage.model_copy(update=changes), counted_rows.EMPTY_HASH_TABLE)


def _aggregate_input(
    context: JobContext, previous: Version, dataset: JobDataset, counted: CountedRows, drift: DriftMeasurement
) -> tuple[JobDataset, _NewRows | None]:
    """Return the scanned dataset and its new rows, if any. Scan it again only if it includes counted rows."""
    job, hasher = context.job, counted.create_hasher(dataset, drift.converter)
    assert dataset.origin
    origin = dataset.origin.model_copy(update={"batch": job.batch})
    statistics = [*counted_rows.list_hash_statistics(hasher), CellHashSample(hasher), *drift.list_statistics()]
    observed = ObservedDataset.from_dataset(dataset, statistics)
    tables = aggregate_new_rows(previous.model, observed)
    hashed = HashedInput.from_observations(origin, counted.lineage, hasher, observed.get_observations())
    if not observed.row_count:
        if origin.since is None:  # A Delta table without new commits is a valid input.
            context.check_row_count(0)
        return observed, None
    if job.update.rows == "auto":
        if (repeated_rows := RowComparison(counted, hashed).find_counted_rows()) is None:
            return observed, None
        check_legacy_inputs(origin, counted.lineage.inputs, previous.model, tables)
        if repeated_rows.row_count:
            remainder = counted_rows.exclude_rows(dataset, hasher, repeated_rows)
            observed = ObservedDataset.from_dataset(remainder, drift.list_statistics())
            tables = aggregate_new_rows(previous.model, observed)
            observed.get_observations()
            hashed = replace(hashed, rows=hashed.rows.subtract(repeated_rows))
    elif any(hashed.origin.digest == other.digest and job.batch == other.batch for other in counted.lineage.inputs):
        return observed, None  # A retry adds nothing, even with update.rows set to new.
    hashed.origin.rowCount = observed.row_count
    return observed, _NewRows(observed, tables, hashed)


def run_rollback(context: JobContext, location: None) -> None:
    store, number = context.store, context.job.rollback.to
    store.check_contents()
    with store.lock() as writer:
        restored = context.load_version(number)
        newest_number, newest = next(list_versions(store.directory))
        if newest.restoredVersion != number:  # Otherwise this is a retry.
            tables = {name: restored.read_table(name) for name in (ROW_HASHES, VALUE_SAMPLE)}
            lineage, newest_number = restored.lineage.derive("rollback", restoredVersion=number), writer.number
            with context.terminal.track_step("save", "Saving"):
                context.metrics.changed = writer.add_version(restored.model, restored.stage_manifest, lineage, tables)
    context.record_version(restored.model, newest_number)
    context.terminal.print_line("model", f"{context.format_title(newest_number)}, equal to version {number}")
