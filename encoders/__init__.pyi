# Generated from the param declarations by `make stub`. Do not edit.
# Each setParams narrows that of Stage, and TableEncoder is also a Pipeline.
# mypy: disable-error-code="override, misc"
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self, overload

import pandas as pd
import pyarrow as pa
from pyspark.ml import Pipeline
from pyspark.ml.param import Param
from pyspark.sql import DataFrame

from ..models.algorithms.embeddings.table_source import TableSource
from . import (
    aggregate,
    anomaly,
    binary,
    binning,
    code_count,
    contrast,
    convolutional,
    cooccurrence,
    count,
    date,
    denoising,
    edlt,
    embedding_lookup,
    entity_embedding,
    gel,
    hashing,
    leave_one_out,
    min_hash,
    ngram,
    one_hot,
    ordinal,
    quantile,
    scaling,
    sequence,
    similarity,
    string,
    table,
    target,
    text_embedding,
    topic,
    weight_of_evidence,
    window_aggregate,
)
from .engine.stages import Encoder, EncoderModel, Stage

__all__ = [
    "AggregateEncoder",
    "AggregateEncoderModel",
    "AnomalyScorer",
    "AnomalyScorerModel",
    "BinaryEncoder",
    "BinaryEncoderModel",
    "BinningEncoder",
    "BinningEncoderModel",
    "CodeCountEncoder",
    "CodeCountEncoderModel",
    "ContrastEncoder",
    "ContrastEncoderModel",
    "ConvolutionalEncoder",
    "ConvolutionalEncoderModel",
    "CooccurrenceEncoder",
    "CooccurrenceEncoderModel",
    "CountEncoder",
    "CountEncoderModel",
    "DateEncoder",
    "DenoisingEncoder",
    "DenoisingEncoderModel",
    "EDLTEncoder",
    "EDLTEncoderModel",
    "EmbeddingLookup",
    "EntityEmbeddingEncoder",
    "EntityEmbeddingEncoderModel",
    "GELEncoder",
    "GELEncoderModel",
    "HashingEncoder",
    "LeaveOneOutEncoder",
    "LeaveOneOutEncoderModel",
    "MinHashEncoder",
    "NGramEncoder",
    "NGramEncoderModel",
    "OneHotEncoder",
    "OneHotEncoderModel",
    "OrdinalEncoder",
    "OrdinalEncoderModel",
    "QuantileEncoder",
    "QuantileEncoderModel",
    "ScalingEncoder",
    "ScalingEncoderModel",
    "SequenceEncoder",
    "SequenceEncoderModel",
    "SimilarityEncoder",
    "SimilarityEncoderModel",
    "StringEncoder",
    "StringEncoderModel",
    "TableEncoder",
    "TableEncoderModel",
    "TargetEncoder",
    "TargetEncoderModel",
    "TextEmbeddingEncoder",
    "TextEmbeddingEncoderModel",
    "TopicEncoder",
    "TopicEncoderModel",
    "WeightOfEvidenceEncoder",
    "WeightOfEvidenceEncoderModel",
    "WindowAggregateEncoder",
    "WindowAggregateEncoderModel",
]

type _Dataset = DataFrame | pd.DataFrame | pa.Table

class _Encoder[M: EncoderModel](Encoder[M]):
    @overload
    def fit(self, dataset: _Dataset, params: dict[Param, Any] | None = None) -> M: ...
    @overload
    def fit(self, dataset: _Dataset, params: list[dict[Param, Any]] | tuple[dict[Param, Any]]) -> list[M]: ...

class _AggregateEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    fillValue: Param[Literal["auto", "nan"] | float]
    def getFillValue(self) -> Literal["auto", "nan"] | float:
        """Replaces an undefined statistic, such as the mean of no values. 'auto' gives a finite default."""
    def setFillValue(self, value: Literal["auto", "nan"] | float) -> Self:
        """Replaces an undefined statistic, such as the mean of no values. 'auto' gives a finite default."""
    handleUnseen: Param[Literal["keep", "error"]]
    def getHandleUnseen(self) -> Literal["keep", "error"]:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    def setHandleUnseen(self, value: Literal["keep", "error"]) -> Self:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    minCount: Param[int]
    def getMinCount(self) -> int:
        """Levels with fewer rows than this share the rare index."""
    def setMinCount(self, value: int) -> Self:
        """Levels with fewer rows than this share the rare index."""
    maxLevels: Param[int | None]
    def getMaxLevels(self) -> int | None:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    def setMaxLevels(self, value: int | None) -> Self:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    timeZone: Param[str | None]
    def getTimeZone(self) -> str | None:
        """Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC."""
    def setTimeZone(self, value: str | None) -> Self:
        """Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC."""
    timeFormat: Param[str | None]
    def getTimeFormat(self) -> str | None:
        """Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous."""
    def setTimeFormat(self, value: str | None) -> Self:
        """Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous."""
    timeCol: Param[str | None]
    def getTimeCol(self) -> str | None:
        """The time column; a row is encoded from earlier rows only."""
    def setTimeCol(self, value: str | None) -> Self:
        """The time column; a row is encoded from earlier rows only."""
    gap: Param[float]
    def getGap(self) -> float:
        """The delay until a row is available, in days or in a numeric timeCol's units."""
    def setGap(self, value: float) -> Self:
        """The delay until a row is available, in days or in a numeric timeCol's units."""
    window: Param[float | None]
    def getWindow(self) -> float | None:
        """A row at time t reads only the rows in [t - gap - window, t - gap). The unit is that of gap."""
    def setWindow(self, value: float | None) -> Self:
        """A row at time t reads only the rows in [t - gap - window, t - gap). The unit is that of gap."""
    halfLife: Param[float | None]
    def getHalfLife(self) -> float | None:
        """The age, measured from t - gap, at which a row's weight is halved. The unit is that of gap."""
    def setHalfLife(self, value: float | None) -> Self:
        """The age, measured from t - gap, at which a row's weight is halved. The unit is that of gap."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    valueCols: Param[list[str] | None]
    def getValueCols(self) -> list[str] | None:
        """The columns to aggregate by level."""
    def setValueCols(self, value: list[str] | None) -> Self:
        """The columns to aggregate by level."""
    statistics: Param[Sequence[Literal["mean", "std", "min", "max", "sum", "count", "distinct", "difference", "ratio"]]]
    def getStatistics(
        self,
    ) -> Sequence[Literal["mean", "std", "min", "max", "sum", "count", "distinct", "difference", "ratio"]]:
        """The statistics of each value column; 'difference' and 'ratio' compare a row with the mean."""
    def setStatistics(
        self, value: Sequence[Literal["mean", "std", "min", "max", "sum", "count", "distinct", "difference", "ratio"]]
    ) -> Self:
        """The statistics of each value column; 'difference' and 'ratio' compare a row with the mean."""
    labelCol: Param[str]
    def getLabelCol(self) -> str:
        """Names the label column, which must not be among valueCols."""
    def setLabelCol(self, value: str) -> Self:
        """Names the label column, which must not be among valueCols."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        fillValue: Literal["auto", "nan"] | float = "auto",
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        timeZone: str | None = None,
        timeFormat: str | None = None,
        timeCol: str | None = None,
        gap: float = 0,
        window: float | None = None,
        halfLife: float | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        valueCols: list[str] | None = None,
        statistics: Sequence[
            Literal["mean", "std", "min", "max", "sum", "count", "distinct", "difference", "ratio"]
        ] = ["mean", "std"],
        labelCol: str = "label",
    ) -> Self: ...

class AggregateEncoder(_AggregateEncoderParams, _Encoder[AggregateEncoderModel]):
    r"""Replaces each level with statistics of other columns over its training rows, such as a shop's mean price.

    Null values are ignored. An unseen level gets the mean, deviation and range of all training rows, and a sum and
    counts of 0. With `timeCol`, a row reads only earlier rows. To aggregate the label, use `TargetEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    fillValue : Literal['auto', 'nan'] | float, default 'auto'
        Replaces an undefined statistic, such as the mean of no values. 'auto' gives a finite default.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    timeZone : str | None, default None
        Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC.
    timeFormat : str | None, default None
        Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous.
    timeCol : str | None, default None
        The time column; a row is encoded from earlier rows only.
    gap : float, default 0
        The delay until a row is available, in days or in a numeric timeCol's units. It must be >= 0.
    window : float | None, default None
        A row at time t reads only the rows in [t - gap - window, t - gap). The unit is that of gap.
    halfLife : float | None, default None
        The age, measured from t - gap, at which a row's weight is halved. The unit is that of gap.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    valueCols : list[str] | None, default None
        The columns to aggregate by level.
    statistics : Sequence[Literal['mean', 'std', 'min', 'max', 'sum', 'count', 'distinct', 'difference', 'ratio']], default ['mean', 'std']
        The statistics of each value column; 'difference' and 'ratio' compare a row with the mean.
    labelCol : str, default 'label'
        Names the label column, which must not be among valueCols.

    Examples
    --------
    >>> sales = spark.createDataFrame([("a", 1.0), ("a", 3.0), ("b", 8.0)], ["shop", "price"])
    >>> stage = AggregateEncoder(inputCol="shop", valueCols=["price"], statistics=["mean", "max", "difference"])
    >>> model = stage.fit(sales)
    >>> model.featureNames()
    ['shop_aggregate_price_mean', 'shop_aggregate_price_max', 'shop_aggregate_price_difference']
    >>> model.transform(sales).first().shop_aggregate.toArray().tolist()
    [2.0, 3.0, -1.0]
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        fillValue: Literal["auto", "nan"] | float = "auto",
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        timeZone: str | None = None,
        timeFormat: str | None = None,
        timeCol: str | None = None,
        gap: float = 0,
        window: float | None = None,
        halfLife: float | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        valueCols: list[str] | None = None,
        statistics: Sequence[
            Literal["mean", "std", "min", "max", "sum", "count", "distinct", "difference", "ratio"]
        ] = ["mean", "std"],
        labelCol: str = "label",
    ) -> None: ...

class AggregateEncoderModel(_AggregateEncoderParams, aggregate.AggregateEncoderModel):
    r"""A fitted `AggregateEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    fillValue : Literal['auto', 'nan'] | float, default 'auto'
        Replaces an undefined statistic, such as the mean of no values. 'auto' gives a finite default.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    timeZone : str | None, default None
        Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC.
    timeFormat : str | None, default None
        Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous.
    timeCol : str | None, default None
        The time column; a row is encoded from earlier rows only.
    gap : float, default 0
        The delay until a row is available, in days or in a numeric timeCol's units. It must be >= 0.
    window : float | None, default None
        A row at time t reads only the rows in [t - gap - window, t - gap). The unit is that of gap.
    halfLife : float | None, default None
        The age, measured from t - gap, at which a row's weight is halved. The unit is that of gap.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    valueCols : list[str] | None, default None
        The columns to aggregate by level.
    statistics : Sequence[Literal['mean', 'std', 'min', 'max', 'sum', 'count', 'distinct', 'difference', 'ratio']], default ['mean', 'std']
        The statistics of each value column; 'difference' and 'ratio' compare a row with the mean.
    labelCol : str, default 'label'
        Names the label column, which must not be among valueCols.
    """

class _AnomalyScorerParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    handleUnseen: Param[Literal["keep", "error"]]
    def getHandleUnseen(self) -> Literal["keep", "error"]:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    def setHandleUnseen(self, value: Literal["keep", "error"]) -> Self:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    minCount: Param[int]
    def getMinCount(self) -> int:
        """Levels with fewer rows than this share the rare index."""
    def setMinCount(self, value: int) -> Self:
        """Levels with fewer rows than this share the rare index."""
    maxLevels: Param[int | None]
    def getMaxLevels(self) -> int | None:
        """The maximum number of levels; the rest share the rare index."""
    def setMaxLevels(self, value: int | None) -> Self:
        """The maximum number of levels; the rest share the rare index."""
    device: Param[Literal["auto", "cpu", "cuda"]]
    def getDevice(self) -> Literal["auto", "cpu", "cuda"]:
        """Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU."""
    def setDevice(self, value: Literal["auto", "cpu", "cuda"]) -> Self:
        """Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU."""
    seed: Param[int]
    def getSeed(self) -> int:
        """Seeds fold assignment, sampling and all other random operations."""
    def setSeed(self, value: int) -> Self:
        """Seeds fold assignment, sampling and all other random operations."""
    maxIter: Param[int]
    def getMaxIter(self) -> int:
        """Sets the maximum number of training epochs."""
    def setMaxIter(self, value: int) -> Self:
        """Sets the maximum number of training epochs."""
    verbose: Param[bool]
    def getVerbose(self) -> bool:
        """Controls whether progress is logged after each epoch."""
    def setVerbose(self, value: bool) -> Self:
        """Controls whether progress is logged after each epoch."""
    batchSize: Param[Literal["auto"] | int]
    def getBatchSize(self) -> Literal["auto"] | int:
        """Sets the examples per step across all workers; 'auto' is 1% of the examples, from 32 to 4,096."""
    def setBatchSize(self, value: Literal["auto"] | int) -> Self:
        """Sets the examples per step across all workers; 'auto' is 1% of the examples, from 32 to 4,096."""
    learningRate: Param[float]
    def getLearningRate(self) -> float:
        """Sets Adam's learning rate for all weights except embedding tables."""
    def setLearningRate(self, value: float) -> Self:
        """Sets Adam's learning rate for all weights except embedding tables."""
    validationFraction: Param[float]
    def getValidationFraction(self) -> float:
        """Sets the fraction of rows held out for early stopping; 0 disables early stopping."""
    def setValidationFraction(self, value: float) -> Self:
        """Sets the fraction of rows held out for early stopping; 0 disables early stopping."""
    patience: Param[int]
    def getPatience(self) -> int:
        """Training stops after this many epochs without a lower validation loss."""
    def setPatience(self, value: int) -> Self:
        """Training stops after this many epochs without a lower validation loss."""
    numWorkers: Param[int]
    def getNumWorkers(self) -> int:
        """Sets the number of Spark tasks for data-parallel training."""
    def setNumWorkers(self, value: int) -> Self:
        """Sets the number of Spark tasks for data-parallel training."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    categoricalCols: Param[list[str] | None]
    def getCategoricalCols(self) -> list[str] | None:
        """Names the numeric inputs to treat as categorical."""
    def setCategoricalCols(self, value: list[str] | None) -> Self:
        """Names the numeric inputs to treat as categorical."""
    numBins: Param[int]
    def getNumBins(self) -> int:
        """The maximum number of quantile bins for each numeric input."""
    def setNumBins(self, value: int) -> Self:
        """The maximum number of quantile bins for each numeric input."""
    method: Param[Literal["conditional", "pairwise"]]
    def getMethod(self) -> Literal["conditional", "pairwise"]:
        """The model, which predicts each column from the others or scores each pair of columns."""
    def setMethod(self, value: Literal["conditional", "pairwise"]) -> Self:
        """The model, which predicts each column from the others or scores each pair of columns."""
    dim: Param[int]
    def getDim(self) -> int:
        """The dimension of each level's embedding."""
    def setDim(self, value: int) -> Self:
        """The dimension of each level's embedding."""
    rarity: Param[float]
    def getRarity(self) -> float:
        """The weight of a level's negative log frequency in the score."""
    def setRarity(self, value: float) -> Self:
        """The weight of a level's negative log frequency in the score."""
    byColumn: Param[bool]
    def getByColumn(self) -> bool:
        """Whether to output each column's contribution instead of the sum."""
    def setByColumn(self, value: bool) -> Self:
        """Whether to output each column's contribution instead of the sum."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = 2000,
        device: Literal["auto", "cpu", "cuda"] = "auto",
        seed: int = 0,
        maxIter: int = 30,
        verbose: bool = True,
        batchSize: Literal["auto"] | int = "auto",
        learningRate: float = 0.003,
        validationFraction: float = 0.1,
        patience: int = 3,
        numWorkers: int = 1,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        categoricalCols: list[str] | None = None,
        numBins: int = 16,
        method: Literal["conditional", "pairwise"] = "conditional",
        dim: int = 16,
        rarity: float = 0.25,
        byColumn: bool = False,
    ) -> Self: ...

class AnomalyScorer(_AnomalyScorerParams, _Encoder[AnomalyScorerModel]):
    r"""Scores how anomalous a row is relative to the fitted rows. An average row scores about 0.

    An unseen level, or a number outside the fitted range, gives a high score. See Chen et al. (2016) for `pairwise`,
    and Cheng et al. (2019) for the idea behind `conditional`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default 2000
        The maximum number of levels; the rest share the rare index. It must be >= 1.
    device : Literal['auto', 'cpu', 'cuda'], default 'auto'
        Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    maxIter : int, default 30
        Sets the maximum number of training epochs. It must be >= 1.
    verbose : bool, default True
        Controls whether progress is logged after each epoch.
    batchSize : Literal['auto'] | int, default 'auto'
        Sets the examples per step across all workers; 'auto' is 1% of the examples, from 32 to 4,096.
    learningRate : float, default 0.003
        Sets Adam's learning rate for all weights except embedding tables. It must be > 0 and <= 1.
    validationFraction : float, default 0.1
        Sets the fraction of rows held out for early stopping; 0 disables early stopping. It must be >= 0 and <=
        0.5.
    patience : int, default 3
        Training stops after this many epochs without a lower validation loss. It must be >= 1.
    numWorkers : int, default 1
        Sets the number of Spark tasks for data-parallel training. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    categoricalCols : list[str] | None, default None
        Names the numeric inputs to treat as categorical.
    numBins : int, default 16
        The maximum number of quantile bins for each numeric input. It must be >= 2 and <= 1,000.
    method : Literal['conditional', 'pairwise'], default 'conditional'
        The model, which predicts each column from the others or scores each pair of columns.
    dim : int, default 16
        The dimension of each level's embedding. It must be >= 1 and <= 4,096.
    rarity : float, default 0.25
        The weight of a level's negative log frequency in the score. It must be >= 0.
    byColumn : bool, default False
        Whether to output each column's contribution instead of the sum.

    Examples
    --------
    >>> pets = spark.createDataFrame([("cat", "purrs"), ("dog", "barks")] * 200, ["pet", "sound"])
    >>> model = AnomalyScorer(inputCols=["pet", "sound"], maxIter=3, verbose=False).fit(pets)
    >>> normal, outlier = (model.local.transform({"pet": "cat", "sound": s})["anomaly"] for s in ("purrs", "barks"))
    >>> normal < 1 < outlier
    True
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = 2000,
        device: Literal["auto", "cpu", "cuda"] = "auto",
        seed: int = 0,
        maxIter: int = 30,
        verbose: bool = True,
        batchSize: Literal["auto"] | int = "auto",
        learningRate: float = 0.003,
        validationFraction: float = 0.1,
        patience: int = 3,
        numWorkers: int = 1,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        categoricalCols: list[str] | None = None,
        numBins: int = 16,
        method: Literal["conditional", "pairwise"] = "conditional",
        dim: int = 16,
        rarity: float = 0.25,
        byColumn: bool = False,
    ) -> None: ...

class AnomalyScorerModel(_AnomalyScorerParams, anomaly.AnomalyScorerModel):
    r"""A fitted `AnomalyScorer`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default 2000
        The maximum number of levels; the rest share the rare index. It must be >= 1.
    device : Literal['auto', 'cpu', 'cuda'], default 'auto'
        Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    maxIter : int, default 30
        Sets the maximum number of training epochs. It must be >= 1.
    verbose : bool, default True
        Controls whether progress is logged after each epoch.
    batchSize : Literal['auto'] | int, default 'auto'
        Sets the examples per step across all workers; 'auto' is 1% of the examples, from 32 to 4,096.
    learningRate : float, default 0.003
        Sets Adam's learning rate for all weights except embedding tables. It must be > 0 and <= 1.
    validationFraction : float, default 0.1
        Sets the fraction of rows held out for early stopping; 0 disables early stopping. It must be >= 0 and <=
        0.5.
    patience : int, default 3
        Training stops after this many epochs without a lower validation loss. It must be >= 1.
    numWorkers : int, default 1
        Sets the number of Spark tasks for data-parallel training. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    categoricalCols : list[str] | None, default None
        Names the numeric inputs to treat as categorical.
    numBins : int, default 16
        The maximum number of quantile bins for each numeric input. It must be >= 2 and <= 1,000.
    method : Literal['conditional', 'pairwise'], default 'conditional'
        The model, which predicts each column from the others or scores each pair of columns.
    dim : int, default 16
        The dimension of each level's embedding. It must be >= 1 and <= 4,096.
    rarity : float, default 0.25
        The weight of a level's negative log frequency in the score. It must be >= 0.
    byColumn : bool, default False
        Whether to output each column's contribution instead of the sum.
    """

class _BinaryEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    maxCollectedLevels: Param[int | None]
    def getMaxCollectedLevels(self) -> int | None:
        """A column with more levels than this is not collected; its table stays on the executors and is joined."""
    def setMaxCollectedLevels(self, value: int | None) -> Self:
        """A column with more levels than this is not collected; its table stays on the executors and is joined."""
    handleUnseen: Param[Literal["keep", "error"]]
    def getHandleUnseen(self) -> Literal["keep", "error"]:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    def setHandleUnseen(self, value: Literal["keep", "error"]) -> Self:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    minCount: Param[int]
    def getMinCount(self) -> int:
        """Levels with fewer rows than this share the rare index."""
    def setMinCount(self, value: int) -> Self:
        """Levels with fewer rows than this share the rare index."""
    maxLevels: Param[int | None]
    def getMaxLevels(self) -> int | None:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    def setMaxLevels(self, value: int | None) -> Self:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    sharedVocabulary: Param[bool]
    def getSharedVocabulary(self) -> bool:
        """Controls whether all inputs share one vocabulary, so that equal levels get equal values."""
    def setSharedVocabulary(self, value: bool) -> Self:
        """Controls whether all inputs share one vocabulary, so that equal levels get equal values."""
    vocabulary: Param[
        Sequence[str | bool | int | float | None]
        | str
        | Mapping[str, Sequence[str | bool | int | float | None] | str]
        | None
    ]
    def getVocabulary(
        self,
    ) -> (
        Sequence[str | bool | int | float | None]
        | str
        | Mapping[str, Sequence[str | bool | int | float | None] | str]
        | None
    ):
        """The levels in code order, instead of a fit: a list, a file path, or a dict of these by input."""
    def setVocabulary(
        self,
        value: Sequence[str | bool | int | float | None]
        | str
        | Mapping[str, Sequence[str | bool | int | float | None] | str]
        | None,
    ) -> Self:
        """The levels in code order, instead of a fit: a list, a file path, or a dict of these by input."""
    order: Param[
        Literal["frequency", "alphabetical", "value"]
        | Sequence[str | bool | int | float | None]
        | Mapping[str, Sequence[str | bool | int | float | None]]
    ]
    def getOrder(
        self,
    ) -> (
        Literal["frequency", "alphabetical", "value"]
        | Sequence[str | bool | int | float | None]
        | Mapping[str, Sequence[str | bool | int | float | None]]
    ):
        """The order in which codes are assigned: a rule, a list of levels, or a dict from input to list."""
    def setOrder(
        self,
        value: Literal["frequency", "alphabetical", "value"]
        | Sequence[str | bool | int | float | None]
        | Mapping[str, Sequence[str | bool | int | float | None]],
    ) -> Self:
        """The order in which codes are assigned: a rule, a list of levels, or a dict from input to list."""
    base: Param[int]
    def getBase(self) -> int:
        """The radix in which each level's code is written."""
    def setBase(self, value: int) -> Self:
        """The radix in which each level's code is written."""
    gray: Param[bool]
    def getGray(self) -> bool:
        """Whether to use a Gray code, in which consecutive codes differ in one digit."""
    def setGray(self, value: bool) -> Self:
        """Whether to use a Gray code, in which consecutive codes differ in one digit."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        maxCollectedLevels: int | None = 4000000,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        sharedVocabulary: bool = False,
        vocabulary: Sequence[str | bool | int | float | None]
        | str
        | Mapping[str, Sequence[str | bool | int | float | None] | str]
        | None = None,
        order: Literal["frequency", "alphabetical", "value"]
        | Sequence[str | bool | int | float | None]
        | Mapping[str, Sequence[str | bool | int | float | None]] = "frequency",
        base: int = 2,
        gray: bool = False,
    ) -> Self: ...

class BinaryEncoder(_BinaryEncoderParams, _Encoder[BinaryEncoderModel]):
    r"""Writes the ordinal code of each level as digits, so that a million levels need 20 numbers.

    An unseen level is encoded as the rare level if there is one, and otherwise as zeros. Levels that share a digit are
    unrelated, so prefer `OneHotEncoder` or `TargetEncoder` unless the output must be narrow.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    maxCollectedLevels : int | None, default 4000000
        A column with more levels than this is not collected; its table stays on the executors and is joined. It
        must be >= 1.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    sharedVocabulary : bool, default False
        Controls whether all inputs share one vocabulary, so that equal levels get equal values.
    vocabulary : Sequence[str | bool | int | float | None] | str | Mapping[str, Sequence[str | bool | int | float | None] | str] | None, default None
        The levels in code order, instead of a fit: a list, a file path, or a dict of these by input.
    order : Literal['frequency', 'alphabetical', 'value'] | Sequence[str | bool | int | float | None] | Mapping[str, Sequence[str | bool | int | float | None]], default 'frequency'
        The order in which codes are assigned: a rule, a list of levels, or a dict from input to list.
    base : int, default 2
        The radix in which each level's code is written. It must be >= 2 and <= 1,000.
    gray : bool, default False
        Whether to use a Gray code, in which consecutive codes differ in one digit.

    Examples
    --------
    >>> shops = spark.createDataFrame([("a",), ("b",), ("c",)], ["shop"])
    >>> [row.shop_binary.tolist() for row in BinaryEncoder(inputCol="shop").fit(shops).transform(shops).collect()]
    [[0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        maxCollectedLevels: int | None = 4000000,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        sharedVocabulary: bool = False,
        vocabulary: Sequence[str | bool | int | float | None]
        | str
        | Mapping[str, Sequence[str | bool | int | float | None] | str]
        | None = None,
        order: Literal["frequency", "alphabetical", "value"]
        | Sequence[str | bool | int | float | None]
        | Mapping[str, Sequence[str | bool | int | float | None]] = "frequency",
        base: int = 2,
        gray: bool = False,
    ) -> None: ...

class BinaryEncoderModel(_BinaryEncoderParams, binary.BinaryEncoderModel):
    r"""A fitted `BinaryEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    maxCollectedLevels : int | None, default 4000000
        A column with more levels than this is not collected; its table stays on the executors and is joined. It
        must be >= 1.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    sharedVocabulary : bool, default False
        Controls whether all inputs share one vocabulary, so that equal levels get equal values.
    vocabulary : Sequence[str | bool | int | float | None] | str | Mapping[str, Sequence[str | bool | int | float | None] | str] | None, default None
        The levels in code order, instead of a fit: a list, a file path, or a dict of these by input.
    order : Literal['frequency', 'alphabetical', 'value'] | Sequence[str | bool | int | float | None] | Mapping[str, Sequence[str | bool | int | float | None]], default 'frequency'
        The order in which codes are assigned: a rule, a list of levels, or a dict from input to list.
    base : int, default 2
        The radix in which each level's code is written. It must be >= 2 and <= 1,000.
    gray : bool, default False
        Whether to use a Gray code, in which consecutive codes differ in one digit.
    """

class _BinningEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    numBins: Param[int]
    def getNumBins(self) -> int:
        """The maximum number of bins, unless edges or names sets it."""
    def setNumBins(self, value: int) -> Self:
        """The maximum number of bins, unless edges or names sets it."""
    edges: Param[Literal["quantile", "width"] | Sequence[float]]
    def getEdges(self) -> Literal["quantile", "width"] | Sequence[float]:
        """The bin edges: equal-frequency, equal-width, or a strictly increasing list of numbers."""
    def setEdges(self, value: Literal["quantile", "width"] | Sequence[float]) -> Self:
        """The bin edges: equal-frequency, equal-width, or a strictly increasing list of numbers."""
    names: Param[list[str] | None]
    def getNames(self) -> list[str] | None:
        """The names of the bins, in ascending order."""
    def setNames(self, value: list[str] | None) -> Self:
        """The names of the bins, in ascending order."""
    oneHot: Param[bool]
    def getOneHot(self) -> bool:
        """Whether to output a sparse one-hot vector instead of the bin's code."""
    def setOneHot(self, value: bool) -> Self:
        """Whether to output a sparse one-hot vector instead of the bin's code."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        numBins: int = 10,
        edges: Literal["quantile", "width"] | Sequence[float] = "quantile",
        names: list[str] | None = None,
        oneHot: bool = False,
    ) -> Self: ...

class BinningEncoder(_BinningEncoderParams, _Encoder[BinningEncoderModel]):
    r"""Replaces a number with the code of its bin, starting at 1.

    A bin includes its lower edge, and the outer two bins are unbounded. Missing values get an extra bin if the fit saw
    any, and otherwise the code 0. `inverseTransform` returns the names of the bins.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    numBins : int, default 10
        The maximum number of bins, unless edges or names sets it. It must be >= 2 and <= 1,000.
    edges : Literal['quantile', 'width'] | Sequence[float], default 'quantile'
        The bin edges: equal-frequency, equal-width, or a strictly increasing list of numbers.
    names : list[str] | None, default None
        The names of the bins, in ascending order.
    oneHot : bool, default False
        Whether to output a sparse one-hot vector instead of the bin's code.

    Examples
    --------
    >>> ages = spark.createDataFrame([(9,), (18,), (70,)], ["age"])
    >>> model = BinningEncoder(inputCol="age", edges=[18, 65], names=["child", "adult", "senior"]).fit(ages)
    >>> [(row.age_bin, row.age_bin_level) for row in model.inverseTransform(model.transform(ages)).collect()]
    [(1, 'child'), (2, 'adult'), (3, 'senior')]
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        numBins: int = 10,
        edges: Literal["quantile", "width"] | Sequence[float] = "quantile",
        names: list[str] | None = None,
        oneHot: bool = False,
    ) -> None: ...

class BinningEncoderModel(_BinningEncoderParams, binning.BinningEncoderModel):
    r"""A fitted `BinningEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    numBins : int, default 10
        The maximum number of bins, unless edges or names sets it. It must be >= 2 and <= 1,000.
    edges : Literal['quantile', 'width'] | Sequence[float], default 'quantile'
        The bin edges: equal-frequency, equal-width, or a strictly increasing list of numbers.
    names : list[str] | None, default None
        The names of the bins, in ascending order.
    oneHot : bool, default False
        Whether to output a sparse one-hot vector instead of the bin's code.
    """

