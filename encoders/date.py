from ..models.encodings import Date
from .engine.stages import EncoderTransformer


class DateEncoder(EncoderTransformer, encoding=Date):
    """Splits dates, timestamps or their text into numeric parts, by default in UTC. It needs no fit.

    The year includes a fraction, so that it orders all times. Monday is weekday 1. A missing date gives zeros and sets
    the `missing` part.

    >>> days = spark.createDataFrame([("29 Feb 2024",)], ["day"])
    >>> DateEncoder(inputCol="day", dateParts=["month", "day", "weekday"]).transform(days).first().day_date.tolist()
    [2.0, 29.0, 4.0]
    """
