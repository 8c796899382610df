from ..models.encodings import Binary
from .engine.stages import Encoder, VocabularyModel


class BinaryEncoderModel(VocabularyModel, encoding=Binary):
    """A fitted `BinaryEncoder`."""


class BinaryEncoder(Encoder[BinaryEncoderModel], model=BinaryEncoderModel):
    """Writes the ordinal code of each level as digits, so that a million levels need 20 numbers.

    An unseen level is encoded as the rare level if there is one, and otherwise as zeros. Levels that share a digit are
    unrelated, so prefer `OneHotEncoder` or `TargetEncoder` unless the output must be narrow.

    >>> shops = spark.createDataFrame([("a",), ("b",), ("c",)], ["shop"])
    >>> [row.shop_binary.tolist() for row in BinaryEncoder(inputCol="shop").fit(shops).transform(shops).collect()]
    [[0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]
    """
