"""Reading Spark settings from a session that may restrict access to them."""

from pyspark.errors import PySparkException
from pyspark.sql import SparkSession


def get_setting(session: SparkSession, key: str, default: str) -> str:
    """Return the setting `key`, or `default`. Databricks serverless raises for most keys, even with a default."""
    try:
        return str(session.conf.get(key, default))
    except PySparkException as error:
        if "CONFIG_NOT_AVAILABLE" not in str(error):
            raise
        return default
