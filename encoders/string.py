from ..models.encodings import String
from .engine.stages import Encoder, EncoderModel


class StringEncoderModel(EncoderModel, encoding=String):
    """A fitted `StringEncoder`."""


class StringEncoder(Encoder[StringEncoderModel], model=StringEncoderModel):
    """Encodes each value as a dense vector: the tf-idf of its character n-grams, reduced by SVD.

    This is the first choice for dirty strings. Unseen n-grams are ignored, and a missing or blank value gets zeros.

    >>> jobs = spark.createDataFrame([("Police Officer",), ("Bus Operator",), ("Librarian",)], ["job"])
    >>> model = StringEncoder(inputCol="job", dim=3).fit(jobs)
    >>> typo, right, other = (model.local.matrix({"job": job})[0] for job in ("Libarian", "Librarian", "Bus Operator"))
    >>> bool(typo @ right > typo @ other)
    True
    """