class _CodeCountEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    handleUnseen: Param[Literal["keep", "error"]]
    def getHandleUnseen(self) -> Literal["keep", "error"]:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    def setHandleUnseen(self, value: Literal["keep", "error"]) -> Self:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    minCount: Param[int]
    def getMinCount(self) -> int:
        """Codes in the event windows of fewer rows than this share the rare index."""
    def setMinCount(self, value: int) -> Self:
        """Codes in the event windows of fewer rows than this share the rare index."""
    maxLevels: Param[int | None]
    def getMaxLevels(self) -> int | None:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    def setMaxLevels(self, value: int | None) -> Self:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    timeZone: Param[str | None]
    def getTimeZone(self) -> str | None:
        """Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC."""
    def setTimeZone(self, value: str | None) -> Self:
        """Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC."""
    timeFormat: Param[str | None]
    def getTimeFormat(self) -> str | None:
        """Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous."""
    def setTimeFormat(self, value: str | None) -> Self:
        """Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    events: Param[DataFrame | pd.DataFrame | pa.Table | str | Mapping[str, str] | None]
    def getEvents(self) -> DataFrame | pd.DataFrame | pa.Table | str | Mapping[str, str] | None:
        """The event table: a frame, a path or {'table': name}. If unset, rows hold arrays of events."""
    def setEvents(self, value: DataFrame | pd.DataFrame | pa.Table | str | Mapping[str, str] | None) -> Self:
        """The event table: a frame, a path or {'table': name}. If unset, rows hold arrays of events."""
    entityCol: Param[str | None]
    def getEntityCol(self) -> str | None:
        """The column that links each row to its entity's events."""
    def setEntityCol(self, value: str | None) -> Self:
        """The column that links each row to its entity's events."""
    eventEntityCol: Param[str | None]
    def getEventEntityCol(self) -> str | None:
        """The events' entity column. Defaults to entityCol."""
    def setEventEntityCol(self, value: str | None) -> Self:
        """The events' entity column. Defaults to entityCol."""
    timeCol: Param[str]
    def getTimeCol(self) -> str:
        """The column that holds the time of each event."""
    def setTimeCol(self, value: str) -> Self:
        """The column that holds the time of each event."""
    dateCol: Param[str | None]
    def getDateCol(self) -> str | None:
        """The column of each row's prediction time. Only earlier events are read."""
    def setDateCol(self, value: str | None) -> Self:
        """The column of each row's prediction time. Only earlier events are read."""
    slices: Param[Sequence[float]]
    def getSlices(self) -> Sequence[float]:
        """The maximum event age of each time slice, in days or in the units of a numeric time."""
    def setSlices(self, value: Sequence[float]) -> Self:
        """The maximum event age of each time slice, in days or in the units of a numeric time."""
    summaries: Param[bool]
    def getSummaries(self) -> bool:
        """Whether to append seven summary statistics over all codes and slices."""
    def setSummaries(self, value: bool) -> Self:
        """Whether to append seven summary statistics over all codes and slices."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 5,
        maxLevels: int | None = None,
        timeZone: str | None = None,
        timeFormat: str | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        events: DataFrame | pd.DataFrame | pa.Table | str | Mapping[str, str] | None = None,
        entityCol: str | None = None,
        eventEntityCol: str | None = None,
        timeCol: str = "time",
        dateCol: str | None = None,
        slices: Sequence[float] = [30, 90, 180, 365],
        summaries: bool = True,
    ) -> Self: ...

class CodeCountEncoder(_CodeCountEncoderParams, _Encoder[CodeCountEncoderModel]):
    r"""Counts an entity's event codes in time slices before a prediction date.

    The frame has one row for each entity and date, and the inputs are columns of `events`. Events on or after the date
    are not read. An unseen code counts as the rare level if there is one, and is otherwise ignored. See Avati et al.
    (2018).

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 5
        Codes in the event windows of fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    timeZone : str | None, default None
        Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC.
    timeFormat : str | None, default None
        Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    events : DataFrame | pd.DataFrame | pa.Table | str | Mapping[str, str] | None, default None
        The event table: a frame, a path or {'table': name}. If unset, rows hold arrays of events.
    entityCol : str | None, default None
        The column that links each row to its entity's events.
    eventEntityCol : str | None, default None
        The events' entity column. Defaults to entityCol.
    timeCol : str, default 'time'
        The column that holds the time of each event.
    dateCol : str | None, default None
        The column of each row's prediction time. Only earlier events are read.
    slices : Sequence[float], default [30, 90, 180, 365]
        The maximum event age of each time slice, in days or in the units of a numeric time.
    summaries : bool, default True
        Whether to append seven summary statistics over all codes and slices.

    Examples
    --------
    >>> visits = [(1, "2024-01-05", "flu"), (1, "2024-02-20", "flu"), (1, "2024-03-01", "gout")]
    >>> events = spark.createDataFrame(visits, ["patient", "time", "code"])
    >>> rows = spark.createDataFrame([(1, "2024-03-01")], ["patient", "date"])
    >>> stage = CodeCountEncoder(inputCol="code", events=events, entityCol="patient", dateCol="date", minCount=1)
    >>> model = stage.setSlices([30, 90]).setSummaries(False).fit(rows)
    >>> model.featureNames(), model.transform(rows).first().code_counts.toArray().tolist()
    (['code=flu 0-30', 'code=flu 30-90'], [1.0, 1.0])
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 5,
        maxLevels: int | None = None,
        timeZone: str | None = None,
        timeFormat: str | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        events: DataFrame | pd.DataFrame | pa.Table | str | Mapping[str, str] | None = None,
        entityCol: str | None = None,
        eventEntityCol: str | None = None,
        timeCol: str = "time",
        dateCol: str | None = None,
        slices: Sequence[float] = [30, 90, 180, 365],
        summaries: bool = True,
    ) -> None: ...

class CodeCountEncoderModel(_CodeCountEncoderParams, code_count.CodeCountEncoderModel):
    r"""A fitted `CodeCountEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 5
        Codes in the event windows of fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    timeZone : str | None, default None
        Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC.
    timeFormat : str | None, default None
        Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    events : DataFrame | pd.DataFrame | pa.Table | str | Mapping[str, str] | None, default None
        The event table: a frame, a path or {'table': name}. If unset, rows hold arrays of events.
    entityCol : str | None, default None
        The column that links each row to its entity's events.
    eventEntityCol : str | None, default None
        The events' entity column. Defaults to entityCol.
    timeCol : str, default 'time'
        The column that holds the time of each event.
    dateCol : str | None, default None
        The column of each row's prediction time. Only earlier events are read.
    slices : Sequence[float], default [30, 90, 180, 365]
        The maximum event age of each time slice, in days or in the units of a numeric time.
    summaries : bool, default True
        Whether to append seven summary statistics over all codes and slices.
    """

class _ContrastEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    maxCollectedLevels: Param[int | None]
    def getMaxCollectedLevels(self) -> int | None:
        """A column with more levels than this is not collected; its table stays on the executors and is joined."""
    def setMaxCollectedLevels(self, value: int | None) -> Self:
        """A column with more levels than this is not collected; its table stays on the executors and is joined."""
    handleUnseen: Param[Literal["keep", "error"]]
    def getHandleUnseen(self) -> Literal["keep", "error"]:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    def setHandleUnseen(self, value: Literal["keep", "error"]) -> Self:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    minCount: Param[int]
    def getMinCount(self) -> int:
        """Levels with fewer rows than this share the rare index."""
    def setMinCount(self, value: int) -> Self:
        """Levels with fewer rows than this share the rare index."""
    maxLevels: Param[int | None]
    def getMaxLevels(self) -> int | None:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    def setMaxLevels(self, value: int | None) -> Self:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    sharedVocabulary: Param[bool]
    def getSharedVocabulary(self) -> bool:
        """Controls whether all inputs share one vocabulary, so that equal levels get equal values."""
    def setSharedVocabulary(self, value: bool) -> Self:
        """Controls whether all inputs share one vocabulary, so that equal levels get equal values."""
    vocabulary: Param[
        Sequence[str | bool | int | float | None]
        | str
        | Mapping[str, Sequence[str | bool | int | float | None] | str]
        | None
    ]
    def getVocabulary(
        self,
    ) -> (
        Sequence[str | bool | int | float | None]
        | str
        | Mapping[str, Sequence[str | bool | int | float | None] | str]
        | None
    ):
        """The levels in code order, instead of a fit: a list, a file path, or a dict of these by input."""
    def setVocabulary(
        self,
        value: Sequence[str | bool | int | float | None]
        | str
        | Mapping[str, Sequence[str | bool | int | float | None] | str]
        | None,
    ) -> Self:
        """The levels in code order, instead of a fit: a list, a file path, or a dict of these by input."""
    order: Param[
        Literal["frequency", "alphabetical", "value"]
        | Sequence[str | bool | int | float | None]
        | Mapping[str, Sequence[str | bool | int | float | None]]
    ]
    def getOrder(
        self,
    ) -> (
        Literal["frequency", "alphabetical", "value"]
        | Sequence[str | bool | int | float | None]
        | Mapping[str, Sequence[str | bool | int | float | None]]
    ):
        """The order in which codes are assigned: a rule, a list of levels, or a dict from input to list."""
    def setOrder(
        self,
        value: Literal["frequency", "alphabetical", "value"]
        | Sequence[str | bool | int | float | None]
        | Mapping[str, Sequence[str | bool | int | float | None]],
    ) -> Self:
        """The order in which codes are assigned: a rule, a list of levels, or a dict from input to list."""
    contrast: Param[Literal["sum", "helmert", "difference", "polynomial", "thermometer"]]
    def getContrast(self) -> Literal["sum", "helmert", "difference", "polynomial", "thermometer"]:
        """The coding scheme, which determines what the coefficients of a linear model compare."""
    def setContrast(self, value: Literal["sum", "helmert", "difference", "polynomial", "thermometer"]) -> Self:
        """The coding scheme, which determines what the coefficients of a linear model compare."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        maxCollectedLevels: int | None = 4000000,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        sharedVocabulary: bool = False,
        vocabulary: Sequence[str | bool | int | float | None]
        | str
        | Mapping[str, Sequence[str | bool | int | float | None] | str]
        | None = None,
        order: Literal["frequency", "alphabetical", "value"]
        | Sequence[str | bool | int | float | None]
        | Mapping[str, Sequence[str | bool | int | float | None]] = "value",
        contrast: Literal["sum", "helmert", "difference", "polynomial", "thermometer"] = "sum",
    ) -> Self: ...

class ContrastEncoder(_ContrastEncoderParams, _Encoder[ContrastEncoderModel]):
    r"""Replaces each level with its row of a contrast matrix, so that linear coefficients compare levels.

    Levels are sorted by value unless `order` is set. An unseen level is encoded as the rare level if there is one, and
    otherwise as zeros.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    maxCollectedLevels : int | None, default 4000000
        A column with more levels than this is not collected; its table stays on the executors and is joined. It
        must be >= 1.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    sharedVocabulary : bool, default False
        Controls whether all inputs share one vocabulary, so that equal levels get equal values.
    vocabulary : Sequence[str | bool | int | float | None] | str | Mapping[str, Sequence[str | bool | int | float | None] | str] | None, default None
        The levels in code order, instead of a fit: a list, a file path, or a dict of these by input.
    order : Literal['frequency', 'alphabetical', 'value'] | Sequence[str | bool | int | float | None] | Mapping[str, Sequence[str | bool | int | float | None]], default 'value'
        The order in which codes are assigned: a rule, a list of levels, or a dict from input to list.
    contrast : Literal['sum', 'helmert', 'difference', 'polynomial', 'thermometer'], default 'sum'
        The coding scheme, which determines what the coefficients of a linear model compare.

    Examples
    --------
    >>> sizes = spark.createDataFrame([("S",), ("M",), ("L",)], ["size"])
    >>> model = ContrastEncoder(inputCol="size", order=["S", "M", "L"]).fit(sizes)
    >>> [row.size_contrast.tolist() for row in model.transform(sizes).collect()]
    [[1.0, 0.0], [0.0, 1.0], [-1.0, -1.0]]
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        maxCollectedLevels: int | None = 4000000,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        sharedVocabulary: bool = False,
        vocabulary: Sequence[str | bool | int | float | None]
        | str
        | Mapping[str, Sequence[str | bool | int | float | None] | str]
        | None = None,
        order: Literal["frequency", "alphabetical", "value"]
        | Sequence[str | bool | int | float | None]
        | Mapping[str, Sequence[str | bool | int | float | None]] = "value",
        contrast: Literal["sum", "helmert", "difference", "polynomial", "thermometer"] = "sum",
    ) -> None: ...

class ContrastEncoderModel(_ContrastEncoderParams, contrast.ContrastEncoderModel):
    r"""A fitted `ContrastEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    maxCollectedLevels : int | None, default 4000000
        A column with more levels than this is not collected; its table stays on the executors and is joined. It
        must be >= 1.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    sharedVocabulary : bool, default False
        Controls whether all inputs share one vocabulary, so that equal levels get equal values.
    vocabulary : Sequence[str | bool | int | float | None] | str | Mapping[str, Sequence[str | bool | int | float | None] | str] | None, default None
        The levels in code order, instead of a fit: a list, a file path, or a dict of these by input.
    order : Literal['frequency', 'alphabetical', 'value'] | Sequence[str | bool | int | float | None] | Mapping[str, Sequence[str | bool | int | float | None]], default 'value'
        The order in which codes are assigned: a rule, a list of levels, or a dict from input to list.
    contrast : Literal['sum', 'helmert', 'difference', 'polynomial', 'thermometer'], default 'sum'
        The coding scheme, which determines what the coefficients of a linear model compare.
    """

class _ConvolutionalEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    layout: Param[Literal["edlt", "random", "label", "tiled"]]
    def getLayout(self) -> Literal["edlt", "random", "label", "tiled"]:
        """The pixel layout: correlated features adjacent, a 'random' or 'label' baseline, or a 32 x 32 tiling."""
    def setLayout(self, value: Literal["edlt", "random", "label", "tiled"]) -> Self:
        """The pixel layout: correlated features adjacent, a 'random' or 'label' baseline, or a 32 x 32 tiling."""
    maxFeatures: Param[int]
    def getMaxFeatures(self) -> int:
        """The maximum number of features; those most correlated with the label are kept."""
    def setMaxFeatures(self, value: int) -> Self:
        """The maximum number of features; those most correlated with the label are kept."""
    smoothing: Param[Literal["auto"] | float]
    def getSmoothing(self) -> Literal["auto"] | float:
        """Sets the weight of the prior, in rows; 'auto' estimates the weight for each column."""
    def setSmoothing(self, value: Literal["auto"] | float) -> Self:
        """Sets the weight of the prior, in rows; 'auto' estimates the weight for each column."""
    labelCol: Param[str]
    def getLabelCol(self) -> str:
        """Names the label column; the fit ignores null labels."""
    def setLabelCol(self, value: str) -> Self:
        """Names the label column; the fit ignores null labels."""
    labelType: Param[Literal["auto", "binary", "continuous", "multiclass"]]
    def getLabelType(self) -> Literal["auto", "binary", "continuous", "multiclass"]:
        """Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass."""
    def setLabelType(self, value: Literal["auto", "binary", "continuous", "multiclass"]) -> Self:
        """Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass."""
    positiveLabel: Param[str | bool | int | float | None]
    def getPositiveLabel(self) -> str | bool | int | float | None:
        """Sets the label value that is encoded as 1; the default is the greater of the two values."""
    def setPositiveLabel(self, value: str | bool | int | float | None) -> Self:
        """Sets the label value that is encoded as 1; the default is the greater of the two values."""
    weightCol: Param[str | None]
    def getWeightCol(self) -> str | None:
        """Names the column of non-negative row weights."""
    def setWeightCol(self, value: str | None) -> Self:
        """Names the column of non-negative row weights."""
    seed: Param[int]
    def getSeed(self) -> int:
        """Seeds fold assignment, sampling and all other random operations."""
    def setSeed(self, value: int) -> Self:
        """Seeds fold assignment, sampling and all other random operations."""
    idCols: Param[list[str] | None]
    def getIdCols(self) -> list[str] | None:
        """Names the columns that together identify a row; by default the fit selects them."""
    def setIdCols(self, value: list[str] | None) -> Self:
        """Names the columns that together identify a row; by default the fit selects them."""
    rows: Param[Literal["auto", "training", "new"]]
    def getRows(self) -> Literal["auto", "training", "new"]:
        """Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row."""
    def setRows(self, value: Literal["auto", "training", "new"]) -> Self:
        """Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row."""
    numFolds: Param[int]
    def getNumFolds(self) -> int:
        """Sets the number of folds; a training row is encoded from the other folds."""
    def setNumFolds(self, value: int) -> Self:
        """Sets the number of folds; a training row is encoded from the other folds."""
    groupCols: Param[list[str] | None]
    def getGroupCols(self) -> list[str] | None:
        """Rows with equal values in these columns share a fold."""
    def setGroupCols(self, value: list[str] | None) -> Self:
        """Rows with equal values in these columns share a fold."""
    foldCol: Param[str | None]
    def getFoldCol(self) -> str | None:
        """Names the column of fold indices, from 0 to numFolds - 1."""
    def setFoldCol(self, value: str | None) -> Self:
        """Names the column of fold indices, from 0 to numFolds - 1."""
    handleUnseen: Param[Literal["keep", "error"]]
    def getHandleUnseen(self) -> Literal["keep", "error"]:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    def setHandleUnseen(self, value: Literal["keep", "error"]) -> Self:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    minCount: Param[int]
    def getMinCount(self) -> int:
        """Levels with fewer rows than this share the rare index."""
    def setMinCount(self, value: int) -> Self:
        """Levels with fewer rows than this share the rare index."""
    maxLevels: Param[int | None]
    def getMaxLevels(self) -> int | None:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    def setMaxLevels(self, value: int | None) -> Self:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    device: Param[Literal["auto", "cpu", "cuda"]]
    def getDevice(self) -> Literal["auto", "cpu", "cuda"]:
        """Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU."""
    def setDevice(self, value: Literal["auto", "cpu", "cuda"]) -> Self:
        """Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU."""
    maxIter: Param[int]
    def getMaxIter(self) -> int:
        """Sets the maximum number of training epochs."""
    def setMaxIter(self, value: int) -> Self:
        """Sets the maximum number of training epochs."""
    verbose: Param[bool]
    def getVerbose(self) -> bool:
        """Controls whether progress is logged after each epoch."""
    def setVerbose(self, value: bool) -> Self:
        """Controls whether progress is logged after each epoch."""
    batchSize: Param[Literal["auto"] | int]
    def getBatchSize(self) -> Literal["auto"] | int:
        """Sets the examples per step across all workers; 'auto' is 1% of the examples, from 32 to 4,096."""
    def setBatchSize(self, value: Literal["auto"] | int) -> Self:
        """Sets the examples per step across all workers; 'auto' is 1% of the examples, from 32 to 4,096."""
    learningRate: Param[float]
    def getLearningRate(self) -> float:
        """Sets Adam's learning rate for all weights except embedding tables."""
    def setLearningRate(self, value: float) -> Self:
        """Sets Adam's learning rate for all weights except embedding tables."""
    validationFraction: Param[float]
    def getValidationFraction(self) -> float:
        """Sets the fraction of rows held out for early stopping; 0 disables early stopping."""
    def setValidationFraction(self, value: float) -> Self:
        """Sets the fraction of rows held out for early stopping; 0 disables early stopping."""
    patience: Param[int]
    def getPatience(self) -> int:
        """Training stops after this many epochs without a lower validation loss."""
    def setPatience(self, value: int) -> Self:
        """Training stops after this many epochs without a lower validation loss."""
    numWorkers: Param[int]
    def getNumWorkers(self) -> int:
        """Sets the number of Spark tasks for data-parallel training."""
    def setNumWorkers(self, value: int) -> Self:
        """Sets the number of Spark tasks for data-parallel training."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    categoricalCols: Param[list[str] | None]
    def getCategoricalCols(self) -> list[str] | None:
        """Names the numeric inputs to treat as categorical."""
    def setCategoricalCols(self, value: list[str] | None) -> Self:
        """Names the numeric inputs to treat as categorical."""
    method: Param[Literal["exact", "partitioned"]]
    def getMethod(self) -> Literal["exact", "partitioned"]:
        """The fitting method; 'partitioned' fits each partition separately and merges the results."""
    def setMethod(self, value: Literal["exact", "partitioned"]) -> Self:
        """The fitting method; 'partitioned' fits each partition separately and merges the results."""
    sampleFraction: Param[float | None]
    def getSampleFraction(self) -> float | None:
        """The fraction of rows to fit on, selected by a hash of the row id."""
    def setSampleFraction(self, value: float | None) -> Self:
        """The fraction of rows to fit on, selected by a hash of the row id."""
    predict: Param[bool]
    def getPredict(self) -> bool:
        """Whether to output the prediction instead of the last hidden layer."""
    def setPredict(self, value: bool) -> Self:
        """Whether to output the prediction instead of the last hidden layer."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        layout: Literal["edlt", "random", "label", "tiled"] = "edlt",
        maxFeatures: int = 64,
        smoothing: Literal["auto"] | float = "auto",
        labelCol: str = "label",
        labelType: Literal["auto", "binary", "continuous", "multiclass"] = "auto",
        positiveLabel: str | bool | int | float | None = None,
        weightCol: str | None = None,
        seed: int = 0,
        idCols: list[str] | None = None,
        rows: Literal["auto", "training", "new"] = "auto",
        numFolds: int = 10,
        groupCols: list[str] | None = None,
        foldCol: str | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        device: Literal["auto", "cpu", "cuda"] = "auto",
        maxIter: int = 30,
        verbose: bool = True,
        batchSize: Literal["auto"] | int = "auto",
        learningRate: float = 0.003,
        validationFraction: float = 0.1,
        patience: int = 8,
        numWorkers: int = 1,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        categoricalCols: list[str] | None = None,
        method: Literal["exact", "partitioned"] = "exact",
        sampleFraction: float | None = None,
        predict: bool = False,
    ) -> Self: ...

class ConvolutionalEncoder(_ConvolutionalEncoderParams, _Encoder[ConvolutionalEncoderModel]):
    r"""Renders each row as `EDLTEncoder` does, and trains a small convolutional network on the images.

    The output is the network's last 50 hidden units or, with `predict`, its prediction. See Han, Zhu and Li (2018).

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    layout : Literal['edlt', 'random', 'label', 'tiled'], default 'edlt'
        The pixel layout: correlated features adjacent, a 'random' or 'label' baseline, or a 32 x 32 tiling.
    maxFeatures : int, default 64
        The maximum number of features; those most correlated with the label are kept. It must be >= 1 and <= 256.
    smoothing : Literal['auto'] | float, default 'auto'
        Sets the weight of the prior, in rows; 'auto' estimates the weight for each column.
    labelCol : str, default 'label'
        Names the label column; the fit ignores null labels.
    labelType : Literal['auto', 'binary', 'continuous', 'multiclass'], default 'auto'
        Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass.
    positiveLabel : str | bool | int | float | None, default None
        Sets the label value that is encoded as 1; the default is the greater of the two values.
    weightCol : str | None, default None
        Names the column of non-negative row weights.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    idCols : list[str] | None, default None
        Names the columns that together identify a row; by default the fit selects them.
    rows : Literal['auto', 'training', 'new'], default 'auto'
        Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row.
    numFolds : int, default 10
        Sets the number of folds; a training row is encoded from the other folds. It must be >= 2 and <= 100.
    groupCols : list[str] | None, default None
        Rows with equal values in these columns share a fold.
    foldCol : str | None, default None
        Names the column of fold indices, from 0 to numFolds - 1.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    device : Literal['auto', 'cpu', 'cuda'], default 'auto'
        Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU.
    maxIter : int, default 30
        Sets the maximum number of training epochs. It must be >= 1.
    verbose : bool, default True
        Controls whether progress is logged after each epoch.
    batchSize : Literal['auto'] | int, default 'auto'
        Sets the examples per step across all workers; 'auto' is 1% of the examples, from 32 to 4,096.
    learningRate : float, default 0.003
        Sets Adam's learning rate for all weights except embedding tables. It must be > 0 and <= 1.
    validationFraction : float, default 0.1
        Sets the fraction of rows held out for early stopping; 0 disables early stopping. It must be >= 0 and <=
        0.5.
    patience : int, default 8
        Training stops after this many epochs without a lower validation loss. It must be >= 1.
    numWorkers : int, default 1
        Sets the number of Spark tasks for data-parallel training. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    categoricalCols : list[str] | None, default None
        Names the numeric inputs to treat as categorical.
    method : Literal['exact', 'partitioned'], default 'exact'
        The fitting method; 'partitioned' fits each partition separately and merges the results.
    sampleFraction : float | None, default None
        The fraction of rows to fit on, selected by a hash of the row id. It must be > 0 and <= 1.
    predict : bool, default False
        Whether to output the prediction instead of the last hidden layer.

    Examples
    --------
    >>> rows = spark.range(300).selectExpr("id % 7 as a", "id % 5 as b", "id % 3 as c", "int(id % 7 > 2) as label")
    >>> model = ConvolutionalEncoder(inputCols=["a", "b", "c"], predict=True, verbose=False).fit(rows)
    >>> model.transform(rows).where("round(cnn) != label").count()
    0
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        layout: Literal["edlt", "random", "label", "tiled"] = "edlt",
        maxFeatures: int = 64,
        smoothing: Literal["auto"] | float = "auto",
        labelCol: str = "label",
        labelType: Literal["auto", "binary", "continuous", "multiclass"] = "auto",
        positiveLabel: str | bool | int | float | None = None,
        weightCol: str | None = None,
        seed: int = 0,
        idCols: list[str] | None = None,
        rows: Literal["auto", "training", "new"] = "auto",
        numFolds: int = 10,
        groupCols: list[str] | None = None,
        foldCol: str | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        device: Literal["auto", "cpu", "cuda"] = "auto",
        maxIter: int = 30,
        verbose: bool = True,
        batchSize: Literal["auto"] | int = "auto",
        learningRate: float = 0.003,
        validationFraction: float = 0.1,
        patience: int = 8,
        numWorkers: int = 1,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        categoricalCols: list[str] | None = None,
        method: Literal["exact", "partitioned"] = "exact",
        sampleFraction: float | None = None,
        predict: bool = False,
    ) -> None: ...

class ConvolutionalEncoderModel(_ConvolutionalEncoderParams, convolutional.ConvolutionalEncoderModel):
    r"""A fitted `ConvolutionalEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    layout : Literal['edlt', 'random', 'label', 'tiled'], default 'edlt'
        The pixel layout: correlated features adjacent, a 'random' or 'label' baseline, or a 32 x 32 tiling.
    maxFeatures : int, default 64
        The maximum number of features; those most correlated with the label are kept. It must be >= 1 and <= 256.
    smoothing : Literal['auto'] | float, default 'auto'
        Sets the weight of the prior, in rows; 'auto' estimates the weight for each column.
    labelCol : str, default 'label'
        Names the label column; the fit ignores null labels.
    labelType : Literal['auto', 'binary', 'continuous', 'multiclass'], default 'auto'
        Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass.
    positiveLabel : str | bool | int | float | None, default None
        Sets the label value that is encoded as 1; the default is the greater of the two values.
    weightCol : str | None, default None
        Names the column of non-negative row weights.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    idCols : list[str] | None, default None
        Names the columns that together identify a row; by default the fit selects them.
    rows : Literal['auto', 'training', 'new'], default 'auto'
        Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row.
    numFolds : int, default 10
        Sets the number of folds; a training row is encoded from the other folds. It must be >= 2 and <= 100.
    groupCols : list[str] | None, default None
        Rows with equal values in these columns share a fold.
    foldCol : str | None, default None
        Names the column of fold indices, from 0 to numFolds - 1.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    device : Literal['auto', 'cpu', 'cuda'], default 'auto'
        Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU.
    maxIter : int, default 30
        Sets the maximum number of training epochs. It must be >= 1.
    verbose : bool, default True
        Controls whether progress is logged after each epoch.
    batchSize : Literal['auto'] | int, default 'auto'
        Sets the examples per step across all workers; 'auto' is 1% of the examples, from 32 to 4,096.
    learningRate : float, default 0.003
        Sets Adam's learning rate for all weights except embedding tables. It must be > 0 and <= 1.
    validationFraction : float, default 0.1
        Sets the fraction of rows held out for early stopping; 0 disables early stopping. It must be >= 0 and <=
        0.5.
    patience : int, default 8
        Training stops after this many epochs without a lower validation loss. It must be >= 1.
    numWorkers : int, default 1
        Sets the number of Spark tasks for data-parallel training. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    categoricalCols : list[str] | None, default None
        Names the numeric inputs to treat as categorical.
    method : Literal['exact', 'partitioned'], default 'exact'
        The fitting method; 'partitioned' fits each partition separately and merges the results.
    sampleFraction : float | None, default None
        The fraction of rows to fit on, selected by a hash of the row id. It must be > 0 and <= 1.
    predict : bool, default False
        Whether to output the prediction instead of the last hidden layer.
    """

class _CooccurrenceEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    handleUnseen: Param[Literal["keep", "error"]]
    def getHandleUnseen(self) -> Literal["keep", "error"]:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    def setHandleUnseen(self, value: Literal["keep", "error"]) -> Self:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    minCount: Param[int]
    def getMinCount(self) -> int:
        """Levels with fewer rows than this share the rare index."""
    def setMinCount(self, value: int) -> Self:
        """Levels with fewer rows than this share the rare index."""
    maxLevels: Param[int | None]
    def getMaxLevels(self) -> int | None:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    def setMaxLevels(self, value: int | None) -> Self:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    device: Param[Literal["auto", "cpu", "cuda"]]
    def getDevice(self) -> Literal["auto", "cpu", "cuda"]:
        """Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU."""
    def setDevice(self, value: Literal["auto", "cpu", "cuda"]) -> Self:
        """Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    halfPrecision: Param[bool]
    def getHalfPrecision(self) -> bool:
        """Whether a GPU stores embedding tables as float16."""
    def setHalfPrecision(self, value: bool) -> Self:
        """Whether a GPU stores embedding tables as float16."""
    separator: Param[str | None]
    def getSeparator(self) -> str | None:
        """The delimiter that splits a string value into items."""
    def setSeparator(self, value: str | None) -> Self:
        """The delimiter that splits a string value into items."""
    pooling: Param[Literal["mean", "sum", "max", "weighted"]]
    def getPooling(self) -> Literal["mean", "sum", "max", "weighted"]:
        """The reduction that combines the item vectors of one value."""
    def setPooling(self, value: Literal["mean", "sum", "max", "weighted"]) -> Self:
        """The reduction that combines the item vectors of one value."""
    method: Param[Literal["skipgram", "cbow", "glove"]]
    def getMethod(self) -> Literal["skipgram", "cbow", "glove"]:
        """The algorithm that trains the embeddings."""
    def setMethod(self, value: Literal["skipgram", "cbow", "glove"]) -> Self:
        """The algorithm that trains the embeddings."""
    dim: Param[Literal["pip"] | int]
    def getDim(self) -> Literal["pip"] | int:
        """The embedding dimension; 'pip' minimizes the PIP loss."""
    def setDim(self, value: Literal["pip"] | int) -> Self:
        """The embedding dimension; 'pip' minimizes the PIP loss."""
    window: Param[int | None]
    def getWindow(self) -> int | None:
        """If set, each value is a sequence in which items co-occur up to this distance."""
    def setWindow(self, value: int | None) -> Self:
        """If set, each value is a sequence in which items co-occur up to this distance."""
    maxIter: Param[int]
    def getMaxIter(self) -> int:
        """The number of training epochs."""
    def setMaxIter(self, value: int) -> Self:
        """The number of training epochs."""
    seed: Param[int]
    def getSeed(self) -> int:
        """Seeds fold assignment, sampling and all other random operations."""
    def setSeed(self, value: int) -> Self:
        """Seeds fold assignment, sampling and all other random operations."""
    verbose: Param[bool]
    def getVerbose(self) -> bool:
        """Controls whether progress is logged after each epoch."""
    def setVerbose(self, value: bool) -> Self:
        """Controls whether progress is logged after each epoch."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        device: Literal["auto", "cpu", "cuda"] = "auto",
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        halfPrecision: bool = False,
        separator: str | None = None,
        pooling: Literal["mean", "sum", "max", "weighted"] = "mean",
        method: Literal["skipgram", "cbow", "glove"] = "skipgram",
        dim: Literal["pip"] | int = 32,
        window: int | None = None,
        maxIter: int = 10,
        seed: int = 0,
        verbose: bool = True,
    ) -> Self: ...

class CooccurrenceEncoder(_CooccurrenceEncoderParams, _Encoder[CooccurrenceEncoderModel]):
    r"""Learns vectors without a label, so that levels with similar co-occurring items are close together.

    All the input items of a row form one basket. With `window`, each cell is a sequence instead. The items of a cell
    are pooled into one vector, and the vector of an unseen item is zero. The methods are word2vec's skip-gram and CBOW,
    and GloVe.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    device : Literal['auto', 'cpu', 'cuda'], default 'auto'
        Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    halfPrecision : bool, default False
        Whether a GPU stores embedding tables as float16.
    separator : str | None, default None
        The delimiter that splits a string value into items.
    pooling : Literal['mean', 'sum', 'max', 'weighted'], default 'mean'
        The reduction that combines the item vectors of one value.
    method : Literal['skipgram', 'cbow', 'glove'], default 'skipgram'
        The algorithm that trains the embeddings.
    dim : Literal['pip'] | int, default 32
        The embedding dimension; 'pip' minimizes the PIP loss.
    window : int | None, default None
        If set, each value is a sequence in which items co-occur up to this distance. It must be >= 1 and <= 100.
    maxIter : int, default 10
        The number of training epochs. It must be >= 1.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    verbose : bool, default True
        Controls whether progress is logged after each epoch.

    Examples
    --------
    >>> baskets = [(["tea", "milk"],), (["coffee", "milk"],), (["nail", "hammer"],), (["screw", "hammer"],)] * 500
    >>> orders = spark.createDataFrame(baskets, ["items"])
    >>> model = CooccurrenceEncoder(inputCol="items", dim=8, verbose=False).fit(orders)
    >>> model.neighbours("items", "tea")["level"][0]
    'coffee'
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        device: Literal["auto", "cpu", "cuda"] = "auto",
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        halfPrecision: bool = False,
        separator: str | None = None,
        pooling: Literal["mean", "sum", "max", "weighted"] = "mean",
        method: Literal["skipgram", "cbow", "glove"] = "skipgram",
        dim: Literal["pip"] | int = 32,
        window: int | None = None,
        maxIter: int = 10,
        seed: int = 0,
        verbose: bool = True,
    ) -> None: ...

class CooccurrenceEncoderModel(_CooccurrenceEncoderParams, cooccurrence.CooccurrenceEncoderModel):
    r"""A fitted `CooccurrenceEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    device : Literal['auto', 'cpu', 'cuda'], default 'auto'
        Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    halfPrecision : bool, default False
        Whether a GPU stores embedding tables as float16.
    separator : str | None, default None
        The delimiter that splits a string value into items.
    pooling : Literal['mean', 'sum', 'max', 'weighted'], default 'mean'
        The reduction that combines the item vectors of one value.
    method : Literal['skipgram', 'cbow', 'glove'], default 'skipgram'
        The algorithm that trains the embeddings.
    dim : Literal['pip'] | int, default 32
        The embedding dimension; 'pip' minimizes the PIP loss.
    window : int | None, default None
        If set, each value is a sequence in which items co-occur up to this distance. It must be >= 1 and <= 100.
    maxIter : int, default 10
        The number of training epochs. It must be >= 1.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    verbose : bool, default True
        Controls whether progress is logged after each epoch.
    """

class _CountEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    maxCollectedLevels: Param[int | None]
    def getMaxCollectedLevels(self) -> int | None:
        """A column with more levels than this is not collected; its table stays on the executors and is joined."""
    def setMaxCollectedLevels(self, value: int | None) -> Self:
        """A column with more levels than this is not collected; its table stays on the executors and is joined."""
    handleUnseen: Param[Literal["keep", "error"]]
    def getHandleUnseen(self) -> Literal["keep", "error"]:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    def setHandleUnseen(self, value: Literal["keep", "error"]) -> Self:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    minCount: Param[int]
    def getMinCount(self) -> int:
        """Levels with fewer rows than this share the rare index."""
    def setMinCount(self, value: int) -> Self:
        """Levels with fewer rows than this share the rare index."""
    maxLevels: Param[int | None]
    def getMaxLevels(self) -> int | None:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    def setMaxLevels(self, value: int | None) -> Self:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    timeZone: Param[str | None]
    def getTimeZone(self) -> str | None:
        """Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC."""
    def setTimeZone(self, value: str | None) -> Self:
        """Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC."""
    timeFormat: Param[str | None]
    def getTimeFormat(self) -> str | None:
        """Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous."""
    def setTimeFormat(self, value: str | None) -> Self:
        """Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous."""
    timeCol: Param[str | None]
    def getTimeCol(self) -> str | None:
        """The time column; a row is encoded from earlier rows only."""
    def setTimeCol(self, value: str | None) -> Self:
        """The time column; a row is encoded from earlier rows only."""
    gap: Param[float]
    def getGap(self) -> float:
        """The delay until a row is available, in days or in a numeric timeCol's units."""
    def setGap(self, value: float) -> Self:
        """The delay until a row is available, in days or in a numeric timeCol's units."""
    window: Param[float | None]
    def getWindow(self) -> float | None:
        """A row at time t reads only the rows in [t - gap - window, t - gap). The unit is that of gap."""
    def setWindow(self, value: float | None) -> Self:
        """A row at time t reads only the rows in [t - gap - window, t - gap). The unit is that of gap."""
    halfLife: Param[float | None]
    def getHalfLife(self) -> float | None:
        """The age, measured from t - gap, at which a row's weight is halved. The unit is that of gap."""
    def setHalfLife(self, value: float | None) -> Self:
        """The age, measured from t - gap, at which a row's weight is halved. The unit is that of gap."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    sharedVocabulary: Param[bool]
    def getSharedVocabulary(self) -> bool:
        """Controls whether all inputs share one vocabulary, so that equal levels get equal values."""
    def setSharedVocabulary(self, value: bool) -> Self:
        """Controls whether all inputs share one vocabulary, so that equal levels get equal values."""
    scale: Param[Literal["count", "frequency", "log"]]
    def getScale(self) -> Literal["count", "frequency", "log"]:
        """The output: the level's row count, its fraction of all rows, or ln(1 + row count)."""
    def setScale(self, value: Literal["count", "frequency", "log"]) -> Self:
        """The output: the level's row count, its fraction of all rows, or ln(1 + row count)."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        maxCollectedLevels: int | None = 4000000,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        timeZone: str | None = None,
        timeFormat: str | None = None,
        timeCol: str | None = None,
        gap: float = 0,
        window: float | None = None,
        halfLife: float | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        sharedVocabulary: bool = False,
        scale: Literal["count", "frequency", "log"] = "count",
    ) -> Self: ...

class CountEncoder(_CountEncoderParams, _Encoder[CountEncoderModel]):
    r"""Replaces each level with its number of training rows, their share, or ln(1 + rows).

    An unseen level is encoded as the rare level if there is one, and otherwise as 0. Counts need no label and suit
    trees. They are most useful beside `TargetEncoder`, where they show how reliable each mean is. With `timeCol`, a row
    counts only earlier rows, optionally within a `window` or weighted by `halfLife`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    maxCollectedLevels : int | None, default 4000000
        A column with more levels than this is not collected; its table stays on the executors and is joined. It
        must be >= 1.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    timeZone : str | None, default None
        Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC.
    timeFormat : str | None, default None
        Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous.
    timeCol : str | None, default None
        The time column; a row is encoded from earlier rows only.
    gap : float, default 0
        The delay until a row is available, in days or in a numeric timeCol's units. It must be >= 0.
    window : float | None, default None
        A row at time t reads only the rows in [t - gap - window, t - gap). The unit is that of gap.
    halfLife : float | None, default None
        The age, measured from t - gap, at which a row's weight is halved. The unit is that of gap.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    sharedVocabulary : bool, default False
        Controls whether all inputs share one vocabulary, so that equal levels get equal values.
    scale : Literal['count', 'frequency', 'log'], default 'count'
        The output: the level's row count, its fraction of all rows, or ln(1 + row count).

    Examples
    --------
    >>> shops = spark.createDataFrame([("a",), ("b",), ("a",)], ["shop"])
    >>> [row.shop_count for row in CountEncoder(inputCol="shop").fit(shops).transform(shops).collect()]
    [2, 1, 2]
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        maxCollectedLevels: int | None = 4000000,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        timeZone: str | None = None,
        timeFormat: str | None = None,
        timeCol: str | None = None,
        gap: float = 0,
        window: float | None = None,
        halfLife: float | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        sharedVocabulary: bool = False,
        scale: Literal["count", "frequency", "log"] = "count",
    ) -> None: ...

