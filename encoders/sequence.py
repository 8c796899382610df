from typing import Any, Self

from pyspark.sql import DataFrame

from ..models.encodings import Sequence
from ..models.encodings.sequence import export_warm_start
from ..models.runtime.fitting import fit
from .engine.stages import EmbeddingModel, Encoder


class SequenceEncoderModel(EmbeddingModel, encoding=Sequence):
    """A fitted `SequenceEncoder`."""

    def fineTune(self, frame: DataFrame, **params: Any) -> Self:
        """Return a new model whose training starts from this one's network, with other `params` such as `labelCol`."""
        resets = {"method": self.local.encoding.resolved_method, "tables": None, "warmStart": None, "errorCol": None}  # type: ignore[attr-defined]
        stage = SequenceEncoder(**self.to_manifest()["paramMap"] | resets | params)
        start_tables = export_warm_start(self.local.parts, self.local.features_by_part)
        return self.from_fit(stage.to_manifest(), fit(stage.encoding, self._to_dataset(frame), start_tables), frame)


class SequenceEncoder(Encoder[SequenceEncoderModel], model=SequenceEncoderModel):
    """Encodes the ordered events of a row's entity, up to the row's date, as one vector.

    Without `labelCol` the network is a recurrent autoencoder, whose reconstruction error is an outlier score. The
    inputs are event columns, and unseen codes share a learned vector. If order does not matter, `CodeCountEncoder` is
    much faster.

    >>> events = spark.range(600).selectExpr("id % 100 as patient", "id as time", "id % 7 as code")
    >>> rows = spark.range(100).toDF("patient")
    >>> stage = SequenceEncoder(inputCol="code", events=events, entityCol="patient", dim=4, verbose=False)
    >>> len(stage.setMaxIter(2).fit(rows).transform(rows).first().sequence)
    4
    """
