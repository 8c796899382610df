"""A dataset that computes the job's monitoring statistics during the model's first full scan."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields

from ...models.statistics.base import SampledStatistic, Statistic, StatisticWrapper, Tables
from .dataset import JobDataset

_PREFIX = "observed/"


@dataclass(frozen=True)
class _Observed(StatisticWrapper):
    """A statistic with a prefixed name, which separates it from the model's equal, possibly truncated one."""

    @property
    def name(self) -> str:
        return _PREFIX + self.statistic.name


@dataclass
class ObservedDataset(JobDataset):
    observed_statistics: Sequence[Statistic] = ()
    _observations: Tables | None = field(default=None, repr=False)

    @classmethod
    def from_dataset(cls, dataset: JobDataset, statistics: Sequence[Statistic]) -> "ObservedDataset":
        values = {member.name: getattr(dataset, member.name) for member in fields(JobDataset) if member.init}
        statistics = [statistic for statistic in statistics if statistic.required_inputs.columns]
        return cls(**values, observed_statistics=statistics)

    def scan(self, statistics: Sequence[Statistic]) -> Tables:
        if self._observations is not None or any(isinstance(statistic, SampledStatistic) for statistic in statistics):
            return super().scan(statistics)
        observed = {statistic.name: _Observed(statistic) for statistic in self.observed_statistics}
        tables = super().scan([*statistics, *observed.values()])
        self._observations = {name: tables.pop(_PREFIX + name) for name in observed if _PREFIX + name in tables}
        return tables

    def get_observations(self) -> Tables:
        """Return the tables of `observed_statistics`, which are absent if there are no rows."""
        if self._observations is None and self.observed_statistics:
            self.scan([])
        return self._observations or {}
