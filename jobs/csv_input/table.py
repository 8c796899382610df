"""Reading CSV files into one DuckDB table of text."""

import io
import os
import re
import shutil
from collections.abc import Collection, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Literal

import duckdb
import pyarrow as pa
from pydantic import Field

from ...models.core.errors import CatsparkError, format_values, prefix_errors
from ...models.core.filesystem import StoragePath
from ...models.data.conversion import TRIMMED_CHARACTERS
from ..config.job_file import Section
from ..storage.locations import COMPRESSIONS
from .charset import detect_encoding
from .header import find_first_row, find_header_line, has_unit_row, resolve_names
from .parser import CsvParser

MAX_TITLE_LINES = 100
_SAMPLE_LINES = 20_480
"""The default sample size of DuckDB's sniffer."""
_SPARK_FILE_NAME = r"/part-\d+-[^/]*[-.]c\d+\.csv[.\w]*$"


class CsvOptions(Section):
    sep: str | None = Field(default=None, min_length=1, max_length=4)
    quote: str | None = Field(default=None, max_length=1)
    escape: str | None = Field(default=None, max_length=1)
    header: bool | None = None
    skip: int | None = Field(default=None, ge=0)
    units: bool | None = None
    encoding: str | None = None
    decimal: Literal[".", ","] | None = None


