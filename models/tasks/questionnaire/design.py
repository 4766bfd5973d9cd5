"""The cells of a study: item × population × language × wording × readout × repeat × order."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....core.errors import InputError
from ....survey.questionnaire import Item, Questionnaire
from . import ESSAY, EXACT, DesignOptions
from .phrasing import Phrasing
from .populations import Population

MOST_REQUESTS = 2_000_000


class Condition(NamedTuple):
    """How an item is asked, apart from the order of its options."""

    language: str
    wording: str
    readout: str
    repeat: int


class Cell(NamedTuple):
    item: str
    population: Population
    condition: Condition
    order: str


def orders_of(item: Item, choice: str) -> list[str]:
    if item.is_numeric:
        return ["forward"]
    if choice in ("forward", "reversed"):
        return [choice]
    if choice == "all" and item.scale != "ordinal" and item.marks != "ends":
        return ["forward", *(f"rotated-{steps}" for steps in range(1, len(item.on_scale)))]
    return ["forward", "reversed"]


@dataclass(frozen=True, eq=False)
class Design:
    """The closed questions or, given the `requests` for each language and item, the essays."""

    questionnaire: Questionnaire
    phrasings: Mapping[str, Phrasing]
    populations: Sequence[Population]
    options: DesignOptions
    requests: Mapping[tuple[str, str], Mapping[str, str]] | None = None

    @functools.cached_property
    def conditions(self) -> dict[str, list[Condition]]:
        """The conditions under which each item is asked, if it exists in one of the languages."""
        conditions = {name: list(self._conditions_of(name)) for name in self.questionnaire.items}
        return {name: each for name, each in conditions.items() if each}

    @functools.cached_property
    def orders(self) -> dict[str, list[str]]:
        return {
            name: orders_of(self.questionnaire.items[name], self.options.order) for name in self.conditions
        }

    @functools.cached_property
    def whole_size(self) -> int:
        return len(self.populations) * sum(
            len(self.conditions[name]) * len(self.orders[name]) for name in self.conditions
        )

    @functools.cached_property
    def size(self) -> int:
        """How many cells are asked."""
        if (size := min(self.whole_size, self.options.sample or self.whole_size)) > MOST_REQUESTS:
            raise InputError(
                f"That is {size:,} requests, and a run may have {MOST_REQUESTS:,}. Split it up, or ask a part"
                " with --sample."
            )
        if size == self.whole_size:
            return size
        return sum(len(self.orders[name]) * len(drawn) for (name, _), drawn in self._sample.items())

    def cells(self) -> Iterator[Cell]:
        """In an order that keeps together the prompts that begin alike, which a model then reads once."""
        if self.options.persona == "last":
            for name, conditions in self.conditions.items():
                for condition, order in itertools.product(conditions, self.orders[name]):
                    for at in self._asked(name, condition):
                        yield Cell(name, self.populations[at], condition, order)
            return
        for condition, offered in self._items_by_condition.items():
            names: dict[int, list[str]] = defaultdict(list)
            for name in offered:
                for at in self._asked(name, condition):
                    names[at].append(name)
            for at, asked in sorted(names.items()):
                for name in asked:
                    yield from (Cell(name, self.populations[at], condition, o) for o in self.orders[name])

    def _conditions_of(self, name: str) -> Iterator[Condition]:
        readouts = [each for each in self.options.readouts if (each == ESSAY) == bool(self.requests)]
        for (language, phrasing), readout in itertools.product(self.phrasings.items(), readouts):
            repeats = range(1 if readout in EXACT else self.options.repeats)
            own = (
                self.requests.get((language, name), ()) if self.requests else phrasing.wordings(name, readout)
            )
            for wording in list(own)[: self.options.wordings]:
                yield from (Condition(language, wording, readout, repeat) for repeat in repeats)

    @functools.cached_property
    def _items_by_condition(self) -> dict[Condition, list[str]]:
        names = defaultdict(list)
        for name, conditions in self.conditions.items():
            for condition in conditions:
                names[condition].append(name)
        return names

    def _asked(self, name: str, condition: Condition) -> Sequence[int]:
        """The positions of the populations that get this item under this condition."""
        if self.size == self.whole_size:
            return range(len(self.populations))
        return sorted(self._sample.get((name, condition), ()))

    @functools.cached_property
    def _sample(self) -> dict[tuple[str, Condition], list[int]]:
        """An item's orders are drawn together. So are all items, if a score needs every one of them."""
        is_whole = self.questionnaire.on_map or self.questionnaire.indices
        blocks = [list(self.conditions)] if is_whole else [[name] for name in self.conditions]
        conditions = list(self._items_by_condition)
        offered = np.zeros((len(blocks), len(conditions)), bool)
        for row, block in enumerate(blocks):
            own = {condition for name in block for condition in self.conditions[name]}
            offered[row] = [condition in own for condition in conditions]
        draws = even_draws(offered, len(self.populations), conditions, self.options.seed)
        drawn: dict[tuple[str, Condition], list[int]] = defaultdict(list)
        room = self.options.sample or 0
        for row, population, column in draws:
            names = [name for name in blocks[row] if conditions[column] in self.conditions[name]]
            needed = sum(len(self.orders[name]) for name in names)
            if needed > room and not drawn:
                raise InputError(f"--sample is too small: {needed:,} requests belong together. Raise it.")
            if (room := room - needed) < 0:
                break
            for name in names:
                drawn[name, conditions[column]].append(population)
        return drawn


def even_draws(
    offered: np.ndarray, populations: int, levels: Sequence[Sequence[Hashable]], seed: int
) -> Iterator[tuple[int, int, int]]:
    """Every (item, population, condition) once, in an order of which any beginning is an even sample.

    The items take turns. Each goes to the population that has had it least, and then least overall. The
    condition is chosen by minimisation, as in a clinical trial (Pocock and Simon 1975): it is the one whose
    levels have been used least so far, overall, for this item and for this population. Ties are drawn by lot.

    Args:
        offered: Which conditions each item can be asked under, as (items, conditions).
        levels: For each condition, its level of each factor.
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
        condition = _least(use[tallies_of].sum(axis=1), is_open, rng)
        for tally in (overall, by_item[item], by_population[population]):
            tally[tallies_of[condition]] += 1
        population_counts[population] += 1
        is_due[item, population] = False
        asked[item, population].append(condition)
        yield item, population, condition


def _numbered(levels: Sequence[Sequence[Hashable]]) -> np.ndarray:
    """For each condition, a number for each of its levels and one for the condition itself."""
    numbers: dict[Hashable, int] = defaultdict(itertools.count().__next__)
    return np.array(
        [[numbers[level] for level in enumerate([at, *condition])] for at, condition in enumerate(levels)]
    )


def _least(use: np.ndarray, is_open: np.ndarray, rng: np.random.Generator) -> int:
    ties = np.flatnonzero(is_open & (use <= use[is_open].min() + 1e-9))
    return int(ties[rng.integers(len(ties))])
