"""The encoding of `AnomalyScorer`, which scores how improbable a row's combination of levels is."""

from dataclasses import replace
from functools import partial
from typing import Literal

from ..algorithms.neural.encoding import NetworkKernel
from ..algorithms.neural.examples import RowInputBuilder
from ..base.feature import Feature
from ..base.fit_state import FitState
from ..base.kernels import Kernel
from ..base.params import NO_REFIT, Dim, NonNegative, define_param
from ..base.registry import register_encoding
from ..core.errors import CatsparkError
from ..data.schema import Schema
from .slotted import NetworkInputs, SlottedEncoding


@register_encoding
class Anomaly(SlottedEncoding):
    name = "AnomalyScorer"
    kind = "anomaly"

    method: Literal["conditional", "pairwise"] = define_param(
        "conditional", "The model, which predicts each column from the others or scores each pair of columns."
    )
    dim: Dim = define_param(16, "The dimension of each level's embedding.")
    rarity: NonNegative = define_param(0.25, "The weight of a level's negative log frequency in the score.", NO_REFIT)
    byColumn: bool = define_param(False, "Whether to output each column's contribution instead of the sum.", NO_REFIT)

    @property
    def is_assembled(self) -> bool:
        return False

    def check_schema(self, schema: Schema) -> None:
        super().check_schema(schema)
        if self.method == "pairwise" and len(self.inputs) < 2:
            raise CatsparkError("method='pairwise' needs two inputs or more; add one, or use 'conditional'")

    def build_inputs(self, state: FitState) -> NetworkInputs:
        from ..algorithms.neural.anomaly import ConditionalNetwork, PairwiseNetwork

        kernels, values = self.build_index_kernels(state, check_range=True)
        vocabularies = [level_values.vocabulary for level_values in values]
        counts = [vocabulary.get_counts() for vocabulary in vocabularies]
        rare_counts = [max(len(vocabulary) - vocabulary.level_index.kept_count, 1.0) for vocabulary in vocabularies]
        network = PairwiseNetwork if self.method == "pairwise" else ConditionalNetwork
        return RowInputBuilder(kernels, []), partial(network, counts, rare_counts, self.dim, self.rarity), values

    def features(self, state: FitState) -> list[Feature]:
        if self.byColumn:
            return [replace(self.create_network_feature(state, 1, len(self.inputs)), element_names=self.inputs)]
        return [self.create_network_feature(state, 0, 1)]

    def get_attribution_kernel(self, feature: Feature) -> Kernel:
        assert isinstance(feature.kernel, NetworkKernel)
        return replace(feature.kernel, start=1, stop=None)
