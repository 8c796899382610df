from ..models.encodings import Convolutional
from .engine.stages import Encoder, TrainedModel


class ConvolutionalEncoderModel(TrainedModel, encoding=Convolutional):
    """A fitted `ConvolutionalEncoder`."""


class ConvolutionalEncoder(Encoder[ConvolutionalEncoderModel], model=ConvolutionalEncoderModel):
    """Renders each row as `EDLTEncoder` does, and trains a small convolutional network on the images.

    The output is the network's last 50 hidden units or, with `predict`, its prediction. See Han, Zhu and Li (2018).

    >>> rows = spark.range(300).selectExpr("id % 7 as a", "id % 5 as b", "id % 3 as c", "int(id % 7 > 2) as label")
    >>> model = ConvolutionalEncoder(inputCols=["a", "b", "c"], predict=True, verbose=False).fit(rows)
    >>> model.transform(rows).where("round(cnn) != label").count()
    0
    """
