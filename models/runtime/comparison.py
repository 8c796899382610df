"""Ranking encoders for one table by the cross-validated scores of a boosted and a linear model."""

import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import issparse
from sklearn import ensemble, linear_model, metrics, model_selection, preprocessing
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline

from ..base.kernels import Block
from ..base.label_params import resolve_label
from ..core.errors import CatsparkError
from ..data.batch import RequiredInputs
from ..data.datetimes import TimeColumn
from ..encodings import Table
from ..statistics.labels import LabelSummary
from ..statistics.targets import Targets
from .fitting import fit_local
from .local_dataset import LocalDataset

_CATEGORICAL_TYPES = ("code", "small", "large", "dirty", "text", "set", "path")
_MAX_BOOSTED_FEATURES = 256
"""Boosting accepts no sparse input, so it gets this many of the columns with the most nonzero values."""
_CANDIDATES: dict[str, list[Any]] = {
    "one_hot": ["one_hot"],
    "target": ["target"],
    "target + count": ["target", {"type": "count", "scale": "log"}],
    "weight_of_evidence": ["weight_of_evidence"],
    "quantile": ["quantile"],
    "leave_one_out": ["leave_one_out"],
    "count": [{"type": "count", "scale": "log"}],
    "ordinal": ["ordinal"],
    "binary": ["binary"],
    "hashing": [{"type": "hashing", "numFeatures": 1024}],
    "min_hash": [{"type": "min_hash", "dim": 16}],
}


def rank_encoders(table: Table, data: pa.Table, fold_count: int, on_start: Callable[[str], None]) -> pd.DataFrame:
    """Return one row per candidate `encoder`, best first. `on_start` receives each candidate's name.

    A row has the mean and standard deviation of both models' scores, the output `width`, and the `seconds` to encode.
    """
    benchmark = _Benchmark.from_table(table, data)
    splits, records = benchmark.create_splits(table, fold_count), []
    for name, candidate in _list_candidates(table, benchmark):
        on_start(name)
        scores = pd.DataFrame([benchmark.evaluate_split(candidate, *split) for split in splits])
        deviations = scores[["boosted", "linear"]].std().add_suffix("_spread")
        records.append({"encoder": name, "metric": benchmark.metric, **scores.mean(), **deviations})
    ranking = pd.DataFrame(records).round({"width": 0}).astype({"width": int})
    return ranking.iloc[np.argsort(-ranking[["boosted", "linear"]].max(axis=1), kind="stable")].reset_index(drop=True)


def _list_candidates(table: Table, benchmark: "_Benchmark") -> Iterator[tuple[str, Table]]:
    """Yield each candidate with its name. After the automatic ones, they differ only in the categorical columns."""

    def create_table(**params: Any) -> Table:
        return table.model_copy(update={"encoders": [], **params})

    if table.encoders:
        yield "as in the job", table
    for downstream in ("trees", "linear"):
        yield f"automatic, for {downstream}", create_table(downstream=downstream)
    model = fit_local(create_table(), benchmark.data)
    selection, schema = model.explain(), model.state.schema
    categorical = selection["column"][selection["holds"].isin(_CATEGORICAL_TYPES)]
    columns = [name for name in categorical if schema[name].kind not in ("array", "map")]
    unsupported = ["weight_of_evidence" if benchmark.metric == "R²" else "quantile"]
    unsupported += ["quantile", "leave_one_out"] * bool(table.timeCol) + ["leave_one_out"] * bool(table.groupCols)
    for name, specs in _CANDIDATES.items() if columns else ():
        if name not in unsupported:
            yield name, create_table(downstream="neural", overrides=table.overrides | dict.fromkeys(columns, specs))


