"""What editors, type checkers and `help` see of the stages."""

import inspect
import json
import re
import runpy
import subprocess
import sys
from importlib.metadata import version

import pandas as pd
import pytest
from helpers import ROOT

import catspark
from catspark import CountEncoder, HashingEncoder, TableEncoder, TargetEncoder, TargetEncoderModel
from catspark.models.base.params import Params
from catspark.models.encodings import ENCODINGS

STAGE_NAMES = [name for name in catspark.__all__ if name != "CatsparkError"]
README_EXAMPLE = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
VALID_USES = """\
from catspark import CountEncoder, EmbeddingLookup, TableEncoder, TargetEncoderModel
fold_count: int = TargetEncoder().setNumFolds(3).setParams(smoothing=1).getNumFolds()
names: list[str] = TargetEncoderModel.load("path").setRows("new").featureNames()
TableEncoder(encoders=[CountEncoder(inputCol="shop")]).fit(train).explain()
EmbeddingLookup(inputCol="shop", tables=["a.txt", {"path": "b", "version": 1}]).transform(train)
"""
INVALID_USES = [
    "TargetEncoder(smothing=2)",
    "TargetEncoder().setNumFolds('3')",
    "TargetEncoder(rows='old')",
    "model.getSmothing()",
    "model.setParams(smothing=2)",
    "text: str = model.getNumFolds()",
    "load('path').transfrom({})",
    "from catspark import TargetEncodr",
]
SCRIPT = README_EXAMPLE + VALID_USES + "\n".join(INVALID_USES)
INVALID_LINE_NUMBERS = {SCRIPT.splitlines().index(line) + 1 for line in INVALID_USES}


@pytest.fixture
def project_directory(tmp_path):
    """A directory with the script, and with the checkout under its package name."""
    (tmp_path / "catspark").symlink_to(ROOT)
    (tmp_path / "script.py").write_text(SCRIPT)
    return tmp_path


def run_module(directory, *arguments):
    return subprocess.run([sys.executable, "-m", *arguments], cwd=directory, capture_output=True, text=True).stdout


def test_stub_is_current():
    generator = runpy.run_path(str(ROOT / "scripts/generate_stub.py"))
    assert generator["generate_stub"]() == generator["STUB_PATH"].read_text(), "run `make stub`"


def test_pyright_accepts_readme_example_and_flags_each_mistake(project_directory):
    report = run_module(project_directory, "pyright", "--outputjson", "--pythonpath", sys.executable, "script.py")
    diagnostics = json.loads(report)["generalDiagnostics"]
    assert {item["range"]["start"]["line"] + 1 for item in diagnostics} == INVALID_LINE_NUMBERS, diagnostics


@pytest.mark.install  # With an empty cache, mypy takes too long for the quick suite.
def test_mypy_accepts_readme_example_and_flags_each_mistake(project_directory):
    options = "--config-file", ROOT / "pyproject.toml", "--follow-imports=silent"
    report = run_module(project_directory, "mypy", *options, "script.py")
    assert set(map(int, re.findall(r"script\.py:(\d+): error", report))) == INVALID_LINE_NUMBERS, report


def test_jedi_shows_signature_and_accessors(project_directory):
    jedi = pytest.importorskip("jedi")
    project = jedi.Project(project_directory)
    (signature,) = jedi.Script("from catspark import TargetEncoder\nTargetEncoder(", project=project).get_signatures()
    assert {param.name for param in signature.params} == {param.name for param in TargetEncoder().params}
    script = jedi.Script("from catspark import TargetEncoder\nTargetEncoder().setSmo", project=project)
    assert [completion.name for completion in script.complete()] == ["setSmoothing"]


@pytest.mark.parametrize("name", STAGE_NAMES)
def test_docstring_describes_every_param(name):
    stage = getattr(catspark, name)
    section = inspect.getdoc(stage).split("\nParameters\n----------\n")[1]
    documented = re.findall(r"^(\w+) : .+, default .+\n    [\w'`]", section, re.MULTILINE)
    assert sorted(documented) == sorted(param.name for param in stage().params)


def test_version_matches_package_metadata():
    assert catspark.__version__ == version("catspark")


def test_repr_shows_explicit_params_and_fit_status():
    assert repr(CountEncoder(minCount=2)) == "CountEncoder(minCount=2) [not fitted]"
    model = CountEncoder(inputCol="shop").fit(pd.DataFrame({"shop": ["a"]}))
    assert repr(model) == "CountEncoderModel(inputCol='shop') [fitted]"
    assert repr(TargetEncoderModel()) == "TargetEncoderModel() [not fitted]"
    assert repr(HashingEncoder(inputCol="shop")) == "HashingEncoder(inputCol='shop') [needs no fit]"
    assert "[CountEncoder(inputCol='shop')]" in repr(TableEncoder(encoders=[CountEncoder(inputCol="shop")]))


@pytest.mark.parametrize("name", sorted(ENCODINGS))
def test_encoding_has_at_most_six_ancestors_with_behavior(name):
    def has_behavior(base):
        members = (getattr(member, "__func__", member) for key, member in vars(base).items() if "__" not in key)
        return any(isinstance(member, property) or inspect.isfunction(member) for member in members)

    ancestors = [base for base in ENCODINGS[name].__mro__[1:] if issubclass(base, Params) and has_behavior(base)]
    assert 1 <= len(ancestors) <= 6, ancestors
    assert not [base for base in ancestors if base.__name__.startswith("Has")]
