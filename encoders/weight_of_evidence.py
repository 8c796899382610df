from ..models.encodings import WeightOfEvidence
from .engine.stages import Encoder, EncoderModel


class WeightOfEvidenceEncoderModel(EncoderModel, encoding=WeightOfEvidence):
    """A fitted `WeightOfEvidenceEncoder`."""


class WeightOfEvidenceEncoder(Encoder[WeightOfEvidenceEncoderModel], model=WeightOfEvidenceEncoderModel):
    """Replaces each level with its log-odds minus those of the prior, which suits logistic regression.

    The odds come from the shrunk mean of `TargetEncoder`, and training rows are encoded out of fold in the same way. An
    unseen level gets 0. A multiclass label gives one number for each class against the rest.

    >>> train = spark.createDataFrame([(1, "a", 1), (2, "b", 0)], ["id", "shop", "label"])
    >>> model = WeightOfEvidenceEncoder(inputCol="shop", smoothing=1).fit(train)
    >>> round(model.local.transform({"shop": "a"})["shop_woe"], 4)  # ln 3
    1.0986
    """
