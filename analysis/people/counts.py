"""How many people chose each option, and their scores."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from ...survey.microdata.answers.items import Answers
from ...survey.questionnaire import Item, Score
from .populations import Populations


def option_counts(answers: Answers, populations: Populations) -> pd.DataFrame:
    """A row for each population and option. The weights are scaled to sum to the number who answered."""
    item, answered = answers.item, answers.state >= 0
    cells = populations.sizes(answered)
    if answers.chosen is None:
        among, size = answered & (populations.member >= 0), len(item.options)
        places = populations.member[among] * size + answers.state[among]
        sums = np.bincount(places, populations.weights[among], len(cells) * size).reshape(-1, size)
    else:
        sums = np.array([populations.total(answered & own, populations.weights) for own in answers.chosen]).T
        cells["mean"] = populations.mean(answers.codes)
    has_answers = cells["respondents"] > 0
    shown = cells[has_answers]
    counts = sums[has_answers] * (shown["respondents"] / shown["weight"]).to_numpy()[:, None]
    rows = shown.loc[shown.index.repeat(len(item.options))].assign(
        option=np.tile(np.array(item.options, object), len(shown)), count=counts.ravel()
    )
    if answers.chosen is not None:
        coded = populations.sizes(~np.isnan(answers.codes)).assign(option="", mean=cells["mean"])
        rows = pd.concat([rows, coded[~has_answers & cells["mean"].notna()]]).sort_index(kind="stable")
    return rows.assign(item=item.name)


def respondents_scores(
    score: Score, items: Mapping[str, Item], codes: Callable[[str], np.ndarray]
) -> np.ndarray:
    """An index needs all its items. A subscale is the mean of those answered, if that is at least half."""
    if not score.is_mean:
        return score.constant + np.sum(
            [weight * codes(name) for name, weight in score.weights.items()], axis=0
        )
    keyed = np.array(
        [
            codes(name) if weight > 0 else items[name].low + items[name].high - codes(name)
            for name, weight in score.weights.items()
        ]
    )
    n_answered = (keyed == keyed).sum(axis=0)
    return np.nansum(keyed, axis=0) / np.where(2 * n_answered >= len(keyed), n_answered, np.nan)


def score_range(score: Score, items: Mapping[str, Item]) -> tuple[float, float]:
    """The lowest and the highest score that anyone can have."""
    ends = np.array([[items[name].low, items[name].high] for name in score.weights], float)
    if score.is_mean:
        return ends.min(), ends.max()
    low, high = score.constant + np.sort(ends * np.array(list(score.weights.values()))[:, None]).sum(axis=0)
    return low, high


def score_means(scores: np.ndarray, populations: Populations, limits: tuple[float, float]) -> pd.DataFrame:
    """Each population's weighted mean, with the linearised standard error √(k/(k−1) Σw²(x−m)²) / Σw."""
    from ..stats.intervals import t_interval

    known, weights = scores == scores, populations.weights
    cells = populations.sizes(known).assign(estimate=populations.mean(scores))
    squares = (scores - cells["estimate"].to_numpy()[populations.member]) ** 2
    k = cells["respondents"].where(cells["respondents"] > 1)
    error = np.sqrt(k / (k - 1) * populations.total(known, weights**2 * squares)) / cells["weight"]
    cells["conf_low"], cells["conf_high"] = t_interval(
        cells["estimate"], error, cells["respondents"], *limits
    )
    cells["sd"] = np.sqrt(k / (k - 1) * populations.mean(squares))
    return cells[cells["respondents"] > 0]
