"""Reading files with one of Spark's data sources."""

from collections.abc import Mapping
from dataclasses import dataclass

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import types as T

from ...encoders.engine.transport.filesystem import escape_glob
from ...models.core.errors import CatsparkError
from ..storage.locations import is_glob
from .partitions import correct_partition_types
from .read_schema import ReadSchema


@dataclass(frozen=True)
class SparkFiles:
    session: SparkSession
    path: str
    format: str
    options: Mapping[str, str]

    def get_option(self, name: str) -> str | None:
        return next((value for key, value in self.options.items() if key.lower() == name.lower()), None)

    def load(self, schema: T.StructType | None = None, **options: str) -> DataFrame:
        reader = self.session.read.option("mergeSchema", True).options(**self.options).options(**options)
        return reader.load(self.path if is_glob(self.path) else escape_glob(self.path), self.format, schema)

    def correct_schema(self, frame: DataFrame, read_schema: ReadSchema) -> T.StructType:
        return correct_partition_types(frame, self.get_option("basePath") or self.path, read_schema)

    def read(self, read_schema: ReadSchema) -> DataFrame:
        """Read the files of a format that stores its schema."""
        try:
            frame = self.load()
            schema = self.correct_schema(frame, read_schema)
        except AnalysisException as error:
            if "Failed to find data source: avro" not in str(error):
                raise
            raise CatsparkError(
                f"Spark needs a package to read {self.path} as Avro; under spark in the job file, set "
                f"spark.jars.packages: org.apache.spark:spark-avro_2.13:{self.session.version}"
            ) from None
        return frame if schema == frame.schema else self.load(schema)
