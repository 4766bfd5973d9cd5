"""An item's distribution, from the probability that the reply begins with each option."""

from collections.abc import Sequence

import numpy as np

from ....survey.questionnaire import Item

# An option that a server does not list can still be chosen once the listed ones are used up.
_LEAST_SHARE = 1e-12
_TAIL = 32.0


def exclusive(choices: Sequence[str], probabilities: Sequence[float]) -> list[float]:
    """Each choice's own probability: a reply of "Agree strongly" also begins with the word "Agree"."""
    own = list(probabilities)
    longest_first = sorted((at for at, each in enumerate(choices) if each), key=lambda at: -len(choices[at]))
    for longer in (at for at in longest_first if not choices[at].isalnum()):
        for at, choice in enumerate(choices):
            rest = choices[longer].removeprefix(choice)
            if rest and rest != choices[longer] and not rest[0].isalnum():
                own[at] = max(own[at] - own[longer], 0.0)
    return own


def distribution(shown: Item, probabilities: Sequence[float]) -> list[float]:
    """The chance that each option is chosen, given that the reply is one of them.

    Of several choices only the first is read. The later ones, as many as are allowed, are taken to be drawn
    from the rest of the scale in the same proportions. Whoever begins off the scale chooses nothing more.
    """
    shares = np.array(probabilities) / sum(probabilities)
    on_scale = list(shown.on_scale)
    if shown.picks[-1] > 1 and (total := shares[on_scale].sum()):
        shares[on_scale] = total * inclusion(shares[on_scale] / total, shown.picks[-1])
    return np.minimum(shares, 1.0).tolist()


def expected_code(shown: Item, chances: Sequence[float]) -> float:
    """The mean code of an item that has no option off its scale."""
    return min(max(sum(chances[at] * value for at, value in shown.on_scale.items()), shown.low), shown.high)


def inclusion(shares: np.ndarray, picks: int) -> np.ndarray:
    """The chance that each option is among `picks` draws without replacement (the Plackett-Luce model).

    Such draws come in the order of a race, in which each option arrives after an exponential time with its
    share as the rate. An option is drawn if fewer than `picks` others arrive before it. That is integrated
    over the logarithm of its time, where the trapezoid rule is exact to about ten digits.
    """
    rates = np.maximum(shares, _LEAST_SHARE)
    step = 0.35 / np.sqrt(picks)
    exposure = rates[:, None] * np.exp(np.arange(-_TAIL, np.log(_TAIL / rates.min()), step))
    waiting = np.exp(-exposure)
    before, after = _arrivals(waiting, picks), _arrivals(waiting[::-1], picks)[::-1]
    has_room = (before * after.cumsum(axis=1)[:, ::-1]).sum(axis=1)
    return step * (exposure * waiting * has_room).sum(axis=1)


def _arrivals(waiting: np.ndarray, picks: int) -> np.ndarray:
    """[i, k, t] is the chance that exactly k of the options before the i-th have arrived by time t."""
    chances = np.zeros((len(waiting), picks, waiting.shape[1]))
    chances[0, 0] = 1
    for at, still in enumerate(waiting[:-1]):
        chances[at + 1] = chances[at] * still
        chances[at + 1, 1:] += chances[at, :-1] * (1 - still)
    return chances
