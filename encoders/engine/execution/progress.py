"""Forwarding progress lines from a running task to the driver's stderr, for which Spark has no channel."""

import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from threading import Thread
from uuid import uuid4

from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from ....models.base.training_job import log_progress


@contextmanager
def forward_worker_logs(session: SparkSession) -> Iterator[Callable[[str], None]]:
    """Yield the function that a task calls to log a line. Lines are UDP datagrams, so a lost one blocks nothing."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as receiver:
        try:
            receiver.bind((str(session.conf.get("spark.driver.host")), 0))
        except (OSError, PySparkException):  # Tasks cannot reach a Connect client on another machine.
            yield log_progress
            return
        token = uuid4().bytes
        send_line = partial(_send_line, receiver.getsockname(), token)
        (thread := Thread(target=_print_lines, args=(receiver, token), daemon=True)).start()
        try:
            yield send_line
        finally:
            send_line("")
            thread.join(timeout=1)


def _send_line(address: tuple[str, int], token: bytes, line: str) -> None:
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
        sender.sendto(token + line.encode(), address)


def _print_lines(receiver: socket.socket, token: bytes) -> None:
    """Print each datagram that starts with `token`, until one holds an empty line."""
    while (message := receiver.recv(4096)) != token:
        if message.startswith(token):
            log_progress(message.removeprefix(token).decode(errors="replace"))
