"""`catspark fit` and `catspark run`."""

from ...encoders import TableEncoderModel
from ...models.base.encoding import Encoding
from ...models.core.errors import CatsparkError
from ...models.encodings import Table
from ...models.runtime.fitting import fit
from ...models.runtime.manifest import add_selected_encoders, parse_encoding
from ...models.runtime.model import Model
from ...models.runtime.updating import refit
from ...models.statistics.converter import InputConverter
from ...models.statistics.row_samples import ValueSample, get_column_kinds
from ..config.job_file import Input
from ..monitoring.drift import list_label_columns
from ..monitoring.exit_status import DataCheckError
from ..readers.dataset import JobDataset
from ..readers.events import open_events
from ..readers.observed_dataset import ObservedDataset
from ..readers.read_schema import get_fit_read_schema
from ..versioning import counted_rows
from ..versioning.model_store import ROW_HASHES, VALUE_SAMPLE
from ..writers.commit_record import CommitRecord
from .context import JobContext


def run_fit(context: JobContext, location: Input) -> None:
    job, terminal, store = context.job, context.terminal, context.store
    store.check_contents()
    encoding = parse_encoding(manifest := job.to_manifest())
    # On the first run there is no layout to keep.
    previous = context.load_version() if job.keepLayout and store.find_newest_number() else None
    with terminal.track_step("read", f"Reading {location}"):
        dataset = context.reader.open(location, get_fit_read_schema(encoding))
        dataset.read_options["events"] = open_events(encoding, context.reader, {})
    keep = context.select_kept_columns(dataset, ignore_absent=False)

    inputs, labels = list_input_columns(encoding, dataset), list_label_columns(encoding, dataset.schema)
    hashed_columns = counted_rows.choose_hashed_columns(dataset, inputs, labels, list_id_columns(encoding))
    counted = counted_rows.CountedRows(hashed_columns, counted_rows.EMPTY_HASH_TABLE)
    hasher = counted.create_hasher(dataset, InputConverter())
    sample = ValueSample(get_column_kinds(dataset.schema, [*inputs, *labels]))
    dataset = ObservedDataset.from_dataset(dataset, [*counted_rows.list_hash_statistics(hasher), sample])
    with terminal.track_step("fit", "Fitting"):
        try:
            new_encoding = encoding if job.encoders else None
            model = refit(previous.model, dataset, new_encoding) if previous else fit(encoding, dataset)
        except CatsparkError as error:
            if "no rows" in str(error) and not dataset.row_count:
                context.check_row_count(0)
            raise
        observations = dataset.get_observations()
    context.check_row_count(dataset.row_count)
    _check_label_case(model)
    context.verify_input(location, dataset)

    assert dataset.origin
    origin = dataset.origin.model_copy(update={"batch": job.batch, "rowCount": dataset.row_count})
    hashed = counted_rows.HashedInput.from_observations(origin, counted.lineage, hasher, observations)
    counted = counted.add_input(hashed.origin, hashed.rows, hashed.hash_limit)
    lineage = counted.lineage.derive(context.command, layoutThrough=[previous.lineage.last_batch] if previous else [])
    tables = {ROW_HASHES: counted.table, VALUE_SAMPLE: observations.get(sample.name)}
    stage_manifest = TableEncoderModel.from_manifest(add_selected_encoders(manifest, model.encoding)).to_manifest()
    output_model = context.adapt_to_destination(model)

    def write_output() -> bool:
        if not context.destination:
            return True
        record = CommitRecord(command="run", model=job.model, version=writer.number, modelId=lineage.id, id=lineage.id)
        plan = output_model.build_plan(dataset.schema, dataset.scan, is_fit_frame=True)
        return context.write_features(location, dataset, output_model, plan, keep, record)

    # The lock spans both commits, so that overlapping runs publish outputs and versions in the same order.
    with store.lock() as writer:
        stage_manifest = {"reading": dataset.read_options} | stage_manifest
        is_added = writer.add_version(model, stage_manifest, lineage, tables, context.destination, write_output)
        context.metrics.changed = is_added
        number = writer.number if is_added else store.find_newest_number()
    context.record_version(model, number)
    terminal.print_summary(location, dataset, output_model, context.format_title(number), context.destination)


def list_input_columns(encoding: Encoding, dataset: JobDataset) -> list[str]:
    """Return the columns that the encoders read or, with automatic selection, may read."""
    schema = dataset.schema
    excluded = {name.lower() for name in (*list_label_columns(encoding, schema), *list_id_columns(encoding))}
    names = get_fit_read_schema(encoding).required_columns
    if isinstance(encoding, Table) and not encoding.encoders and not encoding.inputCols:
        candidates = [field.name for field in schema.get_identifying_fields()]
        names = [*names, *counted_rows.select_readable_columns(dataset, candidates)]
    return list(dict.fromkeys(schema[name].name for name in names if name in schema and name.lower() not in excluded))


def list_id_columns(encoding: Encoding) -> list[str]:
    return [name for part in (encoding, *encoding.get_parts()) for name in getattr(part, "idCols", None) or []]


def _check_label_case(model: Model) -> None:
    """Raise DataCheckError if two classes of a label differ only in letter case."""
    for policy in (feature.leakage_policy for feature in model.features if feature.leakage_policy):
        label = policy.matcher.cross_fit.label.column
        classes: dict[str, str] = {}
        for name in policy.matcher.targets.classes:
            if (other := classes.setdefault(name.casefold(), name)) != name:
                raise DataCheckError(f"the label {label!r} has both {other!r} and {name!r}; spell each class one way")
