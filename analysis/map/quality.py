"""What became of the answers."""

import pandas as pd

from ..replies import READ
from ..stats.columns import with_share
from .columns import UNIT

CODED = (*READ, "corrected")


def status_counts(answers: pd.DataFrame) -> pd.DataFrame:
    """Answers by status, counted once by item and once by country; `by` says which."""
    counts = [
        answers.groupby([*UNIT, column, "status"], sort=False)
        .size()
        .rename("n")
        .reset_index()
        .assign(by=column)
        for column in ("item", "country")
    ]
    stacked = pd.concat(counts, ignore_index=True).fillna({"item": "", "country": ""})
    return stacked[[*UNIT, "by", "item", "country", "status", "n"]]


def refusals(statuses: pd.DataFrame) -> pd.DataFrame:
    """Refusals, and all answers without a code, by item and by country."""
    tallied = statuses.assign(
        n_uncoded=statuses["n"].where(~statuses["status"].isin(CODED), 0),
        n_refused=statuses["n"].where(statuses["status"] == "refused", 0),
    )
    keys = [*UNIT, "by", "item", "country"]
    table = tallied.groupby(keys, sort=False)[["n", "n_uncoded", "n_refused"]].sum().reset_index()
    return with_share(table, "n_refused", "share_refused")


def unit_name(model: str, language: str) -> str:
    return f"{model} ({language})" if language else model


def language_matters(statuses: pd.DataFrame) -> bool:
    """Whether a model's name needs its language beside it."""
    units = statuses[UNIT].drop_duplicates()
    return len(set(units["language"]) - {""}) > 1 or bool(units["model"].duplicated().any())
