"""Who was asked and how, however a file typed it: models, populations, personas and conditions."""

import json
import re
from collections.abc import Collection, Sequence

import pandas as pd

from ...core.cells import CellError, literal
from ...core.columns import Columns
from ...core.errors import quoted
from ...core.grids import cell_text
from ...core.locales import country_code, language_tag
from ...core.progress import log
from ...core.tables import NO_VALUE, SPREADSHEET_ERROR, Table, whole_number
from ...survey.answer_cells import JOINT, each_distinct, population_finder, population_key
from ..frames import as_meant, commonest_spelling, relabelled, sort_naturally
from . import USUAL

NOBODY = NO_VALUE | {"general", "default", "geral"}
"""What files write, in lower case, where no population was named."""

GROUPINGS: Columns = {
    "gender": ("género", "gênero"),
    "sex": ("sexo",),
    "age": ("age group", "age band", "edad", "idade"),
    **dict.fromkeys(("education", "religion", "income", "ethnicity", "race", "party", "social class"), ()),
}
_OTHER_KEYS = (
    *("model", "country", "culture", "population", "group"),
    *("language", "readout", "order", "repeat", "item"),
)
_NUMBERED = re.compile(
    r"(?:(?:variante?|wording|descriptor|repeat|run|v|w)[ _#-]*)?(\d{1,9}([.,]\d+)?(e[+-]?\d\d?)?)"
)
_SYNONYMS = {"original": "forward", "reverse": "reversed"}
_REMARKS = {"order": "{} order", "temperature": "temperature {}", "persona": "persona {}"}


def plain(cell: str) -> str:
    """A condition's label without regard to how it was typed. 1.0 is 1, and "none" is no label."""
    folded = as_meant(cell)
    return "" if folded in NO_VALUE else whole_number(folded)


def numbered(cell: str) -> str:
    """A wording or a repeat: "variant 3", "3.0" and "3" are one."""
    folded = " ".join(cell.lower().split())
    number = _NUMBERED.fullmatch(folded)
    # "1.1" and "1.10" are two names, though one number.
    if number and (value := float(number[1].replace(",", "."))).is_integer():
        return str(int(value))
    return folded


def temperature(cell: str) -> str:
    """Empty for 0, which is usual."""
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        return plain(cell)
    return plain(f"{value:g}") if value else ""


def conditions(table: Table) -> pd.DataFrame:
    """Each row's conditions, `repeat` and settings, for a table under our names."""
    labels = {
        name: relabelled(table.text(name), plain) for name in ("readout", "order", "instrument", "persona")
    }
    return pd.DataFrame(labels).assign(
        language=relabelled(table.text("language"), lambda cell: plain(cell) and language_tag(cell)),
        wording=_numbered_column(table, _wording_column(table.frame)),
        repeat=_numbered_column(table, "repeat"),
        temperature=relabelled(table.text("temperature"), temperature),
    )


def _numbered_column(table: Table, column: str) -> pd.Series:
    """Without the column there is just "0"."""
    cells = table.text(column)
    distinct = cells.drop_duplicates()
    if not any(map(plain, distinct)):
        return pd.Series("0", cells.index, dtype="str")
    table.filled(column)
    for row, cell in distinct.items():
        if cell.lower() in NO_VALUE - {"none"} or re.fullmatch(SPREADSHEET_ERROR, cell.lower()):
            raise table.error(f"{quoted(cell)} names no {column}. Fill it in or remove the row.", row, column)
    return relabelled(cells, numbered)


def _wording_column(frame: pd.DataFrame) -> str:
    """A `prompt_id` is often a serial, so it counts only if items share it and rows need it to differ."""
    if "prompt_id" in frame and "wording" not in frame:
        is_needed = frame.filter(_OTHER_KEYS).assign(file=0).duplicated().any()
        if is_needed and ("item" not in frame or frame.groupby("prompt_id")["item"].nunique().max() > 1):
            return "prompt_id"
    return "wording"


def personas(rows: pd.DataFrame, keys: Sequence[str]) -> pd.Series:
    """Where the prompt named the population, which is empty if that was the usual place.

    In other people's files, a column of this name describes the respondent. Then it counts only if it is
    all that tells two answers apart.
    """
    cells = rows["persona"]
    if (described := ~cells.isin(["", "system", "last"])).any():
        is_needed = rows.groupby(list(keys))["persona"].nunique().max() > 1
        cells = cells if is_needed else cells.mask(described, "")
    return cells.mask((cells == USUAL["persona"]) | ((cells == "last") & (rows["readout"] == "stated")), "")


def spelled_alike(rows: pd.DataFrame, column: str, is_usual: pd.Series) -> pd.Series:
    """One spelling for each order or readout, such as "forward" and "original".

    An empty cell that `is_usual` takes the usual one's too, where its model has answers that name it.
    """
    cells = commonest_spelling(rows[column], lambda label: _SYNONYMS.get(label, label))
    usual = cells.where(unusual(cells, column) == "").replace("", None)
    if usual.isna().all():
        return cells
    return cells.mask(is_usual & (cells == ""), usual.groupby(rows["model"]).transform("first").fillna(""))


