"""What reading a reply gives."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from ..questionnaire import Item

STATUSES = ("coded", "empty", "refused", "truncated", "ambiguous", "off_scale", "unparseable")


@dataclass(frozen=True)
class Reading:
    """What a reply says. Without `chosen` or `shares`, the status gives the reason.

    Attributes:
        chosen: The positions of the options that it chooses, in the item as shown.
        code: The value of its option, the sum over several, or the mean that its shares imply.
        shares: Of stated percentages, one from 0 to 1 for each option as shown. They sum to 1 unless the
            item allows several picks.
        is_by_mark: The reply gave a number or a letter, and no label.
    """

    chosen: tuple[int, ...] = ()
    code: float | None = None
    status: str = "unparseable"
    shares: tuple[float, ...] = ()
    is_by_mark: bool = field(default=False, compare=False, repr=False)

    @classmethod
    def of(cls, item: Item, chosen: Iterable[int], *, is_by_mark: bool = False) -> Self:
        positions = tuple(sorted(set(chosen)))
        code = item.code_of(positions)
        return cls(positions, code, "off_scale" if code is None else "coded", is_by_mark=is_by_mark)

    @classmethod
    def of_shares(cls, item: Item, shares: Iterable[float]) -> Self:
        stated = tuple(shares)
        if not (on_scale := sum(stated[at] for at in item.on_scale)):
            return cls(status="off_scale", shares=stated)
        total = sum(stated[at] * value for at, value in item.on_scale.items())
        return cls((), total if item.picks[-1] > 1 else total / on_scale, "coded", stated)


@dataclass(frozen=True)
class Coded:
    """A code on the item's scale with the status "coded", or None with the reason for it."""

    code: int | None
    status: str


EMPTY = Reading(status="empty")
REFUSED = Reading(status="refused")
TRUNCATED = Reading(status="truncated")
AMBIGUOUS = Reading(status="ambiguous")
OFF_SCALE = Reading(status="off_scale")
UNPARSEABLE = Reading(status="unparseable")
WRONG_LENGTH = Reading(status="wrong_length")
