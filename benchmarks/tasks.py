"""The benchmark tasks: each encoder with its reference implementations on Spark and on a single machine."""

from dataclasses import dataclass, field
from functools import partial

import category_encoders
import engine_references
import lookups
import references
import skrub
from runners import Runner, StageFactory, Table
from sklearn import preprocessing
from workloads import write_vectors

import catspark
from catspark.encoders.engine.stages import Stage


@dataclass(frozen=True)
class Task:
    create_stage: StageFactory
    spark_references: dict[str, Runner] = field(default_factory=dict)
    library_references: dict[str, Runner] = field(default_factory=dict)
    engine_references: dict[str, Runner] = field(default_factory=dict)


def _configure_stage(encoder: type[Stage], **params: object) -> StageFactory:
    return lambda table: encoder(inputCols=table.columns).setParams(**params)


def _configure_event_stage(encoder: type[Stage], **params: object) -> StageFactory:
    event_columns = {"inputCol": "code", "entityCol": "patient", "dateCol": "time"}
    return lambda table: encoder(events=str(table.path), **event_columns, **params)


def _get_vector_path(table: Table) -> str:
    return str(write_vectors(table.path.parent))


def _create_join_runners(aggregate: str) -> dict[str, Runner]:
    return {"joins": partial(references.run_joins, aggregate)}


def _create_supervised_runners(aggregate: str, out_of_fold_runner: Runner) -> dict[str, Runner]:
    return {"in-sample joins": partial(references.run_joins, aggregate), "out-of-fold joins": out_of_fold_runner}


def _create_category_encoders_runners(name: str) -> dict[str, Runner]:
    return {"category_encoders": partial(references.run_category_encoders, getattr(category_encoders, name))}


def _create_sklearn_runners(name: str, **params: object) -> dict[str, Runner]:
    return {"scikit-learn": partial(references.run_sklearn, partial(getattr(preprocessing, name), **params))}


def _create_skrub_runners(name: str, column: str = "title") -> dict[str, Runner]:
    return {"skrub": partial(references.run_skrub, getattr(skrub, name), column)}


