"""Import errors, dependency bounds, and installation from a wheel and from Git."""

import ast
import configparser
import os
import re
import shutil
import subprocess
import sys
import sysconfig

import pandas as pd
import pytest
from helpers import ROOT, get_env_without_spark, run_python
from packaging.version import Version

from catspark.models.pyfunc import export_environment

PACKAGES = "models", "encoders", "jobs"
SOURCES = [ROOT / "__init__.py", *(file for name in PACKAGES for file in (ROOT / name).rglob("*.py"))]
PACKAGE_FILES = [*SOURCES, ROOT / "py.typed", ROOT / "encoders/__init__.pyi", ROOT / "jobs/commands/report.html"]


def test_only_public_dataframe_api_is_used():
    nodes = (node for file in SOURCES for node in ast.walk(ast.parse(file.read_text())))
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    assert not attributes & {"rdd", "_jvm", "_jdf", "sparkContext", "udf"}


def test_import_error_names_missing_extra(tmp_path):
    code = "import sys; sys.modules['pyspark'] = None\n"
    code += "try: from catspark import CountEncoder\nexcept ImportError as error: print(error)"
    assert "catspark[spark]" in run_python(code, cwd=tmp_path)


def test_spark_3_is_rejected_on_import(tmp_path):
    code = "import pyspark; pyspark.__version__ = '3.5.6'\n"
    code += "try: from catspark import CountEncoder\nexcept ImportError as error: print(error)"
    assert "requires Spark 4.0 or later, but pyspark is 3.5.6" in run_python(code, cwd=tmp_path)


def test_oldest_environment_pins_every_lower_bound():
    (setup := configparser.ConfigParser()).read(ROOT / "setup.cfg")
    extras = [text for name, text in setup["options.extras_require"].items() if name != "dev"]
    requirements = "\n".join([setup["options"]["install_requires"], *extras])
    bounds = {name: Version(bound) for name, bound in re.findall(r"([\w-]+)(?:\[\w+\])?>=([\d.]+)", requirements)}
    pins = re.findall(r"^([\w-]+)==(.+)", (ROOT / "tests/oldest.txt").read_text(), re.MULTILINE)
    assert len(bounds) == len(requirements.split())
    assert {name: Version(pin) for name, pin in pins} == bounds
    assert bounds["torch"] >= Version("2.6")  # In older versions, weights_only does not prevent code execution.


def test_mlflow_environment_bundles_catspark_instead_of_requiring_it(tmp_path):
    environment = export_environment(tmp_path / "code", ["torch"])
    names = {requirement.partition("==")[0] for requirement in environment["pip_requirements"]}
    assert {"pyarrow", "torch"} <= names
    assert not names & {"catspark", "pyspark[connect]", "pytest"}
    code = "import sys; sys.modules['pyspark'] = None; import catspark.models.pyfunc as module; print(module.__file__)"
    assert run_python(code, cwd=tmp_path, PYTHONPATH=str(tmp_path / "code")).startswith(environment["code_paths"][0])


def run_command(*command, **options):
    arguments = list(map(str, command))
    result = subprocess.run(arguments, capture_output=True, text=True, env=get_env_without_spark(), **options)
    assert result.returncode == 0, result.stderr[-3000:]
    return result


@pytest.fixture
def source_copy(tmp_path):
    """A copy of the files that the package is built from."""
    for file in (*PACKAGE_FILES, *(ROOT / name for name in ("setup.cfg", "pyproject.toml", "README.md"))):
        target = tmp_path / "source" / file.relative_to(ROOT)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, target)
    return tmp_path / "source"


def install_package(requirement, source_copy, environment):
    """Install into a new virtual environment, check the installed files, and return the path of the command."""
    run_command(sys.executable, "-m", "venv", "--without-pip", environment)
    pip = sys.executable, "-m", "pip", "--python", environment / "bin" / "python"
    run_command(*pip, "install", "--no-deps", "--no-compile", requirement)
    shutil.rmtree(source_copy)
    (site,) = environment.glob("lib/*/site-packages")
    installed_files = {file.relative_to(site) for file in site.glob("catspark/**/*") if file.is_file()}
    assert installed_files == {"catspark" / file.relative_to(ROOT) for file in PACKAGE_FILES}
    # A .pth file exposes the libraries of this environment, but not its editable install of catspark.
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib") + os.linesep)
    return environment / "bin" / "catspark"


@pytest.mark.install
def test_installed_wheel_runs_demo_job(source_copy, tmp_path):
    run_command(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, source_copy)
    (wheel,) = tmp_path.glob("*.whl")
    executable = install_package(wheel, source_copy, tmp_path / "environment")
    run_command(sys.executable, ROOT / "conf/demo/shop_data.py", "out/demo", cwd=tmp_path)
    result = run_command(executable, "run", ROOT / "conf/demo/shop.yaml", cwd=tmp_path)
    assert len(pd.read_parquet(tmp_path / "out/demo/features")) == 50_000
    assert [line.split()[0] for line in result.stderr.splitlines()] == ["Starting", "Reading", "Fitting", "Writing"]


@pytest.mark.install
def test_git_install_provides_same_files_and_command_as_wheel(source_copy, tmp_path):
    author = "-c", "user.name=test", "-c", "user.email=test@example.com"
    for arguments in (["init"], ["add", "."], [*author, "commit", "-m", "Add the source"]):
        run_command("git", *arguments, cwd=source_copy)
    executable = install_package(f"git+{source_copy.as_uri()}", source_copy, tmp_path / "environment")
    assert run_command(executable, "--help", cwd=tmp_path).stdout.startswith("usage: catspark")
