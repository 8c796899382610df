"""Finding the header of a CSV file, and a row of units below it."""

import re
from collections.abc import Collection, Sequence

from ...models.base.outputs import deduplicate_names
from ...models.core.errors import CatsparkError, format_values
from ...models.data.conversion import MISSING_NUMBERS

Rows = Sequence[Sequence[str]]
"""The first rows of a file, with trimmed cells."""

_is_number = re.compile(r"[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?").fullmatch
_is_generated_name = re.compile(r"_c\d+").fullmatch


def _split_line(line: str) -> list[str]:
    """Return an approximation of the lower-case cells of `line`, for use before the dialect is known."""
    cells = [] if line.lower().startswith("sep=") else re.split(r"[,;|\t]", line)
    return [cell.strip().strip("\"'").lower() for cell in cells]


def find_header_line(lines: Sequence[str], expected_names: Collection[str]) -> int:
    """Return the index of the first line with the most of `expected_names`, or else of the first with any text."""
    names, cells_by_line = {name.lower() for name in expected_names}, list(map(_split_line, lines))
    cell_counts = [sum(map(bool, _split_line(re.sub(r'"[^"]+"', "text", line)))) for line in lines]
    has_many_columns = sum(count > 1 for count in cell_counts) > sum(map(bool, cell_counts)) / 2

    def score_line(index: int) -> tuple[int, bool, bool]:
        cells, count = cells_by_line[index], cell_counts[index]
        match_count = len(names.intersection(cells))
        # A title fills only its first cell, and can equal a column name.
        is_title = has_many_columns and count == 1 and bool(cells[0]) and (match_count > 0 or not names)
        return match_count, count > 0, not is_title

    return max(range(len(lines)), key=score_line, default=0)


def find_first_row(lines: Sequence[str], names: Collection[str]) -> int:
    """Return the index of a line with all `names`, or else of the first nonblank line. The header is optional."""
    lowered = {name.lower() for name in names}
    headers = (index for index, line in enumerate(lines) if len(lowered) > 1 and lowered <= set(_split_line(line)))
    return next(headers, next((index for index, line in enumerate(lines) if line.strip() and _split_line(line)), 0))


def resolve_names(
    rows: Rows, explicit_names: list[str] | None, header: bool | None, expected_names: Collection[str]
) -> tuple[list[str], bool]:
    """Return the column names, and whether the first of `rows` is a header."""
    first_row, lowered = rows[0], [cell.lower() for cell in rows[0]]
    if explicit_names:
        if len(explicit_names) != len(first_row):
            raise CatsparkError(f"input.columns has {len(explicit_names)} names, but a row has {len(first_row)} cells")
        return explicit_names, lowered == [name.lower() for name in explicit_names] if header is None else header
    generated_names = [f"_c{index}" for index in range(len(first_row))]
    if header is False:
        return generated_names, False
    required = {name.lower() for name in expected_names}
    if required.isdisjoint(lowered):
        preview = format_values(first_row, 5)
        if required and not any(map(_is_generated_name, required)):
            raise CatsparkError(
                f"no line contains the job's columns ({format_values(expected_names, 3)}); the first has {preview}. "
                "Correct the names, or if the file has no header, name all its columns with input.columns"
            )
        if header is None and (required or _resembles_data(rows)):
            raise CatsparkError(
                f"the first line ({preview}) may be data; set input.options.header to false if it is, "
                "which names the columns _c0, _c1, ..., or to true if it is a header"
            )
    for name in (cell for cell in first_row if cell.lower() in required and lowered.count(cell.lower()) > 1):
        raise CatsparkError(f"the header has {name!r} twice; rename one")
    return deduplicate_names((cell or name for cell, name in zip(first_row, generated_names)), ignore_case=True), True


def _resembles_data(rows: Rows) -> bool:
    columns = list(zip(rows[0], *(row for row in rows[1:] if row != rows[0])))
    is_data = [bool(_is_number(first)) or first in others for first, *others in columns if first]
    return sum(is_data) > len(is_data) / 2


def has_unit_row(rows: Rows, missing: Collection[str]) -> bool:
    """Return whether the first of `rows` has no number in a numeric column, and no text that recurs in its column."""
    has_unit = False
    for first, *others in zip(*rows):
        is_marker = first in missing or first.lower() in MISSING_NUMBERS
        if not is_marker and (first in others or re.search(r"\d\d|^[-+.]?\d", first)):
            return False
        values = [cell for cell in others if cell not in missing and cell.lower() not in MISSING_NUMBERS]
        has_unit |= not is_marker and len(values) > 2 and all(map(_is_number, values))
    return has_unit
