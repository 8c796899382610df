"""Fitting, updating and saving models without a Spark session."""

import pandas as pd
import pyarrow as pa
from helpers import PartitionedDataset, fit_locally, to_dense

from catspark.models.core.filesystem import ArrowPath
from catspark.models.runtime.persistence import save_model
from catspark.models.runtime.updating import aggregate_new_rows, update_model


def compute_features(stage, train, test=None, partition_count=3):
    """Fit `stage` on `train`, and return the dense features of `test` (default: `train`). A dict holds columns."""
    rows = train if test is None else test
    rows = rows if isinstance(rows, pd.DataFrame) else pa.table(rows)
    return to_dense(fit_locally(stage, train, partition_count).matrix(rows))


def compute_feature_list(stage, train, test=None):
    """Return the features as nested lists, without the axes of length 1."""
    return compute_features(stage, train, test, partition_count=1).squeeze().tolist()


def update_locally(model, data, keep_layout=True):
    return update_model(model, aggregate_new_rows(model, PartitionedDataset(data, 2)), keep_layout)


def save_locally(fitted_stage, directory):
    """Write the files of `fitted_stage.save(directory)`, which itself requires a session."""
    save_model(ArrowPath(str(directory)), fitted_stage.to_manifest(), fitted_stage.local.state)
