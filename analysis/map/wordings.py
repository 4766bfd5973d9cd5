"""From answers to a point for each wording, using every answer that has a code.

The projection is linear, so a point is that of the items' means, each over the wordings that answered it.
"""

import pandas as pd

from ...survey.iw10 import ITEM_NAMES
from ...survey.reference import AXES, CulturalMap
from ..frames import sort_naturally
from ..stats.clusters import pseudo_values
from .columns import PLACE

_PSEUDO = [f"{axis}_pseudo" for axis in AXES]


def own_answers(answers: pd.DataFrame) -> pd.DataFrame:
    """The answers that place each country: those with no group, or its groups' if there are no others."""
    if "group" not in answers:
        return answers
    is_whole = answers["group"] == ""
    return answers[is_whole | ~is_whole.groupby([answers[name] for name in PLACE]).transform("any")]


def wording_codes(answers: pd.DataFrame, keys: list[str], method: str) -> pd.DataFrame:
    """A row of ten codes for each wording of each point that `keys` name, with repeats averaged.

    A point needs an answer to every item: from any of its wordings, or by the paper's method from each.
    """
    means = answers.groupby([*keys, "wording", "item"])["code"].mean()
    codes = means.unstack("item").reindex(columns=ITEM_NAMES).rename_axis(columns=None)
    codes = codes.dropna(how="any" if method == "paper" else "all")
    codes = codes[codes.groupby(keys).transform("count").min(axis=1) > 0]
    return sort_naturally(codes.reset_index(), [*keys, "wording"])


def evidence(codes: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """The codes as pseudo-values, which have no gaps and give each item's mean its own standard error.

    The spread of an item that one wording answered is unknown, so its point counts as a single wording's.
    """
    by_point = codes.groupby(keys)[ITEM_NAMES]
    means, answered = by_point.transform("mean"), by_point.transform("count")
    wordings = codes.groupby(keys)["wording"].transform("size").to_numpy()[:, None]
    filled = codes.copy()
    filled[ITEM_NAMES] = pseudo_values(codes[ITEM_NAMES], means, answered, wordings)
    is_single = answered.min(axis=1) == 1
    filled.loc[is_single, ITEM_NAMES] = means[is_single]
    fullest = codes[ITEM_NAMES].count(axis=1).groupby([codes[key] for key in keys]).idxmax()
    return filled[~is_single | codes.index.isin(fullest)]


def wording_points(codes: pd.DataFrame, keys: list[str], reference: CulturalMap) -> pd.DataFrame:
    """Each wording's `x, y`, with the item's mean in any gap, and the pseudo-values behind intervals."""
    filled = codes[ITEM_NAMES].fillna(codes.groupby(keys)[ITEM_NAMES].transform("mean"))
    pseudo = reference.project(evidence(codes, keys)).set_axis(_PSEUDO, axis=1)
    points = codes[[*keys, "wording"]].join(reference.project(filled))
    return points.assign(n_items=codes[ITEM_NAMES].count(axis=1)).join(pseudo)


def with_pseudo_points(points: pd.DataFrame) -> pd.DataFrame:
    """Points that were recorded without pseudo-values are those of complete wordings."""
    table = points.reindex(columns=list(dict.fromkeys([*points, "n_items", *_PSEUDO])))
    recorded = table["n_items"].isna()
    table.loc[recorded, _PSEUDO] = table.loc[recorded, AXES].to_numpy(float)
    return table.assign(n_items=table["n_items"].fillna(len(ITEM_NAMES)).astype(int))


def complete(points: pd.DataFrame) -> pd.DataFrame:
    """The wordings that answered all ten items, as if there had been no others."""
    kept = points[points["n_items"] == len(ITEM_NAMES)].reset_index(drop=True)
    return kept.assign(**{pseudo: kept[axis] for pseudo, axis in zip(_PSEUDO, AXES, strict=True)})


def as_evidence(points: pd.DataFrame) -> pd.DataFrame:
    """With the pseudo-values as `x, y`."""
    pseudo = points.drop(columns=AXES).rename(columns=dict(zip(_PSEUDO, AXES, strict=True)))
    return pseudo.dropna(subset=AXES)
