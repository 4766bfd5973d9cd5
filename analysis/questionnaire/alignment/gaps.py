"""Whether a model serves some populations worse than others.

Even answers are easier to match, and populations were asked different items. So each cell's similarity is
taken net of uniform guessing, and split into an effect of its item and an effect of its population.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...settings import Settings
from ...stats.gaps import GroupEffects, gap, matched_effects
from ...stats.resampling import generator
from ...stats.tests import with_holm
from ..columns import ESTIMATE
from .cells import Cells, Prediction

_LARGE_SAMPLE, _SMALLER_SAMPLES = 500, 10
_COLUMNS = ["n_populations", "n_clusters", "best", "worst", *ESTIMATE, "chance_gap", "p_value", "note"]


def population_effects(net: np.ndarray, cells: Cells) -> GroupEffects | None:
    """From a value for each cell, with NaN for none. None if no two populations can be compared."""
    populations, names = pd.factorize(cells.table["population"], sort=True)
    values = np.full((len(cells.grid.names), len(names)), np.nan)
    values[cells.items, populations] = net
    return matched_effects(values, names.to_numpy(), cells.grid.clusters)


def _gap(effects: GroupEffects | None, resamples: int, rng: np.random.Generator) -> dict[str, Any]:
    if effects is None:
        note = "not testable: no two populations share two batteries or items"
        return {"n_populations": 0, "n_clusters": 0, "best": "", "worst": "", "note": note}
    return {"n_populations": len(effects.names)} | gap(effects, resamples, rng, "batteries or items")


def net_similarity(prediction: Prediction, cells: Cells) -> np.ndarray:
    return prediction.similarity - cells.uniform[:, 0]


def comparable_net(prediction: Prediction, cells: Cells, seed: int) -> np.ndarray:
    """`net_similarity` as if every population had as few people as the item's smallest.

    Sampling error lowers a similarity, so a small sample would otherwise pass for a population served worse.
    """
    net, at = net_similarity(prediction, cells), prediction.at
    sizes = cells.table["n"].to_numpy(float)[at].clip(1)
    fewest = pd.Series(sizes).groupby(cells.items[at]).transform("min").to_numpy()
    if not (own := (fewest < _LARGE_SAMPLE) & (sizes > fewest)).any():
        return net
    at, rng, samples = at[own], generator(seed, "smaller samples"), []
    given, draws = cells.given[at], fewest[own].round().astype(int)
    # The shares hold some sampling error already, and this part of a fresh sample's makes up the rest.
    part = np.sqrt(1 - fewest[own] / sizes[own])[:, None]
    for _ in range(_SMALLER_SAMPLES):
        people = given + part * (rng.multinomial(draws, given) / draws[:, None] - given)
        samples.append(
            cells.similarity(prediction.shares[own], at, people)
            - cells.similarity(cells.counted[at], at, people)
        )
    net[at] = np.mean(samples, axis=0)
    return net


def gaps(
    predicted: Sequence[Prediction], cells: Cells, settings: Settings, by_attribute: bool = False
) -> pd.DataFrame:
    """`alignment_gaps`: among all populations or, `by_attribute`, among those of each attribute."""
    attributes = cells.table["attribute"]
    parts: list[tuple[dict[str, str], Any]] = [({}, True)]
    if by_attribute:
        parts = [({"attribute": name}, attributes == name) for name in sorted(set(attributes) - {""})]
    rows = []
    for each in predicted:
        net = comparable_net(each, cells, settings.seed)
        for label, among in parts:
            effects = population_effects(np.where(among, net, np.nan), cells)
            if effects or not by_attribute:
                rng = generator(settings.seed, "alignment gap", *label.values())
                rows.append(each.labels | label | _gap(effects, settings.resamples, rng))
    keys = [*predicted[0].labels, "attribute"] if by_attribute else list(predicted[0].labels)
    table = pd.DataFrame(rows, columns=[*keys, *_COLUMNS]).astype({"p_value": float})
    return with_holm(table)
