from ..models.encodings import Binning
from .engine.stages import CodeModel, Encoder


class BinningEncoderModel(CodeModel, encoding=Binning):
    """A fitted `BinningEncoder`."""


class BinningEncoder(Encoder[BinningEncoderModel], model=BinningEncoderModel):
    """Replaces a number with the code of its bin, starting at 1.

    A bin includes its lower edge, and the outer two bins are unbounded. Missing values get an extra bin if the fit saw
    any, and otherwise the code 0. `inverseTransform` returns the names of the bins.

    >>> ages = spark.createDataFrame([(9,), (18,), (70,)], ["age"])
    >>> model = BinningEncoder(inputCol="age", edges=[18, 65], names=["child", "adult", "senior"]).fit(ages)
    >>> [(row.age_bin, row.age_bin_level) for row in model.inverseTransform(model.transform(ages)).collect()]
    [(1, 'child'), (2, 'adult'), (3, 'senior')]
    """
