"""Attribute a runner's CPU time to the JVM, the Python workers and the driver."""

from functools import partial

import numpy as np
import psutil
from runners import Runner, Table


def _read_cpu_seconds() -> np.ndarray:
    """Return the cumulative CPU seconds of the JVM, the Python workers and this process.

    Workers are short-lived, so all CPU time on the machine outside the other two is attributed to them.
    """
    process, machine = psutil.Process(), psutil.cpu_times()
    jvm = sum(sum(child.cpu_times()[:2]) for child in process.children() if child.name() == "java")
    driver = sum(process.cpu_times()[:2])
    return np.array([jvm, machine.user + machine.system - jvm - driver, driver])


class CpuProfiler:
    """Records the CPU seconds of each run, and reports the run with the lowest total."""

    def __init__(self) -> None:
        self._runs: dict[str, list[np.ndarray]] = {}

    def wrap_runners(self, runners: dict[str, Runner]) -> dict[str, Runner]:
        return {name: partial(self._run, name, runner) for name, runner in runners.items()}

    def _run(self, name: str, runner: Runner, table: Table) -> None:
        before = _read_cpu_seconds()
        try:
            runner(table)
        finally:
            self._runs.setdefault(name, []).append((_read_cpu_seconds() - before).clip(0))

    def get_cpu_seconds(self, name: str) -> dict[str, float]:
        return dict(zip(("JVM", "workers", "driver"), min(self._runs[name], key=sum).round(1).tolist()))
