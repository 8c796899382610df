"""Interactions of columns, such as `a*b`."""

import pandas as pd
import pytest
from helpers import fit_locally
from local_models import compute_features
from numpy.testing import assert_allclose

from catspark import (
    BinaryEncoder,
    CatsparkError,
    CountEncoder,
    HashingEncoder,
    NGramEncoder,
    OneHotEncoder,
    TableEncoder,
    TargetEncoder,
)

ROWS = pd.DataFrame({"a": ["x*y", "x", "x", None, "<missing>", "x"], "b": ["z", "y*z", "z", "z", "z", "z"]})


def test_distinct_pairs_are_distinct_levels():
    model = fit_locally(CountEncoder(inputCol="a*b"), ROWS, partition_count=2)
    assert model.matrix(ROWS).ravel().tolist() == [1, 1, 2, 1, 1, 2]
    assert model.levels("a*b")["level"][0] == "x*z"
    # The second call uses the cached row scorer.
    assert [model.transform({"a": "x", "b": "z"})["a*b_count"] for _ in range(2)] == [2, 2]
    assert model.inputs == ["a", "b"]


def test_existing_column_takes_precedence_over_an_interaction():
    assert compute_features(CountEncoder(inputCol="a*b"), ROWS.assign(**{"a*b": 1})).min() == 6


def test_interaction_matches_concatenated_text():
    rows = pd.DataFrame([{"id": n, "a": n % 7, "b": n % 5 / 2, "c": str(n % 2), "label": n % 3} for n in range(300)])
    rows["abc"] = [f"{row.a}*{row.b:g}*{row.c}" for row in rows.itertuples()]

    def encode_column(name):
        stages = TargetEncoder(), OneHotEncoder(), HashingEncoder(numFeatures=9), NGramEncoder(separator="*")
        encoders = [stage.setInputCol(name) for stage in (*stages, BinaryEncoder())]
        return compute_features(TableEncoder(encoders=encoders, idCols=["id"]), rows)

    assert_allclose(encode_column("a * b * c"), encode_column("abc"))


@pytest.mark.parametrize(
    "stage",
    [TargetEncoder(inputCol="a*label"), TableEncoder(encoders=[CountEncoder(inputCol="a*label")], labelCol="label")],
    ids=lambda stage: type(stage).__name__,
)
def test_interaction_with_the_label_is_rejected(stage):
    with pytest.raises(CatsparkError, match="the label 'label'"):
        stage.fit(ROWS.assign(label=[0, 1] * 3))
