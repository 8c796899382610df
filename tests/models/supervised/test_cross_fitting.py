"""Out-of-fold values, leakage and updates, across the supervised encoders."""

import numpy as np
import pandas as pd
import pytest
from helpers import fit_locally
from local_models import compute_features, update_locally
from numpy.testing import assert_allclose
from scipy.special import logit
from sklearn.metrics import roc_auc_score
from synthetic_data import TRAIN_SALES, create_sales, create_supervised_stages, create_weighted_rows

from catspark import LeaveOneOutEncoder, QuantileEncoder, TableEncoder, TargetEncoder, WeightOfEvidenceEncoder


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("encoder_class", [TargetEncoder, LeaveOneOutEncoder])
def test_weighted_means_match_a_naive_loop_for_any_partitioning(encoder_class, seed):
    data, smoothing = create_weighted_rows(seed), seed / 2
    fold_params = {"foldCol": "fold"} if encoder_class is TargetEncoder else {}
    stage = encoder_class(inputCol="c", weightCol="w", smoothing=smoothing, **fold_params)
    labeled = data[data["label"].notna() & (data["w"] > 0)]
    ids, levels, labels, weights, folds = (labeled[name].to_numpy() for name in ("id", "c", "label", "w", "fold"))
    prior, expected = np.average(labels, weights=weights), []
    for row in data.itertuples():
        is_included = pd.isna(levels) if pd.isna(row.c) else levels == row.c
        if row.id in ids:
            is_included &= folds != row.fold if fold_params else ids != row.id
        total_weight = weights[is_included].sum() + smoothing
        label_sum = weights[is_included] @ labels[is_included] + prior * smoothing
        expected.append(label_sum / total_weight if total_weight else prior)
    assert_allclose(compute_features(stage, data, partition_count=2**seed).ravel(), expected, atol=1e-9)


@pytest.mark.parametrize(
    "stage",
    [
        QuantileEncoder(inputCol="city", labelCol="y", quantiles=[0, 0.4, 1]),
        WeightOfEvidenceEncoder(inputCol="city"),
        TargetEncoder(inputCol="city", labelCol="y", parentCols=["state"]),
    ],
    ids=lambda stage: type(stage).__name__,
)
def test_training_rows_match_a_fit_without_their_fold(stage):
    stage = stage.copy().setParams(smoothing=0, foldCol="fold")
    fold, other_folds = TRAIN_SALES[TRAIN_SALES["fold"] == 3], TRAIN_SALES[TRAIN_SALES["fold"] != 3]
    expected = compute_features(stage, other_folds, fold)
    if isinstance(stage, WeightOfEvidenceEncoder):  # The prior is computed from all folds.
        expected = expected + logit(other_folds["label"].mean()) - logit(TRAIN_SALES["label"].mean())
    assert_allclose(compute_features(stage, TRAIN_SALES, fold), expected, atol=1e-9)


def test_random_labels_do_not_leak():
    data = create_sales(0, 20_000, city_count=6000).assign(label=np.random.default_rng(1).integers(0, 2, 20_000))
    data["tags"] = data["state"] + "|" + data["city"]
    # Automatic smoothing would shrink every level to the prior, which would hide a leak.
    stages = [
        stage if stage.isSet(getattr(stage, "shrinkage", "smoothing")) else stage.setSmoothing(1)
        for stage in create_supervised_stages()
    ]
    out_of_fold = fit_locally(TableEncoder(encoders=stages), data).matrix(data)
    assert_allclose([roc_auc_score(data["label"], feature) for feature in out_of_fold.T], 0.5, atol=0.02)
    in_sample = fit_locally(TableEncoder(encoders=stages, rows="new"), data).matrix(data)
    assert min(roc_auc_score(data["label"], feature) for feature in in_sample.T) > 0.7


def test_update_matches_one_fit_on_all_rows():
    stage = TableEncoder(encoders=create_supervised_stages())
    updated = update_locally(fit_locally(stage, TRAIN_SALES[:500]), TRAIN_SALES[500:])
    assert_allclose(updated.matrix(TRAIN_SALES), compute_features(stage, TRAIN_SALES), atol=1e-9)
