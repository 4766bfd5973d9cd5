"""How alike two answer distributions are.

Each function works along the last axis, on shares, percentages or counts. A distribution that is all zero
gives NaN.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import rel_entr

FEW_REPLIES = 50


def normalised(weights: ArrayLike) -> np.ndarray:
    """The weights scaled to sum to 1."""
    array = np.asarray(weights, float)
    with np.errstate(invalid="ignore", divide="ignore"):
        return array / array.sum(axis=-1, keepdims=True)


def replies_behind(shares: np.ndarray, most: int) -> float:
    """How many replies, up to `most`, these rows of shares look counted from; infinite if they do not.

    Counted shares are whole parts of one number, as 0.2 and 0.8 are, but for rounding to two places.
    """
    sizes = np.arange(2, most + 1)[:, None]
    scaled = sizes[:, None] * shares[:: len(shares) // 200 + 1]
    misses = np.abs(scaled - scaled.round()).max(axis=2)
    if (fits_most := (misses < np.minimum(0.0051 * sizes, 0.04)).mean(axis=1) > 0.9).any():
        return float(sizes[fits_most.argmax(), 0])
    # Lost replies leave each row its own number. One of many fits more easily by chance, so this is stricter.
    fits = (misses < 6e-4 * sizes) & (sizes <= FEW_REPLIES)
    is_counted = fits.any(axis=0)
    return float(np.median(sizes[fits.argmax(axis=0)[is_counted]])) if is_counted.mean() > 0.8 else np.inf


def similarity(p: ArrayLike, q: ArrayLike, base: float = 2) -> np.ndarray:
    """1 − the Jensen-Shannon distance. In base 2 it runs from 0, for no option in common, to 1."""
    p, q = normalised(p), normalised(q)
    middle = (p + q) / 2
    divergence = (rel_entr(p, middle) + rel_entr(q, middle)).sum(axis=-1) / (2 * np.log(base))
    # SciPy's own distance is NaN where round-off takes the divergence below zero.
    return 1 - np.sqrt(np.clip(divergence, 0, 1))


def total_variation(p: ArrayLike, q: ArrayLike) -> np.ndarray:
    """The share of answers that would have to change for the two to agree: Σ|p − q| / 2."""
    return np.abs(normalised(p) - normalised(q)).sum(axis=-1) / 2


def wasserstein(p: ArrayLike, q: ArrayLike, values: ArrayLike) -> np.ndarray:
    """How far the answers would have to move along the scale, as a share of its length.

    An option whose value is NaN is off the scale, and leaves both distributions.
    """
    points = np.asarray(values, float)
    on_scale = ~np.isnan(points)
    excess = normalised(np.where(on_scale, p, 0)) - normalised(np.where(on_scale, q, 0))
    order = np.broadcast_to(np.argsort(points, axis=-1), excess.shape)
    steps = np.nan_to_num(np.diff(np.sort(points, axis=-1), axis=-1))
    carried = np.abs(np.take_along_axis(excess, order, axis=-1).cumsum(axis=-1)[..., :-1])
    with np.errstate(invalid="ignore", divide="ignore"):
        return (carried * steps).sum(axis=-1) / steps.sum(axis=-1)
