"""The state and the steps that the commands share."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from ...models.base.plan import TransformPlan
from ...models.core.errors import prefix_errors
from ...models.core.filesystem import to_spark_path
from ...models.runtime.model import Model
from ...models.runtime.summary import summarize_inputs
from ..config.job_file import Input, Job
from ..monitoring.checks import ColumnMetrics, check_row_count
from ..monitoring.metrics import Metrics
from ..readers.dataset import JobDataset
from ..readers.delta_reader import verify_unchanged
from ..readers.events import open_events
from ..readers.read_schema import get_apply_read_schema
from ..readers.reader import Reader
from ..storage.lineage import Origin
from ..versioning.model_store import ModelStore, Version
from ..writers.commit_record import CommitRecord
from ..writers.destination import Destination
from ..writers.writer import compute_append_key
from .terminal import Terminal


@dataclass(frozen=True)
class JobContext:
    job: Job
    command: str
    terminal: Terminal
    reader: Reader
    store: ModelStore
    destination: Destination | None

    @property
    def metrics(self) -> Metrics:
        return self.terminal.metrics

    def format_title(self, number: int | None) -> str:
        return f"{self.job.model}, version {number}" if number else str(self.job.model)

    def load_version(self, number: int | None = None) -> Version:
        with self.terminal.track_step("load_model", "Loading the model"):
            version = self.store.load_version(number)
        self.record_version(version.model, version.number)
        return version

    def record_version(self, model: Model, number: int | None) -> None:
        self.metrics.model_version = number
        columns = self.metrics.columns
        for entry in columns.values():
            entry.pop("encoders", None)
        for encoder, column, level_count, _ in summarize_inputs(model.parts, model.features_by_part):
            entry = columns.setdefault(column, {})
            entry.setdefault("encoders", []).append(encoder)
            if level_count:
                entry["level_count"] = int(level_count.replace(",", ""))

    def check_row_count(self, row_count: int) -> None:
        """Record `row_count` in the metrics, and raise DataCheckError if it is below `check.minRows`."""
        self.metrics.row_count = row_count
        check_row_count(row_count, self.job.check)

    def record_metrics(self, row_count: int, column_metrics: Mapping[str, ColumnMetrics]) -> None:
        self.metrics.row_count = row_count
        for column, values in column_metrics.items():
            entries = {key: value for key, value in asdict(values).items() if value is not None}
            self.metrics.columns.setdefault(column, {}).update(entries)

    def read_as_fitted(
        self, location: Input, version: Version, counted: Sequence[Origin] = (), events: Input | None = None
    ) -> JobDataset:
        read_options = version.manifest.get("reading", {})
        with self.terminal.track_step("read", f"Reading {location}"):
            open_events(version.model.encoding, self.reader, read_options.get("events", {}), events)
            return self.reader.open(location, get_apply_read_schema(version.model, read_options), counted)

    def verify_input(self, location: Input, dataset: JobDataset) -> None:
        assert dataset.origin
        verify_unchanged(location, dataset.origin, self.store.session)

    def select_kept_columns(self, dataset: JobDataset, ignore_absent: bool) -> list[str]:
        if self.job.keep is None:
            return dataset.frame.columns
        with prefix_errors("keep"):
            names = [dataset.schema[name].name for name in self.job.keep if not ignore_absent or name in dataset.schema]
        return list(dict.fromkeys(names))

    def adapt_to_destination(self, model: Model) -> Model:
        """Return `model` with one output column per feature if the destination is CSV, which has no vector type."""
        is_csv = self.destination and self.destination.format == "csv"
        return model.withParams(outputType="columns") if is_csv else model

    def write_features(
        self,
        location: Input,
        dataset: JobDataset,
        model: Model,
        plan: TransformPlan,
        keep: list[str],
        record: CommitRecord,
    ) -> bool:
        """Encode `dataset` and commit it to the destination. Return False if the write repeats an append."""
        job, destination = self.job, self.destination
        assert destination and dataset.origin
        with prefix_errors(model.encoding.name):
            dataset.schema.check_names_unused(model.column_names)
        record.input = dataset.origin.model_dump(include={"place", "where", "table", "version"}, exclude_none=True)
        with self.terminal.track_step("write", f"Writing {destination.location}"):
            if destination.location.mode == "append":
                # The key excludes the version number, since a retry may load a newer version.
                settings = job.to_manifest() if self.command == "run" else job.apply and job.apply.modelVersion
                model_path = to_spark_path(self.store.directory).rstrip("/")
                record.appendKey = compute_append_key(dataset.frame, model_path, job.batch, settings)
            frame = dataset.encode(model, plan, keep)
            is_written = destination.write(frame, dataset.frame, record, lambda: self.verify_input(location, dataset))
        if not is_written:
            self.terminal.print_line("warning", f"{destination.location} already has these rows; nothing was written")
        self.metrics.changed = is_written
        return is_written
