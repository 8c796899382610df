"""`GELEncoder`, compared with a naive implementation that builds every matrix of the definition."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from helpers import fit_locally, get_level_counts
from local_models import compute_features, save_locally
from numpy.testing import assert_allclose
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import scale
from sklearn.tree import DecisionTreeClassifier

from catspark import CatsparkError, GELEncoder
from catspark.models import load
from catspark.models.core import quantiles


def normalize_signs(vectors):
    """Flip each column so that its entry of largest magnitude is positive."""
    return vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(vectors.shape[1])])


def compute_axes_naively(w, labels):
    """Return the right singular vectors V for the indicator matrix `w`. Single letters are the definition's symbols."""
    class_rows = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    u, a = np.zeros((len(class_rows), w.shape[1], len(w))), np.zeros((len(w), len(w)))
    for rows in class_rows:
        a[np.ix_(rows, rows)] = len(rows) / len(w)
        rho = w[rows].mean(axis=1)
        for class_index, other_rows in enumerate(class_rows):
            phi = w[np.union1d(rows, other_rows)].mean(axis=0)
            block = np.column_stack([1 - phi, phi]) @ np.column_stack([1 - rho, rho]).T
            u[class_index][:, rows] = block / block.max()
    q = np.vstack(u).T @ np.vstack(u)
    _, singular_values, vectors = np.linalg.svd((q / q.max() * a) @ w)
    rank = (singular_values > 1e-10 * singular_values[0]).sum()
    return normalize_signs(vectors[:rank].T)


def to_item_lists(indicators):
    return pa.array([np.flatnonzero(row).tolist() for row in indicators], pa.list_(pa.int64()))


def create_rows(seed, row_count=80, class_count=3):
    random = np.random.default_rng(seed)
    labels = random.integers(0, class_count, row_count)
    data = {"id": np.arange(row_count), "label": labels}
    for name, level_count in zip("abc", (3, 5, 7)):
        codes = random.zipf(1.6, row_count) + labels * (random.random(row_count) < 0.5)
        data[name] = (codes % level_count).astype(str)
    return pd.DataFrame(data)


def to_indicators(data):
    return pd.get_dummies(data[["a", "b", "c"]]).to_numpy(float)


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        (None, [(0.4386, 0.4272, 0.6579, 0.4386), (-0.2072, 0.9041, -0.3109, -0.2072)]),
        ("label", [(0.6326, 0.3489, 0.6881, 0.0673), (-0.3362, 0.2664, 0.0861, 0.8992)]),
    ],
)
def test_axes_match_the_worked_example(label, expected):
    indicators = [[1, 0, 1, 0], [1, 1, 0, 0], [0, 0, 1, 0], [0, 1, 1, 1], [0, 0, 0, 1]]
    data = pa.table({"id": range(5), "w": to_item_lists(indicators), "label": [0, 0, 0, 1, 1]})
    model = fit_locally(GELEncoder(inputCol="w", labelCol=label, dim=None, rows="new"), data)
    axes = model.levels("w").sort_values("level").filter(like="own").to_numpy()
    assert axes.shape == (4, 4 if label else 2)
    assert approx(np.array(expected), abs=5e-5) == axes[:, :2].T
    assert model.matrix(data) == approx(indicators @ axes)


@pytest.mark.parametrize("class_count", [1, 2, 3, 5])
@pytest.mark.parametrize("seed", range(4))
def test_one_hot_rows_match_the_definition(seed, class_count):
    data = create_rows(seed, class_count=class_count)
    stage = GELEncoder(inputCols=list("abc"), labelCol="label" if class_count > 1 else None, dim=None, rows="new")
    indicators = to_indicators(data)
    expected = indicators @ compute_axes_naively(indicators, data["label"])
    assert compute_features(stage, data) == approx(expected, abs=1e-9)


@pytest.mark.parametrize("class_count", [1, 2, 3])
@pytest.mark.parametrize("seed", range(4))
def test_variable_length_rows_match_the_definition(seed, class_count):
    random = np.random.default_rng(seed)
    labels = random.integers(0, class_count, 60)
    indicators = (random.random((60, 7)) < random.random((class_count, 7))[labels]).astype(float)
    shops = random.integers(0, 2, 60)
    data = pa.table({"id": range(60), "w": to_item_lists(indicators), "shop": shops.astype(str), "label": labels})
    indicators = np.column_stack([indicators, shops == 0, shops == 1])
    stage = GELEncoder(inputCols=["w", "shop"], labelCol="label" if class_count > 1 else None, dim=None, rows="new")
    assert compute_features(stage, data) == approx(indicators @ compute_axes_naively(indicators, labels), abs=1e-9)


