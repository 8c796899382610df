"""Training rows get out-of-fold values or an error, and new rows get the full statistics."""

import io

import numpy as np
import pandas as pd
import pytest
from helpers import PartitionedDataset, fit_locally, to_dense
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from catspark import (
    CatsparkError,
    EDLTEncoder,
    GELEncoder,
    LeaveOneOutEncoder,
    QuantileEncoder,
    TableEncoder,
    TargetEncoder,
    WeightOfEvidenceEncoder,
)
from catspark.models.matching import row_ids
from catspark.models.runtime.fitting import fit

ENCODERS = {
    "target": lambda **params: TargetEncoder(inputCol="cat", smoothing=1, **params),
    "two inputs": lambda **params: TargetEncoder(inputCols=["cat", "cat*cat"], smoothing=1, **params),
    "woe": lambda **params: WeightOfEvidenceEncoder(inputCol="cat", smoothing=1, **params),
    "quantile": lambda **params: QuantileEncoder(inputCol="cat", smoothing=1, **params),
    "loo": lambda **params: LeaveOneOutEncoder(inputCol="cat", **params),
    "gel": lambda **params: GELEncoder(inputCols=["cat"], labelCol="label", dim=None, **params),
    "edlt": lambda **params: EDLTEncoder(inputCols=["cat"], smoothing=1, **params),
    "table": lambda **params: TableEncoder(inputCols=["cat"], overrides={"cat": "target"}, smoothing=1, **params),
}
COLUMN_SETS = {
    "with a key": ["id", "cat", "price", "qty", "note", "label"],
    "with an unnamed key": ["receipt", "cat", "price", "qty", "note", "label"],
    "without a key": ["cat", "price", "qty", "note", "label"],
    "category and label": ["cat", "label"],
}


def create_rows(random, row_count=6000, level_count=2000, first_id=0):
    ids = np.arange(row_count) + first_id
    return pd.DataFrame(
        {
            "id": ids,
            "receipt": [f"r{number}" for number in ids.tolist()],
            "cat": [f"c{level}" for level in random.integers(0, level_count, row_count).tolist()],
            "price": random.gamma(2, 20, row_count).round(3),
            "qty": np.where(random.random(row_count) < 0.3, np.nan, random.integers(1, 10, row_count)),
            "note": random.choice([" gift", "rush ", "none", " bulk "], row_count),
            "label": random.integers(0, 2, row_count),
        }
    )


@pytest.fixture(scope="module")
def rows():
    return create_rows(np.random.default_rng(0))


def compute_auc(model, frame, labels):
    """Return the AUC of the most predictive feature. The index of `frame` gives each row's training row."""
    features = to_dense(model.matrix(frame))
    return max((roc_auc_score(labels[frame.index], feature) for feature in features.T), key=lambda auc: abs(auc - 0.5))


def edit_column(name, edit):
    return lambda frame, random: frame.assign(**{name: edit(frame[name])}) if name in frame else frame


def select_other_column(frame, random):
    return random.choice([name for name in frame if name != "cat"] or ["none"])


def round_trip_csv(frame, random):
    return pd.read_csv(io.StringIO(frame.to_csv()), index_col=0)


EDITS = {
    "fill": edit_column("qty", lambda values: values.fillna(0)),
    "trim": edit_column("note", lambda values: values.str.strip()),
    "round": edit_column("price", lambda values: values.round()),
    "cast": edit_column("price", lambda values: values.astype("float32")),
    "cast id": edit_column("id", lambda values: values.astype(str)),
    "rename": lambda frame, random: frame.rename(columns={(name := select_other_column(frame, random)): f"{name}2"}),
    "drop": lambda frame, random: frame.drop(columns=select_other_column(frame, random), errors="ignore"),
    "reorder": lambda frame, random: frame.sample(frac=1, random_state=random)[frame.columns[::-1]],
    "filter": lambda frame, random: frame[random.random(len(frame)) < 0.8],
    "filter levels": lambda frame, random: frame[~frame["cat"].str.endswith("7")],
    "resample": lambda frame, random: frame.sample(frac=1, replace=True, random_state=random),
    "round trip": round_trip_csv,
}


@pytest.mark.parametrize("seed", range(48))
def test_edited_training_rows_never_leak_and_new_rows_never_raise(seed):
    # With this many rows, 0.05 is over four standard errors of the AUC of a resampled frame.
    check_random_edits(seed, row_count=8000, level_counts=[200, 1000, 2700], tolerance=0.05)


