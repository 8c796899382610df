from ..models.encodings import Scaling
from .engine.stages import Encoder, EncoderModel


class ScalingEncoderModel(EncoderModel, encoding=Scaling):
    """A fitted `ScalingEncoder`."""


class ScalingEncoder(Encoder[ScalingEncoderModel], model=ScalingEncoderModel):
    """Scales numeric columns and imputes their missing values, which Spark's estimators reject.

    A missing value is replaced by the mean or, under `robust` and `rank`, by the median. If the fit saw a missing
    value, an indicator follows the scaled number.

    >>> prices = spark.createDataFrame([(1.0,), (3.0,)], ["price"])
    >>> [row.price_scaled for row in ScalingEncoder(inputCol="price").fit(prices).transform(prices).collect()]
    [-1.0, 1.0]
    """
