"""Starting Spark for a command, and dispatching it."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from ...encoders.engine.transport.chunks import unwrap_executor_errors
from ...encoders.engine.transport.filesystem import resolve_path
from ...models.core.errors import CatsparkError
from ...models.core.filesystem import ArrowPath, to_local_path
from ...models.runtime.manifest import parse_encoding
from ..class_cache import CacheMode
from ..config.job_file import Input, Job, Output
from ..readers.events import list_event_locations
from ..readers.read_schema import get_fit_read_schema
from ..readers.reader import Reader, check_input_exists
from ..session import has_cluster, is_spark_provided, open_session
from ..storage.locations import check_no_overlap, is_small_input, may_be_delta
from ..versioning.model_store import ModelStore, create_scratch_name, find_prepared_output
from ..writers.writer import open_destination
from . import inspection
from .apply_command import run_apply, run_report
from .context import JobContext
from .fit_command import run_fit
from .terminal import Terminal
from .update_command import run_rollback, run_update


def _get_locations(command: str, job: Job) -> tuple[Input | None, Output | None]:
    """Return the input and the output of `command`, and raise if `job` lacks a key that it requires."""
    apply_locations = (job.apply.input, job.apply.output) if job.apply else (None, None)
    required_by_command: dict[str, dict[str, Any]] = {
        "run": {"input": job.input, "output": job.output},
        "fit": {"input": job.input},
        "update": {"input": job.update.input or job.input},
        "apply": {"apply.input": apply_locations[0], "apply.output": apply_locations[1]},
        "check": {"apply.input": apply_locations[0]},
        "rollback": {"rollback.to": job.rollback.to},
        "compare": {"input": job.input, "label": job.shared.get("labelCol")},
    }
    required = required_by_command.get(command, {})
    if command != "compare":
        required["model"] = job.model
    for key, value in required.items():
        if not value:
            flag = key.rpartition(".")[2]
            raise CatsparkError(f"`catspark {command}` needs the key {key} in the job file, or --{flag}")
    if command == "report":
        return job.report.input or apply_locations[0], None
    return required.get("input") or required.get("apply.input"), required.get("output") or required.get("apply.output")


def _run_compare(context: JobContext, location: Input) -> None:
    with context.terminal.track_step("read", f"Reading {location}"):
        dataset = context.reader.open(location, get_fit_read_schema(parse_encoding(context.job.to_manifest())))
    inspection.compare_encoders(context.job, dataset, context.terminal)


_HANDLERS: dict[str, Callable[[JobContext, Any], None]] = {
    "run": run_fit,
    "fit": run_fit,
    "apply": run_apply,
    "check": run_apply,
    "update": run_update,
    "rollback": run_rollback,
    "versions": lambda context, _: inspection.show_versions(context.store.directory, context.terminal),
    "explain": lambda context, _: inspection.explain_model(context.job, context.load_version().model, context.terminal),
    "compare": _run_compare,
    "report": run_report,
}


def run_command(command: str, job: Job, terminal: Terminal) -> None:
    terminal.metrics.model = job.model
    check_no_overlap(job)
    location, output = _get_locations(command, job)
    if location and not has_cluster(job.spark):
        check_input_exists(location)
    is_local_model = bool(job.model and to_local_path(job.model))
    prepared_output = find_prepared_output(ArrowPath(str(job.model))) if is_local_model else None
    if command == "versions" and is_local_model and not prepared_output and not has_cluster(job.spark):
        inspection.show_versions(ArrowPath(str(job.model)), terminal)
        return
    is_new_session = not is_spark_provided()
    with ExitStack() as cleanup, unwrap_executor_errors():
        with terminal.track_step("start_spark", "Starting Spark"):
            # An interrupted run is completed by consulting its output, which may be a Delta table.
            run_output = prepared_output if is_local_model else job.output
            locations = (location, output, run_output, *list_event_locations(job))
            use_delta = any(may_be_delta(candidate) for candidate in locations if candidate)
            is_short_lived = not location or is_small_input(location)
            # Only a command that writes features loads nearly all the classes that the others need.
            cache_mode: CacheMode = "create" if output else "read"
            session = cleanup.enter_context(open_session(job.spark, use_delta, is_short_lived, cache_mode))
        # Without a model, files are staged beside the input, where a cluster's executors can read them.
        store = ModelStore(resolve_path(job.model or f"{os.path.dirname(str(location))}/_catspark", session), session)
        if command != "compare":
            store.complete_interrupted_run()
        destination = open_destination(output, session) if output else None
        if destination:
            destination.check_writable(command)
        reader = Reader(session, cleanup, store.directory.child(create_scratch_name()), is_new_session)
        cleanup.callback(reader.scratch_root.delete)
        _HANDLERS[command](JobContext(job, command, terminal, reader, store, destination), location)
