"""The examples in the docs and docstrings run, and the docs cover every param."""

import doctest
import re
import runpy
import sys

import pytest
from helpers import ROOT
from markdown_examples import read_code_blocks, run_python_examples

import catspark
from catspark.jobs.cli import main

pytestmark = pytest.mark.classic
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ENCODERS = [name for name in catspark.__all__ if not name.endswith(("Model", "Error"))]


def for_each_page_with(language):
    pages = [page for page in PAGES if read_code_blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@for_each_page_with("python")
def test_python_examples_run(spark, page, tmp_path):
    run_python_examples(page, spark, tmp_path)


@for_each_page_with("yaml")
def test_job_file_examples_run(spark, page, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["shop_data.py", str(tmp_path / "demo")])
    runpy.run_path(str(ROOT / "conf/demo/shop_data.py"), run_name="__main__")
    for job in read_code_blocks(page, "yaml"):
        (tmp_path / "job.yaml").write_text(job.replace("out/", f"{tmp_path}/"))
        for command, row_count in (("run", "50,000"), ("apply", "5,000")):
            main([command, str(tmp_path / "job.yaml")])
            assert f"rows     {row_count}" in capsys.readouterr().out


@pytest.mark.parametrize("name", ENCODERS)
def test_docstring_examples_run(spark, name):
    stage = getattr(catspark, name)
    example = doctest.DocTestParser().get_doctest(stage.__doc__, {"spark": spark, name: stage}, name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted > failed == 0


@pytest.mark.parametrize("name", ENCODERS)
def test_every_param_is_documented(name):
    text = (ROOT / "docs/encoders.md").read_text()
    for linked_page in re.findall(rf"\[`{name}`\]\(([\w-]+\.md)", text):
        text += (ROOT / "docs" / linked_page).read_text()
    assert [param.name for param in getattr(catspark, name)().params if f"`{param.name}" not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_and_anchors_resolve(page):
    for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
        text = (page.parent / file if file else page).read_text(errors="replace")
        headings = re.findall(r"^#+ (.+)", text, re.MULTILINE)
        assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]