class CountEncoderModel(_CountEncoderParams, count.CountEncoderModel):
    r"""A fitted `CountEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    maxCollectedLevels : int | None, default 4000000
        A column with more levels than this is not collected; its table stays on the executors and is joined. It
        must be >= 1.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    timeZone : str | None, default None
        Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC.
    timeFormat : str | None, default None
        Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous.
    timeCol : str | None, default None
        The time column; a row is encoded from earlier rows only.
    gap : float, default 0
        The delay until a row is available, in days or in a numeric timeCol's units. It must be >= 0.
    window : float | None, default None
        A row at time t reads only the rows in [t - gap - window, t - gap). The unit is that of gap.
    halfLife : float | None, default None
        The age, measured from t - gap, at which a row's weight is halved. The unit is that of gap.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    sharedVocabulary : bool, default False
        Controls whether all inputs share one vocabulary, so that equal levels get equal values.
    scale : Literal['count', 'frequency', 'log'], default 'count'
        The output: the level's row count, its fraction of all rows, or ln(1 + row count).
    """

class _DateEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    timeZone: Param[str | None]
    def getTimeZone(self) -> str | None:
        """Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC."""
    def setTimeZone(self, value: str | None) -> Self:
        """Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC."""
    timeFormat: Param[str | None]
    def getTimeFormat(self) -> str | None:
        """Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous."""
    def setTimeFormat(self, value: str | None) -> Self:
        """Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    dateParts: Param[Sequence[Literal["year", "month", "day", "weekday", "hour", "missing"]]]
    def getDateParts(self) -> Sequence[Literal["year", "month", "day", "weekday", "hour", "missing"]]:
        """The date components to output, in order."""
    def setDateParts(self, value: Sequence[Literal["year", "month", "day", "weekday", "hour", "missing"]]) -> Self:
        """The date components to output, in order."""
    cyclic: Param[bool]
    def getCyclic(self) -> bool:
        """Whether to output each periodic component as a sine and a cosine."""
    def setCyclic(self, value: bool) -> Self:
        """Whether to output each periodic component as a sine and a cosine."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        timeZone: str | None = None,
        timeFormat: str | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        dateParts: Sequence[Literal["year", "month", "day", "weekday", "hour", "missing"]] = [
            "year",
            "month",
            "day",
            "weekday",
            "hour",
            "missing",
        ],
        cyclic: bool = False,
    ) -> Self: ...

class DateEncoder(_DateEncoderParams, date.DateEncoder):
    r"""Splits dates, timestamps or their text into numeric parts, by default in UTC. It needs no fit.

    The year includes a fraction, so that it orders all times. Monday is weekday 1. A missing date gives zeros and sets
    the `missing` part.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    timeZone : str | None, default None
        Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC.
    timeFormat : str | None, default None
        Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    dateParts : Sequence[Literal['year', 'month', 'day', 'weekday', 'hour', 'missing']], default ['year', 'month', 'day', 'weekday', 'hour', 'missing']
        The date components to output, in order.
    cyclic : bool, default False
        Whether to output each periodic component as a sine and a cosine.

    Examples
    --------
    >>> days = spark.createDataFrame([("29 Feb 2024",)], ["day"])
    >>> DateEncoder(inputCol="day", dateParts=["month", "day", "weekday"]).transform(days).first().day_date.tolist()
    [2.0, 29.0, 4.0]
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        timeZone: str | None = None,
        timeFormat: str | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        dateParts: Sequence[Literal["year", "month", "day", "weekday", "hour", "missing"]] = [
            "year",
            "month",
            "day",
            "weekday",
            "hour",
            "missing",
        ],
        cyclic: bool = False,
    ) -> None: ...

class _DenoisingEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    handleUnseen: Param[Literal["keep", "error"]]
    def getHandleUnseen(self) -> Literal["keep", "error"]:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    def setHandleUnseen(self, value: Literal["keep", "error"]) -> Self:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    minCount: Param[int]
    def getMinCount(self) -> int:
        """Levels with fewer rows than this share the rare index."""
    def setMinCount(self, value: int) -> Self:
        """Levels with fewer rows than this share the rare index."""
    maxLevels: Param[int | None]
    def getMaxLevels(self) -> int | None:
        """The maximum number of levels; the rest share the rare index."""
    def setMaxLevels(self, value: int | None) -> Self:
        """The maximum number of levels; the rest share the rare index."""
    device: Param[Literal["auto", "cpu", "cuda"]]
    def getDevice(self) -> Literal["auto", "cpu", "cuda"]:
        """Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU."""
    def setDevice(self, value: Literal["auto", "cpu", "cuda"]) -> Self:
        """Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU."""
    seed: Param[int]
    def getSeed(self) -> int:
        """Seeds fold assignment, sampling and all other random operations."""
    def setSeed(self, value: int) -> Self:
        """Seeds fold assignment, sampling and all other random operations."""
    maxIter: Param[int]
    def getMaxIter(self) -> int:
        """Sets the maximum number of training epochs."""
    def setMaxIter(self, value: int) -> Self:
        """Sets the maximum number of training epochs."""
    verbose: Param[bool]
    def getVerbose(self) -> bool:
        """Controls whether progress is logged after each epoch."""
    def setVerbose(self, value: bool) -> Self:
        """Controls whether progress is logged after each epoch."""
    batchSize: Param[Literal["auto"] | int]
    def getBatchSize(self) -> Literal["auto"] | int:
        """Sets the examples per step across all workers; 'auto' is 1% of the examples, from 32 to 4,096."""
    def setBatchSize(self, value: Literal["auto"] | int) -> Self:
        """Sets the examples per step across all workers; 'auto' is 1% of the examples, from 32 to 4,096."""
    learningRate: Param[float]
    def getLearningRate(self) -> float:
        """Sets Adam's learning rate for all weights except embedding tables."""
    def setLearningRate(self, value: float) -> Self:
        """Sets Adam's learning rate for all weights except embedding tables."""
    validationFraction: Param[float]
    def getValidationFraction(self) -> float:
        """Sets the fraction of rows held out for early stopping; 0 disables early stopping."""
    def setValidationFraction(self, value: float) -> Self:
        """Sets the fraction of rows held out for early stopping; 0 disables early stopping."""
    patience: Param[int]
    def getPatience(self) -> int:
        """Training stops after this many epochs without a lower validation loss."""
    def setPatience(self, value: int) -> Self:
        """Training stops after this many epochs without a lower validation loss."""
    numWorkers: Param[int]
    def getNumWorkers(self) -> int:
        """Sets the number of Spark tasks for data-parallel training."""
    def setNumWorkers(self, value: int) -> Self:
        """Sets the number of Spark tasks for data-parallel training."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    categoricalCols: Param[list[str] | None]
    def getCategoricalCols(self) -> list[str] | None:
        """Names the numeric inputs to treat as categorical."""
    def setCategoricalCols(self, value: list[str] | None) -> Self:
        """Names the numeric inputs to treat as categorical."""
    numBins: Param[int]
    def getNumBins(self) -> int:
        """The maximum number of quantile bins for each numeric input."""
    def setNumBins(self, value: int) -> Self:
        """The maximum number of quantile bins for each numeric input."""
    dim: Param[int]
    def getDim(self) -> int:
        """Sets the number of dimensions of the output vector."""
    def setDim(self, value: int) -> Self:
        """Sets the number of dimensions of the output vector."""
    hiddenUnits: Param[Sequence[int]]
    def getHiddenUnits(self) -> Sequence[int]:
        """The number of units in each dense layer."""
    def setHiddenUnits(self, value: Sequence[int]) -> Self:
        """The number of units in each dense layer."""
    noise: Param[float]
    def getNoise(self) -> float:
        """The fraction of each row's columns that is masked in training."""
    def setNoise(self, value: float) -> Self:
        """The fraction of each row's columns that is masked in training."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = 2000,
        device: Literal["auto", "cpu", "cuda"] = "auto",
        seed: int = 0,
        maxIter: int = 30,
        verbose: bool = True,
        batchSize: Literal["auto"] | int = "auto",
        learningRate: float = 0.003,
        validationFraction: float = 0.1,
        patience: int = 3,
        numWorkers: int = 1,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        categoricalCols: list[str] | None = None,
        numBins: int = 16,
        dim: int = 32,
        hiddenUnits: Sequence[int] = [128],
        noise: float = 0.15,
    ) -> Self: ...

class DenoisingEncoder(_DenoisingEncoderParams, _Encoder[DenoisingEncoderModel]):
    r"""Encodes a row of categories and numbers as one dense vector, with a denoising autoencoder.

    It needs no label. An unseen level is treated as a masked column. For a supervised model, `TargetEncoder` usually
    scores better.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default 2000
        The maximum number of levels; the rest share the rare index. It must be >= 1.
    device : Literal['auto', 'cpu', 'cuda'], default 'auto'
        Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    maxIter : int, default 30
        Sets the maximum number of training epochs. It must be >= 1.
    verbose : bool, default True
        Controls whether progress is logged after each epoch.
    batchSize : Literal['auto'] | int, default 'auto'
        Sets the examples per step across all workers; 'auto' is 1% of the examples, from 32 to 4,096.
    learningRate : float, default 0.003
        Sets Adam's learning rate for all weights except embedding tables. It must be > 0 and <= 1.
    validationFraction : float, default 0.1
        Sets the fraction of rows held out for early stopping; 0 disables early stopping. It must be >= 0 and <=
        0.5.
    patience : int, default 3
        Training stops after this many epochs without a lower validation loss. It must be >= 1.
    numWorkers : int, default 1
        Sets the number of Spark tasks for data-parallel training. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    categoricalCols : list[str] | None, default None
        Names the numeric inputs to treat as categorical.
    numBins : int, default 16
        The maximum number of quantile bins for each numeric input. It must be >= 2 and <= 1,000.
    dim : int, default 32
        Sets the number of dimensions of the output vector. It must be >= 1 and <= 4,096.
    hiddenUnits : Sequence[int], default [128]
        The number of units in each dense layer.
    noise : float, default 0.15
        The fraction of each row's columns that is masked in training. It must be >= 0 and < 1.

    Examples
    --------
    >>> rows = spark.range(300).selectExpr("string(id % 7) as shop", "id / 9 as price")
    >>> model = DenoisingEncoder(inputCols=["shop", "price"], dim=4, maxIter=2, verbose=False).fit(rows)
    >>> len(model.transform(rows).first().denoised)
    4
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = 2000,
        device: Literal["auto", "cpu", "cuda"] = "auto",
        seed: int = 0,
        maxIter: int = 30,
        verbose: bool = True,
        batchSize: Literal["auto"] | int = "auto",
        learningRate: float = 0.003,
        validationFraction: float = 0.1,
        patience: int = 3,
        numWorkers: int = 1,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        categoricalCols: list[str] | None = None,
        numBins: int = 16,
        dim: int = 32,
        hiddenUnits: Sequence[int] = [128],
        noise: float = 0.15,
    ) -> None: ...

class DenoisingEncoderModel(_DenoisingEncoderParams, denoising.DenoisingEncoderModel):
    r"""A fitted `DenoisingEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default 2000
        The maximum number of levels; the rest share the rare index. It must be >= 1.
    device : Literal['auto', 'cpu', 'cuda'], default 'auto'
        Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    maxIter : int, default 30
        Sets the maximum number of training epochs. It must be >= 1.
    verbose : bool, default True
        Controls whether progress is logged after each epoch.
    batchSize : Literal['auto'] | int, default 'auto'
        Sets the examples per step across all workers; 'auto' is 1% of the examples, from 32 to 4,096.
    learningRate : float, default 0.003
        Sets Adam's learning rate for all weights except embedding tables. It must be > 0 and <= 1.
    validationFraction : float, default 0.1
        Sets the fraction of rows held out for early stopping; 0 disables early stopping. It must be >= 0 and <=
        0.5.
    patience : int, default 3
        Training stops after this many epochs without a lower validation loss. It must be >= 1.
    numWorkers : int, default 1
        Sets the number of Spark tasks for data-parallel training. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    categoricalCols : list[str] | None, default None
        Names the numeric inputs to treat as categorical.
    numBins : int, default 16
        The maximum number of quantile bins for each numeric input. It must be >= 2 and <= 1,000.
    dim : int, default 32
        Sets the number of dimensions of the output vector. It must be >= 1 and <= 4,096.
    hiddenUnits : Sequence[int], default [128]
        The number of units in each dense layer.
    noise : float, default 0.15
        The fraction of each row's columns that is masked in training. It must be >= 0 and < 1.
    """

class _EDLTEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    layout: Param[Literal["edlt", "random", "label", "tiled"]]
    def getLayout(self) -> Literal["edlt", "random", "label", "tiled"]:
        """The pixel layout: correlated features adjacent, a 'random' or 'label' baseline, or a 32 x 32 tiling."""
    def setLayout(self, value: Literal["edlt", "random", "label", "tiled"]) -> Self:
        """The pixel layout: correlated features adjacent, a 'random' or 'label' baseline, or a 32 x 32 tiling."""
    maxFeatures: Param[int]
    def getMaxFeatures(self) -> int:
        """The maximum number of features; those most correlated with the label are kept."""
    def setMaxFeatures(self, value: int) -> Self:
        """The maximum number of features; those most correlated with the label are kept."""
    smoothing: Param[Literal["auto"] | float]
    def getSmoothing(self) -> Literal["auto"] | float:
        """Sets the weight of the prior, in rows; 'auto' estimates the weight for each column."""
    def setSmoothing(self, value: Literal["auto"] | float) -> Self:
        """Sets the weight of the prior, in rows; 'auto' estimates the weight for each column."""
    labelCol: Param[str]
    def getLabelCol(self) -> str:
        """Names the label column; the fit ignores null labels."""
    def setLabelCol(self, value: str) -> Self:
        """Names the label column; the fit ignores null labels."""
    labelType: Param[Literal["auto", "binary", "continuous", "multiclass"]]
    def getLabelType(self) -> Literal["auto", "binary", "continuous", "multiclass"]:
        """Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass."""
    def setLabelType(self, value: Literal["auto", "binary", "continuous", "multiclass"]) -> Self:
        """Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass."""
    positiveLabel: Param[str | bool | int | float | None]
    def getPositiveLabel(self) -> str | bool | int | float | None:
        """Sets the label value that is encoded as 1; the default is the greater of the two values."""
    def setPositiveLabel(self, value: str | bool | int | float | None) -> Self:
        """Sets the label value that is encoded as 1; the default is the greater of the two values."""
    weightCol: Param[str | None]
    def getWeightCol(self) -> str | None:
        """Names the column of non-negative row weights."""
    def setWeightCol(self, value: str | None) -> Self:
        """Names the column of non-negative row weights."""
    seed: Param[int]
    def getSeed(self) -> int:
        """Seeds fold assignment, sampling and all other random operations."""
    def setSeed(self, value: int) -> Self:
        """Seeds fold assignment, sampling and all other random operations."""
    idCols: Param[list[str] | None]
    def getIdCols(self) -> list[str] | None:
        """Names the columns that together identify a row; by default the fit selects them."""
    def setIdCols(self, value: list[str] | None) -> Self:
        """Names the columns that together identify a row; by default the fit selects them."""
    rows: Param[Literal["auto", "training", "new"]]
    def getRows(self) -> Literal["auto", "training", "new"]:
        """Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row."""
    def setRows(self, value: Literal["auto", "training", "new"]) -> Self:
        """Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row."""
    numFolds: Param[int]
    def getNumFolds(self) -> int:
        """Sets the number of folds; a training row is encoded from the other folds."""
    def setNumFolds(self, value: int) -> Self:
        """Sets the number of folds; a training row is encoded from the other folds."""
    groupCols: Param[list[str] | None]
    def getGroupCols(self) -> list[str] | None:
        """Rows with equal values in these columns share a fold."""
    def setGroupCols(self, value: list[str] | None) -> Self:
        """Rows with equal values in these columns share a fold."""
    foldCol: Param[str | None]
    def getFoldCol(self) -> str | None:
        """Names the column of fold indices, from 0 to numFolds - 1."""
    def setFoldCol(self, value: str | None) -> Self:
        """Names the column of fold indices, from 0 to numFolds - 1."""
    handleUnseen: Param[Literal["keep", "error"]]
    def getHandleUnseen(self) -> Literal["keep", "error"]:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    def setHandleUnseen(self, value: Literal["keep", "error"]) -> Self:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    minCount: Param[int]
    def getMinCount(self) -> int:
        """Levels with fewer rows than this share the rare index."""
    def setMinCount(self, value: int) -> Self:
        """Levels with fewer rows than this share the rare index."""
    maxLevels: Param[int | None]
    def getMaxLevels(self) -> int | None:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    def setMaxLevels(self, value: int | None) -> Self:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    categoricalCols: Param[list[str] | None]
    def getCategoricalCols(self) -> list[str] | None:
        """Names the numeric inputs to treat as categorical."""
    def setCategoricalCols(self, value: list[str] | None) -> Self:
        """Names the numeric inputs to treat as categorical."""
    method: Param[Literal["exact", "partitioned"]]
    def getMethod(self) -> Literal["exact", "partitioned"]:
        """The fitting method; 'partitioned' fits each partition separately and merges the results."""
    def setMethod(self, value: Literal["exact", "partitioned"]) -> Self:
        """The fitting method; 'partitioned' fits each partition separately and merges the results."""
    sampleFraction: Param[float | None]
    def getSampleFraction(self) -> float | None:
        """The fraction of rows to fit on, selected by a hash of the row id."""
    def setSampleFraction(self, value: float | None) -> Self:
        """The fraction of rows to fit on, selected by a hash of the row id."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        layout: Literal["edlt", "random", "label", "tiled"] = "edlt",
        maxFeatures: int = 64,
        smoothing: Literal["auto"] | float = "auto",
        labelCol: str = "label",
        labelType: Literal["auto", "binary", "continuous", "multiclass"] = "auto",
        positiveLabel: str | bool | int | float | None = None,
        weightCol: str | None = None,
        seed: int = 0,
        idCols: list[str] | None = None,
        rows: Literal["auto", "training", "new"] = "auto",
        numFolds: int = 10,
        groupCols: list[str] | None = None,
        foldCol: str | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        categoricalCols: list[str] | None = None,
        method: Literal["exact", "partitioned"] = "exact",
        sampleFraction: float | None = None,
    ) -> Self: ...

class EDLTEncoder(_EDLTEncoderParams, _Encoder[EDLTEncoderModel]):
    r"""Renders each row as a square image in which correlated features are adjacent, for a convolutional network.

    Features are scaled to the training range, a missing number is replaced by the mean, and categories are target-
    encoded first. The output is the flattened image, and `shapes()` and the column's metadata give its shape. See Han,
    Zhu and Li (2018).

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    layout : Literal['edlt', 'random', 'label', 'tiled'], default 'edlt'
        The pixel layout: correlated features adjacent, a 'random' or 'label' baseline, or a 32 x 32 tiling.
    maxFeatures : int, default 64
        The maximum number of features; those most correlated with the label are kept. It must be >= 1 and <= 256.
    smoothing : Literal['auto'] | float, default 'auto'
        Sets the weight of the prior, in rows; 'auto' estimates the weight for each column.
    labelCol : str, default 'label'
        Names the label column; the fit ignores null labels.
    labelType : Literal['auto', 'binary', 'continuous', 'multiclass'], default 'auto'
        Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass.
    positiveLabel : str | bool | int | float | None, default None
        Sets the label value that is encoded as 1; the default is the greater of the two values.
    weightCol : str | None, default None
        Names the column of non-negative row weights.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    idCols : list[str] | None, default None
        Names the columns that together identify a row; by default the fit selects them.
    rows : Literal['auto', 'training', 'new'], default 'auto'
        Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row.
    numFolds : int, default 10
        Sets the number of folds; a training row is encoded from the other folds. It must be >= 2 and <= 100.
    groupCols : list[str] | None, default None
        Rows with equal values in these columns share a fold.
    foldCol : str | None, default None
        Names the column of fold indices, from 0 to numFolds - 1.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    categoricalCols : list[str] | None, default None
        Names the numeric inputs to treat as categorical.
    method : Literal['exact', 'partitioned'], default 'exact'
        The fitting method; 'partitioned' fits each partition separately and merges the results.
    sampleFraction : float | None, default None
        The fraction of rows to fit on, selected by a hash of the row id. It must be > 0 and <= 1.

    Examples
    --------
    >>> rows = spark.range(20).selectExpr("id % 2 as label", "id as a", "id % 4 as b", "id % 3 as c", "-id as d")
    >>> EDLTEncoder(inputCols=["a", "b", "c", "d"], outputCol="image").fit(rows).shapes()
    {'image': (4, 4)}
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        layout: Literal["edlt", "random", "label", "tiled"] = "edlt",
        maxFeatures: int = 64,
        smoothing: Literal["auto"] | float = "auto",
        labelCol: str = "label",
        labelType: Literal["auto", "binary", "continuous", "multiclass"] = "auto",
        positiveLabel: str | bool | int | float | None = None,
        weightCol: str | None = None,
        seed: int = 0,
        idCols: list[str] | None = None,
        rows: Literal["auto", "training", "new"] = "auto",
        numFolds: int = 10,
        groupCols: list[str] | None = None,
        foldCol: str | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        categoricalCols: list[str] | None = None,
        method: Literal["exact", "partitioned"] = "exact",
        sampleFraction: float | None = None,
    ) -> None: ...

class EDLTEncoderModel(_EDLTEncoderParams, edlt.EDLTEncoderModel):
    r"""A fitted `EDLTEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    layout : Literal['edlt', 'random', 'label', 'tiled'], default 'edlt'
        The pixel layout: correlated features adjacent, a 'random' or 'label' baseline, or a 32 x 32 tiling.
    maxFeatures : int, default 64
        The maximum number of features; those most correlated with the label are kept. It must be >= 1 and <= 256.
    smoothing : Literal['auto'] | float, default 'auto'
        Sets the weight of the prior, in rows; 'auto' estimates the weight for each column.
    labelCol : str, default 'label'
        Names the label column; the fit ignores null labels.
    labelType : Literal['auto', 'binary', 'continuous', 'multiclass'], default 'auto'
        Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass.
    positiveLabel : str | bool | int | float | None, default None
        Sets the label value that is encoded as 1; the default is the greater of the two values.
    weightCol : str | None, default None
        Names the column of non-negative row weights.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    idCols : list[str] | None, default None
        Names the columns that together identify a row; by default the fit selects them.
    rows : Literal['auto', 'training', 'new'], default 'auto'
        Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row.
    numFolds : int, default 10
        Sets the number of folds; a training row is encoded from the other folds. It must be >= 2 and <= 100.
    groupCols : list[str] | None, default None
        Rows with equal values in these columns share a fold.
    foldCol : str | None, default None
        Names the column of fold indices, from 0 to numFolds - 1.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    categoricalCols : list[str] | None, default None
        Names the numeric inputs to treat as categorical.
    method : Literal['exact', 'partitioned'], default 'exact'
        The fitting method; 'partitioned' fits each partition separately and merges the results.
    sampleFraction : float | None, default None
        The fraction of rows to fit on, selected by a hash of the row id. It must be > 0 and <= 1.
    """

