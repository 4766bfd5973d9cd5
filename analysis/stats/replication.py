"""Whether our figure is the one that a paper prints."""

import numpy as np
from numpy.typing import ArrayLike


def agrees(ours: ArrayLike, published: ArrayLike, places: ArrayLike, within: float = 0.5) -> np.ndarray:
    """True where the two are `within` so many units of the last printed digit; false where ours is missing.

    Half a unit is what rounding alone can do, whichever way the paper rounded a tie.
    """
    gaps = np.abs(np.asarray(ours, float) - np.asarray(published, float))
    return gaps * 10.0 ** np.asarray(places, float) <= within + 1e-9
