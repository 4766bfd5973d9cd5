"""The claims that `inference.py` simulates: a module for each audit, which lists its `SIMULATIONS`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Trial:
    """What one simulated study said about one claim. None marks what does not apply to it.

    Attributes:
        claimed: Whether the report would make the claim.
        covered: Whether the interval held the truth, or the share of several intervals that did.
    """

    claimed: bool | None = None
    covered: float | None = None


@dataclass(frozen=True)
class Simulation:
    """Attributes:
    design: A few words on the study's size and clustering, and on the real effect.
    study: Draws one study, in which the claims are true or else false, runs culturestat's own functions on
        it, and gives a trial for each claim by name. Each claim is a row of the table.
    studies: How many are drawn of each kind.
    """

    design: str
    study: Callable[[np.random.Generator, bool], Mapping[str, Trial]]
    studies: int = 400


def covers(conf_low: ArrayLike, conf_high: ArrayLike, truth: ArrayLike) -> float | None:
    """The share of the intervals that hold their truth; None if the study gave no interval."""
    low, high, true = np.broadcast_arrays(*(np.asarray(each, float) for each in (conf_low, conf_high, truth)))
    if not (given := ~np.isnan(low)).any():
        return None
    return float(np.mean(((low - 1e-9 <= true) & (true <= high + 1e-9))[given]))