@pytest.mark.parametrize("label", [None, "label"])
@pytest.mark.parametrize("seed", range(3))
def test_extra_components_are_eigenvectors_of_the_residual(seed, label):
    data = create_rows(seed, row_count=200)
    indicators = to_indicators(data)
    axes = compute_axes_naively(indicators, np.zeros(200))
    projector = np.eye(15) - axes @ axes.T
    expected = normalize_signs(np.linalg.eigh(projector @ indicators.T @ indicators @ projector)[1][:, ::-1])
    model = fit_locally(GELEncoder(inputCols=list("abc"), labelCol=label, dim=20, rows="new"), data, 3)
    rank, features = 3 if label else 1, model.matrix(data)
    assert [name.split("_")[1] for name in model.featureNames()] == ["own"] * rank + ["fill"] * (20 - rank)
    assert features[:, rank : rank + 12] == approx(indicators @ expected[:, :12], abs=1e-9)
    assert features[:, rank + 13 :] == approx(0)


def test_only_frequent_levels_get_extra_components():
    data = pd.DataFrame({"shop": np.repeat(np.arange(1500), np.arange(1500) // 100 + 1).astype(str)})
    levels = fit_locally(GELEncoder(inputCol="shop", dim=3), data).levels("shop")
    axes = levels[["own_0", "fill_1", "fill_2"]].to_numpy()
    assert axes.T @ axes == approx(np.eye(3), abs=1e-9)
    assert not axes[levels["rows"] < 5, 1:].any()


@pytest.mark.parametrize("label", [None, "label"])
def test_weights_equal_repeated_rows(label):
    data = create_rows(0).assign(w=lambda rows: rows["id"] % 3)
    stage = GELEncoder(inputCols=list("abc"), labelCol=label, rows="new", dim=6, idCols=["id"])
    expected = fit_locally(stage, data.loc[data.index.repeat(data["w"])].reset_index(drop=True)).matrix(data)
    assert fit_locally(stage.setWeightCol("w"), data).matrix(data) == approx(expected, abs=1e-9)


def test_training_rows_are_projected_with_the_counts_of_other_folds():
    data = create_rows(1, row_count=300).assign(fold=lambda rows: rows["id"] % 7 % 4)
    stage = GELEncoder(inputCols=list("abc"), labelCol="label", dim=None, foldCol="fold", numFolds=4)
    indicators, classes = to_indicators(data), pd.get_dummies(data["label"]).to_numpy(float)
    mixing = np.linalg.lstsq(indicators.T @ classes, compute_axes_naively(indicators, data["label"]), rcond=None)[0]
    features = compute_features(stage, data, partition_count=2)
    for fold in range(4):
        in_fold = (data["fold"] == fold).to_numpy()
        counts = indicators[~in_fold].T @ classes[~in_fold] / (~in_fold).mean()
        assert features[in_fold] == approx(indicators[in_fold] @ counts @ mixing, abs=1e-9)


@pytest.mark.parametrize("has_id", [True, False])
@pytest.mark.parametrize("method", ["exact", "partitioned"])
def test_random_labels_do_not_leak(method, has_id):
    random = np.random.default_rng(0)
    data = pd.DataFrame({"id": range(30_000), "shop": (random.permutation(30_000) // 3).astype(str)})
    data = data.assign(label=random.integers(0, 2, 30_000)).drop(columns=[] if has_id else "id")
    # Rows without an id are numbered, and only Spark numbers rows across partitions.
    model = fit_locally(GELEncoder(inputCol="shop", labelCol="label", dim=4, method=method), data, 2 if has_id else 1)
    shuffled = data.sample(frac=1, random_state=0)

    def compute_aucs(row_mode):
        features, labels = scale(model.withParams(rows=row_mode).matrix(shuffled)), shuffled["label"]
        learners = LogisticRegression(), DecisionTreeClassifier(max_depth=5, random_state=0)
        return [roc_auc_score(labels, model.fit(features, labels).predict_proba(features)[:, 1]) for model in learners]

    assert compute_aucs("auto") == approx([0.5, 0.5], abs=0.035)
    assert min(compute_aucs("new")) > 0.7


def test_labeled_arrays_without_a_row_id_are_rejected():
    data = pa.table({"w": [[n % 5] for n in range(50)], "label": [n % 2 for n in range(50)]})
    with pytest.raises(CatsparkError, match="cannot tell rows apart.*add an id"):
        fit_locally(GELEncoder(inputCol="w", labelCol="label"), data)


@pytest.mark.parametrize("label", [None, "label"])
def test_features_are_independent_of_partitioning_and_row_order(label):
    data, random = create_rows(2, row_count=12_000), np.random.default_rng(0)
    data["price"] = random.lognormal(size=12_000)
    # Equally frequent levels cause repeated eigenvalues, whose eigenvectors are numerically unstable.
    data["uniform"] = data["id"] % 6
    data["tags"] = [tags[: index % 4] for index, tags in enumerate(random.integers(0, 9, (12_000, 3)).tolist())]
    columns = ["a", "b", "price", "uniform", "tags"]
    stage = GELEncoder(inputCols=columns, categoricalCols=["uniform"], labelCol=label, dim=24)
    expected = compute_features(stage, data, partition_count=1)
    for partition_count in (7, 64):
        actual = compute_features(stage, data.sample(frac=1, random_state=random), data, partition_count)
        assert_allclose(actual, expected, rtol=0, atol=1e-9)


def test_numbers_are_binned_on_the_saved_edges(tmp_path):
    data = pd.DataFrame([{"id": n, "price": n / 2 if n < 90 else None, "flag": n % 2} for n in range(100)])
    save_locally(GELEncoder(inputCols=["price", "flag"], numBins=3, dim=1).fit(data), tmp_path / "model")
    model = load(tmp_path / "model")
    assert get_level_counts(model, "price") == {"[-inf, 15)": 30, "[15, 30)": 30, "[30, inf)": 30, None: 10}
    assert model.levels("flag")["level"].tolist() == ["[-inf, 1)", "[1, inf)"]
    norm = np.sqrt(3 * 30**2 + 10**2 + 2 * 50**2)
    new_rows = pd.DataFrame({"price": [-np.inf, 1e9, None, 15], "flag": [0, 7, 1, None]})
    assert model.matrix(new_rows)[:, 0] * norm == approx([80, 80, 60, 30])


@pytest.mark.parametrize("offset", [0, -3, 1.7e9])
def test_edges_approximate_quantiles_for_any_partitioning(offset):
    values = np.sort(np.random.default_rng(0).normal(offset, 1, 5 * quantiles.MAX_BUCKETS))
    stage = GELEncoder(inputCol="x", dim=1)
    unpartitioned, partitioned = (fit_locally(stage, {"x": values}, count).levels("x") for count in (1, 13))
    assert unpartitioned.equals(partitioned)
    assert unpartitioned["rows"].to_numpy() / len(values) == approx([0.2] * 5, abs=0.002)


def test_partitioned_method_averages_the_projectors_of_the_partitions():
    data = create_rows(3, row_count=300)
    stage = GELEncoder(inputCols=list("abc"), labelCol="label", dim=None, rows="new")
    exact = fit_locally(stage, data).matrix(data)
    stage.setMethod("partitioned")
    assert fit_locally(stage, data).matrix(data) == approx(exact, abs=1e-9)

    indicators, projector = to_indicators(data), np.zeros((15, 15))
    for rows in np.split(np.arange(300), 3):
        levels = np.flatnonzero(indicators[rows].any(axis=0))
        axes = compute_axes_naively(indicators[np.ix_(rows, levels)], data["label"].to_numpy()[rows])
        projector[np.ix_(levels, levels)] += axes @ axes.T
    expected, actual = indicators @ np.linalg.eigh(projector)[1][:, -3:], fit_locally(stage, data, 3).matrix(data)
    assert_allclose(actual @ actual.T, expected @ expected.T, rtol=0, atol=1e-9)
    assert actual != approx(exact, abs=1e-3)


def test_dim_within_the_rank_needs_no_extra_components():
    data = create_rows(0)
    model = fit_locally(GELEncoder(inputCols=list("abc"), labelCol="label", dim=3), data)
    assert not [name for name in model.state.tables if name.startswith("fill")]
    assert model.withParams(dim=2).matrix(data) == approx(model.matrix(data)[:, :2])
    with pytest.raises(CatsparkError, match="fit again"):
        model.withParams(dim=4)


TAGGED_ROWS = pd.DataFrame([{"id": n, "shop": str(n % 3), "tags": [n % 4], "label": n / 7} for n in range(600)])


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"labelCol": "label"}, "over 256 classes"),
        ({"labelCol": "label", "labelType": "continuous"}, "bin the label"),
        ({"labelCol": "shop"}, "among the inputs"),
        ({"categoricalCols": ["id"]}, "categoricalCols names 'id'"),
        ({"outputCols": ["a", "b"]}, "one output"),
    ],
)
def test_invalid_params_are_rejected(params, message):
    with pytest.raises(CatsparkError, match=message):
        GELEncoder(inputCols=["shop", "tags"], **params).fit(TAGGED_ROWS)


def test_text_in_an_array_input_is_rejected():
    model = fit_locally(GELEncoder(inputCols=["shop", "tags"], dim=1), TAGGED_ROWS)
    with pytest.raises(CatsparkError, match="give it array values, as at the fit"):
        model.transform(TAGGED_ROWS.assign(tags=TAGGED_ROWS["shop"]))


def test_row_of_unseen_levels_is_zero():
    model = fit_locally(GELEncoder(inputCols=["shop", "tags"], dim=1), TAGGED_ROWS)
    assert model.matrix({"shop": "new", "tags": [9]}).tolist() == [[0]]
