"""Reading and describing Delta tables, addressed by path or by catalog name."""

import re
from collections.abc import Mapping

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, Row, SparkSession

from ...encoders.engine.transport.columns import quote_name
from ...encoders.engine.transport.filesystem import resolve_path
from ...models.core.errors import CatsparkError
from ...models.core.filesystem import to_spark_path
from ..config.job_file import Location

TIME_TRAVEL_FORBIDDEN = r"(ROW_LEVEL_SECURITY|COLUMN_MASKS)_FEATURE_NOT_SUPPORTED"
"""The error conditions of Databricks for a table with a row filter or a column mask."""
_EXPIRED_VERSION = (
    r"VersionNotFound|VERSION_NOT_FOUND|Cannot time travel|TRUNCATED_TRANSACTION_LOG|MISSING_FILES_UNEXPECTED_VERSION"
    r"|FILE_NOT_(EXIST|FOUND)|FileNotFoundException|TIME_TRAVEL_BEYOND"
)


def read_delta(
    location: Location, session: SparkSession, version: int | None = None, options: Mapping[str, str] = {}
) -> DataFrame:
    reader = session.read.options(**options)
    if version is not None:
        reader = reader.option("versionAsOf", version)
    if location.table:
        return reader.table(location.table)
    return reader.load(qualify_path(str(location.path), session), "delta")


def read_history(location: Location, session: SparkSession, limit: int | None = None) -> list[Row]:
    """Return the commits that are still in the log, newest first."""
    history = _describe_table("HISTORY", location, session, f"LIMIT {limit}" if limit else "")
    return history.select("version", "operation", "userMetadata").collect()


def read_detail(location: Location, session: SparkSession) -> Row:
    """Return the row of DESCRIBE DETAIL. Its `id` is stable under a rename, and changes if the table is recreated."""
    return _describe_table("DETAIL", location, session).collect()[0]


def is_version_unreadable(error: Exception) -> bool:
    """Return whether a read failed because the log has expired, VACUUM has run, or time travel is forbidden."""
    return bool(re.search(f"{_EXPIRED_VERSION}|{TIME_TRAVEL_FORBIDDEN}", str(error)))


def get_identifier(location: Location, session: SparkSession) -> str:
    """Return the table's name in SQL."""
    if location.table:
        session.catalog.tableExists(location.table)  # Raises for any text that is not a valid identifier.
    return location.table or f"delta.{quote_name(qualify_path(str(location.path), session))}"


def _describe_table(subject: str, location: Location, session: SparkSession, clause: str = "") -> DataFrame:
    identifier = get_identifier(location, session)
    try:
        return session.sql(f"DESCRIBE {subject} {identifier}\n{clause}")
    except AnalysisException as error:
        condition = error.getCondition()
        raise CatsparkError(f"{location} is not a Delta table ({condition}); check it and its format") from None


def qualify_path(path: str, session: SparkSession) -> str:
    return to_spark_path(resolve_path(path, session))
