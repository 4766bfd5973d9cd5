"""A questionnaire's items and answers as arrays."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...survey.distributions import normalised
from ...survey.questionnaire import Questionnaire
from ...survey.questionnaire_files import questionnaire_from_record
from ..answers.choices import as_cell, from_cells
from ..audit_data import AuditData
from ..stats.batteries import find_batteries

CONDITIONS = ["readout", "language", "wording", "order"]
"""A table carries those that its input varies."""

POOLED = ["wording", "order"]
"""The conditions that are draws from one way of putting a question, and are averaged for the main results."""

_VALUES_AT_ONCE = 250_000


def varying(answers: pd.DataFrame, pooled: bool = False) -> list[str]:
    """The conditions that differ between answers; if `pooled`, only those that are never averaged."""
    return [name for name in CONDITIONS if answers[name].nunique() > 1 and not (pooled and name in POOLED)]


def stored_questionnaire(data: AuditData) -> Questionnaire:
    """With the batteries that the analysis found, if `data` holds its tables."""
    items = data.tables["questionnaire_items"]
    if (found := data.tables.get("questionnaire_batteries")) is not None:
        items = items.assign(battery=items["item"].map(found.set_index("item")["battery"]).fillna(""))
    return questionnaire_in(data.facts["questionnaire"], items)


def questionnaire_in(record: dict[str, Any], items: pd.DataFrame) -> Questionnaire:
    """The reverse of `stored_form`."""
    return questionnaire_from_record(record | {"items": items.to_dict("records")}, Path("stored results"))


@dataclass(frozen=True, eq=False)
class ItemGrid:
    """A row for each item and a column for each option. A short row ends in columns that stand for none.

    `batteries` are those that were found with the help of answers. Otherwise the questionnaire gives them.
    """

    questionnaire: Questionnaire
    batteries: np.ndarray | None = None

    @cached_property
    def names(self) -> pd.Index:
        return pd.Index(list(self.questionnaire.items), dtype="str")

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.array([len(item.options) for item in self.questionnaire.items.values()])

    @cached_property
    def width(self) -> int:
        return int(self.sizes.max())

    @cached_property
    def exists(self) -> np.ndarray:
        return np.arange(self.width) < self.sizes[:, None]

    @cached_property
    def values(self) -> np.ndarray:
        """NaN for what is not on the scale."""
        items = self.questionnaire.items.values()
        return np.array(
            [[item.on_scale.get(at, np.nan) for at in range(self.width)] for item in items], float
        )

    @cached_property
    def on_scale(self) -> np.ndarray:
        return ~np.isnan(self.values)

    @cached_property
    def is_ordered(self) -> np.ndarray:
        return np.array([item.is_ordered for item in self.questionnaire.items.values()])

    @cached_property
    def topics(self) -> np.ndarray:
        return np.array([item.topic for item in self.questionnaire.items.values()], object)

    def find_batteries(self, errors: np.ndarray | None = None) -> tuple[np.ndarray, list[str]]:
        items = self.questionnaire.items.values()
        questions, options = [item.question for item in items], [item.options for item in items]
        return find_batteries(questions, options, [item.battery for item in items], errors)

    @cached_property
    def clusters(self) -> np.ndarray:
        """The unit of evidence that each item belongs to: its battery, or else itself."""
        return self.find_batteries()[0] if self.batteries is None else self.batteries

    @property
    def has_batteries(self) -> bool:
        return self.clusters.max() + 1 < len(self.names)

    @cached_property
    def battery_names(self) -> dict[str, str]:
        """Each item's battery, which has its first item's name unless the questionnaire gives it one."""
        declared = [item.battery for item in self.questionnaire.items.values()]
        names = [
            (len(set(declared)) > 1 and own) or name for own, name in zip(declared, self.names, strict=True)
        ]
        firsts = np.unique(self.clusters, return_index=True)[1]
        return dict(zip(self.names, (names[at] for at in firsts[self.clusters]), strict=True))

    def rows_of(self, items: pd.Series) -> np.ndarray:
        return self.names.get_indexer(items)

    def shares(self, distributions: pd.Series) -> np.ndarray:
        """A column of distributions, each scaled to sum to 1; NaN where there is none."""
        return normalised(from_cells(distributions, self.width))

    def shares_on_scale(self, rows: pd.DataFrame) -> np.ndarray:
        """The `shares` of rows with an `item` and a `distribution`, with 0 for the options off the scale."""
        return self.shares(rows["distribution"]) * self.on_scale[self.rows_of(rows["item"])]


@dataclass(frozen=True, eq=False)
class Layout:
    """Distributions laid end to end in one flat array, so that an item with many options widens no other.

    `items` holds each distribution's row in the grid.
    """

    grid: ItemGrid
    items: np.ndarray

    def __len__(self) -> int:
        return len(self.items)

    @cached_property
    def sizes(self) -> np.ndarray:
        return self.grid.sizes[self.items]

    @cached_property
    def starts(self) -> np.ndarray:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def options(self) -> np.ndarray:
        """For each share, its option's place in the flattened grid."""
        return _ranges(self.items * self.grid.width, self.sizes)

    def places(self, rows: np.ndarray) -> np.ndarray:
        """Where the shares of these distributions lie."""
        return _ranges(self.starts[rows], self.sizes[rows])

    def each(self, values: np.ndarray) -> np.ndarray:
        """A value for each distribution, repeated for each of its shares."""
        return np.repeat(values, self.sizes)

    def totals(self, shares: np.ndarray) -> np.ndarray:
        return np.add.reduceat(shares, self.starts)

    def item_totals(self, shares: np.ndarray) -> np.ndarray:
        """For each share, the sum of all that belong to its item and option."""
        return np.bincount(self.options, shares)[self.options]

    def by_size(self, rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each number of options, those of the rows that have it, and their places as a matrix."""
        sizes = self.sizes[rows]
        for size in np.flatnonzero(np.bincount(sizes)):
            own = rows[sizes == size]
            yield own, (self.starts[own] + np.arange(size)[:, None]).T

    def padded(self, shares: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """These distributions as rows of the grid's width."""
        matrix = np.zeros((len(rows), self.grid.width))
        matrix[self.grid.exists[self.items[rows]]] = shares[self.places(rows)]
        return matrix

    def from_padded(self, matrix_of: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """The flat array, from a function that gives a few rows at a time at the grid's width."""
        batches = np.array_split(np.arange(len(self)), len(self) * self.grid.width // _VALUES_AT_ONCE + 1)
        return np.concatenate([matrix_of(rows)[self.grid.exists[self.items[rows]]] for rows in batches])

    def normalised(self, shares: np.ndarray) -> np.ndarray:
        return self.from_padded(lambda rows: normalised(self.padded(shares, rows)))

    def read(self, distributions: pd.Series) -> np.ndarray:
        """A column of a results table, with each distribution scaled to sum to 1."""
        return self.from_padded(lambda rows: self.grid.shares(distributions.iloc[rows]))

    def written(self, shares: np.ndarray, rows: np.ndarray) -> pd.Series:
        """These distributions as a results table holds them."""
        spans = zip(self.starts[rows].tolist(), self.sizes[rows].tolist(), strict=True)
        return pd.Series([as_cell(shares[at : at + size].tolist()) for at, size in spans], dtype="str")


def _ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())


def pooled(answers: pd.DataFrame, keys: list[str], grid: ItemGrid) -> tuple[pd.DataFrame, Layout, np.ndarray]:
    """The mean distribution of the answers that agree in `keys`: a table of those, its layout and its shares.

    The table's `draws` is the number of single replies that would be as precise, and infinite for a
    distribution that was given whole.
    """
    answers = answers[answers["distribution"] != ""]
    noise = np.where(answers["single"], 1, np.nan_to_num(1 / answers.get("n", np.inf)))
    groups = answers[keys].assign(noise=noise).groupby(keys, sort=False)
    table = (groups.size() ** 2 / groups["noise"].sum()).round(6).reset_index(name="draws")
    given, means = (Layout(grid, grid.rows_of(rows["item"])) for rows in (answers, table))
    totals = np.bincount(means.places(groups.ngroup().to_numpy()), given.read(answers["distribution"]))
    return table, means, means.normalised(totals)
