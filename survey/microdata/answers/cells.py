"""The distinct cells of a column of respondents, each with its number, its label."""

import functools
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ....core.errors import quoted
from ....core.tables import NO_VALUE, SPREADSHEET_ERROR, Table
from ....core.text import key
from ....core.yaml_files import read_yaml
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
class Recorded:
    """A distinct cell of a column. `label` is its value label, or else its own text."""

    text: str
    number: float
    label: str
    is_declared_missing: bool

    @classmethod
    def of(cls, text: str, variable: Variable) -> "Recorded":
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
    def says_no_answer(self) -> bool:
        return self.kind in ("undecided", "missing")

    @property
    def is_no_answer(self) -> bool:
        """Unless it names an option."""
        is_coded_so = self.number < 0 or self.is_declared_missing
        return self.is_empty or is_coded_so or self.says_no_answer

    @property
    def is_no_group(self) -> bool:
        """As a group, "DK" is Denmark and "NC" is North Carolina."""
        return (
            self.is_no_answer
            if len(key(self.label)) > 2
            else self.is_empty or self.number < 0 or self.is_declared_missing
        )


def without_code(label: str) -> str:
    """ "Agree" for "1. Agree" and "(1) Agree"."""
    return _CODE_FIRST.sub("", label)


@dataclass(frozen=True)
class RecordedColumn:
    """A column's distinct cells, with each row's position among them."""

    table: Table
    header: str
    cells: list[Recorded]
    index: np.ndarray

    @classmethod
    def of(cls, table: Table, header: str, variable: Variable) -> "RecordedColumn":
        index, texts = distinct_cells(table.frame[header])
        return cls(table, header, [Recorded.of(text, variable) for text in texts], index)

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
