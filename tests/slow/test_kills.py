"""The job, killed with its JVM at random points, and racing a second process.

The results are read with pyarrow and delta-rs, and compared with counts from pandas.
"""

import json
import os
import random
import re
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.dataset as ds
import pytest
import yaml
from deltalake import DeltaTable, write_deltalake
from helpers import get_env_without_spark

from catspark.jobs.monitoring.exit_status import ExitStatus
from catspark.models import load

SEED = int(os.environ.get("CATSPARK_SEED", "0"))
ROW_COUNT, TRIAL_COUNT, FOREIGN_DAY = 30_000, 20, 99
WRITES = [
    (output_format, mode) for output_format in ("parquet", "delta") for mode in ("append", "overwrite", "dynamic")
]
OPERATIONS = [*WRITES, ("parquet", "update")]


class Worker:
    def __init__(self, output_format, log_path):
        with open(log_path, "a") as log:
            self.process = subprocess.Popen(
                [sys.executable, Path(__file__).with_name("job_worker.py"), output_format],
                cwd=log_path.parent,
                env=get_env_without_spark(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                start_new_session=True,
            )
        assert self.receive() == {}, log_path.read_text()[-3000:]

    def send(self, arguments, **request):
        print(json.dumps({"arguments": arguments, **request}), file=self.process.stdin, flush=True)

    def receive(self):
        """Return None if the process has died."""
        return json.loads(self.process.stdout.readline() or "null")

    def run(self, arguments):
        self.send(arguments)
        response = self.receive()
        assert response["status"] == 0, response
        return response

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()


def create_day(day, first_id=None):
    first_id = day * ROW_COUNT if first_id is None else first_id
    ids = range(first_id, first_id + ROW_COUNT)
    return pd.DataFrame({"id": ids, "day": day, "shop": [f"s{n % (9 - day)}" for n in ids]})


class Scenario:
    """A model and an output of day 0, and the data of another writer."""

    def __init__(self, directory, output_format, mode, worker, command="run"):
        self.directory, self.format, self.mode = directory, output_format, mode
        self.output, self.model = directory / "out", directory / "model"
        self.command = "update" if mode == "update" else command
        output = {"path": str(self.output), "format": output_format}
        output |= {"mode": "append"} if mode == "append" else {}
        output |= {"partitionBy": "day"} if mode != "overwrite" else {}
        output |= {"options": {"partitionOverwriteMode": "dynamic"}} if mode == "dynamic" else {}
        directory.mkdir()
        job = {"encoders": [{"type": "count", "columns": "shop"}], "model": str(self.model), "output": output}
        if self.command == "apply":
            job["apply"] = {"input": "set by a flag", "output": job.pop("output")}
        (directory / "job.yaml").write_text(yaml.safe_dump(job))
        self.first_rows = create_day(0)
        if mode == "dynamic":  # The next write replaces day 1, and keeps day 0.
            self.first_rows = pd.concat([self.first_rows, create_day(1, first_id=10**7)])
        for first_command in ("fit", "apply") if self.command == "apply" else ("run",):
            worker.run(self.get_arguments(self.first_rows, "first", first_command))
        self.add_foreign_data()

    def get_arguments(self, rows, name, command=None):
        rows.to_parquet(path := self.directory / f"{name}.parquet", index=False, row_group_size=ROW_COUNT // 2)
        return [command or self.command, str(self.directory / "job.yaml"), f"--input={path}"]

    def add_foreign_data(self):
        (self.output / "_notes").mkdir()
        (self.output / "_notes/owner.txt").write_text("another team")
        self.foreign_ids = [] if self.mode == "overwrite" else [-1, -2]
        rows = pd.DataFrame({"id": [-1, -2], "day": FOREIGN_DAY, "shop": "foreign", "shop_count": 0})
        if self.foreign_ids and self.format == "delta":
            schema = DeltaTable(self.output).to_pyarrow_dataset().schema
            write_deltalake(self.output, pa.Table.from_pandas(rows).select(schema.names).cast(schema), mode="append")
        elif self.foreign_ids:
            (partition := self.output / f"day={FOREIGN_DAY}").mkdir()
            name = "part-00000-0f0f0f0f-0f0f-0f0f-0f0f-0f0f0f0f0f0f.c000.snappy.parquet"
            rows.drop(columns="day").to_parquet(partition / name, index=False)

    def read_output(self):
        if self.format == "delta":
            return DeltaTable(self.output).to_pandas()
        return ds.dataset(self.output, partitioning="hive").to_table().to_pandas()

    def read_records(self):
        if self.format == "delta":
            metadata_texts = [commit.get("userMetadata") for commit in DeltaTable(self.output).history()]
            return [json.loads(text)["catspark"] for text in metadata_texts if text]
        return [json.loads(file.read_text()) for file in self.output.glob("_catspark/part-*")]

    def get_level_counts(self, version=None):
        return load(self.model, version).levels("shop").set_index("level")["rows"].to_dict()

    def assert_consistent(self):
        """Assert the invariants that hold at any time, including between a kill and the retry."""
        assert self.get_level_counts()
        for record in self.read_records():
            assert self.get_level_counts(record["version"])
        assert (self.output / "_notes/owner.txt").exists() or list(self.directory.glob(".out.*/*/_notes/owner.txt"))
        assert set(self.foreign_ids) <= set(self.read_output()["id"])

    def assert_complete(self, days):
        """Assert the final state. `days` are the inputs of the jobs that have succeeded."""
        self.assert_consistent()
        assert (self.output / "_notes/owner.txt").read_text() == "another team"
        assert not [path.name for path in self.directory.iterdir() if path.name.startswith(".")]
        assert all(re.fullmatch(r"v\d+", path.name) for path in self.model.iterdir())
        if self.mode == "update":
            assert self.get_level_counts() == pd.concat([self.first_rows, *days])["shop"].value_counts().to_dict()
            assert len(list(self.model.iterdir())) == 1 + len(days)
            return
        newest_record = max(self.read_records(), key=lambda record: record["version"])
        assert newest_record["version"] == max(int(path.name[1:]) for path in self.model.iterdir())
        output_rows = self.read_output().query("id >= 0").sort_values("id")
        if self.mode == "overwrite":
            days = [rows for rows in days if rows["day"][0] == output_rows["day"].iloc[0]]
        kept = [] if self.mode == "overwrite" else [self.first_rows.query("day == 0")]
        assert output_rows["id"].tolist() == sorted(pd.concat([*kept, *days])["id"])
        # A run fits on its own input, and apply uses the first model.
        for rows in days:
            counts = (self.first_rows if self.command == "apply" else rows)["shop"].value_counts()
            assert (
                output_rows[output_rows["id"].isin(rows["id"])]["shop_count"].tolist()
                == rows["shop"].map(counts).tolist()
            )
        if self.command == "run":
            assert self.get_level_counts() in [rows["shop"].value_counts().to_dict() for rows in days]


@pytest.fixture(scope="module")
def workers(tmp_path_factory):
    with ExitStack() as stack:
        started_workers, directory = [], tmp_path_factory.mktemp("workers")

        def get_worker(index):
            while len(started_workers) <= index:
                started_workers.append(stack.enter_context(Worker("delta", directory / f"{len(started_workers)}.log")))
            return started_workers[index]

        yield get_worker


@pytest.fixture(scope="module")
def uninterrupted_runs():
    return {}


@pytest.mark.parametrize("trial", range(TRIAL_COUNT))
def test_retry_after_kill_writes_every_row_once(trial, workers, uninterrupted_runs, tmp_path):
    operation, generator = OPERATIONS[trial % len(OPERATIONS)], random.Random(f"{SEED} {trial}")
    if operation not in uninterrupted_runs:
        reference = Scenario(tmp_path / "reference", *operation, workers(0))
        uninterrupted_runs[operation] = workers(0).run(reference.get_arguments(create_day(1), "second"))
    scenario = Scenario(tmp_path / "job", *operation, workers(0))
    arguments = scenario.get_arguments(create_day(1), "second")
    # Commits take milliseconds, which a random time would miss; so two trials in three count file operations.
    step_count = uninterrupted_runs[operation]["step_count"]
    kill_point = {"kill_at_step": generator.randrange(step_count)}
    with Worker(operation[0], tmp_path / "killed.log") as killed_worker:
        if trial % 3 == 2:
            warm_up = Scenario(tmp_path / "warm-up", *operation, killed_worker)
            seconds = killed_worker.run(warm_up.get_arguments(create_day(1), "second"))["seconds"]
            kill_point = {"kill_after_seconds": round(generator.uniform(0.2, 0.9) * seconds, 2)}
        killed_worker.send(arguments, **kill_point)
        response = killed_worker.receive()
        assert killed_worker.process.wait() == -signal.SIGKILL
    assert response is None or response["status"] == 0
    print(f"\n{operation} {kill_point} of {step_count} steps: killed {'after' if response else 'before'} the end")
    scenario.assert_consistent()
    workers(0).run(arguments)
    scenario.assert_complete([create_day(1)])


@pytest.mark.parametrize("trial", range(TRIAL_COUNT))
def test_concurrent_processes_both_commit_or_one_fails_temporarily(trial, workers, tmp_path):
    operation, generator = OPERATIONS[trial % len(OPERATIONS)], random.Random(f"{SEED} {trial}")
    # In the second round they apply one model, so that only the output's own commit serializes them.
    command = "apply" if trial // len(OPERATIONS) == 1 else "run"
    scenario = Scenario(tmp_path / "job", *operation, workers(0), command)
    # In the last round both processes have the same input, like a retry that overlaps its first attempt.
    days = [create_day(1), create_day(1 if trial >= 2 * len(OPERATIONS) else 2)]
    arguments = [scenario.get_arguments(rows, f"input {index}") for index, rows in enumerate(days)]
    concurrent_workers, start_time = [workers(0), workers(1)], time.time() + 0.2
    for worker, job in zip(concurrent_workers, arguments):
        worker.send(job, start_at=start_time + generator.uniform(0, 0.1))
    responses = [worker.receive() for worker in concurrent_workers]
    statuses = sorted(response["status"] for response in responses)
    print(f"\n{operation} {arguments[0][0]}: exit statuses {statuses}")
    assert statuses in ([0, 0], [0, ExitStatus.TEMPORARY_FAILURE]), responses
    for worker, job, response in zip(concurrent_workers, arguments, responses):
        if response["status"]:
            worker.run(job)
    scenario.assert_complete(days[:1] if days[0].equals(days[1]) else days)
