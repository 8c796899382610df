from ..models.encodings import MinHash
from .engine.stages import EncoderTransformer


class MinHashEncoder(EncoderTransformer, encoding=MinHash):
    """Encodes each value as `dim` minimum hashes of its character n-grams. It needs no fit.

    The share of positions in which two values agree estimates the share of n-grams that they have in common, which
    suits trees but not linear models. A missing or blank value gets zeros. See Cerda and Varoquaux (2020).

    >>> model = MinHashEncoder(inputCol="city").local
    >>> typo, right, other = (model.matrix({"city": city}) for city in ("Amsterdm", "Amsterdam", "Lisbon"))
    >>> bool((typo == right).mean() > (typo == other).mean())
    True
    """
