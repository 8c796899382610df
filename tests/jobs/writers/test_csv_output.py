"""The escaping of formulas in CSV output."""

import pyarrow as pa
import pytest

from catspark.jobs.writers.csv_output import prepare_csv

pytestmark = pytest.mark.classic


def test_csv_escapes_formulas_in_headers_and_cells(spark):
    formulas = ["=1+1", "+A1*2", "-A1", "@SUM(A1)", " \t=1+1", "-2+3+cmd|' /C calc'!A0", "-1\n+A1", "+1+1"]
    plain = ["-5", "+44 20", "-1.5e-3", "-", "=", "a=b", "+1,000.5"]
    frame = spark.createDataFrame(pa.table({"=1+1": formulas + plain}))
    escaped, _ = prepare_csv(frame, {}, [])
    assert escaped.toArrow().to_pydict() == {"'=1+1": [f"'{text}" for text in formulas] + plain}
    assert prepare_csv(frame, {"escapeFormulas": "false"}, [])[0].columns == ["=1+1"]
