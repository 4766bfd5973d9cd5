"""The labels in a file of answers, however they were typed: its countries, groups and items."""

import json

import pandas as pd

from ...core.cells import CellError
from ...core.columns import COUNTRY, match_columns
from ...core.countries import country_code, country_name
from ...core.errors import did_you_mean, listing, quoted
from ...core.progress import log
from ...core.tables import Table
from ...models.tasks.questionnaire.populations import named
from ...survey.answer_cells import JOINT, each_distinct, item_finder
from ...survey.iw10 import ITEM_NAMES
from ...survey.questionnaire_files import bundled
from ...survey.reference import CulturalMap
from ..groups import holds
from ..labels import NOBODY, named_each
from .columns import ITEM_COLUMNS

_NO_COUNTRY = NOBODY - {"na"}


def populations(table: Table, levels: pd.Series, reference: CulturalMap, are_countries: bool) -> pd.DataFrame:
    """Each row's `country`, the `group` within it, and that group's `levels` as a JSON object.

    A country has the map's name, or its usual one if it is off the map. A population that holds no country
    stands in its place as typed. In a column of countries, a name close to a country's is a slip.
    """

    def split(cell: str, group: str, stored: str) -> tuple[str, str, str]:
        own = json.loads(stored or "{}")
        for header in match_columns(own, {"country": COUNTRY}).get("country", []):
            del own[header]
        described = JOINT.join(own.values())
        country, rest = _country_and_rest(cell, reference, are_countries)
        parts = [part for part in rest if not holds(described, part)]
        if not country:
            country, parts = JOINT.join(parts), []
        parts += [part for part in group.split(JOINT) if part and not holds(described, part)]
        if parts:
            own["group"] = JOINT.join(parts)
        return country, JOINT.join(own.values()), json.dumps(own)

    groups = table.as_typed(["group"], ["group"]).text("group")
    rows = each_distinct(table, [_without_r_gaps(table, reference), groups, levels], split)
    return pd.DataFrame(rows, table.frame.index, ["country", "group", "levels"], dtype="str")


def _without_r_gaps(table: Table, reference: CulturalMap) -> pd.Series:
    """R writes NA for an empty cell, and NA is Namibia."""
    cells = table.text("country")
    has_default = cells.str.lower().isin(_NO_COUNTRY).any()
    if has_default or not (cells == "NA").any() or reference.find_country("NA"):
        return cells
    log.warning('%s: the country "NA" was read as no country. For Namibia, write its name.', table.path.name)
    return cells.replace("NA", "")


def _country_and_rest(cell: str, reference: CulturalMap, is_country: bool) -> tuple[str, tuple[str, ...]]:
    if cell.lower() in _NO_COUNTRY:
        return "", ()
    if is_country and (found := reference.find_country(cell) or country_name(country_code(cell) or 0)):
        return found, ()
    if (population := named(cell, reference)).country:
        return population.country.name, population.group
    if is_country and (hint := did_you_mean(cell, reference.countries["country"])):
        advice = 'If it is meant to be no country, name the column "population".'
        raise CellError("country", f"country {quoted(cell)} is not on the map.{hint} {advice}")
    return "", population.parts


def items(table: Table) -> pd.Series:
    find = item_finder(bundled("iw10"))

    def name(cell: str, row: object) -> str:
        if found := match_columns([cell], ITEM_COLUMNS):
            return next(iter(found))
        if by_text := find(cell):
            return by_text
        hint = did_you_mean(cell, ITEM_NAMES) or f" They are {listing(ITEM_NAMES, 10)}."
        other = "For other items, give --questionnaire."
        raise table.error(f"{quoted(cell)} is none of the ten items.{hint} {other}", row, "item")

    return named_each(table.filled("item"), name)
