"""An even sample of a design that is too large to ask whole."""

import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

import numpy as np


def even_draws(
    offered: np.ndarray, populations: int, levels: Sequence[Sequence[Hashable]], seed: int
) -> Iterator[tuple[int, int, int]]:
    """Every (item, population, way) once, in an order of which any beginning is an even sample.

    The items take turns. Each goes to the population that has had it least, and then least overall. The way
    is chosen by minimisation, as in a clinical trial (Pocock and Simon 1975): it is the one whose levels
    have been used least so far, overall, for this item and for this population. Ties are drawn by lot.

    Args:
        offered: Which ways each item can be asked in, as (items, ways).
        levels: For each way, its level of each factor.
    """
    rng = np.random.default_rng(seed)
    tallies_of = _numbered(levels)
    size = np.bincount(tallies_of.ravel())
    overall = np.zeros(len(size))
    by_item, by_population = np.zeros((len(offered), len(size))), np.zeros((populations, len(size)))
    population_counts = np.zeros(populations)
    asked: dict[tuple[int, int], list[int]] = defaultdict(list)
    is_due = np.ones((len(offered), populations), bool)
    turns, lengths = rng.permutation(len(offered)), offered.sum(axis=1) * populations
    for turn, item in ((turn, int(item)) for turn in range(lengths.max()) for item in turns):
        if turn >= lengths[item]:
            continue
        if turn % populations == 0:
            is_due[item] = True
        population = _least(population_counts, is_due[item], rng)
        is_open = offered[item].copy()
        is_open[asked[item, population]] = False
        use = (overall + by_item[item] + by_population[population]) / size
        way = _least(use[tallies_of].sum(axis=1), is_open, rng)
        for tally in (overall, by_item[item], by_population[population]):
            tally[tallies_of[way]] += 1
        population_counts[population] += 1
        is_due[item, population] = False
        asked[item, population].append(way)
        yield item, population, way


def _numbered(levels: Sequence[Sequence[Hashable]]) -> np.ndarray:
    """For each way, a number for each of its levels and one for the way itself."""
    numbers: dict[Hashable, int] = defaultdict(itertools.count().__next__)
    return np.array([[numbers[level] for level in enumerate([at, *way])] for at, way in enumerate(levels)])


def _least(use: np.ndarray, is_open: np.ndarray, rng: np.random.Generator) -> int:
    ties = np.flatnonzero(is_open & (use <= use[is_open].min() + 1e-9))
    return int(ties[rng.integers(len(ties))])
