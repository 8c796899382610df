"""`EDLTEncoder`, compared with a naive implementation of its definition."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from helpers import PartitionedDataset, fit_locally
from local_models import compute_features
from numpy.testing import assert_allclose
from pytest import approx
from scipy.linalg import cholesky, orth
from sklearn.metrics import roc_auc_score

from catspark import CatsparkError, EDLTEncoder, TargetEncoder
from catspark.models.runtime.fitting import fit


def compute_layout_naively(correlations, label_correlations):
    features = range(size := len(correlations))
    layout = [sorted(features, key=lambda feature: -label_correlations[feature])]
    while len(layout) < size:
        previous = layout[-1]
        pairs = combinations([feature for feature in features if feature not in previous[:2]], 2)
        row = list(max(pairs, key=lambda pair: correlations[np.ix_(previous[:2], pair)].sum() + correlations[pair]))
        for index in range(2, size):
            neighbors = {previous[index - 1], previous[index], row[-1]}
            unused = [feature for feature in features if feature not in row]
            candidates = [feature for feature in unused if feature not in neighbors]
            scores = {feature: sum(correlations[other, feature] for other in neighbors) for feature in candidates}
            row.append(max(scores, key=scores.get) if scores else unused[0])
        layout.append(row)
    return np.array(layout)


def compute_correlations(values, labels):
    return np.corrcoef(np.column_stack([values, labels]), rowvar=False)


def compute_images_naively(values, labels, correlations=None):
    correlations = np.abs(compute_correlations(values, labels) if correlations is None else correlations)
    scaled = (values - values.min(axis=0)) / np.ptp(values, axis=0)
    return scaled[:, compute_layout_naively(correlations[:-1, :-1], correlations[-1, :-1]).ravel()]


def assert_images_equal(actual, expected):
    assert_allclose(actual, expected, rtol=0, atol=1e-9)


def create_rows(seed, feature_count=7, row_count=300):
    random = np.random.default_rng(seed)
    values = random.normal(size=(row_count, feature_count)) @ random.normal(size=(feature_count, feature_count))
    labels = np.digitize(values @ random.normal(size=feature_count), [-2, 0, 2])
    return pd.DataFrame(values).add_prefix("x").assign(id=range(row_count), label=labels)


def get_input_columns(data):
    return [name for name in data if name.startswith("x")]


def get_layout(model):
    (shape,) = model.shapes().values()
    return np.array([int(name.rpartition("x")[2]) for name in model.featureNames()]).reshape(shape)


def test_layout_matches_the_worked_example():
    upper = np.zeros((5, 5))
    upper[np.triu_indices(5, 1)] = 0.83, 0.11, 0.47, 0.29, 0.61, 0.05, 0.37, 0.73, 0.19, 0.53
    # Halving the correlations preserves the layout and makes the matrix positive definite.
    correlations = np.eye(6)
    correlations[:5, :5] += (upper + upper.T) / 2
    correlations[5, :5] = correlations[:5, 5] = 0.2, 0.1, 0.25, 0.05, 0.15
    noise, columns = np.random.default_rng(0).normal(size=(50, 6)), [f"x{n}" for n in range(5)]
    data = pd.DataFrame(orth(noise - noise.mean(axis=0)) @ cholesky(correlations), columns=[*columns, "label"])
    layout = get_layout(fit_locally(EDLTEncoder(inputCols=columns), data))
    assert ["".join(map(str, row)) for row in layout] == ["20413", "13204", "02413", "13024", "02134"]


@pytest.mark.parametrize("feature_count", [4, 5, 9, 16])
@pytest.mark.parametrize("seed", range(3))
def test_images_match_the_definition(seed, feature_count):
    data = create_rows(seed, feature_count)
    columns = get_input_columns(data)
    expected = compute_images_naively(data[columns].to_numpy(), data["label"])
    text_labeled = data.assign(label=np.array(list("abcd"))[data["label"]]).sort_values("label")
    for train in (data, text_labeled):
        assert_images_equal(compute_features(EDLTEncoder(inputCols=columns), train, data, 5), expected)


@pytest.mark.parametrize("label_type", [float, str])
def test_images_match_the_definition_with_nulls_weights_and_large_offsets(label_type):
    data, random = create_rows(0), np.random.default_rng(1)
    columns = get_input_columns(data)
    data[columns] += 1e6
    for name in columns[:3]:
        data.loc[random.random(300) < 0.3, name] = None
    data.loc[:70, "x0"] = None
    data["w"] = random.integers(0, 4, 300)
    data["label"] = data["label"].astype(label_type).where(data["id"] % 10 > 0)
    repeated = data.loc[data.index.repeat(data["w"])].dropna(subset="label")
    imputed = repeated[columns].fillna(repeated[columns].mean()).to_numpy()
    model = fit_locally(EDLTEncoder(inputCols=columns, weightCol="w"), data, 6)
    assert_images_equal(model.matrix(repeated), compute_images_naively(imputed, repeated["label"].astype(int)))


def test_images_are_independent_of_partitioning_and_row_order():
    data = create_rows(1, row_count=2000)
    data = data.assign(x7=data["x0"] * 3, x8=0.1, shop=data["id"] % 9)
    stage = EDLTEncoder(inputCols=[*get_input_columns(data), "shop"], categoricalCols=["shop"])
    expected = compute_features(stage, data, partition_count=1)
    for partition_count in (7, 64):
        shuffled = data.sample(frac=1, random_state=partition_count)
        assert_images_equal(compute_features(stage, shuffled, data, partition_count), expected)


def test_values_outside_the_fitted_range_are_not_clipped():
    data = pd.DataFrame([{"flag": n > 4, "x": n * n, "y": n % 3, "z": 7, "label": n} for n in range(10)])
    model = fit_locally(EDLTEncoder(inputCols=["flag", "x", "y", "z"], outputCol="image", outputType="array"), data)
    assert model.transform({"flag": None, "x": 162, "y": -2, "z": 8})["image"][:4] == [2, 0.5, -1, 0]


def test_label_random_and_tiled_layouts_match_their_definitions():
    data = create_rows(2, feature_count=41)
    columns = get_input_columns(data)
    ranking = np.argsort(-np.abs(compute_correlations(data[columns], data["label"])[-1, :-1]))
    model = fit_locally(EDLTEncoder(inputCols=columns, layout="label"), data)
    assert (get_layout(model) == ranking).all()
    random_layout = get_layout(model.withParams(layout="random"))
    assert (np.sort(random_layout) == np.arange(41)).all()
    assert len(np.unique(random_layout, axis=0)) == 41
    assert (get_layout(model.withParams(layout="random", seed=1)) != random_layout).any()
    tile = [*range(41)] * 3 + [*range(5)]
    assert get_layout(model.withParams(layout="tiled")).tolist() == np.reshape(tile * 8, (32, 32)).tolist()


def test_max_features_keeps_the_features_most_correlated_with_the_label():
    data = create_rows(3, feature_count=70)
    values = data[get_input_columns(data)].to_numpy()
    model = fit_locally(EDLTEncoder(inputCols=get_input_columns(data)), data)
    assert model.shapes() == {"edlt": (64, 64)}
    selected = np.sort(np.argsort(-np.abs(compute_correlations(values, data["label"])[-1, :-1]))[:6])
    expected = compute_images_naively(values[:, selected], data["label"])
    assert_images_equal(model.withParams(maxFeatures=6).matrix(data), expected)


def test_categories_are_target_encoded_out_of_fold():
    random, data = np.random.default_rng(0), create_rows(4, feature_count=3, row_count=6000)
    data = data.assign(label=random.integers(0, 2, 6000), shop=(random.permutation(6000) // 3).astype(str))
    columns = get_input_columns(data)
    shop_means = compute_features(TargetEncoder(inputCol="shop", smoothing=1), data, partition_count=1)
    images = compute_features(EDLTEncoder(inputCols=[*columns, "shop"], smoothing=1), data, partition_count=2)
    assert_images_equal(images, compute_images_naively(np.hstack([data[columns], shop_means]), data["label"]))
    assert [roc_auc_score(data["label"], pixel) for pixel in images.T[:4]] == approx([0.5] * 4, abs=0.03)


def test_partitioned_method_averages_the_correlations_of_the_partitions():
    data = create_rows(5).sort_values("x0")
    values, labels = data[get_input_columns(data)].to_numpy(), data["label"].to_numpy()
    correlations = [compute_correlations(values[rows], labels[rows]) for rows in np.split(np.arange(300), 5)]
    stage = EDLTEncoder(inputCols=get_input_columns(data), method="partitioned")
    images = compute_features(stage, data, partition_count=5)
    assert_images_equal(images, compute_images_naively(values, labels, np.mean(correlations, axis=0)))
    assert not np.allclose(images, compute_images_naively(values, labels), rtol=0, atol=1e-3)


def test_numeric_inputs_take_one_pass():
    data = PartitionedDataset({"a": [1, 2, 4], "label": [0, 1, 1]})
    fit(EDLTEncoder(inputCol="a").encoding, data)
    assert data.pass_count == 1


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"x": [1, np.inf], "label": [0, 1]}, "'x' holds inf"),
        ({"x": [1, 2], "label": [np.nan, np.nan]}, "no row has a label"),
        ({f"x{n}": [n] for n in range(1001)} | {"label": [0]}, "1,001 features, and at most 1,000"),
    ],
)
def test_invalid_data_is_rejected(data, message):
    with pytest.raises(CatsparkError, match=message):
        fit_locally(EDLTEncoder(inputCols=get_input_columns(data)), data)
