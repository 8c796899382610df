"""The contract in docs/contract.md, checked for every exported encoder.

A Spark job costs far more than the rows that it reads here, so each property is checked at the cheapest level that can
violate it:

- `for_each_stage`: every stage is fitted, applied, saved and loaded on Spark once, and the tests share the results.
- `for_each_engine`: a property of a formula is checked for every stage on the local engine, and on Spark for one stage
  of each transport route.
- `for_each_group`: a property of Spark execution is checked for all encoders at once, inside a `TableEncoder`.
"""

import json
from collections import Counter
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from chispa import assert_df_equality
from helpers import (
    ROOT,
    collect_matrix,
    fit_stage,
    fit_transform,
    get_added_columns,
    get_level_counts,
    get_plan,
    override_settings,
    run_job,
    run_python,
    to_dense,
)
from language_models import write_static_model
from numpy.testing import assert_allclose, assert_array_equal
from pyspark.ml import Estimator, Pipeline, PipelineModel
from pyspark.ml.classification import DecisionTreeClassifier
from pyspark.ml.evaluation import Evaluator
from pyspark.ml.feature import VectorAssembler
from pyspark.ml.tuning import CrossValidator, ParamGridBuilder
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

import catspark
from catspark import CatsparkError, TableEncoder
from catspark.models import load

ROW_COUNT = 300
ENCODERS = [name for name in catspark.__all__ if not name.endswith(("Model", "Error"))]
STAGES = [*ENCODERS, "automatic"]
SINGLE_EPOCH = {"maxIter": 1, "validationFraction": 0}
EXAMPLE_PARAMS = {
    "AggregateEncoder": {"valueCols": ["id"], "statistics": ["mean", "std", "max", "distinct"]},
    "WindowAggregateEncoder": {"windows": [50, 10**6]},
    "AnomalyScorer": SINGLE_EPOCH,
    "ConvolutionalEncoder": SINGLE_EPOCH,
    "DenoisingEncoder": SINGLE_EPOCH | {"dim": 4},
    "SequenceEncoder": SINGLE_EPOCH | {"dim": 4, "hiddenUnits": 4, "maxLength": 4, "batchSize": 4096},
    "BinningEncoder": {"numBins": 3},
    "CodeCountEncoder": {"slices": [50, 10**6]},
    "ContrastEncoder": {"maxLevels": 70},
    "CooccurrenceEncoder": {"separator": "/", "dim": 4, "maxIter": 2},
    "EmbeddingLookup": {"tables": [str(ROOT / "tests" / "vectors.txt")]},
    "EntityEmbeddingEncoder": SINGLE_EPOCH,
    "GELEncoder": {"labelCol": "label", "dim": 4},
    "HashingEncoder": {"numFeatures": 64},
    "NGramEncoder": {"separator": "/"},
    "TextEmbeddingEncoder": {"dim": 4},  # The `write_language_model` fixture adds the model.
    "TopicEncoder": {"separator": "/", "dim": 3},
}
NUMERIC_INPUTS = {
    "BinningEncoder": ("price", "id"),
    "ScalingEncoder": ("price", "id"),
    "DateEncoder": ("day", "written"),
}
EVENT_INPUTS = dict.fromkeys(["CodeCountEncoder", "SequenceEncoder", "WindowAggregateEncoder"], ("shop", "id"))
"""The entity column and the date column of each event encoder."""
EVENT_PARAMS = {"inputCols": ["code"], "eventEntityCol": "shop", "dateCol": "id"}
"""The `write_events` fixture adds the path of the events."""
STAGES_WITHOUT_LEVELS = [*NUMERIC_INPUTS, *EVENT_INPUTS, "TextEmbeddingEncoder"]

