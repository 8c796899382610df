"""The Spark ML base classes. A stage holds params; its encoding holds the logic."""

import os
from copy import copy
from dataclasses import replace
from typing import Any, ClassVar, Self
from uuid import uuid4

import pandas as pd
import pyarrow as pa
from pyspark import ml
from pyspark.ml.param import Params
from pyspark.ml.util import MLReadable, MLWritable
from pyspark.sql import DataFrame
from pyspark.sql.types import ArrayType, StringType, StructField

from ...models.base.dataset import InputDataset
from ...models.base.encoding import ColumnEncoding, Encoding
from ...models.base.fit_state import FitState
from ...models.core.errors import CatsparkError, prefix_errors
from ...models.data.conversion import is_utc
from ...models.data.schema import UNKNOWN_SCHEMA, Schema
from ...models.runtime.drift import compute_drift
from ...models.runtime.fitting import fit
from ...models.runtime.local_dataset import LocalDataset
from ...models.runtime.manifest import Manifest, add_selected_encoders, parse_encoding
from ...models.runtime.model import Model
from ...models.runtime.solving import list_statistics
from ...models.runtime.updating import aggregate_new_rows, refit, update_model
from ...models.statistics.base import group_by_sample
from .execution.dataset import SparkDataset
from .execution.embedding_tables import register_table_view
from .execution.events import register_event_view
from .execution.resolver import SparkPathResolver
from .execution.transform import apply_plan, fuse_for_frame, plan_transform
from .param_docs import add_parameters_section
from .params import declare_params
from .persistence import StageReader, StageWriter
from .transport.columns import OUTPUT_MARKER, SparkColumns, to_struct_fields
from .transport.session_state import get_session_state


