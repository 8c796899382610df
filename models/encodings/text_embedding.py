"""The encoding of `TextEmbeddingEncoder`, which applies a pretrained language model and, optionally, PCA."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa

from ..algorithms.text.language_model import LanguageModel, LanguageModelKernel
from ..algorithms.text.model_archive import ARCHIVE_TABLES, create_archive_tables
from ..base.encoding import ColumnEncoding
from ..base.feature import Feature
from ..base.fit_state import FitState
from ..base.params import NO_REFIT, Dim, HasDevice, Name, define_param
from ..base.registry import register_encoding
from ..base.solver import Solver
from ..core.arrays import to_list_array, to_matrix
from ..core.errors import CatsparkError, require_module
from ..core.hashing import compute_digest
from ..core.linalg import compute_eigenvectors, get_canonical_signs, pad_columns
from ..data.batch import Batch, RequiredInputs
from ..data.schema import Schema
from ..statistics.base import LevelCounts, Statistic

_MAX_SAMPLE_TEXTS = 5000


@dataclass(frozen=True)
class TextSample(Statistic):
    """The distinct non-null texts with the lowest keys, with the columns of `LevelCounts`."""

    column: str

    max_pending_summaries = 4

    @property
    def name(self) -> str:
        return f"texts/{self.column}"

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns(values=[self.column])

    def summarize(self, batch: Batch) -> pa.Table:
        return self._keep_lowest_keys(LevelCounts(self.column).summarize(batch).drop_null())

    def merge(self, parts: pa.Table) -> pa.Table:
        return self._keep_lowest_keys(super().merge(parts)) if len(parts) else parts

    def _keep_lowest_keys(self, counts: pa.Table) -> pa.Table:
        return counts.take(np.argsort(counts["key"].to_numpy())[:_MAX_SAMPLE_TEXTS])


@register_encoding
class TextEmbedding(ColumnEncoding, HasDevice):
    name = "TextEmbeddingEncoder"
    kind = "text"

    model: Name = define_param(
        "sentence-transformers/all-MiniLM-L6-v2", "The Hugging Face Hub name or the directory of the language model."
    )
    revision: Name | None = define_param(None, "The branch, tag or commit of a hub model; the default is the latest.")
    prefix: Name | None = define_param(None, "The text that precedes each value, such as 'query: ' for E5 models.")
    dim: Dim | None = define_param(None, "The number of principal components; by default the model's whole vector.")
    halfPrecision: bool = define_param(False, "Whether a GPU runs the model in float16.", NO_REFIT)

    @property
    def tags(self) -> frozenset[str]:
        return super().tags | {"batch rounding"}

    def check_schema(self, schema: Schema) -> None:
        require_module("sentence_transformers", "text")
        super().check_schema(schema)

    def get_count_statistic(self, column: str, schema: Schema) -> None:
        return None

    def statistics(self, state: FitState) -> list[Statistic]:
        return [TextSample(column) for column in self.inputs] if self.dim else []

    def solve(self, solver: Solver) -> None:
        create_tables = partial(create_archive_tables, self.model, self.revision, solver.state.resolver)
        solver.add_tables(self._archive_prefix, ARCHIVE_TABLES, create_tables)
        for column in self.inputs if self.dim else ():
            solver.add_table(self._get_projection_name(column), partial(self._fit_projection, column, solver.state))

    def features(self, state: FitState) -> list[Feature]:
        model, features = self._build_language_model(state), []
        for column in self.inputs:
            projection = to_matrix(state.get_table(self._get_projection_name(column))["axes"]) if self.dim else None
            kernel, width = LanguageModelKernel(column, model, projection), self.dim or model.width
            features.append(Feature(column, kernel, width, is_float32=True, element_names=range(width)))
        return features

    def get_pinned_revision(self, state: FitState) -> str | None:
        return state.get_table(f"{self._archive_prefix}/description")["revision"][0].as_py() or None

    @property
    def _archive_prefix(self) -> str:
        return f"language-model/{compute_digest(self.model, self.revision)}"

    def _get_projection_name(self, column: str) -> str:
        return f"components/{self.compute_signature([column])}"

    def _build_language_model(self, state: FitState) -> LanguageModel:
        archive, description = (state.get_table(f"{self._archive_prefix}/{name}") for name in ARCHIVE_TABLES)
        digest, width = description["digest"][0].as_py(), description["width"][0].as_py()
        return LanguageModel(to_matrix(archive["vector"]), digest, width, self.prefix, self.device, self.halfPrecision)

    def _fit_projection(self, column: str, state: FitState) -> pa.Table:
        """Return the mean and the leading principal axes of the vectors of the sampled texts."""
        from ..algorithms.neural.devices import has_gpu

        model = self._build_language_model(state)
        if not self.dim or self.dim > model.width:
            raise CatsparkError(f"dim is {self.dim}, but the model's vectors are {model.width} wide; lower it")
        # This runs on the driver, which may lack the GPUs of the executors.
        model = model if has_gpu() else replace(model, device="auto")
        vectors = model.embed_texts(state[TextSample(column)]["level"].to_pylist(), ()).astype(float)
        mean = vectors.sum(axis=0) / max(len(vectors), 1)
        axes = compute_eigenvectors((vectors - mean).T @ (vectors - mean), self.dim, np.square(vectors).sum())[1]
        axes = pad_columns(axes * get_canonical_signs(axes), self.dim)
        return pa.table({"axes": to_list_array(np.column_stack([mean, axes]))})
