"""`TargetEncoder` on one level per row. tests/models/supervised covers time, hierarchies, sets and labels."""

import category_encoders as ce
import numpy as np
import pandas as pd
import pytest
from helpers import fit_locally
from local_models import compute_features
from numpy.testing import assert_allclose
from pytest import approx
from sklearn import preprocessing
from sklearn.model_selection import PredefinedSplit
from synthetic_data import ORDER_COLUMNS, TEST_ORDERS, TEST_SALES, TRAIN_ORDERS, TRAIN_SALES, create_weighted_rows

from catspark import CatsparkError, TargetEncoder


@pytest.mark.parametrize("label", ["binary", "continuous", "multiclass"])
def test_new_rows_match_scikit_learn(label):
    reference = preprocessing.TargetEncoder(smooth=3.0).fit(TRAIN_ORDERS[ORDER_COLUMNS], TRAIN_ORDERS[label])
    stage = TargetEncoder(inputCols=ORDER_COLUMNS, labelCol=label, smoothing=3)
    assert_allclose(compute_features(stage, TRAIN_ORDERS, TEST_ORDERS), reference.transform(TEST_ORDERS[ORDER_COLUMNS]))


def test_out_of_fold_means_match_scikit_learn():
    """Smoothing is 0, because scikit-learn computes a separate prior for each fold."""
    train = TRAIN_ORDERS.assign(fold=TRAIN_ORDERS["id"] % 5)
    reference = preprocessing.TargetEncoder(smooth=0.0, cv=PredefinedSplit(train["fold"]))
    stage = TargetEncoder(inputCols=ORDER_COLUMNS, labelCol="continuous", smoothing=0, foldCol="fold")
    assert_allclose(compute_features(stage, train), reference.fit_transform(train[ORDER_COLUMNS], train["continuous"]))


def test_m_estimate_matches_category_encoders():
    reference = ce.MEstimateEncoder(m=5).fit(TRAIN_ORDERS[ORDER_COLUMNS], TRAIN_ORDERS["continuous"])
    stage = TargetEncoder(inputCols=ORDER_COLUMNS, labelCol="continuous", smoothing=5)
    assert_allclose(compute_features(stage, TRAIN_ORDERS, TEST_ORDERS), reference.transform(TEST_ORDERS[ORDER_COLUMNS]))


@pytest.mark.parametrize(
    ("reference", "params", "label"),
    [
        (ce.TargetEncoder(), {}, "y"),
        (ce.TargetEncoder(min_samples_leaf=35, smoothing=3), {"midpoint": 35, "smoothing": 3}, "label"),
    ],
)
def test_sigmoid_shrinkage_matches_category_encoders(reference, params, label):
    expected = reference.fit(TRAIN_SALES[["city"]], TRAIN_SALES[label]).transform(TEST_SALES[["city"]])
    stage = TargetEncoder(inputCol="city", labelCol=label, shrinkage="sigmoid", **params)
    assert_allclose(compute_features(stage, TRAIN_SALES, TEST_SALES), expected, atol=1e-9)


def test_james_stein_matches_the_pooled_model_for_equal_level_counts():
    train = TRAIN_SALES.groupby("city").head(15)
    expected = ce.JamesSteinEncoder(model="pooled").fit(train[["city"]], train["y"]).transform(TEST_SALES[["city"]])
    stage = TargetEncoder(inputCol="city", labelCol="y", shrinkage="james-stein")
    assert_allclose(compute_features(stage, train, TEST_SALES), expected)


def test_mixed_model_matches_glmm_encoder():
    """The tolerance allows for the early termination of the optimizer in statsmodels."""
    model = fit_locally(TargetEncoder(inputCol="city", labelCol="y", shrinkage="mixed"), TRAIN_SALES)
    expected = ce.GLMMEncoder().fit(TRAIN_SALES[["city"]], TRAIN_SALES["y"]).transform(TEST_SALES[["city"]])
    assert_allclose(model.matrix(TEST_SALES) - model.matrix({"city": "unseen"}), expected, atol=1e-4)


def test_auto_smoothing_recovers_the_variance_ratio():
    random = np.random.default_rng(0)
    levels = random.integers(0, 3000, 30_000)
    labels = random.normal(0, 1, 3000)[levels] + random.normal(0, 2, 30_000)
    data = pd.DataFrame({"id": range(30_000), "c": levels, "label": labels})
    top_level = fit_locally(TargetEncoder(inputCol="c"), data).levels("c").iloc[0]
    residual_sum = (labels[levels == int(top_level["level"])] - labels.mean()).sum()
    assert residual_sum / (top_level["target"] - labels.mean()) - top_level["rows"] == approx(4, rel=0.1)


def test_changing_num_folds_requires_a_new_fit():
    model = fit_locally(TargetEncoder(inputCol="c"), create_weighted_rows(0))
    with pytest.raises(CatsparkError, match="fit again"):
        model.withParams(numFolds=3)


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"gap": 1}, "set timeCol"),
        ({"timeCol": "day", "foldCol": "fold"}, "with timeCol there are no folds"),
        ({"timeCol": "state"}, "'state' holds 's.', which is not clearly a date"),
        ({"timeCol": "nullable_day"}, "timeCol 'nullable_day' is null in a labeled row"),
        ({"path": True}, "holds no paths"),
        ({"parentCols": ["label"]}, "the label 'label' is among the inputs"),
        ({"parentCols": {"town": ["state"]}}, "parentCols names 'town'"),
        ({"parentCols": ["state"], "shrinkage": "mixed"}, "takes one level a row"),
        ({"shrinkage": "mixed", "smoothing": 2}, "estimates the strength itself; unset smoothing"),
        ({"labelCols": ["y", "city"]}, "the label 'city' is among the inputs"),
    ],
)
def test_invalid_params_are_rejected(params, message):
    train = TRAIN_SALES.assign(nullable_day=TRAIN_SALES["day"].where(TRAIN_SALES["day"] > 0))
    with pytest.raises(CatsparkError, match=message):
        fit_locally(TargetEncoder(inputCol="city", **params), train)
