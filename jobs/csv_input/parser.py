"""Parsing one UTF-8 CSV file into the DuckDB table `file`, whose columns `c0`, `c1`, ... hold its cells."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import duckdb

from ...models.core.errors import CatsparkError

MAX_LINE_BYTES = 2**24
_FIXED_SETTINGS = f"skip = 0, header = false, comment = '', max_line_size = {MAX_LINE_BYTES}"
_ROW_TEXT = "concat(*COLUMNS(*))"


@dataclass(frozen=True)
class Dialect:
    sep: str
    quote: str
    escape: str


@dataclass(frozen=True)
class CsvParser:
    database: duckdb.DuckDBPyConnection
    path: Path
    explicit_settings: Mapping[str, str]
    """The fields of `Dialect` that are known."""
    title_line_count: int
    """The lines that were removed from the start of the file, for the line numbers in error messages."""
    is_spark_output: bool
    is_legacy: bool
    """Whether to read by the rules of `READER_VERSION` 1: the sniffed dialect, and normalized line breaks."""

    def parse(self, head: str, expected_column_count: int | None) -> Dialect:
        """Return the first dialect in which the whole file is well-formed. `head` holds its first lines."""
        sniffed, column_count = self._sniff(head, self.explicit_settings)
        if self.is_spark_output and expected_column_count not in (None, column_count):
            sniffed, column_count = self._sniff(head, {"sep": ",", "quote": '"', **self.explicit_settings})
        failures = []
        # Normalization is the fallback, since it also alters line breaks inside quoted cells.
        for normalize in (True,) if self.is_legacy else (False, True):
            if normalize:
                self._normalize_lines()
            for dialect in self._list_candidates(sniffed, head):
                try:
                    self._load(dialect, column_count)
                    self._check_quotes(dialect)
                except (duckdb.InvalidInputException, CatsparkError) as error:
                    failures.append(error)
                    continue
                if self._has_spark_escapes(dialect):
                    with suppress(duckdb.InvalidInputException):
                        self._load(replace(dialect, escape="\\"), column_count)
                return dialect
            if not normalize:
                failures.clear()
        # The dialect that parsed the most lines is the most likely one.
        raise _create_parse_error(max(failures, key=_get_line_number), self.title_line_count)

    def _sniff(self, head: str, known_settings: Mapping[str, str]) -> tuple[Dialect, int]:
        sample = self.path.with_name("sample.csv")
        sample.write_text(re.sub(r"\r\n?", "\n", head), "utf-8", newline="")
        # Malformed rows are ignored only here, so that they cannot mislead the choice of separator.
        settings = f"{_FIXED_SETTINGS}, all_varchar = true, ignore_errors = true{_format_placeholders(known_settings)}"
        query = f"SELECT Delimiter, Quote, Escape, len(Columns) FROM sniff_csv($path, {settings})"
        try:
            result = self.database.execute(query, {"path": str(sample), **known_settings}).fetchall()
        except duckdb.InvalidInputException as error:
            raise _create_parse_error(error, self.title_line_count) from None
        separator, quote, escape, column_count = result[0]
        quote = '"' if quote == "(empty)" else quote
        return Dialect(separator, quote, quote if escape == "(empty)" else escape), column_count

    def _list_candidates(self, sniffed: Dialect, head: str) -> list[Dialect]:
        """Return the dialects to try. The sniffer sees only a sample, where an apostrophe or backslash can be data."""
        quote = self.explicit_settings.get("quote", '"')
        candidates = [Dialect(sniffed.sep, quote, quote), Dialect(sniffed.sep, quote, quote and "\\"), sniffed]
        if self.is_legacy or (sniffed.quote == "'" and _is_mostly_single_quoted(head, sniffed.sep)):
            candidates = [sniffed]
        if sniffed.sep == "\t":  # Many programs write TSV without quoting.
            candidates.append(Dialect("\t", "", ""))
        return list(dict.fromkeys(replace(dialect, **self.explicit_settings) for dialect in candidates))

    def _normalize_lines(self) -> None:
        """Rewrite the file without mixed line endings and whitespace-only lines, which DuckDB rejects."""
        normalized_path = self.path.with_name("normalized.csv")
        with self.path.open(encoding="utf-8") as lines, normalized_path.open("w", encoding="utf-8", newline="") as copy:
            copy.writelines("\n" if line.isspace() else line for line in lines)
        normalized_path.replace(self.path)

    def _load(self, dialect: Dialect, column_count: int) -> None:
        settings = vars(dialect) | {"columns": {f"c{index}": "VARCHAR" for index in range(column_count)}}
        # DuckDB would take the first line break for the line ending, even if it is inside a cell.
        with self.path.open("rb") as file:
            file.seek(-min(2, self.path.stat().st_size), os.SEEK_END)
            if (ending := file.read()).endswith(b"\n"):
                settings["new_line"] = r"\r\n" if ending == b"\r\n" else r"\n"
        read_sql = f"read_csv($path, {_FIXED_SETTINGS}, auto_detect = false{_format_placeholders(settings)})"
        self.database.execute(f"CREATE OR REPLACE TABLE file AS FROM {read_sql}", {"path": str(self.path), **settings})

    def _select_rows(self, substring: str) -> list[list[str]]:
        query = f"FROM file WHERE contains({_ROW_TEXT}, $substring) LIMIT 1000"
        rows = self.database.execute(query, {"substring": substring}).fetchall()
        return [[cell or "" for cell in row] for row in rows]

    def _check_quotes(self, dialect: Dialect) -> None:
        """Raise if a multiline cell may result from two stray quotes, which merge all the rows between them."""
        if "quote" in self.explicit_settings or not (rows := self._select_rows("\n")):
            return
        if dialect.quote == "'":
            raise CatsparkError("single quotes span lines, but may be apostrophes; set input.options.quote")
        column_count = len(rows[0])
        lines = [line for row in rows for line in dialect.sep.join(row).splitlines() if line.strip()]
        separator_counts = {line.count(dialect.sep) for line in lines}
        if column_count > 1 and len(lines) > len(rows) and separator_counts == {column_count - 1}:
            raise CatsparkError(
                f"a quote in the line {lines[0][:80]!r} encloses lines that look like rows; "
                "set input.options.quote to '' if quotes are data, or to '\"' if this is one cell"
            )

    def _has_spark_escapes(self, dialect: Dialect) -> bool:
        """Return whether quoted cells have Spark's doubled backslashes, which the standard dialect accepts too."""
        if not self.is_spark_output or "escape" in self.explicit_settings or dialect.escape != '"':
            return False
        cells = (cell for row in self._select_rows("\\") for cell in row if "\\" in cell)
        quoted_cells = [cell for cell in cells if re.search(rf"^#|[\r\n]|{re.escape(dialect.sep)}", cell)]
        return bool(quoted_cells) and not any("\\" in cell.replace("\\\\", "") for cell in quoted_cells)


