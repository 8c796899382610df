"""The Spark-independent part of catspark: statistics, encodings, fitted models, persistence and local scoring."""

from .core.errors import CatsparkError
from .runtime.loading import load
from .runtime.model import Model

__all__ = ["CatsparkError", "Model", "load"]
