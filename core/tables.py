"""A user's table, as text cells that remember where they came from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from .columns import Columns, match_columns
from .errors import InputError, did_you_mean, listing, quoted
from .files import plain_name

UNNAMED = "unnamed column "
"""How a column with data but no header is named, before its position."""

NO_VALUE = frozenset({"", "na", "n/a", "#n/a", "nan", "<na>", "null", "none", ".", "-", "–", "—"})
"""What programs and people write for a missing number, in lower case."""

SPREADSHEET_ERROR = r"#[a-z/0]+[!?]"
"""Such as #NAME? and #DIV/0!, in lower case."""

_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d{1,3})?")
_RESPELLED = re.compile(r"\d{1,15}[.,]0{1,2}|0\d{1,7}|\d(\.\d{1,15})?[eE]\+0\d")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_DATE = r"\d{4}-\d\d-\d\d(T[\d:.]+)?"
_SAVED_EMPTY = ["NA", "NaN", "nan", "<NA>", "#N/A"]


def whole_number(label: str) -> str:
    """The label 7 for 7.0 and 007, which is what programs make of it. Any other stays as it is."""
    number = float(label.replace(",", ".")) if _RESPELLED.fullmatch(label) else np.nan
    return str(int(number)) if number.is_integer() else label


@dataclass(frozen=True)
class Table:
    """`frame` holds text, with "" for an empty cell, and is indexed by row number in the file."""

    path: Path
    frame: pd.DataFrame

    @property
    def stem(self) -> str:
        """The file's name without its endings, which may name a model or a data set."""
        return plain_name(self.path).stem

    def found(self, columns: Columns) -> set[str]:
        """Which of these columns the table has, under any synonym."""
        return set(match_columns(self.frame.columns, columns))

    def select(self, columns: Columns, required: Sequence[str] = (), keep_others: bool = False) -> "Table":
        """The table with these columns under our names. Absent optional ones stay absent."""
        matches = match_columns(self.frame.columns, columns)
        for name, (first, *others) in matches.items():
            for other in others:
                if not self.frame[first].equals(self.frame[other]):
                    raise self.error(f"{quoted(first)} and {quoted(other)} both mean {name}. Remove one.")
        used = {header for headers in matches.values() for header in headers}
        unused = [header for header in self.frame.columns if header not in used]
        for name in required:
            if name not in matches:
                hint = did_you_mean(name, unused)
                present = listing(map(quoted, self.frame.columns), 12)
                raise self.error(f"there is no column {quoted(name)}.{hint} The columns are {present}.")
        names = {matches[name][0]: name for name in columns if name in matches}
        kept = [*names, *unused] if keep_others else list(names)
        return replace(self, frame=self.frame[kept].rename(columns=names))

    def as_typed(self, labels: Iterable[str] = (), optional: Iterable[str] = ()) -> "Table":
        """Undo what programs do in saving: 7.0 for the label 7, and NA in a cell that was empty."""
        frame = self.frame.copy()
        for name in frame.columns.intersection(list(optional)):
            marks = _SAVED_EMPTY[1:] if name == "country" and self._may_name_namibia() else _SAVED_EMPTY
            frame[name] = frame[name].replace(marks, "")
        for name in frame.columns.intersection(list(labels)):
            frame[name] = frame[name].map({cell: whole_number(cell) for cell in frame[name].unique()})
        return replace(self, frame=frame)

    def _may_name_namibia(self) -> bool:
        """NA is a country among other two-letter codes, or where empty cells were left empty."""
        others = set(self.frame["country"]) - {"NA"}
        return "" in others or (bool(others) and all(len(name) == 2 for name in others))

    def text(self, column: str) -> pd.Series:
        """A column's cells; all empty where the table lacks it."""
        return self.frame[column] if column in self.frame else pd.Series("", self.frame.index, dtype="str")

    def filled(self, column: str) -> pd.Series:
        """A column's cells, none of which may be empty."""
        cells = self.text(column)
        if (empty := cells == "").any():
            raise self.error("the cell is empty. Fill it in or remove the row.", empty.idxmax(), column)
        return cells

    def numbers(self, column: str) -> pd.Series:
        """A column as floats, with NaN where it has no value. A comma is a decimal mark."""
        cells = self.frame[column]
        values = {}
        for row, cell in cells.drop_duplicates().items():
            plain = cell.lower().replace("−", "-").lstrip("'").strip()
            if plain in NO_VALUE:
                values[cell] = np.nan
            elif len(plain) < 60 and _NUMBER.fullmatch(plain) and np.isfinite(float(plain.replace(",", "."))):
                values[cell] = float(plain.replace(",", "."))
            else:
                raise self.error(
                    f"{quoted(cell)} is not a number. Correct it or leave it empty.", row, column
                )
        return cells.map(values).astype(float)

    def refuse_dates(self, columns: Iterable[str]) -> None:
        """A spreadsheet stores "September 16" or "1-2" as a date, and the words that were typed are lost."""
        if plain_name(self.path).suffix.lower() not in _WORKBOOKS:
            return
        for name in self.frame.columns.intersection(list(columns)):
            if (dated := self.frame[name].str.fullmatch(_DATE)).any():
                raise self.error(
                    f"the spreadsheet holds the date {self.frame[name][dated].iloc[0]} here, not the words"
                    " that were typed. Format the column as text and type them again, or save it as CSV.",
                    dated.idxmax(),
                    name,
                )

    def error(self, message: str, row: object = None, column: str | None = None) -> InputError:
        """An error that starts with the file, row and column."""
        place = [self.path.name]
        if row is not None:
            place.append(f"row {row}")
        if column is not None:
            place.append(f"column {column}")
        return InputError(f"{', '.join(place)}: {message}")