class Stage(Params, MLReadable, MLWritable):
    """The base of all stages. It holds the params of `encoding_type` as Spark Params."""

    encoding_type: ClassVar[type[Encoding]]

    def __init_subclass__(cls, encoding: type[Encoding] | None = None, **options: Any) -> None:
        super().__init_subclass__(**options)
        if encoding:
            cls.encoding_type, cls.__doc__ = encoding, add_parameters_section(cls.__doc__, encoding)
            declare_params(cls, encoding, cls._convert_param)

    def __init__(self) -> None:
        self._init_params({})

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.encoding.format_params()}) [{self._fit_status}]"

    @property
    def _fit_status(self) -> str:
        return "not fitted"

    def _init_params(self, params: dict[str, Any]) -> None:
        Params.__init__(self)
        self._setDefault(**{name: copy(field.default) for name, field in self.encoding_type.model_fields.items()})
        self.setParams(**params)

    def _setDefault(self, **defaults: Any) -> Self:
        # Defaults need no check, and checking them would take most of a constructor's time.
        self._defaultParamMap.update({getattr(self, name): value for name, value in defaults.items()})
        return self

    def setParams(self, **params: Any) -> Self:
        """Set several params, and raise `CatsparkError` for an unknown name or an invalid value."""
        if unknown_names := params.keys() - self.encoding_type.model_fields.keys():
            self.encoding_type.validate_params(**dict.fromkeys(unknown_names))
        # Spark would let None through unchecked.
        self.encoding_type.validate_params(**{name: value for name, value in params.items() if value is None})
        return self._set(**params)

    @classmethod
    def _convert_param(cls, name: str, value: Any) -> Any:
        if name == "events" and isinstance(value, DataFrame):
            return register_event_view(value)
        if name == "tables" and isinstance(value, list | tuple):
            value = list(map(register_table_view, value))
        if name == "overrides" and isinstance(value, dict):
            value = {column: _to_override(override) for column, override in value.items()}
        if name != "encoders":
            return getattr(cls.encoding_type.validate_params(**{name: value}), name)
        children = list(value) if isinstance(value, list | tuple) else [None]
        for child in children:
            is_part = isinstance(child, Stage) and issubclass(child.encoding_type, ColumnEncoding)
            if not is_part or isinstance(child, EncoderModel):
                received = value if child is None else child
                raise CatsparkError(
                    f"TableEncoder: encoders takes a list of unfitted column encoders, not {received!r}"
                )
        return children

    def _get_children(self) -> list["Stage"]:
        return self.getOrDefault("encoders") if self.hasParam("encoders") else []

    def copy(self, extra: Any = None) -> Self:
        duplicate = Params.copy(self, extra)
        children = [child.copy(extra) for child in duplicate._get_children()]
        return duplicate._set(encoders=children) if children else duplicate

    @classmethod
    def _get_class_name(cls) -> str:
        return f"catspark.{cls.encoding_type.name}" + "Model" * issubclass(cls, ml.Model)

    def to_manifest(self) -> Manifest:
        """Return the class, uid and params that were set, as they are saved."""
        params = {param.name: value for param, value in self._paramMap.items()}
        if "encoders" in params:
            params["encoders"] = [child.to_manifest() for child in self._get_children()]
        return {"class": self._get_class_name(), "uid": self.uid, "paramMap": params}

    @classmethod
    def from_manifest(cls, manifest: Manifest) -> Self:
        params = dict(manifest["paramMap"])
        if "encoders" in params:
            stage_types = {stage._get_class_name(): stage for stage in _list_stage_types(Stage)}
            params["encoders"] = [stage_types[child["class"]].from_manifest(child) for child in params["encoders"]]
        return cls()._resetUid(manifest["uid"]).setParams(**params)

    @property
    def encoding(self) -> Encoding:
        return parse_encoding(self.to_manifest())

    @property
    def tags(self) -> frozenset[str]:
        """Names for the ways in which this stage, with these params, departs from the contract."""
        return self.encoding.tags

    def _to_dataset(self, frame: DataFrame | pd.DataFrame | pa.Table) -> InputDataset:
        if isinstance(frame, pd.DataFrame | pa.Table):
            return LocalDataset.from_all_columns(frame, self.encoding.map_inputs)
        if frame.isStreaming:
            raise CatsparkError(f"{self.encoding_type.name}: a stream cannot be fitted; fit on a batch frame")
        return SparkDataset(frame)

    def _get_state(self) -> FitState | None:
        """Return the tables that are saved beside the params, if any."""
        return None

    def write(self) -> StageWriter:
        return StageWriter(self.to_manifest(), self._get_state())

    @classmethod
    def read(cls) -> StageReader:
        return StageReader(cls._get_class_name(), cls._restore)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Load a stage of this class from `path`."""
        return cls.read().load(path)

    @classmethod
    def _restore(cls, manifest: Manifest, state: FitState | None) -> Self:
        return cls.from_manifest(manifest)


def _list_stage_types(base: type[Stage]) -> list[type[Stage]]:
    subclasses = [stage for subclass in base.__subclasses__() for stage in _list_stage_types(subclass)]
    return [base, *subclasses] if "encoding_type" in vars(base) else subclasses


def _to_override(override: Any) -> Any:
    """Return `override` with each stage in it replaced by its type and params."""
    if isinstance(override, Stage):
        return {"type": override.encoding_type.name, **override.to_manifest()["paramMap"]}
    return list(map(_to_override, override)) if isinstance(override, list) else override


class EncoderTransformer(Stage, ml.Transformer):
    """A stage that needs no fit."""

    _cached_model: tuple[Manifest, Model] | None = None
    _fit_id = ""

    @property
    def _fit_status(self) -> str:
        return "needs no fit"

    def _is_fit_frame(self, frame: DataFrame) -> bool:
        return get_session_state(frame.sparkSession).fitted_frames.get(self._fit_id) is frame

    def _get_state(self) -> FitState:
        return self.local.state

    def _build_model(self, encoding: Encoding) -> Model:
        """Return the model for the current params, reusing any pretrained tables that were read before."""
        earlier = self._cached_model[1].state if self._cached_model else FitState(UNKNOWN_SCHEMA)
        return Model.from_statistics(encoding, FitState(earlier.schema, resolver=SparkPathResolver()), earlier.tables)

    @classmethod
    def from_model(cls, manifest: Manifest, model: Model) -> Self:
        stage = cls.from_manifest(manifest)
        stage._cached_model = stage.to_manifest(), model
        return stage

    @classmethod
    def _restore(cls, manifest: Manifest, state: FitState | None) -> Self:
        assert state
        return cls.from_model(manifest, Model(parse_encoding(manifest), state))

    @property
    def local(self) -> Model:
        """The same model without Spark, for pandas frames, Arrow tables and dicts."""
        manifest = self.to_manifest()
        if self._cached_model is None or self._cached_model[0] != manifest:
            self._cached_model = manifest, self._build_model(parse_encoding(manifest))
        return self._cached_model[1]

    def _repr_html_(self) -> str:
        return self.local._repr_html_()

    def featureNames(self, portable: bool = False) -> list[str]:
        """Return the name of each output number. `portable` names are valid in XGBoost, LightGBM and Delta."""
        return self.local.featureNames(portable)

    def shapes(self) -> dict[str, tuple[int, ...]]:
        """Return the tensor shape of each output that is an image."""
        return self.local.shapes()

    def explainPlan(self, frame: DataFrame) -> str:
        """Return the routes by which a fit on `frame` and a transform of it run, each with its reason."""
        data = SparkDataset(frame)
        model = self.local.for_schema(data.schema)
        plan = model.build_plan(data.schema, data.scan, self._is_fit_frame(frame))
        routes = {"transform": plan_transform(fuse_for_frame(frame, plan, to_struct_fields(model.outputs)))[0]}
        statistics = [] if frame.isStreaming else list_statistics(model.parts, model.state)
        statistics = group_by_sample(statistics)[None]  # A sample always takes the UDF.
        if statistics and all(name in data.schema for item in statistics for name in item.required_inputs.columns):
            routes = {"fit": data.plan_scan(statistics)[0]} | routes
        return "\n".join(f"{phase}: {route.name} ({route.reason})" for phase, route in routes.items())

    def _transform(self, frame: DataFrame) -> DataFrame:
        data = SparkDataset(frame)
        model = self.local.for_schema(data.schema)
        with prefix_errors(model.encoding.name):
            data.schema.check_names_unused(model.column_names)
        plan = model.build_plan(data.schema, data.scan, self._is_fit_frame(frame))
        if not self.local.state.schema.fields:
            self._record_time_zones(data.schema)
        if (reshaped := self.local.for_schema(data.schema)) is not self.local:
            # Without a fit on an input, only a transform shows that it is an array, which `featureNames` must know.
            self._cached_model = self.to_manifest(), reshaped
        return apply_plan(frame, plan, to_struct_fields(model.outputs))

    def _record_time_zones(self, schema: Schema) -> None:
        """Record the time zones of a transform, so that a stage without a fit later rejects times that lack one."""
        model = self.local
        fields = map(schema.__getitem__, schema.expand_interactions(model.inputs))
        if zoned := tuple(field for field in fields if not is_utc(field.time_zone)):
            self._cached_model = self.to_manifest(), Model(model.encoding, replace(model.state, schema=Schema(zoned)))


class EncoderModel(EncoderTransformer, ml.Model):
    """The result of a fit."""

    @property
    def _fit_status(self) -> str:
        return "fitted" if self._cached_model else "not fitted"

    def _build_model(self, encoding: Encoding) -> Model:
        if self._cached_model is None:
            raise CatsparkError(f"{type(self).__name__} is not fitted; get one from fit() or load()")
        return self._cached_model[1].with_encoding(encoding)

    def levels(self, column: str) -> pd.DataFrame:
        """Return each `level` of `column`, most frequent first, with its `rows`, `rare` flag and encoded values."""
        return self.local.levels(column)

    def countTrainingRows(self, frame: DataFrame | pd.DataFrame | pa.Table) -> int:
        """Return how many rows of `frame` match training rows, and so are encoded without their own labels."""
        if isinstance(frame, pd.DataFrame | pa.Table):
            return self.local.countTrainingRows(frame)
        data = self._to_dataset(frame)
        return self.local.count_matches(data.schema, data.scan, self._is_fit_frame(frame))

    def update(self, frame: DataFrame, keepLayout: bool = True) -> Self:
        """Return a new model that also counts the rows of `frame`. `keepLayout=False` recomputes the output layout."""
        new_tables = aggregate_new_rows(self.local, self._to_dataset(frame))
        return self.from_fit(self.to_manifest(), update_model(self.local, new_tables, keepLayout), frame)

    def refit(self, frame: DataFrame) -> Self:
        """Return a new model of `frame` alone, with this one's codes, widths, edges, axes and layouts."""
        return self.from_fit(self.to_manifest(), refit(self.local, self._to_dataset(frame)), frame)

    def check(self, frame: DataFrame) -> pd.DataFrame:
        """Return, for each input, the share of `unseen` values in `frame` and its `shift` from the fitted data."""
        data = self._to_dataset(frame)
        model = self.local.for_schema(data.schema)
        scan = model.check_input(data.schema).convert_scan(data.scan)
        return compute_drift(model, None, data.schema, scan).to_frame()

    @classmethod
    def from_fit(cls, manifest: Manifest, model: Model, frame: DataFrame) -> Self:
        stage = cls.from_model(manifest, model)
        if isinstance(frame, DataFrame):
            stage._fit_id = uuid4().hex
            get_session_state(frame.sparkSession).fitted_frames[stage._fit_id] = frame
        return stage


