from ..models.encodings import Hashing
from .engine.stages import EncoderTransformer


class HashingEncoder(EncoderTransformer, encoding=Hashing):
    """Assigns each level to one of `numFeatures` buckets, by the XXH64 hash of its text. It needs no fit.

    No level is unseen, and a missing value is hashed like any other level. Levels can collide, and buckets have no
    names. `inputCols` with one `outputCol` share one set of buckets. See Weinberger et al. (2009). The items of an
    array add to their buckets or, with `indices`, give an array of buckets.

    >>> shops = spark.createDataFrame([("a",), ("b",), ("a",)], ["shop"])
    >>> buckets = HashingEncoder(inputCol="shop", numFeatures=100, indices=True).transform(shops)
    >>> [row.shop_hash for row in buckets.collect()]
    [32, 35, 32]
    """
