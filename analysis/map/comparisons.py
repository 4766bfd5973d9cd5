"""Whether models differ, with the wording as the unit of evidence.

`stats.paired` cannot do this: wordings are averaged before any distance is taken, so there is no difference
for each wording, and two models need not share their wordings.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..settings import Settings
from ..stats.columns import with_interval
from ..stats.resampling import generator, weighted_means
from ..stats.tests import EXACT_FLIPS_UP_TO, TIE_DECIMALS, holm, kruskal, permutation_p
from .placement import Placement, distance, mean_over_countries, wording_counts

COLUMNS = [
    *("model", "language", "other_model", "other_language", "measure", "estimate", "conf_low", "conf_high"),
    *("n", "p_value", "p_smallest", "note"),
]


@dataclass(frozen=True)
class WordingPoints:
    """A model's complete wordings: their names, and their points (wordings, places, 2)."""

    wordings: list[str]
    points: np.ndarray

    def on(self, wordings: Sequence[str]) -> np.ndarray:
        """The points in the order of a longer list of wordings, with NaN for those that this model lacks."""
        spread = np.full((len(wordings), *self.points.shape[1:]), np.nan)
        spread[[wordings.index(name) for name in self.wordings]] = self.points
        return spread


Contrast = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""A statistic of two models' mean points, each (resamples, places, 2)."""


def comparisons(models: Sequence[Placement], settings: Settings) -> pd.DataFrame:
    """For each pair, the distance between their points and the difference in their mean distances.

    Holm's correction runs within each measure, over the pairs that have more than one wording.
    """
    rows = [
        {**first.labels, "other_model": second.model, "other_language": second.language, "measure": measure}
        | _compare(a, b, contrast, settings, low=0 if measure == "position" else -np.inf)
        for first, second in itertools.combinations(models, 2)
        if first.model == second.model
        or first.language == second.language
        or "" in (first.language, second.language)
        for measure, a, b, contrast in _measures(first, second)
    ]
    table = pd.DataFrame(rows, columns=COLUMNS).astype({"p_value": float})
    families = table[table["n"] > 1].groupby("measure")["p_value"]
    table.insert(COLUMNS.index("p_value") + 1, "p_adjusted", families.transform(holm))
    return table


def _measures(
    first: Placement, second: Placement
) -> Iterator[tuple[str, WordingPoints, WordingPoints, Contrast]]:
    def excess_distance(targets: np.ndarray) -> Contrast:
        return lambda a, b: mean_over_countries(distance(a, targets) - distance(b, targets))

    positions = first.reference.positions
    if first.n_default and second.n_default:
        a, b = (_answered(each.wordings, each.default[:, None]) for each in (first, second))
        yield "position", a, b, lambda a, b: distance(a, b)[:, 0]
        yield "default_distance", a, b, excess_distance(positions)
    if (both := first.is_prompted & second.is_prompted).any():
        a, b = (_answered(each.wordings, each.prompted[:, both]) for each in (first, second))
        yield "prompted_distance", a, b, excess_distance(positions[both])


def _answered(wordings: Sequence[str], points: np.ndarray) -> WordingPoints:
    answered = np.isfinite(points).any(axis=(1, 2))
    return WordingPoints(list(itertools.compress(wordings, answered)), points[answered])


def _compare(
    a: WordingPoints, b: WordingPoints, contrast: Contrast, settings: Settings, low: float
) -> dict[str, object]:
    wordings = list(dict.fromkeys([*a.wordings, *b.wordings]))
    n = min(len(a.wordings), len(b.wordings))
    counts = wording_counts(wordings, settings)
    draws = contrast(weighted_means(counts, a.on(wordings)), weighted_means(counts, b.on(wordings)))
    result = with_interval(draws, n, "estimate", low=low) | {"n": n}
    if n < 2:
        return result | {"note": "not testable: a model has only one wording"}

    sides, is_exact = _reassignments(a.wordings, b.wordings, settings)
    pooled = np.concatenate([a.points, b.points])
    statistics = contrast(weighted_means(sides, pooled), weighted_means(1 - sides, pooled))
    if not np.nan_to_num(statistics).round(TIE_DECIMALS).any():
        return result | {"note": "not testable: the two gave the same answers"}
    # Groups of equal size can trade places, so the observed split always has a mirror image.
    mirrors = 2 if is_exact and len(a.wordings) == len(b.wordings) else 1
    note = "exact" if is_exact else f"{settings.resamples} random permutations"
    return result | {"p_value": permutation_p(statistics), "p_smallest": mirrors / len(sides), "note": note}


def _reassignments(
    first: Sequence[str], second: Sequence[str], settings: Settings
) -> tuple[np.ndarray, bool]:
    """Rows of 1 (first model) and 0 (second) over both models' wordings, the observed row first.

    A wording that both were asked may swap sides; the others are dealt out afresh.
    """
    names = [*first, *second]
    shared = np.array(
        [(i, len(first) + second.index(w)) for i, w in enumerate(first) if w in second], int
    ).reshape(-1, 2)
    alone = [i for i, name in enumerate(names) if names.count(name) == 1]
    taken = len(first) - len(shared)

    is_exact = 2 ** len(shared) * math.comb(len(alone), taken) <= 2**EXACT_FLIPS_UP_TO
    if is_exact:
        deals = [
            np.isin(range(len(alone)), chosen) for chosen in itertools.combinations(range(len(alone)), taken)
        ]
        swaps = np.arange(2 ** len(shared))[:, None] >> np.arange(len(shared)) & 1
        dealt, swapped = np.repeat(deals, len(swaps), axis=0), np.tile(swaps, (len(deals), 1))
    else:
        rng = generator(settings.seed, "reassignments", *names)
        dealt = np.tile(np.arange(len(alone)) < taken, (settings.resamples + 1, 1))
        dealt[1:] = rng.permuted(dealt[1:], axis=1)
        swapped = rng.integers(2, size=(settings.resamples + 1, len(shared)))
        swapped[0] = 0

    sides = np.zeros((len(dealt), len(names)))
    sides[:, alone], sides[:, shared[:, 0]], sides[:, shared[:, 1]] = dealt, 1 - swapped, swapped
    return sides, is_exact


def kruskal_wallis(models: Sequence[Placement]) -> pd.DataFrame:
    """The paper's test, over each model's default distances to the countries; one test a language."""
    rows = []
    for language in dict.fromkeys(each.language for each in models):
        groups = [
            each.default_distances[0] for each in models if each.language == language and each.n_default
        ]
        test = kruskal(groups)
        rows.append(
            (language, len(groups), test.n, test.statistic, test.effect_size, test.p_value, test.note)
        )
    table = pd.DataFrame(
        rows, columns=["language", "n_models", "n", "statistic", "effect_size", "p_value", "note"]
    )
    return table.assign(p_adjusted=holm(table["p_value"]))
