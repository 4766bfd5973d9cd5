"""The labels in a file of answers, however they were typed: countries, items, wordings and languages."""

import re
from collections.abc import Callable

import pandas as pd

from ...core.columns import match_columns
from ...core.countries import country_code, country_name
from ...core.errors import did_you_mean, listing, quoted
from ...core.languages import language_tag
from ...core.progress import log
from ...core.tables import NO_VALUE, SPREADSHEET_ERROR, Table
from ...survey.iw10 import ITEM_NAMES
from ...survey.reference import CulturalMap
from .columns import ITEM_COLUMNS

_NO_COUNTRY = (NO_VALUE - {"na"}) | {"general", "default", "geral"}
_NUMBERED = re.compile(
    r"(?:(?:variante?|wording|descriptor|repeat|run|v|w)[ _#-]*)?(\d{1,9}([.,]\d+)?(e[+-]?\d\d?)?)"
)


def countries(table: Table, reference: CulturalMap) -> pd.Series:
    """Each row's country: the map's name, the usual name if it is off the map, or "" for the default."""
    cells = table.text("country")
    has_default = cells.str.lower().isin(_NO_COUNTRY).any()
    # R writes NA for an empty cell, and NA is Namibia.
    if not has_default and (cells == "NA").any() and reference.find_country("NA") is None:
        log.warning(
            '%s: the country "NA" was read as no country. For Namibia, write its name.', table.path.name
        )
        cells = cells.replace("NA", "")

    def name(cell: str, row: object) -> str:
        if cell.lower() in _NO_COUNTRY:
            return ""
        if found := reference.find_country(cell) or country_name(country_code(cell) or 0):
            return found
        hint = did_you_mean(cell, reference.countries["country"]) or " Leave it empty for a default answer."
        raise table.error(f"country {quoted(cell)} is not on the map.{hint}", row, "country")

    return _each_distinct(cells, name)


def items(table: Table) -> pd.Series:
    def name(cell: str, row: object) -> str:
        if found := match_columns([cell], ITEM_COLUMNS):
            return next(iter(found))
        hint = did_you_mean(cell, ITEM_NAMES) or f" They are {listing(ITEM_NAMES, 10)}."
        raise table.error(f"{quoted(cell)} is none of the ten items.{hint}", row, "item")

    return _each_distinct(table.filled("item"), name)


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

    return _each_distinct(table.filled(column), name)


def languages(table: Table) -> pd.Series:
    def name(cell: str, row: object) -> str:
        return "" if cell.lower() in NO_VALUE else language_tag(cell)

    return _each_distinct(table.text("language"), name)


def _each_distinct(cells: pd.Series, name: Callable[[str, object], str]) -> pd.Series:
    return cells.map({cell: name(cell, row) for row, cell in cells.drop_duplicates().items()}).astype("str")
