"""Opening a job's input: format detection, and dispatch to the reader of each format."""

import glob
import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql import types as T

from ...encoders.engine.execution.parquet_files import ParquetFiles
from ...encoders.engine.transport.columns import quote_name
from ...encoders.engine.transport.filesystem import escape_glob, resolve_path
from ...models.core.errors import CatsparkError, prefix_errors, suggest_name
from ...models.core.filesystem import ArrowPath, StoragePath, to_local_path
from ..config.job_file import Input, parse_section
from ..csv_input.column_types import cast_columns
from ..csv_input.table import CsvOptions, CsvTable
from ..session import has_local_master
from ..storage.lineage import Origin
from ..storage.locations import check_readable, detect_input_format, is_delta_directory, is_glob
from .dataset import JobDataset, open_own_files
from .delta_reader import open_delta
from .driver_files import DriverFiles
from .json_reader import read_json, select_parser_options
from .parquet_conversion import BATCH_COLUMN, convert_files, is_type_error
from .partitions import parse_partition
from .read_schema import READER_VERSION, ReadSchema
from .spark_files import SparkFiles

_STAGED_ROWS = 250_000


def check_input_exists(location: Input) -> None:
    """Raise if a local input path does not exist, before Spark starts. It is valid only without a cluster."""
    path = location.path and to_local_path(location.path)
    if path and not is_glob(path) and not os.path.exists(path):
        directory, name = os.path.split(path)
        siblings = os.listdir(directory) if os.path.isdir(directory) else []
        hint = suggest_name(name, siblings) if siblings else "check the path"
        raise CatsparkError(f"the input {location} does not exist; {hint}")


def _replace_missing_markers(frame: DataFrame, location: Input) -> DataFrame:
    """Replace the values in `location.missing` with null in every text column."""
    if not location.missing:
        return frame
    texts = {f.name: F.col(quote_name(f.name)) for f in frame.schema if isinstance(f.dataType, T.StringType)}
    return frame.withColumns({name: F.when(~text.isin(location.missing), text) for name, text in texts.items()})


