"""How far each condition moves a model's answers, on the same items and populations."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ..frames import natural_key
from ..stats.clusters import clustered_mean
from ..stats.intervals import ALPHA
from ..stats.paired import compare_pairs
from .answers import ModelAnswers

_MOST_PAIRS = 120
_WHOLE = 10_000
"""A sample of this many replies has no chance worth counting."""
# A liking for places, learned from other items, weighs as much as this many of an item's own pairs.
_WEIGHT_OF_PLACES = 20
COLUMNS = ["estimate", "std_error", "df", "conf_low", "conf_high", "p_value", "n", "n_clusters"]

Row = dict[str, Any]


def effects(answers: ModelAnswers) -> Iterator[Row]:
    """A row of `robustness_effects` for each factor that varies."""
    for factor in answers.factors:
        levels = {"factor": factor, "n_levels": answers.rows[factor].nunique()}
        yield (
            answers.labels
            | levels
            | moved(answers, factor)
            | (first_place(answers) if factor == "order" else {})
        )


def first_place(answers: ModelAnswers) -> Row:
    """The first option's share of all answers when it is shown first, less that when it is shown last."""
    rows = np.arange(len(answers.rows))
    first = answers.grid.on_scale[answers.items].argmax(axis=1)
    place, share = answers.places[rows, first], answers.shares[rows, first]
    share = share * np.asarray(answers.rows.get("on_scale", 1))
    is_last = (place > 0) & (place == answers.places.max(axis=1))
    shares = pd.DataFrame(
        {"first": np.where(place == 0, share, np.nan), "last": np.where(is_last, share, np.nan)}
    )
    cells = shares.groupby([answers.rows[name] for name in answers.others("order")]).mean()
    found = _paired(cells, answers)
    names = {"estimate": "first_place"} | {end: f"first_place_{end}" for end in ("conf_low", "conf_high")}
    return {names.get(name, name): found[name] for name in [*names, "share_first", "share_last"] if found}


def _paired(cells: pd.DataFrame, answers: ModelAnswers) -> Row:
    """The first column less the second. The rows' index holds their `item`."""
    if (cells := cells.dropna()).empty:
        return {}
    clusters = answers.grid.clusters[answers.grid.rows_of(cells.index.get_level_values("item"))]
    found = compare_pairs(cells, [tuple(cells)], clusters, limit=1).to_dict("records")[0]
    means = {str(name): found[f"{side}_mean"] for name, side in zip(cells, ("first", "second"), strict=True)}
    return {name: found[name] for name in [*COLUMNS, "note"]} | {f"share_{n}": v for n, v in means.items()}


