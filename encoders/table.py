from typing import Any

import pandas as pd
from pyspark.ml import Pipeline

from ..models.encodings import Table
from .engine.stages import EmbeddingModel, Encoder


class TableEncoderModel(EmbeddingModel, encoding=Table):
    """A fitted `TableEncoder`."""

    def explain(self) -> pd.DataFrame:
        """Return each `column` with the type that it `holds`, its selected `encoders`, and `why` they were selected."""
        return self.local.explain()

    def jobFile(self, **keys: Any) -> str:
        """Return the text of a job file with these encoders. `keys` are its other entries, such as `input`."""
        return self.local.jobFile(**keys)


class TableEncoder(Encoder[TableEncoderModel], Pipeline, model=TableEncoderModel):  # type: ignore[misc]
    """Encodes a whole table, with one scan to fit and one UDF call to transform.

    Without `encoders` it selects encoders for each column, and the model's `explain()` gives the reasons.

    Shared params that are set here, such as `labelCol`, are the defaults of its encoders. With `outputCol`, all
    features and then `numericCols` are assembled into that column. Without it, each encoder writes its own outputs.

    >>> sales = spark.createDataFrame([("a", "web", 9.5), ("b", "app", 3.0)], ["shop", "device", "price"])
    >>> TableEncoder(outputCol="features").fit(sales).explain()["encoders"].tolist()
    ['OneHotEncoder', 'OneHotEncoder', 'ScalingEncoder']
    >>> from catspark import CountEncoder, OneHotEncoder
    >>> encoders = [CountEncoder(inputCol="shop"), OneHotEncoder(inputCol="device")]
    >>> TableEncoder(encoders=encoders, numericCols=["price"], outputCol="features").fit(sales).featureNames()
    ['shop_count', 'device=app', 'device=web', 'price']
    """

    # It is a Pipeline only because CrossValidator, when it saves a grid, looks for params inside no other estimator.
    stages = None  # type: ignore[assignment]

    @property
    def _to_java(self) -> Any:
        # Spark's tuners choose their JVM writer if this attribute exists, and Pipeline defines it.
        raise AttributeError("_to_java")

    def getStages(self) -> list[Any]:
        return self._get_children()

    def setStages(self, value: list[Any]) -> "TableEncoder":
        return self.setParams(encoders=value)
