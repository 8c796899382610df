from ..models.encodings import Quantile
from .engine.stages import Encoder, EncoderModel


class QuantileEncoderModel(EncoderModel, encoding=Quantile):
    """A fitted `QuantileEncoder`."""


class QuantileEncoder(Encoder[QuantileEncoderModel], model=QuantileEncoderModel):
    """Replaces each level with quantiles of its labels, shrunk toward the overall quantiles.

    Quantiles are robust to outliers. Training rows are encoded from the other folds, and an unseen level gets the
    overall quantiles. See Mougan et al. (2021).

    >>> rows = [(1, "a", 1), (2, "a", 2), (3, "a", 900), (4, "b", 5)]
    >>> model = QuantileEncoder(inputCol="shop", smoothing=0).fit(spark.createDataFrame(rows, ["id", "shop", "label"]))
    >>> model.local.transform({"shop": "a"})["shop_quantile"]
    2.0
    """
