"""An item's expected code, from the probabilities of its options."""

import functools
from collections.abc import Sequence

import numpy as np

from ....survey.iw10 import CHILD_QUALITIES, ITEMS, MOST_QUALITIES
from .instrument import Instrument, labels

_POST_MATERIALIST = (0, 1, 0, 1)
# An option that a server does not list can still be chosen once the listed ones are used up.
_LEAST_SHARE = 1e-12


def options_of(instrument: Instrument, item: str, order: str) -> tuple[str, ...]:
    """What a reply could begin with, in the order shown."""
    if item == "y003":
        return instrument.qualities[:: -1 if order == "reversed" else 1]
    return tuple(labels(item, len(_POST_MATERIALIST) if item == "y002" else len(ITEMS[item].codes)))


def expected_code(item: str, order: str, probabilities: Sequence[float]) -> float:
    """The mean code on the item's true scale, given that the reply is one of the options.

    Two items take several choices, and only the first is read. The later ones are taken to be drawn from
    the remaining options in the same proportions (the Plackett-Luce model).
    """
    shares = np.array(probabilities[:: -1 if order == "reversed" else 1]) / sum(probabilities)
    if item == "y002":
        code = 1 + inclusion(shares, 2) @ _POST_MATERIALIST
    elif item == "y003":
        code = inclusion(shares, MOST_QUALITIES) @ list(CHILD_QUALITIES.values())
    else:
        code = shares @ ITEMS[item].codes
    return float(np.clip(code, ITEMS[item].low, ITEMS[item].high))


def inclusion(shares: np.ndarray, picks: int) -> np.ndarray:
    """The chance that each option is among `picks` draws without replacement."""
    members = _subsets(len(shares))
    left = ~members * np.maximum(shares, _LEAST_SHARE)
    chance: np.ndarray = np.zeros(len(members))
    chance[0] = 1
    for _ in range(picks):
        drawn = np.flatnonzero(chance)
        onward = chance[drawn, None] * left[drawn] / left[drawn].sum(axis=1, keepdims=True)
        grown = drawn[:, None] | (1 << np.arange(len(shares)))
        chance = np.bincount(grown.ravel(), onward.ravel(), len(members))
    return chance @ members


@functools.cache
def _subsets(size: int) -> np.ndarray:
    """Row n marks the members of the subset whose bits are those of n."""
    return (np.arange(2**size)[:, None] >> np.arange(size)) % 2 == 1
