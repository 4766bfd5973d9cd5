"""Noticing the same survey given twice, as when a wave's own file comes with the trend file.

Respondents' numbers differ between releases, so surveys are compared by their answers. The World Values
Survey and the European Values Study also ask different people in one country and year, and both count.
"""

import itertools
from collections.abc import Iterable

import numpy as np
import pandas as pd

from .releases import ABSENT

SAME_SHARE = 0.98
"""Editions of one survey differ by a few corrected cases."""

_YEARS_APART = 2
_ENOUGH_TO_JUDGE = 50
_SURVEY = ["file", "s003", "year"]


def repeated_surveys(respondents: pd.DataFrame, among: np.ndarray) -> np.ndarray:
    """Which rows belong to a survey that another file holds too. The larger copy stays, or the first."""
    repeated = np.zeros(len(respondents), bool)
    if respondents["file"].nunique() < 2:
        return repeated
    patterns = respondents["pattern"].to_numpy()
    surveys = {key: rows[among[rows]] for key, rows in respondents.groupby(_SURVEY).indices.items()}
    surveys = {key: rows for key, rows in surveys.items() if len(rows)}
    for _, keys in itertools.groupby(sorted(surveys, key=lambda key: key[1]), lambda key: key[1]):
        kept: list[tuple[int, int, int]] = []
        for key in sorted(keys, key=lambda key: (-len(surveys[key]), key)):
            # One release may split by year what another dates alike.
            near = [surveys[other] for other in kept if other[0] != key[0] and _are_near(other[2], key[2])]
            if near and _share_found(patterns[surveys[key]], patterns[np.concatenate(near)]) >= SAME_SHARE:
                repeated[surveys[key]] = True
            else:
                kept.append(key)
    return repeated


def doubled_countries(respondents: pd.DataFrame) -> list[int]:
    """The countries with a survey in which every respondent has a twin, as in a file appended to itself."""
    surveys = respondents["s003"].to_numpy(np.int64) * 4096 + respondents["year"].to_numpy()
    rows, counts = np.unique(surveys * 2**32 + respondents["pattern"].to_numpy(), return_counts=True)
    fewest = pd.Series(counts).groupby(rows // 2**32).agg(["min", "size"])
    return sorted(set(fewest.index[(fewest["min"] > 1) & (fewest["size"] >= _ENOUGH_TO_JUDGE)] // 4096))


def patterns_of(codes: Iterable[np.ndarray]) -> np.ndarray:
    """Each row's answers to the map's eight direct questions as one number, four bits to an answer."""
    patterns = np.zeros(1, np.uint32)
    for answers in codes:
        patterns = patterns << 4 | np.fmax(answers, 0).astype(np.uint32)
    return patterns


def _are_near(first: int, second: int) -> bool:
    return min(first, second) <= ABSENT or abs(first - second) <= _YEARS_APART


def _share_found(patterns: np.ndarray, among: np.ndarray) -> float:
    own, other = pd.Series(patterns).value_counts(), pd.Series(among).value_counts()
    return np.minimum(own, other.reindex(own.index, fill_value=0)).sum() / len(patterns)
