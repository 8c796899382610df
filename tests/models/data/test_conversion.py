"""An input whose type differs from the fitted type gives the same features, or an error that names both types."""

from datetime import UTC, date, datetime
from uuid import UUID

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from helpers import fit_locally

from catspark import CatsparkError, CountEncoder
from catspark.models.data.schema import attach_text_rules
from catspark.models.runtime.fitting import fit
from catspark.models.runtime.local_dataset import LocalDataset

DAY, MIDNIGHT = date(2024, 3, 1), datetime(2024, 3, 1)
PARIS_TIMESTAMP = pa.timestamp("us", "Europe/Paris")


def encode_counts(fitted, incoming):
    return fit_locally(CountEncoder(inputCol="c"), {"c": fitted}).matrix(pa.table({"c": incoming}))[:, 0].tolist()


@pytest.mark.parametrize(
    ("fitted", "incoming"),
    [
        ([DAY], [MIDNIGHT]),
        ([DAY], pa.array([datetime(2024, 2, 29, 23, tzinfo=UTC)], PARIS_TIMESTAMP)),
        ([DAY], ["2024-03-01 00:00:00"]),
        ([MIDNIGHT], [DAY]),
        ([MIDNIGHT], ["2024-03-01T00:00:00"]),
        (pa.array([datetime(2024, 2, 29, 23, tzinfo=UTC)], PARIS_TIMESTAMP), [DAY]),
        (pa.array([MIDNIGHT], PARIS_TIMESTAMP), ["2024-03-01T01:00:00+01:00"]),
        (["2024-03-01"], [DAY]),
        ([True], [1]),
        ([True], [1.0]),
        ([False], ["FALSE"]),
        ([1], [True]),
        (["True"], [True]),
        (["1.0"], [1]),
        ([1], ["1.0"]),
        ([2**60 + 1], [str(2**60 + 1)]),
        ([0.1], ["0.10"]),
        (pa.array([0.1], pa.float32()), [float(np.float32(0.1))]),
        ([0.1], pa.array([0.1], pa.float32())),
        (["01001", "90210"], [90210]),
    ],
)
def test_unambiguous_type_change_preserves_the_level(fitted, incoming):
    assert encode_counts(fitted, incoming) == [1]


@pytest.mark.parametrize(
    ("fitted", "incoming", "message"),
    [
        (
            [DAY],
            [datetime(2024, 3, 1, 12)],
            "type date at the fit and has the type timestamp .* not a date at midnight",
        ),
        ([True], [2], "type boolean at the fit and has the type integer now, and '2' is not a boolean"),
        (["01001"], [1001], "type text at the fit and has the type integer now, and 1001 may have lost leading zeros"),
        (["yes"], [True], "type text at the fit and has the type boolean now"),
        ([0.123456789], pa.array([0.123456789], pa.float32()), "float64 at the fit and has the type float32 now"),
        ([20240301], [DAY], "type integer at the fit and has the type date now"),
        (
            pa.array([MIDNIGHT], PARIS_TIMESTAMP),
            [MIDNIGHT],
            "timestamp in Europe/Paris at the fit .* without a time zone now",
        ),
        (pa.array([MIDNIGHT], PARIS_TIMESTAMP), ["2024-03-01 01:00"], "the time zone of the values is ambiguous"),
    ],
)
def test_ambiguous_type_change_error_names_both_types(fitted, incoming, message):
    with pytest.raises(CatsparkError, match=f"column 'c' had the .*{message}"):
        encode_counts(fitted, incoming)


def test_non_numeric_text_in_a_numeric_csv_column_is_an_unseen_level():
    data = LocalDataset.from_all_columns(pa.table({"c": [17, 17, None]}))
    data.schema = attach_text_rules(data.schema, {"options": {}})
    model = fit(CountEncoder(inputCol="c").encoding, data)
    assert model.matrix(pa.table({"c": [" 17", "17.0", "NA", "X17"]}))[:, 0].tolist() == [2, 2, 1, 0]


def test_distinct_texts_are_distinct_levels():
    assert encode_counts(["7", "True", "01234"], ["7.0", "TRUE", "1234", " 7"]) == [0, 0, 0, 0]
    assert encode_counts([7], ["007", "seven"]) == [0, 0]


def test_null_matches_the_missing_level_of_any_type():
    for fitted in ([None, DAY], [None, True], [None, "a"]):
        assert encode_counts(fitted, pa.array([None], pa.float64())) == [1]


def test_intervals_uuids_and_long_integers_are_levels():
    data = pd.DataFrame({"bin": pd.cut([1, 2, 9, np.nan], [0, 5, 10]), "uuid": [UUID(int=n // 3) for n in range(4)]})
    data["long"] = np.array([2**64 - 1] * 3 + [1], np.uint64)
    model = CountEncoder(inputCols=list(data)).fit(data).local
    assert model.matrix(data).tolist() == [[2, 3, 3], [2, 3, 3], [1, 3, 3], [1, 1, 1]]
    for row in (data.to_dict("records")[0], {"bin": "(0, 5]", "uuid": str(UUID(int=0)), "long": 2**64 - 1}):
        assert model.matrix(row).tolist() == [[2, 3, 3]]
