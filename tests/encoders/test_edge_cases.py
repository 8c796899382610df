"""Small inputs that have broken other encoder libraries, with expected values derived from the formulas."""

import json

import pytest
import xxhash
from helpers import collect_column, fit_transform, run_python
from pyspark.ml import Pipeline, PipelineModel
from pyspark.ml.classification import LogisticRegression
from pyspark.ml.feature import VectorAssembler
from pytest import approx

from catspark import (
    CountEncoder,
    HashingEncoder,
    LeaveOneOutEncoder,
    NGramEncoder,
    OneHotEncoder,
    OneHotEncoderModel,
    OrdinalEncoder,
    TableEncoder,
    TargetEncoder,
)


@pytest.fixture
def create_frame(spark):
    """A function that creates a frame with one column, `c`, from its values."""
    return lambda *cells, dtype="string": spark.createDataFrame([(cell,) for cell in cells], f"c {dtype}")


@pytest.fixture
def create_labeled_frame(spark):
    """A function that creates a frame with the columns `c` and `label` from text such as "a:1 b:0"."""
    return lambda text: spark.createDataFrame([(pair[0], int(pair[2])) for pair in text.split()], "c string, label int")


def encode(encoder, train, test=None, **params):
    model = encoder(inputCol="c", outputCol="out", **params).fit(train)
    return collect_column(model.transform(train if test is None else test), "out")


def test_rows_with_unseen_levels_are_kept(create_frame, create_labeled_frame):
    train, test = create_labeled_frame("a:1 a:1 b:0"), create_frame("a", "z", "b")
    assert encode(OrdinalEncoder, train, test) == [1, 0, 2]
    assert encode(CountEncoder, train, test) == [2, 0, 1]
    assert encode(TargetEncoder, train, test)[1] == approx(2 / 3)


def test_null_is_a_level(create_frame):
    train = create_frame("a", None, "a", "b")
    assert encode(OrdinalEncoder, train) == [1, 3, 1, 2]
    assert encode(CountEncoder, train) == [2, 1, 2, 1]


def test_null_and_nan_are_one_level(create_frame):
    assert encode(OrdinalEncoder, create_frame(1.0, None, float("nan"), 1.0, dtype="double")) == [1, 2, 2, 1]


def test_empty_and_blank_strings_are_named_levels(create_frame):
    model = OneHotEncoder(inputCol="c").fit(create_frame("", "a", None, " "))
    assert model.featureNames() == ["c=", "c= ", "c=a", "c=<missing>"]
    assert len(set(model.setOutputType("columns").featureNames())) == 4


def test_no_string_collides_with_missing_level(create_frame):
    assert encode(CountEncoder, create_frame("nan", "null", None, "nan")) == [2, 1, 1, 2]
    assert len(set(OneHotEncoder(inputCol="c").fit(create_frame("<missing>", None)).featureNames())) == 2


def test_missing_level_is_unseen_unless_in_training_data(create_frame):
    test = create_frame(None, "z", "a")
    assert encode(OrdinalEncoder, create_frame("a", "b", "b"), test) == [0, 0, 2]
    assert encode(OrdinalEncoder, create_frame("a", "b", "b", None), test) == [3, 0, 2]


def test_whole_floats_match_integers(create_frame):
    integers, floats = create_frame(7, 8, 8, dtype="int"), create_frame(7.0, 8.0, 8.5, dtype="double")
    assert encode(CountEncoder, integers, floats) == [1, 2, 0]
    hasher = HashingEncoder(inputCol="c", indices=True)
    first, second = (collect_column(hasher.transform(frame), "c_hash") for frame in (integers, floats))
    assert [a == b for a, b in zip(first, second)] == [True, True, False]


def test_constant_column_is_encoded(create_frame, create_labeled_frame):
    train = create_labeled_frame("k:1 k:0 k:1")
    assert encode(OneHotEncoder, train) == [[1]] * 3
    assert encode(CountEncoder, train) == [3] * 3
    assert encode(TargetEncoder, train, create_frame("k")) == approx([2 / 3])


