"""The countries in a survey's column, and what they are called in tables and messages."""

import functools
import re

import numpy as np

from ...core.countries import country_code, country_name
from ...core.errors import quoted
from ...core.tables import NO_VALUE, Table
from ..reference import load_reference
from .codes import distinct_cells
from .releases import MISSING


@functools.cache
def _on_bundled_map() -> dict[int, tuple[str, str]]:
    countries = load_reference().countries
    return {row.s003: (row.country, row.zone) for row in countries.itertuples()}


def name_of(code: int) -> str:
    if code in _on_bundled_map():
        return _on_bundled_map()[code][0]
    return "" if code < 0 else country_name(int(code)) or f"Country {code}"


def zone_of(code: int) -> str:
    """The cultural zone that Tao et al. give a country, and "" for any other."""
    return _on_bundled_map().get(code, ("", ""))[1]


def country_codes(table: Table, header: str) -> np.ndarray:
    index, cells = distinct_cells(table.frame[header])
    codes = [_code(cell) for cell in cells]
    if None in codes:
        at = codes.index(None)
        raise table.error(
            f"{quoted(cells.iloc[at])} is not a known country. Use its ISO code.", cells.index[at], header
        )
    return np.array(codes, np.int32)[index]


def _code(cell: str) -> int | None:
    """A number stands even if it is no ISO code, since the surveys have codes of their own."""
    number = re.fullmatch(r"([-−]?)(\d{1,5})([.,]0+)?", cell)
    if number:
        return MISSING if number[1] or not int(number[2]) else int(number[2])
    # In the surveys' files "NA" is a missing value far more often than it is Namibia.
    return MISSING if cell.lower() in NO_VALUE else country_code(cell)
