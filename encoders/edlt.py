from ..models.encodings import Edlt
from .engine.stages import Encoder, EncoderModel


class EDLTEncoderModel(EncoderModel, encoding=Edlt):
    """A fitted `EDLTEncoder`."""


class EDLTEncoder(Encoder[EDLTEncoderModel], model=EDLTEncoderModel):
    """Renders each row as a square image in which correlated features are adjacent, for a convolutional network.

    Features are scaled to the training range, a missing number is replaced by the mean, and categories are target-
    encoded first. The output is the flattened image, and `shapes()` and the column's metadata give its shape. See Han,
    Zhu and Li (2018).

    >>> rows = spark.range(20).selectExpr("id % 2 as label", "id as a", "id % 4 as b", "id % 3 as c", "-id as d")
    >>> EDLTEncoder(inputCols=["a", "b", "c", "d"], outputCol="image").fit(rows).shapes()
    {'image': (4, 4)}
    """
