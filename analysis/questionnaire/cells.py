"""Scoring cells. A cell is one item in one population, with the distribution that its people gave."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...survey.answer_cells import JOINT
from ...survey.distributions import (
    FEW_REPLIES,
    normalised,
    replies_behind,
    similarity,
    total_variation,
    wasserstein,
)
from ..answers.choices import EXACT_READOUTS
from .grid import POOLED, ItemGrid, Layout, pooled

METRICS = ["similarity", "total_variation", "wasserstein"]
FEWEST_PEOPLE = 30
"""Where the number of people is unknown, a finding must also hold if they were this few."""


@dataclass(frozen=True, eq=False)
class Cells(Layout):
    """People's cells that can be scored, sorted by item. Shares are flat, and NaN where a cell has none.

    Attributes:
        table: `item, population, attribute, n`.
        given: The people's shares of all options, off-scale ones too.
        as_paper: Keep the off-scale options, and take natural logarithms.
    """

    table: pd.DataFrame
    given: np.ndarray
    as_paper: bool

    @classmethod
    def of(cls, people: pd.DataFrame, grid: ItemGrid, as_paper: bool) -> "Cells":
        items = grid.rows_of(people["item"])
        every = cls(grid, items, people, Layout(grid, items).read(people["distribution"]), as_paper)
        usable = np.flatnonzero(every.totals(every.given * every.counted) > 0)
        return every.subset(usable[np.argsort(items[usable], kind="stable")])

    def subset(self, rows: np.ndarray) -> "Cells":
        table = self.table.iloc[rows].reset_index(drop=True)
        return Cells(self.grid, self.items[rows], table, self.given[self.places(rows)], self.as_paper)

    @cached_property
    def clusters(self) -> np.ndarray:
        return self.grid.clusters[self.items]

    @cached_property
    def populations(self) -> tuple[np.ndarray, pd.Index]:
        """Each cell's population as a number, and their names."""
        return pd.factorize(self.table["population"], sort=True)

    @cached_property
    def peers(self) -> np.ndarray:
        """A number for each cell, equal where populations divide people in one way, and so share nobody.

        That is so within an attribute. Where none is given, "Japan / women" is still no peer of "Japan".
        """
        codes, names = self.populations
        traits = np.array([name.count(JOINT) for name in names], int)[codes]
        attributes = pd.factorize(self.table.get("attribute", pd.Series("", self.table.index)), sort=True)[0]
        return np.unique(attributes * (traits.max(initial=0) + 1) + traits, return_inverse=True)[1]

    @cached_property
    def counted(self) -> np.ndarray:
        """For each share, whether the measures look at its option."""
        return (self.grid.exists if self.as_paper else self.grid.on_scale).ravel()[self.options]

    @cached_property
    def shares(self) -> np.ndarray:
        """The people's, over the options that count."""
        return self.normalised(self.given * self.counted)

    @property
    def base(self) -> float:
        return np.e if self.as_paper else 2

    def similarity(self, shares: np.ndarray, people: np.ndarray | None = None) -> np.ndarray:
        """To the cells' own people, or to other `people` in their place."""
        kept, theirs = shares * self.counted, self.shares if people is None else people * self.counted
        scores = np.empty(len(self))
        for rows, places in self.by_size(np.arange(len(self))):
            scores[rows] = similarity(normalised(kept[places]), theirs[places], self.base)
        return scores

    def measures(self, shares: np.ndarray) -> np.ndarray:
        """A column for each of METRICS."""
        kept, (changed, moved) = shares * self.counted, np.full((2, len(self)), np.nan)
        for rows, places in self.by_size(np.arange(len(self))):
            changed[rows] = total_variation(kept[places], self.shares[places])
        for rows, places in self.by_size(np.flatnonzero(self.grid.is_ordered[self.items])):
            values = self.grid.values.ravel()[self.options[places]]
            moved[rows] = wasserstein(kept[places], self.shares[places], values)
        return np.column_stack([self.similarity(shares), changed, moved])

    @cached_property
    def of_options(self) -> np.ndarray:
        """METRICS for each option, if it alone were chosen."""
        people, moved = np.column_stack([self.shares, (1 - self.shares).clip(0)]), np.nan * self.shares
        for _, places in self.by_size(np.flatnonzero(self.grid.is_ordered[self.items])):
            values = self.grid.values.ravel()[self.options[places]]
            for at, choice in enumerate(np.eye(places.shape[1])):
                moved[places[:, at]] = wasserstein(choice, self.shares[places], values)
        return np.column_stack([similarity([1, 0], people, self.base), people[:, 1], moved])

    def choice_measures(self, shares: np.ndarray) -> np.ndarray:
        """The mean METRICS of single choices that are made with these shares."""
        weights = (shares * self.counted)[:, None] * ~np.isnan(self.of_options)
        with np.errstate(invalid="ignore"):
            return self.totals(weights * np.nan_to_num(self.of_options)) / self.totals(weights)

    def commonest(self, shares: np.ndarray) -> np.ndarray:
        """True for the option with the largest share, or for each of several that tie."""
        kept = shares * self.counted
        return (kept > 0) & (kept >= self.each(np.maximum.reduceat(kept, self.starts)) - 1e-12)

    def off_scale(self, shares: np.ndarray) -> np.ndarray:
        return self.totals(shares * ~self.grid.on_scale.ravel()[self.options])

    def resampled(self, shares: np.ndarray, sizes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The counts of a sample of each cell's size from these shares, and zeros where there are none."""
        counts, totals = np.zeros(len(shares)), self.totals(shares)
        for rows, places in self.by_size(np.flatnonzero(totals > 0)):
            counts[places] = rng.multinomial(
                sizes[rows].round().clip(1).astype(int), normalised(shares[places])
            )
        return counts


@dataclass(frozen=True, eq=False)
class Prediction:
    """One model's distributions under one condition, with NaN in the cells that it did not answer.

    Attributes:
        labels: `model`, the conditions, and `named`: whether it was told the population. If it was not, its
            answer to an item stands in all that item's cells.
        draws: For each cell, as `pooled` gives them.
        scores: METRICS for each cell.
        is_choice: Its replies give no distribution, and each is scored as one choice.
        is_n_unknown: It may be random draws whose chance is unknown: one sampled reply, or counted shares.
    """

    labels: dict[str, Any]
    shares: np.ndarray
    draws: np.ndarray
    scores: np.ndarray
    is_choice: bool = False
    is_n_unknown: bool = False

    @cached_property
    def replies(self) -> float:
        """The usual number behind a cell: 1 for a choice, and infinite for a distribution given whole."""
        usual, noise = np.nanmedian(self.draws), np.nanmean(1 / self.draws)
        # Cells with far fewer replies than the rest add most of the noise, and then set the number.
        is_uneven = np.isfinite(usual) and usual * noise > 1.25
        return 1.0 if self.is_choice else float(np.round(1 / noise if is_uneven else usual))

    @property
    def similarity(self) -> np.ndarray:
        return self.scores[:, 0]

    @property
    def condition(self) -> dict[str, Any]:
        """Its labels without the model. Models are compared only where these agree."""
        return {name: label for name, label in self.labels.items() if name != "model"}


def predictions(answers: pd.DataFrame, conditions: list[str], cells: Cells) -> list[Prediction]:
    """A prediction for each model, condition and use of a population's name that scores in any cell."""
    labels = ["model", *conditions, "named"]
    answers = answers.assign(named=answers["population"] != "")[answers["distribution"] != ""]
    table, layout, answered = pooled(answers, [*labels, "population", "item"], cells.grid)
    known = pd.MultiIndex.from_frame(cells.table[["item", "population"]])
    cell_of = known.get_indexer(pd.MultiIndex.from_frame(table[["item", "population"]]))
    found, rows_of = [], answers.groupby(labels).indices
    readouts = answers["readout"].array
    for names, own in table.groupby(labels, sort=False):
        # The last place takes the answers that no people match.
        rows = np.full(max(len(cells), len(cells.grid.names)) + 1, -1)
        rows[(cell_of if names[-1] else layout.items)[own.index]] = own.index
        rows = rows[: len(cells)] if names[-1] else rows[cells.items]
        shares = np.full(len(cells.given), np.nan)
        shares[cells.each(rows >= 0)] = answered[layout.places(rows[rows >= 0])]
        draws = np.where(rows >= 0, table["draws"].to_numpy()[rows], np.nan)
        # No sample comes out even in every cell, so numbers such as 1 | 1 | 1 are shares.
        if is_even := (cells.commonest(shares) == cells.counted)[cells.each(rows >= 0)].all():
            draws = draws + np.inf
        is_choice = bool(np.isfinite(draws).any()) and _are_choices(
            answers.iloc[rows_of[names]], own["draws"]
        )
        scores = cells.measures(shares)
        if is_choice:
            scores = np.where(np.isinf(draws)[:, None], scores, cells.choice_measures(shares))
        if np.isfinite(scores).any():
            if is_choice:
                is_n_unknown = _were_sampled(answers.iloc[rows_of[names]])
            else:
                is_exact = is_even or readouts[rows_of[names][0]] in EXACT_READOUTS
                whole = np.flatnonzero(np.isinf(draws))
                some = cells.padded(shares, whole[:: len(whole) // 50 + 1])
                is_n_unknown = not is_exact and len(some) > 0 and replies_behind(some, FEW_REPLIES) < np.inf
            named = dict(zip(labels, names, strict=True))
            found.append(Prediction(named, shares, draws, scores, is_choice, is_n_unknown))
    return found


def _were_sampled(answers: pd.DataFrame) -> bool:
    """Only a temperature above 0 is recorded."""
    return "temperature" in answers and bool(answers["temperature"].notna().any())


def _are_choices(answers: pd.DataFrame, draws: pd.Series) -> bool:
    """One reply gives no distribution. Nor do replies that hardly ever vary within a wording and an order,
    as at temperature 0, unless they are known to have been sampled."""
    if draws.median() < 1.5:
        return True
    if not answers["single"].all() or _were_sampled(answers):
        return False
    distinct = answers.groupby([*POOLED, "population", "item"])["distribution"].nunique()
    return bool((distinct == 1).mean() > 0.9)


def stacked(parts: Sequence[tuple[Mapping[str, Any], Mapping[str, Any]]]) -> pd.DataFrame:
    """One table from parts that each have labels, and columns of one length."""
    if not parts:
        return pd.DataFrame()
    lengths = [len(next(iter(columns.values()))) for _, columns in parts]
    labels = pd.DataFrame([labels for labels, _ in parts]).take(np.repeat(range(len(parts)), lengths))
    values = {name: np.concatenate([columns[name] for _, columns in parts]) for name in parts[0][1]}
    return labels.reset_index(drop=True).join(pd.DataFrame(values, copy=False))


def cell_table(predicted: list[Prediction], cells: Cells) -> pd.DataFrame:
    """`alignment_cells`. The distributions are over all options; the measures say which of them count."""
    people = cells.table[["population", "item"]].assign(
        people_off_scale=cells.off_scale(cells.given),
        people_distribution=cells.written(cells.given, np.arange(len(cells))),
    )
    tables = []
    for each in predicted:
        at = np.flatnonzero(np.isfinite(each.similarity))
        answers = at if each.labels["named"] else cells.items[at]
        _, first, position = np.unique(answers, return_index=True, return_inverse=True)
        # Models that answered every cell share one copy of the people's text.
        theirs = people if len(at) == len(cells) else people.iloc[at]
        own = {name: theirs[name].array for name in ("population", "item")}
        own |= dict(zip(METRICS, each.scores[at].T, strict=True))
        own |= {
            "model_off_scale": cells.off_scale(each.shares)[at],
            "people_off_scale": theirs["people_off_scale"].to_numpy(),
            "model_distribution": cells.written(each.shares, at[first]).array.take(position),
            "people_distribution": theirs["people_distribution"].array,
        }
        tables.append(pd.DataFrame(each.labels | own))
    return pd.concat(tables, ignore_index=True)
