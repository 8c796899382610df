from ..models.encodings import Cooccurrence
from .engine.stages import EmbeddingModel, Encoder


class CooccurrenceEncoderModel(EmbeddingModel, encoding=Cooccurrence):
    """A fitted `CooccurrenceEncoder`."""


class CooccurrenceEncoder(Encoder[CooccurrenceEncoderModel], model=CooccurrenceEncoderModel):
    """Learns vectors without a label, so that levels with similar co-occurring items are close together.

    All the input items of a row form one basket. With `window`, each cell is a sequence instead. The items of a cell
    are pooled into one vector, and the vector of an unseen item is zero. The methods are word2vec's skip-gram and CBOW,
    and GloVe.

    >>> baskets = [(["tea", "milk"],), (["coffee", "milk"],), (["nail", "hammer"],), (["screw", "hammer"],)] * 500
    >>> orders = spark.createDataFrame(baskets, ["items"])
    >>> model = CooccurrenceEncoder(inputCol="items", dim=8, verbose=False).fit(orders)
    >>> model.neighbours("items", "tea")["level"][0]
    'coffee'
    """
