"""Estimates with their uncertainty, and the one rule that gives a verdict."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtr

from .intervals import ALPHA, t_interval
from .tests import holm

ESTIMATE = ["estimate", "conf_low", "conf_high"]
"""The columns of an estimate with its interval."""

_UNCERTAINTY = ("std_error", "df", "conf_low", "conf_high", "p_value", "p_adjusted", "p_equivalent")
_ROUND_OFF = 1e-12


@dataclass(frozen=True, eq=False)
class Estimate:
    """One value or an array of them, each with what is known of its uncertainty.

    A part is None where the method has none, as an omnibus test has no interval. It is NaN where the data
    were too few to give it, and nothing is then decided.

    Attributes:
        df: The degrees of freedom of `std_error`.
        conf_low, conf_high: The 95% interval.
        p_value: Of the test that the truth is `null`. `p_adjusted` allows for the other tests of its family.
        p_equivalent: Of the test that the truth lies within `margin` of `null`.
        null: The value that means no effect, such as 0 for a difference and 1 for a ratio.
        margin: The smallest departure from `null` that matters.
    """

    value: Any
    std_error: Any = None
    df: Any = None
    conf_low: Any = None
    conf_high: Any = None
    p_value: Any = None
    p_adjusted: Any = None
    p_equivalent: Any = None
    null: Any = 0.0
    margin: float | None = None

    @classmethod
    def from_error(
        cls,
        value: ArrayLike,
        std_error: ArrayLike,
        df: ArrayLike,
        *,
        null: float = 0.0,
        margin: float | None = None,
        limits: tuple[float, float] = (-np.inf, np.inf),
    ) -> Estimate:
        """With the t interval, which stops at `limits`, and the t test.

        With a `margin` come two one-sided t tests of equivalence (Schuirmann 1987). Units that all agree
        give no interval and no test, since they do not show that others would.
        """
        values, errors, dfs = (np.asarray(each, float)[()] for each in (value, std_error, df))
        errors, dfs = np.where(errors > _ROUND_OFF, errors, np.nan)[()], np.where(dfs >= 1, dfs, np.nan)[()]
        low, high = t_interval(values, errors, dfs + 1, *limits)
        distance = np.abs(values - null)
        p_value = 2 * stdtr(dfs, -distance / errors)
        p_equivalent = None if margin is None else stdtr(dfs, (distance - margin) / errors)
        return cls(values, errors, dfs, low, high, p_value, None, p_equivalent, null, margin)

    @classmethod
    def of(
        cls,
        table: Any,
        value: str = "estimate",
        prefix: str = "",
        *,
        null: Any = 0.0,
        margin: float | None = None,
        **columns: str | None,
    ) -> Estimate:
        """From a results table, or one of its rows: the reverse of `columns`.

        A part comes from the column with its name after `prefix`, if there is one. Keywords name another
        column, as in `p_adjusted="p_wordings_adjusted"`, or leave a part out with None.
        """
        if isinstance(table, pd.DataFrame) and table.empty:  # One with nothing to estimate may lack columns.
            nothing = np.empty(0)
            return cls(nothing, conf_low=nothing, conf_high=nothing, p_adjusted=nothing)
        names = {part: prefix + part for part in _UNCERTAINTY if prefix + part in table} | columns
        parts = {part: _floats(table[name]) for part, name in names.items() if name}
        return cls(_floats(table[value]), **parts, null=_floats(null), margin=margin)

    def adjusted(self, family: ArrayLike | None = None) -> Estimate:
        """With Holm's adjustment, among the values that have one label in `family`, or else among all."""
        p_values = pd.Series(np.atleast_1d(self.p_value), dtype=float)
        labels = np.zeros(len(p_values)) if family is None else np.asarray(family)
        adjusted = p_values.groupby(labels).transform(holm).to_numpy(float)
        return replace(self, p_adjusted=adjusted.reshape(np.shape(self.p_value))[()])

    def __neg__(self) -> Estimate:
        """The same comparison, the other way round."""
        ends = {} if self.conf_low is None else {"conf_low": -self.conf_high, "conf_high": -self.conf_low}
        return replace(self, value=-self.value, null=-self.null, **ends)

    def verdict(self) -> Any:
        """For each value: higher, lower, equivalent or undecided.

        It is higher or lower than `null` if the test and the interval both say so. A difference that is
        real but lies within the margin is still one. Equivalence needs its own test or, where the method
        has none, an interval that lies wholly within the margin: finding no difference does not show it.
        """
        low, high = (self.value,) * 2 if self.conf_low is None else (self.conf_low, self.conf_high)
        has_test = self.p_value is not None or self.p_adjusted is not None
        is_rejected = self.is_rejected() if has_test else self.conf_low is not None
        is_within: Any = False
        if self.p_equivalent is not None:
            is_within = np.less(self.p_equivalent, ALPHA)
        elif self.margin is not None and self.conf_low is not None:
            is_within = np.maximum(high - self.null, self.null - low) < self.margin
        # A bound that only round-off keeps from the null value does not exclude it.
        is_above, is_below = np.greater(low - self.null, _ROUND_OFF), np.greater(self.null - high, _ROUND_OFF)
        cases = np.broadcast_arrays(is_rejected & is_above, is_rejected & is_below, is_within)
        return np.select(cases, ["higher", "lower", "equivalent"], "undecided").astype(object)[()]

    def is_rejected(self) -> Any:
        """What the test alone says of each value, which is no verdict where there is an interval too."""
        p = self.p_value if self.p_adjusted is None else self.p_adjusted
        return np.less(np.nan if p is None else p, ALPHA)

    def differs(self) -> Any:
        """Whether each verdict is higher or lower."""
        verdicts = self.verdict()
        return (verdicts == "higher") | (verdicts == "lower")

    def is_equivalent_among_all(self) -> Any:
        """Whether each equivalence holds however many were tried. If all hold, none was picked out."""
        if self.p_equivalent is None or np.all(self.verdict() == "equivalent"):
            return self.verdict() == "equivalent"
        return replace(self, p_equivalent=holm(np.atleast_1d(self.p_equivalent))).verdict() == "equivalent"

    def columns(self, value: str = "estimate", prefix: str = "") -> dict[str, Any]:
        """The parts that it has, by their names in a results table."""
        parts = {prefix + part: getattr(self, part) for part in _UNCERTAINTY}
        return {value: self.value} | {name: part for name, part in parts.items() if part is not None}

    def bounded(self, value: str = "estimate", prefix: str = "") -> dict[str, Any]:
        """As `columns`, with only the value and its interval."""
        return {value: self.value, f"{prefix}conf_low": self.conf_low, f"{prefix}conf_high": self.conf_high}

    def tidy(self) -> pd.DataFrame:
        """A row for each value, with its verdict."""
        columns = self.columns() | {"verdict": self.verdict()}
        arrays = np.broadcast_arrays(*map(np.atleast_1d, columns.values()))
        return pd.DataFrame(dict(zip(columns, arrays, strict=True))).astype({"verdict": "str"})


def p_within(value: ArrayLike, std_error: ArrayLike, df: ArrayLike, margin: float) -> Any:
    """`p_equivalent` for a value that lies within `margin` of zero, and NaN for one that lies beyond."""
    found = Estimate.from_error(value, std_error, df, margin=margin)
    return np.where(np.abs(found.value) < margin, found.p_equivalent, np.nan)[()]


def _floats(values: Any) -> Any:
    return values.to_numpy(float, na_value=np.nan) if isinstance(values, pd.Series) else np.float64(values)
