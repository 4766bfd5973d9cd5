"""The labels in a file of answers, however they were typed: its countries and items."""

import pandas as pd

from ...core.columns import match_columns
from ...core.countries import country_code, country_name
from ...core.errors import did_you_mean, listing, quoted
from ...core.progress import log
from ...core.tables import Table
from ...survey.iw10 import ITEM_NAMES
from ...survey.reference import CulturalMap
from ..labels import NOBODY, named_each
from .columns import ITEM_COLUMNS

_NO_COUNTRY = NOBODY - {"na"}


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

    return named_each(cells, name)


def items(table: Table) -> pd.Series:
    def name(cell: str, row: object) -> str:
        if found := match_columns([cell], ITEM_COLUMNS):
            return next(iter(found))
        hint = did_you_mean(cell, ITEM_NAMES) or f" They are {listing(ITEM_NAMES, 10)}."
        other = "For other items, give --questionnaire."
        raise table.error(f"{quoted(cell)} is none of the ten items.{hint} {other}", row, "item")

    return named_each(table.filled("item"), name)
