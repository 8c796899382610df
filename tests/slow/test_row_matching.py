"""The leakage property of the quick suite, on enough rows for a tighter tolerance."""

import pytest
from models.matching.test_row_matching import check_random_edits


@pytest.mark.parametrize("seed", range(48))
def test_edited_training_rows_never_leak_and_new_rows_never_raise(seed):
    check_random_edits(seed, row_count=24_000, level_counts=[600, 3000, 8000], tolerance=0.03)
