"""The destination of training progress under each logging configuration."""

import logging

import pytest

from catspark.models.base.training_job import log_progress


@pytest.mark.parametrize("has_root_handler", [False, True])
def test_progress_goes_to_stderr_without_info_logging(capsys, monkeypatch, has_root_handler):
    monkeypatch.setattr(logging.getLogger("catspark"), "propagate", has_root_handler)
    log_progress("epoch 1")
    assert capsys.readouterr().err == "epoch 1\n"


def test_progress_goes_only_to_the_logger_at_info(capsys, caplog):
    with caplog.at_level(logging.INFO):
        log_progress("epoch 1")
    assert caplog.record_tuples == [("catspark", logging.INFO, "epoch 1")]
    assert not capsys.readouterr().err


def test_logger_level_silences_progress(capsys, caplog):
    with caplog.at_level(logging.WARNING, "catspark"):
        log_progress("epoch 1")
    assert not caplog.records and not capsys.readouterr().err