@dataclass(frozen=True)
class _Benchmark:
    data: pa.Table
    labels: np.ndarray
    weights: np.ndarray
    metric: str

    @classmethod
    def from_table(cls, table: Table, data: pa.Table) -> "_Benchmark":
        frame = LocalDataset.from_all_columns(data)
        summary = LabelSummary(label := resolve_label(table, frame.schema))
        if not len(data):
            raise CatsparkError("there are no rows to compare on; check the input, and any filters")
        targets = Targets.from_summary(label, frame.scan([summary])[summary.name], table.labelType, table.positiveLabel)
        labeled_rows = label.read(frame.read_batch(label.required_inputs))
        weights = np.ones(len(labeled_rows.values)) if labeled_rows.weights is None else labeled_rows.weights
        metric = "R²" if targets.type == "continuous" else "AUC"
        labeled_data = data.take(np.arange(len(data))[labeled_rows.rows])
        return cls(labeled_data, targets.encode_labels(labeled_rows), weights, metric)

    def create_splits(self, table: Table, fold_count: int) -> list[tuple[np.ndarray, np.ndarray]]:
        """Return (train, test) row indices, split by `timeCol` or `groupCols` if `table` sets one."""
        frame, rows = LocalDataset.from_all_columns(self.data), np.arange(len(self.data))
        if len(rows) < 10 * fold_count:
            cause = f"{len(rows)} labeled rows are too few for {fold_count} folds"
            raise CatsparkError(f"{cause}; provide at least {10 * fold_count}")
        if table.timeCol:
            time_column = TimeColumn.from_schema(table.timeCol, None, frame.schema)
            order = np.argsort(time_column.read(frame.read_batch(time_column.required_inputs)), kind="stable")
            return [(order[a], order[b]) for a, b in model_selection.TimeSeriesSplit(fold_count).split(rows)]
        if table.groupCols:
            groups = frame.read_batch(RequiredInputs.from_columns([name := "*".join(table.groupCols)])).get_keys(name)
            if len(np.unique(groups)) < fold_count:
                raise CatsparkError(f"groupCols gives fewer groups than the {fold_count} folds; lower compare.folds")
            return list(model_selection.GroupKFold(fold_count).split(rows, groups=groups))
        return list(model_selection.KFold(fold_count, shuffle=True, random_state=table.seed % 2**32).split(rows))

    def evaluate_split(self, candidate: Table, train: np.ndarray, test: np.ndarray) -> dict[str, float]:
        start_time = time.perf_counter()
        train_rows = self.data.take(train)
        model = fit_local(candidate, train_rows)
        train_matrix = model.matrix(train_rows)
        record = {"width": train_matrix.shape[1], "seconds": time.perf_counter() - start_time}
        test_matrix = model.withParams(rows="new").matrix(self.data.take(test))
        is_regression = self.metric == "R²"
        linear = linear_model.Ridge() if is_regression else linear_model.LogisticRegression(max_iter=200)
        boosted = ensemble.HistGradientBoostingRegressor if is_regression else ensemble.HistGradientBoostingClassifier
        scaler = preprocessing.MaxAbsScaler() if issparse(train_matrix) else preprocessing.StandardScaler()
        steps = [("fill", SimpleImputer(keep_empty_features=True)), ("scale", scaler), ("model", linear)]
        record["linear"] = self._compute_score(Pipeline(steps), train_matrix, test_matrix, train, test)
        if issparse(train_matrix):
            columns = np.argsort(-(train_matrix != 0).sum(axis=0), kind="stable")[:_MAX_BOOSTED_FEATURES]
            train_matrix, test_matrix = train_matrix[:, columns].toarray(), test_matrix[:, columns].toarray()  # type: ignore[union-attr]
        learner = boosted(max_iter=50, learning_rate=0.15, early_stopping=False, random_state=0)
        record["boosted"] = self._compute_score(Pipeline([("model", learner)]), train_matrix, test_matrix, train, test)
        return record

    def _compute_score(
        self, learner: Pipeline, train_matrix: Block, test_matrix: Block, train: np.ndarray, test: np.ndarray
    ) -> float:
        labels, weights = self.labels[test], self.weights[test]
        if min(len(np.unique(labels)), len(np.unique(self.labels[train]))) < 2:
            raise CatsparkError("a fold holds only one label value; raise compare.rows, or lower compare.folds")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            # Weights slow boosting down, even if they are all equal.
            train_weights = self.weights[train] / self.weights.mean() if np.ptp(self.weights) else None
            learner.fit(train_matrix, self.labels[train], model__sample_weight=train_weights)
        if self.metric == "R²":
            return metrics.r2_score(labels, learner.predict(test_matrix), sample_weight=weights)
        by_class = zip(learner.classes_, learner.predict_proba(test_matrix).T)
        scores = [metrics.roc_auc_score(labels == c, p, sample_weight=weights) for c, p in by_class if c in labels]
        return float(np.mean(scores))
