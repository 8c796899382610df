from ..models.encodings import Gel
from .engine.stages import Encoder, EncoderModel


class GELEncoderModel(EncoderModel, encoding=Gel):
    """A fitted `GELEncoder`."""


class GELEncoder(Encoder[GELEncoderModel], model=GELEncoderModel):
    """Projects the one-hot form of a row onto a few axes, by Golinko and Zhu's generalized feature embedding.

    With `labelCol`, the axes separate the classes, and training rows are projected with counts from the other folds.
    Numbers are binned, arrays are multi-hot, and an unseen level contributes nothing. Without arrays, GEL defines one
    axis for each class, and the rest of `dim` comes from the co-occurrence of frequent levels.

    >>> visits = spark.createDataFrame([("a", "web"), ("a", "app"), ("b", "web")], ["shop", "device"])
    >>> GELEncoder(inputCols=["shop", "device"], outputCol="row", dim=2).fit(visits).featureNames()
    ['row_own_0', 'row_fill_1']
    """