class CsvTable:
    """The DuckDB table `cells`, whose columns `c0`, `c1`... contain trimmed text, with null for missing values."""

    def __init__(
        self,
        scratch_directory: Path,
        options: CsvOptions,
        names: list[str] | None,
        missing: Sequence[str],
        code_page: str | None = None,
        is_legacy: bool = False,
    ) -> None:
        """Create an empty table. `code_page` is the encoding of non-Unicode files; if None, it is detected."""
        self.options, self.explicit_names, self.missing = options, names, ["", *missing]
        self.code_page, self.is_legacy = code_page, is_legacy
        self.copy_path = scratch_directory / "copy.csv"
        self.database = duckdb.connect(str(scratch_directory / "cells.duckdb"))
        self.database.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
        self.column_names: list[str] = []
        self.separators: set[str] = set()
        self._descriptions: list[str] = []
        self._skipped_row_count = 0

    def describe(self) -> str:
        skipped = f"; empty or repeated header rows skipped: {self._skipped_row_count:,}"
        return "; ".join(dict.fromkeys(self._descriptions)) + (skipped if self._skipped_row_count else "")

    def add_file(
        self, file: StoragePath, expected_names: Collection[str], partition: Mapping[str, str | None] = {}
    ) -> None:
        """Append the rows of `file`, if it has any, with the constant columns `partition`.

        `expected_names` are the columns that the job uses, which identify the header among any lines above it.
        """
        expected_names = [name for name in expected_names if name.lower() not in map(str.lower, partition)]
        with prefix_errors(file.path):
            encoding, title_line_count, head = self._copy_as_utf8(file, expected_names)
            if not "".join(head).strip():
                return
            settings = self.options.model_dump(include={"sep", "quote", "escape"}, exclude_none=True)
            is_from_spark = bool(re.search(_SPARK_FILE_NAME, file.path))
            parser = CsvParser(self.database, self.copy_path, settings, title_line_count, is_from_spark, self.is_legacy)
            dialect = parser.parse("".join(head), len(self.explicit_names) if self.explicit_names else None)
            first_rows = self.database.table("file").limit(200).fetchall()
            rows = [[(cell or "").strip() for cell in row] for row in first_rows]
            names, has_header = resolve_names(rows, self.explicit_names, self.options.header, expected_names)
            if has_header and self.options.units is None and has_unit_row(rows[1:], self.missing):
                raise CatsparkError(
                    f"the row below the header ({format_values(rows[1], 5)}) looks like units; "
                    "set input.options.units to true to skip it, or to false if it is data"
                )
            self._check_totals()
            self._insert(names, has_header, partition)
        self.separators.add(dialect.sep)
        header = "a header" if has_header else "no header"
        description = f"{encoding}, separator {dialect.sep!r}, quote {dialect.quote or 'none'}, {header}"
        self._descriptions.append(description + (f", title lines: {title_line_count}" if title_line_count else ""))

    def _copy_as_utf8(self, file: StoragePath, expected_names: Collection[str]) -> tuple[str, int, list[str]]:
        """Copy `file` without its title lines. Return its encoding, their count, and the lines that follow them."""
        compression, skip = COMPRESSIONS.get(os.path.splitext(file.path.lower())[1]), self.options.skip
        try:
            with io.BufferedReader(pa.input_stream(file.open(), compression), 2**20) as raw:
                encoding = self.options.encoding or detect_encoding(raw.peek(), self.code_page)
                text = io.TextIOWrapper(raw, encoding, newline="")
                head = [line.lstrip("\ufeff") for line in islice(text, (skip or 0) + _SAMPLE_LINES)]
                if skip is None:
                    skip = self._count_title_lines(head[:MAX_TITLE_LINES], expected_names)
                with self.copy_path.open("w", encoding="utf-8", newline="") as copy:
                    copy.writelines(head[skip:])
                    shutil.copyfileobj(text, copy)
        except (UnicodeError, LookupError) as error:
            raise CatsparkError(f"the file cannot be read as text ({error}); set input.options.encoding") from None
        except OSError as error:
            raise CatsparkError(f"the file cannot be read ({error}); check that it is complete") from None
        if not (self.options.encoding or encoding.startswith("utf")):
            self.code_page = encoding
        return encoding, skip, head[skip:]

    def _count_title_lines(self, lines: list[str], expected_names: Collection[str]) -> int:
        if self.options.header is False or (self.explicit_names and not self.options.header):
            return find_first_row(lines, self.explicit_names or [])
        return find_header_line(lines, expected_names)

    def _check_totals(self) -> None:
        query = "FROM file WHERE rowid > 0 AND regexp_full_match(c0, '(?i) *(grand )?(totals?|sum):? *') LIMIT 2"
        totals = self.database.sql(query).fetchall()
        last = self.database.sql("FROM file WHERE concat(*COLUMNS(*)) <> '' ORDER BY rowid DESC LIMIT 1")
        if len(totals) == 1 and None in totals[0] and totals == last.fetchall():
            raise CatsparkError(f"the last row starts with {totals[0][0]!r} and looks like a totals row; remove it")

    def _insert(self, names: list[str], has_header: bool, partition: Mapping[str, str | None]) -> None:
        sources = {name.lower(): f"trim(c{index}, $spaces)" for index, name in enumerate(names)}
        constants = {name: value for name, value in partition.items() if name.lower() not in sources}
        sources |= {name.lower(): f"$constants[{number}]::VARCHAR" for number, name in enumerate(constants, 1)}
        if not self.column_names:
            self.column_names = [*names, *constants]
            self.database.execute(f"CREATE TABLE cells ({', '.join(f'c{i} VARCHAR' for i in range(len(sources)))})")
        if mismatched := sorted(sources.keys() ^ {name.lower() for name in self.column_names}):
            raise CatsparkError(f"the file differs from the preceding files in the columns {format_values(mismatched)}")
        header_row_count = int(has_header) + bool(has_header and self.options.units)
        condition = f"rowid >= {header_row_count}"
        parameters: dict[str, object] = {"missing": self.missing, "spaces": TRIMMED_CHARACTERS}
        if constants:
            parameters["constants"] = list(constants.values())
        if has_header and len(names) > 1:  # Concatenated files repeat their header.
            parameters["header"] = [cell or "" for cell in self.database.table("file").limit(1).fetchall()[0]]
            cells = (f"ltrim(coalesce(c{i}, ''), chr(65279)) = $header[{i + 1}]" for i in range(len(names)))
            condition += f" AND NOT ({' AND '.join(cells)})"
        columns = ", ".join(f"{sources[name.lower()]} AS c{index}" for index, name in enumerate(self.column_names))
        ((inserted_count,),) = self.database.execute(
            "INSERT INTO cells SELECT CASE WHEN NOT list_contains($missing, COLUMNS(*)) THEN COLUMNS(*) END "
            f"FROM (SELECT {columns} FROM file WHERE {condition}) WHERE {bool(constants)} OR concat(*COLUMNS(*)) <> ''",
            parameters,
        ).fetchall()
        self._skipped_row_count += max(len(self.database.table("file")) - header_row_count - inserted_count, 0)
