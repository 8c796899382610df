"""The encoding of `DenoisingEncoder`, which embeds each row with a denoising autoencoder."""

from dataclasses import replace
from functools import partial

from pydantic import PositiveInt

from ..algorithms.neural.examples import RowInputBuilder
from ..base.feature import Feature
from ..base.fit_state import FitState
from ..base.params import Dim, define_param
from ..base.registry import register_encoding
from .scaling import Scaling
from .slotted import NetworkInputs, SlottedEncoding


@register_encoding
class Denoising(SlottedEncoding):
    name = "DenoisingEncoder"
    kind = "denoised"

    dim: Dim = 32
    hiddenUnits: list[PositiveInt] = define_param([128], "The number of units in each dense layer.")
    noise: float = define_param(0.15, "The fraction of each row's columns that is masked in training.", ge=0, lt=1)

    def build_inputs(self, state: FitState) -> NetworkInputs:
        from ..algorithms.neural.denoising import DenoisingNetwork

        index_kernels, values = self.build_index_kernels(state, check_range=False)
        columns, scaling = self.get_numeric_inputs(state.schema), Scaling(method="rank", flagMissing=False)
        rank_kernels = [scaling.feature(column, state).kernel for column in columns]
        counts = [level_values.vocabulary.get_counts() for level_values in values]
        positions = list(map(self.inputs.index, columns))
        factory = partial(DenoisingNetwork, counts, positions, self.hiddenUnits, self.dim, self.noise)
        return RowInputBuilder(index_kernels, rank_kernels), factory, values

    def features(self, state: FitState) -> list[Feature]:
        feature = self.create_network_feature(state, 0, self.dim)
        return [replace(feature, is_float32=True, element_names=range(self.dim))]
