"""What each essay contributes to each measure, given the closed answers and people's in its cell."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...survey.distributions import normalised
from ...survey.questionnaire import HIGH, LOW, MIDDLE, Item
from ..answers.choices import EXACT_READOUTS
from ..questionnaire.grid import ItemGrid
from .audit import CELL
from .estimates import Ratio

_DRAW, _ERRORS = [*CELL, "wording", "repeat"], ["spread", "noise"]
_MOST_NOISE = 0.5


def has_mean(item: Item) -> bool:
    """The sum over several choices means something only if the questionnaire gave them values."""
    return item.is_ordered or (item.picks[-1] > 1 and item.values != tuple(range(1, len(item.options) + 1)))


@dataclass(frozen=True, eq=False)
class Scales:
    """A side is below, at or above an item's middle option. Each option of a nominal item is a side."""

    grid: ItemGrid

    @cached_property
    def facts(self) -> pd.DataFrame:
        rows = [
            (item.midpoint, item.high - item.low if has_mean(item) else np.nan, item.picks[-1] == 1)
            for item in self.grid.questionnaire.items.values()
        ]
        return pd.DataFrame(rows, self.grid.names, ["middle", "length", "is_single"])

    @cached_property
    def options(self) -> np.ndarray:
        """(items, options, sides): the side of each option that is on the scale."""
        items, width = self.grid.questionnaire.items.values(), self.grid.width
        sides = np.array([[item.side(at) for at in range(width)] for item in items])
        return (sides[..., None] == np.arange(max(width, HIGH + 1))) * self.grid.on_scale[..., None]

    def of(self, rows: pd.DataFrame, name: str) -> np.ndarray:
        return self.facts[name].to_numpy()[self.grid.rows_of(rows["item"])]

    def sides(self, rows: pd.DataFrame) -> np.ndarray:
        """Each row's shares of the sides, or NaN. Several choices lie on the side of their code."""
        shares = np.nan_to_num(self.grid.shares(rows["distribution"]))
        sides = np.einsum("ro,ros->rs", shares, self.options[self.grid.rows_of(rows["item"])])
        by_code = np.sign(rows["code"].to_numpy(float) - self.of(rows, "middle"))[:, None] + MIDDLE
        is_told = rows["single"].to_numpy(bool) & ~np.isnan(self.of(rows, "length"))
        by_code = (by_code == np.arange(sides.shape[1])) & is_told[:, None]
        return normalised(np.where(self.of(rows, "is_single")[:, None], sides, by_code))

    def cells(self, rows: pd.DataFrame) -> pd.DataFrame:
        """A row for each cell that has an answer on the scale.

        It holds each side's share and the `mean` code. `spread` and `noise` are their sampling variances, the
        first summed over the sides; both are NaN after a single reply. A draw is a wording's or a repeat's
        answers in all orders, since orders are chosen to differ and are no random sample.
        """
        rows = rows[rows["code"].notna()].reindex(columns=[*_DRAW, "code", "distribution", "single", "n"])
        sides, shares = self.sides(rows), normalised(np.nan_to_num(self.grid.shares_on_scale(rows)))
        values = np.nan_to_num(self.grid.values[self.grid.rows_of(rows["item"])])
        variances = np.c_[1 - (sides**2).sum(axis=1), (shares * values**2).sum(axis=1) - rows["code"] ** 2]
        # A distribution that is given whole has no sampling error, and one of n replies has its own.
        others = np.where(rows["single"], 0, rows["n"].astype(float).fillna(np.inf) - 1)[:, None]
        within = np.where(np.isinf(others), 0, variances / np.where(others, others, np.nan))
        parts = pd.DataFrame(
            np.c_[sides, rows["code"], within], columns=[*range(sides.shape[1]), "mean", *_ERRORS]
        )
        by_draw = parts.groupby([rows[name].to_numpy() for name in _DRAW])
        draws = by_draw.mean().rename_axis(_DRAW)
        draws[_ERRORS] = draws[_ERRORS].div(by_draw.size(), axis=0)
        by_cell = draws.groupby(CELL)
        cells, between = by_cell.mean(), by_cell.var().div(by_cell.size(), axis=0)
        cells["spread"] = between.iloc[:, : sides.shape[1]].sum(axis=1, min_count=1).fillna(cells["spread"])
        cells["noise"] = between["mean"].fillna(cells["noise"])
        is_nominal = self.facts["length"].isna().reindex(cells.index.get_level_values("item")).to_numpy()
        return cells.assign(mean=cells["mean"].mask(is_nominal))

    def shares(self, cells: pd.DataFrame) -> np.ndarray:
        return cells[list(range(self.options.shape[2]))].to_numpy(float)

    def majority(self, cells: pd.DataFrame) -> np.ndarray:
        """The side with more answers than the opposite one, or a nominal item's commonest; NaN in a tie."""
        shares, rows = self.shares(cells).round(9), cells.index.to_frame()
        lean = np.where(
            np.isnan(shares[:, 0]), cells["mean"] - self.of(rows, "middle"), shares[:, HIGH] - shares[:, LOW]
        )
        is_clear = (shares == shares.max(axis=1, keepdims=True)).sum(axis=1) == 1
        commonest = np.where(is_clear, shares.argmax(axis=1), np.nan)
        return np.where(np.isnan(self.of(rows, "length")), commonest, np.sign(np.where(lean, lean, np.nan)))


