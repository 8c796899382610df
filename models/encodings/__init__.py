"""One module for each encoder: its params, its statistics and its formula."""

import re

from .anomaly import Anomaly
from .binary import Binary
from .binning import Binning
from .code_count import CodeCount
from .contrast import Contrast
from .convolutional import Convolutional
from .cooccurrence import Cooccurrence
from .count import Count
from .date import Date
from .denoising import Denoising
from .edlt import Edlt
from .embedding_lookup import EmbeddingLookup
from .entity_embedding import EntityEmbedding
from .gel import Gel
from .hashing import Hashing
from .leave_one_out import LeaveOneOut
from .min_hash import MinHash
from .ngram import NGram
from .one_hot import OneHot
from .ordinal import Ordinal
from .quantile import Quantile
from .scaling import Scaling
from .sequence import Sequence
from .similarity import Similarity
from .string import String
from .table import Table
from .target import Target
from .topic import Topic
from .weight_of_evidence import WeightOfEvidence

ENCODINGS = {
    encoding.name: encoding
    for encoding in (
        Anomaly,
        Binary,
        Binning,
        CodeCount,
        Contrast,
        Convolutional,
        Cooccurrence,
        Count,
        Date,
        Denoising,
        Edlt,
        EmbeddingLookup,
        EntityEmbedding,
        Gel,
        Hashing,
        LeaveOneOut,
        MinHash,
        NGram,
        OneHot,
        Ordinal,
        Quantile,
        Scaling,
        Sequence,
        Similarity,
        String,
        Table,
        Target,
        Topic,
        WeightOfEvidence,
    )
}
ENCODER_TYPES = {
    re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name.removesuffix("Encoder")).lower(): name
    for name in ENCODINGS
    if name != Table.name
}
"""The column encoders by their short names, such as `one_hot`."""
