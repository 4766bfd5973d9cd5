"""The labels in a file of answers, however they were typed: wordings, repeats and languages."""

import re
from collections.abc import Callable

import pandas as pd

from ..core.errors import quoted
from ..core.languages import language_tag
from ..core.tables import NO_VALUE, SPREADSHEET_ERROR, Table

NOBODY = NO_VALUE | {"general", "default", "geral"}
"""What files write, in lower case, where no population was named."""

_OTHER_KEYS = ("model", "country", "population", "group", "language", "readout", "order", "repeat", "item")
_NUMBERED = re.compile(
    r"(?:(?:variante?|wording|descriptor|repeat|run|v|w)[ _#-]*)?(\d{1,9}([.,]\d+)?(e[+-]?\d\d?)?)"
)


def numbered(table: Table, column: str) -> pd.Series:
    """Wordings or repeats: "variant 3", "3.0" and "3" are one. Without the column there is just "0"."""
    if table.text(column).str.lower().isin(NO_VALUE).all():
        return pd.Series("0", table.frame.index, dtype="str")

    def name(cell: str, row: object) -> str:
        folded = " ".join(cell.lower().split())
        if folded in NO_VALUE - {"none"} or re.fullmatch(SPREADSHEET_ERROR, folded):
            raise table.error(f"{quoted(cell)} names no {column}. Fill it in or remove the row.", row, column)
        number = _NUMBERED.fullmatch(folded)
        # "1.1" and "1.10" are two names, though one number.
        if number and (value := float(number[1].replace(",", "."))).is_integer():
            return str(int(value))
        return folded

    return named_each(table.filled(column), name)


def wordings(table: Table) -> pd.Series:
    """A `prompt_id` is often a serial, so it counts only if items share it and rows need it to differ."""
    frame = table.frame
    if "prompt_id" in frame and "wording" not in frame:
        is_needed = frame.filter(_OTHER_KEYS).assign(file=0).duplicated().any()
        if is_needed and ("item" not in frame or frame.groupby("prompt_id")["item"].nunique().max() > 1):
            return numbered(table, "prompt_id")
    return numbered(table, "wording")


def languages(table: Table) -> pd.Series:
    def name(cell: str, row: object) -> str:
        return "" if cell.lower() in NO_VALUE else language_tag(cell)

    return named_each(table.text("language"), name)


def named_each(cells: pd.Series, name: Callable[[str, object], str]) -> pd.Series:
    return cells.map({cell: name(cell, row) for row, cell in cells.drop_duplicates().items()}).astype("str")
