"""Drift metrics and the limits under `check`, without Spark."""

import numpy as np
import pandas as pd
import pytest
from helpers import PartitionedDataset, fit_locally
from synthetic_data import create_day

from catspark import CountEncoder, HashingEncoder, TableEncoder, TargetEncoder
from catspark.jobs.config.job_file import Check
from catspark.jobs.monitoring.checks import check_limits
from catspark.jobs.monitoring.drift import DriftMeasurement
from catspark.jobs.monitoring.exit_status import DataCheckError
from catspark.models.statistics.content_hashes import RowDigest, RowHasher
from catspark.models.statistics.row_samples import get_column_kinds


@pytest.fixture(scope="module")
def measure_drift():
    encoders = [TargetEncoder(inputCol="shop"), CountEncoder(inputCol="session"), HashingEncoder(inputCol="city")]
    model = fit_locally(TableEncoder(encoders=encoders, numericCols=["price"], outputCol="x"), create_day(0))

    def scan_rows(rows, fitted_sample):
        dataset = PartitionedDataset(rows, 3)
        drift = DriftMeasurement(model, fitted_sample, dataset.schema)
        return drift, dataset.scan(drift.list_statistics())

    drift, tables = scan_rows(create_day(0), None)
    fitted_sample = tables[drift.value_sample.name]

    def compute_metrics(rows):
        drift, tables = scan_rows(rows, fitted_sample)
        return drift.compute_metrics(tables)[1]

    return compute_metrics


def compute_psi(before, after):
    return sum((b - a) * np.log(b / a) for a, b in zip(before, after))


def test_shift_metrics_match_psi_and_enforce_limits(measure_drift):
    rows = create_day(1)
    stable_metrics = measure_drift(rows)
    assert max(stable_metrics["price"].shift, stable_metrics["city"].shift, stable_metrics["label"].label_shift) < 0.02
    check_limits(stable_metrics, len(rows), Check(maxShift=0.1, maxLabelShift=0.1, maxMissing=0), "check")

    rows["price"] = 40 + (rows["price"] - 40) ** 0.5
    rows["city"] = np.where(rows["id"] % 2, "u", rows["city"])
    column_metrics = measure_drift(rows.assign(label=1 - rows["label"], shop=rows["shop"].where(rows["id"] % 4 > 0)))
    assert column_metrics["label"].label_shift == pytest.approx(compute_psi([0.8, 0.2], [0.2, 0.8]), rel=0.01)
    assert column_metrics["price"].shift == pytest.approx(compute_psi([0.1] * 10, np.arange(1, 20, 2) / 100), rel=0.15)
    assert column_metrics["city"].shift == pytest.approx(compute_psi([1 / 6] * 6, [7 / 12] + [1 / 12] * 5), rel=0.15)
    assert column_metrics["shop"].missing == 0.25
    for limits, message in [
        (Check(maxLabelShift=0.25), r"'label' has 1.66, and maxLabelShift is 0.25"),
        (Check(maxShift={"price": 0.25}), r"'price' has [\d.]+, and maxShift is 0.25"),
        (Check(maxMissing=0.2), r"'shop' has 0.25, and maxMissing is 0.2"),
    ]:
        with pytest.raises(DataCheckError, match=message):
            check_limits(column_metrics, len(rows), limits, "check")
    with pytest.raises(DataCheckError, match="the label 'label' has no values"):
        check_limits(measure_drift(rows.drop(columns="label")), len(rows), Check(maxLabelShift=1), "check")


@pytest.mark.parametrize("command", ["apply", "check", "update"])
@pytest.mark.parametrize(
    ("change", "message", "override"),
    [
        (lambda rows: rows[:0], "the input has no rows", {"minRows": 0}),
        (lambda rows: rows.assign(shop=rows["shop"].str.upper()), "'shop' is 100% unseen", {"maxUnseen": {"shop": 1}}),
        (lambda rows: rows.assign(shop=None), "'shop' is 100% missing", {"maxMissing": 1}),
        (lambda rows: rows.assign(price=np.nan), "'price' is 100% missing", {"maxMissing": {"price": 1}}),
    ],
)
def test_invalid_input_fails_unless_limit_allows_it(measure_drift, command, change, message, override):
    # Every session is unseen too, as the fit predicts.
    column_metrics = measure_drift(rows := change(create_day(1, 100)))
    with pytest.raises(DataCheckError, match=f"^the check failed: {message}[^;]*(; correct it.*)?$"):
        check_limits(column_metrics, len(rows), Check(), command)
    check_limits(column_metrics, len(rows), Check(**override), command)


def test_only_update_requires_labels(measure_drift):
    column_metrics = measure_drift(create_day(1, 100).assign(label=np.nan))
    for command in ("apply", "check"):
        check_limits(column_metrics, 100, Check(maxMissing=0), command)
    with pytest.raises(DataCheckError, match="'label' is 100% missing"):
        check_limits(column_metrics, 100, Check(), "update")


def test_type_change_is_neither_drift_nor_new_rows():
    rows = pd.DataFrame(
        {"member": [True, False, False] * 100, "plan": ["1", "2", "3"] * 100, "label": [True, False] * 150}
    )
    encoders = [TargetEncoder(inputCol="member"), HashingEncoder(inputCol="plan")]
    model, sample, digests = fit_locally(TableEncoder(encoders=encoders, outputCol="x"), rows), None, []
    columns = get_column_kinds(model.state.schema, list(rows))
    for dataset in map(PartitionedDataset, (rows, rows.astype(int))):
        drift = DriftMeasurement(model, sample, dataset.schema)
        digest = RowDigest(RowHasher(columns, drift.converter))
        tables = dataset.scan([*drift.list_statistics(), digest])
        sample = tables[drift.value_sample.name]
        digests.append(tables[digest.name])
    column_metrics = drift.compute_metrics(tables)[1]
    assert [column_metrics["member"].unseen, column_metrics["plan"].shift, column_metrics["label"].label_shift] == [
        0,
        0,
        0,
    ]
    assert digests[0] == digests[1]
