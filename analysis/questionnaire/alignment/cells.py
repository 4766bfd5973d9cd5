"""Scoring cells. A cell is one item in one population, with the distribution that its people gave."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ....survey.distributions import normalised, similarity, total_variation, wasserstein
from ...choices import as_cells
from ..columns import METRICS
from ..stored import ItemGrid, pooled


@dataclass(frozen=True, eq=False)
class Cells:
    """People's cells that can be scored, sorted by item.

    Attributes:
        table: `item, population, attribute, n`.
        given: The people's shares of all options, off-scale ones too.
        as_paper: Keep the off-scale options, and take natural logarithms.
    """

    table: pd.DataFrame
    given: np.ndarray
    grid: ItemGrid
    as_paper: bool

    @classmethod
    def of(cls, people: pd.DataFrame, grid: ItemGrid, as_paper: bool) -> "Cells":
        every = cls(people, grid.shares(people["distribution"]), grid, as_paper)
        usable = np.flatnonzero(np.isfinite(every.shares[:, 0]))
        usable = usable[np.argsort(every.items[usable], kind="stable")]
        return cls(people.iloc[usable].reset_index(drop=True), every.given[usable], grid, as_paper)

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def items(self) -> np.ndarray:
        """Each cell's row in the grid."""
        return self.grid.rows_of(self.table["item"])

    @cached_property
    def clusters(self) -> np.ndarray:
        return self.grid.clusters[self.items]

    @cached_property
    def counted(self) -> np.ndarray:
        """For each cell, the options that the measures look at."""
        return (self.grid.exists if self.as_paper else self.grid.on_scale)[self.items]

    @cached_property
    def shares(self) -> np.ndarray:
        return self.kept(self.given)

    @cached_property
    def uniform(self) -> np.ndarray:
        return self.measures(self.counted)

    def kept(self, shares: np.ndarray, at: Any = slice(None)) -> np.ndarray:
        """Distributions for the cells `at`, over the options that count."""
        return normalised(shares * self.counted[at])

    def similarity(self, shares: np.ndarray, at: Any = slice(None), people: Any = None) -> np.ndarray:
        """To the cells' own people, or to other `people` in their place."""
        theirs = self.shares[at] if people is None else self.kept(people, at)
        return similarity(self.kept(shares, at), theirs, np.e if self.as_paper else 2)

    def measures(self, shares: np.ndarray, at: Any = slice(None)) -> np.ndarray:
        """A column for each of METRICS, for distributions that predict the cells `at`."""
        kept, people, items = self.kept(shares, at), self.shares[at], self.items[at]
        moved, ordered = np.full(len(kept), np.nan), self.grid.is_ordered[items]
        moved[ordered] = wasserstein(kept[ordered], people[ordered], self.grid.values[items[ordered]])
        return np.column_stack([self.similarity(shares, at), total_variation(kept, people), moved])

    def off_scale(self, shares: np.ndarray, at: Any = slice(None)) -> np.ndarray:
        return (shares * ~self.grid.on_scale[self.items[at]]).sum(axis=1)


@dataclass(frozen=True, eq=False)
class Prediction:
    """One model's distributions under one way of asking.

    Attributes:
        labels: `model`, the conditions, and `named`: whether it was told the population.
        at: The cells that it answered, in order.
        rows: For each of those, its row in `answered`. A model that was told no population answers an item
            once, for all its cells.
        draws: For each row of `answered`, as `pooled` gives them.
        scores: METRICS for every cell, with NaN where it has no score.
    """

    labels: dict[str, Any]
    at: np.ndarray
    rows: np.ndarray
    answered: np.ndarray
    draws: np.ndarray
    scores: np.ndarray

    @property
    def shares(self) -> np.ndarray:
        return self.answered[self.rows]

    @property
    def similarity(self) -> np.ndarray:
        return self.scores[:, 0]

    @property
    def asking(self) -> dict[str, Any]:
        """Its labels without the model. Models are compared only where these agree."""
        return {name: label for name, label in self.labels.items() if name != "model"}


def predictions(answers: pd.DataFrame, conditions: list[str], cells: Cells) -> list[Prediction]:
    """A prediction for each model, way of asking and use of a population's name that scores in any cell."""
    labels = ["model", *conditions, "named"]
    table, shares = pooled(
        answers.assign(named=answers["population"] != ""), [*labels, "population", "item"], cells.grid
    )
    found = []
    for names, own in table.groupby(labels, sort=False):
        keys = ["item", "population"] if names[-1] else ["item"]
        rows = pd.MultiIndex.from_frame(own[keys]).get_indexer(pd.MultiIndex.from_frame(cells.table[keys]))
        at, answered = np.flatnonzero(rows >= 0), shares[own.index]
        scores = np.full((len(cells), len(METRICS)), np.nan)
        scores[at] = cells.measures(answered[rows[at]], at)
        if np.isfinite(scores).any():
            own_labels = dict(zip(labels, names, strict=True))
            found.append(Prediction(own_labels, at, rows[at], answered, own["draws"].to_numpy(), scores))
    return found


def cell_table(predicted: list[Prediction], cells: Cells) -> pd.DataFrame:
    """`alignment_cells`. The distributions are over all options; the measures say which of them count."""
    sizes, tables = cells.grid.sizes[cells.items], []
    people = as_cells(cells.given, sizes)
    for each in predicted:
        scored = np.isfinite(each.similarity[each.at])
        at, rows = each.at[scored], each.rows[scored]
        used, first, position = np.unique(rows, return_index=True, return_inverse=True)
        own = {name: cells.table[name].array.take(at) for name in ("population", "item")}
        own |= dict(zip(METRICS, each.scores[at].T, strict=True))
        own |= {
            "model_off_scale": cells.off_scale(each.answered[rows], at),
            "people_off_scale": cells.off_scale(cells.given[at], at),
            "model_distribution": as_cells(each.answered[used], sizes[at[first]]).take(position),
            "people_distribution": people.take(at),
        }
        tables.append(pd.DataFrame(each.labels | own))
    return pd.concat(tables, ignore_index=True)
