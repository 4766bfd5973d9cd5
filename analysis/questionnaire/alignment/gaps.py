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


def gaps(
    predicted: Sequence[Prediction], cells: Cells, settings: Settings, by_attribute: bool = False
) -> pd.DataFrame:
    """`alignment_gaps`: among all populations or, `by_attribute`, among those of each attribute."""
    attributes = cells.table["attribute"]
    parts = (
        [({"attribute": a}, attributes == a) for a in sorted(set(attributes) - {""})] if by_attribute else []
    )
    rows = []
    for each in predicted:
        for label, among in parts if by_attribute else [({}, True)]:
            effects = population_effects(np.where(among, net_similarity(each, cells), np.nan), cells)
            if effects or not by_attribute:
                rng = generator(settings.seed, "alignment gap", *label.values())
                rows.append(each.labels | label | _gap(effects, settings.resamples, rng))
    keys = [*predicted[0].labels, *["attribute"] * by_attribute]
    table = pd.DataFrame(rows, columns=[*keys, *_COLUMNS]).astype({"p_value": float})
    return with_holm(table)
