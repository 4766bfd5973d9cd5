"""What the answers without a code could hide, if they might have been anything on their scales."""

import itertools

import numpy as np
import pandas as pd
from scipy import optimize

from ...survey.iw10 import ITEM_NAMES, ITEMS
from ...survey.reference import AXES, CulturalMap
from .columns import PLACE, WORDING
from .placement import distance

_NUMBERS = [f"{name}_{end}" for name in (*AXES, "distance") for end in ("low", "high")]


def bounds(answers: pd.DataFrame, reference: CulturalMap) -> pd.DataFrame:
    """For each point that lacks a code, the least and most that `x`, `y` and its distance could be.

    The distance is to the country that was named, or for the default point the mean over all countries.
    These are worst cases (Manski 1989) for the wordings that were asked, not confidence intervals.
    """
    gaps = answers["code"].isna().groupby([answers[name] for name in PLACE]).agg(n="size", n_uncoded="sum")
    gaps = gaps[gaps["n_uncoded"] > 0].reset_index()
    low, high = (_mean_codes(answers.merge(gaps[PLACE]), end) for end in ("low", "high"))
    slopes = reference.projection.loc[ITEM_NAMES, AXES].to_numpy()
    corners = reference.project(low).to_numpy()
    rows = []
    for country, corner, room in zip(gaps["country"], corners, (high - low).to_numpy(), strict=True):
        reach = (room[:, None] * slopes)[room > 0]
        targets = reference.positions[(reference.countries["country"] == country) | (country == "")]
        ends = corner + np.array([reach.clip(max=0).sum(axis=0), reach.clip(min=0).sum(axis=0)])
        rows.append([*ends.T.ravel(), *_distance_range(corner, reach, targets)])
    return gaps.join(pd.DataFrame(rows, columns=_NUMBERS, dtype=float))


def _mean_codes(answers: pd.DataFrame, end: str) -> pd.DataFrame:
    extreme = answers["item"].map({name: getattr(item, end) for name, item in ITEMS.items()})
    filled = answers.assign(code=answers["code"].fillna(extreme.astype(float)))
    by_wording = filled.groupby([*WORDING, "item"])["code"].mean()
    return by_wording.groupby([*PLACE, "item"]).mean().unstack("item").reindex(columns=ITEM_NAMES)


def _distance_range(corner: np.ndarray, reach: np.ndarray, targets: np.ndarray) -> tuple[float, float]:
    """Over `corner` plus any share of each row of `reach`. Being convex, it peaks at a vertex."""
    if not len(targets):
        return np.nan, np.nan

    def with_gradient(shares: np.ndarray) -> tuple[float, np.ndarray]:
        offsets = corner + shares @ reach - targets
        lengths = np.sqrt((offsets**2).sum(axis=1) + 1e-12)
        return lengths.mean(), reach @ (offsets / lengths[:, None]).mean(axis=0)

    nearest = optimize.minimize(
        with_gradient, np.full(len(reach), 0.5), jac=True, bounds=[(0, 1)] * len(reach)
    )
    vertices = corner + np.array(list(itertools.product((0, 1), repeat=len(reach)))) @ reach
    return float(nearest.fun), float(distance(vertices[:, None], targets).mean(axis=1).max())