class _EmbeddingLookupParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    maxCollectedLevels: Param[int | None]
    def getMaxCollectedLevels(self) -> int | None:
        """A column with more levels than this is not collected; its table stays on the executors and is joined."""
    def setMaxCollectedLevels(self, value: int | None) -> Self:
        """A column with more levels than this is not collected; its table stays on the executors and is joined."""
    maxLength: Param[int | None]
    def getMaxLength(self) -> int | None:
        """Keeps only this many items at the end of each array."""
    def setMaxLength(self, value: int | None) -> Self:
        """Keeps only this many items at the end of each array."""
    padding: Param[Literal["left", "right"] | None]
    def getPadding(self) -> Literal["left", "right"] | None:
        """Fills each array to maxLength with zeros on this side, and adds the output <output>_length."""
    def setPadding(self, value: Literal["left", "right"] | None) -> Self:
        """Fills each array to maxLength with zeros on this side, and adds the output <output>_length."""
    device: Param[Literal["auto", "cpu", "cuda"]]
    def getDevice(self) -> Literal["auto", "cpu", "cuda"]:
        """Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU."""
    def setDevice(self, value: Literal["auto", "cpu", "cuda"]) -> Self:
        """Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    halfPrecision: Param[bool]
    def getHalfPrecision(self) -> bool:
        """Whether a GPU stores embedding tables as float16."""
    def setHalfPrecision(self, value: bool) -> Self:
        """Whether a GPU stores embedding tables as float16."""
    separator: Param[str | None]
    def getSeparator(self) -> str | None:
        """The delimiter that splits a string value into items."""
    def setSeparator(self, value: str | None) -> Self:
        """The delimiter that splits a string value into items."""
    pooling: Param[Literal["mean", "sum", "max", "weighted", "none"]]
    def getPooling(self) -> Literal["mean", "sum", "max", "weighted", "none"]:
        """The reduction that combines the item vectors of one value; 'none' gives a padded matrix."""
    def setPooling(self, value: Literal["mean", "sum", "max", "weighted", "none"]) -> Self:
        """The reduction that combines the item vectors of one value; 'none' gives a padded matrix."""
    handleUnseen: Param[Literal["keep", "error"]]
    def getHandleUnseen(self) -> Literal["keep", "error"]:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    def setHandleUnseen(self, value: Literal["keep", "error"]) -> Self:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    tables: Param[Sequence[str | TableSource | DataFrame | pd.DataFrame | pa.Table]]
    def getTables(self) -> Sequence[str | TableSource | DataFrame | pd.DataFrame | pa.Table]:
        """The pretrained tables: one per input, or one for all inputs."""
    def setTables(self, value: Sequence[str | TableSource | DataFrame | pd.DataFrame | pa.Table]) -> Self:
        """The pretrained tables: one per input, or one for all inputs."""
    keyCol: Param[str | None]
    def getKeyCol(self) -> str | None:
        """The column of a table that holds its keys; the default is 'key'."""
    def setKeyCol(self, value: str | None) -> Self:
        """The column of a table that holds its keys; the default is 'key'."""
    vectorCol: Param[str | None]
    def getVectorCol(self) -> str | None:
        """The column of a table with its vectors; the default is 'vector'."""
    def setVectorCol(self, value: str | None) -> Self:
        """The column of a table with its vectors; the default is 'vector'."""
    unseenVector: Param[Literal["auto", "zeros", "mean"]]
    def getUnseenVector(self) -> Literal["auto", "zeros", "mean"]:
        """The vector of a key that is not in the table; 'auto' is the table's reserved row, or else zeros."""
    def setUnseenVector(self, value: Literal["auto", "zeros", "mean"]) -> Self:
        """The vector of a key that is not in the table; 'auto' is the table's reserved row, or else zeros."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        maxCollectedLevels: int | None = 4000000,
        maxLength: int | None = None,
        padding: Literal["left", "right"] | None = None,
        device: Literal["auto", "cpu", "cuda"] = "auto",
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        halfPrecision: bool = False,
        separator: str | None = None,
        pooling: Literal["mean", "sum", "max", "weighted", "none"] = "mean",
        handleUnseen: Literal["keep", "error"] = "keep",
        tables: Sequence[str | TableSource | DataFrame | pd.DataFrame | pa.Table] = [],
        keyCol: str | None = None,
        vectorCol: str | None = None,
        unseenVector: Literal["auto", "zeros", "mean"] = "auto",
    ) -> Self: ...

class EmbeddingLookup(_EmbeddingLookupParams, embedding_lookup.EmbeddingLookup):
    r"""Looks up each key's vector in a pretrained table, on the task's GPU if it has one.

    The items of an array, a map or delimited text are pooled into one vector. A key that is not in the table gets the
    table's reserved row if there is one, and otherwise zeros. A table is a file, a DataFrame or an Arrow table,
    and a saved stage includes it.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    maxCollectedLevels : int | None, default 4000000
        A column with more levels than this is not collected; its table stays on the executors and is joined. It
        must be >= 1.
    maxLength : int | None, default None
        Keeps only this many items at the end of each array. It must be >= 1 and <= 100,000.
    padding : Literal['left', 'right'] | None, default None
        Fills each array to maxLength with zeros on this side, and adds the output <output>_length.
    device : Literal['auto', 'cpu', 'cuda'], default 'auto'
        Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    halfPrecision : bool, default False
        Whether a GPU stores embedding tables as float16.
    separator : str | None, default None
        The delimiter that splits a string value into items.
    pooling : Literal['mean', 'sum', 'max', 'weighted', 'none'], default 'mean'
        The reduction that combines the item vectors of one value; 'none' gives a padded matrix.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    tables : Sequence[str | TableSource | DataFrame | pd.DataFrame | pa.Table], default []
        The pretrained tables: one per input, or one for all inputs.
    keyCol : str | None, default None
        The column of a table that holds its keys; the default is 'key'.
    vectorCol : str | None, default None
        The column of a table with its vectors; the default is 'vector'.
    unseenVector : Literal['auto', 'zeros', 'mean'], default 'auto'
        The vector of a key that is not in the table; 'auto' is the table's reserved row, or else zeros.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> path = pathlib.Path(tempfile.mkdtemp(), "drinks.txt")
    >>> _ = path.write_text("tea 1 0\ncoffee 0 1")
    >>> orders = spark.createDataFrame([(["tea", "coffee"],)], ["drinks"])
    >>> EmbeddingLookup(inputCol="drinks", tables=[str(path)]).transform(orders).first().drinks_embedding
    DenseVector([0.5, 0.5])
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        maxCollectedLevels: int | None = 4000000,
        maxLength: int | None = None,
        padding: Literal["left", "right"] | None = None,
        device: Literal["auto", "cpu", "cuda"] = "auto",
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        halfPrecision: bool = False,
        separator: str | None = None,
        pooling: Literal["mean", "sum", "max", "weighted", "none"] = "mean",
        handleUnseen: Literal["keep", "error"] = "keep",
        tables: Sequence[str | TableSource | DataFrame | pd.DataFrame | pa.Table] = [],
        keyCol: str | None = None,
        vectorCol: str | None = None,
        unseenVector: Literal["auto", "zeros", "mean"] = "auto",
    ) -> None: ...

class _EntityEmbeddingEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    seed: Param[int]
    def getSeed(self) -> int:
        """Seeds fold assignment, sampling and all other random operations."""
    def setSeed(self, value: int) -> Self:
        """Seeds fold assignment, sampling and all other random operations."""
    maxIter: Param[int]
    def getMaxIter(self) -> int:
        """Sets the maximum number of training epochs."""
    def setMaxIter(self, value: int) -> Self:
        """Sets the maximum number of training epochs."""
    verbose: Param[bool]
    def getVerbose(self) -> bool:
        """Controls whether progress is logged after each epoch."""
    def setVerbose(self, value: bool) -> Self:
        """Controls whether progress is logged after each epoch."""
    batchSize: Param[Literal["auto"] | int]
    def getBatchSize(self) -> Literal["auto"] | int:
        """Sets the examples per step across all workers; 'auto' is 1% of the examples, from 32 to 4,096."""
    def setBatchSize(self, value: Literal["auto"] | int) -> Self:
        """Sets the examples per step across all workers; 'auto' is 1% of the examples, from 32 to 4,096."""
    learningRate: Param[float]
    def getLearningRate(self) -> float:
        """Sets Adam's learning rate for all weights except embedding tables."""
    def setLearningRate(self, value: float) -> Self:
        """Sets Adam's learning rate for all weights except embedding tables."""
    validationFraction: Param[float]
    def getValidationFraction(self) -> float:
        """Sets the fraction of rows held out for early stopping; 0 disables early stopping."""
    def setValidationFraction(self, value: float) -> Self:
        """Sets the fraction of rows held out for early stopping; 0 disables early stopping."""
    patience: Param[int]
    def getPatience(self) -> int:
        """Training stops after this many epochs without a lower validation loss."""
    def setPatience(self, value: int) -> Self:
        """Training stops after this many epochs without a lower validation loss."""
    numWorkers: Param[int]
    def getNumWorkers(self) -> int:
        """Sets the number of Spark tasks for data-parallel training."""
    def setNumWorkers(self, value: int) -> Self:
        """Sets the number of Spark tasks for data-parallel training."""
    labelCol: Param[str]
    def getLabelCol(self) -> str:
        """Names the label column; the fit ignores null labels."""
    def setLabelCol(self, value: str) -> Self:
        """Names the label column; the fit ignores null labels."""
    labelType: Param[Literal["auto", "binary", "continuous", "multiclass"]]
    def getLabelType(self) -> Literal["auto", "binary", "continuous", "multiclass"]:
        """Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass."""
    def setLabelType(self, value: Literal["auto", "binary", "continuous", "multiclass"]) -> Self:
        """Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass."""
    positiveLabel: Param[str | bool | int | float | None]
    def getPositiveLabel(self) -> str | bool | int | float | None:
        """Sets the label value that is encoded as 1; the default is the greater of the two values."""
    def setPositiveLabel(self, value: str | bool | int | float | None) -> Self:
        """Sets the label value that is encoded as 1; the default is the greater of the two values."""
    weightCol: Param[str | None]
    def getWeightCol(self) -> str | None:
        """Names the column of non-negative row weights."""
    def setWeightCol(self, value: str | None) -> Self:
        """Names the column of non-negative row weights."""
    handleUnseen: Param[Literal["keep", "error"]]
    def getHandleUnseen(self) -> Literal["keep", "error"]:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    def setHandleUnseen(self, value: Literal["keep", "error"]) -> Self:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    minCount: Param[int]
    def getMinCount(self) -> int:
        """Levels with fewer rows than this share the rare index."""
    def setMinCount(self, value: int) -> Self:
        """Levels with fewer rows than this share the rare index."""
    maxLevels: Param[int | None]
    def getMaxLevels(self) -> int | None:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    def setMaxLevels(self, value: int | None) -> Self:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    device: Param[Literal["auto", "cpu", "cuda"]]
    def getDevice(self) -> Literal["auto", "cpu", "cuda"]:
        """Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU."""
    def setDevice(self, value: Literal["auto", "cpu", "cuda"]) -> Self:
        """Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    sharedVocabulary: Param[bool]
    def getSharedVocabulary(self) -> bool:
        """Controls whether all inputs share one vocabulary, so that equal levels get equal values."""
    def setSharedVocabulary(self, value: bool) -> Self:
        """Controls whether all inputs share one vocabulary, so that equal levels get equal values."""
    halfPrecision: Param[bool]
    def getHalfPrecision(self) -> bool:
        """Whether a GPU stores embedding tables as float16."""
    def setHalfPrecision(self, value: bool) -> Self:
        """Whether a GPU stores embedding tables as float16."""
    dim: Param[Literal["auto"] | int]
    def getDim(self) -> Literal["auto"] | int:
        """The embedding dimension; 'auto' depends on the level count."""
    def setDim(self, value: Literal["auto"] | int) -> Self:
        """The embedding dimension; 'auto' depends on the level count."""
    numericCols: Param[list[str] | None]
    def getNumericCols(self) -> list[str] | None:
        """The numeric columns that the network also receives."""
    def setNumericCols(self, value: list[str] | None) -> Self:
        """The numeric columns that the network also receives."""
    hiddenUnits: Param[Sequence[int]]
    def getHiddenUnits(self) -> Sequence[int]:
        """The number of units in each dense layer."""
    def setHiddenUnits(self, value: Sequence[int]) -> Self:
        """The number of units in each dense layer."""
    tables: Param[Sequence[str | TableSource | DataFrame | pd.DataFrame | pa.Table | None] | None]
    def getTables(self) -> Sequence[str | TableSource | DataFrame | pd.DataFrame | pa.Table | None] | None:
        """The initial embedding table of each input."""
    def setTables(self, value: Sequence[str | TableSource | DataFrame | pd.DataFrame | pa.Table | None] | None) -> Self:
        """The initial embedding table of each input."""
    freeze: Param[bool]
    def getFreeze(self) -> bool:
        """Whether the pretrained vectors from tables stay fixed in training."""
    def setFreeze(self, value: bool) -> Self:
        """Whether the pretrained vectors from tables stay fixed in training."""
    numFeatures: Param[int | None]
    def getNumFeatures(self) -> int | None:
        """If set, each input gets a hash embedding with this many shared vectors."""
    def setNumFeatures(self, value: int | None) -> Self:
        """If set, each input gets a hash embedding with this many shared vectors."""
    pooling: Param[Literal["mean", "sum", "max"]]
    def getPooling(self) -> Literal["mean", "sum", "max"]:
        """The reduction of the item vectors of an array."""
    def setPooling(self, value: Literal["mean", "sum", "max"]) -> Self:
        """The reduction of the item vectors of an array."""
    maxLength: Param[int | None]
    def getMaxLength(self) -> int | None:
        """Keeps only this many items at the end of each array."""
    def setMaxLength(self, value: int | None) -> Self:
        """Keeps only this many items at the end of each array."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        seed: int = 0,
        maxIter: int = 30,
        verbose: bool = True,
        batchSize: Literal["auto"] | int = "auto",
        learningRate: float = 0.003,
        validationFraction: float = 0.1,
        patience: int = 3,
        numWorkers: int = 1,
        labelCol: str = "label",
        labelType: Literal["auto", "binary", "continuous", "multiclass"] = "auto",
        positiveLabel: str | bool | int | float | None = None,
        weightCol: str | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        device: Literal["auto", "cpu", "cuda"] = "auto",
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        sharedVocabulary: bool = False,
        halfPrecision: bool = False,
        dim: Literal["auto"] | int = "auto",
        numericCols: list[str] | None = None,
        hiddenUnits: Sequence[int] = [128, 64],
        tables: Sequence[str | TableSource | DataFrame | pd.DataFrame | pa.Table | None] | None = None,
        freeze: bool = False,
        numFeatures: int | None = None,
        pooling: Literal["mean", "sum", "max"] = "mean",
        maxLength: int | None = None,
    ) -> Self: ...

class EntityEmbeddingEncoder(_EntityEmbeddingEncoderParams, _Encoder[EntityEmbeddingEncoderModel]):
    r"""Learns a vector for each level by training a network to predict the label (Guo and Berkhahn, 2016).

    Training stops early on held-out rows, and unseen levels share a learned vector. A row's label influences the
    vectors of its own levels, so evaluate a downstream model on other rows. `TargetEncoder` is faster and does not leak
    in this way. The item vectors of an array input are pooled.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    maxIter : int, default 30
        Sets the maximum number of training epochs. It must be >= 1.
    verbose : bool, default True
        Controls whether progress is logged after each epoch.
    batchSize : Literal['auto'] | int, default 'auto'
        Sets the examples per step across all workers; 'auto' is 1% of the examples, from 32 to 4,096.
    learningRate : float, default 0.003
        Sets Adam's learning rate for all weights except embedding tables. It must be > 0 and <= 1.
    validationFraction : float, default 0.1
        Sets the fraction of rows held out for early stopping; 0 disables early stopping. It must be >= 0 and <=
        0.5.
    patience : int, default 3
        Training stops after this many epochs without a lower validation loss. It must be >= 1.
    numWorkers : int, default 1
        Sets the number of Spark tasks for data-parallel training. It must be >= 1.
    labelCol : str, default 'label'
        Names the label column; the fit ignores null labels.
    labelType : Literal['auto', 'binary', 'continuous', 'multiclass'], default 'auto'
        Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass.
    positiveLabel : str | bool | int | float | None, default None
        Sets the label value that is encoded as 1; the default is the greater of the two values.
    weightCol : str | None, default None
        Names the column of non-negative row weights.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    device : Literal['auto', 'cpu', 'cuda'], default 'auto'
        Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    sharedVocabulary : bool, default False
        Controls whether all inputs share one vocabulary, so that equal levels get equal values.
    halfPrecision : bool, default False
        Whether a GPU stores embedding tables as float16.
    dim : Literal['auto'] | int, default 'auto'
        The embedding dimension; 'auto' depends on the level count.
    numericCols : list[str] | None, default None
        The numeric columns that the network also receives.
    hiddenUnits : Sequence[int], default [128, 64]
        The number of units in each dense layer.
    tables : Sequence[str | TableSource | DataFrame | pd.DataFrame | pa.Table | None] | None, default None
        The initial embedding table of each input.
    freeze : bool, default False
        Whether the pretrained vectors from tables stay fixed in training.
    numFeatures : int | None, default None
        If set, each input gets a hash embedding with this many shared vectors. It must be >= 1 and <= 4,194,304.
    pooling : Literal['mean', 'sum', 'max'], default 'mean'
        The reduction of the item vectors of an array.
    maxLength : int | None, default None
        Keeps only this many items at the end of each array. It must be >= 1 and <= 10,000.

    Examples
    --------
    >>> sales = spark.range(1000).selectExpr("id % 6 as weekday", "int(id % 6 >= 4) as label")
    >>> model = EntityEmbeddingEncoder(inputCol="weekday", verbose=False).fit(sales)
    >>> model.neighbours("weekday", 4)["level"][0]
    '5'
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        seed: int = 0,
        maxIter: int = 30,
        verbose: bool = True,
        batchSize: Literal["auto"] | int = "auto",
        learningRate: float = 0.003,
        validationFraction: float = 0.1,
        patience: int = 3,
        numWorkers: int = 1,
        labelCol: str = "label",
        labelType: Literal["auto", "binary", "continuous", "multiclass"] = "auto",
        positiveLabel: str | bool | int | float | None = None,
        weightCol: str | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        device: Literal["auto", "cpu", "cuda"] = "auto",
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        sharedVocabulary: bool = False,
        halfPrecision: bool = False,
        dim: Literal["auto"] | int = "auto",
        numericCols: list[str] | None = None,
        hiddenUnits: Sequence[int] = [128, 64],
        tables: Sequence[str | TableSource | DataFrame | pd.DataFrame | pa.Table | None] | None = None,
        freeze: bool = False,
        numFeatures: int | None = None,
        pooling: Literal["mean", "sum", "max"] = "mean",
        maxLength: int | None = None,
    ) -> None: ...

class EntityEmbeddingEncoderModel(_EntityEmbeddingEncoderParams, entity_embedding.EntityEmbeddingEncoderModel):
    r"""A fitted `EntityEmbeddingEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    maxIter : int, default 30
        Sets the maximum number of training epochs. It must be >= 1.
    verbose : bool, default True
        Controls whether progress is logged after each epoch.
    batchSize : Literal['auto'] | int, default 'auto'
        Sets the examples per step across all workers; 'auto' is 1% of the examples, from 32 to 4,096.
    learningRate : float, default 0.003
        Sets Adam's learning rate for all weights except embedding tables. It must be > 0 and <= 1.
    validationFraction : float, default 0.1
        Sets the fraction of rows held out for early stopping; 0 disables early stopping. It must be >= 0 and <=
        0.5.
    patience : int, default 3
        Training stops after this many epochs without a lower validation loss. It must be >= 1.
    numWorkers : int, default 1
        Sets the number of Spark tasks for data-parallel training. It must be >= 1.
    labelCol : str, default 'label'
        Names the label column; the fit ignores null labels.
    labelType : Literal['auto', 'binary', 'continuous', 'multiclass'], default 'auto'
        Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass.
    positiveLabel : str | bool | int | float | None, default None
        Sets the label value that is encoded as 1; the default is the greater of the two values.
    weightCol : str | None, default None
        Names the column of non-negative row weights.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    device : Literal['auto', 'cpu', 'cuda'], default 'auto'
        Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    sharedVocabulary : bool, default False
        Controls whether all inputs share one vocabulary, so that equal levels get equal values.
    halfPrecision : bool, default False
        Whether a GPU stores embedding tables as float16.
    dim : Literal['auto'] | int, default 'auto'
        The embedding dimension; 'auto' depends on the level count.
    numericCols : list[str] | None, default None
        The numeric columns that the network also receives.
    hiddenUnits : Sequence[int], default [128, 64]
        The number of units in each dense layer.
    tables : Sequence[str | TableSource | DataFrame | pd.DataFrame | pa.Table | None] | None, default None
        The initial embedding table of each input.
    freeze : bool, default False
        Whether the pretrained vectors from tables stay fixed in training.
    numFeatures : int | None, default None
        If set, each input gets a hash embedding with this many shared vectors. It must be >= 1 and <= 4,194,304.
    pooling : Literal['mean', 'sum', 'max'], default 'mean'
        The reduction of the item vectors of an array.
    maxLength : int | None, default None
        Keeps only this many items at the end of each array. It must be >= 1 and <= 10,000.
    """

class _GELEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    labelCol: Param[str | None]
    def getLabelCol(self) -> str | None:
        """The class label column; if unset, GEL is unsupervised."""
    def setLabelCol(self, value: str | None) -> Self:
        """The class label column; if unset, GEL is unsupervised."""
    labelType: Param[Literal["auto", "binary", "continuous", "multiclass"]]
    def getLabelType(self) -> Literal["auto", "binary", "continuous", "multiclass"]:
        """Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass."""
    def setLabelType(self, value: Literal["auto", "binary", "continuous", "multiclass"]) -> Self:
        """Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass."""
    positiveLabel: Param[str | bool | int | float | None]
    def getPositiveLabel(self) -> str | bool | int | float | None:
        """Sets the label value that is encoded as 1; the default is the greater of the two values."""
    def setPositiveLabel(self, value: str | bool | int | float | None) -> Self:
        """Sets the label value that is encoded as 1; the default is the greater of the two values."""
    weightCol: Param[str | None]
    def getWeightCol(self) -> str | None:
        """Names the column of non-negative row weights."""
    def setWeightCol(self, value: str | None) -> Self:
        """Names the column of non-negative row weights."""
    seed: Param[int]
    def getSeed(self) -> int:
        """Seeds fold assignment, sampling and all other random operations."""
    def setSeed(self, value: int) -> Self:
        """Seeds fold assignment, sampling and all other random operations."""
    idCols: Param[list[str] | None]
    def getIdCols(self) -> list[str] | None:
        """Names the columns that together identify a row; by default the fit selects them."""
    def setIdCols(self, value: list[str] | None) -> Self:
        """Names the columns that together identify a row; by default the fit selects them."""
    rows: Param[Literal["auto", "training", "new"]]
    def getRows(self) -> Literal["auto", "training", "new"]:
        """Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row."""
    def setRows(self, value: Literal["auto", "training", "new"]) -> Self:
        """Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row."""
    numFolds: Param[int]
    def getNumFolds(self) -> int:
        """Sets the number of folds; a training row is encoded from the other folds."""
    def setNumFolds(self, value: int) -> Self:
        """Sets the number of folds; a training row is encoded from the other folds."""
    groupCols: Param[list[str] | None]
    def getGroupCols(self) -> list[str] | None:
        """Rows with equal values in these columns share a fold."""
    def setGroupCols(self, value: list[str] | None) -> Self:
        """Rows with equal values in these columns share a fold."""
    foldCol: Param[str | None]
    def getFoldCol(self) -> str | None:
        """Names the column of fold indices, from 0 to numFolds - 1."""
    def setFoldCol(self, value: str | None) -> Self:
        """Names the column of fold indices, from 0 to numFolds - 1."""
    handleUnseen: Param[Literal["keep", "error"]]
    def getHandleUnseen(self) -> Literal["keep", "error"]:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    def setHandleUnseen(self, value: Literal["keep", "error"]) -> Self:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    minCount: Param[int]
    def getMinCount(self) -> int:
        """Levels with fewer rows than this share the rare index."""
    def setMinCount(self, value: int) -> Self:
        """Levels with fewer rows than this share the rare index."""
    maxLevels: Param[int | None]
    def getMaxLevels(self) -> int | None:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    def setMaxLevels(self, value: int | None) -> Self:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    categoricalCols: Param[list[str] | None]
    def getCategoricalCols(self) -> list[str] | None:
        """Names the numeric inputs to treat as categorical."""
    def setCategoricalCols(self, value: list[str] | None) -> Self:
        """Names the numeric inputs to treat as categorical."""
    method: Param[Literal["exact", "partitioned"]]
    def getMethod(self) -> Literal["exact", "partitioned"]:
        """The fitting method; 'partitioned' fits each partition separately and merges the results."""
    def setMethod(self, value: Literal["exact", "partitioned"]) -> Self:
        """The fitting method; 'partitioned' fits each partition separately and merges the results."""
    sampleFraction: Param[float | None]
    def getSampleFraction(self) -> float | None:
        """The fraction of rows to fit on, selected by a hash of the row id."""
    def setSampleFraction(self, value: float | None) -> Self:
        """The fraction of rows to fit on, selected by a hash of the row id."""
    dim: Param[int | None]
    def getDim(self) -> int | None:
        """The output dimension; None outputs only GEL's principal components."""
    def setDim(self, value: int | None) -> Self:
        """The output dimension; None outputs only GEL's principal components."""
    numBins: Param[int]
    def getNumBins(self) -> int:
        """The maximum number of quantile bins for each numeric input."""
    def setNumBins(self, value: int) -> Self:
        """The maximum number of quantile bins for each numeric input."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        labelCol: str | None = None,
        labelType: Literal["auto", "binary", "continuous", "multiclass"] = "auto",
        positiveLabel: str | bool | int | float | None = None,
        weightCol: str | None = None,
        seed: int = 0,
        idCols: list[str] | None = None,
        rows: Literal["auto", "training", "new"] = "auto",
        numFolds: int = 10,
        groupCols: list[str] | None = None,
        foldCol: str | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        categoricalCols: list[str] | None = None,
        method: Literal["exact", "partitioned"] = "exact",
        sampleFraction: float | None = None,
        dim: int | None = 10,
        numBins: int = 5,
    ) -> Self: ...

class GELEncoder(_GELEncoderParams, _Encoder[GELEncoderModel]):
    r"""Projects the one-hot form of a row onto a few axes, by Golinko and Zhu's generalized feature embedding.

    With `labelCol`, the axes separate the classes, and training rows are projected with counts from the other folds.
    Numbers are binned, arrays are multi-hot, and an unseen level contributes nothing. Without arrays, GEL defines one
    axis for each class, and the rest of `dim` comes from the co-occurrence of frequent levels.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    labelCol : str | None, default None
        The class label column; if unset, GEL is unsupervised.
    labelType : Literal['auto', 'binary', 'continuous', 'multiclass'], default 'auto'
        Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass.
    positiveLabel : str | bool | int | float | None, default None
        Sets the label value that is encoded as 1; the default is the greater of the two values.
    weightCol : str | None, default None
        Names the column of non-negative row weights.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    idCols : list[str] | None, default None
        Names the columns that together identify a row; by default the fit selects them.
    rows : Literal['auto', 'training', 'new'], default 'auto'
        Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row.
    numFolds : int, default 10
        Sets the number of folds; a training row is encoded from the other folds. It must be >= 2 and <= 100.
    groupCols : list[str] | None, default None
        Rows with equal values in these columns share a fold.
    foldCol : str | None, default None
        Names the column of fold indices, from 0 to numFolds - 1.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    categoricalCols : list[str] | None, default None
        Names the numeric inputs to treat as categorical.
    method : Literal['exact', 'partitioned'], default 'exact'
        The fitting method; 'partitioned' fits each partition separately and merges the results.
    sampleFraction : float | None, default None
        The fraction of rows to fit on, selected by a hash of the row id. It must be > 0 and <= 1.
    dim : int | None, default 10
        The output dimension; None outputs only GEL's principal components.
    numBins : int, default 5
        The maximum number of quantile bins for each numeric input. It must be >= 2 and <= 1,000.

    Examples
    --------
    >>> visits = spark.createDataFrame([("a", "web"), ("a", "app"), ("b", "web")], ["shop", "device"])
    >>> GELEncoder(inputCols=["shop", "device"], outputCol="row", dim=2).fit(visits).featureNames()
    ['row_own_0', 'row_fill_1']
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        labelCol: str | None = None,
        labelType: Literal["auto", "binary", "continuous", "multiclass"] = "auto",
        positiveLabel: str | bool | int | float | None = None,
        weightCol: str | None = None,
        seed: int = 0,
        idCols: list[str] | None = None,
        rows: Literal["auto", "training", "new"] = "auto",
        numFolds: int = 10,
        groupCols: list[str] | None = None,
        foldCol: str | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        categoricalCols: list[str] | None = None,
        method: Literal["exact", "partitioned"] = "exact",
        sampleFraction: float | None = None,
        dim: int | None = 10,
        numBins: int = 5,
    ) -> None: ...

class GELEncoderModel(_GELEncoderParams, gel.GELEncoderModel):
    r"""A fitted `GELEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    labelCol : str | None, default None
        The class label column; if unset, GEL is unsupervised.
    labelType : Literal['auto', 'binary', 'continuous', 'multiclass'], default 'auto'
        Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass.
    positiveLabel : str | bool | int | float | None, default None
        Sets the label value that is encoded as 1; the default is the greater of the two values.
    weightCol : str | None, default None
        Names the column of non-negative row weights.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    idCols : list[str] | None, default None
        Names the columns that together identify a row; by default the fit selects them.
    rows : Literal['auto', 'training', 'new'], default 'auto'
        Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row.
    numFolds : int, default 10
        Sets the number of folds; a training row is encoded from the other folds. It must be >= 2 and <= 100.
    groupCols : list[str] | None, default None
        Rows with equal values in these columns share a fold.
    foldCol : str | None, default None
        Names the column of fold indices, from 0 to numFolds - 1.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    categoricalCols : list[str] | None, default None
        Names the numeric inputs to treat as categorical.
    method : Literal['exact', 'partitioned'], default 'exact'
        The fitting method; 'partitioned' fits each partition separately and merges the results.
    sampleFraction : float | None, default None
        The fraction of rows to fit on, selected by a hash of the row id. It must be > 0 and <= 1.
    dim : int | None, default 10
        The output dimension; None outputs only GEL's principal components.
    numBins : int, default 5
        The maximum number of quantile bins for each numeric input. It must be >= 2 and <= 1,000.
    """

class _HashingEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    maxLength: Param[int | None]
    def getMaxLength(self) -> int | None:
        """Keeps only this many items at the end of each array."""
    def setMaxLength(self, value: int | None) -> Self:
        """Keeps only this many items at the end of each array."""
    padding: Param[Literal["left", "right"] | None]
    def getPadding(self) -> Literal["left", "right"] | None:
        """Fills each array to maxLength with zeros on this side, and adds the output <output>_length."""
    def setPadding(self, value: Literal["left", "right"] | None) -> Self:
        """Fills each array to maxLength with zeros on this side, and adds the output <output>_length."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    numFeatures: Param[int]
    def getNumFeatures(self) -> int:
        """The number of hash buckets."""
    def setNumFeatures(self, value: int) -> Self:
        """The number of hash buckets."""
    signed: Param[bool]
    def getSigned(self) -> bool:
        """Whether half the levels map to -1, so that collisions cancel on average."""
    def setSigned(self, value: bool) -> Self:
        """Whether half the levels map to -1, so that collisions cancel on average."""
    indices: Param[bool]
    def getIndices(self) -> bool:
        """Whether to output zero-based bucket indices, as embedding layers require."""
    def setIndices(self, value: bool) -> Self:
        """Whether to output zero-based bucket indices, as embedding layers require."""
    sharedVocabulary: Param[bool]
    def getSharedVocabulary(self) -> bool:
        """Controls whether all inputs share one vocabulary, so that equal levels get equal values."""
    def setSharedVocabulary(self, value: bool) -> Self:
        """Controls whether all inputs share one vocabulary, so that equal levels get equal values."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        maxLength: int | None = None,
        padding: Literal["left", "right"] | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        numFeatures: int = 262144,
        signed: bool = False,
        indices: bool = False,
        sharedVocabulary: bool = False,
    ) -> Self: ...

class HashingEncoder(_HashingEncoderParams, hashing.HashingEncoder):
    r"""Assigns each level to one of `numFeatures` buckets, by the XXH64 hash of its text. It needs no fit.

    No level is unseen, and a missing value is hashed like any other level. Levels can collide, and buckets have no
    names. `inputCols` with one `outputCol` share one set of buckets. See Weinberger et al. (2009). The items of an
    array add to their buckets or, with `indices`, give an array of buckets.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    maxLength : int | None, default None
        Keeps only this many items at the end of each array. It must be >= 1 and <= 100,000.
    padding : Literal['left', 'right'] | None, default None
        Fills each array to maxLength with zeros on this side, and adds the output <output>_length.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    numFeatures : int, default 262144
        The number of hash buckets. It must be >= 1 and <= 1,073,741,824.
    signed : bool, default False
        Whether half the levels map to -1, so that collisions cancel on average.
    indices : bool, default False
        Whether to output zero-based bucket indices, as embedding layers require.
    sharedVocabulary : bool, default False
        Controls whether all inputs share one vocabulary, so that equal levels get equal values.

    Examples
    --------
    >>> shops = spark.createDataFrame([("a",), ("b",), ("a",)], ["shop"])
    >>> buckets = HashingEncoder(inputCol="shop", numFeatures=100, indices=True).transform(shops)
    >>> [row.shop_hash for row in buckets.collect()]
    [32, 35, 32]
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        maxLength: int | None = None,
        padding: Literal["left", "right"] | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        numFeatures: int = 262144,
        signed: bool = False,
        indices: bool = False,
        sharedVocabulary: bool = False,
    ) -> None: ...