_ONE_EPOCH = {"maxIter": 1, "verbose": False}
_EXPANDING_MEAN = (
    "avg(label) over (partition by code order by unix_seconds(time) range between unbounded preceding and 1 preceding)"
)
_OUT_OF_FOLD_MEAN = partial(references.run_out_of_fold_joins, "try_divide(total, n)")
_OUT_OF_FOLD_LOG_ODDS = partial(references.run_out_of_fold_joins, "ln((total + 1) / (n - total + 1))")
TASKS = {
    "target": Task(
        _configure_stage(catspark.TargetEncoder),
        _create_supervised_runners("avg(label)", _OUT_OF_FOLD_MEAN) | {"Spark ML": references.run_spark_target},
        _create_sklearn_runners("TargetEncoder"),
        {"Polars": engine_references.run_polars_target, "DuckDB": engine_references.run_duckdb_target},
    ),
    "leave-one-out": Task(
        _configure_stage(catspark.LeaveOneOutEncoder),
        _create_supervised_runners("avg(label)", _OUT_OF_FOLD_MEAN)
        | {"leave-one-out joins": references.run_leave_one_out_joins},
        _create_category_encoders_runners("LeaveOneOutEncoder"),
    ),
    "count": Task(
        _configure_stage(catspark.CountEncoder),
        _create_join_runners("count(*)"),
        _create_category_encoders_runners("CountEncoder"),
        {"Polars": engine_references.run_polars_count, "DuckDB": engine_references.run_duckdb_count},
    ),
    "ordinal": Task(
        _configure_stage(catspark.OrdinalEncoder),
        {"joins": references.run_ordinal_joins, "Spark ML": references.run_spark_ordinal},
        _create_sklearn_runners("OrdinalEncoder"),
    ),
    "one-hot": Task(
        _configure_stage(catspark.OneHotEncoder, outputCol="features"),
        {"Spark ML": references.run_spark_one_hot},
        _create_sklearn_runners("OneHotEncoder"),
    ),
    "hashing": Task(
        _configure_stage(catspark.HashingEncoder, outputCol="features"), {"Spark ML": references.run_spark_hashing}
    ),
    "woe": Task(
        _configure_stage(catspark.WeightOfEvidenceEncoder),
        _create_supervised_runners("ln((sum(label) + 1) / (count(*) - sum(label) + 1))", _OUT_OF_FOLD_LOG_ODDS),
        _create_category_encoders_runners("WOEEncoder"),
    ),
    "quantile": Task(
        _configure_stage(catspark.QuantileEncoder),
        _create_join_runners("median(label)"),
        _create_category_encoders_runners("QuantileEncoder"),
    ),
    "binary": Task(_configure_stage(catspark.BinaryEncoder), {}, _create_category_encoders_runners("BinaryEncoder")),
    "contrast": Task(_configure_stage(catspark.ContrastEncoder), {}, _create_category_encoders_runners("SumEncoder")),
    "n-gram": Task(_configure_stage(catspark.NGramEncoder, separator="/"), {"Spark ML": references.run_spark_ngram}),
    "cooccurrence": Task(
        _configure_stage(catspark.CooccurrenceEncoder, separator="/", dim=32, **_ONE_EPOCH),
        {"Spark ML": references.run_spark_word2vec},
    ),
    "similarity": Task(_configure_stage(catspark.SimilarityEncoder), {}, {"skrub": references.run_skrub_similarity}),
    "min-hash": Task(_configure_stage(catspark.MinHashEncoder), {}, _create_skrub_runners("MinHashEncoder")),
    "string": Task(_configure_stage(catspark.StringEncoder), {}, _create_skrub_runners("StringEncoder")),
    "topic": Task(_configure_stage(catspark.TopicEncoder), {"Spark ML": references.run_spark_topic}),
    "scaling": Task(
        _configure_stage(catspark.ScalingEncoder, outputCol="features"),
        {"Spark ML": references.run_spark_scaling},
        _create_sklearn_runners("StandardScaler"),
    ),
    "binning": Task(
        _configure_stage(catspark.BinningEncoder),
        {"Spark ML": references.run_spark_binning},
        _create_sklearn_runners("KBinsDiscretizer", n_bins=10, encode="ordinal"),
    ),
    "date": Task(
        lambda table: catspark.DateEncoder(inputCol="time"),
        {"SQL": partial(references.run_sql, "array(year(time), month(time), day(time), weekday(time), hour(time))")},
        _create_skrub_runners("DatetimeEncoder", "time"),
    ),
    "timed-target": Task(
        lambda table: catspark.TargetEncoder(inputCol="code", timeCol="time"),
        {"SQL": partial(references.run_sql, _EXPANDING_MEAN)},
    ),
    "code-count": Task(
        _configure_event_stage(catspark.CodeCountEncoder, summaries=False), {"joins": references.run_self_join}
    ),
    "lookup": Task(
        lambda table: catspark.EmbeddingLookup(inputCol="key", tables=[_get_vector_path(table)], outputType="array"),
        {"joins": lambda table: lookups.run_join(_get_vector_path(table), table)},
    ),
    "gel": Task(_configure_stage(catspark.GELEncoder)),
    "edlt": Task(_configure_stage(catspark.EDLTEncoder)),
    "entity": Task(_configure_stage(catspark.EntityEmbeddingEncoder, **_ONE_EPOCH)),
    "denoising": Task(_configure_stage(catspark.DenoisingEncoder, **_ONE_EPOCH)),
    "anomaly": Task(_configure_stage(catspark.AnomalyScorer, **_ONE_EPOCH)),
    "cnn": Task(_configure_stage(catspark.ConvolutionalEncoder, **_ONE_EPOCH)),
    "sequence": Task(_configure_event_stage(catspark.SequenceEncoder, **_ONE_EPOCH)),
}
