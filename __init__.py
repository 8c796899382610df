"""Categorical columns to model-ready features on Spark.

The stages load on first use, so that `catspark.models` works where pyspark is not installed.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from .encoders import *  # noqa: F403
    from .models import CatsparkError as CatsparkError
else:  # A type checker would accept any name from a module with __getattr__.

    def __getattr__(name: str) -> Any:
        if name == "CatsparkError":
            return import_module(".models", __name__).CatsparkError
        if name == "__all__" or name[0].isupper():
            encoders = import_module(".encoders", __name__)
            if name == "__all__":
                return [*encoders.__all__, "CatsparkError"]
            if name in encoders.__all__:
                return getattr(encoders, name)
        raise AttributeError(f"module 'catspark' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __getattr__("__all__")
