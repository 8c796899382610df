"""Updates and refits."""

import numpy as np
import pandas as pd
import pytest
from helpers import PartitionedDataset, fit_locally, to_dense
from local_models import compute_features, save_locally, update_locally
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import roc_auc_score
from synthetic_data import create_daily_visits

import catspark
from catspark import CatsparkError, OneHotEncoder, OrdinalEncoder, TableEncoder, TargetEncoder
from catspark.models import load
from catspark.models.runtime.updating import refit

DAYS = [create_daily_visits(day) for day in range(6)]
FIRST_FOUR_DAYS = pd.concat(DAYS[:4])

INCREMENTAL_ENCODERS = {"Count": {}, "Target": {}, "LeaveOneOut": {}}
FROZEN_LAYOUT_ENCODERS = {
    "OneHot": {"minCount": 3},
    "Ordinal": {"maxLevels": 10},
    "NGram": {"separator": "/"},
    "String": {"dim": 3},
    "Similarity": {"dim": 5},
    "Topic": {"dim": 2},
    "GEL": {"inputCols": ["shop", "x"], "labelCol": "label", "dim": None},
    "EDLT": {"inputCols": ["x", "z"]},
}
PARAMS_BY_ENCODER = INCREMENTAL_ENCODERS | FROZEN_LAYOUT_ENCODERS


def create_stage(name, **params):
    return getattr(catspark, f"{name}Encoder")(**{"inputCols": ["shop"]} | PARAMS_BY_ENCODER[name] | params)


@pytest.mark.parametrize("name", PARAMS_BY_ENCODER)
def test_fit_and_updates_match_one_fit_on_all_rows(name):
    model = update_locally(fit_locally(create_stage(name), DAYS[0]), DAYS[1])
    model = update_locally(model, DAYS[2], keep_layout=name in INCREMENTAL_ENCODERS)
    expected = compute_features(create_stage(name), pd.concat(DAYS[:3]), FIRST_FOUR_DAYS, partition_count=1)
    assert_allclose(to_dense(model.matrix(FIRST_FOUR_DAYS)), expected, atol=1e-9)


@pytest.mark.parametrize("name", FROZEN_LAYOUT_ENCODERS)
def test_updates_and_refits_preserve_the_layout(name):
    original = fit_locally(create_stage(name), DAYS[0])
    updated = update_locally(update_locally(original, DAYS[1]), DAYS[2])
    for model in (updated, refit(updated, PartitionedDataset(DAYS[3])), refit(original, PartitionedDataset(DAYS[3]))):
        assert model.featureNames() == original.featureNames()
        assert_array_equal(to_dense(model.matrix(FIRST_FOUR_DAYS)), to_dense(original.matrix(FIRST_FOUR_DAYS)))


def test_update_preserves_gel_extra_components_and_edlt_layout_but_not_edlt_target_means():
    encoders = [create_stage("GEL", dim=4), create_stage("EDLT", inputCols=["shop", "x"])]
    original = fit_locally(TableEncoder(encoders=encoders), DAYS[0])
    updated = update_locally(original, DAYS[1])
    assert updated.featureNames() == original.featureNames()
    for rows in (DAYS[1], DAYS[5]):
        assert_array_equal(updated.matrix(rows)[:, :4], original.matrix(rows)[:, :4])
    assert not np.allclose(updated.matrix(DAYS[1])[:, 4:], original.matrix(DAYS[1])[:, 4:])


def test_update_appends_ordinal_codes_and_adds_counts():
    model = fit_locally(OrdinalEncoder(inputCol="shop"), DAYS[0])
    for day in (1, 2):
        previous_codes = model.levels("shop").set_index("level")["ordinal"]
        model = update_locally(model, DAYS[day])
        levels, all_shops = model.levels("shop").set_index("level"), pd.concat(DAYS[: day + 1])["shop"]
        assert levels["ordinal"][previous_codes.index].equals(previous_codes)
        assert sorted(levels["ordinal"]) == list(range(1, all_shops.nunique() + 1))
        assert levels["rows"].to_dict() == all_shops.value_counts().to_dict()


def test_update_counts_new_one_hot_levels_without_adding_positions():
    model = update_locally(fit_locally(OneHotEncoder(inputCol="c", drop="first"), {"c": [*"aab"]}), {"c": [*"bbcc"]})
    levels = model.levels("c")[["level", "rows", "position"]]
    assert levels.values.tolist() == [["b", 3, 0], ["a", 2, -1], ["c", 2, -1]]


def test_labels_of_fitted_and_added_rows_do_not_leak_after_loading(tmp_path):
    fitted_rows, added_rows = (create_daily_visits(day, 6000).assign(shop=np.arange(6000) // 3) for day in (0, 1))
    encoders = [TargetEncoder(inputCol="shop"), create_stage("GEL", categoricalCols=["shop"])]
    model = TableEncoder(encoders=encoders, idCols=["id"], smoothing=1).fit(fitted_rows).update(added_rows)
    save_locally(model, tmp_path / "model")
    for rows in (fitted_rows, added_rows):
        features = model.local.matrix(rows)
        assert_allclose([roc_auc_score(rows["label"], feature) for feature in features.T], 0.5, atol=0.03)
        assert_allclose(load(tmp_path / "model").matrix(rows), features)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (DAYS[0][:100], "100 of these 100 rows are counted already"),
        (DAYS[1].assign(label=2), "the label went from '0', '1' to many numbers"),
        (DAYS[1].drop(columns="label"), "there is no column 'label'"),
    ],
)
def test_update_rejects_invalid_rows(rows, message):
    model = fit_locally(TargetEncoder(inputCol="shop"), DAYS[0])
    with pytest.raises(CatsparkError, match=message):
        update_locally(model, rows)


def test_update_rejects_a_model_without_row_ids():
    model = fit_locally(TargetEncoder(inputCol="shop"), DAYS[0][["shop", "label"]])
    with pytest.raises(CatsparkError, match="the training rows have no unique key"):
        update_locally(model, DAYS[1])


def test_refit_rejects_another_encoding():
    model = fit_locally(TargetEncoder(inputCol="shop"), DAYS[0])
    with pytest.raises(CatsparkError, match="fit again"):
        refit(model, PartitionedDataset(DAYS[1]), OneHotEncoder(inputCol="shop").encoding)