def test_input_names_may_contain_dots_backticks_and_struct_fields(spark):
    schema = "`geo.city` string, `x``y` string, addr struct<zip: string>, geo struct<city: string>"
    frame = spark.createDataFrame([(c, c, (c,), ("same",)) for c in "aba"], schema)
    encoded = fit_transform(CountEncoder(inputCols=["geo.city", "x`y", "addr.zip"]), frame)
    assert encoded.columns == [*frame.columns, "geo.city_count", "x`y_count", "addr.zip_count"]
    assert [row[4:] for row in encoded.collect()] == [(2, 2, 2), (1, 1, 1), (2, 2, 2)]


def test_attribute_names_survive_saving_and_assembly(create_frame, tmp_path):
    sizes = create_frame("S", "M", "S", "L").toDF("size")
    OneHotEncoder(inputCol="size", outputCol="v").fit(sizes).save(str(tmp_path / "model"))
    encoded = OneHotEncoderModel.load(str(tmp_path / "model")).transform(sizes)
    assembled = VectorAssembler(inputCols=["v"], outputCol="all").transform(encoded)
    attributes = assembled.schema["all"].metadata["ml_attr"]["attrs"]["numeric"]
    assert [attribute["name"] for attribute in attributes] == ["v_size=S", "v_size=L", "v_size=M"]


def test_one_hot_has_one_feature_per_level(create_frame):
    assert encode(OneHotEncoder, create_frame("r", "g", "b")) == [[0, 0, 1], [0, 1, 0], [1, 0, 0]]


@pytest.mark.parametrize("output_type", ["vector", "array"])
def test_zeros_in_numeric_columns_are_stored_explicitly(spark, output_type):
    rows = [("k", 0, 0, 0, 2), ("k", 1, 3, 2, 2), ("k", 0, 0, 0, 0)]
    frame = spark.createDataFrame(rows, "c string, n int, o int, p int, q int")
    table = TableEncoder(
        encoders=[OneHotEncoder(inputCol="c")], numericCols=list("nopq"), outputCol="all", outputType=output_type
    )
    stored = [list(getattr(row["all"], "values", row["all"])) for row in fit_transform(table, frame).collect()]
    assert stored == [[1, *row[1:]] for row in rows]


@pytest.mark.classic
def test_job_count_is_independent_of_column_count(spark, create_frame, capsys):
    def count_jobs(width):
        frame = create_frame("a", "b", "a").selectExpr(*(f"c as c{n}" for n in range(width)))
        spark.sparkContext.setJobGroup(f"width {width}", "")
        encoded = fit_transform(OrdinalEncoder(inputCols=frame.columns), frame)
        assert [set(row[width:]) for row in encoded.collect()] == [{1}, {2}, {1}]
        encoded.explain()
        return len(spark.sparkContext.statusTracker().getJobIdsForGroup(f"width {width}"))

    assert count_jobs(300) == count_jobs(10) > 0
    assert capsys.readouterr().out.count("ArrowEvalPython") == 2


def test_pipeline_trains_on_out_of_fold_values(spark, create_labeled_frame, create_frame):
    train = create_labeled_frame("a:1 b:0 c:1 d:0")
    inner = Pipeline(stages=[TargetEncoder(inputCols=["c"], outputCol="features")])
    pipeline = Pipeline(stages=[inner, LogisticRegression()]).fit(train)
    assert collect_column(pipeline.transform(train), "features") == [[0.5]] * 4
    assert pipeline.stages[1].coefficients[0] == 0
    scored = collect_column(pipeline.transform(create_frame("a", "b")), "features")
    assert scored == collect_column(pipeline.transform(create_labeled_frame("a:0 b:1")), "features") == [[0.75], [0.25]]


def test_leave_one_out_depends_on_row_label_and_fold_encoding_does_not(spark, create_labeled_frame):
    assert encode(LeaveOneOutEncoder, create_labeled_frame("a:1 a:1 a:0 a:0")) == approx([1 / 3, 1 / 3, 2 / 3, 2 / 3])
    rows = [(0, "a", 1, 0), (1, "a", 0, 0), (2, "a", 1, 1), (3, "a", 1, 1)]
    train = spark.createDataFrame(rows, "id int, c string, label int, fold int")
    assert encode(TargetEncoder, train, foldCol="fold", smoothing=0) == approx([1, 1, 0.5, 0.5])


