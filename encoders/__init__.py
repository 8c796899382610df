"""The Spark ML stages."""

from ..models.core.errors import require_module

require_module("pyspark", "spark")

import pyspark

if int(pyspark.__version__.partition(".")[0]) < 4:
    raise ImportError(f"catspark requires Spark 4.0 or later, but pyspark is {pyspark.__version__}; upgrade Spark")

from .aggregate import AggregateEncoder, AggregateEncoderModel
from .anomaly import AnomalyScorer, AnomalyScorerModel
from .binary import BinaryEncoder, BinaryEncoderModel
from .binning import BinningEncoder, BinningEncoderModel
from .code_count import CodeCountEncoder, CodeCountEncoderModel
from .contrast import ContrastEncoder, ContrastEncoderModel
from .convolutional import ConvolutionalEncoder, ConvolutionalEncoderModel
from .cooccurrence import CooccurrenceEncoder, CooccurrenceEncoderModel
from .count import CountEncoder, CountEncoderModel
from .date import DateEncoder
from .denoising import DenoisingEncoder, DenoisingEncoderModel
from .edlt import EDLTEncoder, EDLTEncoderModel
from .embedding_lookup import EmbeddingLookup
from .engine.transport import text_lines  # It registers the reader for embedding files on a cluster.
from .entity_embedding import EntityEmbeddingEncoder, EntityEmbeddingEncoderModel
from .gel import GELEncoder, GELEncoderModel
from .hashing import HashingEncoder
from .leave_one_out import LeaveOneOutEncoder, LeaveOneOutEncoderModel
from .min_hash import MinHashEncoder
from .ngram import NGramEncoder, NGramEncoderModel
from .one_hot import OneHotEncoder, OneHotEncoderModel
from .ordinal import OrdinalEncoder, OrdinalEncoderModel
from .quantile import QuantileEncoder, QuantileEncoderModel
from .scaling import ScalingEncoder, ScalingEncoderModel
from .sequence import SequenceEncoder, SequenceEncoderModel
from .similarity import SimilarityEncoder, SimilarityEncoderModel
from .string import StringEncoder, StringEncoderModel
from .table import TableEncoder, TableEncoderModel
from .target import TargetEncoder, TargetEncoderModel
from .text_embedding import TextEmbeddingEncoder, TextEmbeddingEncoderModel
from .topic import TopicEncoder, TopicEncoderModel
from .weight_of_evidence import WeightOfEvidenceEncoder, WeightOfEvidenceEncoderModel
from .window_aggregate import WindowAggregateEncoder, WindowAggregateEncoderModel

__all__ = sorted(name for name in dir() if name[0].isupper())
