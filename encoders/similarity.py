from ..models.encodings import Similarity
from .engine.stages import Encoder, EncoderModel


class SimilarityEncoderModel(EncoderModel, encoding=Similarity):
    """A fitted `SimilarityEncoder`."""


class SimilarityEncoder(Encoder[SimilarityEncoderModel], model=SimilarityEncoderModel):
    """Encodes each value as its character n-gram similarity, from 0 to 1, to each of a set of prototypes.

    The prototypes are all the levels, or the `dim` levels that best cover the rows. A misspelled value is encoded close
    to the correct one, and a missing or blank value gets zeros. See Cerda, Varoquaux and Kégl (2018).

    >>> cities = spark.createDataFrame([("Paris",), ("Rome",)], ["city"])
    >>> model = SimilarityEncoder(inputCol="city").fit(cities)
    >>> [round(similarity, 2) for similarity in model.local.transform({"city": "Parisian"})["city_similarity"]]
    [0.44, 0.0]
    """
