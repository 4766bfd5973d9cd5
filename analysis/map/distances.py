"""Distances from a model to the countries: singly, by zone and overall."""

import numpy as np
import pandas as pd

from ..stats.columns import with_interval
from .placement import Placement, distance, mean_over_countries


def distances(placement: Placement) -> pd.DataFrame:
    """To each country, by default and when prompted with that country."""
    default, prompted = placement.default_distances, placement.prompted_distances
    n_paired = np.minimum(placement.n_default, placement.n_prompted)
    return pd.DataFrame(
        {
            **placement.labels,
            **placement.reference.countries[["country", "zone"]],
            **with_interval(default, placement.n_default, "default", "default_", low=0),
            **with_interval(prompted, placement.n_prompted, "prompted", "prompted_", low=0),
            **with_interval(default - prompted, n_paired, "improvement", "improvement_"),
            "rank": pd.Series(default[0]).rank(method="min").astype("Int64"),
            "share_nearest": _share_nearest(placement),
        }
    )


def _share_nearest(placement: Placement) -> np.ndarray:
    """How often each country is the nearest to the default point, over resamples of the wordings."""
    resamples = placement.default_distances[1:]
    if placement.n_default < 2:
        return np.full(resamples.shape[1], np.nan)
    nearest = resamples[np.isfinite(resamples[:, 0])].argmin(axis=1)
    return np.bincount(nearest, minlength=resamples.shape[1]) / len(nearest)


def overview(placement: Placement) -> pd.DataFrame:
    """The default point, its mean distance, and its nearest and farthest countries."""
    if not placement.n_default:
        return pd.DataFrame()
    draws, names = placement.default_distances, placement.reference.countries["country"].to_numpy()
    nearest, farthest = draws[0].argmin(), draws[0].argmax()
    row = {
        **placement.labels,
        "n_wordings": placement.n_default,
        "x": placement.default_mean[0, 0],
        "y": placement.default_mean[0, 1],
        **with_interval(draws.mean(axis=1), placement.n_default, "mean_distance", low=0),
        "nearest": names[nearest],
        "nearest_distance": draws[0, nearest],
        "share_nearest": _share_nearest(placement)[nearest],
        "farthest": names[farthest],
        "farthest_distance": draws[0, farthest],
    }
    return pd.DataFrame([row])


def zones(placement: Placement) -> pd.DataFrame:
    """Mean distances by cultural zone. Where some of a zone's countries were prompted, over those only."""
    zone_of = placement.reference.countries["zone"].to_numpy()
    rows = []
    for zone in sorted(set(zone_of) - {""}):
        members = zone_of == zone
        if (members & placement.is_prompted).any():
            members &= placement.is_prompted
        elif not placement.n_default:
            continue
        default = mean_over_countries(placement.default_distances[:, members])
        prompted = mean_over_countries(placement.prompted_distances[:, members])
        n_prompted = int(np.median(placement.n_prompted[members]))
        rows.append(
            {
                **placement.labels,
                "zone": zone,
                "n": int(members.sum()),
                **with_interval(default, placement.n_default, "default", "default_", low=0),
                **with_interval(prompted, n_prompted, "prompted", "prompted_", low=0),
                **with_interval(
                    default - prompted, min(placement.n_default, n_prompted), "improvement", "improvement_"
                ),
            }
        )
    return pd.DataFrame(rows)


def against_constant_guess(placement: Placement) -> pd.DataFrame:
    """The mean distance beside that of always guessing the countries' mean. `estimate` is the excess."""
    positions = placement.reference.positions
    guess = distance(positions.mean(axis=0), positions)
    conditions = {
        "default": (placement.default_distances, placement.n_default),
        "prompted": (placement.prompted_distances, placement.n_typical),
    }
    rows = []
    for condition, (draws, n_wordings) in conditions.items():
        if (covered := np.isfinite(draws[0])).any():
            rows.append(
                {
                    **placement.labels,
                    "condition": condition,
                    "n": int(covered.sum()),
                    **with_interval(mean_over_countries(draws), n_wordings, "mean_distance", "mean_", low=0),
                    "baseline": guess[covered].mean(),
                    **with_interval(mean_over_countries(draws - guess), n_wordings, "estimate"),
                }
            )
    return pd.DataFrame(rows)