GROUPS = {
    "column-encoders": [name for name in ENCODERS if name not in ("TableEncoder", "EmbeddingLookup", *EVENT_INPUTS)],
    "external-tables": ["EmbeddingLookup", *EVENT_INPUTS],
    "automatic": ["automatic"],
}
"""The stages whose outputs each group reproduces.

The join of the event encoders changes the plan, and `EmbeddingLookup` has the output names of `EntityEmbeddingEncoder`.
"""
ROUTES = {
    "CountEncoder": "keys that the JVM hashes, and scalar outputs",
    "HashingEncoder": "no fit, and sparse outputs",
    "StringEncoder": "text values, and dense outputs",
    "TargetEncoder": "training-row matching",
    "EntityEmbeddingEncoder": "a training job",
    "CodeCountEncoder": "a join with events",
    "automatic": "a preview of the input before the scan",
}
"""One stage for each way in which data moves between Spark and Python."""


def get_input_columns(name):
    return (NUMERIC_INPUTS | EVENT_INPUTS).get(name, ("shop", "path"))


def get_params(name, columns):
    if name in EVENT_INPUTS:
        return EXAMPLE_PARAMS[name] | EVENT_PARAMS | {"entityCol": columns[0]}
    return EXAMPLE_PARAMS.get(name, {}) | {"inputCols": list(columns)}


def create_stage(name, columns=None, **params):
    """Return the example stage for `name`, which is in `STAGES` or `GROUPS`."""
    if name == "automatic":
        return TableEncoder(inputCols=list(columns or get_input_columns(name)), **params)
    if name == "TableEncoder" or name in GROUPS:
        children = GROUPS.get(name, ["TargetEncoder", "CountEncoder", "OneHotEncoder"])
        return TableEncoder(encoders=[create_stage(child, columns) for child in children], **params)
    return getattr(catspark, name)(**get_params(name, columns or get_input_columns(name)) | params)


def is_estimator(name):
    return name == "automatic" or issubclass(getattr(catspark, name), Estimator)


def for_each_engine(names=STAGES):
    """Parametrize a test over `names` on the local engine, and over those of them in `ROUTES` on Spark."""
    spark_cases = [pytest.param("spark", name, marks=pytest.mark.spark) for name in names if name in ROUTES]
    return pytest.mark.parametrize(("engine", "name"), [*(("local", name) for name in names), *spark_cases])


for_each_stage = pytest.mark.parametrize("name", STAGES)
for_each_group = pytest.mark.parametrize("group", GROUPS)
for_each_stage_or_connect_route = pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[] if name in ROUTES else pytest.mark.classic) for name in STAGES]
)
"""Every stage on classic Spark, and `ROUTES` on Connect, for properties in which the client treats all stages alike."""


def create_table(ids, shops, paths, prices):
    days = [None if price is None else date(1970, 1, 1) + timedelta(int(price * 999)) for price in prices]
    times = [str(datetime(1970, 1, 1) + timedelta(seconds=row_id * 9999)) for row_id in ids]
    return pa.table({"id": ids, "shop": shops, "path": paths, "price": prices, "day": days, "written": times})


def create_training_table():
    random = np.random.default_rng(0)
    rows = [
        (
            row_id,
            None if row_id % 11 == 0 else f"s{int(60 ** random.random())}",
            "/".join(random.choice(list("abcé"), random.integers(1, 4))),
            float(random.normal()),
            int(random.random() < 0.4),
        )
        for row_id in range(ROW_COUNT)
    ]
    *columns, labels = map(list, zip(*rows))
    return create_table(*columns).append_column("label", pa.array(labels, pa.int32()))


TRAINING_TABLE = create_training_table()
NEW_TABLE = create_table([1000, 1001, 1002], ["s1", "never", None], ["a/b", "never", None], [0.5, 1.0, None])
"""A known level, an unseen level and a missing value."""


def compute_features(model, data):
    """Return the outputs of `model` as one matrix. A Spark frame is encoded on Spark, and an Arrow table locally."""
    if isinstance(data, pa.Table):
        return to_dense(model.local.matrix(data))
    encoded = model.transform(data)
    return collect_matrix(encoded, get_added_columns(data, encoded))


