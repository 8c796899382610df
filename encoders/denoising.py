from ..models.encodings import Denoising
from .engine.stages import Encoder, TrainedModel


class DenoisingEncoderModel(TrainedModel, encoding=Denoising):
    """A fitted `DenoisingEncoder`."""


class DenoisingEncoder(Encoder[DenoisingEncoderModel], model=DenoisingEncoderModel):
    """Encodes a row of categories and numbers as one dense vector, with a denoising autoencoder.

    It needs no label. An unseen level is treated as a masked column. For a supervised model, `TargetEncoder` usually
    scores better.

    >>> rows = spark.range(300).selectExpr("string(id % 7) as shop", "id / 9 as price")
    >>> model = DenoisingEncoder(inputCols=["shop", "price"], dim=4, maxIter=2, verbose=False).fit(rows)
    >>> len(model.transform(rows).first().denoised)
    4
    """
