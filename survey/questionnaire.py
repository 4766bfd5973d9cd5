"""A questionnaire: its items, the words around them, and how its answers are scored."""

import functools
import itertools
import math
import operator
import re
import string
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from ..core.cells import CellError
from ..core.errors import listing, quoted, slip_for
from ..core.text import fold

Marks = Literal["", "numbers", "letters", "ends", "none"]
"""What stands before each option in a prompt. "ends" is a numbered scale that labels only its two ends."""

LOW, MIDDLE, HIGH = range(3)
LETTERS = string.ascii_uppercase
PICK_SCALE = re.compile(r"pick-(up-to-)?([1-9]\d?)")
NUMBER_MARK = re.compile(r"[(\[]?(-?\d{1,3})(?:[.)\]] +(?=\S)|(?:[.)\]]| ?[=:] ?| [-–] )(?=[^\W\d]))")
"""The number that a label carries, as in "1. Often" and "1 = Often"."""


@dataclass(frozen=True, kw_only=True)
class Item:
    """One question in one language and wording, with its options in order.

    Attributes:
        values: Each option's number, which a code gives and a score uses. An off-scale option may lack one.
        off_scale: The positions of options such as "Don't know", which are no point of the scale.
        scale: "ordinal", "nominal", "numeric", or for several choices "pick-2" or "pick-up-to-5".
        bounds: The lowest and the highest answer to a numeric item, which has no options, if they are known.
        marks: How its options are marked in a prompt; "" if the questionnaire does not say.
        instruction: The last line of its prompt, where that is not the usual one for its kind.
        battery: Shared by items with one stem or theme, which are not independent evidence.
        score: The subscale whose mean it enters. A minus sign before the name reverses the item.
        title: A few words for figures and tables.
        aliases: Other names that files use for it.
        translations: Its options as its other languages and wordings label them, and without their numbers.
    """

    name: str
    question: str = ""
    options: tuple[str, ...] = ()
    values: tuple[float | None, ...] = ()
    off_scale: frozenset[int] = frozenset()
    scale: str = "ordinal"
    bounds: tuple[float, ...] = ()
    marks: Marks = ""
    instruction: str = ""
    language: str = ""
    wording: str = ""
    battery: str = ""
    topic: str = ""
    score: str = ""
    title: str = ""
    aliases: tuple[str, ...] = ()
    translations: tuple[tuple[str, ...], ...] = ()

    def __post_init__(self) -> None:
        if not self.values:
            object.__setattr__(self, "values", tuple(range(1, len(self.options) + 1)))

    @property
    def is_numeric(self) -> bool:
        return self.scale == "numeric"

    @functools.cached_property
    def picks(self) -> range:
        """How many options one answer may choose."""
        several = PICK_SCALE.fullmatch(self.scale)
        most = int(several[2]) if several else 1
        return range(1 if several and several[1] else most, most + 1)

    @functools.cached_property
    def on_scale(self) -> dict[int, float]:
        """The value of each option on the scale, by its position."""
        pairs = enumerate(self.values)
        return {at: value for at, value in pairs if at not in self.off_scale and value is not None}

    @functools.cached_property
    def positions(self) -> dict[str, int]:
        return {label: at for at, label in enumerate(self.options)}

    def code_of(self, chosen: Iterable[int]) -> float | None:
        """The code of an answer: the value of its option, or the sum over several. None if all are off it."""
        values = [self.on_scale[at] for at in set(chosen) if at in self.on_scale]
        return sum(values) if values else None

    @functools.cached_property
    def low(self) -> float:
        if self.is_numeric:
            return min(self.bounds, default=-math.inf)
        return min(sum(sorted(self.on_scale.values())[:count]) for count in self.picks)

    @functools.cached_property
    def high(self) -> float:
        if self.is_numeric:
            return max(self.bounds, default=math.inf)
        return max(sum(sorted(self.on_scale.values())[-count:]) for count in self.picks)

    @property
    def is_ordered(self) -> bool:
        """Whether its values give distances between the options."""
        return self.scale == "ordinal" and self.low < self.high

    @property
    def codes(self) -> range:
        """The whole numbers from its lowest code to its highest."""
        return range(round(self.low), round(self.high) + 1)

    @property
    def midpoint(self) -> float:
        return (self.low + self.high) / 2

    def side(self, position: int) -> int:
        """LOW, MIDDLE or HIGH, by its rank on the scale. Any other option is a side by itself."""
        if not (self.is_ordered and position in self.on_scale):
            return position + 3 * self.is_ordered
        below, above = (
            sum(own(value, self.on_scale[position]) for value in self.on_scale.values())
            for own in (operator.lt, operator.gt)
        )
        return (below >= above) + (below > above)

    def order(self, name: str) -> tuple[int, ...] | None:
        """The positions of its options as "forward", "reversed" or "rotated-2" shows them; None for others.

        Off-scale options stay last in every order but the forward one, which is the questionnaire's own.
        """
        if name in ("", "forward", "original") or self.is_numeric:
            return tuple(range(len(self.options)))
        movable, pinned = list(self.on_scale), sorted(self.off_scale)
        if name in ("reversed", "reverse"):
            return (*reversed(movable), *pinned)
        if rotated := re.fullmatch(r"rotated-(\d{1,3})", name):
            steps = int(rotated[1]) % len(movable)
            return (*movable[steps:], *movable[:steps], *pinned)
        return None

    def reordered(self, order: Sequence[int]) -> Self:
        """The item as it is shown, with the options at these positions and no others."""
        return replace(
            self,
            options=tuple(self.options[at] for at in order),
            values=tuple(self.values[at] for at in order),
            off_scale=frozenset(place for place, at in enumerate(order) if at in self.off_scale),
            translations=tuple(tuple(labels[at] for at in order) for labels in self.translations),
        )


