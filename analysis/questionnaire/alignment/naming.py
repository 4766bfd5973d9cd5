"""What naming a population gains: over naming none, and over naming another."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from ...stats.paired import compare_pairs
from ...stats.resampling import generator
from ...stats.tests import with_holm
from ..columns import DIFFERENCE
from .cells import Cells, Prediction

MOST_WRONG_POPULATIONS = 50


def naming(predicted: Sequence[Prediction], cells: Cells, seed: int) -> pd.DataFrame:
    """`alignment_naming`. `control` is "none" or "wrong", and `estimate` the gain in similarity over it."""
    tables = []
    for each in predicted:
        if controls := dict(_controls(each, predicted, cells, seed)):
            scores = pd.DataFrame({"named": each.similarity} | controls)
            gains = compare_pairs(scores, [("named", name) for name in controls], cells.clusters, limit=1)
            own = {"control": "second", "similarity": "first_mean", "control_similarity": "second_mean"}
            labels = pd.DataFrame(each.labels | {name: gains[column] for name, column in own.items()})
            tables.append(labels.join(gains[DIFFERENCE])[gains["n"] > 0])
    return with_holm(pd.concat(tables, ignore_index=True), ["control"]) if tables else pd.DataFrame()


def _controls(
    named: Prediction, predicted: Sequence[Prediction], cells: Cells, seed: int
) -> Iterator[tuple[str, np.ndarray]]:
    if named.labels["named"]:
        yield from (("none", p.similarity) for p in predicted if p.labels == named.labels | {"named": False})
        yield "wrong", told_another(named, cells, generator(seed, "wrong population"))


def told_another(prediction: Prediction, cells: Cells, rng: np.random.Generator) -> np.ndarray:
    """Each cell's mean similarity under the answers that the model gave for the item's other populations."""
    scored = np.flatnonzero(np.isfinite(prediction.similarity[prediction.at]))
    # Shuffled within items, so that the next populations are a random sample of the others.
    scored = scored[np.lexsort([rng.random(len(scored)), cells.items[prediction.at[scored]]])]
    at, shares = prediction.at[scored], prediction.shares[scored]
    items = cells.items[at]
    start = np.searchsorted(items, items)
    size = np.searchsorted(items, items, "right") - start
    totals, counts = np.zeros((2, len(cells)))
    for shift in range(1, min(size.max(initial=0), MOST_WRONG_POPULATIONS + 1)):
        own = np.flatnonzero(size > shift)
        partners = start[own] + (own - start[own] + shift) % size[own]
        totals[at[own]] += cells.similarity(shares[partners], at[own])
        counts[at[own]] += 1
    return totals / np.where(counts > 0, counts, np.nan)
