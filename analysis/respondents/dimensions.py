"""Whether the map's varimax components are the same in both sources, and where both lie on the map."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...survey.fitting.components import aligned, anchored, congruence, principal_loadings, varimax
from ...survey.iw10 import ITEM_NAMES
from ...survey.questionnaire import Questionnaire
from ...survey.reference import AXES, CulturalMap
from ..personal import FEWEST_PEOPLE
from ..stats.estimate import Estimate
from ..stats.resampling import generator
from .accuracy import Row
from .samples import Sample
from .study import FEWEST_FOR_A_TEST, Pair

_RESAMPLES, _SPLITS = 50, 10


class _Components:
    """One source's loadings under any weights, from pairwise correlations."""

    def __init__(self, sample: Sample, count: int) -> None:
        scale = np.sqrt(np.where(sample.variance.value > 0, sample.variance.value, 1))
        self._answered, self._count = sample.answered.astype(np.float32), count
        self._values = (sample.deviations / scale).astype(np.float32)
        self._squares = self._values**2 + (sample.noise / scale**2).astype(np.float32) * self._answered
        self._is_measured = self._answered.T @ self._answered >= FEWEST_PEOPLE

    def loadings(self, weights: np.ndarray) -> np.ndarray:
        rows = np.flatnonzero(weights)
        own = weights[rows, None].astype(np.float32)
        answered, values = self._answered[rows], self._values[rows]
        weighted = answered * own
        n = weighted.T @ answered
        means = values.T @ weighted / n
        variances = self._squares[rows].T @ weighted / n - means**2
        r = ((values * own).T @ values / n - means * means.T) / np.sqrt(variances * variances.T)
        # A pair that too few answered, or with an answer that never varies, counts as unrelated.
        r = np.where(self._is_measured & (variances > 1e-6) & (variances.T > 1e-6), r, 0).astype(float)
        np.fill_diagonal(r, np.diag(variances) > 1e-6)
        loadings = np.nan_to_num(principal_loadings(r, self._count))
        if (has_any := np.abs(loadings).sum(axis=1) > 1e-9).sum() > self._count:
            loadings[has_any] = varimax(loadings[has_any], to_convergence=self._count == 2)
        return loadings


def factors(pair: Pair, questionnaire: Questionnaire, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Tucker's congruence for each component, and the loadings.

    There is a component for each subscale, or else two. Without real people, the model meets only itself.
    """
    has_people = pair.is_compared.any()
    is_used = (pair.model.n >= FEWEST_FOR_A_TEST) & (pair.is_compared | (not has_people))
    used = [at for at, each in enumerate(pair.outcomes) if each.option is None and is_used[at]]
    names = [pair.outcomes[at].name for at in used]
    count = max(2, sum(s.is_mean and len(s.weights.keys() & set(names)) > 1 for s in questionnaire.scores))
    design = pair.model.design
    if len(used) < 2 * count or len(clusters := np.unique(design.cluster)) < 4:
        return pd.DataFrame(), pd.DataFrame()
    model = _Components(pair.model[used], count)
    people = _Components(pair.people[used], count) if has_people else model
    target, labels = people.loadings(design.weights), [str(at + 1) for at in range(count)]
    if questionnaire.on_map and names == ITEM_NAMES:
        target, labels = anchored(target), AXES
    else:
        target = (target * np.where(target.sum(axis=0) < 0, -1, 1))[:, np.argsort(-(target**2).sum(axis=0))]

    def agreement(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        first = aligned(first, target)
        return np.nan_to_num(congruence(aligned(second, first), first))

    rng = generator(seed, "components")
    splits = (np.isin(design.cluster, rng.permutation(clusters)[::2]) for _ in range(_SPLITS))
    halves = [agreement(*(people.loadings(design.weights * half) for half in (own, ~own))) for own in splits]
    leading = [", ".join(names[at] for at in np.argsort(-np.abs(column))[:3]) for column in target.T]
    table = pd.DataFrame({"factor": labels, "leading_items": leading, "halves": np.mean(halves, axis=0)})
    own = aligned(model.loadings(design.weights), target)
    table["variance"], table["people_variance"] = (own**2).mean(axis=0), (target**2).mean(axis=0)
    loadings = pd.DataFrame({"item": np.repeat(names, count), "factor": labels * len(names)})
    loadings = loadings.assign(people=target.ravel() if has_people else np.nan, estimate=own.ravel())
    if not has_people:
        return table.assign(
            **dict.fromkeys(["people_variance", "congruence", "conf_low", "conf_high"], np.nan)
        ), loadings
    draws = [
        agreement(people.loadings(weights), model.loadings(weights))
        for batch in design.resampled(_RESAMPLES, rng)
        for weights in batch[:, design.cluster] * design.weights
    ]
    df = min(design.df(), _RESAMPLES - 1)
    found = Estimate.from_error(agreement(target, own), np.std(draws, axis=0, ddof=1), df, limits=(0, 1))
    return table.assign(**found.bounded("congruence")), loadings


def on_map(pair: Pair, reference: CulturalMap, model: str) -> Iterator[Row]:
    """The mean and the spread of each source's points. No person's own point is kept."""
    if [each.name for each in pair.outcomes] != ITEM_NAMES:
        return
    slopes = reference.projection.loc[ITEM_NAMES, AXES].to_numpy()
    for source, sample in (("people", pair.people), (model, pair.model)):
        points = reference.project(pd.DataFrame(sample.values, columns=ITEM_NAMES)).to_numpy()
        placed = Sample(sample.design, points, sample.full_noise() @ slopes**2)
        if placed.n[0] >= FEWEST_PEOPLE:
            mean, (sd_x, sd_y) = placed.by_outcome(placed.mean), np.sqrt(placed.variance.value)
            shared = placed.shares[:, 0] @ (
                placed.deviations.prod(axis=1) + sample.full_noise() @ slopes.prod(axis=1)
            )
            row = {"source": source, "n": placed.n[0], "sd_x": sd_x, "sd_y": sd_y, "covariance": shared}
            for at, axis in enumerate(AXES):
                row |= {name: own[at] for name, own in mean.bounded(axis, f"{axis}_").items()}
            yield row
