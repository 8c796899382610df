"""The `aggregate` route, in which the JVM counts the levels of each column and no Python worker runs.

Each column costs one evaluation of the frame. Stacking the columns into the rows of one pass is no faster than sending
them to Python.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import reduce

import pyarrow.compute as pc
from pyspark.sql import DataFrame

from ....models.data.batch import Batch
from ....models.statistics.base import Statistic, Tables
from ..transport.columns import SparkColumns
from ..transport.packing import get_key_sql
from .merging import LimitedStatistic
from .routes import RouteUnavailableError

_MAX_LEVEL_COUNT = 4_000_000
_MAX_CACHED_COLUMN_COUNT = 8


def find_counted_columns(
    frame: DataFrame, statistics: Sequence[Statistic], is_forced: bool
) -> dict[str, list[Statistic]]:
    """Return `statistics` by the column whose counts determine them, or raise `RouteUnavailableError`."""
    if not all(statistic.is_function_of_counts for statistic in statistics):
        raise RouteUnavailableError("a statistic needs the individual rows")
    by_column, columns = defaultdict[str, list[Statistic]](list), SparkColumns(frame.schema)
    for statistic in statistics:
        (name,) = statistic.required_inputs.columns
        by_column[name].append(statistic)
    if not all(get_key_sql(columns, name) for name in by_column):
        raise RouteUnavailableError("a column is neither text nor integer")
    if not is_forced and len(by_column) > (_MAX_CACHED_COLUMN_COUNT if frame.is_cached else 1):
        raise RouteUnavailableError(f"the JVM would evaluate the frame {len(by_column):,} times")
    return by_column


def count_in_jvm(
    frame: DataFrame, by_column: Mapping[str, list[Statistic]], scan_with_udf: Callable[[], Tables]
) -> Tables:
    """Return the tables of the statistics. Call `scan_with_udf` if the columns have too many levels to collect."""
    columns, statistics = SparkColumns(frame.schema), [item for items in by_column.values() for item in items]
    limit = min([_MAX_LEVEL_COUNT, *(item.limit for item in statistics if isinstance(item, LimitedStatistic))])
    counts = (
        frame.selectExpr(f"{columns.get_sql(name)} as level")
        .groupBy("level")
        .count()
        .selectExpr(f"{index} as column", "cast(level as string) as level", "count")
        for index, name in enumerate(by_column)
    )
    groups = reduce(type(frame).union, counts).coalesce(1).limit(limit + 1).toArrow()
    if len(groups) > limit:
        return scan_with_udf()
    tables: Tables = {}
    for index, name in enumerate(by_column if len(groups) else ()):
        levels = groups.filter(pc.equal(groups["column"], index))
        batch, row_counts = Batch(len(levels), {name: levels["level"].combine_chunks()}), levels["count"].to_numpy()
        tables |= {item.name: item.merge(item.summarize_counts(batch, row_counts)) for item in by_column[name]}
    return tables