class VocabularyModel(EncoderModel):
    """A model whose levels can be given instead of fitted."""

    @classmethod
    def fromVocabulary(cls, vocabulary: Any, **params: Any) -> Self:
        """Return a model without a fit. `vocabulary` is a list of levels, a file, or a dict of these by input."""
        manifest = cls().setParams(vocabulary=vocabulary, **params).to_manifest()
        encoding, state = parse_encoding(manifest), FitState(UNKNOWN_SCHEMA, resolver=SparkPathResolver())
        if list_statistics(encoding.get_parts(), state):
            raise CatsparkError(f"{encoding.name}: vocabulary must give the levels of every input; extend it, or fit")
        return cls.from_model(manifest, Model.from_statistics(encoding, state))


class CodeModel(EncoderModel):
    """A model whose outputs are codes."""

    def inverseTransform(
        self, frame: DataFrame, inputCols: list[str] | None = None, outputCols: list[str] | None = None
    ) -> DataFrame:
        """Return `frame` with the level of each code as text, by default in `<code column>_level`."""
        schema = SparkColumns(frame.schema).schema
        inverse = self.local.build_inverse(schema, inputCols, outputCols)
        types = (ArrayType(StringType()) if schema[name].kind == "array" else StringType() for name in inverse.columns)
        fields = [StructField(*pair, metadata={OUTPUT_MARKER: True}) for pair in zip(inverse.output_names, types)]
        return apply_plan(frame, inverse, fields)


