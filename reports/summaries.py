"""Summing up the results of many models, in a phrase or in one table."""

from collections.abc import Iterable

import pandas as pd

from ..analysis.stats.intervals import clear_sign
from ..core.errors import listing

_MOST_NAMED = 3


def clear_signs(table: pd.DataFrame, null: float = 0, p: str = "p_adjusted") -> pd.Series:
    """For each row, 1 or −1 where its adjusted test and its interval both exclude `null`, and otherwise 0."""
    bounds = table["conf_low"] - null, table["conf_high"] - null
    return pd.Series(list(map(clear_sign, table[p], *bounds)), table.index, int)


def which(table: pd.DataFrame, chosen: pd.Series) -> str:
    """A few of the table's `run`s by name, and more by their number, as in "5 of the 13 models"."""
    every, runs = table["run"].unique(), table["run"][chosen].unique()
    if len(runs) <= _MOST_NAMED:
        return listing(runs)
    noun = "models" if len(every) == table["model"].nunique() else "runs"
    if len(runs) == len(every):
        return f"all {len(every)} {noun}"
    return f"{len(runs)} of the {len(every)} {noun}"


def part_shown(shown: int, whole: int, part: str = "Not everything fits the figure") -> str:
    """The end of a figure's caption, if it leaves something out."""
    return f" {part}; the table has the rest." if shown < whole else ""


def by_run(table: pd.DataFrame, part: str, values: list[str]) -> pd.DataFrame:
    """A row for each `run`, with the values of each part side by side, as in `uniform_estimate`."""
    wide = table.pivot(index="run", columns=part, values=values).loc[table["run"].unique()]
    return wide.set_axis([f"{own}_{name}" for name, own in wide.columns], axis="columns").reset_index()


def who(chosen: Iterable[str], among: Iterable[str] | None = None) -> str:
    """Models as a claim names them: one by its name, and more by their number, as in "5 of 13 models"."""
    names = list(dict.fromkeys(chosen))
    if len(names) == 1:
        return names[0]
    if among is None:
        return f"{len(names)} models"
    if len(names) < (count := len(set(among))):
        return f"{len(names)} of {count} models"
    return "both models" if count == 2 else f"all {count} models"


def subject_of(table: pd.DataFrame, chosen: pd.Series) -> str:
    """The models that have a chosen row, as a claim names them: one by name, and more by their number."""
    every, models = table["model"].unique(), table["model"][chosen].unique()
    is_always = chosen.groupby(table["run"]).transform("any")[table["model"].isin(models)].all()
    sometimes = "" if is_always else " under some ways of asking"
    return f"{who(models, every)}{sometimes}"
