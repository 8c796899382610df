"""Supervised encoders exclude the label of a training row from its features, and keep real signal."""

import numpy as np
import pandas as pd
import pytest
from helpers import collect_column, collect_matrix, fit_transform, run_job
from pyspark.ml import Estimator, Pipeline, PipelineModel, Transformer
from pyspark.ml.evaluation import RegressionEvaluator
from pyspark.ml.tuning import CrossValidator
from pyspark.sql import functions as F
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import scale
from sklearn.tree import DecisionTreeClassifier

from catspark import CatsparkError, CountEncoder, GELEncoder, LeaveOneOutEncoder, TargetEncoder
from catspark.models import load

ROW_COUNT = 30_000


def compute_training_aucs(encoded):
    """Return the in-sample AUC of a logistic regression and of a decision tree on the column `out`."""
    data = encoded if isinstance(encoded, pd.DataFrame) else encoded.select("out", "label").toPandas()
    x, y = scale(data[["out"]]), data["label"]
    classifiers = LogisticRegression(), DecisionTreeClassifier(max_depth=6, random_state=0)
    return [roc_auc_score(y, classifier.fit(x, y).predict_proba(x)[:, 1]) for classifier in classifiers]


class IdentityTransformer(Transformer):
    def _transform(self, frame):
        return frame


class AucRecorder(Estimator):
    """A final pipeline stage that records the training AUCs that a classifier in its place would reach."""

    def __init__(self):
        super().__init__()
        self.aucs = []

    def _fit(self, frame):
        self.aucs.append(compute_training_aucs(frame))
        return IdentityTransformer()


@pytest.fixture(scope="module")
def noise_frame(spark):
    """Three rows for each shop, with random labels."""
    random = np.random.default_rng(0)
    shops = random.permutation(ROW_COUNT) // 3
    data = pd.DataFrame(
        {"id": np.arange(ROW_COUNT), "shop": shops.astype(str), "label": random.integers(0, 2, ROW_COUNT)}
    )
    return spark.createDataFrame(data).repartition(2).cache()


WITH_ID, WITHOUT_ID = ["id", "shop", "label"], ["shop", "label"]
for_each_encoder_and_key = pytest.mark.parametrize(
    ("encoder", "columns"),
    [
        # The first two cases cover both encoders and both ways of matching rows on Connect.
        pytest.param(TargetEncoder, WITH_ID, id="target-with-id"),
        pytest.param(LeaveOneOutEncoder, WITHOUT_ID, id="leave-one-out-without-id"),
        pytest.param(TargetEncoder, WITHOUT_ID, id="target-without-id", marks=pytest.mark.classic),
        pytest.param(LeaveOneOutEncoder, WITH_ID, id="leave-one-out-with-id", marks=pytest.mark.classic),
    ],
)


@for_each_encoder_and_key
def test_random_labels_give_chance_auc(noise_frame, encoder, columns, tmp_path):
    frame, recorder = noise_frame.select(columns), AucRecorder()
    stage = encoder(inputCol="shop", outputCol="out", smoothing=1 if encoder is TargetEncoder else "auto")
    pipeline = Pipeline(stages=[stage, recorder])
    model = pipeline.fit(frame).stages[0]
    evaluator = RegressionEvaluator(predictionCol="out")
    CrossValidator(estimator=pipeline, estimatorParamMaps=[{}], evaluator=evaluator, numFolds=3, seed=0).fit(frame)
    PipelineModel([model]).save(str(tmp_path / "pipeline"))
    encoded = {
        "the fitted frame": model.transform(frame),
        "filtered": model.transform(frame.where("shop not like '%7'")),
        "sampled": model.transform(frame.sample(0.8, seed=1)),
        "repartitioned": model.transform(frame.repartition(5)),
        "loaded": PipelineModel.load(str(tmp_path / "pipeline")).transform(frame),
        "local": load(tmp_path / "pipeline").transform(frame.toPandas()),
    }
    aucs = {name: compute_training_aucs(rows) for name, rows in encoded.items()} | dict(enumerate(recorder.aucs))
    assert len(recorder.aucs) == 5
    for scenario, (linear, tree) in aucs.items():
        assert linear == approx(0.5, abs=0.03), scenario
        assert encoder is LeaveOneOutEncoder or tree == approx(0.5, abs=0.03), scenario
    assert min(compute_training_aucs(model.transform(frame, {model.rows: "new"}))) > 0.7


