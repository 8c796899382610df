from ..models.encodings import NGram
from .engine.stages import Encoder, EncoderModel


class NGramEncoderModel(EncoderModel, encoding=NGram):
    """A fitted `NGramEncoder`."""


class NGramEncoder(Encoder[NGramEncoderModel], model=NGramEncoderModel):
    """Encodes multi-valued cells as a sparse vector of their items and n-grams of items.

    A cell is an array, a map from items to weights, or text with a `separator`. Null and empty items are skipped, and a
    null cell is the missing level. An unseen n-gram counts as the rare level if there is one, and is otherwise ignored.

    >>> paths = spark.createDataFrame([("Men / Tops",), ("Men",)], ["path"])
    >>> NGramEncoder(inputCol="path", separator="/").fit(paths).featureNames()
    ['path=Men', 'path=Men > Tops', 'path=Tops']
    """
