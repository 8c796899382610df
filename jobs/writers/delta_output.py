"""Delta output. Delta stages and commits; this module decides whether a write may proceed."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import takewhile

from pyspark.sql import Column, DataFrame, DataFrameWriter
from pyspark.sql import functions as F

from ...encoders.engine.transport.columns import SparkColumns, quote_name
from ...models.core.errors import CatsparkError
from ...models.runtime.persistence import ConcurrentWriteError
from ..storage.delta_tables import get_identifier, is_version_unreadable, qualify_path, read_delta
from .commit_log import LOG_DIRECTORY, read_records
from .commit_record import CommitRecord
from .delta_history import OWNERSHIP_PROPERTY, DeltaCommit, RowFilter, TableState, count_added_rows, read_commits
from .destination import Destination

_RECENT_COMMIT_COUNT = 20


class DeltaOutput(Destination):
    def check_writable(self, command: str) -> None:
        if self._exists():
            self._check_table(self._read_state(), command)
        elif self.location.path:
            try:
                super().check_writable(command)
            except CatsparkError:
                if not self._exists():  # Otherwise a concurrent job has just created the table.
                    raise

    def has_commit(self, commit_id: str) -> bool:
        commits = read_commits(self.location, self.session) if self._exists() else []
        commit = _find_commit(commits, commit_id)
        return commit is not None and not any(
            other.version == commit.version + 1 and other.operation == "RESTORE" for other in commits
        )

    def write(self, frame: DataFrame, input_frame: DataFrame, record: CommitRecord, verify: Callable[[], None]) -> bool:
        partition_columns = self.resolve_partition_columns(frame)
        record = record.model_copy(update={"format": self.format})
        if not self._exists():
            record.mode = self.resolve_mode(bool(partition_columns))
            verify()
            self._create_table(frame, partition_columns, record)
            if self.location.path:
                return True
        state = self._read_state()
        self._check_table(state, record.command)
        partition_columns = partition_columns or state.detail.partitionColumns
        record.mode = self.resolve_mode(bool(partition_columns))
        if (transaction_version := self._choose_transaction_version(state, record)) is None:
            return False
        if record.mode != "append":
            self._check_replaced_rows(state, record, frame, input_frame)
        if record.mode != "overwrite" and state.records:
            record.foreignVersion = min(state.foreign_versions, default=None)
        if OWNERSHIP_PROPERTY not in state.detail.properties:
            # A table without records is empty, and one that catspark 0.1 wrote may hold rows of others.
            owned_through = -1 if state.records else state.version
            owned_through = owned_through if state.owned_through is None else state.owned_through
            self.session.sql(self._format_ownership_statement(owned_through)).collect()
        options = self._get_options(frame, record, transaction_version)
        verify()
        if self.location.table:
            self._write_named_table(frame, partition_columns, options, state)
        else:
            path = qualify_path(str(self.location.path), self.session)
            self._build_writer(frame, partition_columns, options).save(path, mode=self.location.mode)
        return self._confirm_commit(record, state.version)

    def _write_named_table(
        self, frame: DataFrame, partition_columns: list[str], options: dict[str, str], state: TableState
    ) -> None:
        """Write to a catalog table.

        An overwrite by saveAsTable replaces the catalog entry, so it is used only if the table definition changes.
        """
        table = str(self.location.table)
        if self.location.mode == "append":
            self._build_writer(frame, partition_columns, options).saveAsTable(table, mode="append")
            return
        schemas = [
            {field.name: (field.dataType.simpleString(), field.metadata) for field in rows.schema}
            for rows in (frame, self.session.table(table))
        ]
        is_same_partitioning = partition_columns == state.detail.partitionColumns
        if is_same_partitioning and (schemas[0] == schemas[1] or options.get("overwriteSchema") != "true"):
            frame.writeTo(table).options(**options | {"overwriteSchema": "false"}).overwrite(F.lit(True))
            return
        # Delta 4.5 fails to replace an entry a second time unless the partition columns come last.
        names = [*(name for name in frame.columns if name not in partition_columns), *partition_columns]
        writer = self._build_writer(frame.select(list(map(quote_name, names))), partition_columns, options)
        if not partition_columns and (clustering_columns := state.detail.asDict().get("clusteringColumns")):
            writer = writer.clusterBy(*clustering_columns)
        writer.saveAsTable(table, mode="overwrite")

    def _exists(self) -> bool:
        if self.location.table:
            return self.session.catalog.tableExists(self.location.table)
        return any(name[:20].isdecimal() for name in self.directory.child("_delta_log").list_names())

    def _read_state(self) -> TableState:
        state = TableState.from_table(self.location, self.session)
        if state.owned_through is None and self.location.path:
            records = read_records(self.directory).values()
            return replace(state, owned_through=0) if any(not record.pending for record in records) else state
        return state

    def _check_table(self, state: TableState, command: str) -> None:
        self.check_records(state.records, command)
        if state.owned_through is None and not state.records and not read_delta(self.location, self.session).isEmpty():
            raise self._create_foreign_rows_error(state, "contains")

    def _format_ownership_statement(self, version: int) -> str:
        identifier = get_identifier(self.location, self.session)
        return f"ALTER TABLE {identifier} SET TBLPROPERTIES ('{OWNERSHIP_PROPERTY}' = '{version}')"

    def _create_foreign_rows_error(self, state: TableState, verb: str) -> CatsparkError:
        return CatsparkError(
            f"{self.location} {verb} rows that catspark did not write; choose another output, or allow catspark "
            f"to replace them with: {self._format_ownership_statement(state.version)}"
        )

    def _get_options(self, frame: DataFrame, record: CommitRecord, transaction_version: int) -> dict[str, str]:
        options = {"overwriteSchema": "true"} if record.mode == "overwrite" else {}
        options |= self.get_write_options()
        # The mode is always explicit, since Delta rejects overwriteSchema and replaceWhere in a dynamic session.
        options["partitionOverwriteMode"] = "dynamic" if record.mode == "dynamic" else "static"
        options["userMetadata"] = json.dumps({"catspark": record.model_dump(exclude_none=True)})
        if record.appendKey and "txnappid" not in map(str.lower, options):
            options |= {"txnAppId": f"catspark-{record.appendKey}", "txnVersion": str(transaction_version)}
        if self.location.replaceWhere:
            options["replaceWhere"] = self.location.replaceWhere
        if any(re.search(r"[ ,;{}()\n\t=]", name) for name in frame.columns):
            options["delta.columnMapping.mode"] = "name"
        return options

    def _build_writer(self, frame: DataFrame, partition_columns: list[str], options: dict[str, str]) -> DataFrameWriter:
        writer = frame.write.format("delta").options(**options)
        return writer.partitionBy(*partition_columns) if partition_columns else writer

    def _create_table(self, frame: DataFrame, partition_columns: list[str], record: CommitRecord) -> None:
        """Create the table, and raise ConcurrentWriteError if another writer has created it.

        A catalog table starts empty, since CREATE records no userMetadata.
        """
        options = self._get_options(frame, record, transaction_version=0)
        try:
            if self.location.table:
                table = frame.limit(0).writeTo(self.location.table).using("delta")
                table = table.tableProperty(OWNERSHIP_PROPERTY, "0")
                for key, value in options.items():
                    if key.startswith("delta.") or key == "path":
                        table = table.tableProperty("location" if key == "path" else key, value)
                columns = [F.col(quote_name(name)) for name in partition_columns]
                (table.partitionedBy(*columns) if columns else table).create()
                return
            # Without a record, a retry would attribute the data files of a killed first write to another writer.
            log_directory = self.directory.child(LOG_DIRECTORY)
            log_directory.add_line(record.model_copy(update={"pending": True}).serialize())
            path = qualify_path(str(self.location.path), self.session)
            self._build_writer(frame, partition_columns, options).save(path, mode="errorifexists")
        except Exception as error:
            if re.search("ALREADY_EXISTS|PATH_EXISTS|already exists", str(error)) and self._exists():
                raise ConcurrentWriteError(f"another process has created {self.location}; try again") from None
            raise
        # A write to a path cannot set a table property, so this record substitutes for it until the next write.
        pending_names = log_directory.list_names()
        log_directory.add_line(record.serialize())
        for name in pending_names:
            log_directory.child(name).delete()

    def _choose_transaction_version(self, state: TableState, record: CommitRecord) -> int | None:
        """Return a txnVersion, or None if the rows of an earlier append with the same key are still in the table.

        Delta skips a write whose txnVersion is not above the last one of its txnAppId, also once the log has expired.
        """
        commits = list(takewhile(lambda commit: not commit.is_full_overwrite, state.commits))
        for index, commit in enumerate(commits):
            if record.appendKey and commit.record and commit.record.appendKey == record.appendKey:
                if not any(later.may_remove_rows for later in commits[:index]):
                    return None
                added_count, kept_count = count_added_rows(self.location, self.session, commit.version, state.version)
                if 0 < kept_count < added_count:
                    raise self.create_partial_append_error()
                return None if kept_count else state.version
        return next((commit.version for commit in state.commits if commit.is_full_overwrite), 0)

    def _check_replaced_rows(
        self, state: TableState, record: CommitRecord, frame: DataFrame, input_frame: DataFrame
    ) -> None:
        columns: list[str] = state.detail.partitionColumns

        def format_partition() -> Column:
            values = (F.coalesce(F.col(quote_name(name)).cast("string"), F.lit("null")) for name in columns)
            return F.concat_ws("/", *(F.concat(F.lit(f"{name}="), value) for name, value in zip(columns, values)))

        def list_partitions(*candidates: DataFrame) -> set[str]:
            for rows in candidates:
                if all(name in SparkColumns(rows.schema).schema for name in columns):
                    return {row[0] for row in rows.select(format_partition()).distinct().collect()}
            return set()

        def select_replaced_rows(rows: DataFrame) -> DataFrame:
            if record.mode == "dynamic":
                return rows.where(format_partition().isin(list(list_new_partitions())))
            return rows.where(self.location.replaceWhere) if self.location.replaceWhere else rows

        # Reading the partitions from `input_frame` avoids encoding it.
        list_new_partitions = cache(lambda: list_partitions(input_frame, frame))
        if state.records or state.owned_through is not None:
            self._check_foreign_rows(state, select_replaced_rows)
        if record.mode == "overwrite" and columns:
            stored_rows = read_delta(self.location, self.session)
            self.check_removed_partitions(lambda: sorted(list_partitions(stored_rows) - list_new_partitions()))

    def _check_foreign_rows(self, state: TableState, row_filter: RowFilter) -> None:
        if not state.foreign_versions or row_filter(read_delta(self.location, self.session)).isEmpty():
            return
        for version in state.foreign_versions:
            try:
                _, kept_count = count_added_rows(self.location, self.session, version, state.version, row_filter)
            except Exception as error:
                if is_version_unreadable(error):
                    raise self._create_foreign_rows_error(state, "may contain") from None
                raise
            if kept_count:
                raise self._create_foreign_rows_error(state, "contains")

    def _confirm_commit(self, record: CommitRecord, checked_version: int) -> bool:
        """Return whether Delta made the commit, and undo it if it removed rows that arrived after the checks."""
        commits = read_commits(self.location, self.session, _RECENT_COMMIT_COUNT)
        if commits[-1].version > checked_version + 1:
            commits = read_commits(self.location, self.session)
        if (own_commit := _find_commit(commits, record.id)) is None:
            return False
        for commit in commits if record.mode != "append" else ():
            if not (commit.adds_foreign_rows and checked_version < commit.version < own_commit.version):
                continue
            added_count, kept_count = count_added_rows(self.location, self.session, commit.version, own_commit.version)
            if kept_count == added_count:
                continue
            if own_commit is not commits[0]:
                raise CatsparkError(
                    f"version {own_commit.version} of {self.location} replaced rows that another writer had added; "
                    f"recover them from version {commit.version}"
                )
            identifier = get_identifier(self.location, self.session)
            self.session.sql(f"RESTORE TABLE {identifier} TO VERSION AS OF {own_commit.version - 1}").collect()
            raise ConcurrentWriteError(f"another writer added rows to {self.location} meanwhile; try again")
        return True


def _find_commit(commits: list[DeltaCommit], commit_id: str) -> DeltaCommit | None:
    return next((commit for commit in commits if commit.record and commit.record.id == commit_id), None)
