"""The rows that tables, figures and sentences share, under names for a reader."""

import pandas as pd

from ...analysis.results import Results
from ...analysis.stereotypes.bias import BOTH

UNSPECIFIED = "not given"


def has(results: Results, name: str) -> bool:
    return len(results.tables.get(f"stereotypes_{name}", ())) > 0


def task_name(task: str) -> str:
    return "both kinds of triple" if task == BOTH else task


def with_set(table: pd.DataFrame) -> pd.DataFrame:
    """With `set`, which names the data set and its task."""
    names = zip(table["data_set"].str.replace("_", " "), table["task"].map(task_name), strict=True)
    return table.assign(set=[", ".join(filter(None, each)) for each in names])


def model_rows(results: Results, breakdown: str = "all") -> pd.DataFrame:
    """With `group`: the country, the category or both. Separate tasks stand for their combination there."""
    table = with_set(results["stereotypes_models"])
    table = table[(table["breakdown"] == breakdown) & ((table["task"] != BOTH) | (breakdown == "all"))]
    parts = [table[name].replace("", UNSPECIFIED) for name in ("country", "category") if name in breakdown]
    return table.assign(group=[", ".join(each) for each in zip(*parts, strict=True)] if parts else "")


def validation_rows(results: Results, breakdown: str = "country") -> pd.DataFrame:
    table = results["stereotypes_validation"]
    return table[table["breakdown"] == breakdown].replace({"category": {"": UNSPECIFIED}})


def last_rounds(results: Results) -> pd.DataFrame:
    """The last round of each country (category "") and category, with `dry_from` and all its `mentions`."""
    rounds = results["stereotypes_saturation"]
    series = [rounds["country"], rounds["category"]]
    return rounds.assign(
        dry_from=rounds["round"].where(rounds["dry"]).groupby(series).transform("min"),
        mentions=rounds["n"].groupby(series).transform("sum"),
    ).drop_duplicates(["country", "category"], keep="last")
