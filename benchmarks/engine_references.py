"""Reference implementations of count and target encoding in Polars and DuckDB, on a single machine."""

import duckdb
import polars as pl
from runners import FOLD_COUNT, Table


def _run_polars(table: Table, features: list[pl.Expr]) -> None:
    frame = pl.scan_parquet(table.path / "*.parquet").with_columns(fold=pl.col("id") % FOLD_COUNT)
    outputs = dict(zip(table.get_output_names("out"), features))
    encoded = frame.select("id", **outputs)
    if table.output_directory:
        encoded.sink_parquet(table.output_directory / "polars.parquet")
    else:
        encoded.collect()


def run_polars_count(table: Table) -> None:
    _run_polars(table, [pl.len().over(column) for column in table.columns])


def run_polars_target(table: Table) -> None:
    """Compute each level's mean label over the other folds. It is NaN for a level that occurs in one fold only."""
    total, count = pl.col("label").sum(), pl.len()
    means = [
        (total.over(column) - total.over(column, "fold")) / (count.over(column) - count.over(column, "fold"))
        for column in table.columns
    ]
    _run_polars(table, means)


def _run_duckdb(table: Table, level_query: str, keys: list[str]) -> None:
    """Join `level_query` once per column. It returns `level`, `value` and the additional join `keys`."""
    outputs, joins = [], []
    for column, output in zip(table.columns, table.get_output_names("out")):
        conditions = [f'input."{column}" is not distinct from {output}.level']
        conditions += [f"input.{key} = {output}.{key}" for key in keys]
        joins.append(f"left join ({level_query.format(column)}) as {output} on {' and '.join(conditions)}")
        outputs.append(f"{output}.value as {output}")
    with duckdb.connect() as connection:
        rows = connection.read_parquet(str(table.path / "*.parquet"))
        rows.select(f"*, id % {FOLD_COUNT} as fold").create_view("input")
        encoded = connection.sql(f"select id, {', '.join(outputs)} from input {' '.join(joins)}")
        if table.output_directory:
            encoded.write_parquet(str(table.output_directory / "duckdb.parquet"))
        else:
            encoded.to_arrow_table()


def run_duckdb_count(table: Table) -> None:
    _run_duckdb(table, 'select "{}" as level, count(*) as value from input group by level', [])


def run_duckdb_target(table: Table) -> None:
    """Compute each level's mean label over the other folds. It is NaN for a level that occurs in one fold only."""
    query = """
        select level, fold, (sum(total) over by_level - total) / (sum(n) over by_level - n) as value
        from (select "{}" as level, fold, sum(label)::double as total, count(*)::double as n from input group by all)
        window by_level as (partition by level)
    """
    _run_duckdb(table, query, ["fold"])
