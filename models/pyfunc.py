"""Local scoring as an MLflow pyfunc: log a saved model with `loader_module="catspark.models.pyfunc"`."""

import os
import re
import shutil
from collections.abc import Collection
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

import pandas as pd

from .core.errors import CatsparkError, format_values
from .runtime.loading import LoadedModel, load


@dataclass(frozen=True)
class _PyfuncModel:
    model: LoadedModel

    def predict(self, rows: pd.DataFrame, params: dict[str, Any] | None = None) -> pd.DataFrame:
        return self.model.transform(rows)[self.model.column_names]


def _load_pyfunc(path: str) -> _PyfuncModel:
    return _PyfuncModel(load(path, rows="new"))


def export_environment(directory: str | os.PathLike[str], extras: Collection[str] = ()) -> dict[str, list[str]]:
    """Copy catspark's code into `directory`, and return MLflow's `code_paths` and `pip_requirements` arguments.

    The requirements are those of catspark and its `extras`, at their installed versions. They omit catspark itself,
    since pip would look for it on PyPI.
    """
    if unknown_extras := set(extras) - set(metadata.metadata("catspark").get_all("Provides-Extra", [])):
        names = format_values(sorted(unknown_extras))
        raise CatsparkError(f"extras has {names}; choose from 'spark', 'delta' and 'torch'")
    source, target = Path(__file__).parent.parent, Path(directory, "catspark")
    target.mkdir(parents=True)
    shutil.copy(source / "__init__.py", target)
    for package in ("encoders", "models"):
        shutil.copytree(source / package, target / package, ignore=shutil.ignore_patterns("__pycache__"))
    requirements = []
    for requirement in metadata.requires("catspark") or []:
        extra = re.search(r"extra == .(\w+)", requirement)
        if (match := re.match(r"([\w.-]+)(\[.*?\])?", requirement)) and (not extra or extra[1] in extras):
            # PyPI has no local versions, such as torch's +cpu.
            requirements.append(f"{match[0]}=={metadata.version(match[1]).partition('+')[0]}")
    return {"code_paths": [str(target)], "pip_requirements": requirements}