def check_random_edits(seed, row_count, level_counts, tolerance):
    random = np.random.default_rng(seed)
    columns = COLUMN_SETS[list(COLUMN_SETS)[seed % len(COLUMN_SETS)]]
    level_count = random.choice(level_counts)
    train = create_rows(random, row_count, level_count)[columns]
    stage = ENCODERS[random.choice(list(ENCODERS))]()
    model = fit_locally(stage, train, partition_count=2)
    for _ in range(3):
        frame, edits = train, random.choice(list(EDITS), random.integers(1, 4))
        for edit in edits:
            frame = EDITS[edit](frame, random)
        try:
            assert compute_auc(model, frame, train["label"]) == approx(0.5, abs=tolerance), edits
        except CatsparkError as error:
            assert "idCols" in str(error)
            assert "id" not in frame and "receipt" not in frame, edits

    new = create_rows(random, 3000, level_count, first_id=10**6)[columns]
    deterministic = train.assign(label=train["cat"].str[-1].astype(int) % 2)
    seen = new[new["cat"].isin(train["cat"])]
    for fitted, frame in [
        (model, new),
        (model, seen),
        (fit_locally(stage, deterministic), seen.assign(label=seen["cat"].str[-1].astype(int) % 2)),
    ]:
        features = to_dense(fitted.matrix(frame))
        for other in (frame.assign(label=1 - frame["label"]), frame.assign(label=0), frame.drop(columns="label")):
            assert_array_equal(to_dense(fitted.matrix(other)), features)
        # Without a key, a new row that equals a training row in every column counts as that row.
        is_new = (to_dense(fitted.matrix(frame[["cat"]])) == features).all(axis=1)
        assert is_new.all() if "id" in frame or "receipt" in frame else is_new.mean() > 0.999


@pytest.mark.parametrize("encoder", ENCODERS)
def test_edits_to_other_columns_preserve_out_of_fold_values(rows, encoder):
    for key in ("id", "receipt"):
        train = rows[[key, "cat", "price", "qty", "note", "label"]]
        model, edited = fit_locally(ENCODERS[encoder](), train), train
        for edit in ("fill", "trim", "round", "cast", "cast id", "round trip"):
            edited = EDITS[edit](edited, None)
        for frame in (edited, train[[key, "cat"]]):
            assert_array_equal(to_dense(model.matrix(frame)), to_dense(model.matrix(train)))
            assert model.countTrainingRows(frame) == len(train)
        assert compute_auc(model, edited, train["label"]) == approx(0.5, abs=0.03)
        assert compute_auc(model.withParams(rows="new"), edited, train["label"]) != approx(0.5, abs=0.2)


@pytest.mark.parametrize("encoder", ENCODERS)
@pytest.mark.parametrize("params", [{}, {"idCols": ["id"]}], ids=["inferred key", "idCols"])
def test_training_inputs_without_their_key_raise(rows, encoder, params):
    model = fit_locally(ENCODERS[encoder](**params), rows)
    for columns in (["cat"], ["cat", "label"]):
        with pytest.raises(CatsparkError, match="would leak: the frame lacks 'id'.*idCols.*rows='new'"):
            model.matrix(rows[columns])


@pytest.mark.parametrize(("edit", "column"), [("fill", "qty"), ("trim", "note"), ("round", "price"), ("cast", "price")])
def test_without_a_key_the_error_names_the_edited_column(rows, edit, column):
    train = rows[COLUMN_SETS["without a key"]]
    model = fit_locally(ENCODERS["target"](), train)
    for frame in (train, train.drop(columns="label"), train[:300]):
        with pytest.raises(CatsparkError, match=f"would leak: '{column}'.* changed after the fit; .*idCols"):
            model.matrix(EDITS[edit](frame, None))


def test_another_unique_column_replaces_a_dropped_or_renumbered_id(rows):
    for name in ("target", "loo"):
        model = fit_locally(ENCODERS[name](), rows, partition_count=3)
        for frame in (rows.drop(columns="id"), rows.assign(id=rows["id"] + 10**6)):
            assert_array_equal(model.matrix(frame), model.matrix(rows))


def test_edited_input_raises_if_the_other_inputs_would_leak(rows):
    train = rows.drop(columns="receipt").assign(note=rows["note"].where(rows["id"] % 4 > 0))
    model = fit_locally(TargetEncoder(inputCols=["cat", "note"]), train)
    with pytest.raises(CatsparkError, match="one of 'id', 'cat', 'note' changed after the fit"):
        model.matrix(train.fillna({"note": "unknown"}))


