from ..models.encodings import Topic
from .engine.stages import Encoder, EncoderModel


class TopicEncoderModel(EncoderModel, encoding=Topic):
    """A fitted `TopicEncoder`."""


class TopicEncoder(Encoder[TopicEncoderModel], model=TopicEncoderModel):
    """Encodes each text or multi-valued cell as its mixture of topics, by latent Dirichlet allocation.

    Each topic is named after its three most relevant words. Unseen and rare words are ignored, and a cell without a
    known word gets a uniform mixture. See Blei, Ng and Jordan (2003).

    >>> notes = ["rain rain rain wind wind snow", "rain wind", "goal goal goal match match", "goal match team"]
    >>> model = TopicEncoder(inputCol="note", dim=2).fit(spark.createDataFrame(zip(notes), ["note"]))
    >>> sorted(name.partition(": ")[2] for name in model.featureNames())
    ['goal, match, team', 'rain, wind, snow']
    """
