"""Models' and people's shares of each item's options, for the figure and the browser of items."""

import json
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..blocks import Widget
from ..panels import Panels
from .labels import Outline

_MOST_DISTRIBUTIONS = 50_000
_MOST_OPTIONS_DRAWN = 11


def worst_items(outline: Outline, most_runs: int | None = None) -> pd.DataFrame:
    """Each item's similarity and that of guessing, averaged over all models or the best, worst first."""
    if "alignment_items" not in outline.results.tables:
        return pd.DataFrame()
    items = outline["items"]
    items = items[items["run"].isin(outline.steps["run"][:most_runs])]
    means = items.groupby("item", as_index=False)[["similarity", "uniform"]].mean()
    return means.assign(question=means["item"].map(outline.questions)).sort_values(
        "similarity", kind="stable"
    )


def _options(outline: Outline) -> pd.Series:
    return outline.results["questionnaire_items"].set_index("item")["options"]


def _mean(cells: pd.Series) -> np.ndarray:
    return np.mean(list(map(json.loads, cells)), axis=0)


def item_panels(outline: Outline, most_items: int, most_runs: int) -> Panels:
    """The worst items' shares for the best models, averaged over the populations that were asked."""
    if (worst := worst_items(outline, most_runs)).empty:
        return []
    cells, options, panels = outline["cells"], _options(outline), []
    fitting = worst[worst["item"].map(options).map(lambda cell: len(json.loads(cell))) <= _MOST_OPTIONS_DRAWN]
    chosen = outline.named(cells[cells["item"].isin(fitting["item"].head(most_items))])
    chosen = chosen[chosen["run"].isin(outline.steps["run"][:most_runs])]
    for item in fitting.head(most_items).itertuples():
        rows = [
            (run, _mean(own["model_distribution"]), _mean(own["people_distribution"]), options[item.item])
            for run, own in outline.best_first(chosen[chosen["item"] == item.item]).groupby("run", sort=False)
        ]
        if rows:
            panels.append((item.question, pd.DataFrame(rows, columns=["run", "shares", "people", "options"])))
    return panels


def browser(outline: Outline) -> Widget | None:
    if not outline.results.tables.keys() & {"alignment_cells", "questionnaire_distributions"}:
        return None
    return Widget("questionnaire-items.js", partial(_browsed, outline))


def _browsed(outline: Outline) -> dict[str, Any]:
    """Every item for as many models as fit a page, best model first."""
    has_people = not outline["cells"].empty
    table = outline["cells"] if has_people else outline.results["questionnaire_distributions"]
    if not has_people:
        table = table.assign(named=table["population"] != "", model_distribution=table["distribution"])
    keys = [name for name in ("model", "readout", "language", "named") if name in table]
    groups = table.groupby(keys, sort=False).indices
    runs = outline.best_first(outline.named(pd.DataFrame(list(groups), columns=keys)))
    similarity = (
        outline["items"].set_index(["run", "item"])["similarity"].sort_index() if has_people else None
    )
    items, populations = pd.Index(table["item"].unique()), pd.Index(table["population"].unique())

    def entries(rows: pd.DataFrame, column: str, named: bool = True) -> list[Any]:
        places = populations.get_indexer(rows["population"]) if named else [-1] * len(rows)
        percents = [[round(100 * share) for share in json.loads(cell)] for cell in rows[column]]
        return [
            [int(i), int(p), s]
            for i, p, s in zip(items.get_indexer(rows["item"]), places, percents, strict=True)
        ]

    people = (
        table[["item", "population", "people_distribution"]].drop_duplicates()
        if has_people
        else table.head(0)
    )
    room, shown = _MOST_DISTRIBUTIONS - len(people), []
    for run in runs.to_dict("records"):
        rows = table.iloc[groups[tuple(run[name] for name in keys)]]
        rows = rows if run["named"] else rows.drop_duplicates("item")
        if (room := room - len(rows)) < 0:
            break
        scores = {} if similarity is None else similarity[run["run"]].round(3).to_dict()
        cells = entries(rows, "model_distribution", run["named"])
        shown.append({"name": run["run"], "cells": cells, "similarity": [scores.get(name) for name in items]})
    options = _options(outline)
    return {
        "items": [[name, outline.questions[name], json.loads(options[name])] for name in items],
        "populations": list(populations),
        "people": entries(people, "people_distribution") if has_people else [],
        "runs": shown,
        "left_out": len(runs) - len(shown),
    }
