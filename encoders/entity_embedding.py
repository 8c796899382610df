from ..models.encodings import EntityEmbedding
from .engine.stages import EmbeddingModel, Encoder


class EntityEmbeddingEncoderModel(EmbeddingModel, encoding=EntityEmbedding):
    """A fitted `EntityEmbeddingEncoder`."""


class EntityEmbeddingEncoder(Encoder[EntityEmbeddingEncoderModel], model=EntityEmbeddingEncoderModel):
    """Learns a vector for each level by training a network to predict the label (Guo and Berkhahn, 2016).

    Training stops early on held-out rows, and unseen levels share a learned vector. A row's label influences the
    vectors of its own levels, so evaluate a downstream model on other rows. `TargetEncoder` is faster and does not leak
    in this way. The item vectors of an array input are pooled.

    >>> sales = spark.range(1000).selectExpr("id % 6 as weekday", "int(id % 6 >= 4) as label")
    >>> model = EntityEmbeddingEncoder(inputCol="weekday", verbose=False).fit(sales)
    >>> model.neighbours("weekday", 4)["level"][0]
    '5'
    """
