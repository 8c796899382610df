"""Scoring with a saved Spark pipeline without Spark."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from ..base.kernels import Block
from ..base.outputs import hstack_blocks, sanitize_names
from ..core.errors import CatsparkError, prefix_errors
from ..data.batch import RequiredInputs
from ..data.schema import NUMERIC_KINDS
from .local_dataset import LocalDataset
from .model import Model

_ASSEMBLER_CLASS = "org.apache.spark.ml.feature.VectorAssembler"


@dataclass(frozen=True)
class SparkStage:
    """A stage of another library, as its saved metadata describes it."""

    class_name: str
    uid: str
    params: dict[str, Any]

    def __repr__(self) -> str:
        return f"SparkStage({self.class_name.rpartition('.')[2]})"

    def get_columns(self, param: str) -> list[str]:
        """Return the value of the param `<param>s` or `<param>`, such as `inputCols` or `inputCol`."""
        return self.params.get(f"{param}s") or list(filter(None, [self.params.get(param)]))

    def may_write(self, column: str) -> bool:
        outputs = [*self.get_columns("outputCol"), *self.get_columns("predictionCol")]
        # A stage that names no output, such as SQLTransformer, may rewrite any column.
        return not outputs or column.lower() in map(str.lower, outputs)

    def create_error(self, column: str) -> CatsparkError:
        return CatsparkError(
            f"column {column!r} may come from the pipeline stage {self.uid} ({self.class_name}), which runs only on "
            "Spark; compute the column in your own code, and call each model in `stages` directly"
        )


@dataclass(frozen=True)
class LocalPipeline:
    """A saved Spark pipeline whose catspark stages score in-process data. Get one from `load`.

    Stages of other libraries do not run, so an output that depends on one raises an error that names the stage.

    Parameters
    ----------
    all_stages : list of Model or SparkStage
        All stages of the pipeline, in order.
    """

    all_stages: list[Model | SparkStage]

    def __repr__(self) -> str:
        return f"LocalPipeline({self.all_stages!r})"

    @cached_property
    def stages(self) -> list[Model]:
        """The catspark stages."""
        return [stage for stage in self.all_stages if isinstance(stage, Model)]

    @property
    def column_names(self) -> list[str]:
        """The names of the columns that `transform` adds."""
        return [name for stage in self.stages for name in stage.column_names]

    def _find_writer(self, column: str, end_index: int) -> tuple[int, Model | SparkStage | None]:
        """Return the last stage before `end_index` that may write `column`, with its index."""
        for index, stage in reversed(list(enumerate(self.all_stages[:end_index]))):
            if isinstance(stage, Model) and column.lower() in map(str.lower, stage.column_names):
                return index, stage
            if isinstance(stage, SparkStage) and stage.may_write(column):
                return index, stage
        return -1, None

    @cached_property
    def _is_chained(self) -> bool:
        """Whether a catspark stage reads another's output. Raises if one reads the output of a Spark stage."""
        is_chained = False
        for index, stage in enumerate(self.all_stages):
            for column in stage.inputs if isinstance(stage, Model) else ():
                if isinstance(writer := self._find_writer(column, index)[1], SparkStage):
                    raise writer.create_error(column)
                is_chained |= writer is not None
        return is_chained

    @cached_property
    def _matrix_columns(self) -> list[tuple[str, bool]] | None:
        """The inputs of the last `VectorAssembler`, each with whether catspark writes it. None if there is none."""

        def expand_inputs(index: int, assembler: SparkStage) -> Iterator[tuple[str, bool]]:
            for column in assembler.get_columns("inputCol"):
                writer_index, writer = self._find_writer(column, index)
                if not isinstance(writer, SparkStage):
                    yield column, writer is not None
                elif writer.class_name == _ASSEMBLER_CLASS:
                    yield from expand_inputs(writer_index, writer)
                else:
                    raise writer.create_error(column)

        for index, stage in reversed(list(enumerate(self.all_stages))):
            if isinstance(stage, SparkStage) and stage.class_name == _ASSEMBLER_CLASS:
                return list(expand_inputs(index, stage))
        return None

    def featureNames(self, portable: bool = False) -> list[str]:
        """Return one name for each column of `matrix`.

        Parameters
        ----------
        portable : bool, default False
            Whether to restrict the names to letters, digits and `_`, which XGBoost, LightGBM and Delta accept.

        Returns
        -------
        list of str
            The names, in column order.
        """
        names_by_column: dict[str, list[str]] = {}
        for output in (output for stage in self.stages for output in stage.outputs):
            columns, feature_names = output.get_column_names(), output.get_feature_names()
            groups = [feature_names] if len(columns) == 1 else [[name] for name in feature_names]
            names_by_column |= zip(map(str.lower, columns), groups)
        order = [column for column, _ in self._matrix_columns] if self._matrix_columns else list(names_by_column)
        names = [name for column in order for name in names_by_column.get(column.lower(), [column])]
        return sanitize_names(names) if portable else names

    def transform[Rows](self, data: Rows) -> Rows:
        """Add the output columns of all catspark stages to `data`.

        Parameters
        ----------
        data : pandas.DataFrame, pyarrow.Table or dict
            The rows to encode. A dict holds one row.

        Returns
        -------
        pandas.DataFrame, pyarrow.Table or dict
            A copy of `data`, of the same type, with the columns in `column_names`.
        """
        _ = self._is_chained  # Raises if an input comes from a Spark stage.
        for stage in self.stages:
            data = stage.transform(data)
        return data

    def matrix(self, data: Any) -> Block:
        """Return the output of the last `VectorAssembler` or, without one, the features of all catspark stages.

        Parameters
        ----------
        data : pandas.DataFrame, pyarrow.Table or dict
            The rows to encode. A dict holds one row.

        Returns
        -------
        numpy.ndarray or scipy.sparse.csr_array
            One column for each name in `featureNames`. It is sparse if the `matrix` of an included output is.
        """
        blocks_by_column: dict[str, list[Block]] = {}
        is_chained, columns = self._is_chained, self._matrix_columns
        for stage in self.stages:
            blocks = iter(stage.compute_blocks(data))
            for output in stage.outputs:
                groups, names = [list(islice(blocks, len(output.features)))], output.get_column_names()
                if len(names) != 1:
                    groups = [[block] for block in np.hsplit(hstack_blocks(groups[0]), len(names))]
                blocks_by_column |= zip(map(str.lower, names), groups)
            data = stage.transform(data) if is_chained else data
        if columns is None:
            return hstack_blocks([block for blocks in blocks_by_column.values() for block in blocks])
        frame = LocalDataset(data, raw_columns := [column for column, is_written in columns if not is_written])
        with prefix_errors("VectorAssembler"):
            # A column of only nulls has the kind text.
            typed = [name for name in raw_columns if frame.schema[name].dtype or frame.schema[name].kind != "text"]
            frame.schema.check_kinds(typed, NUMERIC_KINDS, "local scoring assembles only numbers and catspark outputs")
        batch = frame.read_batch(RequiredInputs.from_columns(values=raw_columns))
        blocks_by_column |= {column.lower(): [batch.get_numbers(column)[:, None]] for column in raw_columns}
        return hstack_blocks([block for column, _ in columns for block in blocks_by_column[column.lower()]])
