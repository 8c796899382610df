from pyspark.sql import DataFrame
from pyspark.sql.types import ArrayType, StringType, StructField

from ..models.encodings import Anomaly
from .engine.execution.transform import apply_plan
from .engine.stages import Encoder, TrainedModel
from .engine.transport.columns import OUTPUT_MARKER, SparkColumns


class AnomalyScorerModel(TrainedModel, encoding=Anomaly):
    """A fitted `AnomalyScorer`."""

    def reasons(self, frame: DataFrame, count: int = 3, outputCol: str = "reasons") -> DataFrame:
        """Return `frame` with the names of the `count` columns that contribute most to each row's score."""
        plan = self.local.build_attribution(SparkColumns(frame.schema).schema, count, outputCol)
        return apply_plan(
            frame, plan, [StructField(outputCol, ArrayType(StringType()), metadata={OUTPUT_MARKER: True})]
        )


class AnomalyScorer(Encoder[AnomalyScorerModel], model=AnomalyScorerModel):
    """Scores how anomalous a row is relative to the fitted rows. An average row scores about 0.

    An unseen level, or a number outside the fitted range, gives a high score. See Chen et al. (2016) for `pairwise`,
    and Cheng et al. (2019) for the idea behind `conditional`.

    >>> pets = spark.createDataFrame([("cat", "purrs"), ("dog", "barks")] * 200, ["pet", "sound"])
    >>> model = AnomalyScorer(inputCols=["pet", "sound"], maxIter=3, verbose=False).fit(pets)
    >>> normal, outlier = (model.local.transform({"pet": "cat", "sound": s})["anomaly"] for s in ("purrs", "barks"))
    >>> normal < 1 < outlier
    True
    """
