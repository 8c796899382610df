from ..models.encodings import LeaveOneOut
from .engine.stages import Encoder, EncoderModel


class LeaveOneOutEncoderModel(EncoderModel, encoding=LeaveOneOut):
    """A fitted `LeaveOneOutEncoder`."""


class LeaveOneOutEncoder(Encoder[LeaveOneOutEncoderModel], model=LeaveOneOutEncoderModel):
    """Replaces each level with its mean label, which for a training row excludes that row.

    Use `TargetEncoder` for trees. Within a level, this value falls as the row's own label rises, so one split recovers
    the label, and `noise` only reduces that effect. An unseen level, or one with no other row, gets the prior.

    >>> train = spark.createDataFrame([(1, "a", 1), (2, "a", 1), (3, "a", 0)], ["id", "shop", "label"])
    >>> [row.shop_loo for row in LeaveOneOutEncoder(inputCol="shop").fit(train).transform(train).collect()]
    [0.5, 0.5, 1.0]
    """