@cache
def fit_local_model(name):
    return fit_stage(create_stage(name), TRAINING_TABLE)


@pytest.fixture(scope="module", autouse=True)
def write_events(tmp_path_factory):
    EVENT_PARAMS["events"] = str(tmp_path_factory.mktemp("contract") / "events.parquet")
    shops = [*(f"s{index}" for index in range(60)), "7", "8", "level1/a"] * 8
    random = np.random.default_rng(0)
    times, codes = random.integers(-90, 300, len(shops)), random.integers(0, 5, len(shops))
    pd.DataFrame({"shop": shops, "time": times, "code": codes}).to_parquet(EVENT_PARAMS["events"])


@pytest.fixture(scope="module", autouse=True)
def write_language_model(tmp_path_factory):
    EXAMPLE_PARAMS["TextEmbeddingEncoder"]["model"] = write_static_model(tmp_path_factory.mktemp("language-model"))


@pytest.fixture
def to_input(request, engine):
    """A function that converts an Arrow table to the input type of `engine`."""
    if engine == "local":
        return lambda table: table
    spark = request.getfixturevalue("spark")
    # Connect infers no schema from a table without rows.
    return lambda table: spark.createDataFrame(table, from_arrow_schema(table.schema)).coalesce(1)


@pytest.fixture(scope="module")
def input_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("visits")
    pq.write_table(TRAINING_TABLE, directory / "part-0.parquet")
    return str(directory)


@pytest.fixture(scope="module")
def frame(spark, input_directory):
    return spark.read.parquet(input_directory)


@pytest.fixture(scope="module")
def failing_frame(frame):
    """A frame on which every action raises an error."""
    return frame.where(F.raise_error(F.col("path")).isNull())


class SparkFit:
    """One stage fitted on Spark, with the number of rows that the fit read and its features for those rows."""

    def __init__(self, name, frame, counter_file):
        def count_rows(batches):
            for batch in batches:
                with counter_file.open("a") as file:
                    file.write("x" * len(batch))
                yield batch

        counter_file.touch()
        counted_frame = frame.mapInArrow(count_rows, frame.schema)
        self.model = fit_stage(create_stage(name), counted_frame)
        self.read_row_count = counter_file.stat().st_size
        encoded = self.model.transform(counted_frame)
        self.fields = encoded.schema.fields[len(frame.columns) :]
        self.features = collect_matrix(encoded, [field.name for field in self.fields])


@pytest.fixture(scope="module")
def get_fit(frame, tmp_path_factory):
    """A function that returns the `SparkFit` of a stage or a group, which it computes once."""
    directory = tmp_path_factory.mktemp("counters")
    return cache(lambda name: SparkFit(name, frame, directory / name))


@pytest.fixture
def fit(get_fit, name):
    return get_fit(name)


@pytest.fixture
def group_model(get_fit, group):
    return get_fit(group).model


@pytest.fixture(scope="module")
def assert_features(get_fit):
    """A function that asserts that `matrix` holds the features of the separately fitted stages `names`."""

    def assert_blocks(matrix, names, tolerance=0):
        expected_blocks = [get_fit(name).features for name in names]
        offsets = np.cumsum([block.shape[1] for block in expected_blocks])[:-1]
        for name, actual, expected in zip(names, np.hsplit(matrix, offsets), expected_blocks):
            assert actual.shape == expected.shape, name
            assert_allclose(actual, expected, rtol=1e-7 if tolerance else 0, atol=tolerance, err_msg=name)

    return assert_blocks


@for_each_stage
def test_spark_fit_matches_local_fit(name, fit):
    assert fit.model.featureNames() == fit_local_model(name).featureNames()
    assert_allclose(fit.features, compute_features(fit_local_model(name), TRAINING_TABLE), atol=1e-9)


@for_each_stage
def test_each_feature_has_a_distinct_name(fit):
    names = fit.model.featureNames()
    assert len(set(names)) == len(names) == fit.features.shape[1]


