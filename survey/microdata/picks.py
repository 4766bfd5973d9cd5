"""An item that takes several choices, put together from its columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..questionnaire import Item


@dataclass(frozen=True)
class Picks:
    """Attributes:
    chosen: For each option, who chose it.
    is_whole: Whose choices are all known, and fit the item.
    is_stray: Whose choices contradict the item: one option twice, or another number than it asks for.
    code: The sum of the chosen options' values. It needs only the options that have a value other than 0.
    """

    chosen: np.ndarray
    is_whole: np.ndarray
    is_stray: np.ndarray
    code: np.ndarray


def from_ranks(item: Item, ranks: Sequence[np.ndarray]) -> Picks:
    """`ranks` holds the position of each respondent's first choice, second choice and so on, or NaN."""
    chosen = np.array([np.any([rank == at for rank in ranks], axis=0) for at in range(len(item.options))])
    n_given = np.sum([rank >= 0 for rank in ranks], axis=0)
    is_stray = (chosen.sum(axis=0) < n_given) | (n_given > item.picks[-1])
    has_code = (chosen[list(item.on_scale)].sum(axis=0) >= item.picks[0]) & ~is_stray
    is_whole = has_code | (chosen[list(item.off_scale)].any(axis=0) & ~is_stray)
    return Picks(chosen, is_whole, is_stray, _code(item, chosen, has_code))


def from_mentions(item: Item, mentions: Mapping[int, np.ndarray]) -> Picks:
    """`mentions` holds, by the option's position, 1 for mentioned, 0 for not, and NaN for unknown.

    Interviewers do not always stop at "up to five", so such an item takes any number of mentions.
    """
    unknown = np.full(len(next(iter(mentions.values()))), np.nan, np.float32)
    marks = [mentions.get(at, unknown) for at in range(len(item.options))]
    chosen, is_known = np.array([mark == 1 for mark in marks]), np.array([mark == mark for mark in marks])
    n_chosen, is_off_scale = chosen[list(item.on_scale)].sum(axis=0), chosen[list(item.off_scale)].any(axis=0)
    is_whole = is_known[list(item.on_scale)].all(axis=0)
    fits = (n_chosen == item.picks[0]) | (len(item.picks) > 1)
    has_code = is_known[[at for at, value in item.on_scale.items() if value]].all(axis=0) & fits
    has_code &= (n_chosen > 0) | ~is_off_scale
    is_stray = is_whole & (n_chosen > 0) & ~fits
    return Picks(
        chosen, is_whole & (fits | (is_off_scale & ~is_stray)), is_stray, _code(item, chosen, has_code)
    )


def _code(item: Item, chosen: np.ndarray, has_code: np.ndarray) -> np.ndarray:
    total = sum(value * chosen[at] for at, value in item.on_scale.items() if value)
    return np.where(has_code, total, np.nan)