class _LeaveOneOutEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    maxCollectedLevels: Param[int | None]
    def getMaxCollectedLevels(self) -> int | None:
        """A column with more levels than this is not collected; its table stays on the executors and is joined."""
    def setMaxCollectedLevels(self, value: int | None) -> Self:
        """A column with more levels than this is not collected; its table stays on the executors and is joined."""
    labelCol: Param[str]
    def getLabelCol(self) -> str:
        """Names the label column; the fit ignores null labels."""
    def setLabelCol(self, value: str) -> Self:
        """Names the label column; the fit ignores null labels."""
    labelType: Param[Literal["auto", "binary", "continuous", "multiclass"]]
    def getLabelType(self) -> Literal["auto", "binary", "continuous", "multiclass"]:
        """Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass."""
    def setLabelType(self, value: Literal["auto", "binary", "continuous", "multiclass"]) -> Self:
        """Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass."""
    positiveLabel: Param[str | bool | int | float | None]
    def getPositiveLabel(self) -> str | bool | int | float | None:
        """Sets the label value that is encoded as 1; the default is the greater of the two values."""
    def setPositiveLabel(self, value: str | bool | int | float | None) -> Self:
        """Sets the label value that is encoded as 1; the default is the greater of the two values."""
    weightCol: Param[str | None]
    def getWeightCol(self) -> str | None:
        """Names the column of non-negative row weights."""
    def setWeightCol(self, value: str | None) -> Self:
        """Names the column of non-negative row weights."""
    seed: Param[int]
    def getSeed(self) -> int:
        """Seeds fold assignment, sampling and all other random operations."""
    def setSeed(self, value: int) -> Self:
        """Seeds fold assignment, sampling and all other random operations."""
    idCols: Param[list[str] | None]
    def getIdCols(self) -> list[str] | None:
        """Names the columns that together identify a row; by default the fit selects them."""
    def setIdCols(self, value: list[str] | None) -> Self:
        """Names the columns that together identify a row; by default the fit selects them."""
    rows: Param[Literal["auto", "training", "new"]]
    def getRows(self) -> Literal["auto", "training", "new"]:
        """Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row."""
    def setRows(self, value: Literal["auto", "training", "new"]) -> Self:
        """Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row."""
    handleUnseen: Param[Literal["keep", "error"]]
    def getHandleUnseen(self) -> Literal["keep", "error"]:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    def setHandleUnseen(self, value: Literal["keep", "error"]) -> Self:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    minCount: Param[int]
    def getMinCount(self) -> int:
        """Levels with fewer rows than this share the rare index."""
    def setMinCount(self, value: int) -> Self:
        """Levels with fewer rows than this share the rare index."""
    maxLevels: Param[int | None]
    def getMaxLevels(self) -> int | None:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    def setMaxLevels(self, value: int | None) -> Self:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    labelCols: Param[list[str] | None]
    def getLabelCols(self) -> list[str] | None:
        """The label columns, each of which produces one output per input."""
    def setLabelCols(self, value: list[str] | None) -> Self:
        """The label columns, each of which produces one output per input."""
    smoothing: Param[Literal["auto"] | float]
    def getSmoothing(self) -> Literal["auto"] | float:
        """Sets the weight of the prior, in rows; 'auto' estimates the weight for each column."""
    def setSmoothing(self, value: Literal["auto"] | float) -> Self:
        """Sets the weight of the prior, in rows; 'auto' estimates the weight for each column."""
    noise: Param[float]
    def getNoise(self) -> float:
        """The standard deviation of a normal factor with mean 1 on training rows."""
    def setNoise(self, value: float) -> Self:
        """The standard deviation of a normal factor with mean 1 on training rows."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        maxCollectedLevels: int | None = 4000000,
        labelCol: str = "label",
        labelType: Literal["auto", "binary", "continuous", "multiclass"] = "auto",
        positiveLabel: str | bool | int | float | None = None,
        weightCol: str | None = None,
        seed: int = 0,
        idCols: list[str] | None = None,
        rows: Literal["auto", "training", "new"] = "auto",
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        labelCols: list[str] | None = None,
        smoothing: Literal["auto"] | float = 0.0,
        noise: float = 0.0,
    ) -> Self: ...

class LeaveOneOutEncoder(_LeaveOneOutEncoderParams, _Encoder[LeaveOneOutEncoderModel]):
    r"""Replaces each level with its mean label, which for a training row excludes that row.

    Use `TargetEncoder` for trees. Within a level, this value falls as the row's own label rises, so one split recovers
    the label, and `noise` only reduces that effect. An unseen level, or one with no other row, gets the prior.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    maxCollectedLevels : int | None, default 4000000
        A column with more levels than this is not collected; its table stays on the executors and is joined. It
        must be >= 1.
    labelCol : str, default 'label'
        Names the label column; the fit ignores null labels.
    labelType : Literal['auto', 'binary', 'continuous', 'multiclass'], default 'auto'
        Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass.
    positiveLabel : str | bool | int | float | None, default None
        Sets the label value that is encoded as 1; the default is the greater of the two values.
    weightCol : str | None, default None
        Names the column of non-negative row weights.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    idCols : list[str] | None, default None
        Names the columns that together identify a row; by default the fit selects them.
    rows : Literal['auto', 'training', 'new'], default 'auto'
        Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    labelCols : list[str] | None, default None
        The label columns, each of which produces one output per input.
    smoothing : Literal['auto'] | float, default 0.0
        Sets the weight of the prior, in rows; 'auto' estimates the weight for each column.
    noise : float, default 0.0
        The standard deviation of a normal factor with mean 1 on training rows. It must be >= 0.

    Examples
    --------
    >>> train = spark.createDataFrame([(1, "a", 1), (2, "a", 1), (3, "a", 0)], ["id", "shop", "label"])
    >>> [row.shop_loo for row in LeaveOneOutEncoder(inputCol="shop").fit(train).transform(train).collect()]
    [0.5, 0.5, 1.0]
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        maxCollectedLevels: int | None = 4000000,
        labelCol: str = "label",
        labelType: Literal["auto", "binary", "continuous", "multiclass"] = "auto",
        positiveLabel: str | bool | int | float | None = None,
        weightCol: str | None = None,
        seed: int = 0,
        idCols: list[str] | None = None,
        rows: Literal["auto", "training", "new"] = "auto",
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        labelCols: list[str] | None = None,
        smoothing: Literal["auto"] | float = 0.0,
        noise: float = 0.0,
    ) -> None: ...

class LeaveOneOutEncoderModel(_LeaveOneOutEncoderParams, leave_one_out.LeaveOneOutEncoderModel):
    r"""A fitted `LeaveOneOutEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    maxCollectedLevels : int | None, default 4000000
        A column with more levels than this is not collected; its table stays on the executors and is joined. It
        must be >= 1.
    labelCol : str, default 'label'
        Names the label column; the fit ignores null labels.
    labelType : Literal['auto', 'binary', 'continuous', 'multiclass'], default 'auto'
        Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass.
    positiveLabel : str | bool | int | float | None, default None
        Sets the label value that is encoded as 1; the default is the greater of the two values.
    weightCol : str | None, default None
        Names the column of non-negative row weights.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    idCols : list[str] | None, default None
        Names the columns that together identify a row; by default the fit selects them.
    rows : Literal['auto', 'training', 'new'], default 'auto'
        Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    labelCols : list[str] | None, default None
        The label columns, each of which produces one output per input.
    smoothing : Literal['auto'] | float, default 0.0
        Sets the weight of the prior, in rows; 'auto' estimates the weight for each column.
    noise : float, default 0.0
        The standard deviation of a normal factor with mean 1 on training rows. It must be >= 0.
    """

class _MinHashEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    minN: Param[int]
    def getMinN(self) -> int:
        """The minimum length of a character n-gram."""
    def setMinN(self, value: int) -> Self:
        """The minimum length of a character n-gram."""
    maxN: Param[int]
    def getMaxN(self) -> int:
        """The maximum length of a character n-gram."""
    def setMaxN(self, value: int) -> Self:
        """The maximum length of a character n-gram."""
    dim: Param[int]
    def getDim(self) -> int:
        """Sets the number of dimensions of the output vector."""
    def setDim(self, value: int) -> Self:
        """Sets the number of dimensions of the output vector."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        minN: int = 2,
        maxN: int = 4,
        dim: int = 30,
    ) -> Self: ...

class MinHashEncoder(_MinHashEncoderParams, min_hash.MinHashEncoder):
    r"""Encodes each value as `dim` minimum hashes of its character n-grams. It needs no fit.

    The share of positions in which two values agree estimates the share of n-grams that they have in common, which
    suits trees but not linear models. A missing or blank value gets zeros. See Cerda and Varoquaux (2020).

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    minN : int, default 2
        The minimum length of a character n-gram. It must be >= 2 and <= 8.
    maxN : int, default 4
        The maximum length of a character n-gram. It must be >= 2 and <= 8.
    dim : int, default 30
        Sets the number of dimensions of the output vector. It must be >= 1 and <= 4,096.

    Examples
    --------
    >>> model = MinHashEncoder(inputCol="city").local
    >>> typo, right, other = (model.matrix({"city": city}) for city in ("Amsterdm", "Amsterdam", "Lisbon"))
    >>> bool((typo == right).mean() > (typo == other).mean())
    True
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        minN: int = 2,
        maxN: int = 4,
        dim: int = 30,
    ) -> None: ...

class _NGramEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    labelCol: Param[str]
    def getLabelCol(self) -> str:
        """Names the label column; the fit ignores null labels."""
    def setLabelCol(self, value: str) -> Self:
        """Names the label column; the fit ignores null labels."""
    labelType: Param[Literal["auto", "binary", "continuous", "multiclass"]]
    def getLabelType(self) -> Literal["auto", "binary", "continuous", "multiclass"]:
        """Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass."""
    def setLabelType(self, value: Literal["auto", "binary", "continuous", "multiclass"]) -> Self:
        """Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass."""
    positiveLabel: Param[str | bool | int | float | None]
    def getPositiveLabel(self) -> str | bool | int | float | None:
        """Sets the label value that is encoded as 1; the default is the greater of the two values."""
    def setPositiveLabel(self, value: str | bool | int | float | None) -> Self:
        """Sets the label value that is encoded as 1; the default is the greater of the two values."""
    weightCol: Param[str | None]
    def getWeightCol(self) -> str | None:
        """Names the column of non-negative row weights."""
    def setWeightCol(self, value: str | None) -> Self:
        """Names the column of non-negative row weights."""
    handleUnseen: Param[Literal["keep", "error"]]
    def getHandleUnseen(self) -> Literal["keep", "error"]:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    def setHandleUnseen(self, value: Literal["keep", "error"]) -> Self:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    minCount: Param[int]
    def getMinCount(self) -> int:
        """Levels with fewer rows than this share the rare index."""
    def setMinCount(self, value: int) -> Self:
        """Levels with fewer rows than this share the rare index."""
    maxLevels: Param[int | None]
    def getMaxLevels(self) -> int | None:
        """The maximum number of n-grams; the rest share the rare index."""
    def setMaxLevels(self, value: int | None) -> Self:
        """The maximum number of n-grams; the rest share the rare index."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    separator: Param[str | None]
    def getSeparator(self) -> str | None:
        """The delimiter that splits text into items, which are then trimmed."""
    def setSeparator(self, value: str | None) -> Self:
        """The delimiter that splits text into items, which are then trimmed."""
    maxN: Param[int]
    def getMaxN(self) -> int:
        """The maximum number of items in an n-gram; 1 yields a multi-hot encoding."""
    def setMaxN(self, value: int) -> Self:
        """The maximum number of items in an n-gram; 1 yields a multi-hot encoding."""
    mode: Param[Literal["adjacent", "combinations"]]
    def getMode(self) -> Literal["adjacent", "combinations"]:
        """Whether an n-gram has consecutive items or any items. Maps always use 'combinations'."""
    def setMode(self, value: Literal["adjacent", "combinations"]) -> Self:
        """Whether an n-gram has consecutive items or any items. Maps always use 'combinations'."""
    selectBy: Param[Literal["frequency", "label"]]
    def getSelectBy(self) -> Literal["frequency", "label"]:
        """The ranking by which maxLevels keeps n-grams."""
    def setSelectBy(self, value: Literal["frequency", "label"]) -> Self:
        """The ranking by which maxLevels keeps n-grams."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        labelCol: str = "label",
        labelType: Literal["auto", "binary", "continuous", "multiclass"] = "auto",
        positiveLabel: str | bool | int | float | None = None,
        weightCol: str | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = 262144,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        separator: str | None = None,
        maxN: int = 2,
        mode: Literal["adjacent", "combinations"] = "adjacent",
        selectBy: Literal["frequency", "label"] = "frequency",
    ) -> Self: ...

class NGramEncoder(_NGramEncoderParams, _Encoder[NGramEncoderModel]):
    r"""Encodes multi-valued cells as a sparse vector of their items and n-grams of items.

    A cell is an array, a map from items to weights, or text with a `separator`. Null and empty items are skipped, and a
    null cell is the missing level. An unseen n-gram counts as the rare level if there is one, and is otherwise ignored.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    labelCol : str, default 'label'
        Names the label column; the fit ignores null labels.
    labelType : Literal['auto', 'binary', 'continuous', 'multiclass'], default 'auto'
        Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass.
    positiveLabel : str | bool | int | float | None, default None
        Sets the label value that is encoded as 1; the default is the greater of the two values.
    weightCol : str | None, default None
        Names the column of non-negative row weights.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default 262144
        The maximum number of n-grams; the rest share the rare index. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    separator : str | None, default None
        The delimiter that splits text into items, which are then trimmed.
    maxN : int, default 2
        The maximum number of items in an n-gram; 1 yields a multi-hot encoding. It must be >= 1 and <= 8.
    mode : Literal['adjacent', 'combinations'], default 'adjacent'
        Whether an n-gram has consecutive items or any items. Maps always use 'combinations'.
    selectBy : Literal['frequency', 'label'], default 'frequency'
        The ranking by which maxLevels keeps n-grams.

    Examples
    --------
    >>> paths = spark.createDataFrame([("Men / Tops",), ("Men",)], ["path"])
    >>> NGramEncoder(inputCol="path", separator="/").fit(paths).featureNames()
    ['path=Men', 'path=Men > Tops', 'path=Tops']
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        labelCol: str = "label",
        labelType: Literal["auto", "binary", "continuous", "multiclass"] = "auto",
        positiveLabel: str | bool | int | float | None = None,
        weightCol: str | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = 262144,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        separator: str | None = None,
        maxN: int = 2,
        mode: Literal["adjacent", "combinations"] = "adjacent",
        selectBy: Literal["frequency", "label"] = "frequency",
    ) -> None: ...

class NGramEncoderModel(_NGramEncoderParams, ngram.NGramEncoderModel):
    r"""A fitted `NGramEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    labelCol : str, default 'label'
        Names the label column; the fit ignores null labels.
    labelType : Literal['auto', 'binary', 'continuous', 'multiclass'], default 'auto'
        Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass.
    positiveLabel : str | bool | int | float | None, default None
        Sets the label value that is encoded as 1; the default is the greater of the two values.
    weightCol : str | None, default None
        Names the column of non-negative row weights.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default 262144
        The maximum number of n-grams; the rest share the rare index. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    separator : str | None, default None
        The delimiter that splits text into items, which are then trimmed.
    maxN : int, default 2
        The maximum number of items in an n-gram; 1 yields a multi-hot encoding. It must be >= 1 and <= 8.
    mode : Literal['adjacent', 'combinations'], default 'adjacent'
        Whether an n-gram has consecutive items or any items. Maps always use 'combinations'.
    selectBy : Literal['frequency', 'label'], default 'frequency'
        The ranking by which maxLevels keeps n-grams.
    """

class _OneHotEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    maxCollectedLevels: Param[int | None]
    def getMaxCollectedLevels(self) -> int | None:
        """A column with more levels than this is not collected; its table stays on the executors and is joined."""
    def setMaxCollectedLevels(self, value: int | None) -> Self:
        """A column with more levels than this is not collected; its table stays on the executors and is joined."""
    handleUnseen: Param[Literal["keep", "error"]]
    def getHandleUnseen(self) -> Literal["keep", "error"]:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    def setHandleUnseen(self, value: Literal["keep", "error"]) -> Self:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    minCount: Param[int]
    def getMinCount(self) -> int:
        """Levels with fewer rows than this share the rare index."""
    def setMinCount(self, value: int) -> Self:
        """Levels with fewer rows than this share the rare index."""
    maxLevels: Param[int | None]
    def getMaxLevels(self) -> int | None:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    def setMaxLevels(self, value: int | None) -> Self:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    sharedVocabulary: Param[bool]
    def getSharedVocabulary(self) -> bool:
        """Controls whether all inputs share one vocabulary, so that equal levels get equal values."""
    def setSharedVocabulary(self, value: bool) -> Self:
        """Controls whether all inputs share one vocabulary, so that equal levels get equal values."""
    vocabulary: Param[
        Sequence[str | bool | int | float | None]
        | str
        | Mapping[str, Sequence[str | bool | int | float | None] | str]
        | None
    ]
    def getVocabulary(
        self,
    ) -> (
        Sequence[str | bool | int | float | None]
        | str
        | Mapping[str, Sequence[str | bool | int | float | None] | str]
        | None
    ):
        """The levels in code order, instead of a fit: a list, a file path, or a dict of these by input."""
    def setVocabulary(
        self,
        value: Sequence[str | bool | int | float | None]
        | str
        | Mapping[str, Sequence[str | bool | int | float | None] | str]
        | None,
    ) -> Self:
        """The levels in code order, instead of a fit: a list, a file path, or a dict of these by input."""
    drop: Param[Literal["first", "last"] | Mapping[str, str | bool | int | float | None] | None]
    def getDrop(self) -> Literal["first", "last"] | Mapping[str, str | bool | int | float | None] | None:
        """The level without a position: the most frequent ('first'), the last, or a dict from input to level."""
    def setDrop(self, value: Literal["first", "last"] | Mapping[str, str | bool | int | float | None] | None) -> Self:
        """The level without a position: the most frequent ('first'), the last, or a dict from input to level."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        maxCollectedLevels: int | None = 4000000,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        sharedVocabulary: bool = False,
        vocabulary: Sequence[str | bool | int | float | None]
        | str
        | Mapping[str, Sequence[str | bool | int | float | None] | str]
        | None = None,
        drop: Literal["first", "last"] | Mapping[str, str | bool | int | float | None] | None = None,
    ) -> Self: ...

class OneHotEncoder(_OneHotEncoderParams, _Encoder[OneHotEncoderModel]):
    r"""Assigns each level an index in a sparse vector, by descending frequency, with the rare level last.

    An unseen level is encoded as the rare level if there is one, and otherwise as zeros. No level is dropped unless
    `drop` is set. This is the first choice for linear models. Above a few thousand levels, set `minCount` or use
    `TargetEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    maxCollectedLevels : int | None, default 4000000
        A column with more levels than this is not collected; its table stays on the executors and is joined. It
        must be >= 1.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    sharedVocabulary : bool, default False
        Controls whether all inputs share one vocabulary, so that equal levels get equal values.
    vocabulary : Sequence[str | bool | int | float | None] | str | Mapping[str, Sequence[str | bool | int | float | None] | str] | None, default None
        The levels in code order, instead of a fit: a list, a file path, or a dict of these by input.
    drop : Literal['first', 'last'] | Mapping[str, str | bool | int | float | None] | None, default None
        The level without a position: the most frequent ('first'), the last, or a dict from input to level.

    Examples
    --------
    >>> sizes = spark.createDataFrame([("S",), ("M",), ("S",), (None,)], ["size"])
    >>> OneHotEncoder(inputCol="size").fit(sizes).featureNames()
    ['size=S', 'size=M', 'size=<missing>']
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        maxCollectedLevels: int | None = 4000000,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        sharedVocabulary: bool = False,
        vocabulary: Sequence[str | bool | int | float | None]
        | str
        | Mapping[str, Sequence[str | bool | int | float | None] | str]
        | None = None,
        drop: Literal["first", "last"] | Mapping[str, str | bool | int | float | None] | None = None,
    ) -> None: ...

class OneHotEncoderModel(_OneHotEncoderParams, one_hot.OneHotEncoderModel):
    r"""A fitted `OneHotEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    maxCollectedLevels : int | None, default 4000000
        A column with more levels than this is not collected; its table stays on the executors and is joined. It
        must be >= 1.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    sharedVocabulary : bool, default False
        Controls whether all inputs share one vocabulary, so that equal levels get equal values.
    vocabulary : Sequence[str | bool | int | float | None] | str | Mapping[str, Sequence[str | bool | int | float | None] | str] | None, default None
        The levels in code order, instead of a fit: a list, a file path, or a dict of these by input.
    drop : Literal['first', 'last'] | Mapping[str, str | bool | int | float | None] | None, default None
        The level without a position: the most frequent ('first'), the last, or a dict from input to level.
    """

class _OrdinalEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    maxLength: Param[int | None]
    def getMaxLength(self) -> int | None:
        """Keeps only this many items at the end of each array."""
    def setMaxLength(self, value: int | None) -> Self:
        """Keeps only this many items at the end of each array."""
    padding: Param[Literal["left", "right"] | None]
    def getPadding(self) -> Literal["left", "right"] | None:
        """Fills each array to maxLength with zeros on this side, and adds the output <output>_length."""
    def setPadding(self, value: Literal["left", "right"] | None) -> Self:
        """Fills each array to maxLength with zeros on this side, and adds the output <output>_length."""
    maxCollectedLevels: Param[int | None]
    def getMaxCollectedLevels(self) -> int | None:
        """A column with more levels than this is not collected; its table stays on the executors and is joined."""
    def setMaxCollectedLevels(self, value: int | None) -> Self:
        """A column with more levels than this is not collected; its table stays on the executors and is joined."""
    handleUnseen: Param[Literal["keep", "error"]]
    def getHandleUnseen(self) -> Literal["keep", "error"]:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    def setHandleUnseen(self, value: Literal["keep", "error"]) -> Self:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    minCount: Param[int]
    def getMinCount(self) -> int:
        """Levels with fewer rows than this share the rare index."""
    def setMinCount(self, value: int) -> Self:
        """Levels with fewer rows than this share the rare index."""
    maxLevels: Param[int | None]
    def getMaxLevels(self) -> int | None:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    def setMaxLevels(self, value: int | None) -> Self:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    sharedVocabulary: Param[bool]
    def getSharedVocabulary(self) -> bool:
        """Controls whether all inputs share one vocabulary, so that equal levels get equal values."""
    def setSharedVocabulary(self, value: bool) -> Self:
        """Controls whether all inputs share one vocabulary, so that equal levels get equal values."""
    vocabulary: Param[
        Sequence[str | bool | int | float | None]
        | str
        | Mapping[str, Sequence[str | bool | int | float | None] | str]
        | None
    ]
    def getVocabulary(
        self,
    ) -> (
        Sequence[str | bool | int | float | None]
        | str
        | Mapping[str, Sequence[str | bool | int | float | None] | str]
        | None
    ):
        """The levels in code order, instead of a fit: a list, a file path, or a dict of these by input."""
    def setVocabulary(
        self,
        value: Sequence[str | bool | int | float | None]
        | str
        | Mapping[str, Sequence[str | bool | int | float | None] | str]
        | None,
    ) -> Self:
        """The levels in code order, instead of a fit: a list, a file path, or a dict of these by input."""
    order: Param[
        Literal["frequency", "alphabetical", "value"]
        | Sequence[str | bool | int | float | None]
        | Mapping[str, Sequence[str | bool | int | float | None]]
    ]
    def getOrder(
        self,
    ) -> (
        Literal["frequency", "alphabetical", "value"]
        | Sequence[str | bool | int | float | None]
        | Mapping[str, Sequence[str | bool | int | float | None]]
    ):
        """The order in which codes are assigned: a rule, a list of levels, or a dict from input to list."""
    def setOrder(
        self,
        value: Literal["frequency", "alphabetical", "value"]
        | Sequence[str | bool | int | float | None]
        | Mapping[str, Sequence[str | bool | int | float | None]],
    ) -> Self:
        """The order in which codes are assigned: a rule, a list of levels, or a dict from input to list."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        maxLength: int | None = None,
        padding: Literal["left", "right"] | None = None,
        maxCollectedLevels: int | None = 4000000,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        sharedVocabulary: bool = False,
        vocabulary: Sequence[str | bool | int | float | None]
        | str
        | Mapping[str, Sequence[str | bool | int | float | None] | str]
        | None = None,
        order: Literal["frequency", "alphabetical", "value"]
        | Sequence[str | bool | int | float | None]
        | Mapping[str, Sequence[str | bool | int | float | None]] = "frequency",
    ) -> Self: ...

class OrdinalEncoder(_OrdinalEncoderParams, _Encoder[OrdinalEncoderModel]):
    r"""Numbers the levels from 1, by descending frequency, by value, or in a given order.

    An unseen level is encoded as the rare level if there is one, and otherwise as 0. Codes suit trees and embedding
    layers. They suit a linear model only if the order is meaningful. An array input gives an array of codes.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    maxLength : int | None, default None
        Keeps only this many items at the end of each array. It must be >= 1 and <= 100,000.
    padding : Literal['left', 'right'] | None, default None
        Fills each array to maxLength with zeros on this side, and adds the output <output>_length.
    maxCollectedLevels : int | None, default 4000000
        A column with more levels than this is not collected; its table stays on the executors and is joined. It
        must be >= 1.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    sharedVocabulary : bool, default False
        Controls whether all inputs share one vocabulary, so that equal levels get equal values.
    vocabulary : Sequence[str | bool | int | float | None] | str | Mapping[str, Sequence[str | bool | int | float | None] | str] | None, default None
        The levels in code order, instead of a fit: a list, a file path, or a dict of these by input.
    order : Literal['frequency', 'alphabetical', 'value'] | Sequence[str | bool | int | float | None] | Mapping[str, Sequence[str | bool | int | float | None]], default 'frequency'
        The order in which codes are assigned: a rule, a list of levels, or a dict from input to list.

    Examples
    --------
    >>> days = spark.createDataFrame([("hot",), ("cold",), ("warm",)], ["day"])
    >>> model = OrdinalEncoder(inputCol="day", order=["cold", "warm", "hot"]).fit(days)
    >>> [row.day_ordinal for row in model.transform(days).collect()]
    [3, 1, 2]
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        maxLength: int | None = None,
        padding: Literal["left", "right"] | None = None,
        maxCollectedLevels: int | None = 4000000,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        sharedVocabulary: bool = False,
        vocabulary: Sequence[str | bool | int | float | None]
        | str
        | Mapping[str, Sequence[str | bool | int | float | None] | str]
        | None = None,
        order: Literal["frequency", "alphabetical", "value"]
        | Sequence[str | bool | int | float | None]
        | Mapping[str, Sequence[str | bool | int | float | None]] = "frequency",
    ) -> None: ...

class OrdinalEncoderModel(_OrdinalEncoderParams, ordinal.OrdinalEncoderModel):
    r"""A fitted `OrdinalEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    maxLength : int | None, default None
        Keeps only this many items at the end of each array. It must be >= 1 and <= 100,000.
    padding : Literal['left', 'right'] | None, default None
        Fills each array to maxLength with zeros on this side, and adds the output <output>_length.
    maxCollectedLevels : int | None, default 4000000
        A column with more levels than this is not collected; its table stays on the executors and is joined. It
        must be >= 1.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    sharedVocabulary : bool, default False
        Controls whether all inputs share one vocabulary, so that equal levels get equal values.
    vocabulary : Sequence[str | bool | int | float | None] | str | Mapping[str, Sequence[str | bool | int | float | None] | str] | None, default None
        The levels in code order, instead of a fit: a list, a file path, or a dict of these by input.
    order : Literal['frequency', 'alphabetical', 'value'] | Sequence[str | bool | int | float | None] | Mapping[str, Sequence[str | bool | int | float | None]], default 'frequency'
        The order in which codes are assigned: a rule, a list of levels, or a dict from input to list.
    """

