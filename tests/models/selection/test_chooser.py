"""The automatic encoder selection of `TableEncoder`."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from helpers import PartitionedDataset, fit_locally, get_level_counts, to_dense
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import roc_auc_score
from synthetic_data import create_mixed_table, get_column_types

from catspark import CatsparkError, HashingEncoder, TableEncoder
from catspark.models.runtime.fitting import fit
from catspark.models.selection import chooser

DATA, COLUMN_TYPES = create_mixed_table()


def detect_column_types(data, **params):
    return get_column_types(fit_locally(TableEncoder(**params), data))


@pytest.mark.parametrize("downstream", ["trees", "linear", "neural"])
def test_column_types_are_detected_in_one_pass(downstream):
    dataset = PartitionedDataset(DATA, 3)
    model = fit(TableEncoder(downstream=downstream).encoding, dataset)
    assert get_column_types(model) == COLUMN_TYPES
    assert dataset.pass_count == 1
    features = to_dense(model.matrix(DATA))
    assert np.isfinite(features).all()
    assert downstream == "trees" or np.abs(features).max() < 10


def test_selection_is_independent_of_row_order_if_the_first_rows_are_unrepresentative(monkeypatch):
    monkeypatch.setattr(chooser, "_SAMPLE_ROWS", 2000)
    doors = np.where(DATA["id"] < 1500, DATA["id"] % 3, "5more")
    data = DATA[["id", "zip", "store", "tags", "label"]].assign(doors=doors)
    expected = fit_locally(TableEncoder(), data)
    assert get_column_types(expected)["doors"] == "small"
    for reordered, partition_count in [(data.sort_values("tags"), 7), (data[::-1], 2)]:
        actual = fit_locally(TableEncoder(), reordered, partition_count)
        assert actual.explain().equals(expected.explain())
        assert_allclose(to_dense(actual.matrix(data)), to_dense(expected.matrix(data)), atol=1e-9)


def test_rare_repeats_and_rare_values_are_detected_despite_sampling(monkeypatch):
    monkeypatch.setattr(chooser, "_SAMPLE_ROWS", 1000)
    ids = np.arange(300_000)
    data = {"row_id": ids, "user_id": ids // 2, "alarm": (ids == 77) * 1}
    assert detect_column_types(data) == {"row_id": "id", "user_id": "code", "alarm": "number"}


def test_codes_are_detected_if_most_occur_once():
    random = np.random.default_rng(0)
    is_unique = random.random(9000) < 0.6
    codes = np.where(is_unique, random.integers(10**6, size=9000), 7919 * random.zipf(1.2, 9000) % 10**6)
    assert detect_column_types({"article": codes}) == {"article": "code"}


@pytest.mark.parametrize("name", ["__index_level_0__", "Unnamed: 0", "_c0"])
def test_pandas_index_is_not_a_feature_unless_it_is_an_input(name):
    data = {name: np.arange(300) ** 2, "shop": ["a", "b", "c"] * 100, "label": np.arange(300) // 150}
    assert detect_column_types(data) == {name: "id", "shop": "small"}
    assert detect_column_types(data, inputCols=[name]) == {name: "number"}


def test_first_column_of_a_headerless_file_is_a_feature():
    assert detect_column_types({"_c0": [0.5, 2], "_c1": ["a", "b"]})["_c0"] == "number"


@pytest.mark.parametrize("value_type", [str, Decimal, np.uint64])
def test_twenty_digit_integers_are_ids_or_categories(value_type):
    values = [value_type(10**19 + n) for n in range(300)]
    assert detect_column_types({"row": values, "card": values[:3] * 100}) == {"row": "id", "card": "small"}


def test_codes_that_differ_in_trailing_zeros_are_distinct():
    model = fit_locally(TableEncoder(), {"diagnosis": ["250.1", "250.10", "250.10", "401.9"] * 10})
    assert get_level_counts(model, "diagnosis") == {"250.1": 10, "250.10": 20, "401.9": 10}


def test_pandas_category_of_integers_is_categorical():
    data = pd.DataFrame({"region": pd.Categorical([3, 1, 7] * 20), "doors": [3, 1, 7] * 20})
    assert detect_column_types(data) == {"region": "small", "doors": "number"}


def test_random_labels_do_not_leak():
    data = DATA.assign(label=np.random.default_rng(5).integers(0, 2, len(DATA)))
    model = fit_locally(TableEncoder(smoothing=1), data)
    features = pd.DataFrame(to_dense(model.matrix(data)), columns=model.featureNames()).filter(like="_target")
    assert len(features.columns) > 8
    assert features.apply(lambda feature: roc_auc_score(data["label"], feature)).max() < 0.55


def test_input_columns_and_overrides_control_the_selection():
    overrides = {"age": "small", "ZIP": ["count", HashingEncoder(numFeatures=4)], "store": "skip", "town": "min_hash"}
    stage = TableEncoder(inputCols=["price", "age", "store"], overrides=overrides)
    assert dict(fit_locally(stage, DATA.drop(columns="label")).explain()[["column", "encoders"]].to_numpy()) == {
        "price": "ScalingEncoder",
        "age": "OneHotEncoder",
        "store": "",
        "zip": "CountEncoder, HashingEncoder",
        "town": "MinHashEncoder",
    }


def test_time_zone_is_passed_to_the_selected_encoders():
    times = pd.Series(pd.date_range("2024-01-01", periods=200, freq="7h", tz="Asia/Tokyo"), name="seen")
    model = TableEncoder(timeZone="Asia/Tokyo").fit(times.to_frame()).local
    hours = model.matrix(times.dt.tz_localize(None).to_frame())[:, model.featureNames().index("seen_date_hour")]
    assert_array_equal(hours, times.dt.hour)


@pytest.mark.parametrize(
    "format_amount",
    ["${:.2f}".format, "{:.1f} kg".format, lambda amount: f"about {amount}" if amount < 1 else f"{amount}"],
    ids=["currency", "unit", "qualifier"],
)
def test_formatted_amounts_are_rejected_rather_than_dropped_as_ids(format_amount):
    data = {"price": [format_amount(n * 1.7) for n in range(99)], "shop": ["a", "b", "c"] * 33}
    with pytest.raises(CatsparkError, match="'price' holds '.+', not a number"):
        fit_locally(TableEncoder(), data)


def test_explanation_reports_ambiguous_dates():
    data = {"month": [f"{month:02}/01/{year}" for month in range(1, 13) for year in (2020, 2021)] * 2}
    assert "day and month cannot be told apart" in fit_locally(TableEncoder(), data).explain()["why"][0]


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"labelCol": "lable"}, "no column 'lable'; did you mean 'label'"),
        ({"inputCols": ["zip", "label"]}, "the label 'label' is among the inputs"),
        ({"overrides": {"label": "number"}}, "the label 'label'"),
        ({"overrides": {"zipp": "small"}}, "no column 'zipp'"),
        ({"overrides": {"zip": "onehot"}}, "did you mean 'one_hot'"),
        ({"overrides": {"zip": "set"}}, "no separator was found in 'zip'"),
        ({"inputCols": ["id", "plant"]}, "no column is of use"),
    ],
)
def test_invalid_params_are_rejected(params, message):
    with pytest.raises(CatsparkError, match=message):
        fit_locally(TableEncoder(**params), DATA[["id", "zip", "plant", "label"]])
