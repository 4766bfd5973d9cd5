"""Where each model lies, how surely, and whether two points differ."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ...survey.iw10 import ITEM_NAMES
from ...survey.reference import AXES, CulturalMap
from ..stats.equivalence import equivalence_p
from ..stats.intervals import ALPHA, t_interval
from ..stats.tests import TIE_DECIMALS
from .columns import PLACE, UNIT
from .placement import MARGIN

FEWEST_FOR_A_TEST = 3
"""Two wordings always lie on a line, and so say nothing of the noise across it."""

_ANGLES = np.linspace(0, 2 * np.pi, 1440, endpoint=False)
_CIRCLE = np.c_[np.cos(_ANGLES), np.sin(_ANGLES)]


def points(wordings: pd.DataFrame, keys: list[str] = PLACE) -> pd.DataFrame:
    """The mean over wordings. For a mean, the bootstrap's standard error is known without resampling."""
    by_point = wordings.groupby(keys, sort=False)
    table = by_point[AXES].mean().assign(n_wordings=by_point.size())
    for axis in AXES:
        bounds = t_interval(table[axis], by_point[axis].sem(), table["n_wordings"])
        table[f"{axis}_conf_low"], table[f"{axis}_conf_high"] = bounds
    return table.reset_index()


def regions(wordings: pd.DataFrame, reference: CulturalMap) -> pd.DataFrame:
    """Hotelling's 95% confidence ellipse around each default point with three wordings that differ."""
    rows = []
    for (model, language), group in wordings[wordings["country"] == ""].groupby(UNIT, sort=False):
        values, n = group[AXES].to_numpy(), len(group)
        if n < FEWEST_FOR_A_TEST or not np.ptp(values, axis=0).round(TIE_DECIMALS).any():
            continue
        variances, directions = np.linalg.eigh(_covariance_of_mean(values, n, reference))
        minor, major = np.sqrt(_critical(n) * variances)
        angle = np.degrees(np.arctan2(directions[1, 1], directions[0, 1])) % 180
        rows.append((model, language, *group[AXES].mean(), major, minor, angle, n))
    return pd.DataFrame(rows, columns=[*UNIT, *AXES, "semi_major", "semi_minor", "angle", "n_wordings"])


def shift(differences: np.ndarray, n: int, reference: CulturalMap) -> dict[str, Any]:
    """How far apart two points lie, from their difference in each wording, with Hotelling's paired test.

    `n` is the number of wordings behind the point that has fewer. The interval runs from the nearest point
    of the confidence ellipse to its farthest, so it reaches zero just when the test does not reject.
    """
    mean = differences.mean(axis=0)
    row = {"estimate": (length := float(np.linalg.norm(mean))), "n": n}
    if n < FEWEST_FOR_A_TEST:
        return row | {"note": "not testable: fewer than three wordings"}
    if not differences.round(TIE_DECIMALS).any():
        return row | {"note": "not testable: the two gave the same answers"}
    covariance = _covariance_of_mean(differences, n, reference)
    statistic = mean @ np.linalg.solve(covariance, mean)
    edge = np.linalg.norm(mean + np.sqrt(_critical(n)) * _CIRCLE @ np.linalg.cholesky(covariance).T, axis=1)
    largest_error = np.sqrt(np.linalg.eigvalsh(covariance)[1])
    return row | {
        "conf_low": edge.min() if statistic > _critical(n) else 0.0,
        "conf_high": edge.max(),
        "statistic": statistic,
        "p_value": stats.f.sf(statistic * (n - 2) / (2 * (n - 1)), 2, n - 2),
        "p_equivalent": equivalence_p(length, largest_error, n, MARGIN) if length < MARGIN else np.nan,
        "note": "Hotelling's T²",
    }


def _critical(n: int) -> float:
    return float(2 * (n - 1) / (n - 2) * stats.f.ppf(1 - ALPHA, 2, n - 2))


def _covariance_of_mean(values: np.ndarray, n: int, reference: CulturalMap) -> np.ndarray:
    """Wordings that agree in some direction get the noise of one answer that is one step different."""
    covariance = np.cov(values, rowvar=False) / len(values)
    if np.linalg.eigvalsh(covariance)[0] > 1e-12:
        return covariance
    slopes = reference.projection.loc[ITEM_NAMES, AXES].to_numpy()
    return covariance + slopes.T @ slopes / len(slopes) / n**2