class _QuantileEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    maxCollectedLevels: Param[int | None]
    def getMaxCollectedLevels(self) -> int | None:
        """A column with more levels than this is not collected; its table stays on the executors and is joined."""
    def setMaxCollectedLevels(self, value: int | None) -> Self:
        """A column with more levels than this is not collected; its table stays on the executors and is joined."""
    labelCol: Param[str]
    def getLabelCol(self) -> str:
        """Names the label column; the fit ignores null labels."""
    def setLabelCol(self, value: str) -> Self:
        """Names the label column; the fit ignores null labels."""
    labelType: Param[Literal["continuous"]]
    def getLabelType(self) -> Literal["continuous"]:
        """The label type, which must be 'continuous'."""
    def setLabelType(self, value: Literal["continuous"]) -> Self:
        """The label type, which must be 'continuous'."""
    positiveLabel: Param[None]
    def getPositiveLabel(self) -> None:
        """This must be None, because a continuous label has no positive class."""
    def setPositiveLabel(self, value: None) -> Self:
        """This must be None, because a continuous label has no positive class."""
    weightCol: Param[str | None]
    def getWeightCol(self) -> str | None:
        """Names the column of non-negative row weights."""
    def setWeightCol(self, value: str | None) -> Self:
        """Names the column of non-negative row weights."""
    seed: Param[int]
    def getSeed(self) -> int:
        """Seeds fold assignment, sampling and all other random operations."""
    def setSeed(self, value: int) -> Self:
        """Seeds fold assignment, sampling and all other random operations."""
    idCols: Param[list[str] | None]
    def getIdCols(self) -> list[str] | None:
        """Names the columns that together identify a row; by default the fit selects them."""
    def setIdCols(self, value: list[str] | None) -> Self:
        """Names the columns that together identify a row; by default the fit selects them."""
    rows: Param[Literal["auto", "training", "new"]]
    def getRows(self) -> Literal["auto", "training", "new"]:
        """Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row."""
    def setRows(self, value: Literal["auto", "training", "new"]) -> Self:
        """Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row."""
    numFolds: Param[int]
    def getNumFolds(self) -> int:
        """Sets the number of folds; a training row is encoded from the other folds."""
    def setNumFolds(self, value: int) -> Self:
        """Sets the number of folds; a training row is encoded from the other folds."""
    groupCols: Param[list[str] | None]
    def getGroupCols(self) -> list[str] | None:
        """Rows with equal values in these columns share a fold."""
    def setGroupCols(self, value: list[str] | None) -> Self:
        """Rows with equal values in these columns share a fold."""
    foldCol: Param[str | None]
    def getFoldCol(self) -> str | None:
        """Names the column of fold indices, from 0 to numFolds - 1."""
    def setFoldCol(self, value: str | None) -> Self:
        """Names the column of fold indices, from 0 to numFolds - 1."""
    handleUnseen: Param[Literal["keep", "error"]]
    def getHandleUnseen(self) -> Literal["keep", "error"]:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    def setHandleUnseen(self, value: Literal["keep", "error"]) -> Self:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    minCount: Param[int]
    def getMinCount(self) -> int:
        """Levels with fewer rows than this share the rare index."""
    def setMinCount(self, value: int) -> Self:
        """Levels with fewer rows than this share the rare index."""
    maxLevels: Param[int | None]
    def getMaxLevels(self) -> int | None:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    def setMaxLevels(self, value: int | None) -> Self:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    labelCols: Param[list[str] | None]
    def getLabelCols(self) -> list[str] | None:
        """The label columns, each of which produces one output per input."""
    def setLabelCols(self, value: list[str] | None) -> Self:
        """The label columns, each of which produces one output per input."""
    quantiles: Param[Sequence[float]]
    def getQuantiles(self) -> Sequence[float]:
        """The probabilities of the label quantiles to output."""
    def setQuantiles(self, value: Sequence[float]) -> Self:
        """The probabilities of the label quantiles to output."""
    smoothing: Param[Literal["auto"] | float]
    def getSmoothing(self) -> Literal["auto"] | float:
        """Sets the weight of the prior, in rows; 'auto' estimates the weight for each column."""
    def setSmoothing(self, value: Literal["auto"] | float) -> Self:
        """Sets the weight of the prior, in rows; 'auto' estimates the weight for each column."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        maxCollectedLevels: int | None = 4000000,
        labelCol: str = "label",
        labelType: Literal["continuous"] = "continuous",
        positiveLabel: None = None,
        weightCol: str | None = None,
        seed: int = 0,
        idCols: list[str] | None = None,
        rows: Literal["auto", "training", "new"] = "auto",
        numFolds: int = 10,
        groupCols: list[str] | None = None,
        foldCol: str | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        labelCols: list[str] | None = None,
        quantiles: Sequence[float] = [0.5],
        smoothing: Literal["auto"] | float = "auto",
    ) -> Self: ...

class QuantileEncoder(_QuantileEncoderParams, _Encoder[QuantileEncoderModel]):
    r"""Replaces each level with quantiles of its labels, shrunk toward the overall quantiles.

    Quantiles are robust to outliers. Training rows are encoded from the other folds, and an unseen level gets the
    overall quantiles. See Mougan et al. (2021).

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    maxCollectedLevels : int | None, default 4000000
        A column with more levels than this is not collected; its table stays on the executors and is joined. It
        must be >= 1.
    labelCol : str, default 'label'
        Names the label column; the fit ignores null labels.
    labelType : Literal['continuous'], default 'continuous'
        The label type, which must be 'continuous'.
    positiveLabel : None, default None
        This must be None, because a continuous label has no positive class.
    weightCol : str | None, default None
        Names the column of non-negative row weights.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    idCols : list[str] | None, default None
        Names the columns that together identify a row; by default the fit selects them.
    rows : Literal['auto', 'training', 'new'], default 'auto'
        Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row.
    numFolds : int, default 10
        Sets the number of folds; a training row is encoded from the other folds. It must be >= 2 and <= 100.
    groupCols : list[str] | None, default None
        Rows with equal values in these columns share a fold.
    foldCol : str | None, default None
        Names the column of fold indices, from 0 to numFolds - 1.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    labelCols : list[str] | None, default None
        The label columns, each of which produces one output per input.
    quantiles : Sequence[float], default [0.5]
        The probabilities of the label quantiles to output.
    smoothing : Literal['auto'] | float, default 'auto'
        Sets the weight of the prior, in rows; 'auto' estimates the weight for each column.

    Examples
    --------
    >>> rows = [(1, "a", 1), (2, "a", 2), (3, "a", 900), (4, "b", 5)]
    >>> model = QuantileEncoder(inputCol="shop", smoothing=0).fit(spark.createDataFrame(rows, ["id", "shop", "label"]))
    >>> model.local.transform({"shop": "a"})["shop_quantile"]
    2.0
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        maxCollectedLevels: int | None = 4000000,
        labelCol: str = "label",
        labelType: Literal["continuous"] = "continuous",
        positiveLabel: None = None,
        weightCol: str | None = None,
        seed: int = 0,
        idCols: list[str] | None = None,
        rows: Literal["auto", "training", "new"] = "auto",
        numFolds: int = 10,
        groupCols: list[str] | None = None,
        foldCol: str | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        labelCols: list[str] | None = None,
        quantiles: Sequence[float] = [0.5],
        smoothing: Literal["auto"] | float = "auto",
    ) -> None: ...

class QuantileEncoderModel(_QuantileEncoderParams, quantile.QuantileEncoderModel):
    r"""A fitted `QuantileEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    maxCollectedLevels : int | None, default 4000000
        A column with more levels than this is not collected; its table stays on the executors and is joined. It
        must be >= 1.
    labelCol : str, default 'label'
        Names the label column; the fit ignores null labels.
    labelType : Literal['continuous'], default 'continuous'
        The label type, which must be 'continuous'.
    positiveLabel : None, default None
        This must be None, because a continuous label has no positive class.
    weightCol : str | None, default None
        Names the column of non-negative row weights.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    idCols : list[str] | None, default None
        Names the columns that together identify a row; by default the fit selects them.
    rows : Literal['auto', 'training', 'new'], default 'auto'
        Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row.
    numFolds : int, default 10
        Sets the number of folds; a training row is encoded from the other folds. It must be >= 2 and <= 100.
    groupCols : list[str] | None, default None
        Rows with equal values in these columns share a fold.
    foldCol : str | None, default None
        Names the column of fold indices, from 0 to numFolds - 1.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    labelCols : list[str] | None, default None
        The label columns, each of which produces one output per input.
    quantiles : Sequence[float], default [0.5]
        The probabilities of the label quantiles to output.
    smoothing : Literal['auto'] | float, default 'auto'
        Sets the weight of the prior, in rows; 'auto' estimates the weight for each column.
    """

class _ScalingEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    method: Param[Literal["standard", "minmax", "robust", "rank", "none"]]
    def getMethod(self) -> Literal["standard", "minmax", "robust", "rank", "none"]:
        """The scaling: by mean and standard deviation, by range, by quartiles, to normal scores, or none."""
    def setMethod(self, value: Literal["standard", "minmax", "robust", "rank", "none"]) -> Self:
        """The scaling: by mean and standard deviation, by range, by quartiles, to normal scores, or none."""
    flagMissing: Param[bool]
    def getFlagMissing(self) -> bool:
        """Whether to append a 0/1 indicator if the training data had missing values."""
    def setFlagMissing(self, value: bool) -> Self:
        """Whether to append a 0/1 indicator if the training data had missing values."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        method: Literal["standard", "minmax", "robust", "rank", "none"] = "standard",
        flagMissing: bool = True,
    ) -> Self: ...

class ScalingEncoder(_ScalingEncoderParams, _Encoder[ScalingEncoderModel]):
    r"""Scales numeric columns and imputes their missing values, which Spark's estimators reject.

    A missing value is replaced by the mean or, under `robust` and `rank`, by the median. If the fit saw a missing
    value, an indicator follows the scaled number.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    method : Literal['standard', 'minmax', 'robust', 'rank', 'none'], default 'standard'
        The scaling: by mean and standard deviation, by range, by quartiles, to normal scores, or none.
    flagMissing : bool, default True
        Whether to append a 0/1 indicator if the training data had missing values.

    Examples
    --------
    >>> prices = spark.createDataFrame([(1.0,), (3.0,)], ["price"])
    >>> [row.price_scaled for row in ScalingEncoder(inputCol="price").fit(prices).transform(prices).collect()]
    [-1.0, 1.0]
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        method: Literal["standard", "minmax", "robust", "rank", "none"] = "standard",
        flagMissing: bool = True,
    ) -> None: ...

class ScalingEncoderModel(_ScalingEncoderParams, scaling.ScalingEncoderModel):
    r"""A fitted `ScalingEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    method : Literal['standard', 'minmax', 'robust', 'rank', 'none'], default 'standard'
        The scaling: by mean and standard deviation, by range, by quartiles, to normal scores, or none.
    flagMissing : bool, default True
        Whether to append a 0/1 indicator if the training data had missing values.
    """

class _SequenceEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    labelCol: Param[str | None]
    def getLabelCol(self) -> str | None:
        """The label column; if unset, the network is an autoencoder."""
    def setLabelCol(self, value: str | None) -> Self:
        """The label column; if unset, the network is an autoencoder."""
    labelType: Param[Literal["auto", "binary", "continuous", "multiclass"]]
    def getLabelType(self) -> Literal["auto", "binary", "continuous", "multiclass"]:
        """Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass."""
    def setLabelType(self, value: Literal["auto", "binary", "continuous", "multiclass"]) -> Self:
        """Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass."""
    positiveLabel: Param[str | bool | int | float | None]
    def getPositiveLabel(self) -> str | bool | int | float | None:
        """Sets the label value that is encoded as 1; the default is the greater of the two values."""
    def setPositiveLabel(self, value: str | bool | int | float | None) -> Self:
        """Sets the label value that is encoded as 1; the default is the greater of the two values."""
    weightCol: Param[str | None]
    def getWeightCol(self) -> str | None:
        """Names the column of non-negative row weights."""
    def setWeightCol(self, value: str | None) -> Self:
        """Names the column of non-negative row weights."""
    handleUnseen: Param[Literal["keep", "error"]]
    def getHandleUnseen(self) -> Literal["keep", "error"]:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    def setHandleUnseen(self, value: Literal["keep", "error"]) -> Self:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    minCount: Param[int]
    def getMinCount(self) -> int:
        """Levels with fewer rows than this share the rare index."""
    def setMinCount(self, value: int) -> Self:
        """Levels with fewer rows than this share the rare index."""
    maxLevels: Param[int | None]
    def getMaxLevels(self) -> int | None:
        """The maximum number of codes; the rest share the rare index."""
    def setMaxLevels(self, value: int | None) -> Self:
        """The maximum number of codes; the rest share the rare index."""
    timeZone: Param[str | None]
    def getTimeZone(self) -> str | None:
        """Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC."""
    def setTimeZone(self, value: str | None) -> Self:
        """Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC."""
    timeFormat: Param[str | None]
    def getTimeFormat(self) -> str | None:
        """Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous."""
    def setTimeFormat(self, value: str | None) -> Self:
        """Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous."""
    device: Param[Literal["auto", "cpu", "cuda"]]
    def getDevice(self) -> Literal["auto", "cpu", "cuda"]:
        """Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU."""
    def setDevice(self, value: Literal["auto", "cpu", "cuda"]) -> Self:
        """Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU."""
    seed: Param[int]
    def getSeed(self) -> int:
        """Seeds fold assignment, sampling and all other random operations."""
    def setSeed(self, value: int) -> Self:
        """Seeds fold assignment, sampling and all other random operations."""
    maxIter: Param[int]
    def getMaxIter(self) -> int:
        """Sets the maximum number of training epochs."""
    def setMaxIter(self, value: int) -> Self:
        """Sets the maximum number of training epochs."""
    verbose: Param[bool]
    def getVerbose(self) -> bool:
        """Controls whether progress is logged after each epoch."""
    def setVerbose(self, value: bool) -> Self:
        """Controls whether progress is logged after each epoch."""
    batchSize: Param[int]
    def getBatchSize(self) -> int:
        """The number of examples per training step, summed over all workers."""
    def setBatchSize(self, value: int) -> Self:
        """The number of examples per training step, summed over all workers."""
    learningRate: Param[float]
    def getLearningRate(self) -> float:
        """Sets Adam's learning rate for all weights except embedding tables."""
    def setLearningRate(self, value: float) -> Self:
        """Sets Adam's learning rate for all weights except embedding tables."""
    validationFraction: Param[float]
    def getValidationFraction(self) -> float:
        """Sets the fraction of rows held out for early stopping; 0 disables early stopping."""
    def setValidationFraction(self, value: float) -> Self:
        """Sets the fraction of rows held out for early stopping; 0 disables early stopping."""
    patience: Param[int]
    def getPatience(self) -> int:
        """Training stops after this many epochs without a lower validation loss."""
    def setPatience(self, value: int) -> Self:
        """Training stops after this many epochs without a lower validation loss."""
    numWorkers: Param[int]
    def getNumWorkers(self) -> int:
        """Sets the number of Spark tasks for data-parallel training."""
    def setNumWorkers(self, value: int) -> Self:
        """Sets the number of Spark tasks for data-parallel training."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    events: Param[DataFrame | pd.DataFrame | pa.Table | str | Mapping[str, str] | None]
    def getEvents(self) -> DataFrame | pd.DataFrame | pa.Table | str | Mapping[str, str] | None:
        """The event table: a frame, a path or {'table': name}. If unset, rows hold arrays of events."""
    def setEvents(self, value: DataFrame | pd.DataFrame | pa.Table | str | Mapping[str, str] | None) -> Self:
        """The event table: a frame, a path or {'table': name}. If unset, rows hold arrays of events."""
    entityCol: Param[str | None]
    def getEntityCol(self) -> str | None:
        """The column that links each row to its entity's events."""
    def setEntityCol(self, value: str | None) -> Self:
        """The column that links each row to its entity's events."""
    eventEntityCol: Param[str | None]
    def getEventEntityCol(self) -> str | None:
        """The events' entity column. Defaults to entityCol."""
    def setEventEntityCol(self, value: str | None) -> Self:
        """The events' entity column. Defaults to entityCol."""
    timeCol: Param[str]
    def getTimeCol(self) -> str:
        """The column that holds the time of each event."""
    def setTimeCol(self, value: str) -> Self:
        """The column that holds the time of each event."""
    dateCol: Param[str | None]
    def getDateCol(self) -> str | None:
        """The column of each row's prediction time. Only earlier events are read."""
    def setDateCol(self, value: str | None) -> Self:
        """The column of each row's prediction time. Only earlier events are read."""
    method: Param[Literal["auto", "gru", "attention", "lstm_cnn"]]
    def getMethod(self) -> Literal["auto", "gru", "attention", "lstm_cnn"]:
        """The network architecture; 'auto' is 'attention' with a label and 'gru' without one."""
    def setMethod(self, value: Literal["auto", "gru", "attention", "lstm_cnn"]) -> Self:
        """The network architecture; 'auto' is 'attention' with a label and 'gru' without one."""
    numericCols: Param[list[str] | None]
    def getNumericCols(self) -> list[str] | None:
        """The numeric columns of the events that the network also receives."""
    def setNumericCols(self, value: list[str] | None) -> Self:
        """The numeric columns of the events that the network also receives."""
    contextCols: Param[list[str] | None]
    def getContextCols(self) -> list[str] | None:
        """The categorical columns of the row that the network also receives."""
    def setContextCols(self, value: list[str] | None) -> Self:
        """The categorical columns of the row that the network also receives."""
    errorCol: Param[str | None]
    def getErrorCol(self) -> str | None:
        """The output column of the autoencoder's reconstruction error."""
    def setErrorCol(self, value: str | None) -> Self:
        """The output column of the autoencoder's reconstruction error."""
    dim: Param[int]
    def getDim(self) -> int:
        """Sets the number of dimensions of the output vector."""
    def setDim(self, value: int) -> Self:
        """Sets the number of dimensions of the output vector."""
    codeDim: Param[int]
    def getCodeDim(self) -> int:
        """The embedding dimension of each input that has no pretrained table."""
    def setCodeDim(self, value: int) -> Self:
        """The embedding dimension of each input that has no pretrained table."""
    hiddenUnits: Param[int]
    def getHiddenUnits(self) -> int:
        """The number of units in each recurrent layer."""
    def setHiddenUnits(self, value: int) -> Self:
        """The number of units in each recurrent layer."""
    maxLength: Param[int]
    def getMaxLength(self) -> int:
        """The maximum number of events per row; the latest are kept."""
    def setMaxLength(self, value: int) -> Self:
        """The maximum number of events per row; the latest are kept."""
    tables: Param[Sequence[str | TableSource | DataFrame | pd.DataFrame | pa.Table | None] | None]
    def getTables(self) -> Sequence[str | TableSource | DataFrame | pd.DataFrame | pa.Table | None] | None:
        """The initial embedding table of each input."""
    def setTables(self, value: Sequence[str | TableSource | DataFrame | pd.DataFrame | pa.Table | None] | None) -> Self:
        """The initial embedding table of each input."""
    freeze: Param[bool]
    def getFreeze(self) -> bool:
        """Whether the pretrained vectors stay fixed in training."""
    def setFreeze(self, value: bool) -> Self:
        """Whether the pretrained vectors stay fixed in training."""
    warmStart: Param[str | None]
    def getWarmStart(self) -> str | None:
        """The path of a saved SequenceEncoder model to fine-tune."""
    def setWarmStart(self, value: str | None) -> Self:
        """The path of a saved SequenceEncoder model to fine-tune."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        labelCol: str | None = None,
        labelType: Literal["auto", "binary", "continuous", "multiclass"] = "auto",
        positiveLabel: str | bool | int | float | None = None,
        weightCol: str | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = 100000,
        timeZone: str | None = None,
        timeFormat: str | None = None,
        device: Literal["auto", "cpu", "cuda"] = "auto",
        seed: int = 0,
        maxIter: int = 30,
        verbose: bool = True,
        batchSize: int = 64,
        learningRate: float = 0.003,
        validationFraction: float = 0.1,
        patience: int = 3,
        numWorkers: int = 1,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        events: DataFrame | pd.DataFrame | pa.Table | str | Mapping[str, str] | None = None,
        entityCol: str | None = None,
        eventEntityCol: str | None = None,
        timeCol: str = "time",
        dateCol: str | None = None,
        method: Literal["auto", "gru", "attention", "lstm_cnn"] = "auto",
        numericCols: list[str] | None = None,
        contextCols: list[str] | None = None,
        errorCol: str | None = None,
        dim: int = 32,
        codeDim: int = 16,
        hiddenUnits: int = 64,
        maxLength: int = 128,
        tables: Sequence[str | TableSource | DataFrame | pd.DataFrame | pa.Table | None] | None = None,
        freeze: bool = False,
        warmStart: str | None = None,
    ) -> Self: ...

class SequenceEncoder(_SequenceEncoderParams, _Encoder[SequenceEncoderModel]):
    r"""Encodes the ordered events of a row's entity, up to the row's date, as one vector.

    Without `labelCol` the network is a recurrent autoencoder, whose reconstruction error is an outlier score. The
    inputs are event columns, and unseen codes share a learned vector. If order does not matter, `CodeCountEncoder` is
    much faster.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    labelCol : str | None, default None
        The label column; if unset, the network is an autoencoder.
    labelType : Literal['auto', 'binary', 'continuous', 'multiclass'], default 'auto'
        Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass.
    positiveLabel : str | bool | int | float | None, default None
        Sets the label value that is encoded as 1; the default is the greater of the two values.
    weightCol : str | None, default None
        Names the column of non-negative row weights.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default 100000
        The maximum number of codes; the rest share the rare index. It must be >= 1.
    timeZone : str | None, default None
        Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC.
    timeFormat : str | None, default None
        Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous.
    device : Literal['auto', 'cpu', 'cuda'], default 'auto'
        Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    maxIter : int, default 30
        Sets the maximum number of training epochs. It must be >= 1.
    verbose : bool, default True
        Controls whether progress is logged after each epoch.
    batchSize : int, default 64
        The number of examples per training step, summed over all workers. It must be > 0.
    learningRate : float, default 0.003
        Sets Adam's learning rate for all weights except embedding tables. It must be > 0 and <= 1.
    validationFraction : float, default 0.1
        Sets the fraction of rows held out for early stopping; 0 disables early stopping. It must be >= 0 and <=
        0.5.
    patience : int, default 3
        Training stops after this many epochs without a lower validation loss. It must be >= 1.
    numWorkers : int, default 1
        Sets the number of Spark tasks for data-parallel training. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    events : DataFrame | pd.DataFrame | pa.Table | str | Mapping[str, str] | None, default None
        The event table: a frame, a path or {'table': name}. If unset, rows hold arrays of events.
    entityCol : str | None, default None
        The column that links each row to its entity's events.
    eventEntityCol : str | None, default None
        The events' entity column. Defaults to entityCol.
    timeCol : str, default 'time'
        The column that holds the time of each event.
    dateCol : str | None, default None
        The column of each row's prediction time. Only earlier events are read.
    method : Literal['auto', 'gru', 'attention', 'lstm_cnn'], default 'auto'
        The network architecture; 'auto' is 'attention' with a label and 'gru' without one.
    numericCols : list[str] | None, default None
        The numeric columns of the events that the network also receives.
    contextCols : list[str] | None, default None
        The categorical columns of the row that the network also receives.
    errorCol : str | None, default None
        The output column of the autoencoder's reconstruction error.
    dim : int, default 32
        Sets the number of dimensions of the output vector. It must be >= 1 and <= 4,096.
    codeDim : int, default 16
        The embedding dimension of each input that has no pretrained table. It must be >= 1 and <= 4,096.
    hiddenUnits : int, default 64
        The number of units in each recurrent layer. It must be > 0.
    maxLength : int, default 128
        The maximum number of events per row; the latest are kept. It must be >= 1 and <= 4,096.
    tables : Sequence[str | TableSource | DataFrame | pd.DataFrame | pa.Table | None] | None, default None
        The initial embedding table of each input.
    freeze : bool, default False
        Whether the pretrained vectors stay fixed in training.
    warmStart : str | None, default None
        The path of a saved SequenceEncoder model to fine-tune.

    Examples
    --------
    >>> events = spark.range(600).selectExpr("id % 100 as patient", "id as time", "id % 7 as code")
    >>> rows = spark.range(100).toDF("patient")
    >>> stage = SequenceEncoder(inputCol="code", events=events, entityCol="patient", dim=4, verbose=False)
    >>> len(stage.setMaxIter(2).fit(rows).transform(rows).first().sequence)
    4
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        labelCol: str | None = None,
        labelType: Literal["auto", "binary", "continuous", "multiclass"] = "auto",
        positiveLabel: str | bool | int | float | None = None,
        weightCol: str | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = 100000,
        timeZone: str | None = None,
        timeFormat: str | None = None,
        device: Literal["auto", "cpu", "cuda"] = "auto",
        seed: int = 0,
        maxIter: int = 30,
        verbose: bool = True,
        batchSize: int = 64,
        learningRate: float = 0.003,
        validationFraction: float = 0.1,
        patience: int = 3,
        numWorkers: int = 1,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        events: DataFrame | pd.DataFrame | pa.Table | str | Mapping[str, str] | None = None,
        entityCol: str | None = None,
        eventEntityCol: str | None = None,
        timeCol: str = "time",
        dateCol: str | None = None,
        method: Literal["auto", "gru", "attention", "lstm_cnn"] = "auto",
        numericCols: list[str] | None = None,
        contextCols: list[str] | None = None,
        errorCol: str | None = None,
        dim: int = 32,
        codeDim: int = 16,
        hiddenUnits: int = 64,
        maxLength: int = 128,
        tables: Sequence[str | TableSource | DataFrame | pd.DataFrame | pa.Table | None] | None = None,
        freeze: bool = False,
        warmStart: str | None = None,
    ) -> None: ...

class SequenceEncoderModel(_SequenceEncoderParams, sequence.SequenceEncoderModel):
    r"""A fitted `SequenceEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    labelCol : str | None, default None
        The label column; if unset, the network is an autoencoder.
    labelType : Literal['auto', 'binary', 'continuous', 'multiclass'], default 'auto'
        Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass.
    positiveLabel : str | bool | int | float | None, default None
        Sets the label value that is encoded as 1; the default is the greater of the two values.
    weightCol : str | None, default None
        Names the column of non-negative row weights.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default 100000
        The maximum number of codes; the rest share the rare index. It must be >= 1.
    timeZone : str | None, default None
        Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC.
    timeFormat : str | None, default None
        Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous.
    device : Literal['auto', 'cpu', 'cuda'], default 'auto'
        Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    maxIter : int, default 30
        Sets the maximum number of training epochs. It must be >= 1.
    verbose : bool, default True
        Controls whether progress is logged after each epoch.
    batchSize : int, default 64
        The number of examples per training step, summed over all workers. It must be > 0.
    learningRate : float, default 0.003
        Sets Adam's learning rate for all weights except embedding tables. It must be > 0 and <= 1.
    validationFraction : float, default 0.1
        Sets the fraction of rows held out for early stopping; 0 disables early stopping. It must be >= 0 and <=
        0.5.
    patience : int, default 3
        Training stops after this many epochs without a lower validation loss. It must be >= 1.
    numWorkers : int, default 1
        Sets the number of Spark tasks for data-parallel training. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    events : DataFrame | pd.DataFrame | pa.Table | str | Mapping[str, str] | None, default None
        The event table: a frame, a path or {'table': name}. If unset, rows hold arrays of events.
    entityCol : str | None, default None
        The column that links each row to its entity's events.
    eventEntityCol : str | None, default None
        The events' entity column. Defaults to entityCol.
    timeCol : str, default 'time'
        The column that holds the time of each event.
    dateCol : str | None, default None
        The column of each row's prediction time. Only earlier events are read.
    method : Literal['auto', 'gru', 'attention', 'lstm_cnn'], default 'auto'
        The network architecture; 'auto' is 'attention' with a label and 'gru' without one.
    numericCols : list[str] | None, default None
        The numeric columns of the events that the network also receives.
    contextCols : list[str] | None, default None
        The categorical columns of the row that the network also receives.
    errorCol : str | None, default None
        The output column of the autoencoder's reconstruction error.
    dim : int, default 32
        Sets the number of dimensions of the output vector. It must be >= 1 and <= 4,096.
    codeDim : int, default 16
        The embedding dimension of each input that has no pretrained table. It must be >= 1 and <= 4,096.
    hiddenUnits : int, default 64
        The number of units in each recurrent layer. It must be > 0.
    maxLength : int, default 128
        The maximum number of events per row; the latest are kept. It must be >= 1 and <= 4,096.
    tables : Sequence[str | TableSource | DataFrame | pd.DataFrame | pa.Table | None] | None, default None
        The initial embedding table of each input.
    freeze : bool, default False
        Whether the pretrained vectors stay fixed in training.
    warmStart : str | None, default None
        The path of a saved SequenceEncoder model to fine-tune.
    """

class _SimilarityEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    minN: Param[int]
    def getMinN(self) -> int:
        """The minimum length of a character n-gram."""
    def setMinN(self, value: int) -> Self:
        """The minimum length of a character n-gram."""
    maxN: Param[int]
    def getMaxN(self) -> int:
        """The maximum length of a character n-gram."""
    def setMaxN(self, value: int) -> Self:
        """The maximum length of a character n-gram."""
    dim: Param[int]
    def getDim(self) -> int:
        """The maximum number of prototypes that the fit selects."""
    def setDim(self, value: int) -> Self:
        """The maximum number of prototypes that the fit selects."""
    prototypes: Param[list[str] | None]
    def getPrototypes(self) -> list[str] | None:
        """The texts to compare with; by default the fit selects them."""
    def setPrototypes(self, value: list[str] | None) -> Self:
        """The texts to compare with; by default the fit selects them."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        minN: int = 2,
        maxN: int = 4,
        dim: int = 256,
        prototypes: list[str] | None = None,
    ) -> Self: ...

class SimilarityEncoder(_SimilarityEncoderParams, _Encoder[SimilarityEncoderModel]):
    r"""Encodes each value as its character n-gram similarity, from 0 to 1, to each of a set of prototypes.

    The prototypes are all the levels, or the `dim` levels that best cover the rows. A misspelled value is encoded close
    to the correct one, and a missing or blank value gets zeros. See Cerda, Varoquaux and Kégl (2018).

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    minN : int, default 2
        The minimum length of a character n-gram. It must be >= 2 and <= 8.
    maxN : int, default 4
        The maximum length of a character n-gram. It must be >= 2 and <= 8.
    dim : int, default 256
        The maximum number of prototypes that the fit selects. It must be >= 1 and <= 4,096.
    prototypes : list[str] | None, default None
        The texts to compare with; by default the fit selects them.

    Examples
    --------
    >>> cities = spark.createDataFrame([("Paris",), ("Rome",)], ["city"])
    >>> model = SimilarityEncoder(inputCol="city").fit(cities)
    >>> [round(similarity, 2) for similarity in model.local.transform({"city": "Parisian"})["city_similarity"]]
    [0.44, 0.0]
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        minN: int = 2,
        maxN: int = 4,
        dim: int = 256,
        prototypes: list[str] | None = None,
    ) -> None: ...

class SimilarityEncoderModel(_SimilarityEncoderParams, similarity.SimilarityEncoderModel):
    r"""A fitted `SimilarityEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    minN : int, default 2
        The minimum length of a character n-gram. It must be >= 2 and <= 8.
    maxN : int, default 4
        The maximum length of a character n-gram. It must be >= 2 and <= 8.
    dim : int, default 256
        The maximum number of prototypes that the fit selects. It must be >= 1 and <= 4,096.
    prototypes : list[str] | None, default None
        The texts to compare with; by default the fit selects them.
    """

class _StringEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    minN: Param[int]
    def getMinN(self) -> int:
        """The minimum number of characters in an n-gram."""
    def setMinN(self, value: int) -> Self:
        """The minimum number of characters in an n-gram."""
    maxN: Param[int]
    def getMaxN(self) -> int:
        """The maximum length of a character n-gram."""
    def setMaxN(self, value: int) -> Self:
        """The maximum length of a character n-gram."""
    dim: Param[int]
    def getDim(self) -> int:
        """Sets the number of dimensions of the output vector."""
    def setDim(self, value: int) -> Self:
        """Sets the number of dimensions of the output vector."""
    seed: Param[int]
    def getSeed(self) -> int:
        """The seed of the SVD solver that is used for a large vocabulary."""
    def setSeed(self, value: int) -> Self:
        """The seed of the SVD solver that is used for a large vocabulary."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        minN: int = 3,
        maxN: int = 4,
        dim: int = 30,
        seed: int = 0,
    ) -> Self: ...

class StringEncoder(_StringEncoderParams, _Encoder[StringEncoderModel]):
    r"""Encodes each value as a dense vector: the tf-idf of its character n-grams, reduced by SVD.

    This is the first choice for dirty strings. Unseen n-grams are ignored, and a missing or blank value gets zeros.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    minN : int, default 3
        The minimum number of characters in an n-gram. It must be >= 2 and <= 8.
    maxN : int, default 4
        The maximum length of a character n-gram. It must be >= 2 and <= 8.
    dim : int, default 30
        Sets the number of dimensions of the output vector. It must be >= 1 and <= 4,096.
    seed : int, default 0
        The seed of the SVD solver that is used for a large vocabulary.

    Examples
    --------
    >>> jobs = spark.createDataFrame([("Police Officer",), ("Bus Operator",), ("Librarian",)], ["job"])
    >>> model = StringEncoder(inputCol="job", dim=3).fit(jobs)
    >>> typo, right, other = (model.local.matrix({"job": job})[0] for job in ("Libarian", "Librarian", "Bus Operator"))
    >>> bool(typo @ right > typo @ other)
    True
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        minN: int = 3,
        maxN: int = 4,
        dim: int = 30,
        seed: int = 0,
    ) -> None: ...