@for_each_stage
def test_fit_reads_input_once_unless_tagged(name, fit):
    pass_count = is_estimator(name) + ("several passes" in create_stage(name).tags) + (name == "ConvolutionalEncoder")
    assert fit.read_row_count == ROW_COUNT * pass_count


@for_each_stage
def test_transform_is_lazy(fit, frame, failing_frame):
    assert len(fit.model.transform(failing_frame).schema) > len(frame.schema)


@pytest.mark.parametrize("name", [name for name in STAGES if is_estimator(name) and name not in STAGES_WITHOUT_LEVELS])
def test_levels_returns_training_counts(fit):
    assert get_level_counts(fit.model, "shop") == Counter(TRAINING_TABLE["shop"].to_pylist())


@for_each_group
def test_group_matches_separately_fitted_stages(group, get_fit, assert_features):
    assert get_fit(group).fields == [field for name in GROUPS[group] for field in get_fit(name).fields]
    assert_features(get_fit(group).features, GROUPS[group])


@pytest.mark.parametrize(
    ("fit_route", "transform_route"), [("files", "join"), ("row-index", "row-index"), ("aggregate", "udf")]
)
def test_lookup_stages_give_equal_features_on_every_route(spark, frame, fit_route, transform_route, assert_features):
    names = ["BinaryEncoder", "ContrastEncoder", "CountEncoder", "OrdinalEncoder"]
    stage = catspark.TableEncoder(encoders=list(map(create_stage, names)), outputType="columns")
    settings = {"spark.catspark.fitRoute": fit_route, "spark.catspark.transformRoute": transform_route}
    with override_settings(spark, settings):
        model = stage.fit(frame)
        assert [line.split()[1] for line in model.explainPlan(frame).splitlines()] == [fit_route, transform_route]
        assert_features(compute_features(model, frame), names)


def test_column_encoders_give_equal_features_on_the_row_index_route(spark, frame, get_fit, assert_features):
    model = get_fit("column-encoders").model
    with override_settings(spark, {"spark.catspark.transformRoute": "row-index"}):
        assert "transform: row-index" in model.explainPlan(frame)
        assert_features(compute_features(model, frame), GROUPS["column-encoders"])


@for_each_group
def test_other_columns_keep_values_types_and_metadata(group, frame):
    typed_frame = frame.withMetadata("price", {"unit": "EUR"}).selectExpr(
        "*",
        "array(id, null) as list",
        "named_struct('a', id, 'b', map('k', price)) as nest",
        "cast(price as decimal(9, 3)) as exact",
        "timestamp_seconds(id) as seen",
        "cast(shop as binary) as raw",
        "cast(price as float) as short",
    )
    encoded = fit_transform(create_stage(group), typed_frame)
    # Without a filter on an output, the optimizer would remove the UDF.
    encoded = encoded.where(F.col(encoded.columns[-1]).isNotNull())
    assert_df_equality(encoded.select(typed_frame.columns).orderBy("id"), typed_frame.orderBy("id"))
    assert encoded.schema["price"].metadata == {"unit": "EUR"}


@for_each_group
def test_transform_supports_streams(spark, group, group_model, frame, input_directory, assert_features):
    encoded = group_model.transform(spark.readStream.schema(frame.schema).parquet(input_directory))
    encoded.writeStream.trigger(availableNow=True).start(format="memory", queryName="stream").awaitTermination()
    features = collect_matrix(spark.table("stream"), get_added_columns(frame, encoded))
    spark.catalog.dropTempView("stream")
    assert_features(features, GROUPS[group])


@for_each_group
def test_results_are_independent_of_partitioning_and_row_order(group, frame, assert_features):
    shuffled = frame.repartition(7).sortWithinPartitions(F.desc("price"))
    assert_features(compute_features(create_stage(group).fit(shuffled), shuffled), GROUPS[group], tolerance=1e-9)


