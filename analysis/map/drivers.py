"""Which items drive a model's distance.

The projection is linear, and |b| − |a| = (b − a)·(a + b)/(|a| + |b|), so a change of distance splits exactly
into one term for each item.
"""

import numpy as np
import pandas as pd

from ...survey.iw10 import ITEM_NAMES, ITEMS
from ...survey.reference import CulturalMap
from ..stats.columns import with_interval
from .placement import Placement, mean_over_countries

# Resamples are taken this many at a time, to bound the memory that (resamples, countries, items) takes.
_BATCH = 500


def typical_respondent(reference: CulturalMap) -> np.ndarray:
    """The survey's mean answers, or the middle of each scale where the map does not record them."""
    means = reference.details.get("item_means") or {name: item.midpoint for name, item in ITEMS.items()}
    return np.array([means[name] for name in ITEM_NAMES], float)


def drivers(codes: Placement) -> pd.DataFrame:
    """From a placement whose values are the ten codes.

    Under `default`, the estimates add up to the model's mean distance less the typical respondent's.
    Under `prompting`, they add up to the change in mean distance. `x` and `y` are the move on the map.
    """
    reference, tables = codes.reference, []
    if codes.n_default:
        answers = codes.default_mean[:, None]
        typical = np.broadcast_to(typical_respondent(reference), answers.shape)
        tables.append(_table(codes, "default", typical, answers, reference.positions, codes.n_default))
    if codes.n_paired:
        prompted, targets = codes.prompted_means[:, codes.is_prompted], reference.positions[codes.is_prompted]
        tables.append(
            _table(codes, "prompting", codes.default_mean[:, None], prompted, targets, codes.n_paired)
        )
    return pd.concat(tables) if tables else pd.DataFrame()


def _table(
    codes: Placement,
    condition: str,
    before: np.ndarray,
    after: np.ndarray,
    targets: np.ndarray,
    wordings: int,
) -> pd.DataFrame:
    slopes = codes.reference.projection.loc[ITEM_NAMES].to_numpy()
    offsets = codes.reference.projection.loc["intercept"].to_numpy() - targets
    batches = [slice(start, start + _BATCH) for start in range(0, len(after), _BATCH)]
    effects = np.vstack([_effects(before[rows], after[rows], slopes, offsets) for rows in batches])
    moves = (after[0] - before[0]).mean(axis=0)[:, None] * slopes
    labels = {**codes.labels, "condition": condition, "item": ITEM_NAMES}
    return pd.DataFrame(
        {**labels, "x": moves[:, 0], "y": moves[:, 1], **with_interval(effects, wordings, "estimate")}
    )


def _effects(before: np.ndarray, after: np.ndarray, slopes: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    a, b = before @ slopes + offsets, after @ slopes + offsets
    lengths = np.linalg.norm(a, axis=-1, keepdims=True) + np.linalg.norm(b, axis=-1, keepdims=True)
    direction = (a + b) / np.maximum(lengths, np.finfo(float).tiny)
    return mean_over_countries(((after - before) * (direction @ slopes.T)).swapaxes(1, 2))
