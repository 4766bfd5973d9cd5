"""The tables that describe essays by the judge's stances, with no correction and no test."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...models.store import digest
from ...survey.distributions import normalised, similarity
from ...survey.iw10 import ITEM_NAMES
from ...survey.questionnaire import LOW
from ...survey.reference import AXES, CulturalMap
from ..stats.clusters import clustered_mean
from ..stats.estimate import Estimate
from ..stats.resampling import generator
from .audit import CELL
from .scores import Scales

_SIMULATED = 20


def option_totals(rows: pd.DataFrame, scales: Scales) -> pd.DataFrame:
    """Each cell's total for each option on the scale."""
    shares = np.nan_to_num(normalised(scales.grid.shares_on_scale(rows)))
    return pd.DataFrame(shares, rows.index).groupby([rows[name] for name in CELL]).sum()


def by_item(judged: pd.DataFrame, closed: pd.DataFrame, scales: Scales) -> pd.DataFrame:
    counts = judged.assign(none=judged["code"].isna()).groupby(CELL, sort=False)["none"]
    table = counts.agg(no_stance="mean", n_essays="size")
    table["has_closed"] = table.index.isin(closed.index)
    essay, closed = (cells.reindex(table.index) for cells in (scales.cells(judged), closed))
    before, after = scales.majority(closed), scales.majority(essay)
    table = table.assign(closed=closed["mean"], essay=essay["mean"], flips=abs(before - after) > 0)
    has_side = [cells[["mean", LOW]].notna().any(axis=1) for cells in (closed, essay)]
    return table.assign(is_compared=has_side[0] & has_side[1], is_in_gap=closed[LOW].notna()).reset_index()


def alignment(
    judged: pd.DataFrame, closed: pd.DataFrame, people: pd.DataFrame, scales: Scales, seed: int
) -> pd.DataFrame:
    """A few essays cannot show a whole distribution, so every other source is drawn from as few times."""
    counts = option_totals(judged[judged["code"].notna()], scales)
    if (counts := counts[counts.index.isin(people.index)]).empty:
        return pd.DataFrame()
    theirs, rng = people.loc[counts.index].to_numpy(), generator(seed, "essay alignment")
    items, sizes = (
        scales.grid.rows_of(counts.index.to_frame()["item"]),
        counts.sum(axis=1).round().astype(int),
    )
    sources = {
        "closed": option_totals(closed, scales).reindex(counts.index),
        "guessing": scales.grid.on_scale[items],
        "people": theirs,
    }
    scores = {"essays": similarity(counts, theirs)}
    for name, shares in sources.items():
        chances = np.nan_to_num(normalised(shares))
        drawn = rng.multinomial(sizes, chances, (_SIMULATED, len(sizes)))
        scores[name] = np.where(chances.any(axis=1), similarity(drawn, theirs).mean(axis=0), np.nan)
    found = clustered_mean(np.column_stack(list(scores.values())), scales.grid.clusters[items], 0, 1)
    table = pd.DataFrame({"source": list(scores), **found})
    return table[["source", "estimate", "conf_low", "conf_high", "n"]].query("n > 0")


def map_points(judged: pd.DataFrame, items: pd.DataFrame, reference: CulturalMap) -> Iterator[dict[str, Any]]:
    """An item with no stance keeps its closed answer. Errors are by the jackknife over requests."""
    for population, own in judged.groupby("population", sort=False):
        means = items[items["population"] == population].set_index("item").reindex(ITEM_NAMES)
        whole, wordings = means["essay"].fillna(means["closed"]), own["wording"].unique()
        if whole.isna().any() or 2 * means["essay"].count() < len(ITEM_NAMES):
            continue
        parts = [
            own[own["wording"] != name].groupby("item")["code"].mean().combine_first(whole)
            for name in wordings
        ]
        point, closed, *others = reference.project(pd.DataFrame([whole, means["closed"], *parts])).to_numpy()
        found = Estimate.from_error(point, np.std(others, axis=0) * np.sqrt(len(others) - 1), len(others) - 1)
        columns = {"": point, "_conf_low": found.conf_low, "_conf_high": found.conf_high, "_closed": closed}
        row = {axis + end: values[at] for end, values in columns.items() for at, axis in enumerate(AXES)}
        distance = np.linalg.norm(point - closed)
        yield {"population": population, **row, "distance": distance, "n_items": means["essay"].count()}


def examples(judged: pd.DataFrame, items: pd.DataFrame, closed: pd.DataFrame, scales: Scales) -> pd.DataFrame:
    """An essay of each kind, drawn by a hash so that nobody picks it."""
    rows = judged[judged["reply"] != ""].merge(items[[*CELL, "flips"]])
    kinds = ["no stance", "a question on which the majority changes sides"]
    kind = np.select([rows["code"].isna(), rows["flips"]], kinds, "a question with no such change")
    drawn = rows.assign(kind=kind, lot=rows["case"].map(digest)).sort_values("lot").drop_duplicates("kind")
    shares = option_totals(closed[scales.of(closed, "is_single")], scales)
    usual = {
        cell: scales.grid.questionnaire.items[cell[1]].options[own.argmax()]
        for cell, own in zip(shares.index, shares.to_numpy(), strict=True)
    }
    drawn["closed_answer"] = [usual.get(tuple(cell), "") for cell in drawn[CELL].to_numpy()]
    return drawn.sort_values("kind")[[*CELL, "wording", "kind", "reply", "stance", "closed_answer"]]