def test_rows_of_one_group_share_a_fold(spark):
    train = spark.createDataFrame([("u", "a", 1)] * 2 + [("v", "a", 0)] * 2, "user string, c string, label int")
    assert encode(TargetEncoder, train, groupCols=["user"], smoothing=0) == [0, 0, 1, 1]


def test_singleton_level_differs_from_unseen_level(create_frame, create_labeled_frame):
    scored = encode(
        TargetEncoder, create_labeled_frame("a:1 b:0 c:1 c:0"), create_frame("a", "b", "c", "z"), smoothing=1
    )
    assert scored == approx([0.75, 0.25, 0.5, 0.5])


def test_folds_are_deterministic_across_actions_and_partitionings(spark):
    train = spark.createDataFrame(list(zip(range(1, 7), "aaabbb", [1, 0, 1, 0, 1, 0])), "id int, c string, label int")
    encoded = [fit_transform(TargetEncoder(inputCol="c"), train.repartition(count)) for count in (1, 4)]
    first, *others = (collect_column(frame.orderBy("id"), "c_target") for frame in encoded * 2)
    assert all(other == approx(first) for other in others)


def test_buckets_match_documented_hash_in_every_process(create_frame, tmp_path):
    texts = ["a", "abc", "abcde", "é"]
    expected = [xxhash.xxh64_intdigest(text.encode(), 42) % 1000 for text in texts]
    hasher = HashingEncoder(inputCol="c", numFeatures=1000, indices=True)
    assert collect_column(hasher.transform(create_frame(*texts)), "c_hash") == expected
    hasher.save(str(tmp_path / "model"))
    code = f"from catspark.models import load; print([load('model').transform(dict(c=c))['c_hash'] for c in {texts!a}])"
    assert [json.loads(run_python(code, cwd=tmp_path, PYTHONHASHSEED=seed)) for seed in "12"] == [expected] * 2


def test_pipeline_with_classifier_round_trips_through_save(create_labeled_frame, tmp_path):
    train = create_labeled_frame("a:1 b:0 a:0")
    pipeline = Pipeline(stages=[TargetEncoder(inputCols=["c"], outputCol="features"), LogisticRegression()]).fit(train)
    pipeline.save(str(tmp_path / "pipeline"))
    loaded = PipelineModel.load(str(tmp_path / "pipeline"))
    assert loaded.transform(train).collect() == pipeline.transform(train).collect()


def test_local_scoring_works_without_pyspark(create_frame, tmp_path):
    model = CountEncoder(inputCol="c").fit(create_frame("a", "b", "a"))
    model.save(str(tmp_path / "model"))
    code = (
        "import sys; sys.modules['pyspark'] = None; import pandas; from catspark.models import load; "
        "print(load('model').transform(pandas.DataFrame({'c': ['a', 'z', None]}))['c_count'].tolist())"
    )
    on_spark = collect_column(model.transform(create_frame("a", "z", None)), "c_count")
    assert json.loads(run_python(code, cwd=tmp_path)) == on_spark == [2, 0, 0]


def test_weight_column_weights_target_means(spark, create_frame):
    train = spark.createDataFrame([("a", 1, 3), ("a", 0, 1), ("b", 0, 2)], "c string, label int, w int")
    assert encode(TargetEncoder, train, create_frame("a", "b", "z"), weightCol="w", smoothing=0) == approx(
        [0.75, 0, 0.5]
    )


def test_array_and_map_values_are_encoded_per_item(create_frame):
    lists = create_frame(["x", "y"], ["y"], [], None, ["y", None], dtype="array<string>")
    model = NGramEncoder(inputCol="c", maxN=1).fit(lists)
    assert model.featureNames() == ["c=y", "c=x", "c=<missing>"]
    assert collect_column(model.transform(lists), "c_ngram") == [[1, 1, 0], [1, 0, 0], [0, 0, 0], [0, 0, 1], [1, 0, 0]]
    maps = create_frame({"x": 0.5, "y": 2.0}, {"y": 3.0}, dtype="map<string, double>")
    assert encode(NGramEncoder, maps, maxN=1) == [[2, 0.5], [3, 0]]
