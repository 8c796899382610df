"""An embedding table that is too large for the driver, which stays on the executors and is joined to the rows."""

from collections.abc import Sequence
from functools import partial
from uuid import uuid4

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ....models.algorithms.embeddings.remote_tables import JoinedLookupKernel, RemoteEmbeddingTable, VectorKernel
from ....models.algorithms.embeddings.sources import validate_table
from ....models.core.errors import CatsparkError
from ....models.core.levels import hash_texts
from ....models.data.batch import Join
from ..transport.chunks import Records
from ..transport.stall_guard import guard_against_stalls
from .embedding_joins import VectorJoin
from .spilling import SparkTable

COLUMN_NAMES = ["key", "level", "vector"]


def _validate_batches(width: int, records: Records) -> Records:
    """Yield the valid rows. An invalid batch gives a row without a vector, whose `level` is the error message."""
    for batch in filter(len, records):
        try:
            table = validate_table(pa.table(batch), width)
        except CatsparkError as error:  # Raising it would make Spark retry the task, and log a stack trace each time.
            table = pa.table({"key": [0], "level": [str(error)], "vector": pa.nulls(1, pa.list_(pa.float32()))})
        yield from table.set_column(1, "level", table["level"].cast(pa.string())).to_batches()


class SparkEmbeddingTable(SparkTable, RemoteEmbeddingTable):
    def __init__(self, frame: DataFrame) -> None:
        """Checkpoint `frame`, which holds valid rows."""
        super().__init__(frame, COLUMN_NAMES)
        self.width = self.frame.select(F.size("vector")).head(1)[0][0]

    @classmethod
    def from_rows(cls, rows: DataFrame, width: int) -> "SparkEmbeddingTable":
        """Return the table of the columns `key` and `vector` of `rows`, or raise if their content is invalid."""
        validate = partial(guard_against_stalls, partial(_validate_batches, width))
        table = cls(rows.mapInArrow(validate, "key long, level string, vector array<float>"))
        for row in table.frame.where("vector is null").head(1):
            raise CatsparkError(row.level)
        for row in table.frame.groupBy("key").count().where("count > 1").head(1):
            (level,) = table.frame.where(F.col("key") == row.key).select("level").head(1)[0]
            raise CatsparkError(f"the key {level!r} occurs twice; correct or remove it")
        return table

    def find_vector(self, levels: Sequence[str]) -> np.ndarray | None:
        keys = hash_texts(pa.array(levels, pa.string())).tolist()
        vectors = {row.key: row.vector for row in self.frame.where(F.col("key").isin(keys)).collect()}
        return next((np.array(vectors[key]) for key in keys if key in vectors), None)

    def compute_mean(self) -> np.ndarray:
        means = self.frame.select(F.posexplode("vector")).groupBy("pos").agg(F.avg("col")).collect()
        return np.array([mean for _, mean in sorted(means)])

    def create_kernel(self, template: VectorKernel) -> JoinedLookupKernel:
        right_side = VectorJoin(self.frame, template)
        return JoinedLookupKernel(template, Join(template.column, uuid4().hex, indexed_levels=right_side))