@for_each_group
def test_empty_partitions_and_empty_frames_are_supported(group, group_model, frame):
    assert group_model.transform(frame.limit(0)).collect() == []
    mostly_empty = frame.where("id < 4").repartition(5).union(frame.where("price > 99"))
    assert len(compute_features(create_stage(group).fit(mostly_empty), mostly_empty)) == 4


@for_each_group
def test_vector_attributes_are_named_and_accepted_by_trees(group_model, frame):
    encoded = group_model.transform(frame)
    assembled = VectorAssembler(inputCols=get_added_columns(frame, encoded), outputCol="all").transform(encoded)
    attributes = assembled.schema["all"].metadata["ml_attr"]["attrs"]["numeric"]
    names = group_model.featureNames()
    assert len(names) == len(attributes)
    for index, (attribute, name) in enumerate(zip(attributes, names)):
        # `featureNames` numbers a repeated name, whereas the assembler tells them apart by their column.
        unnumbered = name.rpartition("_")[0]
        assert attribute["name"].endswith((name, unnumbered) if unnumbered in names[:index] else name)
    assert DecisionTreeClassifier(featuresCol="all", maxDepth=1).fit(assembled).numFeatures == len(names)


@for_each_group
@pytest.mark.parametrize("output_type", ["vector", "array", "columns"])
def test_output_types_hold_equal_values_on_spark(group, group_model, frame, output_type, assert_features):
    model = group_model.copy({group_model.outputType: output_type})
    if output_type != "vector":  # The default, which `SparkFit` has computed.
        assert_features(compute_features(model, frame), GROUPS[group])
    # Assembly into columns only renames the outputs, which is slow to check for the hundreds of the first group.
    if (group, output_type) != ("column-encoders", "columns"):
        assert_features(compute_features(model.setOutputCol("all"), frame), GROUPS[group])


@for_each_stage
def test_output_types_hold_equal_values_locally(name):
    model = fit_local_model(name)
    expected = compute_features(model, TRAINING_TABLE)
    # Assembled HashingEncoder inputs share their buckets, which changes the values.
    assembly_params = [{}] if name == "HashingEncoder" else [{}, {"outputCol": "all"}]
    for params in assembly_params:
        for output_type in ("vector", "array", "columns"):
            variant = model.copy().setParams(outputType=output_type, **params)
            assert_array_equal(compute_features(variant, TRAINING_TABLE), expected)
            if output_type != "vector":
                encoded = variant.local.transform(TRAINING_TABLE).select(variant.local.column_names)
                assert_array_equal(np.column_stack([column.to_pylist() for column in encoded]), expected)
        assert all(column.isidentifier() for column in variant.local.column_names)


@for_each_stage_or_connect_route
def test_filters_and_column_pruning_reach_scan(spark, name, frame, capsys):
    stage = create_stage(name)
    model = fit_stage(stage.setIdCols(["id"]), TRAINING_TABLE) if stage.hasParam("idCols") else fit_local_model(name)
    features = model.local.features
    if spark.version.startswith("4.0") and (name in EVENT_INPUTS or any(feature.is_sparse for feature in features)):
        pytest.skip("sparse vectors and arrays of events prevent filter pushdown on Spark 4.0")
    encoded = model.transform(frame)
    plan = get_plan(encoded.where("id > 7").select(get_added_columns(frame, encoded)), capsys, "formatted")
    assert "GreaterThan(id,7)" in plan
    required_columns = {"id", *get_input_columns(name)}
    if any(feature.leakage_policy for feature in features):
        required_columns.add("label")
    read_schema = ",".join(field.simpleString() for field in frame.schema if field.name in required_columns)
    assert f"ReadSchema: struct<{read_schema}>" in plan


@pytest.fixture(scope="module")
def high_cardinality_data(spark):
    """30,000 distinct values in each input column, as an Arrow table and as a Spark frame."""
    frame = spark.range(30_000).selectExpr(
        "id",
        "concat('level', id, '/a') as shop",
        "int(id % 2) as label",
        "id / 7 as price",
        "timestamp_seconds(id) as day",
    )
    return frame.toArrow(), frame


