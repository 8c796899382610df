"""Loading a saved model or pipeline without Spark."""

import json
import os
from collections.abc import Iterator
from typing import cast

from ..core.errors import CatsparkError
from ..core.filesystem import ArrowPath, StoragePath
from ..matching.training_rows import RowMode
from .model import Model
from .persistence import read_latest_manifest
from .pipeline import LocalPipeline, SparkStage


class LoadedModel(Model, LocalPipeline):
    """The static type of a `Model` or a `LocalPipeline`, whichever the saved files hold. It is never instantiated.

    It has the members of both classes, where a union type would reject `levels` or `stages`.
    """


def load(path: str | os.PathLike[str], version: int | None = None, rows: RowMode | None = None) -> LoadedModel:
    """Load a saved model, pipeline or tuned model for scoring without Spark.

    Parameters
    ----------
    path : str or os.PathLike
        The saved directory, as a local path or a URI that Arrow reads.
    version : int, optional
        The version of a job's model. The default is the newest version.
    rows : {"auto", "training", "new"}, optional
        Overrides the saved `rows` param. For serving, "new" skips the tables that only training rows need.

    Returns
    -------
    Model or LocalPipeline
        A `LocalPipeline` for a saved pipeline, and otherwise a `Model`. A tuned model gives its best model.
    """
    directory = _get_best_model(ArrowPath(os.fspath(path)))
    if not directory.child("stages").list_names():
        return cast(LoadedModel, Model.from_directory(directory, version, rows))
    if not (pipeline := LocalPipeline(list(_load_stages(directory, rows)))).stages:
        raise CatsparkError(f"the pipeline {path} has no catspark stage; load it with Spark")
    return cast(LoadedModel, pipeline)


def _get_best_model(directory: StoragePath) -> StoragePath:
    """Return the model that a `CrossValidatorModel` or `TrainValidationSplitModel` chose, or else `directory`."""
    return _get_best_model(best) if (best := directory.child("bestModel")).list_names() else directory


def _load_stages(directory: StoragePath, rows: RowMode | None) -> Iterator[Model | SparkStage]:
    directory = _get_best_model(directory)
    if names := directory.child("stages").list_names():
        for name in sorted(names, key=lambda name: int(name.partition("_")[0])):
            yield from _load_stages(directory.child("stages").child(name), rows)
    elif read_latest_manifest(directory):
        yield Model.from_directory(directory, None, rows)
    elif not (lines := list(directory.child("metadata").read_lines().values())):
        raise CatsparkError(f"the pipeline stage {directory.path} has no metadata; restore the pipeline")
    else:
        metadata = json.loads(lines[0])
        params = metadata.get("defaultParamMap", {}) | metadata.get("paramMap", {})
        yield SparkStage(metadata["class"], metadata["uid"], params)
