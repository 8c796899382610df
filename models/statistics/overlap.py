"""Statistical tests of whether equal rows in two inputs are the same records or are equal by chance.

Rows without a unique column repeat from day to day, and so do rows whose ids restart at 0. Each test therefore compares
the observed matches with those that independent inputs would give.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy  # It imports `scipy.stats`, which takes half a second, on first use.

from .content_hashes import RowMultiset

_SIGNIFICANCE = 1e-4
_TOLERANCE = 1.5
"""Matches up to this multiple of the estimated chance rate are attributed to the estimate's error."""
_TRIAL_COUNT = 100_000
_MIN_EXPECTED_COUNT = 5
"""The chi-squared approximation is invalid for lower expected counts."""


@dataclass(frozen=True)
class Overlap:
    """The matches between the rows of a `new` input and the rows that a model has already `counted`."""

    new: RowMultiset
    counted: RowMultiset
    sample_cells: np.ndarray
    """The cell hashes of a sample of the new rows, one row each."""
    has_identifier: bool
    """Whether the hashes cover a column that is not an encoder's input or the label."""

    @cached_property
    def _counted_counts(self) -> np.ndarray:
        return self.counted.get_counts(self.new.hashes)

    @property
    def matched_row_count(self) -> int:
        return int(np.minimum(self._counted_counts, self.new.counts).sum())

    @cached_property
    def chance_rate(self) -> float:
        """The probability that an independent row equals a counted one."""
        # Good-Turing: the share of rows that have a duplicate within their own input.
        rates = [side.counts[side.counts > 1].sum() / max(side.row_count, 1) for side in (self.new, self.counted)]
        if not self.has_identifier:
            rates.append(1 / (min(self.new.row_count, self.counted.row_count) + 1))
        return min(1.0, _TOLERANCE * max(*rates, self._estimate_permutation_rate()))

    def _estimate_permutation_rate(self) -> float:
        """Return the rate at which unmatched rows match by chance after one cell is exchanged between them."""
        row_hashes = self.sample_cells.sum(axis=1)
        is_unmatched = (self.counted.get_counts(row_hashes) == 0) & (row_hashes <= self.new.hashes[-1])
        cells, row_hashes = self.sample_cells[is_unmatched], row_hashes[is_unmatched]
        if not len(cells):
            return 0.0
        targets, donors = np.random.default_rng(0).integers(len(cells), size=(2, _TRIAL_COUNT))
        rates = [0.0]
        for column in cells.T:
            hashes = np.sort(row_hashes[targets] - column[targets] + column[donors])
            hashes = hashes[hashes <= self.new.hashes[-1]]  # Higher hashes may not be stored.
            rates.append(np.count_nonzero(self.counted.get_counts(hashes)) / max(len(hashes), 1))
        return max(rates)

    def is_significant(self) -> bool:
        """Return whether some of the new rows are counted rows."""
        if not self.matched_row_count:
            return False
        match_count = np.count_nonzero(self._counted_counts)
        p_value = scipy.stats.binom.sf(match_count - 1, len(self.new.hashes), self.chance_rate)
        return bool(p_value < _SIGNIFICANCE) or self._has_equal_multiplicities()

    def _has_equal_multiplicities(self) -> bool:
        """Return whether matched rows have equal counts in both inputs more often than chance explains.

        A filter selects all copies of a row, so two filters on one table give equal counts where they overlap.
        """
        totals = self.new.counts + self._counted_counts
        is_tested = (self._counted_counts > 0) & (totals > 2)
        if not (equal_count := np.count_nonzero(is_tested & (self.new.counts == self._counted_counts))):
            return False
        # No ratio of input sizes makes equal counts more probable than a ratio of one does.
        probabilities = scipy.stats.binom.pmf(totals[is_tested] // 2, totals[is_tested], 0.5)
        return bool(scipy.stats.binom.sf(equal_count - 1, len(probabilities), probabilities.mean()) < _SIGNIFICANCE)

    def has_distinctive_rows(self) -> bool:
        """Return whether an independent input is very unlikely to contain every counted row."""
        return self.chance_rate ** len(self.counted.hashes) < _SIGNIFICANCE

    def has_dependent_multiplicities(self) -> bool:
        """Return whether the counts of repeated rows agree more closely than those of independent samples would."""
        counted_counts, new_counts = self.counted.counts, self.new.get_counts(self.counted.hashes)
        totals = counted_counts + new_counts
        new_share = self.new.row_count / (self.new.row_count + self.counted.row_count)
        is_tested = totals * (1 - new_share) >= _MIN_EXPECTED_COUNT
        if is_tested.sum() > 1:
            test = scipy.stats.chi2_contingency([counted_counts[is_tested], new_counts[is_tested]], correction=False)
            if scipy.stats.chi2.cdf(test.statistic, test.dof) < _SIGNIFICANCE:
                return True
        # Given its total, the count of a row in an independent input is binomial.
        return bool(scipy.stats.binom.logsf((totals - 1) // 2, totals, new_share).sum() < 2 * np.log(_SIGNIFICANCE))