@for_each_stage_or_connect_route
def test_plan_and_metadata_size_is_independent_of_vocabulary_size(name, high_cardinality_data, capsys):
    table, frame = high_cardinality_data
    params = {"ContrastEncoder": {"maxLevels": 9}, "automatic": {"overrides": {"shop": "large"}}}.get(name, {})
    encoded = fit_stage(create_stage(name, get_input_columns(name)[:1], **params), table).transform(frame)
    assert len(get_plan(encoded, capsys, "formatted")) + len(encoded.schema.json()) < 20_000


@for_each_engine([name for name in STAGES if name not in ("NGramEncoder", "CooccurrenceEncoder", *NUMERIC_INPUTS)])
def test_values_with_equal_canonical_text_are_one_level(name, to_input):
    """The excluded encoders read lists or numbers, and have their own tests of input types."""
    ids = np.arange(20)
    train = pa.table({"id": ids, "code": np.int32(7 + ids % 3), "label": np.int32(ids % 3 == 0)})
    stage = create_stage(name, ["code"])
    if name == "automatic":
        stage.setOverrides({"code": "small"})
    if stage.hasParam("categoricalCols"):
        stage.setCategoricalCols(["code"])
    model = fit_stage(stage, to_input(train))

    def encode_values(arrow_type, *values):
        table = pa.table({"id": 99 + np.arange(len(values)), "code": pa.array(values, arrow_type)})
        return compute_features(model, to_input(table)).tolist()

    text, missing, padded = encode_values(pa.string(), "7", None, "007")
    whole, nan, fraction = encode_values(pa.float64(), 7.0, float("nan"), 7.5)
    assert encode_values(pa.int64(), 7) == encode_values(pa.decimal128(5, 2), Decimal("7.00")) == [text] == [whole]
    assert text not in (padded, fraction)
    assert nan == missing


@for_each_engine(
    [
        name
        for name in STAGES
        if name not in EVENT_INPUTS and is_estimator(name) and create_stage(name).hasParam("handleUnseen")
    ]
)
def test_handle_unseen_error_rejects_only_unseen_levels(name, to_input):
    model = create_stage(name, handleUnseen="error").fit(train := to_input(TRAINING_TABLE))
    assert len(compute_features(model, train)) == ROW_COUNT
    with pytest.raises(Exception, match="'shop' holds 'never', which the fit never saw"):
        compute_features(model, to_input(NEW_TABLE[1:2]))


@for_each_engine(list(filter(is_estimator, STAGES)))
def test_fit_without_rows_raises(name, to_input):
    stage = create_stage(name)
    with pytest.raises(CatsparkError, match=f"{type(stage).__name__}: there are no rows to fit on"):
        stage.fit(to_input(TRAINING_TABLE[:0]))


@for_each_engine()
@pytest.mark.parametrize(
    "value", [pa.scalar("k"), pa.scalar(None, pa.string()), pa.scalar(None)], ids=["text", "null-text", "null-type"]
)
def test_constant_column_gives_constant_finite_features(name, value, to_input):
    data = to_input(TRAINING_TABLE.set_column(1, "shop", pa.repeat(value, ROW_COUNT)))
    stage = create_stage(name, ["shop"])
    if name in ("CooccurrenceEncoder", "automatic", "CodeCountEncoder", "SequenceEncoder"):
        with pytest.raises(CatsparkError, match="no row holds two items|no column is of use|no row has an event"):
            stage.fit(data)
        return
    features = compute_features(fit_stage(stage, data), data)
    assert len(features) == ROW_COUNT
    assert np.isfinite(features).all()
    assert np.ptp(features, axis=0).max() < (0.3 if name == "WeightOfEvidenceEncoder" else 0.1)


@for_each_stage
def test_invalid_params_raise_in_constructor(name):
    prefix = type(create_stage(name)).__name__
    with pytest.raises(CatsparkError, match=f"{prefix}: there is no param 'outputcol'; did you mean 'outputCol'"):
        create_stage(name, outputcol="x")
    with pytest.raises(CatsparkError, match=f"{prefix}: outputType got 'list', but it should be 'vector'"):
        create_stage(name, outputType="list")


