from ..models.encodings import WindowAggregate
from .engine.stages import Encoder, EncoderModel


class WindowAggregateEncoderModel(EncoderModel, encoding=WindowAggregate):
    """A fitted `WindowAggregateEncoder`."""


class WindowAggregateEncoder(Encoder[WindowAggregateEncoderModel], model=WindowAggregateEncoderModel):
    """Aggregates an entity's numeric events over several windows before a prediction date.

    The frame has one row for each entity and date, and the inputs are numeric columns of `events`. Events on or after
    the date are not read, nor are null values. To count categorical events, use `CodeCountEncoder`.

    >>> payments = [(1, "2024-01-05", 10.0), (1, "2024-02-20", 30.0), (1, "2024-03-01", 99.0)]
    >>> events = spark.createDataFrame(payments, ["card", "time", "amount"])
    >>> rows = spark.createDataFrame([(1, "2024-03-01")], ["card", "date"])
    >>> stage = WindowAggregateEncoder(inputCol="amount", events=events, entityCol="card", dateCol="date")
    >>> model = stage.setWindows([30, 90]).setStatistics(["sum", "recency"]).fit(rows)
    >>> model.featureNames()
    ['amount_windows_sum_30', 'amount_windows_sum_90', 'amount_windows_recency']
    >>> model.transform(rows).first().amount_windows.toArray().tolist()
    [30.0, 40.0, 10.0]
    """
