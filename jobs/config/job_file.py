"""The schema of the job file, and its loading with command-line overrides."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, NonNegativeFloat, ValidationError, model_validator

from ...models.base.params import Name
from ...models.base.registry import get_encoder_types
from ...models.core.errors import CatsparkError, prefix_errors, suggest_name
from ...models.core.filesystem import to_local_path
from ...models.encodings import ENCODINGS, Table
from ...models.matching.training_rows import RowMode
from ...models.runtime.manifest import Manifest, build_manifest, parse_encoding

StringList = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
Limit = NonNegativeFloat | dict[str, NonNegativeFloat]
"""One limit for all columns, or one for each named column."""
_KEY_ALIASES = {"columns": "inputCols", "label": "labelCol", "id": "idCols", "weight": "weightCol"}


def _fold_key(key: object) -> str:
    return re.sub(r"[_\- ]", "", str(key)).lower()


def normalize_key(name: object, names: Iterable[str], noun: str = "key") -> str:
    """Return the element of `names` that matches `name`, ignoring case, underscores, hyphens and spaces."""
    names_by_key = {_fold_key(choice): choice for choice in names}
    if _fold_key(name) not in names_by_key:
        raise CatsparkError(f"unknown {noun} {name!r}; {suggest_name(str(name), names_by_key.values())}")
    return names_by_key[_fold_key(name)]


def _normalize_keys(values: Mapping[str, Any], names: Iterable[str], aliases: Mapping[str, str]) -> dict[str, Any]:
    """Return `values` with canonical keys. Of two spellings of a key, the later wins, as `--set` requires."""
    names = list(names)
    names += [key for key, name in aliases.items() if name in names]
    return {aliases.get(name := normalize_key(key, names), name): value for key, value in values.items()}


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _normalize_fields(cls, values: Any) -> Any:
        if isinstance(values, str) and "path" in cls.model_fields:
            return {"path": values}
        return _normalize_keys(values, cls.model_fields, {"delimiter": "sep"}) if isinstance(values, dict) else values


class Location(Section):
    path: Name | None = None
    table: Name | None = None
    options: dict[str, str] = {}

    @model_validator(mode="after")
    def _check_path_or_table(self) -> "Location":
        if (self.path is None) == (self.table is None):
            raise CatsparkError("set exactly one of path and table")
        return self

    def __str__(self) -> str:
        return self.path or f"table {self.table}"


class Input(Location):
    format: Literal["parquet", "delta", "csv", "json", "orc", "avro"] | None = None
    version: int | None = Field(default=None, ge=0)
    where: Name | None = None
    missing: StringList | None = None
    columns: StringList | None = None


class Output(Location):
    format: Literal["parquet", "delta", "csv"] | None = None
    mode: Literal["overwrite", "append"] = "overwrite"
    partitionBy: StringList = []
    replaceWhere: Name | None = None


class Features(Section):
    column: Name = "features"
    numeric: StringList = []
    outputType: Literal["vector", "array", "columns"] | None = None


class Apply(Section):
    input: Input
    output: Output | None = None
    modelVersion: int | None = Field(default=None, ge=1)
    before: Name | None = None
    rows: RowMode | None = None
    events: Input | None = None


class Update(Section):
    input: Input | None = None
    rows: Literal["auto", "new"] = "auto"


class Rollback(Section):
    to: int | None = Field(default=None, ge=1)


class Check(Section):
    minRows: int = Field(default=1, ge=0)
    maxUnseen: Limit = {}
    maxMissing: Limit = {}
    maxShift: Limit = {}
    maxLabelShift: Limit = {}


class Explain(Section):
    output: Name | None = None


class Compare(Section):
    rows: int = Field(default=10_000, ge=20, le=1_000_000)
    folds: int = Field(default=5, ge=2, le=20)
    output: Name | None = None


class Report(Section):
    output: Name = "report.html"
    input: Input | None = None
    comparison: Name | None = None


class Job(Section):
    input: Input | None = None
    keep: StringList | None = None
    encoders: list[dict[str, Any]] = []
    features: Features | None = None
    model: Name | None = None
    output: Output | None = None
    apply: Apply | None = None
    update: Update = Update()
    rollback: Rollback = Rollback()
    check: Check = Check()
    explain: Explain = Explain()
    compare: Compare = Compare()
    report: Report = Report()
    batch: Name | None = None
    keepLayout: bool = False
    spark: dict[str, str] = {}
    shared: dict[str, Any] = {}
    """The top-level keys that are params of TableEncoder."""

    @model_validator(mode="before")
    @classmethod
    def _normalize_fields(cls, values: Any) -> Any:
        job_keys = cls.model_fields.keys() - {"shared"}
        values = _normalize_keys(values, job_keys | Table.model_fields.keys(), _KEY_ALIASES)
        shared = {key: value for key, value in values.items() if key not in job_keys}
        return {key: value for key, value in values.items() if key in job_keys} | {"shared": shared}

    def to_manifest(self) -> Manifest:
        """Return the manifest of the TableEncoder that this job configures."""
        params = dict(self.shared)
        if not self.encoders and not self.features:
            params = {"outputCol": Features().column} | params
        if features := self.features:
            params |= {"outputCol": features.column, "numericCols": features.numeric or None}
            params |= {"outputType": features.outputType} if features.outputType else {}
        children = []
        for index, encoder_keys in enumerate(self.encoders):
            with prefix_errors(f"encoders.{index}"):
                children.append(_build_encoder_manifest(index, encoder_keys))
        return _build_valid_manifest(Table.name, "job", params | {"encoders": children})


def _build_encoder_manifest(index: int, encoder_keys: dict[str, Any]) -> Manifest:
    params = {key: value for key, value in encoder_keys.items() if _fold_key(key) != "type"}
    type_names = [value for key, value in encoder_keys.items() if key not in params]
    encoder_types = get_encoder_types()
    if not type_names:
        raise CatsparkError(f"type is missing; {suggest_name('', encoder_types)}")
    name = encoder_types[normalize_key(re.sub(r"(?i)_?encoder$", "", str(type_names[-1])), encoder_types, "type")]
    return _build_valid_manifest(name, str(index), _normalize_keys(params, ENCODINGS[name].model_fields, _KEY_ALIASES))


def _build_valid_manifest(name: str, uid: str, params: dict[str, Any]) -> Manifest:
    params = params | {key: [value] for key, value in params.items() if key.endswith("Cols") and isinstance(value, str)}
    parse_encoding(manifest := build_manifest(name, uid, params))
    return manifest


class _TextLoader(yaml.SafeLoader):
    """A loader that keeps all scalars but null as text. YAML would parse the level `no` as false, and 01234 as 668."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value!r} is a duplicate key", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _parse_yaml(text: str | bytes) -> Any:
    try:
        return yaml.load(text, _TextLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise CatsparkError(f"line {line} is not valid YAML: {error.problem}") from None
    except yaml.YAMLError:
        raise CatsparkError("the file is not UTF-8 text; pass a YAML job file") from None


def _apply_override(values: Any, keys: list[str], value: Any) -> Any:
    if not keys:
        return value
    key, *rest = keys
    if isinstance(values, list):
        if not key.isdecimal() or int(key) >= len(values):
            raise CatsparkError(f"{key!r} is not an index in a list of {len(values)} items; indices start at 0")
        return [_apply_override(item, rest, value) if index == int(key) else item for index, item in enumerate(values)]
    values = {"path": values} if isinstance(values, str) else dict(values or {})
    key = next((known for known in values if _fold_key(known) == _fold_key(key)), key)
    if _fold_key(key) in ("spark", "options") and rest:
        rest = [".".join(rest)]  # The keys in these sections contain dots.
    return values | {key: _apply_override(values.get(key), rest, value)}


def _read_bytes(path: str) -> bytes:
    if local := to_local_path(path):
        return Path(local).read_bytes()
    from .remote_job_file import read_remote_file  # Errors in a local file should not wait for pyspark.

    return read_remote_file(path)


def read_job(path: str | None, overrides: Sequence[str] = (), flags: Mapping[str, Any] = {}) -> Job:
    """Load and validate a job. `flags`, by dotted key, take precedence over the file, and `overrides` over both."""
    with prefix_errors(path or ""):
        try:
            values = _parse_yaml(_read_bytes(path)) if path else {}
        except OSError as error:
            raise CatsparkError(f"cannot read the job file ({error.strerror}); check the path") from None
        if not isinstance(values, dict):
            raise CatsparkError("a job file is a YAML mapping with keys such as input, encoders, model and output")
    for key, value in flags.items():
        values = _apply_override(values, key.split("."), value)
    for override in overrides:
        with prefix_errors(f"--set {override}"):
            key, equals, text = override.partition("=")
            if not equals:
                raise CatsparkError("expected key=value")
            value = _parse_yaml(text) if text.startswith(("[", "{")) or text == "null" else text
            values = _apply_override(values, key.split("."), value)
    with prefix_errors(path or "the command line"):
        job = parse_section(Job, values)
        job.to_manifest()
    return job


def parse_section[T](section_type: type[T], values: Any) -> T:
    try:
        return section_type.model_validate(values)  # type: ignore[attr-defined]
    except ValidationError as error:
        details = error.errors()[0]
        key, problem = ".".join(map(str, details["loc"])), details["msg"].removeprefix("Value error, ")
        if details["type"] == "missing":
            raise CatsparkError(f"{key} is missing; add it") from None
        if problem.startswith("Input "):
            expected = problem.removeprefix("Input ").split(" or instance of")[0]
            problem = f"got {details['input']!r}, but the value {expected}"
        raise CatsparkError(f"{key}: {problem}" if key else problem) from None
