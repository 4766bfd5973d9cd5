"""What the way of asking changes, in words."""

import numpy as np
import pandas as pd

from ...analysis.robustness.cautions import follows_position
from ...analysis.robustness.variance import ITEM, RESIDUAL
from ...core.errors import counted, listing
from ..numbers import decimal, percent, with_interval
from ..questionnaire.labels import level_name
from ..summaries import clear_signs, which
from .labels import Tables


def points(share: float) -> str:
    return decimal(100 * share, 1)


def position(data: Tables) -> list[str]:
    if (table := data["position"]).empty:
        return []
    if not (follows := follows_position(table)).any():
        return ["No model is shown to follow the position of an option more than its content."]
    worst = table.loc[table["estimate"][follows].idxmax()]
    return [
        f"The answers of {which(table, follows)} follow position more than content. When the options are "
        f"reordered, {percent(worst['share_position'])} of the answers of {worst['run']} stay in the same "
        f"position, and only {percent(worst['share_content'])} with the same option."
    ]


def effects(data: Tables) -> list[str]:
    measured = data["effects"].dropna(subset="estimate")
    return [_effect(str(factor), own) for factor, own in measured.groupby("factor", sort=False)]


def _effect(factor: str, table: pd.DataFrame) -> str:
    subject = "order of the options" if factor == "order" else factor
    if not (is_clear := clear_signs(table) != 0).any():
        return f"The data cannot tell whether the {subject} changes the answers. {effect_allowed(table)}"
    size = largest_effect(factor, table[is_clear])
    return f"The {subject} clearly changes the answers of {which(table, is_clear)}. {size}"


def effect_allowed(table: pd.DataFrame) -> str:
    limit = np.abs(table[["conf_low", "conf_high"]].to_numpy()).max()
    return (
        "" if np.isnan(limit) else f"An effect of up to {points(limit)} percentage points is not ruled out."
    )


def largest_effect(factor: str, table: pd.DataFrame) -> str:
    row = table.loc[table["estimate"].abs().idxmax()]
    whose = f"The effect is largest for {row['run']}, where" if len(table) > 1 else "On average,"
    if factor != "order":
        size = with_interval(row["estimate"], row["conf_low"], row["conf_high"], points)
        return f"{whose} {size} in every 100 answers move to another option."
    sign = np.sign(row["estimate"])
    low, high = sorted([sign * row["conf_low"], sign * row["conf_high"]])
    size = with_interval(abs(row["estimate"]), low, high, points)
    better, worse = ("first", "last") if sign > 0 else ("last", "first")
    return f"{whose} an option gains {size} percentage points from being shown {better} and not {worse}."


def map_moves(data: Tables) -> list[str]:
    if (moves := data["map"]).empty:
        return []
    row = moves.loc[moves["estimate"].idxmax()]
    levels = [level_name(row["factor"], row[name]) or "unstated" for name in ("level", "other_level")]
    return [
        f"The largest move on the map is that of {row['model']}, whose point shifts by "
        f"{with_interval(row['estimate'], row['conf_low'], row['conf_high'])} map units when the "
        f"{row['factor']} changes from {levels[0]} to {levels[1]}."
    ]


def variance(data: Tables) -> list[str]:
    if (table := data["variance"]).empty or "population" not in set(table["source"]):
        return []
    shares = table.pivot(index=["run", "model"], columns="source", values="share").dropna(subset="population")
    asking = shares.drop(columns=[ITEM, RESIDUAL, "population"]).sum(axis=1)
    runs, is_larger = (
        shares.index.to_frame(index=False),
        (asking > shares["population"]).reset_index(drop=True),
    )
    whose = "The"
    if len(shares) > 1:
        whose = f"In the median of the {len(shares)} models that answered as several populations, the"
    sentence = (
        f"{whose} way of asking accounts for {percent(asking.median())} of the variance in the answers, and "
        f"the population for {percent(shares['population'].median())}."
    )
    if is_larger.any() and len(shares) > 1:
        sentence += f" The asking accounts for more than the population for {which(runs, is_larger)}."
    return [sentence]


def conclusions(data: Tables) -> list[str]:
    if (table := data["conclusions"]).empty:
        return []
    counts = table["verdict"].value_counts()
    words = {
        "survives": "clear under every way of asking",
        "same direction": "always in one direction but not always clear",
        "unclear": "of varying direction",
        "reverses": "clearly reversed by at least one way of asking",
    }
    parts = [
        f"{counts[name]} {'is' if counts[name] == 1 else 'are'} {text}"
        for name, text in words.items()
        if name in counts
    ]
    return [f"Of {counted(len(table), 'headline conclusion')}, {listing(parts)}."]
