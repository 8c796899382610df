"""The `catspark` command."""

import argparse
import logging
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version

from ..models.core.errors import require_module
from .commands.terminal import Terminal
from .config.job_file import read_job
from .monitoring.exit_status import ExitStatus, classify_failure
from .monitoring.metrics import Metrics, check_metrics_path

logger = logging.getLogger(__name__)

COMMANDS = {
    "run": "fit, save a new version of the model, and write the features",
    "fit": "fit and save a new version of the model",
    "apply": "encode apply.input with the saved model",
    "check": "compare apply.input with the training data, and fail if a limit under check is exceeded",
    "update": "add new rows to the saved model, as a new version with the same layout",
    "versions": "list the versions of the model, with their dates and inputs",
    "rollback": "add a new version of the model that equals an earlier one",
    "explain": "show each column's encoders and the reason; with --output, write them as a job file",
    "compare": "rank encoders for the input by cross-validated scores on a sample",
    "report": "write one HTML page about the saved model; with an input, it shows drift too",
}
_FLAG_HELP = {
    "input": "a file, a directory or a glob pattern",
    "model": "the directory of the model versions",
    "output": "the output path",
    "label": "the column to predict",
    "id": "a column that identifies rows",
    "downstream": "the kind of model to choose encoders for: trees, linear or neural",
    "comparison": "the output of compare",
    "to": "the number of the version to restore",
    "set": "override a key, as in input.path=today.csv",
}
_LOG_LEVELS = ["DEBUG", "INFO", "WARNING", "ERROR"]
_FIT_KEYS = ("label", "id", "downstream")
_FLAG_KEYS_BY_COMMAND = {
    "run": ("input", "model", "output", *_FIT_KEYS),
    "fit": ("input", "model", *_FIT_KEYS),
    "apply": ("apply.input", "model", "apply.output"),
    "check": ("apply.input", "model"),
    "update": ("update.input", "model"),
    "versions": ("model",),
    "rollback": ("model", "rollback.to"),
    "explain": ("model", "explain.output"),
    "compare": ("input", "compare.output", "label", "id"),
    "report": ("model", "report.input", "report.output", "report.comparison"),
}


def _create_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("catspark", description="Categorical columns to model-ready features on Spark.")
    parser.add_argument("--version", action="version", version=f"catspark {version('catspark')}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        command.add_argument("job", nargs="?", metavar="JOB.yaml", help="the job file; flags override its keys")
        for key in _FLAG_KEYS_BY_COMMAND[name]:
            flag = key.rpartition(".")[2]
            command.add_argument(f"--{flag}", dest=key, metavar=flag.upper(), help=_FLAG_HELP[flag])
        command.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help=_FLAG_HELP["set"])
        command.add_argument("--metrics", metavar="FILE", help="write row counts, timings and column metrics as JSON")
        command.add_argument("--log-level", type=str.upper, choices=_LOG_LEVELS, help="by default INFO")
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. Return on success and raise on failure, since Databricks treats any exit as a failure."""
    options = _create_parser().parse_args(arguments)
    metrics, metrics_path = Metrics(command=options.command), None
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")  # The APIs used here work.
    with _configure_logging(options.log_level):
        try:
            if options.metrics is not None:
                check_metrics_path(options.metrics)
                metrics_path = options.metrics
            job = read_job(options.job, options.set, _collect_flag_values(options))
            require_module("pyspark", "spark")
            from .commands.runner import run_command

            run_command(options.command, job, Terminal(metrics))
            if metrics_path:
                metrics.write_file(metrics_path)
        except (Exception, KeyboardInterrupt) as error:
            failure = classify_failure(error)
            if failure.status == ExitStatus.INTERNAL_ERROR or logger.isEnabledFor(logging.DEBUG):
                logger.exception("The command %s failed", options.command)
            try:
                if metrics_path:
                    metrics.write_file(metrics_path, failure.status, failure.message)
            except OSError as metrics_error:
                logger.warning("Cannot write %s: %s", metrics_path, metrics_error)
            logger.error("%s", failure)
            raise failure from error


@contextmanager
def _configure_logging(level: str | None) -> Iterator[None]:
    """Log to stderr, unless the calling program has configured a handler."""
    package_logger, handler = logging.getLogger("catspark"), logging.StreamHandler()
    previous_level = package_logger.level
    package_logger.setLevel(level or previous_level or logging.INFO)
    if not package_logger.hasHandlers():
        package_logger.addHandler(handler)
    try:
        yield
    finally:
        package_logger.removeHandler(handler)
        package_logger.setLevel(previous_level)


def _collect_flag_values(options: argparse.Namespace) -> dict[str, str]:
    """Return the flag values by dotted key. A location flag sets only `path`, and preserves the sibling keys."""
    values = {key: getattr(options, key) for key in _FLAG_KEYS_BY_COMMAND[options.command]}
    is_location_key = re.compile(r"(.*\.)?input|(apply\.)?output").fullmatch
    return {f"{key}.path" if is_location_key(key) else key: value for key, value in values.items() if value is not None}
