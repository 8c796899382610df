"""The public torch modules and dataset that pass encoded features to users' networks."""

from ..core.errors import require_module

require_module("torch", "torch")

from ..algorithms.neural.convolutional import ImageModule
from .dataset import FeatureDataset
from .inputs import FeatureModule
from .ragged import RaggedTensor

__all__ = ["FeatureDataset", "FeatureModule", "ImageModule", "RaggedTensor"]
