"""One source's answers as arrays, and their moments under the survey's design."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...survey.design import Design
from ..stats.estimate import Estimate
from ..stats.linearised import Linearised

_ROUND_OFF = 1e-7


@dataclass(frozen=True, eq=False)
class Sample:
    """Attributes:
    values: (respondents, outcomes), with NaN for no answer. For probabilities, the expected answer.
    noise: The variance of an answer drawn from those probabilities, or just 0 if there are none.
    """

    design: Design
    values: np.ndarray
    noise: Any = 0.0

    def __getitem__(self, columns: Any) -> Sample:
        is_all = np.array_equal(columns, range(self.values.shape[1]))
        return self if is_all else self._at(self.design, np.s_[:, columns])

    def part(self, rows: np.ndarray) -> Sample:
        """`rows` are positions, in order."""
        return self if len(rows) == len(self.values) else self._at(self.design.part(rows), rows)

    def _at(self, design: Design, index: Any) -> Sample:
        return Sample(design, self.values[index], self.noise[index] if np.ndim(self.noise) else 0.0)

    def full_noise(self) -> np.ndarray:
        return np.broadcast_to(self.noise, self.values.shape)

    def where(self, is_kept: np.ndarray) -> Sample:
        if not (self.answered & ~np.asarray(is_kept)).any():
            return self
        return replace(self, values=np.where(is_kept, self.values, np.nan))

    def expected(self) -> Sample:
        """As a prediction of each person's answer, with nothing drawn."""
        return replace(self, noise=0.0) if np.ndim(self.noise) else self

    @cached_property
    def answered(self) -> np.ndarray:
        return ~np.isnan(self.values)

    @cached_property
    def n(self) -> np.ndarray:
        return self.answered.sum(axis=0)

    @cached_property
    def df(self) -> np.ndarray:
        return np.array([self.design.df(own) for own in self.answered.T])

    @cached_property
    def shares(self) -> np.ndarray:
        """The weights, which sum to 1 over those who answered."""
        return _shares(self.design.weights, self.answered)

    def average(self, quantity: np.ndarray) -> Linearised:
        own = np.where(self.answered, quantity, 0)
        value = np.einsum("nk,nk->k", self.shares, own)
        return Linearised(np.where(self.n > 0, value, np.nan), self.shares * (own - value))

    @cached_property
    def mean(self) -> Linearised:
        return self.average(self.values)

    @property
    def deviations(self) -> np.ndarray:
        """From the mean, and 0 for no answer. Those of a constant are exactly 0."""
        deviations = np.where(self.answered, self.values - self.mean.value, 0)
        return deviations * (
            np.abs(deviations).max(axis=0, initial=0) > _ROUND_OFF * (1 + np.abs(self.mean.value))
        )

    @cached_property
    def variance(self) -> Linearised:
        return self.average(self.deviations**2 + self.noise)

    def std_error(self, statistic: Linearised) -> np.ndarray:
        return np.sqrt(self.design.variance(statistic.influence))

    def square(self, statistic: Linearised) -> Linearised:
        """Less its sampling variance, by which a square is too large on average."""
        value = statistic.value
        return statistic.through(value**2 - self.design.variance(statistic.influence), 2 * value)

    def by_outcome(self, statistic: Linearised, **options: Any) -> Estimate:
        return Estimate.from_error(statistic.value, self.std_error(statistic), self.df, **options)

    def overall(self, statistic: Linearised, **options: Any) -> Estimate:
        """Of one statistic without units, over all outcomes.

        No standard error is below 1/n, about what one more person could change. Otherwise a copy of the
        people, or a constant, would have no interval.
        """
        anyone = self.answered.any(axis=1)
        error = np.maximum(self.std_error(statistic)[0], 1 / max(anyone.sum(), 1))
        return Estimate.from_error(statistic.value[0], error, self.design.df(anyone), **options)

    def root(self, square: Linearised) -> Linearised:
        return square.root(np.sqrt(self.std_error(square)))

    def root_difference(self, first: Linearised, second: Linearised, margin: float) -> Estimate:
        """Of the roots of two mean squares. The test is on the squares, which are unbiased even near zero."""
        found = self.overall(self.root(first) - self.root(second), margin=margin)
        return replace(found, p_value=self.overall(first - second).p_value)


def _shares(weights: np.ndarray, answered: np.ndarray) -> np.ndarray:
    shares = weights[:, None] * answered
    total = shares.sum(axis=0)
    return shares / np.where(total > 0, total, 1)


def _paired(first: Sample, second: Sample) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The number who answered both, their weights, and the two answers' deviations among them."""
    both = first.answered & second.answered
    shares = _shares(first.design.weights, both)
    x, y = (np.where(both, each.values, 0) for each in (first, second))
    for each in (x, y):
        each -= np.einsum("nk,nk->k", shares, each)
    return both.sum(axis=0), shares, x, y


def covariance(first: Sample, second: Sample) -> Linearised:
    """Column by column, or of one column with each of several, over those who answered both."""
    n, shares, x, y = _paired(first, second)
    value = (shares * x * y).sum(axis=0)
    return Linearised(value, shares * (x * y - value)) * np.where(n > 1, n / (n - 1), np.nan)


def correlation(first: Sample, second: Sample) -> tuple[Linearised, np.ndarray]:
    """The same for Pearson's correlation, with the number of people. It is NaN for a constant."""
    n, shares, x, y = _paired(first, second)
    xy = shares * x * y
    # In place, since a large study's pairs of items take most of its time and memory.
    for each, noise in ((x, first.noise), (y, second.noise)):
        each *= each
        each += noise
        each *= shares
    xx, yy = x, y
    of_x, of_y = xx.sum(axis=0), yy.sum(axis=0)
    varies = (of_x > _ROUND_OFF**2) & (of_y > _ROUND_OFF**2)
    of_x, of_y = np.where(varies, of_x, np.inf), np.where(varies, of_y, np.inf)
    scale = np.sqrt(of_x * of_y)
    r = np.clip(xy.sum(axis=0) / scale, -1, 1)
    xy /= scale
    xy -= xx * (r / 2 / of_x)
    xy -= yy * (r / 2 / of_y)
    return Linearised(np.where(varies, r, np.nan), xy), n


def zero_if_constant(r: Linearised, is_asked: np.ndarray) -> Linearised:
    """An answer that is the same for everyone goes with nothing. Leaving it out would flatter the model."""
    return Linearised(np.where(is_asked, np.nan_to_num(r.value), np.nan), r.influence)


def fisher(r: np.ndarray, std_error: np.ndarray, df: np.ndarray) -> dict[str, np.ndarray]:
    """A correlation's interval, from Fisher's z."""
    z = Estimate.from_error(np.arctanh(r), np.where(std_error > _ROUND_OFF, std_error, 0) / (1 - r**2), df)
    return {"conf_low": np.tanh(z.conf_low), "conf_high": np.tanh(z.conf_high)}