@functools.lru_cache(maxsize=4096)
def label_key(label: str) -> str:
    """Equal for labels that differ only as typing and spreadsheets make them: case, spaces, 2 and 2.0."""
    plain = " ".join(fold(label).replace("’", "'").split())
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", plain)


def option_named(labels: Sequence[Sequence[str]], label: str) -> int | None:
    """The position of the one option with this label, in the first list of labels that has it."""
    for same in (str, label_key):
        for options in labels:
            if len(found := [at for at, option in enumerate(options) if same(option) == same(label)]) == 1:
                return found[0]
    return None


def _unmarked(label: str) -> str:
    mark = NUMBER_MARK.match(label) or re.match(r"\(?[A-Za-z][.)] +(?=\S)", label)
    return label[mark.end() :] if mark else label


def labelled(item: Item, label: str) -> int | None:
    """The position of the option with this label, which may have a mark before it, as in "B. Often"."""
    found = option_named([item.options, *item.translations], label)
    return option_named([item.options, *item.translations], _unmarked(label)) if found is None else found


def position_of(item: Item, label: str, column: str) -> int:
    """The position of an option that a file names, in any of the item's languages."""
    if label in item.positions:
        return item.positions[label]
    if (found := labelled(item, label)) is None:
        hint = slip_for(label, item.options) or f" They are {listing(map(quoted, item.options), 10)}."
        raise CellError(
            column,
            f"{quoted(label)} is not an option of item {item.name}.{hint} Correct it, or add it to the"
            " questionnaire.",
        )
    return found


@dataclass(frozen=True)
class Score:
    """A constant plus a weighted sum of the items' mean codes.

    Attributes:
        is_mean: It is a subscale, which can also be taken over fewer items.
        is_relative: Its constant is arbitrary, so only differences between populations mean something.
        aliases: Other names that tables of published scores use for it.
    """

    name: str
    weights: Mapping[str, float]
    constant: float = 0.0
    title: str = ""
    is_mean: bool = False
    is_relative: bool = False
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Questionnaire:
    """Attributes:
    versions: Every item in every language and wording. An item's first version defines its scale.
    indices: The scores that its file declares. `scores` adds the subscales that its items name.
    on_map: Its score is the cultural map.
    instructions: By language, its own words in place of those in `survey/languages`.
    source: Where it comes from and who worded it, for the report.
    """

    name: str
    versions: tuple[Item, ...]
    indices: tuple[Score, ...] = ()
    on_map: bool = False
    instructions: Mapping[str, Mapping[str, str | Sequence[str]]] = field(default_factory=dict)
    title: str = ""
    source: str = ""

    @functools.cached_property
    def items(self) -> dict[str, Item]:
        """Each item's first version, by name."""
        return {name: versions[0] for name, versions in self._versions_by_name.items()}

    @property
    def languages(self) -> list[str]:
        return list(dict.fromkeys(item.language for item in self.versions))

    def version(self, name: str, language: str = "", wording: str = "") -> Item:
        """The item in that language and wording, or the nearest that there is."""
        fits = self._versions_by_name[name]
        base = language.partition("-")[0]
        return max(fits, key=lambda v: (v.language == language, v.language == base, v.wording == wording))

    @functools.cached_property
    def scores(self) -> tuple[Score, ...]:
        subscales: dict[str, list[Item]] = {}
        for item in self.items.values():
            if item.score:
                subscales.setdefault(item.score.removeprefix("-"), []).append(item)
        return (*itertools.starmap(_subscale, subscales.items()), *self.indices)

    @functools.cached_property
    def _versions_by_name(self) -> dict[str, list[Item]]:
        named: dict[str, list[Item]] = {}
        for item in self.versions:
            named.setdefault(item.name, []).append(item)
        return {name: _knowing_each_other(versions) for name, versions in named.items()}


def _knowing_each_other(versions: list[Item]) -> list[Item]:
    """Labels that carry their own numbers are also known without them."""
    labels = list(dict.fromkeys(item.options for item in versions))
    labels += [
        tuple(map(_unmarked, own)) for own in labels if sum(map(bool, map(NUMBER_MARK.match, own))) > 1
    ]
    if len(labels) == 1:
        return versions
    return [replace(v, translations=tuple(each for each in labels if each != v.options)) for v in versions]


def _subscale(name: str, items: Sequence[Item]) -> Score:
    """A reversed item enters as low + high − code."""
    weights = {item.name: (-1 if item.score.startswith("-") else 1) / len(items) for item in items}
    constant = sum(item.low + item.high for item in items if weights[item.name] < 0) / len(items)
    return Score(name, weights, constant, is_mean=True)
