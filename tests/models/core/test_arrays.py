"""Grouping and grouped sums, compared with pandas."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from catspark.models.core.arrays import factorize_columns, sum_by_group


@pytest.mark.parametrize("seed", range(12))
def test_groups_and_sums_match_pandas(seed):
    random = np.random.default_rng(seed)
    row_count, (key_count, fold_count) = random.choice([1, 50, 5000]), random.choice([1, 7, 10**6], 2)
    data = pd.DataFrame(
        {
            "key": random.integers(0, key_count, row_count) << 40,
            "fold": random.integers(0, fold_count, row_count),
            "item": random.choice(["a", "", None], row_count),
            "count": random.integers(2**48, 2**49, row_count),
        }
    )
    chunked = pa.concat_tables(pa.Table.from_pandas(data)[start : start + 999] for start in range(0, row_count, 999))
    expected = data.groupby(["key", "fold", "item"], dropna=False)
    codes = factorize_columns(chunked.columns[:3])
    assert set(codes) == set(range(expected.ngroups))
    assert len(set(zip(codes, expected.ngroup()))) == expected.ngroups
    sums = sum_by_group(data["count"].to_numpy(), codes, expected.ngroups)
    assert sums[codes].tolist() == expected["count"].transform("sum").tolist()
