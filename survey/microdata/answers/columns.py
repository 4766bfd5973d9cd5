"""Which of a file's columns hold an item."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from ....core.errors import InputError, listing, quoted
from ....core.text import fold
from ...iw10 import ITEM_NAMES
from ...questionnaire import Item
from ..mapping import headers_in
from ..releases import Layout, source_of, with_colon
from .options import is_index, option_finder


@dataclass(frozen=True)
class ItemColumns:
    """Attributes:
    own: The column with the answer, or with the list or index of several choices.
    ranks: The columns of the first choice, the second and so on.
    mentions: By an option's position, the column that says whether it was mentioned.
    """

    own: str | None = None
    ranks: Sequence[str] = ()
    mentions: Mapping[int, str] = field(default_factory=dict)

    @property
    def parts(self) -> list[str]:
        return [*self.ranks, *self.mentions.values()]

    @property
    def headers(self) -> list[str]:
        return [*filter(None, [self.own]), *self.parts]


class Headers:
    """A file's headers, found whatever their case and spacing. Q1_5 is never taken for Q15."""

    def __init__(self, headers: Sequence[str], file: str) -> None:
        self.all, self.file = [header for header in headers if header], file
        self._levels: list[tuple[Callable[[str], object], dict[object, list[str]]]] = []
        for alike, shorten in ((str, str), (str.casefold, str), (_runs, str), (_runs, _without_remark)):
            named: dict[object, list[str]] = {}
            for header in self.all:
                named.setdefault(alike(shorten(header)), []).append(header)
            self._levels.append((alike, named))

    def find(self, *names: str) -> str | None:
        """The column with the first of these names that the file has."""
        for name in filter(_runs, names):
            matches = next(filter(None, (named.get(alike(name)) for alike, named in self._levels)), [])
            if len(matches) > 1:
                raise InputError(
                    f"{self.file}: {listing(map(quoted, matches))} each mean {name}. Remove all but one, or "
                    "choose with --columns."
                )
            if matches:
                return matches[0]
        return None

    def numbered(self, name: str) -> dict[str, str]:
        """The columns such as q5_1, q5a or "q5 [Tea]" for the name q5, by what follows it."""
        pattern = re.compile(
            rf"{re.escape(name)}(?:[\W_]+|(?<=\d)(?=\D)|(?<=\D)(?=\d))(.+?)[\])]?", re.IGNORECASE
        )
        return {found[1]: header for header in self.all if (found := pattern.fullmatch(header))}


def _runs(name: str) -> tuple[str, ...]:
    spaceless = re.sub(r"(?<=[^\W\d_])[\W_]+(?=[^\W\d_])", "", fold(name[:1000]))
    return tuple(run.lstrip("0") or "0" for run in re.findall(r"[^\W\d_]+|\d+", spaceless))


def _without_remark(header: str) -> str:
    return re.split(r"[:(\[]|\. ", with_colon(header), maxsplit=1)[0]


def columns_of(item: Item, headers: Headers, layout: Layout, mapping: Mapping[str, str]) -> ItemColumns:
    """By the user's mapping, the release, or the item's name, aliases, title or question, in that order."""
    given = [headers.find(each) for each in headers_in(mapping.get(item.name, ""), headers.all)]
    if len(given) > 1 and all(given):
        return _several(item, [header for header in given if header], headers.file)
    names = (item.name, *item.aliases, item.title, item.question)
    own = given[0] if len(given) == 1 else None
    own = own or (layout.headers.get(item.name) if item.name in ITEM_NAMES else None)
    if item.picks[-1] == 1:
        return ItemColumns(own or headers.find(*names) or layout.headers.get(item.name))

    source, known = source_of(item), layout.headers
    ranks = [known[part] for part in source.ranks] if known.keys() >= set(source.ranks) else []
    mentions = {at: known[part] for at, part in enumerate(source.mentions) if part in known}
    if not (ranks or (mentions and mentions.keys() >= {at for at, value in item.on_scale.items() if value})):
        mentions = {}
        has_own = own or item.name.casefold() in map(str.casefold, headers.all)
        for name in [] if has_own and not is_index(item) else (item.name, *item.aliases):
            if len(numbered := headers.numbered(name)) > 1:
                return _numbered(item, numbered, headers.file)
    is_wanted = is_index(item) or not (ranks or mentions)
    return ItemColumns(own or (headers.find(*names) if is_wanted else None), ranks, mentions)


def _numbered(item: Item, columns: Mapping[str, str], file: str) -> ItemColumns:
    """Columns go to options by the label or number in their names, and never by their place in the file."""
    find = option_finder(item)
    if len(by_label := {at: h for end, h in columns.items() if (at := find(end)) is not None}) >= len(
        item.on_scale
    ):
        return ItemColumns(mentions=by_label)
    marks = {end.partition(":")[0].strip().lower(): header for end, header in columns.items()}
    numbers = {int(end): header for end, header in marks.items() if end.isdecimal()}
    letters = {ord(end): header for end, header in marks.items() if len(end) == 1 and end.isalpha()}
    ordered = numbers or letters
    if ordered and max(ordered) - min(ordered) + 1 == len(ordered):
        return _several(item, [ordered[at] for at in sorted(ordered)], file)
    raise _unclear(item, list(columns.values()), file)


def _several(item: Item, headers: Sequence[str], file: str) -> ItemColumns:
    if len(headers) == item.picks[-1]:
        return ItemColumns(ranks=headers)
    for positions in (range(len(item.options)), item.on_scale):
        if len(headers) == len(positions) and item.picks[-1] > 1:
            return ItemColumns(mentions=dict(zip(positions, headers, strict=True)))
    raise _unclear(item, headers, file)


def _unclear(item: Item, headers: Sequence[str], file: str) -> InputError:
    needs = (
        f"a column for each of its {item.picks[-1]} choices, or for each of its {len(item.options)} options"
        if item.picks[-1] > 1
        else "one column"
    )
    return InputError(
        f"{file}: item {item.name} is {item.scale}, so it needs {needs}, not "
        f"{listing(map(quoted, headers))}. "
        f"Name them in order, as in --columns {item.name}=FIRST+SECOND, or correct the item's scale."
    )
