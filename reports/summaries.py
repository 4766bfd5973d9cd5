"""Saying in one phrase which of many models a result holds for."""

import pandas as pd

from ..analysis.stats.intervals import clear_sign
from ..core.errors import listing

_MOST_NAMED = 3


def clear_signs(table: pd.DataFrame, null: float = 0) -> pd.Series:
    """For each row, 1 or −1 where its adjusted test and its interval both exclude `null`, and otherwise 0."""
    bounds = table["conf_low"] - null, table["conf_high"] - null
    return pd.Series(list(map(clear_sign, table["p_adjusted"], *bounds)), table.index, int)


def which(table: pd.DataFrame, chosen: pd.Series) -> str:
    """A few of the table's `run`s by name, and more by their number, as in "5 of the 13 models"."""
    every, runs = table["run"].unique(), table["run"][chosen].unique()
    if len(runs) <= _MOST_NAMED:
        return listing(runs)
    noun = "models" if len(every) == table["model"].nunique() else "combinations of model and way of asking"
    return (
        f"all {len(every)} {noun}" if len(runs) == len(every) else f"{len(runs)} of the {len(every)} {noun}"
    )


def part_shown(shown: int, whole: int, part: str = "Not everything fits the figure") -> str:
    """The end of a figure's caption, if it leaves something out."""
    return f" {part}; the table has the rest." if shown < whole else ""