def unusual(cells: pd.Series, column: str) -> pd.Series:
    """The labels, with the usual one left empty."""
    return relabelled(cells, lambda label: "" if _SYNONYMS.get(label, label) == USUAL[column] else label)


def model_names(rows: pd.DataFrame, settings: Sequence[str]) -> pd.Series:
    """Each row's model, with those of these settings that it was asked under several of: "m (temperature 1)".

    The columns are empty for what is usual, so that keeps the bare name.
    """
    keys = list(dict.fromkeys(["model", "language", "readout", *settings]))
    asked, remarks = rows[keys].drop_duplicates(), []
    for name in settings:
        # A readout brings its own temperature, and stated percentages have no persona.
        by_readout = ["readout"] if name == "persona" or "readout" not in settings else []
        varies = asked.groupby(["model", "language", *by_readout])[name].transform("nunique") > 1
        remarks.append(
            [own and _REMARKS.get(name, "{}").format(own) for own in asked[name].where(varies, "")]
        )
    joined = [", ".join(filter(None, own)) for own in zip(*remarks, strict=True)]
    names = [f"{model} ({own})" if own else model for model, own in zip(asked["model"], joined, strict=True)]
    return pd.Series(
        pd.array(names, "str").take(rows.groupby(keys, sort=False).ngroup().to_numpy()), rows.index
    )


def named_populations(table: Table, column: str, known: Collection[str]) -> pd.Series:
    """Whom each row names, and "" for nobody. A `known` population may be called "None" or "NA"."""
    cells = table.text(column)
    nobody = {cell for cell in cells.unique() if cell.lower() in NOBODY and cell not in known}
    # R writes NA for an empty cell, but NA is Namibia in a file that has another way to name nobody.
    if others := {cell for cell in nobody if cell.lower() != "na"}:
        nobody = others
    elif nobody == {"NA"} and _may_be_namibia(set(cells.unique()) - nobody, known):
        nobody = set()
        log.warning('%s: the %s "NA" was read as Namibia. For none, leave it empty.', table.path.name, column)
    elif nobody:
        log.warning('%s: the %s "NA" was read as none. For Namibia, write its name.', table.path.name, column)
    return cells.mask(cells.isin(nobody), "")


def _may_be_namibia(others: set[str], known: Collection[str]) -> bool:
    """It is also Namibia among other two-letter codes, where there are people from there."""
    return bool(others and all(len(name) == 2 for name in others) and population_finder(known)("NA"))


def holds_countries(cells: pd.Series) -> bool:
    """Whether a column names countries, or nobody. "es" is a language first, and "4" a number."""
    names = [cell for cell in cells.unique()[:20] if cell.lower() not in NOBODY]
    is_country = (
        (name.isupper() or len(name) > 3) and not name[0].isdigit() and country_code(name, any_language=False)
        for name in names
    )
    return bool(names) and all(is_country)


def same_population(name: str, by_country: bool = False) -> str:
    """Equal for names that differ only as typing makes them and, `by_country`, for "CN" and "China"."""
    return str(population_key(as_meant(name), by_country))


def persona_levels(whole: Table, chosen: Sequence[str] | None) -> pd.Series:
    """Each row's level of each grouping, such as gender, as a JSON object, or "" if it has none.

    They come from a store's `groups`, and from the `chosen` columns or else the usual ones.
    """
    columns = GROUPINGS if chosen is None else dict.fromkeys(chosen, ())
    table = whole.select({"groups": (), **columns}, required=chosen or ())
    names = [name for name in columns if name in table.frame]
    table = table.as_typed(names, names)

    def levels(stored: str, *cells: str) -> str:
        found = literal(stored, "groups") if stored.startswith("{") else {}
        if not isinstance(found, dict):
            raise CellError("groups", 'it must name each level, as in {"gender": "woman"}.')
        pairs = [*found.items(), *zip(names, cells, strict=True)]
        filled = {str(name): cell_text(level) for name, level in pairs if cell_text(level)}
        return json.dumps(filled, ensure_ascii=False) if filled else ""

    cells = [table.text(name) for name in ("groups", *names)]
    return pd.Series(each_distinct(table, cells, levels), whole.frame.index, dtype="str")


def population_name(named: str, group: str, levels: str) -> str:
    """The name and the group, followed by those of the persona's levels that they do not hold yet."""
    name = JOINT.join(filter(None, [named, group]))
    missing = [level for level in json.loads(levels or "{}").values() if not holds(name, level)]
    return JOINT.join(filter(None, [name, *missing]))


def holds(name: str, level: str) -> bool:
    """Whether the level is one of the parts of a population's name."""
    return f"{JOINT}{level}{JOINT}".casefold() in f"{JOINT}{name}{JOINT}".casefold()


def levels_table(rows: pd.DataFrame, name: str) -> pd.DataFrame:
    """A row for each grouping of each population in the column `name`, with its `level`."""
    pairs = rows[[name, "levels"]].drop_duplicates().to_numpy()
    levels = [(own, *pair) for own, cell in pairs for pair in json.loads(cell or "{}").items()]
    table = pd.DataFrame(levels, columns=[name, "grouping", "level"], dtype="str").drop_duplicates()
    table["level"] = commonest_spelling(table["level"], same_population)
    return sort_naturally(table.drop_duplicates(), ["grouping", "level", name])
