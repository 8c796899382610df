"""Detection of training rows without their ids, by comparing a frame's per-level statistics with the fitted ones.

New rows share only the signal with the training data. Training rows also share its sampling noise, which is what leaks.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from .level_samples import MAX_LEVEL_SIZE, LevelSample

_SIZE_BINS = ((1, 8), (9, 64), (65, MAX_LEVEL_SIZE))
"""Rare and common levels may differ in their labels, so each is compared with levels of similar size."""
_MIN_LEVEL_COUNT = 20
_LOG_SIGNIFICANCE = np.log(1e-9)


@dataclass(frozen=True)
class LevelComparison:
    """Tests a frame's statistics against the fitted ones. New data should pass, whatever its distribution."""

    sample: LevelSample
    observations: pa.Table

    @cached_property
    def _observed(self) -> dict[str, np.ndarray]:
        """The observations by level index, with the unseen levels last."""
        indices = self.observations["key"].to_numpy() % (size := len(self.sample.counts) + 1)
        names = self.observations.column_names[1:]
        return {name: np.bincount(indices, self.observations[name].to_numpy(), size) for name in names}

    @cached_property
    def _sums(self) -> np.ndarray:
        return np.column_stack([self._observed[f"sum{index}"][:-1] for index in range(self.sample.means.shape[1])])

    @property
    def has_labels(self) -> bool:
        return bool(self._observed["labeled"].sum() > self._observed["rows"].sum() / 10)

    @cached_property
    def _variance(self) -> float:
        targets = self.sample.targets
        return float(targets.sum_of_squares[self.sample.target_indices].sum() / targets.global_totals.weight[0])

    @cached_property
    def _deviations(self) -> np.ndarray:
        """Each level's mean label minus the prior."""
        return self.sample.means - self.sample.targets.prior[self.sample.target_indices]

    def _estimate_noise(self, max_size: float) -> float:
        """Return a lower bound on the label's variance within levels of up to `max_size` rows.

        It is 0 if the level determines the label. New rows then repeat the training labels, and nothing leaks.
        """
        sample = self.sample
        if not (has_pairs := (sample.counts <= max_size) & (sample.pair_counts > 0)).any():
            return self._variance
        covariances = sample.cross_products[has_pairs] / sample.pair_counts[has_pairs]
        variances = sample.counts[has_pairs] * ((self._deviations[has_pairs] ** 2).sum(axis=1) - covariances)
        noise = variances.mean() - 3 * variances.std() / np.sqrt(len(variances))
        return float(noise) if noise > 0.05 * self._variance else 0.0

    def repeats_labels(self) -> bool:
        """Return whether the frame has the fitted label means, or shares their sampling noise."""
        return self.has_equal_means() or self.has_shared_label_noise()

    def has_equal_means(self) -> bool:
        """Return whether the frame has exactly the fitted label means in the levels whose rows it contains in full."""
        counts, frame_counts = self.sample.counts, self._observed["labeled"][:-1]
        is_same_size = (frame_counts == counts) & (counts <= MAX_LEVEL_SIZE)
        for is_complete, max_size in ((is_same_size, MAX_LEVEL_SIZE), ((counts == 1) & (frame_counts > 0), 8)):
            means = self.sample.means[is_complete]
            frame_means = self._sums[is_complete] / frame_counts[is_complete, None]
            if not (len(means) and np.allclose(frame_means, means, rtol=1e-6, atol=1e-9)):
                continue
            # Equal means are evidence only if they vary between levels, and would vary between samples of a level.
            frequencies = np.unique(means, axis=0, return_counts=True)[1]
            noise = self._estimate_noise(max_size)
            noise = noise / (4 * self._variance) if noise and self.sample.targets.type == "continuous" else noise
            log_probability = -0.5 * np.log1p(4 * noise * counts[is_complete]).sum()
            if max(log_probability, frequencies @ np.log(frequencies / len(means))) < _LOG_SIGNIFICANCE:
                return True
        return False

    def has_shared_label_noise(self, is_contained: bool = False) -> bool:
        """Return whether the frame's labels follow the fit's level means more closely than new labels can.

        The slope of label on level mean is 1 for training rows, and for new rows the share of the mean's variance
        that is signal. `is_contained` lowers the thresholds, for a frame that is a subset or superset of the fit.
        """
        counts, frame_counts = self.sample.counts, self._observed["labeled"][:-1]
        for low, high in _SIZE_BINS:
            in_bin = (counts >= low) & (counts <= high)
            is_present = in_bin & (frame_counts > 0)
            if is_present.sum() < _MIN_LEVEL_COUNT or not self.sample.pair_counts[in_bin].any():
                continue
            deviations = self._deviations[is_present]
            centered = deviations - np.average(deviations, 0, frame_counts[is_present])
            leverages = frame_counts[is_present] * (centered**2).sum(axis=1)
            if leverages.sum() <= 1e-9 * self._variance * frame_counts[is_present].sum():
                continue
            slope, slope_error = self._fit_slope(is_present, centered, leverages)
            new_slope, upper_slope = (
                np.average(signal / (signal + noise / counts[is_present]), weights=leverages)
                for signal, noise in self._estimate_variance_components(in_bin)
            )
            error, min_excess = np.hypot(slope_error, upper_slope - new_slope), (1 - new_slope) / 5
            # The last term allows for new data in which the signal is stronger than it was.
            threshold = max(4 * error, min_excess) if is_contained else max(6 * error, min_excess, new_slope / 2)
            if slope - new_slope > threshold:
                return True
        return False

    def _fit_slope(self, is_present: np.ndarray, centered: np.ndarray, leverages: np.ndarray) -> tuple[float, float]:
        """Return the slope of the frame's labels on the `centered` level means, and its standard error."""
        frame_counts, sums = self._observed["labeled"][:-1][is_present], self._sums[is_present]
        mean = sums.sum(axis=0) / frame_counts.sum()
        variance = self._observed["squares"][:-1][is_present].sum() / frame_counts.sum() - mean @ mean
        products = ((sums - frame_counts[:, None] * mean) * centered).sum(axis=1)
        slope = products.sum() / leverages.sum()
        # Use the greater of the cluster-robust estimate, clustered by level, and the estimate for independent rows.
        squared_error = max(((products - slope * leverages) ** 2).sum(), variance * leverages.sum() / sums.shape[1])
        # A greater share of a rare class, or a label in other units, steepens the slope of new rows too.
        scale = max(variance / self._variance, 1)
        return slope / scale, np.sqrt(squared_error) / leverages.sum() / scale

    def _estimate_variance_components(self, in_bin: np.ndarray) -> list[tuple[float, float]]:
        """Return the variance between and within levels: as estimated, and with one standard error more signal."""
        sample, deviations = self.sample, self._deviations[in_bin]
        counts = sample.counts[in_bin]
        products, pair_counts = sample.cross_products[in_bin] / counts, sample.pair_counts[in_bin] / counts
        covariance = products.sum() / pair_counts.sum()
        # The floor is about the error under independence, which few pairs may not show.
        error_floor = self._variance * np.sqrt((pair_counts / counts).sum() / 2)
        error = max(float(np.linalg.norm(products - covariance * pair_counts)), error_floor) / pair_counts.sum()
        offset = np.average(deviations, 0, counts)
        signal = max(covariance - offset @ offset, 0)
        spread = counts @ ((deviations - offset) ** 2).sum(axis=1)
        noise = max((spread - signal * counts.sum()) / len(counts), 1e-9 * self._variance)
        return [(signal, noise), (signal + error, noise)]

    def is_leak_excluded(self) -> bool:
        """Return whether the labels rule out that the frame is a subset of the fit, or cannot leak if it is."""
        counts, frame_counts = self.sample.counts[:, None], self._observed["labeled"][:-1, None]
        remainders, other_counts = self.sample.means * counts - self._sums, counts - frame_counts
        margin = 1e-6 * (np.abs(self._sums) + 1)
        if not self._estimate_noise(MAX_LEVEL_SIZE):
            return True
        if self.sample.targets.type == "continuous":
            return bool(((other_counts == 0) & (np.abs(remainders) > margin)).any())
        return bool(((remainders < -margin) | (remainders > other_counts + margin)).any())

    def is_bounded_by_counts(self) -> bool:
        """Return whether the frame's level counts are all at most, or all at least, the fitted ones, beyond chance."""
        from scipy.special import pdtr  # Slow to import, and seldom needed.

        is_small, all_counts = self.sample.counts <= MAX_LEVEL_SIZE, self._observed["rows"][:-1]
        is_superset = (all_counts >= self.sample.counts).all()
        is_included = is_small & (all_counts > 0)
        counts, frame_counts = self.sample.counts[is_included], all_counts[is_included]
        if not len(counts) or not (is_superset or (not self._observed["rows"][-1] and (frame_counts <= counts).all())):
            return False
        rates = counts * all_counts.sum() / self.sample.counts[is_included | ~is_small].sum()
        if (frame_counts == counts).all():
            probabilities = pdtr(counts, rates) - pdtr(counts - 1, rates)
        elif not (np.ptp(frame_counts) and np.ptp(frame_counts / counts)):
            return False  # A designed frame, such as one row for each level, is not a random sample.
        elif is_superset:
            return bool(np.log(1 - pdtr(counts - 1, rates)).sum() < _LOG_SIGNIFICANCE)
        else:
            # Use the sampling rate over all levels, because a sparse sample misses most of them.
            rates = counts * all_counts.sum() / self.sample.counts.sum()
            probabilities = pdtr(counts, rates) - np.exp(-rates)
        return bool(np.log(probabilities / -np.expm1(-rates)).sum() < _LOG_SIGNIFICANCE)

    def has_shared_count_noise(self) -> bool:
        """Return whether levels are drawn in proportion to the fit's counts, as in a bootstrap sample of it.

        By Good and Turing, new rows hit the levels of count n as often as the fit's rows hit those of count n + 1.
        The two cases differ in the mean of 1 / n over the rows.
        """
        counts, frame_counts = self.sample.counts, self._observed["rows"][:-1]
        repeated, row_count = counts[counts > 1], frame_counts.sum()
        is_balanced = counts.var() < counts.mean() / 4
        if self._observed["rows"][-1] > row_count / 1000 or row_count < 100 or len(repeated) < 50 or is_balanced:
            return False
        training_mean, new_mean = len(counts) / counts.sum(), (repeated / (repeated - 1)).sum() / repeated.sum()
        scores, expected_counts = 1 / counts - training_mean, counts * row_count / counts.sum()
        variance = (frame_counts - expected_counts) ** 2 @ scores**2
        error = np.sqrt(max(variance, expected_counts @ scores**2)) / row_count
        distance, gap = frame_counts @ scores / row_count, new_mean - training_mean
        return bool(abs(distance) < min(4 * error, abs(gap) / 3) and abs(distance - gap) > 6 * error)