def _is_mostly_single_quoted(text: str, separator: str) -> bool:
    cells = (cell.strip() for line in text.splitlines() for cell in line.split(separator))
    is_quoted = [cell[0] == cell[-1] == "'" for cell in cells if re.search(r"[^\d.,+-]", cell)]
    return sum(is_quoted) > len(is_quoted) / 2


def _format_placeholders(settings: Mapping[str, object]) -> str:
    return "".join(f", {name} = ${name}" for name in settings)


def _get_line_number(error: Exception) -> float:
    """Return the line at which parsing failed. A CatsparkError concerns a file that was parsed to its end."""
    match = re.search(r"on Line: (\d+)", str(error))
    return float("inf") if isinstance(error, CatsparkError) else int(match[1]) if match else 0


def _create_parse_error(error: Exception, title_line_count: int) -> CatsparkError:
    if isinstance(error, CatsparkError):
        return error
    match = re.search(r"on Line: (\d+)\s+Original Line:\s*([^\n]{0,80})(?s:.*?)([^\n]+)\s+Possible", str(error))
    if not match:
        cause = str(error).splitlines()[0]
        return CatsparkError(f"the file cannot be read as CSV ({cause}); set sep and quote under input.options")
    cause = re.sub(r"Expected Number of Columns: (\d+) Found: (\d+)", r"expected \1 cells", match[3])
    remedy = "correct or remove it" + ", or set input.options.quote to '' if quotes are data" * ("quote" in cause)
    line_number = int(match[1]) + title_line_count
    return CatsparkError(f"line {line_number} ({match[2]!r}) is malformed: {cause.rstrip('.')}; {remedy}")
