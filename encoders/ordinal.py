from ..models.encodings import Ordinal
from .engine.stages import CodeModel, Encoder, VocabularyModel


class OrdinalEncoderModel(CodeModel, VocabularyModel, encoding=Ordinal):
    """A fitted `OrdinalEncoder`."""


class OrdinalEncoder(Encoder[OrdinalEncoderModel], model=OrdinalEncoderModel):
    """Numbers the levels from 1, by descending frequency, by value, or in a given order.

    An unseen level is encoded as the rare level if there is one, and otherwise as 0. Codes suit trees and embedding
    layers. They suit a linear model only if the order is meaningful. An array input gives an array of codes.

    >>> days = spark.createDataFrame([("hot",), ("cold",), ("warm",)], ["day"])
    >>> model = OrdinalEncoder(inputCol="day", order=["cold", "warm", "hot"]).fit(days)
    >>> [row.day_ordinal for row in model.transform(days).collect()]
    [3, 1, 2]
    """
