"""Generate the page of benchmark results from the JSON Lines records of run.py."""

import argparse
import json
import math
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Record = dict[str, Any]
Row = dict[str, Record]
"""The records of one workload and task, by runner."""

RESULTS_PATH = Path(__file__).with_name("results.jsonl")
PAGE_PATH = Path(__file__).parent.parent / "docs/benchmark-results.md"
SPARK_INTERFACES = "classic", "connect", "job"
LOCAL_GROUPS = "local", "engine-references", "library-references"
SOURCE_TITLES = {
    "parquet": "From Parquet",
    "delta": "From Delta",
    "cached": "On a cached frame",
    "filter-join": "Behind a filter and a join",
}
INTRODUCTION = """# Benchmark results

These are the seconds for a fit plus a transform, by the [benchmark's method](benchmark.md#method). In brackets is each
peer's time over ours, in the order in which the peers are listed. † marks a cell that misses the
[goal](benchmark.md#speed). ‡ marks a row whose stages were timed on the `udf` [route](planner.md), which every frame
can take. `python benchmarks/render.py` generates this page from `benchmarks/results.jsonl`."""


def read_records(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_text().splitlines() if line.strip()]


def get_seconds(record: Record) -> float:
    return math.inf if record["seconds"] is None else record["seconds"]


def select_references(row: Row, *groups: str) -> list[Record]:
    """Return the records of `row` that belong to `groups`, fastest first."""
    return sorted((record for record in row.values() if record["group"] in groups), key=get_seconds)


def format_ratio(reference: Record, seconds: float) -> str:
    if reference["seconds"] is None:
        return f"over {reference['timeout_seconds'] / seconds:.1f}x"
    return f"{reference['seconds'] / seconds:.1f}x"


def format_time(record: Record | None, references: Iterable[Record] = ()) -> str:
    """Format the seconds of `record`, followed by its speedup over each of `references`."""
    if record is None:
        return ""
    if (seconds := record["seconds"]) is None:
        return f"over {record['timeout_seconds']}"
    text = f"{seconds:.{2 if seconds < 1 else 1}f}"
    ratios = "; ".join(format_ratio(reference, seconds) for reference in references)
    return f"{text} ({ratios})" if ratios else text


def format_references(references: list[Record]) -> str:
    return "; ".join(f"{format_time(reference)} {reference['runner']}" for reference in references)


def format_numbers(numbers: Iterable[float]) -> str:
    return " / ".join(f"{number:.1f}" for number in numbers)


def find_slow_interfaces(row: Row) -> list[str]:
    """Return the Spark interfaces that miss the goal.

    The goal is half the time of the fastest Spark reference. On small input it is that time plus half a second.
    """
    if not (references := select_references(row, "spark-references")):
        return []
    baseline = get_seconds(references[0])
    limit = baseline + 0.5 if references[0]["is_small"] else baseline / 2
    return [name for name in SPARK_INTERFACES if name in row and get_seconds(row[name]) > limit]


def format_spark_cells(row: Row) -> list[str]:
    references, slow_interfaces = select_references(row, "spark-references"), find_slow_interfaces(row)
    cells = (format_time(row.get(name), references) + " †" * (name in slow_interfaces) for name in SPARK_INTERFACES)
    return [format_time(row.get("scan")), *cells, format_references(references)]


def format_local_cells(row: Row) -> list[str]:
    references = select_references(row, *LOCAL_GROUPS[1:])
    cells = (format_time(row.get(name), references) for name in ("local", "local-arrow"))
    return [*cells, format_references(references)]


def format_command_cells(row: Row) -> list[str]:
    return [format_time(row["command"]), format_numbers(row["command"]["memory_gb"].values())]


def format_table(headers: Iterable[str], rows: Iterable[list[str]]) -> str:
    headers = ["Workload", "Task", *headers]
    header, *body = (f"| {' | '.join(cells)} |" for cells in (headers, *rows))
    return "\n".join([header, "|---" * len(headers) + "|", *body])


def get_section(record: Record) -> tuple[str, str]:
    """Return the kind of the table that shows `record`, and that table's title."""
    kind = "local" if record["group"] in LOCAL_GROUPS else "command" if record["group"] == "command" else "spark"
    title = {"local": "On one machine", "command": "The command"}.get(kind, SOURCE_TITLES[record["source"]])
    title += ", written as Parquet" * (record["sink"] != "noop" and kind != "command")
    return kind, title + ", 10,000 rows" * record["is_small"]


def group_rows(records: Iterable[Record]) -> dict[tuple[str, str], dict[tuple[str, str], Row]]:
    """Return the rows by section, and then by workload and task.

    A row holds only the last run that measured it, because times from different runs are not comparable.
    """
    sections: dict[tuple[str, str], dict[tuple[str, str], Row]] = defaultdict(dict)
    for record in records:
        row = sections[get_section(record)].setdefault((record["workload"], record["task"]), {})
        if any(previous["run"] != record["run"] for previous in row.values()):
            row.clear()
        row[record["runner"]] = record
    return sections


TABLE_FORMATS = {
    "spark": (("Scan", "Classic", "Connect", "Job", "Spark peers"), format_spark_cells),
    "local": (("From pandas", "From Arrow", "Peers"), format_local_cells),
    "command": (("Seconds", "Peak GB of the driver / a Python worker / the JVM"), format_command_cells),
}


def render_tables(records: Iterable[Record]) -> str:
    """Return one section for each kind of table, source, sink and input size."""
    blocks, sections = [], group_rows(records)
    for kind, title in sorted(sections, key=lambda section: ("rows" in section[1], [*TABLE_FORMATS].index(section[0]))):
        (headers, format_cells), lines = TABLE_FORMATS[kind], []
        for (workload, task), row in sections[kind, title].items():
            is_udf = any(record.get("route") == "udf" for record in row.values())
            lines.append([workload, task + " ‡" * is_udf, *format_cells(row)])
        blocks += [f"## {title}", format_table(headers, lines)]
    return "\n\n".join(blocks)


def render_page(records: list[Record]) -> str:
    shown = (record for rows in group_rows(records).values() for row in rows.values() for record in row.values())
    environments = dict.fromkeys(f"- {record['environment']}" for record in shown)
    return "\n\n".join([INTRODUCTION, render_tables(records), "## Environments", "\n".join(environments)]) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="*", type=Path, help="files of new records to add to the stored results")
    records = [record for path in (RESULTS_PATH, *parser.parse_args().results) for record in read_records(path)]
    current = [record for rows in group_rows(records).values() for row in rows.values() for record in row.values()]
    RESULTS_PATH.write_text("".join(f"{json.dumps(record)}\n" for record in current))
    PAGE_PATH.write_text(render_page(current))


if __name__ == "__main__":
    main()
