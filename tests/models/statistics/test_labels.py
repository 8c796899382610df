"""Label types, multiple labels, and the validation of labels, weights and folds."""

import numpy as np
import pytest
from helpers import fit_locally
from local_models import compute_feature_list, compute_features
from numpy.testing import assert_allclose
from synthetic_data import TRAIN_SALES

from catspark import CatsparkError, TargetEncoder


@pytest.mark.parametrize(
    ("labels", "params", "expected"),
    [
        ([-1, 1, 1, 1], {}, [0.5, 1]),
        ([9, 10, 10, 10], {"positiveLabel": 9}, [0.5, 0]),
        ([9, 10, 10, 10], {"labelType": "continuous"}, [9.5, 10]),
        (["9", "10", "10", "10"], {}, [0.5, 1]),
        ([False, True, True, True], {}, [0.5, 1]),
        ([1, 2, 3, 3], {}, [1.5, 3]),
        ([1, 2, 3, 3], {"labelType": "multiclass"}, [[0.5, 0.5, 0], [0, 0, 1]]),
        (list("xyzz"), {}, [[0.5, 0.5, 0], [0, 0, 1]]),
        (list("xyzz"), {"positiveLabel": "y"}, [0.5, 0]),
    ],
)
def test_label_type_is_inferred_or_set_by_params(labels, params, expected):
    train = {"id": [0, 1, 2, 3], "c": list("aabb"), "label": labels}
    actual = compute_feature_list(TargetEncoder(inputCol="c", smoothing=0, **params), train, {"c": ["a", "b"]})
    assert_allclose(actual, expected, atol=1e-12)


def test_multiple_labels_name_their_outputs_and_are_excluded_from_row_ids():
    model = fit_locally(TargetEncoder(inputCols=["city", "state"], labelCols=["y", "label"]), TRAIN_SALES)
    actual = model.transform(TRAIN_SALES.drop(columns=["y", "label"]))
    for label, other_label in (("y", "label"), ("label", "y")):
        stage = TargetEncoder(inputCols=["city", "state"], labelCol=label)
        expected = compute_features(stage, TRAIN_SALES.drop(columns=other_label))
        assert_allclose(actual[[f"city_{label}_target", f"state_{label}_target"]], expected)
    assert list(model.levels("city").columns[3:]) == ["y_target", "label_target"]


@pytest.mark.parametrize(
    ("columns", "params", "message"),
    [
        ({"label": [1, 2, 3]}, {"labelType": "binary"}, "has over two values"),
        ({}, {"positiveLabel": "yes"}, "positiveLabel 'yes' is not in 'label', which has '0', '1'"),
        ({"label": [None, None, np.nan]}, {}, "no row has a label"),
        ({"label": [0, 1, np.inf]}, {}, "infinite"),
        ({"w": [1, -1, 1]}, {"weightCol": "w"}, "weights must be finite and >= 0"),
        ({"f": [0, 1, 10]}, {"foldCol": "f"}, "foldCol 'f' holds 10"),
        ({}, {"labelCol": "c"}, "the label 'c' is among the inputs"),
    ],
)
def test_invalid_labels_weights_and_folds_are_rejected(columns, params, message):
    data = {"id": [0, 1, 2], "c": list("aab"), "label": [0, 1, 1]} | columns
    with pytest.raises(CatsparkError, match=message):
        fit_locally(TargetEncoder(inputCol="c", **params), data)


def test_more_than_256_classes_are_rejected():
    data = {"id": range(300), "c": range(300), "label": [f"k{number}" for number in range(300)]}
    with pytest.raises(CatsparkError, match=r"^TargetEncoder: the label 'label' has over 256 classes"):
        fit_locally(TargetEncoder(inputCol="c"), data)