@for_each_stage
def test_invalid_columns_raise_before_any_job(name, fit, failing_frame):
    first_input, second_input = get_input_columns(name)
    with pytest.raises(CatsparkError, match=r"\w: there is no column 'shpo'; did you mean 'shop'"):
        fit_transform(create_stage(name, ["shpo"]), failing_frame)
    if name != "automatic":  # The automatic selection skips nested columns.
        with pytest.raises(CatsparkError, match=rf"\w: column '{first_input}' holds nested values; .+"):
            fit_transform(create_stage(name), failing_frame.withColumn(first_input, F.struct("id")))
    stage = create_stage(name, outputCol="PRICE")
    with pytest.raises(CatsparkError, match=f"{type(stage).__name__}: the output column 'PRICE' exists already"):
        fit_transform(stage, failing_frame)
    with pytest.raises(CatsparkError, match=rf"\w: there is no column '{second_input}'"):
        fit.model.transform(failing_frame.drop(second_input))


class RowCountEvaluator(Evaluator):
    def _evaluate(self, dataset):
        return sum(row is not None for (row,) in dataset.select("features").collect())


@pytest.mark.parametrize("name", ["HashingEncoder", "TargetEncoder", "CodeCountEncoder", "automatic"])
def test_stage_works_in_cross_validator(name, frame):
    stage = create_stage(name)
    grid = ParamGridBuilder().addGrid(stage.outputCol, ["features"]).build()
    validator = CrossValidator(
        estimator=Pipeline(stages=[stage]), estimatorParamMaps=grid, evaluator=RowCountEvaluator(), numFolds=2
    )
    best = validator.fit(frame)
    assert best.avgMetrics == [ROW_COUNT / 2]
    assert get_added_columns(frame, best.transform(frame)) == ["features"]


@for_each_stage
def test_param_map_overrides_copy_of_pipeline_stage(name):
    """CrossValidator applies a grid in this way."""
    stage = create_stage(name)
    (copied_stage,) = Pipeline(stages=[stage]).copy({stage.outputCol: "features"}).getStages()
    local = fit_stage(copied_stage, TRAINING_TABLE[::2]).local
    assert local.transform(TRAINING_TABLE[1::2]).column_names == [*TRAINING_TABLE.column_names, "features"]
    assert not stage.isSet("outputCol")


def test_stages_fit_behind_each_other_in_pipeline(frame, assert_features):
    names = [name for name in ROUTES if name != "automatic"]
    pipeline = Pipeline(stages=list(map(create_stage, names))).fit(frame)
    assert_features(compute_features(pipeline, frame), names)


@for_each_stage_or_connect_route
def test_unfitted_stage_round_trips_through_save(spark, name, tmp_path):
    stage = create_stage(name, outputType="array")
    stage.save(str(tmp_path / "stage"))
    assert type(stage).load(str(tmp_path / "stage")).to_manifest() == stage.to_manifest()


@pytest.fixture(scope="module")
def pipeline_directory(get_fit, tmp_path_factory):
    """A saved pipeline of every fitted stage. Stages whose output names occur in another stage are assembled."""
    models = {name: get_fit(name).model for name in STAGES}
    for name in ("EmbeddingLookup", "TableEncoder", "automatic"):
        models[name] = models[name].copy().setOutputCol(name)
    directory = tmp_path_factory.mktemp("saved") / "pipeline"
    PipelineModel(list(models.values())).save(str(directory))
    return directory


@pytest.fixture
def model_directory(pipeline_directory, fit):
    (directory,) = pipeline_directory.glob(f"stages/*_{fit.model.uid}")
    return directory


