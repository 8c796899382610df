from ..models.encodings import Count
from .engine.stages import Encoder, EncoderModel


class CountEncoderModel(EncoderModel, encoding=Count):
    """A fitted `CountEncoder`."""


class CountEncoder(Encoder[CountEncoderModel], model=CountEncoderModel):
    """Replaces each level with its number of training rows, their share, or ln(1 + rows).

    An unseen level is encoded as the rare level if there is one, and otherwise as 0. Counts need no label and suit
    trees. They are most useful beside `TargetEncoder`, where they show how reliable each mean is. With `timeCol`, a row
    counts only earlier rows, optionally within a `window` or weighted by `halfLife`.

    >>> shops = spark.createDataFrame([("a",), ("b",), ("a",)], ["shop"])
    >>> [row.shop_count for row in CountEncoder(inputCol="shop").fit(shops).transform(shops).collect()]
    [2, 1, 2]
    """
