"""What a cell of a respondents' file means: an option, no answer, or something that should not be there."""

import functools
import math
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ....core.errors import quoted
from ....core.tables import NO_VALUE, SPREADSHEET_ERROR, Table
from ....core.text import key
from ....core.yaml_files import read_yaml
from ...item_rows import label_key
from ...questionnaire import Item
from ..codes import distinct_cells
from ..opened import Variable

NO_ANSWER, STRAY = -1, -2
"""In place of an option's position."""

_KINDS = {
    key(word): kind
    for kind, words in read_yaml(Path(__file__).with_name("words.yml")).items()
    for word in words
}
_NUMBER = re.compile(r"'?[+\-−]?\d{1,15}([.,]\d{1,20})?")
_CODE_FIRST = re.compile(r"^[(\[]?[-−]?\d{1,4}(?:[)\]]|[.:]| *[-=–] ) *(?=[^\W\d])")
_EMPTY = re.compile(rf"\.[a-z]|{SPREADSHEET_ERROR}")


@dataclass(frozen=True)
class Cell:
    """A distinct cell of a column. `label` is its value label, or else its own text."""

    text: str
    number: float
    label: str
    is_declared_missing: bool

    @classmethod
    def of(cls, text: str, variable: Variable) -> "Cell":
        plain = text.lstrip("'").replace("−", "-").replace(",", ".")
        number = float(plain) if _NUMBER.fullmatch(text) else math.nan
        label = variable.labels.get(text) or variable.labels.get(f"{number:.15g}") or text
        return cls(text, number, " ".join(label.split()), variable.declares_missing(number))

    @property
    def kind(self) -> str:
        """The list in `words.yml` that its label starts with, as in "Missing; Unknown", or ""."""
        label = re.sub(r"\(.*?\)|\[.*?\]", "", without_code(self.label[:200]))
        return _KINDS.get(key(label)) or _KINDS.get(key(re.split(r"[;,/:]| - ", label)[0]), "")

    @property
    def is_empty(self) -> bool:
        return self.text.lower() in NO_VALUE - {"none"} or bool(_EMPTY.fullmatch(self.text.lower()))

    @property
    def is_no_answer(self) -> bool:
        """Unless it names an option."""
        is_coded_so = self.number < 0 or self.is_declared_missing
        return self.is_empty or is_coded_so or self.kind in ("undecided", "missing")


def without_code(label: str) -> str:
    """ "Agree" for "1. Agree" and "(1) Agree"."""
    return _CODE_FIRST.sub("", label)


@dataclass(frozen=True)
class Column:
    """A column's distinct cells, with each row's position among them."""

    table: Table
    header: str
    cells: list[Cell]
    index: np.ndarray

    @classmethod
    def of(cls, table: Table, header: str, variable: Variable) -> "Column":
        index, texts = distinct_cells(table.frame[header])
        return cls(table, header, [Cell.of(text, variable) for text in texts], index)

    @functools.cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.index, minlength=len(self.cells))

    def by_row(self, meanings: Sequence[object], kind: type = np.int16) -> np.ndarray:
        return np.array(meanings, kind)[self.index]

    def first(self, among: np.ndarray) -> tuple[int, str]:
        """The first of these rows, and its cell as a message shows it."""
        cell = self.cells[self.index[among.argmax()]]
        label = f" ({quoted(cell.label)})" if cell.label != " ".join(cell.text.split()) else ""
        return self.table.frame.index[among.argmax()], quoted(cell.text) + label


def codes_of(item: Item) -> dict[float, int]:
    """The option that each code stands for. Where choices add up to an index, the codes count from 1."""
    if is_index(item):
        return {at + 1: at for at in range(len(item.options))}
    values = item.values
    return {value: at for at, value in enumerate(values) if value is not None and values.count(value) == 1}


def is_index(item: Item) -> bool:
    """Whether its values are what each choice adds to a sum, and so cannot tell its options apart."""
    return item.picks[-1] > 1 and len(set(item.on_scale.values())) < len(item.on_scale)


