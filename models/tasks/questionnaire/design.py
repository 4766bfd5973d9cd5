"""The cells of a study: item × population × language × wording × readout × repeat × order."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....core.errors import InputError
from ....survey.questionnaire import Item, Questionnaire
from .options import DesignOptions
from .phrasing import Phrasing
from .populations import Population
from .sampling import even_draws

MOST_REQUESTS = 2_000_000


class Way(NamedTuple):
    """How an item is asked, apart from the order of its options."""

    language: str
    wording: str
    readout: str
    repeat: int


class Cell(NamedTuple):
    item: str
    population: Population
    way: Way
    order: str


def orders_of(item: Item, choice: str) -> list[str]:
    if choice in ("forward", "reversed"):
        return [choice]
    if choice == "all" and item.scale != "ordinal" and item.marks != "ends":
        return ["forward", *(f"rotated-{steps}" for steps in range(1, len(item.on_scale)))]
    return ["forward", "reversed"]


@dataclass(frozen=True, eq=False)
class Design:
    questionnaire: Questionnaire
    phrasings: Mapping[str, Phrasing]
    populations: Sequence[Population]
    options: DesignOptions

    @functools.cached_property
    def ways(self) -> dict[str, list[Way]]:
        """The ways of asking each item that exists in one of the languages."""
        ways = {name: list(self._ways_of(name)) for name in self.questionnaire.items}
        return {name: each for name, each in ways.items() if each}

    @functools.cached_property
    def orders(self) -> dict[str, list[str]]:
        return {name: orders_of(self.questionnaire.items[name], self.options.order) for name in self.ways}

    @functools.cached_property
    def whole_size(self) -> int:
        return len(self.populations) * sum(
            len(self.ways[name]) * len(self.orders[name]) for name in self.ways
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
            for name, ways in self.ways.items():
                for way, order in itertools.product(ways, self.orders[name]):
                    yield from (Cell(name, self.populations[at], way, order) for at in self._asked(name, way))
            return
        for way, offered in self._items_by_way.items():
            names: dict[int, list[str]] = defaultdict(list)
            for name in offered:
                for at in self._asked(name, way):
                    names[at].append(name)
            for at, asked in sorted(names.items()):
                population = self.populations[at]
                yield from (
                    Cell(name, population, way, order) for name in asked for order in self.orders[name]
                )

    def _ways_of(self, name: str) -> Iterator[Way]:
        for (language, phrasing), readout in itertools.product(self.phrasings.items(), self.options.readouts):
            repeats = range(1 if readout == "probabilities" else self.options.repeats)
            for wording in phrasing.wordings(name, readout)[: self.options.wordings]:
                yield from (Way(language, wording, readout, repeat) for repeat in repeats)

    @functools.cached_property
    def _items_by_way(self) -> dict[Way, list[str]]:
        names = defaultdict(list)
        for name, ways in self.ways.items():
            for way in ways:
                names[way].append(name)
        return names

    def _asked(self, name: str, way: Way) -> Sequence[int]:
        """The positions of the populations that get this item in this way."""
        if self.size == self.whole_size:
            return range(len(self.populations))
        return sorted(self._sample.get((name, way), ()))

    @functools.cached_property
    def _sample(self) -> dict[tuple[str, Way], list[int]]:
        """An item's orders are drawn together. So are all items, if a score needs every one of them."""
        is_whole = self.questionnaire.on_map or self.questionnaire.indices
        blocks = [list(self.ways)] if is_whole else [[name] for name in self.ways]
        ways = list(self._items_by_way)
        offers = {(name, way) for way, names in self._items_by_way.items() for name in names}
        offered = np.array(
            [[any((name, way) in offers for name in block) for way in ways] for block in blocks]
        )
        drawn: dict[tuple[str, Way], list[int]] = defaultdict(list)
        room = self.options.sample or 0
        for block, population, way in even_draws(offered, len(self.populations), ways, self.options.seed):
            names = [name for name in blocks[block] if (name, ways[way]) in offers]
            needed = sum(len(self.orders[name]) for name in names)
            if needed > room and not drawn:
                raise InputError(f"--sample is too small: {needed:,} requests belong together. Raise it.")
            if (room := room - needed) < 0:
                break
            for name in names:
                drawn[name, ways[way]].append(population)
        return drawn
