"""Saving and loading stages, through the same code as local scoring."""

import os
from collections.abc import Callable
from typing import Any

from pyspark.ml.util import MLReader, MLWriter

from ...models.base.fit_state import FitState
from ...models.core.errors import CatsparkError
from ...models.runtime.manifest import Manifest
from ...models.runtime.persistence import open_model, save_model
from ...models.runtime.saved_tables import read_state
from .execution.resolver import SparkPathResolver
from .transport.filesystem import resolve_path


class StageWriter(MLWriter):
    def __init__(self, manifest: Manifest, state: FitState | None) -> None:
        super().__init__()
        self.manifest, self.state = manifest, state

    def save(self, path: str | os.PathLike[str]) -> None:
        # MLWriter would delete the old model first.
        directory = resolve_path(os.fspath(path), self.sparkSession)
        save_model(directory, self.manifest, self.state, self.shouldOverwrite)


class StageReader(MLReader):
    def __init__(self, class_name: str, restore: Callable[[Manifest, FitState | None], Any]) -> None:
        super().__init__()
        self.class_name, self.restore = class_name, restore

    def load(self, path: str | os.PathLike[str], version: int | None = None) -> Any:
        directory, manifest = open_model(resolve_path(os.fspath(path), self.sparkSession), version)
        if manifest["class"] != self.class_name:
            raise CatsparkError(f"{path} holds a {manifest['class']}, not a {self.class_name}; load it as such")
        return self.restore(
            manifest, read_state(directory, manifest, SparkPathResolver()) if "tables" in manifest else None
        )
