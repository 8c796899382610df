"""The fitted model, which builds transform plans and scores in-process data."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..algorithms.embeddings.embedding import Embedding
from ..algorithms.embeddings.remote_tables import RemoteEmbeddingTable
from ..algorithms.events.window_kernel import attach_event_indexes
from ..base.distributed_table import DistributedTable
from ..base.encoding import Encoding
from ..base.feature import Feature, LevelValues
from ..base.fit_state import FROZEN_PREFIX, FitState
from ..base.kernels import Block, Kernel
from ..base.list_features import list_reshaped_inputs
from ..base.list_layouts import reject_ragged_features
from ..base.outputs import deduplicate_names, hstack_blocks, sanitize_names
from ..base.params import NO_REFIT, list_flagged_params
from ..base.plan import MatchingKernel, TransformPlan
from ..core.errors import CatsparkError, RefitError, prefix_errors, suggest_name
from ..core.filesystem import PathResolver, StoragePath
from ..data.batch import Batch, RequiredInputs
from ..data.schema import Schema
from ..encodings import Table
from ..matching.row_matcher import Matcher
from ..matching.training_rows import MatchCounts, MatcherFactory, RowMode
from ..selection.chooser import SELECTION_TABLE
from ..selection.explanation import explain_selection, format_job_file
from ..statistics.base import Scan
from ..statistics.converter import InputConverter
from .assembly import assemble_outputs, build_features
from .attribution import Attribution
from .event_indexes import index_local_events
from .inverse import InverseTransform
from .local_dataset import LocalDataset
from .manifest import parse_encoding
from .persistence import open_model
from .rebinding import rebind_inputs
from .row_scorer import RowScorer
from .saved_tables import read_state
from .scalar_matrix import are_scalars, compute_scalar_matrix
from .solving import solve_state
from .summary import render_html

_MAX_CACHED_SCORERS = 64


class Model:
    """A fitted encoder that scores pandas DataFrames, Arrow tables and dicts, with the same values as on Spark.

    Get one from `load`, or from the `local` property of a fitted stage. It can be pickled.

    Parameters
    ----------
    encoding : Encoding
        The params of the encoder.
    state : FitState
        The solved tables of the fit. The constructor reads no input and trains nothing.
    """

    def __init__(self, encoding: Encoding, state: FitState) -> None:
        self.encoding, self.state = encoding, state
        with prefix_errors(encoding.name):
            self.parts = encoding.get_parts()
        self.features_by_part = [build_features(part, state) for part in self.parts]
        self._scorers: dict[tuple[object, ...], RowScorer] = {}
        self._reshaped_models: dict[tuple[str, ...], Model] = {}
        self.outputs = list(assemble_outputs(encoding, self.parts, self.features_by_part))
        self.features = [feature for output in self.outputs for _, feature in output.features]

    @classmethod
    def from_directory(cls, directory: StoragePath, version: int | None, rows: RowMode | None = None) -> "Model":
        directory, manifest = open_model(directory, version)
        state = read_state(directory, manifest, PathResolver(), load_row_ids=rows != "new")
        return cls(parse_encoding(manifest, rows), state)

    @classmethod
    def from_statistics(
        cls, encoding: Encoding, state: FitState, reusable_tables: Mapping[str, pa.Table] | None = None
    ) -> "Model":
        """Solve `state` without the input, and return its model."""
        return cls(encoding, solve_state(encoding, state, cls.from_directory, None, reusable_tables))

    def with_encoding(self, encoding: Encoding) -> "Model":
        """Return the model of the same statistics under other params, or raise if those need a new fit."""
        with prefix_errors(encoding.name):
            state = rebind_inputs(self.encoding, encoding, self.state)
        try:
            return self.from_statistics(encoding, state)
        except RefitError:
            fitted = dict(self.encoding)
            ignored = list_flagged_params(type(encoding), NO_REFIT) - {"inputCol", "inputCols"}
            changed = ((name, value) for name, value in encoding if name not in ignored and value != fitted[name])
            changes = [f"{name}={value!r} differs from the fitted value {fitted[name]!r}" for name, value in changed]
            cause = ", and ".join(changes) or "the input params differ from the fitted ones"
            raise RefitError(f"{encoding.name}: {cause}; restore the fitted value, or fit again") from None

    def for_schema(self, schema: Schema) -> "Model":
        """Return the model whose outputs are arrays for the inputs that are arrays in `schema`."""
        parts, fitted = (part for part in self.parts if part.follows_input_shape), self.state.schema
        with prefix_errors(self.encoding.name):
            names = tuple({name: None for part in parts for name in list_reshaped_inputs(part.inputs, fitted, schema)})
        if names and names not in self._reshaped_models:
            replaced = {fitted[name] for name in names if name in fitted}
            fields = (*(field for field in fitted.fields if field not in replaced), *(schema[name] for name in names))
            self._reshaped_models[names] = Model(self.encoding, replace(self.state, schema=Schema(fields)))
        return self._reshaped_models[names] if names else self

    @cached_property
    def column_names(self) -> list[str]:
        """The names of the columns that `transform` adds."""
        return [name for output in self.outputs for name in output.get_column_names()]

    @cached_property
    def inputs(self) -> list[str]:
        """The columns that a new row must have."""
        inputs = RequiredInputs.union(feature.kernel.required_inputs for feature in self.features)
        return self.state.schema.expand_interactions(inputs.columns)

    @cached_property
    def in_memory(self) -> "Model":
        """The model with its distributed tables collected, as scoring without Spark requires."""
        has_remote_vectors = any(isinstance(table, RemoteEmbeddingTable) for table in self.state.tables.values())
        if not (has_remote_vectors or any(feature.kernel.required_inputs.joins for feature in self.features)):
            return self
        remote_types = DistributedTable, RemoteEmbeddingTable
        tables = {name: t.collect() if isinstance(t, remote_types) else t for name, t in self.state.tables.items()}
        return Model(self.encoding, replace(self.state, tables=tables))

    def __repr__(self) -> str:
        return f"Model({self.encoding.name}({self.encoding.format_params()}), fitted)"

    def _repr_html_(self) -> str:
        return render_html(self.encoding.name, self.parts, self.features_by_part, self.outputs)

    def __reduce__(self) -> tuple[Any, ...]:
        # The state is smaller than the features, and a custom formula may be a lambda.
        return Model, (self.encoding, replace(self.in_memory.state, resolver=PathResolver()))

    def featureNames(self, portable: bool = False) -> list[str]:
        """Return one name for each column of `matrix`.

        Parameters
        ----------
        portable : bool, default False
            Whether to restrict the names to letters, digits and `_`, which XGBoost, LightGBM and Delta accept.

        Returns
        -------
        list of str
            The unique names, in column order.
        """
        names = [name for output in self.outputs for name in output.get_feature_names()]
        return sanitize_names(names) if portable else deduplicate_names(names)

    def shapes(self) -> dict[str, tuple[int, ...]]:
        """Return the tensor shape of each image output.

        Returns
        -------
        dict of str to tuple of int
            The shapes by output column name. Values are stored in row-major order.
        """
        return {output.name: output.shape for output in self.outputs if output.shape}

    def levels(self, column: str) -> pd.DataFrame:
        """Return the levels of an input column with their encoded values.

        Parameters
        ----------
        column : str
            The name of the input column.

        Returns
        -------
        pandas.DataFrame
            One row per `level`, most frequent first, with its count `rows`, whether it is `rare`, and its values.
        """
        merged, *frames = (values.describe_levels() for values in self._get_level_values(column, "levels", LevelValues))
        for number, frame in enumerate(frames, 2):
            merged = merged.merge(frame.drop(columns=["rows", "rare"]), "left", "level", suffixes=("", f"_{number}"))
        return merged

    def explain(self) -> pd.DataFrame:
        """Return the encoders that each column received, and the reason.

        Returns
        -------
        pandas.DataFrame
            One row per `column`, with its inferred type `holds`, its `encoders`, and the reason `why`.
        """
        return explain_selection(self.encoding, self.state)

    def jobFile(self, **keys: Any) -> str:
        """Return a job file that lists the encoders of this model.

        Parameters
        ----------
        **keys
            The other entries of the job file, such as `input` and `model`.

        Returns
        -------
        str
            The job file as YAML.
        """
        return format_job_file(self.encoding, keys)

    def table(self, column: str) -> pa.Table:
        """Return the embedding table of an input column.

        Parameters
        ----------
        column : str
            The name of the input column.

        Returns
        -------
        pyarrow.Table
            The columns `key` and `vector`, in the format that `EmbeddingLookup` reads.
        """
        return self._get_level_values(column, "embeddings", Embedding)[0].to_table()

    def neighbours(self, column: str, level: object, count: int = 10) -> pd.DataFrame:
        """Return the other levels whose embedding vectors are nearest to that of `level`.

        Parameters
        ----------
        column : str
            The name of the input column.
        level : object
            The level to search from.
        count : int, default 10
            The maximum number of levels to return.

        Returns
        -------
        pandas.DataFrame
            The levels with their cosine `similarity`, nearest first.
        """
        embedding = self._get_level_values(column, "embeddings", Embedding)[0]
        with prefix_errors(self.encoding.name):
            return embedding.find_neighbors(level, count)

    def history(self) -> pd.DataFrame:
        """Return the training history of the model's network.

        Returns
        -------
        pandas.DataFrame
            One row per `epoch`, with the mean `loss`, the `held_out` loss, and whether its weights were `kept`.
        """
        for feature in self.features:
            if feature.history is not None:
                return feature.history.to_pandas()
        raise CatsparkError(f"{self.encoding.name}: history() requires an encoder that trains a network")

    def _get_level_values[L: LevelValues](self, column: str, noun: str, value_type: type[L]) -> list[L]:
        features = self.in_memory.features
        candidates = [values for f in features for values in f.level_values if isinstance(values, value_type)]
        if not (matches := [values for values in candidates if values.column == column]):
            columns = [values.column for values in candidates]
            hint = suggest_name(column, columns) if columns else f"this encoder produces no {noun}"
            raise CatsparkError(f"{self.encoding.name}: the model has no {noun} for {column!r}; {hint}")
        return matches

    def withParams(self, **params: Any) -> "Model":
        """Return a copy of the model with other param values.

        Parameters
        ----------
        **params
            New values of params that need no new fit, such as `rows`, `outputType` or, for a vocabulary, `inputCol`.

        Returns
        -------
        Model
            A model that shares this model's statistics.

        Raises
        ------
        CatsparkError
            If a value is invalid or requires a new fit.
        """
        explicit_params = self.encoding.get_explicit_params()
        # A job's model is a table, whose parts hold the events.
        if "events" in params and "encoders" in explicit_params:
            events = {"events": params.pop("events")}
            explicit_params["encoders"] = [
                child.validate_params(**child.get_explicit_params() | events) if hasattr(child, "events") else child
                for child in explicit_params["encoders"]
            ]
        return self.with_encoding(self.encoding.validate_params(**explicit_params | params))

    def check_input(self, schema: Schema) -> InputConverter:
        """Raise if the inputs cannot be read as at the fit, and otherwise return their conversions."""
        converter = InputConverter.from_schemas(self.state.schema, schema)
        schema = converter.convert_schema(schema)
        for part in self.parts:
            with prefix_errors(part.name):
                part.check_schema(schema)
                part.check_compatibility(self.state.schema, schema)
        return converter

    def build_plan(self, schema: Schema, scan: Scan, is_fit_frame: bool = False) -> TransformPlan:
        """Return the plan for one frame. `is_fit_frame` means that the frame is the object that `fit` received."""
        converter = self.check_input(schema)
        matchers: dict[tuple[str, str], Matcher | None] = {}

        def create_kernel(feature: Feature) -> Kernel:
            if not (policy := feature.leakage_policy):
                return feature.select_kernel(schema)
            key = (policy.matcher.name, policy.rows)
            if key not in matchers:
                converted_scan = converter.convert_scan(scan)
                matchers[key] = policy.matcher.create_matcher(schema, policy.rows, converted_scan, is_fit_frame)
            return MatchingKernel(policy.kernel, matcher) if (matcher := matchers[key]) else feature.kernel

        with prefix_errors(self.encoding.name):
            kernels = list(map(create_kernel, self.features))
            return TransformPlan(kernels, [output.layout for output in self.outputs], converter)

    def countTrainingRows(self, data: Any) -> int:
        """Count the rows that are recognized as training rows, and so are encoded without their own labels.

        Parameters
        ----------
        data : pandas.DataFrame, pyarrow.Table or dict
            The rows to check. A dict holds one row.

        Returns
        -------
        int
            The number of training rows in `data`.
        """
        frame = LocalDataset(data, self._required_columns, self._map_inputs, self.state.schema)
        return self.count_matches(frame.schema, frame.scan)

    def count_matches(self, schema: Schema, scan: Scan, is_fit_frame: bool = False) -> int:
        """Return the number of training rows in a frame. If encoders disagree, return the smallest count."""
        plan = self.build_plan(schema, scan, is_fit_frame)
        kernels = [kernel for kernel, feature in zip(plan.kernels, self.features) if feature.leakage_policy]
        counts = [MatchCounts(kernel.matcher) for kernel in kernels if isinstance(kernel, MatchingKernel)]
        if not kernels or len(counts) < len(kernels):
            return 0
        statistics = {statistic.name: statistic for statistic in counts}
        with prefix_errors(self.encoding.name):
            tables = plan.converter.convert_scan(scan)(list(statistics.values()))
        return min((table["matched"][0].as_py() for table in tables.values()), default=0)

    def transform[Rows](self, data: Rows) -> Rows:
        """Add the output columns to `data`.

        Parameters
        ----------
        data : pandas.DataFrame, pyarrow.Table or dict
            The rows to encode. A dict holds one row.

        Returns
        -------
        pandas.DataFrame, pyarrow.Table or dict
            A copy of `data`, of the same type, with the columns in `column_names`.
        """
        if cached := self._get_cached_scorer(data, adds_columns=True):
            scorer, batch = cached
            return {**data, **dict(zip(self.column_names, scorer.compute_outputs(batch)))}  # type: ignore[dict-item, return-value]
        model, frame, plan = self._prepare_input(data, adds_columns=True)
        return frame.with_columns(model.column_names, plan.run(frame.read_batch(plan.required_inputs)), plan.layouts)

    def build_inverse(
        self, schema: Schema, inputCols: list[str] | None, outputCols: list[str] | None
    ) -> InverseTransform:
        with prefix_errors(self.encoding.name):
            return InverseTransform.from_outputs(self.in_memory.outputs, schema, inputCols, outputCols)

    def inverseTransform[Rows](
        self, data: Rows, inputCols: list[str] | None = None, outputCols: list[str] | None = None
    ) -> Rows:
        """Convert ordinal codes back to levels.

        Parameters
        ----------
        data : pandas.DataFrame, pyarrow.Table or dict
            The rows that contain the codes.
        inputCols : list of str, optional
            The code columns, one for each encoded column. The default is the model's output columns.
        outputCols : list of str, optional
            The names of the level columns. The default is `<code column>_level`.

        Returns
        -------
        pandas.DataFrame, pyarrow.Table or dict
            A copy of `data` with the level columns. A code that belongs to no single level gives null.
        """
        frame = LocalDataset(data, inputCols or self.column_names)
        inverse = self.build_inverse(frame.schema, inputCols, outputCols)
        return frame.with_columns(inverse.output_names, inverse.run(frame.read_batch(inverse.required_inputs)))

    def build_attribution(self, schema: Schema, count: int, output: str) -> Attribution:
        with prefix_errors(self.encoding.name):
            schema.check_names_unused([output])
            for part, (feature, *_) in zip(self.parts, self.features_by_part):
                if kernel := part.get_attribution_kernel(feature):
                    converter = InputConverter.from_schemas(self.state.schema, schema)
                    part.check_schema(converter.convert_schema(schema))
                    return Attribution(kernel, part.inputs, max(count, 0), converter)
            raise CatsparkError("reasons() requires an anomaly score; use AnomalyScorer")

    def reasons[Rows](self, data: Rows, count: int = 3, outputCol: str = "reasons") -> Rows:
        """Add the names of the columns that contribute most to each row's anomaly score.

        Parameters
        ----------
        data : pandas.DataFrame, pyarrow.Table or dict
            The rows to explain.
        count : int, default 3
            The maximum number of column names per row.
        outputCol : str, default "reasons"
            The name of the added column.

        Returns
        -------
        pandas.DataFrame, pyarrow.Table or dict
            A copy of `data` with a list of column names per row, largest contribution first.
        """
        frame = LocalDataset(data, self._required_columns)
        attribution = self.build_attribution(frame.schema, count, outputCol)
        return frame.with_columns([outputCol], attribution.run(frame.read_batch(attribution.required_inputs)))

    def matrix(self, data: Any) -> Block:
        """Return all features of `data` as one matrix.

        Parameters
        ----------
        data : pandas.DataFrame, pyarrow.Table or dict
            The rows to encode. A dict holds one row.

        Returns
        -------
        numpy.ndarray or scipy.sparse.csr_array
            One column for each name in `featureNames`. It is sparse if an output is a sparse vector, except for the
            automatic selection with `downstream="trees"`.
        """
        if not isinstance(data, Mapping) and are_scalars(self.features):
            model, frame, plan = self._prepare_input(data, adds_columns=False)
            if are_scalars(model.features):  # A scalar input of the fit may be an array now.
                return compute_scalar_matrix(plan, frame.read_batch(plan.required_inputs), model.features)
        return hstack_blocks(self.compute_blocks(data))

    def compute_blocks(self, data: Any) -> list[Block]:
        """Return one block for each of `features`."""
        if cached := self._get_cached_scorer(data, adds_columns=False):
            scorer, batch = cached
            model, blocks = self, scorer.plan.compute_blocks(batch)
        else:
            model, frame, plan = self._prepare_input(data, adds_columns=False)
            with prefix_errors(self.encoding.name):
                reject_ragged_features(model.features)
            blocks = plan.compute_blocks(frame.read_batch(plan.required_inputs))
        return [
            block if keeps_sparse or isinstance(block, np.ndarray) else block.toarray()
            for block, keeps_sparse in zip(blocks, model._keeps_sparse)
        ]

    @cached_property
    def _keeps_sparse(self) -> list[bool]:
        """For each feature, whether `matrix` keeps its block sparse.

        Features selected for trees are dense, because XGBoost reads an absent entry of a SciPy matrix as missing, but
        an absent entry of a Spark vector as 0.
        """
        is_automatic = not {SELECTION_TABLE, FROZEN_PREFIX + SELECTION_TABLE}.isdisjoint(self.state.tables)
        is_for_trees = is_automatic and isinstance(self.encoding, Table) and self.encoding.downstream == "trees"
        shapes = (output.layout.shape for output in self.outputs for _ in output.features)
        return [shape == "sparse" and not is_for_trees for shape in shapes]

    def _prepare_input(self, data: Any, adds_columns: bool) -> tuple["Model", LocalDataset, TransformPlan]:
        """Validate `data` and return it with its model and plan. For a dict, also cache a `RowScorer` for its keys."""
        frame = LocalDataset(data, self._required_columns, self._map_inputs, self.state.schema)
        model = self.for_schema(frame.schema)
        with prefix_errors(self.encoding.name):
            frame.schema.check_names_unused(model.column_names if adds_columns else [])
        plan = attach_event_indexes(model.in_memory.build_plan(frame.schema, frame.scan), index_local_events)
        is_row = isinstance(data, Mapping) and model is self
        if is_row and not (self.state.strategy.is_numbered and self._has_label(data)):
            if len(self._scorers) >= _MAX_CACHED_SCORERS:
                self._scorers.clear()
            if scorer := RowScorer.from_plan(plan, frame.schema):
                self._scorers[(adds_columns, *data)] = scorer
        return model, frame, plan

    def _has_label(self, row: Mapping[str, Any]) -> bool:
        labels = {matcher.cross_fit.label.column.lower() for matcher in self._matchers}
        return not labels.isdisjoint(str(name).lower() for name in row)

    def _get_cached_scorer(self, data: Any, adds_columns: bool) -> tuple[RowScorer, Batch] | None:
        scorer = self._scorers.get((adds_columns, *data)) if isinstance(data, Mapping) else None
        batch = scorer.build_batch(data) if scorer else None
        return (scorer, batch) if scorer and batch else None

    @cached_property
    def _map_inputs(self) -> list[str]:
        return self.encoding.map_inputs

    @cached_property
    def _required_columns(self) -> list[str]:
        """Every column that a transform may read."""
        inputs = [feature.kernel.required_inputs for feature in self.features]
        return RequiredInputs.union([*inputs, *(matcher.required_inputs for matcher in self._matchers)]).columns

    @cached_property
    def _matchers(self) -> list[MatcherFactory]:
        matchers = (feature.leakage_policy.matcher for feature in self.features if feature.leakage_policy)
        return list({id(matcher): matcher for matcher in matchers}.values())
