from ..models.encodings import Target
from .engine.stages import Encoder, EncoderModel


class TargetEncoderModel(EncoderModel, encoding=Target):
    """A fitted `TargetEncoder`."""


class TargetEncoder(Encoder[TargetEncoderModel], model=TargetEncoderModel):
    """Replaces each level with its mean label, shrunk toward the overall mean: (sum + m * prior) / (weight + m).

    A training row is encoded from the other folds, also after saving and loading, so its own label does not leak. Any
    other row is encoded from all the training data, and an unseen level gets the prior. A multiclass label gives one
    number for each class. See Micci-Barreca (2001). With `timeCol`, a row reads only earlier labels, optionally within
    a `window` or weighted by `halfLife`.

    >>> train = spark.createDataFrame([(1, "a", 1), (2, "b", 0), (3, "c", 1), (4, "c", 0)], ["id", "shop", "label"])
    >>> model = TargetEncoder(inputCol="shop", smoothing=1).fit(train)
    >>> [row.shop_target for row in model.transform(spark.createDataFrame([("a",), ("z",)], ["shop"])).collect()]
    [0.75, 0.5]
    """