class StringEncoderModel(_StringEncoderParams, string.StringEncoderModel):
    r"""A fitted `StringEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    minN : int, default 3
        The minimum number of characters in an n-gram. It must be >= 2 and <= 8.
    maxN : int, default 4
        The maximum length of a character n-gram. It must be >= 2 and <= 8.
    dim : int, default 30
        Sets the number of dimensions of the output vector. It must be >= 1 and <= 4,096.
    seed : int, default 0
        The seed of the SVD solver that is used for a large vocabulary.
    """

class _TableEncoderParams(Stage):
    encoders: Param[Sequence[Stage]]
    def getEncoders(self) -> Sequence[Stage]:
        """The encoders to fit together; by default the fit selects them."""
    def setEncoders(self, value: Sequence[Stage]) -> Self:
        """The encoders to fit together; by default the fit selects them."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """The columns to select encoders for; the default is all."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """The columns to select encoders for; the default is all."""
    timeZone: Param[str | None]
    def getTimeZone(self) -> str | None:
        """Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC."""
    def setTimeZone(self, value: str | None) -> Self:
        """Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC."""
    labelCol: Param[str]
    def getLabelCol(self) -> str:
        """Names the label column; the fit ignores null labels."""
    def setLabelCol(self, value: str) -> Self:
        """Names the label column; the fit ignores null labels."""
    labelType: Param[Literal["auto", "binary", "continuous", "multiclass"]]
    def getLabelType(self) -> Literal["auto", "binary", "continuous", "multiclass"]:
        """Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass."""
    def setLabelType(self, value: Literal["auto", "binary", "continuous", "multiclass"]) -> Self:
        """Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass."""
    positiveLabel: Param[str | bool | int | float | None]
    def getPositiveLabel(self) -> str | bool | int | float | None:
        """Sets the label value that is encoded as 1; the default is the greater of the two values."""
    def setPositiveLabel(self, value: str | bool | int | float | None) -> Self:
        """Sets the label value that is encoded as 1; the default is the greater of the two values."""
    weightCol: Param[str | None]
    def getWeightCol(self) -> str | None:
        """Names the column of non-negative row weights."""
    def setWeightCol(self, value: str | None) -> Self:
        """Names the column of non-negative row weights."""
    seed: Param[int]
    def getSeed(self) -> int:
        """Seeds fold assignment, sampling and all other random operations."""
    def setSeed(self, value: int) -> Self:
        """Seeds fold assignment, sampling and all other random operations."""
    idCols: Param[list[str] | None]
    def getIdCols(self) -> list[str] | None:
        """Names the columns that together identify a row; by default the fit selects them."""
    def setIdCols(self, value: list[str] | None) -> Self:
        """Names the columns that together identify a row; by default the fit selects them."""
    rows: Param[Literal["auto", "training", "new"]]
    def getRows(self) -> Literal["auto", "training", "new"]:
        """Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row."""
    def setRows(self, value: Literal["auto", "training", "new"]) -> Self:
        """Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row."""
    numFolds: Param[int]
    def getNumFolds(self) -> int:
        """Sets the number of folds; a training row is encoded from the other folds."""
    def setNumFolds(self, value: int) -> Self:
        """Sets the number of folds; a training row is encoded from the other folds."""
    groupCols: Param[list[str] | None]
    def getGroupCols(self) -> list[str] | None:
        """Rows with equal values in these columns share a fold."""
    def setGroupCols(self, value: list[str] | None) -> Self:
        """Rows with equal values in these columns share a fold."""
    foldCol: Param[str | None]
    def getFoldCol(self) -> str | None:
        """Names the column of fold indices, from 0 to numFolds - 1."""
    def setFoldCol(self, value: str | None) -> Self:
        """Names the column of fold indices, from 0 to numFolds - 1."""
    maxCollectedLevels: Param[int | None]
    def getMaxCollectedLevels(self) -> int | None:
        """A column with more levels than this is not collected; its table stays on the executors and is joined."""
    def setMaxCollectedLevels(self, value: int | None) -> Self:
        """A column with more levels than this is not collected; its table stays on the executors and is joined."""
    handleUnseen: Param[Literal["keep", "error"]]
    def getHandleUnseen(self) -> Literal["keep", "error"]:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    def setHandleUnseen(self, value: Literal["keep", "error"]) -> Self:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    minCount: Param[int]
    def getMinCount(self) -> int:
        """Levels with fewer rows than this share the rare index."""
    def setMinCount(self, value: int) -> Self:
        """Levels with fewer rows than this share the rare index."""
    maxLevels: Param[int | None]
    def getMaxLevels(self) -> int | None:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    def setMaxLevels(self, value: int | None) -> Self:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    numericCols: Param[list[str] | None]
    def getNumericCols(self) -> list[str] | None:
        """The numeric columns to append to the features in outputCol."""
    def setNumericCols(self, value: list[str] | None) -> Self:
        """The numeric columns to append to the features in outputCol."""
    downstream: Param[Literal["trees", "linear", "neural"]]
    def getDownstream(self) -> Literal["trees", "linear", "neural"]:
        """The type of downstream model for which encoders are selected."""
    def setDownstream(self, value: Literal["trees", "linear", "neural"]) -> Self:
        """The type of downstream model for which encoders are selected."""
    overrides: Param[Mapping[str, Any]]
    def getOverrides(self) -> Mapping[str, Any]:
        """A dict from column name to the column type or the encoders that replace the automatic selection."""
    def setOverrides(self, value: Mapping[str, Any]) -> Self:
        """A dict from column name to the column type or the encoders that replace the automatic selection."""
    smoothing: Param[Literal["auto"] | float]
    def getSmoothing(self) -> Literal["auto"] | float:
        """Sets the weight of the prior, in rows; 'auto' estimates the weight for each column."""
    def setSmoothing(self, value: Literal["auto"] | float) -> Self:
        """Sets the weight of the prior, in rows; 'auto' estimates the weight for each column."""
    timeCol: Param[str | None]
    def getTimeCol(self) -> str | None:
        """The time column; targets, counts and aggregates read only earlier rows."""
    def setTimeCol(self, value: str | None) -> Self:
        """The time column; targets, counts and aggregates read only earlier rows."""
    def setParams(
        self,
        *,
        encoders: Sequence[Stage] = [],
        inputCols: list[str] | None = None,
        timeZone: str | None = None,
        labelCol: str = "label",
        labelType: Literal["auto", "binary", "continuous", "multiclass"] = "auto",
        positiveLabel: str | bool | int | float | None = None,
        weightCol: str | None = None,
        seed: int = 0,
        idCols: list[str] | None = None,
        rows: Literal["auto", "training", "new"] = "auto",
        numFolds: int = 10,
        groupCols: list[str] | None = None,
        foldCol: str | None = None,
        maxCollectedLevels: int | None = 4000000,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        numericCols: list[str] | None = None,
        downstream: Literal["trees", "linear", "neural"] = "trees",
        overrides: Mapping[str, Any] = {},
        smoothing: Literal["auto"] | float = "auto",
        timeCol: str | None = None,
    ) -> Self: ...

class TableEncoder(_TableEncoderParams, _Encoder[TableEncoderModel], Pipeline):
    r"""Encodes a whole table, with one scan to fit and one UDF call to transform.

    Without `encoders` it selects encoders for each column, and the model's `explain()` gives the reasons.

    Shared params that are set here, such as `labelCol`, are the defaults of its encoders. With `outputCol`, all
    features and then `numericCols` are assembled into that column. Without it, each encoder writes its own outputs.

    Parameters
    ----------
    encoders : Sequence[Stage], default []
        The encoders to fit together; by default the fit selects them.
    inputCols : list[str] | None, default None
        The columns to select encoders for; the default is all.
    timeZone : str | None, default None
        Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC.
    labelCol : str, default 'label'
        Names the label column; the fit ignores null labels.
    labelType : Literal['auto', 'binary', 'continuous', 'multiclass'], default 'auto'
        Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass.
    positiveLabel : str | bool | int | float | None, default None
        Sets the label value that is encoded as 1; the default is the greater of the two values.
    weightCol : str | None, default None
        Names the column of non-negative row weights.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    idCols : list[str] | None, default None
        Names the columns that together identify a row; by default the fit selects them.
    rows : Literal['auto', 'training', 'new'], default 'auto'
        Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row.
    numFolds : int, default 10
        Sets the number of folds; a training row is encoded from the other folds. It must be >= 2 and <= 100.
    groupCols : list[str] | None, default None
        Rows with equal values in these columns share a fold.
    foldCol : str | None, default None
        Names the column of fold indices, from 0 to numFolds - 1.
    maxCollectedLevels : int | None, default 4000000
        A column with more levels than this is not collected; its table stays on the executors and is joined. It
        must be >= 1.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    numericCols : list[str] | None, default None
        The numeric columns to append to the features in outputCol.
    downstream : Literal['trees', 'linear', 'neural'], default 'trees'
        The type of downstream model for which encoders are selected.
    overrides : Mapping[str, Any], default {}
        A dict from column name to the column type or the encoders that replace the automatic selection.
    smoothing : Literal['auto'] | float, default 'auto'
        Sets the weight of the prior, in rows; 'auto' estimates the weight for each column.
    timeCol : str | None, default None
        The time column; targets, counts and aggregates read only earlier rows.

    Examples
    --------
    >>> sales = spark.createDataFrame([("a", "web", 9.5), ("b", "app", 3.0)], ["shop", "device", "price"])
    >>> TableEncoder(outputCol="features").fit(sales).explain()["encoders"].tolist()
    ['OneHotEncoder', 'OneHotEncoder', 'ScalingEncoder']
    >>> from catspark import CountEncoder, OneHotEncoder
    >>> encoders = [CountEncoder(inputCol="shop"), OneHotEncoder(inputCol="device")]
    >>> TableEncoder(encoders=encoders, numericCols=["price"], outputCol="features").fit(sales).featureNames()
    ['shop_count', 'device=app', 'device=web', 'price']
    """
    def __init__(
        self,
        *,
        encoders: Sequence[Stage] = [],
        inputCols: list[str] | None = None,
        timeZone: str | None = None,
        labelCol: str = "label",
        labelType: Literal["auto", "binary", "continuous", "multiclass"] = "auto",
        positiveLabel: str | bool | int | float | None = None,
        weightCol: str | None = None,
        seed: int = 0,
        idCols: list[str] | None = None,
        rows: Literal["auto", "training", "new"] = "auto",
        numFolds: int = 10,
        groupCols: list[str] | None = None,
        foldCol: str | None = None,
        maxCollectedLevels: int | None = 4000000,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        numericCols: list[str] | None = None,
        downstream: Literal["trees", "linear", "neural"] = "trees",
        overrides: Mapping[str, Any] = {},
        smoothing: Literal["auto"] | float = "auto",
        timeCol: str | None = None,
    ) -> None: ...

class TableEncoderModel(_TableEncoderParams, table.TableEncoderModel):
    r"""A fitted `TableEncoder`.

    Parameters
    ----------
    encoders : Sequence[Stage], default []
        The encoders to fit together; by default the fit selects them.
    inputCols : list[str] | None, default None
        The columns to select encoders for; the default is all.
    timeZone : str | None, default None
        Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC.
    labelCol : str, default 'label'
        Names the label column; the fit ignores null labels.
    labelType : Literal['auto', 'binary', 'continuous', 'multiclass'], default 'auto'
        Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass.
    positiveLabel : str | bool | int | float | None, default None
        Sets the label value that is encoded as 1; the default is the greater of the two values.
    weightCol : str | None, default None
        Names the column of non-negative row weights.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    idCols : list[str] | None, default None
        Names the columns that together identify a row; by default the fit selects them.
    rows : Literal['auto', 'training', 'new'], default 'auto'
        Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row.
    numFolds : int, default 10
        Sets the number of folds; a training row is encoded from the other folds. It must be >= 2 and <= 100.
    groupCols : list[str] | None, default None
        Rows with equal values in these columns share a fold.
    foldCol : str | None, default None
        Names the column of fold indices, from 0 to numFolds - 1.
    maxCollectedLevels : int | None, default 4000000
        A column with more levels than this is not collected; its table stays on the executors and is joined. It
        must be >= 1.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    numericCols : list[str] | None, default None
        The numeric columns to append to the features in outputCol.
    downstream : Literal['trees', 'linear', 'neural'], default 'trees'
        The type of downstream model for which encoders are selected.
    overrides : Mapping[str, Any], default {}
        A dict from column name to the column type or the encoders that replace the automatic selection.
    smoothing : Literal['auto'] | float, default 'auto'
        Sets the weight of the prior, in rows; 'auto' estimates the weight for each column.
    timeCol : str | None, default None
        The time column; targets, counts and aggregates read only earlier rows.
    """

class _TargetEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    timeZone: Param[str | None]
    def getTimeZone(self) -> str | None:
        """Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC."""
    def setTimeZone(self, value: str | None) -> Self:
        """Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC."""
    timeFormat: Param[str | None]
    def getTimeFormat(self) -> str | None:
        """Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous."""
    def setTimeFormat(self, value: str | None) -> Self:
        """Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous."""
    timeCol: Param[str | None]
    def getTimeCol(self) -> str | None:
        """The time column; a row is encoded from earlier rows only."""
    def setTimeCol(self, value: str | None) -> Self:
        """The time column; a row is encoded from earlier rows only."""
    gap: Param[float]
    def getGap(self) -> float:
        """The delay until a row is available, in days or in a numeric timeCol's units."""
    def setGap(self, value: float) -> Self:
        """The delay until a row is available, in days or in a numeric timeCol's units."""
    window: Param[float | None]
    def getWindow(self) -> float | None:
        """A row at time t reads only the rows in [t - gap - window, t - gap). The unit is that of gap."""
    def setWindow(self, value: float | None) -> Self:
        """A row at time t reads only the rows in [t - gap - window, t - gap). The unit is that of gap."""
    halfLife: Param[float | None]
    def getHalfLife(self) -> float | None:
        """The age, measured from t - gap, at which a row's weight is halved. The unit is that of gap."""
    def setHalfLife(self, value: float | None) -> Self:
        """The age, measured from t - gap, at which a row's weight is halved. The unit is that of gap."""
    maxCollectedLevels: Param[int | None]
    def getMaxCollectedLevels(self) -> int | None:
        """A column with more levels than this is not collected; its table stays on the executors and is joined."""
    def setMaxCollectedLevels(self, value: int | None) -> Self:
        """A column with more levels than this is not collected; its table stays on the executors and is joined."""
    labelCol: Param[str]
    def getLabelCol(self) -> str:
        """Names the label column; the fit ignores null labels."""
    def setLabelCol(self, value: str) -> Self:
        """Names the label column; the fit ignores null labels."""
    labelType: Param[Literal["auto", "binary", "continuous", "multiclass"]]
    def getLabelType(self) -> Literal["auto", "binary", "continuous", "multiclass"]:
        """Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass."""
    def setLabelType(self, value: Literal["auto", "binary", "continuous", "multiclass"]) -> Self:
        """Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass."""
    positiveLabel: Param[str | bool | int | float | None]
    def getPositiveLabel(self) -> str | bool | int | float | None:
        """Sets the label value that is encoded as 1; the default is the greater of the two values."""
    def setPositiveLabel(self, value: str | bool | int | float | None) -> Self:
        """Sets the label value that is encoded as 1; the default is the greater of the two values."""
    weightCol: Param[str | None]
    def getWeightCol(self) -> str | None:
        """Names the column of non-negative row weights."""
    def setWeightCol(self, value: str | None) -> Self:
        """Names the column of non-negative row weights."""
    seed: Param[int]
    def getSeed(self) -> int:
        """Seeds fold assignment, sampling and all other random operations."""
    def setSeed(self, value: int) -> Self:
        """Seeds fold assignment, sampling and all other random operations."""
    idCols: Param[list[str] | None]
    def getIdCols(self) -> list[str] | None:
        """Names the columns that together identify a row; by default the fit selects them."""
    def setIdCols(self, value: list[str] | None) -> Self:
        """Names the columns that together identify a row; by default the fit selects them."""
    rows: Param[Literal["auto", "training", "new"]]
    def getRows(self) -> Literal["auto", "training", "new"]:
        """Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row."""
    def setRows(self, value: Literal["auto", "training", "new"]) -> Self:
        """Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row."""
    numFolds: Param[int]
    def getNumFolds(self) -> int:
        """Sets the number of folds; a training row is encoded from the other folds."""
    def setNumFolds(self, value: int) -> Self:
        """Sets the number of folds; a training row is encoded from the other folds."""
    groupCols: Param[list[str] | None]
    def getGroupCols(self) -> list[str] | None:
        """Rows with equal values in these columns share a fold."""
    def setGroupCols(self, value: list[str] | None) -> Self:
        """Rows with equal values in these columns share a fold."""
    foldCol: Param[str | None]
    def getFoldCol(self) -> str | None:
        """Names the column of fold indices, from 0 to numFolds - 1."""
    def setFoldCol(self, value: str | None) -> Self:
        """Names the column of fold indices, from 0 to numFolds - 1."""
    handleUnseen: Param[Literal["keep", "error"]]
    def getHandleUnseen(self) -> Literal["keep", "error"]:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    def setHandleUnseen(self, value: Literal["keep", "error"]) -> Self:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    minCount: Param[int]
    def getMinCount(self) -> int:
        """Levels with fewer rows than this share the rare index."""
    def setMinCount(self, value: int) -> Self:
        """Levels with fewer rows than this share the rare index."""
    maxLevels: Param[int | None]
    def getMaxLevels(self) -> int | None:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    def setMaxLevels(self, value: int | None) -> Self:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    labelCols: Param[list[str] | None]
    def getLabelCols(self) -> list[str] | None:
        """The label columns, each of which produces one output per input."""
    def setLabelCols(self, value: list[str] | None) -> Self:
        """The label columns, each of which produces one output per input."""
    smoothing: Param[Literal["auto"] | float]
    def getSmoothing(self) -> Literal["auto"] | float:
        """Sets the weight of the prior, in rows; 'auto' estimates the weight for each column."""
    def setSmoothing(self, value: Literal["auto"] | float) -> Self:
        """Sets the weight of the prior, in rows; 'auto' estimates the weight for each column."""
    shrinkage: Param[Literal["m-estimate", "james-stein", "mixed", "sigmoid"]]
    def getShrinkage(self) -> Literal["m-estimate", "james-stein", "mixed", "sigmoid"]:
        """The method that shrinks each level's mean label toward the prior."""
    def setShrinkage(self, value: Literal["m-estimate", "james-stein", "mixed", "sigmoid"]) -> Self:
        """The method that shrinks each level's mean label toward the prior."""
    midpoint: Param[float]
    def getMidpoint(self) -> float:
        """The row count at which 'sigmoid' gives a level's mean a weight of 0.5."""
    def setMidpoint(self, value: float) -> Self:
        """The row count at which 'sigmoid' gives a level's mean a weight of 0.5."""
    parentCols: Param[list[str] | Mapping[str, list[str]] | None]
    def getParentCols(self) -> list[str] | Mapping[str, list[str]] | None:
        """The ancestor columns to shrink toward, nearest first, as one list or as a dict from input to list."""
    def setParentCols(self, value: list[str] | Mapping[str, list[str]] | None) -> Self:
        """The ancestor columns to shrink toward, nearest first, as one list or as a dict from input to list."""
    separator: Param[str | None]
    def getSeparator(self) -> str | None:
        """The delimiter that splits text into items, which are then trimmed."""
    def setSeparator(self, value: str | None) -> Self:
        """The delimiter that splits text into items, which are then trimmed."""
    path: Param[bool]
    def getPath(self) -> bool:
        """Whether the items of a value form a path that is shrunk toward its prefixes."""
    def setPath(self, value: bool) -> Self:
        """Whether the items of a value form a path that is shrunk toward its prefixes."""
    scale: Param[Literal["label", "standard"]]
    def getScale(self) -> Literal["label", "standard"]:
        """The output unit: that of the label, or standard deviations of the label from the prior."""
    def setScale(self, value: Literal["label", "standard"]) -> Self:
        """The output unit: that of the label, or standard deviations of the label from the prior."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        timeZone: str | None = None,
        timeFormat: str | None = None,
        timeCol: str | None = None,
        gap: float = 0,
        window: float | None = None,
        halfLife: float | None = None,
        maxCollectedLevels: int | None = 4000000,
        labelCol: str = "label",
        labelType: Literal["auto", "binary", "continuous", "multiclass"] = "auto",
        positiveLabel: str | bool | int | float | None = None,
        weightCol: str | None = None,
        seed: int = 0,
        idCols: list[str] | None = None,
        rows: Literal["auto", "training", "new"] = "auto",
        numFolds: int = 10,
        groupCols: list[str] | None = None,
        foldCol: str | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        labelCols: list[str] | None = None,
        smoothing: Literal["auto"] | float = "auto",
        shrinkage: Literal["m-estimate", "james-stein", "mixed", "sigmoid"] = "m-estimate",
        midpoint: float = 20,
        parentCols: list[str] | Mapping[str, list[str]] | None = None,
        separator: str | None = None,
        path: bool = False,
        scale: Literal["label", "standard"] = "label",
    ) -> Self: ...

class TargetEncoder(_TargetEncoderParams, _Encoder[TargetEncoderModel]):
    r"""Replaces each level with its mean label, shrunk toward the overall mean: (sum + m * prior) / (weight + m).

    A training row is encoded from the other folds, also after saving and loading, so its own label does not leak. Any
    other row is encoded from all the training data, and an unseen level gets the prior. A multiclass label gives one
    number for each class. See Micci-Barreca (2001). With `timeCol`, a row reads only earlier labels, optionally within
    a `window` or weighted by `halfLife`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    timeZone : str | None, default None
        Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC.
    timeFormat : str | None, default None
        Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous.
    timeCol : str | None, default None
        The time column; a row is encoded from earlier rows only.
    gap : float, default 0
        The delay until a row is available, in days or in a numeric timeCol's units. It must be >= 0.
    window : float | None, default None
        A row at time t reads only the rows in [t - gap - window, t - gap). The unit is that of gap.
    halfLife : float | None, default None
        The age, measured from t - gap, at which a row's weight is halved. The unit is that of gap.
    maxCollectedLevels : int | None, default 4000000
        A column with more levels than this is not collected; its table stays on the executors and is joined. It
        must be >= 1.
    labelCol : str, default 'label'
        Names the label column; the fit ignores null labels.
    labelType : Literal['auto', 'binary', 'continuous', 'multiclass'], default 'auto'
        Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass.
    positiveLabel : str | bool | int | float | None, default None
        Sets the label value that is encoded as 1; the default is the greater of the two values.
    weightCol : str | None, default None
        Names the column of non-negative row weights.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    idCols : list[str] | None, default None
        Names the columns that together identify a row; by default the fit selects them.
    rows : Literal['auto', 'training', 'new'], default 'auto'
        Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row.
    numFolds : int, default 10
        Sets the number of folds; a training row is encoded from the other folds. It must be >= 2 and <= 100.
    groupCols : list[str] | None, default None
        Rows with equal values in these columns share a fold.
    foldCol : str | None, default None
        Names the column of fold indices, from 0 to numFolds - 1.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    labelCols : list[str] | None, default None
        The label columns, each of which produces one output per input.
    smoothing : Literal['auto'] | float, default 'auto'
        Sets the weight of the prior, in rows; 'auto' estimates the weight for each column.
    shrinkage : Literal['m-estimate', 'james-stein', 'mixed', 'sigmoid'], default 'm-estimate'
        The method that shrinks each level's mean label toward the prior.
    midpoint : float, default 20
        The row count at which 'sigmoid' gives a level's mean a weight of 0.5. It must be >= 0.
    parentCols : list[str] | Mapping[str, list[str]] | None, default None
        The ancestor columns to shrink toward, nearest first, as one list or as a dict from input to list.
    separator : str | None, default None
        The delimiter that splits text into items, which are then trimmed.
    path : bool, default False
        Whether the items of a value form a path that is shrunk toward its prefixes.
    scale : Literal['label', 'standard'], default 'label'
        The output unit: that of the label, or standard deviations of the label from the prior.

    Examples
    --------
    >>> train = spark.createDataFrame([(1, "a", 1), (2, "b", 0), (3, "c", 1), (4, "c", 0)], ["id", "shop", "label"])
    >>> model = TargetEncoder(inputCol="shop", smoothing=1).fit(train)
    >>> [row.shop_target for row in model.transform(spark.createDataFrame([("a",), ("z",)], ["shop"])).collect()]
    [0.75, 0.5]
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        timeZone: str | None = None,
        timeFormat: str | None = None,
        timeCol: str | None = None,
        gap: float = 0,
        window: float | None = None,
        halfLife: float | None = None,
        maxCollectedLevels: int | None = 4000000,
        labelCol: str = "label",
        labelType: Literal["auto", "binary", "continuous", "multiclass"] = "auto",
        positiveLabel: str | bool | int | float | None = None,
        weightCol: str | None = None,
        seed: int = 0,
        idCols: list[str] | None = None,
        rows: Literal["auto", "training", "new"] = "auto",
        numFolds: int = 10,
        groupCols: list[str] | None = None,
        foldCol: str | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        labelCols: list[str] | None = None,
        smoothing: Literal["auto"] | float = "auto",
        shrinkage: Literal["m-estimate", "james-stein", "mixed", "sigmoid"] = "m-estimate",
        midpoint: float = 20,
        parentCols: list[str] | Mapping[str, list[str]] | None = None,
        separator: str | None = None,
        path: bool = False,
        scale: Literal["label", "standard"] = "label",
    ) -> None: ...

class TargetEncoderModel(_TargetEncoderParams, target.TargetEncoderModel):
    r"""A fitted `TargetEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    timeZone : str | None, default None
        Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC.
    timeFormat : str | None, default None
        Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous.
    timeCol : str | None, default None
        The time column; a row is encoded from earlier rows only.
    gap : float, default 0
        The delay until a row is available, in days or in a numeric timeCol's units. It must be >= 0.
    window : float | None, default None
        A row at time t reads only the rows in [t - gap - window, t - gap). The unit is that of gap.
    halfLife : float | None, default None
        The age, measured from t - gap, at which a row's weight is halved. The unit is that of gap.
    maxCollectedLevels : int | None, default 4000000
        A column with more levels than this is not collected; its table stays on the executors and is joined. It
        must be >= 1.
    labelCol : str, default 'label'
        Names the label column; the fit ignores null labels.
    labelType : Literal['auto', 'binary', 'continuous', 'multiclass'], default 'auto'
        Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass.
    positiveLabel : str | bool | int | float | None, default None
        Sets the label value that is encoded as 1; the default is the greater of the two values.
    weightCol : str | None, default None
        Names the column of non-negative row weights.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    idCols : list[str] | None, default None
        Names the columns that together identify a row; by default the fit selects them.
    rows : Literal['auto', 'training', 'new'], default 'auto'
        Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row.
    numFolds : int, default 10
        Sets the number of folds; a training row is encoded from the other folds. It must be >= 2 and <= 100.
    groupCols : list[str] | None, default None
        Rows with equal values in these columns share a fold.
    foldCol : str | None, default None
        Names the column of fold indices, from 0 to numFolds - 1.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    labelCols : list[str] | None, default None
        The label columns, each of which produces one output per input.
    smoothing : Literal['auto'] | float, default 'auto'
        Sets the weight of the prior, in rows; 'auto' estimates the weight for each column.
    shrinkage : Literal['m-estimate', 'james-stein', 'mixed', 'sigmoid'], default 'm-estimate'
        The method that shrinks each level's mean label toward the prior.
    midpoint : float, default 20
        The row count at which 'sigmoid' gives a level's mean a weight of 0.5. It must be >= 0.
    parentCols : list[str] | Mapping[str, list[str]] | None, default None
        The ancestor columns to shrink toward, nearest first, as one list or as a dict from input to list.
    separator : str | None, default None
        The delimiter that splits text into items, which are then trimmed.
    path : bool, default False
        Whether the items of a value form a path that is shrunk toward its prefixes.
    scale : Literal['label', 'standard'], default 'label'
        The output unit: that of the label, or standard deviations of the label from the prior.
    """

class _TextEmbeddingEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    device: Param[Literal["auto", "cpu", "cuda"]]
    def getDevice(self) -> Literal["auto", "cpu", "cuda"]:
        """Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU."""
    def setDevice(self, value: Literal["auto", "cpu", "cuda"]) -> Self:
        """Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    model: Param[str]
    def getModel(self) -> str:
        """The Hugging Face Hub name or the directory of the language model."""
    def setModel(self, value: str) -> Self:
        """The Hugging Face Hub name or the directory of the language model."""
    revision: Param[str | None]
    def getRevision(self) -> str | None:
        """The branch, tag or commit of a hub model; the default is the latest."""
    def setRevision(self, value: str | None) -> Self:
        """The branch, tag or commit of a hub model; the default is the latest."""
    prefix: Param[str | None]
    def getPrefix(self) -> str | None:
        """The text that precedes each value, such as 'query: ' for E5 models."""
    def setPrefix(self, value: str | None) -> Self:
        """The text that precedes each value, such as 'query: ' for E5 models."""
    dim: Param[int | None]
    def getDim(self) -> int | None:
        """The number of principal components; by default the model's whole vector."""
    def setDim(self, value: int | None) -> Self:
        """The number of principal components; by default the model's whole vector."""
    halfPrecision: Param[bool]
    def getHalfPrecision(self) -> bool:
        """Whether a GPU runs the model in float16."""
    def setHalfPrecision(self, value: bool) -> Self:
        """Whether a GPU runs the model in float16."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        device: Literal["auto", "cpu", "cuda"] = "auto",
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        model: str = "sentence-transformers/all-MiniLM-L6-v2",
        revision: str | None = None,
        prefix: str | None = None,
        dim: int | None = None,
        halfPrecision: bool = False,
    ) -> Self: ...

class TextEmbeddingEncoder(_TextEmbeddingEncoderParams, _Encoder[TextEmbeddingEncoderModel]):
    r"""Encodes each text by its meaning, with a pretrained sentence-transformers model, on the task's GPU if it has one.

    The fit copies the language model into the fitted stage, and reads the input only if `dim` requests PCA. Each
    executor embeds a distinct text once. A null gets zeros. For misspellings and codes, `StringEncoder` is far faster.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    device : Literal['auto', 'cpu', 'cuda'], default 'auto'
        Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    model : str, default 'sentence-transformers/all-MiniLM-L6-v2'
        The Hugging Face Hub name or the directory of the language model.
    revision : str | None, default None
        The branch, tag or commit of a hub model; the default is the latest.
    prefix : str | None, default None
        The text that precedes each value, such as 'query: ' for E5 models.
    dim : int | None, default None
        The number of principal components; by default the model's whole vector.
    halfPrecision : bool, default False
        Whether a GPU runs the model in float16.

    Examples
    --------
    >>> jobs = spark.createDataFrame([("physician",), ("doctor",), ("bus driver",)], ["job"])
    >>> model = TextEmbeddingEncoder(inputCol="job").fit(jobs)
    >>> physician, doctor, driver = model.local.matrix(jobs.toPandas())
    >>> bool(physician @ doctor > physician @ driver)
    True
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        device: Literal["auto", "cpu", "cuda"] = "auto",
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        model: str = "sentence-transformers/all-MiniLM-L6-v2",
        revision: str | None = None,
        prefix: str | None = None,
        dim: int | None = None,
        halfPrecision: bool = False,
    ) -> None: ...

