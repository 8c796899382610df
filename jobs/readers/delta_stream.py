"""The rows that were added to a Delta table after one of its versions.

Only a streaming read returns them without a change data feed. It skips compactions, and fails at deletes.
"""

import json
import re

from pyspark.sql import DataFrame, SparkSession

from ...encoders.engine.transport.filesystem import escape_glob
from ...models.core.filesystem import StoragePath
from ..config.job_file import Input
from ..storage.delta_tables import is_version_unreadable, qualify_path


def read_appended_rows(
    location: Input, since: int, session: SparkSession, scratch: StoragePath
) -> tuple[DataFrame, int] | None:
    """Return the rows, copied into `scratch`, and the last version that they come from.

    Return None if the commits after `since` changed rows or columns, or can no longer be read.
    """
    reader = session.readStream.format("delta").option("startingVersion", since + 1)
    rows_path, checkpoint_path = (qualify_path(scratch.child(name).path, session) for name in ("rows", "progress"))
    try:
        path = location.path and qualify_path(location.path, session)
        stream = reader.table(location.table) if location.table else reader.load(path)
        writer = (stream.where(location.where) if location.where else stream).writeStream.trigger(availableNow=True)
        query = writer.start(rows_path, "parquet", checkpointLocation=checkpoint_path)
        query.awaitTermination()
    except Exception as error:
        if is_version_unreadable(error) or re.search(r"IGNORE_(DELETE|CHANGES)|SCHEMA_CHANGE", str(error)):
            return None
        raise
    end_offset = json.loads(query.lastProgress.json)["sources"][0]["endOffset"] if query.lastProgress else None
    if not end_offset:
        return session.createDataFrame([], stream.schema), since
    # An offset with a negative index precedes the first row of its version.
    last_version = end_offset["reservoirVersion"] - (end_offset["index"] < 0)
    return session.read.schema(stream.schema).parquet(escape_glob(rows_path)), last_version
