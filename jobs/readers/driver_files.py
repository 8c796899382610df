"""Small Parquet inputs that the driver reads itself, since starting a Python worker takes longer than the work."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame
from pyspark.sql import types as T

from ...encoders.engine.execution.merging import LimitedStatistic
from ...encoders.engine.execution.parquet_files import ParquetFiles
from ...encoders.engine.transport.filesystem import escape_glob
from ...encoders.engine.transport.parquet_tasks import UNREADABLE_MESSAGE
from ...models.base.plan import Runnable
from ...models.data.batch import Batch, RequiredInputs
from ...models.statistics.base import Statistic, Tables, scan_batches

_MAX_ROW_COUNT = 250_000
_BATCH_CELLS = 2**23


@dataclass(frozen=True)
class DriverFiles(ParquetFiles):
    """The files of one small task."""

    create_directory: Callable[[], Path]
    """Returns a new temporary directory."""

    @staticmethod
    def can_replace(files: ParquetFiles) -> bool:
        return len(files.tasks.row_groups) == 1 and 0 < files.tasks.row_count <= _MAX_ROW_COUNT

    def _read_batches(
        self, required_inputs: RequiredInputs, keep: list[str], values_per_row: int
    ) -> Iterator[tuple[Batch, list[pa.Array]]]:
        batch_rows = _BATCH_CELLS // (len(required_inputs.columns) + len(keep) + values_per_row + 1) + 1
        return self.tasks.read_batches([pa.record_batch({"task": [0]})], required_inputs, keep, batch_rows)

    def scan(self, frame: DataFrame, statistics: Sequence[Statistic]) -> Tables:
        if not any(isinstance(item, LimitedStatistic) and item.limit < self.tasks.row_count for item in statistics):
            required_inputs = RequiredInputs.union(statistic.required_inputs for statistic in statistics)
            try:
                return scan_batches(statistics, (batch for batch, _ in self._read_batches(required_inputs, [], 0)))
            except OSError as error:
                if UNREADABLE_MESSAGE not in str(error):
                    raise  # Otherwise, the base class falls back to Spark's reader.
        return super().scan(frame, statistics)

    def encode(self, frame: DataFrame, plan: Runnable, keep: list[str], fields: list[T.StructField]) -> DataFrame:
        """Write the encoded rows to a temporary file, and return the frame that reads it."""
        schema, directory = T.StructType([*(frame.schema[name] for name in keep), *fields]), self.create_directory()
        batches = self._read_batches(plan.required_inputs, keep, plan.values_per_row)
        records = (pa.record_batch([*kept, *plan.run(batch)], schema.names) for batch, kept in batches)
        first_records = next(records)
        with pq.ParquetWriter(directory / "features.parquet", first_records.schema, use_dictionary=False) as writer:
            for record_batch in chain([first_records], records):
                writer.write_batch(record_batch)
        # One partition gives one output file, as the one task would.
        return frame.sparkSession.read.schema(schema).parquet(escape_glob(f"file:{directory}")).coalesce(1)
