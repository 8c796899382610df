"""Reference implementations of each task that do not use catspark."""

from collections.abc import Callable

import skrub
from pyspark.ml import Pipeline
from pyspark.ml import feature as ml
from pyspark.ml.clustering import LDA
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F
from runners import FOLD_COUNT, Table
from sklearn.base import TransformerMixin


def _join_levels(table: Table, compute_values: Callable[[DataFrame], DataFrame], formula: str = "value") -> None:
    """Broadcast and join one table per column, and write the SQL expression `formula` for each.

    `compute_values` maps rows of `level`, `fold` and `label` to one `value` per level, or per level and fold.
    """
    frame = encoded = table.read_frame().withColumn("fold", F.col("id") % FOLD_COUNT)
    for column, output in zip(table.columns, table.get_output_names("out")):
        values = compute_values(frame.select(F.col(column).alias("level"), "fold", "label"))
        condition = F.col(column).eqNullSafe(F.col("level"))
        if "fold" in values.columns:
            values = values.withColumnRenamed("fold", "level_fold")
            condition &= F.col("fold") == F.col("level_fold")
        encoded = encoded.join(F.broadcast(values), condition, "left")
        encoded = encoded.select(*encoded.columns[: -len(values.columns)], F.expr(formula).alias(output))
    table.write_output(encoded, table.get_output_names("out"))


def run_joins(aggregate: str, table: Table, formula: str = "value") -> None:
    """Encode each level by the SQL expression `aggregate` over all of its rows."""
    _join_levels(table, lambda rows: rows.groupBy("level").agg(F.expr(aggregate).alias("value")), formula)


def run_leave_one_out_joins(table: Table) -> None:
    run_joins("struct(sum(label) as total, count(*) as n)", table, "try_divide(value.total - label, value.n - 1)")


def run_out_of_fold_joins(formula: str, table: Table) -> None:
    """Encode each row by `formula`, in which `total` and `n` are its level's label sum and count in the other folds.

    One aggregation per column gives the sums by level and fold. A window over that result gives the level's totals.
    """

    def compute_values(rows: DataFrame) -> DataFrame:
        sums = rows.groupBy("level", "fold").agg(F.sum("label").alias("total"), F.count("*").alias("n"))
        complements = {name: F.sum(name).over(Window.partitionBy("level")) - F.col(name) for name in ("total", "n")}
        return sums.withColumns(complements).selectExpr("level", "fold", f"{formula} as value")

    _join_levels(table, compute_values)


def run_ordinal_joins(table: Table) -> None:
    """Number the levels from 0 by descending frequency."""
    index = "row_number() over (order by `count` desc, level) - 1 as value"
    _join_levels(table, lambda rows: rows.groupBy("level").count().selectExpr("level", index))


def run_sql(expression: str, table: Table) -> None:
    table.write_output(table.read_frame().selectExpr("id", f"{expression} as out"), ["out"])


def run_self_join(table: Table) -> None:
    rows = table.read_frame().select("id", "patient", F.col("time").alias("date"))
    events = table.read_files().drop("id")
    days = "timestampdiff(DAY, time, date)"
    earlier_events = rows.join(events, "patient").where(f"time < date and {days} < 365")
    slices = f"case when {days} < 30 then 0 when {days} < 90 then 1 when {days} < 180 then 2 else 3 end"
    code_lists = earlier_events.groupBy("id").agg(F.expr(f"collect_list(concat(code, {slices})) as codes"))
    table.write_output(
        ml.CountVectorizer(inputCol="codes", outputCol="out").fit(code_lists).transform(code_lists), ["out"]
    )


def _run_pipeline(table: Table, stages: list, outputs: list[str]) -> None:
    frame = table.read_frame()
    table.write_output(Pipeline(stages=stages).fit(frame).transform(frame), outputs)


def _create_indexer(table: Table) -> ml.StringIndexer:
    return ml.StringIndexer(inputCols=table.columns, outputCols=table.get_output_names("code"), handleInvalid="keep")


def run_spark_ordinal(table: Table) -> None:
    _run_pipeline(table, [_create_indexer(table)], table.get_output_names("code"))


def run_spark_target(table: Table) -> None:
    target_type = "binary" if table.has_binary_label else "continuous"
    outputs = table.get_output_names("out")
    encoder = ml.TargetEncoder(inputCols=table.get_output_names("code"), outputCols=outputs, targetType=target_type)
    _run_pipeline(table, [_create_indexer(table), encoder], outputs)


def run_spark_one_hot(table: Table) -> None:
    encoder = ml.OneHotEncoder(inputCols=table.get_output_names("code"), outputCols=table.get_output_names("out"))
    assembler = ml.VectorAssembler(inputCols=table.get_output_names("out"), outputCol="features")
    _run_pipeline(table, [_create_indexer(table), encoder, assembler], ["features"])


def run_spark_hashing(table: Table) -> None:
    hasher = ml.FeatureHasher(inputCols=table.columns, categoricalCols=table.columns, outputCol="features")
    _run_pipeline(table, [hasher], ["features"])


def run_spark_ngram(table: Table) -> None:
    stages = [
        ml.SQLTransformer(statement="SELECT id, split(path, '/') AS items FROM __THIS__"),
        ml.NGram(inputCol="items", outputCol="pairs"),
        ml.SQLTransformer(statement="SELECT id, concat(items, pairs) AS grams FROM __THIS__"),
        ml.CountVectorizer(inputCol="grams", outputCol="features", binary=True),
    ]
    _run_pipeline(table, stages, ["features"])


def run_spark_topic(table: Table) -> None:
    stages = [
        ml.Tokenizer(inputCol="title", outputCol="words"),
        ml.CountVectorizer(inputCol="words", outputCol="counts", vocabSize=2**15),
        LDA(featuresCol="counts", k=10, maxIter=10, subsamplingRate=0.005, topicDistributionCol="topics"),
    ]
    _run_pipeline(table, stages, ["topics"])


def run_spark_word2vec(table: Table) -> None:
    split = ml.SQLTransformer(statement="SELECT id, split(path, '/') AS items FROM __THIS__")
    word2vec = ml.Word2Vec(inputCol="items", outputCol="out", vectorSize=32, numPartitions=2)
    _run_pipeline(table, [split, word2vec], ["out"])


def run_spark_scaling(table: Table) -> None:
    assembler = ml.VectorAssembler(inputCols=table.columns, outputCol="numbers")
    _run_pipeline(table, [assembler, ml.StandardScaler(inputCol="numbers", outputCol="out", withMean=True)], ["out"])


def run_spark_binning(table: Table) -> None:
    outputs = table.get_output_names("out")
    _run_pipeline(table, [ml.QuantileDiscretizer(inputCols=table.columns, outputCols=outputs, numBuckets=10)], outputs)


def run_skrub_similarity(table: Table) -> None:
    """Run skrub with 256 prototypes, as catspark has. Its default would use all 50,000 levels."""
    titles = table.read_pandas()[["title"]]
    skrub.SimilarityEncoder(categories=[sorted(titles["title"].value_counts().index[:256])]).fit_transform(titles)


def run_skrub(encoder: type, column: str, table: Table) -> None:
    encoder().fit_transform(table.read_pandas()[column])


def run_sklearn(encoder: Callable[[], TransformerMixin], table: Table) -> None:
    data = table.read_pandas()
    encoder().fit_transform(data[table.columns], data["label"])


def run_category_encoders(encoder: type, table: Table) -> None:
    data = table.read_pandas()
    encoder(cols=table.columns).fit_transform(data[table.columns], data["label"])