class TextEmbeddingEncoderModel(_TextEmbeddingEncoderParams, text_embedding.TextEmbeddingEncoderModel):
    r"""A fitted `TextEmbeddingEncoder`, which contains a copy of the language model.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    device : Literal['auto', 'cpu', 'cuda'], default 'auto'
        Selects the compute device; 'auto' uses the GPU that Spark assigned to the task, or else the CPU.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    model : str, default 'sentence-transformers/all-MiniLM-L6-v2'
        The Hugging Face Hub name or the directory of the language model.
    revision : str | None, default None
        The branch, tag or commit of a hub model; the default is the latest.
    prefix : str | None, default None
        The text that precedes each value, such as 'query: ' for E5 models.
    dim : int | None, default None
        The number of principal components; by default the model's whole vector.
    halfPrecision : bool, default False
        Whether a GPU runs the model in float16.
    """

class _TopicEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    handleUnseen: Param[Literal["keep", "error"]]
    def getHandleUnseen(self) -> Literal["keep", "error"]:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    def setHandleUnseen(self, value: Literal["keep", "error"]) -> Self:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    minCount: Param[int]
    def getMinCount(self) -> int:
        """Levels with fewer rows than this share the rare index."""
    def setMinCount(self, value: int) -> Self:
        """Levels with fewer rows than this share the rare index."""
    maxLevels: Param[int | None]
    def getMaxLevels(self) -> int | None:
        """The maximum number of words; less frequent words are ignored."""
    def setMaxLevels(self, value: int | None) -> Self:
        """The maximum number of words; less frequent words are ignored."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    dim: Param[int]
    def getDim(self) -> int:
        """The number of topics."""
    def setDim(self, value: int) -> Self:
        """The number of topics."""
    separator: Param[str | None]
    def getSeparator(self) -> str | None:
        """The delimiter between items; by default text is split into words."""
    def setSeparator(self, value: str | None) -> Self:
        """The delimiter between items; by default text is split into words."""
    stopWords: Param[list[str]]
    def getStopWords(self) -> list[str]:
        """The words or items to ignore, compared case-insensitively."""
    def setStopWords(self, value: list[str]) -> Self:
        """The words or items to ignore, compared case-insensitively."""
    maxCells: Param[int]
    def getMaxCells(self) -> int:
        """The maximum number of distinct values to train on."""
    def setMaxCells(self, value: int) -> Self:
        """The maximum number of distinct values to train on."""
    maxIter: Param[int]
    def getMaxIter(self) -> int:
        """The number of training passes over the sampled values."""
    def setMaxIter(self, value: int) -> Self:
        """The number of training passes over the sampled values."""
    seed: Param[int]
    def getSeed(self) -> int:
        """The seed of the random initialization of the topics."""
    def setSeed(self, value: int) -> Self:
        """The seed of the random initialization of the topics."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = 32768,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        dim: int = 10,
        separator: str | None = None,
        stopWords: list[str] = [],
        maxCells: int = 5000,
        maxIter: int = 10,
        seed: int = 0,
    ) -> Self: ...

class TopicEncoder(_TopicEncoderParams, _Encoder[TopicEncoderModel]):
    r"""Encodes each text or multi-valued cell as its mixture of topics, by latent Dirichlet allocation.

    Each topic is named after its three most relevant words. Unseen and rare words are ignored, and a cell without a
    known word gets a uniform mixture. See Blei, Ng and Jordan (2003).

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default 32768
        The maximum number of words; less frequent words are ignored. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    dim : int, default 10
        The number of topics. It must be >= 1 and <= 4,096.
    separator : str | None, default None
        The delimiter between items; by default text is split into words.
    stopWords : list[str], default []
        The words or items to ignore, compared case-insensitively.
    maxCells : int, default 5000
        The maximum number of distinct values to train on. It must be >= 1 and <= 1,000,000.
    maxIter : int, default 10
        The number of training passes over the sampled values. It must be >= 1.
    seed : int, default 0
        The seed of the random initialization of the topics.

    Examples
    --------
    >>> notes = ["rain rain rain wind wind snow", "rain wind", "goal goal goal match match", "goal match team"]
    >>> model = TopicEncoder(inputCol="note", dim=2).fit(spark.createDataFrame(zip(notes), ["note"]))
    >>> sorted(name.partition(": ")[2] for name in model.featureNames())
    ['goal, match, team', 'rain, wind, snow']
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = 32768,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        dim: int = 10,
        separator: str | None = None,
        stopWords: list[str] = [],
        maxCells: int = 5000,
        maxIter: int = 10,
        seed: int = 0,
    ) -> None: ...

class TopicEncoderModel(_TopicEncoderParams, topic.TopicEncoderModel):
    r"""A fitted `TopicEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default 32768
        The maximum number of words; less frequent words are ignored. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    dim : int, default 10
        The number of topics. It must be >= 1 and <= 4,096.
    separator : str | None, default None
        The delimiter between items; by default text is split into words.
    stopWords : list[str], default []
        The words or items to ignore, compared case-insensitively.
    maxCells : int, default 5000
        The maximum number of distinct values to train on. It must be >= 1 and <= 1,000,000.
    maxIter : int, default 10
        The number of training passes over the sampled values. It must be >= 1.
    seed : int, default 0
        The seed of the random initialization of the topics.
    """

class _WeightOfEvidenceEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    timeZone: Param[str | None]
    def getTimeZone(self) -> str | None:
        """Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC."""
    def setTimeZone(self, value: str | None) -> Self:
        """Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC."""
    timeFormat: Param[str | None]
    def getTimeFormat(self) -> str | None:
        """Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous."""
    def setTimeFormat(self, value: str | None) -> Self:
        """Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous."""
    timeCol: Param[str | None]
    def getTimeCol(self) -> str | None:
        """The time column; a row is encoded from earlier rows only."""
    def setTimeCol(self, value: str | None) -> Self:
        """The time column; a row is encoded from earlier rows only."""
    gap: Param[float]
    def getGap(self) -> float:
        """The delay until a row is available, in days or in a numeric timeCol's units."""
    def setGap(self, value: float) -> Self:
        """The delay until a row is available, in days or in a numeric timeCol's units."""
    window: Param[float | None]
    def getWindow(self) -> float | None:
        """A row at time t reads only the rows in [t - gap - window, t - gap). The unit is that of gap."""
    def setWindow(self, value: float | None) -> Self:
        """A row at time t reads only the rows in [t - gap - window, t - gap). The unit is that of gap."""
    halfLife: Param[float | None]
    def getHalfLife(self) -> float | None:
        """The age, measured from t - gap, at which a row's weight is halved. The unit is that of gap."""
    def setHalfLife(self, value: float | None) -> Self:
        """The age, measured from t - gap, at which a row's weight is halved. The unit is that of gap."""
    maxCollectedLevels: Param[int | None]
    def getMaxCollectedLevels(self) -> int | None:
        """A column with more levels than this is not collected; its table stays on the executors and is joined."""
    def setMaxCollectedLevels(self, value: int | None) -> Self:
        """A column with more levels than this is not collected; its table stays on the executors and is joined."""
    labelCol: Param[str]
    def getLabelCol(self) -> str:
        """Names the label column; the fit ignores null labels."""
    def setLabelCol(self, value: str) -> Self:
        """Names the label column; the fit ignores null labels."""
    labelType: Param[Literal["auto", "binary", "continuous", "multiclass"]]
    def getLabelType(self) -> Literal["auto", "binary", "continuous", "multiclass"]:
        """Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass."""
    def setLabelType(self, value: Literal["auto", "binary", "continuous", "multiclass"]) -> Self:
        """Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass."""
    positiveLabel: Param[str | bool | int | float | None]
    def getPositiveLabel(self) -> str | bool | int | float | None:
        """Sets the label value that is encoded as 1; the default is the greater of the two values."""
    def setPositiveLabel(self, value: str | bool | int | float | None) -> Self:
        """Sets the label value that is encoded as 1; the default is the greater of the two values."""
    weightCol: Param[str | None]
    def getWeightCol(self) -> str | None:
        """Names the column of non-negative row weights."""
    def setWeightCol(self, value: str | None) -> Self:
        """Names the column of non-negative row weights."""
    seed: Param[int]
    def getSeed(self) -> int:
        """Seeds fold assignment, sampling and all other random operations."""
    def setSeed(self, value: int) -> Self:
        """Seeds fold assignment, sampling and all other random operations."""
    idCols: Param[list[str] | None]
    def getIdCols(self) -> list[str] | None:
        """Names the columns that together identify a row; by default the fit selects them."""
    def setIdCols(self, value: list[str] | None) -> Self:
        """Names the columns that together identify a row; by default the fit selects them."""
    rows: Param[Literal["auto", "training", "new"]]
    def getRows(self) -> Literal["auto", "training", "new"]:
        """Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row."""
    def setRows(self, value: Literal["auto", "training", "new"]) -> Self:
        """Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row."""
    numFolds: Param[int]
    def getNumFolds(self) -> int:
        """Sets the number of folds; a training row is encoded from the other folds."""
    def setNumFolds(self, value: int) -> Self:
        """Sets the number of folds; a training row is encoded from the other folds."""
    groupCols: Param[list[str] | None]
    def getGroupCols(self) -> list[str] | None:
        """Rows with equal values in these columns share a fold."""
    def setGroupCols(self, value: list[str] | None) -> Self:
        """Rows with equal values in these columns share a fold."""
    foldCol: Param[str | None]
    def getFoldCol(self) -> str | None:
        """Names the column of fold indices, from 0 to numFolds - 1."""
    def setFoldCol(self, value: str | None) -> Self:
        """Names the column of fold indices, from 0 to numFolds - 1."""
    handleUnseen: Param[Literal["keep", "error"]]
    def getHandleUnseen(self) -> Literal["keep", "error"]:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    def setHandleUnseen(self, value: Literal["keep", "error"]) -> Self:
        """Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error')."""
    minCount: Param[int]
    def getMinCount(self) -> int:
        """Levels with fewer rows than this share the rare index."""
    def setMinCount(self, value: int) -> Self:
        """Levels with fewer rows than this share the rare index."""
    maxLevels: Param[int | None]
    def getMaxLevels(self) -> int | None:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    def setMaxLevels(self, value: int | None) -> Self:
        """Keeps at most this many levels per column; the other levels share the rare index."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    labelCols: Param[list[str] | None]
    def getLabelCols(self) -> list[str] | None:
        """The label columns, each of which produces one output per input."""
    def setLabelCols(self, value: list[str] | None) -> Self:
        """The label columns, each of which produces one output per input."""
    smoothing: Param[Literal["auto"] | float]
    def getSmoothing(self) -> Literal["auto"] | float:
        """Sets the weight of the prior, in rows; 'auto' estimates the weight for each column."""
    def setSmoothing(self, value: Literal["auto"] | float) -> Self:
        """Sets the weight of the prior, in rows; 'auto' estimates the weight for each column."""
    shrinkage: Param[Literal["m-estimate", "james-stein", "mixed", "sigmoid"]]
    def getShrinkage(self) -> Literal["m-estimate", "james-stein", "mixed", "sigmoid"]:
        """The method that shrinks each level's mean label toward the prior."""
    def setShrinkage(self, value: Literal["m-estimate", "james-stein", "mixed", "sigmoid"]) -> Self:
        """The method that shrinks each level's mean label toward the prior."""
    midpoint: Param[float]
    def getMidpoint(self) -> float:
        """The row count at which 'sigmoid' gives a level's mean a weight of 0.5."""
    def setMidpoint(self, value: float) -> Self:
        """The row count at which 'sigmoid' gives a level's mean a weight of 0.5."""
    parentCols: Param[list[str] | Mapping[str, list[str]] | None]
    def getParentCols(self) -> list[str] | Mapping[str, list[str]] | None:
        """The ancestor columns to shrink toward, nearest first, as one list or as a dict from input to list."""
    def setParentCols(self, value: list[str] | Mapping[str, list[str]] | None) -> Self:
        """The ancestor columns to shrink toward, nearest first, as one list or as a dict from input to list."""
    separator: Param[str | None]
    def getSeparator(self) -> str | None:
        """The delimiter that splits text into items, which are then trimmed."""
    def setSeparator(self, value: str | None) -> Self:
        """The delimiter that splits text into items, which are then trimmed."""
    path: Param[bool]
    def getPath(self) -> bool:
        """Whether the items of a value form a path that is shrunk toward its prefixes."""
    def setPath(self, value: bool) -> Self:
        """Whether the items of a value form a path that is shrunk toward its prefixes."""
    regularization: Param[float | None]
    def getRegularization(self) -> float | None:
        """If set, this pseudocount is added to each class instead of shrinkage."""
    def setRegularization(self, value: float | None) -> Self:
        """If set, this pseudocount is added to each class instead of shrinkage."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        timeZone: str | None = None,
        timeFormat: str | None = None,
        timeCol: str | None = None,
        gap: float = 0,
        window: float | None = None,
        halfLife: float | None = None,
        maxCollectedLevels: int | None = 4000000,
        labelCol: str = "label",
        labelType: Literal["auto", "binary", "continuous", "multiclass"] = "auto",
        positiveLabel: str | bool | int | float | None = None,
        weightCol: str | None = None,
        seed: int = 0,
        idCols: list[str] | None = None,
        rows: Literal["auto", "training", "new"] = "auto",
        numFolds: int = 10,
        groupCols: list[str] | None = None,
        foldCol: str | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        labelCols: list[str] | None = None,
        smoothing: Literal["auto"] | float = "auto",
        shrinkage: Literal["m-estimate", "james-stein", "mixed", "sigmoid"] = "m-estimate",
        midpoint: float = 20,
        parentCols: list[str] | Mapping[str, list[str]] | None = None,
        separator: str | None = None,
        path: bool = False,
        regularization: float | None = None,
    ) -> Self: ...

class WeightOfEvidenceEncoder(_WeightOfEvidenceEncoderParams, _Encoder[WeightOfEvidenceEncoderModel]):
    r"""Replaces each level with its log-odds minus those of the prior, which suits logistic regression.

    The odds come from the shrunk mean of `TargetEncoder`, and training rows are encoded out of fold in the same way. An
    unseen level gets 0. A multiclass label gives one number for each class against the rest.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    timeZone : str | None, default None
        Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC.
    timeFormat : str | None, default None
        Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous.
    timeCol : str | None, default None
        The time column; a row is encoded from earlier rows only.
    gap : float, default 0
        The delay until a row is available, in days or in a numeric timeCol's units. It must be >= 0.
    window : float | None, default None
        A row at time t reads only the rows in [t - gap - window, t - gap). The unit is that of gap.
    halfLife : float | None, default None
        The age, measured from t - gap, at which a row's weight is halved. The unit is that of gap.
    maxCollectedLevels : int | None, default 4000000
        A column with more levels than this is not collected; its table stays on the executors and is joined. It
        must be >= 1.
    labelCol : str, default 'label'
        Names the label column; the fit ignores null labels.
    labelType : Literal['auto', 'binary', 'continuous', 'multiclass'], default 'auto'
        Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass.
    positiveLabel : str | bool | int | float | None, default None
        Sets the label value that is encoded as 1; the default is the greater of the two values.
    weightCol : str | None, default None
        Names the column of non-negative row weights.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    idCols : list[str] | None, default None
        Names the columns that together identify a row; by default the fit selects them.
    rows : Literal['auto', 'training', 'new'], default 'auto'
        Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row.
    numFolds : int, default 10
        Sets the number of folds; a training row is encoded from the other folds. It must be >= 2 and <= 100.
    groupCols : list[str] | None, default None
        Rows with equal values in these columns share a fold.
    foldCol : str | None, default None
        Names the column of fold indices, from 0 to numFolds - 1.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    labelCols : list[str] | None, default None
        The label columns, each of which produces one output per input.
    smoothing : Literal['auto'] | float, default 'auto'
        Sets the weight of the prior, in rows; 'auto' estimates the weight for each column.
    shrinkage : Literal['m-estimate', 'james-stein', 'mixed', 'sigmoid'], default 'm-estimate'
        The method that shrinks each level's mean label toward the prior.
    midpoint : float, default 20
        The row count at which 'sigmoid' gives a level's mean a weight of 0.5. It must be >= 0.
    parentCols : list[str] | Mapping[str, list[str]] | None, default None
        The ancestor columns to shrink toward, nearest first, as one list or as a dict from input to list.
    separator : str | None, default None
        The delimiter that splits text into items, which are then trimmed.
    path : bool, default False
        Whether the items of a value form a path that is shrunk toward its prefixes.
    regularization : float | None, default None
        If set, this pseudocount is added to each class instead of shrinkage. It must be > 0.

    Examples
    --------
    >>> train = spark.createDataFrame([(1, "a", 1), (2, "b", 0)], ["id", "shop", "label"])
    >>> model = WeightOfEvidenceEncoder(inputCol="shop", smoothing=1).fit(train)
    >>> round(model.local.transform({"shop": "a"})["shop_woe"], 4)  # ln 3
    1.0986
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        timeZone: str | None = None,
        timeFormat: str | None = None,
        timeCol: str | None = None,
        gap: float = 0,
        window: float | None = None,
        halfLife: float | None = None,
        maxCollectedLevels: int | None = 4000000,
        labelCol: str = "label",
        labelType: Literal["auto", "binary", "continuous", "multiclass"] = "auto",
        positiveLabel: str | bool | int | float | None = None,
        weightCol: str | None = None,
        seed: int = 0,
        idCols: list[str] | None = None,
        rows: Literal["auto", "training", "new"] = "auto",
        numFolds: int = 10,
        groupCols: list[str] | None = None,
        foldCol: str | None = None,
        handleUnseen: Literal["keep", "error"] = "keep",
        minCount: int = 1,
        maxLevels: int | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        labelCols: list[str] | None = None,
        smoothing: Literal["auto"] | float = "auto",
        shrinkage: Literal["m-estimate", "james-stein", "mixed", "sigmoid"] = "m-estimate",
        midpoint: float = 20,
        parentCols: list[str] | Mapping[str, list[str]] | None = None,
        separator: str | None = None,
        path: bool = False,
        regularization: float | None = None,
    ) -> None: ...

class WeightOfEvidenceEncoderModel(_WeightOfEvidenceEncoderParams, weight_of_evidence.WeightOfEvidenceEncoderModel):
    r"""A fitted `WeightOfEvidenceEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    timeZone : str | None, default None
        Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC.
    timeFormat : str | None, default None
        Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous.
    timeCol : str | None, default None
        The time column; a row is encoded from earlier rows only.
    gap : float, default 0
        The delay until a row is available, in days or in a numeric timeCol's units. It must be >= 0.
    window : float | None, default None
        A row at time t reads only the rows in [t - gap - window, t - gap). The unit is that of gap.
    halfLife : float | None, default None
        The age, measured from t - gap, at which a row's weight is halved. The unit is that of gap.
    maxCollectedLevels : int | None, default 4000000
        A column with more levels than this is not collected; its table stays on the executors and is joined. It
        must be >= 1.
    labelCol : str, default 'label'
        Names the label column; the fit ignores null labels.
    labelType : Literal['auto', 'binary', 'continuous', 'multiclass'], default 'auto'
        Sets the label type; 'auto' infers binary from two values, else continuous or, for text, multiclass.
    positiveLabel : str | bool | int | float | None, default None
        Sets the label value that is encoded as 1; the default is the greater of the two values.
    weightCol : str | None, default None
        Names the column of non-negative row weights.
    seed : int, default 0
        Seeds fold assignment, sampling and all other random operations.
    idCols : list[str] | None, default None
        Names the columns that together identify a row; by default the fit selects them.
    rows : Literal['auto', 'training', 'new'], default 'auto'
        Controls row matching: 'auto' detects training rows; 'training' and 'new' apply to every row.
    numFolds : int, default 10
        Sets the number of folds; a training row is encoded from the other folds. It must be >= 2 and <= 100.
    groupCols : list[str] | None, default None
        Rows with equal values in these columns share a fold.
    foldCol : str | None, default None
        Names the column of fold indices, from 0 to numFolds - 1.
    handleUnseen : Literal['keep', 'error'], default 'keep'
        Controls whether a level absent from the fit is encoded ('keep') or raises an error ('error').
    minCount : int, default 1
        Levels with fewer rows than this share the rare index. It must be >= 1.
    maxLevels : int | None, default None
        Keeps at most this many levels per column; the other levels share the rare index. It must be >= 1.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    labelCols : list[str] | None, default None
        The label columns, each of which produces one output per input.
    smoothing : Literal['auto'] | float, default 'auto'
        Sets the weight of the prior, in rows; 'auto' estimates the weight for each column.
    shrinkage : Literal['m-estimate', 'james-stein', 'mixed', 'sigmoid'], default 'm-estimate'
        The method that shrinks each level's mean label toward the prior.
    midpoint : float, default 20
        The row count at which 'sigmoid' gives a level's mean a weight of 0.5. It must be >= 0.
    parentCols : list[str] | Mapping[str, list[str]] | None, default None
        The ancestor columns to shrink toward, nearest first, as one list or as a dict from input to list.
    separator : str | None, default None
        The delimiter that splits text into items, which are then trimmed.
    path : bool, default False
        Whether the items of a value form a path that is shrunk toward its prefixes.
    regularization : float | None, default None
        If set, this pseudocount is added to each class instead of shrinkage. It must be > 0.
    """

class _WindowAggregateEncoderParams(Stage):
    inputCol: Param[str | None]
    def getInputCol(self) -> str | None:
        """Names the input column to encode."""
    def setInputCol(self, value: str | None) -> Self:
        """Names the input column to encode."""
    inputCols: Param[list[str] | None]
    def getInputCols(self) -> list[str] | None:
        """Names the input columns to encode."""
    def setInputCols(self, value: list[str] | None) -> Self:
        """Names the input columns to encode."""
    fillValue: Param[Literal["auto", "nan"] | float]
    def getFillValue(self) -> Literal["auto", "nan"] | float:
        """Replaces an undefined statistic, such as the mean of no values. 'auto' gives a finite default."""
    def setFillValue(self, value: Literal["auto", "nan"] | float) -> Self:
        """Replaces an undefined statistic, such as the mean of no values. 'auto' gives a finite default."""
    timeZone: Param[str | None]
    def getTimeZone(self) -> str | None:
        """Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC."""
    def setTimeZone(self, value: str | None) -> Self:
        """Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC."""
    timeFormat: Param[str | None]
    def getTimeFormat(self) -> str | None:
        """Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous."""
    def setTimeFormat(self, value: str | None) -> Self:
        """Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous."""
    outputCol: Param[str | None]
    def getOutputCol(self) -> str | None:
        """Names the single output column, into which several inputs are assembled."""
    def setOutputCol(self, value: str | None) -> Self:
        """Names the single output column, into which several inputs are assembled."""
    outputType: Param[Literal["vector", "array", "columns"]]
    def getOutputType(self) -> Literal["vector", "array", "columns"]:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    def setOutputType(self, value: Literal["vector", "array", "columns"]) -> Self:
        """Sets the format of an output with several values: an ML vector, an array, or one column per value."""
    outputCols: Param[list[str] | None]
    def getOutputCols(self) -> list[str] | None:
        """Names one output column for each input column."""
    def setOutputCols(self, value: list[str] | None) -> Self:
        """Names one output column for each input column."""
    events: Param[DataFrame | pd.DataFrame | pa.Table | str | Mapping[str, str] | None]
    def getEvents(self) -> DataFrame | pd.DataFrame | pa.Table | str | Mapping[str, str] | None:
        """The event table: a frame, a path or {'table': name}. If unset, rows hold arrays of events."""
    def setEvents(self, value: DataFrame | pd.DataFrame | pa.Table | str | Mapping[str, str] | None) -> Self:
        """The event table: a frame, a path or {'table': name}. If unset, rows hold arrays of events."""
    entityCol: Param[str | None]
    def getEntityCol(self) -> str | None:
        """The column that links each row to its entity's events."""
    def setEntityCol(self, value: str | None) -> Self:
        """The column that links each row to its entity's events."""
    eventEntityCol: Param[str | None]
    def getEventEntityCol(self) -> str | None:
        """The events' entity column. Defaults to entityCol."""
    def setEventEntityCol(self, value: str | None) -> Self:
        """The events' entity column. Defaults to entityCol."""
    timeCol: Param[str]
    def getTimeCol(self) -> str:
        """The column that holds the time of each event."""
    def setTimeCol(self, value: str) -> Self:
        """The column that holds the time of each event."""
    dateCol: Param[str | None]
    def getDateCol(self) -> str | None:
        """The column of each row's prediction time. Only earlier events are read."""
    def setDateCol(self, value: str | None) -> Self:
        """The column of each row's prediction time. Only earlier events are read."""
    windows: Param[Sequence[float]]
    def getWindows(self) -> Sequence[float]:
        """The maximum event age of each window, in days or in the units of a numeric time."""
    def setWindows(self, value: Sequence[float]) -> Self:
        """The maximum event age of each window, in days or in the units of a numeric time."""
    statistics: Param[Sequence[Literal["count", "sum", "mean", "min", "max", "last", "recency"]]]
    def getStatistics(self) -> Sequence[Literal["count", "sum", "mean", "min", "max", "last", "recency"]]:
        """The statistics of each window. 'recency', the time since the last event, occurs once for each input."""
    def setStatistics(self, value: Sequence[Literal["count", "sum", "mean", "min", "max", "last", "recency"]]) -> Self:
        """The statistics of each window. 'recency', the time since the last event, occurs once for each input."""
    def setParams(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        fillValue: Literal["auto", "nan"] | float = "auto",
        timeZone: str | None = None,
        timeFormat: str | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        events: DataFrame | pd.DataFrame | pa.Table | str | Mapping[str, str] | None = None,
        entityCol: str | None = None,
        eventEntityCol: str | None = None,
        timeCol: str = "time",
        dateCol: str | None = None,
        windows: Sequence[float] = [30, 90, 365],
        statistics: Sequence[Literal["count", "sum", "mean", "min", "max", "last", "recency"]] = [
            "count",
            "sum",
            "mean",
            "min",
            "max",
            "last",
            "recency",
        ],
    ) -> Self: ...

class WindowAggregateEncoder(_WindowAggregateEncoderParams, _Encoder[WindowAggregateEncoderModel]):
    r"""Aggregates an entity's numeric events over several windows before a prediction date.

    The frame has one row for each entity and date, and the inputs are numeric columns of `events`. Events on or after
    the date are not read, nor are null values. To count categorical events, use `CodeCountEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    fillValue : Literal['auto', 'nan'] | float, default 'auto'
        Replaces an undefined statistic, such as the mean of no values. 'auto' gives a finite default.
    timeZone : str | None, default None
        Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC.
    timeFormat : str | None, default None
        Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    events : DataFrame | pd.DataFrame | pa.Table | str | Mapping[str, str] | None, default None
        The event table: a frame, a path or {'table': name}. If unset, rows hold arrays of events.
    entityCol : str | None, default None
        The column that links each row to its entity's events.
    eventEntityCol : str | None, default None
        The events' entity column. Defaults to entityCol.
    timeCol : str, default 'time'
        The column that holds the time of each event.
    dateCol : str | None, default None
        The column of each row's prediction time. Only earlier events are read.
    windows : Sequence[float], default [30, 90, 365]
        The maximum event age of each window, in days or in the units of a numeric time.
    statistics : Sequence[Literal['count', 'sum', 'mean', 'min', 'max', 'last', 'recency']], default ['count', 'sum', 'mean', 'min', 'max', 'last', 'recency']
        The statistics of each window. 'recency', the time since the last event, occurs once for each input.

    Examples
    --------
    >>> payments = [(1, "2024-01-05", 10.0), (1, "2024-02-20", 30.0), (1, "2024-03-01", 99.0)]
    >>> events = spark.createDataFrame(payments, ["card", "time", "amount"])
    >>> rows = spark.createDataFrame([(1, "2024-03-01")], ["card", "date"])
    >>> stage = WindowAggregateEncoder(inputCol="amount", events=events, entityCol="card", dateCol="date")
    >>> model = stage.setWindows([30, 90]).setStatistics(["sum", "recency"]).fit(rows)
    >>> model.featureNames()
    ['amount_windows_sum_30', 'amount_windows_sum_90', 'amount_windows_recency']
    >>> model.transform(rows).first().amount_windows.toArray().tolist()
    [30.0, 40.0, 10.0]
    """
    def __init__(
        self,
        *,
        inputCol: str | None = None,
        inputCols: list[str] | None = None,
        fillValue: Literal["auto", "nan"] | float = "auto",
        timeZone: str | None = None,
        timeFormat: str | None = None,
        outputCol: str | None = None,
        outputType: Literal["vector", "array", "columns"] = "vector",
        outputCols: list[str] | None = None,
        events: DataFrame | pd.DataFrame | pa.Table | str | Mapping[str, str] | None = None,
        entityCol: str | None = None,
        eventEntityCol: str | None = None,
        timeCol: str = "time",
        dateCol: str | None = None,
        windows: Sequence[float] = [30, 90, 365],
        statistics: Sequence[Literal["count", "sum", "mean", "min", "max", "last", "recency"]] = [
            "count",
            "sum",
            "mean",
            "min",
            "max",
            "last",
            "recency",
        ],
    ) -> None: ...

class WindowAggregateEncoderModel(_WindowAggregateEncoderParams, window_aggregate.WindowAggregateEncoderModel):
    r"""A fitted `WindowAggregateEncoder`.

    Parameters
    ----------
    inputCol : str | None, default None
        Names the input column to encode.
    inputCols : list[str] | None, default None
        Names the input columns to encode.
    fillValue : Literal['auto', 'nan'] | float, default 'auto'
        Replaces an undefined statistic, such as the mean of no values. 'auto' gives a finite default.
    timeZone : str | None, default None
        Times are interpreted as local times in this zone, such as 'Europe/Paris'; the default is UTC.
    timeFormat : str | None, default None
        Sets the strptime format of text dates, such as '%d/%m/%Y', if day and month are ambiguous.
    outputCol : str | None, default None
        Names the single output column, into which several inputs are assembled.
    outputType : Literal['vector', 'array', 'columns'], default 'vector'
        Sets the format of an output with several values: an ML vector, an array, or one column per value.
    outputCols : list[str] | None, default None
        Names one output column for each input column.
    events : DataFrame | pd.DataFrame | pa.Table | str | Mapping[str, str] | None, default None
        The event table: a frame, a path or {'table': name}. If unset, rows hold arrays of events.
    entityCol : str | None, default None
        The column that links each row to its entity's events.
    eventEntityCol : str | None, default None
        The events' entity column. Defaults to entityCol.
    timeCol : str, default 'time'
        The column that holds the time of each event.
    dateCol : str | None, default None
        The column of each row's prediction time. Only earlier events are read.
    windows : Sequence[float], default [30, 90, 365]
        The maximum event age of each window, in days or in the units of a numeric time.
    statistics : Sequence[Literal['count', 'sum', 'mean', 'min', 'max', 'last', 'recency']], default ['count', 'sum', 'mean', 'min', 'max', 'last', 'recency']
        The statistics of each window. 'recency', the time since the last event, occurs once for each input.
    """