@for_each_encoder_and_key
def test_signal_is_kept_and_held_out_rows_use_full_statistics(spark, encoder, columns):
    random = np.random.default_rng(1)
    shops = random.integers(0, 500, 12_000)
    probabilities = random.random(500)[shops]
    labels = (random.random(12_000) < probabilities) * 1
    data = pd.DataFrame({"id": np.arange(12_000), "shop": shops, "label": labels})[columns]
    train, test = data[:10_000], data[10_000:]
    model = encoder(inputCol="shop", outputCol="out", smoothing=2).fit(frame := spark.createDataFrame(train))
    best_auc = roc_auc_score(train["label"], probabilities[:10_000])
    assert compute_training_aucs(model.transform(frame))[0] == approx(best_auc, abs=0.04)
    sums = train.groupby("shop")["label"].agg(["sum", "count"]).reindex(test["shop"], fill_value=0)
    expected = (sums["sum"] + 2 * train["label"].mean()) / (sums["count"] + 2)
    for rows in (test, test.drop(columns="label")):
        assert collect_column(model.transform(spark.createDataFrame(rows)), "out") == approx(expected.tolist())


def test_stage_matches_training_rows_after_earlier_stages(noise_frame):
    stages = [
        TargetEncoder(inputCol="shop"),
        CountEncoder(inputCol="shop"),
        TargetEncoder(inputCol="shop", outputCol="out"),
    ]
    for frame in (noise_frame, noise_frame.drop("id")):
        assert compute_training_aucs(fit_transform(Pipeline(stages=stages), frame)) == approx([0.5, 0.5], abs=0.03)


def test_changed_load_timestamp_keeps_rows_matched(noise_frame):
    first, second = (noise_frame.withColumn("loaded", F.timestamp_seconds(F.lit(time))) for time in (1, 2))
    model = TargetEncoder(inputCol="shop", outputCol="out").fit(first)
    assert collect_column(model.transform(second), "out") == collect_column(model.transform(first), "out")


def test_id_cols_allow_other_columns_to_change(noise_frame):
    model = TargetEncoder(inputCol="shop", outputCol="out", idCols=["id"]).fit(
        noise_frame.withColumn("note", F.lit("a"))
    )
    assert (
        compute_training_aucs(model.transform(noise_frame.drop("label").join(noise_frame.select("id", "label"), "id")))[
            0
        ]
        < 0.53
    )


def test_missing_key_raises_only_for_training_rows(noise_frame):
    model = TargetEncoder(inputCol="shop").fit(noise_frame)
    for frame in (noise_frame.drop("id"), noise_frame.select("shop")):
        with pytest.raises(CatsparkError, match="lacks 'id'.*idCols"):
            model.transform(frame)
    new_rows = noise_frame.selectExpr("string(pmod(hash(id), 10000)) as shop", "pmod(hash(id, 1), 2) as label")
    assert model.countTrainingRows(new_rows) == 0
    assert model.countTrainingRows(noise_frame.where("id < 100").drop("label")) == 100


def test_nondeterministic_frame_requires_a_stable_key(noise_frame):
    unstable = noise_frame.withColumn("nonce", F.expr("reflect('java.lang.System', 'nanoTime')"))
    stage = TargetEncoder(inputCol="shop", outputCol="out")
    assert compute_training_aucs(fit_transform(stage, unstable)) == approx([0.5, 0.5], abs=0.03)
    with pytest.raises(Exception, match="not recognized.*idCols"):
        fit_transform(stage, unstable.drop("id")).collect()


@pytest.fixture(scope="module")
def orders(noise_frame):
    columns = {
        "price": F.expr("pmod(hash(id), 99999) / 1000"),
        "qty": F.expr("if(id % 3 = 0, null, id % 7)"),
        "note": F.expr("concat(' note ', id % 5)"),
        "seen": F.expr("timestamp_micros(1700000000123456 + id % 100 * 86400000000)"),
    }
    return noise_frame.withColumns(columns)


