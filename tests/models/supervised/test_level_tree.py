"""Target encoding of rows with several levels: parent columns, paths and sets."""

import category_encoders as ce
import numpy as np
import pandas as pd
import pytest
from helpers import fit_locally
from local_models import compute_features
from numpy.testing import assert_allclose
from synthetic_data import TEST_SALES, TRAIN_SALES

from catspark import CatsparkError, TargetEncoder
from catspark.models.runtime.fitting import fit
from catspark.models.runtime.local_dataset import LocalDataset


def test_parents_match_category_encoders():
    hierarchy = {"city": {state: tuple(cities.unique()) for state, cities in TRAIN_SALES.groupby("state")["city"]}}
    reference = ce.TargetEncoder(cols=["city"], hierarchy=hierarchy).fit(TRAIN_SALES[["city"]], TRAIN_SALES["y"])
    test = TEST_SALES[TEST_SALES["city"].isin(TRAIN_SALES["city"])]
    stage = TargetEncoder(inputCol="city", labelCol="y", parentCols=["state"], shrinkage="sigmoid")
    assert_allclose(compute_features(stage, TRAIN_SALES, test), reference.transform(test[["city"]]))


def test_paths_match_parent_columns_and_fall_back_to_their_longest_known_prefix():
    train, test = (rows.assign(location=rows["state"] + " / " + rows["city"]) for rows in (TRAIN_SALES, TEST_SALES))
    model = fit_locally(TargetEncoder(inputCol="location", labelCol="y", separator="/", path=True), train)
    parent_stage = TargetEncoder(inputCol="city", labelCol="y", parentCols=["state"], shrinkage="m-estimate")
    assert_allclose(model.matrix(test), compute_features(parent_stage, TRAIN_SALES, TEST_SALES))
    means = model.levels("location").set_index("level")["target"]
    for path, level in {"s1/c5": "s1 > c5", "s1/new": "s1", "s1": "s1", "s1/c5/deeper": "s1 > c5"}.items():
        assert_allclose(model.matrix({"location": path}), means[level])


def test_parent_reduces_the_error_of_rare_levels():
    random = np.random.default_rng(0)
    cities = random.integers(0, 2000, 6000)
    effects = (random.normal(size=20)[np.arange(2000) // 100] + random.normal(0, 0.3, 2000))[cities]
    data = pd.DataFrame({"id": range(6000), "city": cities, "state": cities // 100, "label": random.normal(effects)})

    def compute_error(parent_columns):
        stage = TargetEncoder(inputCol="city", parentCols=parent_columns)
        return np.std(compute_features(stage, data[:4000], data[4000:])[:, 0] - effects[4000:])

    assert compute_error(["state"]) < 0.3
    assert compute_error(None) > 0.45


def test_delimited_text_arrays_and_maps_average_their_items():
    tag_lists, prior = TRAIN_SALES["tags"].str.split("|"), TRAIN_SALES["y"].mean()
    labels_by_tag = {tag: TRAIN_SALES["y"][[tag in tags for tags in tag_lists]] for tag in "abcdef"}
    means = {tag: (labels.sum() + 3 * prior) / (len(labels) + 3) for tag, labels in labels_by_tag.items()}
    stage = TargetEncoder(inputCol="tags", labelCol="y", smoothing=3)

    expected = [np.mean([means[tag] for tag in set(cell.split("|"))]) for cell in TEST_SALES["tags"]]
    assert_allclose(compute_features(stage.copy().setSeparator("|"), TRAIN_SALES, TEST_SALES)[:, 0], expected)

    actual = compute_features(stage, TRAIN_SALES.assign(tags=tag_lists), pd.DataFrame({"tags": [["a", "z"], [], None]}))
    assert_allclose(actual[:, 0], [(means["a"] + prior) / 2, prior, prior])

    maps = TRAIN_SALES.assign(tags=[dict.fromkeys(tags, 1.0) for tags in tag_lists])
    model = fit(stage.encoding, LocalDataset.from_all_columns(maps, ["tags"]))
    assert_allclose(model.matrix({"tags": {"a": 3, "b": 1}}), 0.75 * means["a"] + 0.25 * means["b"])


def test_arrays_without_a_row_id_are_rejected():
    with pytest.raises(CatsparkError, match="cannot tell rows apart, so add an id"):
        fit_locally(TargetEncoder(inputCol="tags"), {"tags": [["a"], ["a"], ["b"]], "label": [0, 1, 1]})
