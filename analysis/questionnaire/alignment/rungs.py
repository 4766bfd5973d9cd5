"""The rungs of the ladder: what can be scored without a model."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from ...stats.resampling import generator, weighted_means
from .cells import Cells

NEAREST = 5
_CEILING_SAMPLES = 10


def rung_scores(cells: Cells, assumed_n: int, seed: int) -> dict[str, np.ndarray]:
    """Each rung's measures in each cell. `others` and `nearest` are NaN where nobody else was asked."""
    return {
        "uniform": cells.uniform,
        "others": cells.measures(others(cells)),
        "nearest": cells.measures(nearest(cells)),
        "ceiling": _ceiling(cells, assumed_n, seed),
    }


def others(cells: Cells, known: np.ndarray | None = None) -> np.ndarray:
    """The unweighted mean of the other populations' distributions on each cell's item.

    `known` marks the cells that may enter a mean, where not all may.
    """
    shares = cells.shares if known is None else cells.shares * known[:, None]
    totals = np.zeros(cells.grid.exists.shape)
    np.add.at(totals, cells.items, shares)
    return np.maximum(totals[cells.items] - shares, 0)


def nearest(cells: Cells, known: np.ndarray | None = None) -> np.ndarray:
    """The mean of the populations that are closest, in total variation, on the other half of the items."""
    by_item = np.split(np.arange(len(cells)), np.flatnonzero(np.diff(cells.items)) + 1)
    populations, names = pd.factorize(cells.table["population"], sort=True)
    totals, shared = np.zeros((2, 2, len(names), len(names)))
    shared_items = [at for at in by_item if len(at) > 1]
    for number, at in enumerate(shared_items):
        pairs = np.ix_(populations[at], populations[at])
        totals[number % 2][pairs] += cdist(cells.shares[at], cells.shares[at], "cityblock")
        shared[number % 2][pairs] += 1
    # Populations with no item in common come last, at a distance that no two distributions reach.
    distances = np.where(shared > 0, totals / np.maximum(shared, 1), 3)
    means = np.zeros(cells.shares.shape)
    for number, at in enumerate(shared_items):
        own = distances[1 - number % 2][np.ix_(populations[at], populations[at])]
        np.fill_diagonal(own, np.inf)
        if known is not None:
            own[:, ~known[at]] = np.inf
        closest = np.argsort(own, axis=1, kind="stable")[:, : min(NEAREST, len(at) - 1)]
        is_usable = np.isfinite(np.take_along_axis(own, closest, axis=1))
        means[at] = (cells.shares[at][closest] * is_usable[:, :, None]).sum(axis=1)
    return means


def _ceiling(cells: Cells, assumed_n: int, seed: int) -> np.ndarray:
    """The mean score of fresh samples, each of as many people as the cell has."""
    rng = generator(seed, "ceiling")
    sizes = np.maximum(cells.table["n"].fillna(assumed_n).round().to_numpy(np.int64), 1)
    scores = np.array([cells.measures(rng.multinomial(sizes, cells.given)) for _ in range(_CEILING_SAMPLES)])
    return weighted_means(np.ones((1, len(scores))), scores)[0]
