from ..models.encodings import OneHot
from .engine.stages import Encoder, VocabularyModel


class OneHotEncoderModel(VocabularyModel, encoding=OneHot):
    """A fitted `OneHotEncoder`."""


class OneHotEncoder(Encoder[OneHotEncoderModel], model=OneHotEncoderModel):
    """Assigns each level an index in a sparse vector, by descending frequency, with the rare level last.

    An unseen level is encoded as the rare level if there is one, and otherwise as zeros. No level is dropped unless
    `drop` is set. This is the first choice for linear models. Above a few thousand levels, set `minCount` or use
    `TargetEncoder`.

    >>> sizes = spark.createDataFrame([("S",), ("M",), ("S",), (None,)], ["size"])
    >>> OneHotEncoder(inputCol="size").fit(sizes).featureNames()
    ['size=S', 'size=M', 'size=<missing>']
    """
