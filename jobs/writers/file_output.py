"""Parquet and CSV output. A writer holds the directory's lock, and adding its record to the log is the commit."""

from abc import abstractmethod
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property

from pyspark.sql import DataFrame, DataFrameWriter

from ...models.core.errors import CatsparkError, format_values
from ..storage.locks import lock_directory
from .commit_log import LOG_DIRECTORY, CommitLog, find_spark_job_id, get_partition, get_partition_layouts, read_records
from .commit_record import CommitRecord
from .csv_output import prepare_csv
from .destination import Destination


class FileOutput(Destination):
    @abstractmethod
    def _stage(self, writer: DataFrameWriter, record: CommitRecord, log: CommitLog) -> list[str]:
        """Write the files, and return their paths relative to the output directory."""

    @abstractmethod
    def _resolve_staged_files(self) -> None:
        """Publish the staged files of a committed write, and delete those of any other."""

    def _commit(self, record: CommitRecord, log: CommitLog) -> None:
        self.directory.child(LOG_DIRECTORY).add_line(record.serialize())

    def _delete_file(self, file: str) -> None:
        self.directory.child(file).delete()

    def has_commit(self, commit_id: str) -> bool:
        # The lock is not needed to read the log, and its holder may be writing for a long time.
        if not any(record.id == commit_id and not record.pending for record in read_records(self.directory).values()):
            return False
        with lock_directory(self.directory):
            self._recover()
        return True

    def write(self, frame: DataFrame, input_frame: DataFrame, record: CommitRecord, verify: Callable[[], None]) -> bool:
        partition_columns, options = self.resolve_partition_columns(frame), self.get_write_options()
        if self.format == "csv":
            frame, options = prepare_csv(frame, options, partition_columns)
        writer = frame.write.format(self.format).options(**options).partitionBy(*partition_columns)
        record = record.model_copy(update={"format": self.format, "mode": self.resolve_mode(bool(partition_columns))})
        with lock_directory(self.directory) as verify_lock:
            log = self._recover()
            self.check_records(log.commits, record.command)
            if not log.records or record.mode == "overwrite":
                self.reject_foreign_files(log.files - log.owned_files)
            if self._is_repeat(record, log):
                return False
            try:
                record.files = self._stage(writer, record, log)
                record.replacedFiles = sorted(self._select_replaced_files(record, log))
                verify()
                verify_lock()
                self._commit(record, log)
            except BaseException:
                with suppress(Exception):
                    verify_lock()
                    self._recover()
                raise
            self._recover()
        return True

    def _is_repeat(self, record: CommitRecord, log: CommitLog) -> bool:
        for previous in log.commits:
            if record.appendKey and previous.appendKey == record.appendKey:
                if not log.files.issuperset(previous.files or ()):
                    raise self.create_partial_append_error()
                return True
        return False

    def _select_replaced_files(self, record: CommitRecord, log: CommitLog) -> set[str]:
        new_files, owned_files = record.files or [], log.owned_files
        partitions = set(map(get_partition, new_files))
        if record.mode == "overwrite":
            self.check_removed_partitions(lambda: sorted(set(map(get_partition, owned_files)) - partitions - {""}))
            return owned_files
        if len(get_partition_layouts([*owned_files, *new_files])) > 1:
            raise CatsparkError(
                f"partitionBy {self.location.partitionBy} differs from the partitioning of {self.location}; "
                "use the same columns, or overwrite it with options.partitionOverwriteMode: static"
            )
        if record.mode == "append":
            return set()
        files = {file for file in log.files if get_partition(file) in partitions}
        self.reject_foreign_files(files - owned_files)
        return files

    def _recover(self) -> CommitLog:
        """Complete or undo the last write. Each step can be repeated, and needs the lock."""
        self._resolve_staged_files()
        log, log_directory = CommitLog.from_directory(self.directory), self.directory.child(LOG_DIRECTORY)
        replaced_files = log.files & {file for record in log.commits for file in record.replacedFiles or ()}
        legacy_files = log.legacy_files - replaced_files
        for file in replaced_files:
            self._delete_file(file)
        files, records = log.files - replaced_files, {}
        has_upgraded = False
        for name, record in log.records.items():
            if record.files is None and legacy_files:
                # The file list is recorded once, before another writer can add files with such names.
                log_directory.add_line(record.model_copy(update={"files": sorted(legacy_files)}).serialize())
                has_upgraded = True
            if record.files is None:
                is_obsolete = bool(legacy_files) or files <= log.recorded_files
            else:
                is_obsolete = files.isdisjoint(record.files) and bool(record.files or len(log.records) > 1)
            if is_obsolete:
                log_directory.child(name).delete()
            else:
                records[name] = record
        return CommitLog.from_directory(self.directory) if has_upgraded else CommitLog(records, files)


class RemoteFileOutput(FileOutput):
    """An output that only Spark can access.

    The DataFrame API cannot rename files, so Spark's committer stages them, and a pending record allows a rollback.
    """

    def _stage(self, writer: DataFrameWriter, record: CommitRecord, log: CommitLog) -> list[str]:
        pending = record.model_copy(update={"pending": True, "files": sorted(log.files - log.owned_files)})
        self.directory.child(LOG_DIRECTORY).add_line(pending.serialize())
        writer.option("mapreduce.output.basename", _get_file_prefix(record)).mode("append").save(self.directory.path)
        new_files = set(self.directory.list_files()) - log.files
        files = _select_tagged_files(new_files, record)
        if not files and not _has_tagged_files(log):  # The committer of Databricks chooses its own names.
            files = {file for file in new_files if find_spark_job_id(file)}
            if len(set(map(find_spark_job_id, files))) > 1:
                raise self._create_attribution_error(files)
        self._staged_files[record.id] = files
        return sorted(files)

    @cached_property
    def _staged_files(self) -> dict[str, set[str]]:
        """By commit id, the files that this process has attributed to its own write."""
        return {}

    def _resolve_staged_files(self) -> None:
        log_directory = self.directory.child(LOG_DIRECTORY)
        records = read_records(self.directory)
        for name, record in records.items():
            if not record.pending:
                continue
            if all(other.pending or other.id != record.id for other in records.values()):
                log = CommitLog.from_directory(self.directory)
                new_files = log.files - log.recorded_files - set(record.files or ())
                files = self._staged_files.get(record.id) or _select_tagged_files(new_files, record)
                if not files and not _has_tagged_files(log) and any(map(find_spark_job_id, new_files)):
                    raise self._create_attribution_error(new_files)
                # Spark's next commit would publish the finished tasks that a killed write left here.
                for file in ("_temporary", f"{LOG_DIRECTORY}/_temporary", *files):
                    self._delete_file(file)
            log_directory.child(name).delete()

    def _create_attribution_error(self, files: set[str]) -> CatsparkError:
        return CatsparkError(
            f"{self.location} contains files ({format_values(sorted(files), 3)}) that may be from an unfinished write "
            "or from another writer; delete or move them, and run the job again"
        )


def _get_file_prefix(record: CommitRecord) -> str:
    return f"part-{record.id[:16]}"


def _select_tagged_files(files: Collection[str], record: CommitRecord) -> set[str]:
    return {file for file in files if _get_file_prefix(record) in file}


def _has_tagged_files(log: CommitLog) -> bool:
    return any(_select_tagged_files(record.files or (), record) for record in log.commits)