@dataclass(frozen=True)
class Reader:
    session: SparkSession
    cleanup: ExitStack
    scratch_root: StoragePath
    """The directory for temporary files that the executors of a cluster must read."""
    is_new_session: bool = False
    """Whether this command started Spark, which therefore has no Python worker yet."""

    def open(self, location: Input, read_schema: ReadSchema, counted: Sequence[Origin] = ()) -> JobDataset:
        """Open `location`. For a Delta table, skip the commits that the inputs in `counted` already cover."""
        if location.missing is None:
            location = location.model_copy(update={"missing": read_schema.saved_options.get("missing")})
        input_format = self._resolve_format(location)
        if location.version is not None and input_format not in ("delta", "table"):
            raise CatsparkError(f"input.version is for Delta, but {location} is {input_format}; remove it")
        if location.columns and input_format != "csv":
            raise CatsparkError(f"input.columns is for CSV, but {location} is {input_format}; remove it")
        if dataset := open_delta(location, input_format, self.session, counted, self._create_scratch_directory):
            dataset = replace(dataset, frame=_replace_missing_markers(dataset.frame, location))
        else:
            dataset = self._open_non_delta(location, input_format, read_schema)
            files = [file for _, file in self._list_files(location.path)] if location.path else []
            dataset.origin = Origin.from_files(location, files)
        if location.where:
            dataset = replace(dataset, frame=dataset.frame.where(location.where), files=None)
        read_options = dataset.read_options | {"missing": location.missing, "version": READER_VERSION}
        return replace(dataset, read_options=read_options)

    def _list_files(self, path: str) -> list[tuple[str, StoragePath]]:
        """Return each file with its path relative to `path`, or to the directory that the glob `path` matches."""
        local = to_local_path(path)
        matches = sorted(glob.glob(local)) if local and is_glob(path) else [path]
        directories = [resolve_path(match, self.session) for match in matches]
        return [(name, directory.child(name)) for directory in directories for name in directory.list_files()]

    def _require_files(self, path: str) -> list[tuple[str, StoragePath]]:
        if not (files := self._list_files(path)):
            raise CatsparkError(f"there are no files at {path}; check the path")
        for _, file in files:
            check_readable(file.path)
        return files

    def _resolve_format(self, location: Input) -> str:
        if not location.path:
            return "table"
        if is_delta_directory(location.path, self.session):
            if location.format not in (None, "delta"):
                raise CatsparkError(f"{location} is a Delta table, whose files include deleted rows; set format: delta")
            return "delta"
        check_readable(location.path)
        if input_format := location.format or detect_input_format(location.path):
            return input_format
        formats = {detect_input_format(file.path) for _, file in self._require_files(location.path)}
        if len(formats) > 1 or not (input_format := formats.pop()):
            raise CatsparkError(f"cannot infer the format of {location}; set format: csv, json, parquet, orc or avro")
        return input_format

    def _open_non_delta(self, location: Input, input_format: str, read_schema: ReadSchema) -> JobDataset:
        if input_format == "csv":
            return self._open_csv(location, read_schema)
        if location.table:
            reader = self.session.read.option("mergeSchema", True).options(**location.options)
            if location.version is not None:
                reader = reader.option("versionAsOf", location.version)
            description = input_format if location.version is None else f"{input_format}, version {location.version}"
            return JobDataset(_replace_missing_markers(reader.table(location.table), location), description)
        files = SparkFiles(self.session, str(location.path), input_format, location.options)
        if input_format == "json":
            options = location.options or read_schema.saved_options.get("jsonOptions", {})
            frame = _replace_missing_markers(read_json(replace(files, options=options), read_schema), location)
            return JobDataset(frame, input_format, read_options={"jsonOptions": select_parser_options(options)})
        try:
            frame, description = files.read(read_schema), input_format
        except Exception as error:
            if input_format != "parquet" or not is_type_error(error):
                raise
            frame, description = self._convert_parquet(files.path, read_schema), "parquet, converted to Spark's types"
        is_plain = input_format == "parquet" and not (location.options or location.missing)
        parquet_files = self._open_own_files(frame, read_schema) if is_plain else None
        return JobDataset(_replace_missing_markers(frame, location), description, parquet_files)

    def _open_own_files(self, frame: DataFrame, read_schema: ReadSchema) -> ParquetFiles | None:
        files = open_own_files(frame, read_schema)
        if files and self.is_new_session and DriverFiles.can_replace(files):
            return DriverFiles(**vars(files), create_directory=self._create_local_directory)
        return files

    def _convert_parquet(self, path: str, read_schema: ReadSchema) -> DataFrame:
        staging_directory, staging_uri = self._create_staging_directory()
        convert_files(self._require_files(path), staging_directory)
        return SparkFiles(self.session, staging_uri, "parquet", {}).read(read_schema).drop(BATCH_COLUMN)

    def _open_csv(self, location: Input, read_schema: ReadSchema) -> JobDataset:
        """Parse once, strictly, into Parquet, which the fit and the transform then read."""
        saved_options, is_legacy = read_schema.saved_options, read_schema.is_legacy
        with prefix_errors("input.options"):
            options = parse_section(CsvOptions, location.options or saved_options.get("options", {}))
        names = location.columns or saved_options.get("columns")
        # Reader version 1 decoded all non-Unicode text as Windows-1252.
        code_page = saved_options.get("codePage", "cp1252" if is_legacy else None)
        table = CsvTable(self._create_local_directory(), options, names, location.missing or [], code_page, is_legacy)
        with table.database:
            for relative_path, file in self._require_files(str(location.path)):
                table.add_file(file, read_schema.required_columns, parse_partition(relative_path))
            if not table.column_names:
                raise CatsparkError(f"the input {location} is empty; check the path")
            time_formats = dict(saved_options.get("dates", {}))
            with prefix_errors(str(location)):
                rows = cast_columns(table, read_schema.roles, read_schema.default_role, time_formats)
                records = rows.to_arrow_reader(_STAGED_ROWS)
            staging_directory, staging_uri = self._create_staging_directory()
            staging_directory.child("0").write_table(records.schema.empty_table().rename_columns(table.column_names))
            for number, batch in enumerate(records, 1):
                staging_directory.child(f"{number:09}").write_table(pa.table(batch).rename_columns(table.column_names))
        frame = self.session.read.parquet(escape_glob(staging_uri), recursiveFileLookup=True)
        doubles = [name for name, kind in zip(table.column_names, records.schema.types) if pa.types.is_floating(kind)]
        read_options = {"options": options.model_dump(exclude_none=True), "columns": names, "doubles": doubles}
        read_options |= {"dates": time_formats, "codePage": table.code_page}
        return JobDataset(frame, f"csv: {table.describe()}", self._open_own_files(frame, read_schema), read_options)

    def _create_local_directory(self) -> Path:
        return Path(self.cleanup.enter_context(TemporaryDirectory(prefix="catspark-")))

    def _create_staging_directory(self) -> tuple[StoragePath, str]:
        """Return a temporary directory that executors can read, and its URI for Spark."""
        if has_local_master(self.session):
            path = self._create_local_directory()
            return ArrowPath(str(path)), f"file:{path}"
        directory = self._create_scratch_directory()
        return directory, directory.path

    def _create_scratch_directory(self) -> StoragePath:
        directory = self.scratch_root.child(f"scratch-{uuid4().hex}")
        self.cleanup.callback(directory.delete)
        return directory