def test_edits_and_file_round_trips_keep_rows_matched(spark, orders, set_time_zone, tmp_path):
    set_time_zone("Europe/Paris")
    pipeline = Pipeline(stages=[TargetEncoder(inputCol="shop", outputCol="out", smoothing=1)]).fit(orders)
    pipeline.save(str(tmp_path / "pipeline"))
    orders.write.csv(str(tmp_path / "csv"), header=True)
    edited = orders.fillna(0).withColumns({"note": F.trim("note"), "price": F.round("price").cast("float")})
    expected = collect_matrix(pipeline.transform(orders), ["out"])
    loaded = PipelineModel.load(str(tmp_path / "pipeline"))
    from_csv = spark.read.csv(str(tmp_path / "csv"), header=True, inferSchema=True)
    for frame in (edited, from_csv, orders.select("id", "shop")):
        np.testing.assert_array_equal(collect_matrix(loaded.transform(frame), ["out"]), expected)
    np.testing.assert_array_equal(load(tmp_path / "pipeline").matrix(orders.orderBy("id").toPandas()), expected)


def test_edit_without_key_fails_action_and_names_column(orders):
    model = TargetEncoder(inputCol="shop").fit(frame := orders.drop("id"))
    with pytest.raises(Exception, match="CatsparkError: .*would leak: 'qty' changed after the fit"):
        model.transform(frame.fillna(0, ["qty"])).collect()


@pytest.mark.parametrize("dropped_columns", [[], ["id"]], ids=["with-id", "without-id"])
def test_changed_load_time_string_keeps_rows_matched(orders, dropped_columns):
    frame = orders.drop(*dropped_columns).withColumn("loaded", F.current_timestamp().cast("string"))
    stages = [CountEncoder(inputCol="shop"), TargetEncoder(inputCol="shop", outputCol="out", smoothing=1)]
    encoded = Pipeline(stages=stages).fit(frame).transform(frame.where("shop != '0'"))
    assert compute_training_aucs(encoded) == approx([0.5, 0.5], abs=0.03)


def test_regenerated_ids_fail_action(noise_frame):
    def add_ids(frame):
        return frame.withColumn("id", F.monotonically_increasing_id())

    model = TargetEncoder(inputCol="shop", idCols=["id"]).fit(add_ids(noise_frame))
    with pytest.raises(Exception, match="CatsparkError: .*would leak: .*one of 'id', 'shop' changed after the fit"):
        model.transform(add_ids(noise_frame.repartition(5))).collect()


def test_row_ids_and_folds_match_spark_sql_formula(spark):
    frame = spark.range(-50, 50).selectExpr(
        "id", "if(id = 0, null, string(id % 7)) as shop", "id / 4 as price", "1 as label"
    )
    stage = GELEncoder(inputCols=["shop", "price"], labelCol="label", dim=None, numFolds=7, seed=3)
    model = stage.fit(frame.withColumn("label", F.expr("pmod(id, 2)"))).local
    stored = model.state[model.features[0].leakage_policy.matcher.cross_fit.row_ids]["key"].to_numpy()
    key = "xxhash64(xxhash64('id'), id)"
    price = "if(price = floor(price), xxhash64(xxhash64('price'), bigint(price)), xxhash64(xxhash64('price'), price))"
    inputs = f"xxhash64(xxhash64('shop'), xxhash64(shop)) ^ {price}"
    row_id = f"shiftright({key} & ~16777215 | ({inputs}) & 16777215, 8)"
    expected = frame.selectExpr(row_id, f"shiftrightunsigned(xxhash64(3L, {key}), 1) % 7").collect()
    assert list(zip(stored >> 8, (stored & 255) % 7)) == sorted(map(tuple, expected))


@pytest.mark.classic
def test_job_fails_if_fitted_rows_are_not_matched(noise_frame, tmp_path, capsys):
    noise_frame.limit(2000).write.parquet(str(tmp_path / "input"))
    unstable_filter = "reflect('java.lang.Math', 'random') < '0.5'"
    job = {
        "input": {"path": str(tmp_path / "input"), "where": unstable_filter},
        "encoders": [{"type": "target", "columns": ["shop"]}],
        "model": str(tmp_path / "model"),
        "output": str(tmp_path / "out"),
    }
    with pytest.raises(SystemExit) as error:
        run_job("run", job, tmp_path)
    assert "a row of the fitted frame was not recognized" in str(error.value) + capsys.readouterr().err
    assert not list(tmp_path.glob("out/**/*.parquet")) and not list(tmp_path.glob("model/*/metadata/part-*"))
