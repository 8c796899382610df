from ..models.encodings import Aggregate
from .engine.stages import Encoder, EncoderModel


class AggregateEncoderModel(EncoderModel, encoding=Aggregate):
    """A fitted `AggregateEncoder`."""


class AggregateEncoder(Encoder[AggregateEncoderModel], model=AggregateEncoderModel):
    """Replaces each level with statistics of other columns over its training rows, such as a shop's mean price.

    Null values are ignored. An unseen level gets the mean, deviation and range of all training rows, and a sum and
    counts of 0. With `timeCol`, a row reads only earlier rows. To aggregate the label, use `TargetEncoder`.

    >>> sales = spark.createDataFrame([("a", 1.0), ("a", 3.0), ("b", 8.0)], ["shop", "price"])
    >>> stage = AggregateEncoder(inputCol="shop", valueCols=["price"], statistics=["mean", "max", "difference"])
    >>> model = stage.fit(sales)
    >>> model.featureNames()
    ['shop_aggregate_price_mean', 'shop_aggregate_price_max', 'shop_aggregate_price_difference']
    >>> model.transform(sales).first().shop_aggregate.toArray().tolist()
    [2.0, 3.0, -1.0]
    """
