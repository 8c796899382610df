"""The params, kernels and features of encodings that give one value for each item of an array."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from ..core.errors import CatsparkError
from ..core.hashing import to_bucket
from ..core.levels import Levels
from ..data.batch import Batch, RequiredInputs
from ..data.item_lists import ListReader, Padding, is_list_column
from ..data.schema import ATOMIC_KINDS, Schema
from ..matching.row_matcher import TrainingRows
from .feature import Feature
from .kernels import Block
from .params import NO_REFIT, Params, define_param


class HasListParams(Params):
    maxLength: int | None = define_param(
        None, "Keeps only this many items at the end of each array.", NO_REFIT, ge=1, le=100_000
    )
    padding: Padding | None = define_param(
        None, "Fills each array to maxLength with zeros on this side, and adds the output <output>_length.", NO_REFIT
    )


@dataclass(frozen=True)
class ListLengthKernel:
    reader: ListReader

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.reader.required_inputs

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        return self.reader.read_lists(batch).lengths[:, None]


@dataclass(frozen=True)
class ListCodeKernel:
    """Returns the code of each item. Without `padding`, the block is sparse and stores every code, including 0."""

    reader: ListReader
    compute_codes: Callable[[Levels], np.ndarray]
    padding: Padding | None

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.reader.required_inputs

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        lists = self.reader.read_lists(batch)
        codes, width = self.compute_codes(lists.items), self.reader.max_length or lists.lengths.max(initial=1)
        if self.padding:
            return lists.pad_values(codes, width, self.padding)
        positions = np.arange(len(codes)) - np.repeat(lists.offsets[:-1], lists.lengths)
        return csr_array((codes, positions, lists.offsets), shape=(batch.size, width))


def compute_buckets(bucket_count: int, items: Levels) -> np.ndarray:
    return to_bucket(items.keys.view(np.uint64), bucket_count).view(np.int64).take(items.codes)


def add_padding(feature: Feature, reader: ListReader, padding: Padding) -> Feature:
    """Return `feature` as a padded list, with the feature of its length."""
    lengths = Feature(feature.column, ListLengthKernel(reader), is_integer=True)
    return replace(feature, list_format=padding, element_names=range(feature.width), lengths=lengths)


def check_list_schema(inputs: list[str], params: HasListParams, schema: Schema) -> None:
    schema.check_kinds(inputs, (*ATOMIC_KINDS, "array"), "select a struct field, or use NGramEncoder for maps")
    _check_padding(params)


def _check_padding(params: HasListParams) -> None:
    if params.padding and not params.maxLength:
        raise CatsparkError(f"padding={params.padding!r} requires a fixed length; set maxLength")


def list_reshaped_inputs(inputs: list[str], fitted: Schema, schema: Schema) -> list[str]:
    """Return the `inputs` that hold arrays in only one of the two schemas. A column of the null type fits both."""
    typed = (name for name in inputs if name in schema and (schema[name].dtype or schema[name].kind != "text"))
    return [name for name in typed if is_list_column(name, fitted) != is_list_column(name, schema)]


def reject_reshaped_inputs(inputs: list[str], fitted: Schema, schema: Schema) -> None:
    for column in list_reshaped_inputs(inputs, fitted, schema):
        expected = "arrays" if is_list_column(column, fitted) else "atomic values"
        raise CatsparkError(f"column {column!r} holds {schema[column].kind} values; give it {expected}, as before")


def create_list_feature(
    scalar: Feature, params: HasListParams, compute_codes: Callable[[Levels], np.ndarray]
) -> Feature:
    """Return the counterpart of the code feature `scalar` for an array input."""
    _check_padding(params)
    reader = ListReader(scalar.column, params.maxLength)
    feature = replace(scalar, kernel=ListCodeKernel(reader, compute_codes, params.padding), list_format="ragged")
    if params.padding and params.maxLength:
        return add_padding(replace(feature, width=params.maxLength), reader, params.padding)
    return feature
