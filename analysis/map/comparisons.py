"""Whether models differ, with the wording as the unit of evidence.

`stats.paired` cannot do this: wordings are averaged before any distance is taken, so there is no difference
for each wording, and two models need not share their wordings.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...survey.reference import MARGIN
from ..settings import Settings
from ..stats.clusters import without_gaps
from ..stats.columns import with_t_test
from ..stats.estimate import ESTIMATE
from ..stats.resampling import weighted_means
from ..stats.tests import holm, kruskal
from .placement import Placement, distance, mean_over_countries, wording_counts
from .points import FEWEST_FOR_A_TEST, shift

COLUMNS = [
    *("model", "language", "other_model", "other_language", "measure", "estimate", "conf_low", "conf_high"),
    *("n", "p_value", "p_adjusted", "p_smallest", "note", "statistic", "p_equivalent", "std_error", "df"),
]
_NUMBERS = [*ESTIMATE, "std_error", "df", "statistic", "p_value", "p_adjusted", "p_equivalent"]


def comparisons(models: Sequence[Placement], settings: Settings) -> pd.DataFrame:
    """For each pair, the distance between their points and the difference in their mean distances.

    Holm's correction runs within each measure, over the pairs that have wordings enough for its test.
    """
    rows = [
        {**first.labels, "other_model": second.model, "other_language": second.language, **row}
        for first, second in itertools.combinations(models, 2)
        if first.model == second.model
        or first.language == second.language
        or "" in (first.language, second.language)
        for row in _measures(first, second, settings)
    ]
    table = pd.DataFrame(rows, columns=COLUMNS).astype(dict.fromkeys(_NUMBERS, float))
    is_candidate = table["n"] >= np.where(table["measure"] == "position", FEWEST_FOR_A_TEST, 2)
    return table.assign(
        p_adjusted=table[is_candidate].groupby("measure")["p_value"].transform(holm),
        p_smallest=np.where(table["p_value"].isna(), np.nan, 0.0),
    )


def _measures(first: Placement, second: Placement, settings: Settings) -> Iterator[dict[str, Any]]:
    if first.n_default and second.n_default:
        wordings, a, b = _side_by_side(first, second, first.default[:, None], second.default[:, None])
        n = min(first.n_default, second.n_default)
        yield {"measure": "position"} | shift((without_gaps(a) - without_gaps(b))[:, 0], n, first.reference)
        yield {"measure": "default_distance"} | _excess(a, b, first.targets, wordings, n, settings)
    if (both := first.is_prompted & second.is_prompted).any():
        wordings, a, b = _side_by_side(first, second, first.prompted[:, both], second.prompted[:, both])
        n = min(int(np.median(each.n_prompted[both])) for each in (first, second))
        yield {"measure": "prompted_distance"} | _excess(a, b, first.targets[:, both], wordings, n, settings)


def _side_by_side(
    first: Placement, second: Placement, a: np.ndarray, b: np.ndarray
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The wordings that either answered, and each one's points (wordings, places, 2) with NaN in its gaps."""
    wordings = pd.Index(list(dict.fromkeys([*first.wordings, *second.wordings])))
    both = np.full((2, len(wordings), *a.shape[1:]), np.nan)
    both[0, wordings.get_indexer(pd.Index(first.wordings))] = a
    both[1, wordings.get_indexer(pd.Index(second.wordings))] = b
    answered = np.isfinite(both).any(axis=(0, 2, 3))
    return list(wordings[answered]), both[0, answered], both[1, answered]


def _excess(
    a: np.ndarray, b: np.ndarray, targets: np.ndarray, wordings: Sequence[str], n: int, settings: Settings
) -> dict[str, Any]:
    """How much farther the first lies from the countries than the second."""
    counts = wording_counts(wordings, settings)
    own, other = (distance(weighted_means(counts, each), targets) for each in (a, b))
    return with_t_test(mean_over_countries(own - other), n, MARGIN) | {"n": n}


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
