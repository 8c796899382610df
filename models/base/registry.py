"""The registry of encodings, from which saved models, job files and `overrides` resolve names."""

import re

from .encoding import ColumnEncoding, Encoding

ENCODINGS: dict[str, type[Encoding]] = {}
"""The encoding classes by their public names, such as `OneHotEncoder`."""


def register_encoding[E: type[Encoding]](encoding_type: E) -> E:
    ENCODINGS[encoding_type.name] = encoding_type
    return encoding_type


def get_encoder_types() -> dict[str, str]:
    """Return the public name of each column encoder by its short name, such as `one_hot`."""
    names = (name for name, encoding_type in ENCODINGS.items() if issubclass(encoding_type, ColumnEncoding))
    return {re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name.removesuffix("Encoder")).lower(): name for name in names}
