"""One file's respondents, in the same columns whatever its release."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ...core.errors import InputError
from ...core.tables import NO_VALUE, Table
from ..iw10 import ITEMS
from .codes import distinct_cells, numbers, read_items
from .countries import country_codes
from .opened import OpenFile
from .releases import ABSENT, ASKED, EVS_WAVES, MISSING, WAVE_COLUMNS, Layout
from .repeats import patterns_of

_YEARS, _WAVES = range(1900, 2101), range(1, 21)


@dataclass(frozen=True)
class FileContent:
    """`respondents` has `s003, year, wave, weight, group, pattern` and the items; `checks`, a row an item."""

    release: str
    respondents: pd.DataFrame
    checks: pd.DataFrame
    warnings: list[str]


def read_respondents(file: OpenFile, layout: Layout, only_country: int | None) -> FileContent:
    """`only_country` is where all respondents live, if the file does not say."""
    headers = layout.headers
    negative_answers = [headers[name] for name, item in ITEMS.items() if name in headers and item.low < 0]
    table = file.table(headers.values(), negative_answers)
    codes, checks, warnings = read_items(table, layout)
    columns = {
        "s003": country_codes(table, headers["country"]) if "country" in headers else only_country,
        **dates_and_weights(table, layout),
        "pattern": patterns_of(codes[name] for name in ASKED),
        "group": _groups(table, headers["group"], file)
        if "group" in headers
        else pd.Categorical([""]).repeat(len(table.frame)),
    }
    respondents = pd.DataFrame(columns | codes, copy=False)
    return FileContent(layout.release.name, respondents, checks, warnings)


def check_country(layout: Layout, file: str) -> None:
    if "country" not in layout.headers:
        raise InputError(
            f"{file} has no country column ({layout.release.headers['country']}). Name it with --columns "
            "country=NAME, or say where all its respondents live with --countries NAME."
        )


def with_weight(layout: Layout, is_wanted: bool, file: str) -> Layout:
    """The layout with a weight if it is wanted, and otherwise without."""
    if is_wanted and "weight" not in layout.headers:
        raise InputError(
            f"{file} has no weight column ({layout.release.headers['weight']}). Name it with --columns "
            "weight=NAME, or go without with --no-weights."
        )
    kept = {name: header for name, header in layout.headers.items() if is_wanted or name != "weight"}
    return replace(layout, headers=kept)


def dates_and_weights(table: Table, layout: Layout) -> dict[str, np.ndarray | float]:
    headers = layout.headers
    return {
        "year": _whole_numbers(table, headers["year"], _YEARS, "year") if "year" in headers else ABSENT,
        "wave": _waves(table, layout),
        "weight": numbers(table, headers["weight"]) if "weight" in headers else 1.0,
    }


def _whole_numbers(table: Table, header: str, allowed: range, what: str) -> np.ndarray:
    values = numbers(table, header)
    given = values > 0
    wrong = given & ((values < allowed[0]) | (values > allowed[-1]) | (values != np.rint(values)))
    if wrong.any():
        raise table.error(
            f"{values[wrong][0]:g} is not a {what}. The columns may be shifted; use the .sav or .dta "
            f"download, or name the right column with --columns {what}=NAME.",
            table.frame.index[wrong.argmax()],
            header,
        )
    return np.where(given, values, MISSING).astype(np.int32)


def _waves(table: Table, layout: Layout) -> np.ndarray | int:
    """Waves as the World Values Survey counts them, from the first column that has one for the row."""
    release = layout.release
    names = [name for name in WAVE_COLUMNS if name in layout.headers]
    if not names:
        return release.wave or ABSENT
    waves = np.full(len(table.frame), MISSING, np.int32)
    for name in names:
        own = _whole_numbers(table, layout.headers[name], _WAVES, "wave")
        if name == "evs_wave":
            own = pd.Series(own).map(EVS_WAVES).fillna(MISSING).to_numpy(np.int32)
        waves = np.where(waves == MISSING, own, waves)
    is_own_column = layout.headers[names[0]].upper().startswith(release.headers.get("wave", "?"))
    if release.wave and is_own_column and (other := (waves != MISSING) & (waves != release.wave)).any():
        raise table.error(
            f"the wave is {waves[other][0]}, but the columns are named as in {release.name}, and other waves "
            "number their questions differently. Use the trend file, or name the items, the country and the "
            "weight with --columns.",
            table.frame.index[other.argmax()],
            layout.headers[names[0]],
        )
    return waves


def _groups(table: Table, header: str, file: OpenFile) -> pd.Categorical:
    """Each respondent's group as text, by its label if it has one, and "" for a missing code."""
    index, cells = distinct_cells(table.frame[header])
    labels = file.variable(header).labels
    names = [
        ""
        if cell.lower() in NO_VALUE - {"none"} or re.fullmatch(r"-\d(\.0+)?", cell)
        else labels.get(cell, cell)
        for cell in cells
    ]
    return pd.Categorical(names).take(index)