def option_finder(item: Item) -> Callable[[str], int | None]:
    """Gives the position of the option with a label, in any of the item's languages."""
    named: dict[tuple[int, str], int | None] = {}
    likenesses: Sequence[Callable[[str], str]] = (str, label_key, _words)
    for labels in reversed([item.options, *item.translations]):
        for level, alike in enumerate(likenesses):
            keys = list(map(alike, labels))
            named |= {
                (level, each): at if keys.count(each) == 1 else None for at, each in enumerate(keys) if each
            }

    def find(label: str) -> int | None:
        found = (named.get((level, alike(label))) for level, alike in enumerate(likenesses))
        return next((at for at in found if at is not None), None)

    return find


def _words(label: str) -> str:
    """Signs and points matter in a label with numbers, and not in "Don´t know"."""
    plain = without_code(label)
    return label_key(plain) if re.search(r"\d", plain) else key(plain)


def options_in(column: Column, item: Item, harmless: Collection[float] = ()) -> tuple[list[int], str]:
    """Each distinct cell's option, NO_ANSWER or STRAY, and a warning if codes and labels tell two stories."""
    codes, find = codes_of(item), option_finder(item)
    cells = column.cells
    by_label = [find(cell.label) for cell in cells]
    by_code = [None if cell.kind in ("undecided", "missing") else codes.get(cell.number) for cell in cells]
    pairs = list(zip(by_label, by_code, strict=True))
    clashes = [
        at for at, (label, code) in enumerate(pairs) if label in item.on_scale and code not in (None, label)
    ]
    found, warning = [code if label is None else label for label, code in pairs], ""
    if clashes:
        clash = cells[clashes[0]]
        explained = [column.sizes[[at is not None for at in each]].sum() for each in (by_label, by_code)]
        trusts_labels = clash.label != clash.text or explained[0] > explained[1]
        found = by_label if trusts_labels else by_code
        options = [quoted(item.options[at]) for at in pairs[clashes[0]] if at is not None]
        warning = (
            f"{column.table.path.name}, column {column.header}: {quoted(clash.text)} is {options[0]} by its "
            f"label, and {options[1]} by the questionnaire's values. The column was read by its "
            f"{'labels' if trusts_labels else 'codes'}. Check the values of item {item.name}."
        )
    return [
        at if at is not None else NO_ANSWER if cell.is_no_answer or cell.number in harmless else STRAY
        for at, cell in zip(found, cells, strict=True)
    ], warning


def mentions_in(column: Column, item: Item, position: int) -> list[int]:
    """For each distinct cell: 1 if it mentions that option, 0 if not, NO_ANSWER or STRAY."""
    find, twos, zeros = option_finder(item), _count(column, 2), _count(column, 0)
    numbers: dict[float, int] = {1: 1, (2 if twos > zeros else 0): 0}

    def meaning(cell: Cell) -> int:
        if cell.kind in ("mentioned", "not_mentioned"):
            return int(cell.kind == "mentioned")
        if cell.number in numbers and not cell.is_no_answer:
            return numbers[cell.number]
        if math.isnan(cell.number) and find(cell.label) == position:
            return 1
        return NO_ANSWER if cell.is_no_answer else STRAY

    return [meaning(cell) for cell in column.cells]


def _count(column: Column, number: float) -> int:
    return column.sizes[[cell.number == number for cell in column.cells]].sum()


def listed_in(column: Column, item: Item) -> list[list[int]]:
    """The options that each distinct cell lists, as in "1,3" or "Tea; Milk"; or NO_ANSWER or STRAY."""
    codes, find = codes_of(item), option_finder(item)

    def listed(cell: Cell) -> list[int]:
        parts = re.split(r"[|;\n]" if re.search(r"[|;\n]", cell.text) else r",|(?<=\d) (?=\d)", cell.text)
        found: list[int] = []
        pending = ""
        for part in filter(str.strip, parts):
            pending = f"{pending},{part}" if pending else part.strip()  # A label may itself hold a comma.
            at = codes.get(Cell.of(pending, Variable()).number, find(pending))
            found, pending = (found, pending) if at is None else ([*found, at], "")
        return found if found and not pending else [NO_ANSWER if cell.is_no_answer else STRAY]

    return [listed(cell) for cell in column.cells]
