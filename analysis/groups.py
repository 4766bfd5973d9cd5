"""The columns that describe a persona, such as gender and age. Each is a grouping, and has levels."""

import json
from collections.abc import Sequence

import pandas as pd

from ..core.cells import CellError, literal
from ..core.columns import Columns
from ..core.grids import cell_text
from ..core.tables import Table
from ..survey.answer_cells import JOINT, each_distinct

_USUAL: Columns = {
    "gender": ("género", "gênero"),
    "sex": ("sexo",),
    "age": ("age group", "age band", "edad", "idade"),
    **dict.fromkeys(("education", "religion", "income", "ethnicity", "race", "party", "social class"), ()),
}


def persona_levels(whole: Table, chosen: Sequence[str] | None) -> pd.Series:
    """Each row's level of each grouping, as a JSON object, or "" if it has none.

    They come from a store's `groups`, and from the `chosen` columns or else the usual ones.
    """
    columns = _USUAL if chosen is None else dict.fromkeys(chosen, ())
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


def with_levels(name: str, levels: str) -> str:
    """A population's name, followed by those of its levels that the name does not hold yet."""
    missing = [level for level in json.loads(levels or "{}").values() if not holds(name, level)]
    return JOINT.join(filter(None, [name, *missing]))


def holds(name: str, level: str) -> bool:
    """Whether the level is one of the parts of a population's name."""
    return f"{JOINT}{level}{JOINT}".casefold() in f"{JOINT}{name}{JOINT}".casefold()


def levels_table(populations: pd.Series, levels: pd.Series, name: str = "population") -> pd.DataFrame:
    """A row for each population and grouping, with its `level`."""
    pairs = dict.fromkeys(zip(populations, levels, strict=True))
    rows = [(own, *pair) for own, cell in pairs for pair in json.loads(cell or "{}").items()]
    return pd.DataFrame(rows, columns=[name, "grouping", "level"], dtype="str").drop_duplicates()
