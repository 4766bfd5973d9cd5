"""Item by item: the shares of each option among people, models and baselines, and the items matched worst."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...analysis.audit_data import AuditData
from ...analysis.numbers import score
from ...analysis.questionnaire.baselines import others
from ...analysis.questionnaire.cells import Cells
from ...analysis.questionnaire.claims import BASELINE_NAMES, Tables
from ...analysis.questionnaire.grid import ItemGrid, stored_questionnaire
from ...core.errors import counted, quoted
from ...core.text import shortened
from ..exhibits import Column, Figure, Parts, Table, Text, Widget
from . import figures

_MOST_DISTRIBUTIONS = 50_000
_MOST_OPTIONS_DRAWN, _MOST_MODELS_DRAWN = 11, 3


@dataclass(frozen=True)
class _Shares:
    """Distributions as they are compared, which is without the options off the scale."""

    tables: Tables

    @cached_property
    def grid(self) -> ItemGrid:
        return ItemGrid(stored_questionnaire(AuditData(self.tables.results.tables, self.tables.facts)))

    @cached_property
    def answers(self) -> pd.DataFrame:
        if len(cells := self.tables.stored("cells")):
            return cells
        table = self.tables.stored("distributions")
        return table.assign(named=table["population"] != "", model_distribution=table["distribution"])

    @cached_property
    def people(self) -> pd.DataFrame:
        """By item and population, with the shares of the `people` and of the `others`."""
        table = self.tables.stored("questionnaire_people")
        cells = Cells.of(table, self.grid, self.tables.facts["method"] == "paper")
        at = np.arange(len(cells))
        shares = {"people": cells.written(cells.given, at), "others": cells.written(others(cells), at)}
        return cells.table.assign(**{name: own.array for name, own in shares.items()}).set_index(
            ["item", "population"]
        )

    def question(self, item: str) -> str:
        return self.grid.questionnaire.items[item].question or item

    def kept(self, item: str) -> list[int]:
        own = self.grid.questionnaire.items[item]
        is_whole = self.tables.facts["method"] == "paper" or not len(self.tables.ranking)
        return list(range(len(own.options)) if is_whole else own.on_scale)

    def options(self, item: str) -> list[str]:
        return [self.grid.questionnaire.items[item].options[at] for at in self.kept(item)]

    def of(self, item: str, cell: str) -> list[float]:
        """Nothing, where there is no distribution."""
        shares = json.loads(cell.replace("nan", "0") or "[]")
        own = [shares[at] for at in self.kept(item)] if shares else []
        return [share / total for share in own] if (total := sum(own)) else []


def item_by_item(tables: Tables) -> Parts:
    shares = _Shares(tables)
    if tables.results.tables.keys() & {"alignment_cells", "questionnaire_distributions"}:
        yield Widget("questionnaire-items", "questionnaire-items.js", lambda: _browsed(shares))
    if tables["alignment_items"].empty:
        return
    worst = tables["alignment_items"].groupby("item", as_index=False)[["similarity", "uniform"]].mean()
    worst = worst.sort_values("similarity", kind="stable").assign(question=worst["item"].map(shares.question))
    below, first = (worst["similarity"] < worst["uniform"]).sum(), worst.iloc[0]
    sentence = (
        f"Averaged over the models, {below:,} of the {counted(len(worst), 'item')} here score less than"
        " guessing"
        f" evenly does. The worst is {quoted(first['question'], 160)}, with a similarity of"
        f" {score(first['similarity'])}."
    )
    yield Text("alignment-items", [sentence])
    yield _figure(shares)
    columns = [Column("item", "Item"), Column("question", "Question", lambda text: shortened(text, 200))]
    yield Table(
        "tbl-alignment-items",
        worst.head(25),
        [*columns, Column("similarity", "Similarity", score), Column("uniform", "Guessing", score)],
        caption="The items that are matched worst, averaged over the models and the populations.",
        source="alignment_items",
    )


def _figure(shares: _Shares) -> Figure:
    """Its population and items are picked by a rule, which the caption gives, so that none is a showpiece."""
    tables, labels = shares.tables, list(shares.tables.ranking["label"][:_MOST_MODELS_DRAWN])
    cells = shares.answers[shares.answers["model"].isin(tables.ranking["model"][:_MOST_MODELS_DRAWN])]
    sizes = {item: len(shares.kept(item)) for item in cells["item"].unique()}
    cells = tables.labelled(cells[cells["item"].map(sizes) <= _MOST_OPTIONS_DRAWN]).query("label in @labels")
    if cells.empty:
        return Figure("fig-alignment-items", cells, figures.Figure, caption="", alt="")
    by_population = cells.groupby("population")["similarity"].mean().sort_values(kind="stable")
    population = by_population.index[len(by_population) // 2]
    cells = tables.best_first(cells[cells["population"] == population])
    matches = cells.groupby("item")["similarity"].agg(["size", "mean"])
    ranked = matches[matches["size"] == matches["size"].max()].sort_values("mean", kind="stable").index
    places = {"Worst": ranked[0], "Best": ranked[-1], "Middle": ranked[len(ranked) // 2]}
    chosen = {item: place for place, item in reversed(places.items())}

    def panels() -> list[Any]:
        drawn = []
        for item in sorted(chosen, key=list(ranked).index, reverse=True):
            own, theirs = cells[cells["item"] == item], shares.people.loc[item, population]
            series = [
                *zip(own["label"], own["model_distribution"], strict=True),
                (BASELINE_NAMES["others"], theirs["others"]),
            ]
            rows = [(label, found) for label, cell in series if (found := shares.of(item, cell))]
            table = pd.DataFrame(rows, columns=["label", "shares"])
            title = (
                f"{chosen[item]} match: {shares.question(item)}" if len(chosen) > 1 else shares.question(item)
            )
            drawn.append((title, table, shares.options(item), shares.of(item, theirs["people"])))
        return drawn

    rule = (
        f" That population is the middle one of {len(by_population):,} in how well these models match it."
        * (len(by_population) > 1)
    )
    rule += f" The questions are those that they match best, middlingly and worst of {len(ranked):,}." * (
        len(ranked) > 2
    )
    return Figure(
        "fig-alignment-items",
        cells,
        lambda: figures.items(panels()),
        caption=f"The share of people who chose each option (bars) in the population “{population}”, beside"
        f" the shares given by {'the highest-scoring models' if len(labels) > 1 else labels[0]}"
        f" (marks).{rule}",
        alt="Bar charts of people’s answers to a few questions, with marks for the models’.",
        source=tables.source("cells"),
        place="paper",
    )


def _browsed(shares: _Shares) -> dict[str, Any]:
    """Every item for as many models as fit a page, best model first."""
    tables, table = shares.tables, shares.answers
    keys = [name for name in ("model", "readout", "language", "named") if name in table]
    groups = table.groupby(keys, sort=False).indices
    models = tables.best_first(tables.labelled(pd.DataFrame(list(groups), columns=keys)))
    items, populations = pd.Index(table["item"].unique()), pd.Index(sorted(table["population"].unique()))

    def series(name: str, kind: str, rows: pd.DataFrame, column: str) -> dict[str, Any]:
        similarities = rows["similarity"].map(score) if "similarity" in rows else [""] * len(rows)
        places = zip(
            items.get_indexer(rows["item"]), populations.get_indexer(rows["population"]), strict=True
        )
        cells = {
            f"{i} {p}": [[round(100 * share) for share in found], similarity]
            for (i, p), item, cell, similarity in zip(
                places, rows["item"], rows[column], similarities, strict=True
            )
            if (found := shares.of(item, cell))
        }
        return {"name": name, "kind": kind, "cells": cells}

    shown, baselines, room = [], [], _MOST_DISTRIBUTIONS
    if (
        len(tables.ranking)
        and (room := room - 2 * len(asked := table[["item", "population"]].drop_duplicates())) > 0
    ):
        people = asked.join(shares.people, on=["item", "population"])
        shown, baselines = (
            [series("People", "people", people, "people")],
            [series(BASELINE_NAMES["others"], "baseline", people, "others")],
        )
    for model in models.to_dict("records"):
        rows = table.iloc[groups[tuple(model[name] for name in keys)]]
        if (room := room - len(rows)) < 0:
            break
        shown.append(series(model["label"], "model", rows, "model_distribution"))
    return {
        "items": [[item, shares.question(item), shares.options(item)] for item in items],
        "populations": list(populations),
        "series": [*shown, *baselines],
        "left_out": len(models) - sum(each["kind"] == "model" for each in shown),
    }