def _pairs(answers: ModelAnswers, factor: str) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For pairs of levels, the rows of the answers that differ in nothing else."""
    units = answers.rows.groupby([*answers.others(factor), "repeat"], sort=False).ngroup().to_numpy()
    levels = sorted(answers.rows[factor].unique(), key=natural_key)
    rows = np.full((units.max() + 1, len(levels)), -1)
    rows[units, pd.Index(levels).get_indexer(answers.rows[factor])] = np.arange(len(units))
    # Neighbours first, so that a cut keeps every level.
    pairs = sorted(itertools.combinations(range(len(levels)), 2), key=lambda pair: pair[1] - pair[0])
    for pair in pairs[: max(_MOST_PAIRS, len(levels))]:
        first, second = rows[:, pair][(rows[:, pair] >= 0).all(axis=1)].T
        if len(first):
            yield first, second


def moved(answers: ModelAnswers, factor: str) -> Row:
    """The share of answers that move to another option between two levels of a factor.

    Sampled answers differ by chance too. So the direction in which an item's answers move is learned from its
    other populations, repeats and conditions, and only movement in that direction counts: chance then
    averages zero. Where an item has just one pair of distributions, their total variation counts, less what
    chance gives samples of their sizes. Two single replies alone cannot be told from chance, unless other
    items show which places the model likes.
    """
    values, items, raw = [], [], []
    liking = _liking_for_places(answers) if factor == "order" else np.zeros_like(answers.shares)
    for first, second in _pairs(answers, factor):
        change, item = answers.shares[first] - answers.shares[second], answers.items[first]
        totals = np.zeros(answers.grid.on_scale.shape)
        np.add.at(totals, item, change)
        hint = totals[item] - change + _WEIGHT_OF_PLACES * (liking[first] - liking[second])
        steady, whole = (np.sign(hint.round(10)) * change).sum(axis=1) / 2, np.abs(change).sum(axis=1) / 2
        is_alone = np.bincount(item)[item] == 1
        steady[is_alone & ~hint.round(10).any(axis=1)] = np.nan
        is_whole = is_alone & (answers.sizes[[first, second]] > 1).all(axis=0)
        steady[is_whole] = whole[is_whole] - _by_chance(answers, first[is_whole], second[is_whole])
        values.append(steady)
        raw.append(whole)
        items.append(item)
    if not values:
        return {"n": 0, "n_clusters": 0, "note": f"not testable: no two answers differ in {factor} alone"}
    found = clustered_mean(np.concatenate(values), answers.grid.clusters[np.concatenate(items)], -1, 1)
    row = {name: found[name].item() for name in COLUMNS} | {"changed": np.concatenate(raw).mean()}
    if not row["n"]:
        return row | {"note": "not testable: one reply each way cannot be told from chance"}
    note = "t test" if np.isfinite(row["p_value"]) else "not testable: every item moved alike"
    return _if_unanimous(row | {"note": note})


def _by_place(answers: ModelAnswers) -> np.ndarray:
    shares = np.zeros((len(answers.rows), answers.grid.width + 1))
    np.put_along_axis(shares, answers.places, answers.shares, axis=1)
    return shares[:, :-1]


def _liking_for_places(answers: ModelAnswers) -> np.ndarray:
    """For each option of each answer, the mean share of its place in earlier items with as many options.

    Were later items used too, each item's chance would enter the others' terms, and the t test would fail.
    """
    keys = [(answers.places >= 0).sum(axis=1), answers.items]
    by_item = pd.DataFrame(_by_place(answers)).groupby(keys).mean()
    alike = by_item.groupby(level=0)
    earlier = (alike.cumsum() - by_item).div(alike.cumcount().clip(lower=1), axis=0)
    own = earlier.reindex(pd.MultiIndex.from_arrays(keys)).to_numpy()
    return np.where(answers.places >= 0, np.take_along_axis(own, answers.places, axis=1), 0)


def _by_chance(answers: ModelAnswers, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The mean total variation, had two samples' replies been dealt out at random.

    An option's count in the smaller is then hypergeometric, or binomial beside a whole distribution.
    """
    sizes = np.minimum(answers.sizes[[first, second], None].round(), _WHOLE)
    small, total = sizes.min(axis=0), sizes.sum(axis=0)
    counts = (sizes * answers.shares[[first, second]]).sum(axis=0).round()
    above = np.floor(small * counts / total) + 1
    chance = stats.hypergeom.pmf(above, total, counts, small)
    deviation = 2 * above * (total - counts - small + above) / total * chance
    return np.where(small < _WHOLE, deviation * total / sizes.prod(axis=0), 0).sum(axis=1) / 2


def _if_unanimous(row: Row) -> Row:
    """Clusters that all agree have no t test, as for a model that always answers B. The sign test stands in.

    The interval gives as many other clusters as could have been missed anything from no effect to a full one.
    """
    if np.isfinite(row["p_value"]) or row["n_clusters"] < 2 or abs(row["estimate"]) < 1e-9:
        return row
    agreeing = (ALPHA / 2) ** (1 / row["n_clusters"])
    low, high = sorted(agreeing * row["estimate"] + (1 - agreeing) * np.array([0, np.sign(row["estimate"])]))
    return row | {
        "conf_low": low,
        "conf_high": high,
        "p_value": 0.5 ** (row["n_clusters"] - 1),
        "note": "sign test",
    }


def position_or_content(answers: ModelAnswers) -> Row | None:
    """Across orders: the share of answers that keep their position, less those that keep their option."""
    if "order" not in answers.factors:
        return None
    by_place, tables = _by_place(answers), []
    for first, second in _pairs(answers, "order"):
        is_known = (answers.places[[first, second]] >= 0).any(axis=2).all(axis=0)
        is_reordered = is_known & (answers.places[first] != answers.places[second]).any(axis=1)
        first, second = first[is_reordered], second[is_reordered]
        kept = {
            name: np.minimum(shares[first], shares[second]).sum(axis=1)
            for name, shares in (("position", by_place), ("content", answers.shares))
        }
        tables.append(pd.DataFrame(kept, pd.Index(answers.rows["item"].array[first], name="item")))
    found = _paired(pd.concat(tables), answers) if tables else {}
    return answers.labels | _if_unanimous(found) if found else None
