"""Encoders whose weights or layout depend on all labels must not overfit random labels."""

import runpy

import pytest
from helpers import ROOT

BENCHMARK = runpy.run_path(str(ROOT / "benchmarks/quality/leakage.py"))


@pytest.mark.parametrize("name", BENCHMARK["ENCODINGS"])
def test_training_auc_on_random_labels_is_below_0_55(name):
    assert BENCHMARK["measure_auc"](BENCHMARK["ENCODINGS"][name], seed=0, row_count=3000)[0] < 0.55