def test_non_unique_column_named_id_is_not_used_as_a_key(rows):
    data = PartitionedDataset(train := rows.assign(id=rows["cat"].str[1:].astype(int)), 2)
    model = fit(ENCODERS["target"]().encoding, data)
    assert data.pass_count == 2
    assert compute_auc(model, train, train["label"]) == approx(0.5, abs=0.03)
    assert len(np.unique(model.matrix(train))) > 10  # With a level in one fold, every row would get the prior.


def test_category_and_label_frame_raises_unless_its_rows_can_be_numbered(rows):
    train = rows[["cat", "label"]]
    model = fit_locally(ENCODERS["target"](), train)
    one_new_row = pd.DataFrame({"cat": ["new"], "label": [1]})
    bootstrap = train.sample(frac=1, replace=True, random_state=0)
    for frame in (train[["cat"]], bootstrap, pd.concat([train[:5000], one_new_row])):
        with pytest.raises(CatsparkError, match="would leak"):
            model.matrix(frame)
    assert model.countTrainingRows(train[:5000]) == 5000
    assert model.countTrainingRows(pd.concat([train, one_new_row])) == 6000


@pytest.mark.parametrize("encoder", ["target", "loo"])
@pytest.mark.parametrize("train_count", [1000, 5000])
def test_held_out_rows_of_large_levels_do_not_leak_their_label(encoder, train_count):
    data = create_rows(np.random.default_rng(1), train_count + 12_000, level_count=20)[["cat", "label"]]
    train, test = data[:train_count], data[train_count:]
    model = fit_locally(ENCODERS[encoder](), train)
    tree = DecisionTreeClassifier(random_state=0).fit(model.matrix(train), train["label"])
    assert roc_auc_score(test["label"], tree.predict_proba(model.matrix(test))[:, 1]) == approx(0.5, abs=0.03)
    assert_array_equal(model.matrix(test), model.withParams(rows="new").matrix(test))


def test_id_columns_must_be_unique_except_for_exact_copies(rows):
    with pytest.raises(CatsparkError, match="idCols 'cat' has the same value in different rows.*groupCols"):
        fit_locally(ENCODERS["target"](idCols=["cat"]), rows)
    oversampled = pd.concat([rows, *[rows[rows["label"] == 1]] * 3])
    for params in ({"idCols": ["id"]}, {}):
        model = fit_locally(ENCODERS["target"](**params), oversampled, partition_count=4)
        assert compute_auc(model, rows, rows["label"]) == approx(0.5, abs=0.03)


@pytest.mark.parametrize("params", [{}, {"idCols": ["id"]}], ids=["inferred key", "idCols"])
def test_rows_that_reuse_ids_are_new_and_can_be_added(rows, params):
    train, test = rows.drop(columns="receipt"), create_rows(np.random.default_rng(3), 2000).drop(columns="receipt")
    model = ENCODERS["target"](**params).fit(train)
    is_duplicate = (test["cat"] == train["cat"][:2000]).to_numpy()
    assert model.countTrainingRows(test) == is_duplicate.sum() < 5
    assert_array_equal(
        model.local.matrix(test)[~is_duplicate], model.local.withParams(rows="new").matrix(test)[~is_duplicate]
    )
    updated, all_rows = model.update(test), pd.concat([train, test], ignore_index=True)
    assert updated.countTrainingRows(all_rows) == 8000
    assert compute_auc(updated.local, all_rows, all_rows["label"]) == approx(0.5, abs=0.03)
    with pytest.raises(CatsparkError, match="2,000 of these 2,000 rows are counted already"):
        updated.update(test)


@pytest.mark.parametrize("encoder", ["target", "loo", "gel"])
@pytest.mark.parametrize("column_set", COLUMN_SETS)
def test_labels_do_not_leak_above_the_row_id_limit(rows, encoder, column_set, monkeypatch):
    monkeypatch.setattr(row_ids, "MAX_ROW_IDS", 1000)
    train = rows[COLUMN_SETS[column_set]]
    # Only Spark numbers rows across partitions.
    model = fit_locally(ENCODERS[encoder](), train, partition_count=1 if column_set == "category and label" else 3)
    assert len(model.state[model.features[0].leakage_policy.matcher.cross_fit.row_ids]) == 1000
    frame = EDITS["fill"](train, None) if column_set.startswith("with a") else train[::-1]
    assert compute_auc(model, frame, train["label"]) == approx(0.5, abs=0.03)
    new = create_rows(np.random.default_rng(4), first_id=10**6)[COLUMN_SETS[column_set]]
    assert_array_equal(model.matrix(new), model.matrix(new.assign(label=1 - new["label"])))
    if column_set in ("with a key", "category and label"):
        assert model.countTrainingRows(new) == 0


