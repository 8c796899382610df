"""The Python examples in the documentation of release 0.1.0 still run.

`released_examples/` holds their code blocks as released. Do not edit them: a failure here is a breaking change.
"""

from pathlib import Path

import pytest
from markdown_examples import run_python_examples

PAGES = sorted(Path(__file__).with_name("released_examples").glob("*.md"))


@pytest.mark.classic
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_released_example_runs_unchanged(spark, page, tmp_path):
    run_python_examples(page, spark, tmp_path)
