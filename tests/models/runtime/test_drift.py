"""Drift metrics."""

import numpy as np
import pandas as pd
import pytest

from catspark import CountEncoder


def check_drift(fitted_values, new_values):
    model = CountEncoder(inputCol="c").fit(pd.DataFrame({"c": fitted_values}))
    return model.check(pd.DataFrame({"c": new_values})).iloc[0]


def test_shift_is_the_population_stability_index():
    shift = check_drift([*"a" * 7000, *"b" * 3000], [*"a" * 4000, *"b" * 6000])["shift"]
    assert shift == pytest.approx(-0.3 * np.log(4 / 7) + 0.3 * np.log(2), rel=0.01)


def test_unseen_levels_from_the_same_distribution_cause_no_shift():
    drift = check_drift(*(1e6 ** np.random.default_rng(0).random((2, 50_000))).astype(int))
    assert drift["unseen"] > 0.2
    assert drift["shift"] < 0.01
