"""The limits under `check`, and the default checks that reject an invalid input."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ...models.core.errors import CatsparkError, suggest_name
from ..config.job_file import Check
from .exit_status import DataCheckError

_INVALID_RATE, _MAX_EXPECTED_RATE, _MIN_ROW_COUNT = 0.95, 0.5, 10
_METRIC_BY_LIMIT = {"maxMissing": "missing", "maxUnseen": "unseen", "maxShift": "shift", "maxLabelShift": "label_shift"}


@dataclass
class ColumnMetrics:
    """The drift metrics of a column, with None where one does not apply. The fit predicts the `expected_` rates."""

    is_label: bool = False
    unseen: float | None = None
    expected_unseen: float | None = None
    missing: float | None = None
    expected_missing: float | None = None
    shift: float | None = None
    label_shift: float | None = None


def check_row_count(row_count: int, limits: Check) -> None:
    if row_count < limits.minRows:
        rows = f"{row_count:,} rows, and minRows is {limits.minRows:,}" if row_count else "no rows"
        raise DataCheckError(f"the check failed: the input has {rows}; correct it, or lower check.minRows")


def check_limits(metrics: Mapping[str, ColumnMetrics], row_count: int, limits: Check, command: str) -> None:
    """Raise DataCheckError if `metrics` exceed `limits`.

    Shift limits apply only to the command `check`, since a shifted input can still be encoded and counted.
    """
    check_row_count(row_count, limits)
    keys = _METRIC_BY_LIMIT if command == "check" else ("maxMissing", "maxUnseen")
    failures = [text for key in keys if row_count for text in _find_failures(metrics, row_count, limits, key, command)]
    if failures:
        raise DataCheckError(f"the check failed: {'; '.join(failures)}")


def _find_failures(
    metrics: Mapping[str, ColumnMetrics], row_count: int, limits: Check, key: str, command: str
) -> Iterator[str]:
    metric_name, limit = _METRIC_BY_LIMIT[key], getattr(limits, key)
    named_limits = {name.lower(): value for name, value in limit.items()} if isinstance(limit, dict) else {}
    for name in named_limits.keys() - {column.lower() for column in metrics}:
        raise CatsparkError(f"check.{key} names {name!r}, which is not checked; {suggest_name(name, metrics)}")
    if key == "maxLabelShift" and limit != {} and not any(values.is_label for values in metrics.values()):
        raise CatsparkError("check.maxLabelShift is set, but the model has no label; remove it, or fit with a label")
    for column, values in metrics.items():
        value = getattr(values, metric_name)
        column_limit = named_limits.get(column.lower()) if isinstance(limit, dict) else limit
        if key == "maxLabelShift" and values.is_label and column_limit is not None and value is None:
            if values.missing in (None, 1):
                yield f"the label {column!r} has no values, and maxLabelShift is {column_limit:g}"
                continue
            raise CatsparkError(f"check.{key} needs a sample of {column!r}, which the model lacks; fit or update it")
        if value is None:
            if column.lower() in named_limits and command == "check" and values.missing != 1:
                raise CatsparkError(f"check.{key} names {column!r}, which has no such metric; remove it")
            continue
        # Rows that are only encoded need no label.
        is_unlabeled = command == "check" and values.missing == 1 and column.lower() not in named_limits
        if values.is_label and (command == "apply" or is_unlabeled):
            continue
        if column_limit is not None:
            if value > column_limit:
                yield f"{column!r} has {value:.3g}, and {key} is {column_limit:g}"
        elif metric_name in ("missing", "unseen") and _exceeds_default_limit(values, metric_name, row_count):
            expected = getattr(values, f"expected_{metric_name}")
            remedy = f"to accept this, set check.{key}"
            yield f"{column!r} is {value:.0%} {metric_name}, where the fit predicts {expected:.0%} ({remedy})"


def _exceeds_default_limit(values: ColumnMetrics, metric_name: str, row_count: int) -> bool:
    rate, expected = getattr(values, metric_name), getattr(values, f"expected_{metric_name}")
    if metric_name == "unseen" and (values.missing or 0) >= _INVALID_RATE and values.expected_missing is not None:
        return False  # The check of the missing rate reports this column.
    is_unexpected = expected is not None and expected < _MAX_EXPECTED_RATE
    return row_count >= _MIN_ROW_COUNT and rate >= _INVALID_RATE and is_unexpected