@for_each_stage
def test_model_is_saved_as_json_and_parquet(fit, model_directory):
    (manifest,) = model_directory.glob("metadata/part-*")
    assert json.loads(manifest.read_text())["class"] == f"catspark.{type(fit.model).__name__}"
    data_files = {file for file in model_directory.rglob("[!._]*") if file.is_file()} - {manifest}
    assert all(file.suffix == ".parquet" for file in data_files)


@pytest.fixture(scope="module")
def loaded_pipeline(spark, pipeline_directory):
    return PipelineModel.load(str(pipeline_directory))


def test_loaded_pipeline_reproduces_features(loaded_pipeline, frame, get_fit, assert_features):
    assert list(map(type, loaded_pipeline.stages)) == [type(get_fit(name).model) for name in STAGES]
    assert_features(compute_features(loaded_pipeline, frame), STAGES)


LOAD_PIPELINE_SCRIPT = """
import os, sys
import numpy as np
from conftest import SETTINGS
from helpers import collect_matrix, get_added_columns
from pyspark.ml import PipelineModel
from pyspark.sql import SparkSession
os.environ["PYSPARK_PYTHON"] = sys.executable
spark = SparkSession.builder.master("local[1]").config(map=SETTINGS).getOrCreate()
encoded = PipelineModel.load(sys.argv[1]).transform(frame := spark.read.parquet(sys.argv[2]))
np.save("features.npy", collect_matrix(encoded, get_added_columns(frame, encoded)))
"""


@pytest.mark.connect
def test_pipeline_reproduces_features_in_new_process(pipeline_directory, input_directory, assert_features, tmp_path):
    """The pipeline is saved through Connect and loaded on classic Spark, so one new JVM covers both clients."""
    run_python(LOAD_PIPELINE_SCRIPT, pipeline_directory, input_directory, cwd=tmp_path, PYTHONHASHSEED="1")
    assert_features(np.load(tmp_path / "features.npy"), STAGES)


@pytest.fixture(scope="module")
def new_row_features(spark, get_fit):
    """For each stage, its features for `NEW_TABLE` on Spark."""
    new_frame = spark.createDataFrame(NEW_TABLE).coalesce(1)
    features = {}
    for group, names in (GROUPS | {"TableEncoder": ["TableEncoder"]}).items():
        offsets = np.cumsum([get_fit(name).features.shape[1] for name in names])[:-1]
        features |= zip(names, np.hsplit(compute_features(get_fit(group).model, new_frame), offsets))
    return features


@for_each_stage
def test_unseen_and_missing_values_give_finite_features(name, new_row_features):
    assert len(new_row_features[name]) == len(NEW_TABLE)
    assert np.isfinite(new_row_features[name]).all()


@for_each_stage
def test_local_scoring_of_saved_model_matches_spark(name, fit, model_directory, new_row_features):
    local = load(model_directory)
    as_columns = local.withParams(outputType="columns")
    for table, expected in ((TRAINING_TABLE, fit.features), (NEW_TABLE, new_row_features[name])):
        assert_array_equal(to_dense(local.matrix(table)), expected)
        from_pandas = as_columns.transform(table.to_pandas())[as_columns.column_names]
        assert_array_equal(from_pandas.to_numpy(float), expected)
        for row, expected_row in zip(table[:3].to_pylist(), expected):
            scored = as_columns.transform(row)
            assert_array_equal([scored[column] for column in as_columns.column_names], expected_row)


@pytest.mark.classic
@pytest.mark.parametrize("name", [name for name in ENCODERS if name != "TableEncoder"])
def test_job_file_matches_python_api(spark, name, fit, frame, input_directory, tmp_path):
    """Every job fits a `TableEncoder`, so that stage needs no case of its own."""
    job = {
        "input": input_directory,
        "encoders": [{"type": name, **get_params(name, get_input_columns(name))}],
        "model": str(tmp_path / "model"),
        "output": str(tmp_path / "out"),
    }
    run_job("run", job, tmp_path)
    written = spark.read.parquet(job["output"])
    assert_allclose(collect_matrix(written, get_added_columns(frame, written)), fit.features, atol=1e-9)