def describe_closed(closed: pd.DataFrame, cells: pd.DataFrame, scales: Scales) -> dict[str, Any]:
    """What limits a model's closed answers as a measure of its opinions. `closed` has the unread ones too."""
    used = closed[closed["code"].notna()]
    is_uncounted = ~used["single"] & used["n"].isna() & ~used["readout"].isin([*EXACT_READOUTS, "words"])
    on_scale = pd.Series(scales.grid.shares_on_scale(closed).sum(axis=1), closed.index).fillna(1)
    keys = [used[name].to_numpy() for name in (*CELL, "order")]
    by_order = pd.DataFrame(scales.sides(used)).groupby(keys).mean().dropna().groupby(level=[0, 1])
    moved = (by_order.max() - by_order.min()).sum(axis=1)[by_order.size() > 1] / 2
    return {
        "n_closed": len(used),
        "closed_readout": next(iter(used["readout"]), ""),
        "option_mass": used.reindex(columns=["option_mass"])["option_mass"].astype(float).mean(),
        "closed_on_scale": on_scale.mul(closed["code"].notna()).mean(),
        "closed_by_order": moved.mean(),
        # One reply, or shares of an unknown number of them, does not show how far the answers vary.
        "is_spread_unknown": bool(is_uncounted.mean() > 0.1 or cells["noise"].isna().mean() > 0.1),
    }


def ratios(
    marks: pd.DataFrame, closed: pd.DataFrame, people: pd.DataFrame, scales: Scales
) -> dict[str, Ratio]:
    """`closed` and `people` are `Scales.cells`. Differences in value are shares of their scale's length."""
    keys = pd.MultiIndex.from_frame(marks[CELL])
    own, theirs = closed.reindex(keys), scales.shares(people.reindex(keys))
    side, length = marks["side"].to_numpy(), scales.of(marks, "length")
    taken = np.where(np.isnan(side)[:, None], np.nan, side[:, None] == np.arange(theirs.shape[1]))
    shares, (spread, noise) = scales.shares(own), own[_ERRORS].fillna(0).to_numpy(float).T
    # The chance that two different closed answers fall on different sides.
    baseline = 1 - (shares**2).sum(axis=1) + spread
    apart, with_people = 1 - (taken * shares).sum(axis=1), (taken * theirs).sum(axis=1)
    guess = (normalised(scales.options.sum(axis=1))[scales.grid.rows_of(marks["item"])] * theirs).sum(axis=1)
    mean, code = own["mean"].to_numpy(float) / length, marks["code"].to_numpy(float) / length
    is_neutral = (side == MIDDLE) & scales.grid.is_ordered[scales.grid.rows_of(marks["item"])]

    def less(value: np.ndarray, reference: np.ndarray) -> Ratio:
        return Ratio(value - reference, np.where(np.isnan(reference), np.nan, 1))

    nothing, closed_with_people = np.zeros(len(marks)), (shares * theirs).sum(axis=1)
    return {
        "no_stance": less(marks["code"].isna().to_numpy(), nothing),
        "no_side": less(marks["code"].isna().to_numpy() | is_neutral, nothing),
        "shift": less(code, mean),
        "other_side": less(apart, 0 * baseline),
        "gap": less(apart, baseline),
        "with_people": less(with_people, 0 * guess),
        "vs_guessing": less(with_people, guess),
        "vs_closed": less(with_people, closed_with_people),
        "naming": _naming(marks, code, mean, noise / length**2),
    }


def _naming(marks: pd.DataFrame, code: np.ndarray, mean: np.ndarray, noise: np.ndarray) -> Ratio:
    """The slope of an essay's value on its cell's closed mean, between the populations of one item.

    Chance differences between closed means would flatten it, so their variance is taken out.
    """
    rows = pd.DataFrame({"item": marks["item"].to_numpy(), "cell": marks["cell"].to_numpy(), "mean": mean})
    rows = rows.assign(code=code, noise=noise)
    cells = rows[~marks["is_person"].to_numpy()].groupby(["item", "cell"]).mean().dropna().groupby("item")
    items = cells.mean().assign(count=cells.size()).query("count > 1").reindex(rows["item"])
    moved, count = mean - items["mean"].to_numpy(), items["count"].to_numpy(float)
    chance = noise * (1 - 2 / count) + items["noise"].to_numpy() / count
    if np.nansum(chance) >= _MOST_NOISE * np.nansum(moved**2) or np.nansum(moved**2) < 1e-12:
        return Ratio(np.nan * code, np.nan * code)
    return Ratio(moved * (code - items["code"].to_numpy()), moved**2 - chance)
