"""Row counts and label sums of the items and n-grams in a column."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_array

from ..core.hashing import compute_digest
from ..core.levels import find_representative_indices
from ..data.batch import Batch, RequiredInputs
from ..data.tokenization import Ngrams, Tokenizer
from .base import Statistic
from .labels import Label

SQUARED_WEIGHT = "squared_weight"


@dataclass(frozen=True)
class NgramCounts(Statistic):
    """The `key`, the `level` and the row count `rows` of each n-gram, with label sums if `label` is set."""

    tokenizer: Tokenizer
    label: Label | None

    @property
    def name(self) -> str:
        tokenizer, label_name = self.tokenizer, self.label and self.label.name
        digest = compute_digest(tokenizer.separator, tokenizer.max_n, tokenizer.unordered, label_name)
        return f"grams/{digest}/{tokenizer.column}"

    @property
    def required_inputs(self) -> RequiredInputs:
        inputs = RequiredInputs.from_columns(values=[self.tokenizer.column])
        return inputs | self.label.required_inputs if self.label else inputs

    def summarize(self, batch: Batch) -> pa.Table:
        cells = self.tokenizer.tokenize(batch)
        by_cell: dict[str, np.ndarray]
        if self.label:
            labeled = self.label.read(batch)
            present, sums = labeled.sum_by_group(cells.cell_indices, cells.count)
            if labeled.weights is not None:
                sums[SQUARED_WEIGHT] = np.bincount(cells.cell_indices[labeled.rows], labeled.weights**2)[present]
            by_cell = {name: np.bincount(present, column, cells.count) for name, column in sums.items()}
        else:
            by_cell = {"rows": np.bincount(cells.cell_indices, minlength=cells.count)}
        return pa.concat_tables(self._sum_by_ngram(ngrams, by_cell) for ngrams in self.tokenizer.iter_ngrams(cells))

    def _sum_by_ngram(self, ngrams: Ngrams, by_cell: dict[str, np.ndarray]) -> pa.Table:
        codes, keys = pd.factorize(ngrams.keys)
        indices = find_representative_indices(codes)
        shape = (len(by_cell["rows"]), len(keys))
        incidence = csr_array((np.ones(len(codes), bool), (ngrams.cells, codes)), shape=shape)
        sums = {name: column.astype(float) @ incidence for name, column in by_cell.items()}
        sums["rows"] = sums["rows"].astype(np.int64)
        table = pa.table({"key": keys, **sums, "level": ngrams.get_text(indices)})
        return table.filter(sums["rows"] > 0)