def test_later_records_of_the_same_entities_do_not_raise():
    random = np.random.default_rng(5)
    customers = create_rows(random)[["cat", "price", "qty", "note", "label"]]
    is_flipped = random.random(len(customers)) < 0.3
    january, february = customers.assign(month=1), customers.assign(month=2, label=customers["label"] ^ is_flipped)
    model = fit_locally(ENCODERS["target"](), january)
    assert_array_equal(model.matrix(february), model.matrix(january))


@pytest.mark.parametrize("seed", range(6))
def test_new_data_with_signal_skew_and_drift_does_not_raise(seed):
    random = np.random.default_rng(seed)
    level_count, strength = random.choice([300, 3000, 30_000]), random.choice([0.5, 1, 3])
    effects = random.normal(0, strength, level_count)

    def draw_rows(row_count, first_id, base_rate, skew):
        rows = create_rows(random, row_count, first_id=first_id)
        levels = (level_count ** (random.random(row_count) ** skew)).astype(int) - 1
        scores = effects[levels] + base_rate + random.logistic(size=row_count)
        rows["qty"] = np.where(random.random(row_count) < 0.8, levels % 7, rows["qty"])
        return rows.assign(cat=levels, label=np.exp(scores / 3) if seed % 3 == 0 else (scores > 0) * 1)

    train = draw_rows(10_000, 0, -2, 1)
    for columns in COLUMN_SETS.values():
        model = fit_locally(TargetEncoder(inputCol="cat"), train[columns])
        for base_rate, skew in [(-2, 1), (0, 1), (-3, 0.7), (-2, 1.3)]:
            new = draw_rows(4000, 10**6, base_rate, skew)[columns]
            seen = new[new["cat"].isin(train["cat"])]
            for frame in (new, seen, seen[["cat"]], seen[seen["label"] < 1], seen.drop_duplicates("cat")[["cat"]]):
                assert model.countTrainingRows(frame) < 0.05 * len(frame)


@pytest.mark.parametrize("label_type", [int, float])
def test_rare_levels_with_a_constant_label_cause_no_false_matches(label_type):
    def draw_rows(seed):
        rows = create_rows(random := np.random.default_rng(seed), first_id=seed * 10**6)[["id", "cat", "label"]]
        is_rare = random.random(len(rows)) < 0.5
        labels = rows["label"] * (random.gamma(2, 5, len(rows)) if label_type is float else 1)
        return rows.assign(cat=rows["cat"].where(is_rare, rows["cat"].str[-2:]), label=labels * ~is_rare)

    assert fit_locally(ENCODERS["target"](), draw_rows(0)).countTrainingRows(draw_rows(1)) == 0


@pytest.mark.parametrize("group_size", [8, 30])
def test_columns_determined_by_a_rare_level_cause_no_false_matches(group_size):
    def draw_rows(seed):
        rows = create_rows(np.random.default_rng(seed), 2000)[COLUMN_SETS["without a key"]].assign(cat="common")
        for index in range(2):
            rows.loc[index * group_size : (index + 1) * group_size - 1, ["cat", "note"]] = f"rare {index}"
        return rows.drop(columns="label") if seed else rows

    # A few new rows equal a training row in every column.
    assert fit_locally(ENCODERS["target"](), draw_rows(0)).countTrainingRows(draw_rows(1)) < 5


def test_time_order_rejects_training_inputs_without_their_time(rows):
    model = fit_locally(TargetEncoder(inputCol="cat", timeCol="id"), rows)
    with pytest.raises(CatsparkError, match="would leak: the frame lacks 'id'"):
        model.matrix(rows[["cat"]])
    new = create_rows(np.random.default_rng(6))[["cat"]]
    assert_allclose(model.matrix(new), model.withParams(rows="new").matrix(new))


def test_numeric_time_that_lost_precision_raises(rows):
    train = rows.assign(time=1.7e9 + rows["id"] * 7.0)
    model = fit_locally(TargetEncoder(inputCol="cat", timeCol="time"), train)
    with pytest.raises(CatsparkError, match="'time' had the type float64 .* float32 now, and .* lost digits"):
        model.matrix(train.astype({"time": "float32"}))
