from ..models.encodings import Contrast
from .engine.stages import Encoder, VocabularyModel


class ContrastEncoderModel(VocabularyModel, encoding=Contrast):
    """A fitted `ContrastEncoder`."""


class ContrastEncoder(Encoder[ContrastEncoderModel], model=ContrastEncoderModel):
    """Replaces each level with its row of a contrast matrix, so that linear coefficients compare levels.

    Levels are sorted by value unless `order` is set. An unseen level is encoded as the rare level if there is one, and
    otherwise as zeros.

    >>> sizes = spark.createDataFrame([("S",), ("M",), ("L",)], ["size"])
    >>> model = ContrastEncoder(inputCol="size", order=["S", "M", "L"]).fit(sizes)
    >>> [row.size_contrast.tolist() for row in model.transform(sizes).collect()]
    [[1.0, 0.0], [0.0, 1.0], [-1.0, -1.0]]
    """
