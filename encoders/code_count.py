from ..models.encodings import CodeCount
from .engine.stages import Encoder, EncoderModel


class CodeCountEncoderModel(EncoderModel, encoding=CodeCount):
    """A fitted `CodeCountEncoder`."""


class CodeCountEncoder(Encoder[CodeCountEncoderModel], model=CodeCountEncoderModel):
    """Counts an entity's event codes in time slices before a prediction date.

    The frame has one row for each entity and date, and the inputs are columns of `events`. Events on or after the date
    are not read. An unseen code counts as the rare level if there is one, and is otherwise ignored. See Avati et al.
    (2018).

    >>> visits = [(1, "2024-01-05", "flu"), (1, "2024-02-20", "flu"), (1, "2024-03-01", "gout")]
    >>> events = spark.createDataFrame(visits, ["patient", "time", "code"])
    >>> rows = spark.createDataFrame([(1, "2024-03-01")], ["patient", "date"])
    >>> stage = CodeCountEncoder(inputCol="code", events=events, entityCol="patient", dateCol="date", minCount=1)
    >>> model = stage.setSlices([30, 90]).setSummaries(False).fit(rows)
    >>> model.featureNames(), model.transform(rows).first().code_counts.toArray().tolist()
    (['code=flu 0-30', 'code=flu 30-90'], [1.0, 1.0])
    """
