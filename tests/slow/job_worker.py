"""A process with its own Spark session that runs jobs on request, and can kill itself at a chosen point.

Each line of stdin is a JSON request, and each line of stdout is a JSON response.
"""

import json
import os
import signal
import sys
import threading
import time
from contextlib import redirect_stdout

from catspark.jobs.cli import main
from catspark.jobs.session import open_session

MUTATION_EVENTS = {"os.rename", "os.remove", "os.rmdir", "os.link", "os.mkdir", "catspark.write"}
remaining_steps, step_count = None, 0


def kill_process_group():
    os.killpg(0, signal.SIGKILL)


def count_step(event, arguments):
    """Count each file system change by this process, and the start and the end of each audited write."""
    global remaining_steps, step_count
    if event in MUTATION_EVENTS and threading.current_thread() is threading.main_thread():
        step_count += 1
        if remaining_steps is not None:
            remaining_steps -= 1
            if remaining_steps < 0:
                kill_process_group()


def audit_calls(owner, *names):
    def wrap_function(function):
        def call_with_audit(*arguments, **options):
            sys.audit("catspark.write")
            result = function(*arguments, **options)
            sys.audit("catspark.write")
            return result

        return call_with_audit

    for name in names:
        setattr(owner, name, wrap_function(getattr(owner, name)))


def run_request(request):
    global remaining_steps, step_count
    remaining_steps, step_count = request.get("kill_at_step"), 0
    time.sleep(max(request.get("start_at", 0) - time.time(), 0))
    if "kill_after_seconds" in request:
        threading.Timer(request["kill_after_seconds"], kill_process_group).start()
    start_time, response = time.perf_counter(), {"status": 0}
    try:
        with redirect_stdout(sys.stderr):
            main(request["arguments"])
    except SystemExit as failure:
        response = {"status": failure.code, "error": str(failure)}
    if request.keys() & {"kill_at_step", "kill_after_seconds"}:
        print(json.dumps(response), flush=True)
        kill_process_group()
    return response | {"step_count": step_count, "seconds": time.perf_counter() - start_time}


if __name__ == "__main__":
    from pyspark.sql import DataFrameWriter

    from catspark.models.core.filesystem import ArrowPath

    audit_calls(DataFrameWriter, "save")
    audit_calls(ArrowPath, "write_text", "write_table", "delete")
    sys.addaudithook(count_step)
    settings = {"master": "local[2]", "sql.shuffle.partitions": "2", "databricks.delta.snapshotPartitions": "1"}
    with open_session(settings, use_delta=sys.argv[1] == "delta", is_short_lived=True):
        print("{}", flush=True)
        for line in sys.stdin:
            print(json.dumps(run_request(json.loads(line))), flush=True)