class TrainedModel(EncoderModel):
    """A model that may have trained a network."""

    def history(self) -> pd.DataFrame:
        """Return each `epoch` with its mean `loss`, its `held_out` loss, and whether its weights were `kept`."""
        return self.local.history()


class EmbeddingModel(TrainedModel):
    """A model that may hold embedding tables."""

    def table(self, column: str) -> pa.Table:
        """Return the embeddings of `column` as `key` and `vector`, the form that `EmbeddingLookup` accepts."""
        return self.local.table(column)

    def neighbours(self, column: str, level: object, count: int = 10) -> pd.DataFrame:
        """Return the `count` levels whose vectors are nearest to that of `level`, with their cosine `similarity`."""
        return self.local.neighbours(column, level, count)


class Encoder[M: EncoderModel](Stage, ml.Estimator[M]):
    """A stage that learns from data. Its model takes over its uid, so that one param map serves both."""

    model_type: ClassVar[type[EncoderModel]]

    def __init_subclass__(cls, model: type[EncoderModel] | None = None, **options: Any) -> None:
        super().__init_subclass__(encoding=model.encoding_type if model else None, **options)
        if model:
            cls.model_type = model

    def _fit(self, frame: DataFrame) -> M:
        model = fit(self.encoding, self._to_dataset(frame))
        return self.model_type.from_fit(add_selected_encoders(self.to_manifest(), model.encoding), model, frame)  # type: ignore[return-value]
